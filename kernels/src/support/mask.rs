//! Fixed-width bitsets that live in registers.

use std::array::from_fn;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// A set of the numbers below 64·`W`. `a - b` is set difference; iteration is in increasing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Mask<const W: usize>(pub [u64; W]);

impl<const W: usize> Default for Mask<W> {
    fn default() -> Self {
        Mask::EMPTY
    }
}

impl<const W: usize> Mask<W> {
    /// The set with no members.
    pub const EMPTY: Self = Mask([0; W]);

    /// The set `0..count`.
    #[inline(always)]
    pub fn below(count: usize) -> Self {
        Mask(from_fn(|word| {
            !u64::MAX.unbounded_shl(count.saturating_sub(64 * word) as u32)
        }))
    }

    /// The set of one member.
    #[inline(always)]
    pub fn single(member: usize) -> Self {
        Mask(from_fn(|word| {
            u64::from(W == 1 || member / 64 == word) << (member % 64)
        }))
    }

    /// The number of members.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there are no members.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// Whether `member` is in the set.
    #[inline(always)]
    pub fn contains(&self, member: usize) -> bool {
        self.0[member / 64 % W] >> (member % 64) & 1 == 1
    }

    /// The smallest member.
    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }
}

macro_rules! set_operator {
    ($operator:ident $method:ident, $assign:ident $assign_method:ident, $combine:expr) => {
        impl<const W: usize> $operator for Mask<W> {
            type Output = Self;
            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                self.$assign_method(other);
                self
            }
        }

        impl<const W: usize> $assign for Mask<W> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                for word in 0..W {
                    self.0[word] = $combine(self.0[word], other.0[word]);
                }
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign, u64::bitand);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, u64::bitor);
set_operator!(Sub sub, SubAssign sub_assign, |a: u64, b: u64| a & !b);

/// The members of a [`Mask`], in increasing order.
#[derive(Clone, Debug)]
pub struct Members<const W: usize> {
    mask: Mask<W>,
    word: usize,
    rest: u64,
}

impl<const W: usize> Iterator for Members<W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.rest == 0 {
            if W == 1 || self.word + 1 >= W {
                return None;
            }
            self.word += 1;
            self.rest = self.mask.0[self.word];
        }
        let member = 64 * (self.word % W) + self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some(member)
    }
}

impl<const W: usize> IntoIterator for Mask<W> {
    type Item = usize;
    type IntoIter = Members<W>;

    #[inline(always)]
    fn into_iter(self) -> Members<W> {
        Members {
            mask: self,
            word: 0,
            rest: self.0[0],
        }
    }
}

impl<const W: usize> FromIterator<usize> for Mask<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let mut mask = Mask::EMPTY;
        members
            .into_iter()
            .for_each(|member| mask.0[member / 64] |= 1 << (member % 64));
        mask
    }
}
