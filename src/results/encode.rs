//! Lays a table out as an HDF5 file.

use super::grid::{Axes, Point, Theories, Variable};
use super::{Cell, FORMAT_VERSION, Record, Results};
use crate::hdf::{self, BuildError, Dataset, Dimension, Group, H5Type};
use crate::kernels::UpperMethod;
use ndarray::{Array2, s};
use std::collections::BTreeMap;

const ROWS_PER_CHUNK: usize = 1 << 15;

/// A grid by density is a thin line through (N, P), so only the small tiles that it meets are stored.
const TILE_WIDTH: usize = 16;
const TILE_CELLS: usize = 512;

impl Results {
    /// The bytes of its HDF5 file.
    pub fn to_hdf5(&self) -> Result<Vec<u8>, BuildError> {
        encode(self, &mut Theories::new())
    }
}

pub(super) fn encode(results: &Results, known: &mut Theories) -> Result<Vec<u8>, BuildError> {
    let axes = results.axes();
    hdf::build(|root| {
        hdf::attribute(root, "format_version", FORMAT_VERSION)?;
        hdf::text_attribute(root, "program", "stroop")?;
        hdf::text_attribute(root, "program_version", env!("CARGO_PKG_VERSION"))?;
        hdf::attribute(root, "seed", results.seed)?;
        hdf::attribute(root, "sampler_version", results.sampler_version)?;
        if !results.jobs.is_empty() {
            hdf::texts_attribute(root, "jobs", &results.jobs)?;
        }
        hdf::write_text_copy(root, &(&axes.ensemble, &results.jobs))?;
        write_grid(root, results, &axes, known)?;
        write_cells(root, results, &axes)?;
        write_samples(root, results, &axes)?;
        write_effective(root, results, &axes)?;
        write_attempts(root, results, &axes)?;
        write_unfinished(root, results)
    })
}

/// Writes variables over (ensemble, n, p), tile by tile.
struct Tiles<'a> {
    root: &'a Group,
    dimensions: [Dimension; 3],
    shape: [usize; 2],
    tile: [usize; 2],
    /// The points of each tile that has any, by the tile's corner.
    points: BTreeMap<[usize; 3], Vec<Point>>,
}

impl Tiles<'_> {
    fn write<T: H5Type + Copy>(
        &self,
        variable: &Variable,
        fill: T,
        stored: fn(f64) -> T,
    ) -> hdf::Result<()> {
        let (chunk, dimensions) = ([1, self.tile[0], self.tile[1]], self.dimensions.each_ref());
        let dataset = hdf::chunked_variable(self.root, variable.name, &dimensions, &chunk, fill)?;
        for (&[ensemble, n, p], points) in &self.points {
            let (height, width) = (
                self.tile[0].min(self.shape[0] - n),
                self.tile[1].min(self.shape[1] - p),
            );
            let mut values = None;
            for point in points {
                if let Some(value) = (variable.value)(point) {
                    let values =
                        values.get_or_insert_with(|| Array2::from_elem((height, width), fill));
                    values[[point.place[1] - n, point.place[2] - p]] = stored(value);
                }
            }
            if let Some(values) = values {
                dataset.write_slice(&values, s![ensemble, n..n + height, p..p + width])?;
            }
        }
        Ok(())
    }
}

fn write_grid(
    root: &Group,
    results: &Results,
    axes: &Axes,
    known: &mut Theories,
) -> hdf::Result<()> {
    let width = axes.p.len().clamp(1, TILE_WIDTH);
    let tile = [TILE_CELLS / width, width];
    let mut points = BTreeMap::<_, Vec<Point>>::new();
    for point in results.points(axes, known) {
        let [ensemble, n, p] = point.place;
        let corner = [ensemble, n - n % tile[0], p - p % tile[1]];
        points.entry(corner).or_default().push(point);
    }
    let names = Vec::from_iter(axes.ensemble.iter().map(ToString::to_string));
    // Signed and wide, so that a user's N·P or N − P cannot wrap around.
    let wide = |values: &[u32]| Vec::from_iter(values.iter().map(|&value| i64::from(value)));
    let tiles = Tiles {
        root,
        dimensions: [
            hdf::text_scale(root, "ensemble", &names)?,
            hdf::scale(root, "n", &wide(&axes.n))?,
            hdf::scale(root, "p", &wide(&axes.p))?,
        ],
        shape: [axes.n.len(), axes.p.len()],
        tile,
        points,
    };
    results
        .variables()
        .try_for_each(|variable| match variable.is_count() {
            true => tiles.write(variable, 0, |count| count as i32),
            false => tiles.write(variable, f64::NAN, |real| real),
        })
}

/// Writes a group of equally long columns, from `rows`.
struct ColumnWriter<Rows> {
    group: Group,
    row: Dimension,
    rows: Rows,
}

