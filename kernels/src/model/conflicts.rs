//! An interference graph as lists, for any number of tasks.

use crate::{Graph, Monitor, Pathways};

/// There are more than [`Conflicts::MAX_PAIRS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "more than {} pairs of tasks interfere, which is past the limit",
    Conflicts::MAX_PAIRS
)]
pub struct TooManyConflicts;

/// For each task, those that it interferes with.
#[derive(Clone, Debug)]
pub struct Conflicts {
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Conflicts {
    /// The most pairs of tasks that may interfere. The lists then take 800 MB.
    pub const MAX_PAIRS: usize = 100_000_000;

    /// The edges of `graph`.
    pub fn of_graph(graph: &Graph) -> Result<Conflicts, TooManyConflicts> {
        Conflicts::listed(graph.vertex_count(), &Monitor::default(), |vertex, list| {
            let row = crate::support::bits::ones(graph.words(vertex).iter().copied());
            list.extend(row.map(|other| other as u32));
        })
    }

    /// The pairs of `pathways` that interfere. It gives up if it is cancelled, as if they were too many.
    pub fn of_pathways(
        pathways: &Pathways,
        monitor: &Monitor,
    ) -> Result<Conflicts, TooManyConflicts> {
        let mut last_met = vec![usize::MAX; pathways.task_count()];
        Conflicts::listed(pathways.task_count(), monitor, |task, list| {
            last_met[task] = task;
            for others in pathways.interfering(task) {
                let is_new =
                    |&&other: &&u32| std::mem::replace(&mut last_met[other as usize], task) != task;
                list.extend(others.iter().filter(is_new));
            }
        })
    }

    fn listed(
        count: usize,
        monitor: &Monitor,
        mut append: impl FnMut(usize, &mut Vec<u32>),
    ) -> Result<Conflicts, TooManyConflicts> {
        let (mut starts, mut neighbours) = (vec![0], Vec::new());
        for task in 0..count {
            append(task, &mut neighbours);
            if neighbours.len() > 2 * Conflicts::MAX_PAIRS || monitor.is_cancelled() {
                return Err(TooManyConflicts);
            }
            starts.push(neighbours.len() as u32);
        }
        Ok(Conflicts { starts, neighbours })
    }

    /// The number of tasks.
    pub fn task_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The total length of the lists, and their number.
    pub(crate) fn size(&self) -> u64 {
        (self.neighbours.len() + self.starts.len()) as u64
    }

    #[inline]
    pub(crate) fn neighbours(&self, task: u32) -> &[u32] {
        let task = task as usize;
        &self.neighbours[self.starts[task] as usize..self.starts[task + 1] as usize]
    }

    /// The graph on distinct `members`, numbered in their order. `places` has `u32::MAX` for every
    /// task, before and after.
    pub(crate) fn graph_on(&self, members: &[u32], places: &mut [u32]) -> Graph {
        let mut graph = Graph::new(members.len()).expect("only small parts are searched");
        (members.iter().zip(0..)).for_each(|(&task, place)| places[task as usize] = place);
        for (vertex, &task) in members.iter().enumerate() {
            let row = graph.words_mut(vertex);
            for &other in self.neighbours(task) {
                let place = places[other as usize];
                if place != u32::MAX {
                    row[place as usize / 64] |= 1 << (place % 64);
                }
            }
        }
        (members.iter()).for_each(|&task| places[task as usize] = u32::MAX);
        graph
    }
}
