//! Matrices of ones, counts or weights.

use super::{
    BadData, EdgeList, Ends, Entry, Format, Hints, MAX_COMPONENTS, MAX_ENTRIES, Reading, assemble,
    at_least_zero, excerpt, is_total, on_both_sides, sort,
};
use crate::labels::{LabelledGraph, LabelledNetwork, Labels};
use crate::structure::Structure;
use crate::table::{Frame, Subject};
use ndarray::ArrayView2;
use stroop_kernels::Graph;

/// A matrix of finite numbers, of which only those that are not zero are stored.
///
/// ```
/// use stroop_core::data::{Hints, Matrix};
///
/// let weights = ndarray::array![[0.9, 0.1, 0.2], [0.3, -0.8, 0.1]];
/// let hints = Hints { threshold: Some(0.5), ..Hints::default() };
/// let labelled = Matrix::from_array(weights.view())?.network(&hints)?.value;
/// assert_eq!(labelled.weights, Some(vec![0.9, -0.8]));
/// # Ok::<(), stroop_core::data::BadData>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matrix {
    pub(super) shape: [usize; 2],
    pub(super) entries: Vec<Entry>,
    pub(super) labels: [Labels; 2],
    /// It is a bare, full array, in which people also list edges.
    pub(super) is_array: bool,
}

impl Matrix {
    /// A matrix of zeros, to [`add`](Matrix::add) to. `is_array` says that the data is a full array
    /// without labels, which might instead list a task in each row.
    pub fn zeros(shape: [usize; 2], is_array: bool) -> Result<Matrix, BadData> {
        // An array that lists tasks has as many rows as there are tasks.
        let most_rows = if is_array && matches!(shape[1], 2 | 3) {
            MAX_ENTRIES
        } else {
            MAX_COMPONENTS
        };
        if shape[0] > most_rows || shape[1] > MAX_COMPONENTS {
            return Err(BadData::TooManyComponents);
        }
        Ok(Matrix {
            shape,
            entries: Vec::new(),
            labels: Default::default(),
            is_array,
        })
    }

    /// A copy of a full array.
    pub fn from_array(array: ArrayView2<f64>) -> Result<Matrix, BadData> {
        let mut matrix = Matrix::zeros(array.dim().into(), true)?;
        for ((row, column), &value) in array.indexed_iter() {
            matrix.add(row, column, value)?;
        }
        Ok(matrix)
    }

    /// Adds `value` to an entry. Entries may come in any order and repeat, as in a sparse matrix.
    #[inline]
    pub fn add(&mut self, row: usize, column: usize, value: f64) -> Result<(), BadData> {
        if row >= self.shape[0] || column >= self.shape[1] {
            return Err(BadData::Outside(
                row.saturating_add(1),
                column.saturating_add(1),
            ));
        } else if !value.is_finite() {
            return Err(not_finite([row as u32, column as u32], value));
        } else if self.entries.len() == MAX_ENTRIES {
            return Err(BadData::TooManyEntries);
        } else if value != 0.0 {
            self.entries.push(([row as u32, column as u32], value));
        }
        Ok(())
    }

    /// Names the rows, the columns or both.
    pub fn labelled(mut self, labels: [Option<Vec<String>>; 2]) -> Result<Matrix, BadData> {
        for (side, names) in labels.into_iter().enumerate() {
            let (Some(names), kind) = (names, ["row", "column"][side]) else {
                continue;
            };
            if names.len() != self.shape[side] {
                return Err(BadData::LabelCount(names.len(), self.shape[side], kind));
            }
            let mut seen = foldhash::HashSet::default();
            if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
                return Err(BadData::RepeatedLabel(kind, excerpt(name)));
            }
            let is_mean = |name: &str| {
                ["mean", "average"]
                    .iter()
                    .any(|word| name.eq_ignore_ascii_case(word))
            };
            if let Some(name) = names.last().filter(|name| is_total(name) || is_mean(name)) {
                return Err(BadData::Total(kind, name.clone()));
            }
            self.is_array = false;
            self.labels[side] = names.into();
        }
        Ok(self)
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// Whether every entry is 0 or 1.
    pub fn is_binary(&self) -> bool {
        self.entries.iter().all(|&(_, value)| value == 1.0)
    }

