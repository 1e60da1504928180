//! The fewest rounds, against brute force, known graphs and CP-SAT's answers.

mod oracle;

use proptest::prelude::*;
use stroop_kernels::colouring::{self, Solution};
use stroop_kernels::{
    Conflicts, EngineName, Graph, Monitor, Network, Pathways, Settings, interference_graph, solve,
    witness,
};

/// Checks the schedule. The capacity is left unbounded, so that the search has to prove more.
fn coloured(graph: &Graph, settings: Settings) -> Solution {
    let (conflicts, count) = (Conflicts::of_graph(graph).unwrap(), graph.vertex_count());
    let found = colouring::solve(&conflicts, |_| (count, 0), &settings, &Monitor::default());
    check(graph, &found);
    found
}

fn check(graph: &Graph, found: &Solution) {
    let mut all = found.rounds.concat();
    all.sort_unstable();
    assert!(all.into_iter().eq(0..graph.vertex_count()));
    (found.rounds.iter()).for_each(|round| witness::check_vertices(graph, round).unwrap());
}

fn of_network(network: &Network, settings: Settings) -> Solution {
    let (layers, never) = (std::slice::from_ref(network), &Monitor::default());
    let pathways = Pathways::through(
        layers,
        network.tasks().map(|task| [task.input, task.output]),
    );
    let capacity = |settings: &Settings| {
        let solution = solve(network, settings, never);
        (solution.upper, solution.nodes)
    };
    let found = colouring::solve(
        &Conflicts::of_pathways(&pathways, never).unwrap(),
        capacity,
        &settings,
        never,
    );
    check(&interference_graph(network).unwrap(), &found);
    found
}

fn bounds(found: &Solution) -> [usize; 2] {
    [found.lower, found.rounds.len()]
}

/// Tries every colour for every vertex in turn.
fn chromatic_number(graph: &Graph) -> usize {
    fn extends(graph: &Graph, colours: &mut Vec<usize>, most: usize) -> bool {
        let (vertex, used) = (
            colours.len(),
            colours.iter().max().map_or(0, |last| last + 1),
        );
        vertex == graph.vertex_count()
            || (0..most.min(used + 1)).any(|colour| {
                let fits = (0..vertex)
                    .all(|other| colours[other] != colour || !graph.has_edge(vertex, other));
                colours.push(colour);
                let is_whole = fits && extends(graph, colours, most);
                colours.pop();
                is_whole
            })
    }
    (0..)
        .find(|&most| extends(graph, &mut Vec::new(), most))
        .unwrap()
}

fn search_alone() -> Settings {
    Settings {
        without: [EngineName::Local].into_iter().collect(),
        ..Settings::default()
    }
}

/// Needs one more colour than `graph`, and has no larger clique (Mycielski 1955).
fn mycielski(graph: &Graph) -> Graph {
    let count = graph.vertex_count();
    oracle::graph_of(2 * count + 1, |a, b| match a == 2 * count {
        true => b >= count,
        false => b < count && graph.has_edge(a % count, b),
    })
}

proptest! {
    #![proptest_config(oracle::seeded(300))]

    #[test]
    fn a_graph_needs_the_rounds_that_brute_force_does(count in 0..=20usize, density in 0.05..0.9, seed: u64) {
        let graph = oracle::random_graph(count, density, seed);
        let fewest = chromatic_number(&graph);
        let alone = oracle::levels().map(|simd| Settings { simd, ..search_alone() });
        for settings in alone.chain([Settings::default()]) {
            prop_assert_eq!(bounds(&coloured(&graph, settings)), [fewest; 2]);
        }
        let [lower, upper] = bounds(&coloured(&graph, Settings { budget: 0, effort: 0, ..Settings::default() }));
        prop_assert!((lower..=upper).contains(&fewest));
    }

    #[test]
    fn so_does_a_network(network in oracle::small_networks().prop_filter("small", |it| it.task_count() <= 22)) {
        let fewest = chromatic_number(&interference_graph(&network).unwrap());
        prop_assert_eq!(bounds(&of_network(&network, Settings::default())), [fewest; 2]);
    }
}

#[test]
fn the_rounds_lie_within_the_bounds_of_cp_sat() {
    for (name, [lower, upper], rows) in oracle::beyond::<Vec<Vec<u32>>>("rows") {
        let outputs = 1 + *rows.iter().flatten().max().unwrap() as usize;
        let found = bounds(&of_network(
            &Network::from_rows(outputs, rows).unwrap(),
            Settings::default(),
        ));
        assert!(lower <= found[0] && found[1] <= upper, "{name}: {found:?}");
    }
}

/// The graph of 5 colours is hidden among pieces that need 4, and a core of every width that does too.
#[test]
fn the_search_finds_the_piece_that_needs_more_colours_than_any_clique() {
    let four = mycielski(&mycielski(&oracle::graph_of(2, |_, _| true)));
    let five = mycielski(&four);
    for (count, has_five) in [
        (60, true),
        (120, false),
        (250, true),
        (500, false),
        (700, true),
    ] {
        let mut graph = Graph::new(count + 3 * five.vertex_count()).unwrap();
        let planted = oracle::random_graph(count, 8.0 / count as f64, 1);
        let edges = planted.edges().filter(|(a, b)| a % 4 != b % 4);
        edges.for_each(|(a, b)| graph.add_edge(a, b));
        for (place, piece) in [&four, if has_five { &five } else { &four }, &four]
            .into_iter()
            .enumerate()
        {
            let start = count + place * five.vertex_count();
            piece
                .edges()
                .for_each(|(a, b)| graph.add_edge(start + a, start + b));
        }
        let found = coloured(&graph, Settings::default());
        assert_eq!(bounds(&found), [4 + usize::from(has_five); 2], "{count}");
    }
}

#[test]
fn a_graph_of_over_a_thousand_colours_gets_a_bracket() {
    // The first five vertices are a ring, which needs three colours.
    let graph = oracle::graph_of(1105, |a, b| a >= 5 || [1, 4].contains(&(a - b)));
    let [lower, upper] = bounds(&coloured(
        &graph,
        Settings {
            effort: 1,
            ..Settings::default()
        },
    ));
    assert!(lower >= 1102 && upper == 1103);
}

#[test]
fn the_bounds_repeat_on_any_threads_and_narrow_with_the_budget() {
    for network in [
        oracle::regular(12, 4, 3),
        oracle::regular(30, 5, 1),
        oracle::regular(22, 3, 2),
    ] {
        let mut last = [0, usize::MAX];
        for budget in [0, 3_000, 40_000, 500_000, 4_000_000] {
            let settings = Settings {
                budget,
                effort: 5,
                ..Settings::default()
            };
            let found = oracle::on_threads(1, || of_network(&network, settings));
            for simd in oracle::levels() {
                assert_eq!(
                    found,
                    oracle::on_threads(3, || of_network(&network, Settings { simd, ..settings }))
                );
            }
            assert!(
                found.lower >= last[0] && found.rounds.len() <= last[1] && found.nodes <= budget
            );
            last = bounds(&found);
        }
    }
}
