//! The cores of a graph. A task with fewer than k neighbours can always be coloured last with one of
//! k colours. What is left when all such tasks are set aside, one after another, is the *k-core*.

use super::NONE;
use crate::Conflicts;

pub(super) struct Cores<'a> {
    pub conflicts: &'a Conflicts,
    /// The tasks in the order in which they are set aside, so every core is an end of it.
    order: Vec<u32>,
    /// For each task, the largest k whose core holds it.
    depths: Vec<u32>,
}

impl<'a> Cores<'a> {
    /// Matula and Beck's smallest-last order, in linear time.
    pub fn of(conflicts: &'a Conflicts) -> Self {
        let tasks = 0..conflicts.task_count() as u32;
        let degree = |task| conflicts.neighbours(task).len() as u32;
        let mut degrees = Vec::from_iter(tasks.clone().map(degree));
        let mut order = Vec::from_iter(tasks);
        order.sort_by_key(|&task| degrees[task as usize]);
        let mut places = vec![0; order.len()];
        (order.iter().zip(0..)).for_each(|(&task, place)| places[task as usize] = place);
        // Where the tasks of each degree start, unless that is among those that are set aside.
        let most = degrees.iter().max().map_or(0, |&most| most + 1);
        let start = |degree| order.partition_point(|&task| degrees[task as usize] < degree) as u32;
        let mut starts = Vec::from_iter((0..most).map(start));
        let mut depth = 0;
        for done in 1..=order.len() as u32 {
            let task = order[done as usize - 1];
            depth = degrees[task as usize].max(depth);
            degrees[task as usize] = depth;
            for &other in conflicts.neighbours(task) {
                let (place, degree) = (places[other as usize], &mut degrees[other as usize]);
                if place >= done {
                    let first = starts[*degree as usize].max(done);
                    (starts[*degree as usize], *degree) = (first + 1, *degree - 1);
                    (
                        places[order[first as usize] as usize],
                        places[other as usize],
                    ) = (place, first);
                    order.swap(place as usize, first as usize);
                }
            }
        }
        Cores {
            conflicts,
            order,
            depths: degrees,
        }
    }

    /// The tasks of the k-core, with the innermost last.
    pub fn core(&self, k: usize) -> &[u32] {
        &self.order[self.order.partition_point(|&task| !self.holds(k, task))..]
    }

    #[inline]
    pub fn holds(&self, k: usize, task: u32) -> bool {
        self.depths[task as usize] as usize >= k
    }

    /// Gives each task without a colour the first that fits, from the inside out. So k colours on the
    /// k-core are enough for all.
    pub fn complete(&self, colours: &mut [u32]) {
        let mut last_beside = vec![NONE; colours.len() + 1];
        for &task in self.order.iter().rev() {
            if colours[task as usize] == NONE {
                for &other in self.conflicts.neighbours(task) {
                    last_beside[(colours[other as usize] as usize).min(colours.len())] = task;
                }
                let first = last_beside.iter().position(|&last| last != task);
                colours[task as usize] = first.expect("there is a colour for every task") as u32;
            }
        }
    }

    /// The connected pieces of the k-core, each breadth first. The first starts from `seeds`.
    pub fn pieces(&self, k: usize, seeds: &[u32]) -> Vec<Vec<u32>> {
        let (mut is_reached, mut pieces) = (vec![false; self.order.len()], Vec::new());
        for seeds in std::iter::once(seeds).chain(self.core(k).rchunks(1)) {
            let mut is_new = |&&task: &&u32| {
                self.holds(k, task) && !std::mem::replace(&mut is_reached[task as usize], true)
            };
            let (mut piece, mut visited) =
                (Vec::from_iter(seeds.iter().filter(&mut is_new).copied()), 0);
            while let Some(&task) = piece.get(visited) {
                piece.extend(self.conflicts.neighbours(task).iter().filter(&mut is_new));
                visited += 1;
            }
            pieces.extend(Some(piece).filter(|piece| !piece.is_empty()));
        }
        pieces
    }
}
