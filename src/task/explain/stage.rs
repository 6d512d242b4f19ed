//! All that a recorded search plays on: the matrix, and what each choice looks like on the board.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Matrix, squares_of};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::index_type,
    },
    model::{Case, Choice, Size},
    problem::{
        board::{Cell, Square},
        cover::{Entry, ItemId, OptionId},
        instance::Instance,
        rules::Arena,
    },
};

index_type! {
    /// A move. The matrix's options come first, in their order.
    pub(crate) struct MoveId
}

impl From<OptionId> for MoveId {
    fn from(option: OptionId) -> Self {
        Self::new(option.index())
    }
}

/// An option, or a piece that the matrix leaves out but a backtracker may try.
pub(crate) struct Move {
    /// A helper has none.
    pub choice: Option<Choice>,
    pub label: String,
    pub squares: Vec<Square>,
    /// The sites and targets that a piece attacks, as choices of kind 0.
    pub attacks: Vec<Choice>,
    pub is_given: bool,
}

pub(crate) struct Stage<'a> {
    pub instance: Instance<'a>,
    /// How many choices of kind 0 are wanted.
    pub size: Size,
    pub matrix: Matrix,
    pub moves: Vec<Move>,
    /// That of a board or a graph.
    pub arena: Option<Arena<'a>>,
    by_choice: FxHashMap<Choice, MoveId>,
}

impl<'a> Stage<'a> {
    pub fn of(instance: Instance<'a>, case: Case, budget: &Budget) -> Flow<Self> {
        let (matrix, family) = (Matrix::of(instance, case, budget)?, instance.family());
        let (arena, givens) = match instance {
            Instance::Board(it) => (
                Some(it.arena()),
                it.board().placed().map(|square| it.board().choice(square)).collect(),
            ),
            Instance::Graph(graph) => (Some(graph.arena()), Vec::new()),
            Instance::Sudoku(sudoku) => (None, sudoku.as_solution().choices().to_vec()),
            Instance::Tiling(_) | Instance::Cover(_) => (None, Vec::new()),
        };
        let pieces = arena.is_some().then(|| family.choices()).into_iter().flatten();
        let own = matrix.choices.iter().flatten().copied().sorted().collect_vec();
        let left_out =
            pieces.chain(givens.clone()).unique().filter(|it| own.binary_search(it).is_err());
        let move_of = |(at, choice): (usize, Option<Choice>)| Move {
            choice,
            label: choice.map_or_else(|| format!("helper {}", at + 1), |it| family.name_of(it)),
            squares: choice.map_or_else(Vec::new, |it| squares_of(instance, it)),
            attacks: choice.map_or_else(Vec::new, |it| attacks_of(instance, it)),
            is_given: choice.is_some_and(|it| givens.contains(&it)),
        };
        let moves = matrix
            .choices
            .iter()
            .copied()
            .chain(left_out.map(Some))
            .enumerate()
            .map(move_of)
            .collect_vec();
        let by_choice = (0..)
            .map(MoveId::new)
            .zip(&moves)
            .filter_map(|(id, it)| Some((it.choice?, id)))
            .collect();
        Ok(Self { instance, size: case.size, matrix, moves, arena, by_choice })
    }

    pub fn move_of(&self, choice: Choice) -> MoveId {
        self.by_choice[&choice]
    }

    pub fn givens(&self) -> impl Iterator<Item = MoveId> + Clone {
        (0..self.moves.len()).map(MoveId::new).filter(|&id| self.moves[id].is_given)
    }

    /// A move's row of the matrix, if it has one.
    pub fn entries(&self, id: MoveId) -> &[Entry] {
        let options = &self.matrix.cover.options;
        if id.index() < options.len() { options.get(id.index()) } else { &[] }
    }

    /// What a sentence calls a move. A bare number would be taken for a count.
    pub fn name(&self, id: MoveId) -> String {
        let Move { choice, label, .. } = &self.moves[id];
        match (self.instance, choice) {
            (Instance::Cover(_), _) => format!("option {label}"),
            (Instance::Graph(_), Some(_)) => format!("vertex {label}"),
            _ => label.clone(),
        }
    }

    /// What a sentence calls a site or a target.
    pub fn site_name(&self, site: Choice) -> String {
        match self.instance.board() {
            Some(board) => board.name_of(board.square_of(site)),
            None => format!("vertex {}", site.index() + 1),
        }
    }

    /// Moves an item that only a given covers to the front, for each given. Of equally good items Dancing
    /// Links takes the first, so it then starts with the givens.
    pub fn put_givens_first(&mut self) {
        let (cover, sizes) = (&self.matrix.cover, self.matrix.cover.item_sizes());
        let is_own = |&item: &ItemId| sizes[item] == 1 && cover.bounds_of(item).least == 1;
        let own_item = |id| self.entries(id).iter().map(|it| it.item).find(is_own);
        let order = self.givens().filter_map(own_item).chain(cover.items()).unique().collect_vec();
        let mut places = order.clone();
        order.iter().enumerate().for_each(|(at, &item)| places[item] = ItemId::new(at));

        let Matrix { cover, items, .. } = &mut self.matrix;
        let moved = |it: &Entry| Entry { item: places[it.item], ..*it };
        cover.options = cover.options.iter().map(|it| it.iter().map(moved)).collect();
        cover.bounds = order[..cover.bounds.len()].iter().map(|&it| cover.bounds[it]).collect();
        cover.names = order.iter().map(|&it| cover.names[it].clone()).collect();
        *items = items.drain(..).zip(places).sorted_by_key(|it| it.1).map(|it| it.0).collect();
    }
}

fn attacks_of(instance: Instance, choice: Choice) -> Vec<Choice> {
    match instance {
        Instance::Board(problem) => {
            let board = problem.board();
            let piece = problem.pieces_of_kinds().nth(choice.kind()).expect("it is of a kind");
            let matters = |&it: &Square| board.cell(it).is_site() || board.cell(it) == Cell::Target;
            let reached = problem.reach(piece, board.square_of(choice)).filter(matters);
            reached.map(|it| board.choice(it)).sorted().dedup().collect()
        }
        Instance::Graph(graph) => {
            graph.neighbours.get(choice.index()).iter().map(|it| Choice::new(it.index())).collect()
        }
        Instance::Tiling(_) | Instance::Sudoku(_) | Instance::Cover(_) => Vec::new(),
    }
}
