//! Reads a results file, and trusts nothing in it.

use super::{Cell, FORMAT_VERSION, MAX_CELLS, MAX_SAMPLES, Results, ResultsError, Sample};
use crate::ensemble::{Ensemble, check_size};
use crate::hdf::{self, Dataset, Group, H5Type, SIGNATURE};
use hdf5_metno::types::VarLenUnicode;
use hdf5_metno::{Container, File};
use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::path::Path;

/// Rows are checked as they are read, so a length that is a lie costs no memory.
const ROWS_AT_ONCE: usize = 1 << 15;

/// Reads a results file. It takes no lock, and sees a running sweep's latest checkpoint.
pub fn read(path: &Path) -> Result<Results, ResultsError> {
    let damaged = |cause: hdf::Error| ResultsError::Damaged {
        path: path.into(),
        cause: innermost(&cause),
    };
    let foreign = |cause| ResultsError::Foreign {
        path: path.into(),
        cause,
    };
    let mut start = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(SIGNATURE.len() as u64).read_to_end(&mut start))
        .map_err(|cause| ResultsError::Unreadable {
            path: path.into(),
            cause,
        })?;
    if start.is_empty() {
        return Err(damaged("it is empty".into()));
    } else if !SIGNATURE.starts_with(&start) {
        return Err(foreign("it is not an HDF5 file that stroop wrote"));
    }
    // Cluster file systems often lack `flock`, and a file is never changed in place.
    let file = File::with_options()
        .with_fapl(|access| access.file_locking(false))
        .open(path)
        .map_err(damaged)?;
    let attributes = file.attr_names().map_err(damaged)?;
    let has = |name: &str| attributes.iter().any(|attribute| attribute == name);
    if !(has("format_version") && has("sampler_version")) {
        return Err(foreign("it is an HDF5 file of another kind"));
    }
    match scalar(&file, "format_version").map_err(damaged)? {
        version if version > FORMAT_VERSION => Err(ResultsError::Newer {
            path: path.into(),
            version,
        }),
        _ => decode(&file, has("jobs")).map_err(damaged),
    }
}

/// Reads a results file, unless it is absent or empty, so that there is nothing in it to lose.
pub fn read_if_present(path: &Path) -> Result<Option<Results>, ResultsError> {
    match std::fs::metadata(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Ok(file) if file.is_file() && file.len() == 0 => Ok(None),
        _ => read(path).map(Some),
    }
}

/// The library reports a chain of calls, whose last link has the cause.
fn innermost(error: &hdf::Error) -> String {
    let cause = error
        .stack()
        .and_then(|frames| Some(frames.last()?.desc().to_owned()));
    cause.unwrap_or_else(|| error.to_string())
}

fn scalar<T: H5Type>(root: &Group, name: &str) -> hdf::Result<T> {
    root.attr(name)?.read_scalar()
}

fn ensure(sound: bool, fault: impl FnOnce() -> String) -> hdf::Result<()> {
    if sound { Ok(()) } else { Err(fault().into()) }
}

/// The ensembles and the jobs, as other programs see them.
fn original_strings(root: &Group, has_jobs: bool) -> hdf::Result<(Vec<Ensemble>, Vec<String>)> {
    let texts = |container: &Container| -> hdf::Result<Vec<String>> {
        ensure(container.size() <= MAX_CELLS, || {
            "it has too many strings".into()
        })?;
        let text = |text: &VarLenUnicode| String::from_utf8_lossy(text.as_bytes()).into_owned();
        Ok(container.read_raw()?.iter().map(text).collect())
    };
    let parse = |name: &String| name.parse().map_err(|cause| format!("{cause}"));
    let ensembles: Result<_, _> = texts(&*root.dataset("ensemble")?)?
        .iter()
        .map(parse)
        .collect();
    let jobs = if has_jobs {
        texts(&*root.attr("jobs")?)?
    } else {
        Vec::new()
    };
    Ok((ensembles?, jobs))
}

fn decode(root: &Group, has_jobs: bool) -> hdf::Result<Results> {
    let (ensembles, jobs) = match hdf::read_text_copy(root)? {
        Some(strings) => strings,
        None => original_strings(root, has_jobs)?,
    };
    let mut results = Results {
        sampler_version: scalar(root, "sampler_version")?,
        jobs,
        ..Results::new(scalar(root, "seed")?)
    };
    read_cells(&Table::open(root, "cells", &ensembles)?, &mut results)?;
    read_samples(&Table::open(root, "samples", &ensembles)?, &mut results)?;
    Ok(results)
}

/// A group of equally long columns.
struct Table<'a> {
    group: Group,
    rows: usize,
    ensembles: &'a [Ensemble],
}

