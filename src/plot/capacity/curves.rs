//! Capacity as curves: against P at fixed N, against N at fixed P or P/N, and against depth.

use super::grid::{
    Grid, grid_axis, growth_axis, height_axis, is_displaced, is_geometric, some_sizes,
};
use super::labels;
use crate::ensemble::Ensemble;
use crate::plot::Figure;
use crate::plot::canvas::{Marker, Stroke};
use crate::plot::chart::{Axis, Datum, Key, LineChart, Series, Swatch};
use crate::plot::colour::Colour;
use crate::report::words::rounded;
use crate::report::{self, CellSummary, Fixed, Measure, Summary, distinct, spread};
use std::collections::HashSet;

/// How many sizes are sliced unless the user names them, or the palette has room for all.
const MOST_SLICES: usize = 5;
/// A longer curve is thinned, since its markers would merge.
const MOST_POINTS: usize = 500;

/// What a colour means, in every panel of a figure.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Meaning {
    Fixed(Fixed),
    Size(f64),
    Ensemble(Ensemble),
    /// A lone cell whose P/N is that of no curve.
    Displaced,
}

impl Meaning {
    fn label(self) -> String {
        match self {
            Meaning::Fixed(fixed) => fixed.to_string(),
            Meaning::Size(size) => format!("N = {}", rounded(size)),
            Meaning::Ensemble(ensemble) => labels::networks(ensemble),
            Meaning::Displaced => "other P/N, as P was rounded".into(),
        }
    }

    /// `all` are the figure's meanings, in order.
    fn colour(self, all: &[Meaning]) -> Colour {
        let before = |meaning| all.partition_point(|other| *other < meaning);
        match self {
            Meaning::Displaced => Colour::BROWN,
            _ => Colour::series(before(self), before(Meaning::Displaced)),
        }
    }

    fn key(self, all: &[Meaning]) -> Key {
        let swatch = match self {
            Meaning::Displaced => Swatch::Marker(Marker::Dot),
            _ => Swatch::Line(Stroke::Solid),
        };
        Key::new(self.label(), swatch, self.colour(all))
    }
}

struct Curve<'a> {
    /// The title of its panel.
    title: String,
    meaning: Meaning,
    /// The cells, with their places along x.
    cells: Vec<(f64, &'a CellSummary<'a>)>,
}

/// What the upright axis shows.
#[derive(Clone, Copy, PartialEq)]
enum Heights {
    /// The values, on a logarithmic axis only if they span more than this factor.
    Plain(f64),
    /// The values divided by N, so that proportion to N is level.
    PerInput,
    /// The values on log-log axes, where a power of N is straight and slower growth bends down.
    Growth,
}

/// Panels with the same axes.
struct Panels<'a> {
    x: Axis,
    heights: Heights,
    measure: Measure,
    curves: Vec<Curve<'a>>,
}

/// Sizes are left out to keep the figure clear, unless the user named them. With only one size, the
/// ensembles share a panel.
pub fn slices(measures: &[&Summary]) -> Figure {
    let every_size = !measures[0].selection.n.is_empty();
    let mut grids = Vec::from_iter(measures.iter().flat_map(|summary| Grid::all_of(summary)));
    grids.sort_by_key(|grid| grid.by_density);
    let groups = grids.iter().map(|grid| slices_of(grid, every_size));
    figure(measures, groups.collect())
}

fn slices_of<'a>(grid: &Grid<'a>, every_size: bool) -> Panels<'a> {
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
            let size = Meaning::Size(column[0].size());
            let (title, meaning) = match sizes.len() {
                1 => (
                    size.label(),
                    Meaning::Ensemble(column[0].summary.cell.ensemble),
                ),
                _ => (title.clone(), size),
            };
            let cells = spread(cells.collect(), MOST_POINTS);
            curves.push(Curve {
                title,
                meaning,
                cells,
            });
        }
    }
    let linear_span = match is_geometric(&grid.sizes) {
        true => 50.0,
        false => 200.0,
    };
    Panels {
        x: grid.overlap_axis(),
        heights: Heights::Plain(linear_span),
        measure: grid.measure(),
        curves,
    }
}

