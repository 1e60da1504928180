//! The engines against each other, on problems too large for brute force, and the scheduler's
//! promise that a larger budget extends a smaller one.

mod oracle;

use oracle::{bernoulli, ragged_band, regular};
use stroop_kernels::EngineName::{self, *};
use stroop_kernels::driver::Journal;
use stroop_kernels::random::Stream;
use stroop_kernels::{Graph, Monitor, Network, Settings, UpperMethod, solve, solve_graph};

/// Without local search, each engine must also find its own sets.
fn only(engines: &[EngineName]) -> Settings {
    let all = EngineName::ALL.into_iter().map(|(engine, _)| engine);
    Settings {
        without: all.filter(|engine| !engines.contains(engine)).collect(),
        ..Settings::default()
    }
}

#[test]
fn each_engine_alone_proves_the_same_capacity() {
    let alone: [(&[EngineName], _); 6] = [
        (&[TwoMask], UpperMethod::TwoMask),
        (&[Relaxation], UpperMethod::Relaxation),
        (&[ShortSide], UpperMethod::ShortSide),
        (&[Reduction, GraphRelaxation], UpperMethod::Relaxation),
        (&[Reduction, General], UpperMethod::General),
        (&[Reduction, Elimination], UpperMethod::Elimination),
    ];
    let mut proofs = [0; 6];
    for seed in 0..15 {
        for network in [
            regular(22, 3, seed),
            regular(30, 6, seed),
            regular(24, 12, seed),
            bernoulli(36, 36, 0.1, seed),
            bernoulli(20, 60, 0.15, seed),
            ragged_band(36, 8, seed),
        ] {
            let capacity = solve(&network, &Settings::default(), &Monitor::default());
            assert!(capacity.is_exact());
            for ((engines, method), proofs) in alone.iter().zip(&mut proofs) {
                // Elimination is no match for dense networks, and is not left to find that out.
                let may_give_up = engines.contains(&Elimination);
                let budget = if may_give_up { 30_000_000 } else { u64::MAX };
                let found = solve(
                    &network,
                    &Settings {
                        budget,
                        ..only(engines)
                    },
                    &Monitor::default(),
                );
                assert!(found.is_exact() || may_give_up, "{engines:?}, seed {seed}");
                assert!(
                    (found.lower()..=found.upper).contains(&capacity.upper),
                    "{engines:?}, seed {seed}"
                );
                *proofs += usize::from(found.upper_method == *method);
            }
        }
    }
    assert!(proofs.iter().all(|&count| count >= 20), "{proofs:?}");
}

#[test]
fn tiny_trees_are_searched_alike_singly_and_in_batches() {
    let mut proofs = 0;
    for seed in 0..300 {
        let network = bernoulli(18, 18, 0.2 + 0.002 * seed as f64, seed);
        let [singly, batched] = [SmallTwoMask, TwoMask]
            .map(|engine| solve(&network, &only(&[engine]), &Monitor::default()));
        assert!((singly.lower()..=singly.upper).contains(&batched.upper) && batched.is_exact());
        proofs += usize::from(singly.upper_method == UpperMethod::TwoMask);
    }
    assert!(proofs > 250, "{proofs}");
}

/// Each block is the complement of a ring, whose largest sets are two neighbours on the ring. The
/// links spare the first two vertices of every block.
fn linked_blocks(count: usize, size: usize, links: usize, seed: u64) -> Graph {
    let mut stream = Stream::keyed(&[seed]);
    let is_apart = |a: usize, b: usize| [1, size - 1].contains(&a.abs_diff(b));
    let mut graph = oracle::graph_of(count * size, |a, b| a / size == b / size && !is_apart(a, b));
    for _ in 0..links {
        let [a, b] = [(); 2].map(|()| stream.below(count * size));
        if a / size != b / size && (a % size).max(b % size) > 1 {
            graph.add_edge(a, b);
        }
    }
    graph
}

#[test]
fn the_capacities_of_communities_bound_a_graph_that_no_search_can() {
    for seed in 0..3 {
        let graph = linked_blocks(30, 11, 500, seed);
        let found = solve_graph(&graph, &Settings::default(), &Monitor::default());
        assert_eq!((found.lower(), found.upper), (60, 60));
    }
    let mut proofs = 0;
    for seed in 0..200 {
        let graph = oracle::random_graph(34, 0.1 + 0.002 * seed as f64, seed);
        let without = [General, GraphRelaxation, Reduction].into_iter().collect();
        let settings = Settings {
            without,
            budget: 2000,
            ..Settings::default()
        };
        let found = solve_graph(&graph, &settings, &Monitor::default());
        assert!(
            found.upper >= oracle::independence_number(&graph),
            "seed {seed}"
        );
        let found = solve_graph(&graph, &only(&[Partition]), &Monitor::default());
        assert!(
            found.upper >= oracle::independence_number(&graph),
            "seed {seed}"
        );
        proofs += usize::from(found.upper_method == UpperMethod::Partition);
    }
    assert!(proofs > 20, "{proofs}");
}

