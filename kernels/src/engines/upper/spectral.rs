//! The spectral bound: if no eigenvalue of G exceeds μ, no k components spread more than μk.
//!
//! On a regular network μ is the square of the second singular value λ, and the bound is
//! N(λ + 1)/(P + λ). Lanczos iteration suggests μ; a Cholesky factorisation of μI − G proves it.

use super::cholesky::Symmetric;
use super::{Attempt, gram, lanczos, spread};

/// The factorisation takes n³/3 operations and 4n² bytes: about a second and 70 MB here.
const MOST_COMPONENTS: usize = 4096;
/// With [`MOST_COMPONENTS`], it keeps the entries of m·G below 2⁵³, where `f64` holds them exactly.
const MOST_ACROSS: usize = 1 << 16;
/// The estimate is from below, so it is raised by each of these in turn until it can be proved.
const MARGINS: [f64; 3] = [1.002, 1.02, 1.2];

pub(super) fn bound(attempt: &Attempt) -> Option<usize> {
    let (own, across) = spread::sides(attempt.network);
    if own.len() > MOST_COMPONENTS || across.len() > MOST_ACROSS {
        return None;
    }
    let (n, m) = (own.len() as f64, across.len() as f64);
    let squares: u64 = across.rows().map(|row| (row.len() as u64).pow(2)).sum();
    let tasks = attempt.network.task_count() as u64;
    let spread_of_all = (across.len() as u64 * squares - tasks * tasks) as f64 / m;
    // A set is k/n of the whole side, plus a vector of squared length k(n − k)/n.
    let most_spread = |eigenvalue: f64, k: f64| {
        let root = k / n * spread_of_all.sqrt() + (eigenvalue * k * (n - k) / n).sqrt();
        (root * root).min(eigenvalue * k)
    };
    let estimate = lanczos::largest_eigenvalue(attempt)?;
    for margin in MARGINS {
        let shift = (estimate * margin * m).ceil().max(1.0);
        let eigenvalue = shift * (1.0 + Symmetric::ROUNDING) / m;
        let claim = spread::bound(attempt.network, attempt.upper, |k| {
            most_spread(eigenvalue, k as f64)
        });
        if claim == attempt.upper {
            break;
        }
        let mut matrix = Symmetric::with_diagonal(own.len(), shift);
        gram::for_each_entry(
            attempt,
            #[inline(always)]
            |a, b, entry| *matrix.entry(a, b) -= entry as f64,
        )?;
        if matrix.factorises(attempt.simd, attempt.monitor) {
            return Some(claim);
        }
    }
    None
}
