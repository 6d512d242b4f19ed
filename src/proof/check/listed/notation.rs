//! Reads the lines of `placements.txt`, and `cover.dlx`, in the forms in which we write them.
//!
//! Every piece that is read is of a known kind and on the board. Whether a solution is legal is for `judge` to say.

use itertools::Itertools;

use super::problem::{Family, Problem, Solution};
use crate::{
    base::{
        budget::{Budget, Flow},
        error::{Error, Result, quoted},
        text::{self, Line},
    },
    format::stated::StatedCover,
    proof::check::{
        definition::{Arena, Grid, Piece, Puzzle, SUDOKU_VALUES, Tiling},
        require_memory,
        syntax::number,
    },
};

/// How a line says that its solution is empty.
const NOTHING: &str = "-";
/// Roughly what a word of a cover takes, as a string and then as an entry.
const BYTES_PER_WORD: u64 = 80;

/// A piece or an option that is named twice stays twice.
pub(crate) fn read_solution(line: Line, problem: &Problem) -> Result<Solution> {
    let mut solution = match &problem.family {
        Family::Board { arena, letters } => {
            let (grid, _) = arena.board().expect("it is a board");
            let letters = distinct_letters(letters);
            let expected = match letters[..] {
                [_] => "a square of the board, as in a1".to_owned(),
                _ => format!("a kind and a square of the board, as in {}:a1", letters[0]),
            };
            read_words(line, &expected, |word| read_piece(word, grid, &letters).map(Piece::number))?
        }
        Family::Graph(arena) => {
            let expected = match arena.rules.is_peaceable {
                true => "an army and a vertex of the graph, as in w:1 or b:2",
                false => "a vertex of the graph",
            };
            read_words(line, expected, |word| read_vertex(word, arena).map(Piece::number))?
        }
        Family::Cover(_) => {
            read_words(line, "the number of an option", |word| number::<u64>(word)?.checked_sub(1))?
        }
        Family::Puzzle { puzzle, option_numbers, .. } => {
            let position = |number: usize| Some(option_numbers.binary_search(&number).ok()? as u64);
            match &puzzle.tiling {
                Some(tiling) => read_words(line, "a tile on its squares, as in D:a1,b1", |word| {
                    position(read_place(word, puzzle, tiling)?)
                })?,
                None => read_sudoku(line, puzzle, position)?,
            }
        }
    };
    solution.sort_unstable();
    Ok(solution)
}

fn read_words(line: Line, expected: &str, read: impl Fn(&str) -> Option<u64>) -> Result<Solution> {
    let words = line.words().filter(|&word| word != NOTHING);
    words
        .map(|word| read(word).ok_or_else(|| line.error(word, format!("expected {expected}"))))
        .collect()
}

/// The number of a square in chess notation. The files are `a` to `z` and then `aa` and so on, and rank 1 is the last row.
pub(super) fn read_square(word: &str, grid: &Grid) -> Option<usize> {
    let (letters, digits) = word.split_at(word.find(|symbol: char| !symbol.is_ascii_alphabetic())?);
    let mut file: i64 = 0;
    for letter in letters.bytes() {
        file =
            file.checked_mul(26)?.checked_add(i64::from(letter.to_ascii_lowercase() - b'a') + 1)?;
    }
    let rank: i64 = number(digits)?;

    let is_on_board = (1..=grid.columns).contains(&file) && (1..=grid.rows).contains(&rank);
    is_on_board.then(|| grid.number((grid.rows - rank, file - 1)))
}

/// What stands for each kind in a list: its capital letter, or else the small one, or else the kind's number.
fn distinct_letters(letters: &[char]) -> Vec<char> {
    let mut distinct = Vec::new();
    for (&letter, digit) in letters.iter().zip('0'..='9') {
        let mut candidates = [letter, letter.to_ascii_lowercase()].into_iter();
        let free = candidates
            .find(|candidate| letter.is_ascii_uppercase() && !distinct.contains(candidate));
        distinct.push(free.unwrap_or(digit));
    }
    distinct
}

