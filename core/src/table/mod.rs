//! The one model of a table, for text, sheets and data frames.
//!
//! A table is rows of cells, and a *reading* says where its tasks stand: as a matrix (`grid`) or as
//! a list (`list`). `grids` and `lists` propose every reading that the first rows allow, `fit`
//! tries each on the whole table, and `readings` keeps those that are plausible. If one is left, it is
//! taken. Otherwise the table is refused, with the flags that choose each.

mod cell;
mod column;
mod extent;
mod fit;
mod frame;
mod grid;
mod grids;
mod heading;
mod layout;
mod list;
mod lists;
mod readings;
mod refusal;
mod rows;
mod separator;
mod slips;

pub use frame::Frame;
pub use layout::{Layout, Source};

use crate::data::{BadData, Hints, MAX_ENTRIES};
use crate::labels::Labels;
use ndarray::Array2;
use rows::{Row, Rows};

/// Rows of cells, before it is known what they mean.
///
/// ```
/// use stroop_core::data::Hints;
/// use stroop_core::table::{Subject, Table};
///
/// let hints = Hints::default();
/// let table = Table::open(",speech,keypress\ncolor,1,1\nword,1,0\n", &hints)?;
/// let labelled = table.lay_out(&hints, Subject::Network)?.network(&hints)?.value;
/// assert_eq!(labelled.network.task_count(), 3);
/// # Ok::<(), stroop_core::data::BadData>(())
/// ```
pub struct Table<'a> {
    rows: Rows<'a>,
    /// The first rows below the titles, which are never none.
    sample: Vec<Row<'a>>,
    /// A row of data that has the usual number of cells.
    typical: Row<'a>,
    /// The number of columns, without empty ones at the end.
    width: usize,
    /// For a [`Frame`], the rows of its header and the columns of its index.
    frame: Option<[usize; 2]>,
}

/// What a table is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Inputs, outputs and the tasks between them.
    Network,
    /// An interference graph.
    Graph,
}

impl Table<'_> {
    /// The table as real numbers, such as activity, with the names of its rows and of its columns.
    /// An empty cell or `NA` is NaN.
    pub fn measurements(&self) -> Result<(Array2<f64>, [Labels; 2]), BadData> {
        let mut values = Vec::new();
        let (shape, labels) = self.grid_of_measurements().walk(self, |_, _, value| {
            values.push(value.unwrap_or(f64::NAN));
            (values.len() <= MAX_ENTRIES)
                .then_some(())
                .ok_or(BadData::TooManyEntries)
        })?;
        let names =
            |side: Vec<Source>| Vec::from_iter(side.into_iter().map(|label| label.name)).into();
        let values = Array2::from_shape_vec(shape, values).expect("every row is whole");
        Ok((
            values,
            labels.map(|side| side.map(names).unwrap_or_default()),
        ))
    }

    /// The number by which a user knows a column, which counts from 1 and includes any margin.
    fn number(&self, column: usize) -> usize {
        self.rows.margin + column + 1
    }

    /// The number of rows in the header, if the user or the frame says.
    fn given_header(&self, hints: &Hints) -> Option<usize> {
        match (hints.header, self.frame) {
            (_, Some([own @ (2..), _])) | (None, Some([own @ 1, _])) => Some(own),
            // A user counts lines as an editor shows them, with titles, comments and empty ones.
            (Some(lines @ 2..), _) => Some(self.sample.partition_point(|row| row.line <= lines)),
            (given, _) => given,
        }
    }
}
