//! `solve --among`.

use super::{json, with_example};
use crate::support::Scratch;
use serde_json::json;
use stroop::kernels::random::Stream;

#[test]
fn a_pathway_that_is_not_listed_still_interferes() {
    let scratch = with_example();
    scratch.write(
        "free.csv",
        "input,output,reward\nword,speech,0\ntone,gaze,2\n",
    );
    assert_eq!(
        json(&scratch, "solve stroop.csv --among free.csv")["lower"],
        2
    );
    scratch.write("two.csv", "input,output\ncolor,keypress\nword,speech\n");
    assert_eq!(json(&scratch, "solve two.csv")["lower"], 2);
    assert_eq!(
        json(&scratch, "solve stroop.csv --among two.csv")["upper"],
        1
    );
    scratch.write(
        "wanted.csv",
        include_str!("../../../docs/examples/wanted.csv"),
    );
    let answer = json(&scratch, "solve stroop.csv --among wanted.csv --values");
    assert_eq!(answer["upper"], 7.0);
    assert_eq!(
        answer["tasks"],
        json!([["color", "speech"], ["location", "gaze"]])
    );
}

#[test]
fn a_list_is_read_in_the_way_that_names_tasks_of_the_network() {
    let scratch = with_example();
    scratch.write("bare.txt", "1 1 0 0\n0 1 1 0\n0 0 1 1\n");
    for (network, list, tasks) in [
        (
            "stroop.csv",
            "word,speech\ntone,gaze\n",
            json!([["word", "speech"], ["tone", "gaze"]]),
        ),
        ("stroop.csv", ",gaze\ntone,1\nword,0\n", json!(null)),
        (
            "stroop.csv",
            "0,0,0\n0,0,0\n0,0,0\n0,0,1\n",
            json!([["tone", "gaze"]]),
        ),
        ("bare.txt", "0,0\n2,3\n", json!([[0, 0], [2, 3]])),
        ("bare.txt", "0,1\n1,1\n", json!(null)),
    ] {
        scratch.write("list.csv", list);
        let answer = json(&scratch, &format!("solve {network} --among list.csv"));
        assert!(
            answer["tasks"] == tasks || tasks.is_null() && answer["upper"] == 1,
            "{list}: {answer}"
        );
    }
    for (list, phrase) in [
        ("input,output\ncolour,speech\n", "did you mean `color`"),
        ("input,output\nword,gaze\n", "no task word -> gaze"),
        ("1,0,0,0\n0,1,0,0\n", "4 × 3"),
        ("input,hidden,output\nword,h,speech\n", "INPUT:OUTPUT"),
    ] {
        scratch.write("list.csv", list);
        scratch.refuses("solve stroop.csv --among list.csv", &["list.csv: ", phrase]);
    }
    scratch.refuses("solve stroop.csv --among none.csv", &["none.csv"]);
}

/// The best total of the `rest`, beside those `chosen`, with a tolerance of so many halves.
fn brute_force(
    weights: &[Vec<usize>],
    halves: usize,
    chosen: &[[usize; 3]],
    rest: &[[usize; 3]],
) -> usize {
    let Some((&task, rest)) = rest.split_first() else {
        return chosen.iter().map(|task| task[2]).sum();
    };
    let with = [chosen, &[task]].concat();
    let is_apart = chosen
        .iter()
        .all(|other| other[0] != task[0] && other[1] != task[1]);
    let tolerates = |&[i, j, _]: &[usize; 3]| {
        let all: usize = with.iter().map(|other| weights[other[0]][j]).sum();
        2 * (all - weights[i][j]) <= halves * weights[i][j]
    };
    let sets = [chosen]
        .into_iter()
        .chain((is_apart && with.iter().all(tolerates)).then_some(&with[..]));
    sets.map(|set| brute_force(weights, halves, set, rest))
        .max()
        .unwrap()
}

#[test]
fn counts_and_rewards_agree_with_brute_force_at_any_tolerance() {
    let (scratch, stream) = (Scratch::new(), &mut Stream::keyed(&[7]));
    for _ in 0..25 {
        let mut row = |_| Vec::from_iter((0..8).map(|_| stream.below(24).saturating_sub(15)));
        let weights = Vec::from_iter((0..8).map(&mut row));
        let pairs = (0..64)
            .map(|at| [at / 8, at % 8])
            .filter(|&[i, j]| weights[i][j] > 0);
        let all = Vec::from_iter(pairs.map(|[i, j]| [i, j, weights[i][j]]));
        let rewarded = all
            .iter()
            .map(|&[i, j, _]| [i, j, stream.below(12).saturating_sub(4)]);
        let listed = Vec::from_iter(rewarded.filter(|task| task[2] > 0));
        for (name, tasks) in [("all.csv", &all), ("listed.csv", &listed)] {
            let lines = tasks
                .iter()
                .map(|[i, j, weight]| format!("i{i},o{j},{weight}\n"));
            scratch.write(
                name,
                format!("input,output,weight\n{}", String::from_iter(lines)),
            );
        }
        let counted = Vec::from_iter(listed.iter().map(|&[i, j, _]| [i, j, 1]));
        for (flag, tasks) in [("", &counted), ("--values", &listed)] {
            for (halves, tolerance) in [(0, "0"), (1, "0.5")] {
                let answer = json(
                    &scratch,
                    &format!("solve all.csv --among listed.csv --tolerance {tolerance} {flag}"),
                );
                let best = Some(brute_force(&weights, halves, &[], tasks) as f64);
                assert_eq!(
                    [answer["lower"].as_f64(), answer["upper"].as_f64()],
                    [best; 2]
                );
            }
        }
    }
}
