//! Reads a table as a matrix, once it is known where its labels and its values stand.

use super::cell;
use super::rows::Row;
use super::{Source, Table};
use crate::data::{BadData, MAX_ENTRIES, Matrix, excerpt};
use std::ops::Range;

/// Where a matrix's labels and values stand. Any other column is ignored.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    /// The number of rows that name the columns.
    pub header: usize,
    /// The header has no cell above the first column, as R writes it.
    pub is_header_short: bool,
    pub labels: Range<usize>,
    pub values: Range<usize>,
    /// The values are words for yes and no.
    pub has_marks: bool,
}

/// The label of each row and of each column, where there are any.
pub(super) type Names = [Option<Vec<Source>>; 2];

/// The label of several levels. An upper level that is left empty goes on from the label before.
fn joined<'a>(cells: impl ExactSizeIterator<Item = &'a str>, before: &mut Vec<&'a str>) -> String {
    let levels = cells.len();
    before.resize(levels, "");
    for (level, cell) in cells.enumerate() {
        if !cell.is_empty() || level + 1 == levels {
            before[level] = cell;
        }
    }
    let parts = before.iter().filter(|part| !part.is_empty());
    Vec::from_iter(parts.map(|part| cell::label(part))).join(" / ")
}

impl Grid {
    /// Visits each row, column and value in turn, and gives the shape and labels. An empty cell has
    /// no value.
    pub fn walk(
        &self,
        table: &Table,
        mut visit: impl FnMut(usize, usize, Option<f64>) -> Result<(), BadData>,
    ) -> Result<([usize; 2], Names), BadData> {
        let headings = self.headings(table)?;
        let (width, decimal_commas) = (table.width, table.has_decimal_commas());
        let (mut height, mut labels, mut before) = (0, Vec::new(), Vec::new());
        table.walk(self.header, |row| {
            if !row.fits(width) {
                return Err((None, row.ragged(&table.typical, width)));
            } else if !self.labels.is_empty() {
                let name = joined(row.cells[self.labels.clone()].iter().copied(), &mut before);
                if name.is_empty() {
                    return Err((Some(self.labels.start), BadData::MissingLabel));
                }
                labels.push(Source::new(name, row.line, self.labels.clone()));
            } else if table.frame.is_some() && row.line != self.header + height + 1 {
                // Rows are named by their place, so an empty one cannot be passed over.
                return Err((
                    None,
                    BadData::Blank.advised("the row before this one is empty"),
                ));
            }
            for (column, &cell) in row.cells[self.values.clone()].iter().enumerate() {
                let value = match cell {
                    "0" => Ok(Some(0.0)),
                    "" => Ok(None),
                    _ => match self.has_marks.then(|| cell::mark(cell)).flatten() {
                        Some(is_task) => Ok(Some(f64::from(is_task))),
                        None => cell::value(cell, decimal_commas).map(Some),
                    },
                };
                value
                    .and_then(|value| visit(height, column, value))
                    .map_err(|fault| {
                        let fault = self.explain(fault, cell, [height, column]);
                        (Some(self.values.start + column), fault)
                    })?;
            }
            height += 1;
            Ok(())
        })?;
        if height == 0 || self.values.is_empty() {
            return Err(BadData::Empty.on(table.sample[0].line));
        }
        let labels = (!self.labels.is_empty()).then_some(labels);
        Ok(([height, self.values.len()], [labels, headings]))
    }

    fn headings(&self, table: &Table) -> Result<Option<Vec<Source>>, BadData> {
        let shift = usize::from(self.is_header_short);
        // A title among several rows of a header labels no column.
        let is_level = |row: &&Row| self.header == 1 || row.filled().len() > self.labels.end.max(1);
        let levels: Vec<_> = table
            .sample
            .iter()
            .take(self.header)
            .filter(is_level)
            .collect();
        let Some(last) = levels.last() else {
            return Ok(None);
        };
        if !last.fits(table.width - shift) {
            return Err(last.ragged(&table.typical, table.width).on(last.line));
        }
        let mut before = Vec::new();
        let heading = |at: usize| {
            let name = joined(levels.iter().map(|row| row.cell(at - shift)), &mut before);
            Source::new(name, last.line, at..at + 1)
        };
        let headings: Vec<_> = self.values.clone().map(heading).collect();
        match headings.iter().find(|label| label.name.is_empty()) {
            Some(empty) => {
                Err(BadData::MissingHeading.in_cell(last.line, table.number(empty.columns.start)))
            }
            None => Ok(Some(headings)),
        }
    }

    fn explain(&self, fault: BadData, cell: &str, [row, column]: [usize; 2]) -> BadData {
        match fault {
            BadData::NotFinite(..) => BadData::NotFiniteCell(excerpt(cell)),
            BadData::NotNumber(_) if row == 0 && column == 0 && !self.labels.is_empty() => fault
                .advised("put quotes around labels that hold the separator, and count several rows or columns of labels with --header and --row-labels"),
            BadData::NotNumber(_) if row == 0 && self.header == 0 => {
                fault.advised("if this row holds labels, add --header yes")
            }
            BadData::NotNumber(_) if column == 0 && self.labels.is_empty() => {
                fault.advised("if this column holds labels, add --row-labels yes")
            }
            _ => fault,
        }
    }

    /// The matrix of a network, its labels, and whether it has empty cells for zeros.
    pub fn read(&self, table: &Table) -> Result<(Matrix, Names, bool), BadData> {
        let (mut entries, mut has_gaps, mut has_zeros) = (Vec::new(), false, false);
        let (shape, labels) = self.walk(table, |row, column, value| {
            match value {
                Some(0.0) => has_zeros = true,
                Some(value) if !value.is_finite() => {
                    return Err(BadData::NotFinite(String::new(), value));
                }
                Some(_) if entries.len() == MAX_ENTRIES => return Err(BadData::TooManyEntries),
                Some(value) => entries.push((row as u32, column as u32, value)),
                None => has_gaps = true,
            }
            Ok(())
        })?;
        // A table may leave every zero empty, but among zeros a gap is a missing value.
        if has_gaps && has_zeros {
            self.walk(table, |_, _, value| value.map(|_| ()).ok_or(BadData::Blank))?;
        }
        let mut matrix = Matrix::zeros(shape, false)?;
        for (row, column, value) in entries {
            matrix.add(row as usize, column as usize, value)?;
        }
        let names = |side: &Vec<Source>| side.iter().map(|label| label.name.clone()).collect();
        let advise = |fault| match fault {
            BadData::RepeatedLabel("row", _) => {
                fault.advised("if several columns name the rows, count them with --row-labels")
            }
            BadData::RepeatedLabel(..) => {
                fault.advised("if several lines name the columns, count them with --header")
            }
            _ => fault,
        };
        let matrix = matrix
            .labelled(labels.each_ref().map(|side| side.as_ref().map(names)))
            .map_err(advise)?;
        Ok((matrix, labels, has_gaps))
    }
}
