//! A bit for each of 512 search nodes, on which the bit-sliced search works.
//!
//! A narrower register holds a *part* of the nodes, and the parts are worked on in turn.

use super::{Lanes, Level, Row};
use crate::mask::Mask;
use bytemuck::{Pod, Zeroable};
use std::ops::{BitAnd, BitOr, BitXor};

/// The nodes of a batch. It is the same on every level, because it decides the search order.
pub(crate) const BIT_LANES: usize = 8 * size_of::<Row>();

/// Some of the nodes, in their order.
pub(crate) type LaneSet = Mask<{ BIT_LANES / 64 }>;

/// A register that is either a *plane*, with one bit for each node of a part, or a byte for each of
/// an eighth of those nodes. [`BitLanes::transposed`] turns eight of one kind into eight of the other.
pub(crate) trait BitLanes:
    Pod + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// The processor supports this level wherever the type is in reach.
    #[cfg_attr(
        not(target_arch = "x86_64"),
        allow(dead_code, reason = "it has only one level")
    )]
    const LEVEL: Level;

    /// The bytes in a register.
    const BYTES: usize = size_of::<Self>();

    /// What [`BitLanes::place`] needs to know of the bytes that it keeps.
    type Placing: Pod;

    fn splat(byte: u8) -> Self;

    /// `self` without the bits of `other`.
    fn except(self, other: Self) -> Self;

    fn any(self) -> bool;

    /// Shifts each 64-bit word towards its high end.
    fn shift_up<const BITS: u32>(self) -> Self;

    /// Shifts each 64-bit word towards its low end.
    fn shift_down<const BITS: u32>(self) -> Self;

    /// The top bit of each byte.
    fn top_bits(self) -> u64;

    /// Keeps the bytes of two registers that the low bits of `kept` mark.
    fn placing(kept: [u64; 2]) -> Self::Placing;

    /// Takes bytes from the two registers in turn, and writes those that are kept to the start of
    /// `to`. It may spoil the rest of its first 2 · `BYTES`.
    fn place(from: [Self; 2], placing: &Self::Placing, to: &mut [u8]);

    #[inline(always)]
    fn none() -> Self {
        Self::splat(0)
    }

    #[inline(always)]
    fn all() -> Self {
        Self::splat(u8::MAX)
    }

    /// The sum bit and the carry of three bits.
    #[inline(always)]
    fn full_add(a: Self, b: Self, c: Self) -> (Self, Self) {
        let differ = a ^ b;
        (differ ^ c, (a & b) | (differ & c))
    }

    /// The difference bit and the borrow of `a` − `b` − `c`.
    #[inline(always)]
    fn full_subtract(a: Self, b: Self, c: Self) -> (Self, Self) {
        let differ = a ^ b;
        (differ ^ c, (b & differ) | c.except(differ))
    }

    /// Exchanges the bits of `high` under `mask` with those of `low` that lie `DISTANCE` above them.
    /// Together those must cover each byte.
    #[inline(always)]
    fn exchanged<const DISTANCE: u32>(low: Self, high: Self, mask: Self) -> (Self, Self) {
        let differ = (low.shift_down::<DISTANCE>() ^ high) & mask;
        (low ^ differ.shift_up::<DISTANCE>(), high ^ differ)
    }

    /// Bit `j` of a byte of register `i` becomes bit `i` of the same byte of register `j`.
    #[inline(always)]
    fn transposed(mut registers: [Self; 8]) -> [Self; 8] {
        swap_blocks::<Self, 1>(&mut registers, 0x55);
        swap_blocks::<Self, 2>(&mut registers, 0x33);
        swap_blocks::<Self, 4>(&mut registers, 0x0f);
        registers
    }

    /// Adds the nodes of this plane, which belongs to `part`, to `lanes`.
    #[inline(always)]
    fn add_to(mut self, lanes: &mut LaneSet, part: usize) {
        for eighth in (0..8).rev() {
            let first = (8 * part + eighth) * Self::BYTES;
            lanes.0[first / 64] |= self.top_bits() << (first % 64);
            self = self.shift_up::<1>();
        }
    }
}

