//! Effective capacity in `report` and `plot`.

use super::report::{assert_says, records};
use crate::support::Scratch;

#[test]
fn reports_give_the_effective_capacity_of_a_ring() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --ensemble ring --n 6 --p 1,2 --measure capacity,effective");
    // Six separate tasks are always independent. In a cycle of 12 tasks, each goes with 7 of 11.
    let cells = records(&scratch.succeeds("report sweep.h5 --csv"));
    for (cell, (value, size)) in cells.iter().zip([(6.0, "6.0"), (2.0 * 7.0 / 11.0, "2.0")]) {
        assert!((cell["effective_mean"].parse::<f64>().unwrap() - value).abs() < 1e-6);
        assert_eq!(
            [&cell["effective_size_mean"], &cell["effective_estimated"]],
            [size, "0"]
        );
    }
    let report = scratch.succeeds("report sweep.h5");
    assert_says(
        &report,
        &[
            "The effective capacity of ring networks is 6 at",
            "1.273 at N = 6, P = 2",
        ],
    );
    assert_says(
        &scratch.succeeds("report sweep.h5 --methods"),
        &["counted exactly"],
    );
}

#[test]
fn an_estimate_is_marked_everywhere_and_never_called_a_bound() {
    let scratch = Scratch::new();
    scratch
        .succeeds("sweep --n 100,200 --p 3,4 --samples 1 --budget 0 --measure capacity,effective");
    for arguments in ["", "--methods", "--n 200"] {
        assert_says(
            &scratch.succeeds(&format!("report sweep.h5 {arguments}")),
            &["estimated"],
        );
    }
    for kind in super::plot::KINDS {
        let svg = |flags| {
            scratch.succeeds(&format!("plot sweep.h5 -o a.svg --kind {kind} {flags}"));
            std::fs::read_to_string(scratch.path("a.svg")).unwrap()
        };
        assert_says(&svg(""), &[">effective capacity<", "lower bound"]);
        let effective = svg("--measure effective --no-caption");
        assert!(effective.contains(">estimated<"), "{kind}");
        assert!(
            !effective.contains("bound") && !effective.contains('≥'),
            "{kind}"
        );
        assert!(!svg("--measure capacity").contains("ffective"), "{kind}");
    }
}

#[test]
fn the_shipped_job_shows_each_size_and_says_everything_once() {
    let scratch = Scratch::new();
    scratch.succeeds("init effective");
    scratch.succeeds("sweep effective.toml --n 10,20 --samples 2");
    for (flags, sizes) in [
        ("", &[">N = 10<", ">N = 20<"][..]),
        ("--n 20", &[">N = 20<"]),
    ] {
        scratch.succeeds(&format!("plot effective.h5 -o a.svg {flags}"));
        let svg = std::fs::read_to_string(scratch.path("a.svg")).unwrap();
        let texts = [
            ">random regular networks<",
            ">random Bernoulli networks<",
            ">power-law networks (exponent 2.5)<",
            ">exact samples<",
            "Random",
        ];
        for text in texts.iter().chain(sizes) {
            assert_eq!(svg.matches(text).count(), 1, "{flags}: {text}");
        }
        assert_says(&svg, &[">density P/N<", ">effective capacity<"]);
    }
}

/// γ random tasks interfere with a chance near γ²P/N, so the peak grows like the root of N/P.
#[test]
fn effective_capacity_is_a_root_of_n_at_fixed_p_and_constant_at_fixed_density() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --ensemble ring --n 50:400:x2 --p 3 --density 0.1 --measure effective");
    let fits = records(&scratch.succeeds("report sweep.h5 --csv --fits --measure effective"));
    let laws: Vec<_> = fits
        .iter()
        .map(|fit| [&*fit["fixed"], &*fit["law"]])
        .collect();
    assert!(laws.contains(&["P", "power"]), "{laws:?}");
    assert_eq!(fits.last().unwrap()["verdict"], "constant");
}

#[test]
fn a_measure_that_was_not_swept_is_refused() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 4");
    let advice = ["sweep.h5", "--measure capacity,effective"];
    scratch.refuses("report sweep.h5 --measure effective", &advice);
}
