//! Which problem a certificate is about, in our own types, so that it can be put into words.
//!
//! This comes after the check, and has no part in it. It can only refuse a problem that is past the limits of those types.

use itertools::Itertools;

use super::check::{AsStated, listed::Tables, sumcheck::Statement};
use crate::{
    base::error::Result,
    format::{
        self,
        stated::{StatedBoard, StatedCover, StatedKind, StatedPuzzle},
        stored,
    },
    model::Question,
    problem::{board::Problem, cover::Cover, instance::AnyProblem},
};

pub(super) fn read(stated: AsStated) -> Result<(Question, AnyProblem)> {
    match stated {
        AsStated::Listed(manifest, cover) => {
            Ok((manifest.question.parse()?, listed_problem(manifest.tables(), cover)?))
        }
        AsStated::Veripb(manifest, cover) => {
            let mut problem = listed_problem(manifest.tables(), cover)?;
            let symmetry = format::puzzle::symmetry_of(&manifest.symmetry)?;
            match &mut problem {
                AnyProblem::Board(problem) => problem.symmetry = symmetry,
                AnyProblem::Tiling(tiling) => tiling.symmetry = symmetry,
                AnyProblem::Graph(_) | AnyProblem::Sudoku(_) | AnyProblem::Cover(_) => {}
            }
            Ok((manifest.question.parse()?, problem))
        }
        AsStated::Sumcheck(statement) => Ok((statement.question.parse()?, problem_of(*statement)?)),
    }
}

fn listed_problem(
    (board, graph, puzzle): Tables,
    cover: Option<StatedCover>,
) -> Result<AnyProblem> {
    match format::tables::instance_of(board, graph, puzzle)? {
        Some(problem) => Ok(problem),
        None => cover_of(&cover.expect("the checker has found a problem")),
    }
}

fn problem_of(statement: Statement) -> Result<AnyProblem> {
    match statement {
        Statement { board: Some(board), .. } => board_of(&board),
        Statement { graph: Some(graph), .. } => graph.graph().map(AnyProblem::Graph),
        Statement { puzzle: Some(puzzle), .. } => puzzle_of(puzzle),
        Statement { cover, .. } => cover_of(&cover.expect("the checker has found a problem")),
    }
}

fn board_of(stated: &StatedBoard) -> Result<AnyProblem> {
    let piece =
        stored::piece_of(&stated.piece, &stated.plural, None, &stated.leaps, &stated.rides)?;
    let board = stored::board_of(stated.rows, stated.columns, &stated.grid)?;
    let board = board.with_topology(stated.topology.parse()?)?;

    let further_kind = |kind: &StatedKind| -> Result<_> {
        let piece = stored::piece_of(&kind.piece, &kind.plural, None, &kind.leaps, &kind.rides)?;
        Ok((piece, kind.count))
    };
    let further_kinds = stated.with.iter().flatten().map(further_kind).try_collect()?;
    let symmetry = format::puzzle::symmetry_of(&stated.symmetry)?;

    let problem = Problem {
        rules: stored::rules_of(&stated.rule, &stated.piece_attackers, &stated.empty_attackers)?,
        variants: stored::variants_of(further_kinds, stated.quota, &stated.regions)?,
        symmetry,
        ..Problem::new(piece, board)
    };
    Ok(AnyProblem::Board(problem.checked()?.without_blocking().with_pieces(stated.pieces.parse()?)))
}

fn puzzle_of(mut stated: StatedPuzzle) -> Result<AnyProblem> {
    let as_stated = format::puzzle::instance_of(&stated);
    let (Err(_), StatedPuzzle::Tiling(tiling)) = (&as_stated, &mut stated) else {
        return as_stated;
    };
    if tiling.copies_of.is_some() || tiling.given.is_some() {
        return as_stated;
    }

    // Unless other fields refer to them, names mean nothing to a sum-check, so they may be any text. Those that we cannot show give way to numbers.
    tiling.name = "tiles".into();
    for (number, (name, _)) in (1..).zip(&mut tiling.tiles) {
        *name = format!("{number}");
    }
    format::puzzle::instance_of(&stated)
}

fn cover_of(stated: &StatedCover) -> Result<AnyProblem> {
    let mut cover = Cover::builder();
    for (name, least, most) in &stated.primary {
        cover.primary_times(name, *least..=*most)?;
    }
    for name in &stated.secondary {
        cover.secondary(name)?;
    }
    for words in &stated.options {
        let entries = cover.entries(words).map_err(|(_, error)| error)?;
        cover.push(if cover.has_primary(&entries) { entries } else { Vec::new() })?;
    }
    Ok(AnyProblem::Cover(cover.build()))
}
