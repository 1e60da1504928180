//! Cuts a sweep into curves of capacity against N.

use super::summary::has_density;
use super::{CellSummary, Summary};
use crate::ensemble::Ensemble;
use std::collections::BTreeMap;
use std::fmt;

/// How many values of P, and of P/N, are followed unless the user names them.
const MOST: usize = 5;
/// The densities to look for in a sweep that named none, best first.
const USUAL_DENSITIES: [f64; 8] = [0.1, 0.2, 0.5, 0.25, 0.05, 0.01, 0.02, 0.001];
/// The overlaps to follow in a sweep that has them all, and many more.
const USUAL_OVERLAPS: [u32; 4] = [2, 3, 6, 10];

/// What stays the same along a curve.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, serde::Serialize)]
#[serde(tag = "fixed", content = "value")]
pub enum Fixed {
    /// The overlap P.
    #[serde(rename = "P")]
    Overlap(u32),
    /// The density P/N.
    #[serde(rename = "P/N")]
    Density(f64),
}

impl Fixed {
    /// `P` or `P/N`.
    pub fn symbol(self) -> &'static str {
        match self {
            Fixed::Overlap(_) => "P",
            Fixed::Density(_) => "P/N",
        }
    }

    /// Its value.
    pub fn value(self) -> f64 {
        match self {
            Fixed::Overlap(p) => p.into(),
            Fixed::Density(density) => density,
        }
    }

    fn holds(self, summary: &CellSummary) -> bool {
        match self {
            Fixed::Overlap(p) => summary.at_named_p && summary.cell.p == p,
            Fixed::Density(density) => {
                has_density(summary.cell, density) || summary.densities.contains(&density)
            }
        }
    }
}

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} = {}", self.symbol(), self.value())
    }
}

/// The cells of one ensemble at one P or P/N, by increasing N.
pub struct Curve<'a> {
    pub ensemble: Ensemble,
    pub fixed: Fixed,
    pub cells: Vec<&'a CellSummary<'a>>,
}

/// The curves of each ensemble in turn: those at fixed P, then those at fixed P/N.
pub fn curves<'a>(summary: &'a Summary) -> Vec<Curve<'a>> {
    let overlaps = overlaps(summary).into_iter().map(Fixed::Overlap);
    let all: Vec<_> = overlaps
        .chain(densities(summary).into_iter().map(Fixed::Density))
        .collect();
    let curves = summary.by_ensemble().flat_map(|cells| {
        all.iter().map(move |&fixed| Curve {
            ensemble: cells[0].cell.ensemble,
            fixed,
            cells: cells.iter().filter(|one| fixed.holds(one)).collect(),
        })
    });
    curves.filter(|curve| !curve.cells.is_empty()).collect()
}

fn overlaps(summary: &Summary) -> Vec<u32> {
    let mut lengths = BTreeMap::<u32, usize>::new();
    for one in summary.cells.iter().filter(|one| one.at_named_p) {
        *lengths.entry(one.cell.p).or_default() += 1;
    }
    if summary.selection.names_curves() || lengths.len() <= MOST {
        return lengths.into_keys().collect();
    }
    // Large values of P have few sizes, all close to P.
    let longest = lengths.values().copied().max().unwrap_or(0);
    lengths.retain(|_, length| 2 * *length > longest);
    if USUAL_OVERLAPS.iter().all(|p| lengths.contains_key(p)) {
        USUAL_OVERLAPS.into()
    } else {
        spread(lengths.into_keys().collect(), MOST)
    }
}

fn densities(summary: &Summary) -> Vec<f64> {
    let named = distinct(
        summary
            .cells
            .iter()
            .flat_map(|one| one.densities.iter().copied()),
    );
    if summary.selection.names_curves() {
        return named;
    } else if !named.is_empty() {
        return spread(named, MOST);
    }
    let is_followed = |&density: &f64| {
        let length = |cells: &[CellSummary]| {
            cells
                .iter()
                .filter(|one| has_density(one.cell, density))
                .count()
        };
        summary.by_ensemble().any(|cells| length(cells) >= 3)
    };
    let mut found: Vec<_> = USUAL_DENSITIES
        .into_iter()
        .filter(is_followed)
        .take(3)
        .collect();
    found.sort_by(f64::total_cmp);
    found
}

/// At most `most` of `items`, evenly spaced, with the first and the last.
pub fn spread<T: Copy>(items: Vec<T>, most: usize) -> Vec<T> {
    if items.len() <= most {
        return items;
    }
    (0..most)
        .map(|index| items[(index * (items.len() - 1)).div_ceil(most - 1)])
        .collect()
}

/// The different `values`, in increasing order.
pub fn distinct(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}
