//! Intensity cost against the probability required.

use super::{CostError, IntensityStudy, Response, cost_curve};
use serde::Serialize;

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
    /// The curves for rest gains of 1 and 0, and for the study's own if that is another.
    pub fn all_of(study: &IntensityStudy) -> Result<Vec<CostCurve>, CostError> {
        let responses: Vec<Response> = study
            .targets()
            .iter()
            .map(|(_, target)| target.response)
            .collect();
        // The curve is steepest near 1.
        let thousandths = (500..950)
            .step_by(25)
            .chain((950..990).step_by(10))
            .chain([990, 995, 998, 999]);
        let probability: Vec<f64> = thousandths
            .map(|thousandths| f64::from(thousandths) / 1000.0)
            .collect();
        let own = Some(study.rest_gain).filter(|gain| ![0.0, 1.0].contains(gain));
        let curve = |rest_gain| {
            let intensity_cost = cost_curve(&study.model, &responses, &probability, rest_gain)?;
            Ok(CostCurve {
                rest_gain,
                probability: probability.clone(),
                intensity_cost,
            })
        };
        [1.0, 0.0].into_iter().chain(own).map(curve).collect()
    }
}
