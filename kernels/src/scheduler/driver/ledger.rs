//! Charges slices to the budget in depth-first order, whatever order they finish in.

use super::Outcome;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

/// An entry's place: its rank among the parts left by each earlier pause. Sorts depth first.
pub(super) type Path = Vec<u32>;

/// The subtrees to keep waiting for each running slice. Most are small.
const RESERVE: usize = 8;

/// One thread leaves up to about this many subtrees waiting, each far larger than the one before.
const WAITING_BEHIND_ONE_THREAD: usize = 32;

/// A stretch of a search, in depth-first order. A list of parts is what a slice leaves, what one
/// rank lends to another, what comes back, and what a checkpoint keeps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Part<Node, Found> {
    /// A subtree that is still to be explored.
    Open(Node),
    /// So many nodes were explored, up to the first find among them.
    Done(u64, Option<Found>),
}

enum Entry<Node, Found> {
    Waiting(Node),
    /// A thread has a copy. This one is for checkpoints.
    Running(Node),
    /// Another rank has it, and has so far given up this many of its ends.
    Lent(u32),
    Done(u64, Option<Found>),
}

/// All of one search. Finished neighbours are joined, so the first entry holds what is charged.
pub(super) struct Ledger<Node, Found> {
    /// The most nodes that may be charged. The next turn of the search raises it.
    pub limit: u64,
    entries: BTreeMap<Path, Entry<Node, Found>>,
    pub waiting: usize,
    pub running: usize,
    pub lent: usize,
    /// The nodes of all finished slices, charged or not.
    pub explored: u64,
}

impl<Node: Clone, Found: Clone> Ledger<Node, Found> {
    pub fn new(limit: u64, parts: impl IntoIterator<Item = Part<Node, Found>>) -> Self {
        let mut ledger = Ledger {
            limit,
            entries: BTreeMap::new(),
            waiting: 0,
            running: 0,
            lent: 0,
            explored: 0,
        };
        ledger.record(&[], parts);
        ledger
    }

    /// The nodes, and any find, that come before the first unfinished subtree.
    fn charged(&self) -> (u64, Option<&Found>) {
        match self.entries.values().next() {
            Some(Entry::Done(nodes, found)) => (*nodes, found.as_ref()),
            _ => (0, None),
        }
    }

    /// Whether no unfinished subtree can change the outcome.
    pub fn is_settled(&self) -> bool {
        let (nodes, found) = self.charged();
        nodes > self.limit || found.is_some() || self.waiting + self.running + self.lent == 0
    }

    /// The outcome, and the nodes to charge. Threads leave an unsettled ledger only if cancelled.
    pub fn outcome(&self) -> (Outcome<Found>, u64) {
        let (nodes, found) = self.charged();
        let outcome = match found {
            _ if !self.is_settled() => Outcome::Cancelled,
            _ if nodes > self.limit => Outcome::Exhausted,
            Some(found) => Outcome::Found(found.clone()),
            None => Outcome::Refuted,
        };
        (outcome, nodes)
    }

    /// The leftmost waiting subtree, so that little work is wasted when something is found or the
    /// budget ends. But the rightmost is the largest, and only its first slice yields more subtrees,
    /// so it goes ahead when those that wait would not keep the other threads busy meanwhile.
    pub fn take_next(&mut self) -> Option<(Path, Node)> {
        if self.is_settled() {
            return None;
        }
        let mut waiting = (self.entries.iter_mut()).filter_map(|(path, entry)| match entry {
            Entry::Waiting(_) => Some((path, entry)),
            _ => None,
        });
        let (path, entry) = match self.waiting <= RESERVE * self.running {
            true => waiting.next_back(),
            false => waiting.next(),
        }?;
        let Entry::Waiting(node) = std::mem::replace(entry, Entry::Lent(0)) else {
            unreachable!("it was waiting");
        };
        *entry = Entry::Running(node.clone());
        (self.waiting, self.running) = (self.waiting - 1, self.running + 1);
        Some((path.clone(), node))
    }

    /// Puts `parts` in the place of the running or lent entry at `path`.
    pub fn record(&mut self, path: &[u32], parts: impl IntoIterator<Item = Part<Node, Found>>) {
        self.remove(path);
        for (part, rank) in parts.into_iter().zip(0..) {
            let path = [path, &[rank]].concat();
            match part {
                Part::Open(node) => {
                    self.waiting += 1;
                    self.entries.insert(path, Entry::Waiting(node));
                }
                Part::Done(nodes, found) => {
                    self.explored = self.explored.saturating_add(nodes);
                    self.entries.insert(path, Entry::Done(nodes, found));
                }
            }
        }
        self.join_finished(path);
    }

