//! Tells what separates the cells of a text.

use super::Table;
use super::cell::{is_binary, is_text, number};
use super::extent::unmarked;
use super::rows::{BLANKS, Row, Rows};
use crate::data::{BadData, Choice};

pub(super) fn of(text: &str) -> u8 {
    // Names hold commas more often than semicolons, and decimal commas come with semicolons.
    let splits = [b'\t', b';', b',', b'|'].map(|separator| Rows::new(text, separator));
    let mut splits = splits.iter().filter(|rows| separates(text, rows.separator));
    let mut best = splits.next();
    // What looks like a title under one separator may be a row under a later one.
    for rows in splits {
        let split = best.map(Rows::sample).unwrap_or_default();
        let start = split
            .iter()
            .find(|row| row.cells.len() > 1)
            .map_or(0, |row| row.line);
        let sample = rows.sample();
        let width = sample.last().map_or(0, |row| row.cells.len());
        let is_row = |row: &Row| {
            width > 1 && row.cells.len() == width && !row.is_marked && !row.text.contains(", ")
        };
        if sample.iter().any(|row| row.line < start && is_row(row)) {
            best = Some(rows);
        }
    }
    best.map_or(BLANKS, |rows| rows.separator)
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
    let titles = sample.iter().take(8).take_while(|row| !is_split(row));
    let rows = sample.len() - titles.count();
    let splits_most = 2 * sample.iter().filter(|row| is_split(row)).count() > rows;
    // Semicolons may only end MATLAB's rows, and tabs may only pad commas.
    let only_pads = |row: &&Row| row.filled().len() < 2 || row.cells[0].ends_with([',', ';']);
    // R's header is one cell short, which leaves the rest even.
    let has_short_header = || {
        all.len() > 2
            && all[0].cells.len() > 1
            && is_even(&all[1..])
            && all[0].cells.len() + 1 == all[1].cells.len()
            && is_text(all[0].cell(0))
    };
    // Tabs that align columns come in runs of any length.
    // So do tabs among spaces, between the cells of a matrix of 0 and 1.
    let only_aligns = || {
        let by_blanks = Rows::new(text, BLANKS).sample();
        let is_matrix = || {
            let mut cells = by_blanks.iter().flat_map(|row| &row.cells);
            by_blanks[0].cells.len() > all[0].filled().len() && cells.all(|cell| is_binary(cell))
        };
        !by_blanks.is_empty()
            && is_even(&by_blanks)
            && (!is_even(&all) && !has_short_header() || is_matrix())
    };
    splits_most && !sample.iter().all(only_pads) && !(separator == b'\t' && only_aligns())
}

fn is_even(rows: &[Row]) -> bool {
    let rows = unmarked(rows.iter());
    (rows.iter()).all(|row| row.cells.len() == rows[0].cells.len())
}

/// Refuses a table of tabs whose spaces could separate cells too, as in `hue say<TAB>1`.
pub(super) fn check(table: &Table) -> Result<(), BadData> {
    // Only a tab can leave a corner empty.
    if table.rows.separator != b'\t' || table.sample[0].cell(0).is_empty() {
        return Ok(());
    }
    let mut by_blanks = Rows::new(table.rows.text, BLANKS).sample();
    // A title that has as many words as the rows have cells may be one of them.
    let width = by_blanks.last().map_or(0, |row| row.cells.len());
    by_blanks.retain(|row| {
        !row.is_marked && (row.line >= table.sample[0].line || row.cells.len() == width)
    });
    let body = by_blanks
        .get(usize::from(by_blanks.len() > 1)..)
        .unwrap_or_default();
    let is_numbers = |cells: &[&str]| cells.iter().all(|cell| number(cell).is_some());
    let is_weight = |cell: &str| !is_text(cell) || cell.starts_with('{');
    let reads_so = |row: &Row| match &row.cells[..] {
        [_, _, weight] if is_weight(weight) => true,
        cells => is_numbers(cells),
    };
    let is_joined = |cell: &&str| {
        let (first, rest) = cell.split_once(' ').unwrap_or_default();
        number(first).is_some()
            || rest
                .split(' ')
                .filter(|part| number(part).is_some())
                .count()
                > 1
    };
    let mut by_tabs = table.rows.sample();
    by_tabs.retain(|row| by_blanks.iter().any(|other| other.line == row.line));
    let has_joined_cells = by_tabs.iter().any(|row| row.cells.iter().any(is_joined));
    let is_other = is_even(&by_blanks) && by_tabs.iter().any(|row| row.filled().len() < width);
    if !is_other || !has_joined_cells && !body.iter().all(reads_so) {
        return Ok(());
    }
    let choices = [
        Choice::new("spaces are part of a name", "--separator tab"),
        Choice::new("spaces separate cells too", "--separator space"),
    ];
    Err(BadData::ambiguous(
        "each line has both tabs and spaces",
        choices,
    ))
}

impl Table<'_> {
    /// Whether a run of blanks may stand for an empty cell, which would move the later ones left.
    pub(super) fn may_hide_gaps(&self) -> bool {
        let has_room = |row: &Row| row.text.contains("   ") || row.text.contains("\t\t");
        let spans: Vec<_> = self.typical.spans(self.rows.text).collect();
        let lines_up = |row: &Row| {
            let mut pairs = row.spans(self.rows.text).zip(&spans);
            row.cells.len() != spans.len()
                || pairs.all(|(own, other)| own.start < other.end && other.start < own.end)
        };
        self.is_split_at_blanks()
            && self.sample.iter().any(has_room)
            && !self.sample.iter().all(lines_up)
    }
}
