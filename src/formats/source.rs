//! Opens a file and tells what kind it is, by its first bytes rather than its name.

use super::error::{Flaw, Problem, ReadError};
use super::{array::Sink, dimacs, mat, mat73, npy, npz, xlsx};
use crate::text::{self, TextError};
use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// A small archive can unpack to more than memory holds.
pub(super) const MAX_UNPACKED_BYTES: u64 = 1 << 30;

const BINARY: Problem = Problem::Foreign(
    "a binary file of an unknown kind",
    "use UTF-8 text, .xlsx, .npy, .npz, or .mat of version 5 or later",
);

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
            if let Some(problem) = foreign_bytes(&bytes) {
                return Err(refuse(problem));
            }
            text = text::decode(path, &bytes)?;
            if let Some(problem) = foreign_text(text.trim()).or_else(|| dimacs::foreign(&text)) {
                return Err(refuse(problem));
            }
            // Almost anything else could be a label.
            if text.contains('\0') {
                return Err(refuse(BINARY));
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

/// Binary kinds of file that people are likely to try.
fn foreign_bytes(bytes: &[u8]) -> Option<Problem> {
    // Binary DIMACS opens with the length of a preamble, which holds the `p` line.
    let is_binary_dimacs = || {
        let (length, rest) = bytes.split_at(bytes.iter().take(12).position(|&byte| byte == b'\n')?);
        let length: usize = str::from_utf8(length).ok()?.trim().parse().ok()?;
        let preamble = &rest[..rest.len().min(length.saturating_add(8))];
        Some(
            preamble
                .windows(6)
                .any(|start| start == b"\np edg" || start == b"\np col"),
        )
    };
    let (kind, remedy) = match bytes {
        [0xd0, 0xcf, 0x11, 0xe0, ..] => ("an old Excel file (.xls)", "save it as .xlsx or CSV"),
        [0x89, b'H', b'D', b'F', ..] => ("an HDF5 file", "save the matrix as CSV, .npy or .mat"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            ("a Zstandard archive (.zst)", "unpack it with `zstd -d`")
        }
        [b'7', b'z', 0xbc, 0xaf, ..] => ("a 7-Zip archive", "unpack it first"),
        _ if matches!(bytes.get(257..263), Some(b"ustar\0" | b"ustar "))
            && bytes[..257].contains(&0) =>
        {
            (
                "a tar archive",
                "unpack it with `tar xf`, and name a file in it",
            )
        }
        // Unless they were compressed, these have been recognised already.
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => ("a compressed .npy file", "unpack it first"),
        [b'P', b'K', 3, 4, ..] => ("a compressed .xlsx, .npz or .zip file", "unpack it first"),
        _ if matches!(
            bytes.get(124..128),
            Some([0, 1 | 2, b'I', b'M'] | [1 | 2, 0, b'M', b'I'])
        ) =>
        {
            ("a compressed .mat file", "unpack it first")
        }
        [0, 0, ..] | [_, _, 0, 0, ..] => return Some(BINARY),
        _ if is_binary_dimacs() == Some(true) => (
            "a binary DIMACS graph",
            "convert it to text with the DIMACS challenge's `bin2asc`",
        ),
        _ => return None,
    };
    Some(Problem::Foreign(kind, remedy))
}

/// graph6 and sparse6 write six bits in each of these characters.
const SIX_BITS: RangeInclusive<u8> = b'?'..=b'~';

/// Whether a line is a number of vertices and then just one bit for each pair, padded with zeros.
fn is_graph6(line: &[u8]) -> bool {
    if !line.iter().all(|byte| SIX_BITS.contains(byte)) {
        return false;
    }
    let (size, pairs) = match line {
        [b'~', rest @ ..] if rest.len() > 3 => rest.split_at(3),
        [_, _, ..] => line.split_at(1),
        _ => return false,
    };
    let value = |byte: &u8| u64::from(byte - SIX_BITS.start());
    let vertices = size.iter().fold(0, |high, byte| high << 6 | value(byte));
    let padding = (6 * pairs.len() as u64).checked_sub(vertices * vertices.saturating_sub(1) / 2);
    padding.is_some_and(|bits| bits < 6 && value(&line[line.len() - 1]) % (1 << bits) == 0)
}

fn is_sparse6(line: &[u8]) -> bool {
    matches!(line, [b':', rest @ ..] if !rest.is_empty() && rest.iter().all(|byte| SIX_BITS.contains(byte)))
}

/// Kinds of text whose markup would otherwise pass for labels.
fn foreign_text(text: &str) -> Option<Problem> {
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with(['%', '#']));
    let words = lines.flat_map(str::split_whitespace).take(40);
    let start = words.map(|word| word.chars().take(40).collect::<String>().to_lowercase() + " ");
    let start: String = start.collect();
    let opens = |signatures: &[&str]| {
        signatures
            .iter()
            .any(|signature| start.starts_with(signature))
    };
    let is_bracketed =
        |(before, _): (&str, &str)| before.is_empty() || before.trim_end().ends_with(['=', '(']);
    let is_all = |is_graph: fn(&[u8]) -> bool| {
        !text.is_empty()
            && text
                .lines()
                .all(|line| is_graph(line.trim_end().as_bytes()))
    };
    // These are converted to matrices, because an edge list would lose the vertices without edges.
    let (kind, remedy) = if opens(&[">>graph6<<"]) || is_all(is_graph6) {
        (
            "a graph6 file",
            "convert it in Python: np.save('graph.npy', nx.to_numpy_array(nx.read_graph6(FILE)))",
        )
    } else if opens(&[">>sparse6<<"]) || is_all(is_sparse6) {
        (
            "a sparse6 file",
            "convert it in Python: np.save('graph.npy', nx.to_numpy_array(nx.read_sparse6(FILE)))",
        )
    } else if opens(&["*vertices ", "*network "]) {
        (
            "a Pajek file",
            "convert it in Python: nx.write_edgelist(nx.Graph(nx.read_pajek(FILE)), 'edges.csv', delimiter=',', data=False)",
        )
    } else if opens(&["<"]) && start.contains("<graphml") {
        (
            "a GraphML file",
            "convert it in Python: nx.write_edgelist(nx.read_graphml(FILE), 'edges.csv', delimiter=',', data=False)",
        )
    } else if opens(&["<?xml", "<!doctype", "<html"]) {
        (
            "an XML or HTML file",
            "save the network as a matrix or an edge list in CSV",
        )
    } else if opens(&["graph", "creator ", "version "])
        && (start.contains("graph [") || start.contains("graph["))
    {
        (
            "a GML file",
            "convert it in Python: nx.write_edgelist(nx.read_gml(FILE), 'edges.csv', delimiter=',', data=False)",
        )
    } else if text.starts_with("# Created by Octave") {
        (
            "Octave's own text format",
            "use `save -v7` or `save -ascii`",
        )
    } else if text.trim_end_matches([';', ')']).ends_with(']')
        && text.split_once('[').is_some_and(is_bracketed)
        || text.starts_with('{') && text.ends_with('}')
    {
        (
            "JSON or a printed array",
            "remove the brackets and put each row on a line",
        )
    } else {
        return None;
    };
    Some(Problem::Foreign(kind, remedy))
}
