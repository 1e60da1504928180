//! What each curve shows, gathered into a report.

use super::growth::{Interval, LEAST_OVERLAP};
use super::{
    Bracket, CellSummary, Curve, Fixed, Growth, Law, Measure, Summary, curves, methods, prose,
};
use crate::ensemble::Ensemble;
use serde::Serialize;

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
    /// The sizes that are finished, and large enough to be compared.
    pub sizes: Vec<u32>,
    /// The least and greatest real P/N at those sizes.
    pub densities: Option<[f64; 2]>,
    /// The bracket on the mean capacity at the last of them.
    pub last: Option<Bracket>,
    /// Whether any value at those sizes is an estimate, which only an effective capacity can be.
    pub estimated: bool,
    /// The change over the largest of those sizes, if there are at least two.
    pub growth: Option<Growth>,
    /// The law, if a formula or those sizes settle it.
    pub law: Option<Law>,
    /// The capacity's closed form, if the ensemble has one.
    pub formula: Option<&'static str>,
}

impl Report {
    /// Describes every curve of `summary`.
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
        let (measure, fixed) = (curve.cells[0].measure, curve.fixed);
        let formula = match (measure, curve.ensemble, fixed) {
            (Measure::Effective, ..) => None,
            (_, Ensemble::Ring, Fixed::Density(_)) => Some(("⌊2N/(P+1)⌋", Law::Constant)),
            (_, Ensemble::Ring, _) => Some(("⌊2N/(P+1)⌋", Law::Linear)),
            (_, Ensemble::Hub, Fixed::Density(1.0)) => Some(("N − P + 1", Law::Constant)),
            (_, Ensemble::Hub, _) => Some(("N − P + 1", Law::Linear)),
            _ => None,
        };
        let is_large = |cell: &CellSummary| match fixed {
            Fixed::Overlap(p) => cell.cell.n >= 2 * p,
            Fixed::Density(_) => cell.cell.p >= LEAST_OVERLAP,
        };
        let is_used =
            |cell: &&CellSummary| cell.is_finished() && (formula.is_some() || is_large(cell));
        let cells: Vec<_> = curve.cells.iter().copied().filter(is_used).collect();
        let sizes: Vec<_> = cells.iter().map(|summary| summary.cell.n).collect();
        let (growth, law) = Growth::of(&sizes, |at| Interval::of(cells[at], fixed)).unzip();
        let densities = cells.iter().map(|cell| [cell.density(); 2]);
        Finding {
            measure,
            estimated: measure == Measure::Effective && cells.iter().any(|cell| cell.has_inexact()),
            ensemble: curve.ensemble,
            fixed,
            sizes,
            densities: densities.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]),
            last: cells.last().and_then(|cell| cell.bracket()),
            growth,
            law: formula.map(|(_, law)| law).or(law.flatten()),
            formula: formula.map(|(formula, _)| formula),
        }
    }
}
