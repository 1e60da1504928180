//! Reads networks and graphs, by one rule.
//!
//! A layout fits a text only if it accounts for every line. If one layout fits, the text is read
//! so. If several fit, it is refused, with each reading and the flags that choose it.

use super::array::Sink;
use super::dimacs::{self, Metis};
use super::error::{Flaw, Problem, ReadError};
use super::grid::Grid;
use super::list::{self, Columns};
use super::source::{self, ArrayFile, Source};
use super::text::Text;
use super::{Format, Hints, LabelledGraph, LabelledNetwork, MAX_COMPONENTS, MAX_ENTRIES, market};
use std::path::Path;
use stroop_core::data::{self, BadData, EdgeList, Matrix, Reading};
use stroop_core::labels::plain_integer;
use stroop_kernels::Graph;

/// The networks or graphs in a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Contents<T> {
    /// One, unless the file holds a stack.
    pub items: Vec<T>,
    /// The file holds a three-dimensional array.
    pub is_stack: bool,
}

/// Reads one network, as [`read_networks`] does. A stack of several is refused.
///
/// ```
/// use stroop::formats::{Hints, read_network};
///
/// let stroop = read_network("docs/examples/stroop.csv".as_ref(), &Hints::default())?;
/// let first = stroop.network.tasks().next().unwrap();
/// assert_eq!(stroop.task_name(first), "color -> speech");
/// # Ok::<(), stroop::formats::ReadError>(())
/// ```
pub fn read_network(path: &Path, hints: &Hints) -> Result<LabelledNetwork, ReadError> {
    match <[_; 1]>::try_from(read_networks(path, hints)?.items) {
        Ok([only]) => Ok(only),
        Err(stack) => Err(Flaw::from(Problem::Stack(stack.len())).in_file(path)),
    }
}

/// Reads a network or a stack of them, and logs how. `path` may be `FILE:variable`, or `-` for
/// standard input.
pub fn read_networks(path: &Path, hints: &Hints) -> Result<Contents<LabelledNetwork>, ReadError> {
    let (readings, is_stack) = source::read(path, |source| match source {
        Source::Text(text) => Ok((vec![parse_network(text, hints)?], false)),
        Source::Array(file) => match Stack::read(file)? {
            (stack, true) => Ok((data::stack_networks(stack, hints)?, true)),
            (mut only, false) => Ok((vec![only.remove(0).network(hints)?], false)),
        },
    })?;
    let counts = |labelled: &LabelledNetwork| {
        let [inputs, outputs] = labelled.network.sides().each_ref().map(|side| side.len());
        [inputs, outputs, labelled.network.task_count()]
    };
    let is_weighted = readings
        .iter()
        .any(|reading| reading.value.weights.is_some());
    let tasks = if is_weighted {
        ["weighted task", "weighted tasks"]
    } else {
        ["task", "tasks"]
    };
    Ok(logged(
        path,
        readings,
        is_stack,
        [["input", "inputs"], ["output", "outputs"], tasks],
        counts,
    ))
}

/// Reads an interference graph or a stack of them, and logs how.
pub fn read_graphs(path: &Path, hints: &Hints) -> Result<Contents<LabelledGraph>, ReadError> {
    let (readings, is_stack) = source::read(path, |source| match source {
        Source::Text(text) => Ok((vec![parse_graph(text, hints)?], false)),
        Source::Array(file) => {
            let (stack, is_stack) = Stack::read(file)?;
            let graph = |(place, matrix): (usize, Matrix)| match matrix.graph(hints) {
                Err(cause) if is_stack => Err(BadData::InStack(place, cause.into())),
                outcome => outcome,
            };
            Ok((
                stack
                    .into_iter()
                    .enumerate()
                    .map(graph)
                    .collect::<Result<_, _>>()?,
                is_stack,
            ))
        }
    })?;
    let counts =
        |labelled: &LabelledGraph| [labelled.graph.vertex_count(), labelled.graph.edge_count()];
    Ok(logged(
        path,
        readings,
        is_stack,
        [["vertex", "vertices"], ["edge", "edges"]],
        counts,
    ))
}

