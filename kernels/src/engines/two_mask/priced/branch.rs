//! Picks, in each lane, the component to branch on.
//!
//! A good pick hurts both children. It has a cheap task, which one child loses, and many edges of
//! high price, whose tasks the other loses.

use super::bound::Children;
use super::rows::Component;
use super::scope::Member;
use super::tuning::{self, NO_STEP, near_unit, price_by_degree, rounds};
use crate::simd::ByteLanes;

/// The highest score so far on one side, and the component that has it.
#[derive(Clone, Copy)]
pub(super) struct Best<B> {
    score: B,
    pick: B,
}

impl<B: ByteLanes> Best<B> {
    #[inline(always)]
    pub fn new() -> Self {
        let (score, pick) = (B::splat(0), B::splat(0));
        Best { score, pick }
    }

    /// An open component must score at least 1, and a closed one 0.
    #[inline(always)]
    pub fn offer(&mut self, member: Member, score: B) {
        self.pick = score
            .at_most(self.score)
            .select(self.pick, B::splat(member.component));
        self.score = self.score.max(score);
    }

    /// The better pick. The side with more `open` has lower degrees, so its score is raised to compete.
    #[inline(always)]
    pub fn of_both([inputs, outputs]: [Self; 2], open: [B; 2]) -> B {
        let (more_inputs, more_outputs) = (open[0].minus(open[1]), open[1].minus(open[0]));
        let limit = B::splat(15);
        let (more_inputs, more_outputs) = (more_inputs.min(limit), more_outputs.min(limit));
        let for_inputs = inputs.score.plus(more_inputs).plus(more_inputs);
        let for_outputs = outputs.score.plus(more_outputs).plus(more_outputs);
        for_outputs
            .at_most(for_inputs)
            .select(inputs.pick, outputs.pick)
    }
}

/// Without rounds: sets what a component carries to the children, and returns its score.
#[inline(always)]
pub(super) fn carry_and_score<B: ByteLanes>(component: &mut Component, total: B, cost: B) -> B {
    let (degree, cost) = (B::load(&component.degree), near_unit(cost));
    let carry = cost
        .look_up(&tuning::STEP_BY_COST)
        .minus(degree.look_up(price_by_degree(false)));
    component.carry = carry.store();
    let extra = degree
        .look_up(&tuning::SCORE_BY_DEGREE)
        .plus(cost.look_up(&tuning::SCORE_BY_COST));
    total.mean(extra).except(degree.is_zero())
}

/// With rounds: sets the carry, and the two parts of the scores that [`Children::best_with_neighbours`] adds up.
#[inline(always)]
pub(super) fn prepare_scores<B: ByteLanes>(component: &mut Component, total: B, cost: B) {
    let (degree, share) = (
        B::load(&component.degree),
        B::load(&component.carry).shifted_down::<4>(),
    );
    let score = (total.shifted_down::<4>().look_up(&rounds::SCORE_BY_TOTAL))
        .plus(degree.look_up(&rounds::SCORE_BY_DEGREE))
        .plus(near_unit(cost).look_up(&rounds::SCORE_BY_COST))
        .plus(share.look_up(&rounds::SCORE_BY_SHARE));
    let loss = degree
        .look_up(&rounds::LOSS_BY_DEGREE)
        .plus(share.look_up(&rounds::LOSS_BY_SHARE));
    (component.score, component.loss) = (score.store(), loss.except(degree.is_zero()).store());
    component.carry = B::splat(NO_STEP)
        .minus(degree.look_up(price_by_degree(true)))
        .store();
}

impl<B: ByteLanes, const RELAXED: bool> Children<'_, B, RELAXED> {
    #[inline(always)]
    pub(super) fn best_with_neighbours(&self) -> [Best<B>; 2] {
        let (components, mut bests) = (&self.components, [Best::new(); 2]);
        for (side, best) in self.scope.sides.iter().zip(&mut bests) {
            let mut so_far = Best::new();
            side.for_each(
                #[inline(always)]
                |member, list| {
                    let mut loss = B::splat(0);
                    for entry in list {
                        loss = loss.plus(B::load(&components[entry.other].loss));
                    }
                    let component = &components[member.at];
                    let is_closed = B::load(&component.degree).is_zero();
                    so_far.offer(
                        member,
                        loss.mean(B::load(&component.score)).except(is_closed),
                    );
                },
            );
            *best = so_far;
        }
        bests
    }
}
