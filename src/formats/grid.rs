//! The layouts of a text matrix: with or without a header, and with or without a column of labels.

use super::Hints;
use super::cell::{self, integer, is_binary, is_text};
use super::error::{Flaw, Problem};
use super::list::{self, Heading};
use super::text::Text;
use std::ops::Range;
use stroop_core::data::{BadData, MAX_ENTRIES, Matrix, excerpt};
use stroop_core::labels::plain_integer;

/// The names of the rows and of the columns, where there are any.
type Names = [Option<Vec<String>>; 2];

/// Where a matrix's labels and values stand.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub has_header: bool,
    /// The header has no cell above the first column, as R writes it.
    is_header_short: bool,
    pub label_column: Option<usize>,
    values: Range<usize>,
}

/// Whether the numbers along an edge of a table are labels, given the `rest` of its numbers. Where
/// they could be labels or values, both answers are given.
type Judge = fn(edge: &[&str], rest: &[&str]) -> &'static [bool];

impl Grid {
    /// The layouts that the first rows of a network allow.
    pub fn of_network(text: &Text, hints: &Hints) -> Vec<Grid> {
        Grid::all(text, hints, |edge, rest| {
            let is_rest_binary = rest.iter().all(|cell| is_binary(cell) || cell.is_empty());
            let is_rest_decimal = rest.iter().all(|cell| plain_integer(cell).is_none());
            match distinct(edge) {
                _ if counts_up(edge) && is_rest_decimal && edge.len() > 2 => &[true],
                _ if counts_up(edge) && is_rest_binary && edge.len() > 4 => &[true],
                Some(numbers) if numbers.iter().all(|&number| number < 2) => &[false],
                Some(numbers) if is_rest_binary || numbers.len() > 2 && numbers.is_sorted() => {
                    &[false, true]
                }
                _ => &[false],
            }
        })
    }

    /// The layout of a table of measurements. Any number may be one, so only a count is labels.
    pub fn of_measurements(text: &Text) -> Grid {
        let grids = Grid::all(text, &Hints::default(), |edge, rest| {
            let has_fractions = rest.iter().any(|cell| plain_integer(cell).is_none());
            match counts_up(edge) && edge.len() >= if has_fractions { 3 } else { 5 } {
                true => &[true],
                false => &[false],
            }
        });
        grids[0].clone()
    }

    fn all(text: &Text, hints: &Hints, judge: Judge) -> Vec<Grid> {
        let (first, width) = (&text.sample[0], text.width);
        let body = &text.sample[usize::from(text.sample.len() > 1)..];
        let has_words = |at| are_words(body.iter().map(|row| row.cell(at)));
        let has_labels_last = width > 3 && !has_words(0) && has_words(width - 1);
        let top = first.filled();
        let is_header_short = top.len() + 1 == width
            && !top[0].is_empty()
            && !(has_labels_last && first.cells.len() >= width)
            && (are_words(top.iter().copied())
                || counts_up(top) && top.len() > 2
                || distinct(top).is_some_and(|all| all.is_sorted()) && has_words(0))
            && !body
                .iter()
                .all(|row| is_binary(row.cell(0)) && body.len() > 2);
        // An empty corner, or one such as `input`, says that labels lie beside it and below it.
        let beside = &top[1..];
        let is_empty = matches!(top[0], "" | "#" | "Unnamed: 0");
        let is_named = matches!(list::heading(top[0]), Some(Heading::Input | Heading::Name));
        let is_ordered = distinct(beside).is_some_and(|numbers| numbers.is_sorted());
        let has_corner = is_header_short
            || (is_empty || is_named) && (are_words(beside.iter().copied()) || is_ordered)
            || is_empty && !beside.iter().all(|cell| is_binary(cell));
        // So does a word that is followed by numbers.
        let heads_numbers = is_text(top[0]) && distinct(beside).is_some();
        // Row labels may follow a column of row numbers, or end the row, as in a data frame.
        let (word_column, values) = match () {
            _ if has_words(0) => (Some(0), 1..width),
            _ if has_corner && width > 3 && has_words(1) => (Some(1), 2..width),
            _ if has_labels_last => (Some(width - 1), usize::from(has_corner)..width - 1),
            _ => (None, usize::from(has_corner || heads_numbers)..width),
        };
        let inner = values.start.max(1)..values.end;
        let rest = body
            .iter()
            .flat_map(|row| inner.clone().map(|at| row.cell(at)));
        let rest: Vec<_> = rest.collect();
        let across: Vec<_> = values.clone().map(|at| first.cell(at)).collect();
        let headers = match hints.header {
            Some(given) => &[given],
            None if has_corner || are_words(across.iter().copied()) => &[true],
            None if text.sample.len() == 1 => &[false],
            None => judge(&across, &rest),
        };
        let mut grids = Vec::new();
        for &has_header in headers {
            let rows = &text.sample[usize::from(has_header)..];
            let down: Vec<_> = rows.iter().map(|row| row.cell(0)).collect();
            let is_apart =
                has_header && is_text(top[0]) && !cell::are_of_a_series(top[0], first.cell(1));
            let options = match hints.row_labels {
                Some(given) => &[given],
                None if word_column.is_some() || has_header && values.start == 1 => &[true],
                None => match judge(&down, &rest) {
                    // The first heading may stand over numbers that name the rows.
                    [false]
                        if is_apart
                            && distinct(&down).is_some_and(|all| all.iter().any(|&n| n > 1)) =>
                    {
                        &[false, true]
                    }
                    options => options,
                },
            };
            grids.extend(options.iter().map(|&has_labels| Grid {
                has_header,
                is_header_short: has_header && has_labels && is_header_short,
                label_column: has_labels.then_some(word_column.unwrap_or(0)),
                values: match word_column {
                    Some(_) if has_labels => values.clone(),
                    _ => usize::from(has_labels)..width,
                },
            }));
        }
        grids
    }

