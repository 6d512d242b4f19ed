//! The results of units, as JSON Lines. Each writer has a file of its own, since appends from several
//! hosts to one file are not safe on a cluster's file system.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    sync::Mutex,
    time::{Duration, Instant, SystemTime},
};

use itertools::Itertools;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{UnitId, digest, plan::Plan, work::Done};
use crate::{
    count::Count,
    error::{Error, Result},
};

/// The checksum is the last field, and covers the text before it.
const CHECKSUM: &str = ",\"checksum\":\"";
/// A record is synced at once, unless one was within this time. So a power cut loses little, and
/// quick units do not wait for the disk.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    plan: String,
    unit: u32,
    pub count: String,
    pub engine: String,
    pub version: String,
    pub seconds: f64,
    pub finished: String,
}

impl Record {
    fn line(&self) -> String {
        let json = serde_json::to_string(self).expect("a record has only strings and numbers");
        let fields = json.trim_end_matches('}');
        format!("{fields}{CHECKSUM}{}\"}}\n", digest(fields))
    }

    /// `None` if the line is damaged.
    fn read(line: &[u8]) -> Option<(Self, Count)> {
        let line = str::from_utf8(line).ok()?.trim().trim_start_matches('\u{feff}');
        let (fields, checksum) = line.rsplit_once(CHECKSUM)?;
        let record: Self = serde_json::from_str(line)
            .ok()
            .filter(|_| checksum.strip_suffix("\"}") == Some(&digest(fields)))?;
        let count = record.count.parse().ok()?;
        Some((record, count))
    }
}

/// Appends records, from any thread. Its file is made when the first one comes.
pub(crate) struct Writer<'a> {
    plan: &'a Plan,
    state: Mutex<State>,
}

enum State {
    Unopened,
    Open {
        file: File,
        path: PathBuf,
        synced: Instant,
    },
    /// After a failed write the file may end in half a line, which must stay its last.
    Failed,
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, state: Mutex::new(State::Unopened) }
    }

    pub fn append(&self, done: &Done) -> Result<()> {
        let record = Record {
            plan: self.plan.fingerprint.clone(),
            unit: done.unit.index() as u32,
            count: done.count.to_string(),
            engine: done.engine.to_string(),
            version: env!("CARGO_PKG_VERSION").into(),
            seconds: done.time.as_micros() as f64 / 1e6,
            finished: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        };
        let line = record.line();
        let mut state = self.state.lock().expect("no writer panics with the lock");
        let (mut file, path, mut synced) = match std::mem::replace(&mut *state, State::Failed) {
            State::Open { file, path, synced } => (file, path, synced),
            State::Unopened | State::Failed => self.open()?,
        };
        file.write_all(line.as_bytes()).map_err(Error::file(&path))?;
        if synced.elapsed() >= SYNC_INTERVAL {
            file.sync_data().map_err(Error::file(&path))?;
            synced = Instant::now();
        }
        *state = State::Open { file, path, synced };
        Ok(())
    }

    fn open(&self) -> Result<(File, PathBuf, Instant)> {
        let folder = &self.plan.folder;
        let mut names = tempfile::Builder::new();
        names.prefix("journal-").suffix(".jsonl").rand_bytes(12).disable_cleanup(true);
        let (file, path) = names
            .make_in(folder, |path| File::create_new(path))
            .map_err(Error::file(folder))?
            .into_parts();
        // Not every system can sync a folder.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok((
            file,
            path.to_path_buf(),
            Instant::now().checked_sub(SYNC_INTERVAL).unwrap_or_else(Instant::now),
        ))
    }

    pub fn close(self) -> Result<()> {
        match self.state.into_inner().expect("no writer panics with the lock") {
            State::Open { file, path, .. } => file.sync_data().map_err(Error::file(path)),
            State::Unopened | State::Failed => Ok(()),
        }
    }
}

/// What all the journals of a folder say.
#[derive(Default)]
pub(crate) struct Ledger {
    /// Each finished unit's count, with its first record and where that is.
    pub done: BTreeMap<UnitId, (Count, Record, String)>,
    /// Lines that cannot be read. They are not counted, so their units are simply run again.
    pub damaged: Vec<String>,
    /// Sound records that cannot all be true, or that belong to another plan.
    pub faults: Vec<String>,
}

impl Ledger {
    pub fn read(plan: &Plan) -> Result<Self> {
        let entries = fs::read_dir(&plan.folder)
            .and_then(|entries| entries.map_ok(|it| it.path()).collect::<Result<Vec<_>, _>>());
        let mut ledger = Self::default();
        for path in entries.map_err(Error::file(&plan.folder))?.iter().sorted() {
            if path.extension().is_some_and(|extension| extension == "jsonl") {
                ledger.read_file(path, plan).map_err(Error::file(path))?;
            }
        }
        Ok(ledger)
    }

    fn read_file(&mut self, path: &Path, plan: &Plan) -> std::io::Result<()> {
        let (mut reader, mut line) = (BufReader::new(File::open(path)?), Vec::new());
        for number in 1.. {
            line.clear();
            reader.read_until(b'\n', &mut line)?;
            let place = format!("{}, line {number}", path.display());
            match Record::read(&line) {
                Some((record, count)) => self.enter(record, count, place, plan),
                // A last line with no end was being written.
                None if !line.ends_with(b"\n") => break,
                None if line.trim_ascii().is_empty() => {}
                None => self.damaged.push(place),
            }
        }
        Ok(())
    }

    fn enter(&mut self, record: Record, count: Count, place: String, plan: &Plan) {
        let unit = record.unit;
        if record.plan != plan.fingerprint || unit as usize >= plan.units() {
            return self
                .faults
                .push(format!("{place} is a record of another plan; move it out of the folder"));
        }
        let (first, _, first_place) = self.done.entry(UnitId::new(unit as usize)).or_insert((
            count.clone(),
            record,
            place.clone(),
        ));
        if *first != count {
            self.faults.push(format!(
                "unit {unit} has the count {first} at {first_place}, but {count} at {place}"
            ));
        }
    }

    pub fn missing(&self, plan: &Plan) -> impl Iterator<Item = UnitId> {
        (0..plan.units()).map(UnitId::new).filter(|unit| !self.done.contains_key(unit))
    }

    /// The answer if no unit is missing, and otherwise a lower bound.
    pub fn total(&self, plan: &Plan) -> Result<Count> {
        let sum: BigUint = self.done.values().map(|(count, ..)| &count.0).sum();
        if self.done.len() == plan.units() && &sum % plan.divisor() != BigUint::ZERO {
            return Err(Error::Rejected(
                "the units do not add up to a multiple of the symmetries; audit them".into(),
            ));
        }
        Ok(Count(sum / plan.divisor()))
    }
}
