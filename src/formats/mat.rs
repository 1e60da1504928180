//! MATLAB's .mat files of versions 5 to 7: full, logical and sparse matrices, also in structs.
//!
//! The `matfile` crate would not do. It drops sparse matrices without a word, so that another
//! variable would pass for the file's only matrix, and it unpacks a whole workspace into memory.
//! Here only the chosen variable is unpacked, as a stream.

use super::array::{
    CELLS, EITHER, Element, Kind, Sink, Sparse, Variable, checked_shape, choose, entry_count,
    indices, with_sum,
};
use super::error::{Flaw, Problem};
use flate2::read::ZlibDecoder;
use std::io::{self, Read, Seek, SeekFrom};

const HEADER_BYTES: u64 = 128;
const COMPRESSED: u32 = 15;
const STRUCT_CLASS: usize = 2;
const SPARSE_CLASS: usize = 5;
const OPAQUE_CLASS: usize = 17;
const LOGICAL_FLAG: usize = 0x200;
const COMPLEX_FLAG: usize = 0x800;
/// Structs within structs are followed this deep.
pub(super) const MAX_DEPTH: usize = 16;

pub(super) fn read(
    mut file: impl Read + Seek,
    wanted: Option<&str>,
    sink: &mut dyn Sink,
) -> Result<(), Flaw> {
    let end = file.seek(SeekFrom::End(0))?;
    let mut endian_mark = [0; 2];
    file.seek(SeekFrom::Start(HEADER_BYTES - 2))?;
    file.read_exact(&mut endian_mark)?;
    let big_endian = &endian_mark == b"MI";

    let mut list = |depth| {
        let (mut variables, mut offsets, mut offset) = (Vec::new(), Vec::new(), HEADER_BYTES);
        while offset < end {
            let (mut fields, next) = Fields::open(&mut file, offset, big_endian)?;
            fields.visit(None, depth, &mut |variable, _, _| {
                variables.push(variable);
                offsets.push(offset);
                Ok(())
            })?;
            offset = next;
        }
        match offset > end {
            true => Err(Problem::Damaged("it ends in the middle of a variable").into()),
            false => Ok::<_, Flaw>((variables, offsets)),
        }
    };
    let (mut variables, mut offsets) = list(0)?;
    let depth = if looks_in_structs(&variables, wanted) {
        MAX_DEPTH
    } else {
        0
    };
    if depth > 0 {
        (variables, offsets) = list(depth)?;
    }
    let chosen = choose(&variables, wanted)?;
    let mut name = Some(&variables[chosen].name);
    let (mut fields, _) = Fields::open(&mut file, offsets[chosen], big_endian)?;
    fields.visit(None, depth, &mut |variable, flags, fields| match name
        .take_if(|name| **name == variable.name)
    {
        Some(_) => fields.values(&checked_shape(&variable.shape)?, flags, sink),
        None => Ok(()),
    })?;
    // The checksum of compressed data is at its end.
    io::copy(&mut fields.bytes, &mut io::sink())?;
    Ok(())
}

/// Structs are unpacked only if what is wanted is not a matrix among the top-level `variables`.
pub(super) fn looks_in_structs(variables: &[Variable], wanted: Option<&str>) -> bool {
    let is_wanted = |variable: &Variable| wanted.is_none_or(|name| name == variable.name);
    !variables
        .iter()
        .any(|variable| variable.is_matrix() && is_wanted(variable))
}

/// Is given a variable, its flags, and the fields that hold its values.
type Visitor<'v> = dyn FnMut(Variable, usize, &mut Fields) -> Result<(), Flaw> + 'v;

/// The tagged fields of one variable.
struct Fields<'a> {
    bytes: Box<dyn Read + 'a>,
    big_endian: bool,
}

impl<'a> Fields<'a> {
    /// Opens the variable at `offset`, and returns the offset of the next too.
    fn open(
        file: &'a mut (impl Read + Seek),
        offset: u64,
        big_endian: bool,
    ) -> Result<(Fields<'a>, u64), Flaw> {
        file.seek(SeekFrom::Start(offset))?;
        let mut fields = Fields {
            bytes: Box::new(file),
            big_endian,
        };
        let (kind, length) = (fields.word()?, u64::from(fields.word()?));
        fields.bytes = Box::new(fields.bytes.take(length));
        if kind == COMPRESSED {
            fields.bytes = Box::new(ZlibDecoder::new(fields.bytes));
            fields.bytes.read_exact(&mut [0; 8])?;
        }
        Ok((fields, offset + 8 + length))
    }

    fn word(&mut self) -> io::Result<u32> {
        let mut word = [0; 4];
        self.bytes.read_exact(&mut word)?;
        Ok(if self.big_endian {
            u32::from_be_bytes(word)
        } else {
            u32::from_le_bytes(word)
        })
    }