    /// Whether this can only be a row per input and a column per output. Then so are the other
    /// matrices of its stack.
    pub fn is_plain(&mut self) -> bool {
        !self.entries.is_empty() && self.settle().is_ok() && self.doubt(false).is_none()
    }

    /// The network with a task for each entry that is not zero, or is above the threshold in size.
    pub fn network(self, hints: &Hints) -> Result<Reading<LabelledNetwork>, BadData> {
        self.structure(hints)?.network()
    }

    /// That network or, if the hints say so, the undirected graph.
    pub fn structure(mut self, hints: &Hints) -> Result<Reading<Structure>, BadData> {
        self.settle()?;
        let is_graph = hints.format == Some(Format::Undirected);
        if let Some((frame, hints)) = self.as_frame(hints, is_graph)? {
            return frame.lay_out(&hints, Subject::Network)?.structure(&hints);
        } else if is_graph {
            let mut reading = self.undirected_edges(hints)?.structure(hints)?;
            reading.layout = "the matrix of an undirected graph";
            return Ok(reading);
        } else if hints.format.is_none() {
            self.doubt(hints.has_tolerance).map_or(Ok(()), Err)?;
        }
        self.check_zero(hints)?;
        let layout = match self.labels.each_ref().map(Labels::is_given) {
            [false, false] => "a matrix without labels",
            [true, false] => "a matrix with row labels",
            [false, true] => "a matrix with column labels",
            [true, true] => "a matrix with row and column labels",
        };
        let notes = Vec::from_iter(on_both_sides(self.shared_names()));
        let labelled = assemble(self.shape, self.entries, self.labels, hints.threshold)?;
        Ok(Reading {
            notes,
            ..Reading::new(Structure::Network(labelled), layout)
        })
    }

    /// The graph that this symmetric matrix describes. The diagonal is ignored.
    pub fn graph(mut self, hints: &Hints) -> Result<Reading<LabelledGraph>, BadData> {
        self.settle()?;
        if let Some((frame, hints)) = self.as_frame(hints, true)? {
            return frame.lay_out(&hints, Subject::Graph)?.graph(&hints);
        }
        let vertices = self.symmetric(hints)?;
        let mut graph = Graph::new(self.shape[0])?;
        for ([a, b], _) in self.entries {
            graph.add_edge(a as usize, b as usize);
        }
        let labelled = LabelledGraph { graph, vertices };
        Ok(Reading::new(labelled, "a symmetric matrix"))
    }

    /// Sorts the entries, and adds up those that repeat.
    fn settle(&mut self) -> Result<(), BadData> {
        sort(&mut self.entries);
        self.entries.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        self.entries.retain(|&(_, value)| value != 0.0);
        let overflow = self.entries.iter().find(|(_, sum)| !sum.is_finite());
        overflow.map_or(Ok(()), |&(at, sum)| Err(not_finite(at, sum)))
    }

    pub(super) fn value(&self, at: [u32; 2]) -> f64 {
        let place = self.entries.binary_search_by_key(&at, |entry| entry.0);
        place.map_or(0.0, |place| self.entries[place].1)
    }

    /// Whether no entry is 0.
    pub(crate) fn is_full(&self) -> bool {
        self.entries.len() == self.shape[0] * self.shape[1]
    }

    fn check_zero(&self, hints: &Hints) -> Result<(), BadData> {
        match self.is_full() && hints.threshold.is_none() && !self.is_binary() {
            true => Err(BadData::NoZero),
            false => Ok(()),
        }
    }

    /// How many words label both a row and a column.
    fn shared_names(&self) -> usize {
        if !self
            .labels
            .iter()
            .all(|side| side.is_given() && !side.is_numeric())
        {
            return 0;
        }
        let names = |side: usize| (0..self.shape[side]).map(move |at| self.labels[side].name(at));
        let down: foldhash::HashSet<_> = names(0).collect();
        names(1).filter(|name| down.contains(name)).count()
    }

