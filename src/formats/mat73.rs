//! MATLAB's .mat files of version 7.3, which are HDF5 with every matrix transposed.

use super::MAX_ENTRIES;
use super::array::{CELLS, Sink, Sparse, Variable, checked_shape, choose, entry_count};
use super::error::{Flaw, Problem};
use super::mat::{MAX_DEPTH, looks_in_structs};
use hdf5_metno::types::{FixedAscii, FloatSize, TypeDescriptor};
use hdf5_metno::{Dataset, File, Group, H5Type, Location};
use std::path::Path;
use stroop_core::data::BadData;
use stroop_core::decimal;

/// Chunks that were never written take no space, so a tiny file can claim any size.
const MAX_DENSE_ENTRIES: usize = 1 << 32;

const STRUCT: &str = "a struct";

impl From<hdf5_metno::Error> for Problem {
    fn from(error: hdf5_metno::Error) -> Problem {
        std::io::Error::other(error.to_string()).into()
    }
}

pub(super) fn read(path: &Path, wanted: Option<&str>, sink: &mut dyn Sink) -> Result<(), Flaw> {
    // Many cluster file systems cannot lock, and reading needs no lock.
    let file = File::with_options()
        .with_fapl(|access| access.file_locking(false))
        .open(path)?;
    let mut variables = list(&file, "", 0)?;
    if looks_in_structs(&variables, wanted) {
        variables = list(&file, "", MAX_DEPTH)?;
    }
    let variable = &variables[choose(&variables, wanted)?];
    let (shape, place) = (
        checked_shape(&variable.shape)?,
        variable.name.replace('.', "/"),
    );
    let dataset = file.dataset(&place);
    sink.shape(&shape, dataset.is_err())?;
    match dataset {
        Ok(dataset) => dense(&dataset, &shape, sink),
        Err(_) => sparse(&file.group(&place)?, [shape[0], shape[1]], sink),
    }
}

/// The variables of a group, and the fields of its structs to a depth of `depth`.
fn list(group: &Group, prefix: &str, depth: usize) -> Result<Vec<Variable>, Flaw> {
    let mut variables = Vec::new();
    for member in group
        .member_names()?
        .iter()
        .filter(|name| !name.starts_with('#'))
    {
        let variable = describe(group, member, format!("{prefix}{member}"))?;
        if variable.other_contents == Some(STRUCT) && depth > 0 {
            variables.extend(list(
                &group.group(member)?,
                &(variable.name + "."),
                depth - 1,
            )?);
        } else {
            variables.push(variable);
        }
    }
    Ok(variables)
}

fn describe(parent: &Group, member: &str, name: String) -> Result<Variable, Flaw> {
    let (other_contents, shape) = if let Ok(dataset) = parent.dataset(member) {
        let is_complex = matches!(
            dataset.dtype()?.to_descriptor(),
            Ok(TypeDescriptor::Compound(_))
        );
        // The fields of an array of structs are references, and have no class.
        let is_reference = matches!(
            dataset.dtype()?.to_descriptor(),
            Ok(TypeDescriptor::Reference(_))
        );
        let shape = match dataset.attr("MATLAB_empty") {
            Ok(_) => vec![0, 0],
            Err(_) => dataset
                .shape()
                .into_iter()
                .rev()
                .map(|length| length as u64)
                .collect(),
        };
        (
            other_contents(&dataset)
                .or(is_complex.then_some("complex numbers"))
                .or(is_reference.then_some("a field of several structs")),
            shape,
        )
    } else {
        let group = parent.group(member)?;
        match group.attr("MATLAB_sparse") {
            Ok(rows) => {
                let columns = group.dataset("jc")?.size().saturating_sub(1) as u64;
                (None, vec![rows.read_scalar()?, columns])
            }
            Err(_) => (Some(STRUCT), Vec::new()),
        }
    };
    Ok(Variable {
        name,
        other_contents,
        shape,
    })
}

fn other_contents(variable: &Location) -> Option<&'static str> {
    let class: FixedAscii<64> = variable.attr("MATLAB_class").ok()?.read_scalar().ok()?;
    match class
        .trim_start_matches('u')
        .trim_end_matches(char::is_numeric)
    {
        "double" | "single" | "logical" | "int" => None,
        "char" => Some("text"),
        "cell" => Some(CELLS),
        _ => Some("an object, such as a table"),
    }
}

/// What restores the decimals of a dataset's values, after HDF5 has cast them to `f64`.
fn widening(dataset: &Dataset) -> Result<fn(f64) -> f64, Flaw> {
    Ok(match dataset.dtype()?.to_descriptor() {
        Ok(TypeDescriptor::Float(FloatSize::U4)) => |value| decimal::from_single(value as f32),
        _ => |value| value,
    })
}

fn dense(dataset: &Dataset, shape: &[usize], sink: &mut dyn Sink) -> Result<(), Flaw> {
    let count = entry_count(shape)?;
    let (rows, columns, last) = (shape[0], shape[1], shape[shape.len() - 1]);
    let slice = count / last;
    if count > MAX_DENSE_ENTRIES || slice > MAX_ENTRIES {
        return Err(BadData::TooManyEntries.into());
    }
    let widen = widening(dataset)?;
    let step = ((1 << 22) / slice).max(1);
    for start in (0..last).step_by(step) {
        let range = start..last.min(start + step);
        let band: ndarray::ArrayD<f64> = match shape.len() {
            2 => dataset.read_slice((range, ..))?,
            _ => dataset.read_slice((range, .., ..))?,
        };
        for (index, &value) in (start * slice..).zip(&band).filter(|(_, x)| **x != 0.0) {
            let at = [index % rows, index / rows % columns, index / rows / columns];
            sink.entry(at, widen(value))?;
        }
    }
    Ok(())
}

fn sparse(group: &Group, shape: [usize; 2], sink: &mut dyn Sink) -> Result<(), Flaw> {
    let sparse = Sparse {
        shape,
        starts: vector(group, "jc")?,
        rows: vector(group, "ir")?,
    };
    let values: Vec<f64> = vector(group, "data")?;
    let values = values
        .get(..sparse.entry_count()?)
        .ok_or(Problem::Damaged("a sparse matrix lacks values"))?;
    let mut nonzero = values
        .iter()
        .enumerate()
        .filter(|(_, value)| **value != 0.0);
    let Ok(data) = group.dataset("data") else {
        return Ok(());
    };
    let widen = widening(&data)?;
    nonzero.try_for_each(|(entry, &value)| sink.entry(sparse.place(entry), widen(value)))
}

/// A matrix of zeros has no `ir` or `data`.
fn vector<T: H5Type>(group: &Group, name: &str) -> Result<Vec<T>, Flaw> {
    match group.dataset(name) {
        Ok(dataset) if dataset.size() > MAX_ENTRIES => Err(BadData::TooManyEntries.into()),
        Ok(dataset) => Ok(dataset.read_raw()?),
        Err(_) => Ok(Vec::new()),
    }
}
