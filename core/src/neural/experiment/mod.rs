//! Trains networks on single tasks, extracts their graphs, and tests whether the sets of tasks that
//! the graph calls independent are performed better than the others.
//!
//! ```
//! use stroop_core::kernels::simd::Level;
//! use stroop_core::neural::experiment::Experiment;
//!
//! let experiment = Experiment { networks: 2, n: 4, ..Experiment::default() };
//! let results = experiment.run(Level::Avx512, || ())?;
//! let pairs = &results.comparisons[0];
//! assert!(pairs.size == 2 && pairs.independent.mean < pairs.interfering.mean);
//! # Ok::<(), stroop_core::neural::SettingError>(())
//! ```

mod sets;

use super::extract::{Extraction, Similarity};
use super::training::check_range;
use super::{Estimate, Learner, PairedTest, SettingError, Training};
use crate::ensemble::{self, Ensemble};
use crate::kernels::Task;
use crate::kernels::random::Stream;
use crate::kernels::simd::Level;
use ndarray::Array2;
use rayon::prelude::*;

/// The most numbers that an experiment keeps.
const MAX_VALUES: usize = 50_000_000;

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

/// A finished experiment.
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

    /// The number of networks in which a layer showed no clear grouping.
    pub fn unclear(&self) -> usize {
        let clear = |outcome: &&Outcome| {
            (outcome.extracted.as_ref()).is_some_and(|(_, found)| found.doubts == [None, None])
        };
        self.outcomes.len() - self.outcomes.iter().filter(clear).count()
    }
}

impl Experiment {
    /// Checks that every setting is within its limits.
    pub fn check(&self) -> Result<(), SettingError> {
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

    /// Runs on the current rayon pool, and calls `on_network` as each network is done. The results
    /// depend on neither the threads nor `simd`.
    pub fn run(&self, simd: Level, on_network: impl Fn() + Sync) -> Result<Results, SettingError> {
        self.check()?;
        let indices = (0..self.networks).into_par_iter().with_max_len(1);
        let outcomes: Vec<Outcome> = indices
            .map(|index| self.outcome(index as u64, simd))
            .inspect(|_| on_network())
            .collect();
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

    fn outcome(&self, index: u64, simd: Level) -> Outcome {
        let stream =
            |purpose| Stream::keyed(&[self.seed, purpose, self.n as u64, self.p as u64, index]);
        let network = ensemble::sample(Ensemble::OutRegular, self.n, self.p, self.seed, index)
            .expect("the size was checked");
        let tasks: Vec<Task> = network.tasks().collect();
        let mut learner =
            Learner::train(&network, &self.training, simd, &mut stream(TRAINING_STREAM));
        let activity = learner.representations(&tasks);
        let [hidden, output] = activity
            .each_ref()
            .map(|layer| Similarity::of_activity(layer.view()).ok());
        let extracted = hidden.zip(output).map(<[_; 2]>::from).map(|layers| {
            let found = Extraction::of(&layers, self.threshold);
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
        let mut mean_mse =
            |sets: Vec<Vec<Task>>| Estimate::of(sets.iter().map(|set| learner.mse(set))).mean;
        let errors = (groups.into_iter().flatten())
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
