//! Lays out panels, legends and captions, from top to bottom.

use super::Style;
use super::canvas::{Canvas, Slot};
use super::chart::{ColourBar, Key, Panel, legend};
use super::colour::Colour;
use super::text::Lettering;

const MARGIN: f64 = 6.0;
const GAP: f64 = 14.0;
/// To fit a given width, a panel may have between these shares of its natural width.
const SQUEEZED: f64 = 0.62;
const STRETCHED: f64 = 1.5;

/// A picture that is ready to be laid out at any width, and saved in any format.
#[derive(Default)]
pub struct Figure {
    blocks: Vec<Block>,
}

enum Block {
    /// Panels with their titles, in rows.
    Panels(Vec<(String, Box<dyn Panel>)>),
    Legend(Vec<Key>),
    ColourBar(ColourBar),
    Caption(String),
    Message(String),
}

impl Figure {
    /// A figure that only says why it has nothing to show.
    pub fn message(why: impl ToString) -> Figure {
        Figure::default().with(Block::Message(why.to_string()))
    }

    /// Adds small print, which [`Style::no_caption`] leaves out.
    pub fn caption(self, text: impl Into<String>) -> Figure {
        self.with(Block::Caption(text.into()))
    }

    /// Adds panels with their titles, side by side as far as the width allows.
    pub(super) fn panels<P: Panel + 'static>(
        self,
        panels: impl IntoIterator<Item = (impl Into<String>, P)>,
    ) -> Figure {
        let panels: Vec<(String, Box<dyn Panel>)> = (panels.into_iter())
            .map(|(title, panel)| (title.into(), Box::new(panel) as _))
            .collect();
        match panels.is_empty() {
            true => self,
            false => self.with(Block::Panels(panels)),
        }
    }

    pub(super) fn legend(self, keys: impl IntoIterator<Item = Key>) -> Figure {
        self.with(Block::Legend(keys.into_iter().collect()))
    }

    pub(super) fn colour_bar(self, bar: ColourBar) -> Figure {
        self.with(Block::ColourBar(bar))
    }

    /// Adds all of `other` underneath.
    pub(super) fn above(mut self, other: Figure) -> Figure {
        self.blocks.extend(other.blocks);
        self
    }

    fn with(mut self, block: Block) -> Figure {
        self.blocks.push(block);
        self
    }

    /// Draws the figure, and returns its width and height.
    pub(super) fn draw(&self, canvas: &mut Canvas, style: Style) -> (f64, f64) {
        let natural = self.blocks.iter().map(|block| match block {
            Block::Panels(panels) => columns(panels.len(), 3) as f64 * (widest(panels) + GAP) - GAP,
            _ => 360.0,
        });
        let natural = natural.fold(0.0, f64::max) + 2.0 * MARGIN;
        let width = style.width.map_or(natural.ceil(), |width| width.pixels);
        let mut slot = Slot {
            left: MARGIN,
            top: MARGIN,
            width: width - 2.0 * MARGIN,
        };
        for block in &self.blocks {
            let bottom = match block {
                Block::Panels(panels) => draw_panels(canvas, slot, panels, style),
                Block::Legend(keys) if keys.is_empty() => continue,
                Block::Legend(keys) => legend(canvas, slot, keys),
                Block::ColourBar(bar) => bar.draw(canvas, slot),
                Block::Caption(_) if style.no_caption => continue,
                Block::Caption(text) | Block::Message(text) => {
                    canvas.paragraph(slot, text, Lettering::SMALL.coloured(Colour::GREY))
                }
            };
            slot.top = bottom + MARGIN;
        }
        (width, slot.top.ceil())
    }
}

fn widest(panels: &[(String, Box<dyn Panel>)]) -> f64 {
    let widths = panels.iter().map(|(_, panel)| panel.natural_width());
    widths.fold(0.0, f64::max)
}

/// The fewest columns that need no more rows than `most` columns would.
fn columns(panels: usize, most: usize) -> usize {
    panels.div_ceil(panels.div_ceil(most))
}

fn draw_panels(
    canvas: &mut Canvas,
    whole: Slot,
    panels: &[(String, Box<dyn Panel>)],
    style: Style,
) -> f64 {
    let natural = widest(panels);
    let fitting = ((whole.width + GAP) / (SQUEEZED * natural + GAP)) as usize;
    let columns = columns(panels.len(), fitting.clamp(1, 3));
    let most = natural * style.width.map_or(1.0, |_| STRETCHED);
    let width = ((whole.width + GAP) / columns as f64 - GAP).min(most);
    let mut bottom = whole.top;
    for row in panels.chunks(columns) {
        let start = whole.middle() - (row.len() as f64 * (width + GAP) - GAP) / 2.0;
        let slot = |index: usize, top| {
            let left = start + index as f64 * (width + GAP);
            Slot { left, top, width }
        };
        let top = bottom + if bottom > whole.top { GAP } else { MARGIN };
        let mut under_titles = top;
        for (index, (title, _)) in row.iter().enumerate() {
            let end = canvas.paragraph(slot(index, top), title, Lettering::TITLE);
            under_titles = under_titles.max(end + MARGIN);
        }
        for (index, (_, panel)) in row.iter().enumerate() {
            bottom = bottom.max(panel.draw(canvas, slot(index, under_titles)));
        }
    }
    bottom
}
