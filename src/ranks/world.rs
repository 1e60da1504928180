//! All the calls to MPI.

use crate::fault::Fault;
use crate::resources::{Neighbours, proc_field};
use mpi::environment::Universe;
use mpi::ffi;
use mpi::topology::{Color, SimpleCommunicator};
use mpi::traits::*;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::MaybeUninit;
use std::time::{Duration, Instant};

/// Some or all of the ranks of a launch. Dropping it finalises MPI, which waits for every rank.
pub struct World {
    ranks: SimpleCommunicator,
    _finalises: Universe,
    /// The sends that are under way, with the bytes that MPI is reading. They outlive MPI.
    sending: Vec<(ffi::MPI_Request, Vec<u8>)>,
}

impl World {
    /// `None` if this build has no MPI, or if it has been started before.
    pub fn join() -> Option<World> {
        let (universe, _) = mpi::initialize_with_threading(mpi::Threading::Funneled)?;
        Some(World {
            ranks: universe.world(),
            sending: Vec::new(),
            _finalises: universe,
        })
    }

    /// The plugin of `srun --mpi` that this build's MPI understands.
    pub fn slurm_plugin() -> &'static str {
        match mpi::environment::library_version() {
            Ok(name) if !name.contains("Open MPI") => "pmi2",
            _ => "pmix",
        }
    }

    pub fn rank(&self) -> usize {
        self.ranks.rank() as usize
    }

    pub fn size(&self) -> usize {
        self.ranks.size() as usize
    }

    /// Every rank's `value`. All ranks must call it.
    pub fn gather(&self, value: u64) -> Vec<u64> {
        gather(&self.ranks, value)
    }

    /// How this rank shares its machine. All ranks must call it.
    pub fn neighbours(&self) -> Neighbours {
        let machine = self.ranks.split_shared(self.ranks.rank());
        let mut hasher = DefaultHasher::new();
        proc_field("/proc/self/status", "Cpus_allowed:").hash(&mut hasher);
        let binding = hasher.finish();
        let bindings = gather(&machine, binding);
        Neighbours {
            on_machine: bindings.len(),
            on_same_cores: bindings.iter().filter(|&&other| other == binding).count(),
            is_first: machine.rank() == 0,
        }
    }

    /// Keeps only the ranks that name the same `group`. All ranks must call it.
    pub fn narrow(&mut self, group: usize) {
        let ranks = self.ranks.split_by_color(Color::with_value(group as i32));
        self.ranks = ranks.expect("every rank is in a group");
    }

    /// Never waits for the receiver, so two ranks may send each other large messages.
    pub fn send(&mut self, rank: usize, bytes: Vec<u8>) {
        let length = bytes.len().try_into().expect("a message is under 2 GB");
        let (kind, ranks) = (u8::equivalent_datatype().as_raw(), self.ranks.as_raw());
        let mut request = MaybeUninit::uninit();
        // SAFETY: `sending` keeps the bytes, unchanged and in place, until the request completes.
        // MPI ends the job on an error, so the request has been written when the call returns.
        let request = unsafe {
            let start = bytes.as_ptr().cast();
            ffi::MPI_Isend(
                start,
                length,
                kind,
                rank as i32,
                0,
                ranks,
                request.as_mut_ptr(),
            );
            request.assume_init()
        };
        self.sending.push((request, bytes));
    }

    /// Moves the sends on, and returns whether any is still under way.
    pub fn is_sending(&mut self) -> bool {
        self.sending.retain_mut(|(request, _)| {
            let (mut is_complete, mut status) = (0, MaybeUninit::uninit());
            // SAFETY: the request is active, since it is dropped as soon as it completes.
            unsafe { ffi::MPI_Test(request, &mut is_complete, status.as_mut_ptr()) };
            is_complete == 0
        });
        !self.sending.is_empty()
    }

    /// A message that has arrived, and its sender.
    pub fn poll(&self) -> Option<(usize, Vec<u8>)> {
        // A probe that finds nothing lets MPI take in new messages, which only the next one sees.
        let probe = || self.ranks.any_process().immediate_matched_probe();
        let (bytes, status) = probe().or_else(probe)?.matched_receive_vec::<u8>();
        Some((status.source_rank() as usize, bytes))
    }

    /// Ends every rank at once.
    pub fn abort(&self, fault: Fault) -> ! {
        self.ranks.abort(fault as i32)
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if std::thread::panicking() {
            // The other ranks would wait for this one for ever.
            self.abort(Fault::Failed);
        }
        let start = Instant::now();
        while (self.poll().is_some() || self.is_sending())
            && start.elapsed() < Duration::from_secs(20)
        {
            std::thread::sleep(super::POLL);
        }
    }
}

fn gather(ranks: &SimpleCommunicator, value: u64) -> Vec<u64> {
    let mut values = vec![0; ranks.size() as usize];
    ranks.all_gather_into(&value, &mut values[..]);
    values
}
