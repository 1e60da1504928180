//! Tries each reading of a table, and keeps those that are plausible.
//!
//! A reading is struck off only by something in the table that speaks against it. One that is
//! plausible but rests on a guess is never taken, yet it still makes the table ambiguous.

use super::cell;
use super::column::{Kind, are_words, counts_up};
use super::grid::Grid;
use super::heading::heading;
use super::layout::{Data, Layout};
use super::list::{Columns, List};
use super::{Subject, Table};
use crate::data::{BadData, EdgeList, Ends, Format, Hints, Matrix};
use crate::labels::plain_integer;

/// A reading that accounts for every row.
pub(super) struct Fit {
    pub shape: Shape,
    pub layout: Layout,
    /// Why it is taken only when a flag asks for it.
    pub guess: Option<String>,
    /// A slip, which spoils this reading but does not speak for any other.
    pub slip: Option<BadData>,
}

pub(super) enum Shape {
    Matrix(Grid),
    /// The columns, and whether `--format edges` would find them.
    List(Columns, bool),
}

impl Fit {
    fn matrix(&self) -> Option<(&Grid, &Matrix)> {
        match &self.shape {
            Shape::Matrix(grid) => Some((grid, self.layout.matrix()?)),
            Shape::List(..) => None,
        }
    }
}

/// The readings that were tried.
#[derive(Default)]
pub(super) struct Tried {
    pub fits: Vec<Fit>,
    pub faults: Vec<BadData>,
}

impl Table<'_> {
    /// The one reading that the table has, given the `hints`.
    pub fn lay_out(&self, hints: &Hints, subject: Subject) -> Result<Layout, BadData> {
        if hints.header >= Some(self.sample.len().max(2)) {
            return Err(BadData::NothingLeft(
                "--header",
                format!("{} rows", self.sample.len()),
            ));
        }
        let is_graph = subject == Subject::Graph || hints.format == Some(Format::Undirected);
        let mut trial = Trial {
            table: self,
            hints,
            is_graph,
            tried: Tried::default(),
        };
        trial.run()?;
        self.settle(trial.tried, hints, is_graph)
    }
}

struct Trial<'t, 'a> {
    table: &'t Table<'a>,
    hints: &'t Hints,
    /// The table is known to hold one graph, so a matrix must be square.
    is_graph: bool,
    tried: Tried,
}

impl Trial<'_, '_> {
    fn run(&mut self) -> Result<(), BadData> {
        let (table, hints) = (self.table, self.hints);
        let is_matrix = hints.format == Some(Format::Matrix) || hints.row_labels > Some(0);
        if !hints.columns.is_empty() {
            if is_matrix {
                return Err(
                    BadData::BadColumns.advised("it does not go with the flags of a matrix")
                );
            }
            let lists = table.chosen_lists(hints)?;
            lists
                .into_iter()
                .for_each(|columns| self.try_list(columns, false, None));
            return Ok(());
        } else if is_matrix {
            table
                .grids(hints)?
                .into_iter()
                .for_each(|grid| self.try_grid(grid));
            return Ok(());
        } else if self.has_task_per_column() {
            let labels = Hints {
                header: Some(0),
                row_labels: Some(0),
                ..Hints::default()
            };
            table
                .grids(&labels)?
                .into_iter()
                .for_each(|grid| self.try_grid(grid));
            return Ok(());
        }
        let is_list = hints.format == Some(Format::Edges);
        let mut grids = if is_list {
            Vec::new()
        } else {
            table.grids(hints)?
        };
        let is_labelled = grids
            .first()
            .is_some_and(|grid| self.is_labelled_by_corner(grid));
        if let Some(columns) = table.headed_list(hints) {
            // A matrix may have outputs that are called `source` and `target`, or even `input`.
            let kinds = columns.ends.map(|end| table.kind(end, columns.header));
            let is_plain = columns.kind == Ends::InputOutput;
            let are_names = !kinds.contains(&Kind::Real) && kinds != [Kind::Binary; 2];
            let has_words = |grid: &Grid| {
                !grid.labels.is_empty()
                    && table.kind(grid.labels.end - 1, grid.header) == Kind::Words
            };
            grids.retain(|grid| {
                columns.ends.iter().all(|end| grid.values.contains(end))
                    && (is_labelled
                        || !is_plain && (has_words(grid) || !are_names && table.width > 2))
            });
            if table.may_hide_tasks(&columns, hints) {
                self.try_unheaded(
                    &Hints {
                        header: Some(0),
                        ..hints.clone()
                    },
                    false,
                );
            }
            grids.into_iter().for_each(|grid| self.try_grid(grid));
            let has_matrix = self.tried.fits.iter().any(|fit| fit.matrix().is_some());
            if !has_matrix || are_names && (is_plain || !is_labelled) {
                self.try_list(columns, true, None);
            }
        } else if is_labelled {
            grids.into_iter().for_each(|grid| self.try_grid(grid));
        } else {
            let lists = table.unheaded_lists(hints, is_list || self.is_graph);
            let bare = lists.iter().find(|(_, is_bare)| *is_bare);
            grids.retain(|grid| bare.is_none_or(|(columns, _)| self.rivals(grid, columns)));
            let is_tried = !grids.is_empty();
            grids.into_iter().for_each(|grid| self.try_grid(grid));
            self.try_unheaded(hints, is_tried);
        }
        if self.is_graph && self.tried.fits.iter().any(|fit| fit.matrix().is_none()) {
            let is_whole = |matrix: &Matrix| {
                hints.format != Some(Format::Undirected) || matrix.is_bipartite_graph()
            };
            let is_graph = |(_, matrix): (&Grid, &Matrix)| {
                matrix.shape()[0] == matrix.shape()[1] && is_whole(matrix)
            };
            self.tried
                .fits
                .retain(|fit| fit.matrix().is_none_or(is_graph));
        }
        Ok(())
    }

