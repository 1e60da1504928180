//! Why results could not be read, united or saved.

use super::{Cell, FORMAT_VERSION, Sample};
use crate::fault::{Fault, Faulty};
use crate::hdf::BuildError;
use std::io;
use std::path::{Path, PathBuf};

/// Why two tables cannot be united.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Conflict {
    /// The same key names different networks in them.
    #[error(
        "it holds other networks, drawn with {what} {theirs} and not {ours}; \
         results with different {what}s need different files"
    )]
    OtherNetworks {
        /// What differs.
        what: &'static str,
        /// Its value in the table being added to.
        ours: u64,
        /// Its value in the table being added.
        theirs: u64,
    },
    /// They contradict each other about one sample.
    #[error(
        "the bounds of sample {} of {} cross: {} to {}, against {} to {}; one of them is wrong",
        .1[0].index, .0, .1[0].lower, .1[0].upper, .1[1].lower, .1[1].upper
    )]
    Crossed(Cell, Box<[Sample; 2]>),
}

impl Conflict {
    /// Names the file that was being added.
    pub fn in_file(self, path: &Path) -> ResultsError {
        ResultsError::Conflict {
            path: path.into(),
            cause: self,
        }
    }
}

/// Why results could not be read, united or saved. The file is as it was.
#[derive(Debug, thiserror::Error)]
pub enum ResultsError {
    /// The system refused to read.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is something else.
    #[error("{} is not a results file of `stroop sweep`: {cause}", path.display())]
    Foreign {
        /// The file.
        path: PathBuf,
        /// How that shows.
        cause: &'static str,
    },
    /// The file was cut short or changed.
    #[error("{} is truncated or damaged: {cause}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// How that shows.
        cause: String,
    },
    /// A later release wrote the file.
    #[error(
        "{} has format version {version}, and this release reads up to {FORMAT_VERSION}; update stroop",
        path.display()
    )]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format.
        version: u32,
    },
    /// The file does not go with the other results.
    #[error("{}: {cause}", path.display())]
    Conflict {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: Conflict,
    },
    /// Saving would drop what another program has added to the file.
    #[error(
        "{} holds {}, which stroop did not write and would lose by saving. Keep that file as it is: \
         `stroop merge {0} -o NEW.h5` copies its samples, and `-o NEW.h5` goes on from there",
        path.display(), listed(additions)
    )]
    Additions {
        /// The file.
        path: PathBuf,
        /// The objects and attributes.
        additions: Vec<String>,
    },
    /// The union would be too large to read back.
    #[error("{} would pass the limit of {limit} {what}; use another file", path.display())]
    TooLarge {
        /// The file.
        path: PathBuf,
        /// What there is too much of.
        what: &'static str,
        /// The most allowed.
        limit: u64,
    },
    /// The output's name promises another kind of file.
    #[error(
        "cannot keep results in {}: they are HDF5, so end the name in .h5; \
         `stroop plot` then draws them, and `stroop report --csv` prints a table",
        .0.display()
    )]
    Misnamed(PathBuf),
    /// The system refused to write.
    #[error("cannot write {}: {cause}; what was saved before is intact", path.display())]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The HDF5 library failed.
    #[error(transparent)]
    Build(#[from] BuildError),
}

fn listed(names: &[String]) -> String {
    match names {
        [first, second, _, ..] => format!("{first}, {second} and {} more", names.len() - 2),
        _ => names.join(" and "),
    }
}

impl Faulty for ResultsError {
    fn fault(&self) -> Fault {
        match self {
            ResultsError::Conflict {
                cause: Conflict::Crossed(..),
                ..
            }
            | ResultsError::Unwritable { .. }
            | ResultsError::Build(_) => Fault::Failed,
            _ => Fault::Usage,
        }
    }
}
