//! Reads users' text files, and the TOML in them.

use crate::fault::{Fault, Faulty};
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// A text file could not be read or understood.
#[derive(Debug, thiserror::Error)]
pub enum TextError {
    /// The system refused.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The bytes are not text in a Unicode encoding.
    #[error("{}, line {line}: this is not UTF-8 text; save the file as UTF-8", path.display())]
    Encoding {
        /// The file.
        path: PathBuf,
        /// The first line with a bad byte, from 1.
        line: usize,
    },
    /// The TOML is malformed, or has the wrong keys or values.
    #[error("{}: {}{}", path.display(), cause.to_string().trim_end(), suggestion(cause.message()))]
    Toml {
        /// The file.
        path: PathBuf,
        /// The line and the cause.
        cause: Box<toml::de::Error>,
    },
}

impl Faulty for TextError {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

/// Reads a UTF-8 file, or a UTF-16 file with a byte-order mark.
pub fn read(path: &Path) -> Result<String, TextError> {
    let bytes = std::fs::read(path).map_err(|cause| TextError::Unreadable {
        path: path.into(),
        cause,
    })?;
    Ok(decode(path, &bytes)?.into_owned())
}

/// Turns the `bytes` that came from `path` into text, as [`read`] does.
pub fn decode<'a>(path: &Path, bytes: &'a [u8]) -> Result<Cow<'a, str>, TextError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next();
        return Err(TextError::Encoding {
            path: path.into(),
            line: before.unwrap_or_default().split('\n').count(),
        });
    }
    Ok(text)
}

/// Parses the TOML `text` that came from `path`. With `deny_unknown_fields`, a misspelt key's error
/// suggests the right one.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, TextError> {
    toml::from_str(text).map_err(|cause| TextError::Toml {
        path: path.into(),
        cause: Box::new(cause),
    })
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let likeness = |candidate: &str| strsim::jaro_winkler(&word, &candidate.to_lowercase());
    candidates
        .into_iter()
        .filter(|candidate| likeness(candidate) > 0.75)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// TOML takes a bare range for a time of day. Serde words a misspelling as "unknown field `x`,
/// expected one of `a`, `b`".
fn suggestion(message: &str) -> String {
    if message.starts_with("invalid time") {
        return "\nwrite a value with a colon in quotes, as in \"1:50\"".into();
    }
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted.next().filter(|_| message.starts_with("unknown "));
    let meant = unknown.and_then(|word| closest(word, quoted));
    meant
        .map(|meant| format!("\ndid you mean `{meant}`?"))
        .unwrap_or_default()
}
