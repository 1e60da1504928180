//! A proved upper bound on an ensemble's mean capacity. docs/algorithms/ensemble-bound.md has the
//! proof.
//!
//! Let B(k) be at least the expected number of independent sets of k tasks. By Markov's inequality,
//! Pr[capacity ≥ k] ≤ min(1, B(k)), and the mean capacity is the sum of these chances over k ≥ 1.

mod logarithm;
mod sets;
#[cfg(test)]
mod tests;

use super::{Ensemble, check_size};
use sets::ExpectedSets;

/// The bound is rounded up to a whole number of these parts of a task.
const PARTS: f64 = 1000.0;

/// A proved upper bound on the mean capacity of the ensemble's networks, rounded up to three
/// decimals. It bounds no single network. Only `regular`, `bernoulli` and `out-regular` have one,
/// at the sizes that [`check_size`] allows. It takes microseconds.
///
/// ```
/// use stroop_core::ensemble::{Ensemble, ensemble_upper};
///
/// let bound = ensemble_upper(Ensemble::Regular, 10_000, 100).unwrap();
/// assert_eq!(bound.floor(), 762.0);
/// assert_eq!(ensemble_upper(Ensemble::Ring, 10_000, 100), None);
/// ```
pub fn ensemble_upper(ensemble: Ensemble, n: usize, p: usize) -> Option<f64> {
    check_size(n, p).ok()?;
    let sets = ExpectedSets::new(ensemble, n, p)?;
    let Some((first, mut log)) = first_unlikely(&sets, rough_capacity(n, p)) else {
        return Some(sets.largest as f64);
    };
    let (mut k, mut chance, mut tail) = (first, 1.0_f64, 0.0);
    loop {
        chance = chance.min(libm::exp(log));
        tail += chance;
        // No larger size is more likely than this one.
        let rest = (sets.largest - k) as f64 * chance;
        if rest < 0.5 / PARTS {
            // The slack exceeds the rounding of the exponentials, the sum and the last division.
            let parts = ((tail + rest + 1e-9) * PARTS).ceil();
            let bound = ((first - 1) as f64 * PARTS + parts) / PARTS;
            return Some(bound.min(sets.largest as f64));
        }
        k += 1;
        log = sets.log_bound(k);
    }
}

/// Where to start looking for the size at which B falls through 1.
fn rough_capacity(n: usize, p: usize) -> f64 {
    let log_overlap = libm::log(p as f64);
    let exponent = 0.8 + 2.0 * log_overlap - libm::log1p(log_overlap);
    1.0 + exponent / -libm::log1p(-(p as f64) / n as f64)
}

/// The size k at which B falls below 1, with ln B(k). The proof holds for any k, so this search
/// affects only how tight the bound is. It uses the secant method on ln B(k) / k, which is nearly
/// straight.
fn first_unlikely(sets: &ExpectedSets, guess: f64) -> Option<(usize, f64)> {
    let (mut low, mut high, mut found) = (0, sets.largest + 1, None);
    let (mut trial, mut previous) = (guess, None);
    while high - low > 1 {
        let k = (trial as usize).clamp(low + 1, high - 1);
        let log = sets.log_bound(k);
        if log < 0.0 {
            (high, found) = (k, Some((k, log)));
        } else {
            low = k;
        }
        let (x, y) = (k as f64, log / k as f64);
        trial = match previous.replace((x, y)) {
            Some((last_x, last_y)) => x - y * (x - last_x) / (y - last_y),
            None => x,
        };
    }
    found
}
