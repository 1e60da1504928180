//! `solve` as a whole: against brute force and references, and the same on any threads and level.

mod oracle;

use proptest::prelude::*;
use stroop_kernels::simd::Level;
use stroop_kernels::witness::check_tasks;
use stroop_kernels::{
    Kernel, Monitor, Network, SOLVER_VERSION, Settings, Solution, Task, UpperMethod, forecast,
    interference_graph, solve, solve_graph,
};

fn solved(network: &Network, settings: Settings) -> Solution<Task> {
    let solution = solve(network, &settings, &Monitor::default());
    assert_eq!(check_tasks(network, &solution.witness), Ok(()));
    solution
}

fn bounds<Member>(solution: &Solution<Member>) -> (usize, usize) {
    (solution.lower(), solution.upper)
}

/// The solution, which must be the same on every level and number of threads.
fn solved_every_way(network: &Network, settings: Settings) -> Solution<Task> {
    let first = oracle::on_threads(1, || solved(network, settings));
    for (simd, threads) in oracle::levels()
        .map(|level| (level, 2))
        .chain([(Level::Portable, 1), (Level::Avx512, 7)])
    {
        let other = oracle::on_threads(threads, || solved(network, Settings { simd, ..settings }));
        assert_eq!(other, first, "{simd:?} on {threads} threads");
    }
    first
}

fn ring(n: usize, p: usize) -> Network {
    Network::from_rows(
        n,
        (0..n).map(|input| (input..input + p).map(move |output| (output % n) as u32)),
    )
    .unwrap()
}

proptest! {
    #![proptest_config(oracle::seeded(300))]

    #[test]
    fn every_kernel_agrees_with_brute_force(
        network in oracle::small_networks(),
        kernel in prop::sample::select(&[Kernel::Auto, Kernel::Network, Kernel::Graph]),
        effort in 0..3u32,
    ) {
        let capacity = oracle::capacity(&network);
        let solution = solved_every_way(&network, Settings { kernel, effort, ..Settings::default() });
        prop_assert_eq!(bounds(&solution), (capacity, capacity));
    }

    #[test]
    fn bounds_hold_under_any_budget(network in oracle::small_networks(), budget in 0..40u64) {
        let solution = solved(&network, Settings { budget, effort: 0, ..Settings::default() });
        prop_assert!((solution.lower()..=solution.upper).contains(&oracle::capacity(&network)));
        prop_assert!(solution.nodes <= budget);
    }

    #[test]
    fn the_kernels_agree_beyond_brute_force(inputs in 15..32usize, outputs in 15..32usize, density in 0.04..0.5, seed: u64) {
        let network = oracle::bernoulli(inputs, outputs, density, seed);
        let settings = Settings { kernel: Kernel::Network, effort: 0, ..Settings::default() };
        let general = solve_graph(&interference_graph(&network).unwrap(), &settings, &Monitor::default());
        prop_assert!(general.is_exact());
        prop_assert_eq!(bounds(&solved(&network, settings)), bounds(&general));
    }
}

#[test]
fn every_reference_capacity_is_proved() {
    for reference in oracle::references() {
        let solution = solved(&reference.network, Settings::default());
        assert_eq!(
            bounds(&solution),
            (reference.capacity, reference.capacity),
            "{}",
            reference.name
        );
        if ["disconnected", "linked"].contains(&reference.group.as_str()) {
            assert!(
                solution.nodes < 1_000_000,
                "{} took {} nodes",
                reference.name,
                solution.nodes
            );
        }
    }
}

#[test]
fn a_shared_search_ends_as_a_lone_one_does() {
    let reference = oracle::references()
        .find(|each| each.name == "regular-n50-p6")
        .unwrap();
    let mut exact_count = 0;
    for (budget, effort) in [
        (1_000, 10),
        (200_000, 1),
        (700_000, 0),
        (u64::MAX, 0),
        (u64::MAX, 1_000),
    ] {
        let solution = solved_every_way(
            &reference.network,
            Settings {
                budget,
                effort,
                ..Settings::default()
            },
        );
        assert!((solution.lower()..=solution.upper).contains(&reference.capacity));
        exact_count += usize::from(solution.is_exact());
    }
    assert!((2..=3).contains(&exact_count));
}

#[test]
fn a_larger_budget_lowers_the_upper_bound_and_none_is_burnt_out_of_reach() {
    let network = oracle::regular(76, 10, 1);
    let [none, small, large] = [0, 100_000, 50_000_000].map(|budget| {
        solved(
            &network,
            Settings {
                budget,
                ..Settings::default()
            },
        )
    });
    assert!(none.upper >= small.upper && small.upper > large.upper && !large.is_exact());
    let hopeless = solved(&oracle::regular(1_000, 10, 1), Settings::default());
    assert!(!hopeless.is_exact() && hopeless.nodes == 0);
}

#[test]
fn large_irregular_networks_are_exact_and_the_same_every_way() {
    let triangle = Network::from_rows(300, (0..300).map(|input| 0..=input)).unwrap();
    assert_eq!(bounds(&solved(&triangle, Settings::default())), (1, 1));
    for network in [
        oracle::ragged_band(400, 14, 1),
        oracle::bernoulli(3000, 3000, 0.00065, 1),
        oracle::bernoulli(100, 400, 0.0125, 1),
    ] {
        assert!(solved_every_way(&network, Settings::default()).is_exact());
    }
}

#[test]
fn rings_have_their_closed_form() {
    for (n, p) in [
        (64, 1),
        (64, 5),
        (64, 11),
        (64, 40),
        (64, 63),
        (64, 64),
        (200, 3),
        (100_000, 2),
    ] {
        assert_eq!(
            bounds(&solved(&ring(n, p), Settings::default())),
            (2 * n / (p + 1), 2 * n / (p + 1)),
            "{n}, {p}"
        );
    }
}

