//! The steps that narrow the bounds of one connected piece, and their shares of effort and budget.
//!
//! `solve` runs these steps. `forecast` goes through the same ones, but prices each long search
//! instead of running it. `exact` and `local` hold what the steps are made of.

mod exact;
mod local;

use super::bounds::Bounds;
use super::cost::{Shape, WORK_PER_NODE};
use super::piece::{Members, Piece};
use super::remainder::{Remainder, Rest};
use super::search::Search;
use super::{Run, reduce};
use crate::driver::remember;
use crate::general::Order;
use crate::shrink::{self, Shrinker};
use crate::{Graph, Kernel, UpperMethod, general, upper};
use exact::Estimate;
pub(super) use local::MOST_EFFORTS;

/// A proof that is guessed to be no longer than this starts without an estimate, which would be a
/// large share of its time.
const SHORT_PROOF_NODES: u64 = 1 << 18;

/// An attempt gets at least this many nodes, since a search takes some to get under way.
const SHORTEST_ATTEMPT_NODES: u64 = 1 << 15;

/// A search is given up after this many times its guess or its estimate.
const GUESS_ERROR: u64 = 16;

/// An attempt that rests on no estimate may take one part in this many of the budget.
const ATTEMPT_PARTS: u64 = 4;

/// Whatever might shorten a proof, or spare it, gets one part in this many of the proof's nodes.
const TRIAL_PARTS: u64 = 32;

/// A piece that looks narrow is likely to yield to elimination, which gets this many trials' worth.
const NARROW_TRIALS: u64 = 4;

/// The general search's trial of a graph whose proof seems out of reach takes a few seconds.
const MOST_TRIAL_NODES: u64 = 1 << 24;

/// A tree with fewer nodes for each task than this is searched faster one node at a time.
const NODES_PER_TASK_TO_FILL_BATCHES: u64 = 7;

/// Shrinking takes about this many budget nodes for each task, and so does eliminating a thin
/// remainder for each vertex.
const NODES_PER_TASK_TO_SHRINK: u64 = 8;

/// Finding the cliques of a sparse remainder and searching a small tree take about this many.
const NODES_PER_VERTEX_TO_RELAX: u64 = 1024;

/// A larger remainder of a network is beyond every search, and is not kept.
const MAX_REMAINDER: usize = 1 << 14;

/// About a week of one core. No larger budget is advised.
const REALISTIC_NODES: u64 = 10_000_000_000_000;

/// The largest estimate that leaves room in `nodes` for its own error.
pub(super) fn safe_share(nodes: u64) -> u64 {
    nodes / 3 * 2
}

/// The part of `nodes` that may be spent to take `gain` off the upper end of a bracket. A gain
/// counts by its share of the gap, or of a third of the bound if that is more. Costs rise
/// exponentially with the gain, so this rule loses little, and spares hopeless networks.
pub(super) fn worthwhile(nodes: u64, gain: usize, [lower, upper]: [usize; 2]) -> u64 {
    let share = (gain as f64 / (upper - lower).max(upper / 3) as f64).min(1.0);
    (safe_share(nodes) as f64 * share * share) as u64
}

/// Bounds `piece`.
pub(super) fn bound(piece: &Piece, run: &mut Run) -> Bounds<Members> {
    let mut schedule = Schedule {
        piece,
        run,
        bounds: Bounds::trivial(Members::Vertices(Vec::new()), piece.len()),
        remainder: None,
        sweeps: 0,
        chains: 0,
        has_tried_shrinking: false,
        has_thorough_bound: false,
        is_narrow: false,
    };
    schedule.bound_quickly();
    let steps = [
        Schedule::prove_if_short,
        Schedule::shrink,
        Schedule::prove,
        Schedule::bound_thoroughly,
        Schedule::search_with_full_effort,
        Schedule::lower_upper_bound,
        Schedule::advise_budget,
    ];
    for step in steps {
        if !schedule.is_settled() {
            step(&mut schedule);
        }
    }
    schedule.bounds
}

struct Schedule<'a, 'r> {
    piece: &'a Piece<'a>,
    run: &'a mut Run<'r>,
    bounds: Bounds<Members>,
    /// What the searches of graphs work on, in place of a network's whole interference graph.
    remainder: Option<Box<Remainder>>,
    /// The longest local search so far.
    sweeps: u32,
    /// The short local searches so far.
    chains: u32,
    has_tried_shrinking: bool,
    has_thorough_bound: bool,
    /// Whether the piece is a network that may well be narrow, and so yield to elimination.
    is_narrow: bool,
}

