//! What each search costs: the price of its nodes, and a guess at their number from a piece's shape.
//!
//! Costs are in *budget nodes*, each about the time of one two-mask node of a small network. The
//! guesses are fitted to regular networks. They only order the searches and size the first attempt;
//! any choice that matters is made from a sample of the tree.

use super::piece::Piece;
use super::search::Search;
use crate::two_mask::{SLICED_NODES_PER_CHARGE, prices_pay};
use crate::{Kernel, Monitor, Network};

/// The budget nodes in one node of the general search. A budget for that kernel counts its nodes.
pub(super) const GENERAL_PRICE: u64 = 32;

/// The moves of local search that take as long as a budget node.
const MOVES_PER_NODE: f64 = 15.0;

/// The work of the shrinking rules that takes as long as a budget node.
pub(super) const WORK_PER_NODE: u64 = 32;

/// The guess for a search whose tree cannot be told from the shape.
const NO_GUESS: f64 = 62.0;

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
    pub(super) fn width(self) -> f64 {
        (self.inputs + self.outputs) as f64 / 2.0
    }

    /// The mean number of tasks at a component.
    pub(super) fn degree(self) -> f64 {
        self.tasks as f64 / self.width()
    }

    /// The budget nodes that take as long as `sweeps` sweeps of local search.
    pub(super) fn local_nodes(self, sweeps: u32) -> u64 {
        let width = self.width();
        let moves = 3e4f64.min(8.0 * width * width) + width * self.degree().min(100.0);
        (f64::from(sweeps) * moves / MOVES_PER_NODE) as u64
    }

    /// The budget nodes of a proof that are worth one sweep of local search beforehand.
    pub(super) fn sweep_nodes(self) -> u64 {
        let width = self.width() as u64;
        // Past one word, a sweep's time also follows the number of tasks.
        let wide_tasks = if width > 64 { self.tasks as u64 } else { 0 };
        (width * width).max(8 * wide_tasks).max(1000)
    }
}

impl Search {
    /// The budget nodes for one node of this search.
    pub(super) fn price(self, piece: &Piece, monitor: &Monitor) -> u64 {
        match self {
            Search::TwoMask | Search::SmallTwoMask | Search::ShortSide => 1,
            Search::Relaxation => 1 + piece.len() as u64 / 3,
            Search::GraphRelaxation => 1 + piece.cliques(monitor).size() as u64 / 3,
            Search::General(_) if piece.network().is_none() => GENERAL_PRICE,
            // An interference graph that could not be shrunk has wide masks and many cliques.
            Search::General(_) => GENERAL_PRICE * (1 + piece.len() as u64 / 256),
        }
    }

    /// The budget nodes that it takes to prepare this search and sample its tree.
    pub(super) fn sampling_nodes(self, piece: &Piece) -> u64 {
        let size = piece.len() as u64;
        match self {
            Search::TwoMask | Search::SmallTwoMask => 1 << 16,
            Search::ShortSide => 16 * size,
            Search::Relaxation => 1024 * size,
            Search::GraphRelaxation => 512 * size + 4 * size * size,
            Search::General(_) => 64 * size + size * size / 8,
        }
    }

    /// Whether a sample soon shows a hopeless tree for what it is.
    pub(super) fn is_sampled_at_once(self) -> bool {
        matches!(self, Search::TwoMask | Search::ShortSide)
    }

    /// Whether `kernel` allows this search on a network.
    pub(super) fn belongs_to(self, kernel: Kernel) -> bool {
        match kernel {
            Kernel::Auto => true,
            Kernel::Network => !self.takes_graphs() && self != Search::Relaxation,
            Kernel::Graph => self.takes_graphs(),
        }
    }

    /// A guess at the budget nodes that this search takes to refute `size` tasks.
    pub(super) fn guess(self, shape: Shape, size: usize) -> u64 {
        let (width, degree) = (shape.width(), shape.degree());
        let bits = match self {
            Search::TwoMask | Search::SmallTwoMask => {
                let choices = binomial(shape.inputs, size) * binomial(shape.outputs, size);
                let is_priced = prices_pay(shape.inputs, shape.outputs, shape.tasks);
                let saved = match self {
                    _ if is_priced => {
                        let sparseness = (width / degree.max(4.0) - 5.0).max(0.0);
                        0.42 * (degree - 3.0).clamp(0.0, 1.0) * sparseness
                    }
                    Search::TwoMask => rough_log2(SLICED_NODES_PER_CHARGE as f64),
                    _ => 0.0,
                };
                0.9 + 0.2 * rough_log2(choices) - 3.0 * (4.0 - degree).max(0.0) - saved
            }
            // Even its smallest trees take a few rounds.
            Search::Relaxation => (3.0 + width * (0.48 - 0.78 / degree)).max(14.0),
            Search::ShortSide | Search::General(_) | Search::GraphRelaxation => NO_GUESS,
        };
        rough_exp2(bits.clamp(0.0, NO_GUESS)) as u64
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
pub(super) fn rough_log2(value: f64) -> f64 {
    value.to_bits() as f64 * f64::EPSILON - 1023.0
}

fn rough_exp2(bits: f64) -> f64 {
    f64::from_bits(((bits + 1023.0) / f64::EPSILON) as u64)
}
