//! `stroop plot`. The page's behaviour is tested in a browser, by tests/python/test_page.py.

use super::invented::{Grid, hub, ring};
use super::print::attribute;
use crate::support::Scratch;
use std::collections::HashSet;
use stroop::ensemble::Ensemble::{self, Regular, Ring};

pub const KINDS: [&str; 5] = ["surface", "heatmap", "slices", "scaling", "distribution"];

fn svg(scratch: &Scratch, kind: &str) -> String {
    scratch.succeeds(&format!("plot a.h5 -o a.svg --kind {kind}"));
    std::fs::read_to_string(scratch.path("a.svg")).unwrap()
}

/// The value of the attribute `name` in each element that contains `mark`.
pub fn attributes<'a>(svg: &'a str, mark: &str, name: &str) -> Vec<&'a str> {
    let elements = svg.lines().filter(|line| line.contains(mark));
    elements.map(|line| attribute(line, name)).collect()
}

/// The corners of each polygon whose element contains `mark`.
fn polygons(svg: &str, mark: &str) -> Vec<Vec<(f64, f64)>> {
    let corner = |pair: &str| {
        pair.split_once(',')
            .map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
            .unwrap()
    };
    let elements = svg
        .lines()
        .filter(|line| line.starts_with("<polygon") && line.contains(mark));
    elements
        .map(|line| {
            line.split('"')
                .nth(1)
                .unwrap()
                .split(' ')
                .map(corner)
                .collect()
        })
        .collect()
}

#[test]
fn figure_3_has_labels_and_a_face_for_each_gap_between_cells() {
    let scratch = Scratch::new();
    Grid::triangle(12).save(&scratch, "a.h5", Ring, ring);
    Grid::triangle(12).save(&scratch, "a.h5", Regular, hub);
    let svg = svg(&scratch, "surface");
    for label in [
        "ring networks",
        "random regular networks",
        "network size N",
        "pathway overlap P",
        "capacity",
    ] {
        assert!(svg.contains(&format!(">{label}<")), "{label}");
    }
    let faces = polygons(&svg, r#"stroke-width="0.35""#);
    let with_corners = |count| faces.iter().filter(|face| face.len() == count).count();
    // Nothing lies beyond the 11 triangles of each diagonal.
    assert_eq!(
        (with_corners(3), with_corners(4), faces.len()),
        (2 * 11, 2 * 55, 2 * 66)
    );
}

#[test]
fn a_png_is_fit_to_print() {
    let scratch = Scratch::new();
    Grid::triangle(6).save(&scratch, "a.h5", Ring, ring);
    scratch.succeeds("plot a.h5 -o a.png");
    let png = std::fs::read(scratch.path("a.png")).unwrap();
    let [width, height] =
        [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()));
    assert!(width > 1400 && height > 1200, "{width} × {height}");
}

#[test]
fn an_inexact_cell_shows_in_every_kind() {
    let (exact, inexact) = (Scratch::new(), Scratch::new());
    Grid::triangle(4).save(&exact, "a.h5", Ring, ring);
    let one_open = |n, p| {
        if (n, p) == (4.0, 3.0) {
            Some([2.0, 3.0])
        } else {
            ring(n, p)
        }
    };
    Grid::triangle(4).save(&inexact, "a.h5", Ring, one_open);
    for kind in KINDS {
        let marks = |scratch| {
            let svg = svg(scratch, kind);
            let is_hollow =
                |line: &&str| line.starts_with("<circle") && line.contains(r##"fill="#ffffff""##);
            svg.matches("url(#hatch)").count() + svg.lines().filter(is_hollow).count()
        };
        assert_eq!(marks(&exact), 0, "{kind}");
        assert!(
            marks(&inexact) >= 2,
            "{kind} marks the cell and explains the mark"
        );
    }
}

#[test]
fn the_mean_of_an_unfinished_cell_is_not_called_a_bound() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 5:8 --p 2,3 --samples 4 --shard 0/2");
    scratch.exits("merge sweep.shard-0-of-2.h5 -o a.h5", 75);
    for kind in KINDS {
        let svg = svg(&scratch, kind);
        assert!(svg.contains("unfinished: mean so far"), "{kind}");
        assert!(!svg.contains("bound") && !svg.contains('≥'), "{kind}");
    }
}

