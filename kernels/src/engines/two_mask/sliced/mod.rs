//! Bit-sliced nodes: each node of a batch of 512 has the same bit of every word.
//!
//! All the arithmetic is then Boolean logic without branches, and its cost follows the number of
//! edges, with no step at any mask width.

mod batch;
mod branch;
mod expand;
mod nodes;
mod number;
mod prune;
mod scope;
mod stack;
mod stranded;
mod tally;

pub(super) use batch::Batch;
pub(super) use expand::MAX_SIDE;
pub(super) use stack::Stack;

use crate::Network;

/// What all the batches of one search share.
pub(super) struct Layout {
    /// The gaps of a network that has more tasks than gaps.
    complement: Option<Network>,
}

impl Layout {
    pub fn is_complemented(&self) -> bool {
        self.complement.is_some()
    }

    pub fn new(network: &Network) -> Layout {
        let places = network.inputs().len() * network.outputs().len();
        Layout {
            complement: (2 * network.task_count() > places).then(|| network.complement()),
        }
    }
}
