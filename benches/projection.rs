//! Projects one search at N = 110 to thousands of cores. `python benches/stealing.py` runs it.
//!
//! Usage: cargo bench --bench projection -- MICROSECONDS_A_MESSAGE [N_OF_THE_RECORDED_SEARCH]
//!
//! It records every slice of a real, smaller search, grows a tree of the size forecast for N = 110
//! from those slices, and simulates the driver's rules on it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Instant;
use stroop::ensemble::{Ensemble, sample};
use stroop::kernels::driver::Journal;
use stroop::kernels::random::Stream;
use stroop::kernels::{Monitor, Settings, forecast, solve};
use stroop::resources::{Resources, thread_seconds};

const OVERLAP: usize = 10;
/// The mean wait of a message for a rank that expects one, and for a rank that does not.
const POLL: f64 = 0.6e-3;
const TICK: f64 = 2.6e-3;

/// A recorded subtree: the time of its first slice, its whole time, and what that slice left.
#[derive(Default)]
struct Recorded {
    slice: f64,
    seconds: f64,
    children: Vec<usize>,
}

/// The subtrees of the longest search in a solve on one thread, in depth-first order.
fn record(n: usize, settings: &Settings) -> Vec<Recorded> {
    let (journal, trace) = (Journal::new(false), Arc::new(Mutex::new(Vec::new())));
    let (seen, notes) = (journal.clone(), trace.clone());
    let note = move |_: stroop::kernels::Progress| {
        notes
            .lock()
            .unwrap()
            .push((thread_seconds(), seen.open_subtrees()))
    };
    let monitor = Monitor::default().with_journal(journal).observed_by(note);
    solve(
        &sample(Ensemble::Regular, n, OVERLAP, 0, 0).unwrap(),
        settings,
        &monitor,
    );
    let trace = trace.lock().unwrap();
    // The first slice of a search is not reported, and leaves the first subtrees that are.
    let (mut trees, mut unfilled) = (vec![Recorded::default()], vec![0; trace[0].1]);
    for pair in trace.windows(2) {
        let (parent, place) = (unfilled.pop().unwrap_or(0), trees.len());
        trees[parent].children.push(place);
        trees.push(Recorded {
            slice: pair[1].0 - pair[0].0,
            ..Recorded::default()
        });
        unfilled.resize(pair[1].1, place);
    }
    for place in (0..trees.len()).rev() {
        let below = trees[place]
            .children
            .iter()
            .map(|&child| trees[child].seconds);
        trees[place].seconds = trees[place].slice + below.sum::<f64>();
    }
    trees
}

/// Splits a subtree of any size as recorded ones split.
struct Shapes {
    trees: Vec<Recorded>,
    /// In order of size.
    sorted: Vec<usize>,
    stream: Stream,
}

impl Shapes {
    /// The time of the first slice, and of each subtree that it leaves.
    fn split(&mut self, seconds: f64) -> (f64, Vec<f64>) {
        // Any of the 16 nearest in size. Beyond the recording, those are the 16 largest.
        let nearest = (self.sorted).partition_point(|&tree| self.trees[tree].seconds < seconds);
        let first = nearest.saturating_sub(8).min(self.sorted.len() - 16);
        let model = &self.trees[self.sorted[first + self.stream.below(16)]];
        if model.children.is_empty() || seconds <= model.slice {
            return (seconds, Vec::new());
        }
        let scale = (seconds - model.slice) / (model.seconds - model.slice);
        let children = model
            .children
            .iter()
            .map(|&child| scale * self.trees[child].seconds);
        (model.slice, children.collect())
    }
}

#[derive(Default)]
struct Rank {
    waiting: VecDeque<f64>,
    running: usize,
    is_asking: bool,
}

enum Event {
    /// A slice ends on a rank, at the left or the right of its subtrees, and leaves these.
    Slice(usize, bool, Vec<f64>),
    /// A request reaches a victim, from a thief.
    Request(usize, usize),
    /// An answer reaches a thief.
    Answer(usize, Vec<f64>),
}

