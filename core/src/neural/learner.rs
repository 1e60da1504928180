//! Trains a network on single tasks, then measures its representations and its multitasking.

use super::error::{NeuralError, check_running};
use super::perceptron::{Layers, Pattern, Perceptron};
use super::training::Training;
use ndarray::Array2;
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use stroop_kernels::random::Stream;
use stroop_kernels::simd::Level;
use stroop_kernels::{Monitor, Network, Progress, Task};

const TRIALS_BETWEEN_REPORTS: usize = 1024;

/// Calls `study` with the index of each of `count` networks, in parallel, and reports their
/// progress as a whole. `study` tells its second argument the share of its own work that is done.
pub fn for_each_network<T: Send>(
    count: usize,
    monitor: &Monitor,
    study: impl Fn(u64, &mut dyn FnMut(f64)) -> T + Sync,
) -> Result<Vec<T>, NeuralError> {
    const STEPS: f64 = 10_000.0;
    let (steps, finished) = (AtomicU64::new(0), AtomicU64::new(0));
    let one = |index: usize| {
        check_running(monitor)?;
        let mut counted = 0;
        let mut advance = |share: f64| {
            let new = ((share * STEPS) as u64).saturating_sub(counted);
            if new > 0 {
                counted += new;
                monitor.report(Progress {
                    stage: "training networks",
                    fraction: (steps.fetch_add(new, Relaxed) + new) as f64 / STEPS / count as f64,
                    count: Some((finished.load(Relaxed), count as u64)),
                });
            }
        };
        let result = study(index as u64, &mut advance);
        check_running(monitor)?;
        finished.fetch_add(1, Relaxed);
        advance(1.0);
        Ok(result)
    };
    (0..count)
        .into_par_iter()
        .with_max_len(1)
        .map(one)
        .collect()
}

/// The stimuli, and the units that stand for features, tasks and responses.
#[derive(Clone, Debug)]
struct Environment {
    inputs: usize,
    outputs: usize,
    features: usize,
    /// A row per stimulus: the feature shown in each input dimension.
    stimuli: Vec<Vec<usize>>,
}

impl Environment {
    fn new(network: &Network, training: &Training, stream: &mut Stream) -> Environment {
        let (inputs, features) = (network.inputs().len(), training.features);
        let possible = features.checked_pow(inputs as u32);
        let possible = possible.filter(|&count| count <= training.stimuli);
        let mut stimuli = vec![Vec::new(); possible.unwrap_or(training.stimuli)];
        for input in 0..inputs {
            let run = possible.map_or(1, |_| features.pow(input as u32));
            let mut shown: Vec<_> = (0..stimuli.len()).map(|i| i / run % features).collect();
            if possible.is_none() {
                // Shuffling an even column shows each feature equally often, as the full set does.
                stream.shuffle(&mut shown);
            }
            for (stimulus, feature) in stimuli.iter_mut().zip(shown) {
                stimulus.push(feature);
            }
        }
        Environment {
            inputs,
            outputs: network.outputs().len(),
            features,
            stimuli,
        }
    }

    /// Every input and output pair has a task unit, so that untrained tasks can be asked for too.
    fn layers(&self) -> Layers {
        Layers {
            stimulus: self.inputs * self.features,
            task: self.inputs * self.outputs,
            output: self.outputs * self.features,
        }
    }

    /// Sets `pattern` to one stimulus under `tasks`, which must have distinct outputs.
    #[inline(always)]
    fn present(&self, stimulus: usize, tasks: &[Task], pattern: &mut Pattern) {
        let shown = &self.stimuli[stimulus];
        pattern.stimulus_units.resize(self.inputs, 0);
        for (input, (unit, feature)) in pattern.stimulus_units.iter_mut().zip(shown).enumerate() {
            *unit = input * self.features + feature;
        }
        pattern.task_units.clear();
        pattern.target_units.clear();
        for task in tasks {
            let (input, output) = (task.input as usize, task.output as usize);
            pattern.task_units.push(input * self.outputs + output);
            pattern
                .target_units
                .push(output * self.features + shown[input]);
        }
    }
}

