mod file;
mod intensity;
mod interaction;
mod probability;

use super::*;
use crate::kernels::random::Stream;
use ndarray::{Array1, Array2, array};

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

fn reference_model() -> (LinearModel, Control) {
    let model = LinearModel::new(
        array![[1.0, 0.2], [-0.5, 1.0]],
        array![1.0, 0.5],
        array![[1.0, 0.3], [0.3, 0.5]],
    );
    let control = Control {
        gain: vec![1.5, 0.8],
        offset: vec![0.2, -0.1],
        bias: vec![0.3, 0.0],
    };
    (model.unwrap(), control)
}

fn normal(stream: &mut Stream) -> f64 {
    (-2.0 * (1.0 - stream.unit()).ln()).sqrt() * (std::f64::consts::TAU * stream.unit()).cos()
}

/// A model and the F with covariance F·Fᵀ. Some have sparse weights, a singular covariance or shared control.
fn random_model(inputs: usize, outputs: usize, stream: &mut Stream) -> (LinearModel, Array2<f64>) {
    let density = [1.0, 1.0, 0.4][stream.below(3)];
    let rank = [inputs, inputs, 1 + stream.below(inputs)][stream.below(3)];
    let dimensions = [inputs, 1 + stream.below(inputs)][stream.below(2)];
    let spread = [0.1, 0.5, 2.0][stream.below(3)] / (rank as f64).sqrt();
    let weights = Array2::from_shape_simple_fn((inputs, outputs), || {
        normal(stream) * f64::from(stream.unit() < density)
    });
    let mean = Array1::from_shape_simple_fn(inputs, || normal(stream));
    let factor = Array2::from_shape_simple_fn((inputs, rank), || spread * normal(stream));
    let model = LinearModel::new(weights, mean, factor.dot(&factor.t())).unwrap();
    let shared = (0..inputs).map(|input| input % dimensions).collect();
    (model.with_dimensions(shared).unwrap(), factor)
}