impl Schedule<'_, '_> {
    /// The bounds that cost little beside any proof.
    fn bound_quickly(&mut self) {
        let Some(network) = self.piece.network() else {
            self.prove_upper(general::cover(self.piece.graph()), UpperMethod::CliqueCover);
            return self.search_first(general::WARM_UP_SWEEPS);
        };
        if let Some(tasks) = reduce::solve_cycle(network) {
            self.settle(tasks.into(), UpperMethod::Formula);
        } else {
            self.prove_upper(upper::quick(network), UpperMethod::Counting);
            self.search_first(1);
        }
    }

    /// Settles most small networks at once, on the strength of a guess.
    fn prove_if_short(&mut self) {
        let size = self.wanted();
        let Some(guess) = self.best_guess(size) else {
            return;
        };
        let tasks = self.piece.len() as u64;
        if guess.nodes / TRIAL_PARTS > NODES_PER_TASK_TO_SHRINK * tasks {
            self.shrink();
        }
        let nodes = guess.nodes.min(SHORT_PROOF_NODES);
        while self.search_locally_before(Estimate { nodes, ..guess }) {}
        let batch_overhead = NODES_PER_TASK_TO_FILL_BATCHES * tasks;
        let singly = |network| Search::SmallTwoMask.guess(Shape::of(network), size);
        if self
            .piece
            .network()
            .is_some_and(|network| singly(network) <= batch_overhead)
        {
            self.attempt(Search::SmallTwoMask, 9 * batch_overhead);
        }
        if guess.nodes <= SHORT_PROOF_NODES {
            while self.attempt(
                guess.search,
                (GUESS_ERROR * guess.nodes).max(SHORTEST_ATTEMPT_NODES),
            ) {}
        }
    }

    /// Shrinks an irregular network, and tries the two ways in which a remainder mostly yields at
    /// once: it is thin, or its relaxation is nearly tight.
    fn shrink(&mut self) {
        let (Some(network), monitor) = (self.piece.network(), self.run.monitor) else {
            return;
        };
        let most = match self.run.settings.kernel {
            _ if std::mem::replace(&mut self.has_tried_shrinking, true) => return,
            Kernel::Graph if self.piece.len() <= Graph::MAX_VERTICES => Graph::MAX_VERTICES,
            _ if shrink::is_reducible(network) => MAX_REMAINDER,
            _ => return,
        };
        let shrinker = Shrinker::of_network(network, u64::MAX, monitor);
        let Some(shrunk) = shrinker.and_then(|shrinker| shrinker.shrink(most)) else {
            return;
        };
        match self.run.all_but_largest(shrunk) {
            Rest::Open(remainder) => self.remainder = Some(remainder),
            Rest::Bounded(bounds) => {
                self.prove_upper(bounds.upper, bounds.method);
                return self.raise_lower(bounds.witness.into());
            }
        }
        let (size, guess) = (
            self.graph_piece().0.len() as u64,
            self.best_guess(self.wanted()),
        );
        let nodes = match guess {
            Some(guess) => guess.nodes / ATTEMPT_PARTS,
            // The general search has no guess, but finds easy what the two-mask search does.
            None if self.run.settings.kernel == Kernel::Graph => {
                Search::SmallTwoMask.guess(Shape::of(network), self.wanted())
            }
            None => u64::MAX,
        };
        self.eliminate(nodes.min(4 * NODES_PER_TASK_TO_SHRINK * size));
        if nodes > NODES_PER_VERTEX_TO_RELAX * size && self.bound_by_cliques() {
            let nodes = nodes.min(SHORT_PROOF_NODES);
            self.search_remainder();
            while self.is_within_reach(self.wanted(), nodes)
                && self.attempt(Search::GraphRelaxation, nodes)
            {}
        }
    }

