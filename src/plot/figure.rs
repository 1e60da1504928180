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
/// A title leaves this much free at each end, for the panel's letter.
const LETTER_ROOM: f64 = 20.0;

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
        let count = |block: &Block| match block {
            Block::Panels(panels) => panels.len(),
            _ => 0,
        };
        let mut headings = Headings {
            has_letters: self.blocks.iter().map(count).sum::<usize>() > 1,
            ..Headings::default()
        };
        for block in &self.blocks {
            if count(block) == 0 {
                headings.above.clear();
            }
            let bottom = match block {
                Block::Panels(panels) => draw_panels(canvas, slot, panels, style, &mut headings),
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

/// Writes the letters and titles of a figure's panels, a row at a time.
#[derive(Default)]
struct Headings<'a> {
    has_letters: bool,
    panels_so_far: usize,
    /// The titles of the row just above, which also serve a row that would repeat them.
    above: Vec<&'a str>,
}

impl<'a> Headings<'a> {
    /// Returns the y of their bottom.
    fn draw(&mut self, canvas: &mut Canvas, titles: Vec<&'a str>, slots: &[Slot]) -> f64 {
        let mut bottom: f64 = 0.0;
        for (title, mut slot) in titles.iter().zip(slots.iter().copied()) {
            if self.has_letters {
                let at = (slot.left, slot.top + 0.65 * Lettering::TITLE.size);
                let lettering = Lettering::LETTER.anchored("start");
                canvas.text(at, &letter(self.panels_so_far), lettering);
                bottom = bottom.max(slot.top + lettering.size);
                slot.left += LETTER_ROOM;
                slot.width -= 2.0 * LETTER_ROOM;
            }
            if titles != self.above {
                bottom = bottom.max(canvas.paragraph(slot, title, Lettering::TITLE));
            }
            self.panels_so_far += 1;
        }
        self.above = titles;
        bottom
    }
}

/// a to z, and then aa, ab and so on.
fn letter(index: usize) -> String {
    let mut text = (index / 26).checked_sub(1).map(letter).unwrap_or_default();
    text.push(char::from(b'a' + (index % 26) as u8));
    text
}

fn widest(panels: &[(String, Box<dyn Panel>)]) -> f64 {
    let widths = panels.iter().map(|(_, panel)| panel.natural_width());
    widths.fold(0.0, f64::max)
}

/// The fewest columns that need no more rows than `most` columns would.
fn columns(panels: usize, most: usize) -> usize {
    panels.div_ceil(panels.div_ceil(most))
}

fn draw_panels<'a>(
    canvas: &mut Canvas,
    whole: Slot,
    panels: &'a [(String, Box<dyn Panel>)],
    style: Style,
    headings: &mut Headings<'a>,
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
        let titles = row.iter().map(|(title, _)| title.as_str()).collect();
        let slots = Vec::from_iter((0..row.len()).map(|index| slot(index, top)));
        let under_titles = headings.draw(canvas, titles, &slots) + MARGIN;
        for (index, (_, panel)) in row.iter().enumerate() {
            bottom = bottom.max(panel.draw(canvas, slot(index, under_titles)));
        }
    }
    bottom
}
