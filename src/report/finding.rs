//! The laws that each curve allows, gathered into a report.

use super::law::Interval;
use super::{Bracket, Curve, Fit, Fixed, Law, Measure, Summary, curves, methods, prose};
use crate::ensemble::Ensemble;
use serde::Serialize;

/// The laws are tried on no fewer sizes than this, spanning no less than this factor.
const LEAST_SIZES: usize = 3;
const LEAST_SPAN: f64 = 2.0;

/// The answer to the scaling question. Its `Display` is the printed report.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The answer, in sentences that a paper could quote.
    pub answer: Vec<String>,
    /// The ensembles and ranges that were swept, and how many cells are exact.
    pub cells: String,
    /// One for each curve, by measure, then ensemble, then P, then P/N.
    pub findings: Vec<Finding>,
    /// A paragraph for a paper's methods section.
    pub methods: String,
}

/// How one ensemble's capacity grows at one P or P/N.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The measure.
    pub measure: Measure,
    /// The ensemble.
    pub ensemble: Ensemble,
    /// What is held fixed.
    #[serde(flatten)]
    pub fixed: Fixed,
    /// The sizes that are finished, and large enough for a law to describe.
    pub sizes: Vec<u32>,
    /// The least and greatest real P/N at those sizes.
    pub densities: Option<[f64; 2]>,
    /// The bracket on the mean capacity at the last of them.
    pub last: Option<Bracket>,
    /// Whether any value at those sizes is an estimate, which only an effective capacity can be.
    pub estimated: bool,
    /// The laws that those sizes allow, slowest first. None if there are too few sizes to try them.
    pub fits: Option<Vec<Fit>>,
}

impl Report {
    /// Tries the laws on every curve of `summary`.
    pub fn of(summary: &Summary) -> Report {
        let (mut answer, mut findings) = (Vec::new(), Vec::new());
        let mut cells = summary.extent();
        for measured in summary.by_measure() {
            let found: Vec<_> = curves(&measured).iter().map(Finding::of).collect();
            answer.extend(prose::answer(&measured, &found));
            findings.extend(found);
            cells += &format!(". {}", measured.census());
        }
        Report {
            answer,
            cells,
            methods: methods::paragraph(summary, &findings),
            findings,
        }
    }
}

impl Finding {
    fn of(curve: &Curve) -> Finding {
        let (cells, intervals): (Vec<_>, Vec<_>) = (curve.cells.iter())
            .filter_map(|&cell| Some((cell, Interval::of(cell, curve.fixed)?)))
            .unzip();
        let measure = curve.cells[0].measure;
        let is_long = intervals.len() >= LEAST_SIZES
            && intervals[intervals.len() - 1].x >= LEAST_SPAN * intervals[0].x;
        let fits = Law::ALL
            .iter()
            .map(|law| law.fit(&intervals, curve.fixed, measure));
        let densities = cells.iter().map(|cell| [cell.density(); 2]);
        Finding {
            measure,
            estimated: measure == Measure::Effective && cells.iter().any(|cell| cell.has_inexact()),
            ensemble: curve.ensemble,
            fixed: curve.fixed,
            sizes: cells.iter().map(|summary| summary.cell.n).collect(),
            densities: densities.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]),
            last: cells.last().and_then(|cell| cell.bracket()),
            fits: is_long.then(|| fits.flatten().collect()),
        }
    }

    /// The laws that remain possible, slowest first.
    pub fn laws(&self) -> Vec<Law> {
        match &self.fits {
            Some(fits) => fits.iter().map(|fit| fit.law).collect(),
            None => Law::ALL.into(),
        }
    }
}
