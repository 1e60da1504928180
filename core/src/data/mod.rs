//! Turns matrices and edge lists in memory into networks and graphs. The file readers end here too.
//!
//! A misread network is a wrong capacity, so data that has two readings is refused, with the
//! [`Hints`] that would settle it.

mod edges;
mod matrix;
#[cfg(test)]
mod tests;

pub use edges::{EdgeList, Ends};
pub use matrix::{Matrix, stack_networks};

use crate::fault::{Fault, Faulty};
use crate::labels::{LabelledNetwork, Labels};
use stroop_kernels::{GraphTooLarge, Network, Task};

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
    /// A whole graph with two sides: a line per task with either end first, or a symmetric matrix.
    Undirected,
}

/// What the user knows about the data. Whatever is `None` is read off the data itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hints {
    /// How the tasks are listed.
    pub format: Option<Format>,
    /// Whether the first row of a text names the columns.
    pub header: Option<bool>,
    /// Whether the first column of a text matrix names the rows.
    pub row_labels: Option<bool>,
    /// Only entries whose size is above this are kept.
    pub threshold: Option<f64>,
}

/// A network or a graph, and how the data was read to give it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading<T> {
    /// The network or graph.
    pub value: T,
    /// The layout, such as "a matrix".
    pub layout: &'static str,
    /// What was passed over, such as repeated edges.
    pub warnings: Vec<String>,
}

impl<T> Reading<T> {
    /// A reading without warnings.
    pub fn new(value: T, layout: &'static str) -> Reading<T> {
        Reading {
            value,
            layout,
            warnings: Vec::new(),
        }
    }
}

/// The data does not make a network or a graph. Rows and columns in messages count from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum BadData {
    /// The cause, and each reading with the flags that choose it.
    #[error("{cause}; say which it is:{}", choices(.readings))]
    Ambiguous {
        cause: String,
        readings: Vec<[String; 2]>,
    },
    #[error("{0}: `{1}` is not a finite number")]
    NotFinite(String, f64),
    #[error("row {0}, column {1} lies outside the matrix")]
    Outside(usize, usize),
    #[error(
        "the matrix has no zero, so every input would feed every output; \
         add --threshold R to keep only the entries whose size is above R"
    )]
    NoZero,
    #[error("a threshold or a tolerance is a number of at least 0, not {0}")]
    Negative(f64),
    #[error("there are {0} labels for {1} {2}s")]
    LabelCount(usize, usize, &'static str),
    #[error(
        "two {0}s have the label `{1}`; rename one, or merge them if they are the same component"
    )]
    RepeatedLabel(&'static str, String),
    #[error(
        "the {0} {1} is the sum of the others; remove it if it is a total, or add --format matrix if it is part of the network"
    )]
    Sums(&'static str, &'static str),
    #[error(
        "the {0} `{1}` looks like a total; remove it, or rename it if it is part of the network"
    )]
    Total(&'static str, String),
    #[error("the matrix of a graph is square, but this one has {0} rows and {1} columns")]
    NotSquare(usize, usize),
    #[error(
        "the matrix of a graph is symmetric, but row {0}, column {1} holds an edge \
         and row {1}, column {0} does not"
    )]
    NotSymmetric(usize, usize),
    #[error(
        "the matrix of a graph has the same labels down and across, but `{0}` stands for `{1}`"
    )]
    OtherLabels(String, String),
    #[error(
        "an array is an edge list only if it has two columns of whole numbers, and at most a third of weights, or else two rows of whole numbers"
    )]
    NotEdgeArray,
    #[error("the edge between `{0}` and `{1}` has weight 0 on one line and not on another")]
    Contradiction(String, String),
    #[error(
        "the edge between `{0}` and `{1}` closes a cycle of odd length, \
         so the graph does not split into inputs and outputs"
    )]
    NotBipartite(String, String),
    #[error("a network may have at most {MAX_COMPONENTS} inputs and as many outputs")]
    TooManyComponents,
    #[error("the limit of {MAX_ENTRIES} tasks or table entries is exceeded")]
    TooManyEntries,
    #[error("matrix {0} of the stack, counted from 0: {1}")]
    InStack(usize, Box<BadData>),
    #[error(transparent)]
    GraphTooLarge(#[from] GraphTooLarge),
}

impl Faulty for BadData {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

fn choices(readings: &[[String; 2]]) -> String {
    let line = |[reading, flags]: &[String; 2]| format!("\n  {reading}: {flags}");
    readings.iter().map(line).collect()
}

fn ambiguous(cause: String, readings: impl IntoIterator<Item = [&'static str; 2]>) -> BadData {
    let readings = readings.into_iter().map(|pair| pair.map(String::from));
    BadData::Ambiguous {
        cause,
        readings: readings.collect(),
    }
}

const AS_MATRIX: [&str; 2] = ["a row per input and a column per output", "--format matrix"];
const AS_EDGES: [&str; 2] = ["a line per task, with its input first", "--format edges"];
const AS_COLUMNS: [&str; 2] = ["a column per task, with its input on top", "--format edges"];
const AS_UNDIRECTED: [&str; 2] = [
    "an undirected graph whose two sides are the inputs and outputs",
    "--format undirected",
];
const AS_GRAPH: [&str; 2] = ["an interference graph", "stroop solve --graph"];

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