    /// Visits each row, column and value in turn, and gives the shape and labels. An empty cell has
    /// no value.
    pub fn walk(
        &self,
        text: &Text,
        mut visit: impl FnMut(usize, usize, Option<f64>) -> Result<(), Problem>,
    ) -> Result<([usize; 2], Names), Flaw> {
        let (header, width) = (&text.sample[0], text.width);
        let shift = usize::from(self.is_header_short);
        if self.has_header && !header.fits(width - shift) {
            return Err(header.ragged(&text.typical, width).on(header.line));
        }
        let decimal_commas = text.has_decimal_commas();
        let (mut height, mut labels) = (0, Vec::new());
        text.walk(usize::from(self.has_header), |row| {
            if !row.fits(width) {
                return Err((None, row.ragged(&text.typical, width)));
            }
            labels.extend(
                self.label_column
                    .map(|at| cell::label(row.cells[at]).into_owned()),
            );
            for (column, &cell) in row.cells[self.values.clone()].iter().enumerate() {
                let value = match cell {
                    "0" => Ok(Some(0.0)),
                    "" => Ok(None),
                    _ => cell::value(cell, decimal_commas).map(Some),
                };
                value
                    .and_then(|value| visit(height, column, value))
                    .map_err(|problem| {
                        (
                            Some(self.values.start + column),
                            self.explain(problem, cell, [height, column]),
                        )
                    })?;
            }
            height += 1;
            Ok(())
        })?;
        if height == 0 || self.values.is_empty() {
            return Err(Problem::Empty.on(header.line));
        }
        let heading = |at: usize| cell::label(header.cell(at - shift)).into_owned();
        let headings = self
            .has_header
            .then(|| self.values.clone().map(heading).collect());
        Ok((
            [height, self.values.len()],
            [self.label_column.map(|_| labels), headings],
        ))
    }

    fn explain(&self, problem: Problem, cell: &str, [row, column]: [usize; 2]) -> Problem {
        let advice = match () {
            _ if [row, column] == [0, 0] && self.label_column.is_some() => {
                "; a matrix has one row and one column of labels, with quotes around any that hold the separator, and a list of tasks has the headings `input` and `output`"
            }
            _ if row == 0 && !self.has_header => "; if this row holds labels, add --header yes",
            _ if column == 0 && self.label_column.is_none() => {
                "; if this column holds labels, add --row-labels yes"
            }
            _ => "",
        };
        match problem {
            Problem::NotNumber(cell, _) => Problem::NotNumber(cell, advice),
            Problem::NotFinite(_) => Problem::NotFinite(excerpt(cell)),
            problem => problem,
        }
    }

    /// The matrix of a network.
    pub fn read(&self, text: &Text) -> Result<Matrix, Flaw> {
        // A labelled table may leave every zero empty, but among zeros a gap is a missing value.
        let (mut has_gaps, mut has_zeros) =
            (false, !self.has_header || self.label_column.is_none());
        let mut entries = Vec::new();
        let (shape, labels) = self.walk(text, |row, column, value| {
            match value {
                Some(0.0) => has_zeros = true,
                Some(value) if !value.is_finite() => return Err(Problem::NotFinite(String::new())),
                Some(_) if entries.len() == MAX_ENTRIES => {
                    return Err(BadData::TooManyEntries.into());
                }
                Some(value) => entries.push((row as u32, column as u32, value)),
                None => has_gaps = true,
            }
            Ok(())
        })?;
        if has_gaps && has_zeros {
            self.walk(text, |_, _, value| value.map(|_| ()).ok_or(Problem::Blank))?;
        }
        let mut matrix = Matrix::zeros(shape, false)?;
        for (row, column, value) in entries {
            matrix.add(row as usize, column as usize, value)?;
        }
        Ok(matrix.labelled(labels)?)
    }
}

/// Whether most of the cells are words. A few among numbers are slips.
pub(super) fn are_words<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let filled = cells.filter(|cell| !cell.is_empty());
    2 * filled.clone().filter(|cell| is_text(cell)).count() > filled.count()
}

/// The cells as whole numbers, if they are that and no two are equal.
fn distinct(cells: &[&str]) -> Option<Vec<u64>> {
    let mut seen = foldhash::HashSet::default();
    cells
        .iter()
        .map(|cell| integer(cell).filter(|&number| seen.insert(number)))
        .collect()
}

/// Whether the cells are 0, 1, 2 and so on, or the same from 1.
pub(super) fn counts_up(cells: &[&str]) -> bool {
    let counts_from = |first| {
        (first..)
            .zip(cells)
            .all(|(n, cell)| plain_integer(cell) == Some(n))
    };
    !cells.is_empty() && (counts_from(0) || counts_from(1))
}
