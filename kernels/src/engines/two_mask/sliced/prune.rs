//! Closes the components that no solution can use, and finds the lanes that hold no solution.
//!
//! Below, a side's *spare* is its number of open components less the tasks still needed.
#![allow(clippy::needless_range_loop, reason = "an adaptor might not inline")]

use super::number::Number;
use super::scope::Scope;
use crate::simd::{BitLanes, compiled};

/// Degrees above this count as this. Higher ones would prune too little to pay for their counts.
const LEVELS: usize = 5;

/// Narrows `open`, given each member's open degree, and returns the lanes in which `need` more tasks
/// may still fit.
pub(super) fn prune<L: BitLanes, const DEGREE: usize, const COUNT: usize, const EDGES: usize>(
    scope: &Scope,
    open: &mut [L],
    degrees: &[[L; DEGREE]],
    need: &Number<L, COUNT>,
) -> L {
    compiled!(L, {
        let sides = scope.sides();
        let shorter = sides[usize::from(sides[1].len() < sides[0].len())].clone();
        let edges = edges::<L, DEGREE, COUNT, EDGES>(&open[shorter.clone()], &degrees[shorter]);

        // A component's neighbours are all lost but its partner, so it may have only spare + 1 of them.
        // Both spares are taken before any member closes, since the degrees still count those members.
        let mut limits = [Number::zero(); 2];
        for side in 0..2 {
            let others = &open[sides[1 - side].clone()];
            let count = Number::count(
                others.len(),
                #[inline(always)]
                |other| others[other],
            );
            limits[side] = count.minus(*need).0.plus_bit(L::all(), 0).saturated();
        }

        let (mut alive, mut used) = (L::all(), need.resized::<EDGES>());
        for (members, limit) in sides.into_iter().zip(limits) {
            let counts = keep_up_to(limit, &mut open[members.clone()], &degrees[members]);
            let (spare, too_few) = counts[0].minus(*need);
            alive = alive.except(too_few);
            // Independent tasks share no edge, and one whose ends have degrees a and b touches
            // a + b − 1. Of the components with some degree or more, only `spare` can be avoided.
            for level in 1..LEVELS {
                let (unavoidable, avoidable) = counts[level].minus(spare);
                used = used.plus(unavoidable.only(alive.except(avoidable)), 0);
            }
        }
        alive.except(used.exceeds(edges))
    })
}

/// The sum of the `open` members' degrees.
#[inline(always)]
fn edges<L: BitLanes, const DEGREE: usize, const COUNT: usize, const EDGES: usize>(
    open: &[L],
    degrees: &[[L; DEGREE]],
) -> Number<L, EDGES> {
    let degrees = &degrees[..open.len()];
    let counts = Number::<L, COUNT>::count_each(
        open.len(),
        #[inline(always)]
        |member| Number(degrees[member]).only(open[member]).0,
    );
    let mut edges = Number::zero();
    for bit in (0..DEGREE).rev() {
        edges = counts[bit].resized().plus(edges, 1);
    }
    edges
}

/// Closes the members that have no open neighbour, or more than `limit`. Counts those that are left
/// with a degree of at least 1, 2, and so on.
#[inline(always)]
fn keep_up_to<L: BitLanes, const DEGREE: usize, const COUNT: usize>(
    limit: Number<L, DEGREE>,
    open: &mut [L],
    degrees: &[[L; DEGREE]],
) -> [Number<L, COUNT>; LEVELS] {
    let degrees = &degrees[..open.len()];
    Number::count_each(
        open.len(),
        #[inline(always)]
        |member| {
            let degree = Number(degrees[member]);
            let allowed = open[member].except(degree.exceeds(limit));
            let mut reached = [allowed; LEVELS];
            for level in 0..LEVELS {
                reached[level] = allowed & degree.at_least(level + 1);
            }
            open[member] = reached[0];
            reached
        },
    )
}
