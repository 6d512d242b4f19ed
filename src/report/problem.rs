//! The field `problem` of a JSON result, which says in full what was asked.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    format::{self, stored},
    model::{Question, Words},
    problem::{
        board::{Board, Piece, Problem, Step, SymmetryMode, Turn, Variants},
        graph::Graph,
        instance::Instance,
        rules::Rules,
        tiling::Tiling,
    },
};

/// All that defines a problem. A graph or a cover is too long for that, so it has only its fingerprint.
#[derive(Serialize)]
pub(crate) struct ProblemRecord {
    text: String,
    #[serde(flatten)]
    terms: Terms,
    fingerprint: Option<String>,
}

/// The fields of each family.
#[derive(Serialize)]
#[serde(untagged)]
enum Terms {
    Board {
        piece: String,
        leaps: Vec<[i32; 2]>,
        rides: Vec<[i32; 2]>,
        #[serde(flatten)]
        rules: RulesRecord,
        blocking: bool,
        pieces: String,
        with: Vec<KindRecord>,
        quota: Option<u32>,
        regions: Option<Vec<String>>,
        #[serde(flatten)]
        symmetry: SymmetryRecord,
        topology: &'static str,
        rows: u32,
        columns: u32,
        grid: Option<Vec<String>>,
    },
    Graph {
        vertices: u32,
        edges: usize,
        #[serde(flatten)]
        rules: RulesRecord,
        pieces: String,
    },
    Tiling {
        tiles: BTreeMap<String, String>,
        turns: &'static str,
        copies: String,
        copies_of: BTreeMap<String, String>,
        packing: bool,
        given: Vec<String>,
        pieces: String,
        #[serde(flatten)]
        symmetry: SymmetryRecord,
        topology: &'static str,
        rows: u32,
        columns: u32,
        grid: Option<Vec<String>>,
    },
    Sudoku {
        side: u32,
        grid: Vec<String>,
        regions: Option<Vec<String>>,
        diagonals: bool,
    },
    Cover {
        items: usize,
        options: usize,
    },
}

#[derive(Serialize)]
struct RulesRecord {
    rule: &'static str,
    piece_attackers: String,
    empty_attackers: String,
}

impl From<Rules> for RulesRecord {
    fn from(rules: Rules) -> Self {
        Self {
            rule: rules.rule.name(),
            piece_attackers: rules.piece().to_string(),
            empty_attackers: rules.empty().to_string(),
        }
    }
}

#[derive(Serialize)]
struct SymmetryRecord {
    unique: bool,
    shifts: bool,
    invariant: Option<&'static str>,
}

impl From<SymmetryMode> for SymmetryRecord {
    fn from(symmetry: SymmetryMode) -> Self {
        let (unique, shifts, invariant) = symmetry.as_options();
        Self { unique, shifts, invariant: invariant.map(Turn::name) }
    }
}

#[derive(Serialize)]
struct KindRecord {
    piece: String,
    leaps: Vec<[i32; 2]>,
    rides: Vec<[i32; 2]>,
    count: u32,
}

/// Steps are rows down and columns right, and each stands for its opposite too.
pub(crate) fn steps(steps: &[Step]) -> Vec<[i32; 2]> {
    steps.iter().map(|step| [step.down, step.right]).collect()
}

/// The rows of a board, unless every square is open.
fn grid(board: &Board) -> Option<Vec<String>> {
    (!board.is_open()).then(|| stored::grid_of(board).lines().map(String::from).collect())
}

impl ProblemRecord {
    /// Every field of a problem is named here, so a new one does not compile until the record has decided about it.
    pub fn of(instance: Instance, question: Question) -> Self {
        let terms = match instance {
            Instance::Board(
                problem @ Problem {
                    piece,
                    board,
                    rules,
                    blocking: _,
                    variants,
                    pieces: _,
                    symmetry,
                },
            ) => {
                let Variants { others, quota, regions } = variants;
                let kind = |(piece, count): &(Piece, u32)| KindRecord {
                    piece: piece.name().into(),
                    leaps: steps(piece.leaps()),
                    rides: steps(piece.rides()),
                    count: *count,
                };
                Terms::Board {
                    piece: piece.name().into(),
                    leaps: steps(piece.leaps()),
                    rides: steps(piece.rides()),
                    rules: (*rules).into(),
                    blocking: problem.has_blocking(),
                    pieces: question.pieces(instance.family()).to_string(),
                    with: others.iter().map(kind).collect(),
                    quota: *quota,
                    regions: regions.as_ref().map(|regions| regions.lines().collect()),
                    symmetry: (*symmetry).into(),
                    topology: board.topology().name(),
                    rows: board.rows(),
                    columns: board.columns(),
                    grid: grid(board),
                }
            }
            Instance::Graph(graph @ Graph { neighbours: _, names: _, rules, pieces: _ }) => {
                Terms::Graph {
                    vertices: graph.vertex_count(),
                    edges: graph.edge_count(),
                    rules: (*rules).into(),
                    pieces: question.pieces(instance.family()).to_string(),
                }
            }
            Instance::Tiling(
                tiling @ Tiling { tiles, board, is_packing, given, pieces: _, symmetry, stock: _ },
            ) => {
                let own_copies = tiles.copies_of.iter();
                Terms::Tiling {
                    tiles: tiles
                        .shapes
                        .iter()
                        .map(|(name, shape)| (name.clone(), shape.to_string()))
                        .collect(),
                    turns: tiles.turns.name(),
                    copies: tiles.copies.to_string(),
                    copies_of: own_copies
                        .map(|(name, copies)| (name.clone(), copies.to_string()))
                        .collect(),
                    packing: *is_packing,
                    given: given.iter().map(|&place| tiling.name_of(place)).collect(),
                    pieces: question.pieces(instance.family()).to_string(),
                    symmetry: (*symmetry).into(),
                    topology: board.topology().name(),
                    rows: board.rows(),
                    columns: board.columns(),
                    grid: grid(board),
                }
            }
            Instance::Sudoku(sudoku) => Terms::Sudoku {
                side: sudoku.side(),
                grid: sudoku.rows(),
                regions: sudoku.unusual_boxes(),
                diagonals: sudoku.has_diagonals,
            },
            Instance::Cover(cover) => {
                Terms::Cover { items: cover.item_count(), options: cover.option_count() }
            }
        };
        Self {
            text: format::full_subject(question, instance),
            terms,
            fingerprint: format::fingerprint(instance),
        }
    }
}
