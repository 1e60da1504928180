//! Opening files. What their text means is tested in `src/formats/tests`.

use super::{json, with_example};
use crate::support::{STROOP, Scratch};
use flate2::{Compression, write::GzEncoder};
use std::fs::File;
use std::io::Write;

const EXAMPLE: &str = include_str!("../../../docs/examples/stroop.csv");

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn marked_packed_and_piped_text_reads_the_same() {
    let scratch = with_example();
    let expected = json(&scratch, "profile stroop.csv");
    let marked = format!("\u{feff}{EXAMPLE}");
    for bytes in [utf16(&marked), gzipped(EXAMPLE), marked.into()] {
        scratch.write("other", bytes);
        assert_eq!(json(&scratch, "profile other"), expected);
    }
    let mut command = scratch.command(STROOP, "profile - --json");
    let piped = command.stdin(File::open(scratch.path("stroop.csv")).unwrap());
    let printed = piped.output().unwrap().stdout;
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&printed).unwrap(),
        expected
    );
}

#[test]
fn foreign_files_are_named() {
    let scratch = with_example();
    for (bytes, phrase) in [
        (&b"hue,say\ngr\xfcn,key\n"[..], "line 2: this is not UTF-8"),
        (&utf16("hue,say\nhue,key\n"), "a binary file"),
        (b"PK\x03\x04", "cut short or damaged"),
        (b"[[1, 0], [0, 1]]", "JSON or a printed array"),
        (b"graph [\n  node [\n    id 0\n  ]\n]\n", "a GML file"),
        (b"15\nc a\np edge 3 1\n\0\x80\0", "binary DIMACS"),
        (b"\x89HDF\r\n", "an HDF5 file"),
        (&gzipped(EXAMPLE)[..30], "cut short"),
        (
            &include_bytes!("../../data/networks/edges.csv.xz")[..100],
            "cut short",
        ),
        (
            &include_bytes!("../../data/networks/edges.csv.bz2")[..100],
            "cut short",
        ),
        (b"DQc\nD~{\n", "a graph6 file"),
        (b">>graph6<<DQc\n", "a graph6 file"),
        (b":Fa@x^\n", "a sparse6 file"),
        (
            b"c two clauses\np cnf 2 2\n1 2 0\n2 1 0\n",
            "satisfiability",
        ),
        (b"p ocr 2 2 2\n1 3\n2 4\n", "crossing-minimisation"),
        (b"p new 3 1\n1 2\n", "unknown problem `p new`"),
    ] {
        scratch.write("other", bytes);
        scratch.refuses("solve other", &["other", phrase]);
    }
    scratch.refuses("solve absent.csv", &["cannot read absent.csv"]);
    scratch.refuses("solve .", &["cannot read ."]);
    scratch.refuses("solve stroop.csv:A", &["only a .mat, .npz or .xlsx file"]);
}

#[test]
fn short_tables_are_not_taken_for_other_kinds_of_file() {
    let scratch = Scratch::new();
    for text in ["hue,say\n", "hue|say\n", "A|b\n", "BZh1,say\n", "p max\n"] {
        scratch.write("one", text);
        assert_eq!(
            json(&scratch, "solve one --format edges --header no")["lower"],
            1,
            "{text}"
        );
    }
}

#[test]
fn konect_values_mean_what_the_first_line_says() {
    let scratch = Scratch::new();
    for (text, flags, lower) in [
        ("% bip positive\n1 1 2\n1 1 3\n", "--values", 5),
        ("% bip multiweighted\n1 1 2 20\n1 1 5 10\n", "--values", 2),
        ("% bip multisigned\n1 1 1\n1 1 -1\n2 2 -1\n", "", 2),
        // A task that is rated 0 is worth nothing, but still interferes.
        ("% bip weighted\n1 1 4\n1 2 0\n2 2 5\n", "--values", 5),
        (
            "% bip weighted\n1 1 4\n1 2 0\n2 2 5\n",
            "--values --tolerance 0.1",
            9,
        ),
        (
            "% bip dynamic\n1 1 1 1\n2 2 1 1\n1 2 -1 3\n1 2 1 2\n3 3 -1 1\n",
            "",
            2,
        ),
        ("% sym dynamic\n1 2 +1 1\n2 1 -1 2\n", "--graph", 2),
        ("% asym unweighted\n% 1 4 4\n1 2\n", "--graph", 3),
    ] {
        scratch.write("out", text);
        let answer = json(&scratch, &format!("solve out {flags}"));
        assert_eq!(answer["lower"].as_f64(), Some(lower.into()), "{text}");
    }
    for (text, phrase) in [
        (
            "% bip unweighted\n% 1 2 3\n3 1\n",
            "line 3: there is no input 3",
        ),
        (
            "% sym unweighted\n% 1 2 2\n0 1\n",
            "line 3: there is no node 0",
        ),
        ("% bip dynamic\n1 1 2\n", "line 2: expected +1 or -1"),
    ] {
        scratch.write("out", text);
        scratch.refuses("solve out", &[phrase]);
    }
}

