//! The public judges accept a candidate exactly if brute force has it among its solutions. The candidates are true
//! solutions, near misses and junk, and none may cause a panic.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::{
    answer, covers, list_first,
    oracle::{
        general::PieceMap,
        point_of,
        puzzle::{Place, Places, PuzzleOracle},
        square_at,
    },
    pick, puzzles, variants,
};
use crate::{
    Graph, OptionId, Pieces, Placement, Problem, Solver, Square, Sudoku, Tiling, Vertices,
    Violation, format,
    problem::{instance::Instance, sudoku::Symbols, values::AnySolution},
};

const CANDIDATES_PER_PROBLEM: usize = 30;

/// A judge does not search, so it takes any size for an optimum.
fn judged_size(pieces: Pieces) -> Pieces {
    match pieces {
        Pieces::Max | Pieces::Min => Pieces::Any,
        pieces => pieces,
    }
}

/// How often a judge has said yes and no, so that neither answer alone passes a test.
#[derive(Debug, Default)]
struct Verdicts {
    accepted: usize,
    rejected: usize,
}

impl Verdicts {
    /// The candidate is judged rightly, both as it is and by way of the problem's choices.
    #[track_caller]
    fn assert(&mut self, instance: Instance, candidate: &AnySolution, is_solution: bool) {
        let verdict = instance.check(candidate);
        assert_eq!(verdict.is_ok(), is_solution, "{candidate:?}: {verdict:?}");

        let choices = instance.choices_of(candidate);
        let verdict = choices.clone().and_then(|choices| instance.check_choices(&choices));
        assert_eq!(verdict.is_ok(), is_solution, "the choices of {candidate:?}: {verdict:?}");

        match verdict {
            Ok(()) => {
                let choices = choices.unwrap();
                let values = instance.values_of(&choices);
                assert_eq!(values.size(), choices.size());
                assert_eq!(instance.choices_of(&values), Ok(choices));
                self.accepted += 1;
            }
            Err(violation) => {
                assert!(!violation.to_string().is_empty());
                self.rejected += 1;
            }
        }
    }

    #[track_caller]
    fn require_of_each(&self, least: usize) {
        assert!(self.accepted >= least && self.rejected >= least, "{self:?}");
    }
}

/// Half the time it drops, doubles or replaces one of the `parts`, or adds the `stranger`. It always shuffles them.
fn perturb<T: Clone>(parts: &mut Vec<T>, stranger: T, random: &mut Rng) {
    let victim = random.choice(0..parts.len());
    match (random.u8(..8), victim) {
        (0, Some(victim)) => drop(parts.remove(victim)),
        (1, Some(victim)) => parts.push(parts[victim].clone()),
        (2, Some(victim)) => parts[victim] = stranger,
        (3, _) => parts.push(stranger),
        _ => {}
    }
    random.shuffle(parts);
}

/// Mostly a number below `count`, and otherwise one just past the end or far past it.
fn number_or_junk(count: usize, random: &mut Rng) -> usize {
    if count == 0 || random.u8(..5) == 0 {
        *pick(&[count, count + 1, u32::MAX as usize - 1, u32::MAX as usize], random)
    } else {
        random.usize(..count)
    }
}

/// A square's position in reading order may lie past the board, and so does the square.
fn placement_of(pieces: &[(usize, usize)], problem: &Problem) -> Placement {
    let columns = problem.board().columns().max(1);
    let square_of = |index: usize| Square::new(index as u32 / columns, index as u32 % columns);
    Placement::with_kinds(pieces.iter().map(|&(index, kind)| (square_of(index), kind)))
}

/// Every kind after the first goes into the black army.
fn vertices_of(pieces: &[(usize, usize)]) -> Vertices {
    let army = |is_white: bool| {
        let members = pieces.iter().filter(move |&&(_, kind)| (kind == 0) == is_white);
        members.map(|&(vertex, _)| vertex as u32)
    };
    let vertices = Vertices::armies(army(true), army(false));
    assert!(vertices.of_kind(0).eq(army(true).sorted()));
    assert!(vertices.of_kind(1).eq(army(false).sorted()));
    if army(false).next().is_none() {
        assert_eq!(vertices, army(true).collect());
    }
    vertices
}

