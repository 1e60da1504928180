//! The plain forms in which `stroop._data` passes users' networks, graphs and recordings.

use crate::frame::Table;
use ndarray::{ArrayD, IxDyn};
use pyo3::buffer::{Element, PyBuffer};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use std::ffi::CStr;
use std::path::{Path, PathBuf};
use stroop::cli::{Failure, Origin, SubjectArgs, join_layers};
use stroop::data::{BadData, EdgeList, Ends, Format, Hints, Matrix, Reading};
use stroop::decimal;
use stroop::formats::{self, LabelledNetwork, Labels};
use stroop::neural::extract::Layer;
use stroop::structure::Structure;
use stroop::table::Layout;

/// A NumPy array in C order, which is read where it lies.
pub enum Array {
    Floats(PyBuffer<f64>),
    Singles(PyBuffer<f32>),
    Halves(PyBuffer<Half>),
    Integers(PyBuffer<i64>),
    Bytes(PyBuffer<u8>),
}

/// The bits of a `numpy.float16`.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(transparent)]
pub struct Half(u16);

// SAFETY: any two bytes are a valid `Half`.
unsafe impl Element for Half {
    fn is_compatible_format(format: &CStr) -> bool {
        format == c"e"
    }
}

impl Half {
    fn value(self) -> f64 {
        decimal::from_half(self.0)
    }
}

impl<'py> FromPyObject<'_, 'py> for Array {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, 'py, PyAny>) -> PyResult<Array> {
        (contiguous(&array).map(Array::Integers))
            .or_else(|_| contiguous(&array).map(Array::Floats))
            .or_else(|_| contiguous(&array).map(Array::Bytes))
            .or_else(|_| contiguous(&array).map(Array::Singles))
            .or_else(|_| contiguous(&array).map(Array::Halves))
    }
}

fn contiguous<T: Element>(array: &Bound<PyAny>) -> PyResult<PyBuffer<T>> {
    let buffer = Some(PyBuffer::get(array)?).filter(|buffer| buffer.is_c_contiguous());
    buffer.ok_or_else(|| PyTypeError::new_err("the array is not in C order"))
}

fn items<T: Element>(buffer: &PyBuffer<T>) -> &[T] {
    match buffer.item_count() {
        0 => &[],
        // SAFETY: the buffer is aligned and contiguous, and its owner keeps it until it is released.
        // As with NumPy's own functions, the user must not write to it during the call.
        count => unsafe { std::slice::from_raw_parts(buffer.buf_ptr().cast(), count) },
    }
}

impl Array {
    pub fn shape(&self) -> &[usize] {
        match self {
            Array::Floats(buffer) => buffer.shape(),
            Array::Singles(buffer) => buffer.shape(),
            Array::Halves(buffer) => buffer.shape(),
            Array::Integers(buffer) => buffer.shape(),
            Array::Bytes(buffer) => buffer.shape(),
        }
    }

    /// An entry, if the array is of whole numbers.
    #[inline]
    pub fn integer_at(&self, place: usize) -> Option<i64> {
        match self {
            Array::Integers(buffer) => Some(items(buffer)[place]),
            Array::Bytes(buffer) => Some(items(buffer)[place].into()),
            _ => None,
        }
    }

    #[inline]
    pub fn at(&self, place: usize) -> f64 {
        match self {
            Array::Floats(buffer) => items(buffer)[place],
            Array::Singles(buffer) => decimal::from_single(items(buffer)[place]),
            Array::Halves(buffer) => items(buffer)[place].value(),
            Array::Integers(buffer) => items(buffer)[place] as f64,
            Array::Bytes(buffer) => items(buffer)[place].into(),
        }
    }
}

/// The names of the rows and of the columns, where there are any.
type Names = [Option<Vec<String>>; 2];

pub enum Data {
    Path(PathBuf),
    /// A matrix or a stack of them, and whether it is known to have a row per input.
    Dense(Array, Names, bool),
    /// The shape, and the row, column and value of each entry.
    Sparse([usize; 2], [Array; 3], Names),
    /// What is known of the ends, every node, and each edge with its weight.
    Edges(Ends, Vec<String>, Vec<(String, String, f64)>),
    /// A data frame.
    Table(Box<Layout>),
    /// One of the networks in a file.
    Read(Box<Structure>),
    /// The layers of a deep network.
    Layers(Vec<Data>),
}

