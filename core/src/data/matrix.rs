//! Matrices of ones, counts or weights.

use super::{
    AS_COLUMNS, AS_EDGES, AS_GRAPH, AS_MATRIX, AS_UNDIRECTED, BadData, EdgeList, Ends, Entry,
    Format, Hints, MAX_COMPONENTS, MAX_ENTRIES, Reading, ambiguous, assemble, at_least_zero,
    excerpt, is_total, sort,
};
use crate::labels::{LabelledGraph, LabelledNetwork, Labels, plain_integer};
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
    shape: [usize; 2],
    entries: Vec<Entry>,
    labels: [Labels; 2],
    /// It is a bare, full array, in which people also list edges.
    is_array: bool,
}

impl Matrix {
    /// A matrix of zeros, to [`add`](Matrix::add) to. `is_array` says that the data is a full array
    /// without labels, which might instead list a task in each row.
    pub fn zeros(shape: [usize; 2], is_array: bool) -> Result<Matrix, BadData> {
        // An array that lists tasks has as many rows as there are tasks.
        let most_rows = if is_array && shape[1] <= 3 && shape[1] >= 2 {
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
            if let Some(name) = names.last().filter(|name| is_total(name)) {
                return Err(BadData::Total(kind, name.clone()));
            }
            self.is_array &= names.iter().all(|name| plain_integer(name).is_some());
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
        !self.entries.is_empty() && self.settle().is_ok() && self.doubt().is_none()
    }

    /// The network with a task for each entry that is not zero, or is above the threshold in size.
    pub fn network(mut self, hints: &Hints) -> Result<Reading<LabelledNetwork>, BadData> {
        self.settle()?;
        match hints.format {
            Some(Format::Edges) => return self.listed_edges()?.network(hints),
            Some(Format::Undirected) if self.is_list(hints) => {
                return self.listed_edges()?.network(hints);
            }
            Some(Format::Undirected) => {
                let mut reading = self.undirected_edges(hints)?.network(hints)?;
                reading.layout = "the matrix of an undirected graph";
                return Ok(reading);
            }
            None => self.doubt().map_or(Ok(()), Err)?,
            Some(Format::Matrix) => {}
        }
        self.check_zero(hints)?;
        let layout = match self.labels.each_ref().map(Labels::is_given) {
            [false, false] => "a matrix without labels",
            [true, false] => "a matrix with row labels",
            [false, true] => "a matrix with column labels",
            [true, true] => "a matrix with row and column labels",
        };
        let labelled = assemble(self.shape, self.entries, self.labels, hints.threshold)?;
        Ok(Reading::new(labelled, layout))
    }

    /// The graph that this symmetric matrix describes. The diagonal is ignored.
    pub fn graph(mut self, hints: &Hints) -> Result<Reading<LabelledGraph>, BadData> {
        self.settle()?;
        if self.is_list(hints) {
            return self.listed_edges()?.graph(hints);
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

    fn value(&self, at: [u32; 2]) -> f64 {
        let place = self.entries.binary_search_by_key(&at, |entry| entry.0);
        place.map_or(0.0, |place| self.entries[place].1)
    }

    fn check_zero(&self, hints: &Hints) -> Result<(), BadData> {
        let is_full = self.entries.len() == self.shape[0] * self.shape[1];
        match is_full && hints.threshold.is_none() && !self.is_binary() {
            true => Err(BadData::NoZero),
            false => Ok(()),
        }
    }

    /// The other readings that the matrix has, if any.
    fn doubt(&self) -> Option<BadData> {
        let [rows, columns] = self.shape;
        let in_column = |column| self.entries.iter().filter(move |(at, _)| at[1] == column);
        let could_list = self.is_array
            && rows != columns
            && self.has_edge_columns()
            && in_column(0).chain(in_column(1)).any(|&(_, end)| end > 1.0)
            && (columns == 2 || in_column(2).count() == rows);
        if could_list {
            let cause =
                "the first two columns hold whole numbers, which may name inputs and outputs";
            return Some(ambiguous(cause.into(), [AS_MATRIX, AS_EDGES]));
        }
        if self.could_list_by_column() {
            let cause = "the two rows hold whole numbers, which may name inputs and outputs";
            return Some(ambiguous(cause.into(), [AS_MATRIX, AS_COLUMNS]));
        }
        if let Some(sums) = self.sums() {
            return Some(sums);
        }
        // A graph's matrix has an empty or a full diagonal, unless its labels show it for what it is.
        let loops = self.entries.iter().filter(|([a, b], _)| a == b).count();
        let [down, across] = &self.labels;
        let has_node_labels = down.is_given() && down == across && !down.is_numeric();
        // Correlations are symmetric only up to rounding.
        let is_mirrored =
            |&([a, b], value): &Entry| (self.value([b, a]) / value - 1.0).abs() < 1e-6;
        let could_be_graph = rows == columns
            && loops < self.entries.len()
            && (loops == 0
                || (has_node_labels || loops == rows && !self.is_full_blocks())
                    && self.is_binary())
            && (down == across
                || !down.is_given()
                || !across.is_given()
                || down.is_numeric() != across.is_numeric())
            && self.entries.iter().all(is_mirrored);
        could_be_graph.then(|| {
            let any = Hints {
                threshold: Some(0.0),
                ..Hints::default()
            };
            let edges = self.clone().undirected_edges(&any);
            let whole = edges.is_ok_and(|edges| edges.is_bipartite());
            let readings = [
                Some(AS_MATRIX),
                whole.then_some(AS_UNDIRECTED),
                Some(AS_GRAPH),
            ];
            let cause = "the matrix is symmetric, as that of a whole graph would be";
            ambiguous(cause.into(), readings.into_iter().flatten())
        })
    }

    /// Whether a symmetric matrix with a full diagonal is made of full blocks. Its capacity is then
    /// their number, as a network and as an interference graph alike.
    fn is_full_blocks(&self) -> bool {
        let mut rows = vec![(u32::MAX, 0); self.shape[0]];
        for &([row, column], _) in &self.entries {
            let (first, count) = &mut rows[row as usize];
            (*first, *count) = (column.min(*first), *count + 1);
        }
        let joins_equals = |&([a, b], _): &Entry| rows[a as usize] == rows[b as usize];
        self.entries.iter().all(joins_equals)
    }

    /// An outer row or column that adds up the others, as a total does whatever its label.
    fn sums(&self) -> Option<BadData> {
        let is_sum = |side: usize, line: usize| {
            // For each crossing line: the other entries less this one's, and how many those are.
            let mut balances = vec![(0.0, 0u32); self.shape[1 - side]];
            for &(at, value) in &self.entries {
                let (balance, terms) = &mut balances[at[1 - side] as usize];
                match at[side] as usize == line {
                    true => *balance -= value,
                    false => (*balance, *terms) = (*balance + value, *terms + 1),
                }
            }
            let largest = self
                .entries
                .iter()
                .fold(0.0, |most, entry| entry.1.abs().max(most));
            // A single sum may well be chance.
            balances
                .iter()
                .all(|(balance, _)| balance.abs() < 1e-9 * largest)
                && balances.iter().filter(|&&(_, terms)| terms > 1).count() > 1
        };
        if self.is_binary() {
            return None;
        }
        let mut lines =
            (0..2).flat_map(|side| [(side, 0, "first"), (side, self.shape[side] - 1, "last")]);
        let (side, _, place) = lines.find(|&(side, line, _)| is_sum(side, line))?;
        Some(BadData::Sums(place, ["row", "column"][side]))
    }

    fn has_edge_columns(&self) -> bool {
        matches!(self.shape[1], 2 | 3)
            && (self.entries.iter()).all(|&(at, value)| at[1] == 2 || is_name(value))
    }

    /// Whether it has the form that `numpy.nonzero` gives: inputs in one row, and outputs in another.
    fn has_edge_rows(&self) -> bool {
        self.shape[0] == 2
            && self.shape[1] > 3
            && self.entries.iter().all(|&(_, value)| is_name(value))
    }

    fn could_list_by_column(&self) -> bool {
        let mut seen = foldhash::HashSet::default();
        let ends = |column| [0, 1].map(|row| self.value([row, column]) as u64);
        self.has_edge_rows()
            && !self.is_binary()
            && !self.labels.iter().any(Labels::is_given)
            && (0..self.shape[1] as u32).all(|column| seen.insert(ends(column)))
    }

    /// Whether the data, which is known to be a graph, lists its edges.
    fn is_list(&self, hints: &Hints) -> bool {
        let is_narrow = self.is_array && self.shape[0] != self.shape[1] && self.has_edge_columns();
        let is_narrow = is_narrow || self.could_list_by_column();
        hints.format == Some(Format::Edges) || is_narrow && hints.format != Some(Format::Matrix)
    }

    /// The edges that the rows list, or the columns if there are only two rows.
    fn listed_edges(mut self) -> Result<EdgeList, BadData> {
        if self.has_edge_rows() {
            self.shape.reverse();
            self.entries.iter_mut().for_each(|(at, _)| at.reverse());
            sort(&mut self.entries);
        }
        if !self.has_edge_columns() {
            return Err(BadData::NotEdgeArray);
        }
        let (mut list, mut entries) =
            (EdgeList::new(Ends::Unknown), self.entries.iter().peekable());
        for row in 0..self.shape[0] as u32 {
            let mut cells = [0.0, 0.0, f64::from(self.shape[1] == 2)];
            while let Some(&([_, column], value)) = entries.next_if(|(at, _)| at[0] == row) {
                cells[column as usize] = value;
            }
            list.add(&cells[0].to_string(), &cells[1].to_string(), cells[2])?;
        }
        Ok(list)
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

    fn undirected_edges(mut self, hints: &Hints) -> Result<EdgeList, BadData> {
        let names = self.symmetric(hints)?;
        let mut list = EdgeList::new(Ends::Undirected);
        for &([a, b], weight) in self.entries.iter().filter(|([a, b], _)| a < b) {
            list.add(&names.name(a as usize), &names.name(b as usize), weight)?;
        }
        Ok(list)
    }
}

fn is_name(value: f64) -> bool {
    value.fract() == 0.0 && (0.0..1e15).contains(&value)
}

fn not_finite([row, column]: [u32; 2], value: f64) -> BadData {
    BadData::NotFinite(format!("row {}, column {}", row + 1, column + 1), value)
}

/// The network of each matrix. One that only happens to be symmetric is read like the others.
pub fn stack_networks(
    mut stack: Vec<Matrix>,
    hints: &Hints,
) -> Result<Vec<Reading<LabelledNetwork>>, BadData> {
    let mut hints = *hints;
    if hints.format.is_none() && stack.iter_mut().any(Matrix::is_plain) {
        hints.format = Some(Format::Matrix);
    }
    let read = |(place, matrix): (usize, Matrix)| {
        (matrix.network(&hints)).map_err(|cause| BadData::InStack(place, cause.into()))
    };
    stack.into_iter().enumerate().map(read).collect()
}
