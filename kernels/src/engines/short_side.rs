//! The search for a network with one short side.
//!
//! It branches only on the short side. A set of those components is independent when each has a
//! partner that no other touches, and each possible partner is one word: the components it touches.

use crate::driver::{Slice, Tree, fingerprint};
use crate::{Network, Task};

/// The partners that are looked at in about the time that the rest of a node takes.
pub(crate) const PARTNERS_PER_NODE: u64 = 32;

/// Whether one side of `network` fits a word.
pub(crate) fn fits(network: &Network) -> bool {
    network.sides().iter().any(|side| side.len() <= 64)
}

/// The tree of "are there `size` independent tasks?".
pub(crate) struct Question {
    /// The short side: 0 for the inputs.
    short: usize,
    partners: Vec<u64>,
    size: u32,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Node {
    chosen: u64,
    open: u64,
    /// Those that may still serve.
    partners: Vec<u64>,
}

impl Node {
    /// Drops the partners and open components that cannot be part of `need` more tasks. Returns
    /// whether every chosen component still has a partner.
    fn prune(&mut self, need: u32) -> bool {
        let (chosen, open) = (self.chosen, self.open);
        let (mut served, mut reached, mut shared) = (0, 0, [u64::MAX; 64]);
        self.partners.retain(|&touched| {
            let owner = touched & chosen;
            // The components yet to be chosen must all avoid it, but for its own.
            let room = (open & !touched).count_ones() + u32::from(owner == 0);
            let may_serve = owner & owner.wrapping_sub(1) == 0 && room >= need;
            if may_serve && owner == 0 {
                reached |= touched;
            } else if may_serve {
                served |= owner;
                shared[owner.trailing_zeros() as usize] &= touched;
            }
            may_serve
        });
        // A component needs a free partner, and must not take all of a chosen one's.
        self.open =
            members(chosen).fold(open & reached, |open, owner| open & !shared[owner as usize]);
        served == chosen
    }
}

fn members(set: u64) -> impl Iterator<Item = u32> {
    crate::mask::Mask([set]).into_iter().map(|bit| bit as u32)
}

impl Question {
    /// The question for a network that [`fits`], and a `size` of at least 1.
    pub fn new(network: &Network, size: usize) -> Question {
        let short = usize::from(network.outputs().len() < network.inputs().len());
        let word = |row: &[u32]| row.iter().map(|component| 1 << component).sum();
        Question {
            short,
            partners: network.sides()[1 - short].rows().map(word).collect(),
            size: size as u32,
        }
    }

    pub fn root(&self) -> Node {
        Node {
            chosen: 0,
            open: u64::MAX,
            partners: self.partners.clone(),
        }
    }

    fn tasks(&self, chosen: u64) -> Vec<Task> {
        let task = |component: u32| {
            let is_own = |touched: &u64| touched & chosen == 1 << component;
            let partner = self.partners.iter().position(is_own);
            Task::joining(self.short, component, partner.expect("it is served") as u32)
        };
        members(chosen).map(task).collect()
    }
}

impl Tree for Question {
    type Node = Node;
    type Found = Vec<Task>;

    fn slice_nodes(&self) -> u64 {
        1 << 16
    }

    fn layout(&self) -> u128 {
        fingerprint(&(self.short, &self.partners))
    }

    fn explore(&self, node: Node, limit: u64) -> Slice<Node, Vec<Task>> {
        let (mut stack, mut nodes, mut found) = (vec![node], 0, None);
        while nodes < limit
            && let Some(mut node) = stack.pop()
        {
            nodes += 1 + node.partners.len() as u64 / PARTNERS_PER_NODE;
            let need = self.size - node.chosen.count_ones();
            if !node.prune(need) || node.open.count_ones() < need {
                continue;
            }
            if need == 0 {
                found = Some(self.tasks(node.chosen));
                stack.clear();
                break;
            }
            let component = 1 << node.open.trailing_zeros();
            node.open ^= component;
            if node.open.count_ones() >= need {
                stack.push(node.clone());
            }
            node.chosen |= component;
            stack.push(node);
        }
        stack.reverse();
        Slice {
            nodes,
            found,
            rest: stack,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Monitor, Settings, solve};

    /// Each input feeds another 6 of 18 outputs. It reaches just one chosen output only if 5 are left out.
    #[test]
    fn a_side_too_long_for_masks_is_solved_exactly() {
        let words = (0..1u64 << 18).filter(|word| word.count_ones() == 6);
        let network = Network::from_rows(18, words.map(members)).unwrap();
        let solution = solve(&network, &Settings::default(), &Monitor::default());
        assert_eq!((solution.lower(), solution.upper), (13, 13));
    }
}
