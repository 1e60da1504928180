//! Opens a file and tells what kind it is, by its first bytes rather than its name.

use super::error::{Flaw, Problem, ReadError};
use super::{array::Sink, dimacs, foreign, mat, mat73, npy, npz, xlsx};
use crate::text::{self, TextError};
use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

/// A small archive can unpack to more than memory holds.
pub(super) const MAX_UNPACKED_BYTES: u64 = 1 << 30;

pub(super) enum Source<'a> {
    Text(&'a str),
    Array(ArrayFile),
}

/// A binary file with a matrix in it.
pub(super) enum ArrayFile {
    Npy(Box<dyn Read>),
    Npz(Vec<u8>, Option<String>),
    Mat(File, Option<String>),
    Mat73(PathBuf, Option<String>),
}

impl ArrayFile {
    pub fn is_matlab(&self) -> bool {
        matches!(self, ArrayFile::Mat(..) | ArrayFile::Mat73(..))
    }

    pub fn read(self, sink: &mut dyn Sink) -> Result<(), Flaw> {
        match self {
            ArrayFile::Npy(mut bytes) => npy::read(&mut bytes, sink),
            ArrayFile::Npz(bytes, variable) => npz::read(&bytes, variable.as_deref(), sink),
            ArrayFile::Mat(file, variable) => mat::read(file, variable.as_deref(), sink),
            ArrayFile::Mat73(path, variable) => mat73::read(&path, variable.as_deref(), sink),
        }
    }
}

/// Opens `name` and hands it to `parse`. It is a file, `FILE:variable`, or `-` for standard input.
pub(super) fn read<T>(
    name: &Path,
    parse: impl FnOnce(Source) -> Result<T, Flaw>,
) -> Result<T, ReadError> {
    let (path, variable) = split_variable(name);
    let unreadable = |cause| TextError::Unreadable {
        path: path.into(),
        cause,
    };
    let refuse = |problem: Problem| Flaw::from(problem).in_file(name);
    let mut rest: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(unreadable)?),
    };
    let mut bytes = Vec::new();
    let mut start = rest.by_ref().take(128);
    start.read_to_end(&mut bytes).map_err(unreadable)?;
    let (text, sheet);
    let source = match bytes.get(124..) {
        Some([0, 1 | 2, b'I', b'M'] | [1 | 2, 0, b'M', b'I']) if !path.is_file() => {
            let problem = Problem::Foreign("a .mat file in a pipe", "give the file's name");
            return Err(refuse(problem));
        }
        Some(b"\0\x01IM" | b"\x01\0MI") => {
            let file = File::open(path).map_err(unreadable)?;
            Source::Array(ArrayFile::Mat(file, variable))
        }
        Some(b"\0\x02IM" | b"\x02\0MI") => Source::Array(ArrayFile::Mat73(path.into(), variable)),
        _ if bytes.starts_with(b"PK\x03\x04") => {
            rest.read_to_end(&mut bytes).map_err(unreadable)?;
            if npz::is_npz(&bytes) {
                Source::Array(ArrayFile::Npz(bytes, variable))
            } else {
                sheet = xlsx::text(&bytes, variable.as_deref()).map_err(refuse)?;
                Source::Text(&sheet)
            }
        }
        _ if variable.is_some() => return Err(refuse(Problem::NoVariables)),
        _ if bytes.starts_with(b"\x93NUMPY") => {
            Source::Array(ArrayFile::Npy(Box::new(Cursor::new(bytes).chain(rest))))
        }
        _ => {
            if let Some(decoder) = decoder(&bytes) {
                bytes =
                    unpack(decoder(Box::new(Cursor::new(bytes).chain(rest)))).map_err(refuse)?;
            } else {
                rest.read_to_end(&mut bytes).map_err(unreadable)?;
            }
            if let Some(problem) = foreign::bytes(&bytes) {
                return Err(refuse(problem));
            }
            text = text::decode(path, &bytes)?;
            if let Some(problem) = foreign::text(text.trim()).or_else(|| dimacs::foreign(&text)) {
                return Err(refuse(problem));
            }
            // Almost anything else could be a label.
            if text.contains('\0') {
                return Err(refuse(foreign::BINARY));
            }
            Source::Text(&text)
        }
    };
    parse(source).map_err(|flaw| flaw.in_file(name))
}

type Decoder = fn(Box<dyn Read>) -> Box<dyn Read>;

/// What unpacks a compressed file that starts so. Parallel compressors write several streams.
fn decoder(start: &[u8]) -> Option<Decoder> {
    const MAX_KIB: u32 = (MAX_UNPACKED_BYTES >> 10) as u32;
    Some(match start {
        [0x1f, 0x8b, ..] => |packed| Box::new(MultiGzDecoder::new(packed)),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => |packed| {
            Box::new(XzReader::new_mem_limit(
                BufReader::new(packed),
                true,
                MAX_KIB,
            ))
        },
        // A label could start with `BZh`, so the mark of the first block or of the end must follow.
        [b'B', b'Z', b'h', b'1'..=b'9', mark @ ..]
            if mark.starts_with(b"1AY&SY") || mark.starts_with(b"\x17rE8P\x90") =>
        {
            |packed| Box::new(MultiBzDecoder::new(packed))
        }
        _ => return None,
    })
}

fn unpack(decoder: impl Read) -> Result<Vec<u8>, Problem> {
    let mut unpacked = decoder.take(MAX_UNPACKED_BYTES);
    let mut bytes = Vec::new();
    unpacked.read_to_end(&mut bytes)?;
    let too_large = Problem::Foreign("an archive of over 1 GiB", "unpack it first");
    (unpacked.limit() > 0).then_some(bytes).ok_or(too_large)
}

fn split_variable(name: &Path) -> (&Path, Option<String>) {
    match name.to_str().and_then(|name| name.rsplit_once(':')) {
        Some((file, variable)) if !name.exists() && Path::new(file).is_file() => {
            (Path::new(file), Some(variable.to_owned()))
        }
        _ => (name, None),
    }
}
