//! The expected capacity within γ random tasks (Petri et al. 2021): the mean size of the largest
//! independent set among them. The tasks that were not drawn still carry indirect interference.

use super::{Options, Stage, Tasks};
use crate::neural::Estimate;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::HashMap;
use stroop_kernels::chance::{capacity_of_prefixes, capacity_of_subsets};
use stroop_kernels::random::Stream;
use stroop_kernels::{Graph, Monitor, Settings, Task, solve_graph};

/// The most tasks of which every subset is tried.
const MAX_ENUMERATED: usize = 20;

/// The largest γ of a sampled curve: its tasks fit one word.
const MAX_CURVE: usize = 64;

/// The random subsets behind a curve, and behind one larger size.
const CURVE_SAMPLES: usize = 1024;
const WITHIN_SAMPLES: usize = 64;

/// The samples that one thread draws in turn.
const CHUNK: usize = 64;

/// The expected capacity by size, from 0.
pub(super) struct Curve {
    pub means: Vec<f64>,
    pub sems: Vec<f64>,
    pub exact: bool,
}

/// An estimate of the expected capacity within one number of random tasks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Within {
    /// The number of tasks.
    pub size: usize,
    /// The random subsets that were solved.
    pub samples: usize,
    /// Those whose capacity was proved.
    pub exact_count: usize,
    /// The mean of their lower bounds.
    pub lower_mean: f64,
    /// The mean of their upper bounds.
    pub upper_mean: f64,
    /// The larger standard error of the two means.
    pub sem: f64,
}

/// Every size in a tiny network, and otherwise estimates up to its `capacity` or [`MAX_CURVE`].
pub(super) fn curve(source: Tasks, capacity: usize, seed: u64, monitor: &Monitor) -> Option<Curve> {
    let tasks = Subsets::tasks_of(source);
    let conflict_words = |subsets: &mut Subsets| {
        let mut words = vec![0u64; subsets.chosen.len()];
        subsets.each_conflict(|a, b| {
            words[a] |= 1 << b;
            words[b] |= 1 << a;
        });
        words
    };
    if tasks.len() <= MAX_ENUMERATED {
        let mut all = Subsets::new(source, &tasks);
        all.chosen.clone_from(&tasks);
        let mut subsets = 1;
        let mean = |(size, sum): (usize, u64)| {
            let mean = sum as f64 / subsets as f64;
            subsets = subsets * (tasks.len() - size) / (size + 1);
            mean
        };
        let sums = capacity_of_subsets(&conflict_words(&mut all));
        let means = sums.into_iter().enumerate().map(mean).collect();
        return Some(Curve {
            means,
            sems: vec![0.0; tasks.len() + 1],
            exact: true,
        });
    }
    let size = capacity.min(MAX_CURVE);
    let chunk = |chunk: usize| {
        let mut subsets = Subsets::new(source, &tasks);
        let stream = &mut Stream::keyed(&[seed, size as u64, chunk as u64]);
        let mut capacities = Vec::with_capacity(CHUNK * size);
        for _ in 0..CHUNK {
            subsets.draw(size, stream);
            capacity_of_prefixes(&conflict_words(&mut subsets), |capacity| {
                capacities.push(capacity)
            });
        }
        (!monitor.is_cancelled()).then_some(capacities)
    };
    let chunks: Option<Vec<_>> = (0..CURVE_SAMPLES / CHUNK)
        .into_par_iter()
        .map(chunk)
        .collect();
    let capacities = chunks?.concat();
    let estimate = |place| {
        let samples = capacities[place..].iter().step_by(size);
        let Estimate { mean, sem } = Estimate::of(samples.map(|&capacity| capacity as f64));
        (mean, sem)
    };
    let (means, sems) = [(0.0, 0.0)]
        .into_iter()
        .chain((0..size).map(estimate))
        .unzip();
    Some(Curve {
        means,
        sems,
        exact: false,
    })
}

