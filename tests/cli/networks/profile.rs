use super::{generate, json, with_example};
use crate::support::{STROOP, Scratch};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn the_example_has_the_profile_worked_out_by_hand() {
    let profile = json(&with_example(), "profile stroop.csv");
    assert_eq!(profile["capacity"], 2);
    assert_eq!(profile["tasks"][2], json!(["word", "speech"]));
    assert_eq!(profile["sets_by_size"], json!([1, 6, 6]));
    assert_eq!(profile["p_gamma"], json!([1.0, 1.0, 0.4]));
    assert_eq!(profile["effective_capacity"], json!([0.0, 1.0, 0.8]));
    let pairs = [
        [2, 0, 0, 0, 1, 1],
        [0, 1, 0, 0, 0, 1],
        [0, 0, 3, 1, 1, 1],
        [0, 0, 1, 1, 0, 0],
        [1, 0, 1, 0, 2, 0],
        [1, 1, 1, 0, 0, 3],
    ];
    assert_eq!(profile["pair_counts"], json!(pairs));
}

#[test]
fn the_tutorial_shows_what_the_commands_print() {
    let scratch = with_example();
    let sessions = include_str!("../../../docs/tutorial.md")
        .split("\n$ stroop ")
        .skip(1);
    let mut checked = 0;
    for session in sessions.filter(|session| session.starts_with("profile")) {
        let (arguments, shown) = session
            .split("\n```")
            .next()
            .unwrap()
            .split_once('\n')
            .unwrap();
        assert_eq!(scratch.succeeds(arguments).trim_end(), shown);
        checked += 1;
    }
    assert!(checked > 2);
}

#[test]
fn a_check_names_each_kind_of_interference() {
    let scratch = with_example();
    let check = |tasks| json(&scratch, &format!("profile stroop.csv --check {tasks}"));
    assert_eq!(
        check("word:speech 'tone -> gaze' word,speech")["independent"],
        true
    );
    for (tasks, kind, through) in [
        ("color:speech color:keypress", "divergent", json!(null)),
        ("color:speech word:speech", "convergent", json!(null)),
        (
            "color:keypress word:speech",
            "indirect",
            json!(["color", "speech"]),
        ),
    ] {
        let verdict = check(tasks);
        assert_eq!(verdict["independent"], false);
        assert_eq!(verdict["conflicts"][0]["kind"], kind);
        assert_eq!(verdict["conflicts"][0]["through"], through);
    }
    for (task, phrase) in [
        ("colour:speech", "did you mean `color`?"),
        ("word:gaze", "no task word -> gaze"),
        ("word", "INPUT:OUTPUT"),
    ] {
        scratch.refuses(&format!("profile stroop.csv --check {task}"), &[phrase]);
    }
}

#[test]
fn maximal_sets_stream_until_the_reader_stops() {
    let scratch = Scratch::new();
    generate(&scratch, "large", "regular", 200, 3);
    let mut command = scratch.command(STROOP, "profile large --maximal --json");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    let set: Vec<[u32; 2]> = serde_json::from_str(&first.unwrap().unwrap()).unwrap();
    assert!(child.wait().unwrap().success());
    let tasks = String::from_iter(set.iter().map(|[a, b]| format!(" {a}:{b}")));
    assert_eq!(
        json(&scratch, &format!("profile large --check{tasks}"))["independent"],
        true
    );
}

#[test]
fn huge_counts_are_printed_digit_for_digit() {
    let scratch = Scratch::new();
    generate(&scratch, "apart", "ring", 100, 1);
    let text = scratch.succeeds("profile apart --json");
    assert!(
        text.contains(",100891344545564193334812497256,"),
        "C(100, 50)"
    );
    assert!(text.contains(&format!("[[{},{},", (1u128 << 99) - 1, 1u128 << 98)));
    assert_eq!(
        json(&scratch, "profile apart --no-pairs")["p_gamma"][50],
        1.0
    );
}

