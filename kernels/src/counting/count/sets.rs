//! Lists independent sets one at a time.

use crate::Graph;
use crate::support::bits::ones;

/// Visits every independent set of 1 to `max_size` vertices once, with its members in increasing order.
pub fn independent_sets(graph: &Graph, max_size: usize, mut visit: impl FnMut(&[usize])) {
    fn extend(
        graph: &Graph,
        open: &[usize],
        room: usize,
        set: &mut Vec<usize>,
        visit: &mut dyn FnMut(&[usize]),
    ) {
        for (place, &vertex) in open.iter().enumerate() {
            set.push(vertex);
            visit(set);
            if room > 1 {
                let apart = open[place + 1..]
                    .iter()
                    .filter(|&&other| !graph.has_edge(vertex, other));
                extend(
                    graph,
                    &apart.copied().collect::<Vec<_>>(),
                    room - 1,
                    set,
                    visit,
                );
            }
            set.pop();
        }
    }
    if max_size > 0 {
        let all: Vec<usize> = (0..graph.vertex_count()).collect();
        extend(graph, &all, max_size, &mut Vec::new(), &mut visit);
    }
}

/// A node of the search for maximal sets.
#[derive(Clone, Default)]
struct Choice {
    /// Vertices that may still join the set.
    open: Vec<u64>,
    /// Vertices that could join it, but whose sets are already listed.
    spent: Vec<u64>,
    /// Open vertices that are yet to be tried here.
    untried: Vec<usize>,
}

impl Choice {
    /// A maximal set holds the pivot or one of its neighbours; the best pivot has the fewest open.
    fn choose_pivot(&mut self, graph: &Graph) {
        let open_near = |vertex: usize| {
            graph
                .words(vertex)
                .iter()
                .zip(&self.open)
                .map(|(near, open)| near & open)
        };
        let is_open = |vertex: usize| self.open[vertex / 64] >> (vertex % 64) & 1 == 1;
        let mut best = None;
        for vertex in ones(self.spent.iter().copied()).chain(ones(self.open.iter().copied())) {
            let branches =
                open_near(vertex).map(u64::count_ones).sum::<u32>() + u32::from(is_open(vertex));
            if best.is_none_or(|(fewest, _)| branches < fewest) {
                best = Some((branches, vertex));
            }
            if branches <= 1 {
                break;
            }
        }
        self.untried.clear();
        if let Some((_, pivot)) = best {
            self.untried
                .extend(ones(open_near(pivot)).chain(is_open(pivot).then_some(pivot)));
            self.untried.reverse();
        }
    }
}

/// Visits every independent set that no vertex can be added to, with its members in increasing
/// order, until `visit` fails. Memory does not grow with the number of sets.
///
/// This is Bron and Kerbosch's search with Tomita's pivot, on the complement.
pub fn maximal_sets<E>(
    graph: &Graph,
    mut visit: impl FnMut(&[usize]) -> Result<(), E>,
) -> Result<(), E> {
    let count = graph.vertex_count();
    if count == 0 {
        return visit(&[]);
    }
    let all = |word: usize| crate::mask::Mask::<1>::below(count - 64 * word).0[0];
    let words = count.div_ceil(64);
    let mut path = vec![Choice {
        open: (0..words).map(all).collect(),
        spent: vec![0; words],
        untried: Vec::new(),
    }];
    path[0].choose_pivot(graph);
    let (mut set, mut sorted) = (Vec::new(), Vec::new());
    loop {
        let depth = set.len();
        let Some(vertex) = path[depth].untried.pop() else {
            if set.pop().is_none() {
                return Ok(());
            }
            continue;
        };
        if path.len() == depth + 1 {
            path.push(path[depth].clone());
        }
        let [here, next] = path
            .get_disjoint_mut([depth, depth + 1])
            .expect("both exist");
        here.open[vertex / 64] &= !(1 << (vertex % 64));
        for (word, near) in graph.words(vertex).iter().enumerate() {
            (next.open[word], next.spent[word]) =
                (here.open[word] & !near, here.spent[word] & !near);
        }
        here.spent[vertex / 64] |= 1 << (vertex % 64);
        set.push(vertex);
        next.choose_pivot(graph);
        if next.open.iter().chain(&next.spent).all(|&word| word == 0) {
            sorted.clone_from(&set);
            sorted.sort_unstable();
            visit(&sorted)?;
        }
    }
}