impl<'py> FromPyObject<'_, 'py> for Data {
    type Error = PyErr;

    fn extract(form: Borrowed<'_, 'py, PyAny>) -> PyResult<Data> {
        let (kind, parts): (PyBackedStr, Bound<PyAny>) = form.extract()?;
        let edges = |ends| {
            parts
                .extract()
                .map(|(nodes, edges)| Data::Edges(ends, nodes, edges))
        };
        match &*kind {
            "dense" => parts
                .extract()
                .map(|(array, names, known)| Data::Dense(array, names, known)),
            "sparse" => parts
                .extract()
                .map(|(shape, entries, names)| Data::Sparse(shape, entries, names)),
            "table" => Ok(Data::Table(parts.cast::<Table>()?.get().0.clone().into())),
            "layers" => parts.extract().map(Data::Layers),
            "tasks" => edges(Ends::InputOutput),
            "directed" => edges(Ends::Nodes),
            "undirected" => edges(Ends::Undirected),
            _ => parts.extract().map(Data::Path),
        }
    }
}

impl Data {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Data::Path(path) => Some(path),
            _ => None,
        }
    }

    /// What messages call it.
    pub fn name(&self) -> &Path {
        self.path().unwrap_or("network".as_ref())
    }

    /// The number of matrices in a stack, and otherwise 1.
    pub fn count(&self) -> usize {
        match self {
            Data::Dense(array, ..) if array.shape().len() == 3 => array.shape()[0],
            _ => 1,
        }
    }

    /// The rows and columns of a full matrix.
    pub fn dense_shape(&self) -> Option<[usize; 2]> {
        match self {
            Data::Dense(array, ..) => array.shape().last_chunk().copied(),
            Data::Table(layout) => layout.matrix().map(Matrix::shape),
            _ => None,
        }
    }

    /// The matrix at `index` of the stack, if the data is a matrix or a stack.
    pub fn matrix(&self, index: usize) -> Result<Option<Matrix>, BadData> {
        let (matrix, names) = match (self, self.dense_shape()) {
            (Data::Dense(array, names, _), Some([rows, columns])) => {
                let (shape, all) = ([rows, columns], rows * columns);
                let part = index * all..(index + 1) * all;
                let matrix = match array {
                    Array::Floats(buffer) => full(shape, &items(buffer)[part], |entry| entry),
                    Array::Singles(buffer) => {
                        full(shape, &items(buffer)[part], decimal::from_single)
                    }
                    Array::Halves(buffer) => full(shape, &items(buffer)[part], Half::value),
                    Array::Integers(buffer) => {
                        full(shape, &items(buffer)[part], |entry| entry as f64)
                    }
                    Array::Bytes(buffer) => full(shape, &items(buffer)[part], f64::from),
                }?;
                (matrix, names)
            }
            (Data::Sparse(shape, [rows, columns, values], names), _) => {
                let mut matrix = Matrix::zeros(*shape, false)?;
                for at in 0..values.shape()[0] {
                    matrix.add(rows.at(at) as usize, columns.at(at) as usize, values.at(at))?;
                }
                (matrix, names)
            }
            (Data::Table(layout), _) => return Ok(layout.matrix().cloned()),
            _ => return Ok(None),
        };
        matrix.labelled(names.clone()).map(Some)
    }

    fn edge_list(&self) -> Result<EdgeList, Failure> {
        let Data::Edges(ends, nodes, edges) = self else {
            return Err(Failure::usage("a matrix has two axes"));
        };
        let mut list = EdgeList::new(*ends);
        for node in nodes {
            list.node(node)?;
        }
        for (first, second, weight) in edges {
            list.add(first, second, *weight)?;
        }
        Ok(list)
    }

    /// What results and messages call it.
    pub fn origin(&self) -> Origin {
        Origin {
            file: self.name().to_string_lossy().into(),
            index: None,
        }
    }

    /// The data as a network of one layer.
    pub fn network(&self, hints: &Hints) -> Result<LabelledNetwork, Failure> {
        match self {
            Data::Path(path) => Ok(formats::read_network(path, hints)?),
            _ => Ok(self.structure_at(0, hints)?.into_network()?),
        }
    }

    /// What the data at `index` of the stack stands for.
    pub fn subject_at(
        &self,
        index: usize,
        subject: SubjectArgs,
        hints: &Hints,
    ) -> Result<Structure, Failure> {
        match subject.graph {
            true => self.graph_at(index, hints),
            false => self.structure_at(index, hints),
        }
    }

    pub fn structure_at(&self, index: usize, hints: &Hints) -> Result<Structure, Failure> {
        let mut hints = hints.clone();
        match self {
            Data::Path(path) => return Ok(formats::read_structures(path, &hints)?.only(path)?),
            Data::Read(structure) => return Ok((**structure).clone()),
            Data::Table(layout) => return Ok(logged(layout.clone().structure(&hints)?)),
            Data::Layers(layers) => return Data::joined(layers, &hints),
            Data::Dense(.., true) => hints = hints.or_format(Format::Matrix),
            _ => {}
        }
        Ok(logged(match self.matrix(index)? {
            Some(matrix) => matrix.structure(&hints)?,
            None => self.edge_list()?.structure(&hints)?,
        }))
    }

    /// Each of `layers` may be a file that holds a stack of them.
    fn joined(layers: &[Data], hints: &Hints) -> Result<Structure, Failure> {
        let mut all = Vec::new();
        for (place, layer) in layers.iter().enumerate() {
            if let Data::Path(path) = layer {
                all.extend(SubjectArgs::default().read(std::slice::from_ref(path), hints)?);
                continue;
            }
            let (file, index) = ("layers".into(), Some(place));
            let origin = Origin { file, index };
            let read = layer
                .structure_at(0, hints)
                .map_err(|cause| prefixed(&origin, cause))?;
            all.push((origin, read));
        }
        join_layers(all)
    }

    fn graph_at(&self, index: usize, hints: &Hints) -> Result<Structure, Failure> {
        if let Data::Path(path) = self {
            let stack = |all: Vec<_>| {
                format!(
                    "{}: this is a stack of {} graphs; pass it as an array",
                    path.display(),
                    all.len()
                )
            };
            let only = <[_; 1]>::try_from(formats::read_graphs(path, hints)?.items);
            return only
                .map(|[only]| only)
                .map_err(|all| Failure::usage(stack(all)));
        }
        let mut labelled = logged(match (self, self.matrix(index)?) {
            (Data::Table(layout), _) => layout.clone().graph(hints)?,
            (_, Some(matrix)) => matrix.graph(hints)?,
            (_, None) => self.edge_list()?.graph(hints)?,
        });
        // Files number vertices from 1, but in Python they must index the matrix.
        if !labelled.vertices.is_given() {
            let numbers = (0..labelled.graph.vertex_count()).map(|vertex| vertex.to_string());
            labelled.vertices = Vec::from_iter(numbers).into();
        }
        Ok(Structure::Graph(labelled))
    }

    pub fn layer(&self, source: &str) -> Result<Layer, Failure> {
        let Data::Dense(array, names, _) = self else {
            return Err(Failure::usage(
                "give both layers as arrays or frames, or both as paths",
            ));
        };
        let values = (0..array.shape().iter().product()).map(|place| array.at(place));
        let values = ArrayD::from_shape_vec(IxDyn(array.shape()), values.collect());
        let [rows, columns] = names
            .clone()
            .map(|names| names.map(Labels::from).unwrap_or_default());
        Ok(Layer {
            source: source.into(),
            values: values.map_err(Failure::usage)?,
            rows,
            columns,
        })
    }
}

