//! Guards for the parts of an HDF5 file that have no checksum: the index of a variable's chunks,
//! and the heap that holds variable-length strings.

use super::variables::byte_variable;
use super::{Dataset, Group, Result};
use hdf5_metno::{h5check, sync::sync};
use hdf5_metno_sys::h5::{herr_t, hsize_t};
use hdf5_metno_sys::h5i::hid_t;
use serde::Serialize;
use serde::de::DeserializeOwned;

const COPY: &str = "checked_text";

// In every HDF5 since 1.10.2, but not in the bindings.
unsafe extern "C" {
    fn H5Dget_chunk_storage_size(
        dataset: hid_t,
        offset: *const hsize_t,
        bytes: *mut hsize_t,
    ) -> herr_t;
}

/// Checks the index of a one-dimensional variable that was written in full. A chunk that damage has
/// hidden would read as zeros, and one that it marks as uncompressed would read as noise.
pub fn check_chunks(dataset: &Dataset) -> Result<()> {
    let Some(&[step]) = dataset.chunk().as_deref() else {
        return Ok(());
    };
    let largest = 2 * (step * dataset.dtype()?.size()) as hsize_t + 1024;
    for (place, start) in (0..dataset.size() as hsize_t).step_by(step).enumerate() {
        let mut bytes = 0;
        // SAFETY: the dataset is open and has one dimension, so the offset is one number.
        sync(|| h5check(unsafe { H5Dget_chunk_storage_size(dataset.id(), &start, &mut bytes) }))?;
        let filtered = dataset
            .chunk_info(place)
            .is_some_and(|chunk| chunk.filter_mask == 0);
        if !filtered || !(1..=largest).contains(&bytes) {
            return Err(format!("part of {} is lost", dataset.name()).into());
        }
    }
    Ok(())
}

/// Keeps a checksummed copy of a file's strings, as JSON. Damage to the originals goes unnoticed,
/// or sends the library into an endless loop.
pub fn write_text_copy(root: &Group, strings: &impl Serialize) -> Result<()> {
    let json = serde_json::to_vec(strings).map_err(|cause| cause.to_string())?;
    write_bytes(root, COPY, "json", &json)
}

/// What [`write_text_copy`] kept, unless another program has rewritten the file without it.
pub fn read_text_copy<T: DeserializeOwned>(root: &Group) -> Result<Option<T>> {
    let parse =
        |json: Vec<u8>| serde_json::from_slice(&json).map_err(|cause| cause.to_string().into());
    read_bytes(root, COPY, "json")?.map(parse).transpose()
}

/// Adds a group that holds only `bytes`, with a checksum.
pub fn write_bytes(root: &Group, group: &str, name: &str, bytes: &[u8]) -> Result<()> {
    byte_variable(&root.create_group(group)?, name, bytes)
}

/// What [`write_bytes`] kept, if the file has that group.
pub fn read_bytes(root: &Group, group: &str, name: &str) -> Result<Option<Vec<u8>>> {
    if !root.member_names()?.iter().any(|member| member == group) {
        return Ok(None);
    }
    let dataset = root.group(group)?.dataset(name)?;
    // Deflate shrinks nothing further than this, so a false length costs little memory.
    if dataset.size() as u64 > 1100 * root.file()?.size() {
        return Err(format!("{} is too long", dataset.name()).into());
    }
    check_chunks(&dataset)?;
    dataset.read_raw().map(Some)
}
