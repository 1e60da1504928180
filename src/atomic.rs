//! Writes files so that readers and crashes see the old contents or the new, never a part.

use crate::fault::{Fault, Faulty};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::NamedTempFile;

/// As many links as Linux follows before it calls them a loop.
const MOST_LINKS: usize = 40;

/// A draft is named `.stroop-RANDOM.HOST.draft`.
const DRAFT_PREFIX: &str = ".stroop-";
const DRAFT_SUFFIX: &str = ".draft";
/// No write takes this long, even by the clock of another machine.
const LONGEST_WRITE: Duration = Duration::from_secs(24 * 3600);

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
    draft(&destination(path))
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

/// Replaces `path` with `contents`: write beside it, sync, rename.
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
        let path = destination(path);
        let mut file = draft(&path)?;
        file.as_file_mut().write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    publish().map_err(|cause| WriteError {
        path: path.into(),
        cause,
        fault: Fault::Failed,
    })
}

fn draft(path: &Path) -> io::Result<NamedTempFile> {
    if path.is_dir() || path.as_os_str().as_bytes().ends_with(b"/") {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if path.symlink_metadata().is_ok_and(|file| !file.is_file()) {
        // The rename would replace the device or pipe itself.
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let host = fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
    let suffix = format!(".{}{DRAFT_SUFFIX}", host.trim().replace('/', "-"));
    clear_abandoned_drafts(folder_of(path), &suffix);
    // `make_in` keeps the user's umask, where a temporary file would be private.
    tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .suffix(&suffix)
        .make_in(folder_of(path), create_locked)
}

/// The lock shows that the writer is alive. Where the file system has no locks, nobody gets one.
fn create_locked(draft: &Path) -> io::Result<File> {
    let file = File::create_new(draft)?;
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !draft.exists() {
        // Another process took it for abandoned before it was locked. This error draws a new name.
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

/// Removes the drafts of writers that were killed. Some cluster file systems keep each machine's
/// locks apart, so a free lock counts only for this machine's drafts, which end in `own_suffix`.
fn clear_abandoned_drafts(folder: &Path, own_suffix: &str) {
    let clear = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        (name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX)).then_some(())?;
        let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        let is_old = metadata.modified().ok()?.elapsed().unwrap_or_default() > LONGEST_WRITE;
        let file = File::options().write(true).open(entry.path()).ok()?;
        let is_abandoned = is_old || name.ends_with(own_suffix) && file.try_lock().is_ok();
        is_abandoned.then(|| fs::remove_file(entry.path()))
    };
    // What cannot be cleared is no reason to fail a write.
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        clear(entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::SystemTime;

    #[test]
    fn only_abandoned_drafts_are_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("figure.png");
        let plant = |name: &str, age| {
            let path = folder.path().join(name);
            let file = File::create(&path).unwrap();
            file.set_modified(SystemTime::now() - age).unwrap();
            path
        };
        let live = draft(&target).unwrap();
        let name = live.path().file_name().unwrap().to_string_lossy();
        let killed = plant(&name.replacen('-', "-0", 1), Duration::ZERO);
        let remote = plant(".stroop-abcdef.other-node.draft", Duration::ZERO);
        let old = plant(".stroop-ghijkl.other-node.draft", 2 * LONGEST_WRITE);
        let users = plant(".stroop-config", 2 * LONGEST_WRITE);
        write(&target, b"new").unwrap();
        assert!(live.path().exists() && remote.exists() && users.exists());
        assert!(!killed.exists() && !old.exists());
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
