//! The cells of a sweep that a report or a figure is about.

use crate::ensemble::{Ensemble, ensemble_lower_above, ensemble_upper};
use crate::fault::{Fault, Faulty};
use crate::results::{Cell, Record, Results, Statistics};
use rayon::prelude::*;
use serde::Serialize;
use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::OnceLock;

/// A cell stands for a density only if rounding P moved it by no more than this share.
const ROUNDING: f64 = 0.1;

/// What a sweep measures in each sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// The most tasks that can be performed at once
    Capacity,
    /// The largest γ·p_γ, where p_γ is the chance that γ random tasks are independent
    Effective,
}

impl Measure {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Measure::Capacity => "capacity",
            Measure::Effective => "effective capacity",
        }
    }
}

/// Which cells to use. An empty list leaves the choice open.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The ensembles.
    pub ensembles: Vec<Ensemble>,
    /// The sizes.
    pub n: Vec<u32>,
    /// The overlaps. A cell is kept if it has one of these or one of the densities.
    pub p: Vec<u32>,
    /// The densities.
    pub densities: Vec<f64>,
    /// The measure, if not all that the sweep has.
    pub measure: Option<Measure>,
}

/// There is nothing to show.
#[derive(Debug, thiserror::Error)]
pub enum SummaryError {
    /// The selection leaves no cell. This holds the ensembles and ranges that there are.
    #[error("no cell matches the selection; the results have {0}")]
    NoMatch(String),
    /// The sweep has not solved anything there yet.
    #[error("there are no samples to show yet; run `stroop sweep` first")]
    NoSamples,
    /// Effective capacity was selected, but not swept.
    #[error("there are no effective capacities to show; sweep with `--measure capacity,effective`")]
    NoEffective,
}

impl Faulty for SummaryError {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

/// What is known of a cell's mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bracket {
    /// The greater of the ensemble's lower bound and the mean of the samples' lower bounds. Where
    /// every sample is exact, it is their mean.
    pub lower: f64,
    /// Whether `lower` is the proved bound on the ensemble's mean.
    pub is_lower_proved: bool,
    /// The standard error of `lower`, which is NaN for one random sample, and 0 for a proved bound.
    pub lower_sem: f64,
    /// The lesser of the ensemble bound and the mean of the samples' upper bounds. A sample mean
    /// can lie above the ensemble bound by chance, and this is then the same as `lower`.
    pub upper: f64,
}

/// One cell.
#[derive(Clone, Debug)]
pub struct CellSummary<'a> {
    /// Its ensemble, N and P.
    pub cell: Cell,
    /// Its samples.
    pub record: &'a Record,
    /// What `statistics` and the methods below describe.
    pub measure: Measure,
    /// What the samples add up to.
    pub statistics: Statistics,
    /// The densities that it stands for.
    pub densities: Vec<f64>,
    /// Whether its P was asked for, rather than just following from a density.
    pub at_named_p: bool,
    /// It takes longer than all else here, and figures ask for it several times.
    bracket: OnceLock<Option<Bracket>>,
}

