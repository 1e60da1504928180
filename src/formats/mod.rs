//! Readers and writers for users' files: networks, graphs and arrays of numbers.
//!
//! A file with a signature is read by that. Any other text, and a sheet, is a [`crate::table`].

mod array;
mod dimacs;
mod error;
mod figure;
mod foreign;
mod konect;
mod market;
mod mat;
mod mat73;
mod network;
mod npy;
mod npz;
mod recording;
mod source;
mod stack;
mod table;
#[cfg(test)]
mod tests;
mod write;
mod xlsx;

pub use error::ReadError;
pub use figure::{FigureFormat, NotAFigure};
pub use network::{Contents, read_graphs, read_network, read_structures};
pub use recording::read_recording;
pub use stroop_core::data::{Format, Hints, MAX_COMPONENTS, MAX_ENTRIES};
pub use stroop_core::labels::{LabelledGraph, LabelledNetwork, Labels};
pub use table::{LabelledArray, read_array};
pub use write::{
    spreadsheet_text, write_dimacs, write_edges, write_labelled, write_matrix, write_paths,
};
