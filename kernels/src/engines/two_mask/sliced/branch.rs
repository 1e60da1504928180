//! Picks, in each lane, the component to branch on.
//!
//! A component scores the sum over its open neighbours of a weight that falls with the neighbour's
//! degree. Leaving it out then starves the neighbours that depend on it, and choosing it closes the
//! cheapest ones, so both children are close to being pruned.

use super::number::Number;
use super::scope::Scope;
use super::tally::tally;
use crate::simd::{BitLanes, compiled};

/// A side's best score is multiplied by its spare components and this many more.
pub(super) const SPARE_OFFSET: usize = 8;

/// Sets `picked` for one `open` member in each lane that has an edge left, and returns those lanes.
/// `ones` and `fours` are room for a plane of each member. A count of neighbours of low degree may
/// wrap at `LOW` bits, which only spoils the choice.
pub(super) fn pick<
    L: BitLanes,
    const DEGREE: usize,
    const LOW: usize,
    const SCORE: usize,
    const COUNT: usize,
    const MERIT: usize,
>(
    scope: &Scope,
    only_side: Option<usize>,
    open: &[L],
    need: &Number<L, COUNT>,
    degrees: &[[L; DEGREE]],
    [ones, fours]: [&mut [L]; 2],
    picked: &mut [L],
) -> L {
    compiled!(L, {
        let len = open.len();
        let (degrees, picked) = (&degrees[..len], &mut picked[..len]);
        // A neighbour of degree 1, 2 or more weighs 5, 2 or 1; these are the bits of one less.
        for member in 0..len {
            let degree = Number(degrees[member]);
            let is_low = open[member].except(degree.at_least(3));
            (ones[member], fours[member]) = (is_low & degree.0[1], is_low.except(degree.0[1]));
        }

        let mut inputs_merit = Number::<L, MERIT>::zero();
        let (mut has_edge, mut outputs_win) = (L::none(), L::none());
        for (side, members) in scope.sides().into_iter().enumerate() {
            if only_side.is_some_and(|only| only != side) {
                picked[members].fill(L::none());
                continue;
            }
            let mut best = Number::<L, SCORE>::zero();
            tally::<L, LOW, 2>(
                scope,
                side,
                [ones, fours],
                #[inline(always)]
                |member, [ones, fours]| {
                    let degree = Number(degrees[member]).resized::<SCORE>();
                    let score = degree.plus(ones, 0).plus(fours, 2);
                    let leads = score.exceeds(best) & open[member];
                    best = best.replaced(leads, score);
                    picked[member] = leads;
                },
            );
            has_edge = best.at_least(1);
            // The side with more to spare has lower degrees, so its scores are scaled up to compete.
            let open = &open[members];
            let open_count = Number::<L, COUNT>::count(
                open.len(),
                #[inline(always)]
                |member| open[member],
            );
            let spare = open_count.minus(*need).0;
            let merit = best.times(spare.plus_bit(L::all(), SPARE_OFFSET.ilog2() as usize));
            match side {
                0 => inputs_merit = merit,
                _ => outputs_win = merit.exceeds(inputs_merit),
            }
        }

        let mut undecided = [L::all().except(outputs_win), outputs_win];
        for (side, members) in scope.sides().into_iter().enumerate() {
            // The last member to take the lead keeps it.
            for picked in picked[members].iter_mut().rev() {
                *picked = *picked & undecided[side];
                undecided[side] = undecided[side] ^ *picked;
            }
        }
        has_edge
    })
}
