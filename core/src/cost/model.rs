//! Normal stimuli that feed logistic outputs, under control.

use super::error::{CostError, check_length, check_numbers, invalid};
use super::response::Response;
use crate::cholesky::Cholesky;
use ndarray::{Array1, Array2, Axis};
use serde::Serialize;

/// How far a covariance may be from symmetric or semi-definite, on the scale of a correlation.
const COVARIANCE_TOLERANCE: f64 = 1e-9;

/// A setting of control.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Control {
    /// What each stimulus dimension is multiplied by.
    pub gain: Vec<f64>,
    /// What is then added to each stimulus dimension.
    pub offset: Vec<f64>,
    /// What is added to each output's net input.
    pub bias: Vec<f64>,
}

/// Stimuli S ~ Normal(mean, covariance), and weights from each input to each output.
#[derive(Clone, Debug)]
pub struct LinearModel {
    pub(super) weights: Array2<f64>,
    pub(super) mean: Array1<f64>,
    pub(super) covariance: Array2<f64>,
    /// F with covariance = F·Fᵀ. Variances taken through it are never negative.
    factor: Array2<f64>,
    /// Each input's dimension.
    pub(super) dimensions: Vec<usize>,
    dimension_count: usize,
}

impl LinearModel {
    /// A model in which each input has its own control. `weights` has a row per input.
    pub fn new(
        weights: Array2<f64>,
        mean: Array1<f64>,
        covariance: Array2<f64>,
    ) -> Result<LinearModel, CostError> {
        if weights.is_empty() {
            return Err(invalid(
                "weights",
                "needs at least one input and one output",
            ));
        }
        let inputs = weights.nrows();
        check_length("mean", mean.len(), inputs, "rows in `weights`")?;
        if covariance.dim() != (inputs, inputs) {
            let (rows, columns) = covariance.dim();
            let problem = format!(
                "is {rows} × {columns}, but must be {inputs} × {inputs}, with a row and a column for each row of `weights`"
            );
            return Err(invalid("covariance", problem));
        }
        check_numbers("weights", &weights)?;
        check_numbers("mean", &mean)?;
        check_numbers("covariance", &covariance)?;
        Ok(LinearModel {
            factor: factor_covariance(&covariance)?,
            weights,
            mean,
            covariance,
            dimensions: (0..inputs).collect(),
            dimension_count: inputs,
        })
    }

    /// Makes inputs share their control. `dimensions` gives each input's dimension, from 0.
    pub fn with_dimensions(self, dimensions: Vec<usize>) -> Result<LinearModel, CostError> {
        check_length(
            "dimensions",
            dimensions.len(),
            self.input_count(),
            "rows in `weights`",
        )?;
        let used: std::collections::BTreeSet<usize> = dimensions.iter().copied().collect();
        if let Some(missing) = (0..used.len()).find(|dimension| !used.contains(dimension)) {
            let problem =
                format!("must count from 0 without gaps, but no input is in dimension {missing}");
            return Err(invalid("dimensions", problem));
        }
        Ok(LinearModel {
            dimensions,
            dimension_count: used.len(),
            ..self
        })
    }

    /// The number of inputs.
    pub fn input_count(&self) -> usize {
        self.weights.nrows()
    }

    /// The number of outputs.
    pub fn output_count(&self) -> usize {
        self.weights.ncols()
    }

    /// The number of stimulus dimensions.
    pub fn dimension_count(&self) -> usize {
        self.dimension_count
    }

    /// The control with every gain at `gain`, and no offset or bias.
    pub fn uniform_control(&self, gain: f64) -> Control {
        Control {
            gain: vec![gain; self.dimension_count],
            offset: vec![0.0; self.dimension_count],
            bias: vec![0.0; self.output_count()],
        }
    }

    /// The probability of each response under `control`.
    pub fn probabilities(
        &self,
        control: &Control,
        responses: &[Response],
    ) -> Result<Vec<f64>, CostError> {
        self.check_control(control)?;
        let (means, deviations) = self.net_inputs(control);
        let probability = |(index, response): (usize, &Response)| {
            response.check(index, self.output_count())?;
            Ok(response.probability(means[response.output], deviations[response.output]))
        };
        responses.iter().enumerate().map(probability).collect()
    }

