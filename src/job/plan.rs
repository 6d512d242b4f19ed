//! The plan of a job: the whole problem, and how it is split.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{UnitId, halves, prefix::Splitter};
use crate::{
    budget::Flow,
    case::{BoardCase, Case, Size},
    engine::{Engine, Reliance, Task},
    error::{Error, Result, quoted},
    format::{
        self,
        file::{self, NewFile, NewFolder},
        stored::{self, StoredProblem},
        text,
    },
    limits,
    named::named,
    problem::Symmetry,
    solve::{Instance, OwnedInstance, Question, Solver, Strategy},
};

const FORMAT_VERSION: u32 = 1;
const PLAN: &str = "plan.toml";
const COVER: &str = "cover.dlx";
const DEFAULT_UNITS: usize = 1024;
/// A unit has several leaves, and a job has many, so that their sizes even out.
const LEAVES_A_UNIT: usize = 4;
const FEWEST_LEAVES: usize = 2000;
const MOST_STEPS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scheme {
    Prefix,
    Halves,
}
named!(Scheme, "splitting scheme": Prefix = "prefix-1", Halves = "halves-1");

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PlanFile {
    format: u32,
    scheme: String,
    /// Not counting the further units of Burnside's lemma.
    units: u32,
    /// For `prefix-1`.
    steps: u32,
    /// What `job run` uses unless it is told otherwise.
    engine: String,
    /// The number of pieces, with `max` or `min` found already. `None` is any number.
    size: Option<u64>,
    unique: bool,
    invariant: Option<String>,
    /// `None` for a cover, which has a file of its own.
    problem: Option<StoredProblem>,
}

pub(crate) struct Plan {
    pub folder: PathBuf,
    pub fingerprint: String,
    pub engine: Engine,
    pub(super) scheme: Scheme,
    /// The units of the scheme. One for each other symmetry of `group` follows them.
    pub(super) split_units: usize,
    pub(super) steps: usize,
    /// The symmetries, if placements are counted up to them; otherwise the identity alone.
    pub(super) group: Vec<Symmetry>,
    pub size: Option<u64>,
    subject: OwnedInstance,
}

