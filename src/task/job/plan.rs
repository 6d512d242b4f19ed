//! The plan of a job: the whole problem, and how it is split.
//!
//! The first units are those into which the scheme splits the count of all solutions. A count up to symmetry has one
//! more unit for each other symmetry, which counts the solutions that it leaves unchanged. By Burnside's lemma, the
//! answer is the sum of all units over the number of symmetries.

use std::{
    num::NonZeroU32,
    ops::Range,
    path::{Path, PathBuf},
};

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::{
    UnitId,
    lines::StoredLines,
    residues::Residues,
    stored::{self, PLAN, PlanFile, Scheme},
    trees::{self, LEAF, Term},
};
use crate::{
    base::error::{Error, Result, quoted},
    engine::{Engine, FirstLines, Reliance, Task},
    format,
    model::{Case, Question, Size, Symmetry, SymmetryUse},
    problem::instance::{AnyProblem, Instance},
};

pub(crate) struct Plan {
    pub folder: PathBuf,
    pub(super) format: u32,
    /// The fingerprints that tie a record to this plan. New records get the first, and old ones may have any.
    pub(super) fingerprints: Vec<String>,
    pub engine: Engine,
    pub(super) scheme: Scheme,
    /// The number of the scheme's units. A unit for each symmetry of `group` but the identity follows them.
    pub(super) split_units: usize,
    /// For `prefix-1`, how many steps lead to a leaf.
    pub(super) steps: usize,
    /// For `trees-1`.
    pub(super) terms: Vec<Term>,
    /// For `residues-1`.
    pub(super) residues: Residues,
    /// For `lines-1`.
    pub(super) lines: FirstLines,
    /// The symmetries, if placements are counted up to them; otherwise the identity alone.
    pub(super) group: Vec<Symmetry>,
    /// The number of pieces, with any optimum found already. `None` is any number.
    pub size: Option<u64>,
    subject: AnyProblem,
}

impl Plan {
    pub fn open(folder: &Path) -> Result<Self> {
        let (file, subject, fingerprints) = PlanFile::read(folder)?;
        let problem = subject.as_instance().family();
        let has_classes = problem.symmetry_use() == SymmetryUse::Classes;
        let lines = file.lines.as_ref().map(StoredLines::read).transpose();
        let plan = Self {
            folder: folder.to_owned(),
            format: file.format,
            fingerprints,
            engine: file.engine.parse()?,
            scheme: file.scheme.parse()?,
            split_units: file.units as usize,
            steps: file.steps.unwrap_or(0) as usize,
            terms: file.terms,
            residues: Residues::new(file.primes.unwrap_or(0) as usize, file.units as usize),
            lines: lines.map_err(|error| error.in_file(PLAN))?.unwrap_or_default(),
            group: if has_classes { problem.group() } else { vec![Symmetry::IDENTITY] },
            size: file.size,
            subject,
        };

        let made_for = match plan.scheme {
            Scheme::Halves => Engine::Join,
            Scheme::Borders => Engine::Simd,
            Scheme::Prefix | Scheme::Trees | Scheme::Residues | Scheme::Lines => Engine::Auto,
        };
        if made_for.fits(plan.case(), Task::Count).is_err() {
            return Err(stored::disagreeing("scheme", "the problem"));
        }
        Ok(plan)
    }

    /// Opens the plan in a folder, if it has one, and refuses a plan for another problem.
    pub fn find(folder: &Path, instance: Instance) -> Result<Option<Self>> {
        if !folder.join(PLAN).exists() {
            return Ok(None);
        }
        let plan = Self::open(folder)?;
        let is_same = match (plan.instance(), instance) {
            (Instance::Board(stored), Instance::Board(asked)) => stored.has_placements_of(asked),
            (Instance::Graph(stored), Instance::Graph(asked)) => stored.has_solutions_of(asked),
            (Instance::Tiling(stored), Instance::Tiling(asked)) => stored == asked,
            (Instance::Sudoku(stored), Instance::Sudoku(asked)) => {
                *stored == asked.counted_from_one()
            }
            (Instance::Cover(stored), Instance::Cover(asked)) => {
                *stored == format::read_own_cover(format::cover_text(asked)?)?
            }
            _ => false,
        };
        if is_same {
            return Ok(Some(plan));
        }

        let folder = quoted(&folder.display().to_string());
        let subject = format::full_subject(Question::Count, plan.instance());
        Err(Error::Invalid(format!(
            "{folder} belongs to another problem, {subject}; name a new folder"
        )))
    }

    pub fn fingerprint(&self) -> &str {
        &self.fingerprints[0]
    }

    pub fn instance(&self) -> Instance<'_> {
        self.subject.as_instance()
    }

    /// What the scheme splits.
    pub(super) fn case(&self) -> Case<'_> {
        self.instance().case().with_size(self.size.map_or(Size::ANY, Size::exactly))
    }

    /// What any count of a unit relies on, whichever engine makes it.
    pub(super) fn relied_for(&self, unit: UnitId) -> impl Iterator<Item = Reliance> + use<> {
        let is_symmetric = unit.index() >= self.split_units;
        let own_term =
            trees::with_units(&self.terms).find(|(_, units)| units.contains(&unit.index()));
        let has_weights = own_term.as_ref().is_some_and(|(term, _)| term.has_weights());
        let is_split = match self.scheme {
            Scheme::Prefix => self.steps > 0,
            Scheme::Halves | Scheme::Borders | Scheme::Lines => true,
            Scheme::Residues => false,
            Scheme::Trees => own_term.is_some_and(|(term, _)| term.tree != LEAF),
        };
        let reliances = [
            (Reliance::Burnside, is_symmetric),
            (Reliance::Splitter, !is_symmetric && is_split),
            (Reliance::Residues, !is_symmetric && self.scheme == Scheme::Residues),
            (Reliance::Symmetry, has_weights || !is_symmetric && self.lines.is_symmetric),
            (Reliance::Parts, !is_symmetric && self.terms.len() > 1),
        ];
        reliances.into_iter().filter_map(|(reliance, applies)| applies.then_some(reliance))
    }

    pub fn units(&self) -> usize {
        self.split_units + self.group.len() - 1
    }

    /// The answer times the divisor, given the `count` of each unit. If some have none yet, it is a lower bound.
    pub fn combine<'a>(&self, count: impl Fn(UnitId) -> Option<&'a BigUint>) -> Result<BigUint> {
        let sum =
            |units: Range<usize>| -> BigUint { units.map(UnitId::new).filter_map(&count).sum() };
        let of_symmetries = sum(self.split_units..self.units());
        let of_identity = match self.scheme {
            Scheme::Trees => trees::total(&self.terms, self.size, |term, units| {
                let is_done = units.clone().all(|unit| count(UnitId::new(unit)).is_some());
                let divisor = term.divisor.map_or(1, NonZeroU32::get);
                let (quotient, remainder) = sum(units).div_rem(&divisor.into());
                if is_done && !remainder.is_zero() {
                    return Err(Error::Rejected("the units of a term do not add up to a multiple of its divisor; audit them".into()));
                }
                Ok(quotient)
            })?,
            Scheme::Residues => self.residues.total(&count)?,
            Scheme::Prefix | Scheme::Halves | Scheme::Borders | Scheme::Lines => {
                sum(0..self.split_units)
            }
        };
        Ok(of_identity + of_symmetries)
    }

    /// What the sum of the units is divided by.
    pub fn divisor(&self) -> usize {
        self.group.len()
    }
}