    /// Refutes one more than the witness has, if that is safely within the budget. First it tries
    /// whatever is cheap beside that proof.
    fn prove(&mut self) {
        if self.piece.network().is_some_and(shrink::is_clustered) {
            self.is_narrow = true;
            // Thin pieces are eliminated in milliseconds, and the bounds know regular bands.
            self.eliminate(16 * NODES_PER_TASK_TO_SHRINK * self.graph_piece().0.len() as u64);
            self.bound_thoroughly();
        }
        if self.is_hopeless(self.run.budget.left()) {
            self.search_with_full_effort();
            self.bound_thoroughly();
        }
        let (mut proof, mut has_had_trials) = (None::<Estimate>, false);
        while !self.is_settled() && !self.is_hopeless(self.run.budget.left()) {
            let (size, upper, left) = (self.wanted(), self.bounds.upper, self.run.budget.left());
            // A larger witness only shortens a proof, so a short one needs no new estimate.
            proof = proof.filter(|proof| proof.nodes <= GUESS_ERROR * SHORT_PROOF_NODES);
            proof = proof.or_else(|| self.estimate(size, safe_share(left)));
            let is_long = proof.is_none_or(|proof| proof.nodes > SHORT_PROOF_NODES);
            if is_long && self.wanted() == size && !std::mem::replace(&mut has_had_trials, true) {
                proof = self.run_trials(proof);
            }
            if proof.is_none() {
                self.search_with_full_effort();
            }
            let has_moved = match proof {
                _ if self.wanted() > size => true,
                Some(proof) => self.search_locally_before(proof) || self.run_proof(proof, size),
                None => self.bounds.upper < upper,
            };
            if !has_moved {
                return;
            }
            if let Some(proof) = &mut proof {
                proof.nodes = proof.nodes.unbounded_shr((self.wanted() - size) as u32);
            }
        }
    }

    /// Tries what a sample of a tree cannot foresee: that a bound meets the witness, that the piece
    /// is narrow, or that the general search comes upon a set which local search misses. Returns
    /// the best proof after that.
    fn run_trials(&mut self, mut proof: Option<Estimate>) -> Option<Estimate> {
        let left = self.run.budget.left();
        let share = |proof: Option<Estimate>| proof.map_or(left, |proof| proof.nodes) / TRIAL_PARTS;
        self.bound_thoroughly();
        if proof.is_none() {
            self.try_general_search(SHORTEST_ATTEMPT_NODES);
        }
        let (search, piece) = (Search::GraphRelaxation, self.graph_piece().0);
        let parts = if self.is_narrow { NARROW_TRIALS } else { 1 };
        if piece.graph_cliques.get().is_none()
            && share(proof) * parts > search.sampling_nodes(piece)
            && self.bound_by_cliques()
        {
            self.search_remainder();
            let cap = proof.map_or(safe_share(left), |proof| proof.nodes);
            if !self.is_featureless() && self.is_within_reach(self.wanted(), cap) {
                proof = self.sample(search, self.wanted(), cap).or(proof);
            }
        }
        self.eliminate(share(proof) * parts);
        if proof.is_none() {
            self.search_with_full_effort();
            self.try_general_search(share(proof).min(MOST_TRIAL_NODES));
        }
        proof
    }

    /// A graph may hide a large set that makes its tree small, and that only a search finds.
    fn try_general_search(&mut self, limit: u64) {
        for order in [Order::Cliques, Order::Degree] {
            while self.piece.network().is_none() && self.attempt(Search::General(order), limit) {}
        }
    }

    fn bound_thoroughly(&mut self) {
        if let Some(network) = self.piece.network()
            && !self.is_settled()
            && !std::mem::replace(&mut self.has_thorough_bound, true)
        {
            let (simd, monitor) = (self.run.settings.simd, self.run.monitor);
            let lower = self.wanted() - 1;
            let inputs = || ("bounds", self.piece.fingerprint(), lower);
            let (upper, method) = remember(monitor, inputs, || {
                upper::thorough(network, lower, simd, monitor)
            });
            self.prove_upper(upper, method);
        }
    }

    fn search_with_full_effort(&mut self) {
        self.search_locally(self.run.settings.effort);
    }

    /// Refutes sizes above the capacity, which is far cheaper than a proof. The first refutation
    /// is a short one, so that a misjudged later one cannot leave the budget spent for nothing.
    fn lower_upper_bound(&mut self) {
        if self.is_hopeless(REALISTIC_NODES) {
            return;
        }
        let first_upper = self.bounds.upper;
        for parts in std::iter::once(GUESS_ERROR).chain(std::iter::repeat(1)) {
            match self.lowest_refutation(first_upper, self.run.budget.left() / parts) {
                Some((size, step))
                    if self.decide(step, size, step.nodes.saturating_mul(GUESS_ERROR)) => {}
                None if parts > 1 => {}
                _ => return,
            }
        }
    }

