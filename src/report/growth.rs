//! What a curve's brackets show of its growth.
//!
//! Each cell gives an interval that holds its true mean. A thing is *shown* if it is true of every
//! choice of values within those intervals.

use super::summary::displacement;
use super::{CellSummary, Fixed, Measure};
use crate::results::{Cell, Moments};
use serde::Serialize;

/// An interval reaches this many standard errors beyond a sample mean.
pub(super) const STANDARD_ERRORS: f64 = 3.0;
/// At a fixed density, smaller overlaps give networks of another kind, such as paths and cycles.
pub(super) const LEAST_OVERLAP: u32 = 5;
/// Growth is called linear only if its exponent is known to lie this close to 1.
const PRECISION: f64 = 0.1;

/// How a mean depends on N in large networks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Law {
    /// It stays the same, or levels off.
    Constant,
    /// Each doubling of N adds the same amount.
    Logarithmic,
    /// Each doubling of N multiplies it by the same factor, which is not 2.
    Power,
    /// It is proportional to N.
    Linear,
}

/// Which way a mean is shown to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trend {
    /// It is greater at the larger size.
    Rises,
    /// It is less.
    Falls,
    /// The two intervals overlap.
    Unshown,
}

/// How a mean changes over the largest sizes: the upper half of the curve, on a logarithmic scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Growth {
    /// The two values of N that are compared.
    pub between: [u32; 2],
    /// The change from the first to the second.
    pub trend: Trend,
    /// The least and greatest b for which a·N^b passes through both intervals.
    pub exponent: [f64; 2],
    /// The least and greatest gain for each doubling of N.
    pub gain: [f64; 2],
}

/// Where the true mean lies at one N.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    n: u32,
    low: f64,
    high: f64,
}

impl Interval {
    /// The cell must have a sample.
    pub fn of(summary: &CellSummary, fixed: Fixed) -> Interval {
        let Cell { ensemble, n, .. } = summary.cell;
        let count = f64::from(summary.statistics.sample_count);
        // A few samples can agree by chance, so one more is assumed, with about the largest
        // deviation that any ensemble shows.
        let error = |of: Moments| {
            let assumed = match summary.measure {
                Measure::Capacity => of.mean.sqrt() / 2.0,
                Measure::Effective => of.mean / 20.0,
            };
            let squares = ((count - 1.0) * of.std.powi(2)).max(0.0) + assumed.powi(2);
            f64::from(ensemble.is_random()) * STANDARD_ERRORS * squares.sqrt() / count
        };
        let (lower, upper) = summary
            .statistics
            .lower
            .zip(summary.statistics.upper)
            .expect("it has a sample");
        let least = summary.ensemble_lower_above(0.0).unwrap_or(0.0);
        let most = summary.ensemble_upper().unwrap_or(f64::INFINITY);
        let ends = [lower.mean - error(lower), upper.mean + error(upper)];
        let [low, high] = ends.map(|end| end.clamp(least, most));
        // A mean is at most inversely proportional to the density, which rounding P has moved.
        let share = match fixed {
            Fixed::Overlap(_) => 0.0,
            Fixed::Density(density) => displacement(summary.cell, density),
        };
        Interval {
            n,
            low: (1.0 - share) * low,
            high: (1.0 + share) * high,
        }
    }
}

/// The range of the slope of `scale`(mean) against log₂ N, from one interval to a later one.
fn slope([from, to]: [Interval; 2], scale: fn(f64) -> f64) -> [f64; 2] {
    let doublings = (f64::from(to.n) / f64::from(from.n)).log2();
    [
        scale(to.low) - scale(from.high),
        scale(to.high) - scale(from.low),
    ]
    .map(|rise| rise / doublings)
}

/// Whether the slope of `scale`(mean) is shown to rise or fall, from the first pair to the second.
fn bend([first, middle, last]: [Interval; 3], scale: fn(f64) -> f64) -> Trend {
    Trend::of(slope([first, middle], scale), slope([middle, last], scale))
}

impl Trend {
    fn of(before: [f64; 2], after: [f64; 2]) -> Trend {
        match () {
            // The slack keeps rounding from showing a change in exact values.
            _ if after[0] > before[1] + 1e-9 => Trend::Rises,
            _ if after[1] < before[0] - 1e-9 => Trend::Falls,
            _ => Trend::Unshown,
        }
    }
}

