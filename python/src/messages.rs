//! Rewrites the command's messages, so that they name keywords where the command names flags.

use clap::{Arg, ArgAction, Command};
use std::any::TypeId;
use std::path::PathBuf;
use std::sync::LazyLock;

/// The flags of the commands that have a function.
static FLAGS: LazyLock<Vec<Arg>> = LazyLock::new(|| {
    let functions = [
        "solve", "profile", "rounds", "sweep", "generate", "plot", "report", "extract", "simulate",
        "cost",
    ];
    let stroop = stroop::cli::command();
    let commands = functions
        .iter()
        .filter_map(|name| stroop.find_subcommand(name));
    commands.flat_map(Command::get_arguments).cloned().collect()
});

/// Turns `--format matrix` into `format="matrix"`. A quoted command line stays as it is.
pub fn with_keywords(message: &str) -> String {
    let (mut done, mut rest) = (String::new(), message);
    while let Some((before, after)) = rest.split_once("--") {
        done += before;
        let is_in_command = done.matches('`').count() % 2 == 1
            && (done.rsplit('`').next()).is_some_and(|quoted| quoted.starts_with("stroop "));
        let starts_word = done.is_empty() || done.ends_with([' ', '\n', '`', '\'', '(']);
        match keyword(after).filter(|_| starts_word && !is_in_command) {
            // A bare name would read as an ordinary word.
            Some((name, later)) if !name.contains(['=', ' ']) && !done.ends_with(['`', '\'']) => {
                (done, rest) = (format!("{done}`{name}`"), later);
            }
            Some((keyword, later)) => (done, rest) = (done + &keyword, later),
            None => (done, rest) = (done + "--", after),
        }
    }
    done + rest
}

/// The first word of `text`, without the punctuation that ends it, and what follows.
fn split_word(text: &str) -> (&str, &str) {
    let word = text.split([' ', '\n']).next().unwrap_or_default();
    text.split_at(
        word.trim_end_matches(['.', ',', ';', ':', ')', '`', '\''])
            .len(),
    )
}

/// The keyword for the flag and any value at the start of `text`, and the text after them.
fn keyword(text: &str) -> Option<(String, &str)> {
    let long = split_word(text).0.split(['=', '[']).next()?;
    let flags = || FLAGS.iter().filter(|flag| flag.get_long() == Some(long));
    let (name, rest) = (long.replace('-', "_"), &text[long.len()..]);
    match flags().next()?.get_action() {
        // Python always gives what these two print.
        _ if crate::keywords::PRINTING.contains(&long) => return Some(("the result".into(), rest)),
        ArgAction::SetTrue => return Some((format!("{name}=True"), rest)),
        _ => {}
    }
    let (value, later) = rest
        .strip_prefix([' ', '=', '['])
        .map_or(("", rest), split_word);
    let is_value = |flag: &Arg| {
        let is_path = flag.get_value_parser().type_id() == TypeId::of::<PathBuf>();
        let alone = Arg::new("value").value_parser(flag.get_value_parser().clone());
        let command = Command::new("").no_binary_name(true).arg(alone);
        !is_path && command.try_get_matches_from([value]).is_ok()
    };
    let is_placeholder = value.chars().all(|letter| letter.is_ascii_uppercase());
    Some(match value {
        "" => (name, rest),
        // The parser's own messages show how a value is typed.
        _ if value.contains('<') => (name, later),
        _ if is_placeholder || value.parse::<f64>().is_ok() => (format!("{name}={value}"), later),
        _ if flags().any(is_value) => (format!("{name}={value:?}"), later),
        _ => (name, rest),
    })
}
