//! One placement of non-attacking riders, by a linear pattern or by min-conflicts.
//!
//! The pattern puts row r's piece in column a·r, wrapped round. Min-conflicts keeps one piece on each line of some
//! direction, a *lane*, and moves an attacked piece to the square of its lane that is attacked least. A line where
//! pieces keep meeting gets heavier, which breaks cycles. Neither method can refute anything, so a complete search
//! stands behind them: the other engines under `auto`, and otherwise `dlx`.
//!
//! The local search is from Minton, Johnston, Philips and Laird, "Minimizing conflicts: a heuristic repair method for
//! constraint satisfaction and scheduling problems", 1992. The weights are from Morris, "The breakout method for
//! escaping from local minima", 1993.

use std::cmp::Reverse;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use crate::{
    base::{
        budget::{Budget, Flow},
        error::Error,
        index::Lists,
        limits,
    },
    engine::{
        Bracket, Capabilities, Cost, Engine, Method, Misfit, Optimiser, Properties, Run, Settings,
        Task,
        search::{fit, meter::Work, tickets::Worker},
        tuning,
    },
    model::{Case, Goal, Lowering, Size, Solution},
    problem::{
        board::{Board, Cell, Lines, Placement, Problem, Square},
        rules::BasicRule,
    },
};

/// `repair` makes as many rounds as there are pieces, and its share falls after the hopeful ones.
const MOVES_PER_ROUND_AND_PIECE: usize = 100;
const HOPEFUL_ROUNDS: usize = 70;
/// A line's weight at the start. It gains 1 each time that pieces meet on the line.
const LEAST_WEIGHT: i32 = 30;
/// The factors a that a pattern may have.
const FACTORS: std::ops::RangeInclusive<u64> = 1..=12;
/// A placed piece cannot move away, so its attack counts this many times.
const WEIGHT_OF_PLACED: i32 = 1 << 12;

pub(crate) struct Repair;

impl Method for Repair {
    fn fits(&self, case: Case, task: Task, _: &Budget) -> Result<(), Misfit> {
        let (Problem { piece, .. }, rule) = fit::under_a_basic_rule(case)?;
        let takes_rule = match rule {
            BasicRule::Nonattacking => true,
            BasicRule::Dominating | BasicRule::IndependentDominating => false,
        };
        if !takes_rule || piece.rides().is_empty() {
            return Err("takes only non-attacking pieces that ride");
        }
        if !matches!(task, Task::Optimum(Goal::Max) | Task::FindOne) || !case.is_unrestricted() {
            return Err("finds only the most pieces, or one placement");
        }
        Ok(())
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        match find(case, Some(case.size.least), run)? {
            Some(solution) => run.alone(|worker| worker.found(|| solution)),
            None if run.meter.is_some() => Err(gave_up().into()),
            None => self.properties().fallback.take_over(case, run),
        }
    }

    /// Min-conflicts takes its lines from the same code as the matrix.
    fn expected_lowering(&self, _: Case) -> Option<Lowering> {
        Some(Lowering::Matrix)
    }

    fn cost(&self, case: Case, _: Task, _: &Budget, _: &Settings) -> Option<Cost> {
        let squares = case.problem.number_limit().min(limits::FORMULATED_AREA.most);
        Some(Cost::new(tuning::SECONDS_PER_LINED_SQUARE * squares as f64, tuning::SPECIALIST_SHARE))
    }