impl Growth {
    /// The growth of a curve that has at least two `sizes`, by rising N, and its law if they settle
    /// that. `interval` is asked for a few of their places.
    pub(super) fn of(
        sizes: &[u32],
        interval: impl Fn(usize) -> Interval,
    ) -> Option<(Growth, Option<Law>)> {
        let &[smallest, .., largest] = sizes else {
            return None;
        };
        let centre = f64::from(smallest) * f64::from(largest);
        let distance = |at: usize| (f64::from(sizes[at]).powi(2) / centre).ln().abs();
        let middle = (1..sizes.len() - 1).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let (first, middle, last) = (
            interval(0),
            middle.map(&interval),
            interval(sizes.len() - 1),
        );
        let from = middle.unwrap_or(first);
        let growth = Growth {
            between: [from.n, last.n],
            trend: Trend::of([from.low, from.high], [last.low, last.high]),
            exponent: slope([from, last], |mean| mean.max(f64::MIN_POSITIVE).log2()),
            gain: slope([from, last], |mean| mean),
        };
        Some((
            growth,
            middle.and_then(|middle| growth.law([first, middle, last])),
        ))
    }

    /// The exponent that ln N itself has between these sizes. Whatever is slower may be levelling off.
    fn of_logarithm(&self) -> f64 {
        let [from, to] = self.between.map(|n| f64::from(n).ln());
        (to / from).ln() / (to - from)
    }

    /// Whether it is shown to rise at least as fast as ln N.
    pub fn is_lasting(&self) -> bool {
        self.trend == Trend::Rises && self.exponent[0] >= self.of_logarithm()
    }

    /// Against log N, a logarithm is straight, and so is the logarithm of a power. No real curve is
    /// exactly either, so it takes the nearer one: √mean is straight halfway between the two.
    /// A curve that bends more than a straight mean² or 1/√mean would is too far from either.
    fn law(&self, sizes: [Interval; 3]) -> Option<Law> {
        use Trend::{Falls, Rises, Unshown};
        let [least, most] = self.exponent;
        let scales = [
            |mean| mean * mean,
            |mean| mean,
            f64::sqrt,
            f64::ln,
            |mean: f64| -1.0 / mean.sqrt(),
        ];
        let [squared, gain, root, exponent, inverse] = scales.map(|scale| bend(sizes, scale));
        if most.max(-least) < self.of_logarithm() {
            let is_level = matches!(
                (self.trend, gain),
                (Unshown, _) | (Rises, Falls) | (Falls, Rises)
            );
            return is_level.then_some(Law::Constant);
        }
        match (self.trend, gain, exponent) {
            (Unshown | Falls, ..) => None,
            _ if least >= 1.0 - PRECISION && most <= 1.0 + PRECISION => Some(Law::Linear),
            (_, _, Falls) if squared != Falls && (gain != Rises || root == Falls) => {
                Some(Law::Logarithmic)
            }
            (_, Rises, _)
                if most < 1.0 && inverse != Rises && (exponent != Falls || root == Rises) =>
            {
                Some(Law::Power)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_ranges_hold_the_truth_and_no_false_law_is_named(
            law in 0..4usize,
            (a, b) in (2.0..50.0f64, 0.2..0.85f64),
            width in prop::sample::select(&[0.0, 0.01, 0.1, 0.5][..]),
            slack in prop::collection::vec((0.0..1.0f64, 0.0..1.0f64), 3..9),
        ) {
            let truth = |n: u32| {
                let n = f64::from(n);
                [a, a * (n.ln() - b), a * n.powf(b), b * n][law]
            };
            let interval = |(power, (below, above)): (u32, &(f64, f64))| {
                let n = 4u32.pow(power);
                Interval { n, low: truth(n) * (1.0 - width * below), high: truth(n) * (1.0 + width * above) }
            };
            let intervals: Vec<_> = (4..).zip(&slack).map(interval).collect();
            let (growth, named) = Growth::of(&Vec::from_iter(intervals.iter().map(|one| one.n)), |at| intervals[at]).unwrap();
            let [from, to] = growth.between;
            let doublings = f64::from(to / from).log2();
            let holds = |[low, high]: [f64; 2], rise: f64| (low - 1e-9..=high + 1e-9).contains(&(rise / doublings));
            prop_assert!(holds(growth.gain, truth(to) - truth(from)));
            prop_assert!(holds(growth.exponent, (truth(to) / truth(from)).log2()));
            let law = [Law::Constant, Law::Logarithmic, Law::Power, Law::Linear][law];
            prop_assert!(named == Some(law) || named.is_none() && width > 0.0, "{named:?}");
        }
    }
}
