//! The formats of figures, which the ending of a file's name chooses.

use std::path::{Path, PathBuf};

/// A kind of file that a figure can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FigureFormat {
    /// Pixels, at 300 an inch.
    Png,
    /// Vectors, with text that a drawing program can edit.
    Svg,
    /// Vectors, with the font embedded.
    Pdf,
    /// One page that shows values under the pointer.
    Html,
}

/// A name whose ending is no [`FigureFormat`].
#[derive(Debug, thiserror::Error)]
#[error("cannot draw {}: the name must end in .png, .svg, .pdf or .html", .0.display())]
pub struct NotAFigure(PathBuf);

impl FigureFormat {
    /// Every ending, and its format.
    pub const ENDINGS: [(&str, FigureFormat); 5] = [
        ("png", FigureFormat::Png),
        ("svg", FigureFormat::Svg),
        ("pdf", FigureFormat::Pdf),
        ("html", FigureFormat::Html),
        ("htm", FigureFormat::Html),
    ];

    /// The format that the ending of `path` names, in any letter case.
    pub fn of(path: &Path) -> Result<FigureFormat, NotAFigure> {
        let ending = path.extension().unwrap_or_default();
        let mut endings = FigureFormat::ENDINGS.into_iter();
        let found = endings.find(|(known, _)| ending.eq_ignore_ascii_case(known));
        (found.map(|(_, format)| format)).ok_or_else(|| NotAFigure(path.into()))
    }
}
