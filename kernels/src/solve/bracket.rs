//! Decides how to spend effort and budget on one connected piece.

use super::prover::{Prover, Quote, Search};
use super::reduce;
use crate::driver::{Budget, Outcome};
use crate::two_mask::SmallSearch;
use crate::{
    Kernel, Monitor, Network, Settings, Task, count, general, interference_graph, local, lopsided,
    upper,
};
use rayon::prelude::*;

/// The length of each short local search before a long proof.
const CHAIN_SWEEPS: u32 = 128;

/// Before a long proof, local search may take this many times its usual effort.
const MOST_EFFORTS: u64 = 8;

/// A proof that is guessed to be no longer than this starts without an estimate, which would be a
/// large share of its time. It is given up after a few times as many nodes.
const SHORT_PROOF_NODES: u64 = 1 << 18;

/// A tree with fewer nodes for each task than this is searched faster one node at a time.
const NODES_PER_TASK_TO_FILL_BATCHES: u64 = 10;

/// Above this mean degree, a network is too tightly knit for a decision diagram.
const MAX_DIAGRAM_DEGREE: usize = 8;

/// The search nodes that take as long as one state of a diagram.
const NODES_PER_STATE: u64 = 6;

/// A diagram cannot be cancelled, so it is kept to a fraction of a second.
const MAX_STATES: u64 = 1 << 20;

/// What is known so far of a piece's capacity.
pub(super) struct Bracket<'a> {
    network: &'a Network,
    settings: &'a Settings,
    monitor: &'a Monitor,
    pub prover: Prover<'a>,
    pub witness: Vec<Task>,
    pub upper: usize,
    /// The longest local search so far.
    sweeps: u32,
    /// The short local searches so far.
    chains: u32,
    has_thorough_bound: bool,
    has_tried_diagram: bool,
}

impl<'a> Bracket<'a> {
    /// The bounds that cost little beside any proof.
    pub fn new(network: &'a Network, settings: &'a Settings, monitor: &'a Monitor) -> Self {
        let sweeps = settings.effort.min(1);
        let (witness, upper) = match reduce::solve_cycle(network) {
            Some(tasks) => {
                let capacity = tasks.len();
                (tasks, capacity)
            }
            None => {
                let upper = upper::quick(network);
                (local::search(network, sweeps, upper, monitor), upper)
            }
        };
        Bracket {
            network,
            settings,
            monitor,
            prover: Prover::new(network, settings, monitor),
            witness,
            upper,
            sweeps,
            chains: 0,
            has_thorough_bound: false,
            has_tried_diagram: false,
        }
    }

    /// Narrows the bounds until they meet or `budget` can do no more.
    pub fn narrow(&mut self, budget: &mut Budget) {
        if self.settings.kernel == Kernel::Graph {
            self.search_graph(budget);
            return self.search_locally(self.settings.effort);
        }
        self.prove_if_short(budget);
        while let Some(quote) = self.prepare_proof(budget) {
            if !self.decide(quote, self.witness.len() + 1, u64::MAX, budget) {
                break;
            }
        }
        self.bound_thoroughly();
        self.search_locally(self.settings.effort);
        let mut next = self.first_step(budget);
        while let Some((size, quote)) = next
            && self.decide(quote, size, u64::MAX, budget)
        {
            next = self.later_step(budget);
        }
        lopsided::narrow(
            self.network,
            &mut self.witness,
            &mut self.upper,
            budget,
            self.monitor,
        );
    }

    pub fn is_settled(&self) -> bool {
        self.witness.len() == self.upper || self.monitor.is_cancelled()
    }

    fn search_locally(&mut self, sweeps: u32) {
        if sweeps > self.sweeps && !self.is_settled() {
            self.sweeps = sweeps;
            let found = local::search(self.network, sweeps, self.upper, self.monitor);
            if found.len() > self.witness.len() {
                self.witness = found;
            }
        }
    }

