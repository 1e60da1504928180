//! Slow, obviously right answers, and inputs to compare them on.
#![allow(dead_code, reason = "each test program uses its own part")]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stroop_kernels::random::Stream;
use stroop_kernels::simd::Level;
use stroop_kernels::{Graph, Network};

/// A seeded run of `cases` cases.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2016),
        failure_persistence: None,
        ..Default::default()
    }
}

/// The SIMD levels of this processor. It names those that it lacks, past the capture of test output.
pub fn levels() -> impl Iterator<Item = Level> {
    static TOLD: std::sync::Once = std::sync::Once::new();
    TOLD.call_once(|| {
        for level in [Level::Avx2, Level::Avx512] {
            if level.supported() != level {
                let note = format!("skipped: this processor lacks {}\n", level.name());
                std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
            }
        }
    });
    Level::available()
}

/// Runs `work` on a pool of `threads` threads.
pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
        .install(work)
}

/// A largest independent set among `count` ≤ 128 vertices, a bit each: each is tried in and out.
fn largest_independent(count: usize, joined: impl Fn(usize, usize) -> bool) -> u128 {
    fn largest(rows: &[u128], open: u128) -> u128 {
        if open == 0 {
            return 0;
        }
        let vertex = open.trailing_zeros() as usize;
        let rest = open & (open - 1);
        let with = 1 << vertex | largest(rows, rest & !rows[vertex]);
        if rest & rows[vertex] == 0 {
            with
        } else {
            std::cmp::max_by_key(with, largest(rows, rest), |set| set.count_ones())
        }
    }
    assert!(count <= 128);
    let row = |a| (0..count).filter(|&b| joined(a, b)).map(|b| 1 << b).sum();
    largest(
        &(0..count).map(row).collect::<Vec<u128>>(),
        !u128::MAX.unbounded_shl(count as u32),
    )
}

/// The size of the largest independent set of a graph of at most 128 vertices.
pub fn independence_number(graph: &Graph) -> usize {
    largest_set(graph).len()
}

/// A largest independent set of a graph of at most 128 vertices.
pub fn largest_set(graph: &Graph) -> Vec<usize> {
    let set = largest_independent(graph.vertex_count(), |a, b| graph.has_edge(a, b));
    (0..128).filter(|vertex| set >> vertex & 1 == 1).collect()
}

/// The capacity of a network of at most 128 tasks, straight from the definition of interference.
pub fn capacity(network: &Network) -> usize {
    let tasks: Vec<_> = network.tasks().collect();
    let reaches = |a: usize, b: usize| network.feeds(tasks[a].input, tasks[b].output);
    largest_independent(tasks.len(), |a, b| reaches(a, b) || reaches(b, a)).count_ones() as usize
}

/// The graph with an edge wherever `joined` says so.
pub fn graph_of(count: usize, mut joined: impl FnMut(usize, usize) -> bool) -> Graph {
    let mut graph = Graph::new(count).unwrap();
    for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
        if joined(a, b) {
            graph.add_edge(a, b);
        }
    }
    graph
}

/// A graph that has each edge with probability `density`.
pub fn random_graph(count: usize, density: f64, seed: u64) -> Graph {
    let mut stream = Stream::keyed(&[seed]);
    graph_of(count, |_, _| stream.unit() < density)
}

/// A circle of `blocks` cliques of `size` vertices, with random edges between neighbouring ones.
/// The first vertices of the cliques are never joined, so they are a largest independent set.
pub fn planted_band(blocks: usize, size: usize, seed: u64) -> Graph {
    let mut stream = Stream::keyed(&[seed]);
    graph_of(blocks * size, |a, b| match a / size - b / size {
        0 => true,
        apart => [1, blocks - 1].contains(&apart) && a % size + b % size > 0 && stream.unit() < 0.5,
    })
}

