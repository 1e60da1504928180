//! The cliques of the relaxation: one centred on each task.
//!
//! A task's clique is its double star (every task at its input or its output), grown greedily by
//! *extra* tasks until it is maximal. Sums over double stars follow from sums at components.

use crate::engines::reduction::Shrinker;
use crate::engines::relaxation::vector::{Vector, ZERO};
use crate::simd::Level;
use crate::support::bits::Bits;
use crate::{Graph, Monitor, Network};
use std::hint::assert_unchecked;

/// The components of a task. Outputs are numbered after the inputs.
#[derive(Clone, Copy)]
pub(crate) struct Ends {
    pub input: usize,
    pub output: usize,
}

/// The cliques of a network, in the order of [`Network::tasks`].
#[derive(Clone)]
pub(crate) struct Cliques {
    pub ends: Vec<Ends>,
    pub input_count: usize,
    pub component_count: usize,
    /// For each clique, its tasks.
    pub members: Incidence,
    /// For each task, the cliques that hold it.
    pub hosts: Incidence,
    /// For each task, how many cliques hold it.
    pub host_counts: Vec<u32>,
    /// The tasks that no other dominates. Some largest set has no others.
    pub open: Bits,
}

impl Cliques {
    /// The cliques of `network`, whose interference graph is `graph`.
    pub fn new(network: &Network, graph: &Graph, simd: Level) -> Cliques {
        simd.vectorise(
            #[inline(always)]
            || Cliques::grow(network, graph),
        )
    }

    #[inline(always)]
    fn grow(network: &Network, graph: &Graph) -> Cliques {
        let input_count = network.inputs().len();
        let component_count = input_count + network.outputs().len();
        let ends: Vec<Ends> = (network.tasks())
            .map(|task| Ends {
                input: task.input as usize,
                output: input_count + task.output as usize,
            })
            .collect();
        let monitor = Monitor::default();
        let shrinker = Shrinker::of_graph(graph, &monitor).expect("the network is small");
        let open = Bits::of(graph, shrinker.undominated());
        let mut against_star = vec![open.clone(); component_count];
        for task in open.iter() {
            let Ends { input, output } = ends[task];
            against_star[input].intersect(graph.words(task));
            against_star[output].intersect(graph.words(task));
        }
        let [mut extras, mut hosts] = [(); 2].map(|()| vec![Vec::new(); ends.len()]);
        let mut candidates = Bits::all(graph);
        for (centre, &Ends { input, output }) in ends.iter().enumerate() {
            candidates.0.copy_from_slice(&against_star[input].0);
            candidates.intersect(&against_star[output].0);
            if candidates == open {
                // The double star has no open task to grow a clique from.
                continue;
            }
            // Among equals, the task that is in the fewest cliques so far.
            while let Some(extra) = candidates.best_joined(graph, |task| hosts[task].len()) {
                candidates.intersect(graph.words(extra));
                hosts[extra].push(centre);
                extras[centre].push(extra);
            }
        }
        let host_counts = network.tasks().zip(&hosts).map(|(task, hosts)| {
            let star = network.inputs().neighbours(task.input as usize).len()
                + network.outputs().neighbours(task.output as usize).len();
            (star - 1 + hosts.len()) as u32
        });
        Cliques {
            host_counts: host_counts.collect(),
            open,
            ends,
            input_count,
            component_count,
            members: Incidence::new(network, &extras),
            hosts: Incidence::new(network, &hosts),
        }
    }

    /// Visits every task, and sums at each component what `visit` returns for its tasks:
    /// the first value at the task's input and the second at its output.
    #[inline(always)]
    pub(super) fn sum_at_ends(
        &self,
        sums: &mut [Vector],
        mut visit: impl FnMut(usize, Ends) -> [Vector; 2],
    ) {
        sums.fill(ZERO);
        for (task, &ends) in self.ends.iter().enumerate() {
            let [at_input, at_output] = visit(task, ends);
            sums[ends.input] += at_input;
            sums[ends.output] += at_output;
        }
    }
}

/// A 0/1 matrix over tasks, whose row for a task is its double star and some extras.
#[derive(Clone, serde::Serialize)]
pub(crate) struct Incidence {
    /// For each input: its number of tasks, then for each task its output, its number of extras
    /// and those extras. The inner loop of the search reads this from end to end.
    tape: Vec<u16>,
    task_count: usize,
    input_count: usize,
    component_count: usize,
}

impl Incidence {
    fn new(network: &Network, extras: &[Vec<usize>]) -> Incidence {
        let input_count = network.inputs().len();
        let task_count = network.task_count();
        assert!(extras.len() == task_count && extras.iter().flatten().all(|&t| t < task_count));
        let mut tape = Vec::new();
        let mut extras = extras.iter();
        for row in network.inputs().rows() {
            tape.push(row.len());
            for (&output, extras) in row.iter().zip(&mut extras) {
                tape.extend([input_count + output as usize, extras.len()]);
                tape.extend(extras);
            }
        }
        let narrow = |entry| u16::try_from(entry).expect("the network is within the size limit");
        Incidence {
            tape: tape.into_iter().map(narrow).collect(),
            task_count,
            input_count,
            component_count: input_count + network.outputs().len(),
        }
    }

    /// Multiplies the matrix by `values`, whose sums at the components are `value_sums`.
    ///
    /// Hands each task and its entry of the product to `visit`, and sums at both ends of the task
    /// what that returns.
    #[inline(always)]
    pub(super) fn multiply(
        &self,
        values: &[Vector],
        value_sums: &[Vector],
        sums: &mut [Vector],
        mut visit: impl FnMut(usize, Vector) -> Vector,
    ) {
        assert!(values.len() == self.task_count && self.input_count <= self.component_count);
        assert!(value_sums.len() == self.component_count && sums.len() == self.component_count);
        sums[self.input_count..].fill(ZERO);
        let mut tape = self.tape.iter();
        // SAFETY: the loops below read exactly the entries that `new` wrote, in the same order.
        let mut next = || usize::from(*unsafe { tape.next().unwrap_unchecked() });
        let mut task = 0;
        for input in 0..self.input_count {
            let (at_input, mut sum) = (value_sums[input], ZERO);
            for _ in 0..next() {
                let output = next();
                // SAFETY: the tape lists the network's tasks and outputs, as counted above.
                unsafe { assert_unchecked(task < values.len() && output < sums.len()) };
                let mut product = at_input + value_sums[output] - values[task];
                for _ in 0..next() {
                    // SAFETY: `new` checked that every extra is a task.
                    product += *unsafe { values.get_unchecked(next()) };
                }
                let term = visit(task, product);
                sum += term;
                sums[output] += term;
                task += 1;
            }
            sums[input] = sum;
        }
    }
}
