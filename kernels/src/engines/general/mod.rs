//! The general kernel: maximum independent set on any graph.
//!
//! `docs/algorithms/general.md` explains the search and why its pruning is sound.

mod bound;
mod descent;
mod order;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use order::{MAX_CAREFUL, Order, Orders};
pub(crate) use tree::Question;

use crate::Graph;
use crate::support::bits::Bits;

/// The cliques in a greedy cover of `graph`, which bound its independent sets.
pub(crate) fn cover(graph: &Graph) -> usize {
    order::remove_cliques(graph, &mut Bits::all(graph), usize::MAX)
}
