//! Ranks the changes to one task by how much they raise capacity.

mod search;

use super::{NamedTask, Stage};
use crate::labels::LabelledNetwork;
use serde::Serialize;
use std::cmp::Reverse;
use stroop_kernels::{Monitor, Network, Settings, Task, connected_pieces};

/// All the searches together may spend this many budgets.
const BUDGETS: u64 = 16;

/// What is done to a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    /// The task moves to a new copy of its input, which feeds nothing else.
    CopyInput,
    /// The task is taken out of the network.
    Remove,
}

/// One change, and what it does.
#[derive(Clone, Copy, Serialize)]
pub struct Change<'a> {
    /// What is done.
    pub change: Edit,
    /// The task to which it is done.
    pub task: NamedTask<'a>,
    /// The change in capacity, which is −1, 0 or 1, if it is proved.
    pub gain: Option<i8>,
    /// A proved lower bound on the gain.
    pub gain_lower: i8,
    /// A proved upper bound on the gain.
    pub gain_upper: i8,
    /// The capacity afterwards, if it is proved.
    pub capacity: Option<usize>,
    /// The pairs of remaining tasks that interfered before, and no longer do.
    pub pairs_freed: u64,
}

/// Both changes to every task, by gain and then by pairs freed, or `None` if cancelled.
pub(super) fn rank<'a>(
    labelled: &'a LabelledNetwork,
    capacity: Option<usize>,
    settings: &Settings,
    monitor: &Monitor,
) -> Option<Vec<Change<'a>>> {
    let network = &labelled.network;
    let stage = Stage::new("trying changes", 2 * network.task_count(), monitor);
    let mut nodes_left = settings.budget.saturating_mul(BUDGETS);
    let mut changes = Vec::with_capacity(2 * network.task_count());
    // A change affects one piece, so only that is solved again.
    for (piece, tasks) in connected_pieces(network) {
        let freed = pairs_freed(&piece, monitor)?;
        let gains = search::gains(&piece, &freed, settings, &mut nodes_left, &stage)?;
        for ((task, gains), freed) in tasks.into_iter().zip(gains).zip(freed) {
            for change in [Edit::CopyInput, Edit::Remove] {
                let [gain_lower, gain_upper] = gains[change as usize];
                let gain = (gain_lower == gain_upper).then_some(gain_lower);
                changes.push(Change {
                    change,
                    task: NamedTask(labelled, task),
                    gain,
                    gain_lower,
                    gain_upper,
                    capacity: capacity
                        .zip(gain)
                        .map(|(old, gain)| old.saturating_add_signed(gain.into())),
                    pairs_freed: freed[change as usize],
                });
            }
        }
    }
    changes.sort_by_key(|it| {
        (
            Reverse((it.gain_lower, it.gain_upper, it.pairs_freed)),
            it.task.1,
        )
    });
    Some(changes)
}

/// For each task (i, j), the pairs of tasks that each [`Edit`] frees. Both free (i, a) from (b, j),
/// unless b feeds a and so closes a 4-cycle. A copy also frees the task from those at i's other
/// outputs, with the same exception.
fn pairs_freed(network: &Network, monitor: &Monitor) -> Option<Vec<[u64; 2]>> {
    let sides = network.sides();
    let degree =
        |side: usize, component: u32| sides[side].neighbours(component as usize).len() as u64;
    // Cycles can be counted from either side, at the cost of the other's squared degrees.
    let squares = sides
        .each_ref()
        .map(|side| side.rows().map(|row| row.len().pow(2)).sum::<usize>());
    let side = usize::from(squares[0] < squares[1]);
    let (mut shared, mut cycles) = (vec![0; sides[side].len()], vec![0; network.task_count()]);
    for (row, own) in sides[side].rows().zip(0..) {
        if monitor.is_cancelled() {
            return None;
        }
        let peers = |partner: &u32| sides[1 - side].neighbours(*partner as usize);
        row.iter()
            .flat_map(peers)
            .for_each(|&peer| shared[peer as usize] += 1);
        for partner in row {
            let ends = [own, *partner];
            let task = Task {
                input: ends[side],
                output: ends[1 - side],
            };
            let others = peers(partner).iter().filter(|&&peer| peer != own);
            cycles[network.task_index(task).expect("it is a task")] =
                others.map(|&peer| shared[peer as usize] - 1u64).sum();
        }
        row.iter()
            .flat_map(peers)
            .for_each(|&peer| shared[peer as usize] = 0);
    }
    let reach = |row: &[u32]| row.iter().map(|&output| degree(1, output)).sum();
    let reach: Vec<u64> = sides[0].rows().map(reach).collect();
    let freed = |(Task { input, output }, cycles): (Task, u64)| {
        let linked = (degree(0, input) - 1) * (degree(1, output) - 1) - cycles;
        [
            linked + reach[input as usize] - degree(1, output) - cycles,
            linked,
        ]
    };
    Some(network.tasks().zip(cycles).map(freed).collect())
}
