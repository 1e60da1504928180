//! The upper bound against exact counts, complete enumerations, samples and the formulas as first stated.

use super::ensemble_upper;
use super::logarithm::Log;
use super::sets::{ExpectedSets, row_by_row};
use crate::ensemble::Ensemble::{self, Bernoulli, OutRegular, Regular};
use crate::ensemble::{MAX_BOUNDED_N, MAX_N, MAX_TASKS, sample};
use crate::kernels::{Monitor, Settings, solve};
use std::collections::BTreeMap;

fn reference<Row: serde::de::DeserializeOwned>(name: &str) -> Vec<Row> {
    let path = format!("{}/tests/reference/{name}", env!("CARGO_MANIFEST_DIR"));
    let table = csv::Reader::from_path(path).unwrap();
    table.into_deserialize().map(Result::unwrap).collect()
}

fn bound(ensemble: Ensemble, n: usize, p: usize) -> f64 {
    ensemble_upper(ensemble, n, p).unwrap()
}

#[test]
fn regular_lies_above_every_exact_count_of_sets() {
    for (n, p, k, exact) in reference::<(usize, usize, usize, f64)>("expected_sets.csv") {
        let sets = ExpectedSets::new(Regular, n, p).unwrap();
        assert!(k <= sets.largest, "({n}, {p}, {k})");
        // The table has 12 digits, and at k = 1 the bound is exact.
        let slack = 1e-11 * exact.abs();
        assert!(sets.log_bound(k) >= exact - slack, "({n}, {p}, {k})");
    }
}

#[test]
fn regular_lies_above_the_mean_of_every_complete_enumeration() {
    let mut cells: BTreeMap<_, (f64, f64)> = BTreeMap::new();
    for (n, p, capacity, networks) in
        reference::<(usize, usize, f64, f64)>("exact_distributions.csv")
    {
        let (sum, count) = cells.entry((n, p)).or_default();
        (*sum, *count) = (*sum + capacity * networks, *count + networks);
    }
    for ((n, p), (sum, count)) in cells {
        assert!(bound(Regular, n, p) >= sum / count, "({n}, {p})");
    }
}

/// The number of independent sets of each size, by trying every choice of inputs.
fn count_sets(rows: &[u32]) -> Vec<f64> {
    let mut counts = vec![0.0; rows.len() + 1];
    for inputs in 0..1_u32 << rows.len() {
        let chosen = || (0..rows.len()).filter(|input| inputs >> input & 1 == 1);
        let own_outputs = |input: usize| {
            let others = chosen().filter(|&other| other != input);
            others.fold(rows[input], |own, other| own & !rows[other])
        };
        let ways = chosen().map(|input| f64::from(own_outputs(input).count_ones()));
        counts[inputs.count_ones() as usize] += ways.product::<f64>();
    }
    counts
}

/// Calls `visit` with every network that extends `rows`, and its probability.
fn enumerate(
    choices: &[Vec<(u32, f64)>],
    rows: &mut Vec<u32>,
    chance: f64,
    visit: &mut impl FnMut(&[u32], f64),
) {
    let Some(next) = choices.get(rows.len()) else {
        return visit(rows, chance);
    };
    for &(row, weight) in next {
        rows.push(row);
        enumerate(choices, rows, chance * weight, visit);
        rows.pop();
    }
}

#[test]
fn the_other_ensembles_agree_with_complete_enumerations() {
    let cells = |most| (1..=most).flat_map(|n| (1..=n).map(move |p| (n, p)));
    let bernoulli = cells(4).map(|cell| (Bernoulli, cell));
    let out_regular = cells(5).chain([(6, 2), (6, 5)]);
    for (ensemble, (n, p)) in bernoulli.chain(out_regular.map(|cell| (OutRegular, cell))) {
        let choices = |input: usize| {
            let density = p as f64 / n as f64;
            let weight = |row: u32| {
                let ones = row.count_ones() as i32;
                match ensemble {
                    Bernoulli => density.powi(ones) * (1.0 - density).powi(n as i32 - ones),
                    _ => f64::from(ones == p as i32 && row >> input & 1 == 1),
                }
            };
            let total: f64 = (0..1 << n).map(weight).sum();
            let rows = (0..1 << n).map(|row| (row, weight(row) / total));
            rows.filter(|&(_, chance)| chance > 0.0).collect()
        };
        let choices: Vec<_> = (0..n).map(choices).collect();
        let (mut expected, mut mean) = (vec![0.0; n + 1], 0.0);
        enumerate(&choices, &mut vec![], 1.0, &mut |rows, chance| {
            let counts = count_sets(rows);
            mean += chance * counts.iter().rposition(|&count| count > 0.0).unwrap() as f64;
            for (expected, count) in expected.iter_mut().zip(counts) {
                *expected += chance * count;
            }
        });
        let cell = format!("{ensemble} ({n}, {p})");
        assert!(bound(ensemble, n, p) >= mean - 1e-9, "{cell}");
        let sets = ExpectedSets::new(ensemble, n, p).unwrap();
        for (k, &expected) in expected.iter().enumerate().skip(1) {
            assert_eq!(k <= sets.largest, expected > 0.0, "{cell}, k = {k}");
            if expected > 0.0 {
                let excess = sets.log_bound(k) - expected.ln();
                assert!((-1e-9..1e-3).contains(&excess), "{cell}, k = {k}");
            }
        }
    }
}

