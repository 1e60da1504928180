//! Readers and writers for users' files: networks, numeric tables and DIMACS graphs.
//!
//! A misread file is a wrong capacity, so a file that fits two readings is refused, with the
//! [`Hints`] that would settle it.

mod array;
mod cell;
mod columns;
mod dialect;
mod dimacs;
mod edges;
mod error;
mod figure;
mod grid;
mod layout;
mod list;
mod mat;
mod mat73;
mod names;
mod network;
mod npy;
mod recording;
mod rows;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod words;
mod write;

pub use dimacs::read_dimacs;
pub use error::ReadError;
pub use figure::{FigureFormat, NotAFigure};
pub use network::read_network;
pub use recording::read_recording;
pub use stroop_core::labels::{LabelledNetwork, Labels};
pub use table::{LabelledArray, Table, read_array, read_table};
pub use write::{spreadsheet_text, write_dimacs, write_edges, write_labelled, write_matrix};

/// The most inputs, or outputs, that a file may give a network.
pub const MAX_COMPONENTS: usize = 10_000_000;

/// The most tasks that a file may give a network, or entries a [`Table`].
pub const MAX_ENTRIES: usize = 250_000_000;

/// How a file lists a network's tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A row per input, a column per output, and a 1 per task.
    Matrix,
    /// A line per task: its input, then its output.
    Edges,
    /// A line per task, with its two ends in either order.
    Undirected,
}

/// What the user knows about a file. Whatever is `None` is read off its contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hints {
    /// How the tasks are listed.
    pub format: Option<Format>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// Whether the first column of a matrix names the rows.
    pub row_labels: Option<bool>,
}
