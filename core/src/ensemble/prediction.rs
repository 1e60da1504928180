//! The first-moment estimate of capacity: the largest k with more than one independent k-set
//! expected.

use super::Ensemble;
use libm::lgamma;
use std::f64::consts::TAU;

/// An estimate, never a bound, of the capacity of a typical network. Only `regular` and
/// `bernoulli` have one, and only for 1 ≤ P ≤ N.
///
/// ```
/// use stroop_core::ensemble::{Ensemble, predicted};
///
/// assert_eq!(predicted(Ensemble::Regular, 1000, 100), Some(73.0));
/// ```
pub fn predicted(ensemble: Ensemble, n: usize, p: usize) -> Option<f64> {
    if p == 0 || p > n {
        return None;
    }
    let (size, overlap) = (n as f64, p as f64);
    let capacity = match ensemble {
        Ensemble::Regular if p == 1 => n,
        Ensemble::Regular => {
            // Beyond either limit, the chosen components have more tasks than there is room for.
            let most = (size * overlap / (2.0 * overlap - 1.0)) as usize;
            let log_chance_of_regularity =
                size * log_choose(size, overlap) - log_choose(size * size, size * overlap);
            last_positive(most.min(n - p + 1), |k| {
                log_regular_sets(size, overlap, k) - log_chance_of_regularity
            })
        }
        Ensemble::Bernoulli => {
            let density = overlap / size;
            last_positive(n, |k| {
                log_matchings(size, k) + k * density.ln() + k * (k - 1.0) * (-density).ln_1p()
            })
        }
        _ => return None,
    };
    Some(capacity as f64)
}

/// The largest k in `1..=most` at which the concave `log_count` is positive, or 1.
fn last_positive(most: usize, log_count: impl Fn(f64) -> f64) -> usize {
    let (mut low, mut high) = (1, most + 1);
    while high - low > 1 {
        // Doubling from below keeps to small k in dense networks, where each trial is cheap.
        let trial = (4 * low).min(low.midpoint(high));
        if log_count(trial as f64) > 0.0 {
            low = trial;
        } else {
            high = trial;
        }
    }
    low
}

fn log_choose(n: f64, k: f64) -> f64 {
    lgamma(n + 1.0) - lgamma(k + 1.0) - lgamma(n - k + 1.0)
}

/// The ways to choose k inputs and k outputs, and to pair them.
fn log_matchings(n: f64, k: f64) -> f64 {
    2.0 * log_choose(n, k) + lgamma(k + 1.0)
}

/// The expected number of independent k-sets, times the chance that a matrix with N·P ones has
/// row sums P. Row and column constraints are treated as independent.
fn log_regular_sets(n: f64, p: f64, k: f64) -> f64 {
    let rest = n - k;
    let crossing = k * (p - 1.0);
    let untouched = n * p - k * (2.0 * p - 1.0);
    if untouched > rest * rest {
        return f64::NEG_INFINITY;
    }
    let row = FreeRow { k, rest, p };
    let log_rows = k * log_choose(rest, p - 1.0) + row.log_coefficient(crossing / rest);
    log_matchings(n, k) + 2.0 * (log_rows - log_choose(k * rest, crossing))
        - log_choose(rest * rest, untouched)
        - n * log_choose(n, p)
}

/// The row of an input outside the set, as the polynomial Σⱼ C(k,j) C(rest,P−j) xʲ, where j counts
/// its tasks into the set's k outputs.
struct FreeRow {
    k: f64,
    rest: f64,
    p: f64,
}

impl FreeRow {
    /// The coefficient of x^(rest·mean) in the polynomial's `rest`-th power, by a saddle point.
    fn log_coefficient(&self, mean: f64) -> f64 {
        let FreeRow { k, rest, p } = *self;
        let centre = mean.round();
        let log_central = log_choose(k, centre) + log_choose(rest, p - centre);
        if mean <= (p - rest).max(0.0) || mean >= k.min(p) {
            return rest * log_central;
        }
        // Newton's method on ln x, from the odds ratio of the expected two-by-two table.
        let mut log_x = (mean * (rest - p + mean) / ((k - mean) * (p - mean))).ln();
        let mut estimate = 0.0;
        for _ in 0..50 {
            let [total, first, second] = self.moments(centre, log_x.exp());
            let shift = first / total;
            let variance = second / total - shift * shift;
            estimate = rest * (log_central + total.ln() + (centre - mean) * log_x)
                - 0.5 * (TAU * rest * variance).ln();
            let step = (mean - centre - shift) / variance;
            if step.abs() < 1e-6 {
                break;
            }
            log_x += step.clamp(-1.0, 1.0);
        }
        estimate
    }

    /// The sums of the polynomial's terms times (j − centre)⁰, ¹ and ², over the central term.
    fn moments(&self, centre: f64, x: f64) -> [f64; 3] {
        const NEGLIGIBLE: f64 = 1e-16;
        let FreeRow { k, rest, p } = *self;
        // Term j+1 over term j is rise(j) / fall(j+1). Each is zero at its end of the range.
        let rise = |j: f64| x * (k - j) * (p - j);
        let fall = |j: f64| j * (rest - p + j);
        let mut sums = [1.0, 0.0, 0.0];
        for direction in [1.0, -1.0] {
            let (mut term, mut j) = (1.0, centre);
            while term > NEGLIGIBLE {
                term *= if direction > 0.0 {
                    rise(j) / fall(j + 1.0)
                } else {
                    fall(j) / rise(j - 1.0)
                };
                j += direction;
                sums[0] += term;
                sums[1] += term * (j - centre);
                sums[2] += term * (j - centre) * (j - centre);
            }
        }
        sums
    }
}
