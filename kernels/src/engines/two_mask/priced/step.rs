//! From each parent to its two children: closes components, and moves the prices by one step.

use super::MAX_SIDE;
use super::bound::Children;
use super::parents::Parents;
use super::rows::Held;
use super::stack::PRICES;
use super::sum::Sum;
use super::tuning::{NO_STEP, price_by_degree};
use crate::simd::{ByteLanes, Row};

/// The degree of an `open` component, or 0 if it has more than `limit` neighbours.
#[inline(always)]
fn degree<B: ByteLanes>(neighbours: B, open: &Row, limit: B) -> B {
    (neighbours & neighbours.at_most(limit))
        .except(B::load(open).is_zero())
        .min(B::splat(15))
}

impl<B: ByteLanes, const RELAXED: bool> Children<'_, B, RELAXED> {
    /// Closes the parent's pick, and its neighbours where it is chosen. Returns how many stay open.
    #[inline(always)]
    pub(super) fn close(&mut self, side: usize, parents: &mut Parents<B>, pick: B) -> B {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        let is_input = pick.at_most(B::splat(MAX_SIDE as u8 - 1));
        let chosen =
            (pick & B::splat(7)).look_up(&BITS) & B::load(&const { Row::alternating(0, 255) });
        let bit = if side == 0 {
            chosen.except(is_input)
        } else {
            chosen & is_input
        };
        let (byte, mut count, neighbours) = (
            pick.shifted_down::<3>() & B::splat(15),
            B::splat(0),
            &*self.edges.neighbours,
        );
        for member in &self.scope.sides[side].members {
            let index = usize::from(member.component);
            let carry = parents.take(index, &self.components[member.at].carry);
            let near = byte.look_up(&bytemuck::cast(neighbours[index].0)) & bit;
            let open = carry
                .min(B::splat(1))
                .minus(near)
                .except(pick.equal(B::splat(member.component)));
            count = count.wrapping_plus(open);
            let component = &mut self.components[member.at];
            (component.total, component.carry) = (open.store(), carry.store());
        }
        count
    }

    /// Works out each output's degree and step. Returns how many stay open.
    #[inline(always)]
    pub(super) fn step_outputs(&mut self, limit: B) -> B {
        let (mut count, by_degree) = (B::splat(0), price_by_degree(RELAXED));
        let components = &mut self.components;
        self.scope.sides[1].for_each(
            #[inline(always)]
            |member, list| {
                let mut neighbours = B::splat(0);
                for entry in list {
                    neighbours = neighbours.wrapping_plus(B::load(&components[entry.other].total));
                }
                let output = &mut components[member.at];
                let degree = degree(neighbours, &output.total, limit);
                count = count.wrapping_plus(degree.min(B::splat(1)));
                // An output's step is subtracted, which leaves no price negative and a closed edge's 0.
                let step = B::load(&output.carry).plus(degree.look_up(by_degree));
                let down = B::splat(2 * NO_STEP).minus(step) | degree.is_zero();
                (output.carry, output.degree) = (down.store(), degree.store());
            },
        );
        count
    }

    /// Does the same for the inputs, and moves each price by the steps of its ends.
    ///
    /// # Safety
    /// `parents` must have the fields of every edge.
    #[inline(always)]
    pub(super) unsafe fn step_inputs(&mut self, parents: &mut Parents<B>, limit: B) -> (B, Sum<B>) {
        let (mut count, mut sum, by_degree) = (B::splat(0), Sum::new(), price_by_degree(RELAXED));
        let first_share = PRICES + self.edges.count();
        let Children {
            scope,
            components,
            prices,
            shares,
            ..
        } = self;
        scope.sides[0].for_each(
            #[inline(always)]
            |member, list| {
                let (mut held, mut neighbours) = (Held::new(), B::splat(list.len() as u8));
                for (index, entry) in list.iter().enumerate() {
                    let down = held.keep(index, B::load(&components[entry.other].carry));
                    neighbours = neighbours.wrapping_plus(down.equal(B::splat(255)));
                }
                let degree = degree(neighbours, &components[member.at].total, limit);
                count = count.wrapping_plus(degree.min(B::splat(1)));
                let up = B::load(&components[member.at].carry).plus(degree.look_up(by_degree));
                let (mut total, cap) = (B::splat(0), B::splat(255).except(degree.is_zero()));
                for (index, entry) in list.iter().enumerate() {
                    let down = held.get(index, &components[entry.other].carry);
                    // SAFETY: there are rows for every edge, and the caller vouches for the fields.
                    unsafe {
                        let row = &mut entry.edge.within(prices).value;
                        let price = parents
                            .of_edge(PRICES, entry.edge, row)
                            .plus(up)
                            .min(cap)
                            .minus(down);
                        (*row, total) = (held.keep(index, price).store(), total.plus(price));
                        if RELAXED {
                            let row = &mut entry.edge.within(shares).value;
                            let share = parents.of_edge(first_share, entry.edge, row).min(cap);
                            *row = share.except(down.equal(B::splat(255))).store();
                        }
                    }
                }
                let total = sum.add(total, degree);
                (components[member.at].total, components[member.at].degree) =
                    (total.store(), degree.store());
                if RELAXED {
                    // SAFETY: there are rows for every edge.
                    unsafe { held.pass_on(total, list, prices) };
                }
            },
        );
        (count, sum)
    }
}
