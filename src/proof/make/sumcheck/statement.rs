//! Spells a problem out for a proof's statement.

use crate::{
    base::{error::Result, limits},
    format::{
        self,
        stated::{StatedBoard, StatedCover, StatedGraph, StatedKind, StatedPuzzle},
        stored,
    },
    model::{Question, Symmetry},
    problem::{
        board::{Motion, Piece, Problem, Variants},
        cover::{Cover, OptionId},
        graph::Graph,
        instance::Instance,
    },
    proof::check::{
        Proof,
        definition::symmetry_name,
        sumcheck::{EXTENDED_FORMAT, FORMAT_VERSION, GENERAL_FORMAT, Statement},
    },
};

/// A statement that has no claims and no answer yet, in the first format that can hold it.
pub(super) fn of(instance: Instance, question: Question) -> Result<Statement> {
    Proof::Sumcheck.require_suited(instance, question)?;
    let mut statement = Statement {
        format: match instance {
            _ if instance.has_basic_symmetry() => FORMAT_VERSION,
            _ if instance.is_extended() => EXTENDED_FORMAT,
            _ => GENERAL_FORMAT,
        },
        question: question.to_string(),
        answer: String::new(),
        board: None,
        graph: None,
        puzzle: None,
        cover: None,
        claims: Vec::new(),
    };
    match instance {
        Instance::Board(problem) => {
            limits::FORMULATED_AREA.check("the board of a sum-check", problem.board().area())?;
            statement.board = Some(stated_board(problem, question));
        }
        Instance::Graph(graph) => statement.graph = Some(stated_graph(graph, question)),
        Instance::Tiling(tiling) => {
            let mut stated = format::puzzle::stated_tiling(tiling);
            stated.pieces = question.pieces(instance.family()).to_string();
            stated.symmetry = symmetry_for(question, &stated.symmetry);
            statement.puzzle = Some(StatedPuzzle::Tiling(stated));
        }
        Instance::Sudoku(_) => statement.puzzle = format::puzzle::stated(instance),
        Instance::Cover(cover) => statement.cover = Some(stated_cover(cover)),
    }
    Ok(statement)
}

/// An optimum refers to all solutions.
fn symmetry_for(question: Question, own: &str) -> String {
    if question.goal().is_some() { "none" } else { own }.into()
}

/// What a claim calls a symmetry.
pub(super) fn name_of(symmetry: Symmetry, instance: Instance) -> String {
    let Motion { isometry, shift, swaps, second: _ } =
        instance.board().map(|board| Motion::of(symmetry, board)).unwrap_or_default();
    symmetry_name(isometry.position(), swaps, (shift.row.into(), shift.column.into()))
}

fn stated_board(problem: &Problem, question: Question) -> StatedBoard {
    let Problem { piece, board, rules, blocking: _, variants, pieces: _, symmetry } = problem;
    let Variants { others, quota, regions } = variants;
    let stated_kind = |(piece, count): &(Piece, u32)| StatedKind {
        piece: piece.name().into(),
        plural: piece.plural().into(),
        leaps: stored::pairs_of(piece.leaps()),
        rides: stored::pairs_of(piece.rides()),
        count: *count,
    };
    let (rule, piece_attackers, empty_attackers) = stored::words_of(*rules);

    StatedBoard {
        piece: piece.name().into(),
        plural: piece.plural().into(),
        leaps: stored::pairs_of(piece.leaps()),
        rides: stored::pairs_of(piece.rides()),
        rule,
        pieces: question.pieces(problem).to_string(),
        symmetry: symmetry_for(question, format::puzzle::symmetry_word(*symmetry)),
        topology: board.topology().to_string(),
        rows: board.rows(),
        columns: board.columns(),
        grid: stored::grid_of(board),
        piece_attackers,
        empty_attackers,
        quota: *quota,
        regions: regions.as_ref().map(stored::regions_text),
        with: (!others.is_empty()).then(|| others.iter().map(stated_kind).collect()),
    }
}

fn stated_graph(graph: &Graph, question: Question) -> StatedGraph {
    StatedGraph { pieces: question.pieces(graph).to_string(), ..StatedGraph::of(graph) }
}

fn stated_cover(cover: &Cover) -> StatedCover {
    let (primary, secondary) = cover.names.split_at(cover.bounds.len());
    let bounded = primary.iter().zip(&cover.bounds);
    let words = |option| cover.words_of(OptionId::new(option)).collect();
    StatedCover {
        primary: bounded.map(|(name, bounds)| (name.clone(), bounds.least, bounds.most)).collect(),
        secondary: secondary.to_vec(),
        options: (0..cover.option_count()).map(words).collect(),
    }
}
