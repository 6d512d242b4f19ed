//! Files: read up to a limit, and written whole or not at all.

use std::{
    fs::{self, File, TryLockError},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use itertools::Itertools;
use tempfile::{NamedTempFile, TempDir, TempPath};

use crate::base::{
    error::{Error, Result},
    limits,
};

/// How the names of unfinished files and folders start.
const SCRATCH: &str = ".boardcover-";

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(Error::file(path))?;
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    limits::FILE_BYTES.check(&path.display().to_string(), length)?;
    read_from(file, path)
}

/// Reads a stream to its end. Errors call it `name`.
pub(crate) fn read_from(source: impl Read, name: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limits::FILE_BYTES.most + 1).read_to_end(&mut bytes).map_err(Error::file(name))?;
    limits::FILE_BYTES.check(&name.display().to_string(), bytes.len() as u64)?;
    bytes.shrink_to_fit();
    Ok(bytes)
}

/// A file that appears under its name only when it is complete. Creating it early finds a bad path
/// before a long run.
pub(crate) struct NewFile {
    path: PathBuf,
    target: Target,
}

enum Target {
    /// A temporary file, and the real path that it will replace.
    Beside(NamedTempFile, PathBuf),
    /// A device or a pipe, which must not be replaced.
    Direct(File),
}

impl NewFile {
    pub fn create(path: &Path) -> Result<Self> {
        let target = match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => File::create(path).map(Target::Direct),
            existing => {
                let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
                let mut builder = tempfile::Builder::new();
                let folder = real.parent().unwrap_or(Path::new("."));
                remove_abandoned(&folder.join("."));
                let created =
                    builder.prefix(SCRATCH).make_in(folder, |path| File::create_new(path));
                created.and_then(|file| {
                    let _ = file.as_file().try_lock();
                    existing
                        .map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
                    Ok(Target::Beside(file, real))
                })
            }
        };
        // The temporary name would only confuse, so the error keeps its kind alone.
        let target = target.map_err(|error| Error::file(path)(error.kind().into()))?;
        Ok(Self { path: path.to_owned(), target })
    }

    pub fn save(self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.fill(|out| Ok(out.write_all(bytes.as_ref())?))
    }

    /// Lets `write` fill the file, and puts it in place if that succeeds.
    pub fn fill<T, E: From<Error>>(
        self,
        write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
    ) -> Result<T, E> {
        let file = match &self.target {
            Target::Beside(file, _) => file.as_file(),
            Target::Direct(file) => file,
        };
        let mut out = BufWriter::new(Named { file, path: &self.path });
        let written = write(&mut out)?;
        out.flush().map_err(Error::from)?;
        drop(out);
        if let Target::Beside(file, real) = self.target {
            file.as_file().sync_all().map_err(Error::file(&self.path))?;
            file.persist(real).map_err(|failure| Error::file(&self.path)(failure.error))?;
        }
        Ok(written)
    }
}

/// A file whose errors name it, however far they travel.
struct Named<'a> {
    file: &'a File,
    path: &'a Path,
}

impl Write for Named<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let named = |error: io::Error| io::Error::new(error.kind(), Error::file(self.path)(error));
        self.file.write(bytes).map_err(named)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A folder whose files appear only when they are complete. They are made in a scratch folder
/// inside it, since it may be a mount point, or in a folder that cannot be written.
pub(crate) struct NewFolder {
    target: PathBuf,
    scratch: PathBuf,
    /// Whether the folder itself is to go again if nothing is kept.
    is_new: bool,
    /// The system lets go of this when a process ends, however it ends.
    _lock: File,
}

impl NewFolder {
    const LOCK: &str = ".boardcover-lock";

    /// Refuses a path that holds anything or that another command is filling, and makes the folders
    /// above it. What a killed command has left there is removed.
    pub fn create(path: &Path) -> Result<Self> {
        let refusal = |why: &str| {
            Error::Invalid(format!("{} {why}; name a new or empty folder", path.display()))
        };
        let failure = |error: io::Error| Error::file(path)(error.kind().into());
        let require_free = || match entries(path).map(|all| all.iter().all(|it| is_scratch(it))) {
            Ok(true) => Ok(()),
            Err(_) if !path.exists() => Ok(()),
            _ => Err(refusal("exists already")),
        };
        require_free()?;
        let is_new = !path.exists();
        fs::create_dir_all(path).map_err(failure)?;
        let lock = File::create(path.join(Self::LOCK)).map_err(failure)?;
        // A file system that has no locks leaves it to `keep` to pick the winner.
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(refusal("is being written by another command"));
            }
            Err(TryLockError::Error(_)) => {}
            Ok(()) => {
                let left = entries(path).map_err(failure)?.into_iter();
                left.filter(|it| is_scratch(it)).for_each(|it| drop(fs::remove_dir_all(it)));
            }
        }
        let scratch = TempDir::with_prefix_in(SCRATCH, path).map_err(failure)?.keep();
        let this = Self { target: path.to_owned(), scratch, is_new, _lock: lock };
        require_free().map(|()| this)
    }

    /// Where the files go for now.
    pub fn path(&self) -> &Path {
        &self.scratch
    }

    /// Puts the files in place, and `last` the one that says that the folder is whole.
    pub fn keep(self, last: &str) -> Result<()> {
        let keep = || {
            for file in entries(&self.scratch)?.into_iter().sorted_by_key(|it| it.ends_with(last)) {
                let target = self.target.join(file.file_name().unwrap_or_default());
                TempPath::try_from_path(file)?.persist_noclobber(target).map_err(|it| it.error)?;
            }
            Ok(())
        };
        keep().map_err(Error::file(&self.target))
    }
}

impl Drop for NewFolder {
    fn drop(&mut self) {
        // What cannot be removed now does no harm, and goes when the folder is next filled.
        let _ = fs::remove_dir_all(&self.scratch);
        let _ = fs::remove_file(self.target.join(Self::LOCK));
        if self.is_new {
            let _ = fs::remove_dir(&self.target);
        }
    }
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map_ok(|entry| entry.path()).collect()
}

fn is_scratch(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(SCRATCH.as_bytes()))
}

/// Removes the unfinished files that killed commands have left in a folder. A command that is still
/// writing holds its file's lock, or is about to take it.
fn remove_abandoned(folder: &Path) {
    let is_abandoned = |path: &Path| -> io::Result<bool> {
        let metadata = fs::symlink_metadata(path)?;
        let is_old = metadata.modified()?.elapsed().is_ok_and(|age| age.as_secs() >= 10);
        Ok(metadata.is_file()
            && is_old
            && File::options().write(true).open(path)?.try_lock().is_ok())
    };
    for path in entries(folder).unwrap_or_default() {
        if is_scratch(&path) && is_abandoned(&path).unwrap_or(false) {
            let _ = fs::remove_file(path);
        }
    }
}
