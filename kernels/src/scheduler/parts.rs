//! Parts of a graph or a network, which an engine has the scheduler bound as pieces of their own.

use super::bounds::{Bounds, Total};
use super::engine::Outlook;
use super::piece::Piece;
use super::queue::Queue;
use super::rounds::Schedule;
use super::run::Run;
use super::solve::{Role, schedule_graph, schedule_network};
use crate::engines::reduction::trim;
use crate::model::split;
use crate::{Graph, Network};
use std::borrow::Cow;

pub(crate) struct Parts {
    queue: Queue<'static, Bounds<'static>>,
    /// The sum of the parts' upper bounds.
    upper: usize,
    spent: u64,
}

impl FromIterator<Schedule<'static, Bounds<'static>>> for Parts {
    fn from_iter<I: IntoIterator<Item = Schedule<'static, Bounds<'static>>>>(parts: I) -> Parts {
        let (mut queue, mut upper) = (Queue::new(), 0);
        for schedule in parts {
            upper += schedule.bounds.upper;
            queue.push(schedule);
        }
        Parts {
            queue,
            upper,
            spent: 0,
        }
    }
}

impl Parts {
    /// The parts of `graph` on each of `groups`. `None` if the work is cancelled.
    pub fn new(graph: &Graph, groups: Vec<Vec<usize>>, role: Role, run: &Run) -> Option<Parts> {
        let part = |members| {
            Some(schedule_graph(
                Piece::of_graph(graph, members, run)?,
                role,
                run,
            ))
        };
        groups.into_iter().map(part).collect()
    }

    /// The number of tasks that trimming takes from `network`, and the pieces that it leaves.
    pub fn of_network(network: &Network, run: &mut Run) -> (usize, Parts) {
        let (taken, remaining) = trim::trim(network);
        let pieces = split::pieces(network, remaining).map(|(piece, names)| {
            schedule_network(
                Piece::of_network(Cow::Owned(piece.into_owned()), names),
                run,
            )
        });
        (taken.len(), pieces.collect())
    }

    pub fn upper(&self) -> usize {
        self.upper
    }

    /// The sum of the sizes of the parts' witnesses.
    pub fn lower(&self) -> usize {
        self.sum(|bounds| bounds.witness.len())
    }

    fn sum(&self, of: fn(&Bounds) -> usize) -> usize {
        (self.queue.schedules.iter())
            .map(|schedule| of(&schedule.bounds))
            .sum()
    }

    pub fn spend_effort(&mut self, nodes: u64, run: &mut Run) {
        self.queue.spend_effort(nodes, run);
        self.upper = self.sum(|bounds| bounds.upper);
    }

    /// The outlook of the part whose turn it is, if it matters whether the sum exceeds `floor`.
    pub fn outlook(&mut self, floor: usize) -> Option<Outlook> {
        let slack = self.upper.checked_sub(floor + 1)? + 1;
        loop {
            let first = self.queue.first()?;
            first.bounds.floor = first.bounds.upper.saturating_sub(slack);
            match first.outlook() {
                Some(outlook) => {
                    let expected = outlook.expected.max(self.spent / 2);
                    return Some(Outlook {
                        expected,
                        is_reliable: true,
                        ..outlook
                    });
                }
                None => self.queue.requeue(),
            }
        }
    }

    /// Gives the parts rounds for up to `nodes`, but no longer than they were expected to take.
    pub fn step(&mut self, floor: usize, nodes: u64, run: &mut Run) {
        let (start, mut used) = (run.budget.spent(), 0);
        while run.may_go_on()
            && let Some(outlook) = self.outlook(floor)
            && (used == 0 || outlook.expected.saturating_add(used) <= nodes)
            && let Some(first) = self.queue.first()
        {
            self.upper -= first.bounds.upper;
            first.round(nodes - used, run);
            self.upper += first.bounds.upper;
            self.queue.requeue();
            used = run.budget.spent() - start;
        }
        self.spent += used;
    }

    pub fn narrow(&mut self, floor: usize, nodes: u64, run: &mut Run) -> Option<u64> {
        let slack = self.upper.saturating_sub(floor);
        for Schedule { bounds, .. } in &mut self.queue.schedules {
            bounds.floor = bounds.upper.saturating_sub(slack);
        }
        let wanted = self.queue.narrow(nodes, run);
        self.upper = self.sum(|bounds| bounds.upper);
        wanted
    }

    pub fn advice(&mut self) -> Option<u64> {
        self.queue.advice()
    }

    /// The sum of the bounds of a graph's parts, with the witnesses numbered as in the whole graph.
    pub fn total(&self) -> Total<usize> {
        let mut total = Total::new(Vec::new());
        (self.queue.schedules.iter()).for_each(|schedule| total.add_graph(&schedule.bounds));
        total
    }
}
