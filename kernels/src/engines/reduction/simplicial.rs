//! Takes the tasks whose rivals all interfere with each other, without building a graph. A band is
//! used up in this way from one end, in time that follows its number of tasks.
//!
//! Call a component *simple* if its neighbours' own neighbourhoods are nested. Let a be simple, and
//! let its neighbour b with the fewest neighbours be simple too. A rival of the task (a, b) has an
//! end at a neighbour of a or of b. Two rivals with ends at neighbours of a interfere, because the
//! end with the larger neighbourhood reaches the other task. The same holds at b. And every
//! neighbour of a reaches all of b's neighbours, so one rival of each kind interfere as well.

use crate::model::split::Remaining;
use crate::{Monitor, Network, Task};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The entries of rows that may be read for each task, which keeps the time linear.
const WORK_PER_TASK: usize = 64;

struct Band<'a> {
    network: &'a Network,
    remaining: Remaining,
    degrees: [Vec<u32>; 2],
    work: usize,
}

/// Tasks that some largest set holds, and the components that they leave free.
pub(super) fn take(network: &Network, monitor: &Monitor) -> (Vec<Task>, Remaining) {
    let sides = network.sides().each_ref();
    let mut band = Band {
        network,
        remaining: sides.map(|side| vec![true; side.len()]),
        degrees: sides.map(|side| side.rows().map(|row| row.len() as u32).collect()),
        work: 0,
    };
    // The ends of a band have the lowest degrees. An entry counts only while its degree is right.
    let entries = |side: usize| {
        (0..)
            .zip(&band.degrees[side])
            .map(move |(at, &degree)| (degree, side, at))
    };
    let mut queue = BinaryHeap::from_iter((0..2).flat_map(entries).map(Reverse));
    let mut taken = Vec::new();
    while let Some(Reverse((degree, side, end))) = queue.pop()
        && band.work <= WORK_PER_TASK * network.task_count()
        && !monitor.is_cancelled()
    {
        if band.remaining[side][end as usize]
            && band.degrees[side][end as usize] == degree
            && let Some(partner) = band.least_if_simple(side, end)
            && band.least_if_simple(1 - side, partner).is_some()
        {
            taken.push(Task::joining(side, end, partner));
            let ends = [(side, end), (1 - side, partner)];
            for (side, changed) in band.remove_neighbours(ends) {
                queue.push(Reverse((
                    band.degrees[side][changed as usize],
                    side,
                    changed,
                )));
            }
        }
    }
    (taken, band.remaining)
}

impl<'a> Band<'a> {
    fn row(&self, side: usize, component: u32) -> &'a [u32] {
        self.network.sides()[side].neighbours(component as usize)
    }

    fn neighbours(&mut self, side: usize, component: u32) -> Vec<u32> {
        let row = self.row(side, component);
        self.work += row.len();
        let remains = |&other: &u32| self.remaining[1 - side][other as usize];
        row.iter().copied().filter(remains).collect()
    }

    /// The neighbour with the fewest neighbours, if `component` is simple and has any.
    fn least_if_simple(&mut self, side: usize, component: u32) -> Option<u32> {
        let mut chain = self.neighbours(side, component);
        chain.sort_by_key(|&other| self.degrees[1 - side][other as usize]);
        for pair in chain.windows(2) {
            let [smaller, larger] = [pair[0], pair[1]].map(|other| self.row(1 - side, other));
            for entry in smaller {
                self.work += 1;
                if self.remaining[side][*entry as usize] && larger.binary_search(entry).is_err() {
                    return None;
                }
            }
        }
        chain.first().copied()
    }

    /// Removes the neighbours of both `ends` of a task. Returns the components that lose neighbours.
    fn remove_neighbours(&mut self, ends: [(usize, u32); 2]) -> Vec<(usize, u32)> {
        let gone = ends.map(|(side, end)| (1 - side, self.neighbours(side, end)));
        for (side, gone) in &gone {
            (gone.iter()).for_each(|&component| self.remaining[*side][component as usize] = false);
        }
        let mut changed = Vec::new();
        for (side, gone) in gone {
            for component in gone {
                for other in self.neighbours(side, component) {
                    self.degrees[1 - side][other as usize] -= 1;
                    changed.push((1 - side, other));
                }
            }
        }
        changed.sort_unstable();
        changed.dedup();
        changed
    }
}
