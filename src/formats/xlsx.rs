//! Excel's .xlsx files. A sheet becomes CSV, so that it has the layouts that any table has.

use super::array::{Variable, choose};
use super::error::Problem;
use super::source::MAX_UNPACKED_BYTES;
use calamine::{DataRef, Dimensions, Reader, Xlsx, XlsxError};
use quick_xml::events::{BytesStart, Event};
use std::io::{self, BufReader, Cursor};
use stroop_core::data::{BadData, MAX_ENTRIES, excerpt};
use zip::ZipArchive;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

const TOO_LARGE: Problem = Problem::Foreign("a workbook of over 1 GiB", "save the table as CSV");

impl From<XlsxError> for Problem {
    fn from(error: XlsxError) -> Problem {
        io::Error::other(error.to_string()).into()
    }
}

/// The sheet called `wanted`, or else the only one in use, with a line for each of its rows.
pub(super) fn text(bytes: &[u8], wanted: Option<&str>) -> Result<String, Problem> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(io::Error::from)?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        let kind = "a zip archive other than .xlsx or .npz";
        return Err(Problem::Foreign(
            kind,
            "unpack it, or save the table as .xlsx or CSV",
        ));
    } else if archive.decompressed_size() > Some(MAX_UNPACKED_BYTES.into()) {
        return Err(TOO_LARGE);
    }
    let markup = Markup::read(&mut archive)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        if is_in_use(&mut workbook, &name)? {
            sheets.push(Variable {
                name,
                other_contents: None,
                shape: Vec::new(),
            });
        }
    }
    let sheet = &sheets[choose(&sheets, wanted)?].name;
    let mut cells = cells(&mut workbook, sheet, markup.awaits_calculation)?;
    if markup.has_merged_cells {
        merge(&mut cells, &workbook.merge_cells_by_sheet_name(sheet)?)?;
    }
    csv(&cells)
}

/// What `calamine` does not tell of a workbook.
#[derive(Default)]
struct Markup {
    /// Its writer left the formulas for Excel to calculate on loading.
    awaits_calculation: bool,
    /// Some sheet has them. Most have none, and are spared another pass.
    has_merged_cells: bool,
}

impl Markup {
    /// Also refuses a cell of inline text that has only a value, which `calamine` takes for empty.
    fn read(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<Markup, Problem> {
        let attribute = |tag: &BytesStart, name: &str| {
            Some(tag.try_get_attribute(name).ok()??.value.into_owned())
        };
        let (mut markup, mut buffer) = (Markup::default(), Vec::new());
        for at in 0..archive.len() {
            let member = archive.by_index(at).map_err(io::Error::from)?;
            let part = String::from_utf8_lossy(member.name_raw()).into_owned();
            if part != "xl/workbook.xml"
                && !(part.contains("worksheets/") && part.ends_with(".xml"))
            {
                continue;
            }
            let mut xml = quick_xml::Reader::from_reader(BufReader::new(member));
            // The name of the cell being read, while it lacks the inline text that it promises.
            let (mut lacking, mut has_value) = (None, false);
            loop {
                buffer.clear();
                match xml.read_event_into(&mut buffer).map_err(io::Error::other)? {
                    Event::Start(tag) | Event::Empty(tag) => match tag.local_name().as_ref() {
                        "calcPr" => {
                            let flag = attribute(&tag, "fullCalcOnLoad");
                            markup.awaits_calculation =
                                matches!(flag.as_deref(), Some("1" | "true"));
                        }
                        "mergeCell" => markup.has_merged_cells = true,
                        "c" => {
                            let is_inline =
                                matches!(attribute(&tag, "t").as_deref(), Some("inlineStr" | "is"));
                            lacking = is_inline.then(|| attribute(&tag, "r").unwrap_or_default());
                            has_value = false;
                        }
                        "is" => lacking = None,
                        _ => {}
                    },
                    Event::Text(text) => has_value |= !text.trim_ascii().is_empty(),
                    Event::End(tag) if tag.local_name().as_ref() == "c" => {
                        if let Some(cell) = lacking.take().filter(|_| has_value) {
                            return Err(Problem::InSheet(
                                excerpt(&cell),
                                excerpt(&part),
                                "is marked as text, but holds a value or a formula in its place",
                            ));
                        }
                    }
                    Event::Eof => break,
                    _ => {}
                }
            }
        }
        Ok(markup)
    }
}

fn is_in_use(workbook: &mut Workbook, sheet: &str) -> Result<bool, XlsxError> {
    let mut reader = match workbook.worksheet_cells_reader(sheet) {
        // A sheet that holds only a chart has no cells to read.
        Err(XlsxError::NotAWorksheet(_)) => return Ok(false),
        reader => reader?,
    };
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        if cell.formula.is_some() || !field(&cell.value).is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A field of CSV, and the rows and columns that it fills.
struct Cell {
    range: Dimensions,
    field: String,
}

/// The cells of a sheet that are not empty, row by row.
fn cells(
    workbook: &mut Workbook,
    sheet: &str,
    awaits_calculation: bool,
) -> Result<Vec<Cell>, Problem> {
    let (mut reader, mut cells) = (workbook.worksheet_cells_reader(sheet)?, Vec::new());
    let mut bytes = 0;
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        let field = field(&cell.value);
        // In place of a result, openpyxl writes nothing, and XlsxWriter writes 0.
        let is_placeholder =
            cell.value == DataRef::Empty || awaits_calculation && matches!(&*field, "" | "0");
        if cell.formula.is_some() && is_placeholder {
            return Err(Problem::InSheet(
                cell_name(cell.pos),
                format!("the sheet `{}`", excerpt(sheet)),
                "holds a formula that was never calculated",
            ));
        }
        // One shared string may stand in any number of cells.
        bytes += field.len() as u64;
        if bytes > MAX_UNPACKED_BYTES {
            return Err(TOO_LARGE);
        } else if !field.is_empty() {
            let range = Dimensions::new(cell.pos, cell.pos);
            cells.push(Cell { range, field });
        }
    }
    cells.sort_by_key(|cell| cell.range.start);
    Ok(cells)
}

/// A cell's name, such as `AB7`.
fn cell_name((row, column): (u32, u32)) -> String {
    let mut name = (u64::from(row) + 1).to_string();
    for rest in std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1)) {
        name.insert(0, char::from(b'A' + (rest % 26) as u8));
    }
    name
}

