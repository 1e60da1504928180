//! Reads networks and graphs from any kind of file, and says how.

use super::dimacs::{self, Metis};
use super::error::{Flaw, Problem, ReadError};
use super::source::{self, Source};
use super::stack::Stack;
use super::{Hints, LabelledGraph, LabelledNetwork, konect, market};
use std::path::Path;
use stroop_core::data::{self, BadData, Ends, Matrix, Reading};
use stroop_core::table::{Subject, Table};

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
    let notes = readings[0].notes.iter().map(|note| format!("; {note}"));
    let sizes = sizes + &String::from_iter(notes);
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
    let signed = dimacs::heading(text).map(|heading| heading.kind);
    if let Some(kind) = signed.or_else(|| metis(text, hints).map(|_| Metis::KIND)) {
        Err(Problem::GraphNotNetwork(kind).into())
    } else if market::is_market(text) {
        Ok(named(MARKET, market_matrix(text)?.network(hints)?))
    } else if let Some(ends) = konect::ends(text).filter(|_| hints.columns.is_empty()) {
        Ok(named(KONECT, konect::read(text, ends)?.network(hints)?))
    } else {
        let layout = Table::open(text, hints)?.lay_out(hints, Subject::Network)?;
        Ok(layout.network(hints)?)
    }
}

pub(super) fn parse_graph(text: &str, hints: &Hints) -> Result<Reading<LabelledGraph>, Flaw> {
    if let Some(heading) = dimacs::heading(text) {
        Ok(dimacs::parse(text, heading)?.map(LabelledGraph::from))
    } else if let Some(metis) = metis(text, hints) {
        Ok(metis.graph()?.map(LabelledGraph::from))
    } else if market::is_market(text) {
        Ok(named(MARKET, market_matrix(text)?.graph(hints)?))
    } else if konect::ends(text).is_some() && hints.columns.is_empty() {
        Ok(named(
            KONECT,
            konect::read(text, Ends::Undirected)?.graph(hints)?,
        ))
    } else {
        let layout = Table::open(text, hints)?.lay_out(hints, Subject::Graph)?;
        Ok(layout.graph(hints)?)
    }
}

const MARKET: &str = "a Matrix Market matrix";
const KONECT: &str = "a KONECT edge list";

fn named<T>(layout: &'static str, reading: Reading<T>) -> Reading<T> {
    Reading { layout, ..reading }
}

fn market_matrix(text: &str) -> Result<Matrix, Flaw> {
    let mut stack = Stack::default();
    market::read(text, &mut stack)?;
    Ok(stack.into_matrices().remove(0))
}

/// METIS has no signature, so any flag about tables says that the text is one of those.
fn metis(text: &str, hints: &Hints) -> Option<Metis> {
    let is_open = hints.format.is_none() && hints.header.is_none() && hints.columns.is_empty();
    is_open.then(|| dimacs::metis(text))?
}
