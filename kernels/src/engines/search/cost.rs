//! What each search costs: the price of its nodes, and a guess at their number from a piece's shape.
//!
//! Costs are in *budget nodes*, each about the time of one two-mask node of a small network. The
//! guesses are fitted to regular networks. They choose the first favourite, and say when a sample of
//! the tree is worth its time.

use super::Search;
use crate::Network;
use crate::engines::general::Order;
use crate::engines::relaxation::LANES;
use crate::engines::short_side::PARTNERS_PER_NODE;
use crate::engines::two_mask::{SLICED_NODES_PER_CHARGE, prices_pay};
use crate::scheduler::piece::Piece;

/// The budget nodes in a typical node of the general search, in which a budget for a graph is counted.
pub const GENERAL_PRICE: u64 = 32;

/// No guess is larger than two to this power.
const MOST_BITS: f64 = 62.0;

/// The size of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The number of inputs.
    pub inputs: usize,
    /// The number of outputs.
    pub outputs: usize,
    /// The number of tasks.
    pub tasks: usize,
}

impl Shape {
    /// The shape of `network`.
    pub fn of(network: &Network) -> Shape {
        Shape {
            inputs: network.inputs().len(),
            outputs: network.outputs().len(),
            tasks: network.task_count(),
        }
    }

    /// The mean number of components on a side.
    pub(crate) fn width(self) -> f64 {
        (self.inputs + self.outputs) as f64 / 2.0
    }

    /// The mean number of tasks at a component.
    pub(crate) fn degree(self) -> f64 {
        self.tasks as f64 / self.width()
    }

    /// The budget nodes that take as long as one sweep of local search.
    pub(crate) fn sweep_nodes(self) -> u64 {
        match (self.inputs.max(self.outputs) as u64, self.tasks as u64) {
            (width @ ..=64, tasks) => 16 + width * width / 14 + tasks / 6,
            // Past one word, the state is slower to move in, and smaller networks get more moves.
            (_, tasks) => 1200 + tasks / 16,
        }
    }
}

impl Search {
    /// The budget nodes for one node of this search, where sets have about `size` members. That of a
    /// graph's relaxation waits for its cliques.
    pub(super) fn price(self, piece: &Piece, size: usize) -> u64 {
        match self {
            Search::TwoMask | Search::GraphRelaxation => 1,
            Search::ShortSide => 4,
            Search::Deep => 4 + size as u64 / 2,
            Search::Relaxation => 1 + piece.len() as u64 / 4,
            // A node builds a clique for each vertex that it still needs.
            Search::General(_) => 2 * size.max(8) as u64,
        }
    }

    /// Fewer budget nodes than this finish few samples of its tree.
    pub(super) fn shortest_sample(self) -> u64 {
        match self {
            Search::General(_) | Search::Deep => 1 << 14,
            Search::ShortSide => 1 << 18,
            Search::TwoMask | Search::Relaxation | Search::GraphRelaxation => 1 << 16,
        }
    }

    /// The nodes that it visits together.
    pub(super) fn batch(self) -> u64 {
        match self {
            Search::Relaxation | Search::GraphRelaxation => LANES as u64,
            Search::TwoMask | Search::ShortSide | Search::General(_) | Search::Deep => 1,
        }
    }

    /// The budget nodes that it takes to build the root of a tree, before each step.
    pub(super) fn setup(self, piece: &Piece) -> u64 {
        let size = piece.len() as u64;
        match self {
            Search::General(_) => size * size / 2048,
            Search::Deep => piece
                .deep()
                .map_or(0, |network| network.edge_count() as u64 / 8),
            _ => size / 16,
        }
    }

    /// The budget nodes that it takes to find this search's cliques or its order, once.
    pub(super) fn preparation(self, piece: &Piece) -> u64 {
        let size = piece.len() as u64;
        match self {
            Search::TwoMask | Search::ShortSide | Search::Deep => 0,
            Search::Relaxation => 16 * size + size * size / 32,
            Search::GraphRelaxation => 128 * size + 12 * piece.graph().edge_count() as u64,
            Search::General(Order::Degree) => 8 * size + size * size / 32,
            Search::General(Order::Cliques) => 64 * size + size * size / 8,
        }
    }

    /// A guess at the budget nodes that a search of a network takes to refute `size` tasks.
    pub(crate) fn guess(self, shape: Shape, size: usize) -> Option<u64> {
        let (width, degree) = (shape.width(), shape.degree());
        let bits = match self {
            Search::TwoMask => {
                let choices = binomial(shape.inputs, size) * binomial(shape.outputs, size);
                let saved = if prices_pay(shape.inputs, shape.outputs, shape.tasks) {
                    let sparseness = (width / degree.max(4.0) - 5.0).max(0.0);
                    0.42 * (degree - 3.0).clamp(0.0, 1.0) * sparseness
                } else {
                    rough_log2(SLICED_NODES_PER_CHARGE as f64)
                };
                0.9 + 0.2 * rough_log2(choices) - 3.0 * (4.0 - degree).max(0.0) - saved
            }
            // Even its smallest trees take a few rounds.
            Search::Relaxation => (3.0 + width * (0.48 - 0.78 / degree)).max(14.0),
            Search::ShortSide => {
                let short = shape.inputs.min(shape.outputs);
                let partners = (shape.inputs + shape.outputs - short) as u64;
                let node = (1 + partners / PARTNERS_PER_NODE) as f64;
                5.0 + 0.45 * rough_log2(binomial(short, size)) + rough_log2(node)
            }
            Search::General(_) | Search::GraphRelaxation | Search::Deep => return None,
        };
        Some(rough_exp2(bits.clamp(0.0, MOST_BITS)) as u64)
    }
}

/// The ways to choose `chosen` of `count`, or at least 2⁵¹² if there are more.
fn binomial(count: usize, chosen: usize) -> f64 {
    let factors = 0..chosen.min(count.saturating_sub(chosen)).min(512);
    factors.fold(1.0, |ways, index| {
        ways * (count - index) as f64 / (index + 1) as f64
    })
}

/// A float's bits are about its logarithm. Unlike `log2`, they are the same on every machine.
pub(crate) fn rough_log2(value: f64) -> f64 {
    value.to_bits() as f64 * f64::EPSILON - 1023.0
}

fn rough_exp2(bits: f64) -> f64 {
    f64::from_bits(((bits + 1023.0) / f64::EPSILON) as u64)
}
