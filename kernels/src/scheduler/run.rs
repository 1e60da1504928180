//! What all the pieces and engines of one solve share.

use super::driver::Budget;
use super::forecast::Skipped;
use crate::{Monitor, Settings};

/// One part in this many of the budget is kept back, to narrow brackets that the rest cannot close.
pub(super) const RESERVE_PARTS: u64 = 4;

/// About a week of one core. No larger budget is advised, and no sample looks further.
pub(crate) const REALISTIC_NODES: u64 = 10_000_000_000_000;

pub(crate) struct Run<'a> {
    pub settings: &'a Settings,
    pub monitor: &'a Monitor,
    pub budget: Budget,
    /// The nodes that are kept back.
    pub(super) reserve: u64,
    /// Set when the budget did not cover a step that was due. No other may be taken in its place.
    pub(super) is_stopped: bool,
    /// Present in a forecast.
    pub skipped: Option<Skipped>,
    /// The budget nodes in each node that the caller counts.
    unit: u64,
}

impl<'a> Run<'a> {
    pub fn new(settings: &'a Settings, unit: u64, monitor: &'a Monitor) -> Run<'a> {
        let nodes = settings.budget.saturating_mul(unit);
        let reserve = nodes / RESERVE_PARTS;
        Run {
            settings,
            monitor,
            budget: Budget::new(nodes - reserve),
            reserve,
            is_stopped: false,
            skipped: None,
            unit,
        }
    }

    pub(super) fn may_go_on(&self) -> bool {
        !self.is_stopped && !self.monitor.is_cancelled()
    }

    /// The nodes charged so far, as the caller counts them.
    pub fn nodes(&self) -> u64 {
        self.budget.spent().div_ceil(self.unit)
    }

    /// The budget to advise, if the engines want about `wanted` more nodes.
    pub fn budget_for(&self, wanted: u64) -> u64 {
        // A budget that proves too large costs nothing, so this leaves room for a low estimate.
        let needed = (self.nodes()).saturating_add((wanted / self.unit).saturating_mul(2));
        let needed = (needed.max(self.settings.budget).saturating_mul(2)).max(1000);
        // An estimate deserves no more than one digit.
        let power = 10u64.pow(needed.ilog10());
        needed.div_ceil(power).saturating_mul(power)
    }
}
