//! A graph whose edges are the tasks. Its capacity is its maximum induced matching.

use crate::labels::Labels;

/// Two edges interfere if they share a node, or if a third edge joins them.
#[derive(Clone, Debug, PartialEq)]
pub struct Undirected {
    /// The names of its nodes.
    pub nodes: Labels,
    /// Their number.
    pub node_count: usize,
    /// Each edge once, with its lesser end first and its weight, in increasing order.
    pub(crate) edges: Vec<([u32; 2], f64)>,
}

impl Undirected {
    pub(super) fn ends(&self) -> impl Iterator<Item = [u32; 2]> {
        self.edges.iter().map(|&(ends, _)| ends)
    }

    /// This graph without the edges whose weight is at most `threshold` in size.
    pub(crate) fn above(mut self, threshold: f64) -> Undirected {
        self.edges.retain(|(_, weight)| weight.abs() > threshold);
        self
    }
}