/// Capacity at fixed P is proportional to N. All else grows more slowly, or not at all.
pub fn scaling(measures: &[&Summary]) -> Figure {
    let groups = ["P", "P/N"]
        .into_iter()
        .flat_map(|symbol| (measures.iter()).map(move |summary| scaling_of(summary, symbol)));
    figure(measures, groups.collect())
}

fn scaling_of<'a>(summary: &'a Summary, symbol: &str) -> Panels<'a> {
    let mut all: Vec<_> = (report::curves(summary).into_iter())
        .filter(|curve| curve.fixed.symbol() == symbol)
        .map(|curve| (Meaning::Fixed(curve.fixed), curve.cells))
        .collect();
    if symbol == "P/N" {
        let followed: HashSet<_> = (all.iter().flat_map(|(_, cells)| cells))
            .map(|one| one.cell)
            .collect();
        let cells = summary.cells.iter();
        let lone = cells.filter(|one| is_displaced(one) && !followed.contains(&one.cell));
        all.extend(lone.map(|one| (Meaning::Displaced, vec![one])));
    }
    all.sort_by_key(|(_, cells)| labels::rank(cells[0].cell.ensemble));
    let cells = all.iter().flat_map(|(_, cells)| cells);
    let sizes = distinct(cells.map(|one| one.cell.n.into()));
    let x = grid_axis(Axis::new(labels::SIZE).whole(), &sizes);
    let (x, heights) = match (symbol, summary.measure()) {
        ("P", Measure::Capacity) => (x, Heights::PerInput),
        _ => (x.log(true), Heights::Growth),
    };
    let curve = |(meaning, cells): (_, Vec<&'a CellSummary>)| Curve {
        title: format!(
            "{}, fixed {symbol}",
            labels::networks(cells[0].cell.ensemble)
        ),
        meaning,
        cells: (spread(cells, MOST_POINTS).into_iter())
            .map(|one| (one.cell.n.into(), one))
            .collect(),
    };
    Panels {
        x,
        heights,
        measure: summary.measure(),
        curves: all.into_iter().map(curve).collect(),
    }
}

/// Whether an ensemble is one of the series that begins with the regular networks, and adds layers.
pub fn has_depth(ensemble: Ensemble) -> bool {
    matches!(ensemble, Ensemble::Regular | Ensemble::Deep(_))
}

/// A panel for each of a few sizes, with a curve for each P or P/N.
pub fn depth(measures: &[&Summary]) -> Figure {
    let groups = Vec::from_iter(measures.iter().map(|summary| depth_of(summary)));
    match groups[0].curves.is_empty() {
        true => Figure::message("There are no regular or deep networks to draw against depth."),
        false => figure(measures, groups),
    }
}

fn depth_of<'a>(summary: &'a Summary) -> Panels<'a> {
    let all = report::curves(summary).into_iter();
    let mut cells = Vec::from_iter(all.flat_map(|curve| {
        let cells = curve
            .cells
            .into_iter()
            .filter(|one| has_depth(one.cell.ensemble));
        cells.map(move |one| (one.cell.n, curve.fixed, one))
    }));
    cells.sort_by(|a, b| {
        (a.0, a.1)
            .partial_cmp(&(b.0, b.1))
            .expect("densities are numbers")
    });
    let mut sizes = distinct(cells.iter().map(|&(n, ..)| n.into()));
    if summary.selection.n.is_empty() {
        sizes = some_sizes(&sizes, MOST_SLICES);
    }
    cells.retain(|&(n, ..)| sizes.contains(&n.into()));
    let layers = |one: &CellSummary| one.cell.ensemble.layers() as f64;
    let curves = cells
        .chunk_by(|a, b| (a.0, a.1) == (b.0, b.1))
        .map(|cells| Curve {
            title: Meaning::Size(cells[0].0.into()).label(),
            meaning: Meaning::Fixed(cells[0].1),
            cells: cells.iter().map(|&(.., one)| (layers(one), one)).collect(),
        });
    let depths = distinct(cells.iter().map(|&(.., one)| layers(one)));
    Panels {
        x: grid_axis(Axis::new("layers").whole(), &depths),
        heights: Heights::Plain(200.0),
        measure: summary.measure(),
        curves: curves.collect(),
    }
}

