//! Guesses the optimal gains by Newton's method on the optimality conditions.
//!
//! That takes a few steps where every output varies at the optimum, and fails at the tip of a cone.
//! The guess only widens the subspace, so a bad one costs time and nothing else.

use super::problem::{Problem, TIP};
use crate::cholesky::Cholesky;
use ndarray::{Array1, Array2, Axis};

const MOST_STEPS: usize = 10;
/// A step that moves the gains by this share leaves an error of about its square.
const SMALL_STEP: f64 = 3e-3;
/// The most changes to the set of binding targets within one step.
const MOST_EXCHANGES: usize = 10;

/// The gains at which the steps settle, if they do.
pub fn guess_gain(problem: &Problem) -> Option<Array1<f64>> {
    let constraints = &problem.constraints;
    let outputs: Vec<usize> = constraints.iter().map(|each| each.output).collect();
    let signs: Array1<f64> = constraints.iter().map(|each| each.sign).collect();
    let levels: Array1<f64> = constraints.iter().map(|each| each.level).collect();
    let clearances: Array1<f64> = constraints.iter().map(|each| each.deviations).collect();
    let effects = problem.gain_effects.select(Axis(1), &outputs) * &signs;
    let shifts = problem.shifts.effects.t().select(Axis(1), &outputs) * &signs;
    let shift_responses = shifts.t().dot(&shifts);

    let rest = Array1::from_elem(effects.nrows(), problem.rest_gain);
    let mut gain = rest.clone();
    let mut multipliers = Array1::zeros(constraints.len());
    for _ in (0..MOST_STEPS).take_while(|_| !problem.monitor.is_cancelled()) {
        let slopes = problem.variance_slopes(&gain);
        let deviations = gain.dot(&slopes).mapv(|variance| variance.sqrt().max(TIP));
        let gradients = slopes / &deviations;
        let amounts = problem.prices(&multipliers) / &deviations;
        let hessian = Cholesky::of(
            &(Array2::eye(gain.len()) + problem.variance_curvature(&amounts)
                - (&gradients * &amounts).dot(&gradients.t())),
        );
        // A standard deviation is homogeneous in the gains, so its tangent has no constant term,
        // and its curvature along the gains is 0.
        let tangents = &effects - gradients.select(Axis(1), &outputs) * &clearances;
        let (tangents, pull) = (
            hessian.solve_factor_columns(&tangents),
            hessian.solve_factor(rest.view()),
        );
        multipliers = complementary(
            &(tangents.t().dot(&tangents) + &shift_responses),
            &(&levels - pull.dot(&tangents)),
            &multipliers,
        );
        let next = hessian.solve_transposed(pull + tangents.dot(&multipliers));
        let settled = (&next - &gain).pow2().sum() <= SMALL_STEP.powi(2) * next.pow2().sum();
        gain = next;
        if settled {
            return Some(gain);
        }
    }
    None
}

/// Seeks the x ≥ 0 with `responses`·x ≥ `needs`, and equality where x > 0, from the support of `start`.
fn complementary(responses: &Array2<f64>, needs: &Array1<f64>, start: &Array1<f64>) -> Array1<f64> {
    let mut point = start.clone();
    let mut last = None;
    for _ in 0..MOST_EXCHANGES {
        let met = responses.dot(&point);
        let binds = |&row: &usize| point[row] > 0.0 || point[row] == 0.0 && met[row] < needs[row];
        let binding: Vec<usize> = (0..needs.len()).filter(binds).collect();
        if last.as_ref() == Some(&binding) {
            break;
        }
        let block = responses.select(Axis(0), &binding);
        let values = Cholesky::of(&block.select(Axis(1), &binding))
            .solve(needs.select(Axis(0), &binding).view());
        point.fill(0.0);
        for (&row, value) in binding.iter().zip(values) {
            point[row] = value;
        }
        last = Some(binding);
    }
    point.mapv(|value| value.max(0.0))
}
