//! Counts a graph's independent sets without listing them, and lists them where that is wanted.
//!
//! Each connected piece becomes a decision diagram in which partial sets that leave the same
//! vertices open share one state. The work follows the number of states, not of sets.

mod diagram;
mod order;
mod sets;
mod tally;

pub use num_bigint::BigUint;
pub use sets::{independent_sets, maximal_sets};

use crate::model::subgraph::{self, Subgraph};
use crate::support::bits::Bits;
use crate::{Graph, Monitor};
use diagram::Diagram;
use tally::PairTable;

/// The most vertices whose independent sets are counted.
pub const MAX_VERTICES: usize = 5000;

/// A limit on states that is reached within a few seconds and a few hundred megabytes.
pub const DEFAULT_STATES: usize = 10_000_000;

/// Additions of one machine word that are allowed for each allowed state.
const ADDITIONS_PER_STATE: usize = 256;

/// Why there is no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CountError {
    /// The graph has more than [`MAX_VERTICES`].
    #[error("too large to count: it has {0} tasks, and the limit is {MAX_VERTICES}")]
    Vertices(usize),
    /// The sets do not fit the given number of states.
    #[error("too large to count within {0} states")]
    States(usize),
    /// The pairs take more work than the given number of states allows.
    #[error("too large to count every pair within {0} states")]
    Pairs(usize),
    /// The monitor stopped the work.
    #[error("counting was cancelled")]
    Cancelled,
}

impl CountError {
    /// This limit, unless it was the monitor that ended the work.
    fn or_cancelled(self, monitor: &Monitor) -> CountError {
        match monitor.is_cancelled() {
            true => CountError::Cancelled,
            false => self,
        }
    }
}

/// A connected piece of the graph.
struct Piece {
    /// The vertex at each level of the diagram.
    vertices: Vec<usize>,
    diagram: Diagram,
    total: BigUint,
}

/// The exact numbers of a graph's independent sets.
///
/// ```
/// use stroop_kernels::count::{Counts, DEFAULT_STATES};
/// use stroop_kernels::{Monitor, Network, interference_graph};
///
/// // Figure 2 of the paper: each of six tasks can be paired with one other.
/// let graph = interference_graph(&Network::from_rows(3, [[0, 1], [1, 2], [2, 0]]).unwrap())?;
/// let counts = Counts::of(&graph, DEFAULT_STATES, &Monitor::default())?;
/// assert_eq!(counts.by_size(), [1u8, 6, 3].map(Into::into));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Counts {
    pieces: Vec<Piece>,
    by_size: Vec<BigUint>,
    max_states: usize,
}

impl Counts {
    /// Counts the sets, or gives up after work in proportion to `max_states`.
    pub fn of(graph: &Graph, max_states: usize, monitor: &Monitor) -> Result<Counts, CountError> {
        if graph.vertex_count() > MAX_VERTICES {
            return Err(CountError::Vertices(graph.vertex_count()));
        }
        let too_large = || CountError::States(max_states).or_cancelled(monitor);
        let mut counts = Counts {
            pieces: Vec::new(),
            by_size: vec![1u8.into()],
            max_states,
        };
        let mut states_left = max_states;
        let mut additions_left = max_states.saturating_mul(ADDITIONS_PER_STATE);
        for piece in subgraph::pieces(graph, &Bits::all(graph)) {
            let vertices = order::narrow(graph, &piece);
            let diagram = Diagram::build(
                &Subgraph::new(graph, vertices.clone()).graph,
                &mut states_left,
                monitor,
            )
            .ok_or_else(too_large)?;
            let by_size =
                tally::by_size(&diagram, &mut additions_left, monitor).ok_or_else(too_large)?;
            add_piece(&mut counts.by_size, &by_size);
            counts.pieces.push(Piece {
                vertices,
                diagram,
                total: by_size.iter().sum(),
            });
        }
        Ok(counts)
    }

    /// The number of sets of each size, from the empty set to the largest.
    pub fn by_size(&self) -> &[BigUint] {
        &self.by_size
    }

    /// The states that the count took.
    pub fn states(&self) -> usize {
        self.pieces.iter().map(|piece| piece.diagram.len()).sum()
    }

    /// Counts the sets that hold each pair of vertices, on the current rayon pool.
    pub fn pairs(&self, monitor: &Monitor) -> Result<Pairs, CountError> {
        let too_large = || CountError::Pairs(self.max_states).or_cancelled(monitor);
        let total: BigUint = self.by_size.iter().sum();
        let vertex_count: usize = self.pieces.iter().map(|piece| piece.vertices.len()).sum();
        // Every entry will be multiplied out and printed, which costs far more than an addition.
        let reading = vertex_count
            .pow(2)
            .saturating_mul(64 * total.iter_u64_digits().len());
        let additions = self.max_states.saturating_mul(ADDITIONS_PER_STATE);
        let mut additions_left = additions.checked_sub(reading).ok_or_else(too_large)?;
        let mut places = vec![(0, 0); vertex_count];
        let mut pieces = Vec::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            for (level, &vertex) in piece.vertices.iter().enumerate() {
                places[vertex] = (index, level);
            }
            let table =
                tally::pairs(&piece.diagram, &mut additions_left, monitor).ok_or_else(too_large)?;
            pieces.push(PiecePairs {
                table,
                total: piece.total.clone(),
                elsewhere: &total / &piece.total,
            });
        }
        Ok(Pairs { places, pieces })
    }
}

struct PiecePairs {
    table: PairTable,
    total: BigUint,
    /// The sets of the rest of the graph.
    elsewhere: BigUint,
}

/// How many independent sets hold each pair of vertices.
pub struct Pairs {
    /// The piece and level of each vertex.
    places: Vec<(usize, usize)>,
    pieces: Vec<PiecePairs>,
}

impl Pairs {
    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.places.len()
    }

    /// The sets that hold both `a` and `b`, which may be the same.
    pub fn get(&self, a: usize, b: usize) -> BigUint {
        let ((piece_a, a), (piece_b, b)) = (self.places[a], self.places[b]);
        let (first, second) = (&self.pieces[piece_a], &self.pieces[piece_b]);
        if piece_a == piece_b {
            first.table.get(a, b) * &first.elsewhere
        } else {
            first.table.get(a, a) * second.table.get(b, b) * &first.elsewhere / &second.total
        }
    }
}

/// Turns the counts by size of a graph into those of the graph with a separate `piece` beside it.
/// Both have one set of size 0.
pub fn add_piece(by_size: &mut Vec<BigUint>, piece: &[BigUint]) {
    let known = by_size.len();
    by_size.resize(known + piece.len() - 1, BigUint::ZERO);
    // From the top down, each count is used before anything is added to it.
    for size in (0..known).rev() {
        let (count, larger) = by_size[size..].split_first_mut().expect("in range");
        for (sum, ways) in larger.iter_mut().zip(&piece[1..]) {
            match ways.bits() {
                1 => *sum += &*count,
                _ => *sum += &*count * ways,
            }
        }
    }
}
