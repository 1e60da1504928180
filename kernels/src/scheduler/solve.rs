//! The capacity of a network or a graph: trim it, split it, and give each piece its engines.

use super::bounds::{Bounds, Total};
use super::engine::{Bracket, Kind};
use super::piece::Piece;
use super::queue::bound_all;
use super::rounds::Schedule;
use super::run::Run;
use crate::engines::elimination::Elimination;
use crate::engines::partition::Partition;
use crate::engines::reduction::{Reduction, Shrinker, trim};
use crate::engines::search::{ExactSearch, GENERAL_PRICE, Search, SmallTwoMask};
use crate::engines::{general, local, upper};
use crate::model::{split, subgraph};
use crate::{EngineName, Graph, Monitor, Network, Settings, Solution, Task, UpperMethod, witness};

/// Bounds the capacity of `network`, on the current rayon pool.
///
/// ```
/// use stroop_kernels::{Monitor, Network, Settings, solve};
///
/// // Colour and word each drive speech and pointing; a tone drives a foot pedal.
/// let network = Network::from_rows(3, [vec![0, 1], vec![0, 1], vec![2]]).unwrap();
/// let solution = solve(&network, &Settings::default(), &Monitor::default());
/// assert!(solution.is_exact());
/// assert_eq!(solution.lower(), 2);
/// ```
pub fn solve(network: &Network, settings: &Settings, monitor: &Monitor) -> Solution<Task> {
    let solution = bound_network(network, &mut Run::new(settings, settings.unit(), monitor));
    witness::check_tasks(network, &solution.witness)
        .expect("the searches take only independent tasks");
    solution
}

/// Bounds the size of the largest independent set of `graph`, on the current rayon pool.
///
/// ```
/// use stroop_kernels::{Monitor, Graph, Settings, solve_graph};
///
/// let mut pentagon = Graph::new(5)?;
/// (0..5).for_each(|vertex| pentagon.add_edge(vertex, (vertex + 1) % 5));
/// let solution = solve_graph(&pentagon, &Settings::default(), &Monitor::default());
/// assert_eq!((solution.lower(), solution.upper), (2, 2));
/// # Ok::<(), stroop_kernels::GraphTooLarge>(())
/// ```
pub fn solve_graph(graph: &Graph, settings: &Settings, monitor: &Monitor) -> Solution<usize> {
    let settings = &Settings {
        kernel: crate::Kernel::Graph,
        ..*settings
    };
    let run = &mut Run::new(settings, GENERAL_PRICE, monitor);
    let may_shrink = settings.allows(EngineName::Reduction);
    let shrunk = may_shrink.then(|| Shrinker::shrink_graph(graph, monitor));
    let shrunk = shrunk.flatten();
    let left = shrunk.as_ref().map_or(graph, |shrunk| &shrunk.graph);
    let (mut groups, mut unbuilt) = (subgraph::sorted_pieces(left).into_iter(), 0);
    let next = |run: &mut Run| {
        groups.find_map(|members| {
            let size = members.len();
            let piece = Piece::of_graph(left, members, run);
            unbuilt += if piece.is_none() { size } else { 0 };
            Some(schedule_graph(piece?, Role::Whole, run))
        })
    };
    let mut total = Total::new(Vec::new());
    let wanted = bound_all(next, run, |bounds| total.add_graph(&bounds));
    total.add(Vec::new(), unbuilt, UpperMethod::Counting);
    if let Some(shrunk) = &shrunk {
        total.witness = shrunk.lift.apply(total.witness);
        total.upper += shrunk.lift.gain();
    }
    let solution = solution(total, wanted, run);
    witness::check_vertices(graph, &solution.witness)
        .expect("the searches take only independent vertices");
    solution
}

pub(super) fn bound_network(network: &Network, run: &mut Run) -> Solution<Task> {
    let (taken, remaining) = trim::trim(network);
    let (mut pieces, mut total) = (split::pieces(network, remaining), Total::new(taken));
    let next = |run: &mut Run| {
        let (network, names) = pieces.next()?;
        Some(schedule_network(Piece::of_network(network, names), run))
    };
    // A forecast supposes that each long search is refuted, which they cannot always all be.
    let is_forecast = run.skipped.is_some();
    let wanted = bound_all(next, run, |bounds| {
        let witness = bounds.piece.tasks_in_whole(bounds.witness);
        let least = if is_forecast { witness.len() } else { 0 };
        total.add(witness, bounds.upper.max(least), bounds.method);
    });
    solution(total, wanted, run)
}

fn solution<Member: Ord>(
    mut total: Total<Member>,
    nodes_wanted: Option<u64>,
    run: &Run,
) -> Solution<Member> {
    total.witness.sort_unstable();
    assert!(
        total.witness.len() <= total.upper,
        "a proved bound is below a checked witness"
    );
    Solution {
        witness: total.witness,
        upper: total.upper,
        upper_method: total.method,
        nodes: run.nodes(),
        budget_needed: nodes_wanted.map(|nodes| run.budget_for(nodes)),
        cancelled: run.monitor.is_cancelled(),
    }
}

/// A connected network with the bounds that take linear time, and its engines.
fn schedule_network<'a>(piece: Piece<'a>, run: &mut Run) -> Schedule<'a, Bounds<'a>> {
    let mut schedule = Schedule::new(Bounds::new(piece));
    let (piece, bounds) = (schedule.bounds.piece.clone(), &mut schedule.bounds);
    let network = piece.network().expect("the piece is a network");
    if let Some(tasks) = trim::solve_cycle(network) {
        bounds.settle(tasks, UpperMethod::Formula);
        return schedule;
    }
    bounds.prove_upper(upper::quick(network), UpperMethod::Counting);
    let local = local::LocalSearch::start(bounds, Role::Whole, run);
    if !bounds.is_settled() {
        let searches = Search::OF_NETWORKS.map(|search| ExactSearch::new(search, bounds));
        let small = SmallTwoMask::new(bounds);
        schedule.add(Some(Reduction::new(&piece, run)), run);
        schedule.add(Some(upper::Thorough::default()), run);
        schedule.add(Some(local), run);
        schedule.add(small, run);
        (searches.into_iter()).for_each(|search| schedule.add(search, run));
        schedule.add(Some(Elimination::default()), run);
    }
    schedule
}

/// What a graph is to the solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A piece of the problem itself.
    Whole,
    /// A piece of this kind that reduction left of a network.
    Remainder(Kind),
    /// One part of a partition.
    Part,
}

/// A graph with its greedy bounds, and its engines.
pub(super) fn schedule_graph(
    piece: Piece<'static>,
    role: Role,
    run: &Run,
) -> Schedule<'static, Bounds<'static>> {
    let mut schedule = Schedule::new(Bounds::new(piece));
    let bounds = &mut schedule.bounds;
    let cover = general::cover(bounds.piece.graph());
    bounds.prove_upper(cover, UpperMethod::CliqueCover);
    let local = local::LocalSearch::start(bounds, role, run);
    bounds.kind = match role {
        Role::Remainder(kind) => kind,
        _ if cover < 2 * bounds.witness.len() => Kind::Sparse,
        _ => Kind::Dense,
    };
    if !bounds.is_settled() {
        let searches = Search::OF_GRAPHS.map(|search| ExactSearch::new(search, bounds));
        let partition = (role != Role::Part).then(|| Partition::new(bounds.piece.graph()));
        schedule.add(Some(local), run);
        schedule.add(Some(Elimination::default()), run);
        (searches.into_iter()).for_each(|search| schedule.add(search, run));
        schedule.add(partition.flatten(), run);
    }
    schedule
}