/// `b4`, or `N:b4` if there are several kinds.
fn read_piece(word: &str, grid: &Grid, letters: &[char]) -> Option<Piece> {
    if letters.len() == 1 {
        return Some(Piece { kind: 0, square: read_square(word, grid)? });
    }
    let (letter, square) = word.split_once(':')?;
    let kind = letters.iter().position(|&known| letter.parse() == Ok(known))?;
    Some(Piece { kind, square: read_square(square, grid)? })
}

/// `7`, or `w:7` and `b:7` for two armies. Vertices are written from 1.
fn read_vertex(word: &str, arena: &Arena) -> Option<Piece> {
    let (kind, digits) = match (arena.rules.is_peaceable, word.split_once(':')) {
        (false, None) => (0, word),
        (true, Some(("w", digits))) => (0, digits),
        (true, Some(("b", digits))) => (1, digits),
        _ => return None,
    };
    let square = number::<usize>(digits)?.checked_sub(1)?;
    (square < arena.square_count()).then_some(Piece { kind, square })
}

/// The number of the option that `D:a1,b1` stands for.
fn read_place(word: &str, puzzle: &Puzzle, tiling: &Tiling) -> Option<usize> {
    let (name, squares) = word.split_once(':')?;
    let squares = squares.split(',').map(|square| read_square(square, &tiling.grid));
    let mut items: Vec<usize> = squares.collect::<Option<_>>()?;
    items.push(*tiling.items_by_name.get(name)?);
    items.sort_unstable();
    puzzle.numbers.get(&items).copied()
}

/// The values of all cells in reading order. `position` finds the option that has a number, if there is one.
fn read_sudoku(
    line: Line,
    puzzle: &Puzzle,
    position: impl Fn(usize) -> Option<u64>,
) -> Result<Solution> {
    let side = puzzle.side;
    let area = side * side;
    let symbols = line.words().flat_map(str::chars);
    let values: Option<Vec<usize>> =
        symbols.map(|symbol| SUDOKU_VALUES[..side].find(symbol)).collect();
    let Some(values) = values.filter(|values| values.len() == area) else {
        return Err(line.error_at_start("expected a value for each cell"));
    };

    let positions = values.iter().enumerate().map(|(cell, value)| position(cell * side + value));
    let solution: Option<Solution> = positions.collect();
    solution.ok_or_else(|| line.error_at_start("this is illegal: a value clashes with a given"))
}

/// Reads Knuth's form: a line of items, and then a line for each option. A line that starts with `|` is a comment.
pub(crate) fn read_cover(text: &str, budget: &Budget) -> Flow<StatedCover> {
    let is_comment = |line: &Line| line.words().next().is_some_and(|word| word.starts_with('|'));
    let mut lines = text::lines(text).filter(|line| !is_comment(line));

    let word_count: usize = budget.watch(lines.clone()).map(|line| 1 + line.words().count()).sum();
    require_memory("reading this cover", BYTES_PER_WORD * word_count as u64, budget)?;

    let Some(items) = lines.next() else {
        return Err(Error::input("the cover is empty; its first line lists the items").into());
    };
    let mut cover = read_items(items)?;
    for line in lines {
        budget.check()?;
        cover.options.push(line.words().map(String::from).collect());
    }
    Ok(cover)
}

/// A primary item is `name`, `2|name` or `1:3|name`. The secondary items follow a bar.
fn read_items(line: Line) -> Result<StatedCover> {
    let mut words = line.words();
    let mut primary = Vec::new();
    for word in words.take_while_ref(|word| !word.starts_with('|')) {
        let (bounds, name) = word.split_once('|').unwrap_or(("1", word));
        let (least, most) = bounds.split_once(':').unwrap_or((bounds, bounds));
        let Some((least, most)) = number(least).zip(number(most)) else {
            let why = format!("{} are no bounds; write 2|name or 1:3|name", quoted(bounds));
            return Err(line.error(word, why));
        };
        primary.push((name.to_owned(), least, most));
    }

    let joined_to_bar = words.next().map(|word| &word[1..]).filter(|name| !name.is_empty());
    let secondary = joined_to_bar.into_iter().chain(words).map(String::from).collect();
    Ok(StatedCover { primary, secondary, options: Vec::new() })
}
