//! A board problem as the strategy and the general engines see it.

use std::rc::Rc;

use itertools::Itertools;

use super::{
    Cell, Lines, Motion, Piece, Placement, Problem, Square, Step, Topology, Variants, chains,
    colours, greedy, lines, parts,
};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
    },
    model::{
        Capabilities, Choice, ChoiceId, Divisible, Extent, Family, Goal, Lowering, Model, Pieces,
        Planar, Position, Presolve, Properties, Size, Solution, Symmetric, Symmetry, SymmetryUse,
        Words,
    },
    problem::rules::{Arena, BasicRule, Quota, for_formula, for_matrix},
};

impl Family for Problem {
    fn number_limit(&self) -> u64 {
        self.board.area()
    }

    fn kinds(&self) -> usize {
        self.pieces_of_kinds().count()
    }

    fn is_choice(&self, choice: Choice) -> bool {
        self.board.cell(self.board.square_of(choice)).is_site()
    }

    fn extent(&self) -> Extent {
        let mut extent: Extent =
            self.pieces_of_kinds().map(|piece| self.extent_of_kind(piece)).sum();
        if self.variants.quota.is_some() {
            // The rows, the columns and the regions.
            extent.sets += 3.0 * f64::from(self.board.rows());
            extent.members += 3.0 * extent.choices;
        }
        extent
    }

    fn judge(&self, solution: &Solution) -> Result<(), String> {
        let placement = Placement::of(solution, &self.board);
        self.check_rule(&placement).map_err(|violation| violation.to_string())
    }

    fn build_model(&self, lowering: Lowering, budget: &Budget) -> Flow<Model<'_>> {
        let pieces = self.pieces_of_kinds();
        match lowering {
            Lowering::Matrix => {
                let moves = pieces.map(|piece| lines::moves(self, piece, budget)).try_collect()?;
                for_matrix::lower(&self.arena(), moves, budget)
            }
            Lowering::Formula => {
                let moves = pieces.map(|piece| chains::moves(self, piece, budget)).try_collect()?;
                for_formula::lower(&self.arena(), moves, budget)
            }
            Lowering::Conflicts => {
                let attacks = self.walk_attacks(&self.piece, budget)?;
                Ok(self.arena().conflicts(attacks))
            }
        }
    }

    fn wanted(&self) -> Pieces {
        self.pieces()
    }

    fn size_bounds(&self, budget: &Budget) -> Flow<Size> {
        if let Some(pieces) = self.pieces_by_quota() {
            return Ok(Size::exactly(pieces));
        }
        let board = &self.board;
        let armies = if self.rules.is_peaceable() { 2 } else { 1 };
        let mut most = board.site_count().saturating_sub(self.other_pieces()) / armies;

        // The pieces on a line all attack each other, so a bound on their attackers is one on the line.
        let attackers = self.rules.piece();
        if !attackers.is_endless()
            && !self.has_blocking()
            && board.require_searchable("the board").is_ok()
        {
            for &ride in self.piece.rides() {
                let lines = Lines::new(board, ride, budget)?.count() as u64;
                most = most.min(lines * (attackers.most + 1));
            }
        }
        Ok(Size { least: board.count(Cell::Placed), most })
    }

    fn properties(&self) -> Properties {
        Properties {
            has_only_conflicts: self.has_only_conflicts(),
            has_blocking: self.has_blocking(),
            is_nonlinear: self.kinds() > 1
                || self.has_blocking()
                || !for_formula::is_linear(self.rules, self.board.has_marks()),
            suits_sat: self.suits_sat(),
            // One piece in each row, column and region leaves a small board few placements.
            is_quick_to_search: self.variants.quota == Some(1)
                && self.variants.regions.as_ref().is_some_and(|regions| regions.side() <= 10)
                && self.kinds() == 1,
        }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities {
            symmetric: Some(self),
            divisible: Some(self),
            presolve: Some(self),
            planar: Some(self),
            framed: None,
        }
    }
}

impl Symmetric for Problem {
    fn symmetry_use(&self) -> SymmetryUse {
        self.symmetry.numbered(&self.board)
    }

    fn group(&self) -> Vec<Symmetry> {
        self.symmetries().into_iter().map(|motion| motion.numbered(&self.board)).collect()
    }

    fn every_symmetry(&self) -> Vec<Symmetry> {
        let motions = Motion::all_for_a_search(&self.board).filter(|motion| motion.keeps(self));
        motions.map(|motion| motion.numbered(&self.board)).collect()
    }

    fn image(&self, symmetry: Symmetry, choice: Choice) -> Choice {
        let board = &self.board;
        let motion = Motion::of(symmetry, board);
        let square = motion.map(board, board.square_of(choice));
        board.choice(square).of_kind(choice.kind() ^ usize::from(motion.swaps))
    }
}

impl Divisible for Problem {
    fn connect(&self, join: &mut dyn FnMut(Choice, Choice), budget: &Budget) -> Flow {
        parts::connect(self, join, budget)
    }

    fn split(&self, parts: &Lists<Choice>, budget: &Budget) -> Flow<Option<Vec<Box<dyn Family>>>> {
        parts::split(self, parts, budget)
    }
}

impl Presolve for Problem {
    fn is_unsolvable(&self) -> bool {
        self.clash().is_some()
    }