    /// Finds the budget that would close the bracket or, failing that, halve it.
    fn advise_budget(&mut self) {
        let [lower, upper] = [self.wanted() - 1, self.bounds.upper];
        let advice = |size: usize, cap: u64| {
            // Without a budget, not even a sample of a tree is searched.
            let step = match self.best_guess(size) {
                Some(guess) if self.run.settings.budget == 0 => Some(guess),
                _ => self.estimate(size, cap),
            };
            let nodes = step.filter(|step| step.nodes <= cap)?.nodes;
            Some(nodes.saturating_mul(2 * REALISTIC_NODES / cap))
        };
        if !self.is_hopeless(REALISTIC_NODES) {
            let half = (upper - lower).div_ceil(2);
            self.bounds.nodes_wanted =
                advice(lower + 1, safe_share(REALISTIC_NODES)).or_else(|| {
                    advice(
                        upper + 1 - half,
                        worthwhile(REALISTIC_NODES, half, [lower, upper]),
                    )
                });
        }
    }

    fn is_settled(&self) -> bool {
        self.bounds.witness.len() == self.bounds.upper || self.run.monitor.is_cancelled()
    }

    /// The size that would raise the lower bound.
    fn wanted(&self) -> usize {
        self.bounds.witness.len() + 1
    }

    /// Whether `nodes` might take a search from the upper bound down to `size`. Each step
    /// multiplies a tree by three or more, unless the search's own bound is far better.
    fn is_within_reach(&self, size: usize, nodes: u64) -> bool {
        self.bounds.upper <= size + 3 * (nodes >> 8).max(1).ilog2() as usize / 5
    }

    /// Whether a network is so far beyond `nodes` that not even a sample of a tree is worth its time.
    fn is_hopeless(&self, nodes: u64) -> bool {
        let is_vast =
            |network| Search::TwoMask.guess(Shape::of(network), self.wanted()) >> 16 > nodes;
        let has_hope = self.is_narrow && self.piece.len() <= Graph::MAX_VERTICES
            || self.is_within_reach(self.wanted(), nodes)
            || Search::ShortSide.fits(self.piece);
        nodes == 0 || !has_hope && self.piece.network().is_some_and(is_vast)
    }

    fn prove_upper(&mut self, upper: usize, method: UpperMethod) {
        if upper < self.bounds.upper {
            (self.bounds.upper, self.bounds.method) = (upper, method);
        }
    }

    fn raise_lower(&mut self, witness: Members) {
        if witness.len() >= self.wanted() {
            self.bounds.witness = witness;
        }
    }

    fn settle(&mut self, largest: Members, method: UpperMethod) {
        self.prove_upper(largest.len(), method);
        self.raise_lower(largest);
    }

    /// What the searches of graphs work on, and how much smaller its largest set is.
    fn graph_piece(&self) -> (&Piece<'_>, usize) {
        match &self.remainder {
            Some(remainder) => (&remainder.piece, remainder.gain()),
            None => (self.piece, 0),
        }
    }

    /// A set of [`Schedule::graph_piece`] as one of the piece itself.
    fn lift(&self, members: Members) -> Members {
        match &self.remainder {
            Some(remainder) => remainder.lift(&members).into(),
            None => members,
        }
    }

    fn eliminate(&mut self, nodes: u64) {
        let (piece, monitor) = (self.graph_piece().0, self.run.monitor);
        let nodes = nodes.min(self.run.budget.left() / ATTEMPT_PARTS);
        if self.is_settled() || nodes < NODES_PER_TASK_TO_SHRINK * piece.len() as u64 {
            return;
        }
        let limit = nodes.saturating_mul(WORK_PER_NODE);
        let inputs = || ("elimination", piece.fingerprint(), limit);
        let (largest, work) = remember(monitor, inputs, || {
            let shrinker = match piece.network() {
                Some(network) => Shrinker::of_network(network, limit, monitor),
                None => Shrinker::of_graph(piece.graph(), monitor),
            };
            shrinker.map_or((None, 0), |shrinker| shrinker.eliminate(limit))
        });
        self.run.budget.charge(work / WORK_PER_NODE);
        if let Some(largest) = largest {
            self.settle(self.lift(largest.into()), UpperMethod::Elimination);
        }
    }

    /// Takes both bounds from the root of the graph's relaxation, if that search is allowed.
    fn bound_by_cliques(&mut self) -> bool {
        if self.is_settled() || !self.allows(Search::GraphRelaxation) {
            return false;
        }
        let (piece, gain) = self.graph_piece();
        let cliques = piece.cliques(self.run.monitor);
        let (upper, rounded) = (gain + cliques.bound(), cliques.rounded(piece.graph()));
        self.prove_upper(upper, UpperMethod::CliqueCover);
        self.raise_lower(self.lift(rounded.into()));
        true
    }
}
