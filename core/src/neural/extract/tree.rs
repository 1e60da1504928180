//! The tree that joins tasks in order of similarity, and its cuts.

use kodama::{Dendrogram, Method};
use std::collections::HashMap;

pub struct Tree(Dendrogram<f64>);

/// The state of a tree after some of its joins. Distances are 1 − correlation.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub joins: usize,
    /// The distance of the last join made.
    pub within: f64,
    /// The distance of the first join not made.
    pub between: f64,
}

impl Cut {
    pub fn gap(&self) -> f64 {
        self.between - self.within
    }
}

/// The cut with the widest gap.
pub fn widest(cuts: impl Iterator<Item = Cut>) -> Option<Cut> {
    cuts.max_by(|a, b| a.gap().total_cmp(&b.gap()))
}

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

    /// Every cut that joins some tasks but not all.
    pub fn cuts(&self) -> impl Iterator<Item = Cut> + Clone {
        let neighbours = self.distances().zip(self.distances().skip(1));
        neighbours.zip(1..).map(|((within, between), joins)| Cut {
            joins,
            within,
            between,
        })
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
