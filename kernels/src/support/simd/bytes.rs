//! A byte for each component of a side, for the search of small networks.

use super::Lanes;

/// The operations on 32 unsigned bytes that a [`Lanes`] register offers.
pub(crate) trait ByteOps: Copy {
    fn splat_byte(byte: u8) -> Self;

    /// The same 16 bytes in both halves.
    fn repeated(bytes: &[u8; 16]) -> Self;

    /// Within each half, the bytes of both in turn: from the low eight of each, and from the high.
    fn zip_bytes(self, other: Self) -> [Self; 2];

    /// Each byte twice in a row.
    fn doubled_bytes(self) -> [Self; 2];

    /// Saturates at 255.
    fn add_bytes(self, other: Self) -> Self;

    /// Saturates at 0.
    fn subtract_bytes(self, other: Self) -> Self;

    /// 255 where the bytes are equal, and 0 elsewhere.
    fn equal_bytes(self, other: Self) -> Self;

    fn wrapping_add_bytes(self, other: Self) -> Self;

    fn min_bytes(self, other: Self) -> Self;

    fn max_bytes(self, other: Self) -> Self;

    /// Rounds up.
    fn mean_bytes(self, other: Self) -> Self;

    /// Within each half, the bytes that `order` names: each is below 16, or is 128 and gives 0.
    fn shuffle_bytes(self, order: Self) -> Self;

    fn top_bits(self) -> u32;

    fn largest_byte(self) -> u8;

    fn byte_sum(self) -> u32;
}

/// 32 × `HALVES` bytes, for one or two halves.
#[derive(Clone, Copy)]
pub(crate) struct Bytes<L, const HALVES: usize>(pub(super) [L; HALVES]);

macro_rules! each_half {
    ($first:ident, $second:ident, $method:ident) => {{
        for half in 0..HALVES {
            $first.0[half] = $first.0[half].$method($second.0[half]);
        }
        $first
    }};
}

impl<L: Lanes, const HALVES: usize> Bytes<L, HALVES> {
    #[inline(always)]
    pub fn splat(byte: u8) -> Self {
        Bytes([L::splat_byte(byte); HALVES])
    }

    /// The first bytes of `bytes`.
    #[inline(always)]
    pub fn load(bytes: &[u8]) -> Self {
        let mut loaded = Self::splat(0);
        for half in 0..HALVES {
            loaded.0[half] = bytemuck::pod_read_unaligned(&bytes[32 * half..][..32]);
        }
        loaded
    }

    #[inline(always)]
    pub fn plus(mut self, other: Self) -> Self {
        each_half!(self, other, add_bytes)
    }

    #[inline(always)]
    pub fn minus(mut self, other: Self) -> Self {
        each_half!(self, other, subtract_bytes)
    }

    #[inline(always)]
    pub fn equal(mut self, other: Self) -> Self {
        each_half!(self, other, equal_bytes)
    }

    #[inline(always)]
    pub fn only(mut self, other: Self) -> Self {
        each_half!(self, other, bitand)
    }

    #[inline(always)]
    pub fn except(mut self, other: Self) -> Self {
        each_half!(self, other, except)
    }

    /// 255 where the byte is at most `limit`, and 0 elsewhere.
    #[inline(always)]
    pub fn at_most(self, limit: u8) -> Self {
        self.minus(Self::splat(limit)).equal(Self::splat(0))
    }

    /// The places whose byte is above `limit`.
    #[inline(always)]
    pub fn above(self, limit: u8) -> u64 {
        self.at_most(limit).places() ^ u64::MAX >> (64 - 32 * HALVES)
    }

    /// The places whose byte is 128 or more.
    #[inline(always)]
    pub fn places(self) -> u64 {
        u64::from(self.0[0].top_bits())
            | u64::from(self.0[HALVES - 1].top_bits()) << (32 * (HALVES - 1))
    }

    #[inline(always)]
    pub fn largest(self) -> u8 {
        let (first, last) = (self.0[0], self.0[HALVES - 1]);
        first.max_bytes(last).largest_byte()
    }

    /// The sum of bytes that are each below 128.
    #[inline(always)]
    pub fn sum(self) -> u32 {
        if HALVES == 1 {
            self.0[0]
        } else {
            self.0[0].add_bytes(self.0[HALVES - 1])
        }
        .byte_sum()
    }
}
