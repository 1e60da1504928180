//! The growth laws, and which of them a curve's brackets allow.
//!
//! Each cell gives an interval that depends on that cell alone, and a law is allowed if one of its
//! curves passes through every interval. So another cell can rule a law out, but never in.

use super::summary::displacement;
use super::{CellSummary, Fixed, Measure};
use crate::results::{Cell, Moments};
use serde::Serialize;

/// A law may miss a bracket by this many standard errors, and by its measure's [`Tolerance`].
pub(super) const STANDARD_ERRORS: f64 = 3.0;
/// At a fixed density, the laws describe networks with at least this overlap.
pub(super) const LEAST_OVERLAP: u32 = 5;
/// The exponents that count as a power. Nearer 0 or 1, a power would imitate the other laws.
const EXPONENTS: [f64; 2] = [1.0 / 3.0, 0.75];

/// How far a measure may stray from a law, which is smooth and describes large networks.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    /// As a share of its value.
    pub share: f64,
    /// The steps in which it rises. A law may miss by half of one.
    step: f64,
}

impl Tolerance {
    pub fn of(measure: Measure) -> Tolerance {
        let (share, step) = match measure {
            Measure::Capacity => (0.03, 1.0),
            Measure::Effective => (0.1, 0.0),
        };
        Tolerance { share, step }
    }
}

/// How capacity grows with N.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Law {
    /// It levels off at a.
    Constant,
    /// a + b·ln N, with a ≤ 0 so that it cannot be level.
    Logarithmic,
    /// a·N^b, with b from 1/3 to 3/4.
    Power,
    /// a·N. Capacity may have an offset of P tasks at fixed P, or of one task at fixed density.
    Linear,
}

/// A law that the brackets allow, with the range of each parameter that they allow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Fit {
    /// The law.
    pub law: Law,
    /// Its level, intercept or factor.
    pub a: [f64; 2],
    /// The slope of a logarithm, or the exponent of a power.
    pub b: Option<[f64; 2]>,
}

/// Where a curve must pass at one value of x.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub x: f64,
    low: f64,
    high: f64,
}

impl Interval {
    /// Where a law must pass at this cell's N. None if the cell is unfinished, or too small for
    /// any law to describe.
    pub fn of(summary: &CellSummary, fixed: Fixed) -> Option<Interval> {
        let Cell { ensemble, n, p } = summary.cell;
        let Tolerance { share, step } = Tolerance::of(summary.measure);
        let (is_large, share) = match fixed {
            Fixed::Overlap(_) => (n >= 2 * p, share),
            Fixed::Density(density) => (
                (LEAST_OVERLAP..n).contains(&p),
                share + displacement(summary.cell, density),
            ),
        };
        if !is_large || !summary.is_finished() {
            return None;
        }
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
        let (lower, upper) = (summary.statistics.lower?, summary.statistics.upper?);
        let bound = summary.ensemble_upper().unwrap_or(f64::INFINITY);
        let high = bound.min(upper.mean + error(upper));
        let low = high.min(lower.mean - error(lower));
        Some(Interval {
            x: n.into(),
            low: ((1.0 - share) * low - step / 2.0).max(0.0),
            high: (1.0 + share) * high + step / 2.0,
        })
    }
}

impl Law {
    /// Slowest first.
    pub const ALL: [Law; 4] = [Law::Constant, Law::Logarithmic, Law::Power, Law::Linear];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Law::Constant => "constant",
            Law::Logarithmic => "logarithmic",
            Law::Power => "power",
            Law::Linear => "linear",
        }
    }

    /// The curves of this law that pass through all `intervals`, if any does. There are at least
    /// two intervals, by increasing N.
    pub(super) fn fit(self, intervals: &[Interval], fixed: Fixed, measure: Measure) -> Option<Fit> {
        let step = Tolerance::of(measure).step;
        let straightened = |origin: Option<[f64; 2]>, x: fn(f64) -> f64, y: fn(f64) -> f64| {
            let origin = origin.map(|[low, high]| Interval { x: 0.0, low, high });
            let moved = intervals.iter().map(|one| Interval {
                x: x(one.x),
                low: y(one.low),
                high: y(one.high),
            });
            origin.into_iter().chain(moved).collect::<Vec<_>>()
        };
        let (a, b) = match self {
            Law::Constant => {
                // The ring's ⌊2N/(P+1)⌋ is still a share 1/P short of its limit, and rounded down.
                let limit = |one: &Interval| match fixed {
                    Fixed::Density(density) => {
                        one.high * (1.0 + 1.0 / (density * one.x)) + step / 2.0
                    }
                    Fixed::Overlap(_) => one.high,
                };
                let low = intervals.iter().map(|one| one.low).fold(0.0, f64::max);
                let high = intervals.iter().map(limit).fold(f64::INFINITY, f64::min);
                (non_empty([low, high])?, None)
            }
            Law::Logarithmic => {
                let line = straightened(Some([f64::NEG_INFINITY, 0.0]), f64::ln, |y| y);
                let b = non_empty(slopes(&line))?;
                (intercepts(&line, b), Some(b))
            }
            Law::Power => {
                let line = straightened(None, f64::ln, |y| y.max(f64::MIN_POSITIVE).ln());
                let [least, greatest] = slopes(&line);
                let b = non_empty([least.max(EXPONENTS[0]), greatest.min(EXPONENTS[1])])?;
                (intercepts(&line, b).map(f64::exp), Some(b))
            }
            Law::Linear => {
                let offset = step * fixed.value().max(1.0);
                let line = straightened(Some([-offset, offset]), |x| x, |y| y);
                (non_empty(slopes(&line))?, None)
            }
        };
        Some(Fit { law: self, a, b })
    }
}

