//! [`ByteLanes`] and [`BitLanes`] in a 512-bit x86 register.

use super::{BitLanes, ByteLanes, HalfRow, Level, NO_LANE, Row};
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

/// To be named only where the processor is known to support AVX-512.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Zmm(__m512i);

// SAFETY: every bit pattern of the 64 bytes is valid.
unsafe impl bytemuck::Zeroable for Zmm {}
// SAFETY: every bit pattern of the 64 bytes is valid.
unsafe impl bytemuck::Pod for Zmm {}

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
        // SAFETY: `Zmm` is in reach only if the processor supports AVX-512.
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

impl BitXor for Zmm {
    type Output = Self;
    binary!(bitxor _mm512_xor_si512);
}

impl ByteLanes for Zmm {
    const LEVEL: Level = Level::Avx512;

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
        bytemuck::cast(*row)
    }

    #[inline(always)]
    fn store(self) -> Row {
        bytemuck::cast(self)
    }

    #[inline(always)]
    fn joining(lanes: HalfRow) -> Self {
        let (halved, lanes) = (Self::load(&HALVED), Self::order(lanes).1);
        let doubled = Self(avx512!(_mm512_permutexvar_epi8(halved.0, lanes)));
        (doubled.equal(<Self as ByteLanes>::splat(NO_LANE)))
            .select(halved | <Self as ByteLanes>::splat(64), doubled)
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
        Self(avx512!(_mm512_srli_epi16::<BITS>(self.0))) & <Self as ByteLanes>::splat(255 >> BITS)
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

/// The truth tables of the three inputs of a ternary-logic instruction.
const A: i32 = 0xf0;
const B: i32 = 0xcc;
const C: i32 = 0xaa;

/// Left to itself, the compiler does not find the fewest instructions for an adder.
#[inline(always)]
fn ternary<const TABLE: i32>(a: Zmm, b: Zmm, c: Zmm) -> Zmm {
    Zmm(avx512!(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0)))
}

impl BitLanes for Zmm {
    const LEVEL: Level = Level::Avx512;

    /// Two permutations, and in the first byte of the third row where the second starts.
    type Placing = [Row; 3];

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        ByteLanes::splat(byte)
    }

    #[inline(always)]
    fn except(self, other: Self) -> Self {
        ByteLanes::except(self, other)
    }

    #[inline(always)]
    fn any(self) -> bool {
        avx512!(_mm512_test_epi64_mask(self.0, self.0)) != 0
    }

    #[inline(always)]
    fn shift_up<const BITS: u32>(self) -> Self {
        Self(avx512!(_mm512_slli_epi64::<BITS>(self.0)))
    }

    #[inline(always)]
    fn shift_down<const BITS: u32>(self) -> Self {
        Self(avx512!(_mm512_srli_epi64::<BITS>(self.0)))
    }

    #[inline(always)]
    fn top_bits(self) -> u64 {
        self.places()
    }

    #[inline(always)]
    fn placing(kept: [u64; 2]) -> [Row; 3] {
        let mut placing = [Row::ZERO; 3];
        for half in [1, 0] {
            let woven = Self::load(&HALVED) | Self::load(&Row::alternating(0, 64));
            let woven = woven | BitLanes::splat(32 * half as u8);
            let kept = avx512!(
                _pdep_u64(kept[0] >> (32 * half), 0x5555_5555_5555_5555)
                    | _pdep_u64(kept[1] >> (32 * half), 0xaaaa_aaaa_aaaa_aaaa)
            );
            placing[half] = Self(avx512!(_mm512_maskz_compress_epi8(kept, woven.0))).store();
            placing[2].0[0] = kept.count_ones() as u8;
        }
        placing
    }

    #[inline(always)]
    fn place([first, second]: [Self; 2], placing: &[Row; 3], to: &mut [u8]) {
        let to = &mut to[..128];
        // The limit changes nothing, but spares a check of the slice's length.
        for (half, start) in [(0, 0), (1, usize::from(placing[2].0[0]).min(64))] {
            let order = Self::load(&placing[half]);
            let packed = Self(avx512!(_mm512_permutex2var_epi8(
                first.0, order.0, second.0
            )));
            to[start..][..64].copy_from_slice(&packed.store().0);
        }
    }

    #[inline(always)]
    fn exchanged<const DISTANCE: u32>(low: Self, high: Self, mask: Self) -> (Self, Self) {
        const SELECT: i32 = A & C | B & !C;
        (
            ternary::<SELECT>(low, high.shift_up::<DISTANCE>(), mask),
            ternary::<SELECT>(low.shift_down::<DISTANCE>(), high, mask),
        )
    }

    #[inline(always)]
    fn full_add(a: Self, b: Self, c: Self) -> (Self, Self) {
        // The instruction overwrites an input. Taking the carry from the sum spares a copy.
        let sum = ternary::<{ A ^ B ^ C }>(a, b, c);
        (sum, ternary::<{ A & B | (A ^ B) & !C }>(b, c, sum))
    }

    #[inline(always)]
    fn full_subtract(a: Self, b: Self, c: Self) -> (Self, Self) {
        let borrow = ternary::<{ B & C | (B ^ C) & !A }>(a, b, c);
        (ternary::<{ A ^ B ^ C }>(a, b, c), borrow)
    }
}
