//! The slides' check of interaction cost: train networks on the edges, then ask for the responses at once.

use super::error::{CostError, invalid};
use super::interaction::{Choice, Edge};
use crate::kernels::random::Stream;
use crate::kernels::simd::Level;
use crate::kernels::{Network, Task};
use crate::neural::{Estimate, Learner, Training};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Mean squared errors across trained networks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Multitasking {
    /// Of each response's task alone.
    pub alone: Estimate,
    /// Of all the responses' tasks at once.
    pub together: Estimate,
}

/// Trains `networks` networks with three features a dimension, as in the slides, with a task for each
/// edge, whatever its weight. Then measures how well they perform the tasks of `responses`.
pub fn trained_multitasking(
    edges: &[Edge],
    responses: &[Choice],
    networks: usize,
    seed: u64,
    simd: Level,
) -> Result<Multitasking, CostError> {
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
    let errors = |index: usize| {
        let mut learner = Learner::train(
            &network,
            &training,
            simd,
            &mut Stream::keyed(&[seed, index as u64]),
        );
        let alone = Estimate::of(tasks.iter().map(|&task| learner.mse(&[task])));
        (alone.mean, learner.mse(&tasks))
    };
    let (alone, together): (Vec<f64>, Vec<f64>) = (0..networks).into_par_iter().map(errors).unzip();
    Ok(Multitasking {
        alone: Estimate::of(alone),
        together: Estimate::of(together),
    })
}
