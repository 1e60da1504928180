//! The bound by layers: independent paths are independent tasks in each layer, so a deep network's
//! capacity is at most the least of its layers'.

use crate::scheduler::bounds::Bounds;
use crate::scheduler::engine::{Engine, Outlook};
use crate::scheduler::parts::Parts;
use crate::scheduler::run::Run;
use crate::{EngineName, UpperMethod};

/// Preparing a layer takes about this many budget nodes for each edge.
const NODES_PER_EDGE: u64 = 4;

/// Empty until it has had its first effort.
#[derive(Default)]
pub(crate) struct Layers(Vec<Layer>);

struct Layer {
    /// The tasks that trimming took.
    taken: usize,
    pieces: Parts,
}

impl Layers {
    /// The layers that may have less capacity than the upper bound, the least promising last. Each
    /// comes with the total of its pieces that the witness already has.
    fn open(&mut self, bounds: &Bounds) -> impl Iterator<Item = (&mut Parts, usize)> {
        let (lower, upper) = (bounds.witness.len(), bounds.upper);
        let mut open = Vec::from_iter(self.0.iter_mut().filter_map(|Layer { taken, pieces }| {
            let own = *taken + pieces.lower();
            (own < upper).then(|| (own, pieces, lower.saturating_sub(*taken)))
        }));
        open.sort_by_key(|&(own, ..)| own);
        open.into_iter().map(|(_, pieces, floor)| (pieces, floor))
    }

    /// The layer whose turn it is, with its floor and its outlook.
    fn first(&mut self, bounds: &Bounds) -> Option<(&mut Parts, usize, Outlook)> {
        (self.open(bounds)).find_map(|(pieces, floor)| {
            let outlook = pieces.outlook(floor)?;
            Some((pieces, floor, outlook))
        })
    }

    fn report(&self, bounds: &mut Bounds) {
        for Layer { taken, pieces } in &self.0 {
            bounds.prove_upper(taken + pieces.upper(), UpperMethod::Layers);
        }
    }
}

impl<'a> Engine<Bounds<'a>> for Layers {
    fn name(&self) -> EngineName {
        EngineName::Layers
    }

    fn outlook(&mut self, bounds: &Bounds) -> Option<Outlook> {
        Some(self.first(bounds)?.2)
    }

    fn step(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) {
        if let Some((pieces, floor, _)) = self.first(bounds) {
            pieces.step(floor, nodes, run);
        }
        self.report(bounds);
    }

    fn spend_effort(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) -> bool {
        let piece = bounds.piece.clone();
        let network = piece.deep().expect("the piece is a deep network");
        let is_due = self.0.is_empty() && nodes >= NODES_PER_EDGE * network.edge_count() as u64;
        for layer in network.layers().iter().filter(|_| is_due) {
            let (taken, pieces) = Parts::of_network(layer, run);
            self.0.push(Layer { taken, pieces });
        }
        self.report(bounds);
        let share = nodes / network.layers().len() as u64;
        (self.open(bounds)).for_each(|(pieces, _)| pieces.spend_effort(share, run));
        self.report(bounds);
        true
    }

    /// A layer's proof need not close the bounds.
    fn advice(&mut self, _: &Bounds) -> Option<u64> {
        None
    }

    fn can_narrow(&self, _: &Bounds) -> bool {
        true
    }

    fn narrow(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) -> Option<u64> {
        // Which layer has the least witness rests on the steps, and so on the budget.
        let count = self.0.len() as u64;
        let mut wanted = None;
        for place in 0..self.0.len() {
            let Layer { taken, pieces } = &mut self.0[place];
            if *taken + pieces.lower() < bounds.upper {
                let floor = bounds.witness.len().saturating_sub(*taken);
                let own = pieces.narrow(floor, nodes / count, run);
                wanted = wanted.into_iter().chain(own).min();
                self.report(bounds);
            }
        }
        Some(wanted?.saturating_mul(count))
    }
}
