//! The upper bound.
//!
//! Let B(k) be at least the expected number of independent sets of k tasks. By Markov's inequality,
//! Pr[capacity ≥ k] ≤ min(1, B(k)).

use super::sets::ExpectedSets;
use super::{PARTS, check_bounded_size};
use crate::ensemble::Ensemble;

/// A proved upper bound on the mean capacity of the ensemble's networks, rounded up to three
/// decimals. It bounds no single network. Only `regular`, `bernoulli` and `out-regular` have one,
/// for N up to 10¹², and `deep` has that of its first layer. It takes microseconds.
///
/// ```
/// use stroop_core::ensemble::{Ensemble, ensemble_upper};
///
/// let bound = ensemble_upper(Ensemble::Regular, 10_000, 100).unwrap();
/// assert_eq!(bound.floor(), 762.0);
/// assert_eq!(ensemble_upper(Ensemble::Ring, 10_000, 100), None);
/// ```
pub fn ensemble_upper(ensemble: Ensemble, n: usize, p: usize) -> Option<f64> {
    check_bounded_size(n, p).ok()?;
    let sets = ExpectedSets::new(ensemble.of_layers(), n, p)?;
    let Some((first, mut log)) = first_unlikely(&sets) else {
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

/// The size k at which B falls below 1, with ln B(k). The proof holds for any k, so this search
/// affects only how tight the bound is. It uses the secant method on ln B(k) / k, which is nearly
/// straight.
pub(super) fn first_unlikely(sets: &ExpectedSets) -> Option<(usize, f64)> {
    let (mut low, mut high, mut found) = (0, sets.largest + 1, None);
    let (mut trial, mut previous) = (sets.rough_capacity(), None);
    let mut secant_steps = 0..16;
    while high - low > 1 {
        // In huge networks, rounding can keep the secants from closing in.
        let k = match secant_steps.next() {
            Some(_) => (trial as usize).clamp(low + 1, high - 1),
            None => low.midpoint(high),
        };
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
