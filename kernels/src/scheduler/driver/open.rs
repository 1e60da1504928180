//! A search that is under way: the threads that explore it, and the handle by which checkpoints and
//! other ranks reach it.

use super::ledger::{Ledger, Part, Path};
use super::{Slice, Tree, decode, encode};
use crate::{Monitor, Progress};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::any::Any;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How often a thread that waits for lent subtrees looks for other work, and at its monitor.
const LOOK_UP: Duration = Duration::from_millis(2);

/// A node, and the length of the slice that is to explore it. Slices start short, so that a short
/// turn is kept to, and double up to the tree's own length.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Subtree<Node> {
    node: Node,
    slice: u64,
}

impl<Node> Subtree<Node> {
    pub fn root(node: Node, slice: u64) -> Self {
        Subtree { node, slice }
    }

    pub fn explore<T: Tree<Node = Node>>(
        self,
        tree: &T,
        most: u64,
    ) -> impl Iterator<Item = Part<Self, T::Found>> {
        let Slice { nodes, found, rest } = tree.explore(self.node, self.slice.min(most));
        let slice = tree.slice_nodes().min(2 * self.slice);
        let rest = (rest.into_iter()).map(move |node| Part::Open(Subtree { node, slice }));
        std::iter::once(Part::Done(nodes, found)).chain(rest)
    }
}

pub(super) struct Open<Node, Found> {
    state: Mutex<State<Node, Found>>,
    loan_came_back: Condvar,
}

pub(super) struct State<Node, Found> {
    pub ledger: Ledger<Subtree<Node>, Found>,
    /// The threads that are exploring, and the jobs that wait for a thread to do so.
    workers: usize,
    /// The estimated nodes of the whole search, or 0.
    expected: u64,
}

impl<Node, Found> State<Node, Found> {
    /// The share of the search that is done, if its size has been estimated.
    fn fraction(&self) -> Option<f64> {
        let explored = self.ledger.explored as f64;
        // An estimate may be too low, and some time is always left.
        (self.expected > 0).then(|| explored / (self.expected as f64).max(1.05 * explored))
    }
}

impl<Node: Clone + Send, Found: Clone + Send> Open<Node, Found> {
    pub fn new(ledger: Ledger<Subtree<Node>, Found>) -> Self {
        let state = State {
            ledger,
            workers: 0,
            expected: 0,
        };
        Open {
            state: Mutex::new(state),
            loan_came_back: Condvar::new(),
        }
    }

    /// Lets the search go on until it has `limit` of its `expected` nodes.
    pub fn allow(&self, limit: u64, expected: u64) {
        let mut state = self.state();
        (state.ledger.limit, state.expected) = (limit, expected);
    }

    pub fn state(&self) -> MutexGuard<'_, State<Node, Found>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Explores `tree` on the current rayon pool, until the search is settled or cancelled.
    pub fn explore(&self, tree: &impl Tree<Node = Node, Found = Found>, monitor: &Monitor) {
        loop {
            let mut state = self.state();
            if state.ledger.is_settled() || monitor.is_cancelled() {
                return;
            } else if state.ledger.waiting > 0 {
                state.workers += 1;
                drop(state);
                rayon::in_place_scope(|scope| self.work(tree, monitor, scope));
            } else {
                // Other ranks have all the rest. This one may have borrowed something meanwhile.
                drop(self.loan_came_back.wait_timeout(state, LOOK_UP));
                rayon::yield_now();
            }
        }
    }

    /// Explores waiting subtrees until none waits, and calls idle threads in to help.
    fn work<'scope, T>(
        &'scope self,
        tree: &'scope T,
        monitor: &'scope Monitor,
        scope: &rayon::Scope<'scope>,
    ) where
        T: Tree<Node = Node, Found = Found>,
    {
        let threads = rayon::current_num_threads();
        let mut state = self.state();
        while !monitor.is_cancelled()
            && let Some((path, subtree)) = state.ledger.take_next()
        {
            let helpers = state
                .ledger
                .waiting
                .min(threads.saturating_sub(state.workers));
            state.workers += helpers;
            let fraction = state.fraction();
            drop(state);
            if let Some(fraction) = fraction {
                monitor.report(Progress {
                    stage: "searching",
                    fraction,
                    count: None,
                });
            }
            (0..helpers).for_each(|_| scope.spawn(|scope| self.work(tree, monitor, scope)));
            let parts = subtree.explore(tree, u64::MAX);
            state = self.state();
            // A slice may end early when it is cancelled, and another run would not repeat that.
            if !monitor.is_cancelled() {
                state.ledger.record(&path, parts);
            }
        }
        state.workers -= 1;
    }
}

/// An [`Open`] search of any tree. Its parts go in and out as bytes.
pub(super) trait AnySearch: Any + Send + Sync {
    fn is_settled(&self) -> bool;

    /// The nodes after which its turn ends.
    fn limit(&self) -> u64;

    /// The subtrees that this process is exploring, or could.
    fn subtrees_at_hand(&self) -> usize;

    /// The nodes explored, and their share of the estimated whole.
    fn progress(&self) -> (u64, f64);

    /// The whole search, or `None` while any of it is lent.
    fn parts(&self) -> Option<Vec<u8>>;

    fn lend(&self) -> Option<(Path, Vec<u8>)>;

    fn split_off(&self) -> Option<Vec<u8>>;

    fn place_end_of(&self, loan: &[u32]) -> Path;

    fn take_back(&self, loan: &[u32], parts: &[u8]);
}

impl<Node, Found> AnySearch for Open<Node, Found>
where
    Node: Clone + Send + Serialize + DeserializeOwned + 'static,
    Found: Clone + Send + Serialize + DeserializeOwned + 'static,
{
    fn is_settled(&self) -> bool {
        self.state().ledger.is_settled()
    }

    fn limit(&self) -> u64 {
        self.state().ledger.limit
    }

    fn subtrees_at_hand(&self) -> usize {
        let ledger = &self.state().ledger;
        ledger.waiting + ledger.running
    }

    fn progress(&self) -> (u64, f64) {
        let state = self.state();
        (state.ledger.explored, state.fraction().unwrap_or(0.0))
    }

    fn parts(&self) -> Option<Vec<u8>> {
        let parts = self.state().ledger.parts()?;
        Some(encode(&parts))
    }

    fn lend(&self) -> Option<(Path, Vec<u8>)> {
        let (path, parts) = self.state().ledger.lend()?;
        Some((path, encode(&parts)))
    }

    fn split_off(&self) -> Option<Vec<u8>> {
        let parts = self.state().ledger.split_off()?;
        Some(encode(&parts))
    }

    fn place_end_of(&self, loan: &[u32]) -> Path {
        self.state().ledger.place_end_of(loan)
    }

    fn take_back(&self, loan: &[u32], parts: &[u8]) {
        let parts: Vec<Part<Subtree<Node>, Found>> =
            decode(parts).expect("every rank runs the same release");
        self.state().ledger.record(loan, parts);
        self.loan_came_back.notify_all();
    }
}
