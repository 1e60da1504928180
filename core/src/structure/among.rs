//! Some of a network's tasks, among which alone it may choose. All its pathways still interfere.

use super::{Finder, NoSuchTask, Structure};
use crate::data::{Format, Hints};
use crate::fault::{Fault, Faulty};
use stroop_kernels::Path;

/// Distinct tasks in increasing order, each with its reward.
#[derive(Clone, Debug, PartialEq)]
pub struct Among(pub(crate) Vec<(Path, f64)>);

/// A list does not name tasks of the network.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum BadAmong {
    #[error(transparent)]
    Task(#[from] NoSuchTask),
    #[error("without labels, a matrix of tasks has the network's own shape, which is {0} × {1}")]
    Shape(usize, usize),
    #[error(
        "this could be a matrix or a list of tasks; put `input,output` above a list, or give a matrix labels"
    )]
    Ambiguous,
    #[error("a reward is a finite number")]
    Reward,
    /// The list could not be read. The message names it.
    #[error("{0}")]
    Unreadable(String),
}

impl Faulty for BadAmong {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

impl Among {
    /// The tasks of `structure` with these labels and rewards. If it was read with a threshold, it
    /// `may_lack` some, which are then left out.
    pub fn named(
        structure: &Structure,
        tasks: impl IntoIterator<Item = (Vec<impl AsRef<str>>, f64)>,
        may_lack: bool,
    ) -> Result<Among, BadAmong> {
        let (finder, mut found) = (Finder::new(structure), Vec::new());
        for (labels, reward) in tasks {
            match finder.task(finder.components(&labels)?) {
                _ if !reward.is_finite() => return Err(BadAmong::Reward),
                Err(_) if may_lack => {}
                task => found.push((task?, reward)),
            }
        }
        // As in any list, a repeated task counts once.
        found.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        found.dedup_by(|next, kept| next.0 == kept.0);
        Ok(Among(found))
    }

    /// The tasks of `list`, by their labels where it has them and otherwise by position.
    fn listed(structure: &Structure, list: &Structure, may_lack: bool) -> Result<Among, BadAmong> {
        let (own, mut levels) = (structure.levels(), list.levels());
        for (level, own_level) in levels
            .iter_mut()
            .zip(&own)
            .filter(|(level, _)| !level.0.is_given())
        {
            if level.1 != own_level.1 || !own_level.0.has_order() {
                return Err(BadAmong::Shape(own[0].1, own[own.len() - 1].1));
            }
            *level = *own_level;
        }
        let weight = |at: usize| match list {
            Structure::Network(labelled) => labelled.weights.as_ref().map_or(1.0, |all| all[at]),
            Structure::Deep(deep) => deep.listed().map_or(1.0, |all| all[at].1),
            Structure::Undirected(_) | Structure::Graph(_) => 1.0,
        };
        let tasks = list.tasks(usize::MAX).unwrap_or_default();
        let named = tasks.iter().enumerate().map(|(at, task)| {
            let labels = task
                .iter()
                .zip(&levels)
                .map(|(&at, level)| level.0.name(at as usize));
            (Vec::from_iter(labels), weight(at))
        });
        Among::named(structure, named, may_lack)
    }

    /// The tasks in some data, which `read` reads with given hints. The `hints` of `structure` say
    /// only whether it has a threshold, and whether rewards are wanted. So where the data could be a
    /// list or a matrix, the reading that names tasks of `structure` is taken.
    pub fn read(
        structure: &Structure,
        hints: &Hints,
        read: impl Fn(&Hints) -> Result<Structure, String>,
    ) -> Result<Among, BadAmong> {
        let reading = |format, header| {
            let own = Hints {
                format,
                header,
                threshold: Some(0.0),
                has_rewards: hints.has_rewards,
                ..Hints::default()
            };
            read(&own).map_err(BadAmong::Unreadable)
        };
        let tasks = |list: Result<Structure, _>| {
            Among::listed(structure, &list?, hints.threshold.is_some())
        };
        let could_be_pairs =
            |list: &Structure| matches!(list.levels()[..], [_, (labels, 2)] if !labels.is_given());
        let first = match reading(None, None) {
            Ok(list) if !could_be_pairs(&list) => return tasks(Ok(list)),
            first => tasks(first),
        };
        let list =
            reading(Some(Format::Edges), None).or_else(|_| reading(Some(Format::Edges), Some(0)));
        match (
            [list, reading(Some(Format::Matrix), None)].map(tasks),
            first,
        ) {
            ([Ok(list), Ok(matrix)], _) if list != matrix => Err(BadAmong::Ambiguous),
            (_, Ok(only)) | ([Ok(only), _] | [_, Ok(only)], _) => Ok(only),
            ([Err(fault @ BadAmong::Task(_)), _], _) | (_, Err(fault)) => Err(fault),
        }
    }

    /// Whether any task has a reward other than 1.
    pub fn has_rewards(&self) -> bool {
        self.0.iter().any(|&(_, reward)| reward != 1.0)
    }

    /// Those that `structure` still has, after a threshold.
    pub(crate) fn within(&self, structure: &Structure) -> Among {
        Among(
            self.0
                .iter()
                .filter(|(task, _)| structure.has(task))
                .cloned()
                .collect(),
        )
    }
}