#[test]
fn scaling_shows_capacity_per_input_in_bands_that_stay_apart() {
    let scratch = Scratch::new();
    let grid = Grid {
        n: vec![1000, 3000, 10_000],
        p: vec![3, 6, 10],
        ..Grid::default()
    };
    // The samples' own upper bounds overlap every other curve, and the ensemble bound does not.
    grid.save(&scratch, "a.h5", Regular, |n, p| {
        Some([0.9 * n / p.sqrt(), n])
    });
    let svg = svg(&scratch, "scaling");
    assert!(svg.contains(">capacity / N<") && !svg.contains("predict"));
    let bands = polygons(&svg, "fill-opacity");
    assert_eq!(bands.len(), 3);
    for pair in bands.windows(2) {
        assert!(
            pair[0]
                .iter()
                .all(|above| pair[1].iter().all(|below| above.1 < below.1))
        );
    }
}

#[test]
fn a_root_of_n_is_straight_at_fixed_density() {
    let scratch = Scratch::new();
    let grid = Grid {
        n: vec![100, 400, 1600, 6400],
        densities: vec![0.1],
        ..Grid::default()
    };
    grid.save(&scratch, "a.h5", Regular, |n, _| Some([n.sqrt(); 2]));
    let svg = svg(&scratch, "scaling");
    for name in ["cx", "cy"] {
        let places = attributes(&svg, r#"r="2.2""#, name).into_iter();
        let places: Vec<f64> = places.map(|place| place.parse().unwrap()).collect();
        let steps = [0, 1, 2].map(|index| (places[index + 1] - places[index]).abs());
        let is_even = steps.iter().all(|step| (step - steps[0]).abs() < 0.03);
        assert!(is_even && steps[0] > 50.0, "{name}: {steps:?}");
    }
}

#[test]
fn panels_have_letters_and_each_colour_has_one_meaning() {
    let scratch = Scratch::new();
    let grid = Grid::geometric(&[3, 6, 10], &[0.1, 0.2]);
    grid.save(&scratch, "a.h5", Ring, ring);
    let letters = |svg: &str| {
        let is_there = |letter: &char| svg.contains(&format!(">{letter}<"));
        String::from_iter(('a'..='z').filter(is_there))
    };
    assert_eq!(letters(&svg(&scratch, "scaling --p 3")), "");
    grid.save(&scratch, "a.h5", Regular, hub);
    let svg = svg(&scratch, "scaling");
    assert_eq!(letters(&svg), "abcd");
    let keys = attributes(&svg, r#"stroke-width="1.8""#, "stroke");
    assert_eq!((keys.len(), HashSet::<_>::from_iter(&keys).len()), (5, 5));
    let (overlaps, densities) = keys.split_at(3);
    assert_eq!(
        attributes(&svg, r#"stroke-width="1.3""#, "stroke"),
        [overlaps, overlaps, densities, densities].concat()
    );
}

#[test]
fn the_default_kind_suits_the_grid() {
    let few_sizes = Grid {
        n: vec![10, 20, 30],
        ..Grid::triangle(10)
    };
    for (grid, kind) in [
        (Grid::triangle(6), "surface"),
        (Grid::triangle(5), "scaling"),
        (Grid::geometric(&[3, 6, 10], &[0.001, 0.1, 0.2]), "scaling"),
        (few_sizes, "slices"),
    ] {
        let scratch = Scratch::new();
        grid.save(&scratch, "a.h5", Ring, ring);
        scratch.succeeds("plot a.h5 -o default.svg");
        let default = std::fs::read_to_string(scratch.path("default.svg")).unwrap();
        assert!(default == svg(&scratch, kind), "{kind}");
    }
}

#[test]
fn rounded_cells_are_drawn_and_the_caption_counts_what_is_drawn() {
    let scratch = Scratch::new();
    // P = 1 gives N = 4 and N = 8 the densities 0.25 and 0.125.
    scratch.succeeds("sweep --ensemble ring --n 4,8,20,40 --density 0.1 -o a.h5");
    let page = |kind: &str| {
        scratch.succeeds(&format!("plot a.h5 -o a.html --kind {kind}"));
        std::fs::read_to_string(scratch.path("a.html")).unwrap()
    };
    let count = |page: &str| {
        let cells = page.split("ring, N = ").skip(1);
        HashSet::<_>::from_iter(cells.map(|tip| tip.split('\\').next())).len()
    };
    for kind in ["surface", "heatmap", "slices", "scaling"] {
        let page = page(kind);
        assert_eq!(count(&page), 4, "{kind}");
        assert!(page.contains(">4 cells, all exact"), "{kind}");
    }
    for page in ["heatmap", "scaling"].map(page) {
        assert!(page.contains(">0.25<") && page.contains(">0.125<"));
    }
}

#[test]
fn the_caption_does_not_count_the_sizes_that_are_not_sliced() {
    let scratch = Scratch::new();
    Grid::triangle(10).save(&scratch, "a.h5", Ring, ring);
    // N = 2, 4, 6, 8 and 10, each with every P.
    assert!(svg(&scratch, "slices").contains(">30 cells, all exact"));
}

#[test]
fn a_distribution_counts_the_samples_at_each_capacity() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --ensemble bernoulli --n 16 --p 2 --samples 50 -o a.h5");
    scratch.succeeds("plot a.h5 -o a.html --kind distribution");
    let page = std::fs::read_to_string(scratch.path("a.html")).unwrap();
    let results = stroop::results::read(&scratch.path("a.h5")).unwrap();
    let capacities: Vec<_> = results.samples().map(|(_, sample)| sample.lower).collect();
    assert!(capacities.iter().min() < capacities.iter().max());
    for capacity in &capacities {
        let count = capacities.iter().filter(|other| *other == capacity).count();
        assert!(page.contains(&format!("capacity {capacity}: {count} of 50")));
    }
}

#[test]
fn awkward_grids_stay_inside_the_picture() {
    let grid = |n: &[u32], p: &[u32]| Grid {
        n: n.into(),
        p: p.into(),
        ..Grid::default()
    };
    let grids = [
        grid(&[1], &[1]),
        grid(&[20], &[1, 2, 20]),
        grid(&[5, 6, 7], &[2]),
        grid(&[10, 1000, 1_000_000], &[3, 10]),
        Grid::geometric(&[], &[0.01, 0.5]),
        Grid::geometric(&[3], &[0.1]),
    ];
    for (index, grid) in grids.iter().enumerate() {
        let scratch = Scratch::new();
        for ensemble in Ensemble::ALL {
            let started = |n: f64| ensemble != Regular && (ensemble == Ring || n != 1000.0);
            grid.save(&scratch, "a.h5", ensemble, |n, p| {
                ring(n, p).filter(|_| started(n))
            });
        }
        for kind in KINDS {
            let svg = svg(&scratch, kind);
            let [width, height] = super::print::size(&svg);
            let inside =
                |&(x, y): &(f64, f64)| (0.0..=width).contains(&x) && (0.0..=height).contains(&y);
            assert!(
                polygons(&svg, "").iter().flatten().all(inside),
                "grid {index}, {kind}"
            );
            assert!(
                !svg.contains("NaN") && !svg.contains("inf") && svg.contains("out-regular"),
                "grid {index}, {kind}"
            );
        }
    }
}

#[test]
fn bad_requests_are_refused_and_nothing_is_touched() {
    let scratch = Scratch::new();
    Grid::triangle(3).save(&scratch, "a.h5", Ring, ring);
    Grid::triangle(3).save(&scratch, "empty.h5", Ring, |_, _| None);
    scratch.write("text.h5", "n,p\n");
    scratch.write("kept.png", "old");
    scratch.refuses("plot a.h5 -o a.h5", &["a.h5", ".png, .svg, .pdf or .html"]);
    scratch.refuses(
        "plot a.h5 -o nowhere/a.png",
        &["cannot write nowhere/a.png"],
    );
    scratch.refuses("plot absent.h5 -o kept.png", &["absent.h5"]);
    scratch.refuses("plot text.h5 -o kept.png", &["text.h5"]);
    scratch.refuses("plot empty.h5 -o kept.png", &["empty.h5", "no samples"]);
    scratch.refuses("plot a.h5 -o kept.png --ensemble hub", &["no cell matches"]);
    assert_eq!(std::fs::read(scratch.path("kept.png")).unwrap(), b"old");
}
