//! A lost or repeated subtree would look like a refutation, so these tests count every node.

use super::ledger::{Ledger, Part, Path};
use super::*;
use crate::random::Stream;
use crate::simd::Level;
use crate::{EngineName, Monitor, Network, Settings, Solution, Task, oracle, solve};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// The nodes are numbered in depth-first order, and a subtree is a range of them. So the true
/// outcome is known without a search: the first of the `targets`, after that many nodes.
struct Toy {
    size: u64,
    targets: Vec<u64>,
    slice_nodes: u64,
    layout: u128,
    /// The slices left before `monitor` is cancelled.
    fuel: AtomicU64,
    monitor: Monitor,
}

impl Tree for Toy {
    type Node = (u64, u64);
    type Found = u64;

    fn slice_nodes(&self) -> u64 {
        self.slice_nodes
    }

    fn layout(&self) -> u128 {
        self.layout
    }

    fn explore(&self, subtree: (u64, u64), limit: u64) -> Slice<(u64, u64), u64> {
        if self.fuel.fetch_sub(1, Ordering::Relaxed) == 1 {
            self.monitor.cancel();
        }
        let (mut rest, mut nodes, mut found) = (vec![subtree], 0, None);
        while nodes < limit
            && found.is_none()
            && let Some((node, end)) = rest.pop()
        {
            nodes += 1;
            found = self.targets.contains(&node).then_some(node);
            let cut = node + 1 + Stream::keyed(&[node]).below((end - node) as usize) as u64;
            rest.extend(
                [(cut, end), (node + 1, cut)]
                    .into_iter()
                    .filter(|(first, end)| first < end),
            );
        }
        rest.reverse();
        Slice { nodes, found, rest }
    }
}

impl Toy {
    /// A tree, and a budget that may or may not be enough for it.
    fn drawn(stream: &mut Stream) -> (Toy, u64) {
        let size = 1 + stream.below(3000);
        let toy = Toy {
            size: size as u64,
            targets: (0..stream.below(3))
                .map(|_| stream.below(size) as u64)
                .collect(),
            slice_nodes: 1 + stream.below(20) as u64,
            layout: 0,
            fuel: AtomicU64::new(u64::MAX),
            monitor: Monitor::default(),
        };
        let needed = toy.truth(u64::MAX).1;
        (
            toy,
            [u64::MAX, needed, needed - 1, needed / 2][stream.below(4)].max(1),
        )
    }

    fn parts(&self, node: (u64, u64), limit: u64) -> impl Iterator<Item = Part<(u64, u64), u64>> {
        let Slice { nodes, found, rest } = self.explore(node, limit);
        std::iter::once(Part::Done(nodes, found)).chain(rest.into_iter().map(Part::Open))
    }

    /// Searches in turns that double, until the search ends or `limit` nodes are charged.
    fn search(&self, limit: u64) -> (Outcome<u64>, u64) {
        let (mut search, mut budget) = (Search::default(), Budget::new(limit));
        let name = Name {
            key: &|| 7,
            query: None,
        };
        loop {
            let nodes = budget.spent().max(3);
            let outcome = budget.lend(nodes, 1, |budget| {
                let turn = Turn {
                    nodes,
                    expected: 0,
                    budget,
                };
                search.advance(name, self, (0, self.size), turn, &self.monitor)
            });
            if outcome != Outcome::Exhausted || budget.left() == 0 {
                return (outcome, budget.spent());
            }
        }
    }

    fn truth(&self, limit: u64) -> (Outcome<u64>, u64) {
        let first = self.targets.iter().min();
        match first.map_or(self.size, |first| first + 1) {
            nodes if nodes > limit => (Outcome::Exhausted, limit),
            nodes => (
                first.map_or(Outcome::Refuted, |&first| Outcome::Found(first)),
                nodes,
            ),
        }
    }
}

fn pool(threads: usize) -> Arc<rayon::ThreadPool> {
    Arc::new(
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap(),
    )
}

type ToyLedger = Ledger<(u64, u64), u64>;

