//! Why data does not make a network or a graph.

use super::{MAX_COMPONENTS, MAX_ENTRIES};
use crate::fault::{Fault, Faulty};
use std::fmt;
use stroop_kernels::{BadLayers, GraphTooLarge};

/// The data does not make a network or a graph. Rows and columns in messages count from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum BadData {
    #[error("{cause}; say how to read it:{}", lines(.choices))]
    Ambiguous { cause: String, choices: Vec<Choice> },
    #[error("{0}: {1}")]
    At(Place, Box<BadData>),
    /// A fault under one reading, and what to do if another was meant.
    #[error("{0}; {1}")]
    Advised(Box<BadData>, String),
    #[error("there is no data")]
    Empty,
    #[error("a quotation mark opens here and is not closed at the end of a cell")]
    OpenQuote,
    #[error("the rows are ragged: this one has {0} cells, but line {1} has {2}")]
    Ragged(usize, usize, usize),
    #[error("a task needs an input and an output, but this row has an empty cell or only one")]
    MissingEnd,
    #[error("this row lacks the weight that the others have")]
    MissingWeight,
    #[error(
        "this column has no heading; add --header 2 if the next line names the columns too, or --header yes --row-labels yes if the headings start one column too early"
    )]
    MissingHeading,
    #[error("no line has more than one cell")]
    OneCell,
    #[error("this row has no label")]
    MissingLabel,
    #[error("this cell is empty or NaN, but other cells spell out their zeros; write a number")]
    Blank,
    #[error(
        "the columns do not line up and no cell is 0, so spaces may stand for empty cells; \
         write the zeros, or add --separator space if no cell is missing"
    )]
    HiddenGaps,
    #[error("`{0}` is not a number")]
    NotNumber(String),
    #[error("`{0}` is not a finite number")]
    NotFiniteCell(String),
    #[error("`{0}` could be a decimal or a number of thousands; write it with a decimal point")]
    DecimalOrThousands(String),
    #[error(
        "`{0}` is not a weight; put quotes around names that hold spaces, or name the columns with --columns"
    )]
    NotWeight(String),
    #[error("`{0}` looks like {1}; correct it, or add --format edges to take names as they are")]
    StrayName(String, String),
    #[error(
        "NetworkX's attributes follow more than two names; put quotes around names that hold spaces"
    )]
    SpacedNames,
    #[error("there is no column `{0}`; {1}")]
    NoSuchColumn(String, String),
    #[error(
        "--columns names two or three different columns of a list of tasks, as INPUT,OUTPUT[,WEIGHT]"
    )]
    BadColumns,
    #[error("{0} leaves no values: the table has only {1}")]
    NothingLeft(&'static str, String),
    #[error("this is {0}, but only a network of one layer, with inputs and outputs, will do here")]
    NotOneLayer(&'static str),
    #[error("the `hidden` columns make this a deep network, and not a graph")]
    Hidden,
    #[error(
        "the `hidden` columns of a deep network stand in order between the input and the output; \
         to ignore one that stands elsewhere, name the two ends with --columns"
    )]
    HiddenOrder,
    #[error("a task of a deep network needs a component in every `hidden` column")]
    MissingHidden,
    #[error(transparent)]
    Layers(#[from] BadLayers),
    #[error("{0}: `{1}` is not a finite number")]
    NotFinite(String, f64),
    #[error("row {0}, column {1} lies outside the matrix")]
    Outside(usize, usize),
    #[error(
        "read as a matrix, this has no zero, so every input would feed every output; if it does have \
         a row per input and a column per output, add --threshold R to keep only the entries whose size is above R"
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
        "nothing says which side of this undirected graph holds the inputs, and under a tolerance \
         that changes the answer; list each task with its input first, under the headings `input,output`"
    )]
    UnknownSides,
    #[error("the edge between `{0}` and `{1}` has weight 0 on one line and not on another")]
    Contradiction(String, String),
    #[error(
        "the edge between `{0}` and `{1}` closes a cycle of odd length, \
         so the graph does not split into inputs and outputs; add --format undirected if its edges \
         are the tasks, or --graph if it is an interference graph"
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

impl BadData {
    /// This fault on a line of a table.
    #[cold]
    pub fn on(self, line: usize) -> BadData {
        BadData::At(Place::Line(line, None), self.into())
    }

    /// This fault in a cell of a table.
    #[cold]
    pub fn in_cell(self, line: usize, column: usize) -> BadData {
        BadData::At(Place::Line(line, Some(column)), self.into())
    }

    /// This fault, with what to do if another reading was meant.
    pub(crate) fn advised(self, advice: impl Into<String>) -> BadData {
        match self {
            BadData::At(place, cause) => BadData::At(place, cause.advised(advice).into()),
            cause => BadData::Advised(cause.into(), advice.into()),
        }
    }

    pub(crate) fn ambiguous(
        cause: impl Into<String>,
        choices: impl IntoIterator<Item = Choice>,
    ) -> BadData {
        BadData::Ambiguous {
            cause: cause.into(),
            choices: choices.into_iter().collect(),
        }
    }
}

/// A row of a table and perhaps a column, each counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In a text or a sheet.
    Line(usize, Option<usize>),
    /// Among the values of a frame or an array.
    Row(usize, Option<usize>),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, row, column) = match *self {
            Place::Line(line, column) => ("line", line, column),
            Place::Row(row, column) => ("row", row, column),
        };
        write!(f, "{kind} {row}")?;
        column.map_or(Ok(()), |column| write!(f, ", column {column}"))
    }
}

/// One way to read the data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// What the data would be.
    pub meaning: String,
    /// The flags that say so, as they are typed.
    pub flags: String,
}

impl Choice {
    pub(crate) fn new(meaning: impl Into<String>, flags: impl Into<String>) -> Choice {
        Choice {
            meaning: meaning.into(),
            flags: flags.into(),
        }
    }
}

fn lines(choices: &[Choice]) -> String {
    let line = |choice: &Choice| format!("\n  {}: {}", choice.meaning, choice.flags);
    choices.iter().map(line).collect()
}