#[test]
fn a_band_of_a_million_tasks_is_exact() {
    for (n, p) in [(25_000, 40), (3_000, 333)] {
        let band = Network::from_rows(n + p, (0..n as u32).map(|at| at..at + p as u32)).unwrap();
        let found = solve(&band, &Settings::default(), &Monitor::default());
        // Laid out on a line, each task takes up p + 1 of the 2n + p − 1 places of components.
        assert_eq!(
            (found.lower(), found.upper),
            ((2 * n + p - 1) / (p + 1), found.lower())
        );
    }
}

fn side_by_side(networks: &[Network]) -> Network {
    let (mut rows, mut first) = (Vec::new(), 0);
    for network in networks {
        let shifted = |row: &[u32]| Vec::from_iter(row.iter().map(|output| first + output));
        rows.extend(network.inputs().rows().map(shifted));
        first += network.outputs().len() as u32;
    }
    Network::from_rows(first as usize, rows).unwrap()
}

#[test]
fn a_larger_budget_never_gives_a_wider_bracket() {
    let pieces = [
        regular(52, 6, 1),
        regular(56, 9, 2),
        bernoulli(90, 90, 0.045, 3),
    ];
    let graph = oracle::random_graph(150, 0.15, 1);
    for (case, network) in [
        Some(regular(60, 8, 1)),
        Some(regular(90, 3, 1)),
        Some(bernoulli(140, 140, 0.026, 1)),
        Some(bernoulli(40, 200, 0.1, 1)),
        Some(side_by_side(&pieces)),
        None,
    ]
    .into_iter()
    .enumerate()
    {
        let mut brackets = vec![(0, usize::MAX)];
        for budget in (0..19).map(|step| (3000.0 * 1.5f64.powi(step)) as u64) {
            let settings = |budget| Settings {
                budget,
                effort: 4,
                ..Settings::default()
            };
            let (lower, upper) = match &network {
                Some(network) => {
                    let found = solve(network, &settings(budget), &Monitor::default());
                    assert!(found.nodes <= budget);
                    (found.lower(), found.upper)
                }
                None => {
                    let found = solve_graph(&graph, &settings(budget / 32), &Monitor::default());
                    (found.lower(), found.upper)
                }
            };
            let last = brackets[brackets.len() - 1];
            assert!(
                last.0 <= lower && upper <= last.1,
                "case {case}, budget {budget}"
            );
            brackets.push((lower, upper));
        }
        brackets.dedup();
        assert!(brackets.len() > 2, "case {case}: {brackets:?}");
    }
}

#[test]
fn a_larger_budget_finds_the_smaller_ones_work_in_its_journal() {
    let network = regular(66, 9, 1);
    // Returns the solution, the slices that it explored, and its journal.
    let solve_from = |saved: Option<&[u8]>, budget, stop_after| {
        let (journal, stopper) = (Journal::new(false), Monitor::default());
        journal.restart(saved);
        let slices = std::sync::Arc::new(std::sync::Mutex::new(0));
        let count = slices.clone();
        let monitor = stopper.clone().observed_by(move |_| {
            let mut count = count.lock().unwrap();
            *count += 1;
            if *count == stop_after {
                stopper.cancel();
            }
        });
        let settings = Settings {
            budget,
            ..Settings::default()
        };
        let monitor = monitor.with_journal(journal.clone());
        let found = oracle::on_threads(1, || solve(&network, &settings, &monitor));
        let slices = *slices.lock().unwrap();
        (found, slices, journal.take_news())
    };
    let (whole, all, _) = solve_from(None, u64::MAX, 0);
    let (stopped, _, saved) = solve_from(None, 4 * whole.nodes, all * 3 / 4);
    assert!(whole.is_exact() && stopped.cancelled && all > 20);
    let (resumed, rest, _) = solve_from(saved.as_deref(), u64::MAX, 0);
    assert_eq!(resumed, whole);
    assert!(rest <= all / 4 + 2, "{rest} of {all}");
}
