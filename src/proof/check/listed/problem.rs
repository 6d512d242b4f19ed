//! The problem of a listed certificate, in the terms of `definition`.

use super::{COVER, EXTENDED_FORMAT, FORMAT_VERSION, GENERAL_FORMAT};
use crate::{
    base::{
        budget::{Budget, Flow},
        error::{Error, Result, quoted},
        limits,
    },
    format::stated::{
        StatedBoard, StatedCover, StatedGraph, StatedKind, StatedPuzzle, StoredKind, StoredProblem,
    },
    proof::check::{
        MANIFEST,
        definition::{Arena, Cover, Grid, Puzzle, Range},
        syntax::number,
        wrong,
    },
};

/// The numbers of a solution's pieces, or the positions of its options, in ascending order.
pub(crate) type Solution = Vec<u64>;

/// A manifest's tables `problem`, `graph` and `puzzle`. A cover has none of them, but a file of its own.
pub(crate) type Tables<'a> =
    (&'a Option<StoredProblem>, &'a Option<StatedGraph>, &'a Option<StatedPuzzle>);

pub(crate) struct Problem {
    pub family: Family,
    pub pieces: Pieces,
    /// The first format that can state it.
    pub format: u32,
    /// Whether a ride ends on the first piece that it meets.
    pub has_blocking: bool,
}

pub(crate) enum Family {
    /// With the letter that the manifest gives each kind.
    Board {
        arena: Arena,
        letters: Vec<char>,
    },
    Graph(Arena),
    Cover(Cover),
    /// With the puzzle as a cover, and the number that each option of that cover has in the puzzle.
    Puzzle {
        puzzle: Puzzle,
        cover: Cover,
        option_numbers: Vec<usize>,
    },
}

/// The size of the solutions that a certificate is about: their number of options, or of pieces of kind 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pieces {
    Exactly(u64),
    Any,
    Max,
    Min,
}

impl Pieces {
    fn read(text: &str) -> Result<Self> {
        match text {
            "any" => Ok(Self::Any),
            "max" => Ok(Self::Max),
            "min" => Ok(Self::Min),
            _ => {
                number(text).map(Self::Exactly).ok_or_else(|| wrong("pieces", "this is no number"))
            }
        }
    }

    pub fn text(self) -> String {
        match self {
            Self::Exactly(size) => size.to_string(),
            Self::Any => "any".into(),
            Self::Max => "max".into(),
            Self::Min => "min".into(),
        }
    }

    /// Rejects a `question` that asks for another size.
    pub fn require_question(self, question: &str) -> Result<()> {
        if question == "count" || self.is_optimum() && question == self.text() {
            return Ok(());
        }
        let question = quoted(question);
        let pieces = self.text();
        Err(Error::Rejected(format!(
            "the question {question} does not go with `pieces = {pieces}`"
        )))
    }

    pub fn is_optimum(self) -> bool {
        matches!(self, Self::Max | Self::Min)
    }

    /// The sizes that a complete list has, given the `optimum` if one is asked for and there is a solution.
    pub fn sizes(self, optimum: Option<usize>) -> Range {
        match self {
            Self::Exactly(size) => Range::exactly(size.try_into().unwrap_or(usize::MAX)),
            // With no optimum, the claim is that there is no solution of any size.
            Self::Any | Self::Max | Self::Min => optimum.map_or(Range::ANY, Range::exactly),
        }
    }

    /// The sizes that would be better than an `optimum`, if there are any.
    pub fn better_than(self, optimum: usize) -> Option<Range> {
        match self {
            Self::Max => Some(Range::at_least(optimum + 1)),
            Self::Min => Some(Range { least: 0, most: optimum.checked_sub(1)? }),
            Self::Exactly(_) | Self::Any => None,
        }
    }
}

