//! The same search, one node at a time, for trees too small to fill batches.
//!
//! A node is a byte for each component: its open degree, or 0 once it is closed. The rules are
//! those of `prune` and `branch`. Rather than decide one size, it raises the size as it finds tasks.

use super::partners::Pairing;
use super::screen::Screen;
use crate::driver::Budget;
use crate::mask::Mask;
use crate::simd::{Bytes, LaneWork, Lanes, Level, compiled};
use crate::{Network, Task};

/// The most components that a side may have.
const WIDTH: usize = 64;

/// 64 bytes from `WIDTH - place` on are 255 at `place`, and 0 elsewhere.
static ONE_PLACE: [u8; 2 * WIDTH] = {
    let mut bytes = [0; 2 * WIDTH];
    bytes[WIDTH] = 255;
    bytes
};

/// A search that raises `witness` towards `upper`. It cannot pause, so `budget` should be small.
pub(crate) struct SmallSearch<'a> {
    pub network: &'a Network,
    pub witness: &'a mut Vec<Task>,
    pub upper: usize,
    pub budget: &'a mut Budget,
}

impl SmallSearch<'_> {
    pub fn fits(network: &Network) -> bool {
        network.sides().iter().all(|side| side.len() <= WIDTH)
    }

    /// Returns whether it proved the witness to be a largest one.
    pub fn run(self, level: Level) -> bool {
        if self
            .network
            .sides()
            .iter()
            .all(|side| side.len() <= WIDTH / 2)
        {
            level.run_on_lanes(InHalves::<1>(self))
        } else {
            level.run_on_lanes(InHalves::<2>(self))
        }
    }
}

struct InHalves<'a, const HALVES: usize>(SmallSearch<'a>);

impl<const HALVES: usize> LaneWork for InHalves<'_, HALVES> {
    type Output = bool;

    fn run<L: Lanes>(self) -> bool {
        compiled!(L, {
            let SmallSearch {
                network,
                witness,
                upper,
                budget,
            } = self.0;
            let rows = Rows::new(network);
            let mut node = Node::<L, HALVES>::root(&rows);
            let (mut screen, sets) = (
                Screen::default(),
                rows.sets.each_ref().map(|sets| &sets[..]),
            );
            let mut waiting = Vec::with_capacity(32);
            let (mut nodes, limit) = (0, budget.left());
            while nodes < limit {
                nodes += 1;
                let chosen_count = node.chosen[0].len() + node.chosen[1].len();
                if chosen_count > witness.len() && screen.passes(sets, node.chosen(), &mut nodes) {
                    let paired =
                        Pairing::of(node.chosen()).explore(network, limit.saturating_sub(nodes));
                    if !paired.rest.is_empty() {
                        break;
                    }
                    nodes += paired.nodes;
                    paired.found.into_iter().for_each(|tasks| *witness = tasks);
                    if witness.len() == upper {
                        return budget.charge(nodes);
                    }
                }
                let need = (witness.len() + 1 - chosen_count) as u32;
                if need > 0 && node.narrow(&rows, need) && node.has_enough_edges(need) {
                    let (without, with) = node.children(&rows, need);
                    waiting.push(without);
                    node = with;
                } else if let Some(next) = waiting.pop() {
                    node = next;
                } else {
                    return budget.charge(nodes);
                }
            }
            budget.charge(limit);
            false
        })
    }
}

/// Each component's neighbours, by side: as a set, and as bytes of 0 or 1.
#[repr(align(64))]
struct Rows {
    bytes: [[[u8; WIDTH]; WIDTH]; 2],
    sets: [[Mask<1>; WIDTH]; 2],
}

impl Rows {
    fn new(network: &Network) -> Rows {
        let mut rows = Rows {
            bytes: [[[0; WIDTH]; WIDTH]; 2],
            sets: [[Mask::EMPTY; WIDTH]; 2],
        };
        for (side, members) in network.sides().iter().enumerate() {
            for (member, neighbours) in members.rows().enumerate() {
                let neighbours = neighbours
                    .iter()
                    .map(|&neighbour| neighbour as usize % WIDTH);
                neighbours
                    .clone()
                    .for_each(|neighbour| rows.bytes[side][member][neighbour] = 1);
                rows.sets[side][member] = neighbours.collect();
            }
        }
        rows
    }

    #[inline(always)]
    fn row<L: Lanes, const HALVES: usize>(&self, side: usize, member: usize) -> Bytes<L, HALVES> {
        Bytes::load(&self.bytes[side][member % WIDTH])
    }

