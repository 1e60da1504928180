//! The cheapest offsets and biases that shift the outputs' means.
//!
//! Biases b and offsets a shift the means by b + Oᵀa. With [I Oᵀ] = L·Q, where L is lower triangular
//! and Q has orthonormal rows, the cheapest shift by L·v is (b, a) = Qᵀv, which costs |v|². L is also
//! the Cholesky factor of I + OᵀO, but with large weights that sum would round the I away.

use super::basis;
use ndarray::{Array1, Array2, Axis, aview1, concatenate, s};

pub struct Shifts {
    /// L.
    pub effects: Array2<f64>,
    /// Q.
    controls: Array2<f64>,
}

impl Shifts {
    /// `offset_effects` is O, with a row per dimension.
    pub fn new(offset_effects: &Array2<f64>) -> Shifts {
        let outputs = offset_effects.ncols();
        let mut controls = Array2::zeros((0, outputs + offset_effects.nrows()));
        let mut effects = Array2::zeros((outputs, outputs));
        for (output, bias) in Array2::eye(outputs).rows().into_iter().enumerate() {
            let row = concatenate![Axis(0), bias, offset_effects.column(output)];
            // No earlier row has this output's bias, so something is always left.
            let coordinates = basis::extend(&mut controls, row, -1.0);
            effects
                .slice_mut(s![output, ..=output])
                .assign(&aview1(&coordinates));
        }
        Shifts { effects, controls }
    }

    /// The biases, and then the offsets, that shift the means by `amounts`.
    pub fn control_for(&self, mut amounts: Array1<f64>) -> Array1<f64> {
        for (output, row) in self.effects.outer_iter().enumerate() {
            let known = row.slice(s![..output]).dot(&amounts.slice(s![..output]));
            amounts[output] = (amounts[output] - known) / row[output];
        }
        amounts.dot(&self.controls)
    }
}
