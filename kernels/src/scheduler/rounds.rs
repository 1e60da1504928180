//! The rounds in which the engines of one piece take turns.

use super::engine::{Bracket, Engine, Outlook, parts};
use super::run::Run;

/// About seven milliseconds. Each later round is as long as all those before it.
const FIRST_ROUND: u64 = 1 << 18;

/// Among engines that cannot tell what they will take, one with this share of the time is expected
/// to need as much again as it has had. So they take turns in proportion to their shares.
const LEADING_PARTS: u64 = 8;

/// An engine that is not the favourite waits until its share is worth starting for.
const SMALLEST_SHARE: u64 = 1 << 12;

/// One piece's bounds, and the engines that apply to it.
pub(crate) struct Schedule<'e, B> {
    pub bounds: B,
    /// Each with the nodes that it has charged.
    engines: Vec<(Box<dyn Engine<B> + 'e>, u64)>,
    spent: u64,
}

impl<'e, B: Bracket> Schedule<'e, B> {
    pub fn new(bounds: B) -> Self {
        Schedule {
            bounds,
            engines: Vec::new(),
            spent: 0,
        }
    }

    /// Adds `engine`, if it applies and the settings allow it.
    pub fn add(&mut self, engine: Option<impl Engine<B> + 'e>, run: &Run) {
        if let Some(engine) = engine.filter(|engine| run.settings.allows(engine.name())) {
            self.engines.push((Box::new(engine), 0));
        }
    }

    /// The place and the outlook of the engine that expects to settle the piece soonest.
    fn favourite(&mut self) -> Option<(usize, Outlook)> {
        let outlooks =
            (self.engines.iter_mut().enumerate()).filter_map(|(place, (engine, spent))| {
                let mut outlook = engine.outlook(&self.bounds)?;
                if !outlook.is_reliable {
                    let tried = spent.saturating_add(outlook.step);
                    let times = parts(engine.name(), self.bounds.kind());
                    outlook.expected =
                        (outlook.expected).max(tried.saturating_mul(times) / LEADING_PARTS);
                }
                Some((place, outlook))
            });
        let leading = outlooks.filter(|(_, outlook)| outlook.expected < u64::MAX);
        leading.min_by_key(|(_, outlook)| outlook.expected)
    }

    /// The favourite's outlook, unless the piece is settled.
    pub fn outlook(&mut self) -> Option<Outlook> {
        let is_open = !self.bounds.is_settled();
        Some(is_open.then(|| self.favourite())??.1)
    }

    /// About how many more nodes would settle the piece, if any engine can tell.
    pub(super) fn advice(&mut self) -> Option<u64> {
        let engines = self.engines.iter_mut();
        (engines.filter_map(|(engine, _)| engine.advice(&self.bounds))).min()
    }

    pub fn next_round(&self) -> u64 {
        self.spent.max(FIRST_ROUND)
    }

    /// Gives the favourite a step of up to `most` nodes, after the others have had their shares.
    pub fn round(&mut self, most: u64, run: &mut Run) {
        let Some((favourite, outlook)) = self.favourite() else {
            return;
        };
        let doubled = match outlook.is_reliable {
            true => self.next_round(),
            false => self.engines[favourite].1.max(4 * SMALLEST_SHARE),
        };
        let nodes = doubled.min(most).max(outlook.step);
        let whole = self.spent.saturating_add(nodes.min(outlook.expected));
        for place in (0..self.engines.len()).filter(|&place| place != favourite) {
            let (engine, spent) = &mut self.engines[place];
            let share = (whole / parts(engine.name(), self.bounds.kind())).saturating_sub(*spent);
            let is_in_reach = |outlook: Outlook| outlook.fewest <= whole;
            if share >= SMALLEST_SHARE && engine.outlook(&self.bounds).is_some_and(is_in_reach) {
                self.step(place, share, run);
            }
        }
        self.step(favourite, nodes, run);
    }

    fn step(&mut self, place: usize, nodes: u64, run: &mut Run) {
        if self.bounds.is_settled() || !run.may_go_on() {
            return;
        }
        let (engine, spent) = &mut self.engines[place];
        let outlook = engine.outlook(&self.bounds);
        let Some(Outlook { step, .. }) = outlook.filter(|outlook| outlook.step <= nodes) else {
            return;
        };
        let left = run.budget.left();
        if step <= left {
            engine.step(&mut self.bounds, nodes, run);
        }
        let charged = left - run.budget.left();
        (*spent, self.spent) = (*spent + charged, self.spent + charged);
        run.is_stopped |= nodes > left && step > run.budget.left();
    }

    /// Gives each engine its share of the time that the piece is expected to take, for the work
    /// that the budget does not pay for. A better witness is worth most before a proof starts.
    pub(super) fn spend_effort(&mut self, run: &mut Run) {
        self.spend_shares_of(run, |schedule| {
            let expected = schedule.outlook().map(|outlook| outlook.expected);
            expected.unwrap_or(u64::MAX).saturating_add(schedule.spent)
        });
    }

    pub(super) fn spend_all_effort(&mut self, run: &mut Run) {
        self.spend_shares_of(run, |_| u64::MAX);
    }

    pub(super) fn spend_shares_of(&mut self, run: &mut Run, time: impl Fn(&mut Self) -> u64) {
        let mut whole = time(self);
        for place in 0..self.engines.len() {
            if self.bounds.is_settled() || run.monitor.is_cancelled() {
                return;
            }
            let engine = &mut self.engines[place].0;
            let share = whole / parts(engine.name(), self.bounds.kind());
            if engine.spend_effort(&mut self.bounds, share, run) {
                whole = time(self);
            }
        }
    }

    /// Lowers the upper bound within `nodes`, of which each engine that can has an equal part.
    /// Returns the nodes that would lower it further, if an engine can tell.
    pub(super) fn narrow(&mut self, nodes: u64, run: &mut Run) -> Option<u64> {
        let engines = self.engines.iter_mut().map(|(engine, _)| engine);
        let able = Vec::from_iter(engines.filter(|engine| engine.can_narrow(&self.bounds)));
        let count = able.len() as u64;
        let wanted = able
            .into_iter()
            .filter_map(|engine| engine.narrow(&mut self.bounds, nodes / count, run));
        Some(wanted.min()?.saturating_mul(count))
    }
}