    /// The sum of the rows of `members`.
    #[inline(always)]
    fn sum<L: Lanes, const HALVES: usize>(&self, side: usize, members: u64) -> Bytes<L, HALVES> {
        let mut sum = Bytes::splat(0);
        for member in Mask([members]) {
            sum = sum.plus(self.row(side, member));
        }
        sum
    }
}

#[derive(Clone, Copy)]
struct Node<L, const HALVES: usize> {
    degrees: [Bytes<L, HALVES>; 2],
    chosen: [Mask<1>; 2],
}

impl<L: Lanes, const HALVES: usize> Node<L, HALVES> {
    #[inline(always)]
    fn root(rows: &Rows) -> Self {
        Node {
            degrees: [rows.sum(1, u64::MAX), rows.sum(0, u64::MAX)],
            chosen: [Mask::EMPTY; 2],
        }
    }

    /// The side and number of each chosen component.
    fn chosen(&self) -> impl Iterator<Item = (usize, usize)> + use<L, HALVES> {
        let sides = self.chosen.into_iter().enumerate();
        sides.flat_map(|(side, members)| members.into_iter().map(move |member| (side, member)))
    }

    /// Closes components that have too many neighbours, until none has. Returns whether `need` remain.
    #[inline(always)]
    fn narrow(&mut self, rows: &Rows, need: u32) -> bool {
        let [inputs, outputs] = &mut self.degrees;
        loop {
            let open = [inputs.above(0), outputs.above(0)];
            let counts = [open[0].count_ones(), open[1].count_ones()];
            if counts[0].min(counts[1]) < need {
                return false;
            }
            let kept = [
                inputs.at_most((counts[1] + 1 - need) as u8),
                outputs.at_most((counts[0] + 1 - need) as u8),
            ];
            let closed = [open[0] & !kept[0].places(), open[1] & !kept[1].places()];
            if closed[0] | closed[1] == 0 {
                return true;
            }
            if (counts[0] - closed[0].count_ones()).min(counts[1] - closed[1].count_ones()) < need {
                return false;
            }
            *inputs = inputs.only(kept[0]).minus(rows.sum(1, closed[1]));
            *outputs = outputs.only(kept[1]).minus(rows.sum(0, closed[0]));
        }
    }

    #[inline(always)]
    fn has_enough_edges(&self, need: u32) -> bool {
        let mut used = need;
        for degrees in self.degrees {
            let spare = degrees.above(0).count_ones() - need;
            for level in 1..5 {
                used += degrees.above(level).count_ones().saturating_sub(spare);
            }
        }
        used <= self.degrees[0].sum()
    }

    /// The merit of the best component of one side, and that component.
    #[inline(always)]
    fn best(&self, rows: &Rows, side: usize, need: u32) -> (u32, usize) {
        let (own, other) = (self.degrees[side], self.degrees[1 - side]);
        let above = [other.above(0), other.above(1), other.above(2)];
        let mut scores = own;
        for member in Mask([above[0] & !above[2]]) {
            let extra = 4 - 3 * (above[1] >> member & 1);
            scores = scores
                .plus(Bytes::splat(extra as u8).except(rows.row(1 - side, member).at_most(0)));
        }
        let scores = scores.except(own.at_most(0));
        let best = scores.largest();
        let member = scores.equal(Bytes::splat(best)).places().trailing_zeros();
        (
            u32::from(best) * (own.above(0).count_ones() + 8 - need),
            member as usize,
        )
    }

    /// The node without its best component, and the node that chooses it.
    #[inline(always)]
    fn children(&self, rows: &Rows, need: u32) -> (Self, Self) {
        let (input, output) = (self.best(rows, 0, need), self.best(rows, 1, need));
        if output.0 > input.0 {
            self.branch(rows, 1, output.1)
        } else {
            self.branch(rows, 0, input.1)
        }
    }

    #[inline(always)]
    fn branch(mut self, rows: &Rows, side: usize, member: usize) -> (Self, Self) {
        let (row, other) = (rows.row(side, member), self.degrees[1 - side]);
        let neighbours = rows.sets[side][member % WIDTH].0[0] & other.above(0);
        self.degrees[side] =
            self.degrees[side].except(Bytes::load(&ONE_PLACE[WIDTH - member % WIDTH..]));
        let mut with = self;
        self.degrees[1 - side] = other.minus(row);
        with.degrees[1 - side] = other.only(row.at_most(0));
        with.degrees[side] = with.degrees[side].minus(rows.sum(1 - side, neighbours));
        with.chosen[side] |= Mask::single(member);
        (self, with)
    }
}
