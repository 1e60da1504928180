//! Shrinks a graph by rules that keep its largest independent set, or eliminates it altogether.
//!
//! `docs/algorithms/reduction.md` explains the rules and why they are sound.

mod engine;
mod probe;
mod rewriter;
mod set;
mod simplicial;
mod struction;
mod tasks;
#[cfg(test)]
mod tests;
pub(crate) mod trim;

pub(crate) use engine::Reduction;

use super::elimination::Progress;
use crate::support::bits::Bits;
use crate::{Graph, Monitor, Network};
use rewriter::Rewriter;
use set::SparseSet;
use struction::Struction;
use tasks::LiveTasks;

/// The most non-zero words in the rows of a graph that is rewritten. They take 128 MiB.
const MAX_WORDS: usize = 1 << 23;

/// The work that shrinking may take for each vertex, and for any graph. A unit is about one word
/// that is read, or two nanoseconds.
const WORK_PER_VERTEX: u64 = 1 << 13;
const LEAST_WORK: u64 = 1 << 24;

/// The work that takes as long as a budget node.
pub(crate) const WORK_PER_NODE: u64 = 20;

/// The most vertices that one struction may add.
const MOST_GROWTH: i64 = 4096;

/// What is left of a graph, and the way back.
pub(crate) struct Shrunk {
    pub graph: Graph,
    pub lift: Lift,
}

impl Shrunk {
    /// A graph that no rule has changed.
    fn whole(graph: &Graph) -> Shrunk {
        let all = Vec::from_iter(0..graph.vertex_count());
        Shrunk {
            graph: graph.clone(),
            lift: Lift {
                left: all.clone(),
                structions: Vec::new(),
                names: all,
            },
        }
    }
}

/// Turns an independent set of what is left into one of the original, with [`Lift::gain`] more.
pub(crate) struct Lift {
    /// The rewriter's number for each vertex that is left.
    left: Vec<usize>,
    structions: Vec<Struction>,
    /// The original number of each vertex that the rewriter began with.
    names: Vec<usize>,
}

impl Lift {
    pub fn gain(&self) -> usize {
        self.structions.len()
    }

    pub fn apply(&self, vertices: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let vertices = vertices.into_iter().map(|vertex| self.left[vertex]);
        undo(&self.structions, &self.names, vertices)
    }
}

/// The set of the original graph that corresponds to the rewriter's `vertices`.
fn undo(
    structions: &[Struction],
    names: &[usize],
    vertices: impl IntoIterator<Item = usize>,
) -> Vec<usize> {
    let count = structions.last().map_or(names.len(), Struction::end);
    let mut chosen = Bits(vec![0; count.div_ceil(64)]);
    vertices
        .into_iter()
        .for_each(|vertex| chosen.insert(vertex));
    (structions.iter().rev()).for_each(|struction| struction.undo(&mut chosen));
    let name = |vertex| names.get(vertex).copied();
    chosen.iter().filter_map(name).collect()
}

/// A graph that is ready to be rewritten.
pub(crate) struct Shrinker {
    rewriter: Rewriter,
    names: Vec<usize>,
    /// The fewest vertices that the graph has had during elimination.
    fewest: usize,
}

impl Shrinker {
    /// The interference graph of `network`, without the tasks that are plainly dominated. `None`
    /// if it is too large.
    pub fn of_network(network: &Network, monitor: &Monitor) -> Option<Self> {
        let mut tasks = LiveTasks::new(network);
        tasks.take_simplicial(monitor);
        tasks.drop_included(monitor);
        let (names, rows) = tasks.graph(MAX_WORDS, monitor)?;
        Some(Shrinker::new(names, rows, monitor))
    }

    fn new(names: Vec<usize>, rows: Vec<SparseSet>, monitor: &Monitor) -> Shrinker {
        Shrinker {
            fewest: rows.len(),
            rewriter: Rewriter::new(rows, monitor.clone()),
            names,
        }
    }

