//! A surface in a box, coloured by height and painted from back to front.
//!
//! A page gets the box ready drawn from every side, with the matrix that places the surface in it.

use super::axis::thinned;
use super::{Panel, Side};
use crate::plot::canvas::{Canvas, Paint, Point, Rect, Slot, Stroke};
use crate::plot::colour::Colour;
use crate::plot::text::Lettering;
use serde_json::json;

/// A page has this many views around the surface, at each of these elevations in degrees.
const AZIMUTHS: usize = 24;
const ELEVATIONS: [f64; 4] = [12.0, 27.0, 45.0, 68.0];
/// Which of those a still picture shows. The corner x = 0, y = 1 is then nearest.
const HOME: [usize; 2] = [2, 1];
/// The height of the box, over the side of its floor.
const TALLNESS: f64 = 0.74;
/// With more vertices than this, mesh lines would hide the colours.
const MOST_MESHED: usize = 6000;

/// x, y and height, each from 0 to 1.
type Place = [f64; 3];

pub struct Vertex {
    pub at: Place,
    /// Whether the faces that touch it are striped.
    pub striped: bool,
    pub tip: String,
}

pub struct Surface {
    sides: [Side; 3],
    vertices: Vec<Vertex>,
    /// Strips by increasing x, each with its faces by increasing y. Since nothing overhangs, that
    /// gives the order of depth from any side. A face with two corners is a stem.
    strips: Vec<Vec<Vec<usize>>>,
}

impl Surface {
    /// `strips` list faces as indices of vertices. A vertex that is in no face stands on a stem.
    pub fn new(
        sides: [Side; 3],
        mut vertices: Vec<Vertex>,
        mut strips: Vec<Vec<Vec<usize>>>,
    ) -> Surface {
        let mut alone = vec![true; vertices.len()];
        for &corner in strips.iter().flatten().flatten() {
            alone[corner] = false;
        }
        for top in (0..alone.len()).filter(|&index| alone[index]) {
            let [x, y, _] = vertices[top].at;
            strips.push(vec![vec![top, vertices.len()]]);
            vertices.push(Vertex {
                at: [x, y, 0.0],
                striped: false,
                tip: String::new(),
            });
        }
        strips.retain(|strip| !strip.is_empty());
        let x = |strip: &[Vec<usize>]| mean(&vertices, &strip[0], 0);
        strips.sort_by(|a, b| x(a).total_cmp(&x(b)));
        Surface {
            sides,
            vertices,
            strips,
        }
    }

    fn draw_face(&self, canvas: &mut Canvas, view: &View, corners: &[usize]) {
        let vertices = || corners.iter().map(|&corner| &self.vertices[corner]);
        let outline: Vec<_> = vertices().map(|vertex| view.project(vertex.at)).collect();
        let is_striped = vertices().any(|vertex| vertex.striped);
        if let [top, _] = corners {
            let colour = Colour::sequential(self.vertices[*top].at[2]);
            let paint = Paint::stroked(colour, 2.5, Stroke::dashed_if(is_striped));
            return canvas.line(&outline, &paint);
        }
        let colour = Colour::sequential(mean(&self.vertices, corners, 2));
        let mesh = if self.vertices.len() <= MOST_MESHED {
            0.4
        } else {
            0.0
        };
        canvas.polygon(
            &outline,
            &Paint::fill(colour).outlined(colour.lightened(mesh), 0.35),
        );
        if is_striped {
            canvas.polygon(&outline, &Paint::stripes());
        }
    }

    /// Draws the three far sides of the box, and the axes.
    fn draw_frame(&self, canvas: &mut Canvas, view: &View) {
        let ([near_x, near_y], grid) = (view.near, Colour(0xd9d9d9));
        for (normal, level) in [1.0 - near_x, 1.0 - near_y, 0.0].into_iter().enumerate() {
            let (first, second) = ((normal + 1) % 3, (normal + 2) % 3);
            let at = |a: f64, b: f64| {
                let mut place = [level; 3];
                (place[first], place[second]) = (a, b);
                view.project(place)
            };
            let corners = [at(0.0, 0.0), at(1.0, 0.0), at(1.0, 1.0), at(0.0, 1.0)];
            canvas.polygon(&corners, &Paint::fill(Colour(0xf7f7f7)).outlined(grid, 0.6));
            let ticks = |axis: usize| self.sides[axis].ticks.iter().map(|tick| tick.0);
            let across = ticks(second).map(|b| [at(0.0, b), at(1.0, b)]);
            let lines = ticks(first).map(|a| [at(a, 0.0), at(a, 1.0)]).chain(across);
            canvas.segments(lines, &Paint::line(grid, 0.6));
        }
        // The upright axis stands on the floor's leftmost corner.
        let leftmost = match near_x == near_y {
            true => [1.0 - near_x, near_y, 0.0],
            false => [near_x, 1.0 - near_y, 0.0],
        };
        let mut numerals = Vec::new();
        for (axis, start) in [[0.0, near_y, 0.0], [near_x, 0.0, 0.0], leftmost]
            .iter()
            .enumerate()
        {
            self.draw_axis(canvas, view, axis, *start, &mut numerals);
        }
    }

