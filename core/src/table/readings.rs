//! Which readings of a table are plausible beside one another.
//!
//! A reading is struck off only by something in the table that speaks against it. One that is
//! plausible but rests on a guess is never taken, yet it still makes the table ambiguous.

use super::cell;
use super::column::{Kind, are_words, counts_up};
use super::fit::{Fit, NO_HEADINGS, Trial, Tried};
use super::grid::Grid;
use super::layout::Layout;
use super::list::Columns;
use super::{Subject, Table};
use crate::data::{BadData, Ends, Format, Hints, Matrix};
use crate::labels::plain_integer;

impl Table<'_> {
    /// The one reading that the table has, given the `hints`.
    pub fn lay_out(&self, hints: &Hints, subject: Subject) -> Result<Layout, BadData> {
        if self.given_header(hints) >= Some(self.sample.len().max(2)) {
            return Err(BadData::NothingLeft(
                "--header",
                format!("{} rows", self.sample.len()),
            ));
        }
        let is_attributes = |cell: &&str| cell.starts_with('{');
        if self.is_split_at_blanks() && self.typical.cells.iter().skip(3).any(is_attributes) {
            return Err(BadData::SpacedNames.on(self.typical.line));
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
            for columns in table.chosen_lists(hints)? {
                self.try_list(columns, false, None);
            }
        } else if is_matrix {
            self.try_grids(table.grids(hints)?);
        } else if self.has_task_per_column() {
            let bare = Hints {
                header: Some(0),
                row_labels: Some(0),
                ..Hints::default()
            };
            self.try_grids(table.grids(&bare)?);
        } else {
            let is_list = hints.format == Some(Format::Edges);
            let mut grids = if is_list {
                Vec::new()
            } else {
                table.grids(hints)?
            };
            let is_labelled = grids
                .first()
                .is_some_and(|grid| table.is_labelled_by_corner(grid));
            if let Some(columns) = table.headed_list(hints) {
                table.check_headings(&columns)?;
                self.try_headed(columns, grids, is_labelled);
            } else if is_labelled {
                self.try_grids(grids);
            } else {
                let lists = table.unheaded_lists(hints, is_list || self.is_graph);
                let bare = lists.iter().find(|(_, is_bare)| *is_bare);
                if bare.is_some_and(|(list, _)| !grids.iter().any(|grid| self.rivals(grid, list))) {
                    grids.clear();
                }
                // A table that is mostly names has a list in it, if it has anything.
                let is_mostly_values = |grid: &Grid| {
                    table.width <= 2 * grid.values.len() + table.corner().max(1)
                        && grid.labels.len() <= grid.values.len()
                };
                grids.retain(|grid| lists.is_empty() || is_mostly_values(grid));
                self.try_grids(grids);
                self.try_unheaded(lists);
            }
            self.keep_graphs();
        }
        Ok(())
    }

    fn try_grids(&mut self, grids: Vec<Grid>) {
        grids.into_iter().for_each(|grid| self.try_grid(grid));
    }

    /// Where the table holds one graph and can be a list, keeps only the matrices that are a graph.
    fn keep_graphs(&mut self) {
        let (hints, fits) = (self.hints, &mut self.tried.fits);
        let is_undirected = hints.format == Some(Format::Undirected);
        let is_graph = |(_, matrix): (&Grid, &Matrix)| {
            matrix.shape()[0] == matrix.shape()[1] && (!is_undirected || matrix.is_whole_graph())
        };
        if self.is_graph && fits.iter().any(|fit| fit.matrix().is_none()) {
            fits.retain(|fit| fit.matrix().is_none_or(is_graph));
        }
        // `--format` is taken, so `--row-labels` is left to say that the graph is a matrix.
        if is_undirected
            && hints.row_labels.is_some()
            && fits.iter().any(|fit| fit.matrix().is_some())
        {
            fits.retain(|fit| fit.matrix().is_some());
        }
    }

    /// Tries the list that the headings name, and the matrices in which they only label outputs.
    fn try_headed(&mut self, list: Columns, mut grids: Vec<Grid>, is_labelled: bool) {
        let (table, hints) = (self.table, self.hints);
        let kinds = list.ends.map(|end| table.kind(end, list.header));
        let is_plain = list.kind == Ends::InputOutput;
        let are_names = !kinds.contains(&Kind::Real) && kinds != [Kind::Binary; 2];
        // A plain list has no rival that could be a list too.
        const WIDEST_BARE: usize = 3;
        grids.retain(|grid| {
            let is_rival = match is_plain {
                true => {
                    kinds.contains(&Kind::Real)
                        || grid.values.len() > WIDEST_BARE && are_names && list.weight.is_none()
                }
                false => table.has_word_labels(grid) || !are_names && table.width > 2,
            };
            let is_value = |end: &usize| grid.values.contains(end);
            list.ends.iter().any(is_value) && (is_labelled || is_rival && grid.values.len() > 1)
        });
        self.try_grids(grids);
        let is_unlike_list =
            |(grid, matrix): (&Grid, &Matrix)| table.has_word_labels(grid) && !matrix.may_list();
        if is_plain && !is_labelled && !kinds.contains(&Kind::Real) {
            self.tried
                .fits
                .retain(|fit| fit.matrix().is_some_and(is_unlike_list));
        }
        let is_struck = is_labelled && !self.tried.fits.is_empty() && !(is_plain && are_names);
        if is_struck {
            return;
        }
        self.tried.faults.retain(|_| is_labelled);
        if table.may_hide_tasks(&list, hints) {
            let bare = Hints {
                header: Some(0),
                ..hints.clone()
            };
            self.try_unheaded(table.unheaded_lists(&bare, true));
        }
        self.try_list(list, true, None);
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
            let is_spelled_apart = first
                .iter()
                .chain(&second)
                .all(|cell| plain_integer(cell).is_some())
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
            // A data frame's row numbers may be the labels of a matrix.
            _ if list.index > 0 => true,
            _ if weights.as_ref().is_some_and(|cells| !are_decimals(cells)) => true,
            _ => {
                is_sparse(&second)
                    && (is_sparse(&first) || !grid.labels.is_empty() && weights.is_some())
            }
        }
    }

    /// Tries the lists whose ends have no headings, unless the matrices speak against them.
    fn try_unheaded(&mut self, lists: Vec<(Columns, bool)>) {
        let (table, hints) = (self.table, self.hints);
        let is_sure = |fit: &&Fit| fit.guess.is_none();
        let matrices: Vec<_> = self
            .tried
            .fits
            .iter()
            .filter(is_sure)
            .filter_map(Fit::matrix)
            .collect();
        // Three columns of only 0 and 1 are no weighted list, nor are two beside words.
        let is_binary = |&(grid, matrix): &(&Grid, &Matrix)| {
            matrix.is_binary() && grid.values.len() + usize::from(table.has_word_labels(grid)) > 2
        };
        // No list has numbers for its headings, except those that pandas counts from 0.
        let top = &table.sample[0].filled()[1..];
        let is_numbered = matrices
            .iter()
            .all(|(grid, _)| grid.header > 0 && !grid.labels.is_empty())
            && !are_words(top)
            && !(counts_up(top) && top[0] == "0");
        let has_matrix = !matrices.is_empty();
        if has_matrix && (is_numbered || matrices.iter().all(is_binary)) {
            return;
        }
        let is_faulty = self.tried.fits.is_empty() && !self.tried.faults.is_empty();
        let may_list = match has_matrix {
            true => {
                hints.row_labels.is_none() && matrices.iter().any(|(_, matrix)| matrix.may_list())
            }
            false => !is_faulty,
        };
        for (columns, is_bare) in lists {
            let kind = |at| table.kind(at, columns.header);
            let kinds = columns.ends.map(kind);
            if is_bare {
                // A matrix of 0 and 1 that has a fault does not become a list by that.
                let is_binary = kinds[0] != Kind::Whole
                    && [Some(kinds[1]), columns.weight.map(kind)] == [Some(Kind::Binary); 2];
                if !(is_faulty && is_binary) {
                    self.try_bare(columns);
                }
            } else if may_list || kinds == [Kind::Words; 2] {
                self.try_list(columns, false, Some(NO_HEADINGS.into()));
            } else if is_faulty && !kinds.contains(&Kind::Binary) {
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
}