    /// Whether a list is wanted, and the table is two long rows of whole numbers.
    fn has_task_per_column(&self) -> bool {
        let rows = &self.table.sample;
        (self.is_graph || self.hints.format == Some(Format::Edges))
            && rows.len() == 2
            && self.table.width > 3
            && rows
                .iter()
                .flat_map(|row| row.filled())
                .all(|cell| cell::integer(cell).is_some())
    }

    /// Whether an empty corner has words below it, and values beside those.
    fn is_labelled_by_corner(&self, grid: &Grid) -> bool {
        let table = self.table;
        let has_values =
            grid.has_marks || table.kind(grid.values.start, grid.header) != Kind::Words;
        grid.labels == (0..table.corner())
            && grid
                .labels
                .clone()
                .any(|at| table.kind(at, grid.header) == Kind::Words)
            && grid.values.end == table.width
            && has_values
    }

    /// Whether a matrix is plausible where the table is also a bare list.
    fn rivals(&self, grid: &Grid, list: &Columns) -> bool {
        let table = self.table;
        let [first, second] = list.ends.map(|end| table.column(end, list.header));
        let weights = list.weight.map(|at| table.column(at, list.header));
        let is_zero = |cell: &&&str| cell.is_empty() || cell::number(cell) == Some(0.0);
        let is_sparse = |cells: &[&str]| {
            let zeros = cells.iter().filter(is_zero).count();
            zeros > 1 && 3 * zeros >= cells.len() || Kind::of(cells.iter().copied()) == Kind::Binary
        };
        // Whole numbers beside decimals are of another kind, as ends are beside weights.
        let are_decimals = |cells: &Vec<&str>| {
            let is_decimal = |cell: &&str| cell.contains(['.', ',', 'e', '{']);
            let is_spelled_apart = first.iter().all(|cell| plain_integer(cell).is_some())
                && cells.iter().all(is_decimal);
            is_spelled_apart
                || Kind::of(cells.iter().copied()) == Kind::Real
                    && cells.iter().any(is_decimal)
                    && !is_sparse(cells)
        };
        match list.ends.map(|end| table.kind(end, list.header)) {
            _ if list.kind == Ends::NetworkX => false,
            [Kind::Real, _] | [_, Kind::Real] => true,
            [Kind::Words, Kind::Words] => false,
            [Kind::Words, _] => true,
            [_, Kind::Words] => false,
            // No list has numbers for its headings, except those that pandas counts from 0.
            _ if list.index > 0 && !are_words(&table.sample[0].cells) => true,
            _ if weights.as_ref().is_some_and(|cells| !are_decimals(cells)) => true,
            _ => {
                is_sparse(&second)
                    && (is_sparse(&first) || !grid.labels.is_empty() && weights.is_some())
            }
        }
    }

