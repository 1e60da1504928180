//! Picks, in each lane, the component to branch on.
//!
//! A component scores the sum over its open neighbours of a weight that falls with the neighbour's
//! degree. Leaving it out then starves the neighbours that depend on it, and choosing it closes the
//! cheapest ones, so both children are close to being pruned.

use super::number::Number;
use super::scope::Scope;
use super::tally::Tally;
use crate::simd::{Lanes, Plane};

/// The planes that [`pick`] needs for each member, beside its degree.
pub(super) const WEIGHT_PLANES: usize = 3;

/// Sets `picked` for one `open` member in each lane that has an edge left, and returns those lanes.
#[inline(always)]
pub(super) fn pick<
    L: Lanes,
    const DEGREE: usize,
    const SCORE: usize,
    const COUNT: usize,
    const WIDE: usize,
>(
    scope: &Scope,
    only_side: Option<usize>,
    open: &[Plane],
    need: Number<L, COUNT>,
    degrees: &[[Plane; DEGREE]],
    weights: &mut [[Plane; WEIGHT_PLANES]],
    picked: &mut [Plane],
) -> L {
    // A neighbour of degree 1, 2, 3 or more weighs 7, 3, 2 or 1; these are the bits of one less.
    for ((weight, degree), open) in weights.iter_mut().zip(degrees).zip(open) {
        let (degree, is_open) = (Number::<L, DEGREE>::load(degree), L::load(open));
        *weight = [
            (is_open & degree.at_least(3))
                .except(degree.at_least(4))
                .store(),
            is_open.except(degree.at_least(3)).store(),
            is_open.except(degree.at_least(2)).store(),
        ];
    }

    let mut merits = [Number::<L, WIDE>::zero(); 2];
    let mut has_edge = L::none();
    for (side, members) in scope.sides().into_iter().enumerate() {
        if only_side.is_some_and(|only| only != side) {
            picked[members].fill(Plane::NONE);
            continue;
        }
        let best = L::apart(
            #[inline(always)]
            || {
                let tally = Tally::<L, DEGREE, WEIGHT_PLANES>::new(scope, side, weights);
                let mut best = Number::<L, SCORE>::zero();
                for member in members.clone() {
                    let [ones, twos, fours] = tally.of(member);
                    let score = Number::<L, DEGREE>::load(&degrees[member])
                        .resized::<SCORE>()
                        .plus(ones, 0)
                        .plus(twos, 1)
                        .plus(fours, 2);
                    let leads = score.exceeds(best) & L::load(&open[member]);
                    best = best.replaced(leads, score);
                    picked[member] = leads.store();
                }
                best
            },
        );
        has_edge = best.at_least(1);
        // The side with more to spare has lower degrees, so its scores are scaled up to compete.
        let open = &open[members];
        let open_count = Number::<L, COUNT>::count(
            open.len(),
            #[inline(always)]
            |member| L::load(&open[member]),
        );
        merits[side] = best.times(open_count.minus(need).0.plus_bit(L::all(), 2));
    }

    let outputs_win = merits[1].exceeds(merits[0]);
    let mut undecided = [L::all().except(outputs_win), outputs_win];
    for (side, members) in scope.sides().into_iter().enumerate() {
        // The last member to take the lead keeps it.
        for picked in picked[members].iter_mut().rev() {
            let wins = L::load(picked) & undecided[side];
            undecided[side] = undecided[side] ^ wins;
            *picked = wins.store();
        }
    }
    has_edge
}