/// Says in one line how a file was read, with the `counts` of each of the `things` in it, which
/// are named in the singular and the plural.
fn logged<T, const N: usize>(
    path: &Path,
    readings: Vec<Reading<T>>,
    is_stack: bool,
    things: [[&str; 2]; N],
    counts: impl Fn(&T) -> [usize; N],
) -> Contents<T> {
    let all: Vec<_> = readings
        .iter()
        .map(|reading| counts(&reading.value))
        .collect();
    let sizes: [String; N] = std::array::from_fn(|at| {
        let counts = all.iter().map(|counts| counts[at]);
        match (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0)) {
            (least, most) if least == most => {
                format!("{most} {}", things[at][usize::from(most != 1)])
            }
            (least, most) => format!("{least} to {most} {}", things[at][1]),
        }
    });
    let (path, layout, sizes) = (path.display(), readings[0].layout, sizes.join(", "));
    match is_stack {
        true => tracing::info!(
            "{path}: read as a stack of {}, each {layout}: {sizes}",
            all.len()
        ),
        false => tracing::info!("{path}: read as {layout}: {sizes}"),
    }
    for warning in readings.iter().flat_map(|reading| &reading.warnings) {
        tracing::warn!("{path}: {warning}");
    }
    let items = readings.into_iter().map(|reading| reading.value).collect();
    Contents { items, is_stack }
}

pub(super) fn parse_network(text: &str, hints: &Hints) -> Result<Reading<LabelledNetwork>, Flaw> {
    let is_metis =
        || hints.format.is_none() && hints.header.is_none() && dimacs::metis(text).is_some();
    if let Some(kind) = dimacs::heading(text)
        .map(|heading| heading.kind)
        .or(is_metis().then_some(Metis::KIND))
    {
        return Err(Problem::GraphNotNetwork(kind).into());
    }
    let fit = fit(text, hints, hints.format == Some(Format::Undirected))?;
    let reading = match fit.data {
        Data::Matrix(matrix) => matrix.network(hints)?,
        Data::List(list) => list.network(hints)?,
    };
    Ok(Reading {
        layout: fit.layout.unwrap_or(reading.layout),
        ..reading
    })
}

pub(super) fn parse_graph(text: &str, hints: &Hints) -> Result<Reading<LabelledGraph>, Flaw> {
    let unlabelled = |Reading {
                          value,
                          layout,
                          warnings,
                      }: Reading<Graph>| Reading {
        value: value.into(),
        layout,
        warnings,
    };
    if let Some(heading) = dimacs::heading(text) {
        return dimacs::parse(text, heading).map(unlabelled);
    } else if hints.format.is_none()
        && hints.header.is_none()
        && let Some(metis) = dimacs::metis(text)
    {
        return Ok(unlabelled(metis.graph()?));
    }
    let fit = fit(text, hints, true)?;
    let reading = match fit.data {
        Data::Matrix(matrix) => matrix.graph(hints)?,
        Data::List(mut list) => {
            // The vertices that a size line counts and no edge mentions all join an independent set.
            let vertices = fit.nodes.min(Graph::MAX_VERTICES + 1);
            let mut number = usize::from(!list.names().iter().any(|name| name == "0"));
            while list.names().len() < vertices {
                list.node(&number.to_string())?;
                number += 1;
            }
            list.graph(hints)?
        }
    };
    Ok(Reading {
        layout: fit.layout.unwrap_or(reading.layout),
        ..reading
    })
}

enum Data {
    Matrix(Matrix),
    List(EdgeList),
}

/// A text in one layout.
struct Fit {
    data: Data,
    /// The format's name, where it has a signature.
    layout: Option<&'static str>,
    has_header: bool,
    has_row_labels: bool,
    /// The nodes that a size line counts.
    nodes: usize,
}

