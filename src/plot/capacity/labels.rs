//! The labels, captions and tips of a sweep's figures.

use crate::ensemble::Ensemble;
use crate::report::words::{numeral, range, rounded};
use crate::report::{CellSummary, Summary};

pub const SIZE: &str = "network size N";
pub const CAPACITY: &str = "capacity (tasks at once)";

/// What the mark of an inexact cell means among `cells`, if any has it. The mean of some of a cell's
/// samples is no bound on the mean of them all.
pub fn inexact<'a>(cells: impl Iterator<Item = &'a CellSummary<'a>>) -> Option<&'static str> {
    let (mut bounded, mut unfinished) = (false, false);
    for cell in cells.filter(|cell| cell.statistics.sample_count > 0 && !cell.is_exact()) {
        bounded |= cell.statistics.exact_count < cell.statistics.sample_count;
        unfinished |= !cell.is_finished();
    }
    match (bounded, unfinished) {
        (true, true) => Some("lower bound, or unfinished"),
        (true, false) => Some("not exact: lower bound"),
        (false, true) => Some("unfinished: mean so far"),
        (false, false) => None,
    }
}

/// The order of panels: the paper's own ensemble comes first.
pub fn rank(ensemble: Ensemble) -> impl Ord {
    (ensemble != Ensemble::Ring, ensemble)
}

pub fn caption(summary: &Summary) -> String {
    match summary.sample_counts() {
        Some(counts) => format!(
            "{}. Random networks: mean of {counts} a cell.",
            summary.census()
        ),
        None => format!("{}.", summary.census()),
    }
}

/// `regular, N = 50, P = 6`.
pub fn name(summary: &CellSummary) -> String {
    let [n, p] = [summary.cell.n, summary.cell.p].map(|value| numeral(value.into(), 0));
    format!("{}, N = {n}, P = {p}", summary.cell.ensemble)
}

/// What a page shows for a cell.
pub fn tip(summary: &CellSummary) -> String {
    let statistics = &summary.statistics;
    let value = summary.bracket().map_or("not computed yet".into(), |of| {
        let mean = rounded(of.lower);
        if statistics.exact_count < statistics.sample_count {
            format!("capacity {} (not exact)", range([of.lower, of.upper]))
        } else if !summary.is_finished() {
            format!("capacity {mean} so far (unfinished)")
        } else if summary.cell.ensemble.is_random() {
            let error = Some(of.lower_sem).filter(|&sem| sem > 0.0);
            let error = error.map_or(String::new(), |sem| format!(" ± {sem:.2}"));
            format!("mean capacity {mean}{error} (exact samples)")
        } else {
            format!("capacity {mean} (exact)")
        }
    });
    let samples = match (statistics.sample_count, statistics.requested) {
        (1, 1) => String::new(),
        (present, requested) if present == requested => format!("\n{present} samples"),
        (present, requested) => format!("\n{present} of {requested} samples"),
    };
    format!("{}\n{value}{samples}", name(summary))
}
