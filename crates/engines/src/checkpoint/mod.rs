//! Checkpoints: what the engines have found so far, in a file from which a later run goes on.
//!
//! ```text
//! file    := "grundy checkpoint 1\n", game, (name, content)*, empty name, CRC-32 of all before it
//! ```
//!
//! The game, each name and each content is a [section](codec). The game is the text that
//! [identifies](grundy_lang::identity) the rules; each engine keeps its facts under a versioned name of its own.
//! A save writes a new file beside the old one and renames it, so the old one is never half replaced.

mod codec;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub use codec::{Decoder, Encoder};
use grundy_lang::{Diagnostic, Error};

const MAGIC: &[u8] = b"grundy checkpoint ";
const VERSION: &[u8] = b"1\n";

/// The time between saves, at the least.
const INTERVAL: Duration = Duration::from_secs(2);

/// Work goes on for this many times as long as a save took, before the next.
const PATIENCE: u32 = 25;

/// A handle on a run's checkpoint. The default has no file, and does nothing.
#[derive(Clone, Default)]
pub struct Checkpoint {
    store: Option<Arc<Mutex<Store>>>,
    /// Put before the name of each section.
    prefix: String,
}

struct Store {
    path: PathBuf,
    /// The path as the user gave it.
    name: String,
    game: String,
    /// The last good file, held open so that nothing else can change what is read from it.
    file: Option<File>,
    /// Where the content of each section lies in it.
    sections: Vec<(String, Range<u64>)>,
    interval: Duration,
    due: Instant,
}

fn refusal(name: &str, problem: &str) -> Error {
    let error = Diagnostic::new(format!("the checkpoint {name} {problem}"));
    error.help("it was left as it is; to start afresh, name another file or delete this one").into()
}

/// Passes bytes through, and keeps their count and checksum.
struct Summed<T> {
    inner: T,
    count: u64,
    sum: crc32fast::Hasher,
}

impl<T> Summed<T> {
    fn new(inner: T) -> Self {
        Self { inner, count: 0, sum: crc32fast::Hasher::new() }
    }

    fn add(&mut self, bytes: &[u8]) -> usize {
        self.sum.update(bytes);
        self.count += bytes.len() as u64;
        bytes.len()
    }

    fn checksum(&self) -> [u8; 4] {
        self.sum.clone().finalize().to_le_bytes()
    }
}

impl<T: Read> Read for Summed<T> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.inner.read(bytes).map(|count| self.add(&bytes[..count]))
    }
}

