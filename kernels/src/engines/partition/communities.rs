//! Groups of vertices with many edges inside and few between. Any groups give a true bound.

use crate::support::bits::ones;
use crate::{Graph, Monitor};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Few vertices still move after this many passes.
const MOST_PASSES: usize = 16;

/// Moves each vertex to the group that raises the modularity most, as in the first phase of the
/// Louvain method. An edge weighs more the more triangles it is in, since links have few.
pub(super) fn find(graph: &Graph, monitor: &Monitor) -> Vec<Vec<usize>> {
    let count = graph.vertex_count();
    let weighted = |vertex: usize| {
        let row = graph.words(vertex);
        let edge = |other: usize| {
            let shared = row.iter().zip(graph.words(other));
            let triangles: u32 = shared.map(|(a, b)| (a & b).count_ones()).sum();
            (other as u32, 1 + 2 * triangles)
        };
        Vec::from_iter(ones(row.iter().copied()).map(edge))
    };
    let running = |_: &usize| !monitor.is_cancelled();
    let edges = Vec::from_iter((0..count).take_while(running).map(weighted));
    let strength = |edges: &Vec<(u32, u32)>| edges.iter().map(|edge| i128::from(edge.1)).sum();
    let strengths: Vec<i128> = edges.iter().map(strength).collect();
    let (total, mut totals) = (strengths.iter().sum::<i128>(), strengths.clone());
    let (mut labels, mut links) = (Vec::from_iter(0..count), vec![0i128; count]);
    for _ in (0..MOST_PASSES).take_while(running) {
        let mut has_moved = false;
        for (vertex, edges) in edges.iter().enumerate() {
            let own = labels[vertex];
            totals[own] -= strengths[vertex];
            let near = || edges.iter().map(|&(other, _)| labels[other as usize]);
            (near().zip(edges)).for_each(|(group, edge)| links[group] += i128::from(edge.1));
            let gain = |&group: &usize| links[group] * total - strengths[vertex] * totals[group];
            // The last of equals is taken, so a vertex moves only to gain.
            let best = near().chain([own]).max_by_key(gain).unwrap_or(own);
            near().for_each(|group| links[group] = 0);
            totals[best] += strengths[vertex];
            labels[vertex] = best;
            has_moved |= best != own;
        }
        if !has_moved {
            break;
        }
    }
    groups_of(&labels)
}

/// Joins each group to at most one other, those with the densest links first.
pub(super) fn join_in_pairs(graph: &Graph, groups: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut labels = vec![0; graph.vertex_count()];
    for (label, group) in groups.iter().enumerate() {
        group.iter().for_each(|&vertex| labels[vertex] = label);
    }
    let mut links = BTreeMap::<[usize; 2], usize>::new();
    for pair in graph.edges().map(|(a, b)| [labels[a], labels[b]]) {
        if pair[0] != pair[1] {
            *links
                .entry([pair[0].min(pair[1]), pair[0].max(pair[1])])
                .or_default() += 1;
        }
    }
    let mut links = Vec::from_iter(links);
    let places = |[a, b]: [usize; 2]| groups[a].len() * groups[b].len();
    links.sort_by_key(|&(pair, edges)| Reverse((edges << 32) / places(pair)));
    let mut partners = vec![None; groups.len()];
    for ([a, b], _) in links {
        if partners[a].is_none() && partners[b].is_none() {
            (partners[a], partners[b]) = (Some(a), Some(a));
        }
    }
    groups_of(&Vec::from_iter(
        labels.iter().map(|&label| partners[label].unwrap_or(label)),
    ))
}

fn groups_of(labels: &[usize]) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); labels.len()];
    (labels.iter().enumerate()).for_each(|(vertex, &label)| groups[label].push(vertex));
    groups.retain(|group| !group.is_empty());
    groups
}
