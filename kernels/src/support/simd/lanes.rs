//! A register of 32 bytes. The other vector types are built from it below the AVX-512 level.

use super::bytes::ByteOps;
use super::{HalfRow, Level};
use bytemuck::Pod;
use std::ops::{BitAnd, BitOr, BitXor};

/// 256 bits, or 32 bytes, in a register.
pub(crate) trait Lanes:
    Pod + ByteOps + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// The processor supports this level wherever the type is in reach.
    #[cfg_attr(
        not(target_arch = "x86_64"),
        allow(dead_code, reason = "it has only one level")
    )]
    const LEVEL: Level;

    /// `self` without the bits of `other`.
    fn except(self, other: Self) -> Self;

    fn any(self) -> bool;

    /// Shifts each 64-bit word towards its high end.
    fn shift_up(self, bits: u32) -> Self;

    /// Shifts each 64-bit word towards its low end.
    fn shift_down(self, bits: u32) -> Self;

    #[inline(always)]
    fn load(bytes: &HalfRow) -> Self {
        bytemuck::cast(*bytes)
    }

    #[inline(always)]
    fn store(self) -> HalfRow {
        bytemuck::cast(self)
    }
}

/// Work that is written once, for any [`Lanes`]. It enters the level through
/// [`compiled!`](super::compiled).
pub(crate) trait LaneWork {
    type Output;

    fn run<L: Lanes>(self) -> Self::Output;
}
