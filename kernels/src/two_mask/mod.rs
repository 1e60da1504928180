//! The network kernel: does a network have `size` independent tasks?
//!
//! A search node is two masks, the open inputs and the open outputs, and the number of tasks still
//! needed. It branches on a component, not a task: either the component is left out, or it is chosen
//! and all its neighbours close, with its partner among them left undecided.
//!
//! Nodes are bit-sliced: bit `i` of every word belongs to node `i` of a batch of 256. All the
//! arithmetic is then Boolean logic without branches, and its cost follows the number of edges, with
//! no step at any mask width.

mod batch;
mod branch;
mod estimate;
mod expand;
mod number;
mod partners;
mod prune;
mod scope;
mod small;
mod stack;
mod tally;
#[cfg(test)]
mod tests;

use crate::driver::{Slice, Tree};
use crate::simd::Level;
use crate::{Monitor, Network, Task};
use batch::Batch;
use partners::{Pairing, Unfinished};
use scope::Scope;
pub(crate) use small::SmallSearch;
use stack::Stack;
use std::sync::OnceLock;

/// Past this many tasks, one batch would delay a cancellation, and no proof is in reach.
const MAX_TASKS: usize = 1 << 20;

/// Stranded components are rare in most networks, so the search looks for them only this often,
/// until a look pays.
const BATCHES_BETWEEN_LOOKS: u32 = 32;

/// The search tree for one network and one size.
pub(crate) struct Question<'a> {
    network: &'a Network,
    /// The gaps of a network that has more tasks than gaps.
    complement: Option<Network>,
    size: usize,
    level: Level,
    /// The most nodes that a slice may reach by pairing, which cannot pause.
    pairing_limit: u64,
    monitor: &'a Monitor,
    whole: OnceLock<Scope>,
}

impl<'a> Question<'a> {
    /// Whether the kernel takes a network of this size.
    pub fn fits(network: &Network) -> bool {
        network.task_count() <= MAX_TASKS
            && network
                .sides()
                .iter()
                .all(|side| side.len() <= expand::MAX_SIDE)
    }

    /// The question whether `network`, which must fit, has `size` independent tasks. A search of
    /// it may have a budget of at most `budget` nodes.
    pub fn new(
        network: &'a Network,
        size: usize,
        level: Level,
        budget: u64,
        monitor: &'a Monitor,
    ) -> Self {
        assert!(Question::fits(network));
        let places = network.inputs().len() * network.outputs().len();
        Question {
            network,
            complement: (2 * network.task_count() > places).then(|| network.complement()),
            size,
            level,
            pairing_limit: budget,
            monitor,
            whole: OnceLock::new(),
        }
    }

    /// The node with every component open.
    pub fn root(&self) -> Stack {
        // Later nodes are pruned before they are stacked; the root must meet the same condition.
        let is_possible = self
            .network
            .sides()
            .iter()
            .all(|side| side.len() >= self.size);
        let count = self.component_count();
        let need = (0..self.node_bits() - 2 * count).map(|bit| self.size >> bit & 1 == 1);
        Stack::single(
            (0..2 * count)
                .map(|place| is_possible && place < count)
                .chain(need),
        )
    }

    /// A dense network's components have so many partners that pairing them could outlast the
    /// search. Partners on one side never interfere, so it branches only on its shorter side.
    fn only_side(&self) -> Option<usize> {
        let [inputs, outputs] = self.network.sides();
        self.complement
            .is_some()
            .then_some(usize::from(outputs.len() < inputs.len()))
    }

    fn component_count(&self) -> usize {
        self.network.inputs().len() + self.network.outputs().len()
    }

    fn node_bits(&self) -> usize {
        2 * self.component_count() + (usize::BITS - self.size.leading_zeros()) as usize
    }

    fn whole(&self) -> &Scope {
        self.whole.get_or_init(|| Scope::whole(self.network))
    }
}

impl Tree for Question<'_> {
    type Node = Stack;
    type Found = Vec<Task>;

    fn slice_nodes(&self) -> u64 {
        1 << 18
    }

    fn explore(&self, mut stack: Stack, limit: u64) -> Slice<Stack, Vec<Task>> {
        let mut batch = Batch::new(self);
        let (mut nodes, mut batches_until_look) = (0, BATCHES_BETWEEN_LOOKS / 4);
        while stack.len() > 0 && nodes < limit {
            nodes += batch.pop(&mut stack);
            batches_until_look -= 1;
            if batches_until_look == 0 || !batch.complete().is_empty() {
                let paid = 16 * batch.drop_stranded() > batch.alive.len();
                batches_until_look = if paid { 1 } else { BATCHES_BETWEEN_LOOKS };
            }
            let complete = batch.complete();
            for lane in complete {
                match Pairing::solve(
                    self.network,
                    batch.chosen(lane),
                    self.pairing_limit.saturating_sub(nodes),
                    self.monitor,
                ) {
                    Ok((None, spent)) => nodes = nodes.saturating_add(spent),
                    Ok((found, spent)) => {
                        return Slice {
                            nodes: nodes.saturating_add(spent),
                            found,
                            rest: Vec::new(),
                        };
                    }
                    Err(Unfinished) => return Slice::abandoned(),
                }
            }
            batch.alive -= complete;
            let children = batch.expand();
            batch.push(children, &mut stack);
        }
        Slice {
            nodes,
            found: None,
            rest: stack.split(),
        }
    }
}