    fn properties(&self) -> Properties {
        Properties { gains_from_parts: false, fallback: Engine::Dlx, ..Properties::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { optimiser: Some(self), ..Capabilities::default() }
    }
}

impl Optimiser for Repair {
    /// A piece on every line of one direction is the most that there can be.
    fn optimum(&self, bracket: Bracket, run: &mut Run) -> Flow {
        match find(bracket.case, None, run)? {
            Some(best) => bracket.settle(Some(best)),
            None if run.meter.is_some() => Err(gave_up().into()),
            None => Ok(()),
        }
    }
}

/// An entrant that ends with this error leaves the task to the others.
fn gave_up() -> Error {
    Error::Limit("min-conflicts has found no placement within its limit of moves".into())
}

/// A placement of a number of `pieces`, or else of one on each line of some direction.
fn find(case: Case, pieces: Option<u64>, run: &mut Run) -> Flow<Option<Solution>> {
    let problem = fit::board_of(case);
    let board = problem.board();
    let rides_along_rows =
        problem.piece().rides().iter().any(|ride| ride.down == 0 && ride.right == 1);
    let one_per_row = (board.is_open() && rides_along_rows).then_some(board.rows().into());
    let mut placement = match pieces.or(one_per_row) {
        Some(pieces) => pattern(problem, pieces, run.budget)?,
        None => None,
    };

    if placement.is_none() && problem.clash().is_none() {
        let mut search = MinConflicts::new(problem, run.settings.seed, run.budget)?;
        if let Some(meter) = run.meter {
            meter.restart();
        }
        run.alone(|worker| {
            placement = search.run(pieces, worker)?;
            Ok(())
        })?;
    }

    let Some(placement) = placement else { return Ok(None) };
    let solution = placement.solution(board);
    case.with_size(Size::ANY).require(&solution)?;
    Ok(case.size.contains(solution.size()).then_some(solution))
}

/// The first legal pattern. Each is also tried on a board with one more row and column, without the piece in the corner.
fn pattern(problem: &Problem, pieces: u64, budget: &Budget) -> Flow<Option<Placement>> {
    let rows = u64::from(problem.board().rows());
    let columns = u64::from(problem.board().columns());
    if pieces > rows.min(columns) {
        return Ok(None);
    }
    for (factor, extra) in iproduct!(FACTORS, 0..=1) {
        budget.check()?;
        let column = |row: u64| ((factor * (row + extra)) % (columns + extra)).wrapping_sub(extra);
        let placement =
            (0..pieces).map(|row| Square::new(row as u32, column(row) as u32)).collect();
        if problem.check_rule(&placement).is_ok() {
            return Ok(Some(placement));
        }
    }
    Ok(None)
}

/// The pieces on one line, or a leap away from one square.
#[derive(Clone, Copy)]
struct Crowd {
    pieces: i32,
    /// What a conflict with each of them costs.
    weight: i32,
}

/// The lines of a direction that crosses the lanes.
struct Direction<'a> {
    lines: Lines<'a>,
    /// The crowd of its first line.
    first_crowd: usize,
}

impl Direction<'_> {
    #[inline(always)]
    fn crowd_at(&self, square: Square) -> usize {
        self.first_crowd + self.lines.of(square).index()
    }
}

struct MinConflicts<'a> {
    problem: &'a Problem,
    /// The open squares of each lane that has no placed piece, the longest lane first.
    lanes: Lists<Square>,
    crossing: Vec<Direction<'a>>,
    /// One for each crossing line, and then, if the piece leaps, one for each square.
    crowds: Vec<Crowd>,
    crowd_of_first_square: Option<usize>,
    random: Rng,
}

/// The open squares of each of some `lines` that has no placed piece, the longest line first.
fn free_lanes(board: &Board, lines: &Lines, budget: &Budget) -> Flow<Lists<Square>> {
    let mut has_placed = vec![false; lines.count()];
    board.placed().for_each(|square| has_placed[lines.of(square)] = true);
    let by_line = Lists::grouped(lines.count(), || {
        budget.watch(board.sites()).map(|site| (lines.of(site).index(), site))
    });
    budget.check()?;

    let free = (0..by_line.len()).filter(|&line| !has_placed[line]).map(|line| by_line.get(line));
    let longest_first = free.sorted_by_key(|squares| Reverse(squares.len()));
    Ok(longest_first.map(|squares| squares.iter().copied()).collect())
}

impl<'a> MinConflicts<'a> {
    fn new(problem: &'a Problem, seed: u64, budget: &Budget) -> Flow<Self> {
        let board = problem.board();
        let piece = problem.piece();
        limits::AREA.check("the board of a local search", board.area())?;
        let bytes_per_square = 24 + 4 * piece.rides().len() as u64;
        budget.require_memory("the table of lines", board.area() * bytes_per_square)?;

        // The direction with the fewest lines bounds the pieces best, and gives the lanes.
        let mut directions: Vec<Lines> =
            piece.rides().iter().map(|&ride| Lines::new(board, ride, budget)).try_collect()?;
        let fewest = directions.iter().position_min_by_key(|lines| lines.count());
        let main_direction = directions.remove(fewest.expect("the piece rides"));
        let lanes = free_lanes(board, &main_direction, budget)?;

        let mut crossing = Vec::new();
        let mut crowd_count = 0;
        for lines in directions {
            let first_crowd = crowd_count;
            crowd_count += lines.count();
            crossing.push(Direction { lines, first_crowd });
        }
        let mut crowd_of_first_square = None;
        if !piece.leaps().is_empty() {
            crowd_of_first_square = Some(crowd_count);
            crowd_count += board.area() as usize;
        }

        let crowds = vec![Crowd { pieces: 0, weight: LEAST_WEIGHT }; crowd_count];
        let random = Rng::with_seed(seed);
        let mut search = Self { problem, lanes, crossing, crowds, crowd_of_first_square, random };
        board.placed().for_each(|square| search.add(square, WEIGHT_OF_PLACED));
        Ok(search)
    }