#[test]
fn no_order_of_slices_loans_and_checkpoints_changes_the_outcome() {
    let mut split_loans = 0;
    for seed in 0..1500 {
        let stream = &mut Stream::keyed(&[seed]);
        let (toy, limit) = Toy::drawn(stream);
        let root = || ToyLedger::new(limit, toy.parts((0, toy.size), 1));
        // The owner's ledger comes first. Each has its place in that one, and its running slices.
        let mut ledgers: Vec<(Path, ToyLedger, Vec<_>)> = vec![(Path::new(), root(), Vec::new())];
        while !ledgers[0].1.is_settled() {
            let place = stream.below(ledgers.len());
            let (_, ledger, running) = &mut ledgers[place];
            let mut borrow = None;
            match stream.below(20) {
                0..9 => running.extend(ledger.take_next()),
                9..17 if !running.is_empty() => {
                    let (path, node) = running.swap_remove(stream.below(running.len()));
                    ledger.record(&path, toy.parts(node, toy.slice_nodes));
                }
                17 | 18 if place == 0 => borrow = ledger.lend(),
                17 | 18 => {
                    if let Some(parts) = ledger.split_off() {
                        let loan = ledgers[place].0.clone();
                        borrow = Some((ledgers[0].1.place_end_of(&loan), parts));
                        split_loans += 1;
                    }
                }
                19 if place > 0 => {
                    let (path, borrowed, _) = ledgers.swap_remove(place);
                    ledgers[0].1.record(&path, borrowed.parts().unwrap());
                }
                19 => {
                    if let Some(parts) = ledger.parts() {
                        let saved: Vec<Part<_, _>> = decode(&encode(&parts)).unwrap();
                        (*ledger, *running) = (Ledger::new(limit, saved), Vec::new());
                    }
                }
                _ => {}
            }
            ledgers
                .extend(borrow.map(|(path, parts)| (path, Ledger::new(limit, parts), Vec::new())));
        }
        let (outcome, nodes) = ledgers[0].1.outcome();
        assert_eq!((outcome, nodes.min(limit)), toy.truth(limit), "seed {seed}");
    }
    assert!(split_loans > 1000, "{split_loans}");
}

