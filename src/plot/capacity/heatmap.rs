//! Capacity as colour.

use super::grid::{Grid, GridCell, colours};
use super::labels;
use crate::plot::Figure;
use crate::plot::chart::{Axis, ColourBar, HeatMap, Key, Side, Swatch, Tile};
use crate::plot::colour::Colour;
use crate::report::Summary;
use crate::report::words::rounded;

/// Up to this many values along an axis are all named.
const FEW: usize = 16;
/// Beyond this ratio of capacities, a linear scale would give most cells the same dark colour.
const LINEAR_SPAN: f64 = 20.0;

pub fn figure(summary: &Summary) -> Figure {
    let grids = &Grid::all_of(summary);
    let (bar, stripes) = colours(grids, LINEAR_SPAN);
    let mut figure = Figure::default();
    for grid in grids {
        let panels = grid.by_ensemble();
        figure = figure.panels(panels.map(|(title, cells)| (title, panel(cells, grid, &bar))));
    }
    let cells = grids.iter().flat_map(|grid| &grid.cells);
    let missing = (cells.clone().any(|cell| cell.height().is_none()))
        .then(|| Key::new("not computed yet", Swatch::Block, Colour::PALE));
    figure
        .colour_bar(bar)
        .legend(stripes.into_iter().chain(missing))
        .caption(labels::caption(&[summary], cells.map(|cell| cell.summary)))
}

fn panel(cells: &[GridCell], grid: &Grid, bar: &ColourBar) -> HeatMap {
    let (columns, rows) = (grid.sizes.len(), grid.overlaps.len());
    let tile = |cell: &GridCell| {
        let striped = cell.height().is_some() && !cell.summary.is_exact();
        let is_bound = labels::is_bounded(cell.summary) && cell.summary.is_finished();
        let numeral = |height: f64| {
            let unit = if height < 100.0 { 10.0 } else { 1.0 };
            let (sign, steps) = match (striped, is_bound) {
                (false, _) => ("", (height * unit).round()),
                (true, true) => ("≥", (height * unit).floor()),
                (true, false) => ("≈", (height * unit).round()),
            };
            format!("{sign}{}", rounded(steps / unit))
        };
        Tile {
            at: [
                index(&grid.sizes, cell.size()),
                index(&grid.overlaps, cell.overlap),
            ],
            colour: (cell.height()).map_or(Colour::PALE, |height| bar.colour(height)),
            striped,
            numeral: cell.height().map(numeral).unwrap_or_default(),
            tip: labels::tip(cell.summary),
        }
    };
    let width = match columns {
        ..=FEW => (42.0 * columns as f64).clamp(200.0, 500.0),
        _ => 320.0,
    };
    HeatMap {
        x: side(grid.size_axis(), &grid.sizes),
        y: side(grid.overlap_axis(), &grid.overlaps),
        shape: [columns, rows],
        size: (width, (48.0 * rows as f64).min(320.0) / width),
        tiles: cells.iter().map(tile).collect(),
    }
}

fn index(values: &[f64], value: f64) -> usize {
    values.partition_point(|&other| other < value)
}

/// Every value has an equal slot, however the grid is spaced. In a long grid the round ones are named.
fn side(axis: Axis, values: &[f64]) -> Side {
    let scale = axis.fit([]);
    let names: Vec<_> = values.iter().map(|&value| rounded(value)).collect();
    let mut side = Side::slots(&scale.label, &names);
    if values.len() > FEW {
        let round: Vec<_> = (scale.ticks().into_iter())
            .map(|(place, _)| rounded(scale.value(place)))
            .filter(|name| names.contains(name))
            .collect();
        side.names = false;
        side.ticks
            .retain(|(_, name)| round.len() < 4 || round.contains(name));
    }
    side
}
