//! The nodes of a batch, and how they pass from the stack's bytes to planes and back.
//!
//! A node is its open components, the tasks that it needs, and its chosen components, in that order.
//! Each byte holds a *group* of eight components.
#![allow(clippy::needless_range_loop, reason = "an adaptor might not inline")]

use super::number::Number;
use super::scope::Scope;
use super::stack::Stack;
use crate::mask::Mask;
use crate::simd::{BIT_LANES, BitLanes, LaneSet, Row, compiled};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

const NEED_BITS: usize = u16::BITS as usize;
const NEED_BYTES: usize = NEED_BITS / 8;

/// One byte of every node.
type Bytes = [Row; 8];

/// The most registers that [`Bytes`] take, on any level.
const MOST_REGISTERS: usize = BIT_LANES / 32;

/// A stack of the node that has chosen nothing. Its components are all open, or none is.
pub(super) fn root(component_count: usize, is_open: bool, need: usize) -> Stack {
    let groups = component_count.div_ceil(8);
    let open = (0..groups).map(|group| match is_open {
        true => u8::MAX >> (8 * group + 8).saturating_sub(component_count),
        false => 0,
    });
    let need = u16::try_from(need).unwrap_or(u16::MAX).to_le_bytes();
    Stack::single(open.chain(need).chain(vec![0; groups]).collect())
}

/// Up to [`BIT_LANES`] nodes.
pub(super) struct Nodes {
    count: usize,
    groups: usize,
    /// For each part in turn, a plane for each bit of the open components and of the need.
    planes: Vec<Row>,
    /// The need and the chosen components. The search seldom reads these, so they stay bytes.
    bytes: Vec<Bytes>,
    /// Whether each component is open in some node.
    is_open: Vec<bool>,
    complete: LaneSet,
}

/// For each part in turn, three planes of each member: whether it is open in the child without the
/// picked member, whether it is in the child with it, and whether it is picked.
#[derive(Default)]
pub(super) struct Children(Vec<Row>);

impl Children {
    /// The three kinds of planes of one part, for `len` members. An empty plane follows each kind,
    /// and stands for the components outside the scope.
    #[inline(always)]
    pub fn planes_mut<L: BitLanes>(&mut self, part: usize, len: usize) -> [&mut [L]; 3] {
        if self.0.len() < 3 * (len + 1) {
            self.0.resize(3 * (len + 1), Row::ZERO);
        }
        let planes = &mut cast_slice_mut::<_, L>(&mut self.0)[part * 3 * (len + 1)..];
        let (without, planes) = planes.split_at_mut(len + 1);
        let (with, picked) = planes.split_at_mut(len + 1);
        [without[len], with[len], picked[len]] = [L::none(); 3];
        [&mut without[..len], &mut with[..len], &mut picked[..len]]
    }

    /// The bytes of one `kind` of planes, for the members at `places`.
    #[inline(always)]
    fn bytes<L: BitLanes>(
        &self,
        part: usize,
        len: usize,
        kind: usize,
        places: &[u32; 8],
    ) -> [L; 8] {
        let planes = &cast_slice::<_, L>(&self.0)[(3 * part + kind) * (len + 1)..][..len + 1];
        let mut group = [L::none(); 8];
        for bit in 0..8 {
            group[bit] = planes[places[bit] as usize];
        }
        L::transposed(group)
    }
}

