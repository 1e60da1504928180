//! Everything that can be wrong with a file.

use crate::fault::{Fault, Faulty};
use crate::text::TextError;
use std::fmt;
use std::path::{Path, PathBuf};
use stroop_core::data::{BadData, Place};

/// A file could not be read. The message names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ReadError(Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Text(TextError),
    #[error("{}{}", .0.display(), .1)]
    Contents(PathBuf, Flaw),
}

impl Faulty for ReadError {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

impl From<TextError> for ReadError {
    fn from(error: TextError) -> ReadError {
        ReadError(Cause::Text(error))
    }
}

/// A [`Problem`], and its place unless it is one of the whole file.
#[derive(Debug)]
pub(super) struct Flaw {
    place: Option<Place>,
    problem: Box<Problem>,
}

impl Flaw {
    pub fn in_file(self, path: &Path) -> ReadError {
        ReadError(Cause::Contents(path.into(), self))
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some(place) => write!(f, ", {place}: {}", self.problem),
            None => write!(f, ": {}", self.problem),
        }
    }
}

impl<P: Into<Problem>> From<P> for Flaw {
    fn from(problem: P) -> Flaw {
        match problem.into() {
            Problem::Data(BadData::At(place, cause)) => Problem::Data(*cause).at(Some(place)),
            problem => problem.at(None),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("the file holds no data")]
    Empty,
    #[error("the file is cut short or damaged ({0})")]
    Unreadable(#[from] std::io::Error),
    #[error("the file is damaged: {0}")]
    Damaged(&'static str),
    #[error("this is {0}, which cannot be read; {1}")]
    Foreign(&'static str, &'static str),
    #[error("this is {0}, not a network; `stroop solve` reads it with --graph or --clique")]
    GraphNotNetwork(&'static str),
    #[error(
        "this is a stack of {0} networks, but only `stroop solve`, `profile` and `rounds` take more than one"
    )]
    Stack(usize),
    #[error("the array has the shape {0:?}, but a matrix has two dimensions, and a stack three")]
    NotMatrix(Vec<u64>),
    #[error("the array holds {0}, not real numbers")]
    NotReal(String),
    #[error("the file holds several matrices ({0}); name one after a colon, as in FILE:{1}")]
    SeveralVariables(String, String),
    #[error("there is no variable or sheet `{0}`; the file holds {1}")]
    NoSuchVariable(String, String),
    #[error("the file holds no numeric matrix, only {0}; save the matrix as a variable of its own")]
    NoMatrix(String),
    #[error(
        "`{0}` is a MATLAB cell array, which cannot be read; if it holds matrices of one size, \
         save `cat(3, {0}{{:}})`, and otherwise save each matrix as a variable of its own"
    )]
    CellArray(String),
    #[error(
        "cell {0} of {1} {2}; open the workbook in Excel, or recalculate it in LibreOffice, and save it"
    )]
    InSheet(String, String, &'static str),
    #[error(
        "this is a DIMACS or PACE file of the unknown problem `p {0}`; \
         if it lists the edges of a plain graph, write `p edge` there"
    )]
    UnknownDimacs(String),
    #[error("only a .mat, .npz or .xlsx file has variables or sheets to choose from")]
    NoVariables,
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("there is no {0} {1}: they are numbered from 1 to {2}")]
    NoSuch(&'static str, usize, usize),
    #[error("the header promises {0} {2}, but the file has {1}")]
    Promised(usize, usize, &'static str),
    #[error(transparent)]
    Data(#[from] BadData),
}

impl Problem {
    #[cold]
    fn at(self, place: Option<Place>) -> Flaw {
        Flaw {
            place,
            problem: Box::new(self),
        }
    }

    pub fn on(self, line: usize) -> Flaw {
        self.at(Some(Place::Line(line, None)))
    }
}
