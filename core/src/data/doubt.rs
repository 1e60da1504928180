//! What else a matrix or a list could mean, going by its values alone. These doubts are the same
//! for a table, an array and a sparse matrix.

use super::{BadData, Choice, EdgeList, Ends, Entry, Hints, Matrix, excerpt};
use crate::labels::{Labels, plain_integer};
use foldhash::HashSet;

/// The choices for data that may be a whole graph, after the `plain` one.
fn or_graph(plain: Choice, is_bipartite: bool) -> impl Iterator<Item = Choice> {
    let undirected = match is_bipartite {
        true => "an undirected graph whose two sides are the inputs and outputs",
        false => "an undirected graph whose edges are the tasks",
    };
    let graph = Choice::new("an interference graph", "stroop solve --graph");
    [plain, Choice::new(undirected, "--format undirected"), graph].into_iter()
}

fn as_matrix() -> Choice {
    Choice::new("a row per input and a column per output", "--format matrix")
}

fn as_edges() -> Choice {
    Choice::new("a line per task, with its input first", "--format edges")
}

/// Whether a number could name a component.
fn is_name(value: f64) -> bool {
    value >= 0.0 && value.fract() == 0.0
}

/// What a column of a matrix holds besides its zeros.
#[derive(Clone, Copy, Default)]
struct Column {
    filled: usize,
    is_beyond_binary: bool,
    is_beyond_names: bool,
}

impl Matrix {
    /// Why the matrix may not be a row per input and a column per output, if there is a reason.
    pub(crate) fn doubt(&self, has_tolerance: bool) -> Option<BadData> {
        let [rows, columns] = self.shape;
        // An array is a matrix until its shape says otherwise: a list is long and narrow.
        if self.is_array && (rows > columns || [rows, columns] == [2, 3]) && self.may_list() {
            let as_list = match columns {
                ..=3 if self
                    .columns()
                    .iter()
                    .take(2)
                    .all(|end| !end.is_beyond_names) =>
                {
                    as_edges()
                }
                _ => Choice::new(
                    "a line per task, in the columns that you name",
                    "--columns 1,2",
                ),
            };
            let cause = "two columns hold whole numbers, which may name inputs and outputs";
            return Some(BadData::ambiguous(cause, [as_matrix(), as_list]));
        } else if self.may_list_by_column() {
            let cause = "the two rows hold whole numbers, which may name inputs and outputs";
            let turned = Choice::new("a column per task, with its input on top", "--format edges");
            return Some(BadData::ambiguous(cause, [as_matrix(), turned]));
        }
        self.total().or_else(|| {
            let cause = self.sign_of_graph(has_tolerance)?;
            let is_bipartite = self
                .as_undirected()
                .is_some_and(|edges| edges.is_bipartite());
            let choices = or_graph(as_matrix(), is_bipartite);
            Some(BadData::ambiguous(cause, choices))
        })
    }

    fn columns(&self) -> Vec<Column> {
        let mut columns = vec![Column::default(); self.shape[1]];
        for &([_, at], value) in &self.entries {
            let column = &mut columns[at as usize];
            column.filled += 1;
            column.is_beyond_binary |= value != 1.0;
            column.is_beyond_names |= !is_name(value);
        }
        columns
    }

    /// Whether the rows could be records of tasks, with their ends among the columns.
    ///
    /// A matrix shows itself by its zeros, which lie in all its columns. In a list, 0 is one name
    /// among many, and times and weights are seldom 0. Columns of 0 and 1 occur in both.
    pub(crate) fn may_list(&self) -> bool {
        if self.is_binary() {
            return false;
        }
        let ([rows, width], mut columns) = (self.shape, self.columns());
        let has_words = self.labels[0].is_given() && !self.labels[0].is_numeric();
        let ends = columns.iter().filter(|column| !column.is_beyond_names);
        if ends.count() + usize::from(self.labels[0].is_given()) < 2 {
            return false;
        }
        let is_end = |column: &Column| column.is_beyond_binary && !column.is_beyond_names;
        let is_bare_list = width == 2 || width == 3 && columns[2].filled == rows;
        if is_bare_list && !has_words && columns[..2].iter().any(is_end) {
            return true;
        }
        // The columns of a matrix hold one kind of number.
        let is_measure = |column: &Column| column.is_beyond_names && column.filled == rows;
        let is_label = |column: &Column| is_end(column) && 2 * column.filled >= rows;
        if columns.iter().any(is_measure) && columns.iter().any(is_label) {
            return true;
        }
        // The wider the table, the fewer zeros it takes to show a matrix. So it is with a word for
        // each row, as no two tasks of such a list could share that end.
        let (least_width, one_in) = if has_words { (6, 2) } else { (4, 4) };
        columns.retain(|column| column.is_beyond_binary);
        let telling = columns.len();
        columns.retain(|column| (rows - column.filled) * width.max(least_width) < 2 * rows);
        columns.iter().any(is_end) && one_in * columns.len() >= telling
    }

