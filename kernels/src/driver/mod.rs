//! The work-stealing driver that both exact kernels share.
//!
//! A kernel is a sequential depth-first search that can pause. The driver runs it in short slices,
//! on any rayon thread that is idle, and charges the slices in depth-first order. The outcome is
//! therefore the one that a single thread would reach.

mod estimate;
mod ledger;

pub(crate) use estimate::estimate_nodes;

use crate::{Monitor, Progress};
use ledger::Ledger;
use serde::{Serialize, de::DeserializeOwned};
use std::sync::Mutex;

/// A search tree whose shape does not depend on the order in which it is explored.
pub trait Tree: Sync {
    /// All that is needed to explore one subtree, on any thread.
    type Node: Send + Serialize + DeserializeOwned;
    /// What the search looks for.
    type Found: Send + Serialize + DeserializeOwned;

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
    if budget.left() == 0 {
        return Outcome::Exhausted;
    }
    let slice_nodes = tree.slice_nodes().min(budget.left());
    let mut ledger = Ledger::new(*budget);
    ledger.record(Vec::new(), tree.explore(root, slice_nodes));
    // Most trees end within their first slice, and should not pay for sharing.
    if !ledger.is_settled() {
        let crew = Crew {
            tree,
            slice_nodes,
            expected,
            monitor,
            state: Mutex::new(Shared { ledger, workers: 1 }),
        };
        rayon::in_place_scope(|scope| crew.work(scope));
        ledger = crew
            .state
            .into_inner()
            .expect("a panic would have left the scope")
            .ledger;
    }
    let outcome;
    (outcome, *budget) = ledger.close();
    outcome
}

/// The threads at work on one tree.
struct Crew<'a, T: Tree> {
    tree: &'a T,
    slice_nodes: u64,
    expected: u64,
    monitor: &'a Monitor,
    state: Mutex<Shared<T>>,
}

struct Shared<T: Tree> {
    ledger: Ledger<T::Node, T::Found>,
    /// The workers that are running or waiting to be stolen.
    workers: usize,
}

impl<T: Tree> Crew<'_, T> {
    /// Explores waiting subtrees until none waits.
    fn work<'scope>(&'scope self, scope: &rayon::Scope<'scope>) {
        let threads = rayon::current_num_threads();
        let mut finished = None;
        loop {
            let Ok(mut state) = self.state.lock() else {
                return;
            };
            let Shared { ledger, workers } = &mut *state;
            if let Some((path, slice)) = finished.take() {
                ledger.record(path, slice);
            }
            let next = if self.monitor.is_cancelled() {
                None
            } else {
                ledger.take_next()
            };
            let Some((path, node)) = next else {
                *workers -= 1;
                return;
            };
            let recruits = ledger.waiting().min(threads.saturating_sub(*workers));
            *workers += recruits;
            let done = ledger.explored() as f64;
            drop(state);
            if self.expected > 0 {
                // An estimate may be too low, and some time is always left.
                let fraction = done / (self.expected as f64).max(1.05 * done);
                self.monitor.report(Progress {
                    stage: "searching",
                    fraction,
                    count: None,
                });
            }
            (0..recruits).for_each(|_| scope.spawn(|scope| self.work(scope)));
            finished = Some((path, self.tree.explore(node, self.slice_nodes)));
        }
    }
}
