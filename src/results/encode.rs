//! Lays a table out as an HDF5 file.

use super::{Cell, FORMAT_VERSION, Results, Statistics};
use crate::ensemble::Ensemble;
use crate::hdf::{self, BuildError, Dimension, Group, H5Type};
use ndarray::{Array2, s};
use std::collections::{BTreeMap, BTreeSet, HashMap};

const ROWS_PER_CHUNK: usize = 1 << 15;

/// A grid by density is a thin line through (N, P), so only the small tiles that it meets are stored.
const TILE_WIDTH: usize = 16;
const TILE_CELLS: usize = 512;

/// The predictions of the cells seen so far, which are too dear to repeat at every checkpoint.
pub(super) type Predictions = HashMap<Cell, Option<f64>>;

pub(super) fn encode(results: &Results, known: &mut Predictions) -> Result<Vec<u8>, BuildError> {
    let axes = Axes::of(results);
    hdf::build(|root| {
        hdf::attribute(root, "format_version", FORMAT_VERSION)?;
        hdf::text_attribute(root, "program", "stroop")?;
        hdf::text_attribute(root, "program_version", env!("CARGO_PKG_VERSION"))?;
        hdf::attribute(root, "seed", results.seed)?;
        hdf::attribute(root, "sampler_version", results.sampler_version)?;
        if !results.jobs.is_empty() {
            hdf::texts_attribute(root, "jobs", &results.jobs)?;
        }
        hdf::write_text_copy(root, &(&axes.ensembles, &results.jobs))?;
        write_grid(root, results, &axes, known)?;
        write_cells(root, results, &axes)?;
        write_samples(root, results, &axes)
    })
}

/// The coordinates that occur, each in increasing order.
struct Axes {
    ensembles: Vec<Ensemble>,
    n: Vec<u32>,
    p: Vec<u32>,
}

impl Axes {
    fn of(results: &Results) -> Axes {
        fn distinct<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
            values.collect::<BTreeSet<T>>().into_iter().collect()
        }
        let cells = results.cells.keys();
        Axes {
            ensembles: distinct(cells.clone().map(|cell| cell.ensemble)),
            n: distinct(cells.clone().map(|cell| cell.n)),
            p: distinct(cells.map(|cell| cell.p)),
        }
    }

    fn ensemble_place(&self, cell: Cell) -> usize {
        self.ensembles
            .partition_point(|&other| other < cell.ensemble)
    }

    fn place(&self, cell: Cell) -> [usize; 3] {
        let n = self.n.partition_point(|&n| n < cell.n);
        [
            self.ensemble_place(cell),
            n,
            self.p.partition_point(|&p| p < cell.p),
        ]
    }
}

/// What the grid's variables say about one cell.
struct Point {
    place_in_tile: [usize; 2],
    statistics: Statistics,
    predicted: Option<f64>,
}

/// Writes variables over (ensemble, n, p), tile by tile.
struct Grid<'a> {
    root: &'a Group,
    dimensions: [Dimension; 3],
    shape: [usize; 2],
    tile: [usize; 2],
    /// The points of each tile that has any, by the tile's corner.
    tiles: BTreeMap<[usize; 3], Vec<Point>>,
}

impl Grid<'_> {
    fn write<T: H5Type + Copy>(
        &self,
        name: &str,
        fill: T,
        value: impl Fn(&Point) -> Option<T>,
    ) -> hdf::Result<()> {
        let chunk = [1, self.tile[0], self.tile[1]];
        let dataset =
            hdf::chunked_variable(self.root, name, &self.dimensions.each_ref(), &chunk, fill)?;
        for (&[ensemble, n, p], points) in &self.tiles {
            let (height, width) = (
                self.tile[0].min(self.shape[0] - n),
                self.tile[1].min(self.shape[1] - p),
            );
            let mut values = Array2::from_elem((height, width), fill);
            for point in points {
                values[point.place_in_tile] = value(point).unwrap_or(fill);
            }
            dataset.write_slice(&values, s![ensemble, n..n + height, p..p + width])?;
        }
        Ok(())
    }
}