impl Nodes {
    pub fn new(component_count: usize) -> Nodes {
        let groups = component_count.div_ceil(8);
        Nodes {
            count: 0,
            groups,
            planes: vec![Row::ZERO; 8 * groups + NEED_BITS],
            bytes: vec![[Row::ZERO; 8]; NEED_BYTES + groups],
            is_open: vec![false; 8 * groups],
            complete: LaneSet::EMPTY,
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The parts that hold a node.
    pub fn parts<L: BitLanes>(&self) -> usize {
        self.count.div_ceil(8 * L::BYTES)
    }

    pub fn is_open(&self) -> &[bool] {
        &self.is_open
    }

    /// The nodes that need no more tasks.
    pub fn complete(&self) -> LaneSet {
        self.complete
    }

    /// The planes of one part: its open components, and then the bits of its need.
    #[inline(always)]
    pub fn planes<L: BitLanes>(&self, part: usize) -> &[L] {
        &cast_slice(&self.planes)[part * self.planes.len()..][..self.planes.len()]
    }

    /// The low bits of the need of one part.
    #[inline(always)]
    pub fn needs<L: BitLanes, const BITS: usize>(&self, part: usize) -> Number<L, BITS> {
        Number(*(self.planes(part)[8 * self.groups..].first_chunk()).expect("a need has 16 bits"))
    }

    fn byte(&self, row: usize, lane: usize) -> u8 {
        cast_slice(&self.bytes[row])[lane]
    }

    pub fn need(&self, lane: usize) -> usize {
        u16::from_le_bytes([0, 1].map(|row| self.byte(row, lane))).into()
    }

    /// The components that one node has chosen.
    pub fn chosen_by(&self, lane: usize) -> impl Iterator<Item = usize> {
        (0..self.groups).step_by(8).flat_map(move |first| {
            let groups = (first..self.groups.min(first + 8)).rev();
            let bytes = groups.map(|group| u64::from(self.byte(NEED_BYTES + group, lane)));
            let word = Mask([bytes.fold(0, |word, byte| word << 8 | byte)]);
            word.into_iter().map(move |bit| 8 * first + bit)
        })
    }

    /// The planes of one group of chosen components.
    #[inline(always)]
    pub fn chosen<L: BitLanes>(&self, part: usize, group: usize) -> [L; 8] {
        L::transposed(registers(&self.bytes[NEED_BYTES + group], part))
    }

    /// Takes the top nodes of `stack`. The lanes above them are empty.
    pub fn pop<L: BitLanes>(&mut self, stack: &mut Stack) {
        let count = stack.len.min(BIT_LANES);
        (self.count, stack.len) = (count, stack.len - count);
        let (parts, groups, stride) = (self.parts::<L>(), self.groups, self.planes.len());
        self.is_open.fill(false);
        self.complete = LaneSet::EMPTY;
        let rows = stack.above_top(BIT_LANES);
        compiled!(L, {
            let planes = cast_slice_mut::<_, L>(&mut self.planes);
            for (index, row) in rows.enumerate() {
                let row = &mut row[..BIT_LANES];
                if count < BIT_LANES {
                    row[count..].fill(0);
                }
                for part in 0..parts {
                    let mut group = [L::none(); 8];
                    for eighth in 0..8 {
                        let bytes = &row[(8 * part + eighth) * L::BYTES..][..L::BYTES];
                        group[eighth] = bytemuck::pod_read_unaligned(bytes);
                    }
                    if let Some(row) = index.checked_sub(groups) {
                        let bytes = cast_slice_mut(&mut self.bytes[row]);
                        store(&mut bytes[8 * part..], group);
                        if row >= NEED_BYTES {
                            continue;
                        }
                    }
                    let group = L::transposed(group);
                    store(&mut planes[part * stride + 8 * index..], group);
                    if let Some(is_open) = self.is_open.get_mut(8 * index..8 * index + 8) {
                        for bit in 0..8 {
                            is_open[bit] |= group[bit].any();
                        }
                    }
                }
            }
            for part in 0..parts {
                let is_complete = L::all().except(self.needs::<L, NEED_BITS>(part).at_least(1));
                is_complete.add_to(&mut self.complete, part);
            }
        })
    }

    /// Pushes the `kept` children, node by node: first the one without the picked member.
    pub fn push<L: BitLanes>(
        &self,
        scope: &Scope,
        children: &Children,
        kept: [LaneSet; 2],
        stack: &mut Stack,
    ) {
        let (parts, groups, len) = (self.parts::<L>(), self.groups, scope.members().len());
        stack.len += compiled!(L, {
            // Where each child goes is the same in every row.
            let mut placings = [(0, L::Placing::zeroed()); MOST_REGISTERS];
            let mut pushed = 0;
            for register in 0..8 * parts {
                let (first, mask) = (register * L::BYTES, u64::MAX >> (64 - L::BYTES));
                let without = kept[0].0[first / 64] >> (first % 64) & mask;
                let with = kept[1].0[first / 64] >> (first % 64) & mask;
                placings[register] = (pushed, L::placing([without, with]));
                pushed += (without.count_ones() + with.count_ones()) as usize;
            }
            for (index, row) in stack.above_top(pushed + 2 * size_of::<Row>()).enumerate() {
                for part in 0..parts {
                    let (without, mut with): ([L; 8], [L; 8]);
                    if index < groups {
                        let places = &scope.places()[index];
                        without = children.bytes(part, len, 0, places);
                        with = children.bytes(part, len, 1, places);
                    } else if let Some(group) = index.checked_sub(groups + NEED_BYTES) {
                        without = registers(&self.bytes[index - groups], part);
                        with = children.bytes(part, len, 2, &scope.places()[group]);
                        for eighth in 0..8 {
                            with[eighth] = with[eighth] | without[eighth];
                        }
                    } else {
                        without = registers(&self.bytes[index - groups], part);
                        let need = self.needs::<L, NEED_BITS>(part).minus_bit(L::all());
                        with = L::transposed(need.0.as_chunks().0[index - groups]);
                    }
                    for (eighth, (start, placing)) in placings[8 * part..][..8].iter().enumerate() {
                        L::place([without[eighth], with[eighth]], placing, &mut row[*start..]);
                    }
                }
            }
            pushed
        });
    }
}

/// The `bytes` of the nodes of one part.
#[inline(always)]
fn registers<L: BitLanes>(bytes: &Bytes, part: usize) -> [L; 8] {
    cast_slice::<_, L>(bytes).as_chunks().0[part]
}

/// Writes eight registers to the start of `to`.
#[inline(always)]
#[allow(
    clippy::manual_memcpy,
    reason = "a copy of all eight may become a call"
)]
fn store<L: BitLanes>(to: &mut [L], registers: [L; 8]) {
    let to = &mut to[..8];
    for index in 0..8 {
        to[index] = registers[index];
    }
}
