//! Deep networks and undirected graphs, against brute force and CP-SAT's answers.

mod oracle;

use proptest::prelude::*;
use stroop_kernels::random::Stream;
use stroop_kernels::{
    DeepNetwork, EngineName, Kernel, Monitor, Network, Path, Pathways, Settings, Solution,
    UpperMethod, solve, solve_deep, solve_pathways,
};

fn solved(network: &DeepNetwork, settings: Settings) -> Solution<Path> {
    solve_deep(network, &settings, &Monitor::default())
}

fn regular(n: usize, p: usize, depth: u64, seed: u64) -> DeepNetwork {
    let layer = |layer| oracle::regular(n, p, 100 * seed + layer);
    DeepNetwork::new((0..depth).map(layer).collect()).unwrap()
}

fn without(engines: &[EngineName]) -> Settings {
    Settings {
        without: engines.iter().copied().collect(),
        ..Settings::default()
    }
}

fn deep_search_alone() -> Settings {
    without(&[EngineName::Local, EngineName::Layers, EngineName::Reduction])
}

fn all_paths(layers: &[Network]) -> Vec<Path> {
    let starts = Vec::from_iter((0..layers[0].inputs().len() as u32).map(|input| vec![input]));
    layers.iter().fold(starts, |paths, layer| {
        let longer = |path: &Path| {
            let onward = layer.inputs().neighbours(path[path.len() - 1] as usize);
            Vec::from_iter(onward.iter().map(|&next| [&path[..], &[next]].concat()))
        };
        paths.iter().flat_map(longer).collect()
    })
}

/// Layers of uneven widths, with dead ends and separate pieces.
fn small_networks() -> impl Strategy<Value = DeepNetwork> {
    let widths = prop::collection::vec(1..=9usize, 2..=6);
    let drawn = (widths, 1.0..2.6, any::<u64>()).prop_map(|(widths, degree, seed)| {
        let layer = |(ends, place): (&[usize], u64)| {
            oracle::bernoulli(ends[0], ends[1], degree / ends[1] as f64, seed ^ place)
        };
        DeepNetwork::new(widths.windows(2).zip(0..).map(layer).collect()).unwrap()
    });
    let regular = (4..=14usize, 2..=3usize, 2..=3u64, 0..1000u64)
        .prop_map(|(n, p, depth, seed)| regular(n, p, depth, seed));
    prop_oneof![drawn, regular].prop_filter("brute force", |network| network.path_count() <= 128)
}

proptest! {
    #![proptest_config(oracle::seeded(400))]

    #[test]
    fn every_way_finds_the_capacity_that_brute_force_does(network in small_networks()) {
        let (layers, paths) = (network.layers(), all_paths(network.layers()));
        prop_assert_eq!((&paths, paths.len()), (&Vec::from_iter(network.paths()), network.path_count()));
        let reaches = |a: &Path, b: &Path| (0..layers.len()).any(|at| layers[at].feeds(a[at], b[at + 1]));
        let graph = oracle::graph_of(paths.len(), |a, b| reaches(&paths[a], &paths[b]) || reaches(&paths[b], &paths[a]));
        prop_assert_eq!(&Pathways::through(layers, &paths).graph().unwrap(), &graph);
        let capacity = oracle::independence_number(&graph);
        let by_graph = Settings { kernel: Kernel::Graph, ..without(&[EngineName::Local, EngineName::Layers]) };
        let alone = oracle::levels().map(|simd| Settings { simd, ..deep_search_alone() });
        for settings in alone.filter(|_| layers.len() > 1).chain([Settings::default(), by_graph]) {
            let found = solved(&network, settings);
            prop_assert_eq!((found.lower(), found.upper), (capacity, capacity), "{:?}", settings);
        }
        let hasty = solved(&network, Settings { budget: 0, effort: 1, ..Settings::default() });
        prop_assert!((hasty.lower()..=hasty.upper).contains(&capacity));
    }

    #[test]
    fn an_induced_matching_is_as_large_as_brute_force_finds(count in 2..=15usize, density in 0.1..0.6, seed: u64) {
        let nodes = oracle::random_graph(count, density, seed);
        let edges = Vec::from_iter(nodes.edges().map(|(a, b)| [a as u32, b as u32]));
        let touch = |a: u32, b: u32| a == b || nodes.has_edge(a as usize, b as usize);
        let graph = oracle::graph_of(edges.len(), |s, t| edges[s].iter().any(|&a| edges[t].iter().any(|&b| touch(a, b))));
        let pathways = Pathways::undirected(count, edges.clone(), edges);
        let found = solve_pathways(&pathways, &Settings::default(), &Monitor::default()).unwrap();
        let size = oracle::independence_number(&graph);
        prop_assert_eq!((found.lower(), found.upper), (size, size));
    }
}