/// Swaps the blocks of `SIZE` bits that lie off the diagonal (Hacker's Delight, 7-3).
#[inline(always)]
fn swap_blocks<L: BitLanes, const SIZE: u32>(registers: &mut [L; 8], low_blocks: u8) {
    for low in 0..8 {
        if low & SIZE as usize == 0 {
            let high = low + SIZE as usize;
            (registers[low], registers[high]) =
                L::exchanged::<SIZE>(registers[low], registers[high], L::splat(low_blocks));
        }
    }
}

/// Work that is written once, for any [`BitLanes`]. It enters the level through
/// [`compiled!`](super::compiled).
pub(crate) trait BitWork {
    type Output;

    fn run<L: BitLanes>(self) -> Self::Output;
}

/// [`BitLanes`] in 32 bytes, which hold half of the nodes.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Half<L>(L);

// SAFETY: `Half` is a transparent wrapper of a type that has the trait.
unsafe impl<L: Lanes> Zeroable for Half<L> {}
// SAFETY: `Half` is a transparent wrapper of a type that has the trait.
unsafe impl<L: Lanes> Pod for Half<L> {}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<L: Lanes> $operator for Half<L> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Half(self.0.$method(other.0))
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

/// Of eight bytes that come from two registers in turn, the places of those that are kept. The low
/// four bits of the index mark the first register's, and the high four the second's.
static KEPT_PLACES: [u64; 256] = {
    let (mut table, mut kept) = ([0; 256], 0);
    while kept < table.len() {
        let mut place = 8;
        while place > 0 {
            place -= 1;
            if kept >> (place / 2 + place % 2 * 4) & 1 == 1 {
                table[kept] = table[kept] << 8 | place as u64;
            }
        }
        kept += 1;
    }
    table
};

impl<L: Lanes> BitLanes for Half<L> {
    const LEVEL: Level = L::LEVEL;

    /// Two shuffles of 2 × 16 bytes, and where each 16 start.
    type Placing = [[u8; 32]; 3];

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Half(L::splat_byte(byte))
    }

    #[inline(always)]
    fn except(self, other: Self) -> Self {
        Half(self.0.except(other.0))
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.any()
    }

    #[inline(always)]
    fn shift_up<const BITS: u32>(self) -> Self {
        Half(self.0.shift_up(BITS))
    }

    #[inline(always)]
    fn shift_down<const BITS: u32>(self) -> Self {
        Half(self.0.shift_down(BITS))
    }

    #[inline(always)]
    fn top_bits(self) -> u64 {
        self.0.top_bits().into()
    }

    #[inline(always)]
    fn placing(kept: [u64; 2]) -> Self::Placing {
        let (mut placing, mut start) = ([[0; 32]; 3], 0);
        for quarter in 0..4 {
            let (first, second) = (kept[0] >> (8 * quarter), kept[1] >> (8 * quarter));
            let early = (first & 15 | (second & 15) << 4) as u8;
            let late = (first >> 4 & 15 | second & 0xf0) as u8;
            let late_places = KEPT_PLACES[usize::from(late)] + 0x0808_0808_0808_0808;
            let places = u128::from(KEPT_PLACES[usize::from(early)])
                | u128::from(late_places) << (8 * early.count_ones());
            placing[quarter % 2][quarter / 2 * 16..][..16].copy_from_slice(&places.to_le_bytes());
            placing[2][quarter] = start;
            start += (early.count_ones() + late.count_ones()) as u8;
        }
        placing
    }

    #[inline(always)]
    fn place(from: [Self; 2], placing: &Self::Placing, to: &mut [u8]) {
        let [low, high] = from[0].0.zip_bytes(from[1].0);
        let packed = [
            low.shuffle_bytes(L::load(&placing[0])).store(),
            high.shuffle_bytes(L::load(&placing[1])).store(),
        ];
        let to = &mut to[..64];
        for quarter in 0..4 {
            // The limit changes nothing, but spares a check of the slice's length.
            to[usize::from(placing[2][quarter]).min(48)..][..16]
                .copy_from_slice(&packed[quarter % 2][quarter / 2 * 16..][..16]);
        }
    }
}