impl<T: Write> Write for Summed<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).map(|count| self.add(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl Checkpoint {
    /// Opens the checkpoint of the game with this identity. If there is no such file it is made at once, so that
    /// a path that cannot be written fails before the work and not after it.
    pub fn open(path: &Path, game: String) -> Result<Self, Error> {
        let (name, due) = (path.display().to_string(), Instant::now() + INTERVAL);
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let mut store = Store { path, name, game, file: None, sections: Vec::new(), interval: INTERVAL, due };
        if !store.path.exists() {
            store.write(None, |_| Ok(()))?;
        } else if store.path.is_file() {
            store.verify()?;
        } else {
            return Err(refusal(&store.name, "is not a file"));
        }
        Ok(Self { store: Some(Arc::new(Mutex::new(store))), prefix: String::new() })
    }

    /// Changes the least time between saves. Tests use it to save at every chance.
    #[must_use]
    pub fn every(self, interval: Duration) -> Self {
        if let Some(mut store) = self.store() {
            (store.interval, store.due) = (interval, Instant::now() + interval);
        }
        self
    }

    /// The same file, for an engine that has several instances: their sections are kept apart.
    #[must_use]
    pub fn within(&self, name: &str) -> Self {
        Self { store: self.store.clone(), prefix: format!("{}{name}:", self.prefix) }
    }

    fn store(&self) -> Option<MutexGuard<'_, Store>> {
        self.store.as_ref().map(|store| store.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether there is a file at all.
    pub fn is_kept(&self) -> bool {
        self.store.is_some()
    }

    /// Whether it is time to save.
    pub fn is_due(&self) -> bool {
        self.store().is_some_and(|store| Instant::now() >= store.due)
    }

    /// Replaces one section.
    pub fn save(
        &self,
        section: &str,
        content: impl FnOnce(&mut Encoder<'_>) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.store()
            .map_or(Ok(()), |mut store| store.write(Some(format!("{}{section}", self.prefix)), content))
    }

    /// Reads one section, if it is there.
    pub fn restore<T>(
        &self,
        section: &str,
        read: impl FnOnce(&mut Decoder<'_>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let Some(store) = self.store() else { return Ok(None) };
        let place = store.sections.iter().find(|(name, _)| name.strip_prefix(&self.prefix) == Some(section));
        let Some((_, place)) = place else { return Ok(None) };
        let mut input =
            store.bytes(place).map_err(|error| refusal(&store.name, &format!("cannot be read: {error}")))?;
        read(&mut Decoder::new(&mut input, &store.name)).map(Some)
    }
}

impl Store {
    fn bytes(&self, place: &Range<u64>) -> io::Result<impl Read> {
        let mut file = self.file.as_ref().ok_or(io::ErrorKind::NotFound)?;
        file.seek(SeekFrom::Start(place.start))?;
        Ok(file.take(place.end - place.start))
    }

    /// Checks the whole file, and finds its sections.
    fn verify(&mut self) -> Result<(), Error> {
        let name = self.name.as_str();
        let file =
            File::open(&self.path).map_err(|error| refusal(name, &format!("cannot be read: {error}")))?;
        let mut input = Summed::new(BufReader::new(&file));
        let mut heading = [0; MAGIC.len() + VERSION.len()];
        if input.read_exact(&mut heading).is_err() || !heading.starts_with(MAGIC) {
            return Err(refusal(name, "is damaged, or is no checkpoint"));
        }
        if !heading.ends_with(VERSION) {
            return Err(refusal(name, "is damaged, or was written by a later version of grundy"));
        }
        let section = |input: &mut Summed<_>, keep: bool| {
            let (mut decoder, mut kept) = (Decoder::new(input, name), Vec::new());
            loop {
                match decoder.next_chunk()? {
                    [] => return Ok::<_, Error>(String::from_utf8_lossy(&kept).into_owned()),
                    chunk if keep => kept.extend_from_slice(chunk),
                    _ => {}
                }
            }
        };
        let game = section(&mut input, true)?;
        loop {
            let (title, start) = (section(&mut input, true)?, input.count);
            if title.is_empty() {
                break;
            }
            section(&mut input, false)?;
            self.sections.push((title, start..input.count));
        }
        let (expected, mut rest) = (input.checksum(), Vec::new());
        if input.take(5).read_to_end(&mut rest).is_err() || rest != expected {
            return Err(refusal(name, "is damaged"));
        }
        if game != self.game {
            return Err(refusal(
                name,
                &format!("is for {}", grundy_lang::identity::difference(&game, &self.game)),
            ));
        }
        self.file = Some(file);
        Ok(())
    }

    /// Writes the file anew, with `section` replaced or added.
    fn write(
        &mut self,
        section: Option<String>,
        content: impl FnOnce(&mut Encoder<'_>) -> io::Result<()>,
    ) -> Result<(), Error> {
        let started = Instant::now();
        // A fixed name, so that a run that is killed while saving leaves one such file at most.
        let mut draft = self.path.clone().into_os_string();
        draft.push(".grundy-draft");
        let failure = |error: io::Error| {
            let error = Diagnostic::new(format!("cannot write the checkpoint {}: {error}", self.name));
            Error::from(if self.file.is_some() {
                error.help("the file still holds the last good save")
            } else {
                error
            })
        };
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&draft)
            .map_err(failure)?;
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(failure(io::Error::other("another run is writing it")));
        }
        let written = self.fill(&file, section, content).and_then(|sections| {
            file.sync_all()?;
            fs::rename(&draft, &self.path).map(|()| sections)
        });
        self.sections = written.inspect_err(|_| drop(fs::remove_file(&draft))).map_err(failure)?;
        self.file = Some(file);
        self.due = Instant::now()
            + if self.interval.is_zero() {
                self.interval
            } else {
                self.interval.max(PATIENCE * started.elapsed())
            };
        Ok(())
    }

    fn fill(
        &self,
        file: &File,
        section: Option<String>,
        content: impl FnOnce(&mut Encoder<'_>) -> io::Result<()>,
    ) -> io::Result<Vec<(String, Range<u64>)>> {
        file.set_len(0)?;
        let (mut out, mut sections) = (Summed::new(BufWriter::new(file)), Vec::new());
        let text = |out: &mut Summed<_>, text: &str| {
            Encoder::section(out, |out| out.bytes(text.as_bytes())).map(|()| out.count)
        };
        out.write_all(&[MAGIC, VERSION].concat())?;
        text(&mut out, &self.game)?;
        for (name, place) in self.sections.iter().filter(|(name, _)| Some(name) != section.as_ref()) {
            let start = text(&mut out, name)?;
            io::copy(&mut self.bytes(place)?, &mut out)?;
            sections.push((name.clone(), start..out.count));
        }
        if let Some(name) = section {
            let start = text(&mut out, &name)?;
            Encoder::section(&mut out, content)?;
            sections.push((name, start..out.count));
        }
        text(&mut out, "")?;
        out.write_all(&out.checksum())?;
        out.flush().map(|()| sections)
    }
}
