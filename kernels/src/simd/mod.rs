//! Run-time choice of instruction set. A hot loop is written once and compiled once per [`Level`].

mod byte_lanes;
mod bytes;
mod lanes;
mod portable;
#[cfg(target_arch = "x86_64")]
mod ymm;
#[cfg(target_arch = "x86_64")]
mod zmm;

pub(crate) use byte_lanes::{BYTE_LANES, ByteLanes, ByteWork, HalfRow, NO_LANE, Row};
pub(crate) use bytes::Bytes;
pub(crate) use lanes::{LANES, LaneSet, LaneWork, Lanes, Plane};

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

    /// Runs `work` on the byte lanes of the highest supported level up to `self`.
    #[inline]
    pub(crate) fn run_on_byte_lanes<W: ByteWork>(self, work: W) -> W::Output {
        match self.supported() {
            // SAFETY: `supported` found the level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { zmm::run(work) },
            // SAFETY: `supported` found the level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { ymm::run_on_bytes(work) },
            _ => work.run::<Bytes<wide::u64x4, 2>>(),
        }
    }

    /// Runs `work` on the lanes of the highest supported level up to `self`.
    #[inline]
    pub(crate) fn run_on_lanes<W: LaneWork>(self, work: W) -> W::Output {
        match self.supported() {
            // SAFETY: `supported` found the level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { ymm::run::<true, W>(work) },
            // SAFETY: `supported` found the level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { ymm::run::<false, W>(work) },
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

/// Compiles a closure for each level. These are methods so that each copy is built with the
/// module that wrote the closure: in parallel with the others, and only when that module changes.
trait Compiled<R>: Sized + FnOnce() -> R {
    #[inline(never)]
    fn portably(self) -> R {
        self()
    }

    /// # Safety
    /// The processor must support [`Level::Avx2`].
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    unsafe fn with_avx2(self) -> R {
        self()
    }

    /// # Safety
    /// The processor must support [`Level::Avx512`].
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
    #[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512bitalg,avx512vpopcntdq")]
    unsafe fn with_avx512(self) -> R {
        self()
    }
}

impl<R, Work: FnOnce() -> R> Compiled<R> for Work {}