    /// Turns the squares that placed pieces attack into holes. Such a square can take no piece and is dominated
    /// already, just as a hole is.
    fn propagate_forced(&self, budget: &Budget) -> Flow<Option<Box<dyn Family>>> {
        let forbids_attacks = self.basic_rule().is_some_and(|rule| rule != BasicRule::Dominating);
        if !forbids_attacks || self.board.placed().next().is_none() {
            return Ok(None);
        }

        let mut board = self.board.clone();
        for placed in self.board.placed() {
            budget.check()?;
            for square in self.attacks(placed) {
                if self.board.cell(square) == Cell::Open {
                    board.set(square, Cell::Hole)?;
                }
            }
        }

        let reduced =
            Self { board, piece: self.piece.clone(), variants: Variants::default(), ..*self };
        // The new holes can hide an old one that broke a symmetry, and a larger group has other classes.
        if self.is_up_to_symmetry() && reduced.symmetries() != self.symmetries() {
            return Ok(None);
        }
        Ok(Some(Box::new(reduced)))
    }

    fn quick_solution(&self, goal: Goal, budget: &Budget) -> Flow<Option<Solution>> {
        self.board.require_searchable("the board of a search")?;
        let rule = match self.basic_rule() {
            Some(rule) => rule,
            None if self.has_only_conflicts() => BasicRule::Nonattacking,
            None => return Ok(None),
        };
        let placement = greedy::placement(self, rule, goal, budget)?;
        Ok(Some(placement.solution(&self.board)))
    }

    fn sizes_to_try(&self, sizes: Size) -> Size {
        self.rules.sizes_to_try(sizes, || self.board.count(Cell::Placed))
    }
}

impl Planar for Problem {
    fn add_squares(&self, choice: Choice, squares: &mut Vec<Position>) {
        let square = self.board.square_of(choice);
        squares.push((square.row.into(), square.column.into()));
    }
}

impl Words for Problem {
    fn describe(&self, wanted: Pieces) -> String {
        self.in_words(wanted)
    }

    fn name_of(&self, choice: Choice) -> String {
        self.line_of(&[choice].into_iter().collect())
    }

    fn line_of(&self, solution: &Solution) -> String {
        Placement::of(solution, &self.board).line(self)
    }
}

impl Problem {
    /// All that is asked of the squares, with no geometry. The board must be small enough to search.
    pub(crate) fn arena(&self) -> Arena<'_> {
        let board = &self.board;
        let Variants { others, quota, regions } = &self.variants;
        let sites = board.sites().map(|site| board.choice(site)).collect_vec();
        let id = |site| ChoiceId::new(sites.partition_point(|&choice| choice < board.choice(site)));

        let sites_by = |zone_of: &dyn Fn(Square) -> usize| {
            Lists::grouped(board.rows() as usize, || {
                board.sites().map(|site| (zone_of(site), id(site)))
            })
        };
        let quota = quota.map(|pieces| {
            let mut zones = vec![
                ("row", 'R', sites_by(&|square| square.row as usize)),
                ("column", 'C', sites_by(&|square| square.column as usize)),
            ];
            if let Some(regions) = regions {
                zones.push(("region", 'G', sites_by(&|square| regions.of(square))));
            }
            Quota { pieces: pieces.into(), zones }
        });

        // A board with no marks is spared the scan.
        let marked = |cell| board.has_marks().then(|| board.all(cell)).into_iter().flatten();
        Arena {
            rules: self.rules,
            has_blocking: self.has_blocking(),
            placed: board.placed().map(id).collect(),
            exempt: marked(Cell::Exempt).map(id).collect(),
            targets: marked(Cell::Target).map(|target| board.choice(target)).collect(),
            others: others.iter().map(|&(_, count)| count.into()).collect(),
            quota,
            sites,
            label: Rc::new(|choice| {
                let Square { row, column } = board.square_of(choice);
                format!("{}_{}", row + 1, column + 1)
            }),
        }
    }

    /// An estimate, in which the attacks of the first site stand for those of all.
    fn extent_of_kind(&self, piece: &Piece) -> Extent {
        let board = &self.board;
        let sites = board.site_count() as f64;
        let rides = piece.rides().len() as f64;
        let leaps = piece.leaps().len() as f64;
        let reached_by_rider = match board.sites().next() {
            Some(first) if rides > 0.0 => {
                self.reach(piece, first).filter(|&to| board.cell(to).is_site()).count()
            }
            _ => 0,
        };

        let lines_per_ride =
            f64::from(board.rows() + board.columns()) + board.count(Cell::Wall) as f64;
        let cliques = rides * lines_per_ride.min(sites) + leaps * sites / 2.0;
        let members = sites * (rides + 2.0 * leaps);
        let pairs = sites * (reached_by_rider as f64 + 2.0 * leaps);
        let mut extent = self.rules.extent(sites, pairs, cliques, members);
        if self.has_blocking() {
            // Each pair is an option of a ray, with an entry for each site between the two.
            extent.choices += pairs;
            extent.sets += 2.0 * rides * sites;
            extent.members += pairs * (3.0 + reached_by_rider as f64 / (4.0 * rides).max(1.0));
        }
        extent
    }

    fn has_only_conflicts(&self) -> bool {
        self.rules.has_only_conflicts() && self.variants == Variants::default()
    }

    /// Whether the only constraints are conflicts, and their graph is bipartite.
    pub(crate) fn is_bipartite(&self, budget: &Budget) -> Flow<bool> {
        Ok(self.has_only_conflicts() && colours::is_bipartite(self, budget)?)
    }

    /// A SAT solver is good at puzzles, and poor at rides that skip squares or wrap round joined edges.
    fn suits_sat(&self) -> bool {
        let is_plane = self.board.topology() == Topology::Plane;
        let is_plain = |ride: &Step| is_plane && ride.down.max(ride.right.abs()) == 1;
        let is_puzzle = self.variants.regions.is_some();
        is_puzzle || self.has_only_conflicts() && self.piece.rides().iter().all(is_plain)
    }
}
