//! Tidy CSV tables: one of cells, and one of fits. What is unknown is left empty.

use super::summary::displacement;
use super::{CellSummary, Report, Summary};
use crate::ensemble::Ensemble;
use rayon::prelude::*;
use serde::Serialize;
use std::io::{self, Write};

/// A line of the table of cells. docs/scaling.md describes the columns.
#[derive(Clone, Debug, Serialize)]
pub struct CellLine {
    ensemble: Ensemble,
    n: u32,
    p: u32,
    density: f64,
    requested: u32,
    sample_count: u32,
    exact_count: u32,
    capacity_mean: Option<f64>,
    capacity_std: Option<f64>,
    capacity_sem: Option<f64>,
    capacity_min: Option<f64>,
    capacity_max: Option<f64>,
    lower_mean: Option<f64>,
    lower_sem: Option<f64>,
    upper_mean: Option<f64>,
    upper_sem: Option<f64>,
    ensemble_upper: Option<f64>,
    bracket_upper: Option<f64>,
    nominal_density: Option<f64>,
    effective_count: u32,
    effective_estimated: u32,
    effective_mean: Option<f64>,
    effective_std: Option<f64>,
    effective_sem: Option<f64>,
    effective_size_mean: Option<f64>,
}

impl CellLine {
    fn of(summary: &CellSummary) -> CellLine {
        let (cell, statistics) = (summary.cell, &summary.statistics);
        let (capacity, lower, upper) = (statistics.capacity, statistics.lower, statistics.upper);
        let known = |value: f64| value.is_finite().then_some(value);
        let nearer = |a: &f64, b: &f64| displacement(cell, *a).total_cmp(&displacement(cell, *b));
        CellLine {
            ensemble: cell.ensemble,
            n: cell.n,
            p: cell.p,
            density: summary.density(),
            requested: statistics.requested,
            sample_count: statistics.sample_count,
            exact_count: statistics.exact_count,
            capacity_mean: capacity.map(|of| of.mean),
            capacity_std: capacity.and_then(|of| known(of.std)),
            capacity_sem: capacity.and_then(|of| known(of.sem)),
            capacity_min: capacity.map(|of| of.min),
            capacity_max: capacity.map(|of| of.max),
            lower_mean: lower.map(|of| of.mean),
            lower_sem: lower.and_then(|of| known(of.sem)),
            upper_mean: upper.map(|of| of.mean),
            upper_sem: upper.and_then(|of| known(of.sem)),
            ensemble_upper: summary.ensemble_upper(),
            bracket_upper: summary.bracket().map(|bracket| bracket.upper),
            nominal_density: summary.densities.iter().copied().min_by(nearer),
            effective_count: statistics.effective_count,
            effective_estimated: summary.effective().map_or(0, |of| {
                of.statistics.sample_count - of.statistics.exact_count
            }),
            effective_mean: statistics.effective.map(|of| of.mean),
            effective_std: statistics.effective.and_then(|of| known(of.std)),
            effective_sem: statistics.effective.and_then(|of| known(of.sem)),
            effective_size_mean: statistics.effective_size.map(|of| of.mean),
        }
    }
}

impl Summary<'_> {
    /// A line for each cell.
    pub fn lines(&self) -> Vec<CellLine> {
        self.cells.par_iter().map(CellLine::of).collect()
    }
}

/// Writes a line for each cell.
pub fn write_cells(summary: &Summary, output: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(output);
    for line in summary.lines() {
        csv.serialize(line).map_err(cause)?;
    }
    csv.flush()
}

/// Writes a line for each law that each curve allows.
pub fn write_fits(report: &Report, output: impl Write) -> io::Result<()> {
    const HEADER: &str =
        "ensemble,fixed,value,n_min,n_max,sizes,law,a_low,a_high,b_low,b_high,verdict,measure";
    let mut csv = csv::Writer::from_writer(output);
    csv.write_record(HEADER.split(',')).map_err(cause)?;
    for finding in &report.findings {
        let (fixed, sizes) = (finding.fixed, &finding.sizes);
        let curve = (finding.ensemble, fixed.symbol(), fixed.value().to_string());
        let sizes = (sizes.first(), sizes.last(), sizes.len());
        for fit in finding.fits.iter().flatten() {
            let b = fit.b.map_or([None; 2], |b| b.map(Some));
            let line = (
                &curve,
                sizes,
                fit.law,
                fit.a,
                b,
                finding.verdict(),
                finding.measure,
            );
            csv.serialize(line).map_err(cause)?;
        }
    }
    csv.flush()
}

/// The writer's own error, so that a closed pipe is still known as one.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
