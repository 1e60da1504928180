//! Shards and `merge`.

use super::{MIXED, STARVED, bounds, clean, read};
use crate::figures::invented::Grid;
use crate::support::Scratch;
use stroop::ensemble::Ensemble;
use stroop::results::Cell;

/// Runs the given shards of `count`, and returns their files' names.
fn run_shards(
    scratch: &Scratch,
    job: &str,
    indices: impl IntoIterator<Item = u32>,
    count: u32,
) -> String {
    let run = |index| {
        scratch.succeeds(&format!("sweep {job} --shard {index}/{count}"));
        format!("sweep.shard-{index}-of-{count}.h5 ")
    };
    indices.into_iter().map(run).collect()
}

#[test]
fn five_merged_shards_equal_one_run() {
    for job in [MIXED, STARVED] {
        let scratch = Scratch::new();
        let parts = run_shards(&scratch, job, 0..5, 5);
        scratch.succeeds(&format!("merge {parts} -o sweep.h5"));
        let merged = bounds(&scratch, "sweep.h5");
        assert_eq!(merged, clean(job));
        let sizes = parts
            .split_whitespace()
            .map(|part| bounds(&scratch, part).len());
        assert_eq!(sizes.sum::<usize>(), merged.len());
    }
}

#[test]
fn merge_lists_exactly_what_is_missing() {
    let scratch = Scratch::new();
    let job = "--n 9 --p 3,4 --samples 10";
    let parts = run_shards(&scratch, job, [0, 2], 3);
    let output = scratch.exits(&format!("merge {parts} -o merged.h5"), 75);
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .contains("7 samples are missing from 2 cells, and the parts lack shard 1/3")
    );

    let mut listed = Vec::new();
    for line in String::from_utf8(output.stdout).unwrap().lines().skip(1) {
        let (cell, indices) = line
            .strip_prefix("missing ")
            .unwrap()
            .split_once(": samples ")
            .unwrap();
        let [first, last, step] =
            Vec::from_iter(indices.split(':').map(|field| field.parse().unwrap()))[..]
        else {
            panic!("{line}");
        };
        listed.extend(
            (first..=last)
                .step_by(step)
                .map(|index: usize| (cell.to_owned(), index as u32)),
        );
    }
    let absent = run_shards(&scratch, job, [1], 3);
    let keys = bounds(&scratch, absent.trim()).into_keys();
    assert_eq!(
        listed,
        Vec::from_iter(keys.map(|(cell, index)| (cell.to_string(), index)))
    );
    let merged = read(&scratch, "merged.h5");
    assert!(
        merged
            .cells
            .iter()
            .all(|(cell, record)| record.statistics(cell.ensemble).capacity.is_none())
    );
    scratch.succeeds(&format!("merge {absent} -o merged.h5"));
}

#[test]
fn no_sample_is_solved_twice_when_the_split_changes() {
    let scratch = Scratch::new();
    let parts = run_shards(&scratch, MIXED, [0, 3], 5) + &run_shards(&scratch, MIXED, [1], 3);
    let in_shards: usize = parts
        .split_whitespace()
        .map(|part| bounds(&scratch, part).len())
        .sum();
    let expected = clean(MIXED);
    let summary = scratch.succeeds(&format!("sweep {MIXED}"));
    assert!(
        summary.contains(&format!("({} solved now", expected.len() - in_shards)),
        "{summary}"
    );
    assert_eq!(bounds(&scratch, "sweep.h5"), expected);
    assert!(
        scratch
            .succeeds(&format!("sweep {MIXED} --shard 0/2"))
            .contains("(0 solved now")
    );
}

#[test]
fn a_truncated_shard_counts_as_missing_and_is_computed_again() {
    let scratch = Scratch::new();
    let parts = run_shards(&scratch, STARVED, 0..3, 3);
    let whole = std::fs::read(scratch.path("sweep.shard-1-of-3.h5")).unwrap();
    scratch.write("sweep.shard-1-of-3.h5", &whole[..whole.len() / 2]);
    let output = scratch.exits(&format!("merge {parts} -o sweep.h5"), 75);
    assert!(String::from_utf8_lossy(&output.stderr).contains("sweep.shard-1-of-3.h5 is truncated"));
    scratch.refuses("merge sweep.shard-1-of-3.h5 -o alone.h5", &["truncated"]);

    run_shards(&scratch, STARVED, [1], 3);
    scratch.succeeds(&format!("merge {parts} -o sweep.h5"));
    assert_eq!(bounds(&scratch, "sweep.h5"), clean(STARVED));
}

#[test]
fn merge_keeps_the_tightest_bounds_and_fails_if_they_cross() {
    let scratch = Scratch::new();
    let cell = Cell {
        ensemble: Ensemble::Regular,
        n: 90,
        p: 6,
    };
    let grid = Grid {
        n: vec![cell.n],
        p: vec![cell.p],
        ..Grid::default()
    };
    for (name, bounds) in [
        ("a.h5", [30., 40.]),
        ("b.h5", [33., 45.]),
        ("c.h5", [41., 42.]),
    ] {
        grid.save(&scratch, name, cell.ensemble, |_, _| Some(bounds));
    }
    scratch.succeeds("merge a.h5 b.h5 a.h5 -o ab.h5");
    for command in ["merge c.h5 -o ab.h5", "merge a.h5 c.h5 b.h5 -o ab.h5"] {
        let message = scratch.exits(command, 1).stderr;
        assert!(String::from_utf8_lossy(&message).contains("sample 0 of regular N=90 P=6 cross"));
        assert_eq!(bounds(&scratch, "ab.h5")[&(cell, 0)], (33, 40, 0));
    }
}
