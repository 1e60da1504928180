//! Bit-sliced arithmetic: a small unsigned number in every lane, stored as one plane per bit.
//!
//! Loops here run over plain indices: an iterator adaptor that failed to inline would leave the
//! caller's instruction set behind.
#![allow(clippy::needless_range_loop)]

use crate::simd::{Lanes, Plane};

/// A `BITS`-bit number in each lane, lowest bit first. Arithmetic wraps.
#[derive(Clone, Copy)]
pub(super) struct Number<L, const BITS: usize>(pub [L; BITS]);

/// The sum bit and the carry of three bits.
#[inline(always)]
fn full_add<L: Lanes>(a: L, b: L, c: L) -> (L, L) {
    let either = a ^ b;
    (either ^ c, (a & b) | (either & c))
}

impl<L: Lanes, const BITS: usize> Number<L, BITS> {
    #[inline(always)]
    pub fn zero() -> Self {
        Number([L::none(); BITS])
    }

    /// The number in `planes`, whose missing high bits are zero.
    #[inline(always)]
    pub fn load(planes: &[Plane]) -> Self {
        let mut number = Self::zero();
        for bit in 0..BITS {
            if bit < planes.len() {
                number.0[bit] = L::load(&planes[bit]);
            }
        }
        number
    }

    #[inline(always)]
    pub fn store(self, planes: &mut [Plane]) {
        for bit in 0..BITS {
            planes[bit] = self.0[bit].store();
        }
    }

    /// How many of `item(0) .. item(len - 1)` are set.
    #[inline(always)]
    pub fn count(len: usize, item: impl Fn(usize) -> L) -> Self {
        Self::count_each::<1>(
            len,
            #[inline(always)]
            |index, _| item(index),
        )[0]
    }

    /// For each `kind`, how many of `item(0, kind) .. item(len - 1, kind)` are set. Carry-save adders
    /// take five operations an item, and the kinds share the unpredictable branches on `len`.
    #[inline(always)]
    pub fn count_each<const KINDS: usize>(
        len: usize,
        item: impl Fn(usize, usize) -> L,
    ) -> [Self; KINDS] {
        let mut totals = [Self::zero(); KINDS];
        let mut next = len % 2;
        if next == 1 {
            for kind in 0..KINDS {
                totals[kind].0[0] = item(0, kind);
            }
        }
        if len & 2 != 0 {
            for kind in 0..KINDS {
                let total = &mut totals[kind].0;
                (total[0], total[1]) = full_add(total[0], item(next, kind), item(next + 1, kind));
            }
            next += 2;
        }
        while next < len {
            for kind in 0..KINDS {
                let fours = totals[kind].add_four(&item, next, kind);
                totals[kind] = totals[kind].plus_bit(fours, 2);
            }
            next += 4;
        }
        totals
    }

    /// Adds four items into the two lowest bits, and returns the carry.
    #[inline(always)]
    fn add_four(&mut self, item: &impl Fn(usize, usize) -> L, first: usize, kind: usize) -> L {
        let (ones, early_twos) = full_add(self.0[0], item(first, kind), item(first + 1, kind));
        let (ones, late_twos) = full_add(ones, item(first + 2, kind), item(first + 3, kind));
        let (twos, fours) = full_add(self.0[1], early_twos, late_twos);
        (self.0[0], self.0[1]) = (ones, twos);
        fours
    }

    /// The same number in more or fewer bits.
    #[inline(always)]
    pub fn resized<const OTHER: usize>(self) -> Number<L, OTHER> {
        let mut resized = Number::zero();
        for bit in 0..BITS.min(OTHER) {
            resized.0[bit] = self.0[bit];
        }
        resized
    }

    /// The number, or the largest that `OTHER` bits hold.
    #[inline(always)]
    pub fn saturated<const OTHER: usize>(self) -> Number<L, OTHER> {
        let (mut saturated, overflow) = (self.resized::<OTHER>(), self.any_bit_from(OTHER));
        for bit in 0..OTHER {
            saturated.0[bit] = saturated.0[bit] | overflow;
        }
        saturated
    }

    /// Adds 2^`place` in the given lanes.
    #[inline(always)]
    pub fn plus_bit(mut self, mut carry: L, place: usize) -> Self {
        for bit in place..BITS {
            (self.0[bit], carry) = (self.0[bit] ^ carry, self.0[bit] & carry);
        }
        self
    }

    /// Subtracts 1 in the given lanes.
    #[inline(always)]
    pub fn minus_bit(mut self, mut borrow: L) -> Self {
        for bit in 0..BITS {
            (self.0[bit], borrow) = (self.0[bit] ^ borrow, borrow.except(self.0[bit]));
        }
        self
    }

    /// Adds `other` · 2^`place`.
    #[inline(always)]
    pub fn plus<const OTHER: usize>(mut self, other: Number<L, OTHER>, place: usize) -> Self {
        let mut carry = L::none();
        for bit in place..BITS {
            let addend = if bit - place < OTHER {
                other.0[bit - place]
            } else {
                L::none()
            };
            (self.0[bit], carry) = full_add(self.0[bit], addend, carry);
        }
        self
    }

    /// The difference, and the lanes where it is negative.
    #[inline(always)]
    pub fn minus(mut self, other: Self) -> (Self, L) {
        let mut borrow = L::none();
        for bit in 0..BITS {
            let differ = self.0[bit] ^ other.0[bit];
            (self.0[bit], borrow) = (
                differ ^ borrow,
                (other.0[bit] & differ) | borrow.except(differ),
            );
        }
        (self, borrow)
    }

    #[inline(always)]
    pub fn times<const OTHER: usize, const PRODUCT: usize>(
        self,
        other: Number<L, OTHER>,
    ) -> Number<L, PRODUCT> {
        let mut product = Number::zero();
        for bit in 0..BITS {
            product = product.plus(other.only(self.0[bit]), bit);
        }
        product
    }

    /// The number in the given lanes, and zero in the others.
    #[inline(always)]
    pub fn only(mut self, lanes: L) -> Self {
        for bit in 0..BITS {
            self.0[bit] = self.0[bit] & lanes;
        }
        self
    }

    /// `other` in the given lanes, and `self` in the others.
    #[inline(always)]
    pub fn replaced(mut self, lanes: L, other: Self) -> Self {
        for bit in 0..BITS {
            self.0[bit] = self.0[bit] ^ ((self.0[bit] ^ other.0[bit]) & lanes);
        }
        self
    }

    /// The lanes where `self` is greater than `other`.
    #[inline(always)]
    pub fn exceeds(self, other: Self) -> L {
        other.minus(self).1
    }

    /// The lanes where the number is at least `level`, which should be a constant.
    #[inline(always)]
    pub fn at_least(self, level: usize) -> L {
        let mut reached = if level >> BITS == 0 {
            L::all()
        } else {
            return L::none();
        };
        for bit in 0..BITS {
            reached = if level >> bit & 1 == 1 {
                reached & self.0[bit]
            } else {
                reached | self.0[bit]
            };
        }
        reached
    }

    #[inline(always)]
    fn any_bit_from(self, place: usize) -> L {
        let mut any = L::none();
        for bit in place..BITS {
            any = any | self.0[bit];
        }
        any
    }
}

/// The number that `planes` hold in one lane.
pub(super) fn in_lane(planes: &[Plane], lane: usize) -> usize {
    planes.iter().rev().fold(0, |number, plane| {
        2 * number + usize::from(plane.members().contains(lane))
    })
}