/// Progress is reported from within the search, so each of these is cancelled with subtrees open.
#[test]
fn a_cancelled_search_keeps_true_bounds() {
    let network = oracle::regular(64, 9, 1);
    let whole = solved(&network, Settings::default());
    assert!(whole.is_exact());
    for (kernel, effort) in [
        (Kernel::Network, 0),
        (Kernel::Network, 100),
        (Kernel::Graph, 100),
    ] {
        let stopper = Monitor::default();
        let monitor = stopper.clone().observed_by(move |progress| {
            assert!((0.0..1.0).contains(&progress.fraction));
            stopper.cancel();
        });
        let settings = Settings {
            kernel,
            effort,
            ..Settings::default()
        };
        let solution = solve(&network, &settings, &monitor);
        assert!(solution.cancelled && !solution.is_exact(), "{kernel:?}");
        assert!((solution.lower()..=solution.upper).contains(&whole.upper));
    }
}

#[test]
fn the_advised_budget_closes_the_bounds() {
    let with = |budget| Settings {
        budget,
        ..Settings::default()
    };
    let network = oracle::regular(54, 8, 1);
    let advised = solved(&network, with(20_000)).budget_needed.unwrap();
    let solution = solved(&network, with(advised));
    assert!(solution.is_exact() && solution.budget_needed.is_none());
    assert!(advised < 20 * solution.nodes);
    assert_eq!(
        solved(&oracle::regular(1_000, 10, 1), with(20_000)).budget_needed,
        None
    );
}

#[test]
fn each_bound_names_its_reason() {
    let path = Network::from_rows(9, (0..8).map(|input| [input, input + 1])).unwrap();
    for (network, method) in [
        (path, UpperMethod::Reduction),
        (ring(50, 2), UpperMethod::Formula),
        (ring(500, 9), UpperMethod::Staircases),
        (oracle::regular(40, 10, 1), UpperMethod::TwoMask),
        (oracle::regular(80, 3, 1), UpperMethod::Relaxation),
        (oracle::regular(500, 20, 1), UpperMethod::Spectral),
    ] {
        assert_eq!(solved(&network, Settings::default()).upper_method, method);
    }
}

/// Results files promise that one solver version gives the same bounds and nodes everywhere. If a
/// change moves these, raise `SOLVER_VERSION` (once for each release), then run this test with
/// `STROOP_PIN=1` to write the file again.
#[test]
fn bounds_and_nodes_are_pinned_to_the_solver_version() {
    let mut lines = format!("solver version {SOLVER_VERSION}\n");
    for (name, network, kernel, budget) in [
        (
            "regular 20 5",
            oracle::regular(20, 5, 1),
            Kernel::Auto,
            u64::MAX,
        ),
        (
            "regular 48 8",
            oracle::regular(48, 8, 1),
            Kernel::Auto,
            u64::MAX,
        ),
        (
            "regular 70 3",
            oracle::regular(70, 3, 1),
            Kernel::Auto,
            u64::MAX,
        ),
        (
            "regular 76 10",
            oracle::regular(76, 10, 1),
            Kernel::Auto,
            3_000_000,
        ),
        (
            "regular 30 4",
            oracle::regular(30, 4, 1),
            Kernel::Graph,
            u64::MAX,
        ),
        (
            "regular 300 6",
            oracle::regular(300, 6, 1),
            Kernel::Auto,
            1_000_000,
        ),
        (
            "bernoulli 300",
            oracle::bernoulli(300, 300, 0.008, 1),
            Kernel::Auto,
            10_000_000,
        ),
    ] {
        let found = solved(
            &network,
            Settings {
                kernel,
                budget,
                ..Settings::default()
            },
        );
        let (bounds, method) = (bounds(&found), found.upper_method.name());
        lines += &format!(
            "{name}, {kernel:?}: {bounds:?} by {method}, {} nodes\n",
            found.nodes
        );
    }
    for (n, p, depth) in [(24, 4, 3), (150, 5, 4)] {
        let layers = (0..depth).map(|seed| oracle::regular(n, p, seed));
        let network = stroop_kernels::DeepNetwork::new(layers.collect()).unwrap();
        let settings = Settings {
            budget: 1_000_000,
            effort: 100,
            ..Settings::default()
        };
        let found = stroop_kernels::solve_deep(&network, &settings, &Monitor::default());
        let (lower, upper, nodes) = (found.lower(), found.upper, found.nodes);
        lines += &format!("deep {n} {p} {depth}: {lower} to {upper}, {nodes} nodes\n");
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference/pinned.txt");
    if std::env::var_os("STROOP_PIN").is_some() {
        std::fs::write(path, &lines).unwrap();
    }
    assert_eq!(lines, std::fs::read_to_string(path).unwrap());
}

#[test]
fn a_forecast_is_near_the_nodes_charged() {
    for (n, p, budget) in [(54, 7, 1_000_000_000), (76, 10, 20_000_000)] {
        let (network, settings) = (
            oracle::regular(n, p, 3),
            Settings {
                budget,
                ..Settings::default()
            },
        );
        let (expected, solution) = (
            forecast(&network, &settings, &Monitor::default()),
            solved(&network, settings),
        );
        assert_eq!(expected.exact, solution.is_exact());
        assert!(
            (solution.nodes / 3..solution.nodes * 3).contains(&expected.nodes),
            "{expected:?}, {}",
            solution.nodes
        );
    }
}
