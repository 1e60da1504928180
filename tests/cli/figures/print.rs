//! What the figures of every command share: formats, widths, captions and colours.

use super::invented::{Grid, hub, ring};
use crate::support::Scratch;
use stroop::ensemble::Ensemble::{Hub, Ring};

const NETWORK: &str = "input,output\ncolor,speech\nword,speech\nword,keypress\nlocation,hand\n";

/// The value of the first attribute of this name.
pub fn attribute<'a>(svg: &'a str, name: &str) -> &'a str {
    let (_, rest) = svg.split_once(&format!(" {name}=\"")).unwrap();
    rest.split('"').next().unwrap()
}

/// A picture's width and height in its own units.
pub fn size(svg: &str) -> [f64; 2] {
    let view: Vec<_> = attribute(svg, "viewBox").split(' ').collect();
    [2, 3].map(|index| view[index].parse().unwrap())
}

fn inputs() -> Scratch {
    let scratch = Scratch::new();
    let grid = Grid::geometric(&[3, 6], &[0.1, 0.2]);
    grid.save(&scratch, "a.h5", Ring, ring);
    grid.save(&scratch, "a.h5", Hub, hub);
    scratch.write("network.csv", NETWORK);
    scratch
}

fn drawn(scratch: &Scratch, command: &str, file: &str) -> String {
    scratch.succeeds(command);
    String::from_utf8_lossy(&std::fs::read(scratch.path(file)).unwrap()).into()
}

#[test]
fn every_figure_fits_a_column_with_legible_text() {
    let scratch = inputs();
    scratch.succeeds("init stroop");
    scratch.write("r.csv", "1,0.9,0\n0.9,1,0\n0,0,1\n");
    let kinds = ["surface", "heatmap", "slices", "scaling", "distribution"];
    let plots = kinds.map(|kind| format!("plot a.h5 --kind {kind} -o a.figure7.svg"));
    let others = [
        "profile network.csv --draw a.figure7.svg",
        "profile network.csv --heat-map a.figure7.svg",
        "cost stroop.toml --plot a.figure7.svg",
        "extract r.csv r.csv --similarity --threshold 0.5 --plot a.figure7.svg",
        "simulate --n 4 --hidden 40 --epochs 60 --networks 2 --figures svg -o a.hdf5",
    ];
    for command in plots.iter().map(String::as_str).chain(others) {
        let command = format!("{command} --width 89mm --no-caption");
        let svg = drawn(&scratch, &command, "a.figure7.svg");
        assert_eq!(attribute(&svg, "width"), "89mm", "{command}");
        let [width, height] = size(&svg);
        for text in svg.lines().filter(|line| line.starts_with("<text")) {
            let number = |name| attribute(text, name).parse::<f64>().unwrap();
            let points = number("font-size") * 89.0 / width * 72.0 / 25.4;
            assert!(points >= 7.0, "{command}: {text}");
            assert!((0.0..width).contains(&number("x")), "{command}: {text}");
            assert!((0.0..height).contains(&number("y")), "{command}: {text}");
        }
    }
}

#[test]
fn the_ending_chooses_the_format_and_each_has_the_width() {
    let scratch = inputs();
    let plot = |file| {
        drawn(
            &scratch,
            &format!("plot a.h5 --n 10 --width 2in -o {file}"),
            file,
        )
    };
    assert!(plot("a.svg").starts_with("<svg") && plot("a.html").starts_with("<!DOCTYPE html>"));
    let pdf = plot("a.pdf");
    assert!(pdf.starts_with("%PDF") && pdf.contains("DejaVuSans"));
    let (_, page) = pdf.split_once("/MediaBox [0 0 ").unwrap();
    let points: f64 = page.split(' ').next().unwrap().parse().unwrap();
    assert!((points - 144.0).abs() < 0.01, "{points}");
    plot("a.PNG");
    let png = std::fs::read(scratch.path("a.PNG")).unwrap();
    assert_eq!(png[16..20], 600_u32.to_be_bytes());
    for (width, cause) in [
        ("89", "89mm"),
        ("wide", "89mm"),
        ("1mm", "50mm"),
        ("NaNmm", "50mm"),
    ] {
        scratch.refuses(&format!("plot a.h5 -o a.svg --width {width}"), &[cause]);
    }
}

#[test]
fn no_caption_leaves_out_only_the_caption() {
    let scratch = inputs();
    let with = drawn(&scratch, "plot a.h5 -o a.svg", "a.svg");
    let without = drawn(&scratch, "plot a.h5 -o a.svg --no-caption", "a.svg");
    assert!(with.contains("all exact") && !without.contains("all exact"));
    assert_eq!(
        with.matches("<text").count(),
        without.matches("<text").count() + 1
    );
}

#[test]
fn each_kind_of_interference_has_its_own_colour_and_stroke() {
    let svg = drawn(&inputs(), "profile network.csv --draw a.svg", "a.svg");
    let lines: Vec<_> = svg.lines().collect();
    for (kind, colour, dash) in [
        (">convergent", "#0072b2", None),
        (">divergent", "#e69f00", Some("4.5")),
        (">indirect", "#cc79a7", Some("0.1")),
    ] {
        let label = lines.iter().rposition(|line| line.contains(kind)).unwrap();
        assert_eq!(attribute(lines[label - 1], "stroke"), colour);
        let dashes = lines
            .iter()
            .filter(|line| line.contains(colour))
            .map(|line| {
                let (_, pattern) = line.split_once("dasharray=\"")?;
                pattern.split(' ').next()
            });
        // The network has one pair of each kind, and the legend has its key.
        assert_eq!(Vec::from_iter(dashes), [dash; 2], "{kind}");
    }
}

#[test]
fn figure_6_gives_zero_a_white_box_outside_the_colours() {
    let svg = drawn(&inputs(), "profile network.csv --heat-map a.svg", "a.svg");
    let (map, bar) = svg.rsplit_once(">task<").unwrap();
    assert!(
        map.lines()
            .any(|line| line.contains(r##"z" fill="#ffffff""##))
    );
    let x_of = |part: &str| {
        let line = bar.lines().find(|line| line.contains(part)).unwrap();
        attribute(line, "x").parse::<f64>().unwrap()
    };
    assert!(x_of(">0<") < x_of("<rect") && x_of(">1<") == x_of("<rect"));
}

#[test]
fn labels_stay_text_in_every_format() {
    let scratch = Scratch::new();
    scratch.write("odd.csv", "input,output\n</script><b>&,x\nb\u{ffff},y\n");
    let page = drawn(&scratch, "profile odd.csv --draw a.html", "a.html");
    assert!(page.contains("&lt;/script&gt;&lt;b&gt;&amp;") && !page.contains("<b>"));
    scratch.succeeds("profile odd.csv --draw a.pdf --heat-map a.png");
}
