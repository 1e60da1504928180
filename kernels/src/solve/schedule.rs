//! The steps that narrow the bounds of one connected piece, and their shares of effort and budget.
//!
//! `solve` runs these steps. `forecast` goes through the same ones, but prices each long search
//! instead of running it.

use super::bounds::Bounds;
use super::cost::{GENERAL_PRICE, Shape};
use super::piece::{Members, Piece};
use super::search::{Query, Search};
use super::{Run, reduce};
use crate::driver::{Budget, Outcome, remember};
use crate::{Graph, Kernel, UpperMethod, general, local, upper};
use rayon::prelude::*;
use std::borrow::Cow;

/// A proof that is guessed to be no longer than this starts without an estimate, which would be a
/// large share of its time.
pub(super) const SHORT_PROOF_NODES: u64 = 1 << 18;

/// A short proof is given up after this many times its guess.
const GUESS_ERROR: u64 = 16;

/// An attempt that rests on no estimate may take one part in this many of the budget.
const ATTEMPT_PARTS: u64 = 4;

/// A search that may settle a piece by luck gets one part in this many of the proof's nodes.
const TRIAL_PARTS: u64 = 32;

/// The most budget nodes of such a trial.
const MOST_TRIAL_NODES: u64 = 6 << 20;

/// A tree with fewer nodes for each task than this is searched faster one node at a time.
const NODES_PER_TASK_TO_FILL_BATCHES: u64 = 10;

/// The length of each short local search before a long proof.
const CHAIN_SWEEPS: u32 = 128;

/// Before a long proof, local search may take this many times its usual effort.
pub(super) const MOST_EFFORTS: u64 = 8;

/// About a week of one core. No larger budget is advised.
const REALISTIC_NODES: u64 = 10_000_000_000_000;

/// A search, and the budget nodes that it is expected to take.
#[derive(Clone, Copy)]
struct Estimate {
    search: Search,
    nodes: u64,
}

/// The largest estimate that leaves room in `nodes` for its own error.
pub(super) fn safe_share(nodes: u64) -> u64 {
    nodes / 3 * 2
}

/// The part of `nodes` that may be spent to take `gain` off a bracket of width `gap`. Costs rise
/// exponentially with the gain, so this rule loses little, and spares hopeless networks.
pub(super) fn worthwhile(nodes: u64, gain: usize, gap: usize) -> u64 {
    let share = gain as f64 / gap as f64;
    (safe_share(nodes) as f64 * share * share) as u64
}

/// Bounds `piece`, from an independent set of it that is already known.
pub(super) fn bound(piece: &Piece, start: Members, run: &mut Run) -> Bounds<Members> {
    let mut schedule = Schedule {
        piece,
        run,
        bounds: Bounds {
            witness: start,
            upper: piece.len(),
            method: UpperMethod::Counting,
            nodes_wanted: None,
        },
        sweeps: 0,
        chains: 0,
        has_thorough_bound: false,
    };
    schedule.bound_quickly();
    let steps = [
        Schedule::hand_to_general_kernel,
        Schedule::prove_if_short,
        Schedule::prove,
        Schedule::bound_thoroughly,
        Schedule::search_with_full_effort,
        Schedule::lower_upper_bound,
        Schedule::advise_budget,
    ];
    for step in steps {
        if schedule.is_settled() {
            schedule.bounds.nodes_wanted = None;
            break;
        }
        step(&mut schedule);
    }
    schedule.bounds
}

struct Schedule<'a, 'r> {
    piece: &'a Piece<'a>,
    run: &'a mut Run<'r>,
    bounds: Bounds<Members>,
    /// The longest local search so far.
    sweeps: u32,
    /// The short local searches so far.
    chains: u32,
    has_thorough_bound: bool,
}

/// The steps, in their order.
impl Schedule<'_, '_> {
    /// The bounds that cost little beside any proof.
    fn bound_quickly(&mut self) {
        let Some(network) = self.piece.network() else {
            self.prove_upper(general::cover(self.piece.graph()), UpperMethod::CliqueCover);
            self.sweeps = self.run.settings.effort.min(general::WARM_UP_SWEEPS);
            self.bounds.witness = self.local_search(0, self.sweeps);
            return;
        };
        if let Some(tasks) = reduce::solve_cycle(network) {
            self.prove_upper(tasks.len(), UpperMethod::Formula);
            self.bounds.witness = tasks.into();
        } else {
            self.prove_upper(upper::quick(network), UpperMethod::Counting);
            self.sweeps = self.run.settings.effort.min(1);
            self.bounds.witness = self.local_search(0, self.sweeps);
        }
    }

