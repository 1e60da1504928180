//! Graded interference and tasks of unequal value.
//!
//! Tasks with distinct inputs and outputs may run together if, for each chosen (i, j), the sum of
//! `|W[k][j]|` over the other chosen inputs k is at most `T·|W[i][j]|`. Every number stands for the
//! shortest decimal that reads back as it, so 0.1 + 0.2 is at most 0.3. See docs/algorithms/graded.md.

mod anneal;
mod check;
mod decimal;
mod elimination;
mod engine;
mod matching;
mod piece;
mod prices;
mod search;
mod state;
#[cfg(test)]
mod tests;

pub use check::{Overload, check};

use crate::scheduler::queue::bound_all;
use crate::scheduler::run::Run;
use crate::{Monitor, Network, Settings, Task};
use decimal::Unit;
use engine::{Bounds, MATCHING};
use piece::Piece;

/// A network with weights, and what is asked of it.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    network: &'a Network,
    weights: &'a [f64],
    tolerance: f64,
    /// What each task is worth, unless that is 1.
    values: Option<&'a [f64]>,
}

/// The weights or the tolerance do not make a [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadProblem {
    /// A weight is missing, zero or not finite.
    #[error("every task needs a weight that is finite and not zero")]
    Weights,
    /// The tolerance is negative or not finite.
    #[error("the tolerance is a number of at least 0")]
    Tolerance,
    /// The weights cannot be added up.
    #[error("the weights add up to more than the largest floating-point number")]
    Overflow,
}

impl<'a> Problem<'a> {
    /// `weights` are in the order of [`Network::tasks`]. A task is worth 1, or its weight if `by_value`.
    pub fn new(
        network: &'a Network,
        weights: &'a [f64],
        tolerance: f64,
        by_value: bool,
    ) -> Result<Problem<'a>, BadProblem> {
        if weights.len() != network.task_count()
            || !weights.iter().all(|w| w.is_finite() && *w != 0.0)
        {
            return Err(BadProblem::Weights);
        } else if !(tolerance >= 0.0 && tolerance.is_finite()) {
            return Err(BadProblem::Tolerance);
        } else if !can_add_up(weights) {
            return Err(BadProblem::Overflow);
        }
        Ok(Problem {
            network,
            weights,
            tolerance: tolerance.abs(),
            values: by_value.then_some(weights),
        })
    }

    /// The same network with these finite `values` for its tasks. One that is worth nothing, or less,
    /// is never chosen, but its pathway still interferes.
    pub fn with_values(self, values: &'a [f64]) -> Result<Problem<'a>, BadProblem> {
        assert_eq!(values.len(), self.weights.len());
        let values = Some(values).filter(|values| can_add_up(values));
        Ok(Problem {
            values: Some(values.ok_or(BadProblem::Overflow)?),
            ..self
        })
    }
}

fn can_add_up(numbers: &[f64]) -> bool {
    (2.0 * numbers.iter().map(|number| number.abs()).sum::<f64>()).is_finite()
}

/// Proved bounds on the best total: `lower ≤ best ≤ upper`.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// The best set found, checked and sorted.
    pub witness: Vec<Task>,
    /// What the witness is worth.
    pub lower: f64,
    /// No set is worth more.
    pub upper: f64,
    /// Whether the bounds meet, before they are rounded to floating point.
    pub is_exact: bool,
    /// What proved `upper`. Of several pieces, that with the widest gap decides, or else the largest.
    pub upper_method: &'static str,
    /// The search nodes charged to the budget.
    pub nodes: u64,
    /// About how large a budget would narrow the bounds, if they are apart and a realistic one would.
    pub budget_needed: Option<u64>,
    /// The solve was stopped early. Its bounds hold, but another run may not repeat them.
    pub cancelled: bool,
}

/// Bounds the most tasks, or the largest total weight, that can run together, on the current rayon pool.
///
/// ```
/// use stroop_kernels::{Monitor, Network, Settings, graded};
///
/// let network = Network::from_rows(2, [[0, 1], [0, 1]])?;
/// let problem = graded::Problem::new(&network, &[1.0, 0.2, 0.3, 2.0], 0.3, true)?;
/// let solution = graded::solve(&problem, &Settings::default(), &Monitor::default());
/// assert_eq!((solution.lower, solution.upper), (3.0, 3.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(problem: &Problem, settings: &Settings, monitor: &Monitor) -> Solution {
    let (unit, values) = match problem.values {
        Some(values) => Unit::measure(values, problem.network.inputs().len()),
        None => (Unit::ONE, vec![1; problem.weights.len()]),
    };
    let (mut witness, mut lower, mut upper) = (Vec::new(), 0, 0);
    let mut method = (0, MATCHING);
    let mut add = |bounds: Bounds| {
        let gap = (bounds.upper.checked_sub(bounds.best.value))
            .expect("a proved bound is no less than a witness");
        if gap >= method.0 {
            method = (gap, bounds.method);
        }
        (lower, upper) = (lower + bounds.best.value, upper + bounds.upper);
        witness.extend(bounds.piece.in_whole(&bounds.best));
    };
    let pieces: Vec<Piece> = piece::pieces(problem, &values).collect();
    let (mut graded, mut rest) = (Vec::new(), *settings);
    let (mut nodes, mut budget_needed) = (0, None);
    for piece in &pieces {
        let Some(value) = piece.plain_value().filter(|_| piece.edges.len() > 1) else {
            graded.push(piece);
            continue;
        };
        // Where no interference is tolerated and all tasks are worth the same, this is the usual
        // capacity. Its solve has a fixed part of the budget, so that no other piece can starve it.
        let [own, all] = [&piece.network, problem.network].map(|each| each.task_count() as u128);
        let budget = (u128::from(settings.budget) * own / all) as u64;
        let plain = crate::solve(
            &piece.network,
            &Settings {
                budget,
                ..*settings
            },
            monitor,
        );
        (nodes, rest.budget) = (nodes + plain.nodes, rest.budget - budget);
        let needed = plain
            .budget_needed
            .map(|needed| needed.saturating_mul(all.div_ceil(own) as u64));
        budget_needed = budget_needed.max(needed);
        add(Bounds {
            piece,
            best: piece.choice(&plain.witness),
            upper: plain.upper as u64 * value,
            method: plain.upper_method.name(),
        });
    }
    let (run, mut graded) = (&mut Run::new(&rest, 1, monitor), graded.into_iter());
    let wanted = bound_all(|run| Some(engine::schedule(graded.next()?, run)), run, add);
    witness.sort_unstable();
    check(problem, &witness).expect("the searches take only tasks that can run together");
    let value = |&task| values[problem.network.task_index(task).expect("it was checked")];
    assert_eq!(
        witness.iter().map(value).sum::<u64>(),
        lower,
        "a witness is worth its bound"
    );
    Solution {
        witness,
        lower: unit.times(lower),
        upper: unit.times(upper),
        is_exact: lower == upper,
        upper_method: method.1,
        nodes: nodes + run.nodes(),
        budget_needed: budget_needed.max(wanted.map(|nodes| run.budget_for(nodes))),
        cancelled: monitor.is_cancelled(),
    }
}
