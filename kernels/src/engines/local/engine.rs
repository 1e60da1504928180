//! Local search as an engine: one long search that the effort pays for, and beside a long proof
//! many short ones that the budget pays for.

use super::swaps;
use crate::driver::remember;
use crate::engines::deep;
use crate::scheduler::bounds::Bounds;
use crate::scheduler::engine::{Engine, Outlook};
use crate::scheduler::run::Run;
use crate::scheduler::solve::Role;
use crate::{EngineName, Members, Shape};
use rayon::prelude::*;

/// The length of each short search.
const CHAIN_SWEEPS: u32 = 128;

/// The length of a walk on a graph that is only to tidy a set.
const BRIEF_SWEEPS: u32 = 16;

/// Together, all the searches may take this many times the effort.
pub(crate) const MOST_EFFORTS: u32 = 8;

pub(crate) struct LocalSearch {
    /// Where the long walk on a graph starts.
    first: Vec<usize>,
    /// The length of the longest search so far.
    sweeps: u32,
    effort: u32,
    chains: u32,
    /// The budget nodes that take as long as one sweep.
    sweep_nodes: u64,
}

/// A network is annealed from nothing, and a graph is walked from `start`.
fn search(bounds: &Bounds, start: &[usize], chain: u32, sweeps: u32, run: &Run) -> Members {
    let (piece, upper, monitor) = (&bounds.piece, bounds.upper, run.monitor);
    let inputs = || ("local", piece.fingerprint(), start, chain, sweeps, upper);
    remember(monitor, inputs, || match (piece.network(), piece.deep()) {
        (Some(network), _) => super::restart(network, chain, sweeps, upper, monitor).into(),
        (_, Some(network)) => deep::anneal(network, chain, sweeps, upper, monitor).into(),
        _ => {
            let simd = run.settings.simd;
            swaps::walk(piece.graph(), start, chain, sweeps, upper, simd, monitor).into()
        }
    })
}

fn effort(run: &Run) -> u32 {
    run.settings.effort * u32::from(run.settings.allows(EngineName::Local))
}

/// Walks briefly from a set of a graph that is seldom far from the best, and offers the result.
pub(crate) fn polish(start: Vec<usize>, bounds: &mut Bounds, run: &Run) {
    bounds.raise_lower(search(
        bounds,
        &start,
        1,
        BRIEF_SWEEPS.min(effort(run)),
        run,
    ));
}

impl LocalSearch {
    /// Finds a first witness, which even no effort does.
    pub fn start(bounds: &mut Bounds, role: Role, run: &Run) -> LocalSearch {
        let (effort, size) = (effort(run), bounds.piece.len() as u64);
        let (sweeps, sweep_nodes) = match (bounds.piece.network(), bounds.piece.deep()) {
            (Some(network), _) => (1, Shape::of(network).sweep_nodes()),
            (_, Some(network)) => (1, deep::sweep_nodes(network)),
            // A move flips a few vertices, each of which visits its row.
            _ => (BRIEF_SWEEPS, size * (3 + size / 512)),
        };
        let sweeps = effort.min(sweeps) * u32::from(role == Role::Whole);
        bounds.witness = search(bounds, &[], 0, sweeps, run);
        LocalSearch {
            first: Self::start_of(bounds),
            // The effort pays only for the pieces of the problem itself.
            sweeps: if role == Role::Whole { sweeps } else { effort },
            effort,
            chains: 0,
            sweep_nodes,
        }
    }

    fn start_of(bounds: &Bounds) -> Vec<usize> {
        match bounds.piece.network().is_some() || bounds.piece.deep().is_some() {
            true => Vec::new(),
            false => bounds.piece.vertices(&bounds.witness),
        }
    }

    fn chains_left(&self) -> u32 {
        self.effort.saturating_mul(MOST_EFFORTS - 1) / CHAIN_SWEEPS - self.chains
    }

    fn chain_nodes(&self) -> u64 {
        self.sweep_nodes * u64::from(CHAIN_SWEEPS)
    }
}

impl<'a> Engine<Bounds<'a>> for LocalSearch {
    fn name(&self) -> EngineName {
        EngineName::Local
    }

    fn outlook(&mut self, _: &Bounds) -> Option<Outlook> {
        let is_due = self.sweeps == self.effort && self.chains_left() > 0;
        is_due.then(|| Outlook::helping(self.chain_nodes()))
    }

    /// Short searches share out over threads, and stop at a gain, which shortens the proof.
    fn step(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) {
        let affordable = nodes.min(run.budget.left()) / self.chain_nodes();
        let mut count = affordable.min(self.chains_left().into()) as u32;
        let (start, size, shared) = (Self::start_of(bounds), bounds.witness.len(), &*run);
        let gain = (1..=count).into_par_iter().find_map_first(|nth| {
            let found = search(bounds, &start, self.chains + nth, CHAIN_SWEEPS, shared);
            (found.len() > size).then_some((nth, found))
        });
        if let Some(gain) = gain {
            (count, bounds.witness) = gain;
        }
        self.chains += count;
        run.budget.charge(u64::from(count) * self.chain_nodes());
    }

    /// Annealing cannot pause, so it starts again with at least twice the sweeps.
    fn spend_effort(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) -> bool {
        let sweeps = (nodes / self.sweep_nodes).min(self.effort.into()) as u32;
        let is_due =
            sweeps > self.sweeps && sweeps >= self.effort.min(self.sweeps.saturating_mul(2));
        if is_due {
            self.sweeps = sweeps;
            let search = |sweeps| search(bounds, &self.first, 0, sweeps, run);
            let (found, seconds) = match run.skipped {
                Some(_) => {
                    crate::scheduler::forecast::price_sweeps(sweeps, bounds.piece.len(), search)
                }
                None => (search(sweeps), 0.0),
            };
            run.skipped
                .iter_mut()
                .for_each(|skipped| skipped.local += seconds);
            bounds.raise_lower(found);
        }
        is_due
    }
}
