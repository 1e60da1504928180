//! The two text formats whose first line starts with `%` and says what follows: Matrix Market and
//! KONECT. Each is a line of numbers per entry, which is less code than fitting a crate's types.

use super::array::{EITHER, Sink, with_sum};
use super::dimacs::lines;
use super::error::{Flaw, Problem};
use stroop_core::data::{EdgeList, Ends};
use stroop_kernels::Graph;

/// The words of the first line, after its `%` signs.
fn banner(text: &str) -> Vec<String> {
    let words = text
        .trim_start()
        .strip_prefix('%')
        .and_then(|text| text.split(['\n', '\r']).next());
    let words = words
        .unwrap_or_default()
        .trim_start_matches('%')
        .split_whitespace();
    words.take(6).map(str::to_lowercase).collect()
}

/// The numbered lines that are not blank or comments.
fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

/// A line's numbers, and how many there are, if they are at most four and finite.
fn numbers(line: &str) -> Option<([f64; 4], usize)> {
    let (mut numbers, mut count) = ([0.0; 4], 0);
    for word in line.split_ascii_whitespace() {
        *numbers.get_mut(count)? = word.parse().ok().filter(|x: &f64| x.is_finite())?;
        count += 1;
    }
    Some((numbers, count))
}

fn whole(number: f64) -> Option<usize> {
    (number >= 0.0 && number as usize as f64 == number).then_some(number as usize)
}

pub(super) fn is_market(text: &str) -> bool {
    banner(text)
        .first()
        .is_some_and(|word| word == "matrixmarket")
}

/// Reads a Matrix Market file, sparse (`coordinate`) or full (`array`).
pub(super) fn read(text: &str, sink: &mut dyn Sink) -> Result<(), Flaw> {
    let banner = banner(text);
    let is_pattern = banner.get(3).is_some_and(|word| word == "pattern");
    with_sum(is_pattern.then_some(EITHER), sink, |sink| {
        read_entries(text, &banner, sink)
    })
}

fn read_entries(text: &str, banner: &[String], sink: &mut dyn Sink) -> Result<(), Flaw> {
    let word = |at: usize| banner.get(at).map_or("", String::as_str);
    let mirror = match word(4) {
        "general" | "" => 0.0,
        "skew-symmetric" => -1.0,
        _ => 1.0,
    };
    let is_sparse = match [word(1), word(2), word(3), word(4)] {
        [_, _, "complex", _] => return Err(Problem::NotReal("complex numbers".into()).into()),
        [
            "matrix",
            storage @ ("coordinate" | "array"),
            _,
            "" | "general" | "symmetric" | "skew-symmetric" | "hermitian",
        ] => storage == "coordinate",
        _ => {
            return Err(Problem::Expected(
                "a line such as `%%MatrixMarket matrix coordinate real general`",
            )
            .on(1));
        }
    };
    let mut entries = entries(text);
    let (line, sizes) = entries.next().ok_or(Problem::Empty)?;
    let sizes = numbers(sizes).filter(|&(_, count)| count == 2 + usize::from(is_sparse));
    let Some([Some(rows @ 1..), Some(columns @ 1..), Some(listed), _]) =
        sizes.map(|(sizes, _)| sizes.map(whole))
    else {
        return Err(Problem::Expected("Matrix Market's line of sizes").on(line));
    };
    if mirror != 0.0 && rows != columns {
        return Err(Problem::Expected("as many rows as columns in a symmetric matrix").on(line));
    }
    sink.shape(&[rows, columns], true)?;
    // A full matrix comes column by column, and a symmetric one from its diagonal down.
    let first_row = |column| {
        if mirror == 0.0 {
            0
        } else {
            column + usize::from(mirror < 0.0)
        }
    };
    let mut places =
        (0..columns).flat_map(|column| (first_row(column)..rows).map(move |row| (row, column)));
    let promised = if is_sparse {
        listed
    } else {
        (0..columns).map(|column| rows - first_row(column)).sum()
    };
    let mut found = 0;
    for (line, entry) in entries {
        let index = |number, kind, count| match whole(number) {
            Some(number) if (1..=count).contains(&number) => Ok(number - 1),
            Some(number) => Err(Problem::NoSuch(kind, number, count).on(line)),
            None => Err(Problem::Expected("whole numbers for the row and the column").on(line)),
        };
        found += 1;
        let (row, column, value) = match numbers(entry) {
            Some(([row, column, value, _], count))
                if is_sparse && count == 3 - usize::from(word(3) == "pattern") =>
            {
                (
                    index(row, "row", rows)?,
                    index(column, "column", columns)?,
                    if count == 3 { value } else { 1.0 },
                )
            }
            Some(([value, ..], 1)) if !is_sparse => match places.next() {
                Some((row, column)) => (row, column, value),
                None => continue,
            },
            _ => {
                return Err(Problem::Expected(
                    "an entry of finite numbers, as the first line describes it",
                )
                .on(line));
            }
        };
        sink.entry([row, column, 0], value)?;
        if row != column && mirror != 0.0 {
            sink.entry([column, row, 0], mirror * value)?;
        }
    }
    match found == promised {
        true => Ok(()),
        false => Err(Problem::Promised(promised, found, "entries").into()),
    }
}

/// What the first line of a KONECT file says of its edges, if the text is one.
pub(super) fn konect_ends(text: &str) -> Option<Ends> {
    match banner(text).iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bip", _] => Some(Ends::InputOutput),
        ["sym", _] => Some(Ends::Undirected),
        ["asym", _] => Some(Ends::Nodes),
        _ => None,
    }
}

