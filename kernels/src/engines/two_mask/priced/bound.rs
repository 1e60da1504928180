//! Bounds the two children of each node of a batch.

use super::branch::{Best, carry_and_score, prepare_scores};
use super::edges::Edges;
use super::parents::Parents;
use super::rows::{Component, ComponentsView, Edge, EdgeRows};
use super::scope::{Member, Scope};
use super::tuning::UNIT;
use crate::simd::ByteLanes;

/// The children of one batch: an even lane leaves its parent's pick out, and an odd lane chooses it.
/// They are `RELAXED` if the search has rounds.
pub(super) struct Children<'a, B, const RELAXED: bool> {
    pub edges: &'a Edges,
    pub scope: &'a Scope,
    pub components: ComponentsView<'a>,
    /// A row for every edge.
    pub prices: &'a mut [Edge],
    /// A row for every edge, if they are `RELAXED`.
    pub shares: &'a mut [Edge],
    need: B,
}

/// What the components of one side add to the bound, and the best of them to branch on.
struct Verdict<B> {
    /// What their cheapest tasks lack of a unit, summed in two parts so that it seldom saturates.
    lacks: [B; 2],
    best: Best<B>,
}

impl<B: ByteLanes> Verdict<B> {
    #[inline(always)]
    fn new() -> Self {
        let (lacks, best) = ([B::splat(0); 2], Best::new());
        Verdict { lacks, best }
    }

    /// Enters a `member` whose edges have this `total` price, and whose cheapest task has this `cost`.
    #[inline(always)]
    fn enter<const RELAXED: bool>(
        &mut self,
        member: Member,
        component: &mut Component,
        total: B,
        cost: B,
    ) {
        self.lacks = [
            self.lacks[1],
            self.lacks[0].plus(B::splat(UNIT).minus(cost)),
        ];
        if RELAXED {
            prepare_scores(component, total, cost);
        } else {
            self.best
                .offer(member, carry_and_score(component, total, cost));
        }
    }
}

impl<'a, B: ByteLanes, const RELAXED: bool> Children<'a, B, RELAXED> {
    #[inline(always)]
    pub fn new(
        edges: &'a Edges,
        scope: &'a Scope,
        components: ComponentsView<'a>,
        rows: &'a mut EdgeRows,
        need: B,
    ) -> Self {
        let EdgeRows { prices, shares } = rows;
        assert!(prices.len() == edges.count() && (!RELAXED || shares.len() == edges.count()));
        Children {
            edges,
            scope,
            components,
            prices,
            shares,
            need,
        }
    }

    /// Returns the lanes that may hold a solution, and the component that each is to branch on.
    ///
    /// A solution has at most one task at each component of a side, and pays no price twice. So its
    /// size in units is at most all the prices, plus what that side's cheapest tasks lack of a unit.
    ///
    /// # Safety
    /// `parents` must have the fields of a node of these `edges`.
    #[inline(always)]
    pub unsafe fn bound(mut self, parents: &mut Parents<B>, parent_pick: B) -> (u64, B) {
        let open_inputs = self.close(0, parents, parent_pick);
        self.close(1, parents, parent_pick);
        // All of a component's neighbours but one go unused, so the other side must have them to spare.
        let (one, need) = (B::splat(1), self.need);
        let outputs = self.step_outputs(open_inputs.plus(one).minus(need));
        // SAFETY: the caller vouches for the fields.
        let (inputs, mut prices) =
            unsafe { self.step_inputs(parents, outputs.plus(one).minus(need)) };
        if RELAXED {
            self.charge_guests();
            for _ in 0..self.edges.rounds {
                prices = self.relax();
            }
        }
        let [by_inputs, by_outputs] = self.cost();
        let units = prices
            .units_with(by_inputs.lacks)
            .min(prices.units_with(by_outputs.lacks));
        let is_possible = need.at_most(units.min(inputs).min(outputs));
        let best = if RELAXED {
            self.best_with_neighbours()
        } else {
            [by_inputs.best, by_outputs.best]
        };
        (is_possible.places(), Best::of_both(best, [inputs, outputs]))
    }

    /// Finds what each component's cheapest task costs: the prices at both its ends, its own only once.
    /// Saturation only understates a cost, which weakens the bound and keeps it true.
    #[inline(always)]
    fn cost(&mut self) -> [Verdict<B>; 2] {
        let (mut inputs, mut outputs) = (Verdict::new(), Verdict::new());
        let Children {
            scope,
            components,
            prices,
            ..
        } = self;
        scope.sides[1].for_each(
            #[inline(always)]
            |member, list| {
                let (mut total, mut least) = (
                    B::load(&components[member.at].degree).is_zero(),
                    B::splat(255),
                );
                for entry in list {
                    // SAFETY: there are rows for every edge.
                    let edge = unsafe { entry.edge.within(prices) };
                    let price = B::load(&edge.value);
                    let beyond = if RELAXED {
                        B::load(&edge.aside)
                    } else {
                        B::load(&components[entry.other].total).minus(price)
                    };
                    (total, least) = (total.plus(price), least.min(beyond));
                }
                let component = &mut components[member.at];
                component.total = total.store();
                outputs.enter::<RELAXED>(member, component, total, total.plus(least));
            },
        );
        scope.sides[0].for_each(
            #[inline(always)]
            |member, list| {
                let mut cost = B::splat(255);
                for entry in list {
                    // SAFETY: there are rows for every edge.
                    let edge = unsafe { entry.edge.within(prices) };
                    let other = B::load(&components[entry.other].total);
                    cost = cost.min(if RELAXED {
                        other.plus(B::load(&edge.aside))
                    } else {
                        other.minus(B::load(&edge.value))
                    });
                }
                let component = &mut components[member.at];
                let total = B::load(&component.total);
                inputs.enter::<RELAXED>(
                    member,
                    component,
                    total,
                    if RELAXED { cost } else { cost.plus(total) },
                );
            },
        );
        [inputs, outputs]
    }
}
