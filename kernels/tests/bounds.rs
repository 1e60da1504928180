//! Local search and the search-free upper bounds, against brute force and known capacities.

mod oracle;

use proptest::prelude::*;
use stroop_kernels::random::Stream;
use stroop_kernels::simd::Level;
use stroop_kernels::{Monitor, Network, Task, local, upper, witness};

/// The size of the checked witness that local search finds.
fn lower(network: &Network, sweeps: u32, enough: usize) -> usize {
    let tasks = local::search(network, sweeps, enough, &Monitor::default());
    witness::check_tasks(network, &tasks).unwrap();
    tasks.len()
}

fn thorough(network: &Network) -> usize {
    upper::thorough(network, 0, Level::Avx512, &Monitor::default()).0
}

/// The ring, with its inputs and outputs in a random order.
fn shuffled_ring(n: usize, p: usize) -> Network {
    let mut stream = Stream::keyed(&[n as u64, p as u64]);
    let [inputs, outputs] = [(); 2].map(|()| {
        let mut order: Vec<_> = (0..n).collect();
        stream.shuffle(&mut order);
        order
    });
    let row = |&input: &usize| (input..input + p).map(|output| outputs[output % n] as u32);
    Network::from_rows(n, inputs.iter().map(row)).unwrap()
}

/// A ring or an open band, with some tasks missing: the shape that staircases cover.
fn frayed_band(n: usize, p: usize, closed: bool, missing: f64, seed: u64) -> Network {
    let mut stream = Stream::keyed(&[seed]);
    let outputs = if closed { n } else { n + p };
    let row = |input: usize| {
        let kept = (input..input + p).filter(|_| stream.unit() >= missing);
        kept.map(|output| (output % outputs) as u32)
            .collect::<Vec<_>>()
    };
    Network::from_rows(outputs, (0..n).map(row)).unwrap()
}

/// `network`, rewired so that input i and output i are independent tasks for each i below `size`.
fn planted(network: &Network, size: u32) -> Network {
    let outside = network
        .tasks()
        .filter(|task| task.input.max(task.output) >= size);
    let diagonal = (0..size).map(|input| Task {
        input,
        output: input,
    });
    Network::from_tasks(
        network.inputs().len(),
        network.outputs().len(),
        outside.chain(diagonal),
    )
    .unwrap()
}

proptest! {
    #![proptest_config(oracle::seeded(400))]

    #[test]
    fn bounds_enclose_the_capacity(network in oracle::small_networks()) {
        let capacity = oracle::capacity(&network);
        prop_assert_eq!(lower(&network, local::DEFAULT_EFFORT, capacity), capacity);
        prop_assert!(lower(&network, 3, usize::MAX) <= capacity);
        prop_assert!((capacity..=upper::quick(&network)).contains(&thorough(&network)));
    }

    #[test]
    fn bounds_enclose_the_capacity_of_bands(
        n in 6..=20usize,
        p in 2..=6usize,
        closed: bool,
        missing in prop_oneof![Just(0.0), 0.0..0.2],
        seed: u64,
    ) {
        let network = frayed_band(n, p, closed, missing, seed);
        prop_assert!(thorough(&network) >= oracle::capacity(&network));
    }

    /// A planted set is far above the capacity of the network around it, so the bounds come close.
    #[test]
    fn no_bound_falls_below_a_planted_set(
        inputs in 20..90usize,
        outputs in 20..90usize,
        density in 0.02..1.0,
        size in 1..=20u32,
        seed: u64,
    ) {
        let network = planted(&oracle::bernoulli(inputs, outputs, density, seed), size);
        let bound = thorough(&network);
        prop_assert!(bound >= size as usize);
        for simd in oracle::levels() {
            prop_assert_eq!(upper::thorough(&network, 0, simd, &Monitor::default()).0, bound);
        }
    }

    #[test]
    fn witnesses_hold_at_every_width_and_density(
        inputs in 1..700usize,
        outputs in 1..700usize,
        root_density in 0.0..1.0f64,
        seed: u64,
    ) {
        let network = oracle::bernoulli(inputs, outputs, root_density.powi(4), seed);
        prop_assert!(lower(&network, 1, usize::MAX) <= upper::quick(&network));
    }
}

#[test]
fn bounds_enclose_the_reference_capacities() {
    let mut missed = Vec::new();
    for known in oracle::references() {
        assert!(thorough(&known.network) >= known.capacity, "{}", known.name);
        if lower(&known.network, local::DEFAULT_EFFORT, known.capacity) != known.capacity {
            missed.push(known.name);
        }
    }
    assert!(
        20 * missed.len() <= oracle::references().count(),
        "{missed:?}"
    );
}

