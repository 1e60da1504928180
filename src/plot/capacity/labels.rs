//! The labels, captions and tips of a sweep's figures.

use crate::ensemble::Ensemble;
use crate::plot::chart::Axis;
use crate::report::words::{error, numeral, range, rounded};
use crate::report::{CellSummary, Measure, Summary};

pub const SIZE: &str = "network size N";

pub fn axis(measure: Measure) -> Axis {
    match measure {
        Measure::Capacity => Axis::new("capacity (tasks at once)").whole(),
        Measure::Effective => Axis::new(measure.name()),
    }
}

/// Whether the cell's height is that of lower bounds.
pub fn is_bounded(cell: &CellSummary) -> bool {
    cell.measure == Measure::Capacity && cell.has_inexact()
}

/// What the mark of an inexact cell means among `cells`, if any has it. The mean of some of a cell's
/// samples is no bound on the mean of them all.
pub fn inexact<'a>(cells: impl Iterator<Item = &'a CellSummary<'a>>) -> Option<&'static str> {
    let (mut bounded, mut estimated, mut unfinished) = (false, false, false);
    for cell in cells.filter(|cell| cell.statistics.sample_count > 0) {
        bounded |= is_bounded(cell);
        estimated |= cell.has_inexact() && !is_bounded(cell);
        unfinished |= !cell.is_finished();
    }
    Some(match (bounded, estimated, unfinished) {
        (true, _, true) => "lower bound, or unfinished",
        (true, _, false) => "not exact: lower bound",
        (_, true, true) => "estimated, or unfinished",
        (_, true, false) => "estimated",
        (.., true) => "unfinished: mean so far",
        (.., false) => return None,
    })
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
        let mut value = rounded(of.lower);
        if of.lower_sem > 0.0 {
            value += &format!(" ± {}", error(of.lower_sem));
        }
        let name = summary.measure.name();
        if is_bounded(summary) {
            format!("{name} {} (not exact)", range([of.lower, of.upper]))
        } else if !summary.is_finished() {
            format!("{name} {value} so far (unfinished)")
        } else if summary.has_inexact() {
            format!("{name} {value} (estimated)")
        } else if summary.cell.ensemble.is_random() {
            format!("mean {name} {value} (exact samples)")
        } else {
            format!("{name} {value} (exact)")
        }
    });
    let samples = match (statistics.sample_count, statistics.requested) {
        (1, 1) => String::new(),
        (present, requested) if present == requested => format!("\n{present} samples"),
        (present, requested) => format!("\n{present} of {requested} samples"),
    };
    format!("{}\n{value}{samples}", name(summary))
}
