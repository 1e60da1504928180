//! Capacity as curves: against P at fixed N, and against N at fixed P or P/N.

use super::grid::{Grid, grid_axis, height_axis, is_geometric, some_sizes};
use super::labels;
use crate::plot::Figure;
use crate::plot::chart::{Axis, Datum, Key, LineChart, Series, Swatch};
use crate::plot::colour::Colour;
use crate::report::words::{networks, rounded};
use crate::report::{self, CellSummary, Summary, distinct, spread};

/// How many sizes are sliced unless the user names them, or the palette has room for all.
const MOST_SLICES: usize = 5;
/// A longer curve is thinned, since its markers would merge.
const MOST_POINTS: usize = 500;

struct Curve<'a> {
    /// The title of its panel.
    title: String,
    /// The value that is the same along it.
    fixed: f64,
    /// The cells, with their places along x.
    cells: Vec<(f64, &'a CellSummary<'a>)>,
}

/// Panels with the same axes and colours.
struct Panels<'a> {
    x: Axis,
    /// Whether heights are divided by N.
    per_input: bool,
    /// Heights that span more than this factor get a logarithmic axis.
    linear_span: f64,
    /// The name of what is fixed along each curve.
    symbol: &'static str,
    curves: Vec<Curve<'a>>,
}

/// With `every_size`, none is left out to keep the figure clear.
pub fn slices(grids: &[Grid], every_size: bool) -> Figure {
    figure(grids.iter().map(|grid| {
        let sizes = match every_size || grid.sizes.len() <= Colour::SERIES.len() {
            true => grid.sizes.clone(),
            false => some_sizes(&grid.sizes, MOST_SLICES),
        };
        let mut curves = Vec::new();
        for (title, cells) in grid.by_ensemble() {
            let columns = cells.chunk_by(|a, b| a.size() == b.size());
            for column in columns.filter(|column| sizes.contains(&column[0].size())) {
                let cells = column.iter().map(|cell| match grid.by_density {
                    true => (cell.summary.density(), cell.summary),
                    false => (cell.overlap, cell.summary),
                });
                curves.push(Curve {
                    title: title.clone(),
                    fixed: column[0].size(),
                    cells: cells.collect(),
                });
            }
        }
        Panels {
            x: grid.overlap_axis(),
            per_input: false,
            linear_span: if is_geometric(&grid.sizes) {
                50.0
            } else {
                200.0
            },
            symbol: "N",
            curves,
        }
    }))
}

/// On these axes, proportion to N is level at fixed P, and a logarithm is straight at fixed P/N.
pub fn scaling(summary: &Summary) -> Figure {
    let mut all = report::curves(summary);
    all.sort_by_key(|curve| labels::rank(curve.ensemble));
    figure(["P", "P/N"].into_iter().map(|symbol| {
        let curves: Vec<_> = (all.iter().filter(|curve| curve.fixed.symbol() == symbol))
            .map(|curve| Curve {
                title: format!("{}, fixed {symbol}", networks(curve.ensemble)),
                fixed: curve.fixed.value(),
                cells: Vec::from_iter(curve.cells.iter().map(|&one| (one.cell.n.into(), one))),
            })
            .collect();
        let sizes = distinct(
            curves
                .iter()
                .flat_map(|curve| &curve.cells)
                .map(|&(n, _)| n),
        );
        let x = grid_axis(Axis::new(labels::SIZE).whole(), &sizes);
        Panels {
            x: if symbol == "P" { x } else { x.log(true) },
            per_input: symbol == "P",
            linear_span: 100.0,
            symbol,
            curves,
        }
    }))
}

fn figure<'a>(groups: impl Iterator<Item = Panels<'a>>) -> Figure {
    let (mut figure, mut cells) = (Figure::default(), Vec::new());
    for group in groups {
        figure = group.add_to(figure);
        let curves = group.curves.into_iter();
        cells.extend(curves.flat_map(|curve| curve.cells).map(|(_, cell)| cell));
    }
    let is_open = |cell: &&CellSummary| cell.statistics.exact_count < cell.statistics.sample_count;
    let exact = cells
        .iter()
        .any(|cell| cell.is_exact())
        .then_some("exact samples");
    let band = cells.iter().any(is_open).then_some("between proved bounds");
    let keys = [
        (exact, Swatch::Dot, Colour::GREY),
        (
            labels::inexact(cells.into_iter()),
            Swatch::Ring,
            Colour::GREY,
        ),
        (band, Swatch::Block, Colour::GREY.lightened(0.7)),
    ];
    let key = |(label, swatch, colour): (Option<_>, _, _)| Some(Key::new(label?, swatch, colour));
    figure.legend(keys.into_iter().filter_map(key))
}

impl Panels<'_> {
    fn add_to(&self, figure: Figure) -> Figure {
        let values = distinct(self.curves.iter().map(|curve| curve.fixed));
        let style = |fixed: f64| {
            let index = values.partition_point(|&value| value < fixed);
            Series {
                label: format!("{} = {}", self.symbol, rounded(fixed)),
                colour: Colour::series(index, values.len()),
                points: Vec::new(),
                dashed: false,
                markers: true,
            }
        };
        let series = |curve: &Curve| {
            let cells = spread(curve.cells.clone(), MOST_POINTS).into_iter();
            Series {
                points: cells.map(|(x, cell)| self.point(x, cell)).collect(),
                ..style(curve.fixed)
            }
        };
        let panels: Vec<_> = (self.curves.chunk_by(|a, b| a.title == b.title))
            .map(|curves| (&curves[0].title, Vec::from_iter(curves.iter().map(series))))
            .collect();
        let heights = (panels.iter().flat_map(|(_, series)| series)).flat_map(Series::heights);
        let y = match self.per_input {
            true => Axis::new("capacity / N"),
            false => Axis::new(labels::CAPACITY).whole(),
        };
        let y = height_axis(y, heights, self.linear_span);
        let chart = |(title, series)| {
            let (x, y) = (self.x.clone(), y.clone());
            (title, LineChart { x, y, series })
        };
        let keys = values.iter().map(|&fixed| style(fixed).key());
        figure.panels(panels.into_iter().map(chart)).legend(keys)
    }

    fn point(&self, x: f64, cell: &CellSummary) -> Datum {
        let unit = if self.per_input { x } else { 1.0 };
        let values = (cell.bracket()).map(|of| [of.lower, of.lower_sem, of.upper - of.lower]);
        let [y, error, band] = values.unwrap_or([f64::NAN; 3]).map(|value| value / unit);
        Datum {
            x,
            y,
            error,
            band,
            hollow: !cell.is_exact(),
            tip: labels::tip(cell),
        }
    }
}
