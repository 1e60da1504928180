//! Kinds of file that are not read, each named with a way to convert it.

use super::error::Problem;
use std::ops::RangeInclusive;

pub(super) const BINARY: Problem = Problem::Foreign(
    "a binary file of an unknown kind",
    "use UTF-8 text, .xlsx, .npy, .npz, or .mat of version 5 or later",
);

/// Binary kinds of file that people are likely to try.
pub(super) fn bytes(bytes: &[u8]) -> Option<Problem> {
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
pub(super) fn text(text: &str) -> Option<Problem> {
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