#[test]
fn threads_reach_the_outcome_of_one_thread() {
    for threads in [1, 2, 5] {
        let pool = pool(threads);
        for seed in 0..200 {
            let (toy, limit) = Toy::drawn(&mut Stream::keyed(&[seed]));
            assert_eq!(
                pool.install(|| toy.search(limit)),
                toy.truth(limit),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_search_that_is_cancelled_again_and_again_goes_on_where_it_was() {
    let (pools, mut interruptions) = ([1, 3].map(pool), 0);
    for seed in 0..100 {
        let (mut toy, limit) = Toy::drawn(&mut Stream::keyed(&[seed]));
        let mut saved: Option<Vec<u8>> = None;
        for run in 0.. {
            assert!(run <= toy.size, "seed {seed} makes no progress");
            let journal = Journal::new(false);
            assert_eq!(journal.restart(saved.as_deref()), saved.is_some());
            toy.monitor = Monitor::default().with_journal(journal.clone());
            toy.fuel = AtomicU64::new(20);
            match pools[run as usize % 2].install(|| toy.search(limit)) {
                (Outcome::Cancelled, _) => saved = journal.take_news().or(saved),
                ending => {
                    assert_eq!(ending, toy.truth(limit), "seed {seed}");
                    break;
                }
            }
            interruptions += 1;
        }
    }
    assert!(interruptions > 300, "{interruptions}");
}

#[test]
fn a_larger_budget_goes_on_from_a_smaller_one_but_only_in_the_same_tree() {
    let (mut toy, _) = Toy::drawn(&mut Stream::keyed(&[1]));
    (toy.size, toy.targets) = (20_000, Vec::new());
    let mut slices = |saved: Option<&[u8]>, layout, limit| {
        let journal = Journal::new(false);
        journal.restart(saved);
        (toy.monitor, toy.layout) = (Monitor::default().with_journal(journal.clone()), layout);
        toy.fuel = AtomicU64::new(u64::MAX);
        assert_eq!(pool(1).install(|| toy.search(limit)), toy.truth(limit));
        (
            u64::MAX - toy.fuel.load(Ordering::Relaxed),
            journal.take_news(),
        )
    };
    let (first, saved) = slices(None, 0, 15_000);
    let whole = slices(None, 0, u64::MAX).0;
    assert_eq!(first + slices(saved.as_deref(), 0, u64::MAX).0, whole);
    assert_eq!(slices(saved.as_deref(), 1, u64::MAX).0, whole);
}

/// A network whose proof takes some tens of slices.
fn network(seed: u64) -> Network {
    let (size, stream) = (64, &mut Stream::keyed(&[seed]));
    let row = |input: u32| {
        let others = (0..8).map(|_| stream.below(size) as u32);
        std::collections::BTreeSet::from_iter(others.chain([input]))
    };
    Network::from_rows(size, Vec::from_iter((0..size as u32).map(row))).unwrap()
}

fn solve_with(network: &Network, monitor: &Monitor) -> Solution<Task> {
    solve(
        network,
        &Settings {
            effort: 20,
            ..Settings::default()
        },
        monitor,
    )
}

#[test]
fn a_journal_serves_only_the_solve_that_wrote_it() {
    let (ours, theirs) = (network(1), network(2));
    let journal = Journal::new(false);
    let expected = solve_with(&ours, &Monitor::default().with_journal(journal.clone()));
    let saved = journal.take_news().unwrap();
    let resumed = |network, bytes: &[u8]| {
        let (journal, slices) = (Journal::new(false), Arc::new(AtomicU64::new(0)));
        let is_used = journal.restart(Some(bytes));
        let count = slices.clone();
        let monitor =
            Monitor::default().observed_by(move |_| _ = count.fetch_add(1, Ordering::Relaxed));
        let solution = solve_with(network, &monitor.with_journal(journal));
        (solution, is_used, slices.load(Ordering::Relaxed) > 3)
    };
    assert_eq!(resumed(&ours, &saved), (expected.clone(), true, false));
    assert_eq!(
        resumed(&theirs, &saved),
        (solve_with(&theirs, &Monitor::default()), true, true)
    );
    let mut damaged = saved.clone();
    *damaged.last_mut().unwrap() ^= 1;
    assert_eq!(resumed(&ours, &damaged), (expected, false, true));
}

/// Solves on the first of four peers, whose messages are delayed at random. If `is_slow`, the other
/// peers' threads are often busy for longer than a loan waits. Also returns the loans that were made.
fn solve_among_peers(
    network: &Network,
    settings: &Settings,
    is_slow: bool,
) -> (Solution<Task>, u64) {
    const RANKS: usize = 4;
    let stream = &mut Stream::keyed(&[network.task_count() as u64]);
    let pools: [_; RANKS] = std::array::from_fn(|rank| pool(1 + rank % 2));
    let mut peers: [_; RANKS] =
        std::array::from_fn(|rank| Peer::new(rank, RANKS, pools[rank].clone(), Level::Avx512));
    let mut wires: [[VecDeque<PeerMessage>; RANKS]; RANKS] = Default::default();
    let (journals, loans) = ([Journal::new(true)], Arc::new(AtomicU64::new(0)));
    let (journal, seen) = (journals[0].clone(), loans.clone());
    // The owner does not go on alone once it has something to lend.
    let wait_for_a_loan = move |_: crate::Progress| {
        while seen.load(Ordering::Relaxed) == 0 && journal.open_subtrees() > 1 {
            std::thread::yield_now();
        }
    };
    let monitor = Monitor::default()
        .with_journal(journals[0].clone())
        .observed_by(wait_for_a_loan);
    let solution = std::thread::scope(|scope| {
        let solving = scope.spawn(|| pools[0].install(|| solve(network, settings, &monitor)));
        let (mut is_recalling, mut stalls) = (false, if is_slow { 6 } else { 0 });
        while !solving.is_finished() || !peers.iter().all(Peer::is_quiet) {
            let (rank, sender) = (stream.below(RANKS), stream.below(RANKS));
            let own = &journals[..usize::from(rank == 0)];
            if solving.is_finished() {
                peers[rank].stop();
            }
            is_recalling = (is_recalling || stream.below(2000) == 0) && !peers[0].recall_loans();
            let messages = match wires[sender][rank].pop_front() {
                Some(message) => peers[rank].receive(sender, message, own),
                None => peers[rank].step(own, true),
            };
            for (receiver, message) in messages {
                if encode(&message).len() > 200 {
                    loans.fetch_add(1, Ordering::Relaxed);
                    if stalls > 0 && receiver > 0 {
                        stalls -= 1;
                        let pause = Duration::from_millis(60 + stream.below(80) as u64);
                        pools[receiver].spawn_broadcast(move |_| std::thread::sleep(pause));
                    }
                }
                wires[rank][receiver].push_back(message);
            }
            std::thread::sleep(Duration::from_micros(20));
        }
        solving.join().unwrap()
    });
    (solution, loans.load(Ordering::Relaxed))
}

#[test]
fn peers_reach_the_outcome_of_one_thread_with_every_search_whatever_the_delays() {
    use EngineName::{General, GraphRelaxation, Local, Reduction, Relaxation, ShortSide, TwoMask};
    for (engines, network) in [
        (&[TwoMask][..], network(1)),
        (&[TwoMask], oracle::regular(64, 5, 1)),
        (&[Relaxation], oracle::regular(62, 5, 1)),
        (&[ShortSide], oracle::regular(40, 5, 1)),
        (&[Reduction, GraphRelaxation], oracle::regular(56, 5, 1)),
        (&[Reduction, General], oracle::regular(44, 5, 1)),
    ] {
        let all = EngineName::ALL.into_iter().map(|(engine, _)| engine);
        let settings = Settings {
            effort: 20,
            without: all
                .filter(|engine| *engine != Local && !engines.contains(engine))
                .collect(),
            ..Settings::default()
        };
        let alone = solve(&network, &settings, &Monitor::default());
        assert!(alone.is_exact(), "{engines:?}");
        for is_slow in [false, true] {
            let (solution, loans) = solve_among_peers(&network, &settings, is_slow);
            assert_eq!(solution, alone, "{engines:?}");
            assert!(loans > 0, "{engines:?}");
        }
    }
}