impl CellSummary<'_> {
    /// The same cell, with effective capacity in the place of capacity and of both its bounds.
    /// A value is exact there if it was counted, and not if it was estimated.
    pub(super) fn effective(&self) -> Option<Self> {
        let (record, all) = (self.record, self.statistics);
        let counted = record.effective().iter().filter(|row| row.sem == 0.0);
        let exact_count = counted.count() as u32;
        let statistics = Statistics {
            requested: record.requested_effective,
            sample_count: all.effective_count,
            exact_count,
            capacity: all
                .effective
                .filter(|_| exact_count == record.requested_effective),
            lower: all.effective,
            upper: all.effective,
            ..all
        };
        (statistics.requested > 0).then(|| CellSummary {
            measure: Measure::Effective,
            statistics,
            bracket: OnceLock::new(),
            ..self.clone()
        })
    }

    /// Whether any sample has only bounds, or only an estimate.
    pub fn has_inexact(&self) -> bool {
        self.statistics.exact_count < self.statistics.sample_count
    }

    /// Whether every sample is there and exact.
    pub fn is_exact(&self) -> bool {
        self.statistics.capacity.is_some()
    }

    /// Whether every sample is there. Until then the mean favours the quick ones.
    pub fn is_finished(&self) -> bool {
        self.statistics.sample_count == self.statistics.requested
    }

    /// Its real P/N.
    pub fn density(&self) -> f64 {
        f64::from(self.cell.p) / f64::from(self.cell.n)
    }

    /// The proved lower bound on its ensemble's mean, if there is one above `floor`.
    pub(super) fn ensemble_lower_above(&self, floor: f64) -> Option<f64> {
        let Cell { ensemble, n, p } = self.cell;
        let bound = || ensemble_lower_above(ensemble, n as usize, p as usize, floor);
        (self.measure == Measure::Capacity).then(bound)?
    }

    /// The proved upper bound on its ensemble's mean, if there is one. Effective capacity is never
    /// above capacity, so it holds for both.
    pub fn ensemble_upper(&self) -> Option<f64> {
        let Cell { ensemble, n, p } = self.cell;
        ensemble_upper(ensemble, n as usize, p as usize)
    }

    /// The bracket on its mean capacity, if it has a sample.
    pub fn bracket(&self) -> Option<Bracket> {
        *self.bracket.get_or_init(|| self.work_out_bracket())
    }

    fn work_out_bracket(&self) -> Option<Bracket> {
        let (lower, upper) = (self.statistics.lower?, self.statistics.upper?.mean);
        let mut bracket = Bracket {
            lower: lower.mean,
            is_lower_proved: false,
            lower_sem: lower.sem,
            upper,
        };
        if upper > lower.mean {
            let most = self.ensemble_upper().unwrap_or(upper);
            bracket.upper = most.clamp(lower.mean, upper);
            if let Some(least) = self.ensemble_lower_above(lower.mean) {
                (bracket.lower, bracket.is_lower_proved, bracket.lower_sem) = (least, true, 0.0);
                // Samples whose upper bounds fall short of the proved mean were unlucky.
                if bracket.upper <= least {
                    bracket.upper = most;
                }
            }
        }
        Some(bracket)
    }
}

/// The selected cells of a sweep. At least one has a sample.
#[derive(Clone, Debug)]
pub struct Summary<'a> {
    /// The cells, sorted by ensemble, N and P.
    pub(crate) cells: Vec<CellSummary<'a>>,
    pub(crate) selection: Selection,
    pub(super) results: &'a Results,
}

impl<'a> Summary<'a> {
    /// Selects cells from `results`.
    pub fn of(results: &'a Results, selection: &Selection) -> Result<Summary<'a>, SummaryError> {
        let named: HashSet<_> = (results.cells.iter())
            .filter(|(_, record)| record.densities.is_empty())
            .map(|(cell, _)| (cell.ensemble, cell.p))
            .collect();
        let [sizes, overlaps] = [&selection.n, &selection.p].map(HashSet::<&u32>::from_iter);
        let summarise = |(&cell, record): (&Cell, &'a Record)| {
            let (at_named_p, wanted) = match selection.names_curves() {
                true => (overlaps.contains(&cell.p), &selection.densities),
                false => (named.contains(&(cell.ensemble, cell.p)), &record.densities),
            };
            let stands_for = |density: &f64| {
                let was_asked = record.densities.contains(density);
                has_density(cell, *density)
                    || (was_asked && displacement(cell, *density) <= ROUNDING + 1e-9)
            };
            let densities: Vec<_> = wanted.iter().copied().filter(stands_for).collect();
            let is_kept = at_named_p || !densities.is_empty() || !selection.names_curves();
            is_kept.then(|| CellSummary {
                cell,
                record,
                measure: Measure::Capacity,
                statistics: record.statistics(cell.ensemble),
                densities,
                at_named_p,
                bracket: OnceLock::new(),
            })
        };
        let is_selected = |(cell, _): &(&Cell, &Record)| {
            (selection.ensembles.is_empty() || selection.ensembles.contains(&cell.ensemble))
                && (sizes.is_empty() || sizes.contains(&cell.n))
        };
        let selected = results.cells.iter().filter(is_selected);
        let mut cells: Vec<_> = selected.filter_map(summarise).collect();
        if cells.is_empty() && !results.cells.is_empty() {
            return Err(SummaryError::NoMatch(extent(results.cells.keys().copied())));
        } else if cells.iter().all(|cell| cell.statistics.sample_count == 0) {
            return Err(SummaryError::NoSamples);
        }
        // If rounding has moved every cell far from its density, their overlaps still place them.
        if (cells.iter()).all(|cell| !cell.at_named_p && cell.densities.is_empty()) {
            cells.iter_mut().for_each(|cell| cell.at_named_p = true);
        }
        let summary = Summary {
            cells,
            selection: selection.clone(),
            results,
        };
        if selection.measure == Some(Measure::Effective) && summary.effective().is_none() {
            return Err(SummaryError::NoEffective);
        }
        Ok(summary)
    }

    /// The same cells with effective capacity as their measure, if any sample has it.
    pub(super) fn effective(&self) -> Option<Summary<'a>> {
        let cells: Vec<_> = self
            .cells
            .iter()
            .filter_map(CellSummary::effective)
            .collect();
        let is_started = cells.iter().any(|cell| cell.statistics.sample_count > 0);
        is_started.then(|| Summary {
            cells,
            selection: self.selection.clone(),
            results: self.results,
        })
    }

