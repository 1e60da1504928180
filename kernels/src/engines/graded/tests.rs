use super::engine::{PRICES, SEARCH};
use super::piece::Choice;
use super::prices::{Cliques, Prices};
use super::state::State;
use super::*;
use crate::driver::Tree;
use crate::random::Stream;
use crate::simd::Level;
use crate::{EngineName, Engines};

/// A matrix of whole numbers, and a tolerance in tenths, so that the oracle needs only integers.
struct Case {
    matrix: Vec<Vec<i64>>,
    tenths: i64,
    by_value: bool,
}

impl Case {
    fn random(seed: u64, longest: usize) -> Case {
        let mut stream = Stream::keyed(&[seed]);
        let [rows, columns] = [(); 2].map(|()| 1 + stream.below(longest));
        let (density, largest) = (0.2 + stream.unit(), [1, 3, 10, 1000][stream.below(4)]);
        let mut entry = || {
            let size = 1 + stream.below(largest) as i64 * stream.below(3) as i64;
            let sign = if stream.below(8) == 0 && largest > 1 {
                -1
            } else {
                1
            };
            sign * size * i64::from(stream.unit() < density)
        };
        let matrix = (0..rows)
            .map(|_| (0..columns).map(|_| entry()).collect())
            .collect();
        Case {
            matrix,
            tenths: [0, 1, 3, 5, 9, 10, 15, 20, 70][stream.below(9)],
            by_value: seed % 2 == 1,
        }
    }

    /// The best total, over every way to extend `chosen` with the rows from `row` on.
    fn brute_force(&self, row: usize, chosen: &mut Vec<(usize, usize)>) -> i64 {
        let fits = |&(i, j): &(usize, usize)| {
            let others = chosen.iter().filter(|other| other.0 != i);
            others.clone().all(|other| other.1 != j)
                && 10
                    * others
                        .map(|other| self.matrix[other.0][j].abs())
                        .sum::<i64>()
                    <= self.tenths * self.matrix[i][j].abs()
        };
        if !chosen.iter().all(fits) {
            return 0;
        } else if row == self.matrix.len() {
            return chosen
                .iter()
                .map(|&(i, j)| if self.by_value { self.matrix[i][j] } else { 1 })
                .sum();
        }
        let mut best = self.brute_force(row + 1, chosen);
        for column in (0..self.matrix[row].len()).filter(|&column| self.matrix[row][column] != 0) {
            chosen.push((row, column));
            best = best.max(self.brute_force(row + 1, chosen));
            chosen.pop();
        }
        best
    }

    /// The weights are hundredths, few of which floating point holds exactly.
    fn network(&self) -> (Network, Vec<f64>) {
        let outputs = |row: &Vec<i64>| {
            Vec::from_iter((0..row.len() as u32).filter(|&j| row[j as usize] != 0))
        };
        let network =
            Network::from_rows(self.matrix[0].len(), self.matrix.iter().map(outputs)).unwrap();
        let weight =
            |task: Task| self.matrix[task.input as usize][task.output as usize] as f64 / 100.0;
        let weights = network.tasks().map(weight).collect();
        (network, weights)
    }

    fn solve(&self, settings: &Settings, monitor: &Monitor) -> Solution {
        let (network, weights) = self.network();
        let problem =
            Problem::new(&network, &weights, self.tenths as f64 / 10.0, self.by_value).unwrap();
        solve(&problem, settings, monitor)
    }

    fn best(&self) -> f64 {
        self.brute_force(0, &mut Vec::new()) as f64 / if self.by_value { 100.0 } else { 1.0 }
    }
}

#[test]
fn the_search_agrees_with_brute_force_on_every_instruction_set() {
    let mut searched = 0;
    for seed in 0..1500 {
        let case = Case::random(seed, 8);
        let solutions = Level::available().map(|simd| {
            case.solve(
                &Settings {
                    simd,
                    without: Engines::from_iter([EngineName::Elimination]),
                    ..Settings::default()
                },
                &Monitor::default(),
            )
        });
        let solutions: Vec<_> = solutions.collect();
        assert_eq!(
            [solutions[0].lower, solutions[0].upper],
            [case.best(); 2],
            "seed {seed}"
        );
        assert!(
            solutions.iter().all(|solution| *solution == solutions[0]),
            "seed {seed}"
        );
        searched += usize::from(solutions[0].upper_method == SEARCH);
    }
    assert!(searched > 300, "{searched}");
}

#[test]
fn elimination_agrees_with_brute_force() {
    let settings = Settings {
        without: Engines::from_iter([EngineName::Graded]),
        ..Settings::default()
    };
    let mut eliminated = 0;
    for seed in 0..1500 {
        let case = Case::random(seed, 8);
        let found = case.solve(&settings, &Monitor::default());
        assert_eq!([found.lower, found.upper], [case.best(); 2], "seed {seed}");
        eliminated += usize::from(found.upper_method == "elimination");
    }
    assert!(eliminated > 300, "{eliminated}");
}

#[test]
fn a_larger_budget_never_gives_a_wider_bracket() {
    let mut narrowed = 0;
    for seed in 0..12 {
        let (case, mut last) = (Case::random(seed, 36), [0.0, f64::INFINITY]);
        for budget in (0..24).map(|step| (100.0 * 1.5f64.powi(step)) as u64) {
            let settings = Settings {
                budget,
                effort: 3,
                ..Settings::default()
            };
            let found = case.solve(&settings, &Monitor::default());
            assert!(
                last[0] <= found.lower && found.upper <= last[1],
                "seed {seed}, budget {budget}"
            );
            narrowed += usize::from(last != [found.lower, found.upper]);
            last = [found.lower, found.upper];
        }
    }
    assert!(narrowed > 24, "{narrowed}");
}

