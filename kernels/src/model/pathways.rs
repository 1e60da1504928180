//! Any list of tasks in any network: some of a network's tasks, paths, or the edges of a graph.

use super::interference::join_through_links;
use crate::{Graph, GraphTooLarge, Network};

/// Tasks that each use a few linked components. Two interfere if a component of one is linked to a
/// component of the other, whether or not that link belongs to a task.
#[derive(Clone, Debug)]
pub struct Pathways {
    /// A symmetric matrix over all the components.
    links: Network,
    /// A row for each task, and a column for each component.
    uses: Network,
}

impl Pathways {
    /// These `paths` through `layers`, which must hold them.
    pub fn through<Path: AsRef<[u32]>>(
        layers: &[Network],
        paths: impl IntoIterator<Item = Path>,
    ) -> Pathways {
        let mut starts = vec![0, layers[0].inputs().len() as u32];
        for layer in layers {
            starts.push(starts[starts.len() - 1] + layer.outputs().len() as u32);
        }
        let (starts, count) = (&starts, starts[layers.len() + 1] as usize);
        let shifted = |level: usize| move |&component: &u32| starts[level] + component;
        let level_rows = |level: usize| {
            (0..(starts[level + 1] - starts[level]) as usize).map(move |component| {
                let before = level.checked_sub(1).map(|before| {
                    let row = layers[before].outputs().neighbours(component);
                    row.iter().map(shifted(before))
                });
                let after = layers.get(level).map(|layer| {
                    let row = layer.inputs().neighbours(component);
                    row.iter().map(shifted(level + 1))
                });
                before.into_iter().chain(after).flatten()
            })
        };
        let used = paths.into_iter().map(|path| {
            let places = 0..path.as_ref().len();
            places.map(move |level| starts[level] + path.as_ref()[level])
        });
        Pathways {
            links: Network::from_rows(count, (0..=layers.len()).flat_map(level_rows))
                .expect("the layers fit together"),
            uses: Network::from_rows(count, used).expect("the layers hold the paths"),
        }
    }

    /// These `tasks` among the `edges` of an undirected graph, which join different nodes below `count`.
    pub fn undirected(
        count: usize,
        edges: impl IntoIterator<Item = [u32; 2]>,
        tasks: impl IntoIterator<Item = [u32; 2]>,
    ) -> Pathways {
        let mut rows = vec![Vec::new(); count];
        for [a, b] in edges {
            rows[a as usize].push(b);
            rows[b as usize].push(a);
        }
        Pathways {
            links: Network::from_rows(count, rows).expect("the nodes were counted"),
            uses: Network::from_rows(count, tasks).expect("the nodes were counted"),
        }
    }

    /// The number of tasks.
    pub fn task_count(&self) -> usize {
        self.uses.inputs().len()
    }

    fn tasks_linked_to(&self, component: usize) -> impl Iterator<Item = &[u32]> {
        let linked = self.links.inputs().neighbours(component).iter();
        linked.map(|&other| self.uses.outputs().neighbours(other as usize))
    }

    /// The tasks that interfere with `task`, and that task itself. Each may come several times.
    pub(crate) fn interfering(&self, task: usize) -> impl Iterator<Item = &[u32]> {
        let used = self.uses.inputs().neighbours(task).iter();
        used.flat_map(|&component| self.tasks_linked_to(component as usize))
    }

    /// The interference graph, with a vertex for each task in turn.
    pub fn graph(&self) -> Result<Graph, GraphTooLarge> {
        let mut graph = Graph::new(self.task_count())?;
        let components = self.uses.outputs().rows().enumerate();
        let linked = components.map(|(component, own)| (own, self.tasks_linked_to(component)));
        join_through_links(&mut graph, linked);
        Ok(graph)
    }

    /// Whether `tasks` are distinct and independent. This follows the definition, and not the graph.
    pub fn are_independent(&self, tasks: &[usize]) -> bool {
        let used = |task| {
            self.uses
                .inputs()
                .neighbours(task)
                .iter()
                .map(move |&at| (task, at))
        };
        let mut users = foldhash::HashMap::default();
        let mut uses = tasks.iter().copied().flat_map(used);
        (uses.clone()).all(|(task, component)| users.insert(component, task).is_none())
            && uses.all(|(task, component)| {
                let mut linked = self.links.inputs().neighbours(component as usize).iter();
                linked.all(|other| users.get(other).is_none_or(|&user| user == task))
            })
    }
}