    /// Whether it has the form that `numpy.nonzero` gives: inputs in one row, and outputs in another.
    pub(super) fn has_edge_rows(&self) -> bool {
        self.shape[0] == 2
            && self.shape[1] > 3
            && self.entries.iter().all(|&(_, value)| is_name(value))
    }

    pub(super) fn may_list_by_column(&self) -> bool {
        let mut seen = HashSet::default();
        let ends = |column| [0, 1].map(|row| self.value([row, column]) as u64);
        self.has_edge_rows()
            && !self.is_binary()
            && !self.labels.iter().any(Labels::is_given)
            && (0..self.shape[1] as u32).all(|column| seen.insert(ends(column)))
    }

    /// Why the matrix may be that of a whole graph.
    fn sign_of_graph(&self, has_tolerance: bool) -> Option<&'static str> {
        let [down, across] = &self.labels;
        let are_labels_apart = down.is_given()
            && across.is_given()
            && down != across
            && down.is_numeric() == across.is_numeric();
        let loops = self.entries.iter().filter(|([a, b], _)| a == b).count();
        if self.shape[0] != self.shape[1] || are_labels_apart || loops == self.entries.len() {
            return None;
        } else if self.is_triangle() {
            return Some("one triangle is empty, as in half of the matrix of a whole graph");
        }
        // Correlations are symmetric only up to rounding.
        let is_mirrored =
            |&([a, b], value): &Entry| (self.value([b, a]) / value - 1.0).abs() < 1e-6;
        // With a full diagonal it could only be an interference graph. That takes no tolerance, and
        // has the network's own capacity if it is made of full blocks. Otherwise a graph's loops are
        // few beside its edges, and do not even out its rows.
        let is_network = || match loops == self.shape[0] {
            true => has_tolerance || self.is_full_blocks(),
            false => 2 * loops >= self.entries.len() || loops > 0 && self.is_bare_and_regular(),
        };
        (self.entries.iter().all(is_mirrored) && !is_network())
            .then_some("the matrix is symmetric, as that of a whole graph would be")
    }

    /// Whether it has the same words down and across, and entries on one side of its diagonal only.
    pub(super) fn is_triangle(&self) -> bool {
        let [down, across] = &self.labels;
        let is_within =
            |side: fn(&u32, &u32) -> bool| self.entries.iter().all(|([a, b], _)| side(a, b));
        down.is_given()
            && !down.is_numeric()
            && down == across
            && (is_within(u32::lt) || is_within(u32::gt))
    }

    /// Whether it is the matrix of an undirected graph, and not just one without zeros.
    pub(crate) fn is_whole_graph(&self) -> bool {
        let is_mirrored = |&([a, b], value): &Entry| self.value([b, a]) == value;
        self.as_undirected().is_some_and(|edges| {
            edges.is_bipartite() || self.is_triangle() || self.entries.iter().all(is_mirrored)
        })
    }

    /// Its edges, if it is the matrix of an undirected graph.
    fn as_undirected(&self) -> Option<EdgeList> {
        let hints = Hints::default().above(Some(0.0));
        self.clone().undirected_edges(&hints).ok()
    }

    /// Whether it is a matrix of 0 and 1 without labels, in which every input has as many tasks.
    fn is_bare_and_regular(&self) -> bool {
        let mut rows = self.entries.chunk_by(|a, b| a.0[0] == b.0[0]);
        self.is_binary()
            && !self.labels.iter().any(Labels::is_given)
            && rows.all(|row| row.len() * self.shape[0] == self.entries.len())
    }

    /// Whether a symmetric matrix with a full diagonal is made of full blocks of ones.
    fn is_full_blocks(&self) -> bool {
        let mut rows = vec![(u32::MAX, 0); self.shape[0]];
        for &([row, column], _) in &self.entries {
            let (first, count) = &mut rows[row as usize];
            (*first, *count) = (column.min(*first), *count + 1);
        }
        let joins_equals = |&([a, b], _): &Entry| rows[a as usize] == rows[b as usize];
        self.is_binary() && self.entries.iter().all(joins_equals)
    }

    /// An outer row or column that adds up the others, as a total does whatever its label.
    pub(crate) fn total(&self) -> Option<BadData> {
        if self.is_binary() {
            return None;
        }
        let largest = (self.entries.iter()).fold(0.0, |most, entry| entry.1.abs().max(most));
        let is_sum = |side: usize, line: usize| {
            // For each crossing line: this one's entry, and the sum and number of the others.
            let mut sums = vec![(0.0, 0.0, 0u32); self.shape[1 - side]];
            for &(at, value) in &self.entries {
                let (own, others, terms) = &mut sums[at[1 - side] as usize];
                match at[side] as usize == line {
                    true => *own = value,
                    false => (*others, *terms) = (*others + value, *terms + 1),
                }
            }
            // A single sum may well be chance, and so may values that cancel.
            let is_telling = |&&(own, _, terms): &&(f64, f64, u32)| own != 0.0 && terms > 1;
            (sums.iter()).all(|(own, others, _)| (own - others).abs() < 1e-9 * largest)
                && sums.iter().filter(is_telling).count() > 1
        };
        let mut lines =
            (0..2).flat_map(|side| [(side, 0, "first"), (side, self.shape[side] - 1, "last")]);
        let (side, _, place) = lines.find(|&(side, line, _)| is_sum(side, line))?;
        Some(BadData::Sums(place, ["row", "column"][side]))
    }
}