fn write_grid(
    root: &Group,
    results: &Results,
    axes: &Axes,
    known: &mut Predictions,
) -> hdf::Result<()> {
    let width = axes.p.len().clamp(1, TILE_WIDTH);
    let tile = [TILE_CELLS / width, width];
    let mut tiles = BTreeMap::<_, Vec<Point>>::new();
    for (&cell, record) in &results.cells {
        let [ensemble, n, p] = axes.place(cell);
        let place_in_tile = [n % tile[0], p % tile[1]];
        let corner = [ensemble, n - place_in_tile[0], p - place_in_tile[1]];
        tiles.entry(corner).or_default().push(Point {
            place_in_tile,
            statistics: record.statistics(cell.ensemble),
            predicted: *known.entry(cell).or_insert_with(|| cell.predicted()),
        });
    }
    let names: Vec<String> = axes
        .ensembles
        .iter()
        .map(|ensemble| ensemble.to_string())
        .collect();
    // Signed and wide, so that a user's N·P or N − P cannot wrap around.
    let wide = |values: &[u32]| {
        values
            .iter()
            .map(|&value| i64::from(value))
            .collect::<Vec<_>>()
    };
    let grid = Grid {
        root,
        dimensions: [
            hdf::text_scale(root, "ensemble", &names)?,
            hdf::scale(root, "n", &wide(&axes.n))?,
            hdf::scale(root, "p", &wide(&axes.p))?,
        ],
        shape: [axes.n.len(), axes.p.len()],
        tile,
        tiles,
    };
    let real = |name, value: fn(&Statistics) -> Option<f64>| {
        grid.write(name, f64::NAN, |point| value(&point.statistics))
    };
    real("capacity_mean", |cell| Some(cell.capacity?.mean))?;
    real("capacity_std", |cell| Some(cell.capacity?.std))?;
    real("capacity_sem", |cell| Some(cell.capacity?.sem))?;
    real("capacity_min", |cell| Some(cell.capacity?.min))?;
    real("capacity_max", |cell| Some(cell.capacity?.max))?;
    real("lower_mean", |cell| Some(cell.lower?.mean))?;
    real("upper_mean", |cell| Some(cell.upper?.mean))?;
    grid.write("predicted", f64::NAN, |point| point.predicted)?;
    grid.write("sample_count", 0, |point| {
        Some(point.statistics.sample_count as i32)
    })?;
    grid.write("exact_count", 0, |point| {
        Some(point.statistics.exact_count as i32)
    })
}

/// A group of equally long columns.
struct Table {
    group: Group,
    row: Dimension,
}

impl Table {
    fn new(root: &Group, name: &str, rows: usize) -> hdf::Result<Table> {
        let group = root.create_group(name)?;
        let row = hdf::index_scale(&group, "row", rows)?;
        Ok(Table { group, row })
    }

    fn column<T: H5Type + Default>(
        &self,
        name: &str,
        values: impl Iterator<Item = T>,
    ) -> hdf::Result<()> {
        let dataset = hdf::chunked_variable(
            &self.group,
            name,
            &[&self.row],
            &[ROWS_PER_CHUNK],
            T::default(),
        )?;
        hdf::write_blocks(&dataset, values)
    }

    fn key_columns(
        &self,
        axes: &Axes,
        cells: impl Iterator<Item = Cell> + Clone,
    ) -> hdf::Result<()> {
        self.column(
            "ensemble",
            cells.clone().map(|cell| axes.ensemble_place(cell) as i32),
        )?;
        self.column("n", cells.clone().map(|cell| cell.n as i32))?;
        self.column("p", cells.map(|cell| cell.p as i32))
    }
}

/// A cell has a row for each density that led to it, or else one row whose density is NaN.
fn write_cells(root: &Group, results: &Results, axes: &Axes) -> hdf::Result<()> {
    let rows = results.cells.iter().flat_map(|(&cell, record)| {
        let densities = if record.densities.is_empty() {
            &[f64::NAN]
        } else {
            &record.densities[..]
        };
        densities
            .iter()
            .map(move |&density| (cell, density, record.requested))
    });
    let table = Table::new(root, "cells", rows.clone().count())?;
    table.key_columns(axes, rows.clone().map(|(cell, ..)| cell))?;
    table.column("density", rows.clone().map(|(_, density, _)| density))?;
    table.column("requested", rows.map(|(.., requested)| requested as i32))
}

fn write_samples(root: &Group, results: &Results, axes: &Axes) -> hdf::Result<()> {
    let table = Table::new(root, "samples", results.sample_count())?;
    table.key_columns(axes, results.samples().map(|(cell, _)| cell))?;
    let samples = || results.samples().map(|(_, sample)| sample);
    table.column("sample", samples().map(|sample| sample.index as i32))?;
    table.column("lower", samples().map(|sample| sample.lower as i32))?;
    table.column("upper", samples().map(|sample| sample.upper as i32))?;
    table.column("nodes", samples().map(|sample| sample.nodes))?;
    table.column("seconds", samples().map(|sample| sample.seconds))?;
    table.column("budget", samples().map(|sample| sample.budget))?;
    table.column("effort", samples().map(|sample| sample.effort))?;
    table.column(
        "solver_version",
        samples().map(|sample| sample.solver_version),
    )
}