    /// A summary for each selected measure.
    pub(crate) fn by_measure(&self) -> Vec<Cow<'_, Summary<'a>>> {
        let both = [Cow::Borrowed(self)]
            .into_iter()
            .chain(self.effective().map(Cow::Owned));
        let wanted = self.selection.measure;
        Vec::from_iter(both.filter(|one| wanted.is_none_or(|wanted| wanted == one.measure())))
    }

    /// Works out every cell's bracket ahead, on all cores, for a caller that will ask for them all.
    pub(crate) fn prepare_brackets(&self) {
        let open = self.cells.par_iter().filter(|cell| cell.has_inexact());
        open.for_each(|cell| _ = cell.bracket());
    }

    pub(crate) fn measure(&self) -> Measure {
        self.cells[0].measure
    }

    /// The cells of each ensemble, by N and then by P.
    pub fn by_ensemble(&self) -> impl Iterator<Item = &[CellSummary<'a>]> + Clone {
        self.cells
            .chunk_by(|a, b| a.cell.ensemble == b.cell.ensemble)
    }

    /// Its ensembles and ranges, in words.
    pub(super) fn extent(&self) -> String {
        extent(self.cells.iter().map(|summary| summary.cell))
    }

    /// How many cells are exact, have bounds only, and are unfinished, in words.
    pub(crate) fn census(&self) -> String {
        let all = self.cells.len();
        let exact = self.cells.iter().filter(|cell| cell.is_exact()).count();
        let finished = self.cells.iter().filter(|cell| cell.is_finished()).count();
        let (prefix, inexact) = match self.measure() {
            Measure::Capacity => ("", "with bounds only"),
            Measure::Effective => ("Effective capacity: ", "estimated"),
        };
        let kinds = [
            (exact, "exact"),
            (finished - exact, inexact),
            (all - finished, "unfinished"),
        ];
        let present = kinds.into_iter().filter(|&(count, _)| count > 0);
        let parts: Vec<_> = present
            .map(|(count, kind)| match count {
                1 if all == 1 => kind.into(),
                _ if count == all => format!("all {kind}"),
                _ => format!("{count} {kind}"),
            })
            .collect();
        let noun = if all == 1 { "cell" } else { "cells" };
        format!("{prefix}{all} {noun}, {}", parts.join(", "))
    }

    /// How many samples the cells of random ensembles have, in words, if they have any.
    pub(crate) fn sample_counts(&self) -> Option<String> {
        let random = (self.cells.iter()).filter(|summary| summary.cell.ensemble.is_random());
        let counts = random.map(|summary| summary.statistics.sample_count);
        let counts = super::words::span(counts.filter(|&count| count > 0))?;
        let noun = if counts == "1" { "sample" } else { "samples" };
        Some(format!("{counts} {noun}"))
    }
}

impl Selection {
    /// Whether it says which values of P or P/N to show.
    pub(crate) fn names_curves(&self) -> bool {
        !self.p.is_empty() || !self.densities.is_empty()
    }
}

fn extent(cells: impl Iterator<Item = Cell> + Clone) -> String {
    let mut ensembles: Vec<_> = cells.clone().map(|cell| cell.ensemble).collect();
    ensembles.dedup();
    let names: Vec<_> = ensembles.iter().map(Ensemble::to_string).collect();
    let span = |of: fn(Cell) -> u32| super::words::span(cells.clone().map(of)).unwrap_or_default();
    let (n, p) = (span(|cell| cell.n), span(|cell| cell.p));
    format!("{}; N = {n}; P = {p}", names.join(", "))
}

/// The share by which the cell's real P/N differs from `density`.
pub(super) fn displacement(cell: Cell, density: f64) -> f64 {
    (f64::from(cell.p) / (density * f64::from(cell.n)) - 1.0).abs()
}

/// Whether P/N is `density`, to the three figures that someone might type for a third.
pub(super) fn has_density(cell: Cell, density: f64) -> bool {
    displacement(cell, density) < (0.5 / f64::from(cell.p)).min(0.002)
}
