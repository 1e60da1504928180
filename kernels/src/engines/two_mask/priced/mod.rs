//! Priced nodes: each carries a price on every open edge, which it inherits and improves.
//!
//! A task *costs* the prices of the edges that it touches, and independent tasks touch no edge in
//! common. So a node holds no solution if `need` tasks would cost more than all the prices together.
//! That is true of any prices, and the best ones solve the dual of the linear relaxation. A node takes
//! just one step towards them, but so did each of its ancestors. In the sparsest networks, where the
//! best prices prune far more, it also takes some *rounds* of a slower and better method.
//!
//! A batch has 32 nodes, and gives each of their children a lane of bytes.

mod batch;
mod bound;
mod branch;
mod edges;
mod parents;
mod relax;
mod rows;
mod scope;
mod stack;
mod step;
mod sum;
#[cfg(test)]
mod tests;
mod tuning;

pub(super) use batch::Batch;
pub(super) use edges::Edges;
pub(super) use stack::Saved;

use crate::Network;

/// The most components on a side. A byte then names any component, with its side in the top bit.
pub(super) const MAX_SIDE: usize = 128;

/// The most edges. A network with more is too dense for prices to pay.
const MAX_EDGES: usize = 4096;

/// The rounds for a node that takes any. Half or twice as many take nearly the same time in all.
pub(super) const ROUNDS: u32 = 12;

/// The nodes in a batch.
const PARENTS: usize = crate::simd::BYTE_LANES / 2;

/// Whether a network's nodes can be priced.
pub(super) fn fits(network: &Network, size: usize) -> bool {
    let sides = network.sides();
    network.task_count() <= MAX_EDGES
        && sides
            .iter()
            .all(|side| (size.max(1)..=MAX_SIDE).contains(&side.len()))
}
