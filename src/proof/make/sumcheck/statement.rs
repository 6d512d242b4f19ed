//! Spells a problem out for a proof's statement, and reads it back.

use itertools::Itertools;

use crate::{
    base::{error::Result, limits},
    format::{self, stored},
    model::Symmetry,
    problem::{
        board::{Motion, Piece, Problem, Variants},
        cover::{Cover, OptionId},
        graph::Graph,
        instance::{Instance, OwnedInstance},
        rules::Blocking,
    },
    proof::check::sumcheck::{
        self, FORMAT_VERSION, GENERAL_FORMAT, StatedBoard, StatedCover, StatedGraph, StatedKind,
        StatedPuzzle, Statement,
    },
    solve::Question,
};

/// A statement that has no claims and no answer yet, in the first format that can hold it.
pub(super) fn of(instance: Instance, question: Question) -> Result<Statement> {
    let (mut board, mut graph, mut puzzle, mut cover) = (None, None, None, None);
    match instance {
        Instance::Board(problem) => {
            limits::FORMULATED_AREA.check("the board of a sum-check", problem.board().area())?;
            board = Some(stated_board(problem, question));
        }
        Instance::Graph(whole) => graph = Some(stated_graph(whole, question)),
        Instance::Tiling(tiling) => {
            let mut stated = format::puzzle::stated_tiling(tiling);
            stated.pieces = question.pieces(instance).to_string();
            stated.symmetry = symmetry_for(question, &stated.symmetry);
            puzzle = Some(StatedPuzzle::Tiling(stated));
        }
        Instance::Sudoku(_) => puzzle = format::puzzle::stated(instance),
        Instance::Cover(whole) => cover = Some(stated_cover(whole)),
    }
    let format = if instance.has_basic_symmetry() { FORMAT_VERSION } else { GENERAL_FORMAT };
    let (question, answer, claims) = (question.to_string(), String::new(), Vec::new());
    Ok(Statement { format, question, answer, board, graph, puzzle, cover, claims })
}

/// An optimum refers to all solutions.
fn symmetry_for(question: Question, own: &str) -> String {
    if question.goal().is_some() { "none" } else { own }.into()
}

/// What a claim calls a symmetry.
pub(super) fn name_of(symmetry: Symmetry, instance: Instance) -> String {
    let Motion { isometry, shift, swaps, second: _ } =
        instance.board().map(|board| Motion::of(symmetry, board)).unwrap_or_default();
    sumcheck::symmetry_name(isometry.position(), swaps, (shift.row.into(), shift.column.into()))
}

fn stated_board(problem: &Problem, question: Question) -> StatedBoard {
    let Problem {
        piece,
        board,
        rules,
        blocking: None | Some(Blocking::No),
        variants,
        pieces: _,
        unique,
        shifts,
        invariant,
    } = problem;
    let Variants { others, quota, regions } = variants;
    let kind = |(piece, count): &(Piece, u32)| StatedKind {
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
        pieces: question.pieces(Instance::Board(problem)).to_string(),
        symmetry: symmetry_for(
            question,
            format::puzzle::symmetry_word(*unique, *shifts, *invariant),
        ),
        topology: board.topology().to_string(),
        rows: board.rows(),
        columns: board.columns(),
        grid: stored::grid_of(board),
        piece_attackers,
        empty_attackers,
        quota: *quota,
        regions: regions.as_ref().map(stored::regions_text),
        with: (!others.is_empty()).then(|| others.iter().map(kind).collect()),
    }
}

fn stated_graph(graph: &Graph, question: Question) -> StatedGraph {
    let Graph { neighbours: _, rules, pieces: _ } = graph;
    let (rule, piece_attackers, empty_attackers) = stored::words_of(*rules);
    let (pieces, edges) =
        (question.pieces(Instance::Graph(graph)).to_string(), format::graph::edges_text(graph));
    StatedGraph {
        rule,
        piece_attackers,
        empty_attackers,
        pieces,
        vertices: graph.vertex_count(),
        edges,
    }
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

/// The problem of a statement that has passed its check.
pub(crate) fn stated_instance(statement: &Statement) -> Result<OwnedInstance> {
    if let Some(it) = &statement.board {
        let piece = stored::piece_of(&it.piece, &it.plural, None, &it.leaps, &it.rides)?;
        let board =
            stored::board_of(it.rows, it.columns, &it.grid)?.with_topology(it.topology.parse()?)?;
        let other = |it: &StatedKind| {
            stored::piece_of(&it.piece, &it.plural, None, &it.leaps, &it.rides)
                .map(|piece| (piece, it.count))
        };
        let others = it.with.iter().flatten().map(other).try_collect()?;
        let (unique, shifts, invariant) = format::puzzle::symmetry_of(&it.symmetry)?;
        let problem = Problem {
            rules: stored::rules_of(&it.rule, &it.piece_attackers, &it.empty_attackers)?,
            variants: stored::variants_of(others, it.quota, &it.regions)?,
            unique,
            shifts,
            invariant,
            ..Problem::new(piece, board)
        };
        return Ok(OwnedInstance::Board(
            problem.checked()?.without_blocking().with_pieces(it.pieces.parse()?),
        ));
    }
    if let Some(stated) = &statement.puzzle {
        return format::puzzle::instance_of(stated);
    }
    if let Some(it) = &statement.graph {
        let rules = stored::rules_of(&it.rule, &it.piece_attackers, &it.empty_attackers)?;
        let graph = Graph { rules, ..format::graph::of_edges(it.vertices, &it.edges)? };
        return Ok(OwnedInstance::Graph(graph.with_pieces(it.pieces.parse()?)));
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
