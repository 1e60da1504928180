//! The relaxation search: branch and bound on a linear relaxation, for sparse networks.
//!
//! Its nodes cost tens of times those of the two-mask kernel, but at small overlaps it needs
//! hundreds of times fewer. `docs/algorithms/fractional.md` explains it and why it is sound.

mod batch;
mod cliques;
mod state;
#[cfg(test)]
mod tests;
mod vector;

use crate::driver::{Slice, Tree};
use crate::simd::Level;
use crate::witness::check_tasks;
use crate::{Network, Task};
use batch::{Batch, SHARE, Verdict};
pub(crate) use cliques::Cliques;
use state::{CHOSEN, CLOSED, DROPPED, States};
use vector::LANES;

/// The most tasks, and the most components, that a network may have.
const MAX_SIZE: usize = 4096;

/// Whether the search takes a network of this size.
pub(crate) fn fits(network: &Network) -> bool {
    let components = network.inputs().len() + network.outputs().len();
    components.max(network.task_count()) <= MAX_SIZE
}

/// Saved nodes that are explored together, so that the lanes stay full. The last goes first.
type Group = Vec<Vec<i16>>;

/// The tree of "are there `need` independent tasks?".
pub(crate) struct Question<'a> {
    network: &'a Network,
    cliques: &'a Cliques,
    need: usize,
    simd: Level,
}

impl<'a> Question<'a> {
    /// The question for a network that [`fits`], and its cliques.
    pub fn new(network: &'a Network, cliques: &'a Cliques, need: usize, simd: Level) -> Self {
        let need = need.min(MAX_SIZE + 1);
        Question {
            network,
            cliques,
            need,
            simd,
        }
    }

    pub fn root(&self) -> Group {
        vec![States::new(self.cliques).save(0)]
    }

    /// The tasks whose share in one lane is above `least`.
    fn tasks_above(&self, states: &mut States, lane: usize, least: i16) -> Vec<Task> {
        (self.network.tasks().zip(states.parts().shares))
            .filter_map(|(task, share)| (share.0[lane] > least).then_some(task))
            .collect()
    }
}

impl Tree for Question<'_> {
    type Node = Group;
    type Found = Vec<Task>;

    /// Tens of milliseconds at most: lanes idle while a group runs out, so slices cannot be short.
    fn slice_nodes(&self) -> u64 {
        let tasks = self.cliques.ends.len() as u64;
        ((1 << 21) / tasks.max(1)).min(4096)
    }

    fn explore(&self, mut stack: Group, limit: u64) -> Slice<Group, Vec<Task>> {
        let mut batch = Batch::new(self.cliques);
        let mut busy = [false; LANES];
        let mut nodes = 0;
        loop {
            for (lane, busy) in busy.iter_mut().enumerate().filter(|(_, busy)| !**busy) {
                let Some(saved) = stack.pop() else { break };
                batch.states.load(lane, &saved);
                *busy = true;
            }
            if !busy.contains(&true) {
                break;
            }
            let verdicts = self.simd.vectorise(
                #[inline(always)]
                || batch.round(self.need),
            );
            for lane in (0..LANES).filter(move |&lane| busy[lane]) {
                nodes += 1;
                let found = match verdicts[lane] {
                    Verdict::Near => None,
                    Verdict::Pruned => {
                        busy[lane] = false;
                        None
                    }
                    Verdict::Decided => {
                        busy[lane] = false;
                        let tasks = self.tasks_above(&mut batch.states, lane, CLOSED);
                        check_tasks(self.network, &tasks).expect("a decided node is independent");
                        (tasks.len() >= self.need).then_some(tasks)
                    }
                    Verdict::Branch {
                        component,
                        may_round,
                    } => {
                        batch.states.parts().status[component].0[lane] = DROPPED;
                        stack.push(batch.states.save(lane));
                        batch.states.parts().status[component].0[lane] = CHOSEN;
                        may_round
                            .then(|| self.tasks_above(&mut batch.states, lane, SHARE / 2))
                            .filter(|tasks| check_tasks(self.network, tasks).is_ok())
                    }
                };
                if found.is_some() {
                    return Slice {
                        nodes,
                        found,
                        rest: Vec::new(),
                    };
                }
            }
            if nodes >= limit {
                break;
            }
        }
        stack.extend(
            (0..LANES)
                .filter(|&lane| busy[lane])
                .map(|lane| batch.states.save(lane)),
        );
        Slice {
            nodes,
            found: None,
            rest: deal(stack),
        }
    }
}

/// Splits what is left of a group in two, if that is more than a batch. Nodes are dealt in turn,
/// so that each half gets large subtrees as well as small ones.
fn deal(stack: Group) -> Vec<Group> {
    let mut hands = vec![Vec::new(); stack.len().div_ceil(LANES).min(2)];
    for (saved, hand) in stack.into_iter().zip((0..hands.len()).cycle()) {
        hands[hand].push(saved);
    }
    hands
}