/// One size, from 1 to the number of tasks and [`Graph::MAX_VERTICES`]. The samples share the budget.
pub(super) fn within(
    source: Tasks,
    size: usize,
    options: &Options,
    monitor: &Monitor,
) -> Option<Within> {
    let tasks = Subsets::tasks_of(source);
    // A node of the search on a graph takes time in proportion to its size.
    let budget = options.settings.budget / (WITHIN_SAMPLES * size.div_ceil(8)) as u64;
    let settings = Settings {
        budget,
        ..options.settings
    };
    let stage = Stage::new("solving random subsets", WITHIN_SAMPLES, monitor);
    let solve = |sample: usize| {
        let mut subsets = Subsets::new(source, &tasks);
        subsets.draw(
            size,
            &mut Stream::keyed(&[options.seed, size as u64, sample as u64]),
        );
        let mut graph = Graph::new(size).expect("the size was checked");
        subsets.each_conflict(|a, b| graph.add_edge(a, b));
        let solution = solve_graph(&graph, &settings, &monitor.unobserved());
        stage
            .advance(1)
            .map(|()| [solution.lower(), solution.upper])
    };
    let bounds: Vec<_> = (0..WITHIN_SAMPLES)
        .into_par_iter()
        .map(solve)
        .collect::<Option<_>>()?;
    let [lower, upper] = [0, 1].map(|end| Estimate::of(bounds.iter().map(|both| both[end] as f64)));
    Some(Within {
        size,
        samples: WITHIN_SAMPLES,
        exact_count: bounds
            .iter()
            .filter(|[lower, upper]| lower == upper)
            .count(),
        lower_mean: lower.mean,
        upper_mean: upper.mean,
        sem: lower.sem.max(upper.sem),
    })
}

/// Draws subsets of some tasks, and finds which of the chosen interfere.
struct Subsets<'a> {
    source: Tasks<'a>,
    tasks: &'a [Task],
    chosen: Vec<Task>,
    /// The places that a partial shuffle of all the tasks has changed.
    moved: HashMap<usize, usize>,
    /// For each output, 1 more than the place of its last chosen task. Zero between calls.
    last_at_output: Vec<u32>,
}

impl<'a> Subsets<'a> {
    /// A vertex of a graph stands for a task with an input and an output of its own number.
    fn tasks_of(source: Tasks) -> Vec<Task> {
        let own = |input| Task {
            input,
            output: input,
        };
        match source {
            Tasks::Network(labelled) => labelled.network.tasks().collect(),
            Tasks::Graph(_) => (0..source.count() as u32).map(own).collect(),
        }
    }

    fn new(source: Tasks<'a>, tasks: &'a [Task]) -> Subsets<'a> {
        let last_at_output = match source {
            Tasks::Network(labelled) => vec![0; labelled.network.outputs().len()],
            Tasks::Graph(_) => Vec::new(),
        };
        Subsets {
            source,
            tasks,
            chosen: Vec::new(),
            moved: HashMap::new(),
            last_at_output,
        }
    }

    /// Chooses `size` different tasks, in random order.
    fn draw(&mut self, size: usize, stream: &mut Stream) {
        self.chosen.clear();
        self.moved.clear();
        for place in 0..size {
            let other = place + stream.below(self.tasks.len() - place);
            let here = self.moved.get(&place).copied().unwrap_or(place);
            self.chosen
                .push(self.tasks[self.moved.insert(other, here).unwrap_or(other)]);
        }
    }

    /// Visits the places of two chosen tasks if the input of the first feeds the output of the second.
    fn each_conflict(&mut self, mut visit: impl FnMut(usize, usize)) {
        let mut visit = |a, b| {
            if a != b {
                visit(a, b);
            }
        };
        let network = match self.source {
            Tasks::Network(labelled) => &labelled.network,
            Tasks::Graph(listed) => {
                for (a, task) in self.chosen.iter().enumerate() {
                    let row = listed.graph.neighbours(task.input as usize);
                    (0..a)
                        .filter(|&b| row[self.chosen[b].input as usize])
                        .for_each(|b| visit(a, b));
                }
                return;
            }
        };
        let link = |(task, place): (&Task, u32)| {
            std::mem::replace(&mut self.last_at_output[task.output as usize], place)
        };
        let earlier: Vec<u32> = self.chosen.iter().zip(1..).map(link).collect();
        for (a, task) in self.chosen.iter().enumerate() {
            let outputs = network.inputs().neighbours(task.input as usize);
            if outputs.len() > 16 * self.chosen.len() {
                let is_fed = |&b: &usize| outputs.binary_search(&self.chosen[b].output).is_ok();
                (0..self.chosen.len())
                    .filter(is_fed)
                    .for_each(|b| visit(a, b));
                continue;
            }
            for &output in outputs {
                let mut next = self.last_at_output[output as usize];
                while let Some(b) = (next as usize).checked_sub(1) {
                    visit(a, b);
                    next = earlier[b];
                }
            }
        }
        for task in &self.chosen {
            self.last_at_output[task.output as usize] = 0;
        }
    }
}
