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
#[cfg(test)]
mod tests;

pub(crate) use estimate::estimate_nodes;
pub use journal::Journal;
pub(crate) use journal::remember;
pub use peer::{Peer, PeerMessage};

use crate::{Monitor, Query};
use journal::Listed;
use ledger::{Ledger, Part};
use open::{AnySearch, Open};
use serde::{Serialize, de::DeserializeOwned};
use std::sync::Arc;
use std::time::Instant;

/// A search tree whose shape does not depend on the order in which it is explored.
pub trait Tree: Sync {
    /// All that is needed to explore one subtree, on any thread or rank.
    type Node: Clone + Send + Serialize + DeserializeOwned + 'static;
    /// What the search looks for.
    type Found: Clone + Send + Serialize + DeserializeOwned + 'static;

    /// The nodes in a slice: enough to take a few milliseconds.
    fn slice_nodes(&self) -> u64;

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

impl<Node, Found> Slice<Node, Found> {
    /// A slice that could neither finish nor pause. It exhausts any budget.
    pub fn abandoned() -> Self {
        Slice {
            nodes: u64::MAX,
            found: None,
            rest: Vec::new(),
        }
    }
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<Found> {
    /// The first find in depth-first order.
    Found(Found),
    /// The whole tree holds nothing.
    Refuted,
    /// The budget ran out.
    Exhausted,
    /// The search was cancelled.
    Cancelled,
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
        // Keeps even an unlimited budget below the cost of an abandoned slice.
        let limit = limit.min(u64::MAX - 1);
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

/// Searches `tree` below `root`, sharing the work with idle threads of the current rayon pool.
/// Progress is reported against the `expected` nodes, unless that is 0.
pub fn search<T: Tree>(
    tree: &T,
    root: T::Node,
    expected: u64,
    budget: &mut Budget,
    monitor: &Monitor,
) -> Outcome<T::Found> {
    search_as(None, tree, root, expected, budget, monitor)
}

/// How a search is known outside its own run.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a, 'q> {
    /// A [`fingerprint`] of all that decides its tree and its root.
    pub key: &'a (dyn Fn() -> u128 + Sync),
    /// What another rank can build the same tree from, if there is such a thing.
    pub query: Option<&'a Query<'q>>,
}

/// The same as [`search`]. With a `name`, the monitor's [`Journal`] can also resume it and lend it.
pub(crate) fn search_as<T: Tree>(
    name: Option<Name>,
    tree: &T,
    root: T::Node,
    expected: u64,
    budget: &mut Budget,
    monitor: &Monitor,
) -> Outcome<T::Found> {
    let limit = budget.left();
    if limit == 0 {
        return Outcome::Exhausted;
    }
    let slice_nodes = tree.slice_nodes().min(limit);
    let journal = monitor.journal().map(|journal| (journal, Instant::now()));
    let journal = journal.filter(|_| name.is_some());
    let key = || fingerprint(&(name.map(|name| (name.key)()), limit, slice_nodes));
    let ledger = match journal.and_then(|(journal, _)| journal.recall::<Vec<_>>(key)) {
        Some(parts) => Ledger::new(limit, parts),
        None => Ledger::new(limit, tree.explore(root, slice_nodes).into_parts()),
    };
    let finish = |(outcome, nodes): (Outcome<T::Found>, u64), budget: &mut Budget| {
        if let Some((journal, start)) = journal.filter(|_| !monitor.is_cancelled()) {
            let found = match &outcome {
                Outcome::Found(found) => Some(found),
                _ => None,
            };
            let parts: &[Part<(), _>] = &[Part::Done(nodes, found)];
            journal.keep(start, key, nodes.min(limit), &parts);
        }
        budget.charge(nodes);
        outcome
    };
    // Most trees end within their first slice, and should not pay for sharing.
    if ledger.is_settled() || monitor.is_cancelled() {
        return finish(ledger.outcome(), budget);
    }
    let open = Arc::new(Open::new(ledger, expected));
    let search: Arc<dyn AnySearch> = open.clone();
    if let Some((journal, _)) = journal {
        let query = name.and_then(|name| name.query).filter(|_| journal.lends());
        journal.list(Listed {
            key: key(),
            search: search.clone(),
            limit,
            query: query.map(|query| encode(query).into()),
        });
    }
    open.explore(tree, monitor);
    // A cancelled search stays listed, for the last checkpoint.
    if let Some((journal, _)) = journal.filter(|_| !monitor.is_cancelled()) {
        journal.unlist(&search);
    }
    let outcome = open.state().ledger.outcome();
    finish(outcome, budget)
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