impl Problem {
    /// The problem is that of one of the `tables`, or else the `cover`.
    pub fn new(tables: Tables, cover: Option<&StatedCover>, budget: &Budget) -> Flow<Self> {
        let (board, graph, puzzle) = tables;
        match (board, graph, puzzle, cover) {
            (Some(board), None, None, None) => Ok(Self::of_board(board)?),
            (None, Some(graph), None, None) => {
                let family = Family::Graph(Arena::of_graph(graph, budget)?);
                let pieces = Pieces::read(&graph.pieces)?;
                Ok(Self { family, pieces, format: GENERAL_FORMAT, has_blocking: false })
            }
            (None, None, Some(puzzle), None) => Self::of_puzzle(puzzle, budget),
            (None, None, None, Some(cover)) => {
                let in_its_file = |_: &str, why: String| Error::input(why).in_file(COVER);
                let family = Family::Cover(Cover::new(cover, in_its_file, budget)?);
                Ok(Self {
                    family,
                    pieces: Pieces::Any,
                    format: FORMAT_VERSION,
                    has_blocking: false,
                })
            }
            _ => Err(Error::input("give only one of `problem`, `graph` and `puzzle`")
                .in_file(MANIFEST)
                .into()),
        }
    }

    fn of_board(stored: &StoredProblem) -> Result<Self> {
        let StoredProblem { rows, columns, ref topology, .. } = *stored;
        let grid = match &stored.grid {
            Some(text) => Grid::new(rows, columns, topology, text, Arena::SYMBOLS)?,
            None => Grid::open(rows, columns, topology)?,
        };
        let arena = Arena::of_board(&without_grid(stored), grid)?;

        let has_blocking = match stored.blocking.as_deref() {
            None => false,
            Some("yes") => true,
            Some(_) => return Err(wrong("blocking", "it is `yes`, or is left out")),
        };
        let is_basic = ["nonattacking", "dominating", "independent-dominating"]
            .contains(&&*stored.rule)
            && stored.piece_attackers.is_none()
            && stored.empty_attackers.is_none()
            && !has_blocking
            && stored.quota.is_none()
            && stored.with.is_empty()
            && !stored.grid.as_ref().is_some_and(|text| text.contains(['+', '?']));
        // On any other board, judging a placement may take a visit to each square.
        if !is_basic || stored.rule != "nonattacking" || topology != "plane" {
            limits::AREA.check("the board of a certificate", arena.square_count() as u64)?;
        }

        let black_army = arena.rules.is_peaceable.then_some(stored.symbol);
        let further_kinds = stored.with.iter().map(|kind| kind.symbol);
        let letters = [stored.symbol].into_iter().chain(black_army).chain(further_kinds).collect();
        Ok(Self {
            family: Family::Board { arena, letters },
            pieces: Pieces::read(&stored.pieces)?,
            format: match (is_basic, has_blocking) {
                (true, _) => FORMAT_VERSION,
                (_, false) => GENERAL_FORMAT,
                (_, true) => EXTENDED_FORMAT,
            },
            has_blocking,
        })
    }

    fn of_puzzle(stated: &StatedPuzzle, budget: &Budget) -> Flow<Self> {
        let pieces = match stated {
            StatedPuzzle::Tiling(tiling) if tiling.symmetry != "none" => {
                return Err(
                    Error::Rejected("a list of solutions takes no `symmetry`".into()).into()
                );
            }
            StatedPuzzle::Tiling(tiling) => Pieces::read(&tiling.pieces)?,
            StatedPuzzle::Sudoku { .. } => Pieces::Any,
        };
        let puzzle = Puzzle::new(stated, budget)?;
        let cover = puzzle.cover();
        let option_numbers = puzzle.options.keys().copied().collect();
        Ok(Self {
            format: if puzzle.is_extended { EXTENDED_FORMAT } else { GENERAL_FORMAT },
            family: Family::Puzzle { puzzle, cover, option_numbers },
            pieces,
            has_blocking: false,
        })
    }
}

/// The same board as a sum-check would state it, but with an empty text for its grid, and with no word of blocking.
fn without_grid(stored: &StoredProblem) -> StatedBoard {
    let StoredProblem {
        piece,
        plural,
        symbol: _,
        leaps,
        rides,
        rule,
        pieces,
        topology,
        rows,
        columns,
        grid: _,
        piece_attackers,
        empty_attackers,
        quota,
        regions,
        blocking: _,
        with,
    } = stored.clone();
    let stated_kind = |StoredKind { piece, plural, symbol: _, leaps, rides, count }| StatedKind {
        piece,
        plural,
        leaps,
        rides,
        count,
    };
    StatedBoard {
        piece,
        plural,
        leaps,
        rides,
        rule,
        pieces,
        symmetry: "none".into(),
        topology,
        rows,
        columns,
        grid: String::new(),
        piece_attackers,
        empty_attackers,
        quota,
        regions,
        with: (!with.is_empty()).then(|| with.into_iter().map(stated_kind).collect()),
    }
}
