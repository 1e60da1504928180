//! `--layers`, tables with `hidden` columns, and the `deep` ensemble.

use super::json;
use crate::support::Scratch;
use serde_json::{Value, json};

fn with_layers() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.csv", ",h1,h2\ncolor,1,0\nword,1,1\ntone,0,1\n");
    scratch.write("b.csv", "input,output,weight\nh2,key,1\nh1,say,2\n");
    scratch
}

fn bounds(answer: &Value) -> [u64; 2] {
    ["lower", "upper"].map(|end| answer[end].as_u64().unwrap())
}

#[test]
fn layers_join_by_label_or_else_by_position() {
    let scratch = with_layers();
    let answer = json(&scratch, "solve --layers a.csv b.csv");
    assert_eq!(
        answer["tasks"],
        json!([["color", "h1", "say"], ["tone", "h2", "key"]])
    );
    assert_eq!(answer["indices"], json!([[0, 0, 1], [2, 1, 0]]));
    let text = scratch.succeeds("solve --layers a.csv b.csv");
    assert!(text.ends_with("  tone -> h2 -> key\n"), "{text}");

    scratch.write("c.txt", "0 0 1 0\n1 0 0 0\n");
    let answer = json(&scratch, "solve --layers a.csv c.txt");
    assert_eq!(
        answer["tasks"],
        json!([["color", "h1", 2], ["tone", "h2", 0]])
    );

    // The weights follow their rows into the order of the layer before.
    scratch.write("heavy.csv", ",h1,h2\ncolor,3,0\ntone,0,3\n");
    let lines = scratch.succeeds("solve --layers heavy.csv b.csv --threshold 0.5,1.5 --json");
    let answers = Vec::from_iter(
        lines
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()),
    );
    assert_eq!(answers[0]["lower"], 2);
    assert_eq!(answers[1]["tasks"], json!([["color", "h1", "say"]]));
}

#[test]
fn layers_that_do_not_fit_are_refused_with_both_names() {
    let scratch = with_layers();
    scratch.write("typo.csv", "input,output\nh1,say\nh3,key\n");
    scratch.write("more.csv", "input,output\nh1,say\nh2,key\nh3,key\n");
    scratch.write("three.txt", "1 0 0 0\n0 1 0 0\n0 0 1 1\n");
    scratch.write("list.csv", "input,output\na,w\nb,x\nc,y\n");
    scratch.refuses(
        "solve --layers a.csv typo.csv",
        &["a.csv has the output `h2`", "typo.csv"],
    );
    scratch.refuses(
        "solve --layers a.csv more.csv",
        &["more.csv has the input `h3`", "a.csv"],
    );
    scratch.refuses(
        "rounds --layers a.csv three.txt",
        &["a.csv has 2 outputs, but three.txt has 3 inputs"],
    );
    scratch.refuses(
        "profile --layers list.csv three.txt",
        &["list.csv", "three.txt", "no order"],
    );
    scratch.refuses(
        "solve --layers a.csv b.csv --values",
        &["one layer", "deep"],
    );
    scratch.refuses(
        "profile --layers a.csv b.csv --null 5",
        &["one layer", "deep"],
    );
    scratch.refuses("profile a.csv b.csv", &["--layers"]);
}

#[test]
fn a_table_of_paths_has_only_the_tasks_that_it_lists() {
    let scratch = Scratch::new();
    // Two of the paths that are not listed, a -> h -> y and c -> k -> z, could run together.
    let rows = "a,h,x\nb,h,y\nc,k,x\nb,k,z\n";
    scratch.write("paths.csv", format!("Stimulus,Hidden,Response\n{rows}"));
    assert_eq!(bounds(&json(&scratch, "solve paths.csv")), [1, 1]);
    scratch.write(
        "more.csv",
        format!("input,hidden,output\n{rows}a,h,y\nc,k,z\n"),
    );
    let answer = json(&scratch, "solve more.csv");
    assert_eq!(answer["tasks"], json!([["a", "h", "y"], ["c", "k", "z"]]));
    assert_eq!(
        bounds(&json(&scratch, "solve more.csv --among paths.csv")),
        [1, 1]
    );
    assert_eq!(
        bounds(&json(&scratch, "solve paths.csv --columns stimulus,hidden")),
        [2, 2]
    );

    scratch.write("turned.csv", "output;hidden 2;input;hidden 1\nx;k;a;h\n");
    assert_eq!(
        json(&scratch, "solve turned.csv")["tasks"],
        json!([["a", "h", "k", "x"]])
    );
    scratch.write("unordered.csv", "input,output,hidden,hidden\na,x,h,k\n");
    scratch.refuses("solve unordered.csv", &["unordered.csv", "order"]);
    scratch.write(
        "two.csv",
        "input,hidden1,hidden2,output\na,p,u,x\nb,q,v,y\nc,p,w,y\n",
    );
    assert_eq!(
        bounds(&json(&scratch, "solve two.csv --columns output,input")),
        [2, 2]
    );
    scratch.write("flag.csv", "input,output,hidden\na,x,TRUE\nb,y,TRUE\n");
    scratch.refuses(
        "solve flag.csv",
        &["between the input and the output", "--columns"],
    );
    assert_eq!(
        bounds(&json(&scratch, "solve flag.csv --columns input,output")),
        [2, 2]
    );
    scratch.write("gap.csv", "input,hidden,output\na,h,x\nb,,y\n");
    scratch.refuses("solve gap.csv", &["gap.csv, line 3, column 2", "hidden"]);
    scratch.write("slip.csv", "input,hidden,output\na,hue,x\nb,Hue,y\n");
    scratch.refuses("solve slip.csv", &["line 3", "Hue"]);
    scratch.refuses("solve paths.csv --graph", &["deep network"]);
    scratch.refuses("cost paths.csv --tasks a:x", &["deep network"]);
}

