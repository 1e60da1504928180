//! The network of the paper's Figure 4, and one step of backpropagation.

mod weights;

use super::block::{Block, WIDTH};
use super::training::Training;
use stroop_kernels::random::Stream;
use weights::Weights;

/// One trial, as the units that are 1. All others are 0.
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    pub stimulus_units: Vec<usize>,
    pub task_units: Vec<usize>,
    pub target_units: Vec<usize>,
}

/// The numbers of units in the layers that the task environment decides.
#[derive(Clone, Copy, Debug)]
pub struct Layers {
    pub stimulus: usize,
    pub task: usize,
    pub output: usize,
}

/// Logistic units.
#[derive(Clone, Debug, PartialEq)]
struct Layer {
    count: usize,
    /// 1 for a unit, 0 for padding.
    present: Vec<Block>,
    /// The net input, until `activate` turns it into the activity.
    activity: Vec<Block>,
    /// The learning rate times the slope of the loss in the net input.
    step: Vec<Block>,
}

impl Layer {
    fn new(count: usize) -> Layer {
        Layer {
            count,
            present: Block::padded(count, || 1.0),
            activity: Block::padded(count, || 0.0),
            step: Block::padded(count, || 0.0),
        }
    }

    #[inline(always)]
    fn activate(&mut self) {
        for (net, &present) in self.activity.iter_mut().zip(&self.present) {
            *net = net.logistic(present);
        }
    }

    fn units(&self) -> impl Iterator<Item = f32> {
        let lanes = self.activity.iter().flat_map(|block| block.0);
        lanes.take(self.count)
    }
}

/// Stimulus and task units feed a hidden layer; it and the task units feed the outputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Perceptron {
    stimulus_to_hidden: Weights,
    task_to_hidden: Weights,
    task_to_output: Weights,
    /// A row per output, unlike the others, which have a row per sending unit.
    output_from_hidden: Weights,
    bias: f32,
    hidden: Layer,
    output: Layer,
    /// Each output's input from the hidden layer, lane by lane. If the lanes were summed in the loop
    /// that fills them, the compiler would narrow that loop to two lanes.
    products: Vec<Block>,
    /// Each output's activity less its target.
    error: Vec<Block>,
}

impl Perceptron {
    pub fn new(layers: Layers, training: &Training, stream: &mut Stream) -> Perceptron {
        let (hidden, range) = (training.hidden, training.weight_range);
        let mut random = |rows, columns, range| Weights::random(rows, columns, range, stream);
        Perceptron {
            stimulus_to_hidden: random(layers.stimulus, hidden, range),
            task_to_hidden: random(layers.task, hidden, training.task_weight_range),
            task_to_output: random(layers.task, layers.output, range),
            output_from_hidden: random(layers.output, hidden, range),
            bias: training.bias as f32,
            hidden: Layer::new(hidden),
            output: Layer::new(layers.output),
            products: vec![Block::ZERO; layers.output],
            error: Block::padded(layers.output, || 0.0),
        }
    }

    /// The activity of the hidden units and of the output units in the last trial.
    pub fn activity(&self) -> [impl Iterator<Item = f32>; 2] {
        [self.hidden.units(), self.output.units()]
    }

    /// Runs one trial, and returns the mean squared error of the outputs.
    #[inline(always)]
    pub fn respond(&mut self, pattern: &Pattern) -> f32 {
        let (hidden, output) = (&mut self.hidden, &mut self.output);
        hidden.activity.fill(Block::splat(self.bias));
        self.stimulus_to_hidden
            .feed(&pattern.stimulus_units, &mut hidden.activity);
        self.task_to_hidden
            .feed(&pattern.task_units, &mut hidden.activity);
        hidden.activate();

        output.activity.fill(Block::splat(self.bias));
        self.task_to_output
            .feed(&pattern.task_units, &mut output.activity);
        self.output_from_hidden
            .multiply(&hidden.activity, &mut self.products);
        for (unit, products) in self.products.iter().enumerate() {
            output.activity[unit / WIDTH].0[unit % WIDTH] += products.sum();
        }
        output.activate();

        self.error.copy_from_slice(&output.activity);
        for &unit in &pattern.target_units {
            self.error[unit / WIDTH].0[unit % WIDTH] -= 1.0;
        }
        let mut squares = Block::ZERO;
        for &error in &self.error {
            squares = squares + error * error;
        }
        squares.sum() / output.count as f32
    }

    /// Moves every weight down the gradient of ½Σ error² for the trial just run on `pattern`.
    #[inline(always)]
    pub fn learn(&mut self, pattern: &Pattern, rate: f32) {
        let (hidden, output) = (&mut self.hidden, &mut self.output);
        for (step, (&error, activity)) in
            (output.step.iter_mut()).zip(self.error.iter().zip(&output.activity))
        {
            *step = Block::splat(rate) * error * activity.logistic_slope();
        }
        self.output_from_hidden
            .backpropagate(&output.step, &hidden.activity, &mut hidden.step);
        for (step, activity) in hidden.step.iter_mut().zip(&hidden.activity) {
            *step = *step * activity.logistic_slope();
        }
        self.task_to_output
            .descend(&pattern.task_units, &output.step);
        self.task_to_hidden
            .descend(&pattern.task_units, &hidden.step);
        self.stimulus_to_hidden
            .descend(&pattern.stimulus_units, &hidden.step);
    }
}

#[cfg(test)]
mod tests;
