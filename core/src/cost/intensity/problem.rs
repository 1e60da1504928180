//! The cone programme's data, with the offsets and biases eliminated.
//!
//! Offsets and biases only shift the outputs' means, so the programme needs only the gains and
//! the v of [`Shifts`].

use super::shifts::Shifts;
use super::subspace::Solution;
use crate::cost::{Control, Direction, LinearModel, Target};
use crate::kernels::Monitor;
use ndarray::{Array1, Array2, Axis};

/// How far each mean net input clears what its targets need. The optimum often has no variance, and
/// without a margin rounding alone would decide between probability 0 and 1.
const MARGIN: f64 = 1e-7;
/// The margin grows by this share of the terms that are summed in a mean.
const ROUNDING: f64 = 1e-14;
/// A standard deviation below this is at the tip of its cone, where it has no gradient.
pub const TIP: f64 = 1e-8;

/// One target, as `sign·mean ≥ level + deviations·(standard deviation)`.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    /// An output of [`Problem::model`].
    pub output: usize,
    pub sign: f64,
    pub level: f64,
    pub margin: f64,
    pub deviations: f64,
}

pub struct Problem<'a> {
    whole: &'a LinearModel,
    /// The outputs of `whole` that have targets.
    targeted: Vec<usize>,
    /// The model with those outputs only.
    pub model: LinearModel,
    pub constraints: Vec<Constraint>,
    pub rest_gain: f64,
    pub monitor: Monitor,
    /// The effect of each dimension's gain (a row) on each output's mean.
    pub gain_effects: Array2<f64>,
    pub shifts: Shifts,
}

impl<'a> Problem<'a> {
    pub fn new(
        whole: &'a LinearModel,
        targets: &[Target],
        rest_gain: f64,
        monitor: &Monitor,
    ) -> Problem<'a> {
        let mut targeted: Vec<usize> = targets
            .iter()
            .map(|target| target.response.output)
            .collect();
        targeted.sort_unstable();
        targeted.dedup();
        let place =
            |target: &Target| targeted.partition_point(|&output| output < target.response.output);
        let mut windows = vec![[f64::NEG_INFINITY, f64::INFINITY]; targeted.len()];
        for target in targets {
            let [floor, ceiling] = &mut windows[place(target)];
            match target.response.direction {
                Direction::AtLeast => *floor = floor.max(target.response.net_threshold()),
                Direction::Below => *ceiling = ceiling.min(target.response.net_threshold()),
            }
        }
        let drive = |target: &Target| {
            whole
                .weights
                .column(target.response.output)
                .abs()
                .dot(&whole.mean.abs())
        };
        let constraint = |target: &Target| {
            let (output, sign) = (place(target), target.response.direction.sign());
            let [floor, ceiling] = windows[output];
            let margin =
                (MARGIN + ROUNDING * rest_gain.abs() * drive(target)).min((ceiling - floor) / 4.0);
            Constraint {
                output,
                sign,
                level: sign * target.response.net_threshold() + margin,
                margin,
                deviations: target.deviations(),
            }
        };
        let constraints = targets.iter().map(constraint).collect();
        let model = whole.with_weights(whole.weights.select(Axis(1), &targeted));
        let drives = &model.weights * &model.mean.view().insert_axis(Axis(1));
        Problem {
            shifts: Shifts::new(&model.per_dimension(&model.weights)),
            gain_effects: model.per_dimension(&drives),
            whole,
            targeted,
            model,
            constraints,
            rest_gain,
            monitor: monitor.clone(),
        }
    }

    /// What the constraints' `multipliers` charge for a unit of each output's standard deviation.
    pub fn prices(&self, multipliers: &Array1<f64>) -> Array1<f64> {
        let mut prices = Array1::zeros(self.model.output_count());
        for (constraint, multiplier) in self.constraints.iter().zip(multipliers) {
            prices[constraint.output] += multiplier * constraint.deviations;
        }
        prices
    }

    /// How much of a bound from these `multipliers` is owed to margins wider than [`MARGIN`].
    pub fn cost_of_rounding(&self, multipliers: &Array1<f64>) -> f64 {
        let excess = |each: &Constraint| (each.margin - MARGIN).max(0.0);
        2.0 * multipliers.dot(&Array1::from_iter(self.constraints.iter().map(excess)))
    }

    /// Qᵢ·`gain` as column i, where output i has variance gainᵀ·Qᵢ·gain.
    pub fn variance_slopes(&self, gain: &Array1<f64>) -> Array2<f64> {
        let model = &self.model;
        let gains = model.per_input(&gain.to_vec()).insert_axis(Axis(1));
        let covariances = model.covariance.dot(&(&model.weights * &gains));
        model.per_dimension(&(covariances * &model.weights))
    }

    /// Σᵢ `amounts[i]`·Qᵢ.
    pub fn variance_curvature(&self, amounts: &Array1<f64>) -> Array2<f64> {
        let model = &self.model;
        let by_input = (&model.weights * amounts).dot(&model.weights.t()) * &model.covariance;
        model.per_dimension(&model.per_dimension(&by_input).reversed_axes())
    }

    /// The control that `solution` stands for.
    pub fn control(&self, solution: &Solution) -> Control {
        let mut control = self.model.uniform_control(0.0);
        control.gain = solution.gain.to_vec();
        let (unshifted, mut deviations) = self.model.net_inputs(&control);
        // The solver meets constraints only to its tolerance. Smaller gains make room between an
        // output's two bounds, and then its mean is moved to meet them.
        let mut room: f64 = 1.0;
        for floor in self.constraints.iter().filter(|each| each.sign > 0.0) {
            let is_ceiling = |each: &&Constraint| each.sign < 0.0 && each.output == floor.output;
            for ceiling in self.constraints.iter().filter(is_ceiling) {
                let width = (floor.margin + ceiling.margin) / 2.0 - floor.level - ceiling.level;
                room = room.min(
                    width / ((floor.deviations + ceiling.deviations) * deviations[floor.output]),
                );
            }
        }
        control.gain.iter_mut().for_each(|gain| *gain *= room);
        deviations *= room;
        let mut wanted = unshifted + self.shifts.effects.dot(&solution.shift);
        for constraint in &self.constraints {
            let Constraint { output, sign, .. } = *constraint;
            let needed = constraint.level + constraint.deviations * deviations[output];
            let shortfall = needed - constraint.margin / 2.0 - sign * wanted[output];
            wanted[output] += sign * shortfall.max(0.0);
        }
        // Large weights magnify the rounding of the offsets. Each pass corrects what the last one left.
        for _ in 0..3 {
            let change = (self.shifts).control_for(&wanted - self.model.net_inputs(&control).0);
            let parts = control.bias.iter_mut().chain(&mut control.offset);
            parts.zip(change).for_each(|(part, by)| *part += by);
        }
        let mut bias = vec![0.0; self.whole.output_count()];
        for (&output, &value) in self.targeted.iter().zip(&control.bias) {
            bias[output] = value;
        }
        Control { bias, ..control }
    }
}
