//! A table in the one reading that it has.

use crate::data::{BadData, EdgeList, Hints, Matrix, Reading};
use crate::labels::{LabelledGraph, LabelledNetwork};
use crate::structure::Structure;
use std::ops::Range;
use stroop_kernels::Graph;

/// A table whose reading is settled.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) data: Data,
    /// Where the labels of the rows and of the columns stand, or those of a frame's two ends.
    pub sources: [Vec<Source>; 2],
    /// The nodes that a line of sizes counts.
    pub(super) nodes: usize,
    pub(super) notes: Vec<String>,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Data {
    Matrix(Matrix),
    List(EdgeList),
}

/// A label, and where it first stands in its table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The label, as the network has it.
    pub name: String,
    /// Its line, from 1.
    pub line: usize,
    /// Its columns, from 0.
    pub columns: Range<usize>,
}

impl Source {
    pub(super) fn new(name: impl Into<String>, line: usize, columns: Range<usize>) -> Source {
        Source {
            name: name.into(),
            line,
            columns,
        }
    }
}

impl Layout {
    pub(super) fn of(data: Data, sources: [Vec<Source>; 2]) -> Layout {
        Layout {
            data,
            sources,
            nodes: 0,
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The matrix, unless the table is a list.
    pub fn matrix(&self) -> Option<&Matrix> {
        match &self.data {
            Data::Matrix(matrix) => Some(matrix),
            Data::List(_) => None,
        }
    }

    /// The network in the table.
    pub fn network(self, hints: &Hints) -> Result<Reading<LabelledNetwork>, BadData> {
        self.structure(hints)?.network()
    }

    /// That network, or else the deep one or the undirected graph.
    pub fn structure(self, hints: &Hints) -> Result<Reading<Structure>, BadData> {
        self.read(|data| match data {
            Data::Matrix(matrix) => matrix.structure(hints),
            Data::List(list) => list.structure(hints),
        })
    }

    /// The interference graph in the table.
    pub fn graph(self, hints: &Hints) -> Result<Reading<LabelledGraph>, BadData> {
        let vertices = self.nodes.min(Graph::MAX_VERTICES + 1);
        self.read(|data| match data {
            Data::Matrix(matrix) => matrix.graph(hints),
            Data::List(mut list) => {
                // The vertices that a line of sizes counts and no edge mentions all join an independent set.
                let mut number = usize::from(!list.names().iter().any(|name| name == "0"));
                while list.names().len() < vertices {
                    list.node(&number.to_string())?;
                    number += 1;
                }
                list.graph(hints)
            }
        })
    }

    fn read<T>(
        self,
        make: impl FnOnce(Data) -> Result<Reading<T>, BadData>,
    ) -> Result<Reading<T>, BadData> {
        let mut reading = make(self.data)?;
        reading.notes.splice(..0, self.notes);
        reading.warnings.splice(..0, self.warnings);
        Ok(reading)
    }
}
