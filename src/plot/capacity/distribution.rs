//! How capacity varies between the samples of a cell: a histogram for each of a few cells.

use super::grid::some_sizes;
use super::labels;
use crate::plot::Figure;
use crate::plot::chart::{Axis, Bar, BarChart, Key, Side, Swatch};
use crate::plot::colour::Colour;
use crate::report::words::{error, from_to, rounded};
use crate::report::{self, CellSummary, Measure, Summary, distinct, spread};
use std::collections::{BTreeMap, HashSet};

/// Unless the user names them, this many sizes are shown, and this many overlaps at each.
const FEW: usize = 3;
const MOST_CELLS: usize = 48;
const MOST_BINS: f64 = 20.0;
const COLOUR: Colour = Colour::SERIES[0];

pub fn figure(summary: &Summary) -> Figure {
    let cells = chosen(summary);
    let key = labels::inexact(cells.iter().copied());
    let (shown, all) = (cells.len(), summary.cells.len());
    let figure = Figure::default().panels(cells.into_iter().filter_map(histogram));
    let figure = figure.legend(key.map(|label| Key::new(label, Swatch::Striped, COLOUR)));
    figure.caption(format!("The samples in {shown} of {all} cells."))
}

/// Cells that have samples, of the random ensembles if there are any.
fn chosen<'a>(summary: &'a Summary) -> Vec<&'a CellSummary<'a>> {
    let started = (summary.cells.iter()).filter(|cell| cell.statistics.sample_count > 0);
    let any_random = started.clone().any(|one| one.cell.ensemble.is_random());
    let cells: Vec<_> =
        (started.filter(|one| one.cell.ensemble.is_random() == any_random)).collect();
    if cells.len() <= FEW * (FEW + 1) {
        return cells;
    }
    let mut sizes = distinct(cells.iter().map(|one| one.cell.n.into()));
    if summary.selection.n.is_empty() {
        sizes = some_sizes(&sizes, FEW);
    }
    let curves = report::curves(summary)
        .into_iter()
        .flat_map(|curve| curve.cells);
    let followed: HashSet<_> = curves.map(|one| one.cell).collect();
    let most = if summary.selection.names_curves() {
        MOST_CELLS
    } else {
        FEW
    };
    let columns = cells.chunk_by(|a, b| (a.cell.ensemble, a.cell.n) == (b.cell.ensemble, b.cell.n));
    let columns = columns.filter(|column| sizes.contains(&column[0].cell.n.into()));
    let chosen = columns.flat_map(|column| {
        // Where the report follows several of a size's cells, those are the telling ones.
        let telling = column.iter().filter(|one| followed.contains(&one.cell));
        let telling: Vec<_> = telling.copied().collect();
        spread(
            if telling.len() < FEW {
                column.into()
            } else {
                telling
            },
            most,
        )
    });
    spread(chosen.collect(), MOST_CELLS)
}

fn histogram(cell: &CellSummary) -> Option<(String, BarChart)> {
    let lower = cell.statistics.lower?;
    let spread = lower.max - lower.min;
    // Each bin starts half a step before a value. Capacities have whole steps.
    let (values, step): (Vec<f64>, _) = match cell.measure {
        Measure::Capacity => (
            cell.record
                .samples()
                .iter()
                .map(|one| one.lower.into())
                .collect(),
            1.0,
        ),
        Measure::Effective => (
            cell.record
                .effective()
                .iter()
                .map(|one| one.value)
                .collect(),
            (spread / 8.0).max(0.001),
        ),
    };
    let (start, width) = (
        lower.min - step / 2.0,
        step * ((spread / step + 1.0) / MOST_BINS).ceil(),
    );
    let mut counts = BTreeMap::<_, u32>::new();
    for value in values {
        *counts.entry(((value - start) / width) as u32).or_default() += 1;
    }
    let name = if labels::is_bounded(cell) {
        "lower bound"
    } else {
        cell.measure.name()
    };
    let x = labels::axis(cell.measure).fit([start - 0.9 * step, lower.max + width + 0.4 * step]);
    let bar = |(bin, count): (u32, u32)| {
        let first = lower.min + f64::from(bin) * width;
        let last = first + width - step;
        let values = from_to(rounded(first), rounded(last));
        Bar {
            sides: [first - 0.42 * step, last + 0.42 * step].map(|side| x.place(side)),
            value: count.into(),
            error: 0.0,
            colour: COLOUR,
            striped: !cell.is_exact(),
            tip: format!(
                "{name} {values}: {count} of {}",
                cell.statistics.sample_count
            ),
        }
    };
    let chart = BarChart {
        x: Side {
            label: name.into(),
            ..Side::of(&x)
        },
        y: Axis::new("samples").whole(),
        bars: counts.into_iter().map(bar).collect(),
        natural_width: 230.0,
    };
    let mut moments = format!("mean {}", rounded(lower.mean));
    if lower.std.is_finite() {
        moments += &format!(", SD {}", error(lower.std));
    }
    let (networks, place) = (labels::networks(cell.cell.ensemble), labels::place(cell));
    Some((format!("{networks}\n{place}\n{moments}"), chart))
}