#[test]
fn pieces_on_a_board_or_a_graph_are_judged_as_brute_force_judges_them() {
    let mut on_boards = Verdicts::default();
    let mut on_graphs = Verdicts::default();
    variants::with_and_without_blocking(600, |oracle, instance, legal, random| {
        let wanted = oracle.wanted(legal, judged_size(oracle.pieces));
        let representative = oracle.representative();
        let is_solution = |pieces: &[(usize, usize)]| {
            let map: PieceMap = pieces.iter().copied().collect();
            let has_no_square_twice = map.len() == pieces.len();
            has_no_square_twice && legal.contains(&map) && wanted.contains(&representative(&map))
        };

        for _ in 0..CANDIDATES_PER_PROBLEM {
            // Few legal solutions have the right size and symmetry, so half the candidates start from those.
            let start = if random.bool() { random.choice(&wanted) } else { random.choice(legal) };
            let mut pieces = start.cloned().unwrap_or_default().into_iter().collect_vec();
            let square = number_or_junk(oracle.square_count(), random);
            let kind = match instance {
                Instance::Graph(_) => usize::from(random.u8(..3) == 0),
                _ => number_or_junk(oracle.kind_count(), random),
            };
            perturb(&mut pieces, (square, kind), random);

            let is_solution = is_solution(&pieces);
            match instance {
                Instance::Board(problem) => {
                    let placement = placement_of(&pieces, problem);
                    on_boards.assert(instance, &AnySolution::Placement(placement), is_solution);
                }
                Instance::Graph(graph) => {
                    let vertices = vertices_of(&pieces);
                    assert_eq!(graph.check(&vertices).is_ok(), is_solution, "{pieces:?}");
                    on_graphs.assert(instance, &AnySolution::Vertices(vertices), is_solution);
                }
                _ => unreachable!("pieces stand on a board or a graph"),
            }
        }
    });
    on_boards.require_of_each(2000);
    on_graphs.require_of_each(500);
}

/// The name and the squares of a tile.
type NamedTile = (String, Vec<Square>);

/// A tile that has several names gets any of them.
fn named_tile(oracle: &PuzzleOracle, place: &Place, random: &mut Rng) -> NamedTile {
    let names = (0..10).map(|name| name.to_string());
    let names = names.filter(|name| oracle.tile_named(name) == Some(place.label)).collect_vec();
    let mut squares = place.squares.iter().copied().map(square_at).collect_vec();
    random.shuffle(&mut squares);
    (pick(&names, random).clone(), squares)
}

/// `None` if a name is unknown, or a square is covered twice.
fn places_of_tiles(oracle: &PuzzleOracle, tiles: &[NamedTile]) -> Option<Places> {
    if !tiles.iter().flat_map(|(_, squares)| squares).all_unique() {
        return None;
    }
    let place_of = |(name, squares): &NamedTile| {
        let squares = squares.iter().copied().map(point_of).collect();
        Some(Place { label: oracle.tile_named(name)?, squares })
    };
    tiles.iter().map(place_of).collect()
}

fn perturb_tiles(tiles: &mut Vec<NamedTile>, tiling: &Tiling, random: &mut Rng) {
    let row = number_or_junk(tiling.board.rows() as usize, random);
    let column = number_or_junk(tiling.board.columns() as usize, random);
    let square = Square::new(row as u32, column as u32);
    let name = pick(&["0", "1", "2", "3", "9", "", "unknown"], random).to_string();

    let change = random.u8(..5);
    if change == 0 || tiles.is_empty() {
        let squares = if random.bool() { vec![square] } else { Vec::new() };
        return perturb(tiles, (name, squares), random);
    }
    random.shuffle(tiles);
    match &mut tiles[..] {
        [(_, squares), ..] if change == 1 => perturb(squares, square, random),
        [(own_name, _), ..] if change == 2 => *own_name = name,
        [(first, _), (second, _), ..] if change == 3 => std::mem::swap(first, second),
        // Every square is still covered once, so only the shapes can be wrong.
        [(_, first), (_, second), ..] => std::mem::swap(&mut first[0], &mut second[0]),
        _ => {}
    }
}

