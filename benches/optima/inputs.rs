//! The benchmark's files, which are drawn from a seed.

use std::ops::ControlFlow;

use boardcover::{Board, Piece, Placement, Problem, Regions, Solver};
use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::Result;

/// The file that a name describes, if it describes one.
///
/// - `holes-50-20`, `walls-50-20`: a board of side 50, on which each square is marked with a chance of 20%.
/// - `stars-10-2`: the regions of a two-star Star Battle of side 10 that has exactly one solution.
/// - `random-150-6`: a graph of 150 vertices that have 6 neighbours on average.
/// - `hexagon-7-2`: a hexagonal board of side 7, for a piece that goes up to 2 cells along any of its three lines.
pub fn text_of(name: &str, seed: u64) -> Result<Option<String>> {
    let parts = name.split('-').collect_tuple();
    let Some((kind, Ok(size), Ok(detail))) = parts.map(|(kind, a, b)| (kind, a.parse(), b.parse()))
    else {
        return Ok(None);
    };
    let random = &mut Rng::with_seed(seed);
    Ok(Some(match kind {
        "stars" => star_battle(size, detail, random)?,
        "random" => {
            let edge = |_| (random.usize(..size), random.usize(..size));
            graph(size, (0..size * detail / 2).map(edge).collect())
        }
        "hexagon" => hexagon(size as i32, detail as i32),
        _ => {
            let mark = if kind == "walls" { '#' } else { '*' };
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
    let cells = iproduct!(1 - side..side, 1 - side..side).map(|(x, y)| [x, y, x + y]);
    let cells = cells.filter(|cell| cell[2].abs() < side).collect_vec();
    let attacks = |&(a, b): &(usize, usize)| {
        let apart = [0, 1, 2].map(|axis| (cells[a][axis] - cells[b][axis]).abs());
        apart.contains(&0) && apart.iter().all(|&it| it <= range)
    };
    graph(cells.len(), (0..cells.len()).tuple_combinations().filter(attacks).collect())
}

/// Starts with the rows as regions, and lets them drift round one solution after another. Then, as long as
/// there is a second solution, it gives a square of that to a neighbouring region. Regions stay connected.
fn star_battle(side: usize, quota: usize, random: &mut Rng) -> Result<String> {
    let beside = move |at: usize| {
        (0..side * side).filter(move |it| {
            (it / side).abs_diff(at / side) + (it % side).abs_diff(at % side) == 1
        })
    };
    let squares = |placement: &Placement| {
        placement
            .squares()
            .iter()
            .map(|it| it.row() as usize * side + it.column() as usize)
            .collect_vec()
    };
    let open = Problem::new(Piece::king(), Board::square(side as u32)?).with_quota(quota as u32)?;
    let solutions = |labels: &[usize]| -> Result<Vec<Vec<usize>>> {
        let (problem, mut found) =
            (open.clone().with_regions(Regions::new(labels.chunks(side))?)?, Vec::new());
        Solver::new()
            .threads(1)
            .for_each(&problem, |placement| {
                found.push(squares(&placement));
                if found.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?
            .exact()?;
        Ok(found)
    };
    let is_connected = |labels: &[usize], label: usize| {
        let mut left = labels.iter().positions(|&it| it == label).collect_vec();
        let mut reached = Vec::from_iter(left.pop());
        while let Some(at) = reached.pop() {
            reached.extend(left.extract_if(.., |it| beside(at).contains(it)));
        }
        left.is_empty()
    };
    let mut labels = (0..side * side).map(|at| at / side).collect_vec();
    let shake = |labels: &mut Vec<usize>, stars: &[usize], among: &[usize], random: &mut Rng| {
        let at = among[random.usize(..among.len())];
        let (old, neighbours) = (labels[at], beside(at).collect_vec());
        labels[at] = labels[neighbours[random.usize(..neighbours.len())]];
        if stars.contains(&at) || !is_connected(labels, old) {
            labels[at] = old;
        }
        labels[at] != old
    };
    let (all, mut stars) = ((0..side * side).collect_vec(), Vec::new());
    for _ in 0..100 {
        stars = random.choice(solutions(&labels)?).ok_or("the board is too small")?;
        (0..3 * all.len()).for_each(|_| _ = shake(&mut labels, &stars, &all, random));
    }
    while let Some(other) = solutions(&labels)?.into_iter().find(|it| *it != stars) {
        if !(0..200).any(|_| shake(&mut labels, &stars, &other, random)) {
            (0..side).for_each(|_| _ = shake(&mut labels, &stars, &all, random));
        }
    }
    Ok(labels.chunks(side).map(|row| row.iter().join(" ")).join("\n"))
}
