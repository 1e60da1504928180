//! Finds a table's width, and the titles and comments that are not part of it.

use super::cell::{has_decimal_comma, is_binary, is_text};
use super::heading::headed_ends;
use super::rows::{BLANKS, Row, Rows};
use super::{Table, separator};
use crate::data::{BadData, Hints};

impl<'a> Table<'a> {
    /// The table in a text. No line that could be one of its rows is taken for a title or a comment.
    pub fn open(text: &'a str, hints: &Hints) -> Result<Table<'a>, BadData> {
        let separator = hints.separator.unwrap_or_else(|| separator::of(text));
        let mut rows = Rows::new(text, separator);
        let sample = rows.sample();
        let is_word = |row: &&Row| row.filled().len() == 1 && is_text(row.cell(0));
        let body = unmarked(
            sample
                .iter()
                .skip_while(|row| row.is_marked || is_word(row)),
        );
        let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        rows.margin = body.into_iter().map(indent).min().unwrap_or(0);
        let sample = rows.sample();
        let Some((typical, width)) = typical(&sample) else {
            // The first row may be one that cannot be split.
            rows.read(&mut Row::default())?;
            let has_words = sample.iter().any(|row| !row.is_marked);
            return Err(if has_words {
                BadData::OneCell
            } else {
                BadData::Empty
            });
        };
        let mut table = Table {
            rows,
            sample: Vec::new(),
            typical,
            width,
            frame: None,
        };
        table.sample = (sample.into_iter().filter(|row| !table.is_comment(row))).collect();
        // The upper rows of a header look like titles, so a count of several includes both.
        if hints.header < Some(2) {
            let titles = (0..table.sample.len()).take_while(|&at| table.is_title(at));
            let titles = titles.count();
            table.sample.drain(..titles);
        }
        if table.sample.is_empty() {
            return Err(BadData::Empty);
        } else if hints.separator.is_none() {
            separator::check(&table)?;
        }
        Ok(table)
    }

    pub(super) fn is_split_at_blanks(&self) -> bool {
        self.rows.separator == BLANKS
    }

    pub(super) fn has_decimal_commas(&self) -> bool {
        let mut cells = self.sample.iter().flat_map(|row| &row.cells);
        cells.any(|cell| has_decimal_comma(cell))
    }

    /// Visits the rows below the first `skipped` of the sample. An error's place is a row's line,
    /// and the column that `visit` gives, if any.
    pub(super) fn walk(
        &self,
        skipped: usize,
        mut visit: impl FnMut(&Row<'a>) -> Result<(), (Option<usize>, BadData)>,
    ) -> Result<(), BadData> {
        let start = match skipped.checked_sub(1) {
            Some(last) => self.sample[last].line + 1,
            None => self.sample[0].line,
        };
        let (mut rows, mut row) = (self.rows.clone(), Row::default());
        while rows.read(&mut row)? {
            if row.line >= start && !self.is_comment(&row) {
                visit(&row).map_err(|(column, problem)| match column {
                    Some(column) => problem.in_cell(row.line, self.number(column)),
                    None => problem.on(row.line),
                })?;
            }
        }
        Ok(())
    }

    /// Whether a line starts with `#` or `%`, and is not a row whose label starts so.
    #[inline]
    fn is_comment(&self, row: &Row) -> bool {
        row.is_marked && !self.could_be_row(row)
    }

    fn could_be_row(&self, row: &Row) -> bool {
        let [first, rest @ ..] = row.filled() else {
            return false;
        };
        let label = first.trim_start_matches(['#', '%']);
        if label.is_empty() || rest.is_empty() {
            // A column of row numbers is often headed `#`.
            return !rest.is_empty() && !self.is_split_at_blanks();
        }
        // Among numbers, `# 3,4` is a row that has been struck out.
        if label.starts_with(' ') && !is_text(label.trim()) && !is_text(self.typical.cell(0)) {
            return false;
        }
        let is_prose = self.is_prose(row);
        let is_stray = |&at: &usize| is_text(row.cell(at)) && !is_text(self.typical.cell(at));
        let strays = (1..=rest.len()).filter(is_stray).count();
        match rest.iter().any(|cell| is_text(cell)) || self.is_split_at_blanks() {
            true => !is_prose && 2 * strays < rest.len() && row.fits(self.width),
            false => !is_prose || row.fits(self.width),
        }
    }

    /// Whether a line has a sentence's commas, where the table's rows have none.
    pub(super) fn is_prose(&self, row: &Row) -> bool {
        row.text.contains(", ") && !self.typical.text.contains(", ")
    }

    /// Whether a row of the sample is a title, given that those above it are.
    fn is_title(&self, at: usize) -> bool {
        let (row, below) = (&self.sample[at], &self.sample[at + 1..]);
        let mut cells = row.cells.iter().filter(|cell| !cell.is_empty());
        let (length, last) = (row.filled().len(), self.width - 1);
        if !cells.next().is_some_and(|cell| is_text(cell)) {
            return false;
        } else if cells.next().is_none() {
            return length == 1 || self.width > 2;
        } else if length == self.width
            || length == last && headed_ends(row).is_some()
            || length == last && row.fits(self.width) && is_text(self.typical.cell(last))
        {
            return false;
        }
        let is_header = |row: &Row| {
            let has_words = is_text(row.cell(last)) && !is_text(self.typical.cell(last))
                || headed_ends(row).is_some();
            row.filled().len() == self.width && (has_words || row.cell(0).is_empty())
        };
        if row.is_marked || below.iter().take(8).any(is_header) {
            return true;
        }
        // R writes a header one cell short, above a column of labels.
        let is_short_header = length == last && !below.iter().all(|row| is_binary(row.cell(0)));
        // A row that only lacks a weight, or has a cell too many, starts as the others do.
        let starts_otherwise = (0..length.min(self.width))
            .any(|at| is_text(row.cell(at)) != is_text(self.typical.cell(at)));
        let is_sentence = length > self.width + 1
            && row
                .cells
                .iter()
                .all(|cell| is_text(cell) && !cell.contains('{'))
            && !below
                .iter()
                .flat_map(|row| &row.cells)
                .any(|cell| row.cells.contains(cell));
        !is_short_header && (starts_otherwise || is_sentence || self.is_prose(row))
    }
}

/// The rows that do not start with `#` or `%`, unless too few are left to judge by.
pub(super) fn unmarked<'r, 'a>(
    rows: impl Iterator<Item = &'r Row<'a>> + Clone,
) -> Vec<&'r Row<'a>> {
    let is_enough = rows.clone().filter(|row| !row.is_marked).count() > 1;
    rows.filter(|row| !row.is_marked || !is_enough).collect()
}

/// The last of the fullest rows among those with the commonest number of cells, and its width.
fn typical<'a>(sample: &[Row<'a>]) -> Option<(Row<'a>, usize)> {
    let is_word = |row: &Row| row.filled().len() == 1 && is_text(row.cell(0));
    let is_all_marked = sample.iter().all(|row| row.is_marked || is_word(row));
    let is_candidate = |row: &&Row| !is_word(row) && (!row.is_marked || is_all_marked);
    let candidates: Vec<_> = sample.iter().filter(is_candidate).collect();
    let alike = |length| {
        candidates
            .iter()
            .filter(move |row| row.cells.len() == length)
    };
    // A tie goes to a row of numbers, and then to the longer, since a header may be one cell short.
    let rank = |row: &&&Row| {
        (
            alike(row.cells.len()).count(),
            !is_text(row.cell(1)),
            row.cells.len(),
        )
    };
    let length = candidates.iter().max_by_key(rank)?.cells.len();
    let usual = unmarked(
        sample
            .iter()
            .filter(|row| row.cells.len() == length && !is_word(row)),
    );
    let width = usual.iter().map(|row| row.filled().len()).max()?;
    let body = &usual[usize::from(usual.len() > 1)..];
    Some((
        (*body.iter().max_by_key(|row| row.filled().len())?).clone(),
        width,
    ))
}