impl<Row, Rows: Iterator<Item = (Cell, Row)> + Clone> ColumnWriter<Rows> {
    /// Starts with the columns that name each row's cell.
    fn new(root: &Group, name: &str, axes: &Axes, rows: Rows) -> hdf::Result<Self> {
        let group = root.create_group(name)?;
        let row = hdf::index_scale(&group, "row", rows.clone().count())?;
        let writer = ColumnWriter { group, row, rows };
        let cells = || writer.rows.clone().map(|(cell, _)| cell);
        writer.write(
            "ensemble",
            cells().map(|cell| axes.ensemble_place(cell) as i32),
        )?;
        writer.write("n", cells().map(|cell| cell.n as i32))?;
        writer.write("p", cells().map(|cell| cell.p as i32))?;
        Ok(writer)
    }

    fn column<T: H5Type + Default>(
        &self,
        name: &str,
        value: impl Fn(Row) -> T,
    ) -> hdf::Result<Dataset> {
        self.write(name, self.rows.clone().map(|(_, row)| value(row)))
    }

    fn write<T: H5Type + Default>(
        &self,
        name: &str,
        values: impl Iterator<Item = T>,
    ) -> hdf::Result<Dataset> {
        let (dimensions, chunk) = ([&self.row], [ROWS_PER_CHUNK]);
        let dataset = hdf::chunked_variable(&self.group, name, &dimensions, &chunk, T::default())?;
        hdf::write_blocks(&dataset, values)?;
        Ok(dataset)
    }
}

/// The rows that `of` finds in each cell's record.
fn rows<'a, Row: 'a>(
    results: &'a Results,
    of: fn(&Record) -> &[Row],
) -> impl Iterator<Item = (Cell, &'a Row)> + Clone {
    let records = results.cells.iter();
    records.flat_map(move |(&cell, record)| of(record).iter().map(move |row| (cell, row)))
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
            .map(move |&density| (cell, (density, record)))
    });
    let table = ColumnWriter::new(root, "cells", axes, rows)?;
    table.column("density", |(density, _)| density)?;
    table.column("requested", |(_, record)| record.requested as i32)?;
    table.column("requested_effective", |(_, record)| {
        record.requested_effective as i32
    })?;
    Ok(())
}

fn write_samples(root: &Group, results: &Results, axes: &Axes) -> hdf::Result<()> {
    let table = ColumnWriter::new(root, "samples", axes, results.samples())?;
    table.column("sample", |sample| sample.index as i32)?;
    table.column("lower", |sample| sample.lower as i32)?;
    table.column("upper", |sample| sample.upper as i32)?;
    table.column("nodes", |sample| sample.nodes)?;
    table.column("seconds", |sample| sample.seconds)?;
    table.column("budget", |sample| sample.budget)?;
    table.column("effort", |sample| sample.effort)?;
    table.column("solver_version", |sample| u32::from(sample.solver_version))?;
    let column = table.column("upper_method", |sample| sample.upper_method.code())?;
    // netCDF's convention for a column of codes.
    let methods = UpperMethod::ALL.iter();
    let (codes, names): (Vec<_>, Vec<_>) =
        methods.map(|method| (method.code(), method.name())).unzip();
    column
        .new_attr_builder()
        .with_data(&codes)
        .create("flag_values")?;
    hdf::text_attribute(&column, "flag_meanings", &names.join(" "))
}

fn write_effective(root: &Group, results: &Results, axes: &Axes) -> hdf::Result<()> {
    if results.measures_effective() {
        let table = ColumnWriter::new(root, "effective", axes, rows(results, Record::effective))?;
        table.column("sample", |row| row.index as i32)?;
        table.column("value", |row| row.value)?;
        table.column("size", |row| row.size as i32)?;
        table.column("sem", |row| row.sem)?;
    }
    Ok(())
}

fn write_attempts(root: &Group, results: &Results, axes: &Axes) -> hdf::Result<()> {
    let rows = rows(results, Record::other_attempts);
    if rows.clone().next().is_some() {
        let table = ColumnWriter::new(root, "attempts", axes, rows)?;
        table.column("sample", |(index, _)| *index as i32)?;
        table.column("budget", |(_, attempt)| attempt.budget)?;
        table.column("effort", |(_, attempt)| attempt.effort)?;
        table.column("solver_version", |(_, attempt)| {
            u32::from(attempt.solver_version)
        })?;
    }
    Ok(())
}

fn write_unfinished(root: &Group, results: &Results) -> hdf::Result<()> {
    if results.unfinished.is_empty() {
        return Ok(());
    }
    let bytes = postcard::to_stdvec(&results.unfinished).map_err(|cause| cause.to_string())?;
    hdf::write_bytes(root, "unfinished", "state", &bytes)
}

/// The contents of a file that holds `results`.
pub fn to_bytes(results: &Results) -> Result<Vec<u8>, super::ResultsError> {
    Ok(encode(results, &mut Theories::new())?)
}
