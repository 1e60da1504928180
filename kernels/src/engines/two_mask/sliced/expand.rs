//! One step of the search: replaces each node of a batch by those of its two children that survive.

use super::branch::{SPARE_OFFSET, pick};
use super::nodes::{Children, Nodes};
use super::number::Number;
use super::prune::prune;
use super::scope::Scope;
use super::tally::tally;
use crate::simd::{BitLanes, BitWork, LaneSet, Row, compiled};
use bytemuck::cast_slice_mut;

/// The most components that a side may have. A degree has up to 12 bits.
pub const MAX_SIDE: usize = (1 << 12) - 5;

/// A batch of nodes, and the room to expand it.
pub(super) struct Expansion<'a> {
    pub scope: &'a Scope,
    /// The one side to branch on, if not both.
    pub only_side: Option<usize>,
    pub nodes: &'a Nodes,
    pub scratch: &'a mut Vec<Row>,
    pub children: &'a mut Children,
}

impl BitWork for Expansion<'_> {
    type Output = [LaneSet; 2];

    /// Fills `children`. Returns the lanes whose child survives: the one that leaves the picked
    /// component out, and the one that chooses it. They mean nothing where no task is needed.
    fn run<L: BitLanes>(self) -> [LaneSet; 2] {
        // The narrowest numbers that the scope allows.
        let [inputs, outputs] = self.scope.sides();
        let largest_count = inputs.len().max(outputs.len()) + SPARE_OFFSET;
        match (self.scope.largest_degree(), largest_count) {
            (0..16, 0..128) => self.expand::<L, 4, 3, 6, 7, 11, 13>(),
            (0..32, 0..128) => self.expand::<L, 5, 3, 7, 7, 12, 14>(),
            (0..16, 0..256) => self.expand::<L, 4, 3, 6, 8, 12, 14>(),
            (0..64, 0..256) => self.expand::<L, 6, 4, 8, 8, 14, 16>(),
            _ => self.expand::<L, 12, 12, 15, 13, 25, 28>(),
        }
    }
}

impl Expansion<'_> {
    /// Works with the bits of a degree, a count of neighbours of low degree, a score, a count of
    /// members, a degree times that count, and a score times that count.
    fn expand<
        L: BitLanes,
        const DEGREE: usize,
        const LOW: usize,
        const SCORE: usize,
        const COUNT: usize,
        const EDGES: usize,
        const MERIT: usize,
    >(
        self,
    ) -> [LaneSet; 2] {
        const {
            assert!((1 << DEGREE) + 5 * (1 << LOW) <= 1 << SCORE);
            assert!(EDGES == DEGREE + COUNT && MERIT == SCORE + COUNT);
        }
        let (scope, len) = (self.scope, self.scope.members().len());
        if self.scratch.len() < (DEGREE + 1) * len {
            self.scratch.resize((DEGREE + 1) * len, Row::ZERO);
        }
        let (weights, degrees) = cast_slice_mut::<_, L>(self.scratch).split_at_mut(len);
        let degrees = &mut degrees.as_chunks_mut::<DEGREE>().0[..len];
        let mut survivors = [LaneSet::EMPTY; 2];
        compiled!(L, {
            for part in 0..self.nodes.parts::<L>() {
                let open = self.nodes.planes::<L>(part);
                let [without, with, picked] = self.children.planes_mut::<L>(part, len);
                for (local, &member) in without.iter_mut().zip(scope.members()) {
                    *local = open[member as usize];
                }
                let need = self.nodes.needs::<L, COUNT>(part);
                count_degrees(scope, without, degrees);
                let has_edge = pick::<L, DEGREE, LOW, SCORE, COUNT, MERIT>(
                    scope,
                    self.only_side,
                    without,
                    &need,
                    degrees,
                    [with, weights],
                    picked,
                );
                make_children(scope, picked, without, with, degrees);
                let fits = prune::<L, DEGREE, COUNT, EDGES>(scope, without, degrees, &need);
                (fits & has_edge).add_to(&mut survivors[0], part);
                count_degrees(scope, with, degrees);
                let need = need.minus_bit(L::all());
                let fits = prune::<L, DEGREE, COUNT, EDGES>(scope, with, degrees, &need);
                (fits & has_edge).add_to(&mut survivors[1], part);
            }
        });
        survivors
    }
}

/// Closes the `picked` member in both children, and lowers the `degrees` to those `without` it.
/// The child that chooses it closes all its neighbours too; one of them will be its partner.
fn make_children<L: BitLanes, const DEGREE: usize>(
    scope: &Scope,
    picked: &[L],
    without: &mut [L],
    with: &mut [L],
    degrees: &mut [[L; DEGREE]],
) {
    compiled!(L, {
        let len = picked.len();
        let (without, with, degrees) = (&mut without[..len], &mut with[..len], &mut degrees[..len]);
        for side in 0..2 {
            // A lane picks one member, so it is either listed or among the rest of its side.
            let mut flipped = L::none();
            if scope.lists_gaps() {
                for &other in &picked[scope.sides()[1 - side].clone()] {
                    flipped = flipped | other;
                }
            }
            scope.each(
                side,
                [picked],
                #[inline(always)]
                |member, listed| {
                    let touched = flipped ^ listed.any();
                    let still_open = without[member].except(picked[member]);
                    (without[member], with[member]) = (still_open, still_open.except(touched));
                    degrees[member] = Number(degrees[member]).minus_bit(touched).0;
                },
            );
        }
    })
}

/// Counts each member's `open` neighbours.
fn count_degrees<L: BitLanes, const DEGREE: usize>(
    scope: &Scope,
    open: &[L],
    degrees: &mut [[L; DEGREE]],
) {
    compiled!(L, {
        for side in 0..2 {
            tally(
                scope,
                side,
                [open],
                #[inline(always)]
                |member, [degree]| degrees[member] = degree.0,
            );
        }
    })
}