#[test]
fn a_network_too_large_to_count_gets_marked_estimates() {
    let scratch = Scratch::new();
    generate(&scratch, "tangled", "regular", 60, 4);
    generate(&scratch, "long", "ring", 3000, 2);
    let profile = json(&scratch, "profile tangled --states 1e4");
    let counted = profile["exact_up_to"].as_u64().unwrap() as usize;
    assert_eq!(profile["exact"], false);
    assert_eq!(profile["p_gamma_sem"][counted], 0.0);
    assert!(profile["p_gamma_sem"][counted + 1].as_f64() > Some(0.0));
    assert_eq!(
        profile["sets_by_size"].as_array().unwrap().len(),
        counted + 1
    );
    let text = scratch.succeeds("profile long");
    assert!(
        text.contains("capacity 2000\neffective capacity ≈"),
        "{text}"
    );
    for (arguments, phrase) in [
        ("tangled --states 1e4 --pairs", "raise --states"),
        ("long --pairs", "6000 tasks"),
        (
            "tangled --draw a.png",
            "240 tasks, and --draw takes 1 to 48",
        ),
        ("tangled --null 0", "--null takes 1 to"),
        ("tangled --within 241", "--within takes 1 to 240"),
    ] {
        scratch.refuses(&format!("profile {arguments}"), &[phrase]);
    }
    assert!(!scratch.path("a.png").exists());
}

#[test]
fn each_network_of_a_stack_is_profiled_at_the_threshold() {
    let scratch = Scratch::new();
    let header = "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2, 2), }\n";
    let (start, weights) = (b"\x93NUMPY\x01\x00", [9, 1, 1, 9, 9, 9, 1, 9]);
    let length = (header.len() as u16).to_le_bytes();
    scratch.write(
        "stack.npy",
        [&start[..], &length, header.as_bytes(), &weights].concat(),
    );
    let lines = scratch.succeeds("profile stack.npy --threshold 5 --json");
    let read = |line| serde_json::from_str::<serde_json::Value>(line).unwrap();
    let found = lines
        .lines()
        .map(read)
        .map(|it| json!([it["index"], it["sets_by_size"]]));
    assert_eq!(
        Vec::from_iter(found),
        [json!([0, [1, 2, 1]]), json!([1, [1, 3]])]
    );
    assert!(
        scratch
            .succeeds("profile stack.npy --threshold 5")
            .contains("\nstack.npy[1]: 2 inputs")
    );
    scratch.refuses("profile stack.npy --threshold 5 --pairs", &["stack of 2"]);
}

#[test]
fn comparisons_name_the_tasks() {
    let profile = json(&with_example(), "profile stroop.csv --null 50 --what-if");
    assert_eq!(profile["null"]["capacity"]["exact_count"], 50);
    let best = json!({
        "change": "copy-input", "task": ["color", "speech"], "capacity": 3, "pairs_freed": 3,
        "gain": 1, "gain_lower": 1, "gain_upper": 1,
    });
    assert_eq!(profile["what_if"][0], best);
}

#[test]
fn labels_stay_text_in_tables_and_figures() {
    let scratch = Scratch::new();
    scratch.write("odd.csv", "input,output\n=SUM(A1),<b>\n\"a,b\",key\n");
    let table = scratch.succeeds("profile odd.csv --pairs --draw graphs.svg --heat-map pairs.svg");
    assert!(
        table.starts_with("task,\"'=SUM(A1) -> <b>\",\"a,b -> key\"\n"),
        "{table}"
    );
    for figure in ["graphs.svg", "pairs.svg"] {
        let svg = std::fs::read_to_string(scratch.path(figure)).unwrap();
        assert!(svg.contains("a,b→key") && !svg.contains("<b>"));
    }
    scratch.refuses("profile odd.csv --draw absent/a.png", &["absent"]);
}