    /// Tries the lists whose ends have no headings, unless a matrix that fits speaks against them.
    fn try_unheaded(&mut self, hints: &Hints, is_matrix_tried: bool) {
        let table = self.table;
        let is_known = self.is_graph || hints.format == Some(Format::Edges);
        let matrices: Vec<_> = self.tried.fits.iter().filter_map(Fit::matrix).collect();
        // Three columns of only 0 and 1 are no weighted list, nor are two beside words.
        let is_binary = |&(grid, matrix): &(&Grid, &Matrix)| {
            let has_words = grid
                .labels
                .clone()
                .any(|at| table.kind(at, grid.header) == Kind::Words);
            matrix.is_binary()
                && grid.labels.len() < 2
                && grid.values.len() + usize::from(has_words) > 2
        };
        let is_numbered = table.corner() > 0 && !are_words(&table.sample[0].cells) && {
            let top = &table.sample[0].filled()[1..];
            table.frame.is_none_or(|[header, _]| header > 0) && !(counts_up(top) && top[0] == "0")
        };
        if !matrices.is_empty() && (is_numbered || matrices.iter().any(is_binary)) {
            return;
        }
        let has_matrix = !matrices.is_empty();
        let may_list =
            hints.row_labels.is_none() && matrices.iter().any(|(_, matrix)| matrix.may_list());
        for (columns, is_bare) in table.unheaded_lists(hints, is_known) {
            let kinds = columns.ends.map(|end| table.kind(end, columns.header));
            let is_binary = |at| table.kind(at, columns.header) == Kind::Binary;
            if is_bare {
                if is_matrix_tried
                    && !has_matrix
                    && columns.weight.is_some_and(is_binary)
                    && kinds[1] == Kind::Binary
                    && kinds[0] != Kind::Whole
                {
                    continue;
                }
                self.try_bare(columns);
            } else if may_list || kinds == [Kind::Words; 2] || !is_matrix_tried {
                let cause = "no headings say which columns hold the inputs and the outputs";
                self.try_list(columns, false, Some(cause.into()));
            } else if !has_matrix && !kinds.contains(&Kind::Binary) {
                let [input, output] = columns.ends.map(|end| columns.key(table, end));
                let advice = format!(
                    "if each row is a task, name its columns, as in --columns {input},{output}"
                );
                let faults = std::mem::take(&mut self.tried.faults).into_iter();
                self.tried.faults = faults.map(|fault| fault.advised(&advice)).collect();
                return;
            }
        }
    }

    /// Tries two ends and perhaps a weight, with and without a first line that counts them.
    fn try_bare(&mut self, columns: Columns) {
        let (table, before) = (self.table, self.tried.fits.len());
        self.try_list(columns.clone(), true, None);
        let is_open =
            self.hints.header.is_none() && table.frame.is_none() && table.sample.len() > 2;
        if columns.header > 0 || !is_open || table.sizes().is_none() {
            return;
        }
        let counts = |fit: &Fit, skipped| matches!(&fit.layout.data, Data::List(list) if table.gives_sizes(list, skipped));
        if self
            .tried
            .fits
            .get(before)
            .is_none_or(|whole| counts(whole, 1))
        {
            let mut below = Trial {
                tried: Tried::default(),
                ..*self
            };
            below.try_list(
                Columns {
                    header: 1,
                    ..columns
                },
                true,
                None,
            );
            self.tried
                .fits
                .extend(below.tried.fits.into_iter().filter(|fit| counts(fit, 0)));
        }
    }

    fn try_grid(&mut self, grid: Grid) {
        let (table, hints) = (self.table, self.hints);
        let (matrix, labels, has_gaps) = match grid.read(table) {
            Ok(found) => found,
            Err(fault) => return self.tried.faults.push(fault),
        };
        if hints.separator.is_none()
            && matrix.is_full()
            && grid.values.len() > 1
            && table.may_hide_gaps()
        {
            return self.tried.faults.push(BadData::HiddenGaps);
        }
        let rest = table.width - grid.values.end.max(grid.labels.end);
        let is_labelled = grid.header > 0 && !grid.labels.is_empty();
        let guess = match () {
            _ if hints.format == Some(Format::Matrix) || hints.row_labels > Some(0) => None,
            _ if has_gaps && !is_labelled => {
                Some("some cells are empty or NaN, and could be zeros or missing values")
            }
            _ if rest > 0 => Some("the last column holds words"),
            _ if grid.labels.len() > table.corner().max(1) => {
                Some("several columns could hold labels")
            }
            _ if grid.values.len() == 1
                && !matrix.is_binary()
                && table.corner() != grid.labels.end.max(1) =>
            {
                Some(TALLY)
            }
            _ => None,
        };
        let mut layout = Layout::of(Data::Matrix(matrix), labels.map(Option::unwrap_or_default));
        let last = (table.width - rest..table.width).map(|at| format!("column {}", at + 1));
        layout.notes.extend(ignoring(last));
        self.tried.fits.push(Fit {
            shape: Shape::Matrix(grid),
            layout,
            guess: guess.map(String::from),
            slip: None,
        });
    }