#[test]
fn regular_lies_above_the_sample_means_of_figure_3() {
    for (n, p, runs, mean, std) in reference::<(usize, usize, f64, f64, f64)>("ensemble_means.csv")
    {
        let least = mean - 3.0 * std / runs.sqrt();
        assert!(bound(Regular, n, p) >= least, "({n}, {p})");
    }
    // Capacity varies by about 0.5 within a cell, so the mean of four samples has an error of 0.25.
    let mut gaps = vec![];
    for (n, p) in (1..=50).flat_map(|n| (1..=n).map(move |p| (n, p))) {
        let capacity = |index| {
            let network = sample(Regular, n, p, 1, index).unwrap();
            solve(&network, &Settings::default(), &Monitor::default()).lower() as f64
        };
        let gap = bound(Regular, n, p) - (0..4).map(capacity).sum::<f64>() / 4.0;
        assert!(gap > -0.75, "({n}, {p}): {gap}");
        gaps.push(gap);
    }
    let mean_gap = gaps.iter().sum::<f64>() / gaps.len() as f64;
    assert!((0.4..0.8).contains(&mean_gap), "{mean_gap}");
}

#[test]
fn the_closed_form_is_the_product_over_rows() {
    for (n, p) in [
        (12, 7),
        (50, 6),
        (64, 40),
        (999, 30),
        (20_000, 9),
        (3000, 1500),
    ] {
        let sets = ExpectedSets::new(Regular, n, p).unwrap();
        let (n, p) = (n as f64, p as f64);
        for size in (2..=sets.largest).step_by(1 + sets.largest / 50) {
            let (k, mut product) = (size as f64, 0.0);
            let trials = k.min(p);
            for t in (0..size).map(|t| t as f64) {
                let mean = (k * p - t) / (n - t);
                let mut single = mean.ln();
                if mean > 1.0 {
                    single = single.max((trials - 1.0) * (trials / (trials - 1.0)).ln())
                        + (trials - 1.0) * (1.0 - mean / trials).ln();
                }
                let r = (p - 1.0) / p * (1.0 - (p - 1.0) / (n - t - 1.0));
                let subsets = 2.0 * ((n - t) / (k - t)).ln();
                product += subsets + single + ((k - t) / (k - t + t * r)).ln();
            }
            let closed =
                (2.0 * Log::falling(n, k) - Log::factorial(k) + row_by_row(n, p, k)).rounded_up();
            assert!((0.0..1e-4).contains(&(closed - product)), "({n}, {p}, {k})");
        }
    }
}

/// The values are from a separate implementation that adds up every term, with no margin.
#[test]
fn large_cells_match_an_independent_implementation() {
    for (ensemble, n, p, plain) in reference::<(Ensemble, usize, usize, f64)>("ensemble_bounds.csv")
    {
        let excess = bound(ensemble, n, p) - plain;
        let margin = 0.003 + 1e-12 * (n * n) as f64;
        assert!((-1e-6..margin).contains(&excess), "{ensemble} ({n}, {p})");
    }
}

#[test]
fn every_allowed_size_has_a_bound_and_no_other_does() {
    for ensemble in [Regular, Bernoulli, OutRegular] {
        for n in (1..=130).chain([1000, 10_000, 99_999, MAX_N]) {
            let overlaps = 1..=n.min(MAX_TASKS / n);
            let row: Vec<f64> = overlaps.map(|p| bound(ensemble, n, p)).collect();
            assert!(row.iter().all(|bound| (1.0..=n as f64).contains(bound)));
            // At P = 1, `bernoulli` leaves many inputs without a task.
            assert!(row[1..].is_sorted_by(|a, b| a >= b), "{ensemble}, N = {n}");
            assert!(row.len() < n || row[n - 1] == 1.0);
        }
        for (n, p) in [(0, 0), (5, 0), (5, 6), (MAX_BOUNDED_N + 1, 1)] {
            assert_eq!(ensemble_upper(ensemble, n, p), None);
        }
    }
    assert_eq!(ensemble_upper(Ensemble::Hub, 10, 3), None);
}
