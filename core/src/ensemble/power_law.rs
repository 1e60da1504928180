//! Networks whose degrees follow a power law (Chung and Lu 2002).
//!
//! Input i and output i each have the weight w(i) = (i+1)^(−1/(exponent−1)). Task (i, j) is present
//! with probability min(1, c·w(i)·w(j)), where c makes the expected number of tasks N·P. Unlike the
//! system's, `libm`'s powers and logarithms round the same way everywhere.

use crate::ensemble::square;
use crate::kernels::Network;
use crate::kernels::random::Stream;

/// The exponent τ of a power law, in which the share of components with d tasks falls as d^−τ.
// The bits of positive numbers are in the same order as the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Exponent(u64);

impl Exponent {
    /// The smallest exponent. Nearer to 1, products of weights would leave the range of `f64`.
    pub const MIN: f64 = 1.1;
    /// The largest exponent, at which the weights are already almost equal.
    pub const MAX: f64 = 100.0;

    /// The exponent, if it lies from [`Exponent::MIN`] to [`Exponent::MAX`].
    pub fn new(value: f64) -> Option<Exponent> {
        let is_allowed = (Exponent::MIN..=Exponent::MAX).contains(&value);
        is_allowed.then_some(Exponent(value.to_bits()))
    }

    /// Its value.
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

pub fn sample(n: usize, p: usize, exponent: Exponent, stream: &mut Stream) -> Network {
    if p == n {
        return square(n, (0..n).map(|_| 0..n as u32));
    }
    let power = 1.0 / (1.0 - exponent.get());
    let weights: Vec<f64> = (1..=n).map(|rank| libm::pow(rank as f64, power)).collect();
    let scale = scale(&weights, (n * p) as f64);
    let rows = weights.iter();
    square(n, rows.map(|own| row(scale * own, &weights, stream)))
}

/// The c at which `tasks` are expected. Their expected number is concave and piecewise linear in c,
/// so Newton's method climbs to it from below and then stops.
fn scale(weights: &[f64], tasks: f64) -> f64 {
    let mut tails = vec![0.0; weights.len() + 1];
    for (place, weight) in weights.iter().enumerate().rev() {
        tails[place] = tails[place + 1] + weight;
    }
    let mut scale = 0.0;
    loop {
        let (mut certain, mut slope, mut certain_in_row) = (0, 0.0, weights.len());
        for own in weights {
            while certain_in_row > 0 && scale * own * weights[certain_in_row - 1] < 1.0 {
                certain_in_row -= 1;
            }
            certain += certain_in_row;
            slope += own * tails[certain_in_row];
        }
        let next = (tasks - certain as f64) / slope;
        if next <= scale {
            return scale;
        }
        scale = next;
    }
}

/// Chances fall along a row. So it skips ahead as if they stayed level, and then corrects for the
/// fall by rejection (Miller and Hagberg 2011). The time follows the number of tasks.
fn row(factor: f64, weights: &[f64], stream: &mut Stream) -> Vec<u32> {
    let (mut row, mut output, mut bound) = (Vec::new(), 0usize, factor.min(1.0));
    loop {
        // Where most outputs are chosen, trying each costs less than the logarithms of a skip.
        if bound > 0.2 {
            bound = 1.0;
        } else {
            let gap = libm::log(1.0 - stream.unit()) / libm::log1p(-bound);
            output = output.saturating_add(gap as usize);
        }
        let Some(weight) = weights.get(output) else {
            return row;
        };
        let chance = (factor * weight).min(1.0);
        if stream.unit() * bound < chance {
            row.push(output as u32);
        }
        (output, bound) = (output + 1, chance);
    }
}
