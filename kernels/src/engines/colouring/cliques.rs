//! Tasks that all interfere with one another need a round each.

use super::cores::Cores;
use crate::engines::general::cover;
use crate::engines::search::GENERAL_PRICE;
use crate::{EngineName, Monitor, Settings, solve_graph};

/// No larger clique fits the limit on pairs.
const MOST_NEIGHBOURS: usize = 1 << 14;

/// The looks at a neighbour that are allowed in any graph, beside two for each entry of its lists.
const LEAST_VISITS: u64 = 1 << 26;
const VISITS_PER_NODE: u64 = 16;

/// The budget and the effort for the neighbours of one task.
const NODES_PER_TASK: u64 = 1 << 10;
const SWEEPS_PER_TASK: u32 = 16;

/// A largest clique, or one of `enough` tasks, or the largest that is found in about linear time.
///
/// A clique lies among the neighbours of each of its tasks, and is an independent set of their
/// complement. The innermost tasks are tried first.
pub(super) fn largest(
    cores: &Cores,
    enough: usize,
    settings: &Settings,
    monitor: &Monitor,
) -> Vec<u32> {
    let (conflicts, quiet) = (cores.conflicts, monitor.unobserved());
    let settings = Settings {
        budget: NODES_PER_TASK,
        effort: SWEEPS_PER_TASK,
        without: [EngineName::Reduction, EngineName::Elimination]
            .into_iter()
            .collect(),
        simd: settings.simd,
        ..Settings::default()
    };
    let mut places = vec![u32::MAX; conflicts.task_count()];
    let mut is_tried = vec![false; conflicts.task_count()];
    let (mut best, mut visits) = (Vec::new(), 0);
    for &task in cores.core(0).iter().rev() {
        let is_late = visits > LEAST_VISITS + 2 * conflicts.size() || monitor.is_cancelled();
        if best.len() >= enough || !cores.holds(best.len(), task) || is_late {
            break;
        }
        is_tried[task as usize] = true;
        let is_open = |&other: &u32| !is_tried[other as usize] && cores.holds(best.len(), other);
        let open = conflicts.neighbours(task).iter().copied().filter(is_open);
        let members = Vec::from_iter(open.take(MOST_NEIGHBOURS));
        if members.len() < best.len() {
            continue;
        }
        let degree = |&other: &u32| conflicts.neighbours(other).len() as u64;
        visits += members.iter().map(degree).sum::<u64>();
        let apart = conflicts.graph_on(&members, &mut places).complement();
        if cover(&apart) >= best.len() {
            let found = solve_graph(&apart, &settings, &quiet);
            visits += (found.nodes + members.len() as u64) * GENERAL_PRICE * VISITS_PER_NODE;
            if found.lower() >= best.len() {
                best = Vec::from_iter(found.witness.iter().map(|&place| members[place]));
                best.push(task);
            }
        }
    }
    best
}
