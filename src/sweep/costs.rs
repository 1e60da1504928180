//! The one model of what a sample costs: the solver's guess from its cell's shape, corrected by the
//! samples that have been timed.
//!
//! A cell that has not been timed takes its correction from timed cells nearby, by inverse-distance
//! weighting of logarithms. `plan` times a pilot, and a sweep's scheduler learns as it goes.

use crate::ensemble::Ensemble;
use crate::results::Cell;
use std::collections::BTreeMap;

/// The timed cells on either side of a cell, in order of N and P, that it may learn from.
const NEIGHBOURS: usize = 24;

/// What some samples of one cell took in all.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    pub seconds: f64,
    /// What the solver guessed for the same work.
    pub guessed_seconds: f64,
    /// The part of `seconds` in long searches, which can be shared, saved and resumed.
    pub search_seconds: f64,
    /// For the worst of them: 0 if it was exact, ½ if only just, and 1 if it was not.
    pub risk: f64,
}

/// What is expected of a sample.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expected {
    /// Its time, over the solver's guess.
    pub correction: f64,
    /// The share of that time in long searches.
    pub search_share: f64,
    /// From 0, if it will be exact, to 1.
    pub risk: f64,
    /// The squared distance to the nearest cell that was timed: infinite if there is none.
    pub distance: f64,
}

/// Cells of different kinds are solved by different means, and say nothing of each other.
type Kind = (Ensemble, u32, bool);

struct Timed {
    total: Timing,
    position: [f64; 2],
    /// The log of the correction, the search's share and the risk, which vary smoothly over the grid.
    smooth: [f64; 3],
}

#[derive(Default)]
pub(crate) struct Costs {
    timed: BTreeMap<(Kind, Cell), Timed>,
}

impl Costs {
    pub fn record(&mut self, cell: Cell, timing: Timing) {
        let new = || Timed {
            total: Timing::default(),
            position: position(cell),
            smooth: [0.0; 3],
        };
        let Timed { total, smooth, .. } = self.timed.entry((kind(cell), cell)).or_insert_with(new);
        total.seconds += timing.seconds.max(1e-7);
        total.guessed_seconds += timing.guessed_seconds;
        total.search_seconds += timing.search_seconds;
        total.risk = total.risk.max(timing.risk);
        let correction = total.seconds / total.guessed_seconds;
        *smooth = [
            correction.ln(),
            total.search_seconds / total.seconds,
            total.risk,
        ];
    }

    pub fn expected(&self, cell: Cell) -> Expected {
        let (key, [x, y]) = ((kind(cell), cell), position(cell));
        let is_alike = |((kind, _), _): &(&(Kind, Cell), _)| *kind == key.0;
        let before = self.timed.range(..key).rev().take(NEIGHBOURS);
        let after = self.timed.range(key..).take(NEIGHBOURS);
        let (mut sums, mut weights, mut nearest) = ([0.0; 3], f64::MIN_POSITIVE, f64::INFINITY);
        for (_, timed) in before.chain(after).filter(is_alike) {
            let distance = (timed.position[0] - x).powi(2) + (timed.position[1] - y).powi(2);
            // The cell's own timing outweighs all others.
            let weight = distance.max(1e-30).powi(-3);
            sums = std::array::from_fn(|quantity| sums[quantity] + weight * timed.smooth[quantity]);
            (weights, nearest) = (weights + weight, nearest.min(distance));
        }
        let [log_correction, search_share, risk] = sums.map(|sum| sum / weights);
        Expected {
            correction: log_correction.exp(),
            search_share,
            risk,
            distance: nearest,
        }
    }
}

fn kind(cell: Cell) -> Kind {
    (cell.ensemble, cell.p.min(3), cell.n > 64)
}

/// Cost is exponential in N while exact search is in reach, and proportional after.
fn position(cell: Cell) -> [f64; 2] {
    let (n, p) = (f64::from(cell.n), f64::from(cell.p));
    [n.ln() + 4.0 * n.min(150.0).ln(), p.ln() + 2.0 * p / n]
}

#[test]
fn a_cell_learns_from_its_own_timing_or_else_from_its_like() {
    let cell = |ensemble, n| Cell { ensemble, n, p: 6 };
    let mut costs = Costs::default();
    for (n, seconds) in [(40, 2.0), (50, 8.0)] {
        let timing = Timing {
            seconds,
            guessed_seconds: 1.0,
            ..Timing::default()
        };
        costs.record(cell(Ensemble::Regular, n), timing);
    }
    let correction = |ensemble, n| costs.expected(cell(ensemble, n)).correction;
    let between = [40, 42, 45, 48, 50].map(|n| correction(Ensemble::Regular, n));
    assert!(
        between.is_sorted() && (3.0..6.0).contains(&between[2]),
        "{between:?}"
    );
    assert!((between[0] - 2.0).abs() + (between[4] - 8.0).abs() < 1e-9);
    assert_eq!(correction(Ensemble::Ring, 45), 1.0);
}
