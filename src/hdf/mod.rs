//! Builds HDF5 files in memory, with the dimension scales that xarray needs.
//!
//! The HDF5 library is not safe against crashes or full disks, so it never writes to a disk here.
//! It yields bytes, which are published with ordinary file calls.
//!
//! ```
//! use stroop::hdf;
//!
//! let bytes = hdf::build(|root| {
//!     hdf::attribute(root, "seed", 7u64)?;
//!     let size = hdf::scale(root, "size", &[2u32, 3])?;
//!     let group = hdf::text_scale(root, "group", &["independent", "dependent"])?;
//!     hdf::variable(root, "error", &[&size, &group], &[0.002, 0.03, 0.02, 0.08])?;
//!     Ok(())
//! })?;
//! assert!(bytes.starts_with(hdf::SIGNATURE));
//! # Ok::<(), hdf::BuildError>(())
//! ```

mod attributes;
mod integrity;
mod superblock;
mod variables;

pub use attributes::{attribute, text_attribute, texts_attribute};
pub use hdf5_metno::{Dataset, Error, Group, H5Type, Result};
pub use integrity::{check_chunks, read_bytes, read_text_copy, write_bytes, write_text_copy};
pub use variables::{
    Dimension, chunked_variable, index_scale, scale, text_scale, variable, write_blocks,
};

use crate::fault::{Fault, Faulty};
use hdf5_metno::{File, from_id, h5check, plist::FileAccess, sync::sync};
use hdf5_metno_sys::h5f::{H5F_ACC_RDONLY, H5Fget_file_image, H5Fopen};
use hdf5_metno_sys::h5p::H5Pset_file_image;
use std::ffi::CString;
use std::sync::atomic::{AtomicU64, Ordering};

/// The first bytes of an HDF5 file.
pub const SIGNATURE: &[u8] = b"\x89HDF\r\n\x1a\n";

/// The HDF5 library could not build a file.
#[derive(Debug, thiserror::Error)]
#[error("cannot build the HDF5 file: {0}")]
pub struct BuildError(#[from] Error);

impl Faulty for BuildError {
    fn fault(&self) -> Fault {
        Fault::Failed
    }
}

/// The bytes of the file whose root group `fill` fills.
pub fn build(fill: impl FnOnce(&Group) -> Result<()>) -> Result<Vec<u8>, BuildError> {
    // The 1.8 format is the oldest with checksums on its metadata, and every MATLAB reads it.
    let file = File::with_options()
        .with_fapl(|access| access.core_options(1 << 16, false).libver_v18())
        .create(unused_name())?;
    fill(&file)?;
    file.flush()?;
    Ok(image(&file)?)
}

/// Opens the file that `bytes` holds, and calls `read` on its root group.
pub fn open<T>(bytes: &[u8], read: impl FnOnce(&Group) -> Result<T>) -> Result<T> {
    let access = FileAccess::build().core_filebacked(false).finish()?;
    sync(|| {
        // SAFETY: the list is open, and the library only copies the buffer, whose length goes with it.
        h5check(unsafe {
            H5Pset_file_image(access.id(), bytes.as_ptr().cast_mut().cast(), bytes.len())
        })
    })?;
    let name = CString::new(unused_name()).expect("the name has no NUL");
    // SAFETY: the name and the list outlive the call, and `from_id` takes over the new file.
    let file: File = sync(|| unsafe {
        from_id(h5check(H5Fopen(
            name.as_ptr(),
            H5F_ACC_RDONLY,
            access.id(),
        ))?)
    })?;
    drop(access);
    read(&file)
}

/// The library tells open files apart by name, and first tries to open that name on disk.
fn unused_name() -> String {
    static USED: AtomicU64 = AtomicU64::new(0);
    format!("/dev/null/{}", USED.fetch_add(1, Ordering::Relaxed))
}

fn image(file: &File) -> Result<Vec<u8>> {
    sync(|| {
        // SAFETY: the file is open, and a null buffer asks only for the size.
        let size = h5check(unsafe { H5Fget_file_image(file.id(), std::ptr::null_mut(), 0) })?;
        let mut bytes = vec![0u8; size as usize];
        // SAFETY: the buffer has the length that is passed with it.
        h5check(unsafe { H5Fget_file_image(file.id(), bytes.as_mut_ptr().cast(), bytes.len()) })?;
        superblock::mend_checksum(&mut bytes)?;
        Ok(bytes)
    })
}
