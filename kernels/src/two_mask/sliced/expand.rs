//! One step of the search: replaces each node of a batch by those of its two children that survive.

use super::branch::{self, WEIGHT_PLANES};
use super::number::Number;
use super::prune::prune;
use super::scope::Scope;
use super::stack::Children;
use super::tally::Tally;
use crate::simd::{LaneWork, Lanes, Level, Plane};

/// The most components that a side may have.
pub const MAX_SIDE: usize = (1 << 12) - 5;

/// A batch of nodes, and the room to expand it.
pub(super) struct Expansion<'a> {
    pub scope: &'a Scope,
    /// The one side to branch on, if not both.
    pub only_side: Option<usize>,
    /// The lanes to expand. Each still needs a task.
    pub alive: Plane,
    pub open: &'a [Plane],
    pub chosen: &'a mut [Plane],
    pub need: &'a [Plane],
    pub scratch: &'a mut Vec<Plane>,
    pub children: &'a mut Children,
}

impl Expansion<'_> {
    /// Fills `children`. Returns the lanes whose child survives: the one that leaves the picked
    /// component out, and the one that chooses it.
    pub fn run(self, level: Level) -> [Plane; 2] {
        // The narrowest numbers that the scope allows. Counts need room for four more than a side.
        let is_small = self
            .scope
            .sides()
            .iter()
            .all(|side| side.len() + 4 < 1 << 8);
        match self.scope.largest_degree() {
            0..4 if is_small => level.run_on_lanes(Widths::<2, 5, 8, 13>(self)),
            0..8 if is_small => level.run_on_lanes(Widths::<3, 6, 8, 14>(self)),
            0..16 if is_small => level.run_on_lanes(Widths::<4, 7, 8, 15>(self)),
            0..64 if is_small => level.run_on_lanes(Widths::<6, 9, 8, 17>(self)),
            _ => level.run_on_lanes(Widths::<12, 15, 12, 27>(self)),
        }
    }
}

/// An expansion with the bits of a degree, a score (three more), a count, and a score times a count.
struct Widths<'a, const DEGREE: usize, const SCORE: usize, const COUNT: usize, const WIDE: usize>(
    Expansion<'a>,
);

impl<const DEGREE: usize, const SCORE: usize, const COUNT: usize, const WIDE: usize> LaneWork
    for Widths<'_, DEGREE, SCORE, COUNT, WIDE>
{
    type Output = [Plane; 2];

    #[inline(always)]
    fn run<L: Lanes>(self) -> [Plane; 2] {
        let Expansion {
            scope,
            only_side,
            alive,
            open,
            chosen,
            need,
            scratch,
            children,
        } = self.0;
        let members = scope.members();
        let len = members.len();
        if scratch.len() < (2 + WEIGHT_PLANES + DEGREE) * len {
            scratch.resize((2 + WEIGHT_PLANES + DEGREE) * len, Plane::NONE);
        }
        let (without, scratch) = scratch.split_at_mut(len);
        let (picked, scratch) = scratch.split_at_mut(len);
        let (weights, scratch) = scratch.split_at_mut(WEIGHT_PLANES * len);
        let degrees = &mut scratch.as_chunks_mut::<DEGREE>().0[..len];
        for (local, &member) in without.iter_mut().zip(members) {
            *local = open[member as usize];
        }

        let need_bits = need.len();
        let need = Number::<L, COUNT>::load(need);
        count_degrees::<L, DEGREE>(scope, without, degrees);
        let has_edge = L::apart(
            #[inline(always)]
            || {
                branch::pick::<L, DEGREE, SCORE, COUNT, WIDE>(
                    scope,
                    only_side,
                    without,
                    need,
                    degrees,
                    weights.as_chunks_mut().0,
                    picked,
                )
            },
        );
        let alive = L::load(&alive) & has_edge;

        let with = &mut weights[..len];
        L::apart(
            #[inline(always)]
            || make_children::<L, DEGREE>(scope, picked, without, with, degrees),
        );
        let needs = [need, need.minus_bit(alive)];
        let keep_without =
            prune::<L, DEGREE, COUNT, WIDE>(scope, without, degrees, needs[0], alive);
        count_degrees::<L, DEGREE>(scope, with, degrees);
        let keep_with = prune::<L, DEGREE, COUNT, WIDE>(scope, with, degrees, needs[1], alive);

        let component_count = open.len();
        for (local, &member) in members.iter().enumerate() {
            let member = member as usize;
            children.set(
                member,
                L::load(&without[local]) & keep_without,
                L::load(&with[local]) & keep_with,
            );
            let before = L::load(&std::mem::take(&mut chosen[member]));
            children.set(
                component_count + member,
                before & keep_without,
                (before | L::load(&picked[local])) & keep_with,
            );
        }
        for (component, chosen) in chosen.iter().enumerate() {
            let chosen = L::load(chosen);
            if chosen.any() {
                children.set(component_count + component, chosen, chosen);
            }
        }
        for bit in 0..COUNT.min(need_bits) {
            children.set(2 * component_count + bit, needs[0].0[bit], needs[1].0[bit]);
        }
        [keep_without.store(), keep_with.store()]
    }
}

/// Closes the `picked` member in both children, and lowers the `degrees` to those `without` it.
/// The child that chooses it closes all its neighbours too; one of them will be its partner.
#[inline(always)]
fn make_children<L: Lanes, const DEGREE: usize>(
    scope: &Scope,
    picked: &[Plane],
    without: &mut [Plane],
    with: &mut [Plane],
    degrees: &mut [[Plane; DEGREE]],
) {
    for (side, members) in scope.sides().into_iter().enumerate() {
        // A lane picks one member, so it is either listed or among the rest of its side.
        let mut flipped = L::none();
        if scope.lists_gaps() {
            for other in &picked[scope.sides()[1 - side].clone()] {
                flipped = flipped | L::load(other);
            }
        }
        for member in members {
            let touched = flipped ^ scope.listed(member, picked).any();
            let still_open = L::load(&without[member]).except(L::load(&picked[member]));
            without[member] = still_open.store();
            with[member] = still_open.except(touched).store();
            Number::<L, DEGREE>::load(&degrees[member])
                .minus_bit(touched)
                .store(&mut degrees[member]);
        }
    }
}

/// Counts each member's `open` neighbours.
#[inline(always)]
fn count_degrees<L: Lanes, const DEGREE: usize>(
    scope: &Scope,
    open: &[Plane],
    degrees: &mut [[Plane; DEGREE]],
) {
    L::apart(
        #[inline(always)]
        || {
            for (side, members) in scope.sides().into_iter().enumerate() {
                let tally = Tally::<L, DEGREE, 1>::new(scope, side, open.as_chunks().0);
                for member in members {
                    tally.of(member)[0].store(&mut degrees[member]);
                }
            }
        },
    );
}
