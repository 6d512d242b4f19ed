//! The stated limits on the size of a problem. `docs/limits.md` lists them for users.

use bytesize::ByteSize;

use crate::base::{
    error::{Error, Result},
    system,
};

/// An upper bound on something that can be counted before any work is done.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub most: u64,
    /// What is counted, in the plural.
    unit: &'static str,
}

/// The longest side of a board.
pub(crate) const SIDE: Limit = Limit { most: 10_000_000, unit: "squares on a side" };
/// The area of any board, and a number of pieces, where sizes have 32 bits as in a browser.
pub(crate) const NUMBERED: Limit =
    Limit { most: if usize::BITS < 64 { 1_000_000_000 } else { u64::MAX }, unit: "squares" };
/// The area of a board that is stored or visited square by square.
pub(crate) const AREA: Limit = Limit { most: 100_000_000, unit: "squares" };
/// The squares that can take a piece, on a board that is searched or exported. For a job or a proof, all
/// its squares count.
pub(crate) const FORMULATED_AREA: Limit = Limit { most: 4_000_000, unit: "squares" };
/// The entries of a matrix or of a table of attacks.
pub(crate) const ENTRIES: Limit = Limit { most: 50_000_000, unit: "entries" };
/// The literals in the clauses of a formula.
pub(crate) const LITERALS: Limit = Limit { most: 200_000_000, unit: "literals" };
/// The same in a formula whose search the viewer shows.
pub(crate) const WATCHED_LITERALS: Limit = Limit { most: 250_000, unit: "literals for the viewer" };
/// The steps of one piece, with their rotations and reflections.
pub(crate) const STEPS: Limit = Limit { most: 1024, unit: "steps" };
/// The kinds of piece in one problem. One that has no letter is drawn as a digit.
pub(crate) const KINDS: Limit = Limit { most: 10, unit: "kinds of piece" };
/// The area of a board whose translations are symmetries.
pub(crate) const SHIFTED_AREA: Limit = Limit { most: 2500, unit: "squares" };
/// The side of a grid of regions.
pub(crate) const REGIONS: Limit = Limit { most: 2000, unit: "regions" };
/// The vertices of a graph.
pub(crate) const VERTICES: Limit = Limit { most: 4_000_000, unit: "vertices" };
/// The edges of a graph. One that is given twice counts twice.
pub(crate) const EDGES: Limit = Limit { most: 20_000_000, unit: "edges" };
/// The tiles of one set.
pub(crate) const TILES: Limit = Limit { most: 2000, unit: "tiles" };
/// The squares of one tile.
pub(crate) const TILE_SQUARES: Limit = Limit { most: 400, unit: "squares" };
/// The random solutions that are drawn at once.
pub(crate) const DRAWS: Limit = Limit { most: 1_000_000, unit: "solutions" };
/// The solutions that a certificate lists.
pub(crate) const CERTIFIED: Limit = Limit { most: 1_000_000, unit: "solutions" };
/// The steps of one claim of a sum-check.
pub(crate) const PROOF_STEPS: Limit = Limit { most: 4_000_000, unit: "steps" };
/// The values in the rounds of one claim that we write.
pub(crate) const PROOF_VALUES: Limit = Limit { most: 6_000_000, unit: "values" };
/// The values that one fact of a sum-check can have.
pub(crate) const FACT_VALUES: Limit = Limit { most: 4096, unit: "values" };
/// What the coefficients and the degree of a constraint add up to in a proof for VeriPB, without their signs.
pub(crate) const MAGNITUDE: Limit = Limit { most: 1 << 60, unit: "for the sum of its numbers" };
/// The units of a job.
pub(crate) const UNITS: Limit = Limit { most: 1_000_000, unit: "units" };
/// The lines by which a job divides its count. Every set of them is a leaf.
pub(crate) const FIRST_LINES: Limit = Limit { most: 26, unit: "lines" };
/// The primes that a count is taken modulo. A longer count is kept whole.
pub(crate) const PRIMES: Limit = Limit { most: 4096, unit: "primes" };
/// The cubes of an export.
pub(crate) const CUBES: Limit = Limit { most: 100_000, unit: "cubes" };
/// The boards that `stress` tries.
pub(crate) const TRIALS: Limit = Limit { most: 100_000, unit: "trials" };
/// The area of a board that `stress` tries.
pub(crate) const STRESSED_AREA: Limit = Limit { most: 1_000_000, unit: "squares" };
/// What someone's own program may print in one run.
pub(crate) const PROGRAM_OUTPUT: Limit = Limit { most: 1 << 24, unit: "bytes" };
/// The sizes that standard input lists, or the boards or Sudokus of one file.
pub(crate) const SIZES: Limit = Limit { most: 1_000_000, unit: "sizes" };
/// The boards of an array.
pub(crate) const ARRAY: Limit = Limit { most: 1_000_000, unit: "boards" };
/// The order of a recurrence, with one more for each exception at its start.
pub(crate) const ORDER: Limit = Limit { most: 1000, unit: "for its order" };
/// The terms that a formula is sought in.
pub(crate) const TERMS: Limit = Limit { most: 100_000, unit: "terms" };
/// The n of the first of those.
pub(crate) const FIRST_INDEX: Limit = Limit { most: 1_000_000, unit: "for its first n" };
/// The length of an input file.
pub(crate) const FILE_BYTES: Limit = Limit { most: 1 << 28, unit: "bytes" };
/// The length of a piece file, whose parser needs far more memory than its text.
pub(crate) const PIECE_FILE_BYTES: Limit = Limit { most: 1 << 20, unit: "bytes" };
/// The length of a table of values to compare with.
pub(crate) const B_FILE_BYTES: Limit = Limit { most: 1 << 24, unit: "bytes" };
/// The length of a count that another program wrote. Reading it takes quadratic time.
pub(crate) const DIGITS: Limit = Limit { most: 100_000, unit: "digits" };

/// A closed form is given for no longer period.
pub(crate) const PERIOD: u64 = 1000;
/// A strip is not swept once for all its lengths if it has more states, over all the squares of a cross-section.
pub(crate) const STRIP_STATES: usize = 2_000_000;

/// A page draws no larger board.
#[cfg(feature = "api")]
pub(crate) const DRAWN_SQUARES: u64 = 50 * 50;

impl Limit {
    /// Refuses `subject`, such as "the board", if its `size` is past this limit.
    pub fn check(self, subject: &str, size: u64) -> Result<()> {
        if size <= self.most { Ok(()) } else { Err(self.passed_by(subject)) }
    }

    /// The refusal of a `subject` that is known to be past this limit.
    pub fn passed_by(self, subject: &str) -> Error {
        Error::Limit(format!("{subject} is past the limit of {} {}", self.most, self.unit))
    }
}

/// For readers, which have no budget: refuses a `task` that needs more than [`system::default_memory`].
pub(crate) fn require_memory(task: &str, bytes: u64) -> Result<()> {
    // A small task is spared the questions to the system.
    const NEGLIGIBLE_BYTES: u64 = 1 << 24;
    if bytes < NEGLIGIBLE_BYTES || bytes <= system::default_memory() {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "{task} needs about {}, past the limit of {}: half of the memory that this process may use",
        ByteSize(bytes),
        ByteSize(system::default_memory())
    )))
}
