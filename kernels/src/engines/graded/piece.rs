//! A connected piece of a weighted network. The totals of pieces add.

use super::Problem;
use super::decimal::Decimal;
use crate::model::split::{self, Names};
use crate::{Network, Task};
use serde::{Deserialize, Serialize};

/// Floating point settles a comparison only beyond this share of the limit. A sum of the at most
/// 2³² weights of an output is rounded by less than a quarter of that.
const MARGIN: f64 = 1.0 / (1 << 18) as f64;

/// A task, with what the searches need of its weight.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Edge {
    pub input: u32,
    pub output: u32,
    /// The size of its weight.
    pub size: f64,
    /// What it is worth. A task worth nothing is never chosen, but still interferes.
    pub value: u64,
}

/// Tasks that can run together, as places in [`Piece::edges`], and their total.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Choice {
    pub edges: Vec<u32>,
    pub value: u64,
}

pub(super) struct Piece {
    pub network: Network,
    /// In the order of [`Network::tasks`].
    pub edges: Vec<Edge>,
    /// Where each input's edges start.
    starts: Vec<usize>,
    /// The inputs that feed each output and the sizes of their weights, from the smallest up.
    pub columns: Vec<Vec<(u32, f64)>>,
    pub tolerance: f64,
    /// The greatest common divisor of the values, and so of all totals.
    pub step: u64,
    names: Names,
}

/// The pieces that have a task, from the smallest up.
pub(super) fn pieces<'a>(problem: &'a Problem, values: &'a [u64]) -> impl Iterator<Item = Piece> {
    let sides = problem.network.sides().each_ref();
    let used = sides.map(|side| side.rows().map(|row| !row.is_empty()).collect());
    split::pieces(problem.network, used).map(move |(network, names)| {
        let (mut edges, mut starts) = (Vec::new(), vec![0]);
        let mut columns = vec![Vec::new(); network.outputs().len()];
        for (Task { input, output }, whole) in network
            .tasks()
            .zip(names.in_whole(network.tasks().collect()))
        {
            let at = problem
                .network
                .task_index(whole)
                .expect("it is a task of the whole");
            let size = problem.weights[at].abs();
            columns[output as usize].push((input, size));
            edges.push(Edge {
                input,
                output,
                size,
                value: values[at],
            });
        }
        for row in network.inputs().rows() {
            starts.push(starts[starts.len() - 1] + row.len());
        }
        columns
            .iter_mut()
            .for_each(|column| column.sort_by(|a, b| a.1.total_cmp(&b.1)));
        let step = edges
            .iter()
            .fold(0, |step, edge| divisor(step, edge.value))
            .max(1);
        Piece {
            step,
            network: network.into_owned(),
            edges,
            starts,
            columns,
            tolerance: problem.tolerance,
            names,
        }
    })
}

fn divisor(a: u64, b: u64) -> u64 {
    if a == 0 { b } else { divisor(b % a, a) }
}

impl Piece {
    pub fn input_count(&self) -> usize {
        self.network.inputs().len()
    }

    /// The places of an input's edges.
    pub fn row(&self, input: u32) -> std::ops::Range<usize> {
        self.starts[input as usize]..self.starts[input as usize + 1]
    }

    /// No less than the interference that a task of this size tolerates, whatever is rounded.
    pub fn limit(&self, size: f64) -> f64 {
        match self.tolerance {
            0.0 => 0.0,
            // Below the normal numbers, rounding is no longer a small share.
            tolerance => {
                (tolerance.max(f64::MIN_POSITIVE) * size.max(f64::MIN_POSITIVE))
                    .max(f64::MIN_POSITIVE)
                    * (1.0 + MARGIN)
            }
        }
    }

    /// Whether a task tolerates the other inputs that are chosen. This is exact.
    pub fn tolerates(&self, edge: &Edge, is_chosen: impl Fn(u32) -> bool) -> bool {
        let column = self.columns[edge.output as usize].iter();
        let sizes = column.filter(|&&(input, _)| input != edge.input && is_chosen(input));
        let sum: f64 = sizes.clone().map(|&(_, size)| size).sum();
        let limit = self.tolerance * edge.size;
        let is_normal = self.tolerance.is_normal() && edge.size.is_normal() && limit.is_normal();
        if sum == 0.0 || is_normal && sum < limit * (1.0 - MARGIN) {
            return true;
        } else if sum > self.limit(edge.size) {
            return false;
        }
        let sum = sizes
            .map(|&(_, size)| Decimal::of(size))
            .fold(Decimal::default(), Decimal::plus);
        sum.compare(&Decimal::of(self.tolerance).times(Decimal::of(edge.size)))
            .is_le()
    }

    /// The value of every task, if all have the same and none tolerates any interference.
    pub fn plain_value(&self) -> Option<u64> {
        let is_plain = |edge: &Edge| {
            let mut column = self.columns[edge.output as usize].iter();
            let least = column.find(|&&(input, _)| input != edge.input);
            edge.value == self.edges[0].value
                && least.is_none_or(|&(_, size)| size > self.limit(edge.size))
        };
        self.edges
            .iter()
            .all(is_plain)
            .then_some(self.edges[0].value)
    }

    /// Those of the piece's `tasks` that are worth something.
    pub fn choice(&self, tasks: &[Task]) -> Choice {
        let places = tasks
            .iter()
            .filter_map(|&task| self.network.task_index(task));
        self.total(
            places
                .filter(|&at| self.edges[at].value > 0)
                .map(|at| at as u32)
                .collect(),
        )
    }

    pub fn total(&self, edges: Vec<u32>) -> Choice {
        let value = edges.iter().map(|&at| self.edges[at as usize].value).sum();
        Choice { edges, value }
    }

    pub fn in_whole(&self, choice: &Choice) -> Vec<Task> {
        let task = |&at: &u32| self.network.task_at(at as usize);
        self.names.in_whole(choice.edges.iter().map(task).collect())
    }
}