/// A network that has been trained on each task alone. Once its monitor is cancelled, it stops
/// working, and its measures mean nothing.
#[derive(Clone)]
pub struct Learner {
    environment: Environment,
    perceptron: Perceptron,
    simd: Level,
    monitor: Monitor,
    /// The mean squared error of each epoch of training.
    pub learning_curve: Vec<f64>,
}

impl Learner {
    /// Trains by online backpropagation, and tells `on_progress` the share of that which is done.
    /// The result does not depend on `simd`. `network` must have a task, and `training` be checked.
    pub fn train(
        network: &Network,
        training: &Training,
        simd: Level,
        stream: &mut Stream,
        monitor: &Monitor,
        mut on_progress: impl FnMut(f64),
    ) -> Learner {
        // Given AVX-512, the compiler vectorises across blocks with gathers, which is far slower.
        let simd = simd.min(Level::Avx2);
        let environment = Environment::new(network, training, stream);
        let mut perceptron = Perceptron::new(environment.layers(), training, stream);
        let stimuli = 0..environment.stimuli.len();
        let mut trials: Vec<(Task, usize)> = network
            .tasks()
            .flat_map(|task| stimuli.clone().map(move |stimulus| (task, stimulus)))
            .collect();
        let mut pattern = Pattern::default();
        let mut learning_curve = Vec::new();
        for epoch in 0..training.epochs {
            stream.shuffle(&mut trials);
            let mut total = 0.0;
            // The error falls about as 1/epoch, which tells how near the stopping error is.
            let near = learning_curve
                .last()
                .map_or(0.0, |mse| training.stop_mse / mse);
            for (batch, some) in trials.chunks(TRIALS_BETWEEN_REPORTS).enumerate() {
                let within = (batch * TRIALS_BETWEEN_REPORTS) as f64 / trials.len() as f64;
                on_progress(((epoch as f64 + within) / training.epochs as f64).max(near));
                simd.vectorise(
                    #[inline(always)]
                    || {
                        for &(task, stimulus) in some.iter().take_while(|_| !monitor.is_cancelled())
                        {
                            environment.present(stimulus, &[task], &mut pattern);
                            total += f64::from(perceptron.respond(&pattern));
                            perceptron.learn(&pattern, training.rate as f32);
                        }
                    },
                );
            }
            let mse = total / trials.len() as f64;
            learning_curve.push(mse);
            if mse < training.stop_mse || monitor.is_cancelled() {
                break;
            }
        }
        Learner {
            environment,
            perceptron,
            simd,
            monitor: monitor.clone(),
            learning_curve,
        }
    }

    /// The mean squared error, over all stimuli and outputs, of performing `tasks` at once.
    /// They must have distinct outputs.
    pub fn mse(&mut self, tasks: &[Task]) -> f64 {
        self.perform(tasks, |_| ())
    }

    /// The mean activity of the hidden layer and of the output layer, with a row per task.
    pub fn representations(&mut self, tasks: &[Task]) -> [Array2<f64>; 2] {
        let layers = self.perceptron.activity();
        let mut sums = layers.map(|units| Array2::zeros((tasks.len(), units.count())));
        for (row, &task) in tasks.iter().enumerate() {
            self.perform(&[task], |perceptron| {
                for (sums, units) in sums.iter_mut().zip(perceptron.activity()) {
                    for (sum, activity) in sums.row_mut(row).iter_mut().zip(units) {
                        *sum += f64::from(activity);
                    }
                }
            });
        }
        sums.map(|sums| sums / self.environment.stimuli.len() as f64)
    }

    fn perform(&mut self, tasks: &[Task], mut observe: impl FnMut(&Perceptron)) -> f64 {
        let stimuli = self.environment.stimuli.len();
        let mut pattern = Pattern::default();
        let mut total = 0.0;
        self.simd.vectorise(
            #[inline(always)]
            || {
                for stimulus in (0..stimuli).take_while(|_| !self.monitor.is_cancelled()) {
                    self.environment.present(stimulus, tasks, &mut pattern);
                    total += f64::from(self.perceptron.respond(&pattern));
                    observe(&self.perceptron);
                }
            },
        );
        total / stimuli as f64
    }
}
