//! Bounds how much better than a subspace's optimum any gains could do.
//!
//! With the subspace's multipliers fixed, the Lagrangian in the gains g is, up to a constant,
//!
//! ```text
//! L(g) = ½|g − pull|² + Σᵢ priceᵢ·sᵢ(g),
//! ```
//!
//! where sᵢ is output i's standard deviation. By weak duality no feasible control beats the
//! subspace's by more than L falls. L's minimiser is approached by reweighted least squares, and
//! each iterate's subgradients of the sᵢ bound that fall.

use super::problem::{Problem, TIP};
use super::subspace::Solution;
use crate::cholesky::Cholesky;
use ndarray::{Array1, Array2};

/// The most reweightings when some output is at its tip. Otherwise one is enough.
const MOST_REWEIGHTINGS: usize = 20;

pub struct Step {
    /// No control costs this much less than the solution.
    pub gap: f64,
    /// Where the gains should move.
    pub direction: Array1<f64>,
}

/// Examines `solution`, stopping early once the gap is at most `enough`.
pub fn examine(problem: &Problem, solution: &Solution, enough: f64) -> Step {
    let gain = &solution.gain;
    let mut pull = Array1::from_elem(gain.len(), problem.rest_gain);
    let prices = problem.prices(&solution.multipliers);
    for (constraint, multiplier) in problem.constraints.iter().zip(&solution.multipliers) {
        pull.scaled_add(
            multiplier * constraint.sign,
            &problem.gain_effects.column(constraint.output),
        );
    }
    let loadings_at = |gain: &Array1<f64>| problem.model.noise_loadings(&gain.to_vec());
    let lengths = |loadings: &Array2<f64>| loadings.pow2().sum_axis(ndarray::Axis(0)).sqrt();
    let deviations = lengths(&loadings_at(gain));
    let at_tip = deviations.mapv(|deviation| deviation < TIP);
    let reweightings = if at_tip.iter().any(|&tip| tip) {
        MOST_REWEIGHTINGS
    } else {
        1
    };

    let mut scales = deviations.mapv(|deviation| deviation.max(TIP));
    let mut step = Step {
        gap: f64::INFINITY,
        direction: Array1::zeros(gain.len()),
    };
    for _ in 0..reweightings {
        let curvature = Array2::eye(gain.len()) + problem.variance_curvature(&(&prices / &scales));
        let trial = Cholesky::of(&curvature).solve(pull.view());
        let loadings = loadings_at(&trial);
        let reached = lengths(&loadings);
        // Qᵢ·trial / d bounds sᵢ from below, as a linear function, for any d ≥ sᵢ(trial). Taken
        // from the loadings that gave sᵢ, it does so even where they are mostly rounding.
        let divisors = Array1::from_shape_fn(scales.len(), |output| {
            reached[output].max(if at_tip[output] { scales[output] } else { TIP })
        });
        let subgradient = problem
            .model
            .loading_slopes(&loadings)
            .dot(&(&prices / &divisors));
        let slope = gain - &pull + &subgradient;
        let gap = slope.dot(&slope) + 2.0 * (prices.dot(&deviations) - subgradient.dot(gain));
        step = Step {
            gap: step.gap.min(gap),
            direction: trial - gain,
        };
        if step.gap <= enough || problem.monitor.is_cancelled() {
            break;
        }
        scales = reached.mapv(|deviation| deviation.max(TIP * 1e-2));
    }
    step
}
