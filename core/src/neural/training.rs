//! The settings of one network's training.

use super::error::{NeuralError, check_range};

/// The size of a network and how it learns. The defaults are those of the paper's authors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Training {
    /// Features in each stimulus dimension, and responses in each output dimension.
    pub features: usize,
    /// Hidden units.
    pub hidden: usize,
    /// The learning rate.
    pub rate: f64,
    /// The fixed bias of every hidden and output unit.
    pub bias: f64,
    /// Weights start uniform within ± this.
    pub weight_range: f64,
    /// The same for the weights from task units to hidden units.
    pub task_weight_range: f64,
    /// Training stops once an epoch's mean squared error is below this.
    pub stop_mse: f64,
    /// Training stops after this many epochs.
    pub epochs: usize,
    /// Where there are more possible stimuli than this, a random sample of this size stands for them.
    pub stimuli: usize,
}

impl Default for Training {
    fn default() -> Training {
        Training {
            features: 2,
            hidden: 200,
            rate: 0.3,
            bias: -2.0,
            weight_range: 0.1,
            task_weight_range: 0.02,
            stop_mse: 1e-4,
            epochs: 500,
            stimuli: 1024,
        }
    }
}

impl Training {
    /// The most input dimensions, and the most output dimensions, of a trained network.
    pub const MAX_DIMENSIONS: usize = 32;

    /// Checks that every setting is within its limits.
    pub(super) fn check(&self) -> Result<(), NeuralError> {
        check_range("features", self.features, 2..=32)?;
        check_range("hidden", self.hidden, 2..=10_000)?;
        check_range("rate", self.rate, 0.0..=100.0)?;
        check_range("bias", self.bias, -20.0..=20.0)?;
        check_range("weight-range", self.weight_range, 0.0..=100.0)?;
        check_range("task-weight-range", self.task_weight_range, 0.0..=100.0)?;
        check_range("stop-mse", self.stop_mse, 0.0..=1.0)?;
        check_range("epochs", self.epochs, 1..=1_000_000)?;
        check_range("stimuli", self.stimuli, self.features..=16_384)
    }
}