#[test]
fn the_capacities_lie_within_the_bounds_of_cp_sat() {
    for (name, [lower, upper], layers) in oracle::beyond::<Vec<Vec<Vec<u32>>>>("layers") {
        let layer = |rows: Vec<Vec<u32>>| Network::from_rows(rows.len(), rows).unwrap();
        let network = DeepNetwork::new(layers.into_iter().map(layer).collect()).unwrap();
        let found = solved(
            &network,
            Settings {
                budget: 10_000_000,
                ..Settings::default()
            },
        );
        assert!(
            lower <= found.lower() && found.upper <= upper,
            "{name}: {found:?}"
        );
    }
    for (name, bounds, edges) in oracle::beyond::<Vec<[u32; 2]>>("edges") {
        let count = 1 + *edges.as_flattened().iter().max().unwrap() as usize;
        let pathways = Pathways::undirected(count, edges.clone(), edges);
        let found = solve_pathways(&pathways, &Settings::default(), &Monitor::default()).unwrap();
        assert_eq!([found.lower(), found.upper], bounds, "{name}");
    }
}

/// The last two are wider than one word.
#[test]
fn the_deep_search_agrees_with_the_search_of_the_graph_or_of_one_layer() {
    for (seed, (n, p, depth)) in (0..).zip([(18, 3, 3), (20, 4, 2), (16, 2, 5), (14, 3, 4)]) {
        let network = regular(n, p, depth, seed);
        let graph = Pathways::through(network.layers(), network.paths());
        let other = solve_pathways(&graph, &Settings::default(), &Monitor::default()).unwrap();
        let found = solved(&network, deep_search_alone());
        assert_eq!((found.lower(), found.upper), (other.lower(), other.upper));
    }
    // Layers that only pass their inputs on leave the capacity as it is.
    for (n, p) in [(66, 44), (100, 80)] {
        let hard = oracle::regular(n, p, 1);
        let passing =
            || Network::from_rows(n, (0..n as u32).map(|at| [(at + 5) % n as u32])).unwrap();
        let capacity = solve(&hard, &Settings::default(), &Monitor::default()).upper;
        let network = DeepNetwork::new(vec![passing(), hard, passing()]).unwrap();
        let found = solved(&network, deep_search_alone());
        assert_eq!((found.lower(), found.upper), (capacity, capacity));
    }
}

#[test]
fn the_bounds_repeat_on_any_threads_and_narrow_with_the_budget() {
    for network in [regular(30, 4, 3, 1), regular(44, 3, 2, 2)] {
        let mut last = [0, usize::MAX];
        for budget in [0, 3_000, 40_000, 300_000, 2_000_000] {
            let settings = Settings {
                budget,
                effort: 100,
                ..Settings::default()
            };
            let found = oracle::on_threads(1, || solved(&network, settings));
            for simd in oracle::levels() {
                assert_eq!(
                    found,
                    oracle::on_threads(3, || solved(&network, Settings { simd, ..settings }))
                );
            }
            assert!(found.lower() >= last[0] && found.upper <= last[1] && found.nodes <= budget);
            last = [found.lower(), found.upper];
        }
    }
}

#[test]
fn a_network_with_too_many_paths_to_count_is_bounded_by_its_narrowest_layer() {
    let mut stream = Stream::keyed(&[1]);
    let mut layers = Vec::from_iter((0..30).map(|_| oracle::regular(200, 6, stream.bits())));
    layers[17] = oracle::regular(200, 190, 0);
    let narrowest = solve(&layers[17], &Settings::default(), &Monitor::default());
    let network = DeepNetwork::new(layers).unwrap();
    let found = solved(
        &network,
        Settings {
            effort: 20,
            ..Settings::default()
        },
    );
    assert_eq!(network.path_count(), usize::MAX);
    assert_eq!(
        (found.upper, found.upper_method),
        (narrowest.upper, UpperMethod::Layers)
    );
    assert!(found.lower() >= 2);
}
