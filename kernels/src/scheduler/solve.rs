//! The capacity of a network, a deep one or a graph: trim it, split it, and give each piece its engines.

use super::bounds::{Bounds, Total};
use super::engine::{Bracket, Kind};
use super::piece::{Members, Piece};
use super::queue::bound_all;
use super::rounds::Schedule;
use super::run::Run;
use crate::engines::elimination::Elimination;
use crate::engines::partition::Partition;
use crate::engines::reduction::{Reduction, Shrinker, trim};
use crate::engines::search::{ExactSearch, GENERAL_PRICE, Search, SmallTwoMask};
use crate::engines::{deep, general, local, upper};
use crate::model::{split, subgraph};
use crate::{
    DeepNetwork, EngineName, Graph, GraphTooLarge, Monitor, Network, Path, Pathways, Settings,
    Solution, Task, UpperMethod, witness,
};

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

/// Bounds the most independent paths of a deep `network`, on the current rayon pool.
///
/// ```
/// use stroop_kernels::{DeepNetwork, Monitor, Network, Settings, solve_deep};
///
/// // Two inputs and two outputs, with one hidden component between them.
/// let layers = [Network::from_rows(1, [[0], [0]])?, Network::from_rows(2, [[0, 1]])?];
/// let solution = solve_deep(&DeepNetwork::new(layers.into())?, &Settings::default(), &Monitor::default());
/// assert_eq!((solution.lower(), solution.upper), (1, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve_deep(network: &DeepNetwork, settings: &Settings, monitor: &Monitor) -> Solution<Path> {
    let solution = bound_deep(network, &mut Run::new(settings, settings.unit(), monitor));
    witness::check_paths(network, &solution.witness)
        .expect("the searches take only independent paths");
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
    bound_graph(graph, settings, GENERAL_PRICE, monitor)
}

/// Bounds the most of `pathways` that are independent, through their interference graph. The budget
/// is counted as for a network.
pub fn solve_pathways(
    pathways: &Pathways,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Solution<usize>, GraphTooLarge> {
    let solution = bound_graph(&pathways.graph()?, settings, settings.unit(), monitor);
    assert!(
        pathways.are_independent(&solution.witness),
        "the graph joins all that interfere"
    );
    Ok(solution)
}

/// Each node of the budget stands for `unit`.
fn bound_graph(
    graph: &Graph,
    settings: &Settings,
    unit: u64,
    monitor: &Monitor,
) -> Solution<usize> {
    let settings = &Settings {
        kernel: crate::Kernel::Graph,
        ..*settings
    };
    let run = &mut Run::new(settings, unit, monitor);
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
    let mut pieces = split::pieces(network, remaining);
    let next = |run: &mut Run| {
        let (network, names) = pieces.next()?;
        Some(schedule_network(Piece::of_network(network, names), run))
    };
    add_up(next, Piece::tasks_in_whole, Total::new(taken), run)
}

pub(super) fn bound_deep(network: &DeepNetwork, run: &mut Run) -> Solution<Path> {
    if let [only] = network.layers() {
        return bound_network(only, run).map(|task| vec![task.input, task.output]);
    }
    let mut pieces = network.pieces();
    let next = |run: &mut Run| {
        let (network, names) = pieces.next()?;
        Some(schedule_deep(Piece::of_deep(network, names), run))
    };
    add_up(next, Piece::paths_in_whole, Total::new(Vec::new()), run)
}

/// Bounds each of `pieces`, and adds it to `total`.
fn add_up<'a, Member: Ord>(
    pieces: impl FnMut(&mut Run) -> Option<Schedule<'a, Bounds<'a>>>,
    in_whole: impl Fn(&Piece<'a>, Members) -> Vec<Member>,
    mut total: Total<Member>,
    run: &mut Run,
) -> Solution<Member> {
    // A forecast supposes that each long search is refuted, which they cannot always all be.
    let is_forecast = run.skipped.is_some();
    let wanted = bound_all(pieces, run, |bounds| {
        let witness = in_whole(&bounds.piece, bounds.witness);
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
pub(super) fn schedule_network<'a>(piece: Piece<'a>, run: &mut Run) -> Schedule<'a, Bounds<'a>> {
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

/// The same for a deep network in which every component lies on a path.
fn schedule_deep<'a>(piece: Piece<'a>, run: &mut Run) -> Schedule<'a, Bounds<'a>> {
    let mut schedule = Schedule::new(Bounds::new(piece));
    let (piece, bounds) = (schedule.bounds.piece.clone(), &mut schedule.bounds);
    bounds.kind = Kind::Deep;
    for layer in piece.deep().expect("the piece is deep").layers() {
        bounds.prove_upper(upper::quick(layer), UpperMethod::Counting);
    }
    let local = local::LocalSearch::start(bounds, Role::Whole, run);
    if !bounds.is_settled() {
        let search = ExactSearch::new(Search::Deep, bounds);
        schedule.add(Some(local), run);
        schedule.add(Some(deep::Layers::default()), run);
        schedule.add(search, run);
        schedule.add(Some(Reduction::new(&piece, run)), run);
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
