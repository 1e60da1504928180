//! The tasks of a network that are worth a vertex, and their interference graph.

use super::set::{SparseSet, Union, bit_in};
use super::simplicial;
use crate::{Monitor, Network, Task};

/// Which tasks remain, in the order of [`Network::tasks`].
pub(super) struct LiveTasks<'a> {
    network: &'a Network,
    /// By side, each component's tasks, in the order of its neighbours, and where they start.
    tasks_at: [(Vec<u32>, Vec<usize>); 2],
    is_live: Vec<bool>,
    /// By side, each component's number of live tasks.
    degrees: [Vec<u32>; 2],
}

impl<'a> LiveTasks<'a> {
    pub fn new(network: &'a Network) -> Self {
        let degrees = (network.sides().each_ref())
            .map(|side| Vec::from_iter(side.rows().map(|row| row.len() as u32)));
        let [by_input, by_output] = degrees.each_ref().map(|degrees| {
            let advance = |next: &mut usize, &degree: &u32| {
                Some(std::mem::replace(next, *next + degree as usize))
            };
            Vec::from_iter(degrees.iter().scan(0, advance))
        });
        let (mut next, mut transposed) = (by_output.clone(), vec![0; network.task_count()]);
        for (task, index) in network.tasks().zip(0..) {
            transposed[next[task.output as usize]] = index;
            next[task.output as usize] += 1;
        }
        LiveTasks {
            network,
            tasks_at: [
                ((0..network.task_count() as u32).collect(), by_input),
                (transposed, by_output),
            ],
            is_live: vec![true; network.task_count()],
            degrees,
        }
    }

    /// The live tasks at a component, each with its other end.
    fn at(&self, side: usize, component: usize) -> impl Iterator<Item = (usize, usize)> {
        let (tasks, starts) = &self.tasks_at[side];
        let ends = self.network.sides()[side].neighbours(component);
        let pairs = tasks[starts[component]..].iter().zip(ends);
        pairs
            .map(|(&task, &end)| (task as usize, end as usize))
            .filter(|&(task, _)| self.is_live[task])
    }

    fn len(&self) -> usize {
        self.degrees[0].iter().sum::<u32>() as usize
    }

    /// Drops all that interferes with each simplicial task, which leaves little of a band.
    pub fn take_simplicial(&mut self, monitor: &Monitor) {
        let (taken, remaining) = simplicial::take(self.network, monitor);
        if taken.is_empty() {
            return;
        }
        for (task, is_live) in self.network.tasks().zip(&mut self.is_live) {
            *is_live = remaining[0][task.input as usize] && remaining[1][task.output as usize];
        }
        for &task in &taken {
            self.is_live[self.network.task_index(task).expect("it is a task")] = true;
        }
        self.degrees.iter_mut().for_each(|degrees| degrees.fill(0));
        for (task, &is_live) in self.network.tasks().zip(&self.is_live) {
            self.degrees[0][task.input as usize] += u32::from(is_live);
            self.degrees[1][task.output as usize] += u32::from(is_live);
        }
    }

    /// Drops (a′, b) wherever (a, b) is live and a′ has every neighbour of a that has a live task,
    /// and likewise with the sides exchanged. The last few are left to dominance in the graph.
    pub fn drop_included(&mut self, monitor: &Monitor) {
        let mut before = usize::MAX;
        while self.len() < before - before / 4 {
            before = self.len();
            (0..2).for_each(|side| self.drop_included_on(side, monitor));
        }
    }

