//! Arranges cells on a plane: N against P, or N against density.
//!
//! A sweep that asked for both gets a grid of each kind, since its cells form no single one.

use super::labels;
use crate::plot::chart::{Axis, ColourBar, Key, Swatch};
use crate::plot::colour::Colour;
use crate::report::{CellSummary, Measure, Summary, distinct, spread};

/// A cell, and the P or density at which it is drawn.
#[derive(Clone, Copy)]
pub struct GridCell<'a> {
    pub overlap: f64,
    pub summary: &'a CellSummary<'a>,
}

impl GridCell<'_> {
    pub fn size(self) -> f64 {
        self.summary.cell.n.into()
    }

    /// The mean capacity if the cell is exact, else the start of its bracket, if it has a sample.
    pub fn height(self) -> Option<f64> {
        self.summary.bracket().map(|bracket| bracket.lower)
    }
}

/// The cells that share their axes.
pub struct Grid<'a> {
    pub by_density: bool,
    /// By ensemble, N and overlap.
    pub cells: Vec<GridCell<'a>>,
    /// Every N, in increasing order.
    pub sizes: Vec<f64>,
    /// Every P or density, in increasing order.
    pub overlaps: Vec<f64>,
}

impl<'a> Grid<'a> {
    pub fn all_of(summary: &'a Summary) -> Vec<Grid<'a>> {
        let named = (summary.cells.iter()).filter(|summary| summary.at_named_p);
        let by_p = named.map(|summary| GridCell {
            overlap: summary.cell.p.into(),
            summary,
        });
        let by_density = summary.cells.iter().flat_map(|summary| {
            let real = is_displaced(summary).then(|| summary.density());
            let densities = summary.densities.iter().copied().chain(real);
            densities.map(move |overlap| GridCell { overlap, summary })
        });
        let both = [
            Grid::new(false, by_p.collect()),
            Grid::new(true, by_density.collect()),
        ];
        both.into_iter()
            .filter(|grid| !grid.cells.is_empty())
            .collect()
    }

    fn new(by_density: bool, mut cells: Vec<GridCell<'a>>) -> Grid<'a> {
        cells.sort_by_key(|one| labels::rank(one.summary.cell.ensemble));
        Grid {
            by_density,
            sizes: distinct(cells.iter().map(|cell| cell.size())),
            overlaps: distinct(cells.iter().map(|cell| cell.overlap)),
            cells,
        }
    }

    /// Each ensemble's title and cells.
    pub fn by_ensemble(&self) -> impl Iterator<Item = (String, &[GridCell<'a>])> {
        let ensemble = |cell: &GridCell| cell.summary.cell.ensemble;
        let ensembles = self.cells.chunk_by(move |a, b| ensemble(a) == ensemble(b));
        ensembles.map(move |cells| (labels::networks(ensemble(&cells[0])), cells))
    }

    pub fn measure(&self) -> Measure {
        self.cells[0].summary.measure
    }

    pub fn size_axis(&self) -> Axis {
        grid_axis(Axis::new(labels::SIZE).whole(), &self.sizes)
    }

    pub fn overlap_axis(&self) -> Axis {
        match self.by_density {
            true => grid_axis(Axis::new("density P/N"), &self.overlaps),
            false => grid_axis(Axis::new("pathway overlap P").whole(), &self.overlaps),
        }
    }
}

/// Whether rounding P moved the cell so far that it stands for no density that was asked for.
pub fn is_displaced(cell: &CellSummary) -> bool {
    !cell.at_named_p && cell.densities.is_empty()
}

/// At most `most` of the increasing `sizes`, with the last. An even grid's first is too small to show.
pub fn some_sizes(sizes: &[f64], most: usize) -> Vec<f64> {
    if sizes.len() <= most || is_geometric(sizes) {
        return spread(sizes.into(), most);
    }
    Vec::from_iter((1..=most).map(|step| sizes[step * sizes.len() / most - 1]))
}

/// Whether increasing `values` are spread widely, and more evenly on a logarithmic axis.
pub fn is_geometric(values: &[f64]) -> bool {
    let widest_gap = |place: fn(f64) -> f64| {
        let gaps = values
            .windows(2)
            .map(|pair| place(pair[1]) - place(pair[0]));
        gaps.clone().fold(0.0, f64::max) / gaps.sum::<f64>()
    };
    values.len() > 2
        && values[values.len() - 1] >= 8.0 * values[0]
        && widest_gap(f64::ln) < widest_gap(|value| value)
}

/// `axis` over the increasing `values` of a grid.
pub fn grid_axis(axis: Axis, values: &[f64]) -> Axis {
    let ends = values.first().into_iter().chain(values.last()).copied();
    axis.log(is_geometric(values)).including(ends)
}

/// `axis` over all `heights`: logarithmic if they span more than `linear_span`, else from zero.
pub fn height_axis(
    axis: Axis,
    heights: impl Iterator<Item = f64> + Clone,
    linear_span: f64,
) -> Axis {
    let positive = heights.clone().filter(|&height| height > 0.0);
    let (least, most) = (
        positive.fold(f64::INFINITY, f64::min),
        heights.fold(0.0, f64::max),
    );
    axis.log(most > linear_span * least)
        .including([0.0, least, most])
}

/// A logarithmic `axis` over all `heights`. It spans at least a factor of ten, so that the scatter
/// of a constant does not look like growth.
pub fn growth_axis(axis: Axis, heights: impl Iterator<Item = f64> + Clone) -> Axis {
    let positive = heights.filter(|&height| height > 0.0);
    let least = positive.clone().fold(f64::INFINITY, f64::min);
    let most = positive.fold(0.0, f64::max);
    let bottom = least.min((most / 10.0).max(1.0));
    axis.log(true).including([bottom, 10.0 * bottom, most])
}

/// One colour scale for all grids, and the legend's entry for stripes if any cell has them.
pub fn colours(grids: &[Grid], linear_span: f64) -> (ColourBar, Option<Key>) {
    let cells = grids.iter().flat_map(|grid| &grid.cells);
    let heights = cells.clone().filter_map(|cell| cell.height());
    let axis = height_axis(labels::axis(grids[0].measure()), heights, linear_span);
    let cells = cells.map(|cell| cell.summary);
    let with_proved = |label| match cells.clone().filter(|cell| labels::is_proved(cell)).count() {
        0 => String::from(label),
        count => format!("{label} (in {count} cells, the {})", labels::PROVED),
    };
    let stripes = labels::inexact(cells.clone())
        .map(with_proved)
        .map(|label| Key::new(label, Swatch::Striped, Colour::sequential(0.4)));
    (ColourBar::sequential(axis.fit([])), stripes)
}
