//! A lock on a file that needs no `flock`, and that outlives no crash for long.
//!
//! The lock is a folder, `NAME.lock`, made with `mkdir`. Its holder writes the new file inside
//! it, and renames that into place. Breaking the lock removes this draft. A holder that was only
//! slow therefore cannot publish over its successor's work: its rename fails, and it starts again.
//! So a lock that is broken by mistake costs time, and never data.
//!
//! NFS replaces an open file in two steps, and turns an open file that is removed into a `.nfs*`
//! file. So a draft is open only while it is being written.

use super::folder_of;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

const DRAFT: &str = "draft-";
const HEARTBEAT: Duration = Duration::from_secs(1);
/// A holder whose draft has not changed for this long, by the waiter's own clock, is taken for dead.
const EXPIRY: Duration = Duration::from_secs(10);
/// A live holder makes its draft at once.
const EXPIRY_WITHOUT_DRAFT: Duration = Duration::from_millis(300);
const POLL: Duration = Duration::from_millis(10);

/// The right to replace one file. Dropping it releases the lock.
pub(crate) struct Lock {
    target: PathBuf,
    folder: PathBuf,
    draft_path: PathBuf,
    heartbeat: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Lock {
    /// Waits for the lock on `target`.
    pub fn acquire(target: &Path) -> io::Result<Lock> {
        let mut folder = target.as_os_str().to_owned();
        folder.push(".lock");
        let folder = PathBuf::from(folder);
        let mut watched = (Vec::new(), Instant::now());
        loop {
            let attempt = match fs::create_dir(&folder) {
                Ok(()) => Lock::claim(target, &folder),
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                    match break_if_expired(&folder, &mut watched) {
                        Ok(true) => Lock::claim(target, &folder),
                        other => other.map(|_| None),
                    }
                }
                Err(cause) => return Err(cause),
            };
            match attempt {
                Ok(Some(lock)) => return Ok(lock),
                Err(cause) if !has_vanished(&cause) => return Err(cause),
                _ => std::thread::sleep(POLL),
            }
        }
    }

    /// The folder may have been broken and made again since our `mkdir`, so the lock is ours only
    /// if our draft is alone in it.
    fn claim(target: &Path, folder: &Path) -> io::Result<Option<Lock>> {
        let prefix = format!("{}{}-", machine_prefix(), std::process::id());
        let made = tempfile::Builder::new()
            .prefix(&prefix)
            .make_in(folder, |path| File::create_new(path))
            .inspect_err(|_| drop(fs::remove_dir(folder)));
        let mut lock = Lock {
            target: target.into(),
            folder: folder.into(),
            draft_path: made?.keep()?.1,
            heartbeat: None,
        };
        let ((alive, stopped), path) = (mpsc::channel(), lock.draft_path.clone());
        let thread = std::thread::Builder::new().spawn(move || {
            while stopped.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                // Without a beat the lock may be broken, which is safe.
                let _ = File::open(&path).and_then(|draft| draft.set_modified(SystemTime::now()));
            }
        })?;
        lock.heartbeat = Some((alive, thread));
        Ok((drafts(folder)?.len() == 1).then_some(lock))
    }

    /// Replaces the file with `contents`. Returns false if the lock was broken meanwhile, and
    /// nothing was published.
    pub fn publish(mut self, contents: &[u8]) -> io::Result<bool> {
        let mut write_and_rename = || {
            let mut draft = File::options().write(true).open(&self.draft_path)?;
            if let Ok(old) = fs::metadata(&self.target) {
                // Some file systems have no permissions to keep.
                let _ = draft.set_permissions(old.permissions());
            }
            draft.write_all(contents)?;
            draft.sync_all()?;
            drop(draft);
            self.stop_heartbeat();
            fs::rename(&self.draft_path, &self.target)
        };
        match write_and_rename() {
            Err(cause) if has_vanished(&cause) => return Ok(false),
            other => other?,
        }
        // This makes the rename outlast a power cut, on file systems that can sync a folder.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(true)
    }

    fn stop_heartbeat(&mut self) {
        if let Some((alive, thread)) = self.heartbeat.take() {
            drop(alive);
            let _ = thread.join();
        }
    }
}

impl Drop for Lock {
    /// Neither call can harm a successor: the draft's name is ours, and its folder is not empty.
    fn drop(&mut self) {
        self.stop_heartbeat();
        let _ = fs::remove_file(&self.draft_path);
        let _ = fs::remove_dir(&self.folder);
    }
}

fn has_vanished(cause: &io::Error) -> bool {
    matches!(
        cause.kind(),
        ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle
    )
}

