//! Line charts, with error bars and bands.

use super::frame::Frame;
use super::{Axis, Key, Panel, Side, Swatch};
use crate::plot::canvas::{Canvas, Marker, Paint, Point, Rect, Slot, Stroke};
use crate::plot::colour::Colour;
use crate::plot::text::Lettering;

/// Curves over two axes.
pub struct LineChart {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

/// One curve.
pub struct Series {
    pub label: String,
    pub colour: Colour,
    /// In order. One that the axes cannot show breaks the line.
    pub points: Vec<Datum>,
    pub stroke: Stroke,
    pub markers: bool,
}

/// A point of a curve.
#[derive(Default)]
pub struct Datum {
    pub x: f64,
    pub y: f64,
    /// How far its error bar reaches each way. There is none at 0 or NaN.
    pub error: f64,
    /// How far a shaded band reaches above it.
    pub band: f64,
    pub marker: Marker,
    /// A few characters to write beside it, where there is room.
    pub note: Option<String>,
    pub tip: String,
}

impl Series {
    pub fn key(&self) -> Key {
        Key::new(&self.label, Swatch::Line(self.stroke), self.colour)
    }

    /// Every height that it reaches.
    pub fn heights(&self) -> impl Iterator<Item = f64> + Clone {
        (self.points.iter()).flat_map(|point| [point.y, point.y + point.error.max(point.band)])
    }
}

impl Panel for LineChart {
    fn natural_width(&self) -> f64 {
        400.0
    }

    fn draw(&self, canvas: &mut Canvas, slot: Slot) -> f64 {
        let points = self.series.iter().flat_map(|series| &series.points);
        let x = self.x.fit(points.map(|point| point.x)).padded();
        let y = (self.y.fit(self.series.iter().flat_map(Series::heights))).padded();
        let height = |width: f64| (0.62 * width).max(Lettering::LABEL.width(&y.label));
        let frame = Frame::new(&Side::of(&x), &Side::of(&y), slot, height);
        frame.grid(canvas, true);
        let bottom = frame.draw(canvas);

        let at = |point: &Datum, rise: f64| {
            let height = y.place((point.y + rise).max(y.low));
            frame.plot.at(x.place(point.x), height)
        };
        let is_hidden = |point: &Datum| !(x.place(point.x) + y.place(point.y)).is_finite();
        let runs = self.series.iter().flat_map(|series| {
            let runs = series.points.split(is_hidden);
            runs.filter(|run| !run.is_empty())
                .map(move |run| (series, run))
        });
        for (series, run) in runs.clone() {
            if let [point] = run {
                let ends = [at(point, 0.0), at(point, point.band)];
                canvas.line(&ends, &Paint::line(series.colour.lightened(0.6), 4.0));
            } else if run.iter().any(|point| point.band > 0.0) {
                let top = run.iter().rev().map(|point| at(point, point.band));
                let outline = Vec::from_iter(run.iter().map(|point| at(point, 0.0)).chain(top));
                canvas.polygon(
                    &outline,
                    &Paint::tint(series.colour).outlined(series.colour, 0.5),
                );
            }
        }
        let longest = self.series.iter().map(|series| series.points.len()).max();
        let radius = (0.25 * frame.plot.width / longest.unwrap_or(1) as f64).clamp(1.4, 2.2);
        let mut notes = Vec::new();
        for (series, run) in runs {
            let line: Vec<_> = run.iter().map(|point| at(point, 0.0)).collect();
            canvas.line(&line, &Paint::stroked(series.colour, 1.3, series.stroke));
            for (point, centre) in run.iter().zip(line) {
                if point.error > 0.0 && centre.1 - at(point, point.error).1 > radius {
                    let ends = [at(point, -point.error), at(point, point.error)];
                    canvas.error_bar(ends, series.colour);
                }
                if series.markers {
                    canvas.marker(centre, radius, series.colour, point.marker);
                }
                canvas.tip(Rect::around(centre, 20.0, 20.0), &point.tip);
                notes.extend(
                    point
                        .note
                        .as_deref()
                        .map(|note| (centre, note, series.colour)),
                );
            }
        }
        draw_notes(canvas, frame.plot, &notes);
        bottom
    }
}

/// Writes each note under its point, on the side of the plot's middle, unless one is already there.
fn draw_notes(canvas: &mut Canvas, plot: Rect, notes: &[(Point, &str, Colour)]) {
    let (lettering, mut taken) = (Lettering::SMALLEST, Vec::<Rect>::new());
    for &((x, y), note, colour) in notes {
        let width = lettering.width(note);
        let inwards = (plot.at(0.5, 0.5).0 - x).signum();
        let lowest = plot.at(0.0, 0.0).1 - 0.7 * lettering.size;
        let centre = (x + inwards * (width / 2.0 + 4.0), (y + 6.0).min(lowest));
        let area = Rect::around(centre, width, lettering.size);
        if !taken.iter().any(|other| other.overlaps(area)) {
            canvas.text(centre, note, lettering.coloured(colour));
            taken.push(area);
        }
    }
}