    /// With `--kernel graph`, solves a network's interference graph as any other graph.
    fn hand_to_general_kernel(&mut self) {
        if !self.is_handed_over() || self.piece.len() > Graph::MAX_VERTICES {
            return;
        }
        self.search_locally(self.run.settings.effort.min(self.piece.len() as u32 / 16));
        self.bound_thoroughly();
        if !self.is_settled() && self.run.budget.left() > 0 {
            let start = self.piece.vertices(&self.bounds.witness);
            let solved = self.run.bound_graph(self.piece.graph(), start);
            self.prove_upper(solved.upper, solved.method);
            self.bounds.witness = solved.witness.into();
            self.bounds.nodes_wanted = solved.nodes_wanted;
        }
    }

    /// Settles most small networks at once, on the strength of a guess.
    fn prove_if_short(&mut self) {
        let (Some(_), Some(&guess)) = (self.piece.network(), self.guesses(self.wanted()).first())
        else {
            return;
        };
        let nodes = guess.nodes.min(SHORT_PROOF_NODES);
        while self.search_locally_before(Estimate { nodes, ..guess }) {}
        let share = |budget: &Budget| budget.left().div_ceil(ATTEMPT_PARTS);
        let batch_overhead = NODES_PER_TASK_TO_FILL_BATCHES * self.piece.len() as u64;
        if guess.nodes <= batch_overhead {
            let limit = (6 * batch_overhead).min(share(&self.run.budget));
            self.attempt(Search::SmallTwoMask, limit);
        }
        if guess.nodes <= SHORT_PROOF_NODES {
            let limit = (GUESS_ERROR * guess.nodes).max(1 << 15);
            let limit = limit.min(share(&self.run.budget));
            while self.attempt(guess.search, limit) {}
            // A piece that defies the guess is likely to be banded, which the bounds detect.
            self.bound_thoroughly();
        }
    }

    /// Refutes one more than the witness has, if that is safely within the budget. First it tries
    /// whatever is cheap beside that proof.
    fn prove(&mut self) {
        let mut has_had_trials = self.is_handed_over();
        while !self.is_settled() && self.run.budget.left() > 0 {
            let (size, left) = (self.wanted(), self.run.budget.left());
            let proof = self.estimate(size, safe_share(left));
            let nodes = proof.map_or(left, |proof| proof.nodes);
            if nodes > SHORT_PROOF_NODES {
                self.bound_thoroughly();
                if !std::mem::replace(&mut has_had_trials, true) {
                    self.run_trials((nodes / TRIAL_PARTS).min(MOST_TRIAL_NODES));
                }
            }
            match proof {
                Some(proof) => _ = self.search_locally_before(proof),
                None => self.search_with_full_effort(),
            }
            if self.wanted() == size && !proof.is_some_and(|proof| self.decide(proof, size, left)) {
                return;
            }
        }
    }

    fn bound_thoroughly(&mut self) {
        if let Some(network) = self.piece.network()
            && !self.is_settled()
            && !std::mem::replace(&mut self.has_thorough_bound, true)
        {
            let (
                lower,
                Run {
                    settings, monitor, ..
                },
            ) = (self.wanted() - 1, &self.run);
            let inputs = || ("bounds", self.piece.fingerprint(), lower);
            let bound = || upper::thorough(network, lower, settings.simd, monitor);
            let (upper, method) = remember(monitor, inputs, bound);
            self.prove_upper(upper, method);
        }
    }

    fn search_with_full_effort(&mut self) {
        self.search_locally(self.run.settings.effort);
    }

    /// Refutes sizes above the capacity, which is far cheaper than a proof. The first refutation
    /// is a short one, so that a misjudged later one cannot leave the budget spent for nothing.
    fn lower_upper_bound(&mut self) {
        let first_upper = self.bounds.upper;
        let mut nodes = self.run.budget.left() / 16;
        let mut is_first = true;
        while !self.is_settled() {
            match self.lowest_refutation(first_upper, nodes) {
                Some((size, step))
                    if self.decide(step, size, step.nodes.saturating_mul(GUESS_ERROR)) => {}
                None if is_first => {}
                _ => return,
            }
            (nodes, is_first) = (self.run.budget.left(), false);
        }
    }

