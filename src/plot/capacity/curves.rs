//! Capacity as curves: against P at fixed N, and against N at fixed P or P/N.

use super::grid::{Grid, grid_axis, height_axis, is_geometric, some_sizes};
use super::labels;
use crate::plot::Figure;
use crate::plot::chart::{Axis, Datum, Key, LineChart, Series, Swatch};
use crate::plot::colour::Colour;
use crate::report::words::{networks, rounded};
use crate::report::{self, CellSummary, Measure, Summary, distinct, spread};

/// How many sizes are sliced unless the user names them, or the palette has room for all.
const MOST_SLICES: usize = 5;
/// A longer curve is thinned, since its markers would merge.
const MOST_POINTS: usize = 500;

struct Curve<'a> {
    /// The title of its panel.
    title: String,
    /// Its place in the legend, and its name there.
    key: (f64, String),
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
    measure: Measure,
    curves: Vec<Curve<'a>>,
}

/// With `every_size`, none is left out to keep the figure clear. With only one size, the
/// ensembles share a panel.
pub fn slices(grids: &[Grid], every_size: bool) -> Figure {
    figure(grids.iter().map(|grid| {
        let sizes = match every_size || grid.sizes.len() <= Colour::SERIES.len() {
            true => grid.sizes.clone(),
            false => some_sizes(&grid.sizes, MOST_SLICES),
        };
        let mut curves = Vec::new();
        for (index, (title, cells)) in grid.by_ensemble().enumerate() {
            let columns = cells.chunk_by(|a, b| a.size() == b.size());
            for column in columns.filter(|column| sizes.contains(&column[0].size())) {
                let cells = column.iter().map(|cell| match grid.by_density {
                    true => (cell.summary.density(), cell.summary),
                    false => (cell.overlap, cell.summary),
                });
                let (size, ensemble) = (column[0].size(), column[0].summary.cell.ensemble);
                let name = format!("N = {}", rounded(size));
                let (title, key) = match sizes.len() {
                    1 => (name, (index as f64, ensemble.to_string())),
                    _ => (title.clone(), (size, name)),
                };
                let cells = cells.collect();
                curves.push(Curve { title, key, cells });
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
            measure: grid.measure(),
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
                key: (curve.fixed.value(), curve.fixed.to_string()),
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
            per_input: symbol == "P" && summary.measure() == Measure::Capacity,
            linear_span: 100.0,
            measure: summary.measure(),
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
    let exact = cells
        .iter()
        .any(|cell| cell.is_exact())
        .then_some("exact samples");
    let band = cells
        .iter()
        .any(|cell| labels::is_bounded(cell))
        .then_some("between proved bounds");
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
        let mut keys: Vec<_> = self.curves.iter().map(|curve| &curve.key).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        keys.dedup();
        let style = |(place, label): &(f64, String)| {
            let index = keys.partition_point(|key| key.0 < *place);
            Series {
                label: label.clone(),
                colour: Colour::series(index, keys.len()),
                points: Vec::new(),
                dashed: false,
                markers: true,
            }
        };
        let series = |curve: &Curve| {
            let cells = spread(curve.cells.clone(), MOST_POINTS).into_iter();
            Series {
                points: cells.map(|(x, cell)| self.point(x, cell)).collect(),
                ..style(&curve.key)
            }
        };
        let panels: Vec<_> = (self.curves.chunk_by(|a, b| a.title == b.title))
            .map(|curves| (&curves[0].title, Vec::from_iter(curves.iter().map(series))))
            .collect();
        let heights = (panels.iter().flat_map(|(_, series)| series)).flat_map(Series::heights);
        let y = match self.per_input {
            true => Axis::new("capacity / N"),
            false => labels::axis(self.measure),
        };
        let y = height_axis(y, heights, self.linear_span);
        let chart = |(title, series)| {
            let (x, y) = (self.x.clone(), y.clone());
            (title, LineChart { x, y, series })
        };
        let keys = keys.iter().map(|key| style(key).key());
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
