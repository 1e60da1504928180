//! Undirected graphs with one bitset row per vertex.

use bitvec::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A graph was asked for with more than [`Graph::MAX_VERTICES`] vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a graph of {0} vertices is past the limit of {max}", max = Graph::MAX_VERTICES)]
pub struct GraphTooLarge(pub usize);

/// A simple undirected graph. `bitvec` owns the rows; hot loops read their raw words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    vertex_count: usize,
    /// Rows padded with zeros to whole words.
    bits: BitVec<u64>,
}

impl Graph {
    /// The most vertices a graph may have: its rows then take 512 MiB.
    pub const MAX_VERTICES: usize = 1 << 16;

    /// A graph with no edges.
    pub fn new(vertex_count: usize) -> Result<Graph, GraphTooLarge> {
        if vertex_count > Graph::MAX_VERTICES {
            return Err(GraphTooLarge(vertex_count));
        }
        let bits = BitVec::from_vec(vec![0; vertex_count * vertex_count.div_ceil(64)]);
        Ok(Graph { vertex_count, bits })
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.bits.count_ones() / 2
    }

    /// Joins two vertices. A loop is ignored.
    pub fn add_edge(&mut self, a: usize, b: usize) {
        assert!(a.max(b) < self.vertex_count, "no such vertex");
        let stride = 64 * self.words_per_row();
        self.bits.set(a * stride + b, a != b);
        self.bits.set(b * stride + a, a != b);
    }

    /// Whether two vertices are joined.
    pub fn has_edge(&self, a: usize, b: usize) -> bool {
        self.neighbours(a)[b]
    }

    /// The neighbours of a vertex, a bit each.
    pub fn neighbours(&self, vertex: usize) -> &BitSlice<u64> {
        &self.words(vertex).view_bits()[..self.vertex_count]
    }

    /// The neighbours of a vertex as raw words, lowest bit first, padded with zeros.
    #[inline]
    pub fn words(&self, vertex: usize) -> &[u64] {
        let width = self.words_per_row();
        &self.bits.as_raw_slice()[vertex * width..][..width]
    }

    /// Every edge once, with its smaller vertex first.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.vertex_count).flat_map(|a| {
            self.neighbours(a)[a..]
                .iter_ones()
                .map(move |gap| (a, a + gap))
        })
    }

    /// The graph that joins exactly the pairs that this one does not.
    pub fn complement(mut self) -> Graph {
        let vertex_count = self.vertex_count;
        for vertex in 0..vertex_count {
            let row = self.words_mut(vertex);
            row.iter_mut().for_each(|word| *word = !*word);
            let row = row.view_bits_mut::<Lsb0>();
            row[vertex_count..].fill(false);
            row.set(vertex, false);
        }
        self
    }

    /// One row to write; the caller keeps the graph symmetric and free of loops.
    pub(crate) fn words_mut(&mut self, vertex: usize) -> &mut [u64] {
        let width = self.words_per_row();
        &mut self.bits.as_raw_mut_slice()[vertex * width..][..width]
    }

    #[inline]
    fn words_per_row(&self) -> usize {
        self.vertex_count.div_ceil(64)
    }
}

/// A graph is serialised as its number of vertices and the words of its rows.
impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.vertex_count, self.bits.as_raw_slice()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Graph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Graph, D::Error> {
        let (vertex_count, words) = <(usize, Vec<u64>)>::deserialize(deserializer)?;
        let mut graph = Graph::new(vertex_count).map_err(D::Error::custom)?;
        if words.len() != graph.bits.as_raw_slice().len() {
            return Err(D::Error::custom("a graph's rows do not match its size"));
        }
        graph.bits = BitVec::from_vec(words);
        Ok(graph)
    }
}
