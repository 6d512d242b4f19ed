//! The benchmark's files, which are drawn from a seed.

use std::ops::ControlFlow;

use boardcover::{Board, Piece, Problem, Regions, Solver, Square};
use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::Result;

/// The file that a name describes, if it describes one.
///
/// - `holes-50-20`, `walls-50-20`: a board of side 50, on which each square is marked with a chance of 20%.
/// - `stars-10-2`: the regions of a two-star Star Battle of side 10 that has exactly one solution.
/// - `random-150-6`: a graph of 150 vertices that have 6 neighbours on average.
/// - `hubs-20000-3`: a graph in which each new vertex is joined to 3 others, with a chance that goes by their degrees.
/// - `hexagon-7-2`: a hexagonal board of side 7, for a piece that goes up to 2 cells along any of its three lines.
pub fn text_of(name: &str, seed: u64) -> Result<Option<String>> {
    let Some((form, size, detail)) = name.split('-').collect_tuple() else { return Ok(None) };
    let Ok(size) = size.parse() else { return Ok(None) };
    let Ok(detail) = detail.parse() else { return Ok(None) };

    let random = &mut Rng::with_seed(seed);
    Ok(Some(match form {
        "stars" => star_battle(size, detail, random)?,
        "random" => {
            let edge = |_| (random.usize(..size), random.usize(..size));
            graph(size, (0..size * detail / 2).map(edge).collect())
        }
        "hubs" => {
            let mut edges = (0..=detail).tuple_combinations().collect_vec();
            for (vertex, _) in iproduct!(detail + 1..size, 0..detail) {
                let (a, b) = edges[random.usize(..edges.len())];
                edges.push((if random.bool() { a } else { b }, vertex));
            }
            graph(size, edges)
        }
        "hexagon" => hexagon(size as i32, detail as i32),
        _ => {
            let mark = if form == "walls" { '#' } else { '*' };
            let mut cell = |_| if usize::from(random.u8(..100)) < detail { mark } else { '.' };
            (0..size).map(|_| (0..size).map(&mut cell).join("")).join("\n")
        }
    }))
}

fn graph(vertices: usize, edges: Vec<(usize, usize)>) -> String {
    let lines = edges.iter().map(|(a, b)| format!("e {} {}\n", a + 1, b + 1));
    format!("p edge {vertices} {}\n{}", edges.len(), lines.format(""))
}

fn hexagon(side: i32, range: i32) -> String {
    // A cell has a coordinate for each of the three directions of lines.
    let cells = iproduct!(1 - side..side, 1 - side..side).map(|(x, y)| [x, y, x + y]);
    let cells = cells.filter(|cell| cell[2].abs() < side).collect_vec();
    let attacks = |&(a, b): &(usize, usize)| {
        let apart = [0, 1, 2].map(|axis| (cells[a][axis] - cells[b][axis]).abs());
        apart.contains(&0) && apart.iter().all(|&distance| distance <= range)
    };
    graph(cells.len(), (0..cells.len()).tuple_combinations().filter(attacks).collect())
}

/// Starts with the rows as regions, and lets them drift round one solution after another. Then, as long as
/// there is a second solution, it gives a square of that one to a neighbouring region.
fn star_battle(side: usize, quota: usize, random: &mut Rng) -> Result<String> {
    let all_squares = (0..side * side).collect_vec();
    let labels = all_squares.iter().map(|square| square / side).collect();
    let mut puzzle = StarBattle { side, quota, labels };

    let mut stars = Vec::new();
    for _ in 0..100 {
        stars = random.choice(puzzle.two_solutions()?).ok_or("the board is too small")?;
        for _ in 0..3 * all_squares.len() {
            puzzle.relabel_one(&all_squares, &stars, random);
        }
    }

    while let Some(other) = puzzle.two_solutions()?.into_iter().find(|solution| *solution != stars)
    {
        let is_stuck = !(0..200).any(|_| puzzle.relabel_one(&other, &stars, random));
        if is_stuck {
            for _ in 0..side {
                puzzle.relabel_one(&all_squares, &stars, random);
            }
        }
    }
    Ok(puzzle.labels.chunks(side).map(|row| row.iter().join(" ")).join("\n"))
}

/// A square is its position in reading order. Every region is connected.
struct StarBattle {
    side: usize,
    quota: usize,
    /// The region of each square.
    labels: Vec<usize>,
}

impl StarBattle {
    /// The first two solutions, or all if there are fewer.
    fn two_solutions(&self) -> Result<Vec<Vec<usize>>> {
        let problem = Problem::new(Piece::king(), Board::square(self.side as u32)?)
            .with_quota(self.quota as u32)?
            .with_regions(Regions::new(self.labels.chunks(self.side))?)?;
        let position =
            |square: &Square| square.row() as usize * self.side + square.column() as usize;

        let mut found = Vec::new();
        let listing = Solver::new().threads(1).for_each(&problem, |placement| {
            found.push(placement.squares().iter().map(position).collect());
            if found.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        listing?.exact()?;
        Ok(found)
    }

    fn are_adjacent(&self, a: usize, b: usize) -> bool {
        (a / self.side).abs_diff(b / self.side) + (a % self.side).abs_diff(b % self.side) == 1
    }

    fn is_connected(&self, region: usize) -> bool {
        let mut unreached = self.labels.iter().positions(|&label| label == region).collect_vec();
        let mut frontier = Vec::from_iter(unreached.pop());
        while let Some(square) = frontier.pop() {
            frontier.extend(unreached.extract_if(.., |other| self.are_adjacent(square, *other)));
        }
        unreached.is_empty()
    }

    /// Tries to give one of the `candidates` to a neighbour's region, and says whether anything changed. The `stars`
    /// keep their regions, and so remain a solution.
    fn relabel_one(&mut self, candidates: &[usize], stars: &[usize], random: &mut Rng) -> bool {
        let square = candidates[random.usize(..candidates.len())];
        let neighbours =
            (0..self.labels.len()).filter(|&other| self.are_adjacent(square, other)).collect_vec();
        let neighbour = neighbours[random.usize(..neighbours.len())];

        let old_region = self.labels[square];
        self.labels[square] = self.labels[neighbour];
        if stars.contains(&square) || !self.is_connected(old_region) {
            self.labels[square] = old_region;
        }
        self.labels[square] != old_region
    }
}
