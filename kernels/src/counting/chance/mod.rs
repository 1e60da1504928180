//! The chance p_γ that γ tasks drawn at random are independent, without the interference graph.
//!
//! An independent set leaves *open* the inputs that feed none of its outputs, and the outputs that
//! none of its inputs feed. The tasks that can join it are those between open components. Small
//! sets are counted by listing them, and larger ones are estimated by growing random sets.

mod classes;
mod draw;
mod enumerate;
mod grow;
mod guide;
mod open;
mod within;

pub use grow::Sampling;
pub use within::{capacity_of_prefixes, capacity_of_subsets};

use crate::simd::Level;
use crate::{Graph, Network, Task};
use classes::{Classes, level};
use std::sync::OnceLock;

/// The operations that are worth handing to another thread.
const LEAST_SHARED: f64 = 1e5;

/// A probability that may lie far below the range of `f64`: `scaled` / 2^`halvings`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chance {
    /// The probability times 2^`halvings`.
    pub scaled: f64,
    /// The power of two by which `scaled` is too large.
    pub halvings: i32,
    /// The standard error as a share of the probability, or `None` if it was counted exactly.
    pub relative_sem: Option<f64>,
}

/// A network, prepared for counting and growing its independent sets.
///
/// ```
/// use stroop_kernels::{Monitor, Network, chance::Sets, simd::Level};
///
/// let network = Network::from_rows(3, [[0, 1], [1, 2], [2, 0]]).unwrap();
/// assert_eq!(Sets::of(&network, Level::Avx512).count(2, &Monitor::default()), Some(3));
/// ```
pub struct Sets<'a> {
    network: &'a Network,
    /// If present, this says which tasks interfere, and the network is that of [`Vertices`].
    graph: Option<&'a Graph>,
    simd: Level,
    tasks: Vec<Task>,
    /// The words of a set of inputs, and of a set of outputs.
    words: [usize; 2],
    /// Each component's neighbours as bits, where these take no more room than the lists.
    bit_rows: Option<[Vec<u64>; 2]>,
    /// What the empty set leaves open.
    all_open: Vec<u64>,
    /// About how many operations it takes to add one task to a set.
    step_cost: f64,
    /// Keys the random streams, so that different networks have independent errors.
    digest: u64,
    /// The lowest and highest sum of the levels of a task's ends.
    levels: [u8; 2],
    /// Made on first use, because a sweep's peaks do not need them.
    classes: OnceLock<Classes>,
}

/// A graph's vertices as tasks, each with an input and an output of its own.
pub struct Vertices<'a>(&'a Graph, Network);

impl<'a> Vertices<'a> {
    /// Takes time in proportion to the number of vertices.
    pub fn of(graph: &'a Graph) -> Vertices<'a> {
        let count = graph.vertex_count();
        let apart = Network::from_rows(count, (0..count as u32).map(|vertex| [vertex]));
        Vertices(graph, apart.expect("a graph is small enough"))
    }

    /// The graph's independent sets.
    pub fn sets(&self, simd: Level) -> Sets<'_> {
        Sets::new(&self.1, Some(self.0), simd)
    }
}

/// The number of tasks at a component or, in a graph, of those that a vertex rules out.
fn degree(network: &Network, graph: Option<&Graph>, side: usize, component: usize) -> usize {
    let joined = graph
        .filter(|_| side == 0)
        .map(|graph| graph.neighbours(component).count_ones());
    network.sides()[side].neighbours(component).len() + joined.unwrap_or(0)
}

impl<'a> Sets<'a> {
    /// Takes time and memory in proportion to the network.
    pub fn of(network: &'a Network, simd: Level) -> Sets<'a> {
        Sets::new(network, None, simd)
    }

    fn new(network: &'a Network, graph: Option<&'a Graph>, simd: Level) -> Sets<'a> {
        let sides = network.sides();
        let words = [0, 1].map(|side| sides[side].len().div_ceil(64));
        let mut tasks = Vec::with_capacity(network.task_count());
        network.tasks().for_each(|task| tasks.push(task));
        let bit_words = sides[0].len() * words[1] + sides[1].len() * words[0];
        let bit_rows = (words == [1, 1] || bit_words <= tasks.len()).then(|| {
            [0, 1].map(|side| {
                let width = words[1 - side];
                let mut rows = vec![0; sides[side].len() * width];
                for (component, row) in sides[side].rows().enumerate() {
                    for &partner in row {
                        rows[component * width + partner as usize / 64] |= 1 << (partner % 64);
                    }
                }
                rows
            })
        });
        let mut all_open = vec![0; words[0] + words[1] + 1];
        let (mut operations, mut digest) = (0.0, 0u64);
        let (mut lowest, mut highest) = (u8::MAX, 0);
        for &Task { input, output } in &tasks {
            all_open[input as usize / 64] |= 1 << (input % 64);
            all_open[words[0] + output as usize / 64] |= 1 << (output % 64);
            let outputs = degree(network, graph, 0, input as usize);
            let inputs = degree(network, graph, 1, output as usize);
            let sum = level(outputs) + level(inputs);
            (lowest, highest) = (lowest.min(sum), highest.max(sum));
            operations += match bit_rows {
                _ if graph.is_some() => (words[0] + outputs * (2 + words[0] / 4)) as f64,
                Some(_) => (outputs * words[0] + inputs * words[1]) as f64,
                None => 2.0 * (outputs * inputs) as f64,
            };
            let word = u64::from(input) << 32 | u64::from(output);
            digest = (digest.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        all_open[words[0] + words[1]] = tasks.len() as u64;
        Sets {
            step_cost: 16.0 + operations / tasks.len().max(1) as f64,
            network,
            graph,
            simd,
            tasks,
            words,
            bit_rows,
            all_open,
            digest,
            levels: [lowest.min(highest), highest],
            classes: OnceLock::new(),
        }
    }

    #[inline(always)]
    fn classes(&self) -> &Classes {
        self.classes.get_or_init(|| Classes::of(self))
    }

    /// Whether the degrees of tasks' ends differ enough for [`Sampling::guided`] to tell tasks apart.
    pub fn is_uneven(&self) -> bool {
        self.levels[0] < self.levels[1]
    }

    /// The number of tasks.
    pub fn task_count(&self) -> usize {
        self.tasks.len()
    }

    /// About how many operations [`Sets::count`] takes, given the number of sets one task smaller.
    pub fn cost_to_count(&self, smaller_sets: u64) -> f64 {
        smaller_sets as f64 * (self.step_cost + self.all_open.len() as f64 / 4.0)
    }

    /// About how many operations it takes to grow one set to `size`, with `swaps` after each step.
    pub fn cost_to_grow(&self, size: usize, swaps: usize) -> f64 {
        let steps = size as f64 * self.step_cost;
        // However large the set grows, growth alone closes each component once.
        let growth = steps.min(4.0 * self.tasks.len() as f64 + 16.0 * size as f64);
        growth + 3.0 * swaps as f64 * steps + self.all_open.len() as f64 / 4.0
    }
}
