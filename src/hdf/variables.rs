//! Dimension scales, and the variables that lie over them.

use super::attributes::{c_string_attribute, unicodes};
use hdf5_metno::types::{OwnedDynValue, VarLenArray};
use hdf5_metno::{Dataset, Group, H5Type, ObjectReference1, Result};

/// The values in one chunk of a long column.
const BLOCK: usize = 1 << 15;

/// A dimension scale that variables can lie over.
#[derive(Clone, Copy, Debug)]
pub struct Dimension {
    reference: ObjectReference1,
    len: usize,
}

/// Adds a dimension whose coordinates are numbers.
pub fn scale<T: H5Type>(group: &Group, name: &str, coordinates: &[T]) -> Result<Dimension> {
    let builder = group.new_dataset_builder().with_data(coordinates);
    mark_as_scale(group, name, &builder.create(name)?, name)
}

/// Adds a dimension whose coordinates are names.
pub fn text_scale(group: &Group, name: &str, labels: &[impl AsRef<str>]) -> Result<Dimension> {
    scale(group, name, &unicodes(labels)?)
}

/// Adds a dimension whose coordinates count from 0, such as the rows of a table.
pub fn index_scale(group: &Group, name: &str, len: usize) -> Result<Dimension> {
    let dataset = compressed(group, name, &[len], &[BLOCK], 0u32)?;
    write_blocks(&dataset, 0..len as u32)?;
    mark_as_scale(group, name, &dataset, name)
}

fn mark_as_scale(group: &Group, name: &str, dataset: &Dataset, label: &str) -> Result<Dimension> {
    c_string_attribute(dataset, c"CLASS", "DIMENSION_SCALE")?;
    c_string_attribute(dataset, c"NAME", label)?;
    Ok(Dimension {
        reference: group.reference(name)?,
        len: dataset.size(),
    })
}

/// Adds a compressed variable of numbers. In `values`, the last dimension varies fastest.
pub fn variable<T: H5Type + Default>(
    group: &Group,
    name: &str,
    dimensions: &[&Dimension],
    values: &[T],
) -> Result<Dataset> {
    let whole: Vec<usize> = dimensions.iter().map(|dimension| dimension.len).collect();
    let dataset = chunked_variable(group, name, dimensions, &whole, T::default())?;
    dataset.write_raw(values)?;
    Ok(dataset)
}

/// Adds a compressed variable to be written piece by piece. Chunks that are never written take no
/// room, and read as `fill`.
pub fn chunked_variable<T: H5Type>(
    group: &Group,
    name: &str,
    dimensions: &[&Dimension],
    chunk: &[usize],
    fill: T,
) -> Result<Dataset> {
    let shape: Vec<usize> = dimensions.iter().map(|dimension| dimension.len).collect();
    let dataset = compressed(group, name, &shape, chunk, fill)?;
    attach(&dataset, dimensions)?;
    Ok(dataset)
}

fn attach(dataset: &Dataset, dimensions: &[&Dimension]) -> Result<()> {
    let scales: Vec<_> = (dimensions.iter())
        .map(|dimension| VarLenArray::from_slice(&[dimension.reference]))
        .collect();
    let builder = dataset.new_attr_builder().with_data(&scales);
    builder.create("DIMENSION_LIST").map(drop)
}

/// Adds a variable of bytes that only stroop reads, over a dimension `byte` that has no coordinates.
/// It has a checksum, but is not compressed: the state of a search hardly shrinks, and can be large.
pub(super) fn byte_variable(group: &Group, name: &str, bytes: &[u8]) -> Result<()> {
    let scale = compressed(group, "byte", &[bytes.len()], &[BLOCK], 0u8)?;
    let byte = mark_as_scale(group, "byte", &scale, "byte")?;
    let builder = group.new_dataset_builder().with_data(bytes);
    let dataset = builder
        .chunk(bytes.len().min(32 * BLOCK))
        .fletcher32()
        .create(name)?;
    attach(&dataset, &[&byte])
}

/// Deflate carries a checksum, so damaged values are an error in every reader.
fn compressed<T: H5Type>(
    group: &Group,
    name: &str,
    shape: &[usize],
    chunk: &[usize],
    fill: T,
) -> Result<Dataset> {
    let mut builder = group
        .new_dataset::<T>()
        .fill_value(OwnedDynValue::new(fill));
    if !shape.contains(&0) {
        let chunk: Vec<usize> = chunk.iter().zip(shape).map(|(a, b)| *a.min(b)).collect();
        builder = builder.chunk(chunk).shuffle().deflate(1);
    }
    builder.shape(shape).create(name)
}

/// Fills a one-dimensional variable, holding only one chunk's values at a time.
pub fn write_blocks<T: H5Type>(
    dataset: &Dataset,
    mut values: impl Iterator<Item = T>,
) -> Result<()> {
    let len = dataset.size();
    let step = dataset.chunk().map_or(BLOCK, |chunk| chunk[0]);
    let mut block = Vec::with_capacity(step);
    for start in (0..len).step_by(step) {
        block.clear();
        block.extend(values.by_ref().take(step));
        dataset.write_slice(&block, start..len.min(start + step))?;
    }
    Ok(())
}
