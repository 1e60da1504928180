//! The depth-first search, written once for both ways to work on many nodes together.

use super::partners::Pairing;
use super::screen::Screen;
use super::{Node, Question};
use crate::Task;
use crate::driver::Slice;
use crate::mask::Mask;

/// Stranded components are rare in most networks, so the search looks for them only this often,
/// until a look pays.
const BATCHES_BETWEEN_LOOKS: u32 = 32;

/// More complete nodes than this in one batch are worth a look for stranded components first.
const MOST_SCREENED_SINGLY: usize = 16;

/// Nodes that wait, in depth-first order. The last is the first to be explored.
pub(super) trait Waiting: Sized {
    fn len(&self) -> usize;

    /// Cuts the stack into parts, in the order in which to explore them.
    fn split(self) -> Vec<Node>;
}

/// Where to cut a stack of `len` nodes, from the top down. The deeper a node lies, the larger its
/// subtree, so the parts shrink towards the bottom, where one has `smallest` nodes.
pub(super) fn parts(len: usize, smallest: usize) -> Vec<std::ops::Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    while start < len {
        let end = len.min(smallest + 2 * start);
        parts.push(start..end);
        start = end;
    }
    parts.reverse();
    parts
}

/// Nodes that are taken from the top of a stack, one in each lane, and expanded together.
/// A set of lanes takes `WORDS` words.
pub(super) trait Batch<'a, const WORDS: usize> {
    type Stack: Waiting;

    /// The most nodes in a batch.
    const LANES: usize;

    /// How many nodes of cost 1 are charged as one node of the budget.
    const NODES_PER_CHARGE: u64;

    fn new(question: &'a Question<'a>) -> Self;

    /// A stack of the node with every component open, unless that plainly holds no solution.
    fn root(question: &Question) -> Self::Stack;

    /// Takes the top nodes of `stack`, and returns how many.
    fn pop(&mut self, stack: &mut Self::Stack) -> usize;

    /// What one of these nodes costs, so that a budget means about the same time in any network.
    fn node_cost(&self) -> u64;

    /// The tasks that one lane still needs.
    fn need(&self, lane: usize) -> usize;

    /// The lanes that need no more tasks, among others that hold no node.
    fn complete(&self) -> Mask<WORDS>;

    /// The side and number of each component that one lane has chosen.
    fn chosen(&self, lane: usize) -> impl Iterator<Item = (usize, usize)>;

    /// Those of `lanes` in which a chosen component has no neighbour to itself, and so no partner.
    fn stranded(&mut self, lanes: Mask<WORDS>) -> Mask<WORDS>;

    /// Branches in `lanes`, which must each need a task. Returns the lanes whose child survives:
    /// the one that leaves the picked component out, and the one that chooses it.
    fn expand(&mut self, lanes: Mask<WORDS>) -> [Mask<WORDS>; 2];

    /// Pushes the given children of the last [`Batch::expand`], lane by lane.
    fn push(&mut self, kept: [Mask<WORDS>; 2], stack: &mut Self::Stack);

    /// Does the work of [`Batch::push`] and [`Batch::pop`]. Some node must be kept or waiting.
    fn advance(&mut self, kept: [Mask<WORDS>; 2], stack: &mut Self::Stack) -> usize {
        self.push(kept, stack);
        self.pop(stack)
    }

    /// A batch that is nearly empty takes nearly as long as a full one, so it counts as this many nodes.
    const FEWEST_CHARGED: usize = Self::LANES / 4;
}

/// Explores the nodes of `stack`, and pauses soon after `limit`.
pub(super) fn explore<'a, B: Batch<'a, WORDS>, const WORDS: usize>(
    question: &'a Question<'a>,
    mut stack: B::Stack,
    limit: u64,
) -> Slice<Node, Vec<Task>> {
    let mut batch = B::new(question);
    let (mut nodes, mut batches_until_look) = (0, BATCHES_BETWEEN_LOOKS / 4);
    let (mut rest, mut screen) = (Vec::new(), Screen::default());
    let mut count = batch.pop(&mut stack);
    loop {
        nodes += count.max(B::FEWEST_CHARGED) as u64 * batch.node_cost() / B::NODES_PER_CHARGE;
        let mut alive = Mask::below(count);
        let complete = batch.complete() & alive;
        batches_until_look -= 1;
        if batches_until_look == 0 {
            let stranded = batch.stranded(alive);
            let paid = 17 * stranded.len() > count;
            batches_until_look = if paid { 1 } else { BATCHES_BETWEEN_LOOKS };
            alive -= stranded;
        } else if complete.len() > MOST_SCREENED_SINGLY {
            alive -= batch.stranded(complete);
            batches_until_look = 1;
        }
        for lane in complete & alive {
            if let Some([inputs, outputs]) = question.rows()
                && !screen.passes([inputs, outputs], batch.chosen(lane), &mut nodes)
            {
                continue;
            }
            let pairing = Pairing::of(batch.chosen(lane));
            let paired = pairing.explore(question.network, limit.saturating_sub(nodes));
            nodes += paired.nodes;
            if paired.found.is_some() {
                return Slice {
                    nodes,
                    found: paired.found,
                    rest: Vec::new(),
                };
            }
            rest.extend(paired.rest.into_iter().map(Node::Pairing));
        }
        let children = batch.expand(alive - complete);
        if nodes >= limit || stack.len() == 0 && (children[0] | children[1]).is_empty() {
            batch.push(children, &mut stack);
            break;
        }
        count = batch.advance(children, &mut stack);
    }
    rest.extend(stack.split());
    Slice {
        nodes,
        found: None,
        rest,
    }
}
