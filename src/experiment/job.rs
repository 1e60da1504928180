//! An experiment's settings as users give them, in a job file or as flags.

use super::ExperimentError;
use crate::neural::Training;
use crate::neural::experiment::Experiment;
use crate::text;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// The settings that were given. A job file's keys are the flags' names.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, clap::Args)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[command(allow_negative_numbers = true)]
pub struct Job {
    /// The HDF5 file to write; figures go beside it (default: the job's name, else simulate.h5)
    #[arg(short, long, value_name = "OUT.h5")]
    pub output: Option<PathBuf>,
    /// Networks to train (default: 100)
    #[arg(long, value_name = "K")]
    pub networks: Option<usize>,
    /// Decides the tasks, the first weights and the order of trials (default: 0)
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Stimulus dimensions, and output dimensions (default: 6)
    #[arg(long)]
    pub n: Option<usize>,
    /// Tasks for each stimulus dimension (default: 2)
    #[arg(long)]
    pub p: Option<usize>,

    /// Features in each dimension (default: 2)
    #[arg(long, help_heading = "Training")]
    pub features: Option<usize>,
    /// Hidden units (default: 200)
    #[arg(long, value_name = "UNITS", help_heading = "Training")]
    pub hidden: Option<usize>,
    /// Learning rate (default: 0.3)
    #[arg(long, help_heading = "Training")]
    pub rate: Option<f64>,
    /// Fixed bias of hidden and output units (default: -2)
    #[arg(long, help_heading = "Training")]
    pub bias: Option<f64>,
    /// Weights start uniform within ± this (default: 0.1)
    #[arg(long, value_name = "W", help_heading = "Training")]
    #[serde(alias = "weight_range")]
    pub weight_range: Option<f64>,
    /// The same from task units to hidden units (default: 0.02)
    #[arg(long, value_name = "W", help_heading = "Training")]
    #[serde(alias = "task_weight_range")]
    pub task_weight_range: Option<f64>,
    /// Stop once an epoch's mean squared error is below this (default: 1e-4)
    #[arg(long, value_name = "MSE", help_heading = "Training")]
    #[serde(alias = "stop_mse")]
    pub stop_mse: Option<f64>,
    /// The most epochs (default: 500)
    #[arg(long, help_heading = "Training")]
    pub epochs: Option<usize>,
    /// Where there are more possible stimuli than this, use a random sample (default: 1024)
    #[arg(long, help_heading = "Training")]
    pub stimuli: Option<usize>,

    /// Group tasks by correlations above R; the paper used 0.8 (default: find the groups)
    #[arg(long, value_name = "R", help_heading = "Comparison")]
    pub threshold: Option<f64>,
    /// Sort sets by the trained graph, not the extracted one
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = "Comparison")]
    #[serde(alias = "true_graph")]
    pub true_graph: Option<bool>,
    /// Draw interfering sets from all N × N tasks, trained or not, as the paper probably did
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = "Comparison")]
    pub untrained: Option<bool>,
    /// The most sets of each kind and size to test on one network (default: 100)
    #[arg(long, help_heading = "Comparison")]
    pub sets: Option<usize>,
}

impl Job {
    /// The checked experiment and the name of its results file, when these settings override
    /// those of `job_file`.
    pub fn over_file(
        &self,
        job_file: Option<&Path>,
    ) -> Result<(Experiment, PathBuf), ExperimentError> {
        let job: Job = match job_file {
            Some(path) => text::parse_toml(path, &text::read(path)?)?,
            None => Job::default(),
        };
        let as_written = job.applied_to(Experiment::default());
        let experiment = self.applied_to(as_written);
        experiment.check().map_err(|cause| {
            let blamed = job_file.filter(|_| as_written.check().as_ref() == Err(&cause));
            let place = blamed.map_or(String::new(), |path| format!("{}: ", path.display()));
            ExperimentError::Setting(format!("{place}{cause}"))
        })?;
        let name = job_file
            .and_then(Path::file_name)
            .unwrap_or("simulate".as_ref());
        let output = self.output.clone().or(job.output);
        Ok((
            experiment,
            output.unwrap_or(Path::new(name).with_extension("h5")),
        ))
    }

    /// `base`, changed by the settings that were given.
    pub fn applied_to(&self, base: Experiment) -> Experiment {
        let training = base.training;
        Experiment {
            networks: self.networks.unwrap_or(base.networks),
            seed: self.seed.unwrap_or(base.seed),
            n: self.n.unwrap_or(base.n),
            p: self.p.unwrap_or(base.p),
            training: Training {
                features: self.features.unwrap_or(training.features),
                hidden: self.hidden.unwrap_or(training.hidden),
                rate: self.rate.unwrap_or(training.rate),
                bias: self.bias.unwrap_or(training.bias),
                weight_range: self.weight_range.unwrap_or(training.weight_range),
                task_weight_range: self.task_weight_range.unwrap_or(training.task_weight_range),
                stop_mse: self.stop_mse.unwrap_or(training.stop_mse),
                epochs: self.epochs.unwrap_or(training.epochs),
                stimuli: self.stimuli.unwrap_or(training.stimuli),
            },
            threshold: self.threshold.or(base.threshold),
            true_graph: self.true_graph.unwrap_or(base.true_graph),
            untrained: self.untrained.unwrap_or(base.untrained),
            sets: self.sets.unwrap_or(base.sets),
        }
    }
}
