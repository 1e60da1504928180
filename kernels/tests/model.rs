//! The interference graph and the witness checks, against the definitions.

mod oracle;

use proptest::prelude::*;
use stroop_kernels::witness::{Flaw, check_tasks, check_vertices};
use stroop_kernels::{Interference, Network, Task, interference_graph};

fn task(input: u32, output: u32) -> Task {
    Task { input, output }
}

fn figure_2() -> Network {
    Network::from_rows(3, [[0, 1], [1, 2], [2, 0]]).unwrap()
}

#[test]
fn figure_2_has_six_tasks_with_four_neighbours_each() {
    let graph = interference_graph(&figure_2()).unwrap();
    let degrees: Vec<_> = (0..graph.vertex_count())
        .map(|task| graph.neighbours(task).count_ones())
        .collect();
    assert_eq!(degrees, [4; 6]);
}

#[test]
fn the_three_kinds_of_interference_are_told_apart() {
    let kind = |other| Interference::between(&figure_2(), task(0, 0), other);
    assert_eq!(kind(task(0, 1)), Some(Interference::Divergent));
    assert_eq!(kind(task(2, 0)), Some(Interference::Convergent));
    assert_eq!(kind(task(1, 1)), Some(Interference::Indirect(task(0, 1))));
    assert_eq!(kind(task(2, 2)), Some(Interference::Indirect(task(2, 0))));
    assert_eq!(kind(task(1, 2)), None);
}

#[test]
fn a_bad_witness_is_refused_with_its_flaw() {
    let check = |tasks: &[Task]| check_tasks(&figure_2(), tasks);
    assert_eq!(check(&[task(0, 0), task(1, 2)]), Ok(()));
    assert_eq!(check(&[task(0, 2)]), Err(Flaw::Absent(task(0, 2))));
    assert_eq!(check(&[task(7, 0)]), Err(Flaw::Absent(task(7, 0))));
    for other in [task(0, 0), task(0, 1), task(2, 0), task(1, 1)] {
        assert_eq!(
            check(&[task(0, 0), other]),
            Err(Flaw::Interfering(task(0, 0), other))
        );
    }
    let graph = interference_graph(&figure_2()).unwrap();
    assert_eq!(check_vertices(&graph, &[0, 3]), Ok(()));
    assert_eq!(check_vertices(&graph, &[6]), Err(Flaw::Absent(6)));
    assert_eq!(
        check_vertices(&graph, &[1, 1]),
        Err(Flaw::Interfering(1, 1))
    );
    assert_eq!(
        check_vertices(&graph, &[0, 2]),
        Err(Flaw::Interfering(0, 2))
    );
}

proptest! {
    #![proptest_config(oracle::seeded(100))]

    #[test]
    fn the_graph_joins_exactly_the_tasks_that_interfere(network in oracle::small_networks()) {
        let graph = interference_graph(&network).unwrap();
        let complement = graph.clone().complement();
        for (a, first) in network.tasks().enumerate() {
            for (b, second) in network.tasks().enumerate() {
                let linked = network.feeds(first.input, second.output) || network.feeds(second.input, first.output);
                prop_assert_eq!(graph.has_edge(a, b), linked && a != b);
                prop_assert_eq!(complement.has_edge(a, b), !linked);
                prop_assert_eq!(check_tasks(&network, &[first, second]).is_ok(), !linked);
            }
        }
    }
}
