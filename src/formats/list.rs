//! The layouts of a text edge list: under a header that names its columns, or as two ends and
//! perhaps a weight, with or without a line above them.

use super::Hints;
use super::cell::{self, integer, is_binary, is_text};
use super::error::{Flaw, Problem};
use super::grid::{are_words, counts_up};
use super::rows::Row;
use super::text::Text;
use std::borrow::Cow;
use stroop_core::data::{EdgeList, Ends, excerpt, is_total};
use stroop_core::labels::plain_integer;
use unicode_normalization::UnicodeNormalization;

/// What a column holds, going by its heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Input,
    Output,
    /// An end of an edge in a graph, which need not have inputs and outputs.
    From,
    To,
    Weight,
    Name,
}

/// What the first word of a heading says: `Stimulus dimension` is a heading, but `input 3` is not.
pub(super) fn heading(cell: &str) -> Option<Heading> {
    let mut words = cell.split(|c: char| !c.is_alphabetic());
    let word = words.find(|word| !word.is_empty())?.to_lowercase();
    match word.strip_suffix('s').unwrap_or(&word) {
        _ if cell.contains(char::is_numeric) => None,
        "input" | "in" | "stimulu" | "stimuli" | "stim" => Some(Heading::Input),
        "output" | "out" | "response" | "resp" => Some(Heading::Output),
        "from" | "source" | "src" => Some(Heading::From),
        "to" | "target" | "dst" => Some(Heading::To),
        "weight" | "value" | "count" | "freq" | "strength" => Some(Heading::Weight),
        "task" | "name" | "id" | "index" => Some(Heading::Name),
        _ => None,
    }
}

/// Where an edge list's ends and weights stand.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    /// The rows of the sample that are above the first edge.
    pub skipped: usize,
    ends: [usize; 2],
    weight: Option<usize>,
    /// What a header that names the columns says of the ends.
    named: Option<Ends>,
}

impl Columns {
    /// The layout under a header such as `input,output`, if there is one. Whatever stands above it
    /// is a title, unless it shares a name with the lines below.
    pub fn named(text: &Text) -> Option<Columns> {
        let find = |row: &Row, wanted: &[Heading]| {
            let is_wanted =
                |&at: &usize| heading(row.cell(at)).is_some_and(|is| wanted.contains(&is));
            (0..row.cells.len()).filter(is_wanted).collect::<Vec<_>>()
        };
        let ends_of = |row: &Row| {
            let inputs = find(row, &[Heading::Input, Heading::From]);
            match (&inputs[..], &find(row, &[Heading::Output, Heading::To])[..]) {
                (&[input], &[output]) => Some([input, output]),
                _ => None,
            }
        };
        let mut top = text.sample.iter().take(8).enumerate();
        let (at, ends) = top.find_map(|(at, row)| Some((at, ends_of(row)?)))?;
        let (above, header, below) = (&text.sample[..at], &text.sample[at], &text.sample[at + 1..]);
        // R leaves out the heading of its row numbers.
        let shift = usize::from(header.cells.len() + 1 == text.width && !below.is_empty());
        let is_like_header = |row: &Row| {
            let mut cells = ends
                .iter()
                .map(|&end| [row.cell(end + shift), header.cell(end)]);
            row.cells != header.cells && cells.any(|[a, b]| heading(a) == heading(b))
        };
        let is_edge =
            |row: &Row| !row.is_marked && row.fits(text.width) && !row.text.contains(", ");
        if below.iter().any(is_like_header) || above.iter().any(is_edge) {
            return None;
        }
        let weights = find(header, &[Heading::Weight]);
        let is_plain = |&&at: &&usize| header.cell(at).eq_ignore_ascii_case("weight");
        let is_sided = heading(header.cell(ends[0])) == Some(Heading::Input);
        Some(Columns {
            skipped: at + 1,
            ends: ends.map(|end| end + shift),
            weight: weights
                .iter()
                .find(is_plain)
                .or(weights.first())
                .map(|at| at + shift),
            named: Some(if is_sided {
                Ends::InputOutput
            } else {
                Ends::Nodes
            }),
        })
    }

