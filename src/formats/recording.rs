//! A pair of files that describe the same tasks at the two layers.

use crate::fault::{Fault, Faulty};
use crate::formats::{self, Labels, ReadError};
use crate::neural::extract::{BadMatrix, Similarity};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The files of a recording cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    /// A file is not a table of numbers.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A table is not activity or similarities, or does not match the other.
    #[error("{}: {problem}", path.display())]
    Content {
        /// The file.
        path: PathBuf,
        /// The place and the cause.
        problem: String,
    },
}

impl Faulty for RecordingError {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

/// The similarities between tasks at the hidden and the output layer.
#[derive(Clone, Debug)]
pub struct Recording {
    /// The tasks' names.
    pub tasks: Labels,
    /// Both in the order of the hidden layer's file.
    pub layers: [Similarity; 2],
}

impl Recording {
    /// Reads a row of activity per task, or if `similarity` a similarity matrix, from each file.
    /// Where both name their rows, the names decide which rows belong together.
    pub fn read(
        hidden_path: &Path,
        output_path: &Path,
        similarity: bool,
    ) -> Result<Recording, RecordingError> {
        let (hidden_names, hidden) = read_layer(hidden_path, similarity)?;
        let (output_names, mut output) = read_layer(output_path, similarity)?;
        let mismatch = |problem: String| RecordingError::Content {
            path: output_path.into(),
            problem,
        };
        let (count, other) = (hidden.task_count(), hidden_path.display());
        if output.task_count() != count {
            let rows = output.task_count();
            return Err(mismatch(format!(
                "there are {rows} rows, but {other} has {count}; both need a row per task"
            )));
        }
        if hidden_names.is_given() && output_names.is_given() {
            let order = match_names(&hidden_names, &output_names, count).map_err(|name| {
                mismatch(format!("there is no row for task `{name}` of {other}"))
            })?;
            output = output.reordered(&order);
        }
        Ok(Recording {
            tasks: if hidden_names.is_given() {
                hidden_names
            } else {
                output_names
            },
            layers: [hidden, output],
        })
    }
}

fn read_layer(path: &Path, similarity: bool) -> Result<(Labels, Similarity), RecordingError> {
    let mut table = formats::read_table(path)?;
    let refusal = |problem| RecordingError::Content {
        path: path.into(),
        problem,
    };
    if similarity && table.values.is_square() && table.column_labels.is_given() {
        if !table.row_labels.is_given() {
            table.row_labels = table.column_labels;
        } else if let Ok(order) = match_names(
            &table.row_labels,
            &table.column_labels,
            table.values.nrows(),
        ) {
            table.values = table.values.select(ndarray::Axis(1), &order);
        }
    }
    let names = table.row_labels;
    let measure = if similarity {
        Similarity::of_correlations
    } else {
        Similarity::of_activity
    };
    let layer = measure(table.values.view()).map_err(|BadMatrix { task, problem }| {
        refusal(match task {
            Some(task) if names.is_given() => format!("task `{}` {problem}", names.name(task)),
            Some(task) => format!("task {task} (row {}) {problem}", task + 1),
            None => problem,
        })
    })?;
    Ok((names, layer))
}

/// The place in `given` of each name in `wanted`, or the first name that it lacks.
fn match_names(wanted: &Labels, given: &Labels, count: usize) -> Result<Vec<usize>, String> {
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    for place in (0..count).rev() {
        places
            .entry(given.name(place).to_lowercase())
            .or_default()
            .push(place);
    }
    let find = |task| {
        let name = wanted.name(task);
        (places.get_mut(&name.to_lowercase()).and_then(Vec::pop)).ok_or_else(|| name.into_owned())
    };
    (0..count).map(find).collect()
}
