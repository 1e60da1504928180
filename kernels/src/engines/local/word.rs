//! The walk on a network of at most 64 components a side, where every set is one word.

use super::digits::ripple;
use super::walk::{State, willing};
use crate::mask::Mask;
use crate::random::Stream;
use crate::{Network, Task};

pub(super) struct Word {
    sides: [WordSide; 2],
    len: usize,
}

struct WordSide {
    rows: [u64; 64],
    all: u64,
    chosen: u64,
    /// The binary digits of each component's count of chosen neighbours.
    digits: [u64; 7],
}

impl WordSide {
    #[inline(always)]
    fn many(&self) -> u64 {
        self.digits[1..].iter().fold(0, |any, digit| any | digit)
    }

    #[inline(always)]
    fn free(&self) -> u64 {
        self.all & !(self.digits[0] | self.many())
    }
}

impl Word {
    pub const WIDTH: usize = 64;

    pub fn new(network: &Network) -> Word {
        let sides = network.sides().each_ref().map(|side| {
            let mut rows = [0; 64];
            for (bits, row) in rows.iter_mut().zip(side.rows()) {
                *bits = row.iter().fold(0, |bits, neighbour| bits | 1 << neighbour);
            }
            let Mask([all]) = Mask::below(side.len());
            WordSide {
                rows,
                all,
                chosen: 0,
                digits: [0; 7],
            }
        });
        Word { sides, len: 0 }
    }

    #[inline(always)]
    fn row(&self, side: usize, component: usize) -> u64 {
        self.sides[side].rows[component % 64]
    }

    #[inline(always)]
    fn chosen_neighbour(&self, side: usize, component: usize) -> usize {
        (self.row(side, component) & self.sides[1 - side].chosen).trailing_zeros() as usize
    }

    /// Takes `old` out of the chosen components of `side`, and puts `new` in.
    #[inline(always)]
    fn replace(&mut self, side: usize, old: Option<usize>, new: Option<usize>) {
        let [down, up] = [old, new].map(|component| {
            component.map_or(0, |component| {
                self.sides[side].chosen ^= 1 << component;
                self.row(side, component)
            })
        });
        ripple(&mut self.sides[1 - side].digits, down, down ^ up);
    }
}

impl State for Word {
    fn len(&self) -> usize {
        self.len
    }

    fn tasks(&self) -> impl Iterator<Item = Task> {
        Mask([self.sides[0].chosen]).into_iter().map(|input| Task {
            input: input as u32,
            output: self.chosen_neighbour(0, input) as u32,
        })
    }

    #[inline(always)]
    fn is_free(&self, side: usize, component: usize) -> bool {
        self.sides[side].free() >> component & 1 == 1
    }

    #[inline(always)]
    fn add(&mut self, task: Task) {
        self.replace(0, None, Some(task.input as usize));
        self.replace(1, None, Some(task.output as usize));
        self.len += 1;
    }

    #[inline(always)]
    fn change_partners(&mut self, side: usize, stream: &mut Stream) -> bool {
        let own = &self.sides[side];
        let movers = own.digits[0] & !(own.many() | own.chosen);
        let mut waiting = movers & willing(stream);
        let dice = stream.bits();
        while waiting != 0 {
            let new = any_bit(waiting, dice);
            let partner = self.chosen_neighbour(side, new);
            waiting &= !self.row(1 - side, partner);
            self.replace(
                side,
                Some(self.chosen_neighbour(1 - side, partner)),
                Some(new),
            );
        }
        movers != 0
    }

    #[inline(always)]
    fn fill(&mut self, side: usize, stream: &mut Stream) {
        loop {
            let free = self.sides[side].free();
            let across = Mask([self.sides[1 - side].free()]).into_iter();
            let ready = free & across.fold(0, |any, partner| any | self.row(1 - side, partner));
            if ready == 0 {
                return;
            }
            let dice = stream.bits();
            let component = any_bit(ready, dice);
            let partner = any_bit(
                self.row(side, component) & self.sides[1 - side].free(),
                dice >> 6,
            );
            self.add(Task::joining(side, component as u32, partner as u32));
        }
    }

    #[inline(always)]
    fn drop_one(&mut self, stream: &mut Stream) {
        let input = any_bit(self.sides[0].chosen, stream.bits());
        let output = self.chosen_neighbour(0, input);
        self.replace(0, Some(input), None);
        self.replace(1, Some(output), None);
        self.len -= 1;
    }
}

/// Some set bit of `word`, which has one.
#[inline(always)]
fn any_bit(word: u64, dice: u64) -> usize {
    (word.rotate_right(dice as u32).trailing_zeros() as usize + dice as usize % 64) % 64
}
