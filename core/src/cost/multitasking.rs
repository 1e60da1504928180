//! The slides' check of interaction cost: train networks on the edges, then ask for the responses at once.

use super::error::{CostError, invalid};
use super::interaction::{Choice, Edge};
use super::{InteractionStudy, ModelOptions};
use crate::kernels::random::Stream;
use crate::kernels::simd::Level;
use crate::kernels::{Monitor, Network, Task};
use crate::neural::{Estimate, Learner, Training, for_each_network};
use serde::Serialize;
use std::collections::BTreeSet;

/// Mean squared errors across trained networks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trained {
    /// The number of networks.
    pub networks: usize,
    /// The error of each response's task alone.
    pub single_task_mse: f64,
    /// Its standard error.
    pub single_task_sem: f64,
    /// The error of all the responses' tasks at once.
    pub multitasking_mse: f64,
    /// Its standard error.
    pub multitasking_sem: f64,
}

/// Trains networks with three features a dimension, as in the slides, with a task for each edge,
/// whatever its weight. Then measures how well they perform the tasks of the study's responses.
pub fn trained_multitasking(
    InteractionStudy {
        edges, responses, ..
    }: &InteractionStudy,
    options: &ModelOptions,
    simd: Level,
    monitor: &Monitor,
) -> Result<Trained, CostError> {
    let count = |end: fn(&Edge) -> u32| {
        edges
            .iter()
            .map(end)
            .max()
            .map_or(0, |last| last as usize + 1)
    };
    let (inputs, outputs) = (
        count(|edge| edge.task.input),
        count(|edge| edge.task.output),
    );
    if inputs.max(outputs) > Training::MAX_DIMENSIONS {
        let problem = format!(
            "can have at most {} inputs and as many outputs to be trained",
            Training::MAX_DIMENSIONS
        );
        return Err(invalid("interaction.edges", problem));
    }
    let network = Network::from_tasks(inputs, outputs, edges.iter().map(|edge| edge.task))
        .expect("its components were counted");
    let task_of = |choice: &Choice| {
        Some(Task {
            input: choice.input?,
            output: choice.output,
        })
    };
    let tasks: Vec<Task> = responses.iter().filter_map(task_of).collect();
    let used: BTreeSet<u32> = tasks.iter().map(|task| task.output).collect();
    if tasks.is_empty()
        || used.len() < tasks.len()
        || tasks.iter().any(|&task| network.task_index(task).is_none())
    {
        return Err(invalid(
            "interaction.responses",
            "must list some of the edges, with distinct outputs, for a trained network to perform",
        ));
    }
    // So few stimuli make short epochs, and it takes more of them to reach the stopping error.
    let training = Training {
        features: 3,
        epochs: 20_000,
        ..Training::default()
    };
    let networks = usize::from(options.networks);
    let errors = for_each_network(networks, monitor, |index, on_progress| {
        let stream = &mut Stream::keyed(&[options.seed, index]);
        let mut learner = Learner::train(&network, &training, simd, stream, monitor, on_progress);
        let alone = Estimate::of(tasks.iter().map(|&task| learner.mse(&[task])));
        [alone.mean, learner.mse(&tasks)]
    });
    let errors = errors.map_err(|_| CostError::Cancelled)?;
    let [alone, together] = [0, 1].map(|kind| Estimate::of(errors.iter().map(|pair| pair[kind])));
    Ok(Trained {
        networks,
        single_task_mse: alone.mean,
        single_task_sem: alone.sem,
        multitasking_mse: together.mean,
        multitasking_sem: together.sem,
    })
}