/// The matrix whose `entries` are given row by row.
fn full<T: Copy + Default + PartialEq>(
    shape: [usize; 2],
    entries: &[T],
    value: impl Fn(T) -> f64,
) -> Result<Matrix, BadData> {
    let mut matrix = Matrix::zeros(shape, true)?;
    for (row, entries) in entries.chunks(shape[1].max(1)).enumerate() {
        for (start, part) in (0..).step_by(64).zip(entries.chunks(64)) {
            // In a random network, a branch for each entry would often be mispredicted.
            let bit = |(at, &entry): (usize, &T)| u64::from(entry != T::default()) << at;
            let mut present: u64 = part.iter().enumerate().map(bit).sum();
            while present != 0 {
                let at = present.trailing_zeros() as usize;
                matrix.add(row, start + at, value(part[at]))?;
                present &= present - 1;
            }
        }
    }
    Ok(matrix)
}

fn logged<T>(reading: Reading<T>) -> T {
    for warning in &reading.warnings {
        tracing::warn!("{warning}");
    }
    reading.value
}

/// The same failure, with the `place` at fault.
pub fn prefixed(place: impl std::fmt::Display, failure: Failure) -> Failure {
    match failure {
        Failure::Error(fault, cause) => Failure::Error(fault, format!("{place}: {cause}")),
        other => other,
    }
}
