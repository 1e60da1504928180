//! The schedule's use of local search.

use super::{Estimate, Schedule};
use crate::driver::remember;
use crate::solve::cost::Shape;
use crate::solve::piece::Members;
use crate::{UpperMethod, general, local};
use rayon::prelude::*;

/// The length of each short local search before a long proof.
const CHAIN_SWEEPS: u32 = 128;

/// The budget nodes of a proof that are worth one move of a walk on a graph beforehand.
const NODES_PER_MOVE: u64 = 96;

/// Before a long proof, local search may take this many times its usual effort.
pub(in crate::solve) const MOST_EFFORTS: u64 = 8;

impl Schedule<'_, '_> {
    /// A network is annealed. If it has a remainder, every other chain walks on that instead.
    fn local_search(&self, chain: u32, sweeps: u32) -> Members {
        let (upper, monitor) = (self.bounds.upper, self.run.monitor);
        if let Some(network) = self.piece.network()
            && (self.remainder.is_none() || chain.is_multiple_of(2))
        {
            let inputs = || ("annealing", self.piece.fingerprint(), chain, sweeps, upper);
            return remember(monitor, inputs, || {
                local::restart(network, chain, sweeps, upper, monitor)
            })
            .into();
        }
        let (piece, gain) = self.graph_piece();
        let start = match piece.graph_cliques.get() {
            _ if self.remainder.is_none() => piece.vertices(&self.bounds.witness),
            Some(cliques) => cliques.rounded(piece.graph()),
            None => Vec::new(),
        };
        let simd = self.run.settings.simd;
        let inputs = || {
            (
                "walk",
                piece.fingerprint(),
                &start,
                chain,
                sweeps,
                upper - gain,
            )
        };
        let walk = || {
            general::walk(
                piece.graph(),
                &start,
                chain,
                sweeps,
                upper - gain,
                simd,
                monitor,
            )
        };
        let found = remember(monitor, inputs, walk);
        self.lift(found.into())
    }

    /// Finds a first witness, which even no effort does.
    pub(super) fn search_first(&mut self, sweeps: u32) {
        self.sweeps = sweeps.min(self.run.settings.effort);
        self.bounds.witness = self.local_search(0, self.sweeps);
    }

    /// Walks briefly from the rounded relaxation of the remainder, which is seldom far from the best.
    pub(super) fn search_remainder(&mut self) {
        if !self.is_settled() {
            let sweeps = general::WARM_UP_SWEEPS.min(self.run.settings.effort);
            self.raise_lower(self.local_search(1, sweeps));
        }
    }

    pub(super) fn search_locally(&mut self, sweeps: u32) {
        if sweeps > self.sweeps && !self.is_settled() {
            self.sweeps = sweeps;
            let search = |sweeps| self.local_search(0, sweeps);
            self.raise_lower(match &self.run.prices {
                Some(prices) => prices.sweeps(sweeps, self.piece.len(), search),
                None => search(sweeps),
            });
        }
    }

    /// A better witness shortens a proof, so looking for one is worth a share of the proof's time.
    /// Returns whether it found one.
    pub(super) fn search_locally_before(&mut self, Estimate { search, nodes }: Estimate) -> bool {
        // A relaxation is far better at refuting than at finding.
        let share = if search.method() == UpperMethod::Relaxation {
            3
        } else {
            1
        };
        let walk_nodes = NODES_PER_MOVE * self.graph_piece().0.len() as u64;
        let sweep_nodes = match self.piece.network() {
            Some(network) if self.remainder.is_none() => Shape::of(network).sweep_nodes(),
            _ => walk_nodes,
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
}
