//! Sorts the tasks of a launch into groups that were given the same work.

use super::claim::{Claim, Repeated};
use super::{Ranks, RanksError, World, launcher};
use crate::ensemble::SAMPLER_VERSION;
use crate::kernels::SOLVER_VERSION;
use crate::kernels::driver::fingerprint;
use crate::resources::Neighbours;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What one task of a launch was asked to do.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// Tasks share their work if this is the same.
    pub identity: u64,
    /// So many tasks may run without MPI, since each may have been given a part of its own. With
    /// `None`, the command does not show how many, so the tasks compare their work through files.
    pub parts: Option<usize>,
}

/// The identity of a rank that has no work, because it met an error.
const FAILED: u64 = 0;

impl Ranks {
    /// Joins the ranks that have the same `work`, if a launcher such as `mpirun` or `srun` started
    /// several. Call it once, on the main thread.
    ///
    /// A rank that could not make out its work gives `None`, and then no rank starts. The first
    /// such rank is left alone to report its error, and the others get `None`.
    pub fn join(work: impl FnOnce() -> Option<Work>) -> Result<Option<Ranks>, RanksError> {
        let Some(launch) = launcher::of_this_process() else {
            return Ok(Some(Ranks::alone()));
        };
        let work = work();
        let world = launch.has_mpi.then(World::join).flatten();
        let tasks = *launch.tasks.start();
        // A launcher of another MPI starts several copies of "rank 0 of 1".
        let mut world = match world {
            Some(world) if launch.tasks.contains(&world.size()) => world,
            _ if work.is_none_or(|work| work.parts.is_none_or(|parts| tasks <= parts)) => {
                let mut alone = Ranks::alone();
                if let Some(work) = work.filter(|work| work.parts.is_none()) {
                    let claim = Claim::stake(&launch, work.identity);
                    alone.claim = claim.map_err(|Repeated| RanksError::SameCommand(tasks))?;
                }
                tracing::info!(
                    "without MPI, each of the launcher's {tasks} tasks works on its own"
                );
                return Ok(Some(alone));
            }
            Some(world) => return Err(RanksError::Mismatched(tasks, world.size())),
            None if cfg!(feature = "mpi") => return Err(RanksError::NotOffered(tasks)),
            None => return Err(RanksError::NotBuilt(tasks)),
        };
        let releases = world.gather(fingerprint(&(SAMPLER_VERSION, SOLVER_VERSION)) as u64);
        if let Some(rank) = releases.iter().position(|&release| release != releases[0]) {
            return Err(RanksError::OtherRelease(rank));
        }
        let identities = world.gather(work.map_or(FAILED, |work| work.identity | 1));
        let first = |identity| identities.iter().position(|&other| other == identity);
        if let Some(rank) = first(FAILED) {
            return Ok((rank == world.rank()).then(Ranks::alone));
        }
        let (neighbours, groups) = (world.neighbours(), BTreeSet::from_iter(&identities).len());
        if groups > 1 {
            if world.rank() == 0 {
                tracing::info!(
                    "the ranks have {groups} different jobs, and each job runs on its own"
                );
            }
            world.narrow(first(identities[world.rank()]).expect("this rank has it"));
        }
        Ok(Some(Ranks::new(Some(world), neighbours)))
    }

    /// Joins the ranks that run this same command, in the same folder, on `files` with the same
    /// contents. A rank that reads from a pipe cannot tell, and stays on its own.
    pub fn join_same_command(files: &[PathBuf]) -> Result<Option<Ranks>, RanksError> {
        let is_pipe = |file: &PathBuf| {
            file == Path::new("-") || file.metadata().is_ok_and(|file| !file.is_file())
        };
        if files.iter().any(is_pipe) {
            return Ok(Some(Ranks::alone()));
        }
        Ranks::join(|| {
            let folder = std::env::current_dir().unwrap_or_default();
            let words = Vec::from_iter(std::env::args_os().skip(1).chain([folder.into()]));
            let contents = files
                .iter()
                .map(|file| fingerprint(&std::fs::read(file).ok()));
            Some(Work {
                identity: fingerprint(&(words, Vec::from_iter(contents))) as u64,
                parts: None,
            })
        })
    }

    /// A process on its own.
    pub fn alone() -> Ranks {
        Ranks::new(None, Neighbours::NONE)
    }
}
