//! The figures of a sweep.

mod curves;
mod distribution;
mod grid;
mod heatmap;
mod labels;
mod surface;

use super::Figure;
use crate::report::{Summary, distinct};
use grid::Grid;

/// Up to this many values of N, P or P/N are best shown as a curve each.
const FEW: usize = 5;

/// A way to show a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// Capacity as height over N and P: Figure 3 of the paper
    Surface,
    /// Capacity as colour over N and P
    Heatmap,
    /// Capacity against P or P/N, for a few values of N
    Slices,
    /// Capacity/N against N at fixed P, and capacity against N at fixed P/N
    Scaling,
    /// How capacity varies between the samples of a cell
    Distribution,
    /// Capacity against the number of layers
    Depth,
}

impl Kind {
    /// A curve for each size or for each overlap, whichever are fewer, if they are few. Otherwise
    /// a surface. If both are few and the ensembles differ only in depth, a curve along that.
    pub fn suiting(summary: &Summary) -> Kind {
        let cells = || summary.cells.iter();
        let sizes = distinct(cells().map(|one| one.cell.n.into())).len();
        let named = cells().filter(|one| one.at_named_p);
        let overlaps = distinct(named.map(|one| one.cell.p.into())).len();
        let densities = distinct(cells().flat_map(|one| one.densities.iter().copied())).len();
        let depths = distinct(cells().map(|one| one.cell.ensemble.layers() as f64)).len();
        let is_by_depth = depths > 1 && cells().all(|one| curves::has_depth(one.cell.ensemble));
        match overlaps.max(densities) {
            overlaps if is_by_depth && overlaps.max(sizes) <= FEW => Kind::Depth,
            overlaps if overlaps.min(sizes) > FEW => Kind::Surface,
            overlaps if overlaps <= sizes => Kind::Scaling,
            _ => Kind::Slices,
        }
    }

    /// A panel for each ensemble, on one scale. A grid with one value of N, or of P, has no surface
    /// and is drawn as curves. Effective capacity, if it was swept, is drawn under capacity.
    pub fn figure(self, summary: &Summary) -> Figure {
        let measures = summary.by_measure();
        let measures: Vec<&Summary> = measures.iter().map(AsRef::as_ref).collect();
        if matches!(self, Kind::Surface | Kind::Heatmap) {
            summary.prepare_brackets();
        }
        let stacked = |figure: fn(&Summary) -> Figure| {
            (measures.iter().copied().map(figure)).fold(Figure::default(), Figure::above)
        };
        let grids = Grid::all_of(measures[0]);
        let has_sizes = grids.iter().any(|grid| grid.sizes.len() > 1);
        let has_overlaps = grids.iter().any(|grid| grid.overlaps.len() > 1);
        match self {
            Kind::Distribution => stacked(distribution::figure),
            Kind::Depth => curves::depth(&measures),
            Kind::Heatmap => stacked(heatmap::figure),
            Kind::Surface if has_sizes && has_overlaps => stacked(surface::figure),
            _ if has_sizes && (self == Kind::Scaling || !has_overlaps) => {
                curves::scaling(&measures)
            }
            _ => curves::slices(&measures),
        }
    }
}