fn non_empty(range: [f64; 2]) -> Option<[f64; 2]> {
    (range[0] <= range[1]).then_some(range)
}

/// The least and greatest slope of a line through all intervals. They cross if there is none.
fn slopes(intervals: &[Interval]) -> [f64; 2] {
    let mirror = |one: &Interval| Interval {
        x: one.x,
        low: -one.high,
        high: -one.low,
    };
    let mirrored: Vec<_> = intervals.iter().map(mirror).collect();
    [least_slope(intervals), -least_slope(&mirrored)]
}

/// The steepest line from the top of one interval to the bottom of a later one. Each pass finds the
/// pair that the current slope misses by most (Dinkelbach's method), so long curves stay quick.
fn least_slope(intervals: &[Interval]) -> f64 {
    let between = |from: &Interval, to: &Interval| (to.low - from.high) / (to.x - from.x);
    let last = intervals.len() - 1;
    let mut slope = between(&intervals[last - 1], &intervals[last]);
    loop {
        let room = |one: &Interval| one.high - slope * one.x;
        let (mut lowest, mut worst, mut steeper) = (&intervals[0], 0.0, slope);
        for one in &intervals[1..] {
            let miss = one.low - slope * one.x - room(lowest);
            if miss > worst {
                (worst, steeper) = (miss, between(lowest, one));
            }
            if room(one) < room(lowest) {
                lowest = one;
            }
        }
        if steeper <= slope {
            return slope;
        }
        slope = steeper;
    }
}

/// The range of intercepts of those lines, given the range of their slopes. No x is negative.
fn intercepts(intervals: &[Interval], [least, greatest]: [f64; 2]) -> [f64; 2] {
    let lows = intervals.iter().map(|one| one.low - greatest * one.x);
    let highs = intervals.iter().map(|one| one.high - least * one.x);
    [
        lows.fold(f64::NEG_INFINITY, f64::max),
        highs.fold(f64::INFINITY, f64::min),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_least_slope_is_that_of_the_steepest_pair(
            ends in prop::collection::vec((0.0..100.0f64, 0.0..30.0f64), 2..30),
        ) {
            let interval = |(x, &(low, width)): (u8, &(f64, f64))| {
                Interval { x: f64::from(x).sqrt(), low, high: low + width }
            };
            let all: Vec<_> = (0..).zip(&ends).map(interval).collect();
            let mut steepest = f64::NEG_INFINITY;
            for (index, to) in all.iter().enumerate() {
                for from in &all[..index] {
                    steepest = steepest.max((to.low - from.high) / (to.x - from.x));
                }
            }
            prop_assert!((least_slope(&all) - steepest).abs() < 1e-9);
        }

        #[test]
        fn the_true_law_and_its_parameter_are_never_excluded(
            law in 0..4usize,
            a in 2.0..50.0f64,
            b in 0.34..0.74f64,
            slack in prop::collection::vec((0.3..1.0f64, 1.001..5.0f64), 3..9),
        ) {
            let truth = |n: f64| [a, a * (n.ln() - b), a * n.powf(b), b * n][law];
            let interval = |(power, (below, above)): (i32, &(f64, f64))| {
                let x = 4f64.powi(power);
                Interval { x, low: below * truth(x), high: above * truth(x) }
            };
            let intervals: Vec<_> = (2..).zip(&slack).map(interval).collect();
            let fit = Law::ALL[law].fit(&intervals, Fixed::Density(0.5), Measure::Capacity).unwrap();
            prop_assert!((fit.a[0]..=fit.a[1]).contains(&[a, -a * b, a, b][law]));
            if let Some([low, high]) = fit.b {
                prop_assert!((low..=high).contains(&[a, b][law - 1]));
            }
        }
    }
}