    /// Joins the finished neighbours among the entries below `path` and the one on either side.
    fn join_finished(&mut self, path: &[u32]) {
        let before = self
            .entries
            .range::<[u32], _>((Unbounded, Excluded(path)))
            .next_back();
        let from = before.map_or(path, |(path, _)| path).to_vec();
        let mut joined = Vec::new();
        let mut previous: Option<(&mut u64, &mut Option<Found>)> = None;
        for (place, entry) in self.entries.range_mut(from..) {
            match (&mut previous, entry) {
                (Some((sum, first)), Entry::Done(nodes, found)) => {
                    if first.is_none() {
                        (**sum, **first) = (sum.saturating_add(*nodes), found.take());
                    }
                    joined.push(place.clone());
                }
                (None, Entry::Done(nodes, found)) => previous = Some((nodes, found)),
                _ if place[..] > *path && !place.starts_with(path) => break,
                _ => previous = None,
            }
        }
        joined
            .iter()
            .for_each(|place| drop(self.entries.remove(place)));
    }

    fn remove(&mut self, path: &[u32]) -> Option<Entry<Node, Found>> {
        let entry = self.entries.remove(path)?;
        match entry {
            Entry::Waiting(_) => self.waiting -= 1,
            Entry::Running(_) => self.running -= 1,
            Entry::Lent(_) => self.lent -= 1,
            Entry::Done(nodes, _) => self.explored = self.explored.saturating_sub(nodes),
        }
        Some(entry)
    }

    /// The whole search, or `None` while any of it is lent.
    pub fn parts(&self) -> Option<Vec<Part<Node, Found>>> {
        self.entries.values().map(Entry::part).collect()
    }

    /// Lends the last waiting subtrees. What comes back is to be recorded at the returned path.
    pub fn lend(&mut self) -> Option<(Path, Vec<Part<Node, Found>>)> {
        let is_waiting = |(_, entry): &(_, &Entry<_, _>)| matches!(entry, Entry::Waiting(_));
        let last = self.entries.iter().rfind(is_waiting)?.0.clone();
        let (path, parts) = self.take_up_to(last)?;
        self.mark_lent(path.clone());
        Some((path, parts))
    }

    /// Gives up the end of a search that is itself borrowed, so that the rest stays in one piece.
    pub fn split_off(&mut self) -> Option<Vec<Part<Node, Found>>> {
        let last = self.entries.keys().next_back()?.clone();
        Some(self.take_up_to(last)?.1)
    }

    /// Makes a place for the end that the borrower of `loan` has given up, and marks it as lent.
    pub fn place_end_of(&mut self, loan: &[u32]) -> Path {
        let Some(Entry::Lent(ends)) = self.entries.get_mut(loan) else {
            panic!("a loan is split only before it comes back");
        };
        // After all that the borrower may return, and before the ends that it gave up earlier.
        let path = [loan, &[u32::MAX - *ends]].concat();
        *ends += 1;
        self.mark_lent(path.clone());
        path
    }

    fn mark_lent(&mut self, path: Path) {
        self.entries.insert(path, Entry::Lent(0));
        self.lent += 1;
    }

    /// Removes a stretch that ends at `last` and holds roughly half of the waiting work.
    fn take_up_to(&mut self, last: Path) -> Option<(Path, Vec<Part<Node, Found>>)> {
        if self.waiting + self.running < 2 || self.is_settled() {
            return None;
        }
        let wanted = (self.waiting.saturating_sub(WAITING_BEHIND_ONE_THREAD) / 2).max(1);
        let backwards = self.entries.range::<Path, _>(..=&last).rev();
        let free =
            backwards.take_while(|(_, entry)| matches!(entry, Entry::Waiting(_) | Entry::Done(..)));
        let waiting = free.filter(|(_, entry)| matches!(entry, Entry::Waiting(_)));
        let first = waiting.take(wanted).last()?.0.clone();
        let paths = self.entries.range::<Path, _>(&first..=&last);
        let paths: Vec<Path> = paths.map(|(path, _)| path.clone()).collect();
        let parts = paths.iter().map(|path| self.remove(path)?.part());
        Some((first, parts.collect::<Option<_>>()?))
    }
}

impl<Node: Clone, Found: Clone> Entry<Node, Found> {
    fn part(&self) -> Option<Part<Node, Found>> {
        match self {
            Entry::Waiting(node) | Entry::Running(node) => Some(Part::Open(node.clone())),
            Entry::Done(nodes, found) => Some(Part::Done(*nodes, found.clone())),
            Entry::Lent(_) => None,
        }
    }
}