/// A network that has each task with probability `density`.
pub fn bernoulli(inputs: usize, outputs: usize, density: f64, seed: u64) -> Network {
    let mut stream = Stream::keyed(&[seed]);
    let mut row = |_| {
        (0..outputs as u32)
            .filter(|_| stream.unit() < density)
            .collect::<Vec<_>>()
    };
    Network::from_rows(outputs, (0..inputs).map(&mut row)).unwrap()
}

/// An `n`×`n` network in which every component has `p` tasks: a ring, mixed by edge switches.
pub fn regular(n: usize, p: usize, seed: u64) -> Network {
    let mut stream = Stream::keyed(&[seed]);
    let mut rows: Vec<Vec<u32>> = (0..n)
        .map(|i| (i..i + p).map(|j| (j % n) as u32).collect())
        .collect();
    for _ in 0..30 * n * p {
        let [a, b, i, j] = [n, n, p, p].map(|limit| stream.below(limit));
        if !rows[a].contains(&rows[b][j]) && !rows[b].contains(&rows[a][i]) {
            (rows[a][i], rows[b][j]) = (rows[b][j], rows[a][i]);
        }
    }
    Network::from_rows(n, rows).unwrap()
}

/// Networks that [`capacity`] solves quickly: rectangular, regular, and large but sparse.
pub fn small_networks() -> impl Strategy<Value = Network> {
    let seed = any::<u64>;
    prop_oneof![
        (0..=11usize, 0..=11usize, 0.0..1.0, seed())
            .prop_map(|(i, o, q, seed)| bernoulli(i, o, q, seed)),
        (1..=11usize, 0..11usize, seed()).prop_map(|(n, p, seed)| regular(n, 1 + p % n, seed)),
        (12..=18usize, 2..=5usize, seed()).prop_map(|(n, p, seed)| regular(n, p, seed)),
        (10..=20usize, 10..=20usize, 0.05..0.22, seed())
            .prop_map(|(i, o, q, seed)| bernoulli(i, o, q, seed)),
    ]
}

/// A network whose capacity other solvers have established.
pub struct Reference {
    pub name: String,
    pub group: String,
    pub capacity: usize,
    pub network: Network,
}

/// The networks of `reference/networks.jsonl`.
pub fn references() -> impl Iterator<Item = Reference> {
    include_str!("../reference/networks.jsonl")
        .lines()
        .map(|line| {
            let record: serde_json::Value = serde_json::from_str(line).unwrap();
            let text = |key: &str| record[key].as_str().unwrap().to_owned();
            let number = |key: &str| record[key].as_u64().unwrap() as usize;
            let rows: Vec<Vec<u32>> = serde_json::from_value(record["rows"].clone()).unwrap();
            let network = Network::from_rows(number("outputs"), rows).unwrap();
            Reference {
                name: text("name"),
                group: text("group"),
                capacity: number("capacity"),
                network,
            }
        })
}

/// Each input feeds a run of outputs on a circle, less a few of them.
pub fn ragged_band(n: usize, longest: usize, seed: u64) -> Network {
    let mut stream = Stream::keyed(&[seed]);
    let row = |input: usize| {
        let run = input..input + 2 + stream.below(longest);
        Vec::from_iter(
            run.filter(|_| stream.below(12) > 0)
                .map(|output| (output % n) as u32),
        )
    };
    Network::from_rows(n, (0..n).map(row)).unwrap()
}

/// The records of `reference/beyond.jsonl` that have `key`, each with its name, the bounds that
/// CP-SAT proved, and the value of that key.
pub fn beyond<T: serde::de::DeserializeOwned>(key: &str) -> Vec<(String, [usize; 2], T)> {
    let records = include_str!("../reference/beyond.jsonl").lines();
    let records = records.map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let cases = records.filter_map(|record| {
        let bounds = ["lower", "upper"].map(|end| record[end].as_u64().unwrap() as usize);
        let value = serde_json::from_value(record.get(key)?.clone()).unwrap();
        Some((record["name"].to_string(), bounds, value))
    });
    let cases = Vec::from_iter(cases);
    assert!(!cases.is_empty());
    cases
}
