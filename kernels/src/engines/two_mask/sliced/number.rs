//! Bit-sliced arithmetic: a small unsigned number in every lane, stored as one plane per bit.
//!
//! Loops here run over plain indices: an iterator adaptor that failed to inline would leave the
//! caller's instruction set behind.
#![allow(clippy::needless_range_loop)]

use crate::simd::BitLanes;

/// A `BITS`-bit number in each lane, lowest bit first. Arithmetic wraps.
#[derive(Clone, Copy)]
pub(super) struct Number<L, const BITS: usize>(pub [L; BITS]);

impl<L: BitLanes, const BITS: usize> Number<L, BITS> {
    #[inline(always)]
    pub fn zero() -> Self {
        Number([L::none(); BITS])
    }

    /// How many of `item(0) .. item(len - 1)` are set.
    #[inline(always)]
    pub fn count(len: usize, item: impl Fn(usize) -> L) -> Self {
        Self::count_each(
            len,
            #[inline(always)]
            |index| [item(index)],
        )[0]
    }

    /// For each kind of plane, how many of `item(0) .. item(len - 1)` are set. It asks for each item
    /// once. Carry-save adders take about one full adder an item.
    #[inline(always)]
    pub fn count_each<const KINDS: usize>(
        len: usize,
        mut item: impl FnMut(usize) -> [L; KINDS],
    ) -> [Self; KINDS] {
        let mut totals = [Self::zero(); KINDS];
        macro_rules! item {
            ($index:expr) => {{
                let index = $index;
                // SAFETY: the groups below follow the binary digits of `len`, and so end at `len`.
                // Without the hint, each item's check of its index would spill the registers.
                unsafe { std::hint::assert_unchecked(index < len) };
                item(index)
            }};
        }
        macro_rules! carry {
            (2 from $first:expr) => {
                Self::add_pair(&mut totals, 0, item!($first), item!($first + 1))
            };
            (4 from $first:expr) => {{
                let (early, late) = (carry!(2 from $first), carry!(2 from $first + 2));
                Self::add_pair(&mut totals, 1, early, late)
            }};
        }
        macro_rules! set {
            ($bit:literal, $planes:expr) => {
                let planes = $planes;
                for kind in 0..KINDS {
                    totals[kind].0[$bit] = planes[kind];
                }
            };
        }
        if len & 1 != 0 {
            set!(0, item!(0));
        }
        if len & 2 != 0 {
            set!(1, carry!(2 from len & 1));
        }
        for block in 0..len / 4 {
            let fours = carry!(4 from len % 4 + 4 * block);
            for kind in 0..KINDS {
                totals[kind] = totals[kind].plus_bit(fours[kind], 2);
            }
        }
        totals
    }

    /// Adds two planes into one `bit` of each total, and returns the carries.
    #[inline(always)]
    fn add_pair<const KINDS: usize>(
        totals: &mut [Self; KINDS],
        bit: usize,
        mut early: [L; KINDS],
        late: [L; KINDS],
    ) -> [L; KINDS] {
        for kind in 0..KINDS {
            (totals[kind].0[bit], early[kind]) =
                L::full_add(totals[kind].0[bit], early[kind], late[kind]);
        }
        early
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
            (self.0[bit], carry) = match bit - place {
                0 => (self.0[bit] ^ other.0[0], self.0[bit] & other.0[0]),
                low if low < OTHER => L::full_add(self.0[bit], other.0[low], carry),
                _ => (self.0[bit] ^ carry, self.0[bit] & carry),
            };
        }
        self
    }

    /// The difference, and the lanes where it is negative.
    #[inline(always)]
    pub fn minus(mut self, other: Self) -> (Self, L) {
        let mut borrow = L::none();
        for bit in 0..BITS {
            (self.0[bit], borrow) = L::full_subtract(self.0[bit], other.0[bit], borrow);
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
