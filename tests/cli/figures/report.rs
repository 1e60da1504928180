//! `stroop report`, on data with known laws.

use super::invented::{Grid, hub, ring};
use crate::support::Scratch;
use std::collections::HashMap;
use stroop::ensemble::Ensemble::{self, Bernoulli, Hub, Regular, Ring};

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
        "At fixed density P/N = 0.02, 0.1 and 0.5, the capacity of ring networks is constant in large \
         networks, by the formula ⌊2N/(P+1)⌋, so it is scale invariant."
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
        "rises from N = 1000 to 10,000. At that size it is 94 to 118.",
    ];
    assert_says(&report(&scratch, "a.h5"), &phrases);
}

#[test]
fn only_what_the_brackets_support_is_claimed() {
    type Case = (fn(f64) -> [f64; 2], &'static str);
    let cases: [Case; 6] = [
        (|n| [0.45 * n, 0.5 * n], "is proportional to N"),
        (|n| [60.0 * n.ln() - 200.0; 2], "is logarithmic in N"),
        (|n| [4.0 * n.sqrt(); 2], "is a power of N"),
        (
            |_| [40.0, 42.0],
            "is not shown to change from N = 640 to 10,240",
        ),
        (|n| [n.ln(), n.sqrt()], "settles no law"),
        (
            |n| [1.0 + n * n / 11_000.0; 2],
            "rises from N = 640 to 10,240, so it is not scale invariant",
        ),
    ];
    // This ensemble has neither a closed form nor a proved bound.
    let ensemble: Ensemble = "power-law:3".parse().unwrap();
    for (bounds, claim) in cases {
        let scratch = Scratch::new();
        Grid::geometric(&[], &[0.1]).save(&scratch, "a.h5", ensemble, |n, _| Some(bounds(n)));
        assert_says(&report(&scratch, "a.h5"), &[claim]);
    }
}

#[test]
fn exact_means_that_rise_are_said_to_and_the_ring_takes_its_formula() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --ensemble regular,ring --n 25:40:5 --density 0.2,0.8 --p 3");
    let fits = records(&scratch.succeeds("report sweep.h5 --csv --fits"));
    let verdicts: Vec<_> = fits
        .iter()
        .map(|fit| [&*fit["value"], &*fit["verdict"]])
        .collect();
    assert_eq!(verdicts[1], ["0.2", "rises"]);
    assert_eq!(
        verdicts[3..],
        [["3", "linear"], ["0.2", "constant"], ["0.8", "constant"]]
    );
    let cells =
        records(&scratch.succeeds("report sweep.h5 --csv --ensemble regular --density 0.2"));
    let [from, to] = [1, 3].map(|at| cells[at]["capacity_mean"].parse::<f64>().unwrap());
    let [low, high] = ["gain_low", "gain_high"].map(|key| fits[1][key].parse::<f64>().unwrap());
    assert_eq!(fits[1]["n_from"], "30");
    assert!((low..high).contains(&((to - from) / (40f64 / 30.0).log2())) && low > 0.0);
    scratch.refuses(
        "report sweep.h5 --p 51",
        &[
            "sweep.h5",
            "no cell matches",
            "regular, ring; N = 25 to 40; P = 3 to 32",
        ],
    );
}

#[test]
fn a_bracket_starts_at_the_proved_bound_where_that_is_higher() {
    let scratch = Scratch::new();
    let (n, densities) = (vec![100, 1000, 10_000], vec![0.1]);
    let grid = Grid {
        n,
        densities,
        ..Grid::default()
    };
    grid.save(&scratch, "a.h5", Bernoulli, |n, _| {
        Some([[33.0, 70.0, 97.0][n.log10().round() as usize - 2], n])
    });
    let cells = records(&scratch.succeeds("report a.h5 --csv"));
    let bounds =
        records(&scratch.succeeds("bounds --ensemble bernoulli --n 100:10000:x10 --density 0.1"));
    let columns = [
        "bracket_lower",
        "bracket_lower_from",
        "capacity_mean",
        "exact_count",
    ];
    assert_eq!(
        columns.map(|name| &*cells[1][name]),
        ["70.0", "lower_mean", "", "0"]
    );
    assert_eq!(
        columns.map(|name| &*cells[2][name]),
        [&*bounds[2]["ensemble_lower"], "ensemble_lower", "", "0"]
    );
    assert_says(&report(&scratch, "a.h5"), &["116.6 to 117.1 (proved)"]);
    assert_says(
        &report(&scratch, "a.h5 --methods"),
        &["In 1 of the bernoulli cells"],
    );
    for kind in ["scaling", "heatmap"] {
        scratch.succeeds(&format!("plot a.h5 -o a.svg --kind {kind}"));
        let svg = std::fs::read_to_string(scratch.path("a.svg")).unwrap();
        assert_says(&svg, &["proved lower bound on the mean"]);
    }
}

#[test]
fn bounds_need_no_network_at_any_size() {
    let scratch = Scratch::new();
    let text =
        scratch.succeeds("bounds --ensemble bernoulli,ring --n 1e6:1e12:x1000 --density 0.1 --p 3");
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines.len(), 13);
    assert_eq!(
        lines[0],
        "ensemble,n,p,density,ensemble_lower,ensemble_upper"
    );
    assert_eq!(lines[2], "ring,1000000,100000,0.1,,");
    assert!(
        lines[7].starts_with("bernoulli,1000000,3,3e-6,,6048"),
        "{text}"
    );
    assert_eq!(lines[8], "bernoulli,1000000,100000,0.1,199.999,200.001");
    scratch.refuses("bounds --n 2e12 --p 3", &["past the limit"]);
    scratch.refuses("bounds --n 1e9", &["past the limit", "every P"]);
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
    Grid::geometric(&[3], &[]).save(&scratch, "a.h5", Regular, |n, p| {
        ring(n, p).filter(|_| n <= 10.0)
    });
    let phrases = ["1 exact, 10 unfinished", "too few sizes"];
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
