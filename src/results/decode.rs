//! Reads a results file, and trusts nothing in it.

use super::additions::additions;
use super::{
    Attempt, Cell, Effective, FORMAT_VERSION, MAX_CELLS, MAX_SAMPLES, Record, Results,
    ResultsError, Sample,
};
use crate::ensemble::{Ensemble, check_size};
use crate::hdf::{self, Dataset, Group, H5Type, SIGNATURE};
use crate::kernels::UpperMethod;
use hdf5_metno::Container;
use hdf5_metno::types::VarLenUnicode;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

/// Rows are checked as they are read, so a length that is a lie costs no memory.
const ROWS_AT_ONCE: usize = 1 << 15;

/// Reads a results file. It takes no lock, and sees a running sweep's latest checkpoint.
pub fn read(path: &Path) -> Result<Results, ResultsError> {
    from_bytes(path, &contents(path)?)
}

/// Reads the `bytes` of a results file, which an error calls `name`.
pub fn from_bytes(name: &Path, bytes: &[u8]) -> Result<Results, ResultsError> {
    parse(name, bytes, decode)
}

/// Reads a results file, unless it is absent or empty, so that there is nothing in it to lose.
pub fn read_if_present(path: &Path) -> Result<Option<Results>, ResultsError> {
    let bytes = contents_if_present(path)?;
    bytes.map(|bytes| parse(path, &bytes, decode)).transpose()
}

/// The results in the `bytes` of the file at `path`, and whatever else another program put there.
pub(super) fn results_and_additions(
    path: &Path,
    bytes: &[u8],
) -> Result<(Results, Vec<String>), ResultsError> {
    parse(path, bytes, |root| Ok((decode(root)?, additions(root)?)))
}

pub(super) fn contents_if_present(path: &Path) -> Result<Option<Vec<u8>>, ResultsError> {
    match contents(path) {
        Err(ResultsError::Unreadable { cause, .. }) if cause.kind() == ErrorKind::NotFound => {
            Ok(None)
        }
        read => read.map(|bytes| (!bytes.is_empty()).then_some(bytes)),
    }
}

