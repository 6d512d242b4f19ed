//! Files: read up to a limit, and written whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, TempDir};

use crate::{
    error::{Error, Result},
    limits,
};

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
                let created =
                    builder.prefix(".boardcover-").make_in(folder, |path| File::create_new(path));
                created.and_then(|file| {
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

/// A folder that appears under its name only when it is complete.
pub(crate) struct NewFolder {
    path: PathBuf,
    scratch: TempDir,
}

impl NewFolder {
    /// Refuses a path that holds anything, and makes the folders above it.
    pub fn create(path: &Path) -> Result<Self> {
        let is_free = fs::read_dir(path)
            .map_or_else(|_| !path.exists(), |mut entries| entries.next().is_none());
        if !is_free {
            return Err(Error::Invalid(format!(
                "{} exists already; name a new or empty folder",
                path.display()
            )));
        }
        let real = fs::canonicalize(path)
            .or_else(|_| std::path::absolute(path))
            .map_err(Error::file(path))?;
        let parent = real.parent().unwrap_or(&real);
        let scratch = fs::create_dir_all(parent)
            .and_then(|()| TempDir::with_prefix_in(".boardcover-", parent));
        let scratch = scratch.map_err(|error| Error::file(path)(error.kind().into()))?;
        Ok(Self { path: real, scratch })
    }

    /// Where the files go for now.
    pub fn path(&self) -> &Path {
        self.scratch.path()
    }

    pub fn keep(self) -> Result<()> {
        // An empty folder that is there already may be someone's working directory, so it stays.
        let kept = if self.path.exists() {
            fs::read_dir(self.path()).and_then(|mut entries| {
                entries.try_for_each(|entry| {
                    entry.and_then(|it| fs::rename(it.path(), self.path.join(it.file_name())))
                })
            })
        } else {
            fs::rename(self.path(), &self.path)
        };
        kept.map_err(Error::file(&self.path))
    }
}