    /// The crowds that attack a square. A piece on the square itself is in those of its lines.
    #[inline(always)]
    fn crowds_around(&self, square: Square) -> impl Iterator<Item = usize> {
        let on_lines = self.crossing.iter().map(move |direction| direction.crowd_at(square));
        let leapers =
            self.crowd_of_first_square.map(|first| first + self.problem.board().index(square));
        on_lines.chain(leapers)
    }

    /// Adds a number of `pieces` on a square to the crowds, or with a negative number takes them away.
    fn add(&mut self, square: Square, pieces: i32) {
        for direction in &self.crossing {
            self.crowds[direction.crowd_at(square)].pieces += pieces;
        }
        let Some(first) = self.crowd_of_first_square else { return };
        let board = self.problem.board();
        let leaps = self.problem.piece().leaps().iter().flat_map(|&leap| [leap, -leap]);
        for to in leaps.filter_map(|leap| board.step(square, leap)).filter(|&to| to != square) {
            self.crowds[first + board.index(to)].pieces += pieces;
        }
    }

    /// Puts a piece on a lane, on a random one of the squares whose attackers weigh least.
    fn put(&mut self, lane: usize) -> Square {
        let squares = self.lanes.get(lane);
        let mut best = squares[0];
        let mut least_cost = i64::MAX;
        let mut ties = 0;
        for &square in squares {
            let crowds = self.crowds_around(square).map(|crowd| self.crowds[crowd]);
            let cost = crowds.map(|crowd| i64::from(crowd.pieces) * i64::from(crowd.weight)).sum();
            if cost <= least_cost {
                ties = if cost < least_cost { 1 } else { ties + 1 };
                least_cost = cost;
                // Reservoir sampling.
                best = if self.random.u32(..ties) == 0 { square } else { best };
            }
        }

        let in_conflict = self.crowds_around(best).filter(|&crowd| self.crowds[crowd].pieces > 0);
        for crowd in in_conflict.collect_vec() {
            self.crowds[crowd].weight += 1;
        }
        self.add(best, 1);
        best
    }

    /// Whether the piece on a square is attacked. It is itself on one line of each crossing direction.
    #[inline(always)]
    fn is_attacked(&self, square: Square) -> bool {
        let pieces: i32 = self.crowds_around(square).map(|crowd| self.crowds[crowd].pieces).sum();
        pieces > self.crossing.len() as i32
    }

    /// `None` if the lanes are too few for the `pieces`, or if the limit of moves is reached.
    fn run(&mut self, pieces: Option<u64>, worker: &mut Worker) -> Flow<Option<Placement>> {
        let board = self.problem.board();
        let lanes = match pieces {
            Some(pieces) => pieces.saturating_sub(board.count(Cell::Placed)) as usize,
            None => self.lanes.len(),
        };
        if lanes > self.lanes.len() {
            return Ok(None);
        }

        let seconds_per_square = tuning::SECONDS_PER_SCORE * (1 + self.crossing.len()) as f64;
        let mut squares = Vec::new();
        for lane in 0..lanes {
            squares.push(self.put(lane));
            worker.report_work(seconds_per_square * self.lanes.get(lane).len() as f64)?;
        }

        for round in 0..=lanes {
            let finished = if round < HOPEFUL_ROUNDS { 0.0 } else { Work::NEXT_TO_NOTHING };
            for _ in 0..=MOVES_PER_ROUND_AND_PIECE * lanes {
                let first = self.random.usize(..lanes.max(1));
                let mut from_first = (first..lanes).chain(0..first);
                let attacked = from_first.find_position(|&lane| self.is_attacked(squares[lane]));
                let Some((lanes_passed, lane)) = attacked else {
                    return Ok(Some(squares.into_iter().chain(board.placed()).collect()));
                };
                self.add(squares[lane], -1);
                squares[lane] = self.put(lane);

                worker.signal.check()?;
                let squares_tried = lanes_passed + self.lanes.get(lane).len() + 10;
                worker
                    .spend(Work { seconds: seconds_per_square * squares_tried as f64, finished })?;
            }
            // The weights decay, so that what was learnt long ago fades.
            for crowd in &mut self.crowds {
                crowd.weight -= (crowd.weight - LEAST_WEIGHT + 3) / 4;
            }
        }
        Ok(None)
    }
}
