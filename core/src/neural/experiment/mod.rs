//! Trains networks on single tasks, extracts their graphs, and tests whether the sets of tasks that
//! the graph calls independent are performed better than the others.
//!
//! ```
//! use stroop_core::kernels::simd::Level;
//! use stroop_core::neural::experiment::Experiment;
//!
//! let experiment = Experiment { networks: 2, n: 4, ..Experiment::default() };
//! let results = experiment.run(Level::Avx512, &Default::default())?;
//! let pairs = &results.comparisons[0];
//! assert!(pairs.size == 2 && pairs.independent.mean < pairs.interfering.mean);
//! # Ok::<(), stroop_core::neural::NeuralError>(())
//! ```

mod sets;

use super::error::check_range;
use super::extract::{Extraction, Similarity};
use super::{Estimate, Learner, NeuralError, PairedTest, Training, for_each_network};
use crate::ensemble::{self, Ensemble};
use crate::kernels::random::Stream;
use crate::kernels::simd::Level;
use crate::kernels::{Monitor, Task};
use ndarray::{Array2, Axis};
use serde::{Serialize, Serializer};
use serde_json::json;

/// The most numbers that an experiment keeps.
const MAX_VALUES: usize = 50_000_000;

/// Roughly the share of a network's time that goes to training it. The rest goes to testing sets.
const TRAINING_SHARE: f64 = 0.9;

/// Keeps the streams here apart from each other and from the sampler's.
const TRAINING_STREAM: u64 = u64::from_be_bytes(*b"training");
const SETS_STREAM: u64 = u64::from_be_bytes(*b"tasksets");

/// What to train and compare. The default is the paper's experiment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Experiment {
    /// The number of networks.
    pub networks: usize,
    /// With a network's index, it decides everything random about that network.
    pub seed: u64,
    /// Stimulus dimensions, and output dimensions.
    pub n: usize,
    /// Tasks for each stimulus dimension.
    pub p: usize,
    /// How each network is built and trained.
    pub training: Training,
    /// Group tasks by correlations above this, as the paper does.
    pub threshold: Option<f64>,
    /// Sort sets by the trained graph rather than the extracted one.
    pub true_graph: bool,
    /// Draw interfering sets from all pairs of an input and an output, trained or not.
    pub untrained: bool,
    /// The most sets of each kind and size to test on one network.
    pub sets: usize,
}

impl Default for Experiment {
    fn default() -> Experiment {
        Experiment {
            networks: 100,
            seed: 0,
            n: 6,
            p: 2,
            training: Training::default(),
            threshold: None,
            true_graph: false,
            untrained: false,
            sets: 100,
        }
    }
}

/// What became of one network.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The tasks that it was trained on.
    pub tasks: Vec<Task>,
    /// The epochs that it took.
    pub epochs: usize,
    /// The mean squared error of the last epoch.
    pub training_mse: f64,
    /// Each task's mean activity at the hidden and at the output layer.
    pub activity: [Array2<f64>; 2],
    /// The similarities at those layers, and the graph found in them. There are none if training
    /// left some task with the same activity at every unit.
    pub extracted: Option<([Similarity; 2], Extraction)>,
    /// Each size of set that has both kinds, with the mean squared error of the independent sets
    /// and of the interfering ones.
    pub errors: Vec<(usize, [f64; 2])>,
}

impl Outcome {
    /// Whether the extracted graph is the trained one.
    pub fn is_recovered(&self) -> bool {
        (self.extracted.as_ref())
            .is_some_and(|(_, found)| found.tasks == Extraction::exact(&self.tasks).tasks)
    }

    /// The errors of independent and of interfering sets of `size` tasks, if it has both.
    pub fn errors_at(&self, size: usize) -> Option<[f64; 2]> {
        let found = self.errors.iter().find(|(tested, _)| *tested == size);
        found.map(|&(_, errors)| errors)
    }
}

/// Independent against interfering sets of one size, across the networks that have both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// The tasks in each set.
    pub size: usize,
    /// The mean squared error of independent sets.
    pub independent: Estimate,
    /// The mean squared error of interfering sets.
    pub interfering: Estimate,
    /// Whether they differ.
    pub test: PairedTest,
}

/// A finished experiment. It serialises with the keys of `simulate --json`.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    /// Its settings.
    pub experiment: Experiment,
    /// One for each network.
    pub outcomes: Vec<Outcome>,
    /// One for each size that some network could compare.
    pub comparisons: Vec<Comparison>,
}

impl Results {
    /// The number of networks whose extracted graph is the trained one.
    pub fn recovered(&self) -> usize {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.is_recovered())
            .count()
    }

    /// The number of networks that reached the stopping error.
    pub fn converged(&self) -> usize {
        let goal = self.experiment.training.stop_mse;
        self.outcomes
            .iter()
            .filter(|outcome| outcome.training_mse < goal)
            .count()
    }

    /// The number of networks whose grouping was not [clear](Extraction::is_clear).
    pub fn unclear(&self) -> usize {
        let clear = |outcome: &&Outcome| {
            (outcome.extracted.as_ref()).is_some_and(|(_, found)| found.is_clear())
        };
        self.outcomes.len() - self.outcomes.iter().filter(clear).count()
    }
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let size = |row: &Comparison| {
            json!({
                "size": row.size,
                "independent_mse": row.independent.mean,
                "independent_sem": row.independent.sem,
                "interfering_mse": row.interfering.mean,
                "interfering_sem": row.interfering.sem,
                "t": row.test.t,
                "df": row.test.df,
                "p": row.test.p,
            })
        };
        let summary = json!({
            "networks": self.outcomes.len(),
            "converged": self.converged(),
            "recovered": self.recovered(),
            "unclear": self.unclear(),
            "epochs": self.outcomes.iter().map(|outcome| outcome.epochs).collect::<Vec<_>>(),
            "sizes": self.comparisons.iter().map(size).collect::<Vec<_>>(),
        });
        summary.serialize(serializer)
    }
}

