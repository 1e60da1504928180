//! How unevenly the chosen components must feed the other side.
//!
//! Let k chosen components, with degrees that sum to D, send cⱼ edges to each of the m components
//! across. Their *spread* is Σ (cⱼ − D/m)². Their k partners have cⱼ = 1, far below the mean, and
//! the rest must make up for it, so the spread is at least k(D − m)² / (m(m − k)). A network in
//! which no k components spread that much has no k independent tasks.

use super::counting::sorted_degrees;
use crate::{Network, Side};

/// Covers the rounding in the few operations on positive numbers that give each side of the test.
const ROUNDING: f64 = 1e-9;

/// The smaller side, whose sets are examined, and the side across from it.
pub(super) fn sides(network: &Network) -> (&Side, &Side) {
    let [inputs, outputs] = network.sides();
    if inputs.len() <= outputs.len() {
        (inputs, outputs)
    } else {
        (outputs, inputs)
    }
}

/// A bound of at most `upper`, given that no k components spread more than `most_spread(k)`.
pub(super) fn bound(network: &Network, upper: usize, most_spread: impl Fn(usize) -> f64) -> usize {
    let (own, across) = sides(network);
    let degrees = sorted_degrees(own);
    let m = across.len();
    let refuted = |k: usize| {
        let surplus = degrees[..k].iter().sum::<usize>().saturating_sub(m) as f64;
        let needed = k as f64 * surplus * surplus;
        needed > m as f64 * (m - k) as f64 * most_spread(k) * (1.0 + ROUNDING)
    };
    // Part of an independent set is independent, so any refuted k refutes all above it.
    let (mut open, mut upper) = (0, upper);
    while open < upper {
        let k = (open + upper).div_ceil(2);
        if refuted(k) {
            upper = k - 1;
        } else {
            open = k;
        }
    }
    upper
}