impl Fit {
    fn of(data: Data, layout: Option<&'static str>) -> Fit {
        Fit {
            data,
            layout,
            has_header: false,
            has_row_labels: false,
            nodes: 0,
        }
    }

    fn matrix(&self) -> Option<&Matrix> {
        match &self.data {
            Data::Matrix(matrix) => Some(matrix),
            Data::List(_) => None,
        }
    }
}

/// The one layout that fits. If the text `is_graph`, only a square matrix can be one.
fn fit(text: &str, hints: &Hints, is_graph: bool) -> Result<Fit, Flaw> {
    if market::is_market(text) {
        let mut stack = Stack::default();
        market::read(text, &mut stack)?;
        return Ok(Fit::of(
            Data::Matrix(stack.into_matrices().remove(0)),
            Some("a Matrix Market matrix"),
        ));
    } else if let Some(ends) = market::konect_ends(text) {
        return Ok(Fit::of(
            Data::List(market::read_konect(text, ends)?),
            Some("a KONECT edge list"),
        ));
    }
    let text = Text::open(text)?;
    let is_list = match hints.format {
        Some(Format::Edges) => Some(true),
        Some(Format::Matrix) => Some(false),
        _ => hints.row_labels.filter(|&given| given).map(|_| false),
    };
    if let Some(columns) =
        Columns::named(&text).filter(|_| is_list != Some(false) && hints.header != Some(false))
    {
        return Ok(Fit::of(Data::List(columns.read(&text, hints)?), None));
    }
    let is_list = is_list.or_else(|| list::is_list(&text));
    let lists = if is_list == Some(false) {
        Vec::new()
    } else {
        Columns::unnamed(&text, hints)
    };
    let grids = if is_list == Some(true) {
        Vec::new()
    } else {
        Grid::of_network(&text, hints)
    };
    let mut outcomes: Vec<_> = (grids.iter())
        .map(|grid| {
            Ok(Fit {
                has_header: grid.has_header,
                has_row_labels: grid.label_column.is_some(),
                ..Fit::of(Data::Matrix(grid.read(&text)?), None)
            })
        })
        .collect();
    // Three columns of only 0 and 1 are no weighted edge list.
    let is_plain = |matrix: &Matrix| text.width > 2 && matrix.shape()[1] > 1 && matrix.is_binary();
    if is_graph && lists.iter().any(Result::is_ok) {
        let is_square = |matrix: &Matrix| matrix.shape()[0] == matrix.shape()[1];
        outcomes.retain(|outcome| {
            outcome
                .as_ref()
                .is_ok_and(|fit| fit.matrix().is_some_and(is_square))
        });
    }
    if !outcomes
        .iter()
        .flatten()
        .filter_map(Fit::matrix)
        .any(is_plain)
    {
        outcomes.extend(lists.into_iter().map(|outcome| {
            let (columns, list) = outcome?;
            let sizes: Option<Vec<_>> = text.sample[0]
                .filled()
                .iter()
                .map(|cell| plain_integer(cell))
                .collect();
            let nodes = sizes
                .filter(|sizes| columns.skipped > 0 && sizes[..] != [list.edges().len() as u64])
                .map_or(0, |sizes| sizes[0]);
            Ok(Fit {
                has_header: columns.skipped > 0,
                nodes: nodes as usize,
                ..Fit::of(Data::List(list), None)
            })
        }));
    }
    let (mut fits, mut flaws) = (Vec::new(), Vec::<Flaw>::new());
    for outcome in outcomes {
        outcome.map_or_else(|flaw| flaws.push(flaw), |fit| fits.push(fit));
    }
    match fits.len() {
        // The layout that got furthest is most likely the one that was meant, and a matrix before a list.
        0 => Err(flaws
            .into_iter()
            .rev()
            .max_by_key(Flaw::line)
            .expect("some layout is always tried")),
        1 => Ok(fits.remove(0)),
        _ => Err(ambiguity(&fits, text.sample[0].line).into()),
    }
}

