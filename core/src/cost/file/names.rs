//! Finds the inputs and outputs that a model file refers to.

use super::keys::Name;
use crate::cost::error::{CostError, check_length, invalid};
use crate::labels::Labels;
use crate::text;

/// The inputs or the outputs.
pub struct Components {
    /// `inputs` or `outputs`.
    key: &'static str,
    names: Option<Vec<String>>,
    count: Option<usize>,
}

impl Components {
    /// `count` is their number in `weights`, if the file has that key.
    pub fn new(
        key: &'static str,
        names: Option<Vec<String>>,
        count: Option<usize>,
    ) -> Result<Components, CostError> {
        if let Some(names) = &names {
            check_length(
                key,
                names.len(),
                count.unwrap_or(names.len()),
                &format!("{key} in `weights`"),
            )?;
            let mut seen = std::collections::HashSet::new();
            if let Some(name) = names.iter().find(|name| !seen.insert(*name)) {
                return Err(invalid(key, format!("has \"{name}\" twice")));
            }
        }
        let count = count.or(names.as_ref().map(Vec::len));
        Ok(Components { key, names, count })
    }

    /// The place of the component that `name`, the value of `key`, refers to.
    pub fn find(&self, key: &str, name: &Name) -> Result<u32, CostError> {
        let list = self.key;
        match (name, self.count) {
            (&Name::Index(index), Some(count)) if index as usize >= count => Err(invalid(
                key,
                format!("is {index}, but there are {count} {list}, counted from 0"),
            )),
            (&Name::Index(index), _) => Ok(index),
            (Name::Text(word), _) => {
                let names = || self.names.iter().flatten().map(String::as_str);
                names()
                    .position(|name| name == word)
                    .map(|place| place as u32)
                    .ok_or_else(|| {
                        let hint = text::closest(word, names())
                            .map(|meant| format!("; did you mean \"{meant}\"?"));
                        invalid(
                            key,
                            format!(
                                "is \"{word}\", which is not in `{list}`{}",
                                hint.unwrap_or_default()
                            ),
                        )
                    })
            }
        }
    }

    pub fn into_labels(self) -> Labels {
        self.names.map(Labels::from).unwrap_or_default()
    }
}

/// Each input's dimension, and the dimensions' names. Named dimensions are numbered by first use.
pub fn number_dimensions(given: &[Name]) -> Result<(Vec<usize>, Labels), CostError> {
    let mut names: Vec<String> = Vec::new();
    let mut numbers = Vec::new();
    for name in given {
        numbers.push(match (name, &given[0]) {
            (&Name::Index(index), Name::Index(_)) => index as usize,
            (Name::Text(word), Name::Text(_)) => (names.iter().position(|known| known == word))
                .unwrap_or_else(|| {
                    names.push(word.clone());
                    names.len() - 1
                }),
            _ => return Err(invalid("dimensions", "must hold all names or all numbers")),
        });
    }
    Ok((
        numbers,
        if names.is_empty() {
            Labels::default()
        } else {
            names.into()
        },
    ))
}