/// The file is read whole and closed at once, so that a failure to read is never taken for damage,
/// and so that NFS can replace the file in one step.
fn contents(path: &Path) -> Result<Vec<u8>, ResultsError> {
    let attempt = || {
        let (mut file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
        (&file)
            .take(SIGNATURE.len() as u64)
            .read_to_end(&mut bytes)?;
        if bytes == SIGNATURE {
            file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    };
    unless_stale(attempt).map_err(|cause| ResultsError::Unreadable {
        path: path.into(),
        cause,
    })
}

/// On NFS, a read fails if another machine replaces the file meanwhile. The new one can be read.
fn unless_stale<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for retry in 0..10 {
        match attempt() {
            Err(cause) if cause.kind() == ErrorKind::StaleNetworkFileHandle => {
                std::thread::sleep(Duration::from_millis(10 * retry));
            }
            outcome => return outcome,
        }
    }
    attempt()
}

fn parse<T>(
    path: &Path,
    bytes: &[u8],
    decode: fn(&Group) -> hdf::Result<T>,
) -> Result<T, ResultsError> {
    let damaged = |cause: hdf::Error| ResultsError::Damaged {
        path: path.into(),
        cause: innermost(&cause),
    };
    let foreign = |cause| ResultsError::Foreign {
        path: path.into(),
        cause,
    };
    if bytes.is_empty() {
        return Err(damaged("it is empty".into()));
    } else if !bytes.starts_with(&SIGNATURE[..bytes.len().min(SIGNATURE.len())]) {
        return Err(foreign("it is not an HDF5 file that stroop wrote"));
    }
    let read = |root: &Group| {
        if !(has_attribute(root, "format_version")? && has_attribute(root, "sampler_version")?) {
            return Ok(Err(foreign("it is an HDF5 file of another kind")));
        }
        Ok(match scalar(root, "format_version")? {
            version if version > FORMAT_VERSION => Err(ResultsError::Newer {
                path: path.into(),
                version,
            }),
            _ => Ok(decode(root)?),
        })
    };
    hdf::open(bytes, read).map_err(damaged)?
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

fn has_attribute(owner: &Group, name: &str) -> hdf::Result<bool> {
    Ok(owner.attr_names()?.iter().any(|other| other == name))
}

fn has_member(group: &Group, name: &str) -> hdf::Result<bool> {
    Ok(group.member_names()?.iter().any(|other| other == name))
}

fn ensure(sound: bool, fault: impl FnOnce() -> String) -> hdf::Result<()> {
    if sound { Ok(()) } else { Err(fault().into()) }
}

/// The ensembles and the jobs, as other programs see them.
fn original_strings(root: &Group) -> hdf::Result<(Vec<Ensemble>, Vec<String>)> {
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
    let jobs = if has_attribute(root, "jobs")? {
        texts(&*root.attr("jobs")?)?
    } else {
        Vec::new()
    };
    Ok((ensembles?, jobs))
}

fn decode(root: &Group) -> hdf::Result<Results> {
    let (ensembles, jobs) =
        hdf::read_text_copy(root)?.map_or_else(|| original_strings(root), Ok)?;
    let mut results = Results {
        sampler_version: scalar(root, "sampler_version")?,
        jobs,
        ..Results::new(scalar(root, "seed")?)
    };
    let table = |name| ColumnReader::open(root, name, &ensembles);
    read_cells(&table("cells")?, &mut results)?;
    read_samples(&table("samples")?, &mut results)?;
    if results.measures_effective() {
        read_effective(&table("effective")?, &mut results)?;
    }
    if has_member(root, "attempts")? {
        read_attempts(&table("attempts")?, &mut results)?;
    }
    // Without their state, unfinished solves only start again.
    if let Ok(Some(bytes)) = hdf::read_bytes(root, "unfinished", "state") {
        results.unfinished = postcard::from_bytes(&bytes).unwrap_or_default();
    }
    Ok(results)
}

/// Reads a group of equally long columns.
struct ColumnReader<'a> {
    group: Group,
    rows: usize,
    ensembles: &'a [Ensemble],
}

impl<'a> ColumnReader<'a> {
    fn open(root: &Group, name: &str, ensembles: &'a [Ensemble]) -> hdf::Result<Self> {
        let group = root.group(name)?;
        let rows = group.dataset("n")?.size();
        ensure(rows as u64 <= MAX_SAMPLES, || {
            format!("/{name} has more than {MAX_SAMPLES} rows")
        })?;
        Ok(ColumnReader {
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

    /// A column that format 1 lacks, where it reads as zeros.
    fn later_column<T: H5Type + Default + Clone>(
        &self,
        name: &str,
        rows: &Range<usize>,
    ) -> hdf::Result<Vec<T>> {
        match has_member(&self.group, name)? {
            true => self.column(name, rows),
            false => Ok(vec![T::default(); rows.len()]),
        }
    }

    /// The budget, effort and solver version of each row.
    fn attempts(&self, rows: &Range<usize>) -> hdf::Result<Vec<Attempt>> {
        let (budget, effort) = (self.column("budget", rows)?, self.column("effort", rows)?);
        let version: Vec<u32> = self.column("solver_version", rows)?;
        let attempt = |row: usize| Attempt {
            solver_version: version[row].try_into().unwrap_or(u16::MAX),
            budget: budget[row],
            effort: effort[row],
        };
        Ok((0..rows.len()).map(attempt).collect())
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

fn read_cells(table: &ColumnReader, results: &mut Results) -> hdf::Result<()> {
    for rows in table.blocks() {
        let densities: Vec<f64> = table.column("density", &rows)?;
        let requested = table.counts("requested", &rows)?;
        let effective: Vec<u32> = table.later_column("requested_effective", &rows)?;
        for (row, cell) in table.cells(&rows)?.into_iter().enumerate() {
            check_size(cell.n as usize, cell.p as usize).map_err(|cause| cause.to_string())?;
            ensure(requested[row] >= effective[row].max(1), || {
                format!("{cell} asks for too few samples")
            })?;
            let record = results.cells.entry(cell).or_default();
            record.requested = record.requested.max(requested[row]);
            record.requested_effective = record.requested_effective.max(effective[row]);
            record.add_densities(Some(densities[row]).filter(|density| !density.is_nan()));
        }
        ensure(results.cells.len() <= MAX_CELLS, || {
            format!("it has more than {MAX_CELLS} cells")
        })?;
    }
    ensure(results.totals().requested <= MAX_SAMPLES, || {
        format!("it asks for more than {MAX_SAMPLES} samples")
    })
}

/// Some consecutive rows of a table that belong to one cell.
struct Run<'a> {
    cell: Cell,
    record: &'a mut Record,
    /// Each row's place in its block, and its sample.
    rows: Vec<(usize, u32)>,
}

/// Reads a table whose rows are samples: `columns` reads a block, and `add` takes each cell's part
/// of it. The rows must be in order, and must have been asked for.
fn read_runs<Columns>(
    table: &ColumnReader,
    results: &mut Results,
    columns: impl Fn(&Range<usize>) -> hdf::Result<Columns>,
    add: impl Fn(&Columns, Run) -> hdf::Result<()>,
) -> hdf::Result<()> {
    let mut previous = None;
    for block in table.blocks() {
        let (cells, columns) = (table.cells(&block)?, columns(&block)?);
        let mut samples = table.counts("sample", &block)?.into_iter().enumerate();
        for run in cells.chunk_by(|a, b| a == b) {
            let (cell, rows) = (run[0], Vec::from_iter(samples.by_ref().take(run.len())));
            let record = (results.cells.get_mut(&cell))
                .ok_or_else(|| format!("{cell} was not asked for"))?;
            for &(_, index) in &rows {
                let in_place = index < record.requested && previous <= Some((cell, index));
                ensure(in_place, || {
                    format!("sample {index} of {cell} is out of place")
                })?;
                previous = Some((cell, index));
            }
            add(&columns, Run { cell, record, rows })?;
        }
    }
    Ok(())
}

fn read_samples(table: &ColumnReader, results: &mut Results) -> hdf::Result<()> {
    let columns = |rows: &Range<usize>| {
        let bounds = (table.counts("lower", rows)?, table.counts("upper", rows)?);
        let cost = (table.column("nodes", rows)?, table.column("seconds", rows)?);
        let codes: Vec<u8> = table.later_column("upper_method", rows)?;
        Ok((bounds, cost, codes, table.attempts(rows)?))
    };
    read_runs(table, results, columns, |columns, run| {
        let ((lower, upper), (nodes, seconds), codes, attempts) = columns;
        let sample = |(row, index): (usize, u32)| Sample {
            index,
            lower: lower[row],
            upper: upper[row],
            upper_method: UpperMethod::from_code(codes[row]),
            nodes: nodes[row],
            seconds: seconds[row],
            budget: attempts[row].budget,
            effort: attempts[row].effort,
            solver_version: attempts[row].solver_version,
        };
        let (cell, samples) = (run.cell, Vec::from_iter(run.rows.into_iter().map(sample)));
        for &Sample {
            index,
            lower,
            upper,
            ..
        } in &samples
        {
            ensure(lower <= upper && upper <= cell.n, || {
                format!("sample {index} of {cell} has the impossible bounds {lower} to {upper}")
            })?;
        }
        (run.record.add(cell, samples)).map_err(|cause| cause.to_string().into())
    })
}

fn read_effective(table: &ColumnReader, results: &mut Results) -> hdf::Result<()> {
    let columns = |rows: &Range<usize>| {
        let estimates = (table.column("value", rows)?, table.column("sem", rows)?);
        Ok((table.counts("size", rows)?, estimates))
    };
    read_runs(table, results, columns, |(size, (value, sem)), run| {
        let effective = |(row, index): (usize, u32)| Effective {
            index,
            size: size[row],
            value: value[row],
            sem: sem[row],
        };
        run.record
            .add_effective(run.rows.into_iter().map(effective).collect());
        Ok(())
    })
}

fn read_attempts(table: &ColumnReader, results: &mut Results) -> hdf::Result<()> {
    let columns = |rows: &Range<usize>| table.attempts(rows);
    read_runs(table, results, columns, |attempts, run| {
        let attempt = |(row, index): (usize, u32)| (index, attempts[row]);
        run.record
            .add_attempts(run.rows.into_iter().map(attempt).collect());
        Ok(())
    })
}

#[test]
fn a_stale_read_is_repeated_and_no_other_is() {
    let read = |kind: ErrorKind, mut failures: u32| {
        unless_stale(|| match failures.checked_sub(1) {
            Some(fewer) => {
                failures = fewer;
                Err(kind.into())
            }
            None => Ok(()),
        })
    };
    assert!(read(ErrorKind::StaleNetworkFileHandle, 3).is_ok());
    assert!(read(ErrorKind::StaleNetworkFileHandle, 1000).is_err());
    assert!(read(ErrorKind::PermissionDenied, 1).is_err());
}
