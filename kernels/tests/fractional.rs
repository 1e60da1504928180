//! The fractional kernel against brute force, the general kernel and the reference networks.

mod oracle;

use oracle::{on_threads, seeded};
use proptest::prelude::*;
use stroop_kernels::count::largest_set;
use stroop_kernels::driver::{Budget, Outcome};
use stroop_kernels::fractional::Relaxation;
use stroop_kernels::simd::Level;
use stroop_kernels::witness::{check_tasks, check_vertices};
use stroop_kernels::{Monitor, Network, Settings, Task, interference_graph, solve_graph};

/// The outcome of one question, and the nodes charged for it.
fn decide(network: &Network, need: usize, simd: Level, limit: u64) -> (Outcome<Vec<Task>>, u64) {
    let mut budget = Budget::new(limit);
    let relaxation = Relaxation::new(network, simd).unwrap();
    let outcome = relaxation.decide(need, &mut budget, &Monitor::default());
    (outcome, budget.spent())
}

/// Finding `capacity` tasks shows that no rule pruned a solution, and refuting more that none is invented.
fn assert_capacity(network: &Network, capacity: usize, simd: Level) {
    let (Outcome::Found(tasks), _) = decide(network, capacity, simd, 1 << 20) else {
        panic!("no {capacity} tasks were found");
    };
    assert_eq!(
        (check_tasks(network, &tasks), tasks.len()),
        (Ok(()), capacity)
    );
    assert_eq!(
        decide(network, capacity + 1, simd, 1 << 20).0,
        Outcome::Refuted
    );
}

/// The capacity, from the longest path of the decision diagram.
fn by_diagram(network: &Network) -> usize {
    let graph = interference_graph(network).unwrap();
    let largest = largest_set(&graph, &mut (1 << 20)).unwrap();
    assert_eq!(check_vertices(&graph, &largest), Ok(()));
    largest.len()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn matches_brute_force(network in oracle::small_networks()) {
        let capacity = oracle::capacity(&network);
        Level::available().for_each(|simd| assert_capacity(&network, capacity, simd));
    }

    #[test]
    fn the_diagram_matches_brute_force(network in oracle::small_networks()) {
        prop_assert_eq!(by_diagram(&network), oracle::capacity(&network));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// These trees are deep enough to fill the lanes, and dense rows saturate the sums.
    #[test]
    fn matches_the_general_kernel(network in prop_oneof![
        (24..=34usize, 3..=8usize, any::<u64>()).prop_map(|(n, p, seed)| oracle::regular(n, p, seed)),
        (3..=8usize, 0.2..0.9, any::<u64>()).prop_map(|(n, q, seed)| oracle::bernoulli(n, 70, q, seed)),
        (0.05..0.3, any::<u64>()).prop_map(|(q, seed)| oracle::bernoulli(30, 24, q, seed)),
    ]) {
        let graph = interference_graph(&network).unwrap();
        let solution = solve_graph(&graph, &Settings::default(), &Monitor::default());
        prop_assert!(solution.is_exact());
        assert_capacity(&network, solution.upper, Level::Avx512);
    }
}

#[test]
fn sparse_reference_networks_have_their_capacity() {
    for reference in oracle::references().filter(|r| {
        r.network.task_count() <= 240 && r.group != "linked" && r.group != "disconnected"
    }) {
        assert_capacity(&reference.network, reference.capacity, Level::Avx512);
    }
}

#[test]
fn threads_and_instruction_sets_do_not_change_the_outcome() {
    let reference = oracle::references()
        .find(|r| r.name == "regular-n50-p6")
        .unwrap();
    let capacity = reference.capacity;
    for (need, limit) in [
        (capacity, 1 << 20),
        (capacity + 1, 1 << 20),
        (capacity + 1, 6000),
    ] {
        let run =
            |threads, simd| on_threads(threads, || decide(&reference.network, need, simd, limit));
        let first = run(1, Level::Portable);
        assert_eq!(first.0 == Outcome::Exhausted, limit == 6000);
        Level::available().for_each(|simd| assert_eq!(run(2, simd), first, "{simd:?}"));
    }
}

#[test]
fn the_estimate_is_near_the_size_of_the_tree() {
    let reference = oracle::references()
        .find(|r| r.name == "regular-n50-p6")
        .unwrap();
    let need = reference.capacity + 1;
    let relaxation = Relaxation::new(&reference.network, Level::Avx512).unwrap();
    let estimate = relaxation.estimate_nodes(need, u64::MAX, &Monitor::default());
    let (_, nodes) = decide(&reference.network, need, Level::Avx512, 1 << 20);
    assert!(
        (nodes / 2..2 * nodes).contains(&estimate),
        "{estimate} for {nodes}"
    );
}

#[test]
fn the_diagram_solves_linked_networks_and_gives_up_on_wide_ones() {
    for reference in oracle::references().filter(|r| r.group == "linked") {
        assert_eq!(by_diagram(&reference.network), reference.capacity);
    }
    let wide = interference_graph(&oracle::regular(60, 5, 1)).unwrap();
    assert_eq!(largest_set(&wide, &mut 10_000), None);
}

#[test]
fn a_network_past_the_limit_is_declined() {
    let size = Relaxation::MAX_SIZE / 2;
    let cycle = |n| oracle::regular(n, 2, 1);
    assert!(Relaxation::new(&cycle(size), Level::Avx512).is_some());
    assert!(Relaxation::new(&cycle(size + 1), Level::Avx512).is_none());
}
