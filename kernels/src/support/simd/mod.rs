//! Run-time choice of instruction set. A hot loop is written once and compiled once per [`Level`].
//!
//! Only this file names the x86 vector types, and only after it has found their level. That is what
//! makes their methods safe to call.

mod bit_lanes;
mod byte_lanes;
mod bytes;
mod compiled;
mod lanes;
mod portable;
#[cfg(target_arch = "x86_64")]
mod ymm;
#[cfg(target_arch = "x86_64")]
mod zmm;

pub(crate) use bit_lanes::{BIT_LANES, BitLanes, BitWork, LaneSet};
pub(crate) use byte_lanes::{BYTE_LANES, ByteLanes, ByteWork, HalfRow, NO_LANE, Row};
pub(crate) use bytes::Bytes;
pub(crate) use compiled::compiled;
#[cfg(target_arch = "x86_64")]
pub(crate) use compiled::with_features;
pub(crate) use lanes::{LaneWork, Lanes};

use bit_lanes::Half;
#[cfg(target_arch = "x86_64")]
use compiled::Compiled;
use std::str::FromStr;

/// An instruction set. Every level gives the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Plain Rust, for any processor.
    Portable,
    /// AVX2 with BMI2 and POPCNT: Haswell, Zen and later.
    Avx2,
    /// AVX-512 with VBMI2, BITALG and VPOPCNTDQ: Ice Lake, Zen 4 and later.
    Avx512,
}

/// A name that is not a [`Level`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not an instruction set; choose avx512, avx2 or portable")]
pub struct UnknownLevel(pub String);

impl Level {
    const ALL: [Level; 3] = [Level::Portable, Level::Avx2, Level::Avx512];

    /// The name that `STROOP_SIMD` takes.
    pub fn name(self) -> &'static str {
        match self {
            Level::Portable => "portable",
            Level::Avx2 => "avx2",
            Level::Avx512 => "avx512",
        }
    }

    /// The levels that this processor has, lowest first.
    pub fn available() -> impl Iterator<Item = Level> {
        Level::ALL
            .into_iter()
            .filter(|&level| level.supported() == level)
    }

    /// The highest level that this processor has, up to `self`.
    pub fn supported(self) -> Level {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            static BEST: std::sync::LazyLock<Level> = std::sync::LazyLock::new(|| {
                let avx2 =
                    has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
                let avx512 =
                    has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
                let ice_lake = has!("avx512vbmi")
                    && has!("avx512vbmi2")
                    && has!("avx512bitalg")
                    && has!("avx512vpopcntdq");
                match (avx2, avx512 && ice_lake) {
                    (true, true) => Level::Avx512,
                    (true, false) => Level::Avx2,
                    (false, _) => Level::Portable,
                }
            });
            self.min(*BEST)
        }
        #[cfg(not(target_arch = "x86_64"))]
        Level::Portable
    }

    /// Runs `work` compiled for the highest supported level up to `self`.
    ///
    /// Only code inlined into `work` gains, so mark the closure and its callees `#[inline(always)]`.
    #[inline]
    pub fn vectorise<R>(self, work: impl FnOnce() -> R) -> R {
        match self.supported() {
            // SAFETY: `supported` found the level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { work.with_avx512() },
            // SAFETY: `supported` found the level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { work.with_avx2() },
            _ => work(),
        }
    }

    /// Runs `work` on the bit lanes of the highest supported level up to `self`.
    pub(crate) fn run_on_bit_lanes<W: BitWork>(self, work: W) -> W::Output {
        match self.supported() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => work.run::<zmm::Zmm>(),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => work.run::<Half<ymm::Ymm<false>>>(),
            _ => work.run::<Half<wide::u64x4>>(),
        }
    }

    /// Runs `work` on the byte lanes of the highest supported level up to `self`.
    pub(crate) fn run_on_byte_lanes<W: ByteWork>(self, work: W) -> W::Output {
        match self.supported() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => work.run::<zmm::Zmm>(),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => work.run::<Bytes<ymm::Ymm<false>, 2>>(),
            _ => work.run::<Bytes<wide::u64x4, 2>>(),
        }
    }

    /// Runs `work` on the lanes of the highest supported level up to `self`.
    pub(crate) fn run_on_lanes<W: LaneWork>(self, work: W) -> W::Output {
        match self.supported() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => work.run::<ymm::Ymm<true>>(),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => work.run::<ymm::Ymm<false>>(),
            _ => work.run::<wide::u64x4>(),
        }
    }
}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Level, UnknownLevel> {
        let named = |level: &Level| level.name().eq_ignore_ascii_case(name);
        Level::ALL
            .into_iter()
            .find(named)
            .ok_or_else(|| UnknownLevel(name.to_owned()))
    }
}
