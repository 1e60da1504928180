//! Turns matrices and edge lists in memory into networks and graphs. The file readers end here too.
//!
//! A misread network is a wrong capacity, so data that has two readings is refused, with the
//! [`Hints`] that would settle it.

mod doubt;
mod edges;
mod error;
mod matrix;
#[cfg(test)]
mod tests;

pub use edges::{EdgeList, Ends};
pub use error::{BadData, Choice, Place};
pub use matrix::{Matrix, stack_structures};

use crate::labels::{LabelledNetwork, Labels};
use crate::structure::Structure;
use stroop_kernels::{Network, Task};

/// The most inputs, or outputs, that a user's network may have.
pub const MAX_COMPONENTS: usize = 10_000_000;

/// The most tasks that a user's network may have, or entries a table of numbers.
pub const MAX_ENTRIES: usize = 250_000_000;

/// How data lists a network's tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A row per input and a column per output.
    Matrix,
    /// A line per task: its input, then its output.
    Edges,
    /// A whole graph: a line per task with either end first, or a symmetric matrix.
    Undirected,
}

/// What the user knows about the data. Whatever is `None` is read off the data itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    /// How the tasks are listed.
    pub format: Option<Format>,
    /// How many rows at the top of a table name its columns.
    pub header: Option<usize>,
    /// How many columns of a matrix name its rows.
    pub row_labels: Option<usize>,
    /// The columns of a list that hold its inputs, its outputs and perhaps its weights: each a
    /// heading, or a number from 1.
    pub columns: Vec<String>,
    /// The byte between the cells of a text. A space stands for any run of spaces and tabs.
    pub separator: Option<u8>,
    /// Only entries whose size is above this are kept.
    pub threshold: Option<f64>,
    /// The network is wanted for graded interference, where it matters which side holds the inputs.
    pub has_tolerance: bool,
    /// The tasks are wanted for their rewards, so a column headed `reward` holds the weights.
    pub has_rewards: bool,
}

impl Hints {
    /// These hints with another threshold.
    pub fn above(&self, threshold: Option<f64>) -> Hints {
        Hints {
            threshold,
            ..self.clone()
        }
    }

    /// These hints, with `format` unless they give one.
    pub fn or_format(&self, format: Format) -> Hints {
        Hints {
            format: self.format.or(Some(format)),
            ..self.clone()
        }
    }
}

/// A network or a graph, and how the data was read to give it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading<T> {
    /// The network or graph.
    pub value: T,
    /// The layout, such as "a matrix".
    pub layout: &'static str,
    /// What else a reader should know of the reading, such as the columns that it ignores.
    pub notes: Vec<String>,
    /// What was passed over, such as repeated edges.
    pub warnings: Vec<String>,
}

impl<T> Reading<T> {
    /// A reading without notes or warnings.
    pub fn new(value: T, layout: &'static str) -> Reading<T> {
        Reading {
            value,
            layout,
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The same reading of something that is made from the value.
    pub fn map<U>(self, make: impl FnOnce(T) -> U) -> Reading<U> {
        Reading {
            value: make(self.value),
            layout: self.layout,
            notes: self.notes,
            warnings: self.warnings,
        }
    }
}

impl Reading<Structure> {
    /// The same reading, if it is of a network of one layer.
    pub fn network(self) -> Result<Reading<LabelledNetwork>, BadData> {
        Ok(Reading {
            value: self.value.into_network()?,
            layout: self.layout,
            notes: self.notes,
            warnings: self.warnings,
        })
    }
}

/// A threshold or a tolerance, checked.
pub fn at_least_zero(value: f64) -> Result<f64, BadData> {
    match value >= 0.0 && value.is_finite() {
        true => Ok(value.abs()),
        false => Err(BadData::Negative(value)),
    }
}

/// A label as a message quotes it: short, and harmless to a terminal.
pub fn excerpt(label: &str) -> String {
    let shown = |c: char| if c.is_control() { ' ' } else { c };
    let mut start: String = label.chars().take(64).map(shown).collect();
    if label.chars().nth(64).is_some() {
        start.push('…');
    }
    start
}

/// Whether a label is one that spreadsheets and pandas give to a margin.
pub fn is_total(label: &str) -> bool {
    let is = |word: &&str| label.eq_ignore_ascii_case(word);
    ["total", "totals", "grand total", "sum"].iter().any(is) || label == "All"
}

/// The note on names that are both an input and an output, which may show a graph.
fn on_both_sides(count: usize) -> Option<String> {
    match count {
        0 => None,
        1 => Some("1 name stands on both sides".into()),
        _ => Some(format!("{count} names stand on both sides")),
    }
}

/// A row, a column and a weight.
type Entry = ([u32; 2], f64);

fn sort(entries: &mut [Entry]) {
    entries.sort_unstable_by_key(|&([row, column], _)| u64::from(row) << 32 | u64::from(column));
}

/// The network of sorted, distinct entries that lie within `shape`, without those at or below the
/// threshold.
fn assemble(
    shape: [usize; 2],
    mut entries: Vec<Entry>,
    [inputs, outputs]: [Labels; 2],
    threshold: Option<f64>,
) -> Result<LabelledNetwork, BadData> {
    let threshold = at_least_zero(threshold.unwrap_or(0.0))?;
    if shape[0].max(shape[1]) > MAX_COMPONENTS {
        return Err(BadData::TooManyComponents);
    }
    entries.retain(|(_, weight)| weight.abs() > threshold);
    let mut rest = &entries[..];
    let rows = (0..shape[0] as u32).map(|input| {
        let length = rest.iter().take_while(|(at, _)| at[0] == input).count();
        let row;
        (row, rest) = rest.split_at(length);
        row.iter().map(|(at, _)| at[1])
    });
    let network = Network::from_rows(shape[1], rows).expect("the entries lie within the shape");
    let weights = || entries.iter().map(|&(_, weight)| weight);
    Ok(LabelledNetwork {
        network,
        inputs,
        outputs,
        weights: weights().any(|w| w != 1.0).then(|| weights().collect()),
    })
}

impl LabelledNetwork {
    /// This network without the tasks whose weight is at most `threshold` in size.
    pub fn above(&self, threshold: f64) -> Result<LabelledNetwork, BadData> {
        let weight = |index| {
            self.weights
                .as_ref()
                .map_or(1.0, |all: &Vec<f64>| all[index])
        };
        let entry = |(index, task): (usize, Task)| ([task.input, task.output], weight(index));
        assemble(
            self.network.sides().each_ref().map(|side| side.len()),
            self.network.tasks().enumerate().map(entry).collect(),
            [self.inputs.clone(), self.outputs.clone()],
            Some(threshold),
        )
    }
}
