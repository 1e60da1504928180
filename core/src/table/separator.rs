//! Tells what separates the cells of a text.

use super::Table;
use super::cell::{is_text, number};
use super::extent::unmarked;
use super::rows::{BLANKS, Row, Rows};
use crate::data::{BadData, Choice};

pub(super) fn of(text: &str) -> u8 {
    // Names hold commas more often than semicolons, and decimal commas come with semicolons.
    let mut separators = [b'\t', b';', b',', b'|'].into_iter();
    let separator = separators.find(|&separator| separates(text, separator));
    separator.unwrap_or(BLANKS)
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
            && is_even(&all[1..])
            && all[0].cells.len() + 1 == all[1].cells.len()
            && is_text(all[0].cell(0))
    };
    // Tabs that align columns come in runs of any length.
    let only_aligns = || {
        separator == b'\t' && !is_even(&all) && !has_short_header() && {
            is_even(&Rows::new(text, BLANKS).sample())
        }
    };
    splits_most && !sample.iter().all(only_pads) && !only_aligns()
}

fn is_even(rows: &[Row]) -> bool {
    let rows = unmarked(rows.iter());
    (rows.iter()).all(|row| row.cells.len() == rows[0].cells.len())
}

/// Refuses a table of tabs whose spaces could separate cells too, as in `hue say<TAB>1`.
pub(super) fn check(table: &Table) -> Result<(), BadData> {
    if table.rows.separator != b'\t' {
        return Ok(());
    }
    let mut by_blanks = Rows::new(table.rows.text, BLANKS).sample();
    by_blanks.retain(|row| row.line >= table.sample[0].line && !row.is_marked);
    let body = by_blanks
        .get(usize::from(by_blanks.len() > 1)..)
        .unwrap_or_default();
    let is_numbers = |cells: &[&str]| cells.iter().all(|cell| number(cell).is_some());
    let is_weight = |cell: &str| !is_text(cell) || cell.starts_with('{');
    let reads_so = |row: &Row| match &row.cells[..] {
        [_, _, weight] if is_weight(weight) => true,
        cells => is_numbers(cells),
    };
    let width = by_blanks.first().map_or(0, |row| row.cells.len());
    if width <= table.width || !is_even(&by_blanks) || !body.iter().all(reads_so) {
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
