//! Running again resumes, retries and extends.

use super::{MIXED, STARVED, bounds, clean, read};
use crate::support::Scratch;
use stroop::ensemble;
use stroop::kernels::{Network, Task};

/// The largest set of `open` tasks that do not interfere, straight from the definition.
fn brute_force(network: &Network, open: &[Task]) -> u32 {
    let with = |(place, a): (usize, &Task)| {
        let apart =
            |b: &&Task| !network.feeds(a.input, b.output) && !network.feeds(b.input, a.output);
        1 + brute_force(
            network,
            &Vec::from_iter(open[..place].iter().filter(apart).copied()),
        )
    };
    open.iter().enumerate().map(with).max().unwrap_or(0)
}

#[test]
fn each_row_holds_the_capacity_of_the_network_that_its_key_names() {
    let scratch = Scratch::new();
    scratch.succeeds(
        "sweep --ensemble regular,ring,hub,out-regular,bernoulli --n 1:8 --samples 3 --seed 5",
    );
    let rows = bounds(&scratch, "sweep.h5");
    assert_eq!(rows.len(), 36 * (3 * 3 + 2));
    for ((cell, index), (lower, upper, _)) in rows {
        let network = ensemble::sample(
            cell.ensemble,
            cell.n as usize,
            cell.p as usize,
            5,
            index.into(),
        )
        .unwrap();
        let capacity = brute_force(&network, &Vec::from_iter(network.tasks()));
        assert_eq!(
            (lower, upper),
            (capacity, capacity),
            "sample {index} of {cell}"
        );
    }
}

#[test]
fn threads_do_not_change_the_bounds() {
    for job in [MIXED, STARVED] {
        let scratch = Scratch::new();
        let expected = clean(job);
        for threads in [2, 7] {
            scratch.succeeds(&format!("sweep {job} --threads {threads} -o {threads}.h5"));
            assert_eq!(bounds(&scratch, &format!("{threads}.h5")), expected);
        }
    }
}

#[test]
fn a_finished_sweep_leaves_its_file_untouched() {
    let scratch = Scratch::new();
    scratch.succeeds(&format!("sweep {STARVED}"));
    let modified = || {
        scratch
            .path("sweep.h5")
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = modified();
    assert!(
        scratch
            .succeeds(&format!("sweep {STARVED}"))
            .contains("(0 solved now")
    );
    scratch.succeeds("sweep --n 44 --p 5 --samples 2 --budget 10 --effort 1");
    assert_eq!(modified(), before);
}

#[test]
fn more_samples_and_a_wider_grid_extend_the_file() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 8:10 --p 2,3 --samples 3");
    let summary = scratch.succeeds("sweep --n 9:12 --p 2,3 --samples 5");
    assert!(summary.contains("(28 solved now"), "{summary}");
    let mut expected = clean("--n 8:12 --p 2,3 --samples 5");
    expected.retain(|(cell, index), _| cell.n > 8 || *index < 3);
    assert_eq!(bounds(&scratch, "sweep.h5"), expected);
    assert_eq!(read(&scratch, "sweep.h5").jobs.len(), 2);
}

#[test]
fn a_larger_budget_retries_only_the_inexact_samples() {
    let scratch = Scratch::new();
    scratch.succeeds(&format!("sweep {STARVED}"));
    let starved = read(&scratch, "sweep.h5");
    let inexact = starved
        .samples()
        .filter(|(_, sample)| !sample.is_exact())
        .count();
    assert!(0 < inexact && inexact < starved.sample_count(), "{inexact}");
    for (cell, record) in &starved.cells {
        let exact = record.samples().iter().all(|sample| sample.is_exact());
        assert_eq!(record.statistics(cell.ensemble).capacity.is_some(), exact);
    }

    let summary = scratch.succeeds(&format!("sweep {}", STARVED.replace("3000", "1e9")));
    assert!(
        summary.contains(&format!("all exact ({inexact} solved now")),
        "{summary}"
    );
    for ((_, before), (_, after)) in starved.samples().zip(read(&scratch, "sweep.h5").samples()) {
        assert!((before.lower..=before.upper).contains(&after.lower));
        assert_eq!(before == after, before.is_exact());
    }
}

#[test]
fn a_file_of_another_seed_is_refused_untouched() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 6 --seed 1");
    scratch.succeeds("sweep --n 6 --seed 2 -o other.h5");
    let before = std::fs::read(scratch.path("sweep.h5")).unwrap();
    scratch.refuses("sweep --n 7 --seed 2", &["sweep.h5", "seed 1"]);
    scratch.refuses("sweep --n 7 --seed 2 --shard 0/2", &["sweep.h5", "seed 1"]);
    scratch.refuses("merge other.h5 -o sweep.h5", &["sweep.h5", "seed 1"]);
    scratch.refuses(
        "merge sweep.h5 other.h5 -o both.h5",
        &["other.h5", "seed 2"],
    );
    assert_eq!(std::fs::read(scratch.path("sweep.h5")).unwrap(), before);
}

#[test]
fn a_budget_and_an_effort_count_only_if_they_were_tried_together() {
    let scratch = Scratch::new();
    let solves = |settings: &str| {
        let summary = scratch.succeeds(&format!("sweep --n 150 --p 6 --samples 1 {settings}"));
        summary.contains("(1 solved now")
    };
    let [deep, long] = ["--budget 3e4 --effort 0", "--budget 0 --effort 20"];
    assert_eq!(
        [deep, long, deep, long].map(solves),
        [true, true, false, false]
    );
    scratch.succeeds("merge sweep.h5 -o copy.h5");
    assert_eq!(read(&scratch, "copy.h5"), read(&scratch, "sweep.h5"));
    let both = "--budget 3e4 --effort 20";
    assert_eq!([both, both, long].map(solves), [true, false, false]);
}
