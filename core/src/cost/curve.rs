//! Intensity cost against the probability required.

use super::intensity::monitored_cost;
use super::{CostError, LinearModel, Target};
use crate::kernels::{Monitor, Progress};
use rayon::prelude::*;
use serde::Serialize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The intensity cost when every target requires the same probability.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CostCurve {
    /// The gain that costs nothing.
    pub rest_gain: f64,
    /// The probabilities required.
    pub probability: Vec<f64>,
    /// The cost of each.
    pub intensity_cost: Vec<f64>,
}

impl CostCurve {
    /// The curves for rest gains of 1 and 0, and for `rest_gain` if that is another.
    pub(super) fn all_of(
        model: &LinearModel,
        targets: &[Target],
        rest_gain: f64,
        monitor: &Monitor,
    ) -> Result<Vec<CostCurve>, CostError> {
        // The curve is steepest near 1.
        let thousandths = (500..950)
            .step_by(25)
            .chain((950..990).step_by(10))
            .chain([990, 995, 998, 999]);
        let probability: Vec<f64> = thousandths
            .map(|thousandths| f64::from(thousandths) / 1000.0)
            .collect();
        let own = Some(rest_gain).filter(|gain| ![0.0, 1.0].contains(gain));
        let (done, total) = (
            AtomicU64::new(0),
            (probability.len() * (2 + own.iter().len())) as u64,
        );
        let cost_at = |probability, rest_gain| {
            let targets = targets.iter().map(|&target| Target {
                probability,
                ..target
            });
            let optimum = monitored_cost(model, &Vec::from_iter(targets), rest_gain, monitor)?;
            let done = done.fetch_add(1, Relaxed) + 1;
            monitor.report(Progress {
                stage: "tracing the cost curves",
                fraction: done as f64 / total as f64,
                count: Some((done, total)),
            });
            Ok(optimum.cost)
        };
        let curve = |rest_gain| {
            let costs = probability.par_iter().map(|&each| cost_at(each, rest_gain));
            let intensity_cost = costs.collect::<Result<_, CostError>>()?;
            Ok(CostCurve {
                rest_gain,
                probability: probability.clone(),
                intensity_cost,
            })
        };
        [1.0, 0.0].into_iter().chain(own).map(curve).collect()
    }
}
