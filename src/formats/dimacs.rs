//! Graphs in the text formats of the DIMACS and PACE challenges, and of METIS.

use super::error::{Flaw, Problem};
use stroop_core::data::{BadData, Reading, excerpt};
use stroop_kernels::Graph;

/// The numbered lines of a text.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    (1..).zip(text.split_terminator(line_end).map(str::trim_ascii))
}

/// The numbered lines that are not blank or comments.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).filter(|(_, line)| !line.is_empty() && !line.starts_with(['c', 'C', '#', '%']))
}

/// The `p` line that opens a DIMACS or a PACE graph.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    line: usize,
    /// What the text is, as in "a DIMACS graph".
    pub kind: &'static str,
    vertices: usize,
    edges: usize,
}

/// The number of the `p` line that opens a text, its problem, and the words after that.
fn problem_line(text: &str) -> Option<(usize, String, Vec<&str>)> {
    let (line, first) = statements(text).next()?;
    let mut words = first.split_ascii_whitespace();
    let (Some("p" | "P"), Some(problem)) = (words.next(), words.next()) else {
        return None;
    };
    // A row of a matrix could be labelled `p`.
    let is_word = problem.parse::<f64>().is_err();
    is_word.then(|| (line, problem.to_ascii_lowercase(), words.take(5).collect()))
}

/// What a text is, if its problem is posed on a plain graph.
fn graph_kind(problem: &str) -> Option<&'static str> {
    match problem {
        "edge" | "edges" | "col" | "clq" => Some("a DIMACS graph"),
        "td" | "tdp" | "tw" | "tww" | "vc" | "ds" | "cep" => Some("a PACE graph"),
        _ => None,
    }
}

/// The first two of two or three `sizes`.
fn two_sizes(sizes: &[&str]) -> Option<[usize; 2]> {
    match sizes {
        [a, b] | [a, b, _] => Some([a.parse().ok()?, b.parse().ok()?]),
        _ => None,
    }
}

pub(super) fn heading(text: &str) -> Option<Heading> {
    let (line, problem, sizes) = problem_line(text)?;
    let [vertices, edges] = two_sizes(&sizes)?;
    Some(Heading {
        line,
        kind: graph_kind(&problem)?,
        vertices,
        edges,
    })
}

/// The refusal of a text whose `p` line poses a problem on something other than a plain graph.
pub(super) fn foreign(text: &str) -> Option<Problem> {
    const LIST_EDGES: &str = "write the graph that you mean under a line `p edge VERTICES EDGES`";
    let (_, problem, sizes) = problem_line(text)?;
    let are_counts = !sizes.is_empty() && sizes.iter().all(|size| size.parse::<u128>().is_ok());
    let known = match &*problem {
        "hs" => Some(("a PACE hitting-set problem (`p hs`)", LIST_EDGES)),
        "htd" => Some(("a PACE hypergraph (`p htd`)", LIST_EDGES)),
        "cnf" | "wcnf" | "dnf" | "sat" => Some(("a DIMACS satisfiability formula", LIST_EDGES)),
        "sp" => Some(("a DIMACS shortest-path problem (`p sp`)", LIST_EDGES)),
        "max" | "min" => Some(("a DIMACS network-flow problem", LIST_EDGES)),
        "asn" => Some(("a DIMACS assignment problem (`p asn`)", LIST_EDGES)),
        "ocr" => Some((
            "a PACE crossing-minimisation problem (`p ocr`)",
            "keep only its edges, under a line `input output`",
        )),
        _ => None,
    };
    match known.filter(|_| are_counts) {
        Some((kind, remedy)) => Some(Problem::Foreign(kind, remedy)),
        None if graph_kind(&problem).is_some() => None,
        None => two_sizes(&sizes).map(|_| Problem::UnknownDimacs(excerpt(&problem))),
    }
}