    /// A better witness spares the search for one, so it is worth a share of a proof's time.
    fn search_locally_before(&mut self, Quote { search, nodes }: Quote) {
        let width = (self.network.inputs().len() + self.network.outputs().len()) as u64 / 2;
        // The relaxation is far better at refuting than at finding.
        let share = if search == Search::Fractional { 3 } else { 1 };
        // Past one word, a sweep's time also follows the number of tasks.
        let wide_tasks = if width > 64 {
            self.network.task_count() as u64
        } else {
            0
        };
        let nodes_per_sweep = (width * width).max(8 * wide_tasks).max(1000);
        let sweeps = nodes.saturating_mul(share) / nodes_per_sweep;
        let sweeps = sweeps.min(MOST_EFFORTS * u64::from(self.settings.effort));
        if sweeps < 2 * u64::from(CHAIN_SWEEPS) || self.is_settled() {
            return self.search_locally(sweeps as u32);
        }
        // Many short chains share out over threads, and stop at a gain, which shortens the proof.
        let Bracket {
            network,
            upper,
            monitor,
            ..
        } = *self;
        let (size, end) = (
            self.witness.len() + 1,
            (sweeps / u64::from(CHAIN_SWEEPS)) as u32,
        );
        let gain = (self.chains..end).into_par_iter().find_map_first(|chain| {
            let found = local::restart(network, chain + 1, CHAIN_SWEEPS, upper, monitor);
            (found.len() >= size).then_some((chain, found))
        });
        match gain {
            Some((chain, found)) => (self.chains, self.witness) = (chain + 1, found),
            None => self.chains = self.chains.max(end),
        }
    }

    fn bound_thoroughly(&mut self) {
        if !self.has_thorough_bound && !self.is_settled() {
            self.has_thorough_bound = true;
            let bound = upper::thorough(
                self.network,
                self.witness.len(),
                self.settings.simd,
                self.monitor,
            );
            self.upper = self.upper.min(bound);
        }
    }

    /// Settles most small pieces at once.
    pub fn prove_if_short(&mut self, budget: &mut Budget) {
        if self.is_settled() {
            return;
        }
        let Some(&guess) = self.prover.guesses(self.witness.len() + 1).first() else {
            return;
        };
        let mut known = 0;
        while known < self.witness.len() {
            known = self.witness.len();
            self.search_locally_before(Quote {
                nodes: guess.nodes.min(SHORT_PROOF_NODES),
                ..guess
            });
        }
        let batch_overhead = NODES_PER_TASK_TO_FILL_BATCHES * self.network.task_count() as u64;
        if guess.nodes <= batch_overhead && SmallSearch::fits(self.network) {
            self.search_singly((6 * batch_overhead).min(budget.left().div_ceil(4)), budget);
        }
        if guess.nodes <= SHORT_PROOF_NODES {
            let limit = (16 * guess.nodes)
                .max(1 << 15)
                .min(budget.left().div_ceil(4));
            while !self.is_settled() && self.decide(guess, self.witness.len() + 1, limit, budget) {}
            // A piece that defies the guess is likely to be banded, which the bounds detect.
            self.bound_thoroughly();
        }
    }

    fn search_singly(&mut self, limit: u64, budget: &mut Budget) {
        let Bracket {
            network,
            upper,
            settings,
            ..
        } = *self;
        let is_proved = self.witness.len() == upper
            || budget.lend(limit, 1, |budget| {
                SmallSearch {
                    network,
                    witness: &mut self.witness,
                    upper,
                    budget,
                }
                .run(settings.simd)
            });
        if is_proved {
            self.upper = self.witness.len();
        }
    }

    /// Tries what is cheap beside refuting one task more than the witness has. Returns that
    /// refutation, if it is still needed and safely within the budget.
    pub fn prepare_proof(&mut self, budget: &mut Budget) -> Option<Quote> {
        while !self.is_settled() && budget.left() > 0 {
            let size = self.witness.len() + 1;
            let quote = self.prover.quote(size, safe_share(budget));
            let nodes = quote.map_or(budget.left(), |quote| quote.nodes);
            if nodes > SHORT_PROOF_NODES {
                self.bound_thoroughly();
                self.draw_diagram(nodes / 32, budget);
            }
            match quote {
                Some(quote) => self.search_locally_before(quote),
                None => self.search_locally(self.settings.effort),
            }
            if self.witness.len() < size {
                return quote.filter(|_| !self.is_settled());
            }
        }
        None
    }

