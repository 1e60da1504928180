//! The labels, captions and tips of a sweep's figures.

use crate::ensemble::Ensemble;
use crate::plot::chart::Axis;
use crate::report::words::{self, error, numeral, range, rounded};
use crate::report::{CellSummary, Measure, Summary};
use std::collections::HashSet;

pub const SIZE: &str = "network size N";
pub const PROVED: &str = "proved lower bound on the mean";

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

/// Whether the cell's height is a proved bound on its ensemble's mean, and not that of its samples.
pub fn is_proved(cell: &CellSummary) -> bool {
    cell.bracket()
        .is_some_and(|bracket| bracket.is_lower_proved)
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

/// An ensemble as a reader of the figure would call it, who has not seen the job.
pub fn networks(ensemble: Ensemble) -> String {
    match ensemble {
        Ensemble::Bernoulli => "random Bernoulli networks".into(),
        Ensemble::PowerLaw(exponent) => format!("power-law networks (exponent {})", exponent.get()),
        _ => words::networks(ensemble),
    }
}

/// Counts the cells of each measure that are among those `drawn`, and their samples.
pub fn caption<'a>(
    measures: &[&Summary],
    drawn: impl Iterator<Item = &'a CellSummary<'a>>,
) -> String {
    let drawn: HashSet<_> = drawn.map(|one| one.cell).collect();
    let (mut sentences, mut counts) = (Vec::new(), Vec::new());
    for &summary in measures {
        let mut shown = summary.clone();
        shown.cells.retain(|one| drawn.contains(&one.cell));
        if !shown.cells.is_empty() {
            // The census of effective capacity names its measure itself.
            let name = match (shown.measure(), measures.len()) {
                (Measure::Capacity, 2..) => "Capacity: ",
                _ => "",
            };
            sentences.push(format!("{name}{}.", shown.census()));
            counts.extend(shown.sample_counts());
        }
    }
    counts.dedup();
    if !counts.is_empty() {
        let counts = counts.join(" and of ");
        sentences.push(format!("Random networks: mean of {counts} a cell."));
    }
    sentences.join(" ")
}

/// `N = 50, P = 6`.
pub fn place(summary: &CellSummary) -> String {
    let [n, p] = [summary.cell.n, summary.cell.p].map(|value| numeral(value.into(), 0));
    format!("N = {n}, P = {p}")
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
        if of.is_lower_proved {
            format!(
                "mean {name} {} (from the {PROVED})",
                range([of.lower, of.upper])
            )
        } else if is_bounded(summary) {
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
    let (ensemble, place) = (summary.cell.ensemble, place(summary));
    format!("{ensemble}, {place}\n{value}{samples}")
}
