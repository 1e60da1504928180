//! The work-stealing driver that all exact searches share. docs/algorithms/driver.md explains it.
//!
//! A search is sequential and depth-first, and can pause. The driver runs it in short slices, on any
//! thread or rank that is idle, and charges the slices in depth-first order. The outcome is
//! therefore the one that a single thread would reach, however often the search is interrupted.

mod estimate;
mod journal;
mod ledger;
mod open;
mod peer;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use estimate::{Sample, sample_tree};
pub use journal::Journal;
pub(crate) use journal::remember;
pub use peer::{Peer, PeerMessage};
pub(crate) use search::{Name, Search, Turn};

use serde::{Serialize, de::DeserializeOwned};

/// A search tree whose shape does not depend on the order in which it is explored.
pub trait Tree: Sync {
    /// All that is needed to explore one subtree, on any thread or rank.
    type Node: Clone + Send + Serialize + DeserializeOwned + 'static;
    /// What the search looks for.
    type Found: Clone + Send + Serialize + DeserializeOwned + 'static;

    /// The nodes in a slice: enough to take a few milliseconds.
    fn slice_nodes(&self) -> u64;

    /// A [`fingerprint`] of all that was prepared for the tree and that its nodes refer to, such as
    /// orders and cliques. A saved or lent subtree is used only in a tree with the same.
    fn layout(&self) -> u128;

    /// Explores below `node` depth first, and pauses soon after visiting `limit` nodes.
    fn explore(&self, node: Self::Node, limit: u64) -> Slice<Self::Node, Self::Found>;
}

/// The result of one [`Tree::explore`].
#[derive(Debug)]
pub struct Slice<Node, Found> {
    /// The nodes visited.
    pub nodes: u64,
    /// What was found, which ends the search.
    pub found: Option<Found>,
    /// The subtrees still to explore, in depth-first order. Empty when the subtree is finished.
    pub rest: Vec<Node>,
}

/// How a turn of a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<Found> {
    /// The first find in depth-first order.
    Found(Found),
    /// The whole tree holds nothing.
    Refuted,
    /// The nodes ran out.
    Exhausted,
    /// The search was cancelled.
    Cancelled,
}

impl<Found> Outcome<Found> {
    pub(crate) fn map<Other>(self, convert: impl FnOnce(Found) -> Other) -> Outcome<Other> {
        match self {
            Outcome::Found(found) => Outcome::Found(convert(found)),
            Outcome::Refuted => Outcome::Refuted,
            Outcome::Exhausted => Outcome::Exhausted,
            Outcome::Cancelled => Outcome::Cancelled,
        }
    }
}

/// The nodes that one solve may spend, across all its searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    limit: u64,
    spent: u64,
}

impl Budget {
    /// An unspent budget.
    pub fn new(limit: u64) -> Budget {
        Budget { limit, spent: 0 }
    }

    /// The nodes charged so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The nodes that remain.
    pub fn left(&self) -> u64 {
        self.limit - self.spent
    }

    /// Raises the limit by `nodes`.
    pub(crate) fn allow(&mut self, nodes: u64) {
        self.limit = self.limit.saturating_add(nodes);
    }

    /// Runs `work` on at most `limit` nodes of this budget, charging `price` for each node it spends.
    pub fn lend<R>(&mut self, limit: u64, price: u64, work: impl FnOnce(&mut Budget) -> R) -> R {
        let mut loan = Budget::new(limit.min(self.left()) / price);
        let result = work(&mut loan);
        self.charge(loan.spent() * price);
        result
    }

    /// Charges `nodes`, or all that is left if they do not fit. Returns whether they fit.
    pub fn charge(&mut self, nodes: u64) -> bool {
        let fits = nodes <= self.left();
        self.spent += nodes.min(self.left());
        fits
    }
}

/// A hash of `value` that is the same on every machine, and too long to collide by chance.
pub fn fingerprint(value: &impl Serialize) -> u128 {
    xxhash_rust::xxh3::xxh3_128(&encode(value))
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("all that a search holds can be serialised")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
