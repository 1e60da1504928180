//! `solve` as a whole: against brute force and references, and the same on any threads and level.

mod oracle;

use proptest::prelude::*;
use stroop_kernels::simd::Level;
use stroop_kernels::witness::check_tasks;
use stroop_kernels::{
    Kernel, Monitor, Network, Settings, Solution, Task, forecast, interference_graph, solve,
    solve_graph,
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
    for (simd, threads) in Level::available()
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
    let [none, small, large] = [0, 100_000, 10_000_000].map(|budget| {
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

#[test]
fn a_cancelled_search_keeps_true_bounds() {
    let (network, monitor) = (oracle::regular(90, 8, 1), Monitor::default());
    let settings = Settings {
        budget: u64::MAX,
        ..Settings::default()
    };
    let solution = std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(std::time::Duration::from_millis(100));
            monitor.cancel();
        });
        solve(&network, &settings, &monitor)
    });
    assert!(solution.cancelled && solution.lower() > 0 && !solution.is_exact());
}

#[test]
fn a_forecast_is_near_the_nodes_charged() {
    for (n, p, budget) in [(54, 7, 1_000_000_000), (76, 10, 3_000_000)] {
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
