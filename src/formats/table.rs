//! Tables of real numbers, such as activity patterns.

use super::array::{Sink, entry_count};
use super::error::{Flaw, ReadError};
use super::source::{self, Source};
use super::{Hints, Labels, MAX_ENTRIES, market};
use ndarray::ArrayD;
use std::path::Path;
use stroop_core::data::BadData;
use stroop_core::table::Table;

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
///
/// ```
/// let array = stroop::formats::read_array("docs/examples/stroop.csv".as_ref())?;
/// assert_eq!(array.values.shape(), [4, 3]);
/// assert_eq!(array.row_labels.name(1), "word");
/// # Ok::<(), stroop::formats::ReadError>(())
/// ```
pub fn read_array(path: &Path) -> Result<LabelledArray, ReadError> {
    source::read(path, |source| {
        let mut array = LabelledArray::default();
        match source {
            Source::Text(text) if market::is_market(text) => market::read(text, &mut array.values)?,
            Source::Text(text) => return parse(text),
            Source::Array(file) => {
                array.from_matlab = file.is_matlab();
                file.read(&mut array.values)?;
            }
        }
        Ok(array)
    })
}

pub(super) fn parse(text: &str) -> Result<LabelledArray, Flaw> {
    let (values, [row_labels, column_labels]) =
        Table::open(text, &Hints::default())?.measurements()?;
    Ok(LabelledArray {
        values: values.into_dyn(),
        from_matlab: false,
        row_labels,
        column_labels,
    })
}

impl Sink for ArrayD<f64> {
    fn shape(&mut self, shape: &[usize], _is_sparse: bool) -> Result<(), Flaw> {
        if entry_count(shape)? > MAX_ENTRIES {
            return Err(BadData::TooManyEntries.into());
        }
        // The system lends zeroed pages only as they are written, so a false shape costs nothing.
        *self = ArrayD::zeros(shape);
        Ok(())
    }

    fn entry(&mut self, at: [usize; 3], value: f64) -> Result<(), Flaw> {
        let at = &at[..self.ndim()];
        self[at] += value;
        Ok(())
    }
}
