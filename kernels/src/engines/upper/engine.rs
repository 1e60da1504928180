//! The thorough bounds as an engine. They cannot pause, and take a few seconds at most.

use crate::EngineName;
use crate::driver::remember;
use crate::scheduler::bounds::Bounds;
use crate::scheduler::engine::Engine;
use crate::scheduler::run::Run;

/// They take about this many budget nodes for each task.
const NODES_PER_TASK: u64 = 32;

#[derive(Default)]
pub(crate) struct Thorough {
    is_done: bool,
}

impl<'a> Engine<Bounds<'a>> for Thorough {
    fn name(&self) -> EngineName {
        EngineName::Upper
    }

    fn spend_effort(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) -> bool {
        if self.is_done || nodes < NODES_PER_TASK * bounds.piece.len() as u64 {
            return false;
        }
        let network = bounds.piece.network().expect("the piece is a network");
        let lower = bounds.witness.len();
        let inputs = || ("bounds", bounds.piece.fingerprint(), lower);
        let thorough = || super::thorough(network, lower, run.settings.simd, run.monitor);
        let (upper, method) = remember(run.monitor, inputs, thorough);
        bounds.prove_upper(upper, method);
        self.is_done = true;
        true
    }
}