    fn try_list(&mut self, columns: Columns, is_found: bool, guess: Option<String>) {
        let (table, hints) = (self.table, self.hints);
        let list = match columns.read(table, hints) {
            Ok(list) => list,
            Err(fault) => return self.tried.faults.push(fault),
        };
        let is_chosen = !hints.columns.is_empty();
        let absences = if is_chosen {
            None
        } else {
            self.absences(&columns, &list)
        };
        let is_tally =
            hints.format.is_none() && !self.is_graph && is_tally(table, &columns, &list.edges);
        let mut layout = Layout::of(Data::List(EdgeList::new(columns.kind)), Default::default());
        let weight = columns
            .weight
            .filter(|&at| is_unknown(columns.heading(table, at)));
        layout
            .notes
            .extend(weight.map(|at| format!("weights from {}", columns.name(table, at))));
        layout.notes.extend(ignoring(
            list.ignored
                .iter()
                .map(|other| columns.name(table, other.at)),
        ));
        layout
            .warnings
            .extend(columns.warning(table, &list).filter(|_| !is_chosen));
        if list.repeated_headers > 0 {
            let count = list.repeated_headers;
            layout
                .warnings
                .push(format!("repeats of the header are skipped ({count} found)"));
        }
        let sizes = table
            .sizes()
            .filter(|sizes| columns.header > 0 && sizes[..] != [list.edges.edges().len() as u64]);
        layout.nodes = sizes.map_or(0, |sizes| sizes[0] as usize);
        let slip = list.slip;
        (layout.data, layout.sources) = (Data::List(list.edges), list.sources);
        let Some((at, other)) = absences else {
            let guess = guess.or(is_tally.then(|| TALLY.into()));
            return self.tried.fits.push(Fit {
                shape: Shape::List(columns, is_found),
                layout,
                guess,
                slip,
            });
        };
        let cause = format!("{} may say which tasks are absent", columns.name(table, at));
        for columns in [
            Columns {
                weight: other,
                ..columns.clone()
            },
            columns,
        ] {
            let guess = Some(guess.clone().unwrap_or(cause.clone()));
            self.tried.fits.push(Fit {
                shape: Shape::List(columns, false),
                layout: layout.clone(),
                guess,
                slip: slip.clone(),
            });
        }
    }

    /// A column that may or may not mark absent tasks, and the weights under the other reading.
    fn absences(&self, columns: &Columns, list: &List) -> Option<(usize, Option<usize>)> {
        if let Some(other) = list.ignored.iter().find(|other| other.may_mark_absent()) {
            return Some((other.at, Some(other.at)));
        }
        // Under an unknown heading, a third column may be a delay or a block as well as a weight.
        let at = columns.weight.filter(|_| self.hints.format.is_none())?;
        (is_unknown(columns.heading(self.table, at)) && list.edges.has_absent_edge())
            .then_some((at, None))
    }
}

fn is_unknown(title: &str) -> bool {
    cell::is_text(title) && heading(title).is_none()
}

const TALLY: &str = "the table may be a tally of names and numbers, which is not a network";

/// Whether a list pairs words with numbers, and one of the two never repeats.
fn is_tally(table: &Table, columns: &Columns, list: &EdgeList) -> bool {
    let [first, second] = columns
        .ends
        .map(|end| table.kind(end, columns.header) == Kind::Words);
    let never_repeats = |side: usize| {
        let mut is_seen = vec![false; list.names().len()];
        list.edges()
            .all(|ends| !std::mem::replace(&mut is_seen[ends[side] as usize], true))
    };
    columns.kind == Ends::Unknown && first != second && (never_repeats(0) || never_repeats(1))
}

/// The note on the columns that a reading ignores.
fn ignoring(names: impl Iterator<Item = String>) -> Option<String> {
    const NAMED: usize = 12;
    let names: Vec<_> = names.collect();
    let named = names[..names.len().min(NAMED)].join(", ");
    match names.len() {
        0 => None,
        1..=NAMED => Some(format!("ignored {named}")),
        count => Some(format!("ignored {named} and {} more", count - NAMED)),
    }
}
