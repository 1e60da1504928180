//! What the binary formats share: packed numbers, streamed to whoever wants the matrix.

use super::error::{Flaw, Problem};
use std::io::Read;
use stroop_core::data::{BadData, MAX_ENTRIES, excerpt};
use stroop_core::decimal;

/// Receives an array of two or three dimensions: its shape, then its nonzero entries in any order.
/// The axes are those that NumPy or MATLAB shows. In a matrix, the third index is 0.
pub(super) trait Sink {
    /// The shape is only the file's claim, so little should be allocated on its word.
    fn shape(&mut self, shape: &[usize], is_sparse: bool) -> Result<(), Flaw>;
    /// The values of an entry that is repeated add up.
    fn entry(&mut self, at: [usize; 3], value: f64) -> Result<(), Flaw>;
}

/// How a type of number adds up, where an `f64` would give another sum.
pub(super) type Sum = fn(f64, f64) -> f64;

/// The sum of booleans that are not zero.
pub(super) const EITHER: Sum = |_, _| 1.0;

/// Passes on the sparse matrix that `read` gives, with each repeated entry added up by `sum`.
pub(super) fn with_sum(
    sum: Option<Sum>,
    sink: &mut dyn Sink,
    read: impl FnOnce(&mut dyn Sink) -> Result<(), Flaw>,
) -> Result<(), Flaw> {
    struct Held<'a>(&'a mut dyn Sink, Vec<([usize; 2], f64)>);

    impl Sink for Held<'_> {
        fn shape(&mut self, shape: &[usize], is_sparse: bool) -> Result<(), Flaw> {
            self.0.shape(shape, is_sparse)
        }

        fn entry(&mut self, [row, column, _]: [usize; 3], value: f64) -> Result<(), Flaw> {
            if self.1.len() == MAX_ENTRIES {
                return Err(BadData::TooManyEntries.into());
            } else if value != 0.0 {
                self.1.push(([row, column], value));
            }
            Ok(())
        }
    }

    let Some(sum) = sum else {
        return read(sink);
    };
    let mut held = Held(sink, Vec::new());
    read(&mut held)?;
    let Held(sink, mut entries) = held;
    entries.sort_by_key(|&(at, _)| at);
    entries.chunk_by(|a, b| a.0 == b.0).try_for_each(|repeats| {
        let ([row, column], first) = repeats[0];
        let others = repeats[1..].iter().map(|&(_, value)| value);
        sink.entry([row, column, 0], others.fold(first, sum))
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Boolean,
    Signed,
    Unsigned,
    Float,
}

/// How one number is stored, in 1, 2, 4 or 8 bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Element {
    pub kind: Kind,
    pub size: usize,
    pub big_endian: bool,
}

