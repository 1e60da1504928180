//! Labelled nodes at given positions, and the edges between them.

use super::Panel;
use crate::plot::canvas::{Canvas, Paint, Point, Rect, Slot, Stroke};
use crate::plot::colour::Colour;
use crate::plot::text::Lettering;

const NODE_HEIGHT: f64 = 17.0;

/// A graph whose nodes stand on lines of text, so that it can be narrowed and stay legible.
#[derive(Default)]
pub struct Diagram {
    /// The most nodes that stand one above another.
    pub lines: usize,
    pub nodes: Vec<Node>,
    /// Later ones are drawn on top.
    pub edges: Vec<Edge>,
    /// The names of columns, each with its x.
    pub headings: Vec<(f64, &'static str)>,
}

/// A rounded box. Edges meet it at its position, and it extends away from the middle.
pub struct Node {
    /// x from −1 to 1, and y from 0 at the top to 1.
    pub at: Point,
    pub label: String,
    pub colour: Colour,
}

#[derive(Clone, Copy)]
pub struct Edge {
    /// The indices of the nodes at its tail and its head.
    pub ends: [usize; 2],
    pub colour: Colour,
    pub width: f64,
    pub stroke: Stroke,
    pub arrow: bool,
}

impl Node {
    /// A pale node, number `index` from the top in a column of `count`.
    pub fn in_column(x: f64, index: usize, count: usize, label: impl ToString) -> Node {
        Node {
            at: (x, (index as f64 + 0.5) / count as f64),
            label: label.to_string(),
            colour: Colour::PALE,
        }
    }
}

impl Edge {
    /// A thin grey arrow.
    pub fn arrow(from: usize, to: usize) -> Edge {
        Edge {
            ends: [from, to],
            colour: Colour::GREY.lightened(0.3),
            width: 1.2,
            stroke: Stroke::Solid,
            arrow: true,
        }
    }

    fn draw(&self, canvas: &mut Canvas, [tail, head]: [Point; 2]) {
        let (sin, cos) = (head.1 - tail.1).atan2(head.0 - tail.0).sin_cos();
        let back = if self.arrow {
            5.0 + 1.6 * self.width
        } else {
            0.0
        };
        let [base, left, right] = [0.0, 0.4 * back, -0.4 * back].map(|aside| {
            (
                head.0 - back * cos - aside * sin,
                head.1 - back * sin + aside * cos,
            )
        });
        canvas.line(
            &[tail, base],
            &Paint::stroked(self.colour, self.width, self.stroke),
        );
        if self.arrow {
            canvas.polygon(&[head, left, right], &Paint::fill(self.colour));
        }
    }
}

fn node_width(label: &str) -> f64 {
    (Lettering::SMALL.width(label) + 9.0).max(NODE_HEIGHT)
}

impl Diagram {
    fn height(&self) -> f64 {
        (self.lines as f64 * (NODE_HEIGHT + 5.0)).max(200.0)
    }

    /// The room for labels on each side.
    fn margin(&self) -> f64 {
        let widths = self.nodes.iter().map(|node| node_width(&node.label));
        widths.fold(32.0, f64::max).min(250.0)
    }
}

impl Panel for Diagram {
    fn natural_width(&self) -> f64 {
        self.height().min(520.0) + 2.0 * self.margin()
    }

    fn draw(&self, canvas: &mut Canvas, slot: Slot) -> f64 {
        let margin = self.margin().min(0.35 * slot.width);
        let top = slot.top + if self.headings.is_empty() { 0.0 } else { 14.0 };
        let reach = slot.width / 2.0 - margin;
        let place = |(x, y): Point| (slot.middle() + x * reach, top + y * self.height());
        let outwards = |x: f64| if x == 0.0 { 0.0 } else { x.signum() };
        for edge in &self.edges {
            edge.draw(canvas, edge.ends.map(|node| place(self.nodes[node].at)));
        }
        for node in &self.nodes {
            let label = Lettering::SMALL.shortened(&node.label, margin - 8.9);
            let ((x, y), width) = (place(node.at), node_width(&label));
            let centre = (x + outwards(node.at.0) * width / 2.0, y);
            let area = Rect::around(centre, width, NODE_HEIGHT);
            let paint = Paint::fill(node.colour).outlined(Colour::INK, 0.8);
            canvas.rect(area, NODE_HEIGHT / 2.0, &paint);
            canvas.text(
                centre,
                &label,
                Lettering::SMALL.coloured(node.colour.contrasting()),
            );
            canvas.tip(area, &node.label);
        }
        for &(x, heading) in &self.headings {
            let at = (place((x, 0.0)).0 + outwards(x) * 10.0, slot.top + 5.0);
            canvas.text(at, heading, Lettering::SMALL.coloured(Colour::GREY));
        }
        top + self.height()
    }
}
