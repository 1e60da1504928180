//! The fewest rounds in which every task can be done: a colouring of the interference graph, with a
//! colour for each round. docs/algorithms/rounds.md explains the bounds.

mod cliques;
mod cores;
mod engine;
mod search;
mod walk;

use crate::scheduler::engine::{Bracket, Kind};
use crate::scheduler::queue::bound_all;
use crate::scheduler::rounds::Schedule;
use crate::scheduler::run::Run;
use crate::{Conflicts, Monitor, Settings};
use cores::Cores;

/// The capacity gets one part in this many of the budget.
const CAPACITY_PARTS: u64 = 4;

/// A task without a colour has this one.
const NONE: u32 = u32::MAX;

/// Proved bounds on the fewest rounds: `lower ≤ fewest ≤ rounds.len()`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The tasks of each round in increasing order, with the largest round first.
    pub rounds: Vec<Vec<usize>>,
    /// No schedule has fewer rounds.
    pub lower: usize,
    /// What proved `lower`: `clique`, `capacity` or `colouring-search`.
    pub lower_method: &'static str,
    /// The search nodes charged to the budget.
    pub nodes: u64,
    /// About how large a budget would narrow the bounds, if they are apart and a realistic one would.
    pub budget_needed: Option<u64>,
    /// The solve was stopped early. Its bounds hold, but another run may not repeat them.
    pub cancelled: bool,
}

/// What is known of the fewest colours.
struct Bounds<'a> {
    cores: &'a Cores<'a>,
    /// Each task's colour, below `upper`.
    colours: Vec<u32>,
    upper: usize,
    lower: usize,
    method: &'static str,
}

impl Bounds<'_> {
    fn prove_lower(&mut self, lower: usize, method: &'static str) {
        if lower > self.lower {
            (self.lower, self.method) = (lower, method);
        }
    }

    fn offer(&mut self, colours: &[u32]) {
        if colour_count(colours) < self.upper {
            (self.upper, self.colours) = (colour_count(colours), colours.into());
        }
    }

    fn rounds(&self) -> Vec<Vec<usize>> {
        let mut rounds = vec![Vec::new(); self.upper];
        for (task, &colour) in self.colours.iter().enumerate() {
            rounds[colour as usize].push(task);
        }
        rounds.retain(|round| !round.is_empty());
        rounds.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        rounds
    }
}

impl Bracket for Bounds<'_> {
    fn is_settled(&self) -> bool {
        self.lower >= self.upper
    }

    fn kind(&self) -> Kind {
        Kind::Colouring
    }
}

fn colour_count(colours: &[u32]) -> usize {
    colours.iter().max().map_or(0, |&last| last as usize + 1)
}

/// Bounds the fewest rounds, on the current rayon pool. Under the settings that it is given,
/// `capacity` returns an upper bound on the tasks of one round, and the nodes that it spent.
///
/// ```
/// use stroop_kernels::{Conflicts, Graph, Monitor, Settings, colouring};
///
/// let mut pentagon = Graph::new(5)?;
/// (0..5).for_each(|vertex| pentagon.add_edge(vertex, (vertex + 1) % 5));
/// let conflicts = Conflicts::of_graph(&pentagon)?;
/// let found = colouring::solve(&conflicts, |_| (5, 0), &Settings::default(), &Monitor::default());
/// assert_eq!((found.lower, found.rounds.len()), (3, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(
    conflicts: &Conflicts,
    capacity: impl FnOnce(&Settings) -> (usize, u64),
    settings: &Settings,
    monitor: &Monitor,
) -> Solution {
    let (cores, tasks) = (&Cores::of(conflicts), conflicts.task_count());
    let mut colours = vec![NONE; tasks];
    cores.complete(&mut colours);
    let upper = colour_count(&colours);
    let clique = cliques::largest(cores, upper, settings, monitor);
    let mut schedule = Schedule::new(Bounds {
        cores,
        colours,
        upper,
        lower: clique.len(),
        method: "clique",
    });
    let share = Settings {
        budget: settings.budget / CAPACITY_PARTS,
        ..*settings
    };
    let rest = Settings {
        budget: settings.budget - share.budget,
        ..*settings
    };
    let (run, bounds, mut nodes) = (&mut Run::new(&rest, 1, monitor), &mut schedule.bounds, 0);
    // The capacity is at least the size of a round.
    if !bounds.is_settled() && tasks.div_ceil(bounds.rounds()[0].len()) > bounds.lower {
        let most;
        (most, nodes) = capacity(&share);
        bounds.prove_lower(tasks.div_ceil(most), "capacity");
    }
    schedule.add(Some(walk::Walk::new(&schedule.bounds, run)), run);
    schedule.add(Some(engine::ColouringSearch::new(cores, clique)), run);
    let (mut schedule, mut found) = (Some(schedule), None);
    let wanted = bound_all(|_| schedule.take(), run, |bounds| found = Some(bounds));
    let bounds = found.expect("the one piece is finished");
    let rounds = bounds.rounds();
    assert!(
        bounds.lower <= rounds.len(),
        "a proved bound is above a schedule"
    );
    let budget_needed = wanted.map(|nodes| run.budget_for(nodes.saturating_mul(2)));
    Solution {
        rounds,
        lower: bounds.lower,
        lower_method: bounds.method,
        nodes: nodes + run.nodes(),
        budget_needed,
        cancelled: monitor.is_cancelled(),
    }
}