/// The groups one under another, over one legend and one caption.
fn figure(measures: &[&Summary], groups: Vec<Panels>) -> Figure {
    let curves = groups.iter().flat_map(|group| &group.curves);
    let mut meanings: Vec<_> = curves.clone().map(|curve| curve.meaning).collect();
    meanings.sort_by(|a, b| a.partial_cmp(b).expect("sizes and densities are numbers"));
    meanings.dedup();
    let cells = Vec::from_iter(curves.flat_map(|curve| &curve.cells).map(|&(_, cell)| cell));
    let add = |figure: Figure, group: &Panels| figure.panels(group.charts(&meanings));
    (groups.iter().fold(Figure::default(), add))
        .legend(meanings.iter().map(|meaning| meaning.key(&meanings)))
        .legend(marker_keys(measures, &cells))
        .caption(labels::caption(measures, cells.into_iter()))
}

/// What the markers and bands of `cells` mean. An empty marker has a meaning for each measure.
fn marker_keys(measures: &[&Summary], cells: &[&CellSummary]) -> Vec<Key> {
    let mut keys = Vec::new();
    if cells.iter().any(|cell| cell.is_exact()) {
        keys.push(Key::new(
            "exact samples",
            Swatch::Marker(Marker::Dot),
            Colour::GREY,
        ));
    }
    for measure in measures.iter().map(|summary| summary.measure()) {
        let own = cells
            .iter()
            .copied()
            .filter(|cell| cell.measure == measure && !labels::is_proved(cell));
        let label = labels::inexact(own).map(|label| match measures.len() {
            1 => label.into(),
            _ => format!("{label} ({})", measure.name()),
        });
        keys.extend(label.map(|label| Key::new(label, Swatch::Marker(Marker::Ring), Colour::GREY)));
    }
    if cells.iter().any(|cell| labels::is_proved(cell)) {
        keys.push(Key::new(
            labels::PROVED,
            Swatch::Marker(Marker::Square),
            Colour::GREY,
        ));
    }
    if cells.iter().any(|cell| labels::is_bounded(cell)) {
        let colour = Colour::GREY.lightened(0.7);
        keys.push(Key::new("between proved bounds", Swatch::Block, colour));
    }
    keys
}

impl Panels<'_> {
    fn charts(&self, meanings: &[Meaning]) -> Vec<(&String, LineChart)> {
        let series = |curve: &Curve| Series {
            label: curve.meaning.label(),
            colour: curve.meaning.colour(meanings),
            points: (curve.cells.iter())
                .map(|&(x, cell)| self.point(x, cell, curve.meaning))
                .collect(),
            stroke: Stroke::Solid,
            markers: true,
        };
        let panels: Vec<_> = (self.curves.chunk_by(|a, b| a.title == b.title))
            .map(|curves| (&curves[0].title, Vec::from_iter(curves.iter().map(series))))
            .collect();
        let heights = (panels.iter().flat_map(|(_, series)| series)).flat_map(Series::heights);
        let y = match self.heights {
            Heights::Plain(span) => height_axis(labels::axis(self.measure), heights, span),
            Heights::PerInput => height_axis(Axis::new("capacity / N"), heights, 100.0),
            Heights::Growth => growth_axis(labels::axis(self.measure), heights),
        };
        let chart = |(title, series)| {
            let (x, y) = (self.x.clone(), y.clone());
            (title, LineChart { x, y, series })
        };
        panels.into_iter().map(chart).collect()
    }

    fn point(&self, x: f64, cell: &CellSummary, meaning: Meaning) -> Datum {
        let unit = match self.heights {
            Heights::PerInput => x,
            _ => 1.0,
        };
        let values = (cell.bracket()).map(|of| [of.lower, of.lower_sem, of.upper - of.lower]);
        let [y, error, band] = values.unwrap_or([f64::NAN; 3]).map(|value| value / unit);
        Datum {
            x,
            y,
            error,
            band,
            marker: match () {
                _ if cell.is_exact() => Marker::Dot,
                _ if labels::is_proved(cell) => Marker::Square,
                _ => Marker::Ring,
            },
            note: (meaning == Meaning::Displaced).then(|| rounded(cell.density())),
            tip: labels::tip(cell),
        }
    }
}
