//! The lower bound against complete enumeration, the plain triple sum, and exact sample means.

use super::logarithm::Log;
use super::second_moment::SecondMoment;
use super::{MAX_BOUNDED_N, ensemble_lower, ensemble_lower_above, ensemble_upper};
use crate::ensemble::Ensemble::{Bernoulli, OutRegular, Regular};
use crate::ensemble::sample;
use crate::kernels::{Monitor, Settings, solve};

fn lower(n: usize, p: usize) -> f64 {
    ensemble_lower(Bernoulli, n, p).unwrap()
}

/// The independent sets of each size in an n × n matrix, whose rows are runs of n bits.
fn sets_by_size(n: usize, matrix: u32) -> Vec<f64> {
    let mut counts = vec![0.0; n + 1];
    for (inputs, outputs) in (0..1u32 << n).flat_map(|a| (0..1u32 << n).map(move |b| (a, b))) {
        let rows = (0..n).filter(|at| inputs >> at & 1 == 1);
        let rows: Vec<_> = rows.map(|at| matrix >> (n * at) & outputs).collect();
        let is_permutation = rows.iter().all(|row| row.is_power_of_two())
            && rows.iter().fold(0, |all, row| all | row) == outputs
            && rows.len() == outputs.count_ones() as usize;
        counts[rows.len()] += f64::from(is_permutation);
    }
    counts
}

#[test]
fn the_moments_and_the_mean_agree_with_every_small_matrix() {
    for n in 2..=4 {
        let matrices =
            (0..1u32 << (n * n)).map(|matrix| (matrix.count_ones(), sets_by_size(n, matrix)));
        let matrices: Vec<_> = matrices.collect();
        for p in 1..n {
            let q = p as f64 / n as f64;
            let mean = |value: &dyn Fn(f64, &[f64]) -> f64| -> f64 {
                let chance = |ones: f64| q.powf(ones) * (1.0 - q).powf((n * n) as f64 - ones);
                let term = |(ones, counts): &(u32, Vec<f64>)| {
                    chance((*ones).into()) * value((*ones).into(), counts)
                };
                matrices.iter().map(term).sum()
            };
            for (k, tilt) in (1..=n).flat_map(|k| [-0.4, 0.0, 0.3].map(|tilt: f64| (k, tilt))) {
                let [first, second] = [1, 2].map(|power| {
                    mean(&|ones, counts| (counts[k] * (tilt * ones).exp()).powi(power))
                });
                let (found, exact) = (
                    SecondMoment::new(n, p, n).tilted_chance(k, tilt),
                    first * first / second,
                );
                assert!(
                    (exact - 1e-6..=exact).contains(&found),
                    "({n}, {p}, {k}, {tilt}): {found}"
                );
            }
            let capacity =
                mean(&|_, counts| counts.iter().rposition(|&count| count > 0.0).unwrap() as f64);
            assert!(
                (0.6 * capacity..=capacity).contains(&lower(n, p)),
                "({n}, {p})"
            );
        }
    }
}

/// E[X]² / E[X²] as the proof states it, with no term left out.
fn plain_chance(n: f64, q: f64, k: usize) -> f64 {
    let log = |x: f64| libm::lgamma(x + 1.0);
    let choose = |n: f64, k: f64| {
        (0..k as usize)
            .map(|i| (n - i as f64).max(0.0).ln())
            .sum::<f64>()
            - log(k)
    };
    let size = k as f64;
    let first =
        2.0 * choose(n, size) + log(size) + size * q.ln() + size * (size - 1.0) * (-q).ln_1p();
    let others: Vec<_> = (0..=k)
        .map(|a| choose(n - size, (k - a) as f64) + log((k - a) as f64))
        .collect();
    let mut sum = 0.0;
    for c in 0..=k {
        for (a, b) in (c..=k).flat_map(|a| (c..=k + c - a).map(move |b| (a, b))) {
            let [shared, s, t, r] = [c, a - c, b - c, k + c - a - b].map(|count| log(count as f64));
            let (present, places) = ((k - c) as f64, (k * k - a * b) as f64);
            let ways = log(size) - shared - s - t - 2.0 * r + others[a] + others[b];
            sum += (ways + present * q.ln() + (places - present) * (-q).ln_1p() - first).exp();
        }
    }
    1.0 / sum
}

