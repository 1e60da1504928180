//! Times the main library calls on one thread, at three sizes each: `cargo bench --bench library`.

use std::hint::black_box;
use std::time::{Duration, Instant};
use stroop::ensemble::{self, Ensemble};
use stroop::kernels::count::Counts;
use stroop::kernels::{self, Monitor, Network, Settings, interference_graph, local, upper};

const SEED: u64 = 2027;

fn draw(n: usize, p: usize) -> Network {
    ensemble::sample(Ensemble::Regular, n, p, SEED, 0).unwrap()
}

/// Prints the mean time of `call` on a network of each N and P.
fn row<R>(name: &str, cells: [(usize, usize); 3], call: impl Fn(&Network, usize, usize) -> R) {
    let times = cells.map(|(n, p)| {
        let (network, start, mut calls) = (draw(n, p), Instant::now(), 0);
        while start.elapsed() < Duration::from_millis(200) {
            black_box(call(&network, n, p));
            calls += 1;
        }
        format!("{n}, {p}: {:.1?}", start.elapsed() / calls)
    });
    println!("| `{name}` | {} |", times.join(" | "));
}

fn main() -> Result<(), rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()?;
    let (settings, monitor) = (Settings::default(), Monitor::default());
    let graph = |network: &Network| interference_graph(network).expect("a small network");
    let any_size = [(10, 3), (1_000, 6), (10_000, 6)];
    let exponential = [(5, 2), (12, 3), (30, 4)];

    println!("| call | tiny (N, P) | usual | large |\n|---|---|---|---|");
    row("ensemble::sample", any_size, |_, n, p| draw(n, p));
    row("interference_graph", any_size, |network, _, _| {
        graph(network)
    });
    row("local::search", any_size, |network, _, _| {
        local::search(network, settings.effort, usize::MAX, &monitor)
    });
    row("upper::thorough", any_size, |network, _, _| {
        upper::thorough(network, 0, settings.simd, &monitor)
    });
    row("solve", [(10, 3), (50, 6), (500, 6)], |network, _, _| {
        kernels::solve(network, &settings, &monitor)
    });
    row("solve_graph", exponential, |network, _, _| {
        kernels::solve_graph(&graph(network), &settings, &monitor)
    });
    row("Counts::of", exponential, |network, _, _| {
        Counts::of(&graph(network), 10_000_000, &Monitor::default()).expect("within the limit")
    });
    row("effective_capacity", any_size, |network, _, _| {
        stroop::profile::effective_capacity(network, settings.simd, &monitor)
    });
    Ok(())
}