fn field(value: &DataRef) -> String {
    let of_text = |text: &str| {
        // Each row stays on one line, so that a message's line is the sheet's row.
        let text = text.replace(['\r', '\n'], " ");
        // Any of these could pass for a separator, NetworkX's attributes or a remark.
        match text.contains(['"', ',', ';', '\t', '|', '{']) || text.contains(" # ") {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text,
        }
    };
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::SharedString(text) => of_text(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            of_text(text)
        }
        // Excel turns what looks like a date into one, and its number of days is no weight.
        DataRef::DateTime(date) => format!("date {}", date.as_f64()),
        DataRef::Error(error) => of_text(&error.to_string()),
    }
}

/// Lets the first cell of each merged range fill it, as it does on the screen. Words that have
/// their rows to themselves are a title or a note, and stay in one cell.
fn merge(cells: &mut Vec<Cell>, ranges: &[Dimensions]) -> Result<(), Problem> {
    let rows = |range: &Dimensions| range.start.0..=range.end.0;
    if ranges
        .iter()
        .map(|range| rows(range).count())
        .sum::<usize>()
        > MAX_ENTRIES
    {
        return Err(BadData::TooManyEntries.into());
    }
    for range in ranges {
        for row in rows(range) {
            let first = cells.partition_point(|cell| cell.range.start < (row, range.start.1));
            let covered = cells[first..].iter_mut();
            for cell in covered.take_while(|cell| cell.range.start <= (row, range.end.1)) {
                match cell.range.start == range.start {
                    true => cell.range = *range,
                    // LibreOffice keeps what the cells held before, but does not show it.
                    false => cell.field.clear(),
                }
            }
        }
    }
    cells.retain(|cell| !cell.field.is_empty());
    let mut first_free_row = 0;
    for at in 0..cells.len() {
        let Dimensions { start, end } = cells[at].range;
        let is_alone = start.0 >= first_free_row
            && (cells.get(at + 1)).is_none_or(|next| next.range.start.0 > end.0);
        if is_alone && cells[at].field.parse::<f64>().is_err() {
            cells[at].range.end = start;
        }
        first_free_row = first_free_row.max(end.0 + 1);
    }
    Ok(())
}

fn csv(cells: &[Cell]) -> Result<String, Problem> {
    let (mut width, mut height, mut used_rows, mut bytes) = (0, 0, 0, 0u64);
    for Cell { range, field } in cells {
        width = width.max(range.end.1 as usize + 1);
        used_rows += (range.end.0 + 1).saturating_sub(range.start.0.max(height)) as usize;
        height = height.max(range.end.0 + 1);
        bytes = bytes.saturating_add(range.len().saturating_mul(field.len() as u64));
    }
    if used_rows.saturating_mul(width) > MAX_ENTRIES {
        return Err(BadData::TooManyEntries.into());
    } else if bytes > MAX_UNPACKED_BYTES {
        return Err(TOO_LARGE);
    }
    let (mut text, mut below, mut in_row) = (String::new(), cells.iter().peekable(), Vec::new());
    for row in 0..height {
        in_row.retain(|cell: &&Cell| cell.range.end.0 >= row);
        while let Some(cell) = below.next_if(|cell| cell.range.start.0 == row) {
            in_row.push(cell);
        }
        if !in_row.is_empty() {
            let mut fields = vec![""; width];
            for Cell { range, field } in &in_row {
                fields[range.start.1 as usize..=range.end.1 as usize].fill(field);
            }
            text += &fields.join(",");
        }
        text.push('\n');
    }
    Ok(text)
}
