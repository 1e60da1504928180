//! Data frames, which are read as any table is.

use crate::data::Array;
use crate::keywords::{Keywords, parse};
use crate::running::raise;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use stroop::cli::InputArgs;
use stroop::data::Hints;
use stroop::table::{Frame, Layout, Subject};

/// Some of a frame's columns.
#[derive(FromPyObject)]
pub enum Block {
    /// Rows × columns.
    Numbers(Array),
    /// One column, in which `None` is a missing value.
    Words(Vec<Option<PyBackedStr>>),
}

impl Block {
    fn write_row(&self, row: usize, frame: &mut Frame) {
        match self {
            Block::Words(cells) => frame.text(cells[row].as_deref().unwrap_or_default()),
            Block::Numbers(array) => {
                let width = array.shape()[1];
                for place in row * width..(row + 1) * width {
                    match array.integer_at(place) {
                        Some(integer) => frame.integer(integer),
                        None => frame.number(array.at(place)),
                    }
                }
            }
        }
    }
}

/// A label as the network has it, its row from 0, and the start and end of its columns.
type Source<'a> = (&'a str, usize, usize, usize);

/// A frame in the one reading that it has.
#[pyclass(frozen, module = "stroop._native")]
pub struct Table(pub Layout);

#[pymethods]
impl Table {
    /// `shape` is the number of rows in the `blocks`, and of their leading columns that name those.
    #[new]
    fn new(
        py: Python,
        header: Vec<Vec<PyBackedStr>>,
        blocks: Vec<Block>,
        shape: [usize; 2],
        keywords: Keywords,
        is_graph: bool,
        has_rewards: bool,
    ) -> PyResult<Table> {
        let [height, index] = shape;
        let hints = match keywords.is_empty() {
            true => Default::default(),
            false => parse::<InputArgs>("solve", &keywords, &[])?.hints(),
        };
        let hints = Hints {
            has_rewards,
            ..hints
        };
        let subject = if is_graph {
            Subject::Graph
        } else {
            Subject::Network
        };
        let layout = py.detach(|| {
            let mut frame = Frame::new(header.len(), index);
            for row in &header {
                row.iter().for_each(|cell| frame.text(cell));
                frame.end_row();
            }
            for row in 0..height {
                blocks
                    .iter()
                    .for_each(|block| block.write_row(row, &mut frame));
                frame.end_row();
            }
            frame.lay_out(&hints, subject)
        });
        layout.map(Table).map_err(|cause| raise(cause.into()))
    }

    #[getter]
    fn is_matrix(&self) -> bool {
        self.0.matrix().is_some()
    }

    /// Where the labels of the inputs stand, or on `side` 1 those of the outputs.
    fn sources(&self, side: usize) -> Vec<Source<'_>> {
        let labels = self.0.sources[side].iter();
        labels
            .map(|at| (&*at.name, at.line - 1, at.columns.start, at.columns.end))
            .collect()
    }
}