    /// The numbers as a table, if they are to be read as a list or hold their own labels, and the
    /// hints with which to read that. A graph's matrix is square, so any other must be a list.
    fn as_frame(&self, hints: &Hints, is_graph: bool) -> Result<Option<(Frame, Hints)>, BadData> {
        let [rows, columns] = self.shape;
        let is_narrow = self.is_array && rows != columns && matches!(columns, 2 | 3);
        let is_list = hints.format == Some(Format::Edges)
            || is_graph
                && hints.format != Some(Format::Matrix)
                && (is_narrow || self.may_list_by_column());
        let has_labels = hints.header.max(hints.row_labels) > Some(0);
        if !is_list && hints.columns.is_empty() && !(self.is_array && has_labels) {
            return Ok(None);
        } else if rows.saturating_mul(columns) > MAX_ENTRIES {
            return Err(BadData::TooManyEntries);
        }
        let is_turned = is_list && hints.columns.is_empty() && self.has_edge_rows();
        let mut entries = self.entries.clone();
        if is_turned {
            entries.iter_mut().for_each(|(at, _)| at.reverse());
            sort(&mut entries);
        }
        let [rows, columns] = if is_turned {
            [columns, rows]
        } else {
            self.shape
        };
        let (mut frame, mut entries) = (Frame::new(0, 0), entries.into_iter().peekable());
        for row in 0..rows as u32 {
            for column in 0..columns as u32 {
                let entry = entries.next_if(|&(at, _)| at == [row, column]);
                frame.number(entry.map_or(0.0, |(_, value)| value));
            }
            frame.end_row();
        }
        let mut hints = hints.clone();
        if is_list {
            hints.format = hints.format.or(Some(Format::Edges));
        }
        if is_turned {
            hints.columns = vec!["1".into(), "2".into()];
        }
        Ok(Some((frame, hints)))
    }

    /// Applies the threshold, checks that a graph is left, and gives its vertices' names.
    fn symmetric(&mut self, hints: &Hints) -> Result<Labels, BadData> {
        let [rows, columns] = self.shape;
        if rows != columns {
            return Err(BadData::NotSquare(rows, columns));
        }
        self.check_zero(hints)?;
        let threshold = at_least_zero(hints.threshold.unwrap_or(0.0))?;
        self.entries
            .retain(|([a, b], value)| a != b && value.abs() > threshold);
        if self.is_triangle() {
            let mirrored: Vec<_> =
                (self.entries.iter().map(|&([a, b], value)| ([b, a], value))).collect();
            self.entries.extend(mirrored);
            sort(&mut self.entries);
        }
        if let Some(([a, b], _)) = self
            .entries
            .iter()
            .find(|([a, b], _)| self.value([*b, *a]) == 0.0)
        {
            return Err(BadData::NotSymmetric(*a as usize + 1, *b as usize + 1));
        }
        let [down, across] = std::mem::take(&mut self.labels);
        // Rows that are only numbered, as in a data frame, leave the naming to the columns.
        if !down.is_given() || down.is_numeric() && across.is_given() && !across.is_numeric() {
            return Ok(across);
        }
        // The same names in another order would join the wrong vertices.
        let names: foldhash::HashSet<_> = (0..rows).map(|at| down.name(at)).collect();
        let is_moved =
            |&at: &usize| across.name(at) != down.name(at) && names.contains(&across.name(at));
        let moved = (0..rows)
            .find(is_moved)
            .filter(|_| across.is_given() && !down.is_numeric());
        match moved {
            Some(at) => Err(BadData::OtherLabels(
                excerpt(&across.name(at)),
                excerpt(&down.name(at)),
            )),
            None => Ok(down.clone()),
        }
    }

    pub(super) fn undirected_edges(mut self, hints: &Hints) -> Result<EdgeList, BadData> {
        let names = self.symmetric(hints)?;
        let mut list = EdgeList::new(Ends::Undirected);
        for &([a, b], weight) in self.entries.iter().filter(|([a, b], _)| a < b) {
            list.add(&names.name(a as usize), &names.name(b as usize), weight)?;
        }
        Ok(list)
    }
}

fn not_finite([row, column]: [u32; 2], value: f64) -> BadData {
    BadData::NotFinite(format!("row {}, column {}", row + 1, column + 1), value)
}

/// The network of each matrix. One that only happens to be symmetric is read like the others.
pub fn stack_structures(
    mut stack: Vec<Matrix>,
    hints: &Hints,
) -> Result<Vec<Reading<Structure>>, BadData> {
    let mut hints = hints.clone();
    if hints.format.is_none() && stack.iter_mut().any(Matrix::is_plain) {
        hints.format = Some(Format::Matrix);
    }
    let read = |(place, matrix): (usize, Matrix)| {
        (matrix.structure(&hints)).map_err(|cause| BadData::InStack(place, cause.into()))
    };
    stack.into_iter().enumerate().map(read).collect()
}
