//! Runs SLURM's commands.

use super::directive::Directive;
use super::{Options, SlurmError};
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

/// Variables that would hide jobs from `squeue`, or bend a submitted job to the shape of the job
/// that submits it.
const INHERITED: [&str; 15] = [
    "SQUEUE_",
    "SCANCEL_",
    "SBATCH_ARRAY_INX",
    "SBATCH_WAIT",
    "SLURM_ARRAY_",
    "SLURM_CPU_BIND",
    "SLURM_CPUS_PER_TASK",
    "SLURM_DISTRIBUTION",
    "SLURM_MEM_",
    "SLURM_NPROCS",
    "SLURM_NTASKS",
    "SLURM_PTY_",
    "SLURM_STEP",
    "SLURM_TRES_PER_TASK",
    "SRUN_CPUS_PER_TASK",
];

/// The cluster that a job is meant for.
#[derive(Clone, Debug)]
pub struct Cluster {
    name: Option<String>,
}

impl Cluster {
    pub fn of(options: &Options) -> Cluster {
        let for_sbatch = || std::env::var("SBATCH_CLUSTERS").ok();
        Cluster {
            name: options.clusters.clone().or_else(for_sbatch),
        }
    }

    /// Runs one of SLURM's commands on this cluster, and returns its standard output.
    pub fn run(
        &self,
        program: &'static str,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<String, SlurmError> {
        let mut command = Command::new(program);
        command.args(self.name.iter().map(|name| format!("--clusters={name}")));
        for (variable, _) in std::env::vars_os() {
            let text = variable.to_string_lossy();
            if INHERITED.iter().any(|start| text.starts_with(start)) {
                command.env_remove(&variable);
            }
        }
        command.args(arguments).stdin(Stdio::null());
        tracing::debug!("running {program} {:?}", command.get_args());
        let output = (command.output()).map_err(|cause| SlurmError::NoSlurm { program, cause })?;
        let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
        if !output.status.success() {
            return Err(SlurmError::Refused { program, message });
        }
        if !message.is_empty() {
            tracing::warn!("{message}");
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// The most tasks that the site allows in an array.
    pub fn array_limit(&self) -> u32 {
        let config = self.run("scontrol", ["show", "config"]);
        array_limit(&config.unwrap_or_default())
    }

    /// Submits the script at `path`, and returns the job's id.
    ///
    /// Its `directives` go on the command line as well, where `SBATCH_` variables cannot override them.
    pub fn submit(&self, path: &Path, directives: &[Directive]) -> Result<u64, SlurmError> {
        let words = directives.iter().map(Directive::word);
        let last = ["--parsable".into(), path.display().to_string()];
        let reply = self.run("sbatch", words.chain(last))?;
        // The line is `ID` or `ID;CLUSTER`, and a site's wrapper may print others around it.
        let id = |line: &str| line.split(';').next()?.trim().parse().ok();
        let refused = || SlurmError::Refused {
            program: "sbatch",
            message: format!("it gave no job id, but `{}`", reply.trim()),
        };
        reply.lines().rev().find_map(id).ok_or_else(refused)
    }
}

fn array_limit(config: &str) -> u32 {
    const SLURMS_DEFAULT: u32 = 1001;
    let setting = |name: &str| {
        let value = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        value.split([',', '\n']).next()?.trim().parse::<u32>().ok()
    };
    let size = setting("MaxArraySize").unwrap_or(SLURMS_DEFAULT);
    size.min(setting("max_array_tasks").unwrap_or(size)).max(1)
}

#[test]
fn the_array_limit_is_the_tighter_of_the_sites_two() {
    assert_eq!(array_limit(""), 1001);
    assert_eq!(
        array_limit("MaxArraySize     = 40001\nMaxJobCount = 9"),
        40_001
    );
    let both = "MaxArraySize = 40001\nSchedulerParameters = defer,max_array_tasks=500,bf_continue";
    assert_eq!(array_limit(both), 500);
}