#[test]
fn flags_settle_an_ambiguous_file() {
    let scratch = Scratch::new();
    scratch.write("two", "1,0\n0,1\n1,1\n");
    scratch.refuses("profile two", &["--format matrix", "--format edges"]);
    for (flags, tasks) in [
        ("--format matrix", 4),
        ("--format edges", 3),
        ("--format edges --header yes", 2),
    ] {
        let profile = json(&scratch, &format!("profile two {flags}"));
        assert_eq!(profile["sets_by_size"][1], tasks, "{flags}");
    }
}

#[test]
fn a_repeated_edge_counts_once_and_is_reported() {
    let scratch = Scratch::new();
    scratch.write("edges", "hue,say\nword,key\nhue,say\n");
    let output = scratch.exits("profile edges", 0);
    let [text, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(text.contains("2 tasks"), "{text}");
    assert!(
        log.contains("count once (1 found, first hue -> say)"),
        "{log}"
    );
}

#[test]
fn impossible_sizes_are_refused_under_a_memory_cap() {
    let scratch = Scratch::new();
    let npy = |shape: &str| {
        let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({shape})}}");
        [
            b"\x93NUMPY\x01\0\x76\0",
            format!("{header:117}\n").as_bytes(),
        ]
        .concat()
    };
    for (bytes, command, phrase) in [
        (npy("10000001, 4"), "solve f", "at most 10000000 inputs"),
        (npy("9000000, 9000000"), "solve f", "cut short"),
        (npy("9000000, 9000000"), "extract f f", "limit of 250000000"),
        (
            npy("99999999999, 99999999999"),
            "solve f",
            "limit of 250000000",
        ),
        (
            b"p edge 65537 0\n".into(),
            "solve f --graph",
            "limit of 65536",
        ),
    ] {
        scratch.write("f", bytes);
        let capped = format!("-c 'ulimit -v 500000; exec \"$0\" {command}' '{STROOP}'");
        let output = scratch.command("sh", &capped).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains(phrase),
            "{message}"
        );
    }
}

/// `expected.tsv` gives each case's capacities, or else what its refusal must say.
#[test]
fn files_are_solved_rightly_or_refused_with_their_cause() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/networks");
    let scratch = Scratch::new();
    for line in include_str!("../../data/networks/expected.tsv")
        .lines()
        .skip(1)
    {
        let (arguments, expected) = line.split_once('\t').unwrap();
        let command = format!("solve '{folder}'/{arguments} --json");
        if !expected.starts_with(char::is_numeric) {
            scratch.refuses(&command, &[expected]);
            continue;
        }
        let capacity = |line| {
            let answer: serde_json::Value = serde_json::from_str(line).unwrap();
            assert_eq!(answer["exact"], true, "{arguments}");
            answer["lower"].to_string()
        };
        let printed = scratch.succeeds(&command);
        assert_eq!(
            Vec::from_iter(printed.lines().map(capacity)).join(" "),
            expected,
            "{arguments}"
        );
    }
}

#[test]
fn the_line_names_what_was_ignored_and_counts_shared_names() {
    let scratch = Scratch::new();
    scratch.write(
        "log",
        "trial,input,rt,output\n1,hue,0.5,say\n2,say,0.7,key\n",
    );
    let log = String::from_utf8(scratch.exits("solve log", 0).stderr).unwrap();
    assert!(
        log.ends_with("2 tasks; ignored `trial`, `rt`; 1 name stands on both sides\n"),
        "{log}"
    );
}

#[test]
fn one_line_says_how_a_file_was_read() {
    let log = String::from_utf8(with_example().exits("solve stroop.csv", 0).stderr).unwrap();
    let line =
        "stroop.csv: read as a matrix with row and column labels: 4 inputs, 3 outputs, 6 tasks\n";
    assert!(log.ends_with(line) && log.lines().count() == 1, "{log}");
}
