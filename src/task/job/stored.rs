//! `plan.toml`, and the fingerprint that ties journals to it.

use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    lines::StoredLines,
    trees::{Leaves, Term},
};
use crate::{
    base::{
        error::{Error, Result},
        file::{self, NewFile, NewFolder},
        limits,
        named::named,
        text,
    },
    format::{
        self,
        stated::{StatedGraph, StatedPuzzle, StoredProblem},
        stored::{self, digest},
        version,
    },
    model::Pieces,
    problem::instance::{AnyProblem, Instance},
};

pub(super) const FORMAT_VERSION: u32 = 2;
/// For the problems that format 2 cannot state.
pub(super) const GENERAL_FORMAT: u32 = 3;
/// For the schemes `residues-1` and `lines-1` with any problem, for leaves with weights, and for the problems that format 3 cannot state.
pub(super) const EXTENDED_FORMAT: u32 = 4;
pub(super) const PLAN: &str = "plan.toml";
const COVER: &str = "cover.dlx";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scheme {
    Prefix,
    Halves,
    Borders,
    Trees,
    Residues,
    Lines,
}
named!(Scheme, "splitting scheme":
    Prefix = "prefix-1",
    Halves = "halves-1",
    Borders = "borders-1",
    Trees = "trees-1",
    Residues = "residues-1",
    Lines = "lines-1",
);

/// Fingerprints depend on the order and the names of these fields.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlanFile {
    pub format: u32,
    /// From format 2 on.
    pub fingerprint: Option<String>,
    pub scheme: String,
    /// The number of the scheme's units, without the further ones of Burnside's lemma.
    pub units: u32,
    /// For `prefix-1`.
    pub steps: Option<u32>,
    /// For `residues-1`, with the spare one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primes: Option<u32>,
    /// What `job run` uses unless it is told otherwise.
    pub engine: String,
    /// The number of pieces, with `max` or `min` found already. `None` is any number.
    pub size: Option<u64>,
    pub unique: bool,
    pub invariant: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shifts: bool,
    /// A cover has none of these three, but a file of its own.
    pub problem: Option<StoredProblem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<StatedGraph>,
    /// A tiling states its own use of symmetry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub puzzle: Option<StatedPuzzle>,
    /// For `lines-1`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<StoredLines>,
    /// For `trees-1`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<Term>,
}

/// The error for a plan whose `field` contradicts something else in it.
pub(super) fn disagreeing(field: &str, other: &str) -> Error {
    let advice = "a plan cannot be edited; undo that, or plan the job again";
    Error::input(format!("`{field}` does not go with {other}: {advice}")).in_file(PLAN)
}

/// The `size` of a plan for this number of pieces. More fit on no board, and TOML has no larger numbers.
pub(super) fn size_for(pieces: u64) -> u64 {
    pieces.min(i64::MAX as u64)
}

impl PlanFile {
    /// Writes the plan, with its fingerprint, and any cover beside it.
    pub fn write(mut self, instance: Instance, folder: NewFolder) -> Result<()> {
        let save = |name: &str, bytes: &[u8]| {
            limits::FILE_BYTES.check(name, bytes.len() as u64)?;
            NewFile::create(&folder.path().join(name))?.save(bytes)
        };
        let mut cover = Vec::new();
        if let Instance::Cover(whole) = instance {
            cover = format::cover_text(whole)?;
            save(COVER, &cover)?;
        }
        self.fingerprint = Some(self.digest(&text::decode(&cover)?));
        save(PLAN, self.text().as_bytes())?;
        folder.keep(PLAN)
    }

    /// Returns the file, its problem, and the fingerprints that its journals may have.
    pub fn read(folder: &Path) -> Result<(Self, AnyProblem, Vec<String>)> {
        let read = |name: &str| {
            let path = folder.join(name);
            let text = text::decode(&file::read(&path)?).map(String::from);
            text.map_err(|error| error.in_file(&path.display().to_string()))
        };
        let text = read(PLAN)?;
        let file = version::read(&text, EXTENDED_FORMAT).and_then(|_| stored::read(&text));
        let file: Self = file.map_err(|error| error.in_file(PLAN))?;
        let is_cover = file.problem.is_none() && file.graph.is_none() && file.puzzle.is_none();
        let cover = if is_cover { read(COVER)? } else { String::new() };

        let instance = file.instance(&cover)?;
        file.check_scheme()?;
        let is_basic = instance.as_instance().has_basic_symmetry();
        let fits_format = match file.format {
            EXTENDED_FORMAT => true,
            _ if instance.as_instance().is_extended() => false,
            format => (format == GENERAL_FORMAT) != is_basic,
        };
        if !fits_format {
            return Err(disagreeing("format", "the problem"));
        }

        let fingerprints = match (file.format, &file.fingerprint) {
            // Format 1 hashes the text. That is the text as it was written, unless comments were
            // added before the first release ran the job.
            (1, None) => {
                vec![digest(&(file.text() + &as_written(&cover))), digest(&(text + &cover))]
            }
            (2.., Some(stated)) if *stated == file.digest(&cover) => vec![stated.clone()],
            _ if is_cover => {
                return Err(disagreeing("fingerprint", "the rest, or with cover.dlx"));
            }
            _ => return Err(disagreeing("fingerprint", "the rest")),
        };
        Ok((file, instance, fingerprints))
    }

