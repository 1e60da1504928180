//! [`Lanes`] in a 256-bit x86 register.
//!
//! The AVX-512 level uses this type too: there the compiler fuses the Boolean operations into
//! three-input ones, and has twice the registers.

use super::bytes::ByteOps;
use super::{ByteWork, Bytes, Compiled, LaneWork, Lanes, Plane};
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};
use std::sync::LazyLock;

/// Private, so that its methods can be reached only through [`run`].
#[derive(Clone, Copy)]
struct Ymm<const AVX512: bool>(__m256i);

/// # Safety
/// The processor must support [`Level::Avx2`](super::Level::Avx2), and with `AVX512` the level above.
pub(super) unsafe fn run<const AVX512: bool, W: LaneWork>(work: W) -> W::Output {
    Ymm::<AVX512>::apart(
        #[inline(always)]
        || work.run::<Ymm<AVX512>>(),
    )
}

/// # Safety
/// The processor must support [`Level::Avx2`](super::Level::Avx2).
pub(super) unsafe fn run_on_bytes<W: ByteWork>(work: W) -> W::Output {
    Ymm::<false>::apart(
        #[inline(always)]
        || work.run::<Bytes<Ymm<false>, 2>>(),
    )
}

macro_rules! avx2 {
    ($body:expr) => {
        // SAFETY: only `run` and `run_on_bytes` name `Ymm`, so the processor supports its level.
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
    #[inline(always)]
    fn apart<R>(work: impl FnOnce() -> R) -> R {
        avx2!(if AVX512 {
            work.with_avx512()
        } else {
            work.with_avx2()
        })
    }

    #[inline(always)]
    fn load(plane: &Plane) -> Self {
        // SAFETY: both types are 32 bytes for which every bit pattern is valid.
        Self(unsafe { std::mem::transmute::<Plane, __m256i>(*plane) })
    }

    #[inline(always)]
    fn store(self) -> Plane {
        // SAFETY: both types are 32 bytes for which every bit pattern is valid.
        unsafe { std::mem::transmute::<__m256i, Plane>(self.0) }
    }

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
    fn interleave(even: Self, odd: Self) -> [Self; 2] {
        avx2!({
            // Each nibble, with a zero after each of its bits.
            let spread = _mm256_broadcastsi128_si256(_mm_setr_epi8(
                0, 1, 4, 5, 16, 17, 20, 21, 64, 65, 68, 69, 80, 81, 84, 85,
            ));
            let spread_odd = _mm256_add_epi8(spread, spread);
            let nibble = Self(_mm256_set1_epi8(15));
            let low = Self(_mm256_shuffle_epi8(spread, (even & nibble).0))
                | Self(_mm256_shuffle_epi8(spread_odd, (odd & nibble).0));
            let high = Self(_mm256_shuffle_epi8(spread, (even.shift_down(4) & nibble).0))
                | Self(_mm256_shuffle_epi8(
                    spread_odd,
                    (odd.shift_down(4) & nibble).0,
                ));
            let (first, second) = (
                _mm256_unpacklo_epi8(low.0, high.0),
                _mm256_unpackhi_epi8(low.0, high.0),
            );
            [
                Self(_mm256_permute2x128_si256::<0x20>(first, second)),
                Self(_mm256_permute2x128_si256::<0x31>(first, second)),
            ]
        })
    }

    /// AMD ran PEXT in microcode, hundreds of cycles long, until Zen 3, which also brought VAES.
    #[inline(always)]
    fn gathers_bits() -> bool {
        static QUICK: LazyLock<bool> = LazyLock::new(|| {
            // SSE4a is AMD's alone.
            !is_x86_feature_detected!("sse4a") || is_x86_feature_detected!("vaes")
        });
        *QUICK
    }

    #[inline(always)]
    fn gather_bits(word: u64, mask: u64) -> u64 {
        avx2!(_pext_u64(word, mask))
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
    fn doubled_bytes(self) -> [Self; 2] {
        avx2!({
            let quarters = _mm256_permute4x64_epi64::<0b11_01_10_00>(self.0);
            [
                Self(_mm256_unpacklo_epi8(quarters, quarters)),
                Self(_mm256_unpackhi_epi8(quarters, quarters)),
            ]
        })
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
        let sums = Self(avx2!(_mm256_sad_epu8(self.0, _mm256_setzero_si256())))
            .store()
            .0;
        (sums[0] + sums[1] + sums[2] + sums[3]) as u32
    }
}
