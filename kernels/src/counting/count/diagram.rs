//! The zero-suppressed decision diagram of a graph's independent sets.
//!
//! A state is the set of vertices still open. Its level is the first of them, which a path either
//! leaves or takes. Each path from the first state to the end is one independent set.

use crate::{Graph, Monitor};
use foldhash::{HashMap, HashMapExt};

/// States are numbered by level, so every arrow points to a higher number. The end comes last.
pub(super) struct Diagram {
    /// Where each state leads if its vertex is left, and if it is taken.
    pub arrows: Vec<[u32; 2]>,
    /// The first state of each level, and then the end.
    pub starts: Vec<usize>,
}

/// Arrows that lead to one level, before those that lead to equal states are merged.
#[derive(Clone, Default)]
struct Arrivals {
    /// For each arrow, the closed vertices within the level's window of words.
    closed: Vec<u64>,
    /// Twice the state that each comes from, plus 1 if it takes the vertex.
    sources: Vec<u32>,
}

const END: u32 = u32::MAX;

impl Diagram {
    /// Builds the diagram with the vertices in their own order, unless `states_left` runs out or the
    /// work is cancelled.
    pub fn build(graph: &Graph, states_left: &mut usize, monitor: &Monitor) -> Option<Diagram> {
        let levels = graph.vertex_count();
        let windows = windows(graph);
        let mut arrivals = vec![Arrivals::default(); levels];
        arrivals[0].closed = vec![0; windows[0].len()];
        arrivals[0].sources.push(END);
        let mut diagram = Diagram {
            arrows: Vec::new(),
            starts: Vec::new(),
        };
        let mut closed = vec![0; levels / 64 + 1];
        for level in 0..levels {
            diagram.starts.push(diagram.arrows.len());
            let (here, window) = (std::mem::take(&mut arrivals[level]), windows[level].clone());
            let neighbours = graph.words(level);
            // Only the words that this vertex can close need be looked at.
            let reach = windows.get(level + 1).map_or(window.end, |next| next.end);
            let mut states = HashMap::with_capacity(here.sources.len());
            for (key, &source) in here.closed.chunks_exact(window.len()).zip(&here.sources) {
                let new = diagram.arrows.len() as u32;
                let state = *states.entry(key).or_insert(new);
                if source != END {
                    diagram.arrows[source as usize / 2][source as usize % 2] = state;
                }
                if state != new {
                    continue;
                }
                *states_left = states_left
                    .checked_sub(window.len().div_ceil(2))
                    .filter(|_| new < END / 2 && !monitor.is_cancelled())?;
                diagram.arrows.push([END; 2]);
                closed[window.clone()].copy_from_slice(key);
                closed[window.end..reach].fill(0);
                closed[level / 64] |= 1 << (level % 64);
                for taken in 0..2 {
                    if taken == 1 {
                        (window.start..reach).for_each(|word| closed[word] |= neighbours[word]);
                    }
                    let next = first_open(&closed, window.start);
                    if next < levels {
                        arrivals[next]
                            .closed
                            .extend_from_slice(&closed[windows[next].clone()]);
                        arrivals[next].sources.push(2 * state + taken);
                    }
                }
            }
        }
        let end = diagram.arrows.len();
        diagram.starts.push(end);
        diagram
            .arrows
            .as_flattened_mut()
            .iter_mut()
            .for_each(|state| *state = (*state).min(end as u32));
        Some(diagram)
    }

    /// The number of states, without the end.
    pub fn len(&self) -> usize {
        self.arrows.len()
    }

    /// The number of vertices.
    pub fn levels(&self) -> usize {
        self.starts.len() - 1
    }

    /// The states of one level.
    pub fn level(&self, level: usize) -> std::ops::Range<usize> {
        self.starts[level]..self.starts[level + 1]
    }

    /// The states that one state leads to.
    #[inline]
    pub fn next(&self, state: usize) -> [usize; 2] {
        self.arrows[state].map(|next| next as usize)
    }
}

/// For each level, the words in which its states can differ: before them every vertex is closed,
/// and after them none. This keeps states short in a long, thin graph.
fn windows(graph: &Graph) -> Vec<std::ops::Range<usize>> {
    let mut end = 0;
    let window = |level: usize| {
        let window = level / 64..end.max(level / 64 + 1);
        let last = graph.words(level).iter().rposition(|&word| word != 0);
        end = window.end.max(last.map_or(0, |last| last + 1));
        window
    };
    (0..graph.vertex_count()).map(window).collect()
}

/// The first zero bit; `closed` has one, past the last vertex if nowhere else.
#[inline]
fn first_open(closed: &[u64], mut word: usize) -> usize {
    while closed[word] == u64::MAX {
        word += 1;
    }
    64 * word + closed[word].trailing_ones() as usize
}