impl Element {
    fn value(self, bytes: &[u8]) -> f64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.big_endian {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rfold(0, append)
        };
        let unused = 64 - 8 * self.size;
        match (self.kind, self.size) {
            (Kind::Boolean, _) => f64::from(bits != 0),
            (Kind::Unsigned, _) => bits as f64,
            (Kind::Signed, _) => ((bits << unused) as i64 >> unused) as f64,
            (Kind::Float, 8) => f64::from_bits(bits),
            (Kind::Float, 4) => decimal::from_single(f32::from_bits(bits as u32)),
            (Kind::Float, _) => decimal::from_half(bits as u16),
        }
    }

    /// How SciPy adds up the repeated entries of a sparse matrix of this type.
    pub fn sum(self) -> Option<Sum> {
        match (self.kind, self.size) {
            (Kind::Boolean, _) => Some(EITHER),
            (Kind::Float, 4) => Some(|a, b| decimal::from_single(a as f32 + b as f32)),
            _ => None,
        }
    }

    /// Reads `count` numbers, and visits the index and value of each that is not zero.
    pub fn read_nonzero(
        self,
        bytes: &mut dyn Read,
        count: usize,
        mut visit: impl FnMut(usize, f64) -> Result<(), Flaw>,
    ) -> Result<(), Flaw> {
        const CHUNK: usize = 1 << 14;
        const BLOCK: usize = 16;
        let mut buffer = vec![0; count.min(CHUNK) * self.size];
        for start in (0..count).step_by(CHUNK) {
            let chunk = &mut buffer[..(count - start).min(CHUNK) * self.size];
            bytes.read_exact(chunk)?;
            for (block, start) in chunk
                .chunks(BLOCK * self.size)
                .zip((start..).step_by(BLOCK))
            {
                // Networks are mostly zeros, and this test is vectorised.
                if block.iter().fold(0, |any, byte| any | byte) == 0 {
                    continue;
                }
                for (number, index) in block.chunks_exact(self.size).zip(start..) {
                    let value = self.value(number);
                    if value != 0.0 {
                        visit(index, value)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Reads `count` numbers. Memory is taken only for bytes that the file really has.
    pub fn read_all(self, bytes: &mut dyn Read, count: usize) -> Result<Vec<f64>, Flaw> {
        let mut values = Vec::new();
        self.read_nonzero(bytes, count, |index, value| {
            values.resize(index, 0.0);
            values.push(value);
            Ok(())
        })?;
        values.resize(count, 0.0);
        Ok(values)
    }

    /// Streams a full array, stored with its first or its last index changing fastest.
    pub fn read_dense(
        self,
        bytes: &mut dyn Read,
        shape: &[usize],
        first_is_fastest: bool,
        sink: &mut dyn Sink,
    ) -> Result<(), Flaw> {
        let count = entry_count(shape)?;
        sink.shape(shape, false)?;
        let [a, b, c] = [shape[0], shape[1], *shape.get(2).unwrap_or(&1)];
        self.read_nonzero(bytes, count, |index, value| match first_is_fastest {
            true => sink.entry([index % a, index / a % b, index / a / b], value),
            false => sink.entry([index / c / b, index / c % b, index % c], value),
        })
    }
}

/// Stored numbers as indices. What is not an index becomes one that nothing can hold.
pub(super) fn indices(values: Vec<f64>) -> Vec<usize> {
    let index = |value: f64| {
        if value >= 0.0 {
            value as usize
        } else {
            usize::MAX
        }
    };
    values.into_iter().map(index).collect()
}

/// The number of entries of an array, zeros included.
pub(super) fn entry_count(shape: &[usize]) -> Result<usize, BadData> {
    let count = (shape.iter()).try_fold(1usize, |count, &length| count.checked_mul(length));
    count.ok_or(BadData::TooManyEntries)
}

/// The shape of a matrix, or of a stack of matrices.
pub(super) fn checked_shape(shape: &[u64]) -> Result<Vec<usize>, Problem> {
    let length = |&length| usize::try_from(length).map_err(|_| BadData::TooManyEntries.into());
    match shape.len() {
        2 | 3 if shape.contains(&0) => Err(Problem::Empty),
        2 | 3 => shape.iter().map(length).collect(),
        _ => Err(Problem::NotMatrix(shape.into())),
    }
}

/// Compressed sparse columns: column `c` holds the entries `starts[c]..starts[c + 1]`.
pub(super) struct Sparse {
    pub shape: [usize; 2],
    pub starts: Vec<usize>,
    pub rows: Vec<usize>,
}

impl Sparse {
    /// Checks the indices, and returns the number of entries.
    pub fn entry_count(&self) -> Result<usize, Problem> {
        let count = self.starts.last().copied().unwrap_or_default();
        let rows = self.rows.get(..count);
        let sound = self.starts.len().checked_sub(1) == Some(self.shape[1])
            && self.starts[0] == 0
            && self.starts.is_sorted()
            && rows.is_some_and(|rows| rows.iter().all(|&row| row < self.shape[0]));
        sound.then_some(count).ok_or(Problem::Damaged(
            "a sparse matrix's indices do not fit its shape",
        ))
    }

    /// The row and column of an entry below [`Sparse::entry_count`].
    pub fn place(&self, entry: usize) -> [usize; 3] {
        let column = self.starts.partition_point(|&start| start <= entry) - 1;
        [self.rows[entry], column, 0]
    }
}

/// The contents of a MATLAB cell array.
pub(super) const CELLS: &str = "cells";

/// A variable of a .mat or .npz file, a field of a struct, or a sheet.
pub(super) struct Variable {
    pub name: String,
    /// What it holds, if not real numbers.
    pub other_contents: Option<&'static str>,
    pub shape: Vec<u64>,
}

impl Variable {
    /// Scalars and plain vectors that are saved beside a matrix, such as its size, are not.
    pub fn is_matrix(&self) -> bool {
        self.other_contents.is_none() && self.shape.len() > 1 && self.shape != [1, 1]
    }
}

/// The place of the variable called `wanted`, or else of the file's only matrix.
pub(super) fn choose(variables: &[Variable], wanted: Option<&str>) -> Result<usize, Problem> {
    const LISTED: usize = 100;
    let list = |places: &[usize]| {
        let name = |&place: &usize| excerpt(&variables[place].name);
        let names: Vec<_> = places.iter().take(LISTED).map(name).collect();
        match places.len() - names.len() {
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        }
    };
    let mut places: Vec<usize> = (0..variables.len()).collect();
    let all = list(&places);
    match wanted {
        _ if variables.is_empty() => return Err(Problem::Empty),
        Some(wanted) => places.retain(|&place| variables[place].name == wanted),
        None => places.retain(|&place| variables[place].other_contents.is_none()),
    }
    // Beside a cell array, a lone number or vector is more likely its sizes than the network.
    let is_table = |&place: &usize| {
        variables[place].is_matrix()
            && variables[place]
                .shape
                .iter()
                .filter(|&&length| length > 1)
                .count()
                > 1
    };
    let is_cells = |variable: &&Variable| {
        variable.other_contents == Some(CELLS) && wanted.is_none_or(|name| name == variable.name)
    };
    if let Some(cells) = variables.iter().find(is_cells)
        && !places.iter().any(is_table)
    {
        return Err(Problem::CellArray(excerpt(&cells.name)));
    }
    if places.iter().any(|&place| variables[place].is_matrix()) {
        places.retain(|&place| variables[place].is_matrix());
    }
    match (&places[..], wanted) {
        ([], Some(wanted)) => Err(Problem::NoSuchVariable(wanted.into(), all)),
        ([], None) => Err(Problem::NoMatrix(all)),
        (&[place], _) => match variables[place].other_contents {
            Some(contents) => Err(Problem::NotReal(contents.into())),
            None => Ok(place),
        },
        (_, _) => Err(Problem::SeveralVariables(list(&places), list(&places[..1]))),
    }
}
