//! The stack of waiting search nodes, kept bit-sliced and in depth-first order.

use crate::simd::{LANES, Lanes, Plane};
use crate::two_mask::Node;
use crate::two_mask::batch::{Waiting, parts};

/// Nodes of `width` bits each. A row holds one word per bit, for 64 nodes; the last node is the
/// first to be explored. Bits beyond the last node are zero.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Stack {
    width: usize,
    len: usize,
    rows: Vec<u64>,
}

/// The children of a batch: for each bit that is set in any of them, its place and its 512 lanes.
#[derive(Default)]
pub(super) struct Children {
    len: usize,
    places: Vec<u32>,
    bits: Vec<[Plane; 2]>,
}

impl Children {
    pub fn new(width: usize) -> Children {
        Children {
            len: 0,
            places: vec![0; width + 1],
            bits: vec![[Plane::NONE; 2]; width + 1],
        }
    }

    /// Gives the bit at `place` of each lane's two children. The `sooner` is explored first.
    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, place: usize, later: L, sooner: L) {
        let [low, high] = L::interleave(later, sooner);
        self.places[self.len] = place as u32;
        self.bits[self.len] = [low.store(), high.store()];
        // Without a branch, which would be unpredictable.
        self.len += usize::from((later | sooner).any());
    }
}

impl Stack {
    /// A stack of one node.
    pub(super) fn single(bits: impl Iterator<Item = bool>) -> Stack {
        let rows: Vec<u64> = bits.map(u64::from).collect();
        Stack {
            width: rows.len(),
            len: 1,
            rows,
        }
    }

    /// Moves the top nodes, up to a plane's worth, into the lowest lanes of `planes`. Returns how many.
    #[inline(always)]
    pub(super) fn pop(&mut self, planes: &mut [Plane]) -> usize {
        let (width, count) = (self.width, self.len.min(LANES));
        self.len -= count;
        let (first, shift) = (self.len / 64 * width, self.len as u32 % 64);
        self.reserve_rows(self.len / 64 + 5);
        let (top, planes) = (
            &mut self.rows[first..first + 5 * width],
            &mut planes[..width],
        );
        let rows: [&[u64]; 5] = std::array::from_fn(|row| &top[row * width..][..width]);
        for (place, plane) in planes.iter_mut().enumerate() {
            for word in 0..LANES / 64 {
                plane.0[word] =
                    rows[word][place] >> shift | rows[word + 1][place] << 1 << (63 - shift);
            }
        }
        let (partial, above) = top.split_at_mut(width);
        partial
            .iter_mut()
            .for_each(|word| *word &= (1 << shift) - 1);
        above[..count.div_ceil(64) * width].fill(0);
        count
    }

    /// Pushes the `children` that are `alive`, in order, and empties it.
    #[inline(always)]
    pub(super) fn push<L: Lanes>(&mut self, children: &mut Children, alive: [L; 2]) {
        let count = std::mem::take(&mut children.len);
        let (places, bits) = (&children.places[..count], &mut children.bits[..count]);
        let gathers = L::gathers_bits();
        self.reserve_rows((self.len + 2 * LANES) / 64 + 2);
        for half in 0..2 {
            let masks = alive[half].store();
            if !gathers && alive[half].any() {
                pack_by_shifts::<L>(bits, half, masks);
            }
            for (word, mask) in masks
                .0
                .into_iter()
                .enumerate()
                .filter(|&(_, mask)| mask != 0)
            {
                let shift = self.len as u32 % 64;
                let rows = &mut self.rows[self.len / 64 * self.width..][..2 * self.width];
                let (row, next_row) = rows.split_at_mut(self.width);
                self.len += mask.count_ones() as usize;
                let spills = shift + mask.count_ones() > 64;
                for (&place, bits) in places.iter().zip(&*bits) {
                    let bits = bits[half].0[word];
                    let packed = if gathers {
                        L::gather_bits(bits, mask)
                    } else {
                        bits
                    };
                    row[place as usize] |= packed << shift;
                    if spills {
                        next_row[place as usize] = packed >> (64 - shift);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn reserve_rows(&mut self, count: usize) {
        if self.rows.len() < count * self.width {
            self.rows.resize(count * self.width, 0);
        }
    }
}

impl Waiting for Stack {
    fn len(&self) -> usize {
        self.len
    }

    fn split(self) -> Vec<Node> {
        let width = self.width;
        let part = |nodes: std::ops::Range<usize>| Stack {
            width,
            len: nodes.len(),
            rows: self.rows[nodes.start / 64 * width..nodes.end.div_ceil(64) * width].to_vec(),
        };
        parts(self.len, 64)
            .into_iter()
            .map(part)
            .map(Node::Sliced)
            .collect()
    }
}

/// Moves the bits under `masks` to the low end of each word, in six shifts (Hacker's Delight, 7-4).
#[inline(always)]
fn pack_by_shifts<L: Lanes>(bits: &mut [[Plane; 2]], half: usize, masks: Plane) {
    let mut movers = [Plane::NONE; 6];
    for (word, mut mask) in masks.0.into_iter().enumerate() {
        let mut gaps = !mask << 1;
        for (step, movers) in movers.iter_mut().enumerate() {
            let odd_gaps_below = (0..6).fold(gaps, |parity, round| parity ^ parity << (1 << round));
            movers.0[word] = odd_gaps_below & mask;
            mask = mask ^ movers.0[word] | movers.0[word] >> (1 << step);
            gaps &= !odd_gaps_below;
        }
    }
    for bits in bits {
        let mut packed = L::load(&bits[half]) & L::load(&masks);
        for (step, movers) in movers.iter().enumerate() {
            let moving = packed & L::load(movers);
            packed = (packed ^ moving) | moving.shift_down(1 << step);
        }
        bits[half] = packed.store();
    }
}
