//! A board problem as the strategy and the general engines see it.

use itertools::Itertools;

use super::{
    Cell, Isometry, Lines, Placement, Problem, Rule, Step, Topology, chains, colours, greedy,
    lines, parts,
};
use crate::{
    budget::{Budget, Flow},
    index::Lists,
    limits,
    model::{
        Block, Choice, ChoiceId, Extent, Family, Goal, Kind, Lowering, Model, Pieces, Size,
        Solution, Symmetry, SymmetryUse,
    },
};

impl Family for Problem {
    fn number_limit(&self) -> u64 {
        self.board.area()
    }

    fn is_choice(&self, choice: Choice) -> bool {
        self.board.cell(self.board.square_of(choice)).is_site()
    }

    /// One site's attacks stand for those of all.
    fn extent(&self) -> Extent {
        let (board, choices) = (&self.board, self.board.site_count() as f64);
        let (rides, leaps) = (self.piece.rides().len() as f64, self.piece.leaps().len() as f64);
        let ridden =
            board.sites().next().filter(|_| rides > 0.0).map(|it| self.attacks(it).count());
        let pairs = choices * (ridden.unwrap_or(0) as f64 + 2.0 * leaps);
        let (mut sets, mut members) = (0.0, 0.0);
        if self.rule.forbids_attacks() {
            let lines = f64::from(board.rows() + board.columns()) + board.count(Cell::Wall) as f64;
            sets += rides * lines.min(choices) + leaps * choices / 2.0;
            members += choices * (rides + 2.0 * leaps);
        }
        if self.rule.needs_domination() {
            (sets, members) = (sets + choices, members + choices + pairs);
        }
        Extent { choices, sets, members, pairs }
    }

    fn judge(&self, solution: &Solution) -> Result<(), String> {
        self.check_rule(&Placement::of(solution, &self.board)).map_err(|it| it.to_string())
    }

    fn lower(&self, lowering: Lowering, budget: &Budget) -> Flow<Model<'_>> {
        match lowering {
            Lowering::Matrix => lines::lower(self, budget),
            Lowering::Formula => chains::lower(self, budget),
            Lowering::Conflicts => self.walk_attacks(budget),
        }
    }

    fn has_only_conflicts(&self) -> bool {
        let Self { piece: _, board: _, rule, pieces: _, unique: _, invariant: _ } = self;
        match rule {
            Rule::Nonattacking => true,
            Rule::Dominating | Rule::IndependentDominating => false,
        }
    }

    fn has_two_sides(&self) -> bool {
        self.has_only_conflicts() && colours::has_two(self)
    }

    /// An attacked square can take no piece and is dominated already, just as a hole is.
    fn shed(&self, budget: &Budget) -> Flow<Option<Box<dyn Family>>> {
        if !self.rule.forbids_attacks() || self.board.placed().next().is_none() {
            return Ok(None);
        }
        let mut board = self.board.clone();
        for placed in self.board.placed() {
            budget.check()?;
            let open = self.attacks(placed).filter(|&it| self.board.cell(it) == Cell::Open);
            open.into_iter().try_for_each(|square| board.set(square, Cell::Hole))?;
        }
        let rest = Self { board, piece: self.piece.clone(), ..*self };
        Ok((!self.unique || rest.symmetries() == self.symmetries()).then(|| Box::new(rest) as _))
    }

    fn connect(&self, join: &mut dyn FnMut(Choice, Choice), budget: &Budget) -> Flow {
        parts::connect(self, join, budget)
    }

    fn split(&self, parts: &Lists<Choice>, budget: &Budget) -> Flow<Option<Vec<Box<dyn Family>>>> {
        parts::split(self, parts, budget)
    }

    fn wanted(&self) -> Pieces {
        self.pieces()
    }

    fn symmetry_use(&self) -> SymmetryUse {
        match self.invariant {
            Some(turn) => SymmetryUse::Invariant(Isometry::from(turn).numbered()),
            None if self.unique => SymmetryUse::Classes,
            None => SymmetryUse::None,
        }
    }

    fn group(&self) -> Vec<Symmetry> {
        self.symmetries().into_iter().map(Isometry::numbered).collect()
    }

    fn image(&self, symmetry: Symmetry, choice: Choice) -> Choice {
        self.board.choice(Isometry::of(symmetry).map(&self.board, self.board.square_of(choice)))
    }

    /// Where pieces may not attack, no line holds two.
    fn size_bounds(&self, budget: &Budget) -> Flow<Size> {
        let board = &self.board;
        let mut bounds = Size { least: board.count(Cell::Placed), most: board.site_count() };
        if self.rule.forbids_attacks() && board.require_searchable("the board").is_ok() {
            for &ride in self.piece.rides() {
                bounds.most = bounds.most.min(Lines::new(board, ride, budget)?.count() as u64);
            }
        }
        Ok(bounds)
    }

    fn is_unsolvable(&self) -> bool {
        self.clash().is_some()
    }

    fn quick_solution(&self, goal: Goal, budget: &Budget) -> Flow<Option<Solution>> {
        self.board.require_searchable("the board of a search")?;
        Ok(Some(greedy::placement(self, goal, budget)?.solution(&self.board)))
    }

    /// A solver is poor at rides that stride or wrap round.
    fn suits_a_solver(&self) -> bool {
        let is_plane = self.board.topology() == Topology::Plane;
        let is_plain = |ride: &Step| is_plane && ride.down.max(ride.right.abs()) == 1;
        self.has_only_conflicts() && self.piece.rides().iter().all(is_plain)
    }

    fn position(&self, choice: Choice) -> (i64, i64) {
        let square = self.board.square_of(choice);
        (square.row.into(), square.column.into())
    }

    fn describe(&self, wanted: Pieces) -> String {
        self.in_words(wanted)
    }

    fn name_of(&self, choice: Choice) -> String {
        self.board.name_of(self.board.square_of(choice))
    }

    fn line_of(&self, solution: &Solution) -> String {
        Placement::of(solution, &self.board).line(&self.board)
    }
}

impl Problem {
    /// The lowering to conflicts.
    fn walk_attacks(&self, budget: &Budget) -> Flow<Model<'_>> {
        let board = &self.board;
        board.require_searchable("the board of a sweep")?;
        budget.require_memory("the table of attacks", 4 * board.area())?;
        let mut ids = vec![ChoiceId::default(); board.area() as usize];
        board.sites().enumerate().for_each(|(id, site)| ids[board.index(site)] = ChoiceId::new(id));
        let mut attacks = Lists::default();
        for site in board.sites() {
            budget.check()?;
            attacks.push(self.attacks(site).map(|to| ids[board.index(to)]).sorted().dedup());
            let entries = attacks.entries().len() as u64;
            limits::ENTRIES.check("the table of attacks", entries)?;
            budget.require_memory("the table of attacks", 12 * entries)?;
        }
        let placed = board.placed().map(|site| [ids[board.index(site)]]).collect();
        let blocks = vec![
            Block::new("no piece attacks another", Kind::Conflicts, attacks),
            Block::new("a placed piece stays", Kind::Between(Size::at_least(1)), placed),
        ];
        Ok(Model::new(board.sites().map(|site| board.choice(site)).collect(), "pieces", blocks))
    }
}
