//! Parts of a graph, which an engine has the scheduler bound as pieces of their own.

use super::bounds::{Bounds, Total};
use super::engine::Outlook;
use super::piece::Piece;
use super::queue::Queue;
use super::rounds::Schedule;
use super::run::Run;
use super::solve::{Role, schedule_graph};
use crate::Graph;

pub(crate) struct Parts {
    queue: Queue<'static, Bounds<'static>>,
    /// The sum of the parts' upper bounds.
    upper: usize,
    spent: u64,
}

impl Parts {
    /// The parts of `graph` on each of `groups`. `None` if the work is cancelled.
    pub fn new(graph: &Graph, groups: Vec<Vec<usize>>, role: Role, run: &Run) -> Option<Parts> {
        let (mut queue, mut upper) = (Queue::new(), 0);
        for members in groups {
            let schedule = schedule_graph(Piece::of_graph(graph, members, run)?, role, run);
            upper += schedule.bounds.upper;
            queue.push(schedule);
        }
        Some(Parts {
            queue,
            upper,
            spent: 0,
        })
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
        self.upper = self.total().upper;
        wanted
    }

    pub fn advice(&mut self) -> Option<u64> {
        self.queue.advice()
    }

    /// The sum of the bounds, with the witnesses numbered as in the whole graph.
    pub fn total(&self) -> Total<usize> {
        let mut total = Total::new(Vec::new());
        (self.queue.schedules.iter()).for_each(|schedule| total.add_graph(&schedule.bounds));
        total
    }
}
