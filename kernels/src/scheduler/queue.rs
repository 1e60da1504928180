//! The order in which pieces get their rounds: always the one that is cheapest to go on with.

use super::engine::{Bracket, Outlook};
use super::rounds::Schedule;
use super::run::{REALISTIC_NODES, RESERVE_PARTS, Run};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Pieces whose capacities add up.
pub(crate) struct Queue<'e, B> {
    pub schedules: Vec<Schedule<'e, B>>,
    /// The places of those that have steps to take, by what their next rounds may cost.
    waiting: BinaryHeap<Reverse<(u64, usize)>>,
}

impl<'e, B: Bracket> Queue<'e, B> {
    pub fn new() -> Self {
        Queue {
            schedules: Vec::new(),
            waiting: BinaryHeap::new(),
        }
    }

    pub fn push(&mut self, schedule: Schedule<'e, B>) {
        self.schedules.push(schedule);
        self.enter(self.schedules.len() - 1);
    }

    fn enter(&mut self, place: usize) {
        let schedule = &mut self.schedules[place];
        if let Some(Outlook { fewest, .. }) = schedule.outlook() {
            let cost = fewest.max(schedule.next_round());
            self.waiting.push(Reverse((cost, place)));
        }
    }

    /// Gives every piece the effort that `nodes` of time earn it.
    pub fn spend_effort(&mut self, nodes: u64, run: &mut Run) {
        (self.unsettled()).for_each(|schedule| schedule.spend_shares_of(run, |_| nodes));
        self.waiting.clear();
        (0..self.schedules.len()).for_each(|place| self.enter(place));
    }

    /// The piece whose turn it is.
    pub fn first(&mut self) -> Option<&mut Schedule<'e, B>> {
        let &Reverse((_, place)) = self.waiting.peek()?;
        Some(&mut self.schedules[place])
    }

    /// Puts the first piece back in its place, after its turn.
    pub fn requeue(&mut self) {
        if let Some(Reverse((_, place))) = self.waiting.pop() {
            self.enter(place);
        }
    }

    fn unsettled(&mut self) -> impl Iterator<Item = &mut Schedule<'e, B>> {
        (self.schedules.iter_mut()).filter(|schedule| !schedule.bounds.is_settled())
    }

    /// About how many more nodes would settle every piece, if their engines can tell.
    pub fn advice(&mut self) -> Option<u64> {
        (self.unsettled()).try_fold(0, |sum, schedule| {
            Some(schedule.advice()?.saturating_add(sum))
        })
    }

    /// Shares `nodes` equally among the pieces that are not settled, to narrow their brackets.
    pub fn narrow(&mut self, nodes: u64, run: &mut Run) -> Option<u64> {
        let open = Vec::from_iter(self.unsettled());
        let count = open.len() as u64;
        let wanted = (open.into_iter()).filter_map(|schedule| schedule.narrow(nodes / count, run));
        Some(wanted.min()?.saturating_mul(count))
    }
}

/// A round that the budget cut short earns no effort, since a larger budget would not repeat that.
fn take_turn<B: Bracket>(schedule: &mut Schedule<B>, most: u64, run: &mut Run) {
    schedule.round(most, run);
    if run.may_go_on() && run.budget.left() > 0 {
        schedule.spend_effort(run);
    }
}

/// Bounds each of `pieces`, and hands it to `finish`. Returns the nodes that would close the
/// bounds or else narrow them, if they are apart and a realistic number would.
pub(crate) fn bound_all<'e, B: Bracket>(
    mut pieces: impl FnMut(&mut Run) -> Option<Schedule<'e, B>>,
    run: &mut Run,
    mut finish: impl FnMut(B),
) -> Option<u64> {
    let mut queue = Queue::new();
    // Most pieces end in their first round, and need not be held in memory together.
    while let Some(mut schedule) = pieces(run) {
        schedule.spend_effort(run);
        let round = schedule.next_round();
        if schedule.outlook().is_some_and(|next| next.fewest <= round) {
            take_turn(&mut schedule, round, run);
        }
        match schedule.bounds.is_settled() {
            true => finish(schedule.bounds),
            false => queue.push(schedule),
        }
    }
    while run.may_go_on()
        && let Some(schedule) = queue.first()
        && (schedule.outlook()).is_some_and(|next| next.fewest <= run.budget.left())
    {
        take_turn(schedule, u64::MAX, run);
        queue.requeue();
    }
    for schedule in &mut queue.schedules {
        schedule.spend_all_effort(run);
    }
    run.budget.allow(run.reserve);
    let to_narrow = queue.narrow(run.reserve, run);
    let (is_exact, to_close) = (queue.unsettled().count() == 0, queue.advice());
    (queue.schedules.into_iter()).for_each(|schedule| finish(schedule.bounds));
    let to_narrow = to_narrow.map(|nodes| nodes.saturating_mul(RESERVE_PARTS));
    let mut wanted = to_close.into_iter().chain(to_narrow);
    wanted.find(|&nodes| !is_exact && nodes <= REALISTIC_NODES / 4)
}
