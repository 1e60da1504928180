//! What the user may choose about any figure.

use std::str::FromStr;

/// The unit of all lengths in a figure.
pub(super) const PIXELS_PER_INCH: f64 = 96.0;

/// How a figure is laid out for print.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Style {
    /// The figure's printed width, such as 89mm or 3.5in; panels rearrange, and text keeps its size
    #[arg(long, value_name = "LENGTH", help_heading = "Figure")]
    pub width: Option<Width>,
    /// Leave out the small print under the figure
    #[arg(long, help_heading = "Figure")]
    pub no_caption: bool,
}

/// A printed width, which is parsed from a number and a unit: `mm`, `cm`, `in`, `pt` or `px`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Width {
    pub(super) pixels: f64,
}

/// Text that is no [`Width`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WidthError {
    /// It is not a number and a unit.
    #[error("a width is a number and a unit (mm, cm, in, pt or px), as in 89mm")]
    Syntax,
    /// It is too narrow for the labels, or wider than a poster.
    #[error("a width must be between 50mm and 1000mm")]
    Range,
}

impl FromStr for Width {
    type Err = WidthError;

    fn from_str(text: &str) -> Result<Width, WidthError> {
        const PER_INCH: [(&str, f64); 5] = [
            ("mm", 25.4),
            ("cm", 2.54),
            ("in", 1.0),
            ("pt", 72.0),
            ("px", PIXELS_PER_INCH),
        ];
        let text = text.trim().to_lowercase();
        let inches = PER_INCH.iter().find_map(|(unit, per_inch)| {
            Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? / per_inch)
        });
        let inches = inches.ok_or(WidthError::Syntax)?;
        let pixels = inches * PIXELS_PER_INCH;
        let is_printable = (50.0 / 25.4..=1000.0 / 25.4).contains(&inches);
        is_printable
            .then_some(Width { pixels })
            .ok_or(WidthError::Range)
    }
}
