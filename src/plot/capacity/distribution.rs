//! How capacity varies between the samples of a cell: a histogram for each of a few cells.

use super::grid::some_sizes;
use super::labels;
use crate::plot::Figure;
use crate::plot::chart::{Axis, Bar, BarChart, Key, Side, Swatch};
use crate::plot::colour::Colour;
use crate::report::words::{rounded, span};
use crate::report::{self, CellSummary, Summary, distinct, spread};

/// Unless the user names them, this many sizes are shown, and this many overlaps at each.
const FEW: usize = 3;
const MOST_CELLS: usize = 48;
const MOST_BINS: u32 = 25;
const COLOUR: Colour = Colour::SERIES[0];

pub fn figure(summary: &Summary) -> Figure {
    let cells = chosen(summary);
    let key = labels::inexact(cells.iter().copied());
    let (shown, all) = (cells.len(), summary.cells.len());
    let figure = Figure::default().panels(cells.into_iter().filter_map(histogram));
    let figure = figure.legend(key.map(|label| Key::new(label, Swatch::Striped, COLOUR)));
    figure.caption(format!(
        "Capacities of the samples in {shown} of {all} cells."
    ))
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
    let followed: std::collections::HashSet<_> = curves.map(|one| one.cell).collect();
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
    let (least, values) = (lower.min as u32, (lower.max - lower.min) as u32 + 1);
    let width = values.div_ceil(MOST_BINS);
    let mut counts = vec![0_u32; values.div_ceil(width) as usize];
    for sample in cell.record.samples() {
        counts[((sample.lower - least) / width) as usize] += 1;
    }
    let is_bound = cell.statistics.exact_count < cell.statistics.sample_count;
    let name = if is_bound { "lower bound" } else { "capacity" };
    let ends = [lower.min - 1.4, lower.max + f64::from(width) + 0.4];
    let x = Axis::new(name).whole().fit(ends);
    let bar = |(bin, &count): (u32, &u32)| {
        let (first, last) = (least + bin * width, least + (bin + 1) * width - 1);
        let values = span([first, last].into_iter()).unwrap_or_default();
        Bar {
            sides: [f64::from(first) - 0.42, f64::from(last) + 0.42].map(|side| x.place(side)),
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
        x: Side::of(&x),
        y: Axis::new("samples").whole(),
        bars: (0..)
            .zip(&counts)
            .filter(|(_, count)| **count > 0)
            .map(bar)
            .collect(),
        natural_width: 230.0,
    };
    let mut moments = format!("mean {}", rounded(lower.mean));
    if lower.std.is_finite() {
        moments += &format!(", SD {:.2}", lower.std);
    }
    let name = labels::name(cell).replacen(", ", "\n", 1);
    Some((format!("{name}\n{moments}"), chart))
}