#[test]
fn tiles_are_judged_as_brute_force_judges_them() {
    let mut verdicts = Verdicts::default();
    puzzles::for_puzzles(700, |oracle, instance, legal, random| {
        let Instance::Tiling(tiling) = instance else { return };
        let wanted = oracle.wanted(legal, judged_size(oracle.pieces));
        let representative = oracle.representative();

        for _ in 0..CANDIDATES_PER_PROBLEM {
            let start = if random.bool() { random.choice(&wanted) } else { random.choice(legal) };
            let places = start.into_iter().flatten();
            let mut tiles = places.map(|place| named_tile(oracle, place, random)).collect_vec();
            if random.u8(..4) > 0 {
                perturb_tiles(&mut tiles, tiling, random);
            }

            let is_solution = places_of_tiles(oracle, &tiles).is_some_and(|places| {
                legal.contains(&places) && wanted.contains(&representative(&places))
            });
            let borrowed = tiles.iter().map(|(name, squares)| (name.as_str(), squares.as_slice()));
            assert_eq!(tiling.check(borrowed).is_ok(), is_solution, "{tiles:?}");
            verdicts.assert(instance, &AnySolution::Tiles(tiles), is_solution);
        }

        if !wanted.is_empty() && oracle.invariant.is_none() {
            let mosaic = answer(Solver::new().threads(1).solve(tiling)).flatten().unwrap();
            assert_eq!(tiling.check(mosaic.tiles()), Ok(()));
        }
    });
    verdicts.require_of_each(2000);
}

/// The rows of values of a Sudoku, with 0 for a blank.
fn rows_of(places: &Places, side: usize) -> Vec<Vec<u8>> {
    let mut rows = vec![vec![0; side]; side];
    for place in places {
        let (row, column) = *place.squares.first().unwrap();
        rows[row as usize][column as usize] = place.label as u8;
    }
    rows
}

fn perturb_rows(rows: &mut Vec<Vec<u8>>, random: &mut Rng) {
    let side = rows.len();
    let first = random.usize(..side);
    let second = random.usize(..side);
    match random.u8(..10) {
        0 | 1 => rows[first][second] = random.u8(..=side as u8),
        2 => rows[first][second] = *pick(&[side as u8 + 1, u8::MAX], random),
        3 => rows[first].swap(0, second),
        // Within one band of boxes this keeps every rule, but perhaps not the givens.
        4 => rows.swap(first, second),
        5 => drop(rows.remove(first)),
        6 => rows[first].truncate(second),
        _ => {}
    }
}

#[test]
fn a_grid_is_judged_as_brute_force_judges_it_in_either_symbols() {
    let mut verdicts = Verdicts::default();
    puzzles::for_puzzles(400, |_, instance, legal, random| {
        let Instance::Sudoku(puzzle) = instance else { return };
        let side = puzzle.side() as usize;
        let solutions = legal.iter().map(|places| rows_of(places, side)).collect_vec();
        let from_zero = puzzle.clone().written_in(Symbols::FromZero);

        for _ in 0..CANDIDATES_PER_PROBLEM {
            let mut rows = random.choice(&solutions).cloned().unwrap_or(full_grid(side.isqrt()));
            perturb_rows(&mut rows, random);
            let is_solution = solutions.contains(&rows);

            // A grid holds values, whatever the symbols of the puzzle.
            if let Ok(grid) = Sudoku::new(&rows) {
                assert_eq!(puzzle.check(&grid).is_ok(), is_solution, "{rows:?}");
                assert_eq!(from_zero.check(&grid).is_ok(), is_solution, "{rows:?}");
            }
            let lowered = AnySolution::Rows(counted_from_zero(&rows));
            verdicts.assert(Instance::Sudoku(&from_zero), &lowered, is_solution);
            verdicts.assert(instance, &AnySolution::Rows(rows), is_solution);
        }
    });
    verdicts.require_of_each(500);
}

/// A filled Sudoku whose boxes have this `width`.
fn full_grid(width: usize) -> Vec<Vec<u8>> {
    let side = width * width;
    let value = |row: usize, column: usize| (row % width * width + row / width + column) % side + 1;
    (0..side).map(|row| (0..side).map(|column| value(row, column) as u8).collect()).collect()
}

