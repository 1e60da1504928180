//! KONECT's edge lists, whose first line says what their nodes and values are.

use super::dimacs::lines;
use super::error::{Flaw, Problem};
use super::market::{banner, entries, numbers, whole};
use stroop_core::data::{EdgeList, Ends};
use stroop_kernels::Graph;

/// What the first line of a KONECT file says of its edges, if the text is one.
pub(super) fn ends(text: &str) -> Option<Ends> {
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
fn weight(kind: &str, events: &[Event]) -> f64 {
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
fn sizes(text: &str) -> Option<(usize, Option<[usize; 2]>)> {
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
pub(super) fn read(text: &str, ends: Ends) -> Result<EdgeList, Flaw> {
    let banner = banner(text);
    let [format, kind] = [0, 1].map(|at| banner.get(at).map_or("", String::as_str));
    let (promised, sizes) = self::sizes(text).unwrap_or_default();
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
        list.add(&a, &b, weight(kind, repeats))?;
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
            let list = read(&text, Ends::Undirected).unwrap();
            let graph = list.graph(&Hints::default()).unwrap().value.graph;
            assert_eq!(graph.vertex_count(), vertices);
            assert_eq!(Vec::from_iter(graph.edges()), [(0, 3), (1, 2)]);
        }
    }
}
