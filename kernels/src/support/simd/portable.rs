//! [`Lanes`] for any processor, in whatever vectors the compilation target always has.

use super::bytes::ByteOps;
use super::{Lanes, Level};
use bytemuck::cast;
use wide::{u8x16, u8x32, u64x4};

impl Lanes for u64x4 {
    const LEVEL: Level = Level::Portable;

    #[inline(always)]
    fn except(self, other: u64x4) -> u64x4 {
        self & !other
    }

    #[inline(always)]
    fn any(self) -> bool {
        let [a, b, c, d] = self.to_array();
        a | b | c | d != 0
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> u64x4 {
        self >> bits
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> u64x4 {
        self << bits
    }
}

impl ByteOps for u64x4 {
    #[inline(always)]
    fn splat_byte(byte: u8) -> Self {
        cast(u8x32::splat(byte))
    }

    #[inline(always)]
    fn repeated(bytes: &[u8; 16]) -> Self {
        cast([*bytes; 2])
    }

    #[inline(always)]
    fn zip_bytes(self, other: Self) -> [Self; 2] {
        let [[a, b], [c, d]]: [[u8x16; 2]; 2] = cast([self, other]);
        [
            cast([u8x16::unpack_low(a, c), u8x16::unpack_low(b, d)]),
            cast([u8x16::unpack_high(a, c), u8x16::unpack_high(b, d)]),
        ]
    }

    #[inline(always)]
    fn doubled_bytes(self) -> [Self; 2] {
        let halves: [u8x16; 2] = cast(self);
        halves.map(|half| {
            cast([
                u8x16::unpack_low(half, half),
                u8x16::unpack_high(half, half),
            ])
        })
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        cast(bytes(self).saturating_add(bytes(other)))
    }

    #[inline(always)]
    fn subtract_bytes(self, other: Self) -> Self {
        cast(bytes(self).saturating_sub(bytes(other)))
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> Self {
        cast(bytes(self).simd_eq(bytes(other)))
    }

    #[inline(always)]
    fn wrapping_add_bytes(self, other: Self) -> Self {
        cast(bytes(self) + bytes(other))
    }

    #[inline(always)]
    fn min_bytes(self, other: Self) -> Self {
        cast(bytes(self).min(bytes(other)))
    }

    #[inline(always)]
    fn max_bytes(self, other: Self) -> Self {
        cast(bytes(self).max(bytes(other)))
    }

    #[inline(always)]
    fn mean_bytes(self, other: Self) -> Self {
        let half_difference = (self ^ other).shift_down(1) & Self::splat_byte(127);
        (self | other).subtract_bytes(half_difference)
    }

    #[inline(always)]
    fn shuffle_bytes(self, order: Self) -> Self {
        let [halves, orders]: [[u8x16; 2]; 2] = cast([self, order]);
        cast([0, 1].map(|half| halves[half].shuffle_zeroing(orders[half])))
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        bytes(self).to_bitmask()
    }

    #[inline(always)]
    fn largest_byte(self) -> u8 {
        bytes(self).to_array().into_iter().fold(0, u8::max)
    }

    #[inline(always)]
    fn byte_sum(self) -> u32 {
        bytes(self).to_array().into_iter().map(u32::from).sum()
    }
}

#[inline(always)]
fn bytes(words: u64x4) -> u8x32 {
    cast(words)
}
