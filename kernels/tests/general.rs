//! The general kernel against brute force, closed forms and the reference networks.

mod oracle;

use oracle::{graph_of, independence_number, on_threads, random_graph, seeded};
use proptest::prelude::*;
use stroop_kernels::witness::check_vertices;
use stroop_kernels::{Graph, Monitor, Settings, Solution, interference_graph, solve_graph};

fn small_graphs() -> impl Strategy<Value = Graph> {
    let shapes = prop_oneof![
        (0..=24usize, 0.0..=1.0),
        (25..=36usize, 0.05..0.3),
        (37..=64usize, 0.25..0.6),
        (65..=128usize, 0.5..0.95),
    ];
    (shapes, any::<u64>()).prop_map(|((count, density), seed)| random_graph(count, density, seed))
}

fn with_budget(budget: u64) -> Settings {
    Settings {
        budget,
        ..Settings::default()
    }
}

fn solve(graph: &Graph, settings: Settings) -> Solution<usize> {
    let solution = solve_graph(graph, &settings, &Monitor::default());
    assert_eq!(check_vertices(graph, &solution.witness), Ok(()));
    assert!(solution.nodes <= settings.budget && !solution.cancelled);
    solution
}

/// The solution that every instruction set reaches, on one thread and on two.
fn solve_every_way(graph: &Graph, settings: Settings) -> Solution<usize> {
    let first = on_threads(1, || solve(graph, settings));
    for simd in oracle::levels() {
        let again = on_threads(2, || solve(graph, Settings { simd, ..settings }));
        assert_eq!(again, first, "{simd:?}");
    }
    first
}

fn bounds(solution: Solution<usize>) -> [usize; 2] {
    [solution.lower(), solution.upper]
}

proptest! {
    #![proptest_config(seeded(300))]

    /// With no effort there is no local search, so the exact search must find what it keeps.
    #[test]
    fn matches_brute_force(graph in small_graphs(), effort in prop_oneof![Just(0), Just(100)]) {
        let solution = solve_every_way(&graph, Settings { effort, ..Settings::default() });
        prop_assert_eq!(bounds(solution), [independence_number(&graph); 2]);
    }

    #[test]
    fn finds_the_capacity_of_networks(network in oracle::small_networks()) {
        let graph = interference_graph(&network).unwrap();
        let solution = solve(&graph, Settings { effort: 0, ..Settings::default() });
        prop_assert_eq!(bounds(solution), [oracle::capacity(&network); 2]);
    }

    #[test]
    fn a_short_budget_gives_true_bounds(graph in small_graphs(), budget in 0..200u64) {
        let solution = solve_every_way(&graph, Settings { effort: 0, ..with_budget(budget) });
        prop_assert!(solution.upper >= independence_number(&graph));
    }
}

#[test]
fn reference_networks_have_their_capacity() {
    let quick = |name: &str| !name.starts_with("regular-n") || name.starts_with("regular-n40");
    for reference in oracle::references().filter(|r| r.network.task_count() < 200 && quick(&r.name))
    {
        let graph = interference_graph(&reference.network).unwrap();
        let found = bounds(solve(&graph, Settings::default()));
        assert_eq!(found, [reference.capacity; 2], "{}", reference.name);
    }
}

#[test]
fn a_proof_out_of_reach_leaves_most_of_the_budget() {
    let solution = solve(&random_graph(400, 0.1, 1), with_budget(1_000_000));
    assert!(!solution.is_exact());
    assert!(solution.nodes <= 500_000, "{}", solution.nodes);
}

#[test]
fn a_cancelled_solve_gives_true_bounds() {
    let graph = random_graph(60, 0.3, 1);
    let monitor = Monitor::default();
    monitor.cancel();
    let solution = solve_graph(&graph, &Settings::default(), &monitor);
    assert!(solution.cancelled && solution.upper >= independence_number(&graph));
}

/// The largest independent set of a graph of any size that has few of them, by listing them.
fn by_listing(graph: &Graph, open: &[usize]) -> usize {
    let ending_at = |place: usize| {
        let apart = |&other: &usize| !graph.has_edge(open[place], other);
        let earlier: Vec<usize> = open[..place].iter().copied().filter(apart).collect();
        1 + by_listing(graph, &earlier)
    };
    (0..open.len()).map(ending_at).max().unwrap_or(0)
}

/// These sizes reach every mask width, the renumbering between them, and rows too wide for masks.
#[test]
fn wide_graphs_match_a_listing() {
    for (count, density) in [
        (129, 0.5),
        (256, 0.6),
        (400, 0.7),
        (1024, 0.85),
        (1100, 0.85),
        (4200, 0.97),
    ] {
        let graph = random_graph(count, density, 7);
        let expected = by_listing(&graph, &Vec::from_iter(0..count));
        let solution = solve_every_way(
            &graph,
            Settings {
                effort: 0,
                ..Settings::default()
            },
        );
        assert_eq!(bounds(solution), [expected; 2], "{count} vertices");
    }
}

/// Words of 8 bits that differ in at least 4 places, and disjoint pairs from 12 things.
#[test]
fn codes_have_their_known_size() {
    let hamming = graph_of(256, |a, b| (a ^ b).count_ones() < 4);
    assert_eq!(bounds(solve(&hamming, Settings::default())), [16; 2]);
    let pairs: Vec<u32> = (0..1u32 << 12)
        .filter(|set| set.count_ones() == 2)
        .collect();
    let johnson = graph_of(pairs.len(), |a, b| pairs[a] & pairs[b] != 0);
    assert_eq!(bounds(solve(&johnson, Settings::default())), [6; 2]);
}
