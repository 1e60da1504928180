//! Rounds of Chambolle and Pock's method, which bring the prices nearer to the best ones.
//!
//! The relaxation gives each task a *share*. A share rises while its task costs less than a unit,
//! and a price rises while the tasks that pay it have more than a unit of shares. Nothing here has to
//! be exact, except that the new prices are summed and passed on.

use super::bound::Children;
use super::rows::Held;
use super::sum::Sum;
use super::tuning::rounds::{LEAD_STEP, PRICE_STEP, SHARE_STEP};
use super::tuning::{NO_STEP, around_unit};
use crate::simd::ByteLanes;

impl<B: ByteLanes, const RELAXED: bool> Children<'_, B, RELAXED> {
    /// Adds each price to what the edge's guests pay.
    #[inline(always)]
    pub(super) fn charge_guests(&mut self) {
        for &[edge, guest] in &self.scope.guests {
            // SAFETY: there are rows for every edge.
            let price = B::load(unsafe { &edge.within(self.prices).value });
            // SAFETY: there are rows for every edge.
            let guest = unsafe { guest.within(self.prices) };
            guest.aside = B::load(&guest.aside).plus(price).store();
        }
    }

    /// One round, which returns the sum of the new prices.
    #[inline(always)]
    pub(super) fn relax(&mut self) -> Sum<B> {
        assert!(RELAXED);
        let zero = B::splat(0);
        let Children {
            scope,
            components,
            prices,
            shares,
            ..
        } = self;
        let no_step = B::splat(NO_STEP);
        // SAFETY: with rounds, `Children` has a row of each kind for every edge.
        unsafe {
            scope.sides[1].for_each(
                #[inline(always)]
                |member, list| {
                    let mut total = B::load(&components[member.at].degree).is_zero();
                    for entry in list {
                        total = total.plus(B::load(&entry.edge.within(prices).value));
                    }
                    let (mut held, mut load) = (Held::new(), zero);
                    for (index, entry) in list.iter().enumerate() {
                        let cost =
                            around_unit(total.plus(B::load(&entry.edge.within(prices).aside)));
                        let task = entry.edge.within(shares);
                        let share = B::load(&task.value);
                        let lead =
                            held.keep(index, share.plus(cost.look_up(&LEAD_STEP)).minus(no_step));
                        (task.value, task.aside) = (
                            share.plus(cost.look_up(&SHARE_STEP)).minus(no_step).store(),
                            lead.store(),
                        );
                        load = load.plus(lead);
                    }
                    components[member.at].carry = load.store();
                    for (index, entry) in list.iter().enumerate() {
                        let lead = held.get(index, &entry.edge.within(shares).aside);
                        entry.edge.within(prices).aside = load.minus(lead).store();
                    }
                },
            );
            for &[edge, guest] in &scope.guests {
                let load = &mut edge.within(prices).aside;
                *load = B::load(load)
                    .plus(B::load(&guest.within(shares).aside))
                    .store();
            }
            let mut sum = Sum::new();
            scope.sides[0].for_each(
                #[inline(always)]
                |member, list| {
                    let (mut load, mut total) = (zero, zero);
                    for entry in list {
                        load = load.plus(B::load(&entry.edge.within(shares).aside));
                    }
                    let mut held = Held::new();
                    for (index, entry) in list.iter().enumerate() {
                        let edge = entry.edge.within(prices);
                        let step =
                            around_unit(load.plus(B::load(&edge.aside))).look_up(&PRICE_STEP);
                        let price = B::load(&edge.value).plus(step).minus(no_step);
                        (edge.value, total) = (held.keep(index, price).store(), total.plus(price));
                    }
                    let input = &mut components[member.at];
                    let total = sum.add(total, B::load(&input.degree));
                    (input.total, input.carry) = (total.store(), load.store());
                    held.pass_on(total, list, prices);
                },
            );
            self.charge_guests();
            sum
        }
    }
}