#[test]
fn every_form_of_a_deep_sample_has_the_capacity_that_the_sweep_found() {
    let (scratch, cell) = (Scratch::new(), "--ensemble deep:3 --n 14 --p 3");
    for layer in 1..=3 {
        scratch.write(
            &format!("{layer}.csv"),
            scratch.succeeds(&format!("generate {cell} --layer {layer}")),
        );
    }
    scratch.write("paths.csv", scratch.succeeds(&format!("generate {cell}")));
    scratch.write(
        "graph.col",
        scratch.succeeds(&format!("generate {cell} --format dimacs")),
    );
    let first = scratch.succeeds("generate --n 14 --p 3");
    assert_eq!(
        first,
        std::fs::read_to_string(scratch.path("1.csv")).unwrap()
    );
    scratch.succeeds(&format!(
        "sweep {cell} --samples 1 --measure capacity,effective"
    ));
    let results = stroop::results::read_if_present(&scratch.path("sweep.h5"))
        .unwrap()
        .unwrap();
    let record = results.cells.values().next().unwrap();
    let (swept, effective) = (u64::from(record.samples()[0].lower), record.effective()[0]);
    for files in [
        "--layers 1.csv 2.csv 3.csv",
        "paths.csv",
        "--graph graph.col",
    ] {
        assert_eq!(
            bounds(&json(&scratch, &format!("solve {files}"))),
            [swept; 2],
            "{files}"
        );
        let profile = json(&scratch, &format!("profile --no-pairs {files}"));
        assert_eq!(profile["sets_by_size"][1], 14 * 27);
        assert_eq!(profile["capacity"], swept);
        assert!(
            (profile["peak"]["value"].as_f64().unwrap() - effective.value).abs()
                <= 4.0 * effective.sem + 1e-9
        );
    }
    scratch.refuses(&format!("generate {cell} --layer 4"), &["1 to 3"]);
    scratch.refuses(&format!("generate {cell} --format matrix"), &["--layer"]);
    scratch.refuses("sweep --ensemble deep:0 --n 5", &["deep:3"]);
    scratch.refuses(
        "sweep --ensemble deep:9 --n 9 --p 3 --measure capacity,effective",
        &["too many paths"],
    );
}

#[test]
fn capacity_falls_with_depth_in_a_sweep_that_resumes_and_plots() {
    let scratch = Scratch::new();
    scratch.succeeds("init depth");
    scratch.succeeds("sweep depth.toml --n 12 --samples 2");
    assert!(
        scratch
            .succeeds("sweep depth.toml --n 12 --samples 3")
            .contains("32 solved now")
    );
    let results = stroop::results::read_if_present(&scratch.path("depth.h5"))
        .unwrap()
        .unwrap();
    let at_three = results.cells.iter().filter(|(cell, _)| cell.p == 3);
    let capacities = Vec::from_iter(at_three.map(|(_, record)| record.samples()[2].lower));
    assert!(
        capacities.is_sorted_by(|a, b| a >= b) && capacities[0] > capacities[7],
        "{capacities:?}"
    );
    scratch.succeeds("plot depth.h5 -o depth.html");
    assert!(
        std::fs::read_to_string(scratch.path("depth.html"))
            .unwrap()
            .contains(">layers<")
    );
    assert!(
        scratch
            .succeeds("report depth.h5 --methods")
            .contains("a task is a path")
    );
    assert!(
        scratch
            .succeeds("plan depth.toml --n 14")
            .contains("samples")
    );
}

#[test]
fn a_check_names_the_layer_in_which_paths_interfere() {
    let scratch = with_layers();
    let check = "profile --layers a.csv b.csv --check color:h1:say 'word->h2->key'";
    let conflict = &json(&scratch, check)["conflicts"][0];
    assert_eq!(
        (&conflict["layer"], &conflict["through"]),
        (&json!(1), &json!(["word", "h1"]))
    );
    assert!(scratch.succeeds(check).contains("word -> h1 links them"));
    scratch.refuses(
        "profile --layers a.csv b.csv --check color:say",
        &["INPUT:HIDDEN:OUTPUT"],
    );
    scratch.refuses(
        "profile --layers a.csv b.csv --check color:h2:key",
        &["no task color -> h2 -> key"],
    );
}
