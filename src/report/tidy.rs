//! Tidy CSV tables: one of cells, and one of fits. What is unknown is left empty.

use super::{Report, Row, Table};
use rayon::prelude::*;
use serde::Serialize;
use std::io::{self, Write};

#[derive(Serialize)]
struct CellLine {
    ensemble: String,
    n: u32,
    p: u32,
    density: Option<f64>,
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
    predicted: Option<f64>,
}

impl CellLine {
    fn of(row: &Row) -> CellLine {
        let (cell, statistics) = (row.cell, row.statistics);
        let (capacity, lower, upper) = (statistics.capacity, statistics.lower, statistics.upper);
        let known = |value: f64| value.is_finite().then_some(value);
        let miss = |density: &f64| (density * f64::from(cell.n) - f64::from(cell.p)).abs();
        CellLine {
            ensemble: cell.ensemble.to_string(),
            n: cell.n,
            p: cell.p,
            density: row
                .densities
                .iter()
                .copied()
                .min_by(|a, b| miss(a).total_cmp(&miss(b))),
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
            predicted: cell.predicted(),
        }
    }
}

/// Writes a line for each cell.
pub fn write_cells(table: &Table, output: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(output);
    for rows in table.rows.chunks(4096) {
        let lines: Vec<_> = rows.par_iter().map(CellLine::of).collect();
        lines
            .iter()
            .try_for_each(|line| csv.serialize(line))
            .map_err(cause)?;
    }
    csv.flush()
}

/// Writes a line for each plausible law of each source of each curve.
pub fn write_fits(report: &Report, output: impl Write) -> io::Result<()> {
    const HEADER: &str = "ensemble,fixed,value,source,n_min,n_max,sizes,law,best,chi_squared,a,a_low,a_high,b,b_low,b_high,verdict";
    let mut csv = csv::Writer::from_writer(output);
    csv.write_record(HEADER.split(',')).map_err(cause)?;
    for finding in &report.findings {
        let curve = (
            finding.ensemble.to_string(),
            finding.fixed.symbol(),
            finding.fixed.value().to_string(),
        );
        let verdict = finding.verdict.to_string();
        for source in &finding.sources {
            for (rank, fit) in source.fits.iter().enumerate() {
                let [a, b] = [Some(fit.a), fit.b].map(|estimate| match estimate {
                    Some(of) => [of.value, of.low, of.high].map(Some),
                    None => [None; 3],
                });
                let range = (source.name, source.sizes, source.count);
                let law = (fit.law.name(), rank == 0, fit.chi_squared);
                csv.serialize((&curve, range, law, a, b, &verdict))
                    .map_err(cause)?;
            }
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
