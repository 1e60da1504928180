//! Reads networks and graphs from any kind of file, and says how.

use super::dimacs::{self, Metis};
use super::error::{Flaw, Problem, ReadError};
use super::source::{self, Source};
use super::stack::Stack;
use super::{Format, Hints, LabelledGraph, LabelledNetwork, konect, market};
use std::path::Path;
use stroop_core::data::{self, BadData, EdgeList, Ends, Matrix, Reading};
use stroop_core::structure::Structure;
use stroop_core::table::{Subject, Table};

/// The networks or graphs in a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Contents<T> {
    /// One, unless the file holds a stack.
    pub items: Vec<T>,
    /// The file holds a three-dimensional array.
    pub is_stack: bool,
}

/// Reads one network of one layer, as [`read_structures`] does.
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
    let network = read_structures(path, hints)?.only(path)?.into_network();
    network.map_err(|cause| Flaw::from(cause).in_file(path))
}

impl<T> Contents<T> {
    /// The one item of the file at `path`. A stack of several is refused.
    pub fn only(self, path: &Path) -> Result<T, ReadError> {
        match <[_; 1]>::try_from(self.items) {
            Ok([only]) => Ok(only),
            Err(stack) => Err(Flaw::from(Problem::Stack(stack.len())).in_file(path)),
        }
    }
}

/// Reads a network of any depth, an undirected graph or a stack of them, and logs how. `path` may be
/// `FILE:variable`, or `-` for standard input.
pub fn read_structures(path: &Path, hints: &Hints) -> Result<Contents<Structure>, ReadError> {
    let (readings, is_stack) = source::read(path, |source| match source {
        Source::Text(text) => Ok((vec![parse_structure(text, hints)?], false)),
        Source::Array(file) => match Stack::read(file)? {
            (stack, true) => Ok((data::stack_structures(stack, hints)?, true)),
            (mut only, false) => Ok((vec![only.remove(0).structure(hints)?], false)),
        },
    })?;
    Ok(logged(path, readings, is_stack))
}

/// Reads an interference graph or a stack of them, and logs how.
pub fn read_graphs(path: &Path, hints: &Hints) -> Result<Contents<Structure>, ReadError> {
    let (readings, is_stack) = source::read(path, |source| match source {
        Source::Text(text) => Ok((vec![parse_graph(text, hints)?], false)),
        Source::Array(file) => {
            let (stack, is_stack) = Stack::read(file)?;
            let graph = |(place, matrix): (usize, Matrix)| match matrix.graph(hints) {
                Err(cause) if is_stack => Err(BadData::InStack(place, cause.into())),
                outcome => outcome,
            };
            let graphs: Result<_, _> = stack.into_iter().enumerate().map(graph).collect();
            Ok((graphs?, is_stack))
        }
    })?;
    let readings = readings
        .into_iter()
        .map(|reading| reading.map(Structure::Graph));
    Ok(logged(path, readings.collect(), is_stack))
}

/// Says in one line how a file was read, and how large its contents are.
fn logged(path: &Path, readings: Vec<Reading<Structure>>, is_stack: bool) -> Contents<Structure> {
    let all = Vec::from_iter(readings.iter().map(|reading| reading.value.sizes()));
    let sizes = Vec::from_iter(all[0].iter().enumerate().map(|(at, &(_, names))| {
        let counts = all.iter().filter_map(|sizes| Some(sizes.get(at)?.0));
        match (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0)) {
            (least, most) if least == most => format!("{most} {}", names[usize::from(most != 1)]),
            (least, most) => format!("{least} to {most} {}", names[1]),
        }
    }));
    let (path, layout, sizes) = (path.display(), readings[0].layout, sizes.join(", "));
    let notes = readings[0].notes.iter().map(|note| format!("; {note}"));
    let sizes = sizes + &String::from_iter(notes);
    match is_stack {
        true => tracing::info!(
            "{path}: read as a stack of {}, each {layout}: {sizes}",
            readings.len()
        ),
        false => tracing::info!("{path}: read as {layout}: {sizes}"),
    }
    for warning in readings.iter().flat_map(|reading| &reading.warnings) {
        tracing::warn!("{path}: {warning}");
    }
    let items = readings.into_iter().map(|reading| reading.value).collect();
    Contents { items, is_stack }
}

pub(super) fn parse_structure(text: &str, hints: &Hints) -> Result<Reading<Structure>, Flaw> {
    let signed = dimacs::heading(text).map(|heading| heading.kind);
    if signed.is_some() && hints.format == Some(Format::Undirected) {
        let (read, mut list) = (parse_graph(text, hints)?, EdgeList::new(Ends::Undirected));
        for (a, b) in read.value.graph.edges() {
            list.add(&(a + 1).to_string(), &(b + 1).to_string(), 1.0)?;
        }
        let structure = list.structure(hints)?.value;
        Ok(read.map(|_| structure))
    } else if let Some(kind) = signed.or_else(|| metis(text, hints).map(|_| Metis::KIND)) {
        Err(Problem::GraphNotNetwork(kind).into())
    } else if market::is_market(text) {
        Ok(named(MARKET, market_matrix(text)?.structure(hints)?))
    } else if let Some(ends) = konect::ends(text).filter(|_| hints.columns.is_empty()) {
        Ok(named(KONECT, konect::read(text, ends)?.structure(hints)?))
    } else {
        let layout = Table::open(text, hints)?.lay_out(hints, Subject::Network)?;
        Ok(layout.structure(hints)?)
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