    /// Where two axes meet, a numeral gives way to any of `numerals`, which are already drawn.
    fn draw_axis(
        &self,
        canvas: &mut Canvas,
        view: &View,
        axis: usize,
        start: Place,
        numerals: &mut Vec<Rect>,
    ) {
        let along = |place: f64| {
            let mut at = start;
            at[axis] = place;
            view.project(at)
        };
        let (mut from, mut to) = (along(0.0), along(1.0));
        if to.0 < from.0 {
            (from, to) = (to, from);
        }
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
        let outward = if axis == 2 { (-1.0, 0.0) } else { (-dy, dx) };
        let moved = |(x, y): Point, by: f64| (x + outward.0 * by, y + outward.1 * by);
        let side = &self.sides[axis];
        // Half of a numeral's extent, measured away from the axis.
        let reach = |width: f64| (width * outward.0.abs() + 10.0 * outward.1.abs()) / 2.0;
        let gap = ((side.widest() + 4.0) / dx.abs()).min(11.0 / dy.abs());
        let mut lines = vec![[from, to]];
        for (place, numeral) in thinned(&side.ticks, length, gap) {
            let at = along(place);
            lines.push([at, moved(at, 3.5)]);
            let width = Lettering::SMALL.width(&numeral);
            let area = Rect::around(moved(at, 6.0 + reach(width)), width + 2.0, 9.0);
            if !numerals.iter().any(|other| other.overlaps(area)) {
                canvas.text(area.at(0.5, 0.5), &numeral, Lettering::SMALL);
                numerals.push(area);
            }
        }
        canvas.segments(lines, &Paint::axis());
        let middle = moved(along(0.5), 17.0 + 2.0 * reach(side.widest()));
        canvas.text(
            middle,
            &side.label,
            Lettering::LABEL.turned(dy.atan2(dx).to_degrees()),
        );
    }
}

fn mean(vertices: &[Vertex], corners: &[usize], axis: usize) -> f64 {
    let values = corners.iter().map(|&corner| vertices[corner].at[axis]);
    values.sum::<f64>() / corners.len() as f64
}

impl Panel for Surface {
    fn natural_width(&self) -> f64 {
        440.0
    }

    fn draw(&self, canvas: &mut Canvas, slot: Slot) -> f64 {
        let [x, y, z] = self.sides.each_ref().map(Side::widest);
        let (left, right) = (25.0 + z.max(y / 2.0), 4.0 + 0.8 * x.max(y));
        let width = slot.width - left - right;
        let area = Rect::new((slot.left + left, slot.top), width, 0.92 * width);
        let height = area.height + 30.0;
        let frame = |view: &View| {
            let mut frame = Canvas::default();
            // It gives the pointer something to grip anywhere in the panel.
            let panel = Rect::new((slot.left, slot.top), slot.width, height);
            frame.rect(panel, 0.0, &Paint::line(Colour::WHITE, 0.0));
            self.draw_frame(&mut frame, view);
            frame.svg
        };
        let home = View::new(area, HOME);
        canvas.group(r#"class="surface" tabindex="0""#, |canvas| {
            canvas.group("", |canvas| canvas.svg += &frame(&home));
            canvas.group("", |canvas| {
                for strip in self.strips.iter().rev() {
                    canvas.group("", |canvas| {
                        for face in strip {
                            let corners = Vec::from_iter(face.iter().map(usize::to_string));
                            let name = format!(r#"data-corners="{}""#, corners.join(" "));
                            canvas.group(&name, |canvas| self.draw_face(canvas, &home, face));
                        }
                    });
                }
            });
        });
        if let Some(page) = &mut canvas.page {
            let view = |index| {
                let view = View::new(area, index);
                json!({"matrix": view.matrix, "near": view.near, "frame": frame(&view)})
            };
            let around = |row| Vec::from_iter((0..AZIMUTHS).map(|column| view([column, row])));
            let rounded = |vertex: &Vertex| vertex.at.map(|at| (at * 1e4).round() / 1e4);
            page.surfaces.push(json!({
                "home": HOME,
                "views": Vec::from_iter((0..ELEVATIONS.len()).map(around)),
                "places": Vec::from_iter(self.vertices.iter().map(rounded)),
                "tips": Vec::from_iter(self.vertices.iter().map(|vertex| &vertex.tip)),
            }));
        }
        slot.top + height
    }
}

/// An orthographic view.
struct View {
    /// The picture's x and y, each as weights of a place's coordinates and an offset.
    matrix: [[f64; 4]; 2],
    /// The floor's nearest corner.
    near: [f64; 2],
}

impl View {
    /// The view with these indices of azimuth and elevation, in which the box fits `area`.
    fn new(area: Rect, [azimuth, elevation]: [usize; 2]) -> View {
        // Half a step keeps every view from looking straight along an axis.
        let azimuth = (azimuth as f64 + 0.5) * std::f64::consts::TAU / AZIMUTHS as f64;
        let (sin, cos) = azimuth.sin_cos();
        let (rise, lean) = ELEVATIONS[elevation].to_radians().sin_cos();
        let side = area
            .width
            .min(area.height / (rise + TALLNESS * lean / 2f64.sqrt()))
            / 2f64.sqrt();
        let row = |weights: Place, centre: f64| {
            let [x, y, z] = weights.map(|weight| weight * side);
            [x, y, z, centre - (x + y + z) / 2.0]
        };
        let centre = area.at(0.5, 0.5);
        View {
            matrix: [
                row([cos, sin, 0.0], centre.0),
                row([-sin * rise, cos * rise, -TALLNESS * lean], centre.1),
            ],
            near: [f64::from(sin < 0.0), f64::from(cos > 0.0)],
        }
    }

    fn project(&self, [x, y, z]: Place) -> Point {
        (self
            .matrix
            .map(|[a, b, c, offset]| a * x + b * y + c * z + offset))
        .into()
    }
}
