//! Tidy CSV tables: of cells, of curves, and of proved bounds. What is unknown is left empty.

use super::summary::displacement;
use super::{CellSummary, Report, Summary};
use crate::ensemble::{Ensemble, ensemble_lower, ensemble_upper};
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
    bracket_lower: Option<f64>,
    bracket_lower_from: Option<&'static str>,
}

impl CellLine {
    fn of(summary: &CellSummary) -> CellLine {
        let (cell, statistics) = (summary.cell, &summary.statistics);
        let (capacity, lower, upper) = (statistics.capacity, statistics.lower, statistics.upper);
        let known = |value: f64| value.is_finite().then_some(value);
        let nearer = |a: &f64, b: &f64| displacement(cell, *a).total_cmp(&displacement(cell, *b));
        let bracket = summary.bracket();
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
            bracket_upper: bracket.map(|bracket| bracket.upper),
            nominal_density: summary.densities.iter().copied().min_by(nearer),
            effective_count: statistics.effective_count,
            effective_estimated: summary.effective().map_or(0, |of| {
                of.statistics.sample_count - of.statistics.exact_count
            }),
            effective_mean: statistics.effective.map(|of| of.mean),
            effective_std: statistics.effective.and_then(|of| known(of.std)),
            effective_sem: statistics.effective.and_then(|of| known(of.sem)),
            effective_size_mean: statistics.effective_size.map(|of| of.mean),
            bracket_lower: bracket.map(|bracket| bracket.lower),
            bracket_lower_from: bracket.map(|of| {
                if of.is_lower_proved {
                    "ensemble_lower"
                } else {
                    "lower_mean"
                }
            }),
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

/// Writes a line for each curve.
pub fn write_fits(report: &Report, output: impl Write) -> io::Result<()> {
    const HEADER: &str = "ensemble,fixed,value,n_min,n_max,sizes,law,verdict,measure,\
                          n_from,trend,exponent_low,exponent_high,gain_low,gain_high";
    let mut csv = csv::Writer::from_writer(output);
    csv.write_record(HEADER.split(',')).map_err(cause)?;
    for finding in &report.findings {
        let (fixed, sizes, growth) = (finding.fixed, &finding.sizes, finding.growth);
        let ends = |range: Option<[f64; 2]>| range.map_or([None; 2], |range| range.map(Some));
        let line = (
            (finding.ensemble, fixed.symbol(), fixed.value().to_string()),
            (sizes.first(), sizes.last(), sizes.len()),
            (finding.law, finding.verdict(), finding.measure),
            (growth.map(|of| of.between[0]), growth.map(|of| of.trend)),
            [growth.map(|of| of.exponent), growth.map(|of| of.gain)].map(ends),
        );
        csv.serialize(line).map_err(cause)?;
    }
    csv.flush()
}

/// Writes the proved bounds on the mean capacity of each ensemble, N and P.
pub fn write_bounds(cells: &[(Ensemble, usize, usize)], output: impl Write) -> io::Result<()> {
    const HEADER: &str = "ensemble,n,p,density,ensemble_lower,ensemble_upper";
    let mut csv = csv::Writer::from_writer(output);
    csv.write_record(HEADER.split(',')).map_err(cause)?;
    let line = |&(ensemble, n, p): &(Ensemble, usize, usize)| {
        let bounds = [ensemble_lower, ensemble_upper].map(|bound| bound(ensemble, n, p));
        (ensemble, n, p, p as f64 / n as f64, bounds)
    };
    for cells in cells.chunks(1024) {
        for line in cells.par_iter().map(line).collect::<Vec<_>>() {
            csv.serialize(line).map_err(cause)?;
        }
        csv.flush()?;
    }
    Ok(())
}

/// The writer's own error, so that a closed pipe is still known as one.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
