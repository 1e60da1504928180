//! The walk on a dense network, with rows and counts as bitsets.

use super::digits::ripple;
use super::walk::{MOVES_PER_TASK, State, from_anywhere, willing};
use crate::mask::Mask;
use crate::random::Stream;
use crate::{Network, Task};
use std::array::from_fn;

/// The words in a block.
const LANES: usize = 4;
const BLOCK: usize = 64 * LANES;
/// The binary digits of a count that every update goes through. Counts seldom need more.
const LOW_DIGITS: usize = 5;

type Bits = Mask<LANES>;

pub(super) struct Planes {
    /// For each side, each component's neighbours, with a mask for each block across.
    rows: [Vec<Bits>; 2],
    blocks: [Vec<Block>; 2],
    len: usize,
    listed: Vec<usize>,
}

/// The state of [`BLOCK`] components.
struct Block {
    chosen: Bits,
    free: Bits,
    /// The components that have one chosen neighbour.
    once: Bits,
    /// The components whose `high` digits are all 0.
    small: Bits,
    all: Bits,
    low: [Bits; LOW_DIGITS],
    high: Vec<Bits>,
}

impl Block {
    fn new(components: usize) -> Block {
        let all = Bits::below(components);
        Block {
            chosen: Bits::EMPTY,
            free: all,
            once: Bits::EMPTY,
            small: all,
            all,
            low: [Bits::EMPTY; LOW_DIGITS],
            high: Vec::new(),
        }
    }

    /// Takes 1 from the counts in `down` and adds 1 to those in `up`.
    #[inline(always)]
    fn count(&mut self, down: Bits, up: Bits) {
        let carry = ripple_lanes(&mut self.low, down, (down - up) | (up - down));
        if !carry.is_empty() {
            self.count_high(down, carry);
        }
        let few = self.low[1..]
            .iter()
            .fold(self.small, |few, &digit| few - digit);
        self.free = few - self.low[0];
        self.once = few & self.low[0];
    }

    #[cold]
    fn count_high(&mut self, down: Bits, carry: Bits) {
        let carry = ripple_lanes(&mut self.high, down, carry);
        if !carry.is_empty() {
            self.high.push(carry);
        }
        self.small = self
            .high
            .iter()
            .fold(self.all, |small, &digit| small - digit);
    }
}

#[inline(always)]
fn ripple_lanes(digits: &mut [Bits], down: Bits, mut carry: Bits) -> Bits {
    for digit in digits {
        carry = Mask(from_fn(|lane| {
            ripple([&mut digit.0[lane]], down.0[lane], carry.0[lane])
        }));
    }
    carry
}

impl Planes {
    /// Whether bitsets are quicker than lists. If so, they take no more memory than the network.
    pub fn suits(network: &Network) -> bool {
        let [inputs, outputs] = network.sides().each_ref().map(|side| side.len());
        let masks = inputs * outputs.div_ceil(BLOCK) + outputs * inputs.div_ceil(BLOCK);
        4 * masks <= network.task_count()
    }

    pub fn new(network: &Network) -> Planes {
        let sides = network.sides();
        let blocks = sides.each_ref().map(|side| {
            let firsts = (0..side.len()).step_by(BLOCK);
            firsts
                .map(|first| Block::new(side.len() - first))
                .collect::<Vec<_>>()
        });
        let rows = from_fn(|side| {
            let across = blocks[1 - side].len();
            let mut rows = vec![Bits::EMPTY; sides[side].len() * across];
            for (masks, row) in rows.chunks_exact_mut(across).zip(sides[side].rows()) {
                for &neighbour in row {
                    flip(&mut masks[neighbour as usize / BLOCK], neighbour as usize);
                }
            }
            rows
        });
        Planes {
            rows,
            blocks,
            len: 0,
            listed: Vec::new(),
        }
    }

    /// Lists the components of `side` that `pick` takes from each block.
    #[inline(always)]
    fn list(&mut self, side: usize, pick: impl Fn(&Block) -> Bits) {
        self.listed.clear();
        for (at, block) in self.blocks[side].iter().enumerate() {
            for place in pick(block) {
                self.listed.push(BLOCK * at + place);
            }
        }
    }

