//! Finds a text table's separator, its width, and the titles and comments that are not part of it.

use super::cell::{has_decimal_comma, is_binary, is_text};
use super::error::{Flaw, Problem};
use super::rows::{BLANKS, Row, Rows};

/// A table of text. No line that could be one of its rows is taken for a title or a comment.
pub(super) struct Text<'a> {
    rows: Rows<'a>,
    /// The first rows, which are never none.
    pub sample: Vec<Row<'a>>,
    /// A row of data that has the usual number of cells.
    pub typical: Row<'a>,
    /// The number of columns, without empty ones at the end.
    pub width: usize,
}

impl<'a> Text<'a> {
    pub fn open(text: &'a str) -> Result<Text<'a>, Flaw> {
        // Names hold commas more often than semicolons, and decimal commas come with semicolons.
        let mut separators = [b'\t', b';', b',', b'|'].into_iter();
        let separator = separators.find(|&separator| separates(text, separator));
        let mut rows = Rows::new(text, separator.unwrap_or(BLANKS));
        let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let sample = rows.sample();
        let table = unmarked(sample.iter().filter(|row| row.filled().len() > 1));
        rows.margin = table.into_iter().map(indent).min().unwrap_or(0);
        let sample = rows.sample();
        let Some((typical, width)) = typical(&sample) else {
            // The first row may be one that cannot be split.
            rows.read(&mut Row::default())?;
            return Err(Problem::Empty.into());
        };
        let mut text = Text {
            rows,
            sample: Vec::new(),
            typical,
            width,
        };
        text.sample = sample
            .into_iter()
            .filter(|row| !text.is_comment(row))
            .collect();
        let titles = (0..text.sample.len())
            .take_while(|&at| text.is_title(at))
            .count();
        text.sample.drain(..titles);
        match text.sample.is_empty() {
            true => Err(Problem::Empty.into()),
            false => Ok(text),
        }
    }

    pub fn is_split_at_blanks(&self) -> bool {
        self.rows.separator == BLANKS
    }

    pub fn has_decimal_commas(&self) -> bool {
        self.sample
            .iter()
            .flat_map(|row| &row.cells)
            .any(|cell| has_decimal_comma(cell))
    }

    /// Visits the rows below the first `skipped` of the sample. An error's place is a row's line,
    /// and the column that `visit` gives, if any.
    pub fn walk(
        &self,
        skipped: usize,
        mut visit: impl FnMut(&Row<'a>) -> Result<(), (Option<usize>, Problem)>,
    ) -> Result<(), Flaw> {
        let start = match skipped.checked_sub(1) {
            Some(last) => self.sample[last].line + 1,
            None => self.sample[0].line,
        };
        let (mut rows, mut row) = (self.rows.clone(), Row::default());
        while rows.read(&mut row)? {
            if row.line >= start && !self.is_comment(&row) {
                visit(&row).map_err(|(column, problem)| match column {
                    Some(column) => problem.in_cell(row.line, rows.margin + column + 1),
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
        let is_prose = row.text.contains(", ") && !self.typical.text.contains(", ");
        let is_stray = |&at: &usize| is_text(row.cell(at)) && !is_text(self.typical.cell(at));
        let strays = (1..=rest.len()).filter(is_stray).count();
        match rest.iter().any(|cell| is_text(cell)) || self.is_split_at_blanks() {
            true => !is_prose && 2 * strays < rest.len() && row.fits(self.width),
            false => !is_prose || row.fits(self.width),
        }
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
            || length == last && row.fits(self.width) && is_text(self.typical.cell(last))
        {
            return false;
        }
        let is_header = |row: &Row| {
            let has_words = is_text(row.cell(last)) && !is_text(self.typical.cell(last));
            row.filled().len() == self.width && (has_words || row.cell(0).is_empty())
        };
        if row.is_marked || below.iter().take(8).any(is_header) {
            return true;
        }
        // R writes a header one cell short, above a column of labels.
        let is_short_header = length == last && !below.iter().all(|row| is_binary(row.cell(0)));
        let kinds = |row: &Row| [0, row.filled().len() - 1].map(|at| is_text(row.cell(at)));
        let is_sentence = length > self.width + 1
            && row
                .cells
                .iter()
                .all(|cell| is_text(cell) && !cell.contains('{'))
            && !below
                .iter()
                .flat_map(|row| &row.cells)
                .any(|cell| row.cells.contains(cell));
        !is_short_header && (kinds(row) != kinds(&self.typical) || is_sentence)
    }
}

/// The rows that do not start with `#` or `%`, unless too few are left to judge by.
fn unmarked<'r, 'a>(rows: impl Iterator<Item = &'r Row<'a>> + Clone) -> Vec<&'r Row<'a>> {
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

fn separates(text: &str, separator: u8) -> bool {
    let all = Rows::new(text, separator).sample();
    // NetworkX's attributes and quoted names hold separators of their own.
    let is_inside = |start: &str| start.contains(" {'") || start.matches('"').count() % 2 == 1;
    let is_split = |row: &Row| row.cells.len() > 1 && !is_inside(row.cells[0]);
    let sample = all
        .iter()
        .filter(|row| !row.is_marked || row.cells.len() > 1 && !row.text.contains(", "));
    let sample = unmarked(sample);
    // Titles may outnumber the rows of a small table, but they come first.
    let titles = sample
        .iter()
        .take(8)
        .take_while(|row| !is_split(row))
        .count();
    let splits_most = 2 * sample.iter().filter(|row| is_split(row)).count() > sample.len() - titles;
    // Semicolons may only end MATLAB's rows, and tabs may only pad commas.
    let only_pads = |row: &&Row| row.filled().len() < 2 || row.cells[0].ends_with([',', ';']);
    // Tabs that align columns come in runs of any length.
    let is_even = |rows: &[Row]| {
        let rows = unmarked(rows.iter());
        rows.iter()
            .all(|row| row.cells.len() == rows[0].cells.len())
    };
    // R's header is one cell short, which leaves the rest even.
    let has_short_header = || {
        all.len() > 2
            && is_even(&all[1..])
            && all[0].cells.len() + 1 == all[1].cells.len()
            && is_text(all[0].cell(0))
    };
    let only_aligns = || {
        separator == b'\t'
            && !is_even(&all)
            && !has_short_header()
            && is_even(&Rows::new(text, BLANKS).sample())
    };
    splits_most && !sample.iter().all(only_pads) && !only_aligns()
}
