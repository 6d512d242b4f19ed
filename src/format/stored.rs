//! A whole problem as TOML, for the folders that users keep.
//!
//! It spells everything out, the piece's steps included, so that it means the same in every later
//! release whatever becomes of names and defaults.

use itertools::Itertools;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::{
    graph,
    stated::{StatedGraph, StoredKind, StoredProblem},
};
use crate::{
    base::error::{Error, Result},
    problem::{
        board::{Board, Cell, Piece, Problem, Regions, Square, Step, Variants},
        graph::Graph,
        rules::{Attackers, Blocking, Rules},
    },
};

const SYMBOLS: [(char, Cell); 6] = [
    ('.', Cell::Open),
    ('*', Cell::Hole),
    ('#', Cell::Wall),
    ('@', Cell::Placed),
    ('+', Cell::Target),
    ('?', Cell::Exempt),
];

impl StoredProblem {
    /// Any use of symmetry is left out.
    pub fn of(problem: &Problem) -> Self {
        let Problem { piece, board, rules, blocking: _, variants, pieces: _, symmetry: _ } =
            problem;
        let Variants { others, quota, regions } = variants;
        let (rule, piece_attackers, empty_attackers) = words_of(*rules);
        let kind = |(piece, count): &(Piece, u32)| StoredKind {
            piece: piece.name().into(),
            plural: piece.plural().into(),
            symbol: piece.symbol(),
            leaps: pairs_of(piece.leaps()),
            rides: pairs_of(piece.rides()),
            count: *count,
        };
        Self {
            piece: piece.name().into(),
            plural: piece.plural().into(),
            symbol: piece.symbol(),
            leaps: pairs_of(piece.leaps()),
            rides: pairs_of(piece.rides()),
            rule,
            pieces: problem.pieces().to_string(),
            topology: board.topology().to_string(),
            rows: board.rows(),
            columns: board.columns(),
            grid: (!board.is_open()).then(|| grid_of(board)),
            piece_attackers,
            empty_attackers,
            quota: *quota,
            regions: regions.as_ref().map(regions_text),
            blocking: problem.has_blocking().then(|| Blocking::Yes.to_string()),
            with: others.iter().map(kind).collect(),
        }
    }

    pub fn problem(&self) -> Result<Problem> {
        let piece =
            piece_of(&self.piece, &self.plural, Some(self.symbol), &self.leaps, &self.rides)?;
        let board = match &self.grid {
            Some(grid) => board_of(self.rows, self.columns, grid),
            None => Board::new(self.rows, self.columns),
        };
        let other = |kind: &StoredKind| {
            piece_of(&kind.piece, &kind.plural, Some(kind.symbol), &kind.leaps, &kind.rides)
                .map(|piece| (piece, kind.count))
        };
        let problem = Problem {
            rules: rules_of(&self.rule, &self.piece_attackers, &self.empty_attackers)?,
            variants: variants_of(
                self.with.iter().map(other).try_collect()?,
                self.quota,
                &self.regions,
            )?,
            ..Problem::new(piece, board?.with_topology(self.topology.parse()?)?)
        };
        let problem = match &self.blocking {
            Some(word) => problem.with_blocking(word.parse()?),
            None => problem.without_blocking(),
        };
        Ok(problem.checked()?.with_pieces(self.pieces.parse()?))
    }
}

impl StatedGraph {
    pub fn of(whole: &Graph) -> Self {
        let Graph { neighbours: _, names: _, rules, pieces: _ } = whole;
        let (rule, piece_attackers, empty_attackers) = words_of(*rules);
        Self {
            rule,
            piece_attackers,
            empty_attackers,
            pieces: whole.pieces().to_string(),
            vertices: whole.vertex_count(),
            edges: graph::edges_text(whole),
        }
    }

    pub fn graph(&self) -> Result<Graph> {
        let rules = rules_of(&self.rule, &self.piece_attackers, &self.empty_attackers)?;
        Ok(Graph { rules, ..graph::read_edges_text(self.vertices, &self.edges)? }
            .with_pieces(self.pieces.parse()?))
    }
}

/// The fields `rule`, `piece_attackers` and `empty_attackers`.
pub(crate) fn words_of(rules: Rules) -> (String, Option<String>, Option<String>) {
    let Rules { rule, piece_attackers, empty_attackers } = rules;
    let in_words = |Attackers(range)| range.to_string();
    (rule.to_string(), piece_attackers.map(in_words), empty_attackers.map(in_words))
}

pub(crate) fn rules_of(
    rule: &str,
    piece: &Option<String>,
    empty: &Option<String>,
) -> Result<Rules> {
    let range = |text: &Option<String>| text.as_deref().map(str::parse).transpose();
    Rules { rule: rule.parse()?, piece_attackers: range(piece)?, empty_attackers: range(empty)? }
        .checked()
}

pub(crate) fn regions_text(regions: &Regions) -> String {
    regions.lines().map(|line| line + "\n").collect()
}

pub(crate) fn variants_of(
    others: Vec<(Piece, u32)>,
    quota: Option<u32>,
    regions: &Option<String>,
) -> Result<Variants> {
    if regions.is_some() && quota.is_none() {
        return Err(Error::input("`regions` needs a `quota`"));
    }
    let regions =
        regions.as_ref().map(|text| Regions::new(text.lines().map(str::split_whitespace)));
    Ok(Variants { others, quota, regions: regions.transpose()? })
}

pub(crate) fn pairs_of(steps: &[Step]) -> Vec<(i32, i32)> {
    steps.iter().map(|step| (step.down, step.right)).collect()
}

pub(crate) fn piece_of(
    name: &str,
    plural: &str,
    symbol: Option<char>,
    leaps: &[(i32, i32)],
    rides: &[(i32, i32)],
) -> Result<Piece> {
    let steps = |steps: &[(i32, i32)]| -> Result<Vec<Step>> {
        steps.iter().map(|&(down, right)| Step::new(down.into(), right.into())).collect()
    };
    let printable = |name: &str| name.replace(char::is_control, " ");
    let piece = Piece::new(&printable(name), steps(leaps)?, steps(rides)?)?;
    Ok(piece.called(printable(plural), symbol.filter(char::is_ascii_uppercase)))
}

/// A line for each row, with a symbol for each square.
pub(crate) fn grid_of(board: &Board) -> String {
    let symbol = |square| {
        SYMBOLS
            .iter()
            .find(|&&(_, cell)| cell == board.cell(square))
            .map_or('?', |&(symbol, _)| symbol)
    };
    let row = |row| {
        (0..board.columns()).map(move |column| symbol(Square::new(row, column))).chain(['\n'])
    };
    (0..board.rows()).flat_map(row).collect()
}

pub(crate) fn board_of(rows: u32, columns: u32, grid: &str) -> Result<Board> {
    let lines = grid.split_whitespace().collect_vec();
    let fits = (lines.len() == rows as usize || columns == 0)
        && lines.iter().all(|line| line.len() == columns as usize);
    let cell = |symbol| SYMBOLS.iter().find(|&&(known, _)| known == symbol).map(|&(_, cell)| cell);
    let cells = lines.iter().flat_map(|line| line.chars()).map(cell).collect::<Option<_>>();
    let damaged = || {
        Error::input("the grid must be `rows` lines of `columns` symbols, each one of . * # @ + ?")
    };
    Board::from_cells(rows, columns, cells.filter(|_| fits).ok_or_else(damaged)?)
}

/// Reads a TOML file whose version is known.
pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| Error::in_toml(text, &error))
}

/// The first 64 bits of a text's SHA-256, in hexadecimal.
pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
