//! The tasks that `solve` may choose among.

use crate::data::{Data, prefixed};
use pyo3::prelude::*;
use stroop::cli::Failure;
use stroop::cli::solve::read_among;
use stroop::data::Hints;
use stroop::structure::{Among, Structure};

#[derive(FromPyObject)]
pub enum Wanted {
    /// The labels of each task, and its reward.
    Named(Vec<(Vec<String>, f64)>),
    /// A network whose tasks they are.
    Listed(Data),
}

impl Wanted {
    pub fn within(&self, structure: &Structure, hints: &Hints) -> Result<Among, Failure> {
        let among = match self {
            Wanted::Listed(Data::Path(path)) => return read_among(path, structure, hints),
            Wanted::Named(tasks) => {
                Among::named(structure, tasks.iter().cloned(), hints.threshold.is_some())
            }
            Wanted::Listed(data) => Among::read(structure, hints, |hints| {
                data.structure_at(0, hints)
                    .map_err(|failure| match failure {
                        Failure::Error(_, message) => message,
                        Failure::OutputClosed => String::new(),
                    })
            }),
        };
        among.map_err(|cause| prefixed("among", cause.into()))
    }
}