/// These symbols have no number for a blank, which becomes one that is far too large.
fn counted_from_zero(rows: &[Vec<u8>]) -> Vec<Vec<u8>> {
    rows.iter().map(|row| row.iter().map(|value| value.wrapping_sub(1)).collect()).collect()
}

#[test]
fn a_grid_of_another_side_is_rejected() {
    for (width, other_width) in iproduct!(2..=5, 2..=5) {
        let side = width * width;
        let blank = Sudoku::new(vec![vec![0; side]; side]).unwrap();
        let rows = full_grid(other_width);
        assert_eq!(blank.check(&Sudoku::new(&rows).unwrap()).is_ok(), width == other_width);
        let candidate = AnySolution::Rows(rows);
        Verdicts::default().assert(Instance::Sudoku(&blank), &candidate, width == other_width);
    }
}

#[test]
fn a_sudoku_that_was_read_in_0_to_f_is_judged_in_those_numbers() {
    let values = full_grid(4);
    let numbers = counted_from_zero(&values);
    let line = |row: &Vec<u8>| row.iter().map(|number| format!("{number:X}")).join("");
    let text = numbers.iter().map(line).join("\n");
    let puzzle = format::read_sudoku(text.replacen('5', ".", 3)).unwrap().value;
    assert_eq!(puzzle.check(&Sudoku::new(&values).unwrap()), Ok(()));
    assert_eq!(puzzle.check(&answer(Solver::new().solve(&puzzle)).flatten().unwrap()), Ok(()));

    let instance = Instance::Sudoku(&puzzle);
    let solution = answer(Solver::new().solve(&instance)).flatten().unwrap();
    assert!(matches!(instance.values_of(&solution), AnySolution::Rows(rows) if rows == numbers));
    let mut verdicts = Verdicts::default();
    verdicts.assert(instance, &AnySolution::Rows(numbers), true);
    verdicts.assert(instance, &AnySolution::Rows(values), false);
}

#[test]
fn options_are_judged_as_brute_force_judges_them() {
    let mut verdicts = Verdicts::default();
    covers::for_covers(200, |cover, wanted, random| {
        assert!(cover.option_ids().map(OptionId::index).eq(0..cover.option_count()));
        for _ in 0..CANDIDATES_PER_PROBLEM {
            let mut options = random.choice(wanted).cloned().unwrap_or_default();
            let stranger = number_or_junk(cover.option_count(), random);
            perturb(&mut options, stranger, random);
            let is_solution = wanted.contains(&options.iter().copied().sorted().collect_vec());

            // An option that is out of range could come from a larger cover.
            let selection = options.iter().map(|&option| OptionId::new(option)).collect();
            assert_eq!(cover.check(&selection).is_ok(), is_solution, "{options:?}");

            let candidate =
                AnySolution::Options(options.iter().map(|&option| option as u32).collect());
            verdicts.assert(Instance::Cover(cover), &candidate, is_solution);
        }
    });
    verdicts.require_of_each(1000);
}

#[test]
fn a_solution_of_another_family_is_rejected() {
    let queens = Problem::queens(4).unwrap();
    let path = Graph::new(3, [(0, 1), (1, 2)]).unwrap();
    let tiling = Tiling::new("dominoes".parse().unwrap(), queens.board().clone()).unwrap();
    let sudoku = Sudoku::new([[0; 4]; 4]).unwrap();
    let cover = format::read_cover("a b\na\nb\n").unwrap().value;
    let instances = [
        Instance::Board(&queens),
        Instance::Graph(&path),
        Instance::Tiling(&tiling),
        Instance::Sudoku(&sudoku),
        Instance::Cover(&cover),
    ];

    for (owner, instance) in instances.iter().enumerate() {
        let candidate = instance.values_of(&list_first(1, &Solver::new(), instance).unwrap()[0]);
        for (judge, &other) in instances.iter().enumerate() {
            Verdicts::default().assert(other, &candidate, judge == owner);
        }
    }
}

#[test]
fn a_legal_solution_of_the_wrong_size_is_told_so() {
    let pairs = Graph::new(3, []).unwrap().with_pieces(Pieces::Exactly(2));
    let verdict = pairs.check(&[1].into_iter().collect());
    assert_eq!(verdict, Err(Violation::WrongNumber { wanted: 2, found: 1 }));
}
