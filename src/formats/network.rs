//! Reads networks and graphs from any kind of file, and says how.

use super::dimacs::{self, Metis};
use super::error::{Flaw, Problem, ReadError};
use super::layout::{Data, fit};
use super::source::{self, Source};
use super::stack::Stack;
use super::{Format, Hints, LabelledGraph, LabelledNetwork};
use std::path::Path;
use stroop_core::data::{self, BadData, Matrix, Reading};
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
