//! Estimates and their errors on networks whose weight lies in rare sets.

use crate::{draw, profiled};
use stroop_core::kernels::random::Stream;
use stroop_core::kernels::simd::Level;
use stroop_core::kernels::{Monitor, Network};
use stroop_core::labels::LabelledNetwork;
use stroop_core::profile::{Options, Profile, effective_capacity};

/// Inputs that all feed the same outputs. With `has_own`, each also feeds an output of its own.
#[derive(Clone, Copy)]
struct Block {
    inputs: u32,
    shared: u32,
    has_own: bool,
}

fn stars(count: u32, largest: u32) -> Vec<Block> {
    let star = |rank| Block {
        inputs: 1,
        shared: largest / rank,
        has_own: false,
    };
    (1..=count).map(star).collect()
}

fn cores(count: usize, inputs: u32, shared: u32) -> Vec<Block> {
    vec![
        Block {
            inputs,
            shared,
            has_own: true
        };
        count
    ]
}

fn times(a: &[f64], b: &[f64]) -> Vec<f64> {
    let mut product = vec![0.0; a.len() + b.len() - 1];
    for (i, a) in a.iter().enumerate() {
        b.iter()
            .enumerate()
            .for_each(|(j, b)| product[i + j] += a * b);
    }
    product
}

fn plus(a: &[f64], b: &[f64]) -> Vec<f64> {
    let at = |list: &[f64], size| list.get(size).copied().unwrap_or(0.0);
    (0..a.len().max(b.len()))
        .map(|size| at(a, size) + at(b, size))
        .collect()
}

/// The blocks side by side, and their sets of each size. The first input of each of the first `joined`
/// blocks also feeds output 0, which connects them.
fn network(blocks: &[Block], joined: usize) -> (LabelledNetwork, Vec<f64>) {
    let (mut rows, mut outputs) = (Vec::new(), 1);
    // The sets without a task of output 0, those with one, and those that avoid the inputs that feed it.
    let (mut without, mut with, mut avoiding) = (vec![1.0], vec![0.0], vec![1.0]);
    for (place, block) in blocks.iter().enumerate() {
        let (is_joined, shared) = (place < joined, outputs..outputs + block.shared);
        outputs = shared.end;
        for input in 0..block.inputs {
            let extra = [
                block.has_own.then_some(outputs),
                (is_joined && input == 0).then_some(0),
            ];
            rows.push(Vec::from_iter(
                shared.clone().chain(extra.into_iter().flatten()),
            ));
            outputs += 1;
        }
        // A set has any of a block's own tasks, or else one shared task.
        let own = |inputs| {
            let count = inputs * u32::from(block.has_own);
            (0..count).fold(vec![1.0], |sets, _| times(&sets, &[1.0, 1.0]))
        };
        let sets = |inputs| plus(&own(inputs), &[0.0, f64::from(inputs * block.shared)]);
        let others = block.inputs - u32::from(is_joined);
        with = times(&with, &sets(others));
        if is_joined {
            with = plus(&with, &times(&times(&avoiding, &own(others)), &[0.0, 1.0]));
        }
        avoiding = times(&avoiding, &sets(others));
        without = times(&without, &sets(block.inputs));
    }
    let mut sets = plus(&without, &with);
    sets.retain(|&count| count > 0.0);
    (
        Network::from_rows(outputs as usize, rows).unwrap().into(),
        sets,
    )
}

fn chances(sets: &[f64]) -> Vec<f64> {
    let mut subsets = 1.0;
    let chance = |(size, count): (usize, &f64)| {
        let chance = count / subsets;
        subsets *= (sets[1] - size as f64) / (size + 1) as f64;
        chance
    };
    sets.iter().enumerate().map(chance).collect()
}