    pub(super) fn check_control(&self, control: &Control) -> Result<(), CostError> {
        for (key, values, count, things) in [
            (
                "control.gain",
                &control.gain,
                self.dimension_count,
                "stimulus dimensions",
            ),
            (
                "control.offset",
                &control.offset,
                self.dimension_count,
                "stimulus dimensions",
            ),
            (
                "control.bias",
                &control.bias,
                self.output_count(),
                "outputs",
            ),
        ] {
            check_length(key, values.len(), count, things)?;
            check_numbers(key, values)?;
        }
        Ok(())
    }

    /// The mean and the standard deviation of each output's net input.
    pub(super) fn net_inputs(&self, control: &Control) -> (Array1<f64>, Array1<f64>) {
        let drive = self.per_input(&control.gain) * &self.mean + self.per_input(&control.offset);
        let means = drive.dot(&self.weights) + Array1::from(control.bias.clone());
        let variances = self.noise_loadings(&control.gain).pow2().sum_axis(Axis(0));
        (means, variances.sqrt())
    }

    /// The number of independent sources of noise in the stimuli.
    pub(super) fn noise_source_count(&self) -> usize {
        self.factor.ncols()
    }

    /// How much each independent source of noise (a row) moves each output's net input.
    pub(super) fn noise_loadings(&self, gain: &[f64]) -> Array2<f64> {
        let gained = &self.weights * &self.per_input(gain).insert_axis(Axis(1));
        self.factor.t().dot(&gained)
    }

    /// How each dimension's gain (a row) moves each output's noise along the given `loadings`.
    pub(super) fn loading_slopes(&self, loadings: &Array2<f64>) -> Array2<f64> {
        self.per_dimension(&(self.factor.dot(loadings) * &self.weights))
    }

    /// Repeats each dimension's value for its inputs.
    pub(super) fn per_input(&self, values: &[f64]) -> Array1<f64> {
        self.dimensions
            .iter()
            .map(|&dimension| values[dimension])
            .collect()
    }

    /// Sums the rows of the inputs in each dimension.
    pub(super) fn per_dimension(&self, rows: &Array2<f64>) -> Array2<f64> {
        let mut sums = Array2::zeros((self.dimension_count, rows.ncols()));
        for (&dimension, row) in self.dimensions.iter().zip(rows.rows()) {
            sums.row_mut(dimension).scaled_add(1.0, &row);
        }
        sums
    }

    /// The same stimuli and dimensions under other weights.
    pub(super) fn with_weights(&self, weights: Array2<f64>) -> LinearModel {
        LinearModel {
            weights,
            ..self.clone()
        }
    }
}

fn factor_covariance(covariance: &Array2<f64>) -> Result<Array2<f64>, CostError> {
    let scale = covariance.diag().abs().sqrt();
    let differ = |a: f64, b: f64, row: usize, column: usize| {
        let gap = (a - b).abs();
        gap.is_nan() || gap > COVARIANCE_TOLERANCE * scale[row] * scale[column]
    };
    for ((row, column), &value) in covariance.indexed_iter() {
        let mirrored = covariance[[column, row]];
        if differ(value, mirrored, row, column) {
            let problem = format!(
                "is not symmetric: [{row}][{column}] is {value}, but [{column}][{row}] is {mirrored}"
            );
            return Err(invalid("covariance", problem));
        }
    }
    // The factor reproduces its pivot rows by construction, and the rest only if semi-definite.
    let cholesky = Cholesky::of(covariance);
    let rest = cholesky.dependent_rows();
    let rows = cholesky.factor.select(Axis(0), &rest);
    for ((a, b), &value) in rows.dot(&rows.t()).indexed_iter() {
        if differ(value, covariance[[rest[a], rest[b]]], rest[a], rest[b]) {
            let problem = format!(
                "is not positive semi-definite: see row {}, counting from 0",
                rest[a]
            );
            return Err(invalid("covariance", problem));
        }
    }
    Ok(cholesky.factor)
}
