//! Which cell the pilot tries next.

use super::{Estimate, Outlook};
use crate::sweep::{Costs, Expected, Solver, Span, Timing};
use std::collections::BTreeMap;
use std::time::Instant;

/// Trials of one cell stop after this many visits, or this much of the pilot's time.
const MOST_VISITS: u32 = 8;
const MOST_SECONDS_A_CELL: f64 = 1.5;

/// In a larger grid, only an even spread of this many cells is considered for a trial.
const MOST_CANDIDATES: usize = 1500;

/// The samples of one cell that lack the same measures.
struct Pending {
    /// Counted from 0, since any sample of the cell is as telling as another.
    span: Span,
    guessed_seconds: f64,
    expected: Expected,
    tried: u32,
    visits: u32,
    is_being_tried: bool,
    pilot_seconds: f64,
}

impl Pending {
    fn total_seconds(&self) -> f64 {
        f64::from(self.span.count) * self.guessed_seconds * self.expected.correction
    }

    fn is_open(&self) -> bool {
        let affordable = self.visits < MOST_VISITS && self.pilot_seconds < MOST_SECONDS_A_CELL;
        !self.is_being_tried && affordable && self.tried < self.span.count
    }

    /// Roughly the error that this cell adds to the total.
    fn error_seconds(&self) -> f64 {
        let relative_error = match self.tried {
            0 => 0.3 + self.expected.distance.sqrt().min(2.0),
            tried => 0.3 / f64::from(tried),
        };
        self.total_seconds() * relative_error
    }

    /// Positive if its neighbours disagree on whether it will be exact.
    fn doubt(&self) -> f64 {
        match self.visits {
            0 => 0.48 - (self.expected.risk - 0.5).abs(),
            _ => 0.0,
        }
    }
}

/// A cell to try.
pub struct Visit {
    pub untried: Span,
    place: usize,
    start: Instant,
}

pub struct Pilot {
    pending: Vec<Pending>,
    /// The distance between the candidates in `pending`.
    step: usize,
    costs: Costs,
    turn: usize,
}

impl Pilot {
    pub fn new(solver: &Solver, spans: Vec<Span>) -> Pilot {
        let mut counts = BTreeMap::new();
        for span in spans {
            let first = Span {
                first: 0,
                step: 1,
                count: 0,
                ..span
            };
            let key = (span.cell, span.capacity, span.effective);
            counts.entry(key).or_insert(first).count += span.count;
        }
        let costs = Costs::default();
        let pending = |span: Span| Pending {
            span,
            guessed_seconds: solver.guess_seconds(&span),
            expected: costs.expected(span.cell),
            tried: 0,
            visits: 0,
            is_being_tried: false,
            pilot_seconds: 0.0,
        };
        let mut pending = Vec::from_iter(counts.into_values().map(pending));
        pending.sort_by(|a, b| b.guessed_seconds.total_cmp(&a.guessed_seconds));
        Pilot {
            step: pending.len().div_ceil(MOST_CANDIDATES).max(1),
            pending,
            costs,
            turn: 0,
        }
    }

    pub fn total_seconds(&self) -> f64 {
        let candidates = self.pending.iter().step_by(self.step);
        self.step as f64 * candidates.map(Pending::total_seconds).sum::<f64>()
    }

    /// Takes turns between exploring, finding the edge of exactness, and refining the total.
    pub fn most_telling(&mut self) -> Option<Visit> {
        self.turn += 1;
        let preferred = match self.turn % 3 {
            0 => self.best(Pending::doubt),
            1 => self.farthest_beyond(0.0),
            _ => self.farthest_beyond(f64::MAX),
        };
        preferred.or_else(|| self.best(Pending::error_seconds))
    }

    /// The cell farthest from those tried, if its squared distance is above `distance`.
    pub fn farthest_beyond(&mut self, distance: f64) -> Option<Visit> {
        self.best(|cell| cell.expected.distance - distance)
    }

    /// Starts a visit to the open cell with the highest positive score, or the most expensive such.
    fn best(&mut self, score: impl Fn(&Pending) -> f64) -> Option<Visit> {
        let candidates = self.pending.iter().enumerate().step_by(self.step).rev();
        let open = candidates.filter(|(_, cell)| cell.is_open());
        let scored = open.map(|(place, cell)| (score(cell), place));
        let promising = scored.filter(|&(score, _)| score > 0.0);
        let (_, place) = promising.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let cell = &mut self.pending[place];
        (cell.is_being_tried, cell.visits) = (true, cell.visits + 1);
        Some(Visit {
            untried: cell.span.after(cell.tried)?,
            place,
            start: Instant::now(),
        })
    }

    pub fn record(&mut self, visit: &Visit, trials: &[Timing]) {
        let cell = &mut self.pending[visit.place];
        (cell.is_being_tried, cell.tried) = (false, cell.tried + trials.len() as u32);
        cell.pilot_seconds += visit.start.elapsed().as_secs_f64();
        (trials.iter()).for_each(|&trial| self.costs.record(cell.span.cell, trial));
        for cell in self.pending.iter_mut().step_by(self.step) {
            cell.expected = self.costs.expected(cell.span.cell);
        }
    }

    pub fn estimates(&self) -> Vec<Estimate> {
        let estimate = |pending: &Pending| {
            let expected = self.costs.expected(pending.span.cell);
            let seconds = pending.guessed_seconds * expected.correction;
            Estimate {
                cell: pending.span.cell,
                samples: pending.span.count.into(),
                serial_seconds: seconds * (1.0 - expected.search_share),
                search_seconds: seconds * expected.search_share,
                outlook: match expected.risk {
                    ..0.3 => Outlook::Exact,
                    ..0.7 => Outlook::Borderline,
                    _ => Outlook::Inexact,
                },
                tried: pending.tried,
            }
        };
        self.pending.iter().map(estimate).collect()
    }
}

#[test]
fn a_tenth_of_the_cells_gives_the_total_and_the_edge_of_exactness() {
    use crate::results::{Cell, Shard};
    let job = crate::sweep::Job::load(None, toml::from_str("n = '1:60'").unwrap()).unwrap();
    let truth = |cell: Cell| {
        let hump = (f64::from(cell.p) / 7.0).ln().powi(2);
        1e-6 * (f64::from(cell.n) * 0.27 * (-hump / 3.0).exp()).exp()
    };
    let mut pilot = Pilot::new(&job.solver, job.pending(&job.grid, Shard::WHOLE));
    for _ in 0..183 {
        let visit = pilot.most_telling().unwrap();
        let seconds = truth(visit.untried.cell);
        let trial = Timing {
            seconds,
            guessed_seconds: job.solver.guess_seconds(&visit.untried),
            search_seconds: 0.0,
            risk: f64::from(seconds > 1.0),
        };
        pilot.record(&visit, &[trial]);
    }
    let estimates = pilot.estimates();
    let total = |seconds: &dyn Fn(&Estimate) -> f64| estimates.iter().map(seconds).sum::<f64>();
    let ratio = total(&|cell| cell.serial_seconds) / total(&|cell| truth(cell.cell));
    assert!((ratio - 1.0).abs() < 0.15, "{ratio}");
    let is_wrong = |cell: &&Estimate| match cell.outlook {
        Outlook::Borderline => false,
        outlook => (outlook == Outlook::Inexact) != (truth(cell.cell) > 1.0),
    };
    let wrong = estimates.iter().filter(is_wrong).count();
    assert!(
        200 * wrong <= estimates.len(),
        "{wrong} of {}",
        estimates.len()
    );
}
