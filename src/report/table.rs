//! The cells of a results file that a report or a figure is about.

use crate::ensemble::Ensemble;
use crate::fault::{Fault, Faulty};
use crate::results::{self, Cell, Record, Results, ResultsError, Statistics};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Which cells to use. An empty list leaves the choice open; the numbers are in increasing order.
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
}

/// There is no table to show.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// The file cannot be read.
    #[error(transparent)]
    Results(#[from] ResultsError),
    /// The selection leaves no cell.
    #[error("{}: no cell matches the selection; the file has {extent}", path.display())]
    NoMatch {
        /// The file.
        path: PathBuf,
        /// Its ensembles and ranges.
        extent: String,
    },
    /// The sweep has not solved anything there yet.
    #[error("{}: there are no samples to show yet; run `stroop sweep` first", .0.display())]
    NoSamples(PathBuf),
}

impl Faulty for TableError {
    fn fault(&self) -> Fault {
        match self {
            TableError::Results(error) => error.fault(),
            _ => Fault::Usage,
        }
    }
}

/// One cell.
#[derive(Clone, Debug)]
pub struct Row {
    /// Its ensemble, N and P.
    pub cell: Cell,
    /// What its samples add up to.
    pub statistics: Statistics,
    /// The densities that it stands for.
    pub densities: Vec<f64>,
    /// Whether its P was asked for, rather than just following from a density.
    pub at_named_p: bool,
}

impl Row {
    /// Whether every sample is there and exact.
    pub fn is_exact(&self) -> bool {
        self.statistics.capacity.is_some()
    }

    /// Whether every sample is there. Until then the mean favours the quick ones.
    pub fn is_finished(&self) -> bool {
        self.statistics.sample_count == self.statistics.requested
    }
}

/// The selected cells, sorted by ensemble, N and P.
#[derive(Clone, Debug)]
pub struct Table {
    /// The cells.
    pub rows: Vec<Row>,
    /// How they were chosen.
    pub selection: Selection,
}

impl Table {
    /// Reads a results file. At least one selected cell has a sample.
    pub fn read(path: &Path, selection: &Selection) -> Result<Table, TableError> {
        let results = results::read(path)?;
        let table = Table::of(&results, selection);
        if table.rows.is_empty() && !results.cells.is_empty() {
            let extent = Table::of(&results, &Selection::default()).extent();
            Err(TableError::NoMatch {
                path: path.into(),
                extent,
            })
        } else if table
            .rows
            .iter()
            .all(|row| row.statistics.sample_count == 0)
        {
            Err(TableError::NoSamples(path.into()))
        } else {
            Ok(table)
        }
    }

    /// Selects from results in memory.
    pub fn of(results: &Results, selection: &Selection) -> Table {
        let cells = results.cells.iter();
        let named: HashSet<_> = (cells.clone())
            .filter(|(_, record)| record.densities.is_empty())
            .map(|(cell, _)| (cell.ensemble, cell.p))
            .collect();
        let row = |(&cell, record): (&Cell, &Record)| {
            let (at_named_p, densities) = if selection.names_curves() {
                let wanted = selection.densities.iter().copied();
                let densities =
                    wanted.filter(|&d| record.densities.contains(&d) || has_density(cell, d));
                (
                    selection.p.binary_search(&cell.p).is_ok(),
                    densities.collect(),
                )
            } else {
                (
                    named.contains(&(cell.ensemble, cell.p)),
                    record.densities.clone(),
                )
            };
            (at_named_p || !densities.is_empty()).then(|| Row {
                cell,
                statistics: record.statistics(cell.ensemble),
                densities,
                at_named_p,
            })
        };
        let rows = cells
            .filter(|(cell, _)| selection.admits(cell))
            .filter_map(row)
            .collect();
        Table {
            rows,
            selection: selection.clone(),
        }
    }

    /// The rows of each ensemble.
    pub fn by_ensemble(&self) -> impl Iterator<Item = &[Row]> {
        self.rows
            .chunk_by(|a, b| a.cell.ensemble == b.cell.ensemble)
    }

    /// Its ensembles and ranges, in words.
    pub fn extent(&self) -> String {
        let names: Vec<_> = self
            .by_ensemble()
            .map(|rows| rows[0].cell.ensemble.to_string())
            .collect();
        let range = |value: fn(&Row) -> u32| {
            let values = self.rows.iter().map(value);
            match (values.clone().min().unwrap_or(0), values.max().unwrap_or(0)) {
                (low, high) if low == high => low.to_string(),
                (low, high) => format!("{low} to {high}"),
            }
        };
        format!(
            "{}; N = {}; P = {}",
            names.join(", "),
            range(|row| row.cell.n),
            range(|row| row.cell.p)
        )
    }

    /// How many cells are exact, have bounds only, and are unfinished, in words.
    pub fn census(&self) -> String {
        let count = |test: fn(&Row) -> bool| self.rows.iter().filter(|row| test(row)).count();
        let (all, exact, finished) = (
            self.rows.len(),
            count(Row::is_exact),
            count(Row::is_finished),
        );
        let kinds = [
            (exact, "exact"),
            (finished - exact, "with bounds only"),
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
        format!(
            "{all} {}, {}",
            if all == 1 { "cell" } else { "cells" },
            parts.join(", ")
        )
    }
}

impl Selection {
    /// Whether it says which values of P or P/N to show.
    pub(super) fn names_curves(&self) -> bool {
        !self.p.is_empty() || !self.densities.is_empty()
    }

    fn admits(&self, cell: &Cell) -> bool {
        (self.ensembles.is_empty() || self.ensembles.contains(&cell.ensemble))
            && (self.n.is_empty() || self.n.binary_search(&cell.n).is_ok())
    }
}

/// Whether P/N is `density`, to the three figures that someone might type for a third.
pub(super) fn has_density(cell: Cell, density: f64) -> bool {
    let p = density * f64::from(cell.n);
    (f64::from(cell.p) - p).abs() < (0.002 * p).min(0.5)
}
