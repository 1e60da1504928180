//! The tree that joins tasks in order of similarity, and its cuts.

use kodama::{Dendrogram, Method};
use std::collections::HashMap;

pub struct Tree(Dendrogram<f64>);

/// Renumbers `labels` from 0, in the order in which they first appear.
pub fn by_first_use(labels: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut numbers = HashMap::new();
    let number = |label| {
        let next = numbers.len() as u32;
        *numbers.entry(label).or_insert(next)
    };
    labels.map(number).collect()
}

impl Tree {
    pub fn new(tasks: usize, method: Method, correlation: impl Fn(usize, usize) -> f64) -> Tree {
        let pairs = (0..tasks).flat_map(|a| (a + 1..tasks).map(move |b| (a, b)));
        let mut distances: Vec<f64> = pairs.map(|(a, b)| 1.0 - correlation(a, b)).collect();
        Tree(kodama::linkage(&mut distances, tasks, method))
    }

    /// The distance of each join, in increasing order.
    pub fn distances(&self) -> impl Iterator<Item = f64> + Clone {
        self.0.steps().iter().map(|step| step.dissimilarity)
    }

    /// The groups at every cut that joins some tasks but not all, from the widest gap down.
    pub fn widest_cuts(&self) -> impl Iterator<Item = Vec<u32>> {
        let neighbours = self.distances().zip(self.distances().skip(1));
        let mut gaps: Vec<(f64, usize)> = neighbours.map(|(a, b)| b - a).zip(1..).collect();
        gaps.sort_by(|a, b| b.0.total_cmp(&a.0));
        gaps.into_iter().map(|(_, joins)| self.groups(joins))
    }

    /// Each task's group after the first `joins` joins.
    pub fn groups(&self, joins: usize) -> Vec<u32> {
        let tasks = self.0.len() + 1;
        let mut roots: Vec<usize> = (0..tasks + joins).collect();
        for (join, step) in self.0.steps()[..joins].iter().enumerate().rev() {
            roots[step.cluster1] = roots[tasks + join];
            roots[step.cluster2] = roots[tasks + join];
        }
        by_first_use(roots.into_iter().take(tasks))
    }
}
