//! The fewest rounds in which every task can be done, in the user's own labels.

use crate::fault::{Fault, Faulty};
use crate::solve::{advice, bracket, write_bounds};
use crate::structure::{Structure, TooManyTasks, task_name};
use serde::Serialize;
use serde_json::Value;
use std::fmt;
use std::time::Instant;
use stroop_kernels::{Conflicts, Monitor, Settings, TooManyConflicts, colouring, witness};

/// The most tasks that are put into rounds.
const MAX_TASKS: usize = 10_000_000;

/// Says whether the tasks at these places are independent.
type Check<'a> = &'a dyn Fn(&[usize]) -> bool;

/// Why tasks cannot be put into rounds.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RoundsError {
    /// There are more than ten million.
    #[error(transparent)]
    Tasks(#[from] TooManyTasks),
    /// Too many pairs of them interfere.
    #[error(transparent)]
    Conflicts(#[from] TooManyConflicts),
    /// The monitor stopped the work before there was a schedule.
    #[error("interrupted before there was a schedule")]
    Cancelled,
}

impl Faulty for RoundsError {
    fn fault(&self) -> Fault {
        match self {
            RoundsError::Cancelled => Fault::Resumable,
            _ => Fault::Usage,
        }
    }
}

/// A checked schedule and a proved bound, with the keys of `stroop rounds --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rounds {
    /// No schedule has fewer rounds.
    pub lower: usize,
    /// The number of `rounds`.
    pub upper: usize,
    /// Whether the bounds meet.
    pub exact: bool,
    /// What proved `lower`.
    pub lower_method: &'static str,
    /// About how large a budget would narrow the bounds, where a realistic one would.
    pub budget_needed: Option<u64>,
    /// The search nodes spent.
    pub nodes: u64,
    /// The time that it took.
    pub seconds: f64,
    /// The tasks of each round, with the largest round first.
    pub rounds: Vec<Vec<Value>>,
    /// The search was stopped early.
    #[serde(skip)]
    pub cancelled: bool,
    #[serde(skip)]
    joint: &'static str,
}

impl Rounds {
    /// The tasks of each round, as people read them.
    pub fn names(&self) -> impl Iterator<Item = Vec<String>> {
        let names = |round: &Vec<Value>| {
            round
                .iter()
                .map(|task| task_name(task, self.joint))
                .collect()
        };
        self.rounds.iter().map(names)
    }
}

/// As in `3 (exact; lower bound by clique, 0 nodes, 0.000 s)`.
impl fmt::Display for Rounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_bounds(f, [&self.lower, &self.upper], self.exact, self.cancelled)?;
        let (method, nodes, seconds) = (self.lower_method, self.nodes, self.seconds);
        write!(f, "lower bound by {method}, {nodes} nodes, {seconds:.3} s")?;
        match self.exact || self.cancelled {
            true => write!(f, ")"),
            false => write!(f, "; {})", advice(self.budget_needed, "lower the upper")),
        }
    }
}

/// Refuses what is plainly past the limits, without listing any task.
pub fn check_size(structure: &Structure) -> Result<(), RoundsError> {
    structure.check_task_count(MAX_TASKS)?;
    // The tasks that share a component all interfere, and are fewest if they are spread evenly.
    let narrowest = structure.levels().iter().map(|level| level.1).min();
    let tasks = structure.task_count();
    let pairs = tasks * (tasks / narrowest.unwrap_or(1).max(1)).saturating_sub(1) / 2;
    Ok((pairs <= Conflicts::MAX_PAIRS)
        .then_some(())
        .ok_or(TooManyConflicts)?)
}

/// Puts every task into one of the fewest rounds of independent tasks, on the current rayon pool.
///
/// ```
/// use stroop_core::kernels::{Monitor, Network, Settings};
/// use stroop_core::{rounds::rounds, structure::Structure};
///
/// // Each of these six tasks can be paired with just one other.
/// let ring = Structure::Network(Network::from_rows(3, [[0, 1], [1, 2], [2, 0]])?.into());
/// let found = rounds(&ring, &Settings::default(), &Monitor::default())?;
/// assert_eq!((found.lower, found.upper), (3, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rounds(
    structure: &Structure,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Rounds, RoundsError> {
    let start = Instant::now();
    check_size(structure)?;
    let tasks = structure.tasks(MAX_TASKS)?;
    let pathways = structure.pathways(tasks.iter());
    let (conflicts, are_independent): (_, Check) = match (structure, &pathways) {
        (Structure::Graph(labelled), _) => (Conflicts::of_graph(&labelled.graph), &|round| {
            witness::check_vertices(&labelled.graph, round).is_ok()
        }),
        (_, pathways) => {
            let pathways = pathways.as_ref().expect("only a graph has none");
            (Conflicts::of_pathways(pathways, monitor), &move |round| {
                pathways.are_independent(round)
            })
        }
    };
    let conflicts = conflicts.map_err(|cause| match monitor.is_cancelled() {
        true => RoundsError::Cancelled,
        false => cause.into(),
    })?;
    let capacity = |settings: &Settings| {
        let ([_, upper], nodes) = bracket(structure, settings, monitor);
        (upper, nodes)
    };
    let found = colouring::solve(&conflicts, capacity, settings, monitor);
    let mut scheduled = found.rounds.concat();
    scheduled.sort_unstable();
    assert!(
        scheduled.into_iter().eq(0..tasks.len())
            && found.rounds.iter().all(|round| are_independent(round)),
        "a schedule has every task once, in rounds of independent tasks"
    );
    let seconds = start.elapsed().as_secs_f64();
    let named = |round: &Vec<usize>| {
        round
            .iter()
            .map(|&at| structure.task_json(&tasks[at]))
            .collect()
    };
    Ok(Rounds {
        lower: found.lower,
        upper: found.rounds.len(),
        exact: found.lower == found.rounds.len(),
        lower_method: found.lower_method,
        budget_needed: found.budget_needed,
        nodes: found.nodes,
        seconds,
        rounds: found.rounds.iter().map(named).collect(),
        cancelled: found.cancelled,
        joint: structure.joint(),
    })
}
