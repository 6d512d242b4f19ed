//! A recorded search, step by step: all that the viewer shows, whichever method has searched.

use itertools::Itertools;

use super::{Matrix, formula::NamedFormula, squares_of};
use crate::{
    base::{index::index_type, named::counted},
    engine::search::tree::Node,
    model::{Choice, Size},
    problem::{
        board::{Cell, Square},
        cover::{ItemId, OptionId},
        instance::Instance,
    },
};

index_type! {
    /// A move. A matrix's options, or a formula's variables, come first and in their order.
    pub(crate) struct MoveId
}
index_type! {
    /// A node of the search tree, in the order of the visits.
    pub(crate) struct NodeId
}
index_type! {
    /// A position of a recording.
    pub(crate) struct PositionId
}
index_type! {
    /// A clause of a formula.
    pub(crate) struct ClauseId
}

impl From<OptionId> for MoveId {
    fn from(option: OptionId) -> Self {
        Self::new(option.index())
    }
}

pub(crate) struct Recording {
    pub table: Table,
    pub moves: Vec<Move>,
    pub nodes: Vec<TreeNode>,
    pub positions: Vec<Position>,
    pub steps: Vec<Step>,
    /// How many pieces or tiles are wanted, in words.
    pub wanted: Option<String>,
    /// Whether the search goes on after the last step.
    pub is_cut: bool,
}

/// The formulation that is searched.
pub(crate) enum Table {
    Matrix(Box<Matrix>),
    Formula(NamedFormula),
}

/// Something that a search can choose: a piece, a tile, a value, an option or a helper.
pub(crate) struct Move {
    /// A helper has none.
    pub choice: Option<Choice>,
    pub label: String,
    pub squares: Vec<Square>,
    /// The sites and targets that a piece attacks, as choices of kind 0.
    pub attacks: Vec<Choice>,
    pub is_given: bool,
}

pub(crate) struct TreeNode {
    pub parent: Option<NodeId>,
    pub node: Node,
}

/// What is chosen, available and ruled out, as the changes to an earlier position. At first all is available.
#[derive(Default)]
pub(crate) struct Position {
    pub earlier: Option<PositionId>,
    pub chosen: Vec<MoveId>,
    pub available: Vec<MoveId>,
    pub ruled_out: Vec<MoveId>,
}

/// One sentence of the story, with all that it points at.
pub(crate) struct Step {
    pub node: NodeId,
    pub position: PositionId,
    pub sentence: String,
    /// The move that has just been made, taken back or ruled out.
    pub latest: Option<MoveId>,
    pub is_solution: bool,
    pub marks: Marks,
}

/// What the search turns to next, or is stuck at.
#[derive(Clone, Default)]
pub(crate) struct Marks {
    pub is_stuck: bool,
    /// Its name, if it has one.
    pub subject: String,
    pub item: Option<ItemId>,
    pub clause: Option<ClauseId>,
    pub squares: Vec<Square>,
    /// The moves that will be tried for it, in their order.
    pub ways: Vec<MoveId>,
}

impl Recording {
    /// How it ends, in words.
    pub fn ending(&self) -> String {
        let found = self.steps.iter().filter(|step| step.is_solution).count() as u64;
        let solutions = if found == 0 { "no solution".into() } else { counted(found, "solution") };
        if !self.is_cut {
            return format!("The search is over, with {solutions}.");
        }

        let hint = if found == 0 { " Try a smaller problem." } else { "" };
        let steps = self.steps.len();
        format!(
            "The search goes on, but only its first {steps} steps are recorded. They hold {solutions}.{hint}"
        )
    }
}

impl Move {
    pub fn of(instance: Instance, choice: Choice, givens: &[Choice]) -> Self {
        Self {
            choice: Some(choice),
            label: instance.family().name_of(choice),
            squares: squares_of(instance, choice),
            attacks: attacks_of(instance, choice),
            is_given: givens.contains(&choice),
        }
    }

    pub fn helper(label: String) -> Self {
        Self { choice: None, label, squares: Vec::new(), attacks: Vec::new(), is_given: false }
    }
}

/// The choices that every solution must have.
pub(super) fn givens(instance: Instance) -> Vec<Choice> {
    match instance {
        Instance::Board(problem) => {
            problem.board().placed().map(|square| problem.board().choice(square)).collect()
        }
        Instance::Sudoku(sudoku) => sudoku.as_solution().choices().to_vec(),
        Instance::Tiling(tiling) => tiling.given.clone(),
        Instance::Graph(_) | Instance::Cover(_) => Vec::new(),
    }
}

/// How many pieces or tiles are wanted, for the problems that count them. The `size` is that of kind 0.
pub(super) fn wanted(instance: Instance, size: Size) -> Option<String> {
    let (noun, is_peaceable, others) = match instance {
        Instance::Board(problem) => ("piece", problem.rules.is_peaceable(), problem.other_pieces()),
        Instance::Graph(graph) => ("piece", graph.rules.is_peaceable(), 0),
        Instance::Tiling(_) if size != Size::ANY => ("tile", false, 0),
        Instance::Tiling(_) | Instance::Sudoku(_) | Instance::Cover(_) => return None,
    };
    let number = match size {
        Size { least, most } if least == most => counted(least, noun),
        _ if size.is_empty() => return None,
        _ => format!("any number of {noun}s"),
    };
    Some(match others {
        _ if is_peaceable => format!("{number} of each colour"),
        0 => number,
        _ => format!("{number} of the first kind, and {others} more"),
    })
}

/// The sites and targets that a piece attacks, in ascending order.
fn attacks_of(instance: Instance, choice: Choice) -> Vec<Choice> {
    match instance {
        Instance::Board(problem) => {
            let board = problem.board();
            let piece = problem.pieces_of_kinds().nth(choice.kind()).expect("it is of a kind");
            let matters = |&square: &Square| {
                board.cell(square).is_site() || board.cell(square) == Cell::Target
            };
            let reached = problem.reach(piece, board.square_of(choice)).filter(matters);
            reached.map(|square| board.choice(square)).sorted().dedup().collect()
        }
        Instance::Graph(graph) => graph
            .neighbours
            .get(choice.index())
            .iter()
            .map(|vertex| Choice::new(vertex.index()))
            .collect(),
        Instance::Tiling(_) | Instance::Sudoku(_) | Instance::Cover(_) => Vec::new(),
    }
}
