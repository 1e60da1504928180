//! What the files of `solve`, `profile` and `rounds` stand for.

use super::Failure;
use crate::formats::{Contents, Hints, read_graphs, read_structures};
use crate::structure::{LabelledDeep, Structure};
use serde::Serialize;
use std::fmt::{self, Display};
use std::path::PathBuf;

/// What the files stand for, if each is not a network.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct SubjectArgs {
    /// Read FILE as an interference graph: DIMACS, PACE, METIS, an edge list or a symmetric matrix
    #[arg(long)]
    pub graph: bool,
    /// Read the files as the layers of one deep network, from the input to the output
    #[arg(long, conflicts_with = "graph")]
    pub layers: bool,
}

/// Where a network or a graph came from.
#[derive(Clone, Serialize)]
pub struct Origin {
    /// Its file, or the files of its layers.
    pub file: String,
    /// Its place in the file's stack, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file)?;
        self.index.map_or(Ok(()), |index| write!(f, "[{index}]"))
    }
}

impl Origin {
    /// Bad input, with its place.
    pub fn refuse(&self, cause: impl Display) -> Failure {
        Failure::usage(format!("{self}: {cause}"))
    }

    /// Writes `result` as a line of JSON that says where it came from.
    pub(super) fn write_json(
        &self,
        out: &mut impl std::io::Write,
        result: impl Serialize,
    ) -> std::io::Result<()> {
        #[derive(Serialize)]
        struct Line<'a, T> {
            #[serde(flatten)]
            origin: &'a Origin,
            #[serde(flatten)]
            result: T,
        }
        serde_json::to_writer(
            &mut *out,
            &Line {
                origin: self,
                result,
            },
        )?;
        writeln!(out)
    }
}

impl SubjectArgs {
    /// Reads every file, so that a bad one is refused before any search starts.
    pub fn read(
        self,
        files: &[PathBuf],
        hints: &Hints,
    ) -> Result<Vec<(Origin, Structure)>, Failure> {
        let (mut all, names) = (Vec::new(), files.iter().map(|file| file.to_string_lossy()));
        for (file, name) in files.iter().zip(names.clone()) {
            let Contents { items, is_stack } = match self.graph {
                true => read_graphs(file, hints)?,
                false => read_structures(file, hints)?,
            };
            let origins = (0..).map(|index| Origin {
                file: name.to_string(),
                index: is_stack.then_some(index),
            });
            all.extend(origins.zip(items));
        }
        if !self.layers {
            return Ok(all);
        }
        let origin = Origin {
            file: Vec::from_iter(names).join(" "),
            index: None,
        };
        Ok(vec![(origin, join_layers(all)?)])
    }
}

/// The deep network of these `layers`. One layer is an ordinary network.
pub fn join_layers(mut layers: Vec<(Origin, Structure)>) -> Result<Structure, Failure> {
    if layers.len() == 1 {
        return Ok(layers.remove(0).1);
    }
    let named = layers.into_iter().map(|(origin, layer)| {
        let network = layer.into_network().map_err(|cause| origin.refuse(cause))?;
        Ok::<_, Failure>((origin.to_string(), network))
    });
    Ok(Structure::Deep(LabelledDeep::join(
        named.collect::<Result<_, _>>()?,
    )?))
}
