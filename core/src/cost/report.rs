//! `cost` on a model as one call. Every result serialises with the keys of `cost --json`.

use super::error::{check_numbers, invalid};
use super::intensity::monitored_cost;
use super::multitasking::{Trained, trained_multitasking};
use super::{
    Choice, Control, CostCurve, CostError, IntensityStudy, InteractionStudy, ModelFile, Response,
    Target, kl_without_cross_edges, mutual_information,
};
use crate::kernels::Monitor;
use crate::kernels::simd::Level;
use serde::Serialize;
use serde_json::Value;
use std::time::Instant;

/// What to work out for a model. The fields are the flags of `stroop cost`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelOptions {
    /// The gain that costs nothing, in place of the model's own.
    pub rest_gain: Option<f64>,
    /// Find the curves that the figure of intensity cost needs.
    pub plot: bool,
    /// Train networks on the interaction's edges, and test them on its responses.
    pub train: bool,
    /// How many networks to train.
    pub networks: u16,
    /// The seed of the trained networks.
    pub seed: u64,
}

impl Default for ModelOptions {
    fn default() -> ModelOptions {
        ModelOptions {
            rest_gain: None,
            plot: false,
            train: false,
            networks: 20,
            seed: 0,
        }
    }
}

impl ModelOptions {
    /// Checks, before any work starts, that `model` has what these options need.
    pub fn check(&self, model: &ModelFile) -> Result<(), CostError> {
        check_numbers("rest_gain", &self.rest_gain)?;
        if self.plot && (model.intensity.as_ref()).is_none_or(|study| study.targets().is_empty()) {
            Err(invalid("--plot", "needs a [[target]] with a `probability`"))
        } else if self.train && model.interaction.is_none() {
            Err(invalid("--train", "needs an [interaction] table"))
        } else if self.networks == 0 {
            Err(invalid("--networks", "must be at least 1"))
        } else {
            Ok(())
        }
    }
}

/// The costs of a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModelCost {
    /// Present if the model has `weights`.
    #[serde(flatten)]
    pub intensity: Option<IntensityCost>,
    /// Present if the model has an `[interaction]`.
    #[serde(flatten)]
    pub interaction: Option<InteractionCost>,
}

/// Response probabilities, intensity cost and dependence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct IntensityCost {
    /// Each response's probability under the model's own control.
    pub probabilities: Vec<f64>,
    /// The gain that costs nothing.
    pub rest_gain: f64,
    /// The cost of the least control that meets the targets.
    pub intensity_cost: f64,
    /// That control.
    pub optimal_control: Control,
    /// Each response's probability under that control.
    pub achieved_probabilities: Vec<f64>,
    /// The time that finding it took.
    pub seconds: f64,
    /// The outputs' mutual information under the model's own control, in nats.
    pub mutual_information: f64,
    /// The divergence from the network with only its direct edges, if those are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kl_without_cross_edges: Option<f64>,
    /// With `plot`, the cost against the probability required.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_curves: Option<Vec<CostCurve>>,
}

/// Interaction costs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct InteractionCost {
    /// Everything that an output with an active edge can do.
    pub single_responses: Vec<SingleResponse>,
    /// The model's responses together, if it lists any.
    #[serde(flatten)]
    pub joint: Option<JointCost>,
    /// With `train`, how well trained networks perform them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trained: Option<Trained>,
}

/// One thing that an output can do.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SingleResponse {
    /// The output's name or number.
    pub output: Value,
    /// The input that it responds to, if any.
    pub input: Option<Value>,
    /// How likely that is.
    pub probability: f64,
    /// −ln of the probability.
    pub interaction_cost: f64,
}

/// Several responses together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct JointCost {
    /// −ln of the probability.
    pub interaction_cost: f64,
    /// The probability of them all.
    pub joint_probability: f64,
}

impl JointCost {
    pub(super) fn of(interaction_cost: f64) -> JointCost {
        JointCost {
            interaction_cost,
            joint_probability: (-interaction_cost).exp(),
        }
    }
}

/// Works out all that `model` describes, on the current rayon pool. `simd` changes no result.
pub fn model_cost(
    model: &ModelFile,
    options: &ModelOptions,
    simd: Level,
    monitor: &Monitor,
) -> Result<ModelCost, CostError> {
    options.check(model)?;
    let intensity = |study| intensity(study, options, monitor);
    let interaction = |study: &InteractionStudy| {
        let single = |(choice, cost): (Choice, f64)| SingleResponse {
            output: model.outputs.json(choice.output as usize),
            input: choice.input.map(|input| model.inputs.json(input as usize)),
            probability: (-cost).exp(),
            interaction_cost: cost,
        };
        let trained = (options.train).then(|| trained_multitasking(study, options, simd, monitor));
        Ok::<_, CostError>(InteractionCost {
            single_responses: study.pathways.choices().map(single).collect(),
            joint: (!study.responses.is_empty())
                .then(|| JointCost::of(study.pathways.cost(&study.responses))),
            trained: trained.transpose()?,
        })
    };
    Ok(ModelCost {
        intensity: model.intensity.as_ref().map(intensity).transpose()?,
        interaction: model.interaction.as_ref().map(interaction).transpose()?,
    })
}

fn intensity(
    study: &IntensityStudy,
    options: &ModelOptions,
    monitor: &Monitor,
) -> Result<IntensityCost, CostError> {
    let (model, control) = (&study.model, &study.control);
    let rest_gain = options.rest_gain.unwrap_or(study.rest_gain);
    let responses: Vec<Response> = study
        .responses
        .iter()
        .map(|&(response, _)| response)
        .collect();
    let targets: Vec<Target> = study
        .targets()
        .into_iter()
        .map(|(_, target)| target)
        .collect();
    let probabilities = model.probabilities(control, &responses)?;
    let start = Instant::now();
    let optimum = monitored_cost(model, &targets, rest_gain, monitor)?;
    let seconds = start.elapsed().as_secs_f64();
    let divergence = |edges| kl_without_cross_edges(model, control, edges);
    let curves = (options.plot).then(|| CostCurve::all_of(model, &targets, rest_gain, monitor));
    Ok(IntensityCost {
        probabilities,
        rest_gain,
        intensity_cost: optimum.cost,
        achieved_probabilities: model.probabilities(&optimum.control, &responses)?,
        optimal_control: optimum.control,
        seconds,
        mutual_information: mutual_information(model, control)?,
        kl_without_cross_edges: study.direct_edges.as_deref().map(divergence).transpose()?,
        cost_curves: curves.transpose()?,
    })
}
