//! Sorts tasks by the degrees of their ends, so that growth can treat light and heavy tasks apart.

use crate::{Network, Task};

/// A task's class is about log₂ of the product of its ends' degrees, counted from the lowest. That
/// product is the size of its clique, if it lies in a star or a complete core.
pub(super) struct Classes {
    /// The rounded-down log₂ of each component's degree.
    levels: [Vec<u8>; 2],
    lowest: usize,
    /// The tasks of each class.
    pub tasks: Vec<Vec<Task>>,
}

impl Classes {
    pub fn of(network: &Network) -> Classes {
        let level = |row: &[u32]| row.len().max(1).ilog2() as u8;
        let sides = network.sides().each_ref();
        let mut classes = Classes {
            levels: sides.map(|side| side.rows().map(level).collect()),
            lowest: 0,
            tasks: Vec::new(),
        };
        let lowest = network.tasks().map(|task| classes.class(task)).min();
        classes.lowest = lowest.unwrap_or(0);
        for task in network.tasks() {
            let class = classes.class(task);
            if class >= classes.tasks.len() {
                classes.tasks.resize(class + 1, Vec::new());
            }
            classes.tasks[class].push(task);
        }
        classes
    }

    #[inline(always)]
    pub fn class(&self, Task { input, output }: Task) -> usize {
        usize::from(self.levels[0][input as usize] + self.levels[1][output as usize]) - self.lowest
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
