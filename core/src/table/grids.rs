//! The ways in which a table's first rows allow it to be a matrix.

use super::Table;
use super::cell::{self, is_binary, is_text};
use super::column::{Kind, LEADING, are_labels, are_words, counts_up, distinct, has_repeats};
use super::grid::Grid;
use super::heading::{Heading, heading, is_corner};
use super::rows::Row;
use crate::data::{BadData, Format, Hints};
use crate::labels::plain_integer;
use std::ops::Range;

/// Whether the numbers along an edge are labels, given the rest: see [`are_labels`].
type Judge = fn(edge: &[&str], rest: &[&str]) -> &'static [bool];

impl Table<'_> {
    /// Each place that the labels and values of a network's matrix could have.
    pub(super) fn grids(&self, hints: &Hints) -> Result<Vec<Grid>, BadData> {
        if hints.row_labels >= Some(self.width) {
            return Err(BadData::NothingLeft(
                "--row-labels",
                format!("{} columns", self.width),
            ));
        }
        Ok(self.grids_by(hints, are_labels))
    }

    /// The layout of a table of measurements. Any number may be one, so only a count is labels.
    pub(super) fn grid_of_measurements(&self) -> Grid {
        let grids = self.grids_by(&Hints::default(), |edge, rest| {
            let has_fractions = rest.iter().any(|cell| plain_integer(cell).is_none());
            match counts_up(edge) && edge.len() >= if has_fractions { 3 } else { 5 } {
                true => &[true],
                false => &[false],
            }
        });
        // A stray column of words is a fault, which reading it as values will show.
        let mut grid = grids[0].clone();
        if grid.labels.len() > 1 {
            (grid.labels, grid.values) = (0..1, 1..self.width);
        } else if grid.labels.end < self.width {
            grid.values.end = self.width;
        }
        grid
    }

    /// The number of leading columns that the first row shows to name the rows, by leaving their
    /// headings empty or out.
    pub(super) fn corner(&self) -> usize {
        let top = self.sample[0].filled();
        if let Some([_, index @ (1..)]) = self.frame {
            return index;
        } else if self.has_short_header() {
            return 1;
        }
        let corner = top.iter().take_while(|cell| is_corner(cell)).count();
        if corner == 0 {
            return 0;
        }
        let beside = &top[corner..];
        // Among ones and zeros, an empty cell is only a value that is missing.
        let is_header =
            is_in_order(beside) && beside.len() > 1 || !beside.iter().all(|cell| is_binary(cell));
        let has_labels = |at| {
            self.sample
                .get(1)
                .is_some_and(|row| !row.cell(at).is_empty())
        };
        match is_header || are_words(&self.column(0, 1)) {
            true => (0..corner).take_while(|&at| has_labels(at)).count(),
            false => 0,
        }
    }

    /// Whether the first row has no cell above the row names, as R writes it.
    pub(super) fn has_short_header(&self) -> bool {
        let (top, down) = (self.sample[0].filled(), self.column(0, 1));
        top.len() + 1 == self.width
            && self.frame.is_none()
            && !top[0].is_empty()
            && self.sample[0].cells.len() < self.typical.cells.len()
            && !down.is_empty()
            && !has_repeats(&down)
            && (are_words(top)
                || counts_up(top) && top.len() > 2
                || is_in_order(top)
                    && (are_words(&down)
                        || distinct(&down).is_some() && !top.iter().all(|cell| is_binary(cell))))
    }

    /// Whether an empty corner has words below it, and values beside those.
    pub(super) fn is_labelled_by_corner(&self, grid: &Grid) -> bool {
        let has_values = grid.has_marks || self.kind(grid.values.start, grid.header) != Kind::Words;
        grid.labels == (0..self.corner())
            && grid.labels.len() <= grid.values.len()
            && self.has_word_labels(grid)
            && grid.values.end == self.width
            && has_values
    }

    pub(super) fn has_word_labels(&self, grid: &Grid) -> bool {
        grid.labels
            .clone()
            .any(|at| self.kind(at, grid.header) == Kind::Words)
    }

    fn has_labels_last(&self, skipped: usize) -> bool {
        let is_words = |at| self.kind(at, skipped) == Kind::Words;
        self.width > 2 && !is_words(0) && is_words(self.width - 1)
    }

    /// Whether all the sampled values after the first column are ticks, or yes and no.
    fn has_marks(&self, skipped: usize) -> bool {
        let cells = self
            .sample
            .iter()
            .skip(skipped)
            .flat_map(|row| row.cells.iter().skip(1));
        let mut cells = cells.filter(|cell| !cell.is_empty()).peekable();
        cells.peek().is_some() && cells.all(|cell| cell::mark(cell).is_some())
    }

    /// The last run of columns that hold no words below the first `skipped` rows.
    fn numbers(&self, skipped: usize) -> Range<usize> {
        let is_words = |&at: &usize| self.kind(at, skipped) == Kind::Words;
        let words_last = (1..self.width)
            .rev()
            .take(LEADING)
            .take_while(is_words)
            .count();
        let end = self.width - words_last;
        let start = (0..end.min(LEADING)).rfind(is_words).map_or(0, |at| at + 1);
        // Without any numbers, the first value is where the fault lies.
        if start < end {
            start..end
        } else {
            1.min(self.width - 1)..self.width
        }
    }

    /// The sampled cells of some columns, below the first `skipped` rows.
    fn block(&self, columns: Range<usize>, skipped: usize) -> Vec<&str> {
        let rows = self.sample.iter().skip(skipped);
        rows.flat_map(|row| columns.clone().map(|at| row.cell(at)))
            .collect()
    }

    /// How many rows could name the columns.
    fn headers(&self, hints: &Hints, judge: Judge) -> Vec<usize> {
        if let Some(count) = self.given_header(hints) {
            // Under several rows of headings, pandas names the columns of labels in one more.
            let names =
                |row: &Row| count > 1 && Some(row.filled().len()) <= hints.row_labels.or(Some(1));
            let has_zeros = || {
                self.sample
                    .iter()
                    .any(|row| row.cells.iter().any(|cell| cell::number(cell) == Some(0.0)))
            };
            return vec![
                count + usize::from(self.sample.get(count).is_some_and(names) && has_zeros()),
            ];
        }
        let (first, has_body) = (&self.sample[0], self.sample.len() > 1);
        let values = match self.numbers(usize::from(has_body)) {
            values if values.start == 0 && is_text(first.cell(0)) => {
                1.min(values.end - 1)..values.end
            }
            values => values,
        };
        let across: Vec<_> = values.clone().map(|at| first.cell(at)).collect();
        // A heading such as `input` says that labels lie beside it and below it.
        let is_named = matches!(
            heading(first.cell(0)),
            Some(Heading::End(0, _) | Heading::Name)
        ) && is_in_order(&across)
            && !across.iter().all(|cell| is_binary(cell));
        if are_words(&across) {
            vec![1]
        } else if self.frame.is_some() || !has_body {
            vec![0]
        } else if is_named {
            vec![1]
        } else if self.corner() > 0 {
            // Where zeros are left empty, an empty corner may be one of them.
            let down = self.column(0, 1);
            let beside = &first.filled()[1..];
            let are_ordered = beside.len() > 1 && is_in_order(beside) && is_in_order(&down);
            match are_ordered || are_words(&down) || !first.cell(0).is_empty() {
                true => vec![1],
                false => vec![0, 1],
            }
        } else {
            // The first column is left out if it may hold labels too.
            let start = values
                .start
                .max(distinct(&self.column(0, 1)).is_some().into());
            let answers = judge(&across, &self.block(start..values.end, 1));
            answers.iter().map(|&is_header| is_header.into()).collect()
        }
    }

    fn grids_by(&self, hints: &Hints, judge: Judge) -> Vec<Grid> {
        let is_told = hints.header.is_some() && hints.row_labels.is_some();
        let is_short = self.has_short_header()
            || is_told
                && self.sample[0].filled().len() + 1 == self.width
                && !self.has_labels_last(1);
        let mut grids = Vec::new();
        for header in self.headers(hints, judge) {
            let corner = if header > 0 || self.frame.is_some() {
                self.corner()
            } else {
                0
            };
            let has_marks =
                (corner == 1 || hints.format == Some(Format::Matrix)) && self.has_marks(header);
            let numbers = if has_marks {
                1..self.width
            } else {
                self.numbers(header)
            };
            for (labels, values) in self.label_columns(hints, [header, corner], numbers, judge) {
                grids.push(Grid {
                    header,
                    is_header_short: header == 1 && !labels.is_empty() && is_short,
                    labels,
                    values,
                    has_marks,
                });
            }
        }
        grids
    }

    /// Which columns could name the rows, each with the columns that are then the values.
    fn label_columns(
        &self,
        hints: &Hints,
        [header, corner]: [usize; 2],
        numbers: Range<usize>,
        judge: Judge,
    ) -> Vec<(Range<usize>, Range<usize>)> {
        let Range { start, end } = numbers;
        let leading = |count: usize| (0..count, count..if count < end { end } else { self.width });
        let title = |at| {
            header
                .checked_sub(1)
                .and_then(|row| self.sample.get(row))
                .map_or("", |row| row.cell(at))
        };
        let down = self.column(0, header);
        let is_numbered = corner == 1 && !are_words(&down)
            || counts_up(&down)
            || distinct(&down).is_some() && heading(title(0)) == Some(Heading::Name);
        // A data frame's names may follow its row numbers, or end the row.
        let words = match start {
            0 if end + 1 == self.width && self.has_labels_last(header) => {
                Some((end..self.width, corner..end))
            }
            2 if is_numbered && (corner == 0 || !has_repeats(&self.column(1, header))) => {
                Some((1..2, 2..end))
            }
            _ => None,
        };
        match (hints.row_labels, words) {
            (Some(0), _) => return vec![(0..0, 0..self.width)],
            (Some(1) | None, Some(found)) => return vec![found],
            (Some(count), _) => return vec![leading(count)],
            (None, None) if corner > 0 => return vec![leading(corner.max(start))],
            (None, None) => {}
        }
        // The first column of numbers may name the rows too.
        let (edge, rest) = (
            self.column(start, header),
            self.block(start + 1..end, header),
        );
        let are_ids = distinct(&edge).is_some_and(|all| all.iter().any(|&id| id > 1));
        let is_named = matches!(
            heading(title(start)),
            Some(Heading::End(0, _) | Heading::Name)
        );
        let stands_apart = is_text(title(0)) && !cell::are_of_a_series(title(0), title(1));
        let answers: &[bool] = match judge(&edge, &rest) {
            _ if start + 1 == end => &[false],
            _ if start == 0 && is_text(title(0)) && !is_text(title(1)) => &[true],
            [true] if start == 0 => &[true],
            _ if start == 0 && are_ids && is_named => &[true],
            _ if start == 0 && are_ids && stands_apart => &[false, true],
            answers if start == 0 => answers,
            // Beside words, numbers are labels only where they are unlike the values.
            _ if is_named || counts_up(&edge) && edge.len() > 2 => &[false, true],
            _ if are_ids && Kind::of(rest) == Kind::Binary => &[false, true],
            _ => &[false],
        };
        let mut counts: Vec<_> = answers
            .iter()
            .map(|&is_label| start + usize::from(is_label))
            .collect();
        // Numbers that stand before a block of 0 and 1 may name the rows together.
        let is_other = |&at: &usize| self.kind(at, header) != Kind::Binary;
        let count = (0..end.min(LEADING)).take_while(is_other).count();
        if count > 1
            && 2 * count <= end
            && !counts.contains(&count)
            && Kind::of(self.block(count..end, header)) == Kind::Binary
        {
            counts.push(count);
        }
        counts.into_iter().map(leading).collect()
    }
}

fn is_in_order(cells: &[&str]) -> bool {
    distinct(cells).is_some_and(|numbers| numbers.is_sorted())
}