    /// Solves a loosely joined piece, whose parts would multiply the size of a search tree.
    fn draw_diagram(&mut self, nodes: u64, budget: &mut Budget) {
        let (tasks, [inputs, outputs]) = (self.network.task_count(), self.network.sides());
        let is_sparse = 2 * tasks <= MAX_DIAGRAM_DEGREE * (inputs.len() + outputs.len());
        if std::mem::replace(&mut self.has_tried_diagram, true)
            || self.is_settled()
            || !is_sparse
            || tasks > count::MAX_VERTICES
        {
            return;
        }
        let states = (nodes / NODES_PER_STATE).min(MAX_STATES) as usize;
        let mut states_left = states;
        let graph = interference_graph(self.network).expect("its size was checked");
        if let Some(largest) = count::largest_set(&graph, &mut states_left) {
            self.adopt(&largest, largest.len());
        }
        budget.charge((states - states_left) as u64 * NODES_PER_STATE);
    }

    /// The first refutation is a cheap one, so that a misjudged later step cannot leave the budget
    /// spent with nothing proved.
    pub fn first_step(&self, budget: &Budget) -> Option<(usize, Quote)> {
        self.step_within(budget.left() / 16, budget)
    }

    pub fn later_step(&self, budget: &Budget) -> Option<(usize, Quote)> {
        self.step_within(safe_share(budget), budget)
    }

    /// The smallest size that `nodes` can refute, or else `upper` if the whole `budget` can.
    fn step_within(&self, nodes: u64, budget: &Budget) -> Option<(usize, Quote)> {
        if self.is_settled() || budget.left() == 0 {
            return None;
        }
        let (mut dear, mut cheap) = (
            self.witness.len(),
            (self.upper, self.prover.quote(self.upper, budget.left())?),
        );
        while dear + 1 < cheap.0 {
            let middle = dear.midpoint(cheap.0);
            match self.prover.quote(middle, nodes) {
                Some(quote) => cheap = (middle, quote),
                None => dear = middle,
            }
        }
        Some(cheap)
    }

    /// Raises the witness to `size` or lowers the bound below it. Returns whether it did either.
    fn decide(&mut self, quote: Quote, size: usize, limit: u64, budget: &mut Budget) -> bool {
        match self.prover.decide(quote.search, size, limit, budget) {
            Outcome::Found(tasks) => self.witness = tasks,
            Outcome::Refuted => self.upper = size - 1,
            Outcome::Exhausted | Outcome::Cancelled => return false,
        }
        true
    }

    /// Runs the general kernel on the interference graph, unless that is too large to build.
    fn search_graph(&mut self, budget: &mut Budget) {
        self.search_locally(
            self.settings
                .effort
                .min(self.network.task_count() as u32 / 16),
        );
        self.bound_thoroughly();
        if self.is_settled() || budget.left() == 0 {
            return;
        }
        let Ok(graph) = interference_graph(self.network) else {
            return;
        };
        let start = self
            .witness
            .iter()
            .filter_map(|&task| self.network.task_index(task))
            .collect();
        let solution = general::solve_from(
            &graph,
            start,
            self.upper,
            budget,
            self.settings,
            self.monitor,
        );
        self.adopt(&solution.witness, solution.upper);
    }

    /// Takes over bounds that were reached on the interference graph.
    fn adopt(&mut self, vertices: &[usize], upper: usize) {
        let tasks: Vec<Task> = self.network.tasks().collect();
        self.witness = vertices.iter().map(|&vertex| tasks[vertex]).collect();
        self.upper = upper;
    }
}

/// The largest estimate that leaves room for its own error.
fn safe_share(budget: &Budget) -> u64 {
    budget.left() / 3 * 2
}