/// By how many of its errors each estimate is off. Exact rows must be right.
fn scores(profile: &Profile, truth: &[f64]) -> Vec<f64> {
    let rows = profile.p_gamma.iter().zip(&profile.p_gamma_sem).enumerate();
    let score = |(size, (p, sem)): (usize, (&f64, &f64))| (p - truth[size]) / (sem + 1e-10 * p);
    let mut scores = Vec::from_iter(rows.map(score));
    let estimated = scores.split_off(profile.exact_up_to + 1);
    assert!(scores.iter().all(|score| score.abs() < 1.0), "{scores:?}");
    estimated
}

fn options(states: usize, seed: u64) -> Options {
    Options {
        states,
        seed,
        ..Options::default()
    }
}

#[test]
fn separate_stars_and_cores_are_counted_exactly() {
    for blocks in [stars(100, 1200), cores(3, 20, 150)] {
        let (network, sets) = network(&blocks, 0);
        assert!(network.network.task_count() > 5000);
        let profile = profiled(&network, &Options::default());
        assert!(profile.exact && profile.capacity == Some(sets.len() - 1));
        assert_eq!(profile.sets_by_size.len(), sets.len());
        assert!(scores(&profile, &chances(&sets)).is_empty());
    }
}

#[test]
fn counted_pieces_carry_the_table_past_the_end_of_the_estimated_ones() {
    // Twelve joined cores cannot be counted without states, but the stars beside them can.
    let (network, sets) = network(&[cores(12, 8, 30), stars(60, 4000)].concat(), 12);
    let profile = profiled(&network, &options(0, 0));
    assert_eq!(profile.capacity, Some(12 * 8 + 60));
    assert_eq!(profile.sets_by_size[2].0.to_string(), sets[2].to_string());
    let scores = scores(&profile, &chances(&sets));
    assert!(scores.len() > 25, "{scores:?}");
    assert!(scores.iter().all(|score| score.abs() < 4.0), "{scores:?}");
}

#[test]
fn few_estimates_are_three_errors_off_in_connected_skewed_networks() {
    let joined = |blocks: Vec<Block>| {
        let (network, sets) = network(&blocks, blocks.len());
        (network, chances(&sets))
    };
    let counted = |network: LabelledNetwork| {
        let profile = profiled(&network, &Options::default());
        assert!(profile.exact);
        let truth = profile.p_gamma;
        (network, truth)
    };
    let cases = [
        (joined(stars(100, 500)), 80),
        (joined(cores(3, 20, 150)), 10),
        (joined(cores(2, 50, 400)), 8),
        (counted(draw("hub", 100, 8, 0)), 80),
        (counted(draw("power-law:1.8", 90, 3, 0)), 15),
    ];
    let mut all = Vec::new();
    for (case, ((network, truth), least_size)) in cases.iter().enumerate() {
        for seed in 0..3 {
            let profile = profiled(network, &options(0, seed));
            assert!(profile.p_gamma.len() > *least_size, "{case}, {seed}");
            all.extend(scores(&profile, truth));
        }
    }
    let off = Vec::from_iter(all.iter().filter(|score| score.abs() > 3.0));
    assert!(100 * off.len() <= all.len(), "{off:?} of {}", all.len());
    let mean_square = all.iter().map(|score| score * score).sum::<f64>() / all.len() as f64;
    assert!((0.3..1.5).contains(&mean_square), "{mean_square}");
}

#[test]
fn the_error_of_a_peak_allows_for_tasks_that_were_never_drawn() {
    let (labelled, sets) = network(&cores(2, 20, 400), 2);
    let chances = chances(&sets);
    let (network, mut stream) = (labelled.network, Stream::keyed(&[1]));
    let mut rows = Vec::from_iter(network.inputs().rows().map(<[u32]>::to_vec));
    for _ in 0..50 {
        // The estimate's random stream is keyed by the network.
        stream.shuffle(&mut rows);
        let network = Network::from_rows(network.outputs().len(), rows.clone()).unwrap();
        let peak = effective_capacity(&network, Level::Avx512, &Monitor::default()).unwrap();
        let truth = peak.size as f64 * chances[peak.size];
        assert!(
            (peak.value - truth).abs() <= 3.0 * peak.sem,
            "{peak:?}, not {truth}"
        );
    }
}
