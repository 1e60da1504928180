//! Gathers the entries of an array into one matrix, or a stack of them.

use super::array::Sink;
use super::error::Flaw;
use super::source::ArrayFile;
use super::{MAX_COMPONENTS, MAX_ENTRIES};
use stroop_core::data::{BadData, Matrix};

/// The matrices of an array, of which only those that have been reached are stored.
#[derive(Default)]
pub(super) struct Stack {
    /// The stack runs along the last axis, as in MATLAB, and not along the first.
    is_along_last: bool,
    length: Option<usize>,
    empty: Option<Matrix>,
    matrices: Vec<Matrix>,
    entries: usize,
}

impl Stack {
    /// The matrices of a file, and whether it has three dimensions.
    pub fn read(file: ArrayFile) -> Result<(Vec<Matrix>, bool), Flaw> {
        let mut stack = Stack {
            is_along_last: file.is_matlab(),
            ..Stack::default()
        };
        file.read(&mut stack)?;
        let is_stack = stack.length.is_some();
        Ok((stack.into_matrices(), is_stack))
    }

    fn grow(&mut self, length: usize) {
        let empty = self.empty.as_ref().expect("the shape comes first");
        self.matrices.resize(length, empty.clone());
    }

    pub fn into_matrices(mut self) -> Vec<Matrix> {
        self.grow(self.length.unwrap_or(1));
        self.matrices
    }
}

impl Sink for Stack {
    fn shape(&mut self, shape: &[usize], is_sparse: bool) -> Result<(), Flaw> {
        let sides;
        (self.length, sides) = match *shape {
            [rows, columns, length] if self.is_along_last => (Some(length), [rows, columns]),
            [length, rows, columns] => (Some(length), [rows, columns]),
            _ => (None, [shape[0], shape[1]]),
        };
        self.empty = Some(Matrix::zeros(sides, !is_sparse && self.length.is_none())?);
        let is_too_long =
            |length: usize| length > MAX_COMPONENTS || length * (sides[0] + sides[1]) > MAX_ENTRIES;
        match self.length.is_some_and(is_too_long) {
            true => Err(BadData::TooManyEntries.into()),
            false => Ok(()),
        }
    }

    fn entry(&mut self, [i, j, k]: [usize; 3], value: f64) -> Result<(), Flaw> {
        let (place, row, column) = match self.length {
            Some(_) if !self.is_along_last => (i, j, k),
            _ => (k, i, j),
        };
        if place >= self.matrices.len() {
            self.grow(place + 1);
        }
        self.entries += 1;
        match self.matrices[place].add(row, column, value) {
            _ if self.entries > MAX_ENTRIES => Err(BadData::TooManyEntries.into()),
            Err(cause) if self.length.is_some() => {
                Err(BadData::InStack(place, cause.into()).into())
            }
            outcome => Ok(outcome?),
        }
    }
}