impl<'a> Table<'a> {
    fn open(root: &Group, name: &str, ensembles: &'a [Ensemble]) -> hdf::Result<Table<'a>> {
        let group = root.group(name)?;
        let rows = group.dataset("n")?.size();
        ensure(rows as u64 <= MAX_SAMPLES, || {
            format!("/{name} has more than {MAX_SAMPLES} rows")
        })?;
        Ok(Table {
            group,
            rows,
            ensembles,
        })
    }

    fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = (0..self.rows).step_by(ROWS_AT_ONCE);
        starts.map(|start| start..self.rows.min(start + ROWS_AT_ONCE))
    }

    fn column<T: H5Type>(&self, name: &str, rows: &Range<usize>) -> hdf::Result<Vec<T>> {
        let dataset: Dataset = self.group.dataset(name)?;
        ensure(dataset.shape() == [self.rows], || {
            format!("{} has the wrong length", dataset.name())
        })?;
        if rows.start == 0 {
            hdf::check_chunks(&dataset)?;
        }
        Ok(dataset
            .read_slice_1d(rows.clone())?
            .into_raw_vec_and_offset()
            .0)
    }

    /// A column of counts, read as it is stored: the library's conversions are slow.
    fn counts(&self, name: &str, rows: &Range<usize>) -> hdf::Result<Vec<u32>> {
        let values: Vec<i32> = self.column(name, rows)?;
        ensure(values.iter().all(|&value| value >= 0), || {
            format!("`{name}` has a negative value")
        })?;
        Ok(values.into_iter().map(|value| value as u32).collect())
    }

    fn cells(&self, rows: &Range<usize>) -> hdf::Result<Vec<Cell>> {
        let places: Vec<i32> = self.column("ensemble", rows)?;
        let sizes = self
            .counts("n", rows)?
            .into_iter()
            .zip(self.counts("p", rows)?);
        let cell = |(place, (n, p))| {
            let &ensemble = self
                .ensembles
                .get(place as usize)
                .ok_or("a row names no ensemble")?;
            Ok(Cell { ensemble, n, p })
        };
        places.into_iter().zip(sizes).map(cell).collect()
    }
}

fn read_cells(table: &Table, results: &mut Results) -> hdf::Result<()> {
    for rows in table.blocks() {
        let densities: Vec<f64> = table.column("density", &rows)?;
        let asked = table.counts("requested", &rows)?.into_iter().zip(densities);
        for (cell, (requested, density)) in table.cells(&rows)?.into_iter().zip(asked) {
            check_size(cell.n as usize, cell.p as usize).map_err(|cause| cause.to_string())?;
            ensure(requested > 0, || format!("{cell} asks for no samples"))?;
            let record = results.cells.entry(cell).or_default();
            record.requested = record.requested.max(requested);
            record.add_densities((!density.is_nan()).then_some(density));
        }
        ensure(results.cells.len() <= MAX_CELLS, || {
            format!("it has more than {MAX_CELLS} cells")
        })?;
    }
    ensure(results.totals().requested <= MAX_SAMPLES, || {
        format!("it asks for more than {MAX_SAMPLES} samples")
    })
}

fn read_samples(table: &Table, results: &mut Results) -> hdf::Result<()> {
    let mut previous = None;
    for rows in table.blocks() {
        let cells = table.cells(&rows)?;
        let index = table.counts("sample", &rows)?;
        let (lower, upper) = (table.counts("lower", &rows)?, table.counts("upper", &rows)?);
        let (nodes, seconds) = (
            table.column("nodes", &rows)?,
            table.column("seconds", &rows)?,
        );
        let (budget, effort) = (
            table.column("budget", &rows)?,
            table.column("effort", &rows)?,
        );
        let solver_version = table.column("solver_version", &rows)?;
        let sample = |row: usize| Sample {
            index: index[row],
            lower: lower[row],
            upper: upper[row],
            nodes: nodes[row],
            seconds: seconds[row],
            budget: budget[row],
            effort: effort[row],
            solver_version: solver_version[row],
        };
        let mut start = 0;
        for run in cells.chunk_by(|a, b| a == b) {
            let cell = run[0];
            let requested = results
                .cells
                .get(&cell)
                .map_or(0, |record| record.requested);
            let samples: Vec<Sample> = (start..start + run.len()).map(sample).collect();
            for &Sample {
                index,
                lower,
                upper,
                ..
            } in &samples
            {
                let in_place = index < requested && previous < Some((cell, index));
                ensure(in_place, || {
                    format!("sample {index} of {cell} is out of place")
                })?;
                let possible = lower <= upper && upper <= cell.n;
                ensure(possible, || {
                    format!("sample {index} of {cell} has the impossible bounds {lower} to {upper}")
                })?;
                previous = Some((cell, index));
            }
            results
                .add(cell, samples)
                .map_err(|cause| cause.to_string())?;
            start += run.len();
        }
    }
    Ok(())
}
