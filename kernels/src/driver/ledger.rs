//! Charges slices to the budget in depth-first order, whatever order they finish in.

use super::{Budget, Outcome, Slice};
use std::collections::BTreeMap;

/// A slice's place: its rank among the subtrees left by each earlier pause. Sorts depth first.
pub(super) type Path = Vec<u32>;

/// The subtrees to keep waiting for each running slice. Most are small.
const RESERVE: usize = 8;

/// The slices of one search that are not yet charged.
pub(super) struct Ledger<Node, Found> {
    budget: Budget,
    waiting: BTreeMap<Path, Node>,
    /// Slices that are running (`None`), or that finished ahead of their turn.
    started: BTreeMap<Path, Option<(u64, Option<Found>)>>,
    running: usize,
    explored: u64,
    outcome: Option<Outcome<Found>>,
}

impl<Node, Found> Ledger<Node, Found> {
    pub fn new(budget: Budget) -> Self {
        Ledger {
            budget,
            waiting: BTreeMap::new(),
            started: BTreeMap::new(),
            running: 0,
            explored: 0,
            outcome: None,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.outcome.is_some()
    }

    /// The nodes of all finished slices, charged or not.
    pub fn explored(&self) -> u64 {
        self.explored
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// The leftmost waiting subtree, so that little work is wasted when something is found or the
    /// budget ends. But the rightmost is the largest, and only its first slice yields more subtrees,
    /// so it goes ahead when those that wait would not keep the other threads busy meanwhile.
    pub fn take_next(&mut self) -> Option<(Path, Node)> {
        if self.is_settled() {
            return None;
        }
        let (path, node) = if self.waiting.len() <= RESERVE * self.running {
            self.waiting.pop_last()
        } else {
            self.waiting.pop_first()
        }?;
        self.running += 1;
        self.started.insert(path.clone(), None);
        Some((path, node))
    }

    /// Enters a finished slice, and charges every slice whose turn has come.
    pub fn record(&mut self, path: Path, slice: Slice<Node, Found>) {
        if self.is_settled() {
            return;
        }
        self.explored = self.explored.saturating_add(slice.nodes);
        for (node, rank) in slice.rest.into_iter().zip(0..) {
            self.waiting.insert([&path[..], &[rank]].concat(), node);
        }
        let entry = self.started.insert(path, Some((slice.nodes, slice.found)));
        self.running -= usize::from(entry.is_some());
        self.outcome = self.settle();
    }

    fn settle(&mut self) -> Option<Outcome<Found>> {
        while let Some(mut first) = self.started.first_entry() {
            if self
                .waiting
                .first_key_value()
                .is_some_and(|(waiting, _)| waiting < first.key())
            {
                return None;
            }
            let (nodes, found) = first.get_mut().take()?;
            first.remove();
            if !self.budget.charge(nodes) {
                return Some(Outcome::Exhausted);
            }
            if let Some(found) = found {
                return Some(Outcome::Found(found));
            }
        }
        self.waiting.is_empty().then_some(Outcome::Refuted)
    }

    /// The outcome and the budget that is left. Workers leave an unsettled ledger only if cancelled.
    pub fn close(self) -> (Outcome<Found>, Budget) {
        (self.outcome.unwrap_or(Outcome::Cancelled), self.budget)
    }
}
