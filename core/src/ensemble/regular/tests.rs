//! Each form of the chain on its own, at sizes where the right answer can be counted.

use super::*;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use statrs::statistics::Statistics;
use std::collections::HashMap;

const FORMS: [Form; 3] = [Form::Narrow, Form::Wide, Form::Lists];

fn four_cycles(network: &Network) -> f64 {
    let mut shared = vec![0u32; network.inputs().len()];
    let mut cycles = 0u64;
    for (row, input) in network.inputs().rows().zip(0..) {
        let earlier = || {
            let feeders = |&output: &u32| network.outputs().neighbours(output as usize);
            let all = row.iter().flat_map(feeders);
            all.filter(|&&other| other < input)
        };
        for &other in earlier() {
            cycles += u64::from(shared[other as usize]);
            shared[other as usize] += 1;
        }
        earlier().for_each(|&other| shared[other as usize] = 0);
    }
    cycles as f64
}

fn cycle_counts(form: Form, n: usize, p: usize, rounds: u32, samples: u64) -> Vec<f64> {
    let count = |sample| {
        let stream = &mut Stream::keyed(&[rounds.into(), sample]);
        four_cycles(&form.run(n, p, rounds, stream))
    };
    (0..samples).map(count).collect()
}

#[test]
fn every_form_is_uniform_over_all_small_matrices() {
    for form in FORMS {
        for (n, p, matrices) in [
            (4, 1, 24),
            (4, 2, 90),
            (4, 3, 24),
            (5, 2, 2040),
            (5, 3, 2040),
        ] {
            // A pairing is a close start only when N is large, so all forms get the longer chain.
            let rounds = Form::Narrow.rounds(n, p);
            let stream = &mut Stream::keyed(&[n as u64, p as u64]);
            let mut seen = HashMap::new();
            let samples = 40_000;
            for _ in 0..samples {
                let tasks: Vec<_> = form.run(n, p, rounds, stream).tasks().collect();
                *seen.entry(tasks).or_insert(0.0) += 1.0;
            }
            assert_eq!(seen.len(), matrices, "{form:?} at ({n}, {p})");
            let expected = f64::from(samples) / matrices as f64;
            let deviation = |count: &f64| (count - expected).powi(2) / expected;
            let statistic = seen.values().map(deviation).sum();
            let chance = ChiSquared::new(matrices as f64 - 1.0)
                .unwrap()
                .sf(statistic);
            assert!(chance > 1e-4, "{form:?} at ({n}, {p}): p = {chance}");
        }
    }
}

#[test]
fn chains_from_a_ring_and_from_a_pairing_agree() {
    for (n, p, samples) in [
        (30, 3, 2000),
        (64, 32, 100),
        (129, 2, 2000),
        (80, 5, 500),
        (200, 12, 300),
    ] {
        let chosen = Form::fastest(n, p);
        let other = match chosen {
            Form::Lists => Form::Wide,
            _ => Form::Lists,
        };
        let counts = &cycle_counts(chosen, n, p, chosen.rounds(n, p), samples);
        let settled = &cycle_counts(other, n, p, 40, samples);
        let error = ((counts.variance() + settled.variance()) / samples as f64).sqrt();
        let gap = (counts.mean() - settled.mean()).abs();
        assert!(gap < 4.0 * error, "({n}, {p}): {gap} against {error}");
    }
}

#[test]
fn large_networks_have_the_limiting_number_of_four_cycles() {
    for (n, p, samples) in [
        (2000, 2, 600),
        (2000, 3, 300),
        (5000, 6, 40),
        (20_000, 10, 5),
    ] {
        let form = Form::fastest(n, p);
        let mean = cycle_counts(form, n, p, form.rounds(n, p), samples).mean();
        // The count tends to a Poisson variable, whose variance is its mean.
        let limit = (p as f64 - 1.0).powi(4) / 4.0;
        let error = (limit / samples as f64).sqrt();
        assert!((mean - limit).abs() < 4.0 * error, "({n}, {p}): {mean}");
    }
}

#[test]
#[ignore = "a measurement: prints the mixing table of docs/ensembles.md"]
fn mixing_table() {
    const SHOWN: [u32; 5] = [0, 2, 4, 6, 8];
    println!("| N | P | samples | after 0 | 2 | 4 | 6 | 8 rounds | rounds used | after those |");
    println!("|---|---|---|---|---|---|---|---|---|---|");
    for (n, p, samples) in [
        (4, 2, 200_000),
        (10, 3, 50_000),
        (30, 2, 20_000),
        (30, 15, 5000),
        (64, 8, 5000),
        (200, 50, 500),
        (200, 3, 5000),
        (200, 12, 2000),
    ] {
        let form = Form::fastest(n, p);
        let used = form.rounds(n, p);
        let settled = &cycle_counts(form, n, p, 40, samples);
        let excess = |rounds| {
            let mean = cycle_counts(form, n, p, rounds, samples).mean();
            format!("{:.3}", (mean - settled.mean()) / settled.std_dev())
        };
        let early = SHOWN.map(excess).join(" | ");
        let last = excess(used);
        println!("| {n} | {p} | {samples} | {early} | {used} | {last} |");
    }
}
