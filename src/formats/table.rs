//! Tables of real numbers, such as activity patterns.

use super::array::{Sink, entry_count};
use super::error::{Flaw, Problem, ReadError, excerpt};
use super::grid::Grid;
use super::source::{self, ArrayFile, Source};
use super::{Hints, Labels, MAX_ENTRIES, cell, dialect};
use ndarray::{Array2, ArrayD};
use std::path::Path;

/// A matrix of numbers with optional labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The numbers. An empty cell or `NA` is NaN.
    pub values: Array2<f64>,
    /// The names of the rows.
    pub row_labels: Labels,
    /// The names of the columns.
    pub column_labels: Labels,
}

/// Reads a table from text, a .npy file, or a .mat file (`FILE:variable` where it holds several).
///
/// ```
/// let table = stroop::formats::read_table("docs/examples/stroop.csv".as_ref())?;
/// assert_eq!(table.values.dim(), (4, 3));
/// assert_eq!(table.row_labels.name(1), "word");
/// # Ok::<(), stroop::formats::ReadError>(())
/// ```
pub fn read_table(path: &Path) -> Result<Table, ReadError> {
    source::read(path, |source| match source {
        Source::Text(text) => parse(text),
        Source::Array(file) => Ok(Table {
            values: read_values(file)?,
            ..Table::default()
        }),
    })
}

/// An array of two or three dimensions. Only text and spreadsheets have labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabelledArray {
    /// The numbers, with the axes that NumPy or MATLAB shows. An empty cell or `NA` is NaN.
    pub values: ArrayD<f64>,
    /// Whether the file is MATLAB's, where a stack of matrices usually runs along the last axis.
    pub from_matlab: bool,
    /// The names of the rows.
    pub row_labels: Labels,
    /// The names of the columns.
    pub column_labels: Labels,
}

/// Reads a matrix or a three-dimensional array (`FILE:variable` where the file holds several).
pub fn read_array(path: &Path) -> Result<LabelledArray, ReadError> {
    source::read(path, |source| match source {
        Source::Text(text) => parse(text).map(|table| LabelledArray {
            values: table.values.into_dyn(),
            from_matlab: false,
            row_labels: table.row_labels,
            column_labels: table.column_labels,
        }),
        Source::Array(file) => {
            let mut array = LabelledArray {
                from_matlab: !matches!(file, ArrayFile::Npy(_)),
                ..LabelledArray::default()
            };
            file.read(&mut array.values)?;
            Ok(array)
        }
    })
}

/// Every number of a binary file's matrix.
pub(super) fn read_values(file: ArrayFile) -> Result<Array2<f64>, Flaw> {
    let mut values = ArrayD::default(vec![0]);
    file.read(&mut values)?;
    let shape = values.shape().iter().map(|&length| length as u64).collect();
    Ok((values.into_dimensionality()).map_err(|_| Problem::NotMatrix(shape))?)
}

pub(super) fn parse(text: &str) -> Result<Table, Flaw> {
    let (rows, sample) = dialect::open(text)?;
    let numbers = || {
        sample
            .iter()
            .flat_map(|row| &row.cells)
            .filter(|cell| cell::number(cell).is_some())
    };
    let has_fractions = numbers().any(|cell| cell::plain_integer(cell).is_none());
    // Any number may be data, so only a count is taken for labels: among whole numbers, a long one.
    let counts_up = |cells: &[&str], supported: bool| {
        let shortest = if has_fractions { 3 } else { 5 } - usize::from(supported);
        cells.len() >= shortest && cell::counts_up(cells.iter().copied())
    };
    let grid = Grid::detect(&sample, &Hints::default(), &counts_up);
    let has_decimal_commas =
        numbers().any(|cell| cell.contains(',') && !cell::may_be_thousands(cell));
    let column_labels = grid.column_labels()?;
    let mut values = Vec::new();
    let row_labels = grid.walk(rows, |cells| {
        for (column, &cell) in cells.iter().enumerate() {
            let value = if cell.is_empty() {
                Some(f64::NAN)
            } else {
                cell::number(cell)
            };
            values.push(value.ok_or_else(|| (column, Problem::NotNumber(excerpt(cell))))?);
            if !has_decimal_commas && cell::may_be_thousands(cell) {
                return Err((column, Problem::DecimalOrThousands(excerpt(cell))));
            }
        }
        (values.len() <= MAX_ENTRIES)
            .then_some(())
            .ok_or((0, Problem::TooManyEntries))
    })?;
    let height = values
        .len()
        .checked_div(grid.columns())
        .ok_or(Problem::Empty)?;
    Ok(Table {
        values: Array2::from_shape_vec((height, grid.columns()), values)
            .expect("every row is whole"),
        row_labels: row_labels.map(Labels::from).unwrap_or_default(),
        column_labels: column_labels.map(Labels::from).unwrap_or_default(),
    })
}

impl Sink for ArrayD<f64> {
    fn shape(&mut self, shape: &[usize]) -> Result<(), Flaw> {
        if entry_count(shape)? > MAX_ENTRIES {
            return Err(Problem::TooManyEntries.into());
        }
        // The system lends zeroed pages only as they are written, so a false shape costs nothing.
        *self = ArrayD::zeros(shape);
        Ok(())
    }

    fn entry(&mut self, at: [usize; 3], value: f64) -> Result<(), Flaw> {
        let at = &at[..self.ndim()];
        self[at] = value;
        Ok(())
    }
}
