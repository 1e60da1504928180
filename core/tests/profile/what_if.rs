use crate::{capacity, draw, interfere, profiled, uneven};
use stroop_core::kernels::{Monitor, Network, Settings, Task, solve};
use stroop_core::profile::{Change, Edit, Options};

/// The changed network, and its tasks beside what they were before.
fn apply(network: &Network, change: &Change) -> (Network, Vec<[Task; 2]>) {
    let (inputs, task) = (network.inputs().len(), change.task.1);
    let mut tasks = Vec::from_iter(network.tasks().filter(|&it| it != task).map(|it| [it, it]));
    if change.change == Edit::CopyInput {
        tasks.push([
            task,
            Task {
                input: inputs as u32,
                ..task
            },
        ]);
    }
    let after = tasks.iter().map(|both| both[1]);
    (
        Network::from_tasks(inputs + 1, network.outputs().len(), after).unwrap(),
        tasks,
    )
}

#[test]
fn every_change_has_the_capacity_that_brute_force_finds() {
    let options = Options {
        what_if: true,
        ..Options::default()
    };
    for labelled in (0..400).map(|seed| uneven(9, seed)) {
        let network = &labelled.network;
        let changes = profiled(&labelled, &options).what_if.unwrap();
        assert_eq!(changes.len(), 2 * network.task_count());
        assert!(changes.is_sorted_by(|a, b| (a.gain, a.pairs_freed) >= (b.gain, b.pairs_freed)));
        for change in &changes {
            let (changed, tasks) = apply(network, change);
            assert_eq!(change.capacity, Some(capacity(&changed)), "{network:?}");
            let pairs = tasks.iter().flat_map(|a| tasks.iter().map(move |b| (a, b)));
            let freed = pairs.filter(|(a, b)| {
                interfere(network, a[0], b[0]) && !interfere(&changed, a[1], b[1])
            });
            assert_eq!(2 * change.pairs_freed, freed.count() as u64);
        }
    }
}

#[test]
fn a_small_budget_leaves_bounds_that_hold() {
    let labelled = draw("regular", 24, 4, 0);
    let solved =
        |network: &Network| solve(network, &Settings::default(), &Monitor::default()).lower() as i8;
    let before = solved(&labelled.network);
    for (budget, settles_all) in [(0, false), (10_000, false), (1 << 30, true)] {
        let settings = Settings {
            budget,
            ..Settings::default()
        };
        let options = Options {
            what_if: true,
            settings,
            ..Options::default()
        };
        let changes = profiled(&labelled, &options).what_if.unwrap();
        assert_eq!(
            changes.iter().all(|change| change.gain.is_some()),
            settles_all
        );
        for change in &changes {
            let gain = solved(&apply(&labelled.network, change).0) - before;
            assert!((change.gain_lower..=change.gain_upper).contains(&gain));
        }
    }
}
