use super::{generate, json, with_example};
use crate::support::{STROOP, Scratch};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

#[test]
fn the_witness_is_in_labels_or_else_in_indices() {
    let scratch = Scratch::new();
    scratch.write("named.csv", ",say,key\nhue,0,1\nword,1,0\ntone,1,1\n");
    scratch.write("plain.txt", "0 1 0\n0 0 0\n1 0 0\n1 1 0\n");
    let text = scratch.succeeds("solve named.csv");
    assert!(text.starts_with("named.csv: capacity 2 (exact"), "{text}");
    assert!(text.ends_with("  hue -> key\n  word -> say\n"), "{text}");

    let lines = scratch.succeeds("solve named.csv plain.txt --json");
    let parse = |line| serde_json::from_str(line).unwrap();
    let [named, plain]: [Value; 2] = Vec::from_iter(lines.lines().map(parse)).try_into().unwrap();
    assert_eq!(named["tasks"], json!([["hue", "key"], ["word", "say"]]));
    assert_eq!(named["indices"], json!([[0, 1], [1, 0]]));
    assert_eq!(plain["tasks"], json!([[0, 1], [2, 0]]));
    assert_eq!(plain["file"], "plain.txt");
    assert_eq!([&plain["lower"], &plain["upper"]], [2, 2]);
    assert!(plain["nodes"].is_u64() && plain["seconds"].is_f64());
}

#[test]
fn every_form_of_a_network_has_one_capacity() {
    let scratch = Scratch::new();
    for format in ["matrix", "edges", "dimacs"] {
        let command = format!("generate --ensemble ring --n 14 --p 3 --format {format}");
        scratch.write(format, scratch.succeeds(&command));
    }
    for arguments in ["matrix", "edges", "edges --kernel graph", "dimacs --graph"] {
        let answer = json(&scratch, &format!("solve {arguments}"));
        assert_eq!([&answer["lower"], &answer["upper"]], [7, 7], "{arguments}");
    }
    scratch.refuses("solve dimacs", &["--graph or --clique"]);
    scratch.refuses("solve matrix --graph", &["matrix: ", "symmetric"]);
}

#[test]
fn graph_and_clique_are_complements() {
    let scratch = Scratch::new();
    let edges =
        "e 1 2\ne 2 3\ne 1 3\ne 3 1\ne 1 4\ne 2 4\ne 1 5\ne 2 5\ne 1 6\ne 3 4\ne 4 6\ne 3 6\n";
    scratch.write(
        "g.clq",
        format!("c two cliques\np col 6 12\n{edges}e 2 6\n").replace("12", "13"),
    );
    assert_eq!(
        json(&scratch, "solve --clique g.clq")["tasks"],
        json!([1, 2, 3, 4, 6])
    );
    assert_eq!(json(&scratch, "solve --graph g.clq")["upper"], 2);
    assert!(
        scratch
            .succeeds("solve --clique g.clq")
            .contains("largest clique 5 (exact")
    );
}

#[test]
fn very_rectangular_and_empty_networks_are_solved() {
    let scratch = Scratch::new();
    let tasks = || (0..30_000).map(|long| (long % 3, long));
    scratch.write(
        "wide",
        String::from_iter(tasks().map(|(a, b)| format!("{a},{b}\n"))),
    );
    scratch.write(
        "tall",
        String::from_iter(tasks().map(|(a, b)| format!("{b},{a}\n"))),
    );
    scratch.write("zeros", "0,0,0\n0,0,0\n");
    for (file, capacity) in [("wide", 3), ("tall", 3), ("zeros", 0)] {
        let answer = json(&scratch, &format!("solve {file}"));
        assert_eq!([&answer["lower"], &answer["upper"]], [capacity; 2]);
    }
    assert_eq!(json(&scratch, "profile zeros")["sets_by_size"], json!([1]));
}

#[test]
fn a_spent_budget_gives_bounds_and_never_says_exact() {
    let scratch = Scratch::new();
    generate(&scratch, "hard", "regular", 90, 8);
    let text = scratch.succeeds("solve hard --budget 100");
    assert!(
        text.contains("capacity between") && !text.contains("exact"),
        "{text}"
    );
    assert_eq!(json(&scratch, "solve hard --budget 100")["exact"], false);
}

#[test]
fn ctrl_c_prints_the_bounds_so_far() {
    let scratch = with_example();
    generate(&scratch, "hard", "regular", 150, 8);
    let mut command = scratch.command(
        STROOP,
        "solve stroop.csv hard --json --budget 1e18 --threads 1",
    );
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    // After the first answer, signals are handled and the hard search is about to start.
    lines.next().unwrap().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    let signal = format!("kill -INT {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &signal])
            .status()
            .unwrap()
            .success()
    );
    let answer: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(75));
    assert!(answer["lower"].as_u64() < answer["upper"].as_u64());
    assert_eq!(answer["lower"], answer["tasks"].as_array().unwrap().len());
}

#[test]
fn a_bad_file_is_refused_before_any_search() {
    let scratch = with_example();
    scratch.write("ragged.csv", "1,0,1\n1,0\n");
    assert!(
        scratch
            .exits("solve stroop.csv ragged.csv", 2)
            .stdout
            .is_empty()
    );
    scratch.refuses("solve ragged.csv", &["ragged.csv, line 2", "ragged"]);
}

#[test]
fn lists_of_tolerances_and_thresholds_give_a_result_each() {
    let scratch = Scratch::new();
    scratch.write("w.csv", include_str!("../../../docs/examples/weights.csv"));
    scratch.refuses("solve w.csv", &["no zero", "--threshold"]);
    scratch.refuses("solve w.csv --tolerance -1", &["at least 0"]);
    let results = |flags: &str| {
        let lines = scratch.succeeds(&format!("solve w.csv {flags} --json"));
        let result = |line| {
            let answer: Value = serde_json::from_str(line).unwrap();
            assert!(answer["exact"] == true && answer["upper_method"].is_string());
            json!([answer["threshold"], answer["tolerance"], answer["upper"]])
        };
        Value::from_iter(lines.lines().map(result))
    };
    assert_eq!(
        results("--tolerance 0,0.2,0.7"),
        json!([[null, 0.0, 1], [null, 0.2, 2], [null, 0.7, 3]])
    );
    assert_eq!(
        results("--tolerance 0.2 --values"),
        json!([[null, 0.2, 1.8]])
    );
    assert_eq!(
        results("--threshold 0.1,0.6 --tolerance 0"),
        json!([[0.1, 0.0, 2], [0.6, 0.0, 3]])
    );
}

#[test]
fn the_budget_that_is_advised_narrows_the_bounds() {
    let scratch = Scratch::new();
    generate(&scratch, "hard", "regular", 60, 6);
    let gap =
        |answer: &Value| answer["upper"].as_u64().unwrap() - answer["lower"].as_u64().unwrap();
    let first = json(&scratch, "solve hard --budget 10");
    let second = json(
        &scratch,
        &format!("solve hard --budget {}", first["budget_needed"]),
    );
    assert!(gap(&second) < gap(&first), "{first} {second}");
    assert!(
        scratch
            .succeeds("solve hard --budget 10")
            .contains("should narrow these bounds")
    );
}
