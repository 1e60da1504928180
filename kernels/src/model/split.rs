//! The connected pieces of a network, whose capacities add up.

use crate::{Network, Task};
use std::borrow::Cow;

/// For each side, which components remain.
pub(crate) type Remaining = [Vec<bool>; 2];

/// The number in the whole network of each component of a piece, by side.
#[derive(Default)]
pub(crate) struct Names([Vec<u32>; 2]);

impl Names {
    /// Some of the piece's tasks, as the whole network numbers them.
    pub fn in_whole(&self, mut tasks: Vec<Task>) -> Vec<Task> {
        for task in &mut tasks {
            task.input = self.0[0][task.input as usize];
            task.output = self.0[1][task.output as usize];
        }
        tasks
    }
}

/// The connected pieces of `network`, smallest first. Each comes with its tasks, in its own order,
/// as the whole network numbers them.
pub fn connected_pieces(network: &Network) -> impl Iterator<Item = (Cow<'_, Network>, Vec<Task>)> {
    let used =
        (network.sides().each_ref()).map(|side| side.rows().map(|row| !row.is_empty()).collect());
    pieces(network, used).map(|(piece, names)| {
        let tasks = names.in_whole(piece.tasks().collect());
        (piece, tasks)
    })
}

/// The pieces among the `remaining` components, smallest first.
pub(crate) fn pieces(
    network: &Network,
    mut remaining: Remaining,
) -> impl Iterator<Item = (Cow<'_, Network>, Names)> {
    let mut unreached = remaining
        .iter()
        .flatten()
        .filter(|&&remains| remains)
        .count();
    let kept_outputs = remaining[1].clone();
    let mut groups = Vec::new();
    for first in 0..network.inputs().len() {
        if std::mem::take(&mut remaining[0][first]) {
            groups.push(reach(network, first, &mut remaining, &mut unreached));
        }
    }
    groups.sort_by_key(|members| members[0].len() + members[1].len());

    let mut places = Vec::new();
    groups.into_iter().map(move |mut members| {
        let sides = network.sides();
        if (0..2).all(|side| members[side].len() == sides[side].len()) {
            members.iter_mut().for_each(|members| {
                members
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(member, index)| *member = index)
            });
            return (Cow::Borrowed(network), Names(members));
        }
        members
            .iter_mut()
            .for_each(|members| members.sort_unstable());
        places.resize(sides[1].len(), 0);
        members[1]
            .iter()
            .zip(0..)
            .for_each(|(&output, place)| places[output as usize] = place);
        let rows = members[0].iter().map(|&input| {
            let row = sides[0]
                .neighbours(input as usize)
                .iter()
                .map(|&output| output as usize);
            row.filter(|&output| kept_outputs[output])
                .map(|output| places[output])
        });
        let piece =
            Network::from_rows(members[1].len(), rows).expect("its components were counted");
        (Cow::Owned(piece), Names(members))
    })
}

/// The components connected to the input `first`, which it takes out of `remaining`.
fn reach(
    network: &Network,
    first: usize,
    remaining: &mut Remaining,
    unreached: &mut usize,
) -> [Vec<u32>; 2] {
    let mut members = [vec![first as u32], Vec::new()];
    *unreached -= 1;
    let mut visited = [0, 0];
    // A dense network is all reached after a few rows.
    while let Some(side) =
        (0..2).find(|&side| visited[side] < members[side].len() && *unreached > 0)
    {
        let component = members[side][visited[side]];
        visited[side] += 1;
        for &other in network.sides()[side].neighbours(component as usize) {
            if std::mem::take(&mut remaining[1 - side][other as usize]) {
                members[1 - side].push(other);
                *unreached -= 1;
            }
        }
    }
    members
}