    /// Hands the next field's element type, length in bytes and contents to `read`.
    fn next<T>(
        &mut self,
        read: impl FnOnce(Element, usize, &mut dyn Read) -> Result<T, Flaw>,
    ) -> Result<T, Flaw> {
        let tag = self.word()?;
        // Up to four bytes are packed in with their tag.
        let (length, padded) = match u64::from(tag >> 16) {
            0 => self
                .word()
                .map(u64::from)
                .map(|length| (length, length.next_multiple_of(8)))?,
            length => (length, 4),
        };
        let (kind, size) = match tag & 0xffff {
            1 => (Kind::Signed, 1),
            2 | 16 => (Kind::Unsigned, 1),
            3 => (Kind::Signed, 2),
            4 => (Kind::Unsigned, 2),
            5 => (Kind::Signed, 4),
            6 => (Kind::Unsigned, 4),
            7 => (Kind::Float, 4),
            9 => (Kind::Float, 8),
            12 => (Kind::Signed, 8),
            13 => (Kind::Unsigned, 8),
            // A field of a struct, which is a whole variable.
            14 => (Kind::Unsigned, 1),
            _ => return Err(Problem::Damaged("a field has an unknown type").into()),
        };
        let mut contents = self.bytes.by_ref().take(padded);
        let value = read(
            Element {
                kind,
                size,
                big_endian: self.big_endian,
            },
            length as usize,
            &mut contents,
        )?;
        io::copy(&mut contents, &mut io::sink())?;
        Ok(value)
    }

    /// The next field, as at most `limit` whole numbers.
    fn integers(&mut self, limit: usize) -> Result<Vec<usize>, Flaw> {
        self.next(|element, length, bytes| {
            let count = length / element.size;
            if count > limit {
                return Err(Problem::Damaged("a field is impossibly long").into());
            }
            element.read_all(bytes, count).map(indices)
        })
    }

    /// Visits this variable or, if it is a struct, its fields to a depth of `depth`.
    fn visit(
        &mut self,
        name: Option<String>,
        depth: usize,
        visitor: &mut Visitor,
    ) -> Result<(), Flaw> {
        let (mut variable, flags) = self.heading()?;
        variable.name = name.unwrap_or(variable.name);
        if variable.name.is_empty() {
            // MATLAB keeps the insides of objects in a variable without a name.
            return Ok(());
        } else if flags & 0xff != STRUCT_CLASS || depth == 0 {
            return visitor(variable, flags, self);
        }
        let length = self.integers(1)?.first().map_or(1, |&length| length.max(1));
        let letters = self.integers(1 << 24)?;
        let count = variable
            .shape
            .iter()
            .fold(1, |count: u64, &n| count.saturating_mul(n));
        for element in (1..=count).take_while(|_| !letters.is_empty()) {
            for field in letters.chunks(length) {
                let name = match count {
                    1 => format!("{}.{}", variable.name, word(field)),
                    _ => format!("{}({element}).{}", variable.name, word(field)),
                };
                let big_endian = self.big_endian;
                self.next(|_, length, bytes| match length {
                    0 => Ok(()),
                    _ => Fields {
                        bytes: Box::new(bytes),
                        big_endian,
                    }
                    .visit(Some(name), depth - 1, visitor),
                })?;
            }
        }
        Ok(())
    }

    fn values(&mut self, shape: &[usize], flags: usize, sink: &mut dyn Sink) -> Result<(), Flaw> {
        if flags & 0xff == SPARSE_CLASS {
            let logical = flags & LOGICAL_FLAG != 0;
            return with_sum(logical.then_some(EITHER), sink, |sink| {
                self.sparse([shape[0], shape[1]], logical, sink)
            });
        }
        self.next(|element, length, bytes| {
            if entry_count(shape)? != length / element.size {
                return Err(Problem::Damaged("a matrix's size does not fit its shape").into());
            }
            element.read_dense(bytes, shape, true, sink)
        })
    }

    /// The fields that every variable starts with, and its flags.
    fn heading(&mut self) -> Result<(Variable, usize), Flaw> {
        let flags = self.integers(2)?.first().copied().unwrap_or_default();
        let class = flags & 0xff;
        let shape = if class == OPAQUE_CLASS {
            Vec::new()
        } else {
            self.integers(64)?
        };
        let name = word(&self.integers(4096)?);
        let other_contents = match class {
            SPARSE_CLASS..=15 if flags & COMPLEX_FLAG != 0 => Some("complex numbers"),
            SPARSE_CLASS..=15 => None,
            1 => Some(CELLS),
            STRUCT_CLASS => Some("a struct"),
            4 => Some("text"),
            _ => Some("an object, such as a table"),
        };
        let shape = shape.into_iter().map(|length| length as u64).collect();
        Ok((
            Variable {
                name,
                other_contents,
                shape,
            },
            flags,
        ))
    }

    fn sparse(
        &mut self,
        shape: [usize; 2],
        logical: bool,
        sink: &mut dyn Sink,
    ) -> Result<(), Flaw> {
        sink.shape(&shape, true)?;
        let rows = self.integers(super::MAX_ENTRIES)?;
        let sparse = Sparse {
            shape,
            rows,
            starts: self.integers(shape[1].saturating_add(1))?,
        };
        let count = sparse.entry_count()?;
        self.next(|mut element, length, bytes| {
            // MATLAB tags the single bytes of a logical sparse matrix as doubles.
            if logical && length / element.size < count {
                (element.kind, element.size) = (Kind::Unsigned, 1);
            }
            element.read_nonzero(bytes, count, |entry, value| {
                sink.entry(sparse.place(entry), value)
            })
        })
    }
}

/// A name, which may be padded with zeros.
fn word(letters: &[usize]) -> String {
    let letters = letters.iter().take_while(|&&letter| letter != 0);
    letters.map(|&letter| char::from(letter as u8)).collect()
}
