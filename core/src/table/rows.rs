//! Splits text into rows of cells, without copying.
//!
//! A CSV library would not do: columns may be aligned with runs of blanks, and comments and
//! NetworkX's `{...}` stand outside the quoting rules.

use super::cell::number;
use crate::data::BadData;
use std::ops::Range;

/// How many rows are looked at to tell a file's layout, unless they hold many cells.
const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 1 << 18;

/// The separator that stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';

/// A line with something in it. Its cells are trimmed and unquoted.
#[derive(Clone, Debug, Default)]
pub(super) struct Row<'a> {
    pub line: usize,
    pub cells: Vec<&'a str>,
    /// The whole line.
    pub text: &'a str,
    /// It starts with `#` or `%`, so it may be a comment.
    pub is_marked: bool,
}

impl<'a> Row<'a> {
    /// The cells up to the last that is not empty.
    pub fn filled(&self) -> &[&'a str] {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        &self.cells[..last.map_or(0, |last| last + 1)]
    }

    /// The cell in a column, which is empty past the row's end.
    pub fn cell(&self, column: usize) -> &'a str {
        self.cells.get(column).copied().unwrap_or_default()
    }

    /// The places on the screen that each cell covers, with a tab stop at every eighth.
    pub fn spans(&self, whole: &str) -> impl Iterator<Item = Range<usize>> {
        let offset = |part: &str| part.as_ptr() as usize - whole.as_ptr() as usize;
        let line_end = whole[..offset(self.text)].rfind(['\n', '\r']);
        let (mut at, mut place) = (line_end.map_or(0, |end| end + 1), 0);
        let mut advance = move |to: usize| {
            let step = |place: usize, c| {
                if c == '\t' {
                    place / 8 * 8 + 8
                } else {
                    place + 1
                }
            };
            (place, at) = (whole[at..to].chars().fold(place, step), to);
            place
        };
        (self.cells.iter())
            .map(move |cell| advance(offset(cell))..advance(offset(cell) + cell.len()))
    }

    /// Whether it has `width` cells, not counting empty ones after those.
    #[inline]
    pub fn fits(&self, width: usize) -> bool {
        self.cells.len() == width || self.cells.len() > width && self.filled().len() <= width
    }

    /// What to say of this row if it does not fit the `width` of `other`.
    pub fn ragged(&self, other: &Row, width: usize) -> BadData {
        let count = |row: &Row| row.cells.len().min(width).max(row.filled().len());
        BadData::Ragged(count(self), other.line, count(other))
    }
}

