//! Two measures of how much the outputs depend on each other, in nats.
//!
//! The logistic function is one to one, so both are those of the normal net inputs.

use super::error::{CostError, invalid};
use super::model::{Control, LinearModel};
use crate::cholesky::Cholesky;
use ndarray::{Array2, Axis};

/// The divergence of the outputs' joint distribution from the product of its own marginals: their
/// mutual information, or for more than two outputs their total correlation.
///
/// It is infinite if one varying output is fixed by the others.
///
/// ```
/// use ndarray::array;
/// use stroop_core::cost::{LinearModel, mutual_information};
///
/// let (weights, covariance) = (array![[1.0, 0.0], [0.0, 1.0]], array![[1.0, 0.6], [0.6, 1.0]]);
/// let model = LinearModel::new(weights, array![0.0, 0.0], covariance)?;
/// let nats = mutual_information(&model, &model.uniform_control(1.0))?;
/// assert!((nats + f64::ln(0.8)).abs() < 1e-12);
/// # Ok::<(), stroop_core::cost::CostError>(())
/// ```
pub fn mutual_information(model: &LinearModel, control: &Control) -> Result<f64, CostError> {
    divergence(model, model, control)
}

/// The divergence of the outputs' joint distribution from independent outputs in the network that
/// keeps only `direct_edges`, which are (input, output) pairs.
///
/// It is infinite if one varying output is fixed by the others, or if an output is constant in one
/// network and is not that same constant in the other.
pub fn kl_without_cross_edges(
    model: &LinearModel,
    control: &Control,
    direct_edges: &[(usize, usize)],
) -> Result<f64, CostError> {
    let mut weights = Array2::zeros(model.weights.dim());
    for &edge in direct_edges {
        let missing = || {
            invalid(
                "direct_edges",
                format!("holds {edge:?}, which is outside `weights`"),
            )
        };
        weights[edge] = *model.weights.get(edge).ok_or_else(missing)?;
    }
    divergence(model, &model.with_weights(weights), control)
}

/// KL(outputs of `model` ‖ product of the marginals of `reference`).
fn divergence(
    model: &LinearModel,
    reference: &LinearModel,
    control: &Control,
) -> Result<f64, CostError> {
    model.check_control(control)?;
    let (means, deviations) = model.net_inputs(control);
    let (reference_means, reference_deviations) = reference.net_inputs(control);
    let mut varying = Vec::new();
    let mut twice = 0.0;
    for output in 0..model.output_count() {
        let shift = means[output] - reference_means[output];
        let scale = reference_deviations[output];
        if scale > 0.0 {
            varying.push(output);
            twice += (deviations[output] / scale).powi(2) + (shift / scale).powi(2) - 1.0
                + 2.0 * scale.ln();
        } else if deviations[output] > 0.0 || shift != 0.0 {
            return Ok(f64::INFINITY);
        }
    }
    let loadings = model
        .noise_loadings(&control.gain)
        .select(Axis(1), &varying);
    if loadings.ncols() > loadings.nrows() {
        return Ok(f64::INFINITY);
    }
    let ln_determinant = Cholesky::of(&loadings.t().dot(&loadings)).ln_determinant();
    Ok((0.5 * (twice - ln_determinant)).max(0.0))
}
