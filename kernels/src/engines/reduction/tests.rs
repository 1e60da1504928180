//! Each rule on its own, against brute force, and together on planted sets.

use super::{Shrinker, probe, simplicial};
use crate::oracle::{self, independence_number, random_graph};
use crate::random::Stream;
use crate::witness::check_vertices;
use crate::{Graph, Monitor, Network, interference_graph};
use proptest::prelude::*;

fn graphs() -> impl Strategy<Value = Graph> {
    let shapes = prop_oneof![(1..=16usize, 0.05..0.9), (17..=34usize, 0.05..0.25)];
    (shapes, any::<u64>()).prop_map(|((count, density), seed)| random_graph(count, density, seed))
}

/// What `shrinker` has left must hold the optimum of `graph`, and its sets must lift.
fn assert_keeps_optimum(graph: &Graph, shrinker: Shrinker) {
    let shrunk = shrinker.finish();
    let mut largest = 0;
    for set in [Vec::new(), oracle::largest_set(&shrunk.graph)] {
        let lifted = shrunk.lift.apply(set.iter().copied());
        assert_eq!(check_vertices(graph, &lifted), Ok(()));
        assert_eq!(lifted.len(), set.len() + shrunk.lift.gain());
        largest = largest.max(lifted.len());
    }
    assert_eq!(largest, independence_number(graph));
}

proptest! {
    #![proptest_config(ProptestConfig { max_global_rejects: 40, ..oracle::seeded(300) })]

    #[test]
    fn a_struction_at_any_centre_lowers_the_optimum_by_one(graph in graphs(), centre: prop::sample::Index) {
        let monitor = Monitor::default();
        let mut shrinker = Shrinker::of_graph(&graph, &monitor).unwrap();
        shrinker.rewriter.struction(centre.index(graph.vertex_count()));
        assert_keeps_optimum(&graph, shrinker);
    }

    #[test]
    fn the_rules_may_stop_at_any_time(graph in graphs(), limit in 0..4000u64) {
        let monitor = Monitor::default();
        let mut shrinker = Shrinker::of_graph(&graph, &monitor).unwrap();
        shrinker.rewriter.limit = limit;
        while shrinker.rewriter.step(8) {}
        assert_keeps_optimum(&graph, shrinker);
    }

    #[test]
    fn included_neighbours_lose_nothing(network in oracle::small_networks()) {
        let monitor = Monitor::default();
        let shrinker = Shrinker::of_network(&network, &monitor).unwrap();
        assert_keeps_optimum(&interference_graph(&network).unwrap(), shrinker);
    }

    #[test]
    fn pauses_do_not_change_an_elimination(graph in graphs(), stride in 1..500u64) {
        let monitor = Monitor::default();
        let [mut whole, mut paused] = [(); 2].map(|()| Shrinker::of_graph(&graph, &monitor).unwrap());
        (1..40).for_each(|step| drop(paused.eliminate(step * stride)));
        let [whole, paused] = [&mut whole, &mut paused].map(|each| each.eliminate(40 * stride));
        prop_assert_eq!((whole.work, whole.fewest, whole.largest), (paused.work, paused.fewest, paused.largest));
    }

    /// Rows are runs of outputs that start and end no earlier than the last one, less a few tasks.
    #[test]
    fn simplicial_tasks_lose_nothing(seed: u64, holes in 0..4usize) {
        let (stream, mut run) = (&mut Stream::keyed(&[seed]), 0..1);
        let rows = Vec::from_iter((0..9).map(|_| {
            run.end += stream.below(3) as u32;
            run.start = (run.start + stream.below(3) as u32).min(run.end - 1);
            Vec::from_iter(run.clone().filter(|_| stream.below(20) >= holes))
        }));
        let (network, monitor) = (Network::from_rows(20, rows).unwrap(), Monitor::default());
        if holes == 0 {
            prop_assert_eq!(simplicial::take(&network, &monitor).0.len(), oracle::capacity(&network));
        }
        let shrinker = Shrinker::of_network(&network, &monitor).unwrap();
        assert_keeps_optimum(&interference_graph(&network).unwrap(), shrinker);
    }

    #[test]
    fn elimination_matches_brute_force(network in oracle::small_networks()) {
        let monitor = Monitor::default();
        let mut shrinker = Shrinker::of_network(&network, &monitor).unwrap();
        let largest = shrinker.eliminate(1 << 22).largest;
        // It may give up, but a run in which it often does fails.
        prop_assume!(largest.is_some());
        let largest = largest.unwrap();
        prop_assert_eq!(check_vertices(&interference_graph(&network).unwrap(), &largest), Ok(()));
        prop_assert_eq!(largest.len(), oracle::capacity(&network));
    }
}

/// Rows of many words, and structions that add hundreds of vertices.
#[test]
fn elimination_meets_a_planted_set() {
    for seed in 0..6 {
        let graph = oracle::planted_band(60, 4 + seed as usize, seed);
        let monitor = Monitor::default();
        let largest = Shrinker::of_graph(&graph, &monitor)
            .unwrap()
            .eliminate(u64::MAX)
            .largest
            .unwrap();
        assert_eq!(
            (check_vertices(&graph, &largest), largest.len()),
            (Ok(()), 60)
        );
    }
}

#[test]
fn the_probes_tell_structure_from_chance() {
    let mut stream = Stream::keyed(&[1]);
    let mut band =
        |input: u32| (input..input + 2 + stream.below(12) as u32).map(|output| output % 300);
    let band = Network::from_rows(300, (0..300).map(&mut band)).unwrap();
    assert!(probe::is_reducible(&band) && probe::is_clustered(&band));
    for random in [
        oracle::regular(300, 8, 1),
        oracle::bernoulli(100, 100, 0.2, 1),
    ] {
        assert!(!probe::is_reducible(&random) && !probe::is_clustered(&random));
    }
}
