//! Counts, for each member of a scope, the neighbours that are set in each lane.
//!
//! A dense scope lists each member's gaps instead, and a count is the whole side's less the gaps'.

use super::number::Number;
use super::scope::Scope;
use crate::simd::{Lanes, Plane};

/// `KINDS` planes for each member, ready to be counted in numbers of `BITS` bits.
pub(super) struct Tally<'a, L, const BITS: usize, const KINDS: usize> {
    scope: &'a Scope,
    planes: &'a [[Plane; KINDS]],
    /// The counts over the other side, if the scope lists gaps. They may wrap, as the gaps' do.
    totals: Option<[Number<L, BITS>; KINDS]>,
}

impl<'a, L: Lanes, const BITS: usize, const KINDS: usize> Tally<'a, L, BITS, KINDS> {
    /// A tally for the members of `side`.
    #[inline(always)]
    pub fn new(scope: &'a Scope, side: usize, planes: &'a [[Plane; KINDS]]) -> Self {
        let mut totals = None;
        if scope.lists_gaps() {
            let others = &planes[scope.sides()[1 - side].clone()];
            totals = Some(Number::count_each(
                others.len(),
                #[inline(always)]
                |other, kind| L::load(&others[other][kind]),
            ));
        }
        Tally {
            scope,
            planes,
            totals,
        }
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "an adaptor might not inline")]
    pub fn of(&self, member: usize) -> [Number<L, BITS>; KINDS] {
        let mut counts = self.scope.listed(member, self.planes).count_each();
        if let Some(totals) = &self.totals {
            for kind in 0..KINDS {
                counts[kind] = totals[kind].minus(counts[kind]).0;
            }
        }
        counts
    }
}
