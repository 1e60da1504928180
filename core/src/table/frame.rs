//! Tables whose cells are already apart: data frames and arrays.

use super::rows::Rows;
use super::{Layout, Subject, Table};
use crate::data::{BadData, Hints, Place};
use std::fmt::Write;

const SEPARATOR: u8 = b'\t';

/// A table that is built row by row: first its header, if it has one, and in each row first its
/// index. It reads as the same table would from a file, but has no titles or comments.
///
/// ```
/// use stroop_core::data::Hints;
/// use stroop_core::table::{Frame, Subject};
///
/// let mut frame = Frame::new(1, 0);
/// for row in [["response", "stimulus"], ["speech", "color"], ["speech", "word"]] {
///     row.iter().for_each(|cell| frame.text(cell));
///     frame.end_row();
/// }
/// let hints = Hints::default();
/// let labelled = frame.lay_out(&hints, Subject::Network)?.network(&hints)?.value;
/// assert_eq!(labelled.inputs.name(1), "word");
/// # Ok::<(), stroop_core::data::BadData>(())
/// ```
#[derive(Clone, Debug)]
pub struct Frame {
    text: String,
    /// The rows of the header and the columns of the index.
    labels: [usize; 2],
}

impl Frame {
    /// A frame without rows, whose header has `header` rows and whose index has `index` columns.
    pub fn new(header: usize, index: usize) -> Frame {
        Frame {
            text: String::new(),
            labels: [header, index],
        }
    }

    /// Adds a cell to the row.
    pub fn text(&mut self, cell: &str) {
        self.text.push('"');
        for c in cell.chars() {
            match c {
                '"' => self.text += "\"\"",
                '\n' | '\r' => self.text.push(' '),
                _ => self.text.push(c),
            }
        }
        self.text += "\"\t";
    }

    /// Adds a number, in a column of whole numbers.
    #[inline]
    pub fn integer(&mut self, value: i64) {
        match value {
            0 => self.text += "0\t",
            1 => self.text += "1\t",
            _ => _ = write!(self.text, "{value}\t"),
        }
    }

    /// Adds a number, in a column of real ones. NaN is an empty cell.
    #[inline]
    pub fn number(&mut self, value: f64) {
        match value {
            0.0 => self.text += "0.0\t",
            _ if value.is_nan() => self.text.push('\t'),
            _ => _ = write!(self.text, "{value:?}\t"),
        }
    }

    /// Ends the row.
    pub fn end_row(&mut self) {
        self.text.pop();
        self.text.push('\n');
    }

    /// As [`Table::lay_out`]. A fault's place counts the frame's values, without header and index.
    pub fn lay_out(&self, hints: &Hints, subject: Subject) -> Result<Layout, BadData> {
        let rows = Rows::new(&self.text, SEPARATOR);
        let sample = rows.sample();
        let typical = sample.last().ok_or(BadData::Empty)?.clone();
        let table = Table {
            width: typical.cells.len(),
            rows,
            sample,
            typical,
            frame: Some(self.labels),
        };
        let [header, index] = self.labels;
        table.lay_out(hints, subject).map_err(|fault| match fault {
            BadData::At(Place::Line(line, column), cause) if line > header => {
                let column = column
                    .and_then(|column| column.checked_sub(index))
                    .filter(|&column| column > 0);
                BadData::At(Place::Row(line - header, column), cause)
            }
            BadData::At(_, cause) => *cause,
            _ => fault,
        })
    }
}
