//! One search, from its first slice through any number of turns to its end.

use super::journal::{Journal, Listed};
use super::ledger::{Ledger, Part};
use super::open::{AnySearch, Open, Subtree};
use super::{Budget, Outcome, Tree, encode, fingerprint};
use crate::{Monitor, Query};
use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

/// A search that may be paused. The default has not begun.
#[derive(Default)]
pub(crate) struct Search {
    paused: Option<Paused>,
    /// The nodes that its earlier turns were charged.
    charged: u64,
}

struct Paused {
    open: Arc<dyn AnySearch>,
    /// What the journal files it under, if there is a journal.
    key: u128,
    start: Instant,
}

/// One stretch of a search.
pub(crate) struct Turn<'a> {
    /// The nodes that it is meant to take. Those of the first turn set the length of the slices.
    pub nodes: u64,
    /// The estimated nodes of the whole search, against which progress is reported, or 0.
    pub expected: u64,
    /// Those of `nodes` that can be paid for. A turn that this cuts short is the last.
    pub budget: &'a mut Budget,
}

/// How a search is known outside its own run.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a, 'q> {
    /// A [`fingerprint`] of what is asked.
    pub key: &'a dyn Fn() -> u128,
    /// What another rank can build the same tree from, if there is such a thing.
    pub query: Option<&'a Query<'q>>,
}

impl Search {
    /// Searches `tree` below `root` for one more turn, with the idle threads of the current rayon
    /// pool. The monitor's [`Journal`] can resume the search, and lend it.
    pub fn advance<T: Tree>(
        &mut self,
        name: Name,
        tree: &T,
        root: T::Node,
        turn: Turn,
        monitor: &Monitor,
    ) -> Outcome<T::Found> {
        if turn.budget.left() == 0 {
            return Outcome::Exhausted;
        }
        let limit = self.charged.saturating_add(turn.budget.left());
        let journal = monitor.journal();
        let paused = match self.paused.take() {
            Some(paused) => paused,
            None => {
                let slice = tree.slice_nodes().min(turn.nodes);
                let key = || fingerprint(&((name.key)(), tree.layout(), slice));
                let start = Instant::now();
                let saved = journal.and_then(|journal| journal.recall::<Vec<_>>(key));
                let may_be_cut_short = saved.is_none() && limit < slice;
                let root = Subtree::root(root, slice);
                let parts = saved.unwrap_or_else(|| root.explore(tree, limit).collect());
                let ledger = Ledger::new(limit, parts);
                let (outcome, nodes) = ledger.outcome();
                // What such a slice leaves is not what a larger budget would, so it is not kept.
                let is_cut_short = may_be_cut_short && nodes >= limit;
                // Most trees end within their first slice, and should not pay for sharing.
                let has_ended = matches!(outcome, Outcome::Found(_) | Outcome::Refuted);
                if has_ended || is_cut_short || monitor.is_cancelled() {
                    turn.budget.charge(nodes);
                    keep(monitor, start, key, (&outcome, nodes));
                    return match outcome {
                        Outcome::Cancelled if is_cut_short => Outcome::Exhausted,
                        outcome => outcome,
                    };
                }
                let open: Arc<dyn AnySearch> = Arc::new(Open::new(ledger));
                let key = journal.map_or(0, |_| key());
                if let Some(journal) = journal {
                    let query = name.query.filter(|_| journal.lends());
                    journal.list(Listed {
                        key,
                        search: open.clone(),
                        tree: query.map(|query| (encode(query).into(), tree.layout())),
                    });
                }
                Paused { open, key, start }
            }
        };
        let open: &dyn Any = &*paused.open;
        let open: &Open<T::Node, T::Found> = open.downcast_ref().expect("it is the same tree");
        open.allow(limit, turn.expected);
        open.explore(tree, monitor);
        let (outcome, nodes) = open.state().ledger.outcome();
        turn.budget.charge(nodes - self.charged);
        self.charged = nodes.min(limit);
        // A search that is paused or cancelled stays listed, for the checkpoints.
        if let Some(journal) = keep(monitor, paused.start, || paused.key, (&outcome, nodes)) {
            journal.unlist(&paused.open);
        }
        self.paused = Some(paused);
        outcome
    }
}

/// Files a search that has ended after `nodes`, and returns the journal if it did.
fn keep<'m, Found: serde::Serialize>(
    monitor: &'m Monitor,
    start: Instant,
    key: impl FnOnce() -> u128,
    (outcome, nodes): (&Outcome<Found>, u64),
) -> Option<&'m Journal> {
    let found = match outcome {
        Outcome::Found(found) => Some(found),
        Outcome::Refuted => None,
        Outcome::Exhausted | Outcome::Cancelled => return None,
    };
    let journal = monitor.journal().filter(|_| !monitor.is_cancelled())?;
    let parts: &[Part<(), _>] = &[Part::Done(nodes, found)];
    journal.keep(start, key, nodes, &parts);
    Some(journal)
}
