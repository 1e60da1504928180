//! Graded interference and tasks of unequal value.
//!
//! Tasks with distinct inputs and outputs may run together if, for each chosen (i, j), the sum of
//! `|W[k][j]|` over the other chosen inputs k is at most `T·|W[i][j]|`. Every number stands for the
//! shortest decimal that reads back as it, so 0.1 + 0.2 is at most 0.3. See docs/algorithms/graded.md.

mod anneal;
mod check;
mod decimal;
mod matching;
mod piece;
mod prices;
mod search;
mod state;
#[cfg(test)]
mod tests;

pub use check::{Overload, check};

use crate::driver::{self, Budget, Name, Outcome};
use crate::{Monitor, Network, Settings, Task};
use decimal::Unit;
use piece::{Choice, Piece};
use prices::{Cliques, Prices};
use search::{Node, Search};
use state::State;

/// The nodes that are tried before any time goes to local search and estimates.
const FIRST_ATTEMPT: u64 = 200_000;
/// No budget beyond this is worth suggesting.
const REALISTIC_BUDGET: u64 = 10_000_000_000_000;
const SAMPLE_WIDTH: usize = 16;

/// A network with weights, and what is asked of it.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    network: &'a Network,
    weights: &'a [f64],
    tolerance: f64,
    by_value: bool,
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
        } else if !(2.0 * weights.iter().map(|w| w.abs()).sum::<f64>()).is_finite() {
            return Err(BadProblem::Overflow);
        }
        Ok(Problem {
            network,
            weights,
            tolerance: tolerance.abs(),
            by_value,
        })
    }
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
    let (unit, values) = match problem.by_value {
        true => Unit::measure(problem.weights, problem.network.inputs().len()),
        false => (Unit::ONE, vec![1; problem.weights.len()]),
    };
    let mut budget = Budget::new(settings.budget);
    let (mut witness, mut lower, mut upper, mut wanted) = (Vec::new(), 0, 0, None);
    let mut method = (0, MATCHING);
    for piece in piece::pieces(problem, &values) {
        let mut bounds = Bounds::new(&piece, settings, monitor);
        bounds.narrow(&mut budget);
        let gap = bounds
            .upper
            .checked_sub(bounds.best.value)
            .expect("a proved bound is no less than a witness");
        if gap >= method.0 {
            method = (gap, bounds.method);
        }
        (lower, upper) = (lower + bounds.best.value, upper + bounds.upper);
        wanted = wanted.or(bounds.wanted.filter(|_| gap > 0));
        witness.extend(piece.in_whole(&bounds.best));
    }
    witness.sort_unstable();
    check(problem, &witness).expect("the searches take only tasks that can run together");
    let value = |&task| values[problem.network.task_index(task).expect("it was checked")];
    assert_eq!(
        witness.iter().map(value).sum::<u64>(),
        lower,
        "a witness is worth its bound"
    );
    let budget_for = |wanted: u64| {
        let needed =
            (budget.spent().saturating_add(2 * wanted)).max(settings.budget.saturating_mul(2));
        10u64.saturating_pow(needed.max(1000).ilog10() + 1)
    };
    Solution {
        witness,
        lower: unit.times(lower),
        upper: unit.times(upper),
        is_exact: lower == upper,
        upper_method: method.1,
        nodes: budget.spent(),
        budget_needed: wanted.map(budget_for),
        cancelled: monitor.is_cancelled(),
    }
}

const MATCHING: &str = "matching";
const PRICES: &str = "clique-prices";
const SEARCH: &str = "graded-search";

/// What is known of one piece.
struct Bounds<'a> {
    piece: &'a Piece,
    settings: &'a Settings,
    monitor: &'a Monitor,
    best: Choice,
    upper: u64,
    method: &'static str,
    /// The nodes that closing the bounds is estimated to take, if that is realistic.
    wanted: Option<u64>,
}