/// A place in a text table. Clone it to look ahead.
#[derive(Clone, Debug)]
pub(super) struct Rows<'a> {
    pub text: &'a str,
    at: usize,
    line: usize,
    pub separator: u8,
    /// Empty columns to the left of the table, as when it starts at a spreadsheet's B2.
    pub margin: usize,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: u8) -> Rows<'a> {
        Rows {
            text,
            at: 0,
            line: 1,
            separator,
            margin: 0,
        }
    }

    /// The next rows, up to the first that cannot be split.
    pub fn sample(&self) -> Vec<Row<'a>> {
        let (mut rows, mut sample) = (self.clone(), Vec::new());
        let (mut row, mut unmarked) = (Row::default(), 0);
        // However long the comments above a table are, they do not fill the sample.
        while unmarked < SAMPLE_ROWS
            && (unmarked < 12 || rows.at - self.at < SAMPLE_BYTES)
            && matches!(rows.read(&mut row), Ok(true))
        {
            unmarked += usize::from(!row.is_marked);
            if !row.is_marked || sample.len() < SAMPLE_ROWS {
                sample.push(std::mem::take(&mut row));
            }
        }
        sample
    }

    /// Fills `row` with the next line that is not empty, if there is one.
    pub fn read(&mut self, row: &mut Row<'a>) -> Result<bool, BadData> {
        while self.at < self.text.len() {
            row.line = self.line;
            row.cells.clear();
            self.skip_blanks();
            let start = self.at;
            row.is_marked = matches!(self.peek(), b'#' | b'%');
            if row.is_marked {
                // A quotation mark in a comment must not swallow the lines below.
                let mut line = Rows::new(self.rest_of_line(), self.separator);
                if line.split_line(&mut row.cells).is_err() {
                    row.cells.clear();
                }
            } else {
                self.split_line(&mut row.cells)?;
            }
            row.text = &self.text[start..self.at];
            self.end_line();
            if !row.cells.iter().all(|cell| is_decoration(cell)) {
                if self.margin > 0
                    && row
                        .cells
                        .iter()
                        .take(self.margin)
                        .all(|cell| cell.is_empty())
                {
                    row.cells.drain(..self.margin);
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The next byte; the text ends as a line does.
    #[inline]
    fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(b'\n')
    }

    #[inline]
    fn skip_blanks(&mut self) {
        while self.peek() == b' ' || self.peek() == b'\t' && self.separator != b'\t' {
            self.at += 1;
        }
    }

    fn rest_of_line(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let line = &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())];
        self.at += line.len();
        line
    }

    fn end_line(&mut self) {
        let is_crlf = self.text.as_bytes()[self.at..].starts_with(b"\r\n");
        self.at = self.text.len().min(self.at + 1 + usize::from(is_crlf));
        self.line += 1;
    }

    fn split_line(&mut self, cells: &mut Vec<&'a str>) -> Result<(), BadData> {
        let by_blanks = self.separator == BLANKS;
        loop {
            // Most cells of a large matrix are one digit.
            while let Some(&[b'0' | b'1', next]) = self.text.as_bytes().get(self.at..self.at + 2)
                && next == self.separator
            {
                cells.push(&self.text[self.at..=self.at]);
                self.at += 2;
            }
            self.skip_blanks();
            match self.peek() {
                b'\n' | b'\r' if by_blanks => break,
                b'#' | b'%' if by_blanks && self.text[self.at + 1..].starts_with(' ') => {
                    self.rest_of_line();
                    break;
                }
                b'"' => cells.push(self.quoted_cell()?),
                b'{' if cells.len() == 2 => cells.push(self.rest_of_line().trim_end()),
                _ => cells.push(self.plain_cell()),
            }
            match self.peek() {
                b'\n' | b'\r' => break,
                byte => self.at += usize::from(byte == self.separator),
            }
        }
        Ok(())
    }

    #[inline]
    fn plain_cell(&mut self) -> &'a str {
        let second = if self.separator == BLANKS {
            b'\t'
        } else {
            self.separator
        };
        let rest = &self.text[self.at..];
        let ends =
            |byte| byte == self.separator || byte == second || byte == b'\n' || byte == b'\r';
        let cell = &rest[..rest.bytes().position(ends).unwrap_or(rest.len())];
        self.at += cell.len();
        if cell.bytes().all(|byte| byte > b'#' && byte < 0x80) {
            return cell;
        }
        // A remark after the last cell would otherwise become part of a label. But `key # 1` is one.
        let is_remark = |&end: &usize| {
            let remark = rest[end..].split(['\n', '\r']).next().unwrap_or_default();
            let is_prose = remark.contains(char::is_alphabetic)
                && !remark.contains(char::from(self.separator));
            is_prose || end + 3 < cell.len() && number(trim(&cell[..end])).is_some()
        };
        match cell
            .find(" # ")
            .or_else(|| cell.find("\t# "))
            .filter(is_remark)
        {
            Some(end) => {
                self.rest_of_line();
                trim(&cell[..end])
            }
            None => trim(cell),
        }
    }

    fn quoted_cell(&mut self) -> Result<&'a str, BadData> {
        let (start, line) = (self.at + 1, self.line);
        let unclosed = || BadData::OpenQuote.on(line);
        while self.peek() == b'"' {
            self.at += 2 + self.text[self.at + 1..].find('"').ok_or_else(unclosed)?;
        }
        let cell = &self.text[start..self.at - 1];
        self.line += cell.bytes().filter(|&byte| byte == b'\n').count();
        self.skip_blanks();
        let next = self.peek();
        let ends =
            self.separator == BLANKS || next == self.separator || next == b'\n' || next == b'\r';
        ends.then(|| trim(cell)).ok_or_else(unclosed)
    }
}

/// Whether a cell is empty, or part of a rule under a header, or the type that R prints there.
#[inline]
fn is_decoration(cell: &str) -> bool {
    match cell.as_bytes() {
        [] => true,
        [b'-' | b'=' | b':' | b'+', _, ..] => cell.bytes().all(|byte| b"-=:+".contains(&byte)),
        [b'<', ..] => matches!(cell, "<chr>" | "<dbl>" | "<int>" | "<fct>" | "<lgl>"),
        _ => false,
    }
}

/// Also drops the invisible marks that pasting and joining files leave behind.
fn trim(cell: &str) -> &str {
    cell.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
    })
}
