//! A byte for each of 64 search nodes, on which the priced search works.

use super::{Bytes, Lanes, Level};
use std::ops::{BitAnd, BitOr};

/// The bytes in a [`Row`]. It is the same on every level, because it decides the search order.
pub(crate) const BYTE_LANES: usize = 64;

/// A byte for each pair of lanes.
pub(crate) type HalfRow = [u8; BYTE_LANES / 2];

pub(crate) const NO_LANE: u8 = 128;

/// One byte for each lane, in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [u8; BYTE_LANES]);

// SAFETY: a row is 64 bytes without padding, and every bit pattern is valid.
unsafe impl bytemuck::Zeroable for Row {}
// SAFETY: a row is 64 bytes without padding, and every bit pattern is valid.
unsafe impl bytemuck::Pod for Row {}

impl Row {
    pub const ZERO: Row = Row([0; BYTE_LANES]);

    /// `even` and `odd` in turn.
    pub const fn alternating(even: u8, odd: u8) -> Row {
        let (mut row, mut lane) = (Row([even; BYTE_LANES]), 1);
        while lane < BYTE_LANES {
            row.0[lane] = odd;
            lane += 2;
        }
        row
    }
}

/// One unsigned byte for each lane, in registers. A comparison gives 255 for true and 0 for false.
pub(crate) trait ByteLanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    /// The processor supports this level wherever the type is in reach.
    #[cfg_attr(
        not(target_arch = "x86_64"),
        allow(dead_code, reason = "it has only one level")
    )]
    const LEVEL: Level;

    /// What [`ByteLanes::gather`] needs to know of the lanes that it takes.
    type Order;
    /// The same for [`ByteLanes::joined`].
    type Joining;

    /// Whether there are registers to hold several values aside.
    const HAS_SPARE_REGISTERS: bool;

    fn splat(byte: u8) -> Self;

    fn load(row: &Row) -> Self;

    fn store(self) -> Row;

    /// Saturates at 255.
    fn plus(self, other: Self) -> Self;

    fn wrapping_plus(self, other: Self) -> Self;

    /// Saturates at 0.
    fn minus(self, other: Self) -> Self;

    fn min(self, other: Self) -> Self;

    fn max(self, other: Self) -> Self;

    fn equal(self, other: Self) -> Self;

    /// `self` without the bits of `other`.
    fn except(self, other: Self) -> Self;

    /// Rounds up.
    fn mean(self, other: Self) -> Self;

    fn shifted_down<const BITS: u32>(self) -> Self;

    /// The entry of `table` that each byte names. Each must be below 16.
    fn look_up(self, table: &[u8; 16]) -> Self;

    /// The lanes whose byte is 128 or more.
    fn places(self) -> u64;

    /// Prepares to take these `lanes`, in which [`NO_LANE`] stands for a byte of 0.
    fn order(lanes: HalfRow) -> Self::Order;

    fn gather(row: &Row, order: &Self::Order) -> HalfRow;

    /// Prepares to take these `lanes` of a row, and other bytes wherever they have [`NO_LANE`].
    fn joining(lanes: HalfRow) -> Self::Joining;

    /// Lanes of `row` and bytes of `others`, each in two lanes side by side.
    fn joined(row: &Row, others: &HalfRow, joining: &Self::Joining) -> Self;

    #[inline(always)]
    fn is_zero(self) -> Self {
        self.equal(Self::splat(0))
    }

    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        self.min(limit).equal(self)
    }

    /// `yes` in the lanes where `self` is true, and `no` in the others.
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        (self & yes) | no.except(self)
    }
}

/// Work that is written once, for any [`ByteLanes`]. It enters the level through
/// [`compiled!`](super::compiled).
pub(crate) trait ByteWork {
    type Output;

    fn run<B: ByteLanes>(self) -> Self::Output;
}

macro_rules! by_halves {
    ($($method:ident $half_method:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Bytes([self.0[0].$half_method(other.0[0]), self.0[1].$half_method(other.0[1])])
        }
    )*};
}

impl<L: Lanes> BitAnd for Bytes<L, 2> {
    type Output = Self;
    by_halves!(bitand bitand);
}

impl<L: Lanes> BitOr for Bytes<L, 2> {
    type Output = Self;
    by_halves!(bitor bitor);
}

impl<L: Lanes> ByteLanes for Bytes<L, 2> {
    const LEVEL: Level = L::LEVEL;

    /// A shuffle reaches only 16 bytes, so each quarter of a row has its own.
    type Order = [L; 4];
    type Joining = (Self::Order, L);

    const HAS_SPARE_REGISTERS: bool = false;

    by_halves!(
        plus add_bytes, wrapping_plus wrapping_add_bytes, minus subtract_bytes, min min_bytes,
        max max_bytes, mean mean_bytes, equal equal_bytes, except except
    );

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Bytes::splat(byte)
    }

    #[inline(always)]
    fn load(row: &Row) -> Self {
        Bytes::load(&row.0)
    }

    #[inline(always)]
    fn store(self) -> Row {
        Row(bytemuck::cast(self.0))
    }

    #[inline(always)]
    fn joining(lanes: HalfRow) -> Self::Joining {
        (
            Self::order(lanes),
            L::load(&lanes).equal_bytes(L::splat_byte(NO_LANE)),
        )
    }

    #[inline(always)]
    fn joined(row: &Row, others: &HalfRow, (order, is_other): &Self::Joining) -> Self {
        let joined: L = L::load(others) & *is_other | L::load(&Self::gather(row, order));
        Bytes(joined.doubled_bytes())
    }

    #[inline(always)]
    fn shifted_down<const BITS: u32>(self) -> Self {
        Bytes([self.0[0].shift_down(BITS), self.0[1].shift_down(BITS)]) & Self::splat(255 >> BITS)
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        let table = L::repeated(table);
        Bytes([
            table.shuffle_bytes(self.0[0]),
            table.shuffle_bytes(self.0[1]),
        ])
    }

    #[inline(always)]
    fn places(self) -> u64 {
        Bytes::places(self)
    }

    #[inline(always)]
    fn order(lanes: HalfRow) -> [L; 4] {
        let mut order = [L::load(&lanes); 4];
        for (order, quarter) in order.iter_mut().zip(0..) {
            let is_here = (*order & L::splat_byte(0xf0)).equal_bytes(L::splat_byte(16 * quarter));
            *order =
                (*order & L::splat_byte(15) & is_here) | L::splat_byte(NO_LANE).except(is_here);
        }
        order
    }

    #[inline(always)]
    fn gather(row: &Row, order: &[L; 4]) -> HalfRow {
        let mut gathered = L::splat_byte(0);
        for (quarter, &order) in row.0.as_chunks().0.iter().zip(order) {
            gathered = gathered | L::repeated(quarter).shuffle_bytes(order);
        }
        gathered.store()
    }
}