/// The weight of an edge that KONECT lists with the value 0. Weight 0 would say that it is absent,
/// while this is below any threshold but 0, and adds nothing to a total of weights.
const NEGLIGIBLE: f64 = 1e-100;

/// A line of a KONECT file.
struct Event {
    ends: [usize; 2],
    value: f64,
    time: f64,
}

/// The weight of an edge, from its lines in order of time and the file's `kind` of weights.
fn konect_weight(kind: &str, events: &[Event]) -> f64 {
    let present = |weight| if weight == 0.0 { NEGLIGIBLE } else { weight };
    let (sum, last) = (
        events.iter().map(|event| event.value).sum(),
        events[events.len() - 1].value,
    );
    match kind {
        // +1 adds the edge, and -1 removes it.
        "dynamic" => f64::from(last > 0.0),
        // Ratings lie on a scale whose 0 means nothing, so they do not add up.
        "weighted" | "multiweighted" => present(last),
        "posweighted" | "multiposweighted" | "signed" | "multisigned" => present(sum),
        // The values count edges.
        _ => sum,
    }
}

/// The numbers of edges and of nodes at each end, if the line below the banner gives them.
fn konect_sizes(text: &str) -> Option<(usize, Option<[usize; 2]>)> {
    let (_, line) = lines(text).filter(|(_, line)| !line.is_empty()).nth(1)?;
    let (sizes, count) = numbers(line.strip_prefix('%')?)?;
    match sizes.map(whole)[..count] {
        [Some(edges)] => Some((edges, None)),
        [Some(edges), Some(nodes)] => Some((edges, Some([nodes; 2]))),
        [Some(edges), Some(firsts), Some(seconds)] => Some((edges, Some([firsts, seconds]))),
        _ => None,
    }
}

/// Reads KONECT's lines of two ends, a value and a time. If `ends` are nodes of one graph though
/// the file numbers two sides, the second side is numbered on from the first.
pub(super) fn read_konect(text: &str, ends: Ends) -> Result<EdgeList, Flaw> {
    let banner = banner(text);
    let [format, kind] = [0, 1].map(|at| banner.get(at).map_or("", String::as_str));
    let (promised, sizes) = konect_sizes(text).unwrap_or_default();
    let (sizes, nouns) = match format {
        "bip" => (sizes, ["input", "output"]),
        _ => (sizes.map(|[a, b]| [a.max(b); 2]), ["node"; 2]),
    };
    let mut events = Vec::new();
    for (line, entry) in entries(text) {
        let event = numbers(entry).filter(|&(_, count)| count > 1).and_then(
            |([a, b, value, time], count)| {
                let value = if count > 2 { value } else { 1.0 };
                Some(Event {
                    ends: [whole(a)?, whole(b)?],
                    value,
                    time,
                })
            },
        );
        let event = event.ok_or_else(|| {
            Problem::Expected("two nodes, and perhaps a weight and a time, as in KONECT").on(line)
        })?;
        for (side, &size) in sizes.iter().flatten().enumerate() {
            if !(1..=size).contains(&event.ends[side]) {
                return Err(Problem::NoSuch(nouns[side], event.ends[side], size).on(line));
            }
        }
        if kind == "dynamic" && event.value.abs() != 1.0 {
            return Err(Problem::Expected("+1 or -1 after the nodes of a `dynamic` edge").on(line));
        }
        events.push(event);
    }
    if events.len() < promised {
        return Err(Problem::Promised(promised, events.len(), "edges").into());
    }
    // Where an undirected edge may repeat, it may do so from either end.
    let is_either_way =
        format == "sym" && (matches!(kind, "positive" | "dynamic") || kind.starts_with("multi"));
    let edge = |&Event { ends: [a, b], .. }: &Event| {
        if is_either_way && b < a {
            [b, a]
        } else {
            [a, b]
        }
    };
    events.sort_by(|a, b| edge(a).cmp(&edge(b)).then(a.time.total_cmp(&b.time)));
    let offset = match (format, sizes) {
        _ if ends == Ends::InputOutput => 0,
        ("bip", Some([inputs, _])) => inputs,
        ("bip", None) => {
            let last = events.last().map_or(0, |event| event.ends[0]);
            last.saturating_add(events.iter().any(|event| event.ends[1] == 0).into())
        }
        _ => 0,
    };
    let mut list = EdgeList::new(ends);
    for repeats in events.chunk_by(|a, b| edge(a) == edge(b)) {
        let [a, b] = repeats[0].ends;
        let [a, b] = [a as u128, b as u128 + offset as u128].map(|node| node.to_string());
        list.add(&a, &b, konect_weight(kind, repeats))?;
    }
    // Nodes without edges matter only in a graph, and one too many is enough to have that refused.
    let nodes = sizes.map_or(0, |[_, seconds]| offset.saturating_add(seconds));
    for node in 1..=nodes.min(Graph::MAX_VERTICES + 1) {
        list.node(&node.to_string())?;
    }
    Ok(list)
}

#[cfg(test)]
mod tests {
    use super::*;
    use stroop_core::data::Hints;

    #[test]
    fn the_two_sides_of_a_konect_file_stay_apart_in_a_graph() {
        for (sizes, vertices) in [("% 2 2 3\n", 5), ("", 4)] {
            let text = format!("% bip unweighted\n{sizes}1 2\n2 1\n");
            let list = read_konect(&text, Ends::Undirected).unwrap();
            let graph = list.graph(&Hints::default()).unwrap().value.graph;
            assert_eq!(graph.vertex_count(), vertices);
            assert_eq!(Vec::from_iter(graph.edges()), [(0, 3), (1, 2)]);
        }
    }
}
