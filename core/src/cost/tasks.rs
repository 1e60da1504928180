//! The interaction cost of performing some tasks of a network together.

use super::error::{CostError, check_length, check_numbers, invalid};
use super::{Choice, Edge, JointCost, Pathways};
use crate::kernels::Task;
use crate::labels::LabelledNetwork;
use crate::profile::{Conflict, conflicts};
use crate::structure::{Finder, Structure};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeSet;

/// Which tasks to perform together. The fields are the flags of `stroop cost`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaskOptions {
    /// Each task as `INPUT:OUTPUT`, by label or by zero-based index.
    pub tasks: Vec<String>,
    /// One weight for every edge, in place of the network's own.
    pub weight: Option<f64>,
    /// The strength of not responding, the slides' M. It is 1 if not given.
    pub no_response: Option<f64>,
}

/// The cost of a set of tasks. It serialises with the keys of `cost --tasks --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TaskSetCost {
    /// Each distinct task's input and output, by name or number.
    pub tasks: Vec<[Value; 2]>,
    /// The same tasks by their places in the network.
    #[serde(skip)]
    pub places: Vec<Task>,
    /// Each task's cost while all the tasks' stimuli are active.
    pub task_costs: Vec<f64>,
    /// All the responses together. The cost is infinite if two tasks share an output.
    #[serde(flatten)]
    pub joint: JointCost,
    /// How far the joint cost exceeds the sum of the tasks' costs when each is performed alone.
    pub excess_cost: f64,
    /// Whether no two of the tasks interfere.
    pub independent: bool,
    /// The first two that do.
    #[serde(skip)]
    pub conflict: Option<Conflict>,
}

/// Grades some tasks of a network. The active stimuli are the tasks' inputs.
pub fn task_set_cost(
    labelled: &LabelledNetwork,
    options: &TaskOptions,
) -> Result<TaskSetCost, CostError> {
    let (network, no_response) = (&labelled.network, options.no_response.unwrap_or(1.0));
    if !(no_response > 0.0 && no_response.is_finite()) {
        return Err(invalid("--no-response", "must be a positive number"));
    }
    check_numbers("--weight", &options.weight)?;
    if let Some(weights) = &labelled.weights {
        check_length("weights", weights.len(), network.task_count(), "tasks")?;
    }
    let structure = Structure::Network(labelled.clone());
    let (finder, mut tasks) = (Finder::new(&structure), Vec::new());
    for name in &options.tasks {
        let ends = finder.find(name)?;
        let (input, output) = (ends[0], ends[1]);
        let task = Task { input, output };
        if !tasks.contains(&task) {
            tasks.push(task);
        }
    }
    let active: BTreeSet<u32> = tasks.iter().map(|task| task.input).collect();
    let edge = |(index, task)| {
        let own = labelled
            .weights
            .as_ref()
            .map(|weights: &Vec<f64>| weights[index]);
        let weight = options.weight.or(own).unwrap_or(1.0);
        Edge { task, weight }
    };
    let edges = network
        .tasks()
        .enumerate()
        .filter(|(_, task)| active.contains(&task.input));
    let edges: Vec<Edge> = edges.map(edge).collect();
    check_numbers("weights", edges.iter().map(|edge| &edge.weight))?;
    let pathways = Pathways::new(&edges, |_| true, no_response)?;
    let choices: Vec<Choice> = tasks.iter().map(|&task| task.into()).collect();
    let mut alone = 0.0;
    for &task in &tasks {
        let own = edges.partition_point(|edge| edge.task < task);
        alone += Pathways::new(&edges[own..=own], |_| true, no_response)?.cost(&[task.into()]);
    }
    let (joint, conflict) = (pathways.cost(&choices), conflicts(network, &tasks).next());
    Ok(TaskSetCost {
        tasks: tasks.iter().map(|&task| labelled.task_json(task)).collect(),
        places: tasks,
        task_costs: choices
            .iter()
            .map(|&choice| pathways.cost(&[choice]))
            .collect(),
        joint: JointCost::of(joint),
        excess_cost: joint - alone,
        independent: conflict.is_none(),
        conflict,
    })
}
