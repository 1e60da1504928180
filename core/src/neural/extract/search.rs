//! Finds the likeliest grouping of a layer's tasks, and the rivals that come nearest to it.
//!
//! The search starts from the cuts of two average-linkage trees, and then moves single tasks and
//! joins groups for as long as that lowers the cost. These only propose: the model decides.

use super::Similarity;
use super::model::{Fit, Model};
use super::tree::{Tree, by_first_use};
use crate::kernels::{Monitor, Progress};
use kodama::Method;
use std::collections::HashSet;

/// A grouping that costs this much more than the best has no probability worth counting.
const NEGLIGIBLE: f64 = 15.0;
/// Each source proposes as many groupings as make about this many pairs of tasks to fit, within limits.
const PAIRS: usize = 200_000;
const PROPOSALS: [usize; 2] = [2, 40];
const MOST_ROUNDS: usize = 30;

/// The groupings that were fitted.
pub struct Candidates {
    /// All tasks in one group.
    pub all: Fit,
    /// Each task in a group of its own.
    pub none: Fit,
    /// The others, with the likeliest first.
    pub grouped: Vec<Fit>,
    /// Whether the search ended because no change helped.
    pub is_settled: bool,
}

pub fn search(layer: &Similarity, model: &Model, monitor: &Monitor) -> Candidates {
    let tasks = layer.task_count();
    let most = (2 * PAIRS / (tasks * tasks)).clamp(PROPOSALS[0], PROPOSALS[1]);
    // A common pattern hides groups until the mean is taken away. But the mean of one dominant
    // group is its own pattern, which only the plain tree keeps.
    let trees = [
        Tree::new(tasks, Method::Average, layer.centred()),
        Tree::new(tasks, Method::Average, |a, b| layer.correlations[[a, b]]),
    ];
    let cuts = trees.iter().flat_map(|tree| tree.widest_cuts().take(most));
    let mut proposals: Vec<Vec<u32>> = cuts.collect();
    let extremes = [vec![0; tasks], (0..tasks as u32).collect()];
    let mut seen = HashSet::from(extremes.clone());
    let (mut grouped, mut least) = (Vec::<Fit>::new(), f64::INFINITY);
    let mut fit = |groups| {
        let fit = model.fit(groups, least + NEGLIGIBLE, monitor);
        least = least.min(fit.cost);
        fit
    };
    for round in 1..=MOST_ROUNDS {
        let (stage, count) = (
            format!("comparing groupings, round {round}"),
            proposals.len(),
        );
        for (done, groups) in proposals.drain(..).enumerate() {
            if seen.insert(groups.clone()) && !monitor.is_cancelled() {
                monitor.report(Progress {
                    stage: &stage,
                    fraction: done as f64 / count as f64,
                    count: Some((done as u64, count as u64)),
                });
                grouped.push(fit(groups));
            }
        }
        grouped.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        if let Some(best) = grouped.first().filter(|_| !monitor.is_cancelled()) {
            proposals = neighbours(model, best, most);
        }
        proposals.retain(|groups| !seen.contains(groups));
        if proposals.is_empty() {
            break;
        }
    }
    let [all, none] = extremes.map(fit);
    Candidates {
        all,
        none,
        grouped,
        is_settled: proposals.is_empty(),
    }
}

/// The `most` promising changes to a grouping: a task leaves its group, or moves to the group that
/// it is most like, or takes its whole group there. They are ranked at the parameters of `fit`.
/// One more proposal makes all the moves that promise a gain, which saves rounds among many tasks.
fn neighbours(model: &Model, fit: &Fit, most: usize) -> Vec<Vec<u32>> {
    let (groups, tasks) = (&fit.groups, fit.groups.len());
    let group_of = |task: usize| groups[task] as usize;
    let members = fit.members();
    let count = members.len();
    // How far a pair lies above tasks of different groups, and how much better it fits as one.
    let compare = |a: usize, b: usize| {
        let [within, between] =
            [fit.within, fit.between].map(|r| model.z(a, b) - fit.expected(a, b, r));
        (between, between * between - within * within)
    };
    // Each change is its gain, the tasks that move, and the group that they go to.
    let mut changes: Vec<(f64, Vec<usize>, usize)> = Vec::new();
    let mut joins = HashSet::new();
    let mut at_once: Vec<usize> = (0..tasks).map(group_of).collect();
    for (task, destination) in at_once.iter_mut().enumerate() {
        let (own, mut excess, mut gains) = (group_of(task), vec![0.0; count], vec![0.0; count]);
        for other in (0..tasks).filter(|&other| other != task) {
            let (above, gain) = compare(task, other);
            excess[group_of(other)] += above / (members[group_of(other)].len() as f64).sqrt();
            gains[group_of(other)] += gain;
        }
        let others = (0..count).filter(|&group| group != own);
        let Some(nearest) = others.max_by(|&a, &b| excess[a].total_cmp(&excess[b])) else {
            continue;
        };
        if members[own].len() > 1 {
            changes.push((-gains[own], vec![task], count));
            changes.push((gains[nearest] - gains[own], vec![task], nearest));
        }
        if gains[nearest] > gains[own].max(0.0) {
            *destination = nearest;
        } else if gains[own] < 0.0 {
            *destination = count + task;
        }
        if joins.insert((own.min(nearest), own.max(nearest))) {
            let with = |&a: &usize| {
                members[nearest]
                    .iter()
                    .map(|&b| compare(a, b).1)
                    .sum::<f64>()
            };
            changes.push((
                members[own].iter().map(with).sum(),
                members[own].clone(),
                nearest,
            ));
        }
    }
    changes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let apply = |(_, moved, to): (f64, Vec<usize>, usize)| {
        let mut changed: Vec<usize> = (0..tasks).map(group_of).collect();
        moved.into_iter().for_each(|task| changed[task] = to);
        changed
    };
    let proposals = [at_once]
        .into_iter()
        .chain(changes.into_iter().take(most).map(apply));
    proposals
        .map(|groups| by_first_use(groups.into_iter()))
        .collect()
}