#[test]
fn the_terms_that_are_left_out_are_bounded_closely() {
    for (n, p, k) in [
        (30, 3, 12),
        (20, 1, 12),
        (1000, 100, 60),
        (1000, 500, 17),
        (10_000, 1000, 117),
        (1 << 39, 1 << 38, 72),
    ] {
        let share = SecondMoment::new(n, p, k).tilted_chance(k, 0.0)
            / plain_chance(n as f64, p as f64 / n as f64, k);
        assert!(
            (0.999..=1.0 + 1e-10).contains(&share),
            "({n}, {p}, {k}): {share}"
        );
    }
}

#[test]
fn it_lies_below_exact_sample_means() {
    const SAMPLES: u64 = 200;
    for (n, p) in [(8, 1), (12, 6), (20, 2), (30, 15), (40, 30), (60, 54)] {
        let capacity = |index| {
            let network = sample(Bernoulli, n, p, 5, index).unwrap();
            let solution = solve(&network, &Settings::default(), &Monitor::default());
            assert_eq!(solution.lower(), solution.upper);
            solution.upper as f64
        };
        let capacities: Vec<_> = (0..SAMPLES).map(capacity).collect();
        let mean = capacities.iter().sum::<f64>() / SAMPLES as f64;
        let squares: f64 = capacities.iter().map(|one| (one - mean).powi(2)).sum();
        let error = squares.sqrt() / SAMPLES as f64;
        assert!(
            (0.4 * mean..=mean + 3.0 * error).contains(&lower(n, p)),
            "({n}, {p})"
        );
    }
}

#[test]
fn the_bounds_meet_at_a_fixed_density_and_never_cross() {
    for (n, least, most) in [
        (10_000, 116.6, 117.11),
        (1_000_000, 199.995, 200.005),
        (MAX_BOUNDED_N, 454.1, 454.3),
    ] {
        let upper = ensemble_upper(Bernoulli, n, n / 10).unwrap();
        assert!(least <= lower(n, n / 10) && upper <= most, "{n}");
        for ensemble in [Regular, OutRegular] {
            assert!((ensemble_upper(ensemble, n, n / 10).unwrap() - upper).abs() < 1.0);
        }
    }
    let sizes = (1..=40).flat_map(|n| (1..=n).map(move |p| (n, p)));
    for (n, p) in sizes.chain([(MAX_BOUNDED_N, MAX_BOUNDED_N - 1), (2000, 1)]) {
        let bound = lower(n, p);
        assert!(
            bound > 0.0 && Some(bound) <= ensemble_upper(Bernoulli, n, p),
            "({n}, {p})"
        );
        let above = |floor| ensemble_lower_above(Bernoulli, n, p, floor);
        assert_eq!(
            [above(bound - 0.01), above(bound)],
            [Some(bound), None],
            "({n}, {p})"
        );
    }
    assert_eq!(ensemble_lower(Bernoulli, 1_000_000, 3), None);
    assert_eq!(
        ensemble_lower(Bernoulli, MAX_BOUNDED_N + 1, MAX_BOUNDED_N),
        None
    );
}

#[test]
fn a_falling_factorial_keeps_its_digits_at_any_size() {
    for (x, count) in [(2e4, 1e4), (1e6 + 0.5, 300.0), (1e12, 1000.0)] {
        let plain: f64 = (0..count as u32).map(|i| (x - f64::from(i)).ln()).sum();
        let excess = Log::falling(x, count).rounded_up() - plain;
        assert!((0.0..1e-8).contains(&excess), "{x}: {excess}");
    }
}
