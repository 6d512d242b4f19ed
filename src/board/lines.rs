//! The lowering for a matrix. A *line* is a run of squares between walls and edges, in the direction
//! of a ride. `encodings/README.md` explains the formulation beside worked examples.

use itertools::Itertools;

use super::{Board, Cell, Problem, Square, Step, Topology};
use crate::{
    budget::{Budget, Flow},
    index::{Lists, index_type},
    limits,
    model::{Block, ChoiceId, Kind, Model, Size},
};

pub(super) fn lower<'a>(problem: &'a Problem, budget: &Budget) -> Flow<Model<'a>> {
    let Problem { piece, board, rule, pieces: _, unique: _, invariant: _ } = problem;
    board.require_searchable("the board of an exact cover")?;
    let steps = piece.rides().len() + 2 * piece.leaps().len();
    limits::ENTRIES.check("the matrix", board.site_count() * steps as u64)?;
    // A leap can make a clique, and so a named item, for every site.
    let bytes = 100 + 30 * piece.rides().len() + 120 * piece.leaps().len();
    budget.require_memory(
        "the matrix",
        (8 + 4 * piece.rides().len() as u64) * board.area() + board.site_count() * bytes as u64,
    )?;

    let sites = board.sites().collect_vec();
    let numbered = || (0..).map(ChoiceId::new).zip(sites.iter().copied());
    let mut ids = vec![None; board.area() as usize];
    numbered().for_each(|(id, site)| ids[board.index(site)] = Some(id));

    // Rows and columns come before the diagonals.
    let rides = piece.rides().iter().sorted_by_key(|step| step.down != 0 && step.right != 0);
    let (mut directions, mut line_count) = (Vec::new(), 0);
    for &ride in rides {
        let lines = Lines::new(board, ride, budget)?;
        line_count += lines.count() as u64;
        budget.require_memory("the matrix", 200 * line_count)?;
        let members =
            Lists::grouped(lines.count(), || numbered().map(|(id, it)| (lines.of(it).index(), id)));
        directions.push((ride, lines, members));
    }
    let a_leap_away = |&from: &Square| {
        let leaps = piece.leaps().iter().flat_map(|&leap| [leap, -leap]);
        let landings = leaps.filter_map(|leap| board.step(from, leap)).filter(|&to| to != from);
        budget.check().map(|()| landings.filter_map(|to| ids[board.index(to)]).sorted().dedup())
    };
    let leaps: Lists<ChoiceId> = sites.iter().map(a_leap_away).try_collect()?;

    let mut dominators = Lists::default();
    if rule.needs_domination() {
        let lines = directions.iter().flat_map(|(_, _, members)| members.iter());
        let pairs = lines.map(|line| line.len().pow(2)).sum::<usize>() + leaps.entries().len();
        limits::ENTRIES.check("the matrix", pairs as u64)?;
        budget.require_memory("the matrix", 24 * pairs as u64)?;
        for (id, site) in numbered() {
            budget.check()?;
            let riders = directions.iter().flat_map(|(_, lines, members)| &members[lines.of(site)]);
            dominators.push(riders.chain(&leaps[id]).copied().chain([id]).sorted().dedup());
        }
    }

    let mut blocks = Vec::new();
    if rule.forbids_attacks() {
        for (direction, (ride, _, members)) in directions.into_iter().enumerate() {
            let (kind, prefix) =
                (Kind::Partition { when_full: String::new() }, prefix(ride, direction));
            let block = Block::new("a line has at most one piece", kind, members);
            blocks.push(block.named(move |line| format!("{prefix}{}", line + 1)));
        }
        if !piece.leaps().is_empty() {
            let block = Block::new("no two pieces a leap apart", Kind::Conflicts, leaps);
            blocks.push(block.named(|clique| format!("K{}", clique + 1)));
        }
    }
    let choices = sites.iter().map(|&site| board.choice(site)).collect();
    let placed = board.placed().map(|site| ids[board.index(site)]).collect();
    let some = || Kind::Between(Size::at_least(1));
    blocks.extend([
        Block::new("a placed piece stays", some(), placed)
            .named(by_square('P', board.placed().collect())),
        Block::new("each square is dominated", some(), dominators).named(by_square('S', sites)),
    ]);
    Ok(Model::new(choices, "pieces", blocks))
}

/// How the names of one direction's lines start.
fn prefix(ride: Step, direction: usize) -> String {
    match (ride.down, ride.right) {
        (0, 1) => "R".to_owned(),
        (1, 0) => "C".to_owned(),
        (1, -1) => "U".to_owned(),
        (1, 1) => "D".to_owned(),
        _ => format!("L{}_", direction + 1),
    }
}

/// Names sets that are each about one square.
fn by_square(letter: char, squares: Vec<Square>) -> impl Fn(usize) -> String {
    move |set| format!("{letter}{}_{}", squares[set].row + 1, squares[set].column + 1)
}

index_type! {
    /// A line. Lines are numbered in the reading order of their first sites.
    pub(crate) struct LineId
}

/// A partition of the sites: two are on one line exactly when a ride joins them.
pub(crate) struct Lines<'a> {
    board: &'a Board,
    of_square: Vec<LineId>,
    count: usize,
}

const NO_LINE: LineId = LineId(u32::MAX);

impl<'a> Lines<'a> {
    /// `step` leads forwards. The board's area has been checked against a limit.
    pub fn new(board: &'a Board, step: Step, budget: &Budget) -> Flow<Self> {
        let mut lines = Self { board, of_square: vec![NO_LINE; board.area() as usize], count: 0 };
        match board.topology() {
            Topology::Plane => lines.scan(step, budget),
            _ => lines.walk(step, budget),
        }
        Ok(budget.check().map(|()| lines)?)
    }

    /// On a plane the square one step back has been seen already, so one pass in memory order
    /// does. Holes hand their line on, and walls do not.
    fn scan(&mut self, step: Step, budget: &Budget) {
        let board = self.board;
        budget.watch(board.squares()).for_each(|square| {
            let cell = board.cell(square);
            let behind = board.step(square, -step).filter(|_| cell != Cell::Wall);
            let line = behind.map_or(NO_LINE, |behind| self.of(behind));
            let starts_line = line == NO_LINE && cell.is_site();
            self.of_square[board.index(square)] = if starts_line { self.start() } else { line };
        });
    }

    fn walk(&mut self, step: Step, budget: &Budget) {
        let board = self.board;
        for site in budget.watch(board.sites()) {
            if self.of(site) == NO_LINE {
                let line = self.start();
                for square in board.ride(site, step).chain(board.ride(site, -step)).chain([site]) {
                    self.of_square[board.index(square)] = line;
                }
            }
        }
    }

    fn start(&mut self) -> LineId {
        self.count += 1;
        LineId::new(self.count - 1)
    }

    /// The line through a site.
    #[inline]
    pub fn of(&self, site: Square) -> LineId {
        self.of_square[self.board.index(site)]
    }

    /// How many lines have a site.
    pub fn count(&self) -> usize {
        self.count
    }
}
