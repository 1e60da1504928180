//! What a heading says of its column. Only a whole heading counts, so `response_time` says nothing.

use super::rows::Row;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    /// Side 0 is the inputs and 1 the outputs, named in some `Words`.
    End(usize, Words),
    Weight,
    Hidden,
    /// The names or numbers of the rows.
    Name,
}

/// The words for a task's ends. Where a header has several, the earlier ones here are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Words {
    InputOutput,
    StimulusResponse,
    /// The ends of an edge in a graph, which need not have inputs and outputs.
    Graph,
}

pub(super) fn heading(cell: &str) -> Option<Heading> {
    let cell = Some(cell).filter(|cell| cell.len() < 40)?.to_lowercase();
    let words = cell.split(|c: char| !c.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let word = match words[..] {
        // A deep network has `hidden1`, `hidden layer 2` and so on.
        [first, ref rest @ ..] if first.trim_end_matches(char::is_numeric) == "hidden" => {
            let is_layer = |word: &&str| {
                matches!(
                    word.trim_end_matches(char::is_numeric),
                    "" | "layer" | "unit" | "id"
                )
            };
            return rest.iter().all(is_layer).then_some(Heading::Hidden);
        }
        [word] | [word, "dimension" | "dimensions"] => word,
        _ => return None,
    };
    Some(match word {
        "input" | "inputs" | "in" => Heading::End(0, Words::InputOutput),
        "output" | "outputs" | "out" => Heading::End(1, Words::InputOutput),
        "stimulus" | "stimuli" | "stim" => Heading::End(0, Words::StimulusResponse),
        "response" | "responses" | "resp" => Heading::End(1, Words::StimulusResponse),
        "source" | "sources" | "src" | "from" => Heading::End(0, Words::Graph),
        "target" | "targets" | "dst" | "to" => Heading::End(1, Words::Graph),
        "weight" | "weights" | "value" | "values" | "count" | "counts" | "freq" | "strength" => {
            Heading::Weight
        }
        "task" | "tasks" | "name" | "names" | "id" | "index" => Heading::Name,
        _ => return None,
    })
}

/// Whether a heading stands over a column that a data frame adds, as its corner.
pub(super) fn is_corner(cell: &str) -> bool {
    matches!(cell, "" | "#" | "Unnamed: 0")
}

/// The cells of a row that head the inputs and the outputs, and the later of their words.
pub(super) fn headed_ends(row: &Row) -> Option<([usize; 2], Words)> {
    let [first, second] = [0, 1].map(|side| {
        let end = |(at, cell): (usize, &&str)| match heading(cell)? {
            Heading::End(own, words) if own == side => Some((words, at)),
            _ => None,
        };
        let mut found: Vec<_> = row.cells.iter().enumerate().filter_map(end).collect();
        found.sort();
        let is_alone = found.get(1).is_none_or(|next| next.0 != found[0].0);
        found.first().copied().filter(|_| is_alone)
    });
    let (first, second) = (first?, second?);
    Some(([first.1, second.1], first.0.max(second.0)))
}
