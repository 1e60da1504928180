//! The fractional kernel: branch and bound on a linear relaxation, for sparse networks.
//!
//! Its nodes cost tens of times those of the two-mask kernel, but at small overlaps it needs
//! hundreds of times fewer. `docs/algorithms/fractional.md` explains it and why it is sound.

mod batch;
mod cliques;
mod lanes;
mod state;
#[cfg(test)]
mod tests;

use crate::driver::{self, Budget, Outcome, Slice, Tree};
use crate::simd::Level;
use crate::witness::check_tasks;
use crate::{Monitor, Network, Task, interference_graph};
use batch::{Batch, SHARE, Verdict};
use cliques::Cliques;
use lanes::LANES;
use state::{CHOSEN, CLOSED, DROPPED, States};

/// A network, prepared for questions about its capacity.
///
/// ```
/// use stroop_kernels::driver::{Budget, Outcome};
/// use stroop_kernels::fractional::Relaxation;
/// use stroop_kernels::{Monitor, Network, simd::Level};
///
/// let network = Network::from_rows(3, [[0, 1], [1, 2], [2, 0]]).unwrap();
/// let relaxation = Relaxation::new(&network, Level::Avx2).expect("a small network");
/// let decide = |need| relaxation.decide(need, &mut Budget::new(1000), &Monitor::default());
/// assert!(matches!(decide(2), Outcome::Found(_)));
/// assert_eq!(decide(3), Outcome::Refuted);
/// ```
pub struct Relaxation {
    network: Network,
    cliques: Cliques,
    simd: Level,
}

impl Relaxation {
    /// The most tasks, and the most components, that a network may have.
    pub const MAX_SIZE: usize = 4096;

    /// Whether `network` is within [`Relaxation::MAX_SIZE`].
    pub fn fits(network: &Network) -> bool {
        let components = network.inputs().len() + network.outputs().len();
        components.max(network.task_count()) <= Relaxation::MAX_SIZE
    }

    /// Prepares `network`, unless it is past [`Relaxation::MAX_SIZE`].
    pub fn new(network: &Network, simd: Level) -> Option<Relaxation> {
        if !Relaxation::fits(network) {
            return None;
        }
        let graph = interference_graph(network).ok()?;
        let cliques = simd.vectorise(
            #[inline(always)]
            || Cliques::new(network, &graph),
        );
        Some(Relaxation {
            network: network.clone(),
            cliques,
            simd,
        })
    }

    /// Looks for at least `need` independent tasks, on the current rayon pool.
    pub fn decide(
        &self,
        need: usize,
        budget: &mut Budget,
        monitor: &Monitor,
    ) -> Outcome<Vec<Task>> {
        let (tree, root) = self.tree(need);
        driver::search(&tree, root, budget, monitor)
    }

    /// Estimates the nodes that [`Relaxation::decide`] takes to refute `need`, up to about `cap`.
    pub fn estimate_nodes(&self, need: usize, cap: u64, monitor: &Monitor) -> u64 {
        let (tree, root) = self.tree(need);
        driver::estimate_nodes(&tree, root, 4, cap, monitor)
    }

    fn tree(&self, need: usize) -> (Question<'_>, Group) {
        let need = need.min(Relaxation::MAX_SIZE + 1);
        (
            Question {
                relaxation: self,
                need,
            },
            vec![States::new(&self.cliques).save(0)],
        )
    }
}

/// Saved nodes that are explored together, so that the lanes stay full. The last goes first.
type Group = Vec<Vec<i16>>;

/// The tree of "are there `need` independent tasks?".
struct Question<'a> {
    relaxation: &'a Relaxation,
    need: usize,
}

impl Question<'_> {
    /// The tasks whose share in one lane is above `least`, if they are independent and enough.
    fn solution(&self, states: &mut States, lane: usize, least: i16) -> Option<Vec<Task>> {
        let Relaxation { network, .. } = self.relaxation;
        let tasks: Vec<Task> = (network.tasks().zip(states.parts().shares))
            .filter_map(|(task, share)| (share.0[lane] > least).then_some(task))
            .collect();
        (tasks.len() >= self.need && check_tasks(network, &tasks).is_ok()).then_some(tasks)
    }
}

impl Tree for Question<'_> {
    type Node = Group;
    type Found = Vec<Task>;

    /// Tens of milliseconds at most: lanes idle while a group runs out, so slices cannot be short.
    fn slice_nodes(&self) -> u64 {
        let tasks = self.relaxation.cliques.ends.len() as u64;
        ((1 << 21) / tasks.max(1)).min(4096)
    }

    fn explore(&self, mut stack: Group, limit: u64) -> Slice<Group, Vec<Task>> {
        let mut batch = Batch::new(&self.relaxation.cliques);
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
            let verdicts = self.relaxation.simd.vectorise(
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
                        self.solution(&mut batch.states, lane, CLOSED)
                    }
                    Verdict::Branch {
                        component,
                        may_round,
                    } => {
                        batch.states.parts().status[component].0[lane] = DROPPED;
                        stack.push(batch.states.save(lane));
                        batch.states.parts().status[component].0[lane] = CHOSEN;
                        may_round
                            .then(|| self.solution(&mut batch.states, lane, SHARE / 2))
                            .flatten()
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
