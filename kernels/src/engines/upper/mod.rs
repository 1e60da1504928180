//! Upper bounds that are proved without a search.
//!
//! `counting` needs only the degrees. `weighted` and `staircases` cover the tasks with cliques of
//! the interference graph. `overlap` and `spectral` limit how unevenly a set of inputs can feed the
//! outputs (see `spread`). Each declines a network on which it would take more than a few seconds.

mod cholesky;
mod counting;
mod engine;
mod gram;
mod lanczos;
mod overlap;
mod spectral;
mod spread;
mod staircases;
mod weighted;

pub(crate) use engine::Thorough;

use crate::simd::Level;
use crate::{Monitor, Network, UpperMethod};

/// A bound that takes time in proportion to the number of tasks.
///
/// ```
/// use stroop_kernels::{Network, upper};
///
/// let cycle = Network::from_rows(6, (0..6).map(|input| [input, (input + 1) % 6])).unwrap();
/// assert_eq!(upper::quick(&cycle), 4);
/// ```
pub fn quick(network: &Network) -> usize {
    counting::bound(network)
}

/// The best bound that is affordable, at most [`quick`], and its method. It may stop on reaching `lower`.
///
/// It is the same on every machine and at every `simd` level, unless it is cancelled.
pub fn thorough(
    network: &Network,
    lower: usize,
    simd: Level,
    monitor: &Monitor,
) -> (usize, UpperMethod) {
    let methods: [(fn(&Attempt) -> _, _); 4] = [
        (spectral::bound, UpperMethod::Spectral),
        (overlap::bound, UpperMethod::Overlap),
        (weighted::bound, UpperMethod::WeightedCounting),
        (staircases::bound, UpperMethod::Staircases),
    ];
    let mut best = UpperMethod::Counting;
    let mut attempt = Attempt {
        network,
        upper: quick(network),
        simd,
        monitor,
    };
    for (bound, method) in methods {
        if attempt.upper <= lower || monitor.is_cancelled() {
            break;
        }
        if let Some(upper) = bound(&attempt).filter(|&upper| upper < attempt.upper) {
            (attempt.upper, best) = (upper, method);
        }
    }
    (attempt.upper, best)
}

/// What each method is given. It answers `None` if it declines or is cancelled.
struct Attempt<'a> {
    /// It has at least one task.
    network: &'a Network,
    /// The bound to beat.
    upper: usize,
    simd: Level,
    monitor: &'a Monitor,
}

impl Attempt<'_> {
    /// `None` once cancelled.
    fn proceed(&self) -> Option<()> {
        (!self.monitor.is_cancelled()).then_some(())
    }
}
