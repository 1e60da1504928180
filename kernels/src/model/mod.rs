//! What is solved: a network, a deep one or a graph, its pieces, and the check of an independent set.

pub(crate) mod conflicts;
pub(crate) mod deep;
pub(crate) mod graph;
pub(crate) mod interference;
pub(crate) mod network;
pub(crate) mod pathways;
pub(crate) mod split;
pub(crate) mod subgraph;
pub mod witness;