impl Experiment {
    /// Checks that every setting is within its limits.
    pub fn check(&self) -> Result<(), NeuralError> {
        check_range("n", self.n, 1..=Training::MAX_DIMENSIONS)?;
        check_range("p", self.p, 1..=self.n)?;
        self.training.check()?;
        check_range("threshold", self.threshold.unwrap_or_default(), -1.0..=1.0)?;
        check_range("sets", self.sets, 1..=100_000)?;
        let tasks = self.n * self.p;
        let values =
            tasks * (self.training.hidden + self.n * self.training.features + 2 * tasks) + 100;
        check_range("networks", self.networks, 1..=MAX_VALUES / values)
    }

    /// Runs on the current rayon pool. The results depend on neither the threads nor `simd`.
    pub fn run(&self, simd: Level, monitor: &Monitor) -> Result<Results, NeuralError> {
        self.check()?;
        let quiet = monitor.unobserved();
        let outcomes = for_each_network(self.networks, monitor, |index, on_progress| {
            self.outcome(index, simd, &quiet, on_progress)
        })?;
        let comparison = |size| {
            let pairs: Vec<[f64; 2]> = outcomes
                .iter()
                .filter_map(|outcome| outcome.errors_at(size))
                .collect();
            let [independent, interfering] =
                [0, 1].map(|kind| Estimate::of(pairs.iter().map(|pair| pair[kind])));
            let test = PairedTest::of(&pairs);
            (!pairs.is_empty()).then_some(Comparison {
                size,
                independent,
                interfering,
                test,
            })
        };
        Ok(Results {
            experiment: *self,
            comparisons: (2..=self.n).filter_map(comparison).collect(),
            outcomes,
        })
    }

    fn outcome(
        &self,
        index: u64,
        simd: Level,
        monitor: &Monitor,
        on_progress: &mut dyn FnMut(f64),
    ) -> Outcome {
        let stream =
            |purpose| Stream::keyed(&[self.seed, purpose, self.n as u64, self.p as u64, index]);
        let network = ensemble::sample(Ensemble::OutRegular, self.n, self.p, self.seed, index)
            .expect("the size was checked");
        let tasks: Vec<Task> = network.tasks().collect();
        let mut learner = Learner::train(
            &network,
            &self.training,
            simd,
            &mut stream(TRAINING_STREAM),
            monitor,
            |share| on_progress(TRAINING_SHARE * share),
        );
        let activity = learner.representations(&tasks);
        let [hidden, output] = activity
            .each_ref()
            .map(|layer| Similarity::of_activity(layer.view().insert_axis(Axis(0)), monitor).ok());
        let extracted = hidden.zip(output).map(<[_; 2]>::from).map(|layers| {
            let found = Extraction::of(&layers, self.threshold, monitor);
            (layers, found)
        });
        let graph = match &extracted {
            _ if self.true_graph => Some(Extraction::exact(&tasks).interference_graph()),
            found => found.as_ref().map(|(_, found)| found.interference_graph()),
        };
        let groups = graph.map(|graph| {
            sets::choose(
                &network,
                &graph,
                self.untrained,
                self.sets,
                &mut stream(SETS_STREAM),
            )
        });
        let groups = groups.unwrap_or_default();
        let count: usize = groups
            .iter()
            .flat_map(|(_, kinds)| kinds)
            .map(Vec::len)
            .sum();
        let mut share = TRAINING_SHARE;
        let mut mse = |set: &Vec<Task>| {
            on_progress(share);
            share += (1.0 - TRAINING_SHARE) / count as f64;
            learner.mse(set)
        };
        let mut mean_mse = |sets: Vec<Vec<Task>>| Estimate::of(sets.iter().map(&mut mse)).mean;
        let errors = (groups.into_iter())
            .map(|(size, kinds)| (size, kinds.map(&mut mean_mse)))
            .collect();
        Outcome {
            tasks,
            epochs: learner.learning_curve.len(),
            training_mse: *learner.learning_curve.last().expect("at least one epoch"),
            activity,
            extracted,
            errors,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_experiment_reports_progress_and_stops_when_cancelled() {
        let training = Training {
            stop_mse: 0.0,
            epochs: 1_000_000,
            ..Training::default()
        };
        let experiment = Experiment {
            training,
            ..Experiment::default()
        };
        let monitor = Monitor::default();
        let observed = monitor.clone().observed_by(move |progress| {
            assert!(progress.fraction < 0.01 && progress.count == Some((0, 100)));
            monitor.cancel();
        });
        assert_eq!(
            experiment.run(Level::Avx512, &observed),
            Err(NeuralError::Cancelled)
        );
    }
}
