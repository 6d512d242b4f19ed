//! Where each choice lies, and the matrix that follows from that.
//!
//! With P poses, pose p with its first square at reading position s has the number s·P + p. On joined edges
//! several of those can put one tile on the same squares, and then only the least is a choice.

use itertools::{Itertools, iproduct};

use super::{Pose, TileId, Tiling};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
    },
    model::{Block, Choice, ChoiceId, Constraint, Family, Model, Size},
    problem::board::{Square, Topology},
};

impl Tiling {
    fn pose_of(&self, choice: Choice) -> &Pose {
        &self.stock.poses[choice.index() % self.stock.poses.len()]
    }

    pub(crate) fn tile_of(&self, choice: Choice) -> TileId {
        self.pose_of(choice).tile
    }

    pub(super) fn first_square(&self, choice: Choice) -> Square {
        self.board.square_of(Choice::new(choice.index() / self.stock.poses.len()))
    }

    /// The squares that a number stands for, in reading order, if they are distinct open squares.
    pub(super) fn laid(&self, choice: Choice) -> Option<Vec<Square>> {
        let board = &self.board;
        let shape = &self.pose_of(choice).shape;
        let first = self.first_square(choice);
        let land = |&step| board.step(first, step).filter(|&to| board.cell(to).is_site());
        let mut squares: Vec<Square> = shape.steps().iter().map(land).collect::<Option<_>>()?;
        squares.sort_unstable();
        // Round joined edges, a tile can overlap itself.
        let are_distinct = squares.is_sorted_by(|square, next| square < next);
        are_distinct.then_some(squares)
    }

    pub(crate) fn squares_of(&self, choice: Choice) -> Vec<Square> {
        self.laid(choice).expect("a choice lies on the board")
    }

    /// The choice that puts a tile on these squares, which are in reading order.
    pub(crate) fn place_of(&self, tile: TileId, squares: &[Square]) -> Option<Choice> {
        // Across joined edges, any of the squares may be the first of a pose.
        let possible_firsts =
            if self.board.topology() == Topology::Plane { 1 } else { squares.len() };
        let number = |(&first, &pose): (&Square, &usize)| {
            Choice::new(self.board.index(first) * self.stock.poses.len() + pose)
        };
        iproduct!(squares.iter().take(possible_firsts), &self.stock.tiles[tile].poses)
            .map(number)
            .find(|&choice| self.laid(choice).is_some_and(|covered| covered == squares))
    }

    /// Lays each choice, and enters it under the squares that it covers.
    pub(super) fn model_for_matrix(&self, budget: &Budget) -> Flow<Model<'_>> {
        let ids = || (0..).map(ChoiceId::new);
        let choices = budget.watch((self as &dyn Family).choices()).collect_vec();
        let places: Lists<Square> =
            budget.watch(choices.iter()).map(|&choice| self.squares_of(choice)).collect();
        budget.check()?;

        let covering = Lists::grouped(self.board.area() as usize, || {
            ids().zip(places.iter()).flat_map(|(id, squares)| {
                squares.iter().map(move |&square| (self.board.index(square), id))
            })
        });
        let of_square = |square| covering.get(self.board.index(square)).iter().copied();
        let of_squares = self.board.sites().map(of_square).collect();
        let of_tiles = Lists::grouped(self.stock.tiles.len(), || {
            choices.iter().map(|&choice| self.tile_of(choice).index()).zip(ids())
        });
        Ok(self.model(choices, of_squares, &of_tiles))
    }

    /// The squares in the order of a model's sets: those that must be covered, and then the others.
    pub(super) fn squares_in_model(&self) -> [Vec<Square>; 2] {
        let (optional, required) =
            self.board.sites().partition(|&square| self.may_stay_bare(square));
        [required, optional]
    }

    /// A model, given the choices that cover each open square, and those of each tile. Its first block has the squares
    /// that must be covered, and a second the other squares if there are any. The rest have the tiles that are counted,
    /// and those that are given.
    pub(super) fn model(
        &self,
        choices: Vec<Choice>,
        of_squares: Lists<ChoiceId>,
        of_tiles: &Lists<ChoiceId>,
    ) -> Model<'_> {
        let block_of_squares = |meaning, times, squares: Vec<Square>, sets| {
            let block = Block::new(meaning, Constraint::Between(times), sets);
            block.named(move |set| self.board.name_of(squares[set]))
        };
        let sets_of = |are_optional: bool| {
            let sets = self.board.sites().zip(of_squares.iter());
            let wanted = sets.filter(|&(square, _)| self.may_stay_bare(square) == are_optional);
            wanted.map(|(_, set)| set.iter().copied()).collect()
        };
        let [required, optional] = self.squares_in_model();
        let mut blocks = vec![block_of_squares(
            "a square is covered",
            Size::exactly(1),
            required,
            sets_of(false),
        )];
        if self.has_optional_squares() {
            blocks.push(block_of_squares(
                "a square may be covered",
                Size::at_most(1),
                optional,
                sets_of(true),
            ));
        }

        let tiles_and_sets = self.stock.tiles.iter().zip(of_tiles.iter());
        let counted = tiles_and_sets.filter(|(tile, _)| tile.wanted != Size::ANY);
        for (wanted, tiles) in &counted.chunk_by(|(tile, _)| tile.wanted) {
            let (tiles, sets): (Vec<_>, Vec<_>) = tiles.unzip();
            let sets = sets.into_iter().map(|set| set.iter().copied()).collect();
            let used = Block::new("a tile is used", Constraint::Between(wanted), sets);
            blocks.push(used.named(move |set| format!("#{}", tiles[set].names[0])));
        }

        if !self.given.is_empty() {
            let id = |place| [ChoiceId::new(choices.binary_search(place).expect("it is a choice"))];
            let sets = self.given.iter().map(id).collect();
            let given = Block::new("a tile is given", Constraint::Between(Size::exactly(1)), sets);
            blocks.push(given.named(|set| format!("@{}", set + 1)));
        }
        Model::new(choices, "tiles", blocks)
    }
}
