//! The cores and memory that this process may use.

use crate::fault::{Fault, Faulty};
use std::fs::read_to_string;
use std::path::Path;

/// Searches recurse once per chosen component.
const STACK_BYTES: usize = 16 << 20;

/// How a process shares its machine with the other ranks of its job.
#[derive(Clone, Copy, Debug)]
pub struct Neighbours {
    /// The ranks on this machine, this one included.
    pub on_machine: usize,
    /// Those of them that may run on the same cores as this one.
    pub on_same_cores: usize,
    /// Whether this is the first rank on the machine, which speaks for all of them.
    pub is_first: bool,
}

impl Neighbours {
    /// A process on its own.
    pub const NONE: Neighbours = Neighbours {
        on_machine: 1,
        on_same_cores: 1,
        is_first: true,
    };

    /// This process's share of the cores that it can run on.
    fn usable_cores(self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        (cores / self.on_same_cores).max(1)
    }

    /// This process's share of the cores that SLURM allocated.
    fn allocated_cores(self) -> Option<usize> {
        let share = variable("SLURM_CPUS_ON_NODE").map(|cores| cores / self.on_machine as u64);
        let limits = [share, variable("SLURM_CPUS_PER_TASK")]
            .into_iter()
            .flatten();
        Some(limits.min()?.max(1) as usize)
    }

    /// This process's share of the slots that SGE, LSF or PBS gave its job. They rarely bind a job
    /// to its cores. SGE and LSF count the slots on all machines, so this may be too many.
    fn slots(self) -> Option<usize> {
        let of_job = variable("NSLOTS").or(variable("LSB_DJOB_NUMPROC"));
        let share = of_job.map(|slots| slots / self.on_machine as u64);
        Some(share.or(variable("NCPUS"))?.max(1) as usize)
    }

    /// This process's share of the cores that `mpirun` could have given it.
    fn launcher_cores(self) -> Option<usize> {
        variable("OMPI_COMM_WORLD_SIZE").or(variable("PMI_SIZE"))?;
        let status = format!("/proc/{}/status", std::os::unix::process::parent_id());
        let mask = proc_field(&status, "Cpus_allowed:")?;
        let digits = mask.chars().filter_map(|digit| digit.to_digit(16));
        Some(digits.map(u32::count_ones).sum::<u32>() as usize / self.on_machine)
    }

    /// Says so if binding leaves a process fewer cores than were allocated, or than its `threads`.
    pub fn warn_of_missing_cores(self, threads: Option<usize>) {
        let usable = self.usable_cores();
        let expected = threads.or_else(|| self.allocated_cores().or(self.launcher_cores()));
        if let Some(expected) = expected.filter(|&expected| self.is_first && expected > usable) {
            let what = if threads.is_some() {
                "threads asked for"
            } else {
                "cores allocated to it"
            };
            tracing::warn!(
                "each process here has only {usable} of the cores, fewer than the {expected} {what}; \
                 under a launcher, pass --bind-to none to mpirun or --cpus-per-task to srun"
            );
        }
    }
}

/// The system would not start the threads.
#[derive(Debug, thiserror::Error)]
#[error("cannot start {threads} threads: {cause}")]
pub struct NoThreads {
    threads: usize,
    cause: rayon::ThreadPoolBuildError,
}

impl Faulty for NoThreads {
    fn fault(&self) -> Fault {
        Fault::Failed
    }
}

/// What one process may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    /// The threads that solve samples.
    pub threads: usize,
    /// The bytes that the samples being solved may take together.
    pub memory_bytes: u64,
}

impl Resources {
    /// What a process on its own was given, or else the `threads` that the user asked for.
    pub fn of_this_process(threads: Option<usize>) -> Resources {
        Resources::among(Neighbours::NONE, threads)
    }

    /// This process's share of what its machine was given.
    pub fn among(neighbours: Neighbours, threads: Option<usize>) -> Resources {
        let allocated = neighbours.allocated_cores().or(neighbours.slots());
        let allocated = allocated.unwrap_or(usize::MAX);
        let shared_memory = machine_memory() / neighbours.on_machine as u64;
        Resources {
            threads: threads.unwrap_or(neighbours.usable_cores().min(allocated)),
            memory_bytes: shared_memory.min(address_space().unwrap_or(u64::MAX)),
        }
    }

    /// Starts the threads.
    pub fn pool(&self) -> Result<rayon::ThreadPool, NoThreads> {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(self.threads);
        (builder.stack_size(STACK_BYTES).build()).map_err(|cause| NoThreads {
            threads: self.threads,
            cause,
        })
    }
}

/// This thread's processor time, which a busy machine does not inflate.
pub fn thread_seconds() -> f64 {
    let mut now = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: `now` is a valid place for the call to write a `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut now) };
    now.tv_sec as f64 + now.tv_nsec as f64 * 1e-9
}

/// The number in an environment variable.
fn variable(name: &str) -> Option<u64> {
    std::env::var(name).ok()?.trim().parse().ok()
}

/// The rest of the line that starts with `label`, in one of Linux's files under /proc.
pub fn proc_field(file: &str, label: &str) -> Option<String> {
    let text = read_to_string(file).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    Some(rest.trim().to_owned())
}

/// The limit of `ulimit -v`, if there is one.
fn address_space() -> Option<u64> {
    let mut limit = libc::rlimit {
        rlim_cur: libc::RLIM_INFINITY,
        rlim_max: libc::RLIM_INFINITY,
    };
    // SAFETY: `limit` is a valid place for the call to write an `rlimit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    Some(limit.rlim_cur).filter(|&bytes| bytes != libc::RLIM_INFINITY)
}

/// The least of the limits that hold for all of the job's processes on this machine together.
fn machine_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // It gives 0 where it cannot tell.
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let by_core = variable("SLURM_MEM_PER_CPU").zip(variable("SLURM_CPUS_ON_NODE"));
    let allocated = variable("SLURM_MEM_PER_NODE")
        .or(by_core.map(|(megabytes, cores)| megabytes.saturating_mul(cores)))
        // SLURM writes 0 for all of the node's memory.
        .filter(|&megabytes| megabytes > 0)
        .map(|megabytes| megabytes.saturating_mul(1 << 20));
    let limits = [free, allocated, control_group_memory()];
    limits.into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// Only Linux has control groups.
fn control_group_memory() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let tightest = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| {
            let text = read_to_string(format!("{root}{}/{file}", group.display())).ok()?;
            text.trim().parse::<u64>().ok()
        };
        Path::new(group).ancestors().filter_map(limit).min()
    };
    groups.lines().filter_map(tightest).min()
}

#[test]
fn the_memory_of_this_machine_is_known() {
    let bytes = Resources::of_this_process(None).memory_bytes;
    assert!((1 << 20..1 << 50).contains(&bytes), "{bytes}");
}
