//! A 16-bit number for each of the search nodes that are bounded together.

use super::primal_dual::Number;
use std::ops::{Add, AddAssign, BitAnd, BitOr, Mul, Not, Shr, Sub};

/// The nodes in a batch. It shapes the tree, so it is the same on every instruction set.
pub(crate) const LANES: usize = 32;

/// A number in each lane. `+` and `-` saturate, `*` keeps the high half of the product, and
/// comparisons give −1 for true and 0 for false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Vector(pub [i16; LANES]);

pub(super) const ZERO: Vector = all(0);

/// The same number in every lane.
#[inline(always)]
pub(super) const fn all(value: i16) -> Vector {
    Vector([value; LANES])
}

/// Keeps the compiler from vectorising across the turns of an enclosing loop instead of across
/// lanes, which is several times slower.
#[inline(always)]
fn across_lanes_only() {
    // SAFETY: there are no instructions.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    unsafe {
        std::arch::asm!("", options(nomem, nostack, preserves_flags));
    }
}

impl Vector {
    #[inline(always)]
    fn zip(mut self, other: Vector, combine: impl Fn(i16, i16) -> i16) -> Vector {
        across_lanes_only();
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn max(self, other: Vector) -> Vector {
        self.zip(other, i16::max)
    }

    #[inline(always)]
    pub fn min(self, other: Vector) -> Vector {
        self.zip(other, i16::min)
    }

    #[inline(always)]
    pub fn above(self, other: Vector) -> Vector {
        self.zip(other, |a, b| -i16::from(a > b))
    }

    #[inline(always)]
    pub fn equals(self, other: Vector) -> Vector {
        self.zip(other, |a, b| -i16::from(a == b))
    }

    /// `yes` in the lanes where `self` is true, and `no` in the others.
    #[inline(always)]
    pub fn select(self, yes: Vector, no: Vector) -> Vector {
        (self & yes) | (!self & no)
    }

    /// Each lane times `factor`, held to the range from 0 to the largest number.
    #[inline(always)]
    pub fn stretch(self, factor: i16) -> Vector {
        self.zip(self, |a, _| a.clamp(0, i16::MAX / factor) * factor)
    }

    /// `dividend` over each lane, or over 1 if that is more, rounded and held to the largest number.
    #[inline(always)]
    pub fn divide_into(self, dividend: u16) -> Vector {
        // Adding 2²³ leaves the rounded quotient in the low bits, with no checked conversion.
        self.zip(self, |a, _| {
            let quotient = f32::from(dividend) / f32::from(a.max(1));
            ((quotient + 8_388_608.0).to_bits() as i32 & 0xffff).min(i16::MAX.into()) as i16
        })
    }
}

impl Number for Vector {
    const ZERO: Vector = ZERO;
    const SHARE: Vector = all(super::SHARE);
    const PRICE: Vector = all(super::PRICE);

    #[inline(always)]
    fn at_least(self, other: Vector) -> Vector {
        self.max(other)
    }

    #[inline(always)]
    fn at_most(self, other: Vector) -> Vector {
        self.min(other)
    }

    /// Over-relaxed by a half.
    #[inline(always)]
    fn stretched(self) -> Vector {
        self + (self >> 1)
    }
}

macro_rules! lane_operator {
    ($operator:ident $method:ident, $combine:expr) => {
        impl $operator for Vector {
            type Output = Vector;
            #[inline(always)]
            fn $method(self, other: Vector) -> Vector {
                self.zip(other, $combine)
            }
        }
    };
}

lane_operator!(Add add, i16::saturating_add);
lane_operator!(Sub sub, i16::saturating_sub);
lane_operator!(Mul mul, |a, b| ((i32::from(a) * i32::from(b)) >> 16) as i16);
lane_operator!(BitAnd bitand, i16::bitand);
lane_operator!(BitOr bitor, i16::bitor);

impl AddAssign for Vector {
    #[inline(always)]
    fn add_assign(&mut self, other: Vector) {
        *self = *self + other;
    }
}

impl Not for Vector {
    type Output = Vector;
    #[inline(always)]
    fn not(self) -> Vector {
        self.zip(self, |a, _| !a)
    }
}

impl Shr<u32> for Vector {
    type Output = Vector;
    #[inline(always)]
    fn shr(self, bits: u32) -> Vector {
        self.zip(self, |a, _| a >> bits)
    }
}

/// An exact sum in each lane.
#[derive(Clone, Copy)]
pub(super) struct Total(pub [i32; LANES]);

impl Total {
    #[inline(always)]
    pub fn add(&mut self, term: Vector) {
        across_lanes_only();
        for lane in 0..LANES {
            self.0[lane] += i32::from(term.0[lane]);
        }
    }

    /// The sums, held to the range of a lane.
    #[inline(always)]
    pub fn clamped(self) -> Vector {
        Vector(
            self.0
                .map(|sum| sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16),
        )
    }
}
