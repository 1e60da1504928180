//! Sorts tasks by the degrees of their ends, so that growth can treat light and heavy tasks apart.

use super::{Sets, degree};
use crate::Task;

/// A task's class is about log₂ of the product of its ends' degrees, counted from the lowest. That
/// product is the size of its clique, if it lies in a star or a complete core.
pub(super) struct Classes {
    /// The level of each component.
    levels: [Vec<u8>; 2],
    lowest: usize,
    /// The tasks of each class.
    pub tasks: Vec<Vec<Task>>,
}

/// The log₂ of a degree, rounded down.
#[inline]
pub(super) fn level(degree: usize) -> u8 {
    (degree | 1).ilog2() as u8
}

impl Classes {
    pub fn of(sets: &Sets) -> Classes {
        let (network, [lowest, highest]) = (sets.network, sets.levels);
        let levels = |side: usize| {
            let components = 0..network.sides()[side].len();
            Vec::from_iter(components.map(|at| level(degree(network, sets.graph, side, at))))
        };
        let mut classes = Classes {
            levels: [0, 1].map(levels),
            lowest: usize::from(lowest),
            tasks: vec![Vec::new(); usize::from(highest + 1 - lowest)],
        };
        for task in network.tasks() {
            let class = classes.class(task);
            classes.tasks[class].push(task);
        }
        classes
    }

    #[inline(always)]
    pub fn class(&self, task: Task) -> usize {
        self.at(0, task.input)(task.output)
    }

    /// The class of the task that joins a component to each of its neighbours.
    #[inline(always)]
    pub fn at(&self, side: usize, component: u32) -> impl Fn(u32) -> usize {
        let (own, others) = (
            self.levels[side][component as usize],
            &self.levels[1 - side][..],
        );
        let lowest = self.lowest;
        move |neighbour| usize::from(own + others[neighbour as usize]) - lowest
    }

    /// For each size below `most`, how likely a task of each class is to fit a uniform set of that
    /// size, up to a factor. It is 1/(1 + λc) among separate cliques of c tasks, where the activity λ
    /// gives sets of that size. Any positive rates leave the estimates unbiased.
    pub fn rates(&self, most: usize) -> Vec<Vec<f64>> {
        let rates = |activity: f64| {
            let cliques = (0..self.tasks.len()).map(|class| (1u64 << (self.lowest + class)) as f64);
            cliques.map(move |clique| 1.0 / (1.0 + activity * clique))
        };
        let mean_size = |activity: f64| {
            let classes = rates(activity).zip(&self.tasks);
            let sizes = classes.map(|(rate, tasks)| activity * rate * tasks.len() as f64);
            sizes.sum::<f64>()
        };
        let mut activity = 1e-10;
        let at_size = |size: usize| {
            while activity < 1e6 && mean_size(activity) < size as f64 {
                activity *= 1.05;
            }
            rates(activity).collect()
        };
        (0..most).map(at_size).collect()
    }
}
