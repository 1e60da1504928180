//! The engines of a deep network. docs/algorithms/deep.md explains them.

mod anneal;
mod layers;
mod search;

pub(crate) use anneal::{anneal, sweep_nodes};
pub(crate) use layers::Layers;
pub(crate) use search::{Question, fits};
