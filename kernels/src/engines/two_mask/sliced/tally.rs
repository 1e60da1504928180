//! Counts, for each member of a scope, the neighbours that are set in each lane.
//!
//! A dense scope lists each member's gaps instead, and a count is the whole side's less the gaps'.
#![allow(clippy::needless_range_loop, reason = "an adaptor might not inline")]

use super::number::Number;
use super::scope::Scope;
use crate::simd::BitLanes;

/// Gives each member of `side` to `visit`, with its count of each kind of `planes`.
#[inline(always)]
pub(super) fn tally<L: BitLanes, const BITS: usize, const KINDS: usize>(
    scope: &Scope,
    side: usize,
    planes: [&[L]; KINDS],
    mut visit: impl FnMut(usize, [Number<L, BITS>; KINDS]),
) {
    // These may wrap, as the gaps' counts do.
    let mut totals = [Number::zero(); KINDS];
    let lists_gaps = scope.lists_gaps();
    if lists_gaps {
        for kind in 0..KINDS {
            let others = &planes[kind][scope.sides()[1 - side].clone()];
            totals[kind] = Number::count(
                others.len(),
                #[inline(always)]
                |other| others[other],
            );
        }
    }
    scope.each(
        side,
        planes,
        #[inline(always)]
        |member, listed| {
            let mut counts = listed.count_each();
            if lists_gaps {
                for kind in 0..KINDS {
                    counts[kind] = totals[kind].minus(counts[kind]).0;
                }
            }
            visit(member, counts);
        },
    );
}
