//! Names in a list that look like mistakes.

use crate::data::{BadData, EdgeList, excerpt, is_total};
use crate::labels::plain_integer;
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// A slip in a name would make a new component in silence. `lines` has each name's first line.
/// In a list that `is_headed`, numbers and words may mix, as the names of keys do.
pub(super) fn check(list: &EdgeList, lines: &[usize], is_headed: bool) -> Result<(), BadData> {
    if list
        .names()
        .iter()
        .all(|name| plain_integer(name).is_some())
    {
        return Ok(());
    }
    for level in 0..list.level_count() {
        let mut is_seen = vec![false; lines.len()];
        let nodes = list.mentioned_at(level).map(|node| node as usize);
        let nodes = nodes.filter(|&node| !std::mem::replace(&mut is_seen[node], true));
        let names: Vec<_> = nodes
            .map(|node| (list.names()[node].as_str(), lines[node]))
            .collect();
        let numbers = names
            .iter()
            .filter(|(name, _)| name.bytes().all(|byte| byte.is_ascii_digit()))
            .count();
        let has_variants = names.iter().any(|&(name, _)| plain_spelling(name) != name);
        let mut spellings = foldhash::HashMap::with_capacity_and_hasher(
            if has_variants { names.len() } else { 0 },
            Default::default(),
        );
        for &(name, line) in &names {
            let fault = if matches!(
                name,
                "NA" | "N/A"
                    | "n/a"
                    | "<NA>"
                    | "#N/A"
                    | "NaN"
                    | "nan"
                    | "None"
                    | "NULL"
                    | "null"
                    | "-"
                    | "?"
            ) {
                "a missing value".into()
            } else if is_total(name) {
                "a total".into()
            } else if !is_headed
                && 2 * numbers >= names.len()
                && !name.bytes().all(|byte| byte.is_ascii_digit())
            {
                "a slip among numbers".into()
            } else if has_variants && let Some(other) = spellings.insert(plain_spelling(name), name)
            {
                format!("another spelling of `{}`", excerpt(other))
            } else {
                continue;
            };
            return Err(BadData::StrayName(excerpt(name), fault).on(line));
        }
    }
    Ok(())
}

/// A name without what people vary by accident. Single letters keep their case, as in `a` and `A`.
fn plain_spelling(name: &str) -> Cow<'_, str> {
    let bare = name
        .trim_start_matches(['#', '%', ' ', '0'])
        .trim_end_matches(['.', ',', ';']);
    match bare.len() < 2
        || bare
            .bytes()
            .all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())
    {
        true => bare.into(),
        false => bare.nfkc().flat_map(char::to_lowercase).collect(),
    }
}