#[test]
fn bounds_hold_under_any_budget_and_after_cancelling() {
    let cancelled = Monitor::default();
    cancelled.cancel();
    for seed in 0..300 {
        let (case, running) = (Case::random(seed, 8), Monitor::default());
        let best = case.best();
        for (budget, monitor) in [
            (0, &running),
            (60, &running),
            (400, &running),
            (1 << 30, &cancelled),
        ] {
            let found = case.solve(
                &Settings {
                    budget,
                    effort: 3,
                    ..Settings::default()
                },
                monitor,
            );
            assert!(
                found.lower <= best && best <= found.upper && found.nodes <= budget,
                "seed {seed}"
            );
        }
    }
}

/// Small networks are closed before prices are used, so here the search is given them from the start.
#[test]
fn prices_never_cut_off_the_best_set() {
    let (monitor, mut priced) = (Monitor::default(), 0);
    for seed in 0..1500 {
        let mut case = Case::random(seed, 12);
        let mut stream = Stream::keyed(&[seed, 1]);
        case.matrix
            .iter_mut()
            .flatten()
            .for_each(|entry| *entry *= i64::from(stream.below(3) == 0));
        let (network, weights) = case.network();
        let problem =
            Problem::new(&network, &weights, case.tenths as f64 / 10.0, case.by_value).unwrap();
        let worth = |weight: &f64| {
            if case.by_value {
                (100.0 * weight).round() as u64
            } else {
                1
            }
        };
        let values: Vec<_> = weights.iter().map(worth).collect();
        let mut total = 0;
        for piece in piece::pieces(&problem, &values) {
            let mut root = search::Root::new(&piece).unwrap();
            let mut bounds = Bounds {
                piece: &piece,
                best: Choice::default(),
                upper: u64::MAX,
                method: MATCHING,
            };
            if let Some(cliques) = Cliques::new(&piece) {
                let (prices, bound) =
                    Prices::settled(cliques, &State::root(&piece), 0, 50, &monitor);
                bounds.lower_to(bound, PRICES);
                (root.prices, priced) = (Some(prices), priced + 1);
            }
            let mut waiting = vec![search::Node::default()];
            while let Some(node) = waiting.pop() {
                let tree = search::Search {
                    root: &root,
                    target: bounds.best.value + piece.step,
                    simd: Level::Avx512,
                };
                let slice = tree.explore(node, tree.slice_nodes());
                waiting.extend(slice.rest.into_iter().rev());
                if let Some((choice, rest)) = slice.found {
                    (bounds.best, waiting) = (choice, vec![rest]);
                }
            }
            assert!(bounds.best.value <= bounds.upper, "seed {seed}");
            total += bounds.best.value as i64;
        }
        assert_eq!(total, case.brute_force(0, &mut Vec::new()), "seed {seed}");
    }
    assert!(priced > 100, "{priced}");
}

#[test]
fn threads_change_nothing() {
    let pools = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    });
    for seed in 0..20 {
        let settings = Settings {
            budget: 30_000,
            effort: 10,
            ..Settings::default()
        };
        let solve = || Case::random(seed, 20).solve(&settings, &Monitor::default());
        assert_eq!(pools[0].install(solve), pools[1].install(solve));
    }
}

#[test]
fn comparisons_are_exact_at_any_scale() {
    // The first input's only task suffers from the other two.
    let network = Network::from_rows(3, [vec![0], vec![0, 1], vec![0, 2]]).unwrap();
    for (own, [a, b], tolerance, count) in [
        (1.0, [0.1, 0.2], 0.3, 3.0),
        (1.0, [0.1, 0.200_000_000_000_001], 0.3, 2.0),
        (1.0, [0.5, 1e-300], 0.5, 2.0),
        (1e300, [5e-324, 5e-324], 0.0, 2.0),
        (1e-320, [5e-324, 5e-324], 1e-3, 3.0),
        (1e300, [1e300, 1e300], 1e300, 3.0),
    ] {
        let weights = [own, a, 1.0, b, 1.0];
        let problem = Problem::new(&network, &weights, tolerance, false).unwrap();
        let found = solve(&problem, &Settings::default(), &Monitor::default());
        assert_eq!([found.lower, found.upper], [count; 2], "{weights:?}");
    }
}

#[test]
fn the_check_finds_each_kind_of_fault() {
    let network = Network::from_rows(3, [[0, 1], [0, 1]]).unwrap();
    let problem = Problem::new(&network, &[1.0, 0.5, -0.6, 1.0], 0.5, false).unwrap();
    let task = |input, output| Task { input, output };
    assert_eq!(
        check(&problem, &[task(0, 2)]),
        Err(Overload::Absent(task(0, 2)))
    );
    assert_eq!(
        check(&problem, &[task(0, 0), task(1, 0)]),
        Err(Overload::Shared(task(1, 0)))
    );
    assert_eq!(
        check(&problem, &[task(1, 1), task(0, 0)]),
        Err(Overload::Exceeded(task(0, 0)))
    );
    assert!(Problem::new(&network, &[1.0, 0.5, f64::NAN, 1.0], 0.5, false).is_err());
}
