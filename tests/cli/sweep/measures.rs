//! `sweep --measure capacity,effective`

use super::{STARVED, read};
use crate::support::Scratch;
use stroop::ensemble;
use stroop::kernels::{Network, Task};

pub const BOTH: &str = "--measure capacity,effective";

/// The largest γ·p_γ and its γ, from every subset of the tasks.
fn brute_force(network: &Network) -> (f64, u32) {
    let tasks = Vec::from_iter(network.tasks());
    let apart =
        |a: &Task, b: &Task| !network.feeds(a.input, b.output) && !network.feeds(b.input, a.output);
    let mut counts = vec![(0.0, 0.0); tasks.len() + 1];
    for subset in 0..1u32 << tasks.len() {
        let chosen = Vec::from_iter((0..tasks.len()).filter(|task| subset >> task & 1 == 1));
        let fits = |&a: &usize| {
            chosen
                .iter()
                .all(|&b| a == b || apart(&tasks[a], &tasks[b]))
        };
        counts[chosen.len()].0 += f64::from(chosen.iter().all(fits));
        counts[chosen.len()].1 += 1.0;
    }
    let values = (0..)
        .zip(counts)
        .map(|(size, (good, all))| (f64::from(size) * good / all, size));
    values.fold(
        (0.0, 0),
        |best, next| if next.0 > best.0 + 1e-12 { next } else { best },
    )
}

#[test]
fn each_row_holds_the_effective_capacity_of_its_network() {
    let scratch = Scratch::new();
    scratch.succeeds(&format!(
        "sweep --ensemble regular,ring,out-regular --n 4:7 --p 1,2 --samples 3 {BOTH}"
    ));
    for (cell, record) in read(&scratch, "sweep.h5").cells {
        let mut values = Vec::new();
        for row in record.effective() {
            let network = ensemble::sample(
                cell.ensemble,
                cell.n as usize,
                cell.p as usize,
                0,
                row.index.into(),
            );
            let (value, size) = brute_force(&network.unwrap());
            assert!(
                (row.value - value).abs() < 1e-9 && row.size == size,
                "{cell}: {row:?}"
            );
            values.push(value);
        }
        assert_eq!(values.len(), record.requested as usize);
        let mean = record.statistics(cell.ensemble).effective.unwrap().mean;
        assert!((mean - values.iter().sum::<f64>() / values.len() as f64).abs() < 1e-9);
    }
}

#[test]
fn a_measure_is_added_in_shards_without_solving_again() {
    let scratch = Scratch::new();
    scratch.succeeds(&format!(
        "sweep {STARVED} {BOTH} --threads 1 -o together.h5"
    ));
    scratch.succeeds(&format!("sweep {STARVED}"));
    let before = read(&scratch, "sweep.h5");
    let add = |index| {
        scratch.succeeds(&format!("sweep {STARVED} {BOTH} --shard {index}/2"));
        let shard = format!("sweep.shard-{index}-of-2.h5");
        assert_eq!(read(&scratch, &shard).sample_count(), 0);
        format!("merge {shard} -o sweep.h5")
    };
    scratch.exits(&add(0), 75);
    assert!(
        scratch
            .succeeds(&format!("status {STARVED} {BOTH}"))
            .contains("12 of 24 done")
    );
    scratch.succeeds(&add(1));
    let (after, together) = (read(&scratch, "sweep.h5"), read(&scratch, "together.h5"));
    assert!(after.samples().eq(before.samples()));
    for (cell, record) in &after.cells {
        assert_eq!(record.effective(), together.cells[cell].effective());
    }
    assert!(
        scratch
            .succeeds(&format!("sweep {STARVED} {BOTH}"))
            .contains("(0 solved now")
    );
    scratch.refuses("sweep --n 5 --measure speed", &["`speed` is not a measure"]);
}