    /// Each layout without such a header that fits the whole text, with its edges.
    pub fn unnamed(text: &Text, hints: &Hints) -> Vec<Result<(Columns, EdgeList), Flaw>> {
        let (first, below) = (&text.sample[0], &text.sample[1..]);
        let column = |at| below.iter().map(move |row: &Row| row.cell(at));
        // A data frame starts with a column of row numbers, which has no heading.
        let is_indexed = text.width > 2
            && (first.cell(0).is_empty()
                || first.cells.len() + 1 == text.width
                    && first.cells.iter().all(|cell| is_text(cell)))
            && column(0).all(|cell| integer(cell).is_some());
        let start = usize::from(is_indexed);
        let read = |skipped| {
            let weight = (text.width > start + 2).then_some(start + 2);
            let columns = Columns {
                skipped,
                ends: [start, start + 1],
                weight,
                named: None,
            };
            columns.read(text, hints).map(|list| (columns, list))
        };
        if let Some(has_header) = hints.header {
            return vec![read(usize::from(has_header))];
        } else if text.width > start + 3 || below.is_empty() {
            return vec![read(0)];
        }
        // A line of another kind than all below it is no edge.
        let is_words = first.filled().iter().all(|cell| is_text(cell));
        let is_other = |at| column(at).all(|cell| is_text(cell) != is_words && !cell.is_empty());
        let is_counting =
            !text.is_split_at_blanks() && first.cell(0) == "0" && counts_up(first.filled());
        if is_indexed
            || is_words && first.fits(text.width) && (0..text.width).any(is_other)
            || is_counting && is_other(0) && is_other(1)
        {
            return vec![read(1)];
        }
        let whole = read(0);
        let is_header = match &whole {
            Ok((_, list)) if is_words => text.width == 2 && starts_apart(list),
            Ok((_, list)) if is_counting => {
                // A list of only 0 and 1 takes `--format edges`, which must be enough to settle it.
                !list.edges().skip(1).any(|ends| ends == [0, 1])
                    && !list.names().iter().all(|name| is_binary(name))
            }
            Ok((_, list)) => gives_sizes(first, list, 1),
            Err(_) => read(1).is_ok_and(|(_, list)| gives_sizes(first, &list, 0)),
        };
        [whole]
            .into_iter()
            .chain(is_header.then(|| read(1)))
            .collect()
    }

    pub fn read(&self, text: &Text, hints: &Hints) -> Result<EdgeList, Flaw> {
        let header = self.named.map(|_| &text.sample[self.skipped - 1]);
        let has_attributes = header.is_none() && text.typical.cell(2).starts_with('{');
        let unnamed = if has_attributes {
            Ends::NetworkX
        } else {
            Ends::Unknown
        };
        let mut list = EdgeList::new(self.named.unwrap_or(unnamed));
        let width = header.map_or(self.weight.unwrap_or(self.ends[1]) + 1, |header| {
            text.width.max(header.filled().len())
        });
        let is_index = |at| {
            at == 0
                && counts_up(&Vec::from_iter(
                    text.sample[self.skipped..].iter().map(|row| row.cell(0)),
                ))
        };
        let others = (0..width).filter(|&at| !self.ends.contains(&at) && self.weight != Some(at));
        let others: Vec<_> = others
            .filter(|&at| {
                header.is_some()
                    && !is_index(at)
                    && (at > 0 || !text.sample[self.skipped - 1].cell(0).is_empty())
            })
            .collect();
        let (decimal_commas, mut lines) = (text.has_decimal_commas(), Vec::new());
        text.walk(self.skipped, |row| {
            // Joined files repeat their header.
            if header.is_some_and(|header| header.cells == row.cells) {
                return Ok(());
            }
            let [first, second] = self.ends.map(|end| row.cell(end));
            if first.is_empty() || second.is_empty() {
                return Err((None, Problem::MissingEnd));
            } else if row.cells.len() > width && !row.fits(width) {
                return Err((None, match text.typical.fits(width) {
                    true => row.ragged(&text.typical, width),
                    false => Problem::Expected("an input, an output and at most a weight; put quotes around names that hold spaces, and give other columns a header `input,output,...`"),
                }));
            }
            if let Some((header, &at)) = header.zip(others.iter().find(|&&at| says_no(row.cell(at)))) {
                let shift = width.saturating_sub(header.cells.len()).min(at);
                return Err((Some(at), Problem::WeightOrNot(excerpt(header.cell(at - shift)))));
            }
            let weight = self.weight.map_or(Ok(1.0), |at| weight(row.cell(at), decimal_commas).map_err(|problem| (Some(at), problem)))?;
            list.add(&name(first), &name(second), weight).map_err(|cause| (None, cause.into()))?;
            lines.resize(list.names().len(), row.line);
            Ok(())
        })?;
        if hints.format.is_none() {
            check_names(&list, &lines)?;
        }
        Ok(list)
    }
}

/// Whether a table without a header that names its columns can only be an edge list, or cannot be one.
pub(super) fn is_list(text: &Text) -> Option<bool> {
    let rows = &text.sample[usize::from(text.sample.len() > 1)..];
    let column = |at| rows.iter().map(move |row: &Row| row.cell(at));
    let ends = text
        .sample
        .iter()
        .filter(|row| row.fits(text.width))
        .flat_map(|row| [row.cell(0), row.cell(1)]);
    let numbers = ends.filter(|cell| cell::number(cell).is_some_and(|number| !number.is_nan()));
    let is_whole =
        |cell: &str| integer(cell).is_some() || cell.bytes().all(|byte| byte.is_ascii_digit());
    let has_attributes = text
        .typical
        .cells
        .iter()
        .skip(2)
        .any(|cell| cell.starts_with('{'));
    let has_corner = text.sample[0].cell(0).is_empty();
    match text.width {
        _ if has_attributes => Some(true),
        2 | 3 if are_words(column(1)) && !has_corner => Some(true),
        2 if has_corner => Some(false),
        _ if has_corner || are_words(column(1)) => None,
        _ if !numbers.clone().all(is_whole) => Some(false),
        2 if !numbers.clone().all(is_binary) => Some(true),
        // Whole numbers beside decimals are of another kind, as ends are beside weights.
        3 if !numbers.clone().all(is_binary)
            && numbers.clone().all(|cell| plain_integer(cell).is_some())
            && column(2).all(|cell| cell.contains(['.', ',', 'e'])) =>
        {
            Some(true)
        }
        1..=3 => None,
        // R's header is one cell short, above row numbers.
        4 if text.sample[0].cells.len() == 3 && is_text(text.sample[0].cell(0)) => None,
        _ => Some(false),
    }
}