/// The seconds that `ranks` of `threads` each take for a search of `seconds`, which rank 0 owns.
fn simulate(shapes: &mut Shapes, seconds: f64, ranks: usize, threads: usize, message: f64) -> f64 {
    let mut all = Vec::from_iter((0..ranks).map(|_| Rank::default()));
    let (mut times, mut events) = (BinaryHeap::new(), Vec::new());
    for rank in 0..ranks {
        times.push(Reverse((0u64, rank)));
        events.push(Some(Event::Answer(
            rank,
            Vec::from_iter((rank == 0).then_some(seconds)),
        )));
    }
    let mut free = Vec::new();
    let (mut left, mut owner_is_free, mut end) = (1usize, 0.0f64, 0.0);
    while let Some(Reverse((now, place))) = times.pop().filter(|_| left > 0) {
        let (now, event) = (f64::from_bits(now), events[place].take().unwrap());
        free.push(place);
        let mut schedule = |time: f64, event| {
            let place = free.pop().unwrap_or(events.len());
            events.resize_with(events.len().max(place + 1), || None);
            events[place] = Some(event);
            times.push(Reverse((time.to_bits(), place)));
        };
        let rank = match event {
            Event::Slice(rank, is_right, children) => {
                (left, all[rank].running) = (left + children.len() - 1, all[rank].running - 1);
                let waiting = &mut all[rank].waiting;
                match is_right {
                    true => waiting.extend(children),
                    false => children
                        .iter()
                        .rev()
                        .for_each(|&child| waiting.push_front(child)),
                }
                rank
            }
            Event::Answer(rank, subtrees) => {
                all[rank].is_asking = false;
                all[rank].waiting.extend(subtrees);
                rank
            }
            Event::Request(victim, thief) => {
                let Rank {
                    waiting, running, ..
                } = &mut all[victim];
                let wanted = (waiting.len().saturating_sub(32) / 2).max(1);
                let count = if waiting.len() + *running < 2 {
                    0
                } else {
                    wanted.min(waiting.len())
                };
                let mut arrival = now + POLL;
                if count > 0 {
                    // The owner sends the terms, and later takes the loan back. Meanwhile the
                    // subtrees go straight to the thief.
                    owner_is_free = owner_is_free.max(now + POLL) + 2.0 * message;
                    arrival = POLL + owner_is_free.max(now + message * count as f64);
                }
                let loan = waiting.split_off(waiting.len() - count);
                schedule(arrival, Event::Answer(thief, loan.into()));
                continue;
            }
        };
        let Rank {
            waiting,
            running,
            is_asking,
        } = &mut all[rank];
        while *running < threads && !waiting.is_empty() {
            let is_right = waiting.len() <= 8 * *running;
            let subtree = if is_right {
                waiting.pop_back()
            } else {
                waiting.pop_front()
            };
            let (slice, children) = shapes.split(subtree.unwrap());
            schedule(now + slice, Event::Slice(rank, is_right, children));
            *running += 1;
        }
        if *running < threads && !std::mem::replace(is_asking, true) {
            let victim = (rank + 1 + shapes.stream.below(ranks - 1)) % ranks;
            // Both the thief and its victim must look up first.
            let wait = |rank: &Rank| if rank.running == 0 { POLL } else { TICK };
            schedule(
                now + wait(&all[rank]) + wait(&all[victim]),
                Event::Request(victim, rank),
            );
        }
        end = now.max(owner_is_free);
    }
    end
}

fn main() {
    let mut numbers = std::env::args().filter_map(|word| word.parse::<f64>().ok());
    let Some(microseconds) = numbers.next() else {
        return eprintln!("usage: projection MICROSECONDS_A_MESSAGE [N]");
    };
    let n = numbers.next().unwrap_or(76.0) as usize;
    let settings = Settings {
        budget: u64::MAX,
        ..Settings::default()
    };
    let pool = Resources::of_this_process(Some(1)).pool().unwrap();
    let large = sample(Ensemble::Regular, 110, OVERLAP, 0, 0).unwrap();
    let (trees, search, serial) = pool.install(|| {
        let (start, before) = (Instant::now(), thread_seconds());
        let large = forecast(&large, &settings, &Monitor::default());
        // The forecast goes by the wall clock, which a busy machine inflates.
        let share_of_core = (thread_seconds() - before) / start.elapsed().as_secs_f64();
        let serial = large.seconds - large.search_seconds;
        (
            record(n, &settings),
            share_of_core * large.search_seconds,
            share_of_core * serial,
        )
    });
    println!(
        "Recorded {} slices at N = {n}, of {:.1} s in all.",
        trees.len(),
        trees[0].seconds
    );
    println!(
        "N = 110 is forecast to search for {search:.0} s, after {serial:.2} s of other steps.\n"
    );
    let mut sorted = Vec::from_iter(1..trees.len());
    sorted.sort_by(|&a, &b| trees[a].seconds.total_cmp(&trees[b].seconds));
    let mut shapes = Shapes {
        trees,
        sorted,
        stream: Stream::keyed(&[]),
    };
    println!(
        "| cores | ranks × threads | search, s | projected efficiency of the search | of the whole solve |"
    );
    println!("|---|---|---|---|---|");
    for (ranks, threads) in [(20, 50), (1000, 1), (200, 50), (10_000, 1)] {
        let wall = simulate(&mut shapes, search, ranks, threads, microseconds * 1e-6);
        let percent = |work: f64, wall: f64| 100.0 * work / wall / (ranks * threads) as f64;
        let (alone, whole) = (
            percent(search, wall),
            percent(search + serial, wall + serial),
        );
        println!(
            "| {} | {ranks} × {threads} | {wall:.1} | {alone:.0}% | {whole:.0}% |",
            ranks * threads
        );
    }
}
