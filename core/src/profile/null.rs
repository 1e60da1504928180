//! Sets a network against random networks in which every input and output keeps its number of tasks.
//!
//! One chain of trades leads from the network to a common start, and a chain for each sample leads
//! on from there (Besag and Clifford 1989). If the network is itself a uniform draw, it and the
//! samples are then exchangeable, so the p values hold however well the chains mix.

use super::{Options, Stage, bounds, effective_capacity};
use crate::ensemble::rewire;
use crate::neural::Estimate;
use rayon::prelude::*;
use serde::Serialize;
use stroop_kernels::random::Stream;
use stroop_kernels::{Monitor, Network};

/// A network beside random networks with the same degrees.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Null {
    /// The number of random networks.
    pub samples: usize,
    /// The comparison of capacity.
    pub capacity: Comparison,
    /// The comparison of the largest γ·p_γ.
    pub effective_capacity: Comparison,
}

/// One measure of a network and of the random networks. A capacity that is only bounded widens the
/// interval and raises the p values. An effective capacity that is estimated counts as it stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The network's own value, unless it is only bounded.
    pub observed: Option<f64>,
    /// The lower bound on the network's own value.
    pub observed_lower: f64,
    /// The upper bound on the network's own value.
    pub observed_upper: f64,
    /// The network's own value is neither bounded nor estimated.
    pub observed_exact: bool,
    /// The random networks whose value is neither bounded nor estimated.
    pub exact_count: usize,
    /// Their mean, unless some are only bounded.
    pub mean: Option<f64>,
    /// The mean of their lower bounds.
    pub lower_mean: f64,
    /// The mean of their upper bounds.
    pub upper_mean: f64,
    /// The larger standard error of those two means, if there are several networks.
    pub sem: Option<f64>,
    /// At most 2.5% of the random networks lie below this range, and at most 2.5% above it.
    pub interval: [f64; 2],
    /// The chance of a value as low as the network's.
    pub p_less: f64,
    /// The chance of a value as high as the network's.
    pub p_greater: f64,
    /// Twice the smaller of the two, and at most 1.
    pub p_value: f64,
}

/// One network's value.
#[derive(Clone, Copy)]
struct Measured {
    bounds: [f64; 2],
    exact: bool,
}

/// Compares a network, whose bounds are `capacity`, with `samples` others.
pub(super) fn compare(
    network: &Network,
    capacity: [usize; 2],
    samples: usize,
    options: &Options,
    monitor: &Monitor,
) -> Option<Null> {
    let stage = Stage::new("solving random networks", samples, monitor);
    let (settings, monitor) = (&options.settings, &monitor.unobserved());
    let measure = |network: &Network, [lower, upper]: [usize; 2]| {
        let effective = effective_capacity(network, settings.simd, monitor)?;
        Some([
            Measured {
                bounds: [lower as f64, upper as f64],
                exact: lower == upper,
            },
            Measured {
                bounds: [effective.value; 2],
                exact: effective.exact,
            },
        ])
    };
    let stream = |chain: usize| Stream::keyed(&[options.seed, chain as u64]);
    let start = rewire(network, &mut stream(0), monitor)?;
    let sample = |chain| {
        let network = rewire(&start, &mut stream(chain), monitor)?;
        let measured = measure(&network, bounds(&network, settings, monitor)?);
        stage.advance(1).and(measured)
    };
    let random: Vec<_> = (1..=samples)
        .into_par_iter()
        .map(sample)
        .collect::<Option<_>>()?;
    let observed = measure(network, capacity)?;
    let [capacity, effective_capacity] = [0, 1].map(|measure| {
        Comparison::of(
            observed[measure],
            &Vec::from_iter(random.iter().map(|both| both[measure])),
        )
    });
    Some(Null {
        samples,
        capacity,
        effective_capacity,
    })
}

impl Comparison {
    fn of(observed: Measured, random: &[Measured]) -> Comparison {
        let [lowers, uppers] = [0, 1].map(|end| {
            let mut values: Vec<f64> = random.iter().map(|sample| sample.bounds[end]).collect();
            values.sort_by(f64::total_cmp);
            values
        });
        let [lower, upper] = [&lowers, &uppers].map(|values| Estimate::of(values.iter().copied()));
        let [observed_lower, observed_upper] = observed.bounds;
        // The network counts as one more sample. The margins keep rounding from breaking a tie.
        let p = |count: usize| (count + 1) as f64 / (random.len() + 1) as f64;
        let p_less = p(lowers.partition_point(|&value| value <= observed_upper * (1.0 + 1e-12)));
        let below = uppers.partition_point(|&value| value < observed_lower * (1.0 - 1e-12));
        let p_greater = p(random.len() - below);
        let tail = random.len() / 40;
        Comparison {
            observed: (observed_lower == observed_upper).then_some(observed_lower),
            observed_lower,
            observed_upper,
            observed_exact: observed.exact,
            exact_count: random.iter().filter(|sample| sample.exact).count(),
            mean: (lowers == uppers).then_some(lower.mean),
            lower_mean: lower.mean,
            upper_mean: upper.mean,
            sem: (random.len() > 1).then(|| lower.sem.max(upper.sem)),
            interval: [lowers[tail], uppers[random.len() - 1 - tail]],
            p_less,
            p_greater,
            p_value: (2.0 * p_less.min(p_greater)).min(1.0),
        }
    }
}
