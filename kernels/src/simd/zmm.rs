//! [`ByteLanes`] in a 512-bit x86 register.

use super::{ByteLanes, ByteWork, Compiled, HalfRow, NO_LANE, Row};
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr};

/// Private, so that its methods can be reached only through [`run`].
#[derive(Clone, Copy)]
struct Zmm(__m512i);

/// # Safety
/// The processor must support [`Level::Avx512`](super::Level::Avx512).
pub(super) unsafe fn run<W: ByteWork>(work: W) -> W::Output {
    // SAFETY: the caller vouches for the level.
    unsafe {
        Compiled::with_avx512(
            #[inline(always)]
            || work.run::<Zmm>(),
        )
    }
}

/// Lane `i` holds `i / 2`.
const HALVED: Row = {
    let (mut row, mut lane) = (Row::ZERO, 0);
    while lane < row.0.len() {
        row.0[lane] = lane as u8 / 2;
        lane += 1;
    }
    row
};

macro_rules! avx512 {
    ($body:expr) => {
        // SAFETY: only `run` names `Zmm`, so the processor supports AVX-512.
        unsafe { $body }
    };
}

macro_rules! binary {
    ($($method:ident $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self(avx512!($intrinsic(self.0, other.0)))
        }
    )*};
}

impl BitAnd for Zmm {
    type Output = Self;
    binary!(bitand _mm512_and_si512);
}

impl BitOr for Zmm {
    type Output = Self;
    binary!(bitor _mm512_or_si512);
}

impl ByteLanes for Zmm {
    type Order = (__mmask64, __m512i);
    type Joining = Self;

    const HAS_SPARE_REGISTERS: bool = true;

    binary!(
        plus _mm512_adds_epu8, wrapping_plus _mm512_add_epi8, minus _mm512_subs_epu8,
        min _mm512_min_epu8, max _mm512_max_epu8, mean _mm512_avg_epu8
    );

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(avx512!(_mm512_set1_epi8(byte as i8)))
    }

    #[inline(always)]
    fn load(row: &Row) -> Self {
        // SAFETY: both types are 64 bytes for which every bit pattern is valid.
        Self(unsafe { std::mem::transmute::<Row, __m512i>(*row) })
    }

    #[inline(always)]
    fn store(self) -> Row {
        // SAFETY: both types are 64 bytes for which every bit pattern is valid.
        unsafe { std::mem::transmute::<__m512i, Row>(self.0) }
    }

    #[inline(always)]
    fn joining(lanes: HalfRow) -> Self {
        let (halved, lanes) = (Self::load(&HALVED), Self::order(lanes).1);
        let doubled = Self(avx512!(_mm512_permutexvar_epi8(halved.0, lanes)));
        (doubled.equal(Self::splat(NO_LANE))).select(halved | Self::splat(64), doubled)
    }

    #[inline(always)]
    fn joined(row: &Row, others: &HalfRow, joining: &Self) -> Self {
        let others = avx512!(_mm512_zextsi256_si512(bytemuck::cast(*others)));
        Self(avx512!(_mm512_permutex2var_epi8(
            Self::load(row).0,
            joining.0,
            others
        )))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Self {
        Self(avx512!(_mm512_movm_epi8(_mm512_cmpeq_epi8_mask(
            self.0, other.0
        ))))
    }

    #[inline(always)]
    fn except(self, other: Self) -> Self {
        Self(avx512!(_mm512_andnot_si512(other.0, self.0)))
    }

    #[inline(always)]
    fn shifted_down<const BITS: u32>(self) -> Self {
        Self(avx512!(_mm512_srli_epi16::<BITS>(self.0))) & Self::splat(255 >> BITS)
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        Self(avx512!(_mm512_shuffle_epi8(
            _mm512_broadcast_i32x4(bytemuck::cast(*table)),
            self.0
        )))
    }

    #[inline(always)]
    fn places(self) -> u64 {
        avx512!(_mm512_movepi8_mask(self.0))
    }

    #[inline(always)]
    fn order(lanes: HalfRow) -> Self::Order {
        let lanes = avx512!(_mm512_zextsi256_si512(bytemuck::cast(lanes)));
        (!Self(lanes).places(), lanes)
    }

    #[inline(always)]
    fn gather(row: &Row, &(taken, lanes): &Self::Order) -> HalfRow {
        let gathered = avx512!(_mm512_maskz_permutexvar_epi8(
            taken,
            lanes,
            Self::load(row).0
        ));
        bytemuck::cast(avx512!(_mm512_castsi512_si256(gathered)))
    }
}