    fn drop_included_on(&mut self, side: usize, monitor: &Monitor) {
        let (own, across) = (&self.network.sides()[side], &self.network.sides()[1 - side]);
        let mut columns = vec![None; across.len()];
        let mut order = Vec::from_iter(0..own.len());
        // The smallest first, since what they drop need not be looked at again.
        order.sort_by_key(|&component| own.neighbours(component).len());
        let (mut wider, mut marks, mut dropped) =
            (SparseSet::default(), Union::default(), Vec::new());
        marks.reserve(own.len());
        for component in order {
            if self.degrees[side][component] == 0 || monitor.is_cancelled() {
                continue;
            }
            let neighbours = own
                .neighbours(component)
                .iter()
                .map(|&other| other as usize);
            for (rank, other) in neighbours
                .filter(|&other| self.degrees[1 - side][other] > 0)
                .enumerate()
            {
                let column: &SparseSet = columns[other].get_or_insert_with(|| {
                    SparseSet::of(across.neighbours(other).iter().map(|&v| v as usize))
                });
                if rank == 0 {
                    wider.0.clone_from(&column.0);
                    wider.keep(|place| !bit_in(component, place));
                } else {
                    wider.intersect(column);
                }
                if wider.0.is_empty() {
                    break;
                }
            }
            if wider.0.is_empty() {
                continue;
            }
            marks.add(&wider);
            for (_, partner) in self.at(side, component) {
                let rivals = self
                    .at(1 - side, partner)
                    .filter(|&(_, rival)| marks.contains(rival));
                dropped.extend(rivals.map(|(task, rival)| (task, rival, partner)));
            }
            marks.clear();
            for (task, rival, partner) in dropped.drain(..) {
                self.is_live[task] = false;
                self.degrees[side][rival] -= 1;
                self.degrees[1 - side][partner] -= 1;
            }
        }
    }

    /// The live tasks breadth first, so that those which interfere share words.
    fn in_order(&self) -> Vec<(usize, Task)> {
        let sides = self.network.sides();
        let mut unseen = self
            .degrees
            .each_ref()
            .map(|side| Vec::from_iter(side.iter().map(|&degree| degree > 0)));
        let (mut queue, mut tasks) = (std::collections::VecDeque::new(), Vec::new());
        for first in 0..sides[0].len() {
            queue.extend(std::mem::take(&mut unseen[0][first]).then_some((0, first)));
            while let Some((side, component)) = queue.pop_front() {
                if side == 0 {
                    tasks.extend(self.at(0, component).map(|(task, output)| {
                        (task, Task::joining(0, component as u32, output as u32))
                    }));
                }
                for &other in sides[side].neighbours(component) {
                    if std::mem::take(&mut unseen[1 - side][other as usize]) {
                        queue.push_back((1 - side, other as usize));
                    }
                }
            }
        }
        tasks
    }

    /// The live tasks and the closed neighbourhood of each, unless their words pass `most`.
    pub fn graph(&self, most: usize, monitor: &Monitor) -> Option<(Vec<usize>, Vec<SparseSet>)> {
        let (tasks, sides) = (self.in_order(), self.network.sides());
        let mut stars = sides
            .each_ref()
            .map(|side| vec![SparseSet::default(); side.len()]);
        for (vertex, (_, task)) in tasks.iter().enumerate() {
            for (stars, end) in stars.iter_mut().zip([task.input, task.output]) {
                stars[end as usize].push_member(vertex);
            }
        }
        let mut union = Union::default();
        union.reserve(tasks.len());
        let mut words = 0;
        let mut take = |union: &mut Union| {
            let set = union.take();
            words += set.0.len();
            (words <= most && !monitor.is_cancelled()).then_some(set)
        };
        // All the tasks at one component interfere with every task at one of its neighbours.
        let mut reached = [Vec::new(), Vec::new()];
        for side in 0..2 {
            for (row, &degree) in sides[side].rows().zip(&self.degrees[side]) {
                for &other in row.iter().filter(|_| degree > 0) {
                    union.add(&stars[1 - side][other as usize]);
                }
                reached[side].push(take(&mut union)?);
            }
        }
        let mut rows = Vec::with_capacity(tasks.len());
        for (_, task) in &tasks {
            union.add(&reached[0][task.input as usize]);
            union.add(&reached[1][task.output as usize]);
            rows.push(take(&mut union)?);
        }
        Some((tasks.into_iter().map(|(index, _)| index).collect(), rows))
    }
}