/// Reads the lines below the heading. PACE leaves out the `e` before each edge.
pub(super) fn parse(text: &str, heading: Heading) -> Result<Reading<Graph>, Flaw> {
    let Heading {
        line,
        kind,
        vertices,
        edges: promised,
    } = heading;
    let mut graph = Graph::new(vertices).map_err(|error| Problem::Data(error.into()).on(line))?;
    let (mut listed, mut loops, mut weighted) = (0, 0, false);
    for (line, statement) in statements(text).skip(1) {
        let mut words = statement.split_ascii_whitespace().peekable();
        let malformed =
            || Problem::Expected("a line `e VERTEX VERTEX`, or just the two vertices").on(line);
        match words.next_if(|word| !word.starts_with(|c: char| c.is_ascii_digit())) {
            Some("e" | "E") | None => {}
            Some("n" | "N") => {
                weighted = true;
                continue;
            }
            // The generator's parameters, and the vertices' coordinates.
            Some("d" | "v" | "x") => continue,
            _ => return Err(malformed()),
        }
        let mut vertex = || match words.next().and_then(|word| word.parse().ok()) {
            Some(vertex) if (1..=vertices).contains(&vertex) => Ok(vertex - 1),
            Some(vertex) => Err(Problem::NoSuch("vertex", vertex, vertices).on(line)),
            None => Err(malformed()),
        };
        let (a, b) = (vertex()?, vertex()?);
        match (words.next().map(str::parse::<f64>), words.next()) {
            (None, _) => {}
            (Some(Ok(_)), None) => weighted = true,
            _ => return Err(malformed()),
        }
        graph.add_edge(a, b);
        listed += 1;
        loops += usize::from(a == b);
    }
    // Some published files count every edge once from each end.
    if listed < promised && 2 * listed != promised {
        return Err(Problem::Promised(promised, listed, "edges").into());
    }
    let repeats = listed - loops - graph.edge_count();
    let warnings = [
        (listed != promised && listed - repeats != promised)
            .then(|| format!("the `p` line promises {promised} edges, but {listed} are listed")),
        (repeats > 0).then(|| format!("repeated edges count once ({repeats} found)")),
        (loops > 0).then(|| format!("edges from a vertex to itself are ignored ({loops} found)")),
        weighted.then(|| WEIGHTS_IGNORED.into()),
    ];
    Ok(Reading {
        warnings: warnings.into_iter().flatten().collect(),
        ..Reading::new(graph, kind)
    })
}

const WEIGHTS_IGNORED: &str = "weights are ignored";

/// A METIS graph, before it is stored in a form that limits its size.
pub(super) struct Metis {
    vertices: usize,
    edges: Vec<[usize; 2]>,
    is_weighted: bool,
}

/// METIS has no signature, so a text is taken for it only if all of it fits: a line `VERTICES EDGES`,
/// then a line for each vertex that lists its neighbours, with every edge listed from both ends.
pub(super) fn metis(text: &str) -> Option<Metis> {
    let mut lines = lines(text)
        .map(|(_, line)| line)
        .filter(|line| !line.starts_with('%'));
    let numbers = |line: &str| -> Option<Vec<usize>> {
        line.split_ascii_whitespace()
            .map(|word| word.parse().ok())
            .collect()
    };
    let (vertices, count, code, weights) = match numbers(lines.find(|line| !line.is_empty())?)?[..]
    {
        [vertices, count] => (vertices, count, 0, 1),
        [vertices, count, code] => (vertices, count, code, 1),
        [vertices, count, code, weights] => (vertices, count, code, weights),
        _ => return None,
    };
    // The code's digits say whether there are vertex sizes, vertex weights and edge weights.
    let [0 | 1, 0 | 1, 0 | 1] = [code / 100, code / 10 % 10, code % 10] else {
        return None;
    };
    let skipped = (code / 100).checked_add(code / 10 % 10 * weights)?;
    let mut edges = Vec::new();
    for (vertex, line) in (1..).zip(lines).filter(|(_, line)| !line.is_empty()) {
        let numbers = numbers(line).filter(|_| vertex <= vertices)?;
        for &other in numbers.get(skipped..)?.iter().step_by(1 + code % 10) {
            (other != vertex && (1..=vertices).contains(&other)).then_some(())?;
            edges.push([vertex - 1, other - 1]);
        }
    }
    // Vertices without neighbours have empty lines, which editors drop from the end of a file.
    (edges.len() == count.checked_mul(2)? && (count > 0 || text.lines().count() > vertices))
        .then_some(())?;
    edges.sort_unstable();
    let is_mirrored = |&[a, b]: &[usize; 2]| edges.binary_search(&[b, a]).is_ok();
    let fits = vertices > 0 && edges.is_sorted_by(|a, b| a < b) && edges.iter().all(is_mirrored);
    fits.then_some(Metis {
        vertices,
        edges,
        is_weighted: code != 0,
    })
}

impl Metis {
    pub const KIND: &str = "a METIS graph";

    pub fn graph(self) -> Result<Reading<Graph>, BadData> {
        let mut graph = Graph::new(self.vertices)?;
        self.edges.iter().for_each(|&[a, b]| graph.add_edge(a, b));
        let warnings = Vec::from_iter(self.is_weighted.then(|| WEIGHTS_IGNORED.into()));
        Ok(Reading {
            warnings,
            ..Reading::new(graph, Metis::KIND)
        })
    }
}
