//! Styles with one set of nodes: networks as whole graphs, and interference graphs.

use crate::draw::{ALL, DISJOINT, Drawn, Names, Random, Weights, draw};
use crate::lists::{list, networkx, snap};
use crate::matrices::{Side, matrix};
use crate::table::{Kind, Style, Table};
use crate::tool::{Tool::*, joined};

pub const STYLES: &[Style] = &[
    ("whole graph from NetworkX", |r| {
        let drawn = once(whole(r, ALL));
        networkx(r, drawn).map(undirected)
    }),
    ("whole graph as source and target", |r| {
        let drawn = once(whole(r, &[Weights::Binary]));
        list(Pandas, &[["source", "target", "weight"]])
            .write(r, drawn)
            .map(undirected)
    }),
    ("whole graph as a matrix", |r| {
        let drawn = whole(r, ALL);
        adjacency(r, drawn).map(undirected)
    }),
    ("graph from NetworkX", |r| {
        let drawn = once(graph(r, NODES)?);
        Some(networkx(r, drawn)?.refused(Kind::Graph))
    }),
    ("graph as a list", |r| {
        let drawn = graph(r, NODES)?;
        let drawn = if r.chance(0.7) { once(drawn) } else { drawn };
        let headings = r.pick(&[
            &[][..],
            &[],
            &[["source", "target", "weight"], ["node1", "node2", "weight"]],
        ]);
        Some(
            list(joined(r), headings)
                .write(r, drawn)?
                .refused(Kind::Graph),
        )
    }),
    ("graph from SNAP", |r| {
        let drawn = once(graph(r, &[Names::FromZero, Names::FromOne])?);
        Some(snap(r, drawn, "Undirected")?.refused(Kind::Graph))
    }),
    ("graph as a matrix", |r| {
        let drawn = graph(r, NODES)?;
        Some(adjacency(r, drawn)?.refused(Kind::Graph))
    }),
];

const NODES: &[Names] = &[Names::Words, Names::Series, Names::FromZero, Names::FromOne];

fn undirected(table: Table) -> Table {
    let flags = table
        .flags
        .replace("edges", "undirected")
        .replace("matrix", "undirected");
    Table {
        kind: Kind::WholeGraph,
        flags,
        is_plain: false,
        ..table
    }
}

fn adjacency(random: &mut Random, drawn: Drawn) -> Option<Table> {
    let (tool, side) = random.pick(&[
        (Pandas, Side::Named),
        (RCsv, Side::Named),
        (Savetxt, Side::Bare),
        (Joined(','), Side::Bare),
    ]);
    matrix(tool, side, side).write(random, drawn)
}

/// Keeps each edge only from its earlier end, as NetworkX lists it.
fn once(mut drawn: Drawn) -> Drawn {
    for (at, row) in drawn.rows.iter_mut().enumerate() {
        row[..at].fill(0.0);
    }
    drawn
}

/// The adjacency matrix of a network's inputs and outputs together.
fn whole(random: &mut Random, weights: &[Weights]) -> Drawn {
    let drawn = draw(random, DISJOINT, weights);
    let height = drawn.inputs.len();
    let names = [&drawn.inputs[..], &drawn.outputs].concat();
    let mut order: Vec<_> = (0..names.len()).collect();
    if random.chance(0.7) {
        random.0.shuffle(&mut order);
    }
    let weight = |a: usize, b: usize| match (a.min(b), a.max(b)) {
        (input, output) if input < height && output >= height => drawn.rows[input][output - height],
        _ => 0.0,
    };
    let rows = order
        .iter()
        .map(|&a| order.iter().map(|&b| weight(a, b)).collect())
        .collect();
    let names: Vec<_> = order.iter().map(|&at| names[at].clone()).collect();
    Drawn {
        names: drawn.names,
        inputs: names.clone(),
        outputs: names,
        rows,
    }
}

/// A graph with up to two loops. It has a triangle, because a graph with two sides may be the same
/// text as a network, and no lone vertex, because a list could not show one. Its loops do not
/// even out its rows, because that is the text of a uniform network.
fn graph(random: &mut Random, names: &[Names]) -> Option<Drawn> {
    let mut drawn = draw(random, names, &[Weights::Binary]);
    let count = Some(drawn.inputs.len()).filter(|&count| count >= 4)?;
    let mut order: Vec<_> = (0..count).collect();
    random.0.shuffle(&mut order);
    let mut edges: Vec<_> = (1..count)
        .map(|at| (order[at], order[random.0.below(at)]))
        .collect();
    edges.extend([(order[2], order[0]), (order[2], order[1])]);
    edges.extend(
        drawn
            .entries(false)
            .into_iter()
            .map(|(a, b, _)| (a, b))
            .filter(|(a, b)| b < a),
    );
    edges.extend(
        (0..random.between(0, 2))
            .map(|_| random.0.below(count))
            .map(|vertex| (vertex, vertex))
            .collect::<Vec<_>>(),
    );
    drawn.outputs = drawn.inputs.clone();
    drawn.rows = vec![vec![0.0; count]; count];
    for (a, b) in edges {
        (drawn.rows[a][b], drawn.rows[b][a]) = (1.0, 1.0);
    }
    let degree = |vertex: usize| drawn.rows[vertex].iter().sum::<f64>();
    let has_loop = (0..count).any(|vertex| drawn.rows[vertex][vertex] > 0.0);
    let is_regular = (0..count).all(|vertex| degree(vertex) == degree(0));
    (!(has_loop && is_regular)).then_some(drawn)
}
