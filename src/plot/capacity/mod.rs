//! The figures of a sweep.

mod curves;
mod distribution;
mod grid;
mod heatmap;
mod labels;
mod surface;

use super::Figure;
use crate::report::Summary;
use grid::Grid;

/// A way to show a sweep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// Capacity as height over N and P: Figure 3 of the paper
    #[default]
    Surface,
    /// Capacity as colour over N and P
    Heatmap,
    /// Capacity against P or P/N, for a few values of N
    Slices,
    /// Capacity/N against N at fixed P, and capacity against N at fixed P/N
    Scaling,
    /// How capacity varies between the samples of a cell
    Distribution,
}

impl Kind {
    /// A panel for each ensemble, on one scale. A grid with one value of N, or of P, has no surface
    /// and is drawn as curves. Effective capacity, if it was swept, is drawn under capacity.
    pub fn figure(self, summary: &Summary) -> Figure {
        let measures = summary.by_measure();
        let figures = measures.iter().map(|measured| self.of_measure(measured));
        figures.fold(Figure::default(), Figure::above)
    }

    fn of_measure(self, summary: &Summary) -> Figure {
        let grids = Grid::all_of(summary);
        let has_sizes = grids.iter().any(|grid| grid.sizes.len() > 1);
        let has_overlaps = grids.iter().any(|grid| grid.overlaps.len() > 1);
        let figure = match self {
            Kind::Distribution => return distribution::figure(summary),
            Kind::Heatmap => heatmap::figure(&grids),
            Kind::Surface if has_sizes && has_overlaps => surface::figure(&grids),
            _ if has_sizes && (self == Kind::Scaling || !has_overlaps) => curves::scaling(summary),
            _ => curves::slices(&grids, !summary.selection.n.is_empty()),
        };
        figure.caption(labels::caption(summary))
    }
}