impl EdgeList {
    /// Whether either end of an edge may come first. It matters only if some name is in both columns.
    pub(crate) fn is_undirected(&self) -> Result<bool, BadData> {
        if matches!(self.ends, Ends::InputOutput | Ends::Undirected) || self.is_deep() {
            return Ok(self.ends == Ends::Undirected);
        }
        let mut is_first = vec![false; self.names().len()];
        self.present()
            .for_each(|[a, _]| is_first[a as usize] = true);
        let Some([_, shared]) = self.present().find(|&[_, b]| is_first[b as usize]) else {
            return Ok(false);
        };
        if self.ends == Ends::NetworkX && self.is_node_by_node() && self.is_bipartite() {
            return Ok(true);
        }
        // Inputs and outputs are often numbered alike, so a shared number proves less than a word.
        let numbers: Option<Vec<_>> = self
            .names()
            .iter()
            .map(|name| plain_integer(name))
            .collect();
        if numbers.is_some_and(|numbers| !self.may_be_graph(&numbers)) {
            return Ok(false);
        }
        let name = excerpt(&self.names()[shared as usize]);
        let choices = or_graph(as_edges(), self.is_bipartite());
        Err(BadData::ambiguous(
            format!("`{name}` is in both columns"),
            choices,
        ))
    }

    /// Whether numbered edges could be those of an undirected graph.
    ///
    /// A graph's list gives each edge from both ends, or from one. Where two sides are numbered
    /// alike, chance gives some pairs both ways round and others not, and as many pairs rise as fall.
    /// Graphs have stray loops and repeats too, so no single line settles it.
    fn may_be_graph(&self, numbers: &[u64]) -> bool {
        let key = |[a, b]: [u32; 2]| u64::from(a.min(b)) << 33 | u64::from(a.max(b)) << 1;
        let falls = |[a, b]: [u32; 2]| u64::from(numbers[a as usize] > numbers[b as usize]);
        let joins = self.present().filter(|[a, b]| a != b);
        let mut keys: Vec<_> = joins.clone().map(|ends| key(ends) | falls(ends)).collect();
        keys.sort_unstable();
        keys.dedup();
        let mirrored = 2 * keys.windows(2).filter(|two| two[0] ^ two[1] == 1).count();
        let is_nearly_all = |count: usize, all: usize| 10 * count >= 9 * all;
        let mut is_on = vec![[false; 2]; numbers.len()];
        for [a, b] in self.present() {
            (is_on[a as usize][0], is_on[b as usize][1]) = (true, true);
        }
        // Beyond the numbers that both columns have, the longer side's are always the greater.
        let is_shared = |node: u32| is_on[node as usize] == [true; 2];
        let mut directions = [0, 0];
        for ends in joins.filter(|ends| ends.iter().all(|&node| is_shared(node))) {
            directions[falls(ends) as usize] += 1;
        }
        let [rising, falling] = directions;
        let [firsts, seconds] = [0, 1].map(|side| is_on.iter().filter(|node| node[side]).count());
        // Only a list from both ends is also written with a loop at most of its nodes.
        let loops = self.present().filter(|[a, b]| a == b).count();
        let is_from_one_end = loops <= 2.max(firsts.min(seconds) / 2)
            && (mirrored == 0 || is_nearly_all(rising.max(falling), rising + falling));
        !keys.is_empty()
            && (is_nearly_all(mirrored, keys.len()) || is_from_one_end || self.is_bipartite())
    }

    /// Whether each node's edges come together, and no later edge mentions it, as in NetworkX.
    fn is_node_by_node(&self) -> bool {
        let (mut is_done, mut current) = (vec![false; self.names().len()], None);
        self.present().all(|[a, b]| {
            let is_new = Some(a) == current || !is_done[a as usize];
            (is_done[a as usize], current) = (true, Some(a));
            is_new && !is_done[b as usize]
        })
    }
}
