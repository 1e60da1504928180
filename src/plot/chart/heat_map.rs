//! A grid of coloured tiles, which may have gaps.

use super::frame::Frame;
use super::{ColourBar, Panel, Side};
use crate::plot::canvas::{Canvas, Paint, Rect, Slot};
use crate::plot::colour::Colour;
use crate::plot::text::Lettering;
use crate::report::words::rounded;
use std::collections::BTreeMap;

pub struct HeatMap {
    pub x: Side,
    pub y: Side,
    /// The numbers of columns and rows.
    pub shape: [usize; 2],
    /// The natural width of the grid, and its height over its width.
    pub size: (f64, f64),
    pub tiles: Vec<Tile>,
}

pub struct Tile {
    /// Its column and row, from the bottom left.
    pub at: [usize; 2],
    pub colour: Colour,
    pub striped: bool,
    /// Printed only if every tile's fits.
    pub numeral: String,
    pub tip: String,
}

impl HeatMap {
    /// A square matrix with a row and a column for each task, from the top left.
    pub fn of_tasks(
        names: &[String],
        values: impl Iterator<Item = f64>,
        bar: &ColourBar,
    ) -> HeatMap {
        let count = names.len();
        let tile = |(index, value): (usize, f64)| {
            let (row, column, numeral) = (index / count, index % count, rounded(value));
            Tile {
                at: [column, count - 1 - row],
                colour: bar.colour(value),
                striped: false,
                tip: format!("{}, {}: {numeral}", names[row], names[column]),
                numeral,
            }
        };
        let x = Side::slots("task", names);
        let mut y = x.clone();
        y.ticks.iter_mut().for_each(|tick| tick.0 = 1.0 - tick.0);
        let shown = values.enumerate().filter(|(_, value)| value.is_finite());
        HeatMap {
            x,
            y,
            shape: [count; 2],
            size: ((13.0 * count as f64).clamp(288.0, 720.0), 1.0),
            tiles: shown.map(tile).collect(),
        }
    }
}

impl Panel for HeatMap {
    fn natural_width(&self) -> f64 {
        self.size.0 + self.y.widest().min(240.0) + 30.0
    }

    fn draw(&self, canvas: &mut Canvas, slot: Slot) -> f64 {
        let frame = Frame::new(&self.x, &self.y, slot, |width| {
            (self.size.1 * width).max(110.0)
        });
        let (plot, [columns, rows]) = (frame.plot, self.shape.map(|count| count as f64));
        let (width, height) = (plot.width / columns, plot.height / rows);
        let area = |tile: &Tile| {
            let [column, row] = tile.at.map(|index| index as f64);
            Rect::new(plot.at(column / columns, (row + 1.0) / rows), width, height)
        };
        // One element for each colour keeps a grid of a million tiles quick to convert.
        let mut by_colour = BTreeMap::<_, Vec<_>>::new();
        for tile in &self.tiles {
            by_colour.entry(tile.colour).or_default().push(area(tile));
            canvas.tip(area(tile), &tile.tip);
        }
        for (colour, areas) in by_colour {
            canvas.tiles(areas, &Paint::fill(colour));
        }
        let striped = self.tiles.iter().filter(|tile| tile.striped);
        canvas.tiles(striped.map(area), &Paint::stripes());
        let lettering = Lettering::SMALLEST;
        let fits = |tile: &Tile| lettering.width(&tile.numeral) + 1.0 <= width;
        if height >= lettering.size + 2.0 && self.tiles.iter().all(fits) {
            for tile in self.tiles.iter().filter(|tile| !tile.numeral.is_empty()) {
                let centre = area(tile).at(0.5, 0.5);
                if tile.striped {
                    let plate = (lettering.width(&tile.numeral) + 4.0).min(width);
                    let plate = Rect::around(centre, plate, height.min(14.0));
                    canvas.rect(plate, 0.0, &Paint::fill(tile.colour));
                }
                canvas.text(
                    centre,
                    &tile.numeral,
                    lettering.coloured(tile.colour.contrasting()),
                );
            }
        }
        canvas.rect(plot, 0.0, &Paint::axis());
        frame.draw(canvas)
    }
}
