//! The schedule's use of the exact searches: choosing one, and running it.

use super::{ATTEMPT_PARTS, MAX_REMAINDER, Schedule, TRIAL_PARTS, safe_share, worthwhile};
use crate::Kernel;
use crate::driver::{Budget, Outcome, remember};
use crate::solve::cost::Shape;
use crate::solve::piece::Piece;
use crate::solve::search::{Query, Search};
use std::borrow::Cow;

/// A search, and the budget nodes that it is expected to take.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub search: Search,
    pub nodes: u64,
}

impl Schedule<'_, '_> {
    /// What `search` works on, and how much smaller its largest set is than the piece's.
    fn piece_for(&self, search: Search) -> (&Piece<'_>, usize) {
        if search.takes_graphs() {
            self.graph_piece()
        } else {
            (self.piece, 0)
        }
    }

    fn has_only_graphs(&self) -> bool {
        self.piece.network().is_none() || self.run.settings.kernel == Kernel::Graph
    }

    pub(super) fn allows(&self, search: Search) -> bool {
        let piece = self.piece_for(search).0;
        search.fits(piece)
            && match self.has_only_graphs() {
                true => search.takes_graphs(),
                false if search.takes_graphs() && piece.len() > MAX_REMAINDER => false,
                false => search.belongs_to(self.run.settings.kernel),
            }
    }

    /// The searches that can be sampled on this piece, with a guess from a network's shape.
    fn guesses(&self, size: usize) -> impl Iterator<Item = Estimate> {
        let shape = self.piece.network().map(Shape::of);
        let allowed = Search::SAMPLED
            .into_iter()
            .filter(|&search| self.allows(search));
        allowed.map(move |search| Estimate {
            search,
            nodes: shape.map_or(u64::MAX, |shape| search.guess(shape, size)),
        })
    }

    pub(super) fn best_guess(&self, size: usize) -> Option<Estimate> {
        let guesses = self
            .guesses(size)
            .filter(|guess| !guess.search.takes_graphs());
        guesses.min_by_key(|guess| guess.nodes)
    }

    /// Whether the piece is a network with nothing to shrink and no clusters. The guesses were fitted
    /// to such networks, and there they beat a sample of a relaxation's tree, which is so narrow that
    /// it can be a thousand times too low.
    pub(super) fn is_featureless(&self) -> bool {
        !self.has_only_graphs() && self.remainder.is_none() && !self.is_narrow
    }

    /// Runs a `proof`. The lowest of several estimates tends to be one that is too low, so a search
    /// that was not the likeliest must win in a part of the time that the likeliest would take.
    pub(super) fn run_proof(&mut self, proof: Estimate, size: usize) -> bool {
        let left = self.run.budget.left();
        let rival = (self.best_guess(size))
            .filter(|likeliest| likeliest.search != proof.search)
            .and_then(|likeliest| self.sample(likeliest.search, size, safe_share(left)));
        match rival {
            Some(rival) => {
                self.decide(proof, size, rival.nodes / ATTEMPT_PARTS)
                    || self.decide(rival, size, left)
            }
            None => self.decide(proof, size, left),
        }
    }

    /// The best search to refute `size`, from samples of the trees, if it takes at most `limit`.
    ///
    /// The likeliest search is sampled first. Any other is sampled if that is cheap beside the best
    /// so far.
    pub(super) fn estimate(&self, size: usize, limit: u64) -> Option<Estimate> {
        let has_cliques = self.graph_piece().0.graph_cliques.get().is_some();
        let is_near = self.is_within_reach(size, limit);
        let mut guesses: Vec<Estimate> = self.guesses(size).collect();
        let likeliest = self.best_guess(size).map(|guess| guess.search);
        guesses.retain(|guess| match guess.search {
            Search::Relaxation | Search::GraphRelaxation
                if self.is_featureless() && Some(guess.search) != likeliest =>
            {
                false
            }
            Search::GraphRelaxation => has_cliques && is_near,
            search => is_near || search.is_sampled_at_once() || self.has_only_graphs(),
        });
        guesses.sort_by_key(|guess| (guess.search != Search::GraphRelaxation, guess.nodes));
        let mut best: Option<Estimate> = None;
        for (rank, Estimate { search, .. }) in guesses.into_iter().enumerate() {
            // One order of the general search can be a hundred times better than the other.
            let is_due = rank == 0
                || self.has_only_graphs()
                || best.is_none() && search.is_sampled_at_once();
            if is_due
                || search.sampling_nodes(self.piece_for(search).0)
                    <= best.map_or(limit, |best| best.nodes) / TRIAL_PARTS
            {
                let cap = best.map_or(limit, |best| best.nodes);
                best = self.sample(search, size, cap).or(best);
            }
        }
        best
    }

