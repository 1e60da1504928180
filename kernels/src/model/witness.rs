//! Checks of witnesses, which share nothing with the searches that find them.

use crate::{DeepNetwork, Graph, Network, Path, Task};

/// Why a witness is not an independent set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw<Member: std::fmt::Debug> {
    /// It names something that the network or graph does not have.
    #[error("{0:?} does not exist")]
    Absent(Member),
    /// Two of its members interfere, or are the same.
    #[error("{0:?} and {1:?} interfere")]
    Interfering(Member, Member),
}

/// Checks that `tasks` belong to the network and can all be performed at once.
pub fn check_tasks(network: &Network, tasks: &[Task]) -> Result<(), Flaw<Task>> {
    let mut input_using = vec![None; network.outputs().len()];
    for &task in tasks {
        if !network.feeds(task.input, task.output) {
            return Err(Flaw::Absent(task));
        }
        if let Some(input) = input_using[task.output as usize].replace(task.input) {
            return Err(Flaw::Interfering(Task { input, ..task }, task));
        }
    }
    for &task in tasks {
        for &output in network.inputs().neighbours(task.input as usize) {
            if let Some(input) = input_using[output as usize].filter(|_| output != task.output) {
                return Err(Flaw::Interfering(task, Task { input, output }));
            }
        }
    }
    Ok(())
}

/// Checks that `paths` lead through the network, and that in each layer their edges are independent.
pub fn check_paths(network: &DeepNetwork, paths: &[Path]) -> Result<(), Flaw<Task>> {
    for (level, layer) in network.layers().iter().enumerate() {
        let edge = |path: &Path| Task {
            input: path[level],
            output: path[level + 1],
        };
        check_tasks(layer, &Vec::from_iter(paths.iter().map(edge)))?;
    }
    Ok(())
}

/// Checks that `vertices` belong to the graph, are distinct, and that no edge joins two of them.
pub fn check_vertices(graph: &Graph, vertices: &[usize]) -> Result<(), Flaw<usize>> {
    let mut member = vec![false; graph.vertex_count()];
    for &vertex in vertices {
        let slot = member.get_mut(vertex).ok_or(Flaw::Absent(vertex))?;
        if std::mem::replace(slot, true) {
            return Err(Flaw::Interfering(vertex, vertex));
        }
        if let Some(other) = graph
            .neighbours(vertex)
            .iter_ones()
            .find(|&other| member[other])
        {
            return Err(Flaw::Interfering(other, vertex));
        }
    }
    Ok(())
}