impl<'a> Bounds<'a> {
    fn new(piece: &'a Piece, settings: &'a Settings, monitor: &'a Monitor) -> Bounds<'a> {
        let (upper, matching) = matching::bound(piece, monitor);
        Bounds {
            piece,
            settings,
            monitor,
            best: anneal::greedy(piece, &matching, monitor),
            upper,
            method: MATCHING,
            wanted: None,
        }
    }

    fn is_settled(&self) -> bool {
        self.best.value == self.upper || self.monitor.is_cancelled()
    }

    fn narrow(&mut self, budget: &mut Budget) {
        if self.is_settled() {
            return;
        } else if let Some(value) = self.piece.plain_value() {
            return self.solve_plainly(value, budget);
        }
        let root = search::Root::new(self.piece);
        if let Some(root) = &root {
            budget.lend(FIRST_ATTEMPT, 1, |loan| self.refute(root, 0, 0, loan));
        }
        if self.is_settled() {
            return;
        }
        // Tasks that do not interfere at all can run together at any tolerance.
        let plain = crate::solve(
            &self.piece.network,
            &Settings {
                budget: 0,
                ..*self.settings
            },
            self.monitor,
        );
        self.offer(self.piece.choice(&plain.witness));
        self.offer(anneal::improve(
            self.piece,
            &self.best,
            self.settings.effort,
            self.monitor,
        ));
        let cliques = Cliques::new(self.piece);
        let prices = cliques.as_ref().map(|cliques| {
            let (state, steps) = (
                State::root(self.piece),
                self.settings.effort.clamp(100, 1000) as usize / 2,
            );
            let (prices, bound) =
                Prices::settled(cliques, &state, self.best.value, steps, self.monitor);
            self.lower_to(bound, PRICES);
            prices
        });
        let Some(mut root) = root.filter(|_| !self.is_settled()) else {
            return;
        };
        root.prices = prices;
        let nodes = self.estimate(&root, self.best.value + self.piece.step, REALISTIC_BUDGET);
        self.wanted = (nodes <= REALISTIC_BUDGET).then_some(nodes);
        // The estimate runs high, since it knows neither the sets nor the prices that the search will find.
        let left = budget.left();
        let share = if nodes / 64 <= left {
            left - left / 16
        } else {
            left / 64
        };
        budget.lend(share, 1, |loan| self.refute(&root, 0, nodes, loan));
        // Refuting a total well above the best is far cheaper, so take the lowest that fits.
        let step = self.piece.step;
        let (mut low, mut high, mut fitting) =
            (self.best.value / step, self.upper / step + 1, None);
        let precision = ((high - low) / 16).max(1);
        while high - low > precision && !self.is_settled() && budget.left() > 0 {
            let (middle, cap) = (low.midpoint(high), budget.left() / 2);
            match self.estimate(&root, middle * step, cap) {
                nodes if nodes <= cap => (high, fitting) = (middle, Some(nodes)),
                _ => low = middle,
            }
        }
        if let Some(nodes) = fitting {
            self.refute(&root, high * step, nodes, budget);
        }
    }

    /// Where no interference is tolerated and every task is worth `value`, this is the usual capacity.
    fn solve_plainly(&mut self, value: u64, budget: &mut Budget) {
        let settings = Settings {
            budget: budget.left(),
            ..*self.settings
        };
        let plain = crate::solve(&self.piece.network, &settings, self.monitor);
        budget.charge(plain.nodes);
        self.offer(self.piece.choice(&plain.witness));
        self.lower_to(plain.upper as u64 * value, plain.upper_method.name());
        self.wanted = plain.budget_needed.map(|needed| needed / 2);
    }

    /// Takes a proved bound. Every total is a multiple of the piece's step.
    fn lower_to(&mut self, bound: u64, method: &'static str) {
        let bound = bound - bound % self.piece.step;
        if bound <= self.upper {
            (self.upper, self.method) = (bound, method);
        }
    }

    fn offer(&mut self, choice: Choice) {
        if choice.value > self.best.value {
            self.best = choice;
        }
    }

    fn estimate(&self, root: &search::Root, target: u64, cap: u64) -> u64 {
        let search = Search {
            root,
            target,
            simd: self.settings.simd,
        };
        driver::estimate_nodes(&search, Node::default(), SAMPLE_WIDTH, cap, self.monitor)
    }

    /// Proves that no set is worth `floor` or more, and more than the best, which each find raises.
    fn refute(&mut self, root: &search::Root, floor: u64, expected: u64, budget: &mut Budget) {
        let mut node = Node::default();
        while !self.is_settled() {
            let target = floor
                .max(self.best.value + 1)
                .next_multiple_of(self.piece.step);
            let search = Search {
                root,
                target,
                simd: self.settings.simd,
            };
            let key = || driver::fingerprint(&(SEARCH, root.key(), target, &node));
            let name = Name {
                key: &key,
                query: None,
            };
            match driver::search_as(
                Some(name),
                &search,
                node.clone(),
                expected,
                budget,
                self.monitor,
            ) {
                Outcome::Found((choice, rest)) => (self.best, node) = (choice, rest),
                Outcome::Refuted => return self.lower_to(target - 1, SEARCH),
                Outcome::Exhausted | Outcome::Cancelled => return,
            }
        }
    }
}