    /// Finds the budget that would close the bracket or, failing that, halve it.
    fn advise_budget(&mut self) {
        if self.is_handed_over() {
            return;
        }
        let gap = self.bounds.upper + 1 - self.wanted();
        let wanted = [gap, gap.div_ceil(2)].into_iter().find_map(|gain| {
            let (size, cap) = (
                self.bounds.upper + 1 - gain,
                worthwhile(REALISTIC_NODES, gain, gap),
            );
            // Without a budget, not even a sample of a tree is searched.
            let step = match self.run.settings.budget {
                0 if self.piece.network().is_some() => self.guesses(size).first().copied(),
                _ => self.estimate(size, cap),
            };
            let nodes = step.filter(|step| step.nodes <= cap)?.nodes;
            Some(nodes.saturating_mul(2 * REALISTIC_NODES / cap.max(1)))
        });
        self.bounds.nodes_wanted = wanted;
    }
}

/// What the steps are made of.
impl Schedule<'_, '_> {
    fn is_settled(&self) -> bool {
        self.bounds.witness.len() == self.bounds.upper || self.run.monitor.is_cancelled()
    }

    fn is_handed_over(&self) -> bool {
        self.run.settings.kernel == Kernel::Graph && self.piece.network().is_some()
    }

    /// The size that would raise the lower bound.
    fn wanted(&self) -> usize {
        self.bounds.witness.len() + 1
    }

    fn prove_upper(&mut self, upper: usize, method: UpperMethod) {
        if upper < self.bounds.upper {
            (self.bounds.upper, self.bounds.method) = (upper, method);
        }
    }

    fn local_search(&self, chain: u32, sweeps: u32) -> Members {
        let (upper, monitor) = (self.bounds.upper, self.run.monitor);
        let (piece, witness) = (self.piece, &self.bounds.witness);
        let inputs = || {
            (
                "local search",
                piece.fingerprint(),
                witness,
                chain,
                sweeps,
                upper,
            )
        };
        remember(monitor, inputs, || match self.piece.network() {
            Some(network) => local::restart(network, chain, sweeps, upper, monitor).into(),
            None => {
                let start = self.piece.vertices(&self.bounds.witness);
                let (graph, simd) = (self.piece.graph(), self.run.settings.simd);
                general::walk(graph, start, chain, sweeps, upper, simd, monitor).into()
            }
        })
    }

    fn search_locally(&mut self, sweeps: u32) {
        if sweeps > self.sweeps && !self.is_settled() {
            self.sweeps = sweeps;
            let search = |sweeps| self.local_search(0, sweeps);
            let found = match &self.run.prices {
                Some(prices) => prices.sweeps(sweeps, self.piece.len(), search),
                None => search(sweeps),
            };
            if found.len() >= self.wanted() {
                self.bounds.witness = found;
            }
        }
    }

    /// A better witness shortens a proof, so looking for one is worth a share of the proof's time.
    /// Returns whether it found one.
    fn search_locally_before(&mut self, Estimate { search, nodes }: Estimate) -> bool {
        // The relaxation is far better at refuting than at finding.
        let share = if search == Search::Relaxation { 3 } else { 1 };
        let sweep_nodes = match self.piece.network() {
            Some(network) => Shape::of(network).sweep_nodes(),
            None => GENERAL_PRICE * self.piece.len() as u64,
        };
        let most = MOST_EFFORTS * u64::from(self.run.settings.effort);
        let sweeps = (nodes.saturating_mul(share) / sweep_nodes).min(most);
        let (size, chains) = (self.wanted(), (sweeps / u64::from(CHAIN_SWEEPS)) as u32);
        if chains < 2 || self.is_settled() {
            self.search_locally(sweeps as u32);
            return self.wanted() > size;
        }
        // Many short chains share out over threads, and stop at a gain, which shortens the proof.
        let gain = (self.chains..chains)
            .into_par_iter()
            .find_map_first(|chain| {
                let found = self.local_search(chain + 1, CHAIN_SWEEPS);
                (found.len() >= size).then_some((chain, found))
            });
        match gain {
            Some((chain, found)) => (self.chains, self.bounds.witness) = (chain + 1, found),
            None => self.chains = self.chains.max(chains),
        }
        self.wanted() > size
    }

    /// Tries what a sample of a tree cannot foresee: that the piece is narrow, or that the general
    /// search comes upon a set which local search misses.
    fn run_trials(&mut self, limit: u64) {
        let is_sparse = |network| Shape::of(network).degree() <= 8.0;
        if self.piece.network().is_some_and(is_sparse) {
            self.attempt(Search::Diagram, limit);
        } else if self.piece.network().is_none() {
            let general = self.estimate(self.wanted(), u64::MAX);
            while general.is_some_and(|general| self.attempt(general.search, limit)) {}
        }
    }

