//! `stroop rounds`, and graphs whose edges are the tasks.

use super::{generate, json, with_example};
use crate::support::Scratch;
use serde_json::{Value, json};

fn petersen() -> String {
    let edges =
        (0..5).flat_map(|at| [[at, (at + 1) % 5], [at, at + 5], [at + 5, 5 + (at + 2) % 5]]);
    edges.map(|[a, b]| format!("n{a},n{b}\n")).collect()
}

#[test]
fn the_tutorials_network_takes_three_rounds_that_each_pass_a_check() {
    let scratch = with_example();
    let answer = json(&scratch, "rounds stroop.csv");
    assert_eq!(
        [&answer["lower"], &answer["upper"], &answer["exact"]],
        [&json!(3), &json!(3), &json!(true)]
    );
    let rounds: Vec<Vec<[String; 2]>> = serde_json::from_value(answer["rounds"].clone()).unwrap();
    let mut all = rounds.concat();
    all.sort();
    all.dedup();
    assert!(all.len() == 6 && rounds.concat().len() == 6 && answer["seconds"].is_f64());
    for round in rounds {
        let names = Vec::from_iter(round.iter().map(|task| task.join(":"))).join(" ");
        assert_eq!(
            json(&scratch, &format!("profile stroop.csv --check {names}"))["independent"],
            true
        );
    }
    assert!(
        scratch
            .succeeds("rounds stroop.csv")
            .starts_with("stroop.csv: rounds 3 (exact; lower bound by")
    );
}

#[test]
fn a_network_and_its_graph_take_as_many_rounds() {
    let scratch = Scratch::new();
    for (cell, file) in [
        ("--n 11 --p 3", "edges"),
        ("--ensemble deep:2 --n 9 --p 2", "edges"),
    ] {
        for format in [file, "dimacs"] {
            scratch.write(
                format,
                scratch.succeeds(&format!("generate {cell} --format {format}")),
            );
        }
        let [own, graph] =
            ["edges", "dimacs --graph"].map(|file| json(&scratch, &format!("rounds {file}")));
        assert!(own["exact"] == true && graph["exact"] == true && own["upper"] == graph["upper"]);
    }
}

#[test]
fn a_large_network_gets_a_bracket_and_one_past_the_limit_is_refused() {
    let scratch = Scratch::new();
    generate(&scratch, "large.csv", "regular", 20_000, 4);
    let answer = json(&scratch, "rounds large.csv --effort 5 --budget 1e5");
    let sizes = answer["rounds"]
        .as_array()
        .unwrap()
        .iter()
        .map(|round| round.as_array().unwrap().len());
    assert!(sizes.sum::<usize>() == 80_000 && answer["lower"].as_u64() >= Some(7));
    generate(&scratch, "wide.csv", "regular", 200, 20);
    scratch.refuses(
        "rounds --layers wide.csv wide.csv wide.csv wide.csv",
        &["32000000 tasks", "limit"],
    );
}

#[test]
fn any_graph_has_an_induced_matching_and_a_strong_colouring() {
    let scratch = Scratch::new();
    scratch.write(
        "petersen.csv",
        format!("from,to\n{}n3,n3\nn1,n0\n", petersen()),
    );
    let dimacs = petersen().replace('n', "1").replace(',', " ");
    let dimacs = String::from_iter(dimacs.lines().map(|line| format!("e {line}\n")));
    scratch.write("petersen.col", format!("p edge 19 15\n{dimacs}"));
    let bounds = |answer: Value| [answer["lower"].clone(), answer["upper"].clone()];
    for file in ["petersen.csv", "petersen.col"] {
        let of = |command| json(&scratch, &format!("{command} {file} --format undirected"));
        assert_eq!(
            [bounds(of("solve")), bounds(of("rounds"))],
            [[3; 2], [5; 2]]
        );
        assert_eq!(of("profile")["sets_by_size"], json!([1, 15, 15, 5]));
    }
    scratch.refuses(
        "solve petersen.csv",
        &["edges are the tasks: --format undirected"],
    );
    scratch.refuses(
        "solve petersen.csv --format undirected --values",
        &["odd length"],
    );
    scratch.write("some.csv", "from,to\nn1,n0\nn1,n2\n");
    let text = scratch.succeeds("solve petersen.csv --format undirected --among some.csv");
    assert!(
        text.contains("capacity 1 (exact") && text.contains(" -- "),
        "{text}"
    );
    scratch.write(
        "pentagon.txt",
        "0 1 0 0 1\n1 0 1 0 0\n0 1 0 1 0\n0 0 1 0 1\n1 0 0 1 0\n",
    );
    assert_eq!(
        bounds(json(&scratch, "solve pentagon.txt --format undirected")),
        [1; 2]
    );
    assert_eq!(
        json(&scratch, "profile pentagon.txt --graph")["sets_by_size"],
        json!([1, 5, 5])
    );
    assert_eq!(
        json(&scratch, "profile pentagon.txt --graph --check 1 3")["independent"],
        true
    );
}

#[test]
fn an_edge_of_a_graph_with_two_sides_is_named_from_either_end() {
    let scratch = Scratch::new();
    scratch.write("path.txt", "a b\nb c\nc d\nd e\n");
    scratch.write("weighted.txt", "1 2 1\n2 3 1\n3 4 1\n");
    let check = "profile path.txt --format undirected --check b--a d--e";
    assert_eq!(json(&scratch, check)["independent"], true);
    assert_eq!(
        json(&scratch, "solve weighted.txt --format undirected")["upper"],
        1
    );
}
