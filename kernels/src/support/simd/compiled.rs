//! Compiles a closure for one instruction set.

/// Defines a function that runs a closure, with the features of a [`Level`](super::Level).
#[cfg(target_arch = "x86_64")]
macro_rules! with_features {
    (avx2, $($function:tt)*) => {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        $($function)*
    };
    (avx512, $($function:tt)*) => {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq")]
        #[target_feature(enable = "avx512vl,avx512vbmi,avx512vbmi2,avx512bitalg,avx512vpopcntdq")]
        $($function)*
    };
}

/// Evaluates `$work` in a function of its own, which is compiled for the level of the vector type
/// `$lanes`. A profiler shows it under the name of the function that holds this call.
///
/// Only code that is inlined into `$work` gains, so mark its callees `#[inline(always)]`.
macro_rules! compiled {
    ($lanes:ident, $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        $crate::simd::with_features!(
            avx512,
            #[inline(never)]
            fn avx512<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
        );
        #[cfg(target_arch = "x86_64")]
        $crate::simd::with_features!(
            avx2,
            #[inline(never)]
            fn avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
        );
        #[inline(never)]
        fn portable<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[inline(always)]
        fn same<R, Work: FnOnce() -> R>(work: Work) -> Work {
            work
        }
        let work = same(
            #[inline(always)]
            || $work,
        );
        'level: {
            #[cfg(target_arch = "x86_64")]
            if const { matches!($lanes::LEVEL, $crate::simd::Level::Avx512) } {
                // SAFETY: a vector type is in reach only if the processor supports its level.
                break 'level unsafe { avx512(work) };
            } else if const { matches!($lanes::LEVEL, $crate::simd::Level::Avx2) } {
                // SAFETY: a vector type is in reach only if the processor supports its level.
                break 'level unsafe { avx2(work) };
            }
            break 'level portable(work);
        }
    }};
}

pub(crate) use compiled;
#[cfg(target_arch = "x86_64")]
pub(crate) use with_features;

/// Compiles a closure for each level. These are methods so that each copy is built with the
/// module that wrote the closure: in parallel with the others, and only when that module changes.
#[cfg(target_arch = "x86_64")]
pub(super) trait Compiled<R>: Sized + FnOnce() -> R {
    with_features!(
        avx2,
        /// # Safety
        /// The processor must support [`Level::Avx2`](super::Level::Avx2).
        unsafe fn with_avx2(self) -> R {
            self()
        }
    );

    with_features!(
        avx512,
        /// # Safety
        /// The processor must support [`Level::Avx512`](super::Level::Avx512).
        unsafe fn with_avx512(self) -> R {
            self()
        }
    );
}

#[cfg(target_arch = "x86_64")]
impl<R, Work: FnOnce() -> R> Compiled<R> for Work {}
