//! [`Lanes`] in a 256-bit x86 register.
//!
//! The AVX-512 level uses this type too, for small networks: there the compiler fuses the Boolean
//! operations into three-input ones, and has twice the registers.

use super::bytes::ByteOps;
use super::{Lanes, Level};
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

/// To be named only where the processor is known to support its level.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Ymm<const AVX512: bool>(__m256i);

// SAFETY: every bit pattern of the 32 bytes is valid.
unsafe impl<const AVX512: bool> bytemuck::Zeroable for Ymm<AVX512> {}
// SAFETY: every bit pattern of the 32 bytes is valid.
unsafe impl<const AVX512: bool> bytemuck::Pod for Ymm<AVX512> {}

macro_rules! avx2 {
    ($body:expr) => {
        // SAFETY: `Ymm` is in reach only if the processor supports its level.
        unsafe { $body }
    };
}

macro_rules! operator {
    ($operator:ident $method:ident $intrinsic:ident) => {
        impl<const AVX512: bool> $operator for Ymm<AVX512> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    };
}

operator!(BitAnd bitand _mm256_and_si256);
operator!(BitOr bitor _mm256_or_si256);
operator!(BitXor bitxor _mm256_xor_si256);

impl<const AVX512: bool> Lanes for Ymm<AVX512> {
    const LEVEL: Level = if AVX512 { Level::Avx512 } else { Level::Avx2 };

    #[inline(always)]
    fn except(self, other: Self) -> Self {
        Self(avx2!(_mm256_andnot_si256(other.0, self.0)))
    }

    #[inline(always)]
    fn any(self) -> bool {
        avx2!(_mm256_testz_si256(self.0, self.0)) == 0
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self(avx2!(_mm256_srl_epi64(
            self.0,
            _mm_cvtsi32_si128(bits as i32)
        )))
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self(avx2!(_mm256_sll_epi64(
            self.0,
            _mm_cvtsi32_si128(bits as i32)
        )))
    }
}

impl<const AVX512: bool> ByteOps for Ymm<AVX512> {
    #[inline(always)]
    fn splat_byte(byte: u8) -> Self {
        Self(avx2!(_mm256_set1_epi8(byte as i8)))
    }

    #[inline(always)]
    fn repeated(bytes: &[u8; 16]) -> Self {
        Self(avx2!(_mm256_broadcastsi128_si256(bytemuck::cast(*bytes))))
    }

    #[inline(always)]
    fn zip_bytes(self, other: Self) -> [Self; 2] {
        avx2!([
            Self(_mm256_unpacklo_epi8(self.0, other.0)),
            Self(_mm256_unpackhi_epi8(self.0, other.0)),
        ])
    }

    #[inline(always)]
    fn doubled_bytes(self) -> [Self; 2] {
        let quarters = Self(avx2!(_mm256_permute4x64_epi64::<0b11_01_10_00>(self.0)));
        quarters.zip_bytes(quarters)
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        Self(avx2!(_mm256_adds_epu8(self.0, other.0)))
    }

    #[inline(always)]
    fn subtract_bytes(self, other: Self) -> Self {
        Self(avx2!(_mm256_subs_epu8(self.0, other.0)))
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmpeq_epi8(self.0, other.0)))
    }

    #[inline(always)]
    fn wrapping_add_bytes(self, other: Self) -> Self {
        Self(avx2!(_mm256_add_epi8(self.0, other.0)))
    }

    #[inline(always)]
    fn min_bytes(self, other: Self) -> Self {
        Self(avx2!(_mm256_min_epu8(self.0, other.0)))
    }

    #[inline(always)]
    fn max_bytes(self, other: Self) -> Self {
        Self(avx2!(_mm256_max_epu8(self.0, other.0)))
    }

    #[inline(always)]
    fn mean_bytes(self, other: Self) -> Self {
        Self(avx2!(_mm256_avg_epu8(self.0, other.0)))
    }

    #[inline(always)]
    fn shuffle_bytes(self, other: Self) -> Self {
        Self(avx2!(_mm256_shuffle_epi8(self.0, other.0)))
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        avx2!(_mm256_movemask_epi8(self.0)) as u32
    }

    #[inline(always)]
    fn largest_byte(self) -> u8 {
        avx2!({
            let bytes = _mm_max_epu8(
                _mm256_castsi256_si128(self.0),
                _mm256_extracti128_si256::<1>(self.0),
            );
            // The one horizontal instruction finds the least of eight words, so invert the bytes.
            let inverted = _mm_xor_si128(bytes, _mm_set1_epi8(-1));
            let words = _mm_min_epu8(inverted, _mm_srli_epi16::<8>(inverted));
            !(_mm_cvtsi128_si32(_mm_minpos_epu16(words)) as u8)
        })
    }

    #[inline(always)]
    fn byte_sum(self) -> u32 {
        let sums: [u64; 4] = bytemuck::cast(avx2!(_mm256_sad_epu8(self.0, _mm256_setzero_si256())));
        (sums[0] + sums[1] + sums[2] + sums[3]) as u32
    }
}
