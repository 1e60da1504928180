//! Interaction cost: how unlikely a response is when active stimuli compete for an output.

use super::error::{CostError, check_numbers, invalid};
use crate::kernels::Task;
use std::collections::{BTreeMap, BTreeSet};

/// A pathway that exists. One of weight 0 still competes, which an absent one does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// Its input and output.
    pub task: Task,
    /// Its weight ŵ.
    pub weight: f64,
}

/// What one output does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The output.
    pub output: u32,
    /// The input that it responds to, or none for no response.
    pub input: Option<u32>,
}

impl From<Task> for Choice {
    fn from(Task { input, output }: Task) -> Choice {
        Choice {
            output,
            input: Some(input),
        }
    }
}

/// The edges from active stimuli, among which each output chooses by a softmax.
///
/// ```
/// use stroop_core::cost::{Edge, Pathways};
/// use stroop_core::kernels::Task;
///
/// let tasks = [(0, 0), (1, 1), (1, 0)].map(|(input, output)| Task { input, output });
/// let edges = tasks.map(|task| Edge { task, weight: 1.0 });
/// let pathways = Pathways::new(&edges, |_| true, 1.0)?;
/// assert!((pathways.cost(&[tasks[0].into(), tasks[1].into()]) - 1.175256).abs() < 1e-6);
/// # Ok::<(), stroop_core::cost::CostError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pathways {
    /// For each output that has active edges, the cost of each thing that it can do.
    costs: BTreeMap<u32, BTreeMap<Option<u32>, f64>>,
}

impl Pathways {
    /// `is_active` tells which stimuli are present, and `no_response` is the slides' M.
    pub fn new(
        edges: &[Edge],
        is_active: impl Fn(u32) -> bool,
        no_response: f64,
    ) -> Result<Pathways, CostError> {
        if !(no_response > 0.0 && no_response.is_finite()) {
            let problem = format!("is {no_response}, but must be a positive number");
            return Err(invalid("interaction.no_response", problem));
        }
        let mut seen = BTreeSet::new();
        let mut costs = BTreeMap::new();
        for (index, &Edge { task, weight }) in edges.iter().enumerate() {
            check_numbers("interaction.edges", [&weight])?;
            if !seen.insert(task) {
                return Err(invalid(
                    format!("interaction.edges[{index}]"),
                    "repeats an earlier edge",
                ));
            }
            if is_active(task.input) {
                let silence = || BTreeMap::from([(None, no_response.ln())]);
                (costs.entry(task.output).or_insert_with(silence)).insert(Some(task.input), weight);
            }
        }
        costs.values_mut().for_each(weights_to_costs);
        Ok(Pathways { costs })
    }

    /// Ψ = −ln P of all of `choices` together. It is infinite if they cannot happen.
    pub fn cost(&self, choices: &[Choice]) -> f64 {
        let mut made = BTreeMap::new();
        let mut total = 0.0;
        for &Choice { output, input } in choices {
            total += match (made.insert(output, input), self.costs.get(&output)) {
                (Some(earlier), _) if earlier == input => 0.0,
                (None, Some(costs)) => costs.get(&input).copied().unwrap_or(f64::INFINITY),
                (None, None) if input.is_none() => 0.0,
                _ => f64::INFINITY,
            };
        }
        total
    }

    /// Everything that an output with an active edge can do, and its cost.
    pub fn choices(&self) -> impl Iterator<Item = (Choice, f64)> {
        self.costs.iter().flat_map(|(&output, costs)| {
            costs
                .iter()
                .map(move |(&input, &cost)| (Choice { output, input }, cost))
        })
    }
}

/// Turns weights into −ln softmax, without overflow, and accurately for a near-certain winner.
fn weights_to_costs(weights: &mut BTreeMap<Option<u32>, f64>) {
    let strongest = weights.iter().max_by(|a, b| a.1.total_cmp(b.1));
    let (&winner, &top) = strongest.expect("no response is always a choice");
    let rivals = weights.iter().filter(|(input, _)| **input != winner);
    let winner_cost = rivals
        .map(|(_, weight)| (weight - top).exp())
        .sum::<f64>()
        .ln_1p();
    for weight in weights.values_mut() {
        *weight = (top - *weight) + winner_cost;
    }
}
