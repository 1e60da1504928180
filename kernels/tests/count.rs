//! Counts and lists of independent sets, against brute force and closed forms.

mod oracle;

use oracle::{bernoulli, on_threads, regular, seeded};
use proptest::prelude::*;
use stroop_kernels::count::{
    BigUint, CountError, Counts, DEFAULT_STATES, MAX_VERTICES, independent_sets, maximal_sets,
};
use stroop_kernels::{Graph, Monitor, Network, interference_graph};

/// Every independent set in dictionary order, straight from the definition of interference.
fn all_sets(network: &Network) -> Vec<Vec<usize>> {
    let tasks: Vec<_> = network.tasks().collect();
    let reaches = |a: usize, b: usize| network.feeds(tasks[a].input, tasks[b].output);
    let mut sets = vec![Vec::new()];
    for task in 0..tasks.len() {
        let fits = |set: &&Vec<usize>| set.iter().all(|&b| !reaches(task, b) && !reaches(b, task));
        let larger = sets
            .iter()
            .filter(fits)
            .map(|set| [set, &[task][..]].concat());
        sets.extend(larger.collect::<Vec<_>>());
    }
    sets.sort();
    sets
}

/// Sparse ones fall into pieces, and dense ones span several words.
fn networks() -> impl Strategy<Value = Network> {
    let shapes = prop_oneof![
        (0..=8usize, 0..=8usize, 0.0..1.0),
        (8..=12usize, 8..=12usize, 0.05..0.3),
        (12..=20usize, 12..=20usize, 0.45..0.9),
        (1..=4usize, 30..=60usize, 0.1..0.6),
    ];
    (shapes, any::<u64>())
        .prop_map(|((inputs, outputs, q), seed)| bernoulli(inputs, outputs, q, seed))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn counts_equal_brute_force(network in networks(), threads in 1..=2usize) {
        let (sets, tasks) = (all_sets(&network), network.task_count());
        let mut by_size = vec![0u64; 1 + sets.iter().map(Vec::len).max().unwrap()];
        let mut by_pair = vec![0u64; tasks * tasks];
        for set in &sets {
            by_size[set.len()] += 1;
            for a in set {
                set.iter().for_each(|b| by_pair[a * tasks + b] += 1);
            }
        }
        let counts = Counts::of(&interference_graph(&network).unwrap(), DEFAULT_STATES, &Monitor::default()).unwrap();
        prop_assert_eq!(counts.by_size(), by_size.into_iter().map(BigUint::from).collect::<Vec<_>>());
        let pairs = on_threads(threads, || counts.pairs(&Monitor::default())).unwrap();
        for (place, expected) in by_pair.into_iter().enumerate() {
            prop_assert_eq!(pairs.get(place / tasks, place % tasks), expected.into());
        }
    }

    #[test]
    fn lists_equal_brute_force(network in networks(), max_size in 0..5usize) {
        let (sets, graph) = (all_sets(&network), interference_graph(&network).unwrap());
        let mut listed = Vec::new();
        independent_sets(&graph, max_size, |set| listed.push(set.to_vec()));
        prop_assert!(listed.iter().eq(sets.iter().filter(|set| (1..=max_size).contains(&set.len()))));

        let is_maximal = |set: &&Vec<usize>| {
            (0..graph.vertex_count()).all(|a| set.iter().any(|&b| a == b || graph.has_edge(a, b)))
        };
        listed.clear();
        let keep = |set: &[usize]| {
            listed.push(set.to_vec());
            Ok::<(), ()>(())
        };
        maximal_sets(&graph, keep).unwrap();
        listed.sort();
        prop_assert!(listed.iter().eq(sets.iter().filter(is_maximal)));
    }
}

fn binomial(n: usize, k: usize) -> BigUint {
    (0..k).fold(1u8.into(), |product, i| product * (n - i) / (i + 1))
}

/// A path of n vertices has C(n−k+1, k) sets of size k, and Fibonacci's F(n+2) in all. That passes
/// 2⁶³ at n = 91 and 2⁶⁴ at n = 92.
#[test]
fn counts_pass_a_machine_word_exactly() {
    let mut on_path: Vec<BigUint> = vec![1u8.into(), 2u8.into()];
    (2..=300).for_each(|n| on_path.push(&on_path[n - 1] + &on_path[n - 2]));
    for n in [90, 91, 92, 93, 300] {
        let mut path = Graph::new(n).unwrap();
        (1..n).for_each(|vertex| path.add_edge(vertex - 1, vertex));
        let counts = Counts::of(&path, DEFAULT_STATES, &Monitor::default()).unwrap();
        let expected = (0..=n.div_ceil(2)).map(|k| binomial(n + 1 - k, k));
        assert_eq!(counts.by_size(), expected.collect::<Vec<_>>());
        let around_pair = &on_path[9] * &on_path[57] * &on_path[n - 72];
        assert_eq!(
            counts.pairs(&Monitor::default()).unwrap().get(10, 70),
            around_pair
        );
    }
}

#[test]
fn separate_tasks_make_every_subset() {
    let counts = Counts::of(
        &Graph::new(200).unwrap(),
        DEFAULT_STATES,
        &Monitor::default(),
    )
    .unwrap();
    assert_eq!(counts.by_size()[100], binomial(200, 100));
    assert_eq!(
        counts.pairs(&Monitor::default()).unwrap().get(3, 4),
        BigUint::from(1u8) << 198
    );
}

#[test]
fn each_limit_is_an_error() {
    let too_many = Graph::new(MAX_VERTICES + 1).unwrap();
    let tangled = interference_graph(&regular(60, 4, 1)).unwrap();
    let error = |graph| Counts::of(graph, 1000, &Monitor::default()).err();
    assert_eq!(
        error(&too_many),
        Some(CountError::Vertices(MAX_VERTICES + 1))
    );
    assert_eq!(error(&tangled), Some(CountError::States(1000)));
    let counts = Counts::of(&Graph::new(200).unwrap(), 1000, &Monitor::default()).unwrap();
    assert_eq!(
        counts.pairs(&Monitor::default()).err(),
        Some(CountError::Pairs(1000))
    );
}

#[test]
fn listing_stops_when_the_visitor_fails() {
    let graph = interference_graph(&regular(200, 3, 1)).unwrap();
    assert_eq!(maximal_sets(&graph, |_| Err("enough")), Err("enough"));
}

#[test]
fn a_cancelled_count_says_so() {
    let (graph, monitor) = (Graph::new(20).unwrap(), Monitor::default());
    let counts = Counts::of(&graph, DEFAULT_STATES, &monitor).unwrap();
    monitor.cancel();
    let again = Counts::of(&graph, DEFAULT_STATES, &monitor);
    assert_eq!(
        [again.err(), counts.pairs(&monitor).err()],
        [Some(CountError::Cancelled); 2]
    );
}