#[test]
fn rings_are_solved_under_any_labelling() {
    for (n, p) in [
        (200, 3),
        (200, 6),
        (200, 15),
        (203, 13),
        (1000, 10),
        (1001, 25),
    ] {
        let capacity = 2 * n / (p + 1);
        assert_eq!(thorough(&shuffled_ring(n, p)), capacity, "{n} {p}");
        assert_eq!(
            lower(&shuffled_ring(n, p), 128, capacity),
            capacity,
            "{n} {p}"
        );
    }
}

#[test]
fn counts_survive_a_component_with_many_chosen_neighbours() {
    // Each input has an output of its own, and all feed the shared ones.
    for (n, shared) in [(40, 1), (200, 30), (3000, 1)] {
        let row = |own| (0..shared).chain([shared + own]);
        let network = Network::from_rows(n + shared as usize, (0..n as u32).map(row)).unwrap();
        assert_eq!(lower(&network, 50, usize::MAX), n);
    }
}

/// Annealing alone finds about 1234 tasks here.
#[test]
fn belief_propagation_beats_annealing_on_a_random_network() {
    let network = oracle::regular(4000, 10, 1);
    assert!(lower(&network, local::DEFAULT_EFFORT, usize::MAX) >= 1250);
}

/// Beliefs swing on a band, so the search must hand its effort back to annealing.
#[test]
fn more_effort_still_gains_on_a_frayed_band() {
    let network = frayed_band(2000, 24, true, 0.7, 1);
    assert!(lower(&network, 1000, usize::MAX) > lower(&network, 100, usize::MAX));
}

#[test]
fn a_cancelled_search_returns_a_witness() {
    let monitor = Monitor::default();
    monitor.cancel();
    let network = oracle::regular(300, 3, 1);
    let tasks = local::search(&network, u32::MAX, usize::MAX, &monitor);
    witness::check_tasks(&network, &tasks).unwrap();
}

/// The lines and points of a projective plane of order q have λ = √q exactly.
#[test]
fn the_spectral_bound_is_that_of_the_known_eigenvalue() {
    for q in [5, 7, 13] {
        let triples = (0..q * q * q).map(|code| [code / (q * q), code / q % q, code % q]);
        let points: Vec<[u32; 3]> = triples
            .filter(|point| point.iter().find(|&&x| x != 0) == Some(&1))
            .collect();
        let on = |line: [u32; 3], point: [u32; 3]| {
            (0..3).map(|at| line[at] * point[at]).sum::<u32>() % q == 0
        };
        let n = points.len();
        let row = |&line| {
            (0..n as u32)
                .filter(|&point| on(line, points[point as usize]))
                .collect::<Vec<_>>()
        };
        let lambda = f64::from(q).sqrt();
        let expected = n as f64 * (lambda + 1.0) / (f64::from(q + 1) + lambda);
        assert_eq!(
            thorough(&Network::from_rows(n, points.iter().map(row)).unwrap()),
            expected as usize
        );
    }
}

#[test]
fn brackets_are_tight_at_the_extremes_of_density() {
    let sparse = oracle::bernoulli(1000, 1000, 0.002, 1);
    assert!(100 * thorough(&sparse) <= 102 * lower(&sparse, 200, usize::MAX));
    let zeros = &oracle::regular(400, 8, 1);
    let row = |input| (0..400).filter(move |&output| !zeros.feeds(input, output));
    let dense = Network::from_rows(400, (0..400).map(row)).unwrap();
    assert!(thorough(&dense) <= lower(&dense, 10, usize::MAX) + 2);
}

/// Results files promise the same bounds from every machine. If a change to the search moves these
/// figures, raise `SOLVER_VERSION` with them.
#[test]
fn the_search_repeats_itself_exactly() {
    let digest = |(n, p)| {
        let tasks = local::search(
            &oracle::regular(n, p, 1),
            5,
            usize::MAX,
            &Monitor::default(),
        );
        tasks
            .iter()
            .map(|task| task.input ^ task.output)
            .sum::<u32>()
    };
    assert_eq!(
        [(60, 4), (400, 40), (1000, 4)].map(digest),
        [913, 10785, 245317]
    );
    // This search is long enough for belief propagation, and so for floating point.
    let network = oracle::regular(3000, 6, 1);
    let tasks = local::search(&network, 1000, usize::MAX, &Monitor::default());
    let digest: u32 = tasks.iter().map(|task| task.input ^ task.output).sum();
    assert_eq!(digest, 2_361_158);
}
