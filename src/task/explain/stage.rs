//! What a recorded search works with: the matrix, and what each choice looks like on the board.
//!
//! Dancing Links chooses options, and the backtracker chooses pieces. A *move* is either, so one story tells of both.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    Matrix,
    recording::{self, Move, MoveId},
};
use crate::{
    base::budget::{Budget, Flow},
    model::{Case, Choice, Size},
    problem::{
        cover::{Entry, ItemId},
        instance::Instance,
        rules::Arena,
    },
};

/// A case's matrix and moves, which stay the same throughout a search.
pub(super) struct Stage<'a> {
    pub instance: Instance<'a>,
    /// How many choices of kind 0 are wanted.
    pub size: Size,
    pub matrix: Matrix,
    /// The options, and then the pieces that the matrix leaves out but a backtracker may try.
    pub moves: Vec<Move>,
    /// The sites and rules of a board or a graph.
    pub arena: Option<Arena<'a>>,
    by_choice: FxHashMap<Choice, MoveId>,
}

impl<'a> Stage<'a> {
    pub fn of(instance: Instance<'a>, case: Case, budget: &Budget) -> Flow<Self> {
        let matrix = Matrix::of(instance, case, budget)?;
        let family = instance.family();
        let givens = recording::givens(instance);
        let arena = match instance {
            Instance::Board(problem) => Some(problem.arena()),
            Instance::Graph(graph) => Some(graph.arena()),
            Instance::Sudoku(_) | Instance::Tiling(_) | Instance::Cover(_) => None,
        };

        let pieces = arena.is_some().then(|| family.choices()).into_iter().flatten();
        let in_matrix = matrix.choices.iter().flatten().copied().sorted().collect_vec();
        let is_left_out = |choice: &Choice| in_matrix.binary_search(choice).is_err();
        let left_out = pieces.chain(givens.clone()).unique().filter(is_left_out);
        let choices = matrix.choices.iter().copied().chain(left_out.map(Some));

        let move_of = |(index, choice): (usize, Option<Choice>)| match choice {
            Some(choice) => Move::of(instance, choice, &givens),
            None => Move::helper(format!("helper {}", index + 1)),
        };
        let moves = choices.enumerate().map(move_of).collect_vec();
        let numbered = (0..).map(MoveId::new).zip(&moves);
        let by_choice = numbered.filter_map(|(id, step)| Some((step.choice?, id))).collect();
        Ok(Self { instance, size: case.size, matrix, moves, arena, by_choice })
    }

    pub fn move_of(&self, choice: Choice) -> MoveId {
        self.by_choice[&choice]
    }

    pub fn givens(&self) -> impl Iterator<Item = MoveId> + Clone {
        (0..self.moves.len()).map(MoveId::new).filter(|&id| self.moves[id].is_given)
    }

    /// The entries of a move's option. A move that the matrix leaves out has none.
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
        if let Instance::Graph(graph) = self.instance {
            return format!("vertex {}", graph.vertex_name(site.index()));
        }
        let board = self.instance.board().expect("only boards and graphs have sites");
        board.name_of(board.square_of(site))
    }

    /// Moves an item that only a given covers to the front, for each given. Of equally good items Dancing
    /// Links takes the first, so it then starts with the givens.
    pub fn put_givens_first(&mut self) {
        let cover = &self.matrix.cover;
        let sizes = cover.item_sizes();
        let is_own = |&item: &ItemId| sizes[item] == 1 && cover.bounds_of(item).least == 1;
        let own_item = |id| self.entries(id).iter().map(|entry| entry.item).find(is_own);
        let order = self.givens().filter_map(own_item).chain(cover.items()).unique().collect_vec();
        let mut new_ids = order.clone();
        for (index, &item) in order.iter().enumerate() {
            new_ids[item] = ItemId::new(index);
        }

        let Matrix { cover, items, .. } = &mut self.matrix;
        let moved = |entry: &Entry| Entry { item: new_ids[entry.item], ..*entry };
        cover.options = cover.options.iter().map(|option| option.iter().map(moved)).collect();
        cover.bounds = order[..cover.bounds.len()].iter().map(|&item| cover.bounds[item]).collect();
        cover.names = order.iter().map(|&item| cover.names[item].clone()).collect();
        let renumbered = items.drain(..).zip(new_ids).sorted_by_key(|&(_, id)| id);
        *items = renumbered.map(|(item, _)| item).collect();
    }
}