    /// The first block across in which `pick` takes neighbours of `component`, and those neighbours.
    #[inline(always)]
    fn first_neighbours(
        &self,
        side: usize,
        component: usize,
        pick: impl Fn(&Block) -> Bits,
    ) -> Option<(usize, Bits)> {
        let across = &self.blocks[1 - side];
        let row = self.rows[side][component * across.len()..]
            .iter()
            .zip(across);
        let picked = row.map(|(&row, block)| row & pick(block));
        picked.enumerate().find(|(_, picked)| !picked.is_empty())
    }

    #[inline(always)]
    fn chosen_neighbour(&self, side: usize, component: usize) -> usize {
        let found = self.first_neighbours(side, component, |block| block.chosen);
        let first = found.and_then(|(at, chosen)| Some(BLOCK * at + chosen.first()?));
        first.expect("movers and chosen components have a chosen neighbour")
    }

    /// Takes `old` out of the chosen components of `side`, and puts `new` in.
    #[inline(always)]
    fn replace(&mut self, side: usize, old: Option<usize>, new: Option<usize>) {
        for component in old.into_iter().chain(new) {
            flip(&mut self.blocks[side][component / BLOCK].chosen, component);
        }
        let across = &mut self.blocks[1 - side];
        let count = across.len();
        let row = |component: Option<usize>| Some(&self.rows[side][component? * count..][..count]);
        let [down, up] = [row(old), row(new)];
        for (at, block) in across.iter_mut().enumerate() {
            let part = |row: Option<&[Bits]>| row.map_or(Bits::EMPTY, |row| row[at]);
            block.count(part(down), part(up));
        }
    }
}

#[inline(always)]
fn flip(bits: &mut Bits, component: usize) {
    bits.0[component / 64 % LANES] ^= 1 << (component % 64);
}

impl State for Planes {
    fn len(&self) -> usize {
        self.len
    }

    fn tasks(&self) -> impl Iterator<Item = Task> {
        let blocks = self.blocks[0].iter().enumerate();
        let inputs = blocks.flat_map(|(at, block)| {
            block
                .chosen
                .into_iter()
                .map(move |place| BLOCK * at + place)
        });
        inputs.map(|input| Task {
            input: input as u32,
            output: self.chosen_neighbour(0, input) as u32,
        })
    }

    #[inline(always)]
    fn is_free(&self, side: usize, component: usize) -> bool {
        let block = &self.blocks[side][component / BLOCK];
        block.free.contains(component % BLOCK)
    }

    #[inline(always)]
    fn add(&mut self, task: Task) {
        self.replace(0, None, Some(task.input as usize));
        self.replace(1, None, Some(task.output as usize));
        self.len += 1;
    }

    #[inline(always)]
    fn change_partners(&mut self, side: usize, stream: &mut Stream) -> bool {
        self.list(side, |block| block.once - block.chosen);
        let willing = willing(stream);
        for at in from_anywhere(self.listed.len(), stream).take(MOVES_PER_TASK * self.len) {
            if willing >> (at % 64) & 1 == 1 {
                let new = self.listed[at];
                let partner = self.chosen_neighbour(side, new);
                self.replace(
                    side,
                    Some(self.chosen_neighbour(1 - side, partner)),
                    Some(new),
                );
            }
        }
        !self.listed.is_empty()
    }

    #[inline(always)]
    fn fill(&mut self, side: usize, stream: &mut Stream) {
        self.list(side, |block| block.free);
        for at in from_anywhere(self.listed.len(), stream) {
            let component = self.listed[at];
            if !self.is_free(side, component) {
                continue;
            }
            if let Some((at, free)) = self.first_neighbours(side, component, |block| block.free) {
                let place = free.into_iter().nth(stream.below(free.len()));
                let partner = BLOCK * at + place.expect("a neighbour is free");
                self.add(Task::joining(side, component as u32, partner as u32));
            }
        }
    }

    #[inline(always)]
    fn drop_one(&mut self, stream: &mut Stream) {
        self.list(0, |block| block.chosen);
        let input = self.listed[stream.below(self.len)];
        let output = self.chosen_neighbour(0, input);
        self.replace(0, Some(input), None);
        self.replace(1, Some(output), None);
        self.len -= 1;
    }
}