/// The drafts in a lock's folder, with the time of each one's last beat.
type Drafts = Vec<(String, SystemTime)>;

fn drafts(folder: &Path) -> io::Result<Drafts> {
    let mut drafts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(DRAFT) {
            // Opening it makes NFS look past its cache.
            drafts.push((name.into(), File::open(&path)?.metadata()?.modified()?));
        }
    }
    Ok(drafts)
}

/// Returns whether the folder is free but stays, because it holds some other file.
fn break_if_expired(folder: &Path, (seen, since): &mut (Drafts, Instant)) -> io::Result<bool> {
    let drafts = drafts(folder).map_err(|cause| in_the_way(folder, cause))?;
    if drafts != *seen {
        (*seen, *since) = (drafts, Instant::now());
    }
    let expiry = if seen.is_empty() {
        EXPIRY_WITHOUT_DRAFT
    } else {
        EXPIRY
    };
    let holder_is_dead = !seen.is_empty() && seen.iter().all(|(name, _)| is_dead_here(name));
    if !holder_is_dead && since.elapsed() < expiry {
        return Ok(false);
    }
    tracing::debug!("removing the abandoned lock {}", folder.display());
    for (name, _) in seen.iter() {
        fs::remove_file(folder.join(name))?;
    }
    *since = Instant::now();
    Ok(fs::remove_dir(folder).is_err() && self::drafts(folder)?.is_empty())
}

/// Removes the locks and drafts that killed runs left in `folder`, for the files that pass `is_ours`.
/// A run that has nothing to save, or that saves another of those files, would never meet them.
pub(crate) fn clear_abandoned(folder: &Path, is_ours: impl Fn(&Path) -> bool) {
    let is_our_lock = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ending == "lock") && is_ours(&path.with_extension(""))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for folder in entries.map(|entry| entry.path()).filter(is_our_lock) {
        // Whatever cannot be removed now does no harm, and a later run tries again.
        for (name, beat) in drafts(&folder).unwrap_or_default() {
            if is_dead_here(&name) || beat.elapsed().is_ok_and(|silence| silence > EXPIRY) {
                let _ = fs::remove_file(folder.join(name));
            }
        }
        let _ = fs::remove_dir(folder);
    }
}

fn in_the_way(folder: &Path, cause: io::Error) -> io::Error {
    io::Error::new(
        cause.kind(),
        format!("{} is in the way of its lock: {cause}", folder.display()),
    )
}

/// How the drafts of this machine's processes begin. It is new at each boot.
fn machine_prefix() -> String {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    format!("{DRAFT}{}-", boot.trim())
}

/// Whether a draft's process ran on this machine and is gone, so that there is no need to wait.
fn is_dead_here(draft: &str) -> bool {
    let process = draft
        .strip_prefix(&machine_prefix())
        .and_then(|rest| rest.split('-').next());
    let exists = |process| Path::new("/proc").join(process).exists();
    process.is_some_and(|process| exists("self") && !exists(process))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_holder_whose_lock_was_broken_cannot_publish() {
        let scratch = tempfile::tempdir().unwrap();
        let target = scratch.path().join("out.h5");
        let slow = Lock::acquire(&target).unwrap();
        let long_ago = Instant::now() - EXPIRY;
        break_if_expired(&slow.folder, &mut (drafts(&slow.folder).unwrap(), long_ago)).unwrap();
        let successor = Lock::acquire(&target).unwrap();
        assert!(slow.publish(b"stale").is_ok_and(|published| !published));
        assert!(successor.publish(b"fresh").unwrap());
        assert_eq!(fs::read(&target).unwrap(), b"fresh");
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 1);
    }

    #[test]
    fn writers_take_turns() {
        let scratch = tempfile::tempdir().unwrap();
        let target = scratch.path().join("counter");
        let increment = || loop {
            let lock = Lock::acquire(&target).unwrap();
            let mut tally = fs::read(&target).unwrap_or_default();
            tally.push(b'|');
            if lock.publish(&tally).unwrap() {
                break;
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| (0..10).for_each(|_| increment()));
            }
        });
        assert_eq!(fs::read(&target).unwrap().len(), 40);
    }

    #[test]
    fn other_files_in_the_folder_neither_block_the_lock_nor_are_removed() {
        let scratch = tempfile::tempdir().unwrap();
        let left = scratch.path().join("out.h5.lock/.nfs000000000123");
        fs::create_dir(left.parent().unwrap()).unwrap();
        fs::write(&left, "open on another client").unwrap();
        let lock = Lock::acquire(&scratch.path().join("out.h5")).unwrap();
        assert!(lock.publish(b"fresh").unwrap() && left.exists());
    }
}
