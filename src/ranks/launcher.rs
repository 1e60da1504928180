//! Recognises a launcher by its environment. Starting MPI without one is slow, and can fail.

use std::ops::RangeInclusive;

/// Set by one or another launcher that offers MPI: PMIx, Hydra with or without `-pmi-port`, Open
/// MPI's `mpirun`, and Cray's PALS.
const RANK_VARIABLES: [&str; 5] = [
    "PMIX_RANK",
    "PMI_RANK",
    "PMI_ID",
    "OMPI_COMM_WORLD_RANK",
    "PALS_RANKID",
];

/// What a launcher says it started.
#[derive(Debug, PartialEq, Eq)]
pub struct Launch {
    /// The numbers of tasks that agree with what it says.
    pub tasks: RangeInclusive<usize>,
    pub has_mpi: bool,
    /// What tells it from other launches, as far as it says.
    pub name: String,
    /// What tells this task from the others: its number, or else its process.
    pub task: usize,
}

/// The launch of this process, unless it is on its own.
pub fn of_this_process() -> Option<Launch> {
    let has_terminal = || std::fs::File::open("/dev/tty").is_ok();
    detect(|name| std::env::var(name).ok(), has_terminal)
}

fn detect(
    variable: impl Fn(&str) -> Option<String>,
    has_terminal: impl Fn() -> bool,
) -> Option<Launch> {
    let count = |name: &str| variable(name)?.parse::<usize>().ok();
    // A command typed into `srun --pty bash` inherits the variables of a step that it is no task of.
    // The tasks of a step started from that shell inherit SLURM_PTY_PORT too, but not its terminal.
    let is_typed = variable("SLURM_PTY_PORT").is_some() && has_terminal();
    let is_hydra = variable("MPI_LOCALNRANKS").is_some();
    let pmi_count = count("PMI_SIZE").filter(|_| is_hydra || !is_typed);
    let own_count = count("OMPI_COMM_WORLD_SIZE").or(pmi_count);
    // Hydra starts its helpers with `srun`, so the step then counts machines and not ranks.
    let tasks = match (own_count, variable("PMI_ID")) {
        (Some(tasks), _) => Some(tasks),
        (None, Some(_)) => None,
        (None, None) if is_typed => return None,
        // SLURM_NTASKS and SLURM_PROCID are set in plain batch jobs too.
        (None, None) => count("SLURM_STEP_NUM_TASKS"),
    };
    let last_rank = RANK_VARIABLES.into_iter().filter_map(count).max();
    let tasks = match (tasks, last_rank) {
        (Some(1), _) | (None, None) => return None,
        (Some(tasks), _) => tasks..=tasks,
        (None, Some(rank)) => count("MPI_LOCALNRANKS").unwrap_or(0).max(rank + 1)..=usize::MAX,
    };
    let [job, step] = ["SLURM_JOB_ID", "SLURM_STEP_ID"].map(|name| count(name).unwrap_or(0));
    Some(Launch {
        tasks,
        has_mpi: last_rank.is_some(),
        name: format!("{job}.{step}"),
        task: (last_rank.or(count("SLURM_PROCID"))).unwrap_or(std::process::id() as usize),
    })
}

#[test]
fn only_a_launch_of_several_tasks_is_recognised() {
    const ANY: usize = usize::MAX;
    for (environment, expected) in [
        ("", None),
        ("SLURM_PROCID=0 SLURM_NTASKS=8", None),
        ("PMIX_RANK=0 SLURM_STEP_NUM_TASKS=1", None),
        ("PMIX_RANK=1 SLURM_STEP_NUM_TASKS=4", Some((4..=4, true))),
        ("SLURM_STEP_NUM_TASKS=4", Some((4..=4, false))),
        (
            "PMIX_RANK=1 OMPI_COMM_WORLD_SIZE=8 SLURM_STEP_NUM_TASKS=1",
            Some((8..=8, true)),
        ),
        ("PMI_RANK=1 PMI_SIZE=3", Some((3..=3, true))),
        ("PMIX_RANK=1", Some((2..=ANY, true))),
        // Typed into `srun --pty bash`, under either plugin.
        (
            "PMIX_RANK=0 SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1 terminal",
            None,
        ),
        ("PMI_RANK=0 PMI_SIZE=4 SLURM_PTY_PORT=1 terminal", None),
        // Started from there, by `srun` and by either `mpirun`.
        (
            "PMIX_RANK=0 SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1",
            Some((4..=4, true)),
        ),
        (
            "PMIX_RANK=0 OMPI_COMM_WORLD_SIZE=2 SLURM_PTY_PORT=1 terminal",
            Some((2..=2, true)),
        ),
        (
            "PMI_RANK=0 PMI_SIZE=2 MPI_LOCALNRANKS=2 SLURM_PTY_PORT=1 terminal",
            Some((2..=2, true)),
        ),
        (
            "PMI_PORT=a:1 PMI_ID=0 MPI_LOCALNRANKS=2 SLURM_STEP_NUM_TASKS=1",
            Some((2..=ANY, true)),
        ),
        ("PALS_RANKID=2 SLURM_STEP_NUM_TASKS=4", Some((4..=4, true))),
    ] {
        let variable = |name: &str| {
            let mut pairs = environment
                .split(' ')
                .filter_map(|pair| pair.split_once('='));
            pairs
                .find(|pair| pair.0 == name)
                .map(|pair| pair.1.to_owned())
        };
        let launch = detect(variable, || environment.ends_with("terminal"));
        let launch = launch.map(|launch| (launch.tasks, launch.has_mpi));
        assert_eq!(launch, expected, "{environment}");
    }
}
