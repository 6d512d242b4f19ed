//! Spells a problem out for a proof's statement, and reads it back.

use itertools::Itertools;

use crate::{
    board::{Problem, Step},
    cover::{Cover, OptionId},
    error::Result,
    format::stored,
    instance::{Instance, OwnedInstance},
    limits,
    model::Pieces,
    solve::Question,
    sumcheck::{FORMAT_VERSION, StatedBoard, StatedCover, Statement},
};

/// A statement that has no claims and no answer yet.
pub(super) fn of(instance: Instance, question: Question) -> Result<Statement> {
    let (board, cover) = match instance {
        Instance::Board(problem) => {
            limits::FORMULATED_AREA.check("the board of a sum-check", problem.board().area())?;
            (Some(stated_board(problem, question)), None)
        }
        Instance::Cover(cover) => (None, Some(stated_cover(cover))),
    };
    let (question, answer, claims) = (question.to_string(), String::new(), Vec::new());
    Ok(Statement { format: FORMAT_VERSION, question, answer, board, cover, claims })
}

fn stated_board(problem: &Problem, question: Question) -> StatedBoard {
    let Problem { piece, board, rule, pieces: _, unique, invariant } = problem;
    let steps = |steps: &[Step]| steps.iter().map(|step| (step.down, step.right)).collect();
    // An optimum refers to all placements.
    let symmetry = match invariant {
        _ if question.goal().is_some() => "none",
        Some(turn) => turn.name(),
        None if *unique => "unique",
        None => "none",
    };
    StatedBoard {
        piece: piece.name().into(),
        plural: piece.plural().into(),
        leaps: steps(piece.leaps()),
        rides: steps(piece.rides()),
        rule: rule.to_string(),
        pieces: question.pieces(Instance::Board(problem)).to_string(),
        symmetry: symmetry.into(),
        topology: board.topology().to_string(),
        rows: board.rows(),
        columns: board.columns(),
        grid: stored::grid_of(board),
    }
}

fn stated_cover(cover: &Cover) -> StatedCover {
    let (primary, secondary) = cover.names.split_at(cover.bounds.len());
    let bounded = primary.iter().zip(&cover.bounds);
    let word = |(item, colour): (&str, Option<&str>)| [item].into_iter().chain(colour).join(":");
    let words = |option| cover.items_of(OptionId::new(option)).map(word).collect();
    StatedCover {
        primary: bounded.map(|(name, bounds)| (name.clone(), bounds.least, bounds.most)).collect(),
        secondary: secondary.to_vec(),
        options: (0..cover.option_count()).map(words).collect(),
    }
}

/// The problem of a statement that has passed its check.
pub(crate) fn stated_instance(statement: &Statement) -> Result<OwnedInstance> {
    if let Some(it) = &statement.board {
        let piece = stored::piece_of(&it.piece, &it.plural, None, &it.leaps, &it.rides)?;
        let board =
            stored::board_of(it.rows, it.columns, &it.grid)?.with_topology(it.topology.parse()?)?;
        let pieces: Pieces = it.pieces.parse()?;
        let problem = Problem::new(piece, board).with_rule(it.rule.parse()?)?.with_pieces(pieces);
        return Ok(OwnedInstance::Board(match it.symmetry.as_str() {
            "none" => problem,
            "unique" => problem.up_to_symmetry()?,
            turn => problem.invariant_under(turn.parse()?)?,
        }));
    }
    let (mut cover, stated) = (Cover::builder(), statement.cover.as_ref().expect("it is no board"));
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
    Ok(OwnedInstance::Cover(cover.build()))
}