    /// The vertices that are left.
    pub fn len(&self) -> usize {
        self.rewriter.len
    }

    /// `None` if `graph` is too large.
    pub fn of_graph(graph: &Graph, monitor: &Monitor) -> Option<Self> {
        let (mut rows, mut words) = (Vec::new(), 0);
        for vertex in 0..graph.vertex_count() {
            let mut row = SparseSet::default();
            for (place, &bits) in graph.words(vertex).iter().enumerate() {
                row.push(place, bits | set::bit_in(vertex, place));
            }
            words += row.0.len();
            (words <= MAX_WORDS && !monitor.is_cancelled()).then_some(())?;
            rows.push(row);
        }
        Some(Shrinker::new((0..rows.len()).collect(), rows, monitor))
    }

    fn allow_shrinking(&mut self) {
        self.rewriter.limit = LEAST_WORK + WORK_PER_VERTEX * self.names.len() as u64;
    }

    /// The vertices that no other dominates. Some largest independent set has no others.
    pub fn undominated(mut self) -> Vec<usize> {
        self.allow_shrinking();
        self.rewriter.drop_dominated();
        self.rewriter
            .alive
            .iter()
            .map(|vertex| self.names[vertex])
            .collect()
    }

    /// Shrinks `graph`. Structions hide the cliques that the general search relies on, so they are
    /// left out if they would add edges without halving the vertices.
    pub fn shrink_graph(graph: &Graph, monitor: &Monitor) -> Option<Shrunk> {
        let mut shrinker = Shrinker::of_graph(graph, monitor)?;
        shrinker.shrink();
        let shrunk = shrinker.finish();
        if 2 * shrunk.graph.vertex_count() <= graph.vertex_count()
            || shrunk.graph.edge_count() <= graph.edge_count()
        {
            return Some(shrunk);
        }
        let mut shrinker = Shrinker::of_graph(graph, monitor)?;
        shrinker.allow_shrinking();
        shrinker.rewriter.drop_dominated();
        Some(shrinker.finish())
    }

    /// Applies every rule that adds no vertices, and returns the work that this took.
    pub fn shrink(&mut self) -> u64 {
        self.allow_shrinking();
        while self.rewriter.step(0) {}
        self.fewest = self.len();
        std::mem::take(&mut self.rewriter.work)
    }

    /// Applies the rules until nothing is left, which gives a largest independent set. It pauses
    /// when its work reaches `limit`, and gives up once the graph has swollen.
    pub fn eliminate(&mut self, limit: u64) -> Progress {
        self.rewriter.limit = limit;
        let has_swollen = |this: &Self| this.len() > 2 * this.fewest + MOST_GROWTH as usize;
        while !has_swollen(self) && self.rewriter.step(MOST_GROWTH) {
            self.fewest = self.fewest.min(self.len());
        }
        let structions = &self.rewriter.structions;
        Progress {
            work: self.rewriter.work,
            fewest: self.fewest,
            has_given_up: self.rewriter.work < limit,
            largest: (self.len() == 0).then(|| undo(structions, &self.names, [])),
        }
    }

    fn finish(self) -> Shrunk {
        let Rewriter {
            rows,
            alive,
            structions,
            ..
        } = self.rewriter;
        let left = Vec::from_iter(alive.iter());
        let mut places = vec![0; rows.len()];
        left.iter()
            .enumerate()
            .for_each(|(place, &vertex)| places[vertex] = place);
        let mut graph = Graph::new(left.len()).expect("its size was checked");
        for (place, &vertex) in left.iter().enumerate() {
            let row = graph.words_mut(place);
            for other in rows[vertex]
                .iter()
                .filter(|&other| other != vertex && alive.contains(other))
            {
                row[places[other] / 64] |= 1 << (places[other] % 64);
            }
        }
        let lift = Lift {
            left,
            structions,
            names: self.names,
        };
        Shrunk { graph, lift }
    }
}
