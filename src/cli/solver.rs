//! The solver flags that `sweep`, `plan` and `solve` share.

use super::Failure;
use crate::fault::Fault;
use crate::kernels::simd::Level;
use crate::kernels::{Kernel, Monitor, Settings};
use crate::resources::Resources;
use crate::sweep::{self, parse_count, parse_kernel};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Solver")]
pub struct SolverFlags {
    /// The most search nodes to spend on one network; beyond it you get bounds [default: 1e9]
    #[arg(long, value_name = "NODES", value_parser = parse_count::<u64>)]
    pub budget: Option<u64>,
    /// Sweeps of local search for the lower bound [default: 1000]
    #[arg(long, value_name = "SWEEPS", value_parser = parse_count::<u32>)]
    pub effort: Option<u32>,
    /// Search the `network` itself or its interference `graph`; `auto` takes the faster [default: auto]
    #[arg(long, value_name = "auto|network|graph", value_parser = parse_kernel)]
    pub kernel: Option<Kernel>,
    /// Threads to use; the results do not depend on it [default: the cores given to this process]
    #[arg(long, value_name = "T", value_parser = sweep::parse_threads)]
    pub threads: Option<usize>,
}

impl SolverFlags {
    /// The default settings, changed by these flags and by `STROOP_SIMD`.
    pub fn settings(&self) -> Result<Settings, Failure> {
        let default = Settings::default();
        Ok(Settings {
            budget: self.budget.unwrap_or(default.budget),
            effort: self.effort.unwrap_or(default.effort),
            kernel: self.kernel.unwrap_or(default.kernel),
            without: default.without,
            simd: simd_cap().map_err(Failure::usage)?,
        })
    }

    /// The threads to search on: call the kernels inside its `install`.
    pub fn pool(&self) -> Result<rayon::ThreadPool, Failure> {
        Ok(Resources::of_this_process(self.threads).pool()?)
    }
}

/// The highest instruction set that `STROOP_SIMD` allows.
pub fn simd_cap() -> Result<Level, String> {
    match std::env::var_os("STROOP_SIMD").filter(|name| !name.is_empty()) {
        None => Ok(Settings::default().simd),
        Some(name) => {
            (name.to_string_lossy().parse()).map_err(|cause| format!("STROOP_SIMD: {cause}"))
        }
    }
}

/// A flag that the signals to stop raise from now on, instead of ending the process. At their limits,
/// SLURM sends USR1 or TERM, and LSF and SGE send USR2 or XCPU.
pub fn monitor_signals() -> Result<Monitor, Failure> {
    let flag = Arc::new(AtomicBool::new(false));
    // With XFSZ handled, a write past `ulimit -f` fails with an error that can be reported.
    let stopping = [SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ];
    // Under `nohup`, the work is meant to outlast its terminal.
    let hang_up = Some(SIGHUP).filter(|&signal| !is_ignored(signal));
    for signal in stopping.into_iter().chain(hang_up) {
        signal_hook::flag::register(signal, flag.clone()).map_err(|cause| {
            Failure::new(Fault::Failed, format!("cannot handle signals: {cause}"))
        })?;
    }
    Ok(flag.into())
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only writes the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