/// MATLAB and NumPy write the number 7 as `7.0000000e+00`.
#[inline]
fn name(cell: &str) -> Cow<'_, str> {
    match cell.bytes().any(|byte| matches!(byte, b'.' | b'+' | b'"')) {
        true => integer(cell).map_or_else(|| cell::label(cell), |number| number.to_string().into()),
        false => cell.into(),
    }
}

/// The weight in a cell, or in NetworkX's `{'weight': 2}`.
#[inline]
fn weight(cell: &str, decimal_commas: bool) -> Result<f64, Problem> {
    let number = match cell
        .strip_prefix('{')
        .map(|inside| inside.split_once("'weight':"))
    {
        _ if cell.is_empty() => return Err(Problem::MissingWeight),
        None => cell,
        Some(None) => "1",
        // NumPy's scalars print as `np.float64(0.5)`.
        Some(Some((_, rest))) => {
            let value = rest.split([',', ')', '}']).next().unwrap_or(rest);
            value.rsplit('(').next().unwrap_or(value).trim()
        }
    };
    match cell::value(number, decimal_commas) {
        Ok(weight) if weight.is_finite() => Ok(weight),
        Err(problem @ Problem::DecimalOrThousands(_)) => Err(problem),
        _ => Err(Problem::NotWeight(excerpt(cell))),
    }
}

fn says_no(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("no") || cell::number(cell) == Some(0.0)
}

/// Whether the first edge has names that are on no other line, and are not of a series with them.
fn starts_apart(list: &EdgeList) -> bool {
    let ends = |ends: [u32; 2]| ends.map(|node| list.names()[node as usize].as_str());
    let mut edges = list.edges().map(ends);
    let Some([a, b]) = edges.next() else {
        return false;
    };
    // Among single letters, only a pair such as `x,y` stands out.
    if list.names().iter().all(|name| name.len() == 1) && a.as_bytes()[0] + 1 != b.as_bytes()[0] {
        return false;
    }
    let is_akin = |first, later| first == later || cell::are_of_a_series(first, later);
    edges.all(|[c, d]| !is_akin(a, c) && !is_akin(b, d) && a != d && b != c)
}

/// Whether a line could count the nodes, or the inputs and outputs, and the edges of those in the
/// list after the first `skipped`.
fn gives_sizes(row: &Row, list: &EdgeList, skipped: usize) -> bool {
    let Some(sizes) = row
        .filled()
        .iter()
        .map(|cell| plain_integer(cell))
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let edges = list.edges().skip(skipped);
    let count = edges.len() as u64;
    let is_within = |node: u32, size| {
        plain_integer(&list.names()[node as usize]).is_some_and(|number| number <= size)
    };
    let bounds = |sizes: [u64; 2]| {
        edges
            .clone()
            .all(|[a, b]| is_within(a, sizes[0]) && is_within(b, sizes[1]))
    };
    // The line itself may have brought two names.
    let has_room = |nodes| nodes + 2 * skipped as u64 >= list.names().len() as u64 && nodes > 1;
    count > 1
        && match sizes[..] {
            [size] => size == count || bounds([size; 2]),
            [first, second] => second == count && has_room(first) || bounds([first, second]),
            [inputs, outputs, tasks] => tasks == count && bounds([inputs, outputs]),
            _ => false,
        }
}

/// A slip in a name would make a new component in silence. `lines` has each name's first line.
fn check_names(list: &EdgeList, lines: &[usize]) -> Result<(), Flaw> {
    if list
        .names()
        .iter()
        .all(|name| plain_integer(name).is_some())
    {
        return Ok(());
    }
    for side in 0..2 {
        let mut is_seen = vec![false; lines.len()];
        let nodes = list.edges().map(|ends| ends[side] as usize);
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
            } else if 2 * numbers >= names.len() && !name.bytes().all(|byte| byte.is_ascii_digit())
            {
                "a slip among numbers".into()
            } else if has_variants && let Some(other) = spellings.insert(plain_spelling(name), name)
            {
                format!("another spelling of `{}`", excerpt(other))
            } else {
                continue;
            };
            return Err(Problem::StrayName(excerpt(name), fault).on(line));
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
