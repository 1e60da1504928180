//! The relaxation of a network, which branches on components.

mod batch;
mod cliques;
#[cfg(test)]
mod tests;

pub(crate) use cliques::Cliques;

use super::vector::{LANES, Vector};
use super::{CLOSED, SHARE, Verdict};
use crate::witness::check_tasks;
use crate::{Network, Task};
use batch::{Batch, Workspace};

/// The most tasks, and the most components, that a network may have.
const MAX_SIZE: usize = 4096;

/// The status of a component. Any status from `CHOSEN` up is the bonus of a chosen component.
const DROPPED: i16 = -2;
const UNDECIDED: i16 = -1;
const CHOSEN: i16 = 0;

/// Whether the search takes a network of this size.
pub(crate) fn fits(network: &Network) -> bool {
    let components = network.inputs().len() + network.outputs().len();
    components.max(network.task_count()) <= MAX_SIZE
}

/// What a node remembers: a number in each field, or a vector of them for a batch.
struct Fields<'a, T> {
    /// Whether the node is having its second round.
    repeated: &'a mut T,
    shares: &'a mut [T],
    prices: &'a mut [T],
    status: &'a mut [T],
}

impl<'a, T> Fields<'a, T> {
    #[inline(always)]
    fn of(values: &'a mut [T], cliques: &Cliques) -> Self {
        let (repeated, rest) = values.split_at_mut(1);
        let (shares, rest) = rest.split_at_mut(cliques.ends.len());
        let (prices, status) = rest.split_at_mut(cliques.ends.len());
        Fields {
            repeated: &mut repeated[0],
            shares,
            prices,
            status,
        }
    }
}

/// A network that [`fits`], and its cliques.
pub(crate) struct Relaxation<'a> {
    pub network: &'a Network,
    pub cliques: &'a Cliques,
}

impl Relaxation<'_> {
    fn tasks_above(&self, node: &[i16], least: i16) -> Vec<Task> {
        let shares = self.network.tasks().zip(&node[1..]);
        shares
            .filter_map(|(task, &share)| (share > least).then_some(task))
            .collect()
    }
}

impl super::Relaxation for Relaxation<'_> {
    type Member = Task;
    type Workspace = Workspace;

    fn root(&self) -> Vec<i16> {
        let mut node = vec![0; 1 + 2 * self.size() + self.cliques.component_count];
        let Fields { shares, status, .. } = Fields::of(&mut node, self.cliques);
        status.fill(UNDECIDED);
        shares.fill(CLOSED);
        self.cliques.open.iter().for_each(|task| shares[task] = 0);
        node
    }

    fn workspace(&self) -> Workspace {
        Workspace::new(self.cliques)
    }

    fn layout(&self) -> u128 {
        crate::driver::fingerprint(&(&self.cliques.members, self.root()))
    }

    fn size(&self) -> usize {
        self.network.task_count()
    }

    #[inline(always)]
    fn round(
        &self,
        values: &mut [Vector],
        workspace: &mut Workspace,
        need: usize,
    ) -> [Verdict; LANES] {
        Batch {
            cliques: self.cliques,
            values,
            workspace,
        }
        .round(need.min(MAX_SIZE + 1))
    }

    fn branch(&self, component: usize, values: &mut [Vector], lane: usize, other: &mut [i16]) {
        Fields::of(values, self.cliques).status[component].0[lane] = CHOSEN;
        Fields::of(other, self.cliques).status[component] = DROPPED;
    }

    fn decided(&self, node: &[i16]) -> Vec<Task> {
        let tasks = self.tasks_above(node, CLOSED);
        check_tasks(self.network, &tasks).expect("a decided node is independent");
        tasks
    }

    fn rounded(&self, node: &[i16]) -> Option<Vec<Task>> {
        Some(self.tasks_above(node, SHARE / 2))
            .filter(|tasks| check_tasks(self.network, tasks).is_ok())
    }
}
