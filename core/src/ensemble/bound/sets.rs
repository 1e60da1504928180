//! B(k), a bound on the expected number of independent sets of k tasks, for each ensemble.

use super::logarithm::Log;
use crate::ensemble::Ensemble;

/// The function B of one cell.
pub struct ExpectedSets {
    /// No network of the cell has a larger capacity.
    pub largest: usize,
    n: f64,
    p: f64,
    formula: Formula,
}

/// Each formula holds the logarithms that do not depend on k.
enum Formula {
    /// Every network is N separate tasks.
    Separate,
    /// `pairings` is at most the number of pairings of stubs in which no task repeats.
    Regular {
        pairings: Log,
    },
    /// The chances that a task is present and absent.
    Bernoulli {
        present: Log,
        absent: Log,
    },
    OutRegular,
}

impl ExpectedSets {
    /// None if the ensemble has no theorem. The size must have been checked.
    pub fn new(ensemble: Ensemble, n: usize, p: usize) -> Option<ExpectedSets> {
        let (size, overlap) = (n as f64, p as f64);
        let chances = || {
            // At P = N no formula counts an absent task.
            let absent = if p < n { size - overlap } else { size };
            (Log::of(overlap / size), Log::of(absent / size))
        };
        let (largest, formula) = match ensemble {
            Ensemble::Regular | Ensemble::OutRegular if p == 1 => (n, Formula::Separate),
            Ensemble::Regular => {
                let (present, absent) = chances();
                let per_input = 2.0 * Log::falling(size, overlap)
                    + overlap * present
                    + (size - overlap) * absent;
                let pairings = size * per_input;
                let by_tasks = n as u128 * p as u128 / (2 * p - 1) as u128;
                let largest = (by_tasks as usize).min(n - p + 1);
                (largest, Formula::Regular { pairings })
            }
            Ensemble::OutRegular => (n - p + 1, Formula::OutRegular),
            Ensemble::Bernoulli => {
                let (present, absent) = chances();
                let largest = if p < n { n } else { 1 };
                (largest, Formula::Bernoulli { present, absent })
            }
            _ => return None,
        };
        Some(ExpectedSets {
            largest,
            n: size,
            p: overlap,
            formula,
        })
    }

    /// About where B falls through 1.
    pub fn rough_capacity(&self) -> f64 {
        let log_overlap = libm::log(self.p);
        let exponent = 0.8 + 2.0 * log_overlap - libm::log1p(log_overlap);
        1.0 + exponent / -libm::log1p(-self.p / self.n)
    }

    /// ln B(k), rounded up, for k from 1 to `largest`.
    pub fn log_bound(&self, k: usize) -> f64 {
        let (n, p, k) = (self.n, self.p, k as f64);
        let matchings = || 2.0 * Log::falling(n, k) - Log::factorial(k);
        match self.formula {
            Formula::Separate => Log::choose(n, k).rounded_up(),
            Formula::Regular { pairings } => {
                let matchings = matchings();
                let by_rows = matchings + row_by_row(n, p, k);
                let by_pairing = matchings + independent_pairings(n, p, k) - pairings;
                by_rows.rounded_up().min(by_pairing.rounded_up())
            }
            Formula::Bernoulli { present, absent } => {
                (matchings() + k * present + k * (k - 1.0) * absent).rounded_up()
            }
            Formula::OutRegular => out_regular(n, p, k).rounded_up(),
        }
    }
}

/// Bounds the chance that k given tasks are present and independent in `regular`, for P ≥ 2.
///
/// The proof gives a product over the rows t = 0 … k−1. Every factor is a ratio of polynomials in
/// t with real roots, so the product is a ratio of falling factorials, whose cost does not grow
/// with k.
pub fn row_by_row(n: f64, p: f64, k: f64) -> Log {
    let ones = k * p;
    // Row t expects μ = (kP − t) / (N − t) ones in the block. This is their product from `first`.
    let means =
        |first: f64| Log::falling(ones - first, k - first) - Log::falling(n - first, k - first);
    let single_ones = if ones <= n {
        means(0.0)
    } else {
        let trials = k.min(p);
        let others = trials - 1.0;
        let ratio = Log::of(trials / others);
        // μ rises with t, so (trials / others)^others exceeds it in the first rows only.
        let level = libm::exp(others * libm::log1p(1.0 / others));
        let rows_below = ((level * n - ones) / (level - 1.0)).ceil().clamp(0.0, k);
        let misses = Log::falling((trials * n - ones) / others, k) - Log::falling(n, k);
        others * (misses - (k - rows_below) * ratio) + means(rows_below)
    };
    // k − t + t·r = (small − t)(large − t) / (P (N − 1 − t)).
    let (rest, square) = (n - 1.0, (p - 1.0) * (p - 1.0));
    let discriminant = (ones - rest) * (ones - rest) + square * (2.0 * (ones + rest) + square);
    let large = (ones + rest + square + discriminant.sqrt()) / 2.0;
    let small = ones * rest / large;
    single_ones + k * Log::of(p) + Log::falling(rest, k)
        - Log::falling(small, k)
        - Log::falling(large, k)
}

/// The pairings of stubs in which k given tasks are present and independent.
fn independent_pairings(n: f64, p: f64, k: f64) -> Log {
    let outside = (n - k) * p;
    2.0 * (k * Log::of(p) + Log::factorial(outside)) - Log::factorial(outside - k * (p - 1.0))
}

/// The expected number of sets in `out-regular`, for P ≥ 2: a sum over the number j of inputs that
/// take their own output. Its terms are log-concave, so only those near the largest are added up.
fn out_regular(n: f64, p: f64, k: f64) -> Log {
    let (spare, odds) = (n - 2.0 * k, (n - k) / (p - 1.0));
    // Term j+1 over term j is rise(j) / fall(j+1). Each is zero at its end of the range.
    let rise = |j: f64| odds * (k - j);
    let fall = |j: f64| j * (spare + j);
    let half = (spare + odds) / 2.0;
    let peak = ((half * half + odds * (k + 1.0)).sqrt() - half).floor();
    let peak = peak.clamp((-spare).max(0.0), k);
    let above = sum_of_products(|i| rise(peak + i) / fall(peak + i + 1.0));
    let below = sum_of_products(|i| fall(peak - i) / rise(peak - i - 1.0));
    // The chance of avoiding k − 1 outputs is symmetric in k and P, and fewer factors round less.
    let (fewer, more) = (k.min(p), k.max(p));
    let own = Log::falling(n - more, fewer - 1.0) - Log::falling(n - 1.0, fewer - 1.0);
    let ways = Log::falling(n, 2.0 * k - peak) - Log::factorial(peak) - Log::factorial(k - peak);
    ways + k * own - (k - peak) * Log::of(odds) + Log::of(1.0 + above + below)
}

/// Bounds r(0) + r(0) r(1) + …, for ratios r that fall to zero.
fn sum_of_products(ratio: impl Fn(f64) -> f64) -> f64 {
    let (mut sum, mut term, mut i) = (0.0, 1.0, 0.0);
    loop {
        let ratio = ratio(i);
        term *= ratio;
        if term < 1e-3 && ratio < 1.0 {
            // The remaining terms fall at least as fast as a geometric series.
            return sum + term / (1.0 - ratio);
        }
        sum += term;
        i += 1.0;
    }
}