    fn allows(&self, search: Search) -> bool {
        let is_graph = self.piece.network().is_none();
        search.fits(self.piece)
            && (is_graph || search.belongs_to(self.run.settings.kernel) && !self.is_handed_over())
    }

    /// The searches that can be sampled on this piece, in the order of their guesses.
    fn guesses(&self, size: usize) -> Vec<Estimate> {
        let shape = self.piece.network().map(Shape::of);
        let guess = |search: Search| Estimate {
            search,
            nodes: shape.map_or(u64::MAX, |shape| search.guess(shape, size)),
        };
        let allowed = Search::SAMPLED
            .into_iter()
            .filter(|&search| self.allows(search));
        let mut guesses: Vec<Estimate> = allowed.map(guess).collect();
        guesses.sort_by_key(|guess| guess.nodes);
        guesses
    }

    /// The best search to refute `size`, from samples of the trees, if it takes at most `limit`.
    fn estimate(&self, size: usize, limit: u64) -> Option<Estimate> {
        let mut best: Option<Estimate> = None;
        for Estimate { search, .. } in self.guesses(size) {
            let sampling = search.sampling_nodes(self.piece.len());
            if best.is_some_and(|best| best.nodes / TRIAL_PARTS < sampling) {
                continue;
            }
            // Samples are noisy, so a search that was guessed to be worse must win clearly.
            let cap = best.map_or(limit, |best| best.nodes / 3 * 2);
            let price = search.price(self.piece.len());
            let query = self.query(search, size, cap / price);
            let (simd, monitor) = (self.run.settings.simd, self.run.monitor);
            let inputs = || ("estimate", query.fingerprint());
            let own_nodes = remember(monitor, inputs, || query.estimate(simd, monitor));
            let nodes = own_nodes.saturating_mul(price);
            if nodes <= cap {
                best = Some(Estimate { search, nodes });
            }
        }
        best
    }

    /// The lowest size whose refutation is worth its part of `nodes`, for a bracket that reached
    /// to `first_upper` before any refutation.
    fn lowest_refutation(&self, first_upper: usize, nodes: u64) -> Option<(usize, Estimate)> {
        let gap = first_upper + 1 - self.wanted();
        let (mut sizes, mut lowest) = (self.wanted()..self.bounds.upper + 1, None);
        while !sizes.is_empty() && nodes > 0 {
            let size = sizes.start.midpoint(sizes.end - 1);
            let limit = worthwhile(nodes, first_upper + 1 - size, gap);
            match self.estimate(size, limit) {
                Some(step) => (sizes.end, lowest) = (size, Some((size, step))),
                None => sizes.start = size + 1,
            }
        }
        lowest
    }

    fn query(&self, search: Search, size: usize, limit: u64) -> Query<'_> {
        Query {
            search,
            size,
            upper: self.bounds.upper,
            limit,
            piece: Cow::Borrowed(self.piece),
        }
    }

    /// Looks for a larger witness, without an estimate. Returns whether either bound moved.
    fn attempt(&mut self, search: Search, limit: u64) -> bool {
        self.allows(search) && self.decide(Estimate { search, nodes: 0 }, self.wanted(), limit)
    }

    /// Raises the witness to `size` or lowers the bound below it, within `limit` budget nodes.
    /// Returns whether it did either.
    fn decide(&mut self, Estimate { search, nodes }: Estimate, size: usize, limit: u64) -> bool {
        let (mut budget, price) = (self.run.budget, search.price(self.piece.len()));
        if self.is_settled() || limit.min(budget.left()) < price {
            return false;
        }
        let (simd, monitor) = (self.run.settings.simd, self.run.monitor);
        let outcome = budget.lend(limit, price, |loan| {
            let (query, expected) = (self.query(search, size, loan.left()), nodes / price);
            let decide = |loan: &mut Budget| query.decide(expected, loan, simd, monitor);
            match &self.run.prices {
                Some(prices) => prices.search(expected, price, loan, decide),
                None => decide(loan),
            }
        });
        self.run.budget = budget;
        match outcome {
            Outcome::Found(found) => {
                if search.finds_largest() {
                    self.prove_upper(found.len(), search.method());
                }
                self.bounds.witness = found;
            }
            Outcome::Refuted => self.prove_upper(size - 1, search.method()),
            Outcome::Exhausted | Outcome::Cancelled => return false,
        }
        true
    }
}
