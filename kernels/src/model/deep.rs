//! A deep network: layers in a row, through which every path is a task.

use crate::Network;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// A task of a deep network: its component at each level, from the input to the output.
pub type Path = Vec<u32>;

/// The layers given do not make a deep network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLayers {
    /// There are no layers, or too many.
    #[error("a deep network has 1 to {max} layers, not {0}", max = DeepNetwork::MAX_LAYERS)]
    Count(usize),
    /// The layer at this place has more or fewer inputs than the one before it has outputs.
    #[error("the inputs of layer {0}, counted from 0, are not the outputs of the one before it")]
    Mismatch(usize),
}

/// Layers of which each one's outputs are the next one's inputs. So d layers join d + 1 *levels*
/// of components. Paths are independent if, in every layer, their edges are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeepNetwork {
    layers: Vec<Network>,
    path_count: usize,
}

impl DeepNetwork {
    /// The most layers.
    pub const MAX_LAYERS: usize = 1000;

    /// Stacks `layers`, from the input to the output.
    pub fn new(layers: Vec<Network>) -> Result<DeepNetwork, BadLayers> {
        let is_mismatch = |pair: &[Network]| pair[0].outputs().len() != pair[1].inputs().len();
        if !(1..=DeepNetwork::MAX_LAYERS).contains(&layers.len()) {
            return Err(BadLayers::Count(layers.len()));
        } else if let Some(place) = layers.windows(2).position(is_mismatch) {
            return Err(BadLayers::Mismatch(place + 1));
        }
        let sum = |counts: &mut dyn Iterator<Item = usize>| counts.fold(0, usize::saturating_add);
        let mut arriving = vec![1; layers[0].inputs().len()];
        for layer in &layers {
            let paths = |row: &[u32]| sum(&mut row.iter().map(|&from| arriving[from as usize]));
            arriving = layer.outputs().rows().map(paths).collect();
        }
        let path_count = sum(&mut arriving.into_iter());
        Ok(DeepNetwork { layers, path_count })
    }

    /// From the input to the output.
    pub fn layers(&self) -> &[Network] {
        &self.layers
    }

    /// The number of paths, or `usize::MAX` if there are more.
    pub fn path_count(&self) -> usize {
        self.path_count
    }

    /// The number of components at each level.
    pub fn widths(&self) -> impl Iterator<Item = usize> + Clone {
        let later = self.layers.iter().map(|layer| layer.outputs().len());
        std::iter::once(self.layers[0].inputs().len()).chain(later)
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.layers.iter().map(Network::task_count).sum()
    }

    /// The neighbours of a component at the level after its own, or else at the one before.
    #[inline]
    pub(crate) fn neighbours(&self, level: usize, component: u32, is_onward: bool) -> &[u32] {
        let side = match is_onward {
            true => self.layers.get(level).map(Network::inputs),
            false => self.layers.get(level.wrapping_sub(1)).map(Network::outputs),
        };
        side.map_or(&[], |side| side.neighbours(component as usize))
    }

    /// For each level, whether each component lies on a path. No other can ever be active.
    fn on_paths(&self) -> Vec<Vec<bool>> {
        let mut live = Vec::from_iter(self.widths().map(|width| vec![true; width]));
        let depth = self.layers.len();
        let forward = (1..=depth).map(|level| (level, level - 1));
        for (level, other) in forward.chain((0..depth).rev().map(|level| (level, level + 1))) {
            for component in 0..live[level].len() {
                let row = self.neighbours(level, component as u32, other > level);
                live[level][component] &= row.iter().any(|&next| live[other][next as usize]);
            }
        }
        live
    }

    /// Every path, in increasing order. Check [`DeepNetwork::path_count`] first.
    pub fn paths(&self) -> impl Iterator<Item = Path> {
        let live = self.on_paths();
        let inputs = (0..live[0].len() as u32).filter(|&input| live[0][input as usize]);
        let mut waiting = Vec::from_iter(inputs.rev().map(|input| (0, input)));
        let mut path = vec![0; live.len()];
        std::iter::from_fn(move || {
            loop {
                let (level, component) = waiting.pop()?;
                path[level] = component;
                let Some(live) = live.get(level + 1) else {
                    return Some(path.clone());
                };
                let onward = self.neighbours(level, component, true).iter().rev();
                let onward = onward.filter(|&&next| live[next as usize]);
                waiting.extend(onward.map(|&next| (level + 1, next)));
            }
        })
    }

    /// The connected pieces among the components that lie on paths, smallest first. Each comes with
    /// the numbers that its components have in the whole, by level.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Cow<'_, DeepNetwork>, Vec<Vec<u32>>)> {
        let live = self.on_paths();
        let (mut unreached, mut groups) = (live.clone(), Vec::new());
        for first in 0..live[0].len() {
            let mut members = Vec::new();
            let mut reach = |level: usize, component: u32, members: &mut Vec<_>| {
                if std::mem::take(&mut unreached[level][component as usize]) {
                    members.push((level, component));
                }
            };
            reach(0, first as u32, &mut members);
            let mut visited = 0;
            while let Some(&(level, component)) = members.get(visited) {
                visited += 1;
                for other in [level + 1, level.wrapping_sub(1)] {
                    for &next in self.neighbours(level, component, other == level + 1) {
                        reach(other, next, &mut members);
                    }
                }
            }
            groups.extend(Some(members).filter(|members| !members.is_empty()));
        }
        groups.sort_by_key(Vec::len);
        let mut places = Vec::from_iter(self.widths().map(|width| vec![0; width]));
        groups.into_iter().map(move |mut members| {
            members.sort_unstable();
            let mut names = vec![Vec::new(); live.len()];
            for (level, component) in members {
                places[level][component as usize] = names[level].len() as u32;
                names[level].push(component);
            }
            if names.iter().map(Vec::len).eq(self.widths()) {
                return (Cow::Borrowed(self), names);
            }
            let layer = |level: usize| {
                let (live, places) = (&live[level + 1], &places[level + 1]);
                let rows = names[level].iter().map(|&component| {
                    let row = self.neighbours(level, component, true).iter();
                    let row = row.filter(|&&next| live[next as usize]);
                    row.map(|&next| places[next as usize])
                });
                Network::from_rows(names[level + 1].len(), rows).expect("it is part of a layer")
            };
            let piece = DeepNetwork::new((0..self.layers.len()).map(layer).collect());
            (Cow::Owned(piece.expect("its levels are shared")), names)
        })
    }
}
