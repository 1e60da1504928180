//! Opens a file and tells what kind it is, by its first bytes rather than its name.

use super::error::{Flaw, Problem, ReadError};
use super::{array::Sink, mat, mat73, npy, npz, xlsx};
use crate::text::{self, TextError};
use flate2::read::MultiGzDecoder;
use std::fs::File;
use std::io::{self, Cursor, Read};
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
            if bytes.starts_with(b"\x1f\x8b") {
                bytes = unpack(Cursor::new(bytes).chain(rest)).map_err(refuse)?;
            } else {
                rest.read_to_end(&mut bytes).map_err(unreadable)?;
            }
            if let Some(problem) = foreign_bytes(&bytes) {
                return Err(refuse(problem));
            }
            text = text::decode(path, &bytes)?;
            if let Some(problem) = foreign_text(text.trim()) {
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

fn unpack(packed: impl Read) -> Result<Vec<u8>, Problem> {
    let mut unpacked = MultiGzDecoder::new(packed).take(MAX_UNPACKED_BYTES);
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
        [0, 0, ..] | [_, _, 0, 0, ..] => return Some(BINARY),
        _ if is_binary_dimacs() == Some(true) => (
            "a binary DIMACS graph",
            "convert it to text with the DIMACS challenge's `bin2asc`",
        ),
        _ => return None,
    };
    Some(Problem::Foreign(kind, remedy))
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
    let (kind, remedy) = if opens(&["*vertices ", "*network "]) {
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
