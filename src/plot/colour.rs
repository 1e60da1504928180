//! Colours, and the project's palettes.

use std::fmt;

/// `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub u32);

impl Colour {
    /// Text and axes.
    pub const INK: Colour = Colour(0x222222);
    /// Secondary text and edges.
    pub const GREY: Colour = Colour(0x6b6b6b);
    /// Grid lines and plain nodes.
    pub const PALE: Colour = Colour(0xe4e4e4);
    pub const WHITE: Colour = Colour(0xffffff);
    /// Points that belong to no curve. It is in neither palette of curves.
    pub const BROWN: Colour = Colour(0x8c510a);
    /// Okabe and Ito's colours, which colour-blind readers can tell apart.
    pub const SERIES: [Colour; 7] = [
        Colour(0x0072b2),
        Colour(0xd55e00),
        Colour(0x009e73),
        Colour(0xcc79a7),
        Colour(0xe69f00),
        Colour(0x56b4e9),
        Colour::INK,
    ];

    /// The colour of curve `index` of `count`. They are shaded in order if the palette is too short.
    pub fn series(index: usize, count: usize) -> Colour {
        match count <= Colour::SERIES.len() {
            true => Colour::SERIES[index],
            false => Colour::sequential(0.9 * index as f64 / (count - 1) as f64),
        }
    }

    /// Viridis, from 0 to 1. It is even in lightness, so that it survives printing in grey.
    pub fn sequential(place: f64) -> Colour {
        colorous::VIRIDIS.eval_continuous(place).into()
    }

    /// Blue through white to red, from 0 to 1.
    pub fn diverging(place: f64) -> Colour {
        colorous::RED_BLUE.eval_continuous(1.0 - place).into()
    }

    /// This colour moved `share` (0 to 1) of the way to white.
    pub fn lightened(self, share: f64) -> Colour {
        let lighten = |part: u8| part + (f64::from(255 - part) * share) as u8;
        Colour(u32::from_be_bytes(self.0.to_be_bytes().map(lighten)) & 0xffffff)
    }

    /// Ink or white, whichever can be read on this colour.
    pub fn contrasting(self) -> Colour {
        let [_, r, g, b] = self.0.to_be_bytes().map(f64::from);
        match 0.299 * r + 0.587 * g + 0.114 * b > 135.0 {
            true => Colour::INK,
            false => Colour::WHITE,
        }
    }
}

impl From<colorous::Color> for Colour {
    fn from(colour: colorous::Color) -> Colour {
        Colour(u32::from_be_bytes([0, colour.r, colour.g, colour.b]))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}
