//! Closes the components that no solution can use, and finds the lanes that hold no solution.
//!
//! Below, a side's *spare* is its number of open components less the tasks still needed.

use super::number::Number;
use super::scope::Scope;
use crate::simd::{Lanes, Plane};

/// Narrows `open`, given each member's open degree, and returns the lanes of `alive` in which
/// `need` more tasks may still fit.
#[inline(always)]
pub(super) fn prune<L: Lanes, const DEGREE: usize, const COUNT: usize, const WIDE: usize>(
    scope: &Scope,
    open: &mut [Plane],
    degrees: &[[Plane; DEGREE]],
    need: Number<L, COUNT>,
    mut alive: L,
) -> L {
    L::apart(
        #[inline(always)]
        move || {
            let [inputs, outputs] = scope.sides();
            let (open_inputs, open_outputs) = open.split_at_mut(inputs.end);
            let mut sides = [
                Side {
                    open: open_inputs,
                    degrees: &degrees[inputs],
                },
                Side {
                    open: open_outputs,
                    degrees: &degrees[outputs],
                },
            ];
            let shorter = usize::from(sides[1].open.len() < sides[0].open.len());
            let edges = sides[shorter].edges::<L, COUNT, WIDE>();

            // A component's neighbours are all lost but its partner, so it may have only spare + 1 of them.
            // Both spares are taken before any member closes, since the degrees still count those members.
            let other_spares = [
                sides[1].count(0).minus(need).0,
                sides[0].count(0).minus(need).0,
            ];
            let mut used = need.resized::<WIDE>();
            for (index, side) in sides.iter_mut().enumerate() {
                side.keep_degrees_up_to(other_spares[index].plus_bit(L::all(), 0).saturated());
                let (spare, too_few) = side.count(0).minus(need);
                alive = alive.except(too_few);

                // Independent tasks share no edge, and one whose ends have degrees a and b touches
                // a + b − 1. Of the components with degree `level` or more, only `spare` can be avoided.
                macro_rules! add_levels {
                    ($($level:literal)*) => {'levels: {$(
                        if $level >> DEGREE != 0 {
                            break 'levels;
                        }
                        let (unavoidable, avoidable) = side.count($level).minus(spare);
                        let lanes = alive.except(avoidable);
                        if !lanes.any() {
                            break 'levels;
                        }
                        used = used.plus(unavoidable.only(lanes), 0);
                    )*}};
                }
                // Higher levels prune less than 1% more.
                add_levels!(2 3 4 5);
            }
            alive.except(used.exceeds(edges))
        },
    )
}

/// The members of one side.
struct Side<'a, const DEGREE: usize> {
    open: &'a mut [Plane],
    degrees: &'a [[Plane; DEGREE]],
}

impl<const DEGREE: usize> Side<'_, DEGREE> {
    /// The open members whose degree is at least `level`.
    #[inline(always)]
    fn count<L: Lanes, const COUNT: usize>(&self, level: usize) -> Number<L, COUNT> {
        let degrees = &self.degrees[..self.open.len()];
        Number::count(
            self.open.len(),
            #[inline(always)]
            |member| {
                L::load(&self.open[member])
                    & Number::<L, DEGREE>::load(&degrees[member]).at_least(level)
            },
        )
    }

    /// The sum of the open members' degrees.
    #[inline(always)]
    fn edges<L: Lanes, const COUNT: usize, const WIDE: usize>(&self) -> Number<L, WIDE> {
        let degrees = &self.degrees[..self.open.len()];
        let mut edges = Number::<L, WIDE>::zero();
        for bit in (0..DEGREE).rev() {
            let count = Number::<L, COUNT>::count(
                self.open.len(),
                #[inline(always)]
                |member| L::load(&self.open[member]) & L::load(&degrees[member][bit]),
            );
            edges = count.resized().plus(edges, 1);
        }
        edges
    }

    /// Closes the members that have no open neighbour, or more than `limit`.
    #[inline(always)]
    fn keep_degrees_up_to<L: Lanes>(&mut self, limit: Number<L, DEGREE>) {
        for (open, degree) in self.open.iter_mut().zip(self.degrees) {
            let degree = Number::<L, DEGREE>::load(degree);
            *open = (L::load(open) & degree.at_least(1))
                .except(degree.exceeds(limit))
                .store();
        }
    }
}