impl Plan {
    /// Writes a plan to a new or empty folder.
    pub fn create(
        folder: &Path,
        instance: Instance,
        units: Option<usize>,
        solver: &Solver,
    ) -> Flow<Self> {
        limits::UNITS.check("the job", units.unwrap_or(0) as u64)?;
        let scratch = NewFolder::create(folder)?;
        let mut strategy = Strategy::new(solver);
        strategy.require(instance.rough_case(), Task::Count)?;
        let case = strategy.resolve(instance)?;
        let wanted = units.unwrap_or(DEFAULT_UNITS);
        let (scheme, units, steps) = match (strategy.pick(case, Task::Count)?, instance.board()) {
            (Engine::Join, Some(board)) => {
                let phases = halves::phases(board.rows() as usize, wanted);
                (Scheme::Halves, phases.last().map_or(0, |(_, units)| units.end), 0)
            }
            // Each part of a sweep would cost about as much as the whole.
            (Engine::Sweep, _) if units.is_none() || solver.engine == Engine::Sweep => {
                (Scheme::Prefix, 1, 0)
            }
            _ => {
                let is_enough = |leaves| leaves >= FEWEST_LEAVES.max(LEAVES_A_UNIT * wanted);
                let (leaves, steps) =
                    Splitter::new(case)?.leaves(MOST_STEPS, is_enough, &strategy.budget)?;
                (Scheme::Prefix, units.unwrap_or(wanted.min(leaves.len()).max(1)), steps)
            }
        };
        let board = if let Case::Board(case) = case { Some(case) } else { None };
        let file = PlanFile {
            format: FORMAT_VERSION,
            scheme: scheme.to_string(),
            units: units as u32,
            steps: steps as u32,
            engine: solver.engine.to_string(),
            // More pieces than this fit on no board, and TOML has no larger numbers.
            size: board
                .filter(|case| case.size != Size::ANY)
                .map(|case| case.size.least.min(i64::MAX as u64)),
            unique: board.is_some_and(|case| case.problem.is_up_to_symmetry()),
            invariant: board.and_then(|case| case.problem.invariant()).map(|turn| turn.to_string()),
            problem: board.map(|case| StoredProblem::of(case.problem)),
        };
        let save =
            |name: &str, bytes: &[u8]| NewFile::create(&scratch.path().join(name))?.save(bytes);
        if let Instance::Cover(cover) = instance {
            save(COVER, &format::cover_text(cover)?)?;
        }
        save(
            PLAN,
            toml::to_string(&file).expect("a plan has only strings, numbers and lists").as_bytes(),
        )?;
        scratch.keep()?;
        Ok(Self::open(folder)?)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let read = |name: &str| {
            let path = folder.join(name);
            text::decode(&file::read(&path)?)
                .map(String::from)
                .map_err(|error| error.in_file(&path.display().to_string()))
        };
        let mut text = read(PLAN)?;
        let file: PlanFile = stored::version(&text, FORMAT_VERSION)
            .and_then(|_| stored::read(&text))
            .map_err(|it| it.in_file(PLAN))?;
        let mut group = vec![Symmetry::IDENTITY];
        let subject = match (&file.problem, &file.invariant) {
            (None, _) => {
                let cover = read(COVER)?;
                text += &cover;
                OwnedInstance::Cover(
                    format::read_cover(cover).map_err(|error| error.in_file(COVER))?.value,
                )
            }
            (Some(stored), Some(turn)) => {
                OwnedInstance::Board(stored.problem()?.invariant_under(turn.parse()?)?)
            }
            (Some(stored), None) if file.unique => {
                let problem = stored.problem()?.up_to_symmetry()?;
                group = problem.symmetries();
                OwnedInstance::Board(problem)
            }
            (Some(stored), None) => OwnedInstance::Board(stored.problem()?),
        };
        let plan = Self {
            folder: folder.to_owned(),
            fingerprint: stored::digest(&text),
            engine: file.engine.parse()?,
            scheme: file.scheme.parse()?,
            split_units: file.units as usize,
            steps: file.steps as usize,
            group,
            size: file.size,
            subject,
        };
        limits::UNITS.check("the job", file.units.into())?;
        let is_sound = file.units > 0
            && (plan.scheme == Scheme::Prefix
                || Engine::Join.fits(plan.case(), Task::Count).is_ok());
        is_sound.then_some(plan).ok_or_else(|| {
            Error::input("the scheme does not go with the problem; plan the job again")
                .in_file(PLAN)
        })
    }

    /// Opens the plan in a folder if it is for this problem, or else writes one if the folder is
    /// free.
    pub fn resume(folder: &Path, instance: Instance, solver: &Solver) -> Flow<Self> {
        if !folder.join(PLAN).exists() {
            return Self::create(folder, instance, None, solver);
        }
        let plan = Self::open(folder)?;
        let is_same = match (plan.instance(), instance) {
            (Instance::Board(stored), Instance::Board(asked)) => stored.has_placements_of(asked),
            (Instance::Cover(stored), Instance::Cover(asked)) => {
                *stored == format::read_cover(format::cover_text(asked)?)?.value
            }
            _ => false,
        };
        let other = || {
            let (folder, subject) = (
                quoted(&folder.display().to_string()),
                Question::Count.full_subject(plan.instance()),
            );
            Error::Invalid(format!(
                "{folder} belongs to another problem, {subject}; name a new folder"
            ))
        };
        if is_same { Ok(plan) } else { Err(other().into()) }
    }

    pub fn instance(&self) -> Instance<'_> {
        self.subject.borrowed()
    }

    /// What the scheme splits.
    pub(super) fn case(&self) -> Case<'_> {
        match self.instance().rough_case() {
            Case::Board(case) => {
                Case::Board(BoardCase { size: self.size.map_or(Size::ANY, Size::exactly), ..case })
            }
            cover => cover,
        }
    }

    /// What any count of a unit relies on, whichever engine makes it.
    pub(super) fn relied_for(&self, unit: UnitId) -> Option<Reliance> {
        if unit.index() >= self.split_units {
            return Some(Reliance::Burnside);
        }
        (self.scheme == Scheme::Halves || self.steps > 0).then_some(Reliance::Splitter)
    }

    pub fn units(&self) -> usize {
        self.split_units + self.group.len() - 1
    }

    /// What the sum of the units is divided by.
    pub fn divisor(&self) -> usize {
        self.group.len()
    }
}
