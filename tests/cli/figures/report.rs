//! `stroop report`, on data with known laws.

use super::invented::{Grid, hub, ring};
use crate::support::Scratch;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::HashMap;
use stroop::ensemble::Ensemble::{self, Hub, Regular, Ring};
use stroop::report::{Law, Report, Selection, Summary};

/// The report, with its columns one space apart.
fn report(scratch: &Scratch, arguments: &str) -> String {
    let text = scratch.succeeds(&format!("report {arguments}"));
    let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    text.lines().map(squeezed).collect()
}

#[track_caller]
pub fn assert_says(report: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(report.contains(phrase), "`{phrase}` is not in:\n{report}");
    }
}

pub fn records(csv: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(csv.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn the_closed_forms_get_their_laws() {
    let scratch = Scratch::new();
    let grid = Grid::geometric(&[3, 7], &[0.02, 0.1, 0.5]);
    grid.save(&scratch, "a.h5", Ring, ring);
    grid.save(&scratch, "a.h5", Hub, hub);
    let report = report(&scratch, "a.h5");
    assert!(report.starts_with(
        "At fixed density P/N = 0.02, 0.1 and 0.5, the capacity of ring networks is constant up to \
         N = 10,240, so it is scale invariant."
    ));
    let phrases = [
        "P = 3 and 7, the capacity of ring networks is proportional to N (linear)",
        "capacity/N is 0.5 and 0.25, respectively",
        "0.5, the capacity of hub networks is proportional to N",
        "sample means",
    ];
    assert_says(&report, &phrases);
}

/// The lower bounds are those that the `scaling` job finds, and the upper bounds say nothing.
#[test]
fn the_ensemble_bound_decides_the_law_of_random_networks() {
    let scratch = Scratch::new();
    let (n, p, densities) = (vec![100, 1000, 10_000], vec![3], vec![0.1]);
    Grid { n, p, densities }.save(&scratch, "a.h5", Regular, |n, p| {
        let lower = [
            (3.0, 0.5514 * n),
            (10.0, 32.0),
            (100.0, 65.0),
            (1000.0, 94.0),
        ];
        Some([lower.iter().find(|known| known.0 == p)?.1 + 1e-6, n])
    });
    let phrases = [
        "random regular networks is proportional to N (linear) up to N = 10,000",
        "capacity/N is 0.551 to 0.565",
        "logarithmic in N",
        "not scale invariant. At that size it is 94 to 118.",
    ];
    assert_says(&report(&scratch, "a.h5"), &phrases);
}

#[test]
fn only_what_the_brackets_support_is_claimed() {
    type Case = (fn(f64) -> [f64; 2], &'static str);
    let cases: [Case; 6] = [
        (|n| [0.4 * n, 0.5 * n], "is proportional to N"),
        (|n| [15.0 * n.ln() - 30.0; 2], "is logarithmic in N"),
        (|n| [2.0 * n.sqrt(); 2], "is a power of N"),
        (|_| [40.0, 42.0], "is constant"),
        (
            |n| [n.ln(), n.sqrt()],
            "may be constant, logarithmic in N or a power of N",
        ),
        (|n| [n * n / 11_000.0; 2], "follows none of the laws"),
    ];
    for (bounds, claim) in cases {
        let scratch = Scratch::new();
        Grid::geometric(&[], &[0.1]).save(&scratch, "a.h5", Hub, |n, _| Some(bounds(n)));
        assert_says(&report(&scratch, "a.h5"), &[claim]);
    }
}

#[test]
fn the_ring_is_linear_with_an_interval_that_holds_its_slope() {
    let scratch = Scratch::new();
    Grid::triangle(50).save(&scratch, "a.h5", Ring, ring);
    let phrases = [
        "1275 cells, all exact",
        "P/N = 0.5, the capacity of ring networks is constant",
    ];
    assert_says(&report(&scratch, "a.h5"), &phrases);
    let fits = records(&scratch.succeeds("report a.h5 --p 1:12 --csv --fits"));
    let linear: Vec<_> = fits.iter().filter(|fit| fit["law"] == "linear").collect();
    assert_eq!((linear.len(), &*linear[1]["verdict"]), (12, "linear"));
    for fit in linear {
        let [p, low, high] =
            ["value", "a_low", "a_high"].map(|key| fit[key].parse::<f64>().unwrap());
        assert!((low..high).contains(&(2.0 / (p + 1.0))), "{fit:?}");
    }
    scratch.refuses(
        "report a.h5 --p 51",
        &["a.h5", "no cell matches", "ring; N = 1 to 50; P = 1 to 50"],
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn more_data_never_allows_more_laws(
        ensemble in prop::sample::select(&Ensemble::ALL),
        sizes in Just(Grid::geometric(&[], &[]).n).prop_shuffle(),
        (factor, exponent) in (0.1..3.0f64, 0.0..1.0f64),
        slack in prop::array::uniform11((0.7..1.0f64, 1.0..1.5f64)),
    ) {
        let bounds = |n: f64, _| {
            let (truth, (below, above)) = (factor * n.powf(exponent), slack[(n / 9.0).log2() as usize]);
            Some([below * truth, above * truth])
        };
        let selection = Selection { p: vec![3], densities: vec![0.13], ..Selection::default() };
        let mut allowed = HashMap::new();
        for count in 1..=sizes.len() {
            let grid = Grid { n: sizes[..count].into(), p: vec![3], densities: vec![0.13] };
            let results = grid.results(ensemble, bounds);
            for finding in Report::of(&Summary::of(&results, &selection).unwrap()).findings {
                let before = allowed.insert(finding.fixed.symbol(), finding.laws());
                let before = before.unwrap_or(Law::ALL.into());
                prop_assert!(finding.laws().iter().all(|law| before.contains(law)));
            }
        }
    }
}

#[test]
fn a_cell_that_rounding_moved_far_does_not_stand_for_the_density() {
    let scratch = Scratch::new();
    Grid::geometric(&[], &[0.02]).save(&scratch, "a.h5", Ring, ring);
    let cells = records(&scratch.succeeds("report a.h5 --csv"));
    let columns = ["n", "density", "nominal_density"];
    assert_eq!(columns.map(|name| &*cells[1][name]), ["20", "0.05", ""]);
    let chosen = records(&scratch.succeeds("report a.h5 --csv --density 0.02"));
    assert_eq!(
        columns.map(|name| &*chosen[0][name]),
        ["160", "0.01875", "0.02"]
    );
    assert_says(
        &report(&scratch, "a.h5"),
        &["P/N = 0.02 (really 0.0187 to 0.0204)"],
    );
}

#[test]
fn no_law_is_tried_on_unfinished_cells() {
    let scratch = Scratch::new();
    Grid::geometric(&[3], &[]).save(&scratch, "a.h5", Ring, |n, p| {
        ring(n, p).filter(|_| n <= 20.0)
    });
    let phrases = ["2 exact, 9 unfinished", "too few sizes"];
    assert_says(&report(&scratch, "a.h5"), &phrases);
}

#[test]
fn the_methods_describe_this_file() {
    let scratch = Scratch::new();
    scratch
        .succeeds("sweep --ensemble regular,ring --n 8,300 --p 6 --samples 2 --seed 7 --budget 0");
    let methods = report(&scratch, "sweep.h5 --methods");
    let phrases = [
        "regular ensemble (N = 8 to 300, P = 6)",
        "ring ensemble",
        "2 samples, drawn with seed 7",
        "of the 6 networks",
        "came from the ",
        "first-moment bound",
    ];
    assert_says(&methods, &phrases);
    let json: serde_json::Value = scratch.succeeds("report sweep.h5 --json").parse().unwrap();
    assert_eq!(json["methods"], methods.trim());
    let rings = report(&scratch, "sweep.h5 --methods --ensemble ring");
    assert_says(&rings, &["every network was proved exactly"]);
    assert!(
        !rings.contains("seed") && !rings.contains("bound"),
        "{rings}"
    );
}

#[test]
fn the_table_never_gives_a_capacity_for_an_inexact_cell() {
    let scratch = Scratch::new();
    let grid = Grid {
        n: vec![10, 1000, 2000],
        densities: vec![0.1],
        ..Grid::default()
    };
    grid.save(&scratch, "a.h5", Regular, |n, _| {
        (n < 2000.0).then_some([60.0, 170.0])
    });
    let columns = [
        "n",
        "p",
        "density",
        "capacity_mean",
        "lower_mean",
        "upper_mean",
    ];
    let cells = records(&scratch.succeeds("report a.h5 --csv"));
    let lines: Vec<_> = cells
        .iter()
        .map(|cell| columns.map(|name| &*cell[name]).join(","))
        .collect();
    assert_eq!(
        lines,
        [
            "10,1,0.1,10.0,10.0,10.0",
            "1000,100,0.1,,60.0,170.0",
            "2000,200,0.1,,,"
        ]
    );
    let bound: f64 = cells[1]["ensemble_upper"].parse().unwrap();
    assert!((75.0..75.2).contains(&bound));
    assert_eq!(cells[1]["bracket_upper"], cells[1]["ensemble_upper"]);
}
