//! Writes files so that readers and crashes see the old contents or the new, never a part.

mod lock;

pub(crate) use lock::{Lock, clear_abandoned};

use crate::fault::{Fault, Faulty};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// As many links as Linux follows before it calls them a loop.
const MOST_LINKS: usize = 40;

/// A file could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    /// The file.
    pub path: PathBuf,
    /// What the system said.
    pub cause: io::Error,
    fault: Fault,
}

impl Faulty for WriteError {
    fn fault(&self) -> Fault {
        self.fault
    }
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The file that `path` leads to, which need not exist yet. Renaming over it keeps a link a link.
pub fn destination(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MOST_LINKS).last().expect("it starts at `path`")
}

/// Checks, before any work starts, that `path` could be written.
pub fn check_writable(path: &Path) -> Result<(), WriteError> {
    replaceable(path)
        .and_then(|target| tempfile::tempfile_in(folder_of(&target)))
        .map(drop)
        .map_err(|cause| WriteError {
            path: path.into(),
            cause,
            fault: Fault::Usage,
        })
}

/// Checks that none of a command's `outputs` is one of its `inputs`, under any name. An input may
/// be a file, `FILE:variable`, or `-` for standard input.
pub fn check_not_input(
    outputs: impl IntoIterator<Item: AsRef<Path>>,
    inputs: impl IntoIterator<Item: AsRef<Path>> + Clone,
) -> Result<(), WriteError> {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    let source = |input: &Path| match input.to_str() {
        Some("-") => identity("/dev/stdin".as_ref()),
        name => identity(input).or_else(|| identity(name?.rsplit_once(':')?.0.as_ref())),
    };
    for output in outputs {
        let Some(file) = identity(output.as_ref()) else {
            continue;
        };
        let mut inputs = inputs.clone().into_iter();
        if let Some(input) = inputs.find(|input| source(input.as_ref()) == Some(file)) {
            return Err(WriteError {
                path: output.as_ref().into(),
                cause: io::Error::other(format!(
                    "that would overwrite the input {}; choose another name",
                    input.as_ref().display()
                )),
                fault: Fault::Usage,
            });
        }
    }
    Ok(())
}

/// Replaces `path` with `contents`: write a draft beside it, sync, rename.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("cells.csv");
/// stroop::atomic::write(&path, b"n,p\n")?;
/// assert_eq!(std::fs::read(&path)?, b"n,p\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write(path: &Path, contents: &[u8]) -> Result<(), WriteError> {
    let publish = || {
        let target = replaceable(path)?;
        while !Lock::acquire(&target)?.publish(contents)? {}
        Ok(())
    };
    publish().map_err(|cause| WriteError {
        path: path.into(),
        cause,
        fault: Fault::Failed,
    })
}

/// The [`destination`] of `path`, if a rename may replace it.
fn replaceable(path: &Path) -> io::Result<PathBuf> {
    let path = destination(path);
    if path.is_dir() || path.as_os_str().as_bytes().ends_with(b"/") {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if path.symlink_metadata().is_ok_and(|file| !file.is_file()) {
        // The rename would replace the device or pipe itself.
        return Err(io::Error::other("it is not an ordinary file"));
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_write_clears_what_a_killed_writer_left() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("figure.png");
        fs::create_dir(folder.path().join("figure.png.lock")).unwrap();
        write(&target, b"new").unwrap();
        assert_eq!(fs::read(&target).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn an_input_is_known_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("data"), "1").unwrap();
        fs::write(path("other"), "1").unwrap();
        std::os::unix::fs::symlink("data", path("link")).unwrap();
        for (output, input) in [
            ("./data", "data"),
            ("link", "data"),
            ("data", "link:hidden"),
        ] {
            assert!(check_not_input([path(output)], [path("other"), path(input)]).is_err());
        }
        check_not_input([path("other"), path("new")], [path("data"), path("new")]).unwrap();
    }
}