    fn text(&self) -> String {
        toml::to_string(self).expect("a plan has only strings, numbers and lists")
    }

    /// The fingerprint from format 2 on: a hash of all that a count depends on, and not of its spelling.
    fn digest(&self, cover: &str) -> String {
        let essence = Self { fingerprint: None, engine: String::new(), ..self.clone() };
        let lines = text::lines(cover).filter(|line| !is_comment(line.text));
        let lines = lines.map(|line| line.words().join(" ") + "\n").join("");
        let json = serde_json::to_string(&essence).expect("it has no map");
        digest(&format!("{json}\n{lines}"))
    }

    /// The problem, if all that the file says of it agrees.
    fn instance(&self, cover: &str) -> Result<AnyProblem> {
        let stated = format::tables::instance_of(&self.problem, &self.graph, &self.puzzle);
        let problem = match stated.map_err(|error| error.in_file(PLAN))? {
            Some(problem) => problem,
            None => AnyProblem::Cover(
                format::read_own_cover(cover).map_err(|error| error.in_file(COVER))?,
            ),
        };

        let sizes_agree = match problem.as_instance().family().wanted() {
            Pieces::Exactly(pieces) => self.size == Some(size_for(pieces)),
            Pieces::Any => self.size.is_none(),
            // Only a search can tell. The fingerprint vouches for it, or else the first run does.
            Pieces::Max | Pieces::Min => true,
        };
        if !sizes_agree {
            let is_cover = matches!(problem, AnyProblem::Cover(_));
            return Err(disagreeing("size", if is_cover { "a cover" } else { "`pieces`" }));
        }
        self.with_symmetry(problem)
    }

    /// Applies the fields `unique`, `shifts` and `invariant`, which only a board may have.
    fn with_symmetry(&self, problem: AnyProblem) -> Result<AnyProblem> {
        let AnyProblem::Board(problem) = problem else {
            let fields = [
                ("unique", self.unique),
                ("shifts", self.shifts),
                ("invariant", self.invariant.is_some()),
            ];
            return match fields.into_iter().find(|&(_, is_given)| is_given) {
                Some((field, _)) => Err(disagreeing(field, "a problem that is no board")),
                None => Ok(problem),
            };
        };
        Ok(AnyProblem::Board(match (self.unique, self.shifts, &self.invariant) {
            (true, _, Some(_)) => return Err(disagreeing("unique", "`invariant`")),
            (false, true, _) => return Err(disagreeing("shifts", "`unique`")),
            (true, true, None) => problem.up_to_symmetry_and_shifts()?,
            (true, false, None) => problem.up_to_symmetry()?,
            (false, false, Some(turn)) => problem.invariant_under(turn.parse()?)?,
            (false, false, None) => problem,
        }))
    }

    /// Refuses a scheme that the format lacks, and fields that do not suit the scheme.
    fn check_scheme(&self) -> Result<()> {
        limits::UNITS.check("the job", self.units.into())?;
        let scheme: Scheme = self.scheme.parse()?;

        let format_has_scheme = match self.format {
            1 => matches!(scheme, Scheme::Prefix | Scheme::Halves),
            GENERAL_FORMAT => scheme == Scheme::Trees,
            EXTENDED_FORMAT => matches!(scheme, Scheme::Residues | Scheme::Lines | Scheme::Trees),
            _ => !matches!(scheme, Scheme::Residues | Scheme::Lines),
        };
        if !format_has_scheme {
            return Err(disagreeing("scheme", "`format`"));
        }

        let steps_fit = match scheme {
            Scheme::Prefix => self.steps.is_some(),
            _ => matches!(self.steps, None | Some(0)),
        };
        if !steps_fit {
            return Err(disagreeing("steps", "`scheme`"));
        }

        limits::PRIMES.check("the job", self.primes.unwrap_or(0).into())?;
        if !matches!((scheme == Scheme::Residues, self.primes), (true, Some(2..)) | (false, None)) {
            return Err(disagreeing("primes", "`scheme`"));
        }

        if self.lines.is_some() != (scheme == Scheme::Lines) {
            return Err(disagreeing("lines", "`scheme`"));
        }

        let listed_units: u64 = self.terms.iter().map(|term| u64::from(term.units)).sum();
        let expected_units = if scheme == Scheme::Trees { self.units.into() } else { 0 };
        if self.units == 0 || listed_units != expected_units {
            return Err(disagreeing("units", "`scheme` and `terms`"));
        }

        if self.format != EXTENDED_FORMAT && self.terms.iter().any(Term::has_weights) {
            return Err(disagreeing("terms", "`format`"));
        }
        for term in &self.terms {
            Leaves::read(&term.tree).map_err(|error| error.in_file(PLAN))?;
        }
        Ok(())
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start_matches(text::is_space).starts_with('|')
}

/// A stored cover without the blank lines and the comments that somebody has added.
fn as_written(cover: &str) -> String {
    let is_ours = |line: &&str| {
        !is_comment(line)
            || line.contains(" stands for the ")
            || line.contains("Nothing is left to choose")
    };
    text::lines(cover)
        .map(|line| line.text)
        .filter(is_ours)
        .map(|line| format!("{line}\n"))
        .collect()
}
