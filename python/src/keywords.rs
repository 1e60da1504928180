//! Reads keywords with the command's own parser, which gives them its names, defaults and messages.

use crate::messages::with_keywords;
use clap::{ArgAction, Command};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use std::ffi::{OsStr, OsString};

/// Flags that only choose how the command prints.
pub const PRINTING: [&str; 2] = ["json", "pairs"];

/// Each keyword's name, and its value or values as they would be typed.
#[derive(FromPyObject)]
pub struct Keywords(Vec<(String, Vec<OsString>)>);

impl Keywords {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(given, _)| given == name)
    }
}

/// The arguments that name `files`, even those that start with a dash.
pub fn files<'a, Name: AsRef<OsStr> + ?Sized + 'a>(
    files: impl IntoIterator<Item = &'a Name>,
) -> Vec<&'a OsStr> {
    let names = files.into_iter().map(AsRef::as_ref);
    [OsStr::new("--")].into_iter().chain(names).collect()
}

/// The arguments of the command behind `function`: the `keywords`, and then the `rest`.
pub fn parse<Args: clap::Args>(
    function: &'static str,
    keywords: &Keywords,
    rest: &[&OsStr],
) -> PyResult<Args> {
    let command = Args::augment_args(Command::new(function));
    let command = command.no_binary_name(true).arg_required_else_help(false);
    let mut words = Vec::new();
    for (name, values) in &keywords.0 {
        words.extend(flags(&command, name, values).map_err(PyTypeError::new_err)?);
    }
    words.extend(rest.iter().map(OsString::from));
    let matches = command.try_get_matches_from(words);
    let parsed = matches.and_then(|matches| Args::from_arg_matches(&matches));
    parsed.map_err(|error| {
        // The later paragraphs are about typing commands.
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default();
        PyValueError::new_err(with_keywords(cause.trim_start_matches("error: ").trim()))
    })
}

fn flags(command: &Command, name: &str, values: &[OsString]) -> Result<Vec<OsString>, String> {
    let known = || {
        let flags = command
            .get_arguments()
            .filter_map(|flag| Some((flag.get_long()?, flag)));
        flags.filter(|(long, _)| !PRINTING.contains(long))
    };
    let spelt = name.replace('_', "-");
    let Some((_, flag)) = known().find(|&(long, _)| long == spelt) else {
        let advice = stroop::text::closest(&spelt, known().map(|(long, _)| long))
            .map(|meant| format!("; did you mean '{}'?", meant.replace('-', "_")));
        let (function, advice) = (command.get_name(), advice.unwrap_or_default());
        return Err(format!(
            "{function}() got an unexpected keyword argument '{name}'{advice}"
        ));
    };
    let with = |value: &OsString| OsString::from_iter([format!("--{spelt}=").as_ref(), &**value]);
    match (flag.get_action(), values) {
        (ArgAction::SetTrue, [value]) if value == "true" => Ok(vec![format!("--{spelt}").into()]),
        (ArgAction::SetTrue, [value]) if value == "false" => Ok(Vec::new()),
        (ArgAction::SetTrue, _) => Err(format!("{name} is True or False")),
        (ArgAction::Append, [_, ..]) => Ok(values.iter().map(with).collect()),
        _ => Ok(vec![with(&values.join(OsStr::new(",")))]),
    }
}
