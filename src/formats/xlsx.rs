//! Excel's .xlsx files. A sheet becomes text, so that it has the layouts that any table has.

use super::array::{Variable, choose};
use super::error::Problem;
use super::source::MAX_UNPACKED_BYTES;
use calamine::{DataRef, Reader, Xlsx, XlsxError};
use std::io::{self, Cursor};
use stroop_core::data::{BadData, MAX_ENTRIES};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

impl From<XlsxError> for Problem {
    fn from(error: XlsxError) -> Problem {
        io::Error::other(error.to_string()).into()
    }
}

/// The sheet called `wanted`, or else the only one in use, with a line for each of its rows.
pub(super) fn text(bytes: &[u8], wanted: Option<&str>) -> Result<String, Problem> {
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(io::Error::from)?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        let kind = "a zip archive other than .xlsx or .npz";
        return Err(Problem::Foreign(
            kind,
            "unpack it, or save the table as .xlsx or CSV",
        ));
    } else if archive.decompressed_size() > Some(MAX_UNPACKED_BYTES.into()) {
        return Err(Problem::Foreign(
            "a workbook of over 1 GiB",
            "save the table as CSV",
        ));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        // A sheet that holds only a chart has no cells to read.
        let first = cells(&mut workbook, &name, 1);
        if !matches!(first, Err(XlsxError::NotAWorksheet(_))) && !first?.is_empty() {
            sheets.push(Variable {
                name,
                other_contents: None,
                shape: Vec::new(),
            });
        }
    }
    let mut cells = cells(
        &mut workbook,
        &sheets[choose(&sheets, wanted)?].name,
        usize::MAX,
    )?;
    cells.sort_by_key(|&(place, _)| place);
    let width = cells
        .iter()
        .map(|((_, column), _)| *column as usize + 1)
        .max()
        .unwrap_or(0);
    let rows = cells.chunk_by(|a, b| a.0.0 == b.0.0);
    if rows.clone().count().saturating_mul(width) > MAX_ENTRIES {
        return Err(BadData::TooManyEntries.into());
    }
    let (mut text, mut line) = (String::new(), 0);
    for row in rows {
        let mut filled = vec![""; width];
        for ((_, column), cell) in row {
            filled[*column as usize] = cell;
        }
        text.extend((line..row[0].0.0).map(|_| '\n'));
        text += &filled.join(";");
        line = row[0].0.0;
    }
    Ok(text)
}

/// A cell's row and column, and its contents as they would be written in a text table.
type Cell = ((u32, u32), String);

/// The first `limit` cells of a sheet that are not empty.
fn cells(workbook: &mut Workbook, sheet: &str, limit: usize) -> Result<Vec<Cell>, XlsxError> {
    let quoted = |text: &str| {
        format!(
            "\"{}\"",
            text.replace('"', "\"\"").replace(['\r', '\n'], " ")
        )
    };
    let (mut reader, mut cells) = (workbook.worksheet_cells_reader(sheet)?, Vec::new());
    while cells.len() < limit
        && let Some(cell) = reader.next_cell()?
    {
        let contents = match cell.get_value() {
            DataRef::Empty => continue,
            DataRef::Int(number) => number.to_string(),
            DataRef::Float(number) => number.to_string(),
            DataRef::Bool(truth) => truth.to_string(),
            DataRef::SharedString(text) => quoted(text),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                quoted(text)
            }
            // Excel turns what looks like a date into one, and its number of days is no weight.
            DataRef::DateTime(date) => quoted(&format!("date {}", date.as_f64())),
            DataRef::Error(error) => quoted(&error.to_string()),
        };
        cells.push((cell.get_position(), contents));
    }
    Ok(cells)
}