/// Names each reading, with the flags on which the readings differ.
fn ambiguity(fits: &[Fit], first_line: usize) -> BadData {
    let answer = |yes| if yes { "yes" } else { "no" };
    let reading = |fit: &Fit| {
        let is_matrix = fit.matrix().is_some();
        let alike = || {
            fits.iter()
                .filter(|other| other.matrix().is_some() == is_matrix)
        };
        let mut words = String::from(if is_matrix {
            "a matrix"
        } else {
            "an edge list"
        });
        let mut flags = Vec::new();
        if alike().count() < fits.len() {
            flags.push(format!(
                "--format {}",
                if is_matrix { "matrix" } else { "edges" }
            ));
        }
        if alike().any(|other| other.has_header != fit.has_header) {
            let role = if fit.has_header {
                "a header or a line of sizes"
            } else {
                "data"
            };
            words += &format!(", where line {first_line} is {role}");
            flags.push(format!("--header {}", answer(fit.has_header)));
        }
        if alike().any(|other| other.has_row_labels != fit.has_row_labels) {
            words += if fit.has_row_labels {
                ", with labels"
            } else {
                ", with values"
            };
            words += " in its first column";
            flags.push(format!("--row-labels {}", answer(fit.has_row_labels)));
        }
        [words, flags.join(" ")]
    };
    BadData::Ambiguous {
        cause: "the file can be read in more than one way".into(),
        readings: fits.iter().map(reading).collect(),
    }
}

/// The matrices of an array, of which only those that have been reached are stored.
#[derive(Default)]
struct Stack {
    /// The stack runs along the last axis, as in MATLAB, and not along the first.
    is_along_last: bool,
    length: Option<usize>,
    empty: Option<Matrix>,
    matrices: Vec<Matrix>,
    entries: usize,
}

impl Stack {
    /// The matrices of a file, and whether it has three dimensions.
    fn read(file: ArrayFile) -> Result<(Vec<Matrix>, bool), Flaw> {
        let mut stack = Stack {
            is_along_last: file.is_matlab(),
            ..Stack::default()
        };
        file.read(&mut stack)?;
        let is_stack = stack.length.is_some();
        Ok((stack.into_matrices(), is_stack))
    }

    fn grow(&mut self, length: usize) {
        let empty = self.empty.as_ref().expect("the shape comes first");
        self.matrices.resize(length, empty.clone());
    }

    fn into_matrices(mut self) -> Vec<Matrix> {
        self.grow(self.length.unwrap_or(1));
        self.matrices
    }
}

impl Sink for Stack {
    fn shape(&mut self, shape: &[usize], is_sparse: bool) -> Result<(), Flaw> {
        let sides;
        (self.length, sides) = match *shape {
            [rows, columns, length] if self.is_along_last => (Some(length), [rows, columns]),
            [length, rows, columns] => (Some(length), [rows, columns]),
            _ => (None, [shape[0], shape[1]]),
        };
        self.empty = Some(Matrix::zeros(sides, !is_sparse && self.length.is_none())?);
        let is_too_long =
            |length: usize| length > MAX_COMPONENTS || length * (sides[0] + sides[1]) > MAX_ENTRIES;
        match self.length.is_some_and(is_too_long) {
            true => Err(BadData::TooManyEntries.into()),
            false => Ok(()),
        }
    }

    fn entry(&mut self, [i, j, k]: [usize; 3], value: f64) -> Result<(), Flaw> {
        let (place, row, column) = match self.length {
            Some(_) if !self.is_along_last => (i, j, k),
            _ => (k, i, j),
        };
        if place >= self.matrices.len() {
            self.grow(place + 1);
        }
        self.entries += 1;
        match self.matrices[place].add(row, column, value) {
            _ if self.entries > MAX_ENTRIES => Err(BadData::TooManyEntries.into()),
            Err(cause) if self.length.is_some() => {
                Err(BadData::InStack(place, cause.into()).into())
            }
            outcome => Ok(outcome?),
        }
    }
}
