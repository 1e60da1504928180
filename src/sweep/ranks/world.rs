//! All the calls to MPI.

use crate::fault::Fault;
use crate::resources::Neighbours;
use crate::resources::proc_field;
use crate::sweep::SweepError;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The ranks of the job. Dropping it finalises MPI, which waits for all of them.
pub struct World {
    all: SimpleCommunicator,
    neighbours: Neighbours,
    _finalises: Universe,
}

impl World {
    pub fn join() -> Result<World, SweepError> {
        let (universe, _) = mpi::initialize_with_threading(mpi::Threading::Funneled)
            .ok_or_else(|| SweepError::Launcher("MPI has been started already".into()))?;
        let all = universe.world();
        Ok(World {
            neighbours: meet_neighbours(&all),
            all,
            _finalises: universe,
        })
    }

    pub fn rank(&self) -> usize {
        self.all.rank() as usize
    }

    pub fn size(&self) -> usize {
        self.all.size() as usize
    }

    pub fn neighbours(&self) -> Neighbours {
        self.neighbours
    }

    pub fn send(&self, rank: usize, message: &impl Serialize) {
        let bytes = postcard::to_stdvec(message).expect("every message can be serialised");
        self.all.process_at_rank(rank as i32).send(&bytes[..]);
    }

    /// A message that has arrived, and its sender.
    pub fn poll<Message: DeserializeOwned>(&self) -> Option<(usize, Message)> {
        // A probe that finds nothing lets MPI take in new messages, which only the next one sees.
        let probe = || self.all.any_process().immediate_matched_probe();
        let (bytes, status) = probe().or_else(probe)?.matched_receive_vec::<u8>();
        let message = postcard::from_bytes(&bytes).expect("every rank runs the same release");
        Some((status.source_rank() as usize, message))
    }

    /// Ends every rank at once.
    pub fn abort(&self, fault: Fault) -> ! {
        self.all.abort(fault as i32)
    }
}

impl Drop for World {
    /// The other ranks would wait for this one for ever.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.abort(Fault::Failed);
        }
    }
}

fn meet_neighbours(all: &SimpleCommunicator) -> Neighbours {
    let machine = all.split_shared(all.rank());
    let mut hasher = DefaultHasher::new();
    proc_field("/proc/self/status", "Cpus_allowed:").hash(&mut hasher);
    let binding = hasher.finish();
    let mut bindings = vec![0u64; machine.size() as usize];
    machine.all_gather_into(&binding, &mut bindings[..]);
    Neighbours {
        on_machine: bindings.len(),
        on_same_cores: bindings.iter().filter(|&&other| other == binding).count(),
        is_first: machine.rank() == 0,
    }
}