    pub(super) fn sample(&self, search: Search, size: usize, cap: u64) -> Option<Estimate> {
        let (simd, monitor) = (self.run.settings.simd, self.run.monitor);
        if self.is_settled() {
            return None;
        }
        let price = search.price(self.piece_for(search).0, monitor);
        let query = self.query(search, size, cap / price);
        let inputs = || ("estimate", query.fingerprint());
        let nodes = remember(monitor, inputs, || query.estimate(simd, monitor));
        let nodes = nodes.saturating_mul(price);
        (nodes <= cap).then_some(Estimate { search, nodes })
    }

    /// The lowest size whose refutation is worth its part of `nodes`, for a bracket that reached
    /// to `first_upper` before any refutation. It works downwards, since easy trees are the cheapest
    /// to sample, and stops at one that not even a few more gains would pay for.
    pub(super) fn lowest_refutation(
        &self,
        first_upper: usize,
        nodes: u64,
    ) -> Option<(usize, Estimate)> {
        let first = [self.wanted() - 1, first_upper];
        let (mut lowest, mut last) = (None, None::<Estimate>);
        let mut size = self.bounds.upper;
        while size >= self.wanted() && nodes > 0 {
            let gain = first_upper + 1 - size;
            let cap = worthwhile(nodes, gain + 3, first);
            let step = last.and_then(|last| self.sample(last.search, size, cap));
            let Some(step) = step.or_else(|| self.estimate(size, cap)) else {
                break;
            };
            if step.nodes <= worthwhile(nodes, gain, first) {
                lowest = Some((size, step));
            }
            // While trees are tiny, the next size that matters is far off.
            let room = (cap / step.nodes.max(1)).max(1).ilog2() as usize;
            let stride = (room / 4).min((size - self.wanted()) / 2).max(1);
            (size, last) = (size - stride, Some(step));
        }
        lowest
    }

    fn query(&self, search: Search, size: usize, limit: u64) -> Query<'_> {
        let (piece, gain) = self.piece_for(search);
        Query {
            search,
            // A piece has a vertex, so a smaller size would only find less.
            size: size.saturating_sub(gain).max(1),
            upper: self.bounds.upper - gain,
            limit,
            piece: Cow::Borrowed(piece),
        }
    }

    /// Looks for a larger witness, without an estimate. Returns whether either bound moved.
    pub(super) fn attempt(&mut self, search: Search, limit: u64) -> bool {
        let limit = limit.min(self.run.budget.left().div_ceil(ATTEMPT_PARTS));
        self.allows(search) && self.decide(Estimate { search, nodes: 0 }, self.wanted(), limit)
    }

    /// Raises the witness to `size` or lowers the bound below it, within `limit` budget nodes.
    /// Returns whether it did either.
    pub(super) fn decide(
        &mut self,
        Estimate { search, nodes }: Estimate,
        size: usize,
        limit: u64,
    ) -> bool {
        if self.is_settled() {
            return false;
        }
        let (simd, monitor) = (self.run.settings.simd, self.run.monitor);
        let (mut budget, price) = (
            self.run.budget,
            search.price(self.piece_for(search).0, monitor),
        );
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
            Outcome::Found(found) if search.finds_largest() => self.settle(found, search.method()),
            Outcome::Found(found) if search.takes_graphs() => self.raise_lower(self.lift(found)),
            Outcome::Found(found) => self.raise_lower(found),
            Outcome::Refuted => self.prove_upper(size - 1, search.method()),
            Outcome::Exhausted | Outcome::Cancelled => return false,
        }
        true
    }
}
