//! Sudokus, tilings and the covers of other programs read back from any spelling.

use fastrand::Rng;
use itertools::Itertools;

use super::{
    covers, pick, puzzles,
    round_trips::{resave, some_solutions},
};
use crate::{
    Cover, Mosaic, Sudoku,
    format::{self, CoverFormat},
    model::Solution,
    problem::{instance::Instance, sudoku::Symbols},
};

const TITLES: [&str; 2] = ["", "My best puzzle of them all so far in this whole year\n"];

#[test]
fn a_sudoku_reads_back_as_people_type_it() {
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let width = random.usize(2..=5);
        let side = width * width;
        let mut value = |_| if random.bool() { random.u8(1..=side as u8) } else { 0 };
        let rows = (0..side).map(|_| (0..side).map(&mut value).collect_vec()).collect_vec();
        let (gap, blank) = (*pick(&["", " ", ",", ";", "\t"], random), *pick(&[".", "0"], random));
        let (bar, rule) = *pick(&[(gap, ""), (" | ", "--+--\n"), ("│", "──┼──\n")], random);
        let cell =
            |&it: &u8| if it == 0 { blank.into() } else { Symbols::FromOne.symbol(it).to_string() };
        let row = |row: &Vec<u8>| {
            row.chunks(width).map(|it| it.iter().map(cell).join(gap)).join(bar) + "\n"
        };
        let grid = rows.chunks(width).map(|band| band.iter().map(row).join("")).join(rule);
        let line = rows.concat().iter().map(cell).join(gap) + "\n";

        let (sudoku, title) = (Sudoku::new(&rows).unwrap(), pick(&TITLES, random));
        for text in [&grid, &line] {
            let read = format::read_sudoku(resave(&format!("{title}{text}"), random));
            assert_eq!(read.unwrap().value, sudoku, "seed {seed}: {text}");
        }
        let several = format!("{title}{}{line}{line}", pick(&["", "2\n"], random));
        let read = format::read_sudokus(resave(&several, random));
        assert_eq!(read.unwrap().value, [sudoku.clone(), sudoku], "seed {seed}: {several}");
    }
}

#[test]
fn a_minus_sign_in_a_sudoku_is_no_rule_between_boxes() {
    let rest = "\n0 0 0 0".repeat(3);
    for first in ["-1 0 0 0", "0,0,-1,0", "[-1, 0, 0, 0]", "0 0|–1 0"] {
        let error = format::read_sudoku(format!("{first}{rest}")).unwrap_err().to_string();
        assert!(error.contains("no value is negative"), "{error}");
    }
    let read = |text: &str| format::read_sudoku(text).unwrap().value;
    assert_eq!(read("1000-0020-0300-0004"), read("1000002003000004"));
}

#[test]
fn a_puzzles_solution_reads_back_as_a_grid_and_as_a_line() {
    puzzles::for_puzzles(700, |_, instance, _, random| {
        for solution in some_solutions(&instance).into_iter().filter(|it| !it.choices().is_empty())
        {
            let line = instance.family().line_of(&solution);
            match instance {
                Instance::Sudoku(sudoku) => {
                    for text in [sudoku.filled(&solution).to_string(), line] {
                        let read = format::sudoku::read_solution(&resave(&text, random), sudoku);
                        assert_eq!(read.unwrap().value, solution, "{text}");
                    }
                }
                Instance::Tiling(tiling) => {
                    let mut read = |text: &str| {
                        format::mosaic::read_solution(&resave(text, random), tiling)
                            .unwrap()
                            .value
                            .unwrap()
                    };
                    assert_eq!(read(&line), solution);
                    // On narrow joined edges, letters do not say which tile covers some squares.
                    let drawn = read(&Mosaic::of(tiling, &solution).to_string());
                    let outlines = |it: &Solution| {
                        it.choices().iter().map(|&it| tiling.squares_of(it)).sorted().collect_vec()
                    };
                    assert_eq!(outlines(&drawn), outlines(&solution));
                    assert_eq!(instance.family().judge(&drawn), Ok(()));
                }
                _ => unreachable!("these samples have none"),
            }
        }
    });
}

/// A cover as other programs would write it. The primary items come first, and have `bounds`.
pub(super) struct Spelling {
    bounds: Vec<(usize, usize)>,
    items: usize,
    /// Each item of each option, with a colour or 0.
    options: Vec<Vec<(usize, u8)>>,
}

impl Spelling {
    pub fn random(form: CoverFormat, random: &mut Rng) -> Self {
        let has_bounds = ![CoverFormat::Numbers, CoverFormat::Matrix].contains(&form);
        let choices: &[_] = if has_bounds { &[(1, 1), (1, 1), (0, 2), (2, 2)] } else { &[(1, 1)] };
        let bounds = (0..random.usize(3..7)).map(|_| *pick(choices, random)).collect_vec();
        let items = bounds.len() + if form == CoverFormat::Matrix { 0 } else { random.usize(..3) };
        let option = |_| {
            let first = random.usize(..bounds.len());
            let own = (0..items).filter(|&it| it == first || random.bool()).collect_vec();
            own.into_iter()
                .map(|it| (it, if it < bounds.len() { 0 } else { random.u8(..3) }))
                .collect()
        };
        Self { options: (0..7).map(option).collect(), bounds, items }
    }

    pub fn text(&self, form: CoverFormat, random: &mut Rng) -> String {
        let primary = |bounded: fn(usize, usize, usize) -> String| {
            let item = |(it, &(least, most)): (usize, &(usize, usize))| {
                if (least, most) == (1, 1) { format!("i{it}") } else { bounded(it, least, most) }
            };
            self.bounds.iter().enumerate().map(item).join(" ")
        };
        let secondary = (self.bounds.len()..self.items).map(|it| format!("i{it}")).join(" ");
        let options = |word: fn(&(usize, u8)) -> String, end: &str| {
            self.options.iter().map(|it| it.iter().map(word).join(" ") + end).join("")
        };
        let named = |&(it, colour): &(usize, u8)| {
            if colour > 0 { format!("i{it}:{colour}") } else { format!("i{it}") }
        };
        match form {
            CoverFormat::Knuth => {
                format!(
                    "{} | {secondary}\n{}",
                    primary(|it, a, b| format!("{a}:{b}|i{it}")),
                    options(named, "\n")
                )
            }
            CoverFormat::Slashes => {
                let (primary, end) = (
                    primary(|it, a, b| format!("i{it}[{a}:{b}]")),
                    pick(&["\n", " // one\n"], random),
                );
                format!("// A comment\n{primary} | {secondary}\n{}", options(named, end))
            }
            CoverFormat::Angle => {
                let (primary, end) =
                    (primary(|it, a, b| format!("i{it}:{a};{b}")), pick(&[";\n", " ; "], random));
                format!("< {primary} >\n[{secondary}]\n{}", options(named, end))
            }
            CoverFormat::Numbers => {
                let numbered = |&(it, colour): &(usize, u8)| {
                    if colour > 0 { format!("{} -{colour}", it + 1) } else { (it + 1).to_string() }
                };
                let (primary, end) = (self.bounds.len(), pick(&[" 0\n", " 0 "], random));
                format!(
                    "c A comment\np xc {primary} {}\n{}",
                    self.items - primary,
                    options(numbered, end)
                )
            }
            CoverFormat::Matrix => {
                let row = |option: &Vec<_>| {
                    (0..self.items).map(|it| u8::from(option.contains(&(it, 0)))).collect_vec()
                };
                let (rows, gap) = (
                    self.options.iter().map(row).collect_vec(),
                    pick(&["", " ", ",", ";", "\t"], random),
                );
                let grid = rows.iter().map(|row| row.iter().join(gap)).join("\n");
                let above = pick(
                    &[TITLES[0].into(), TITLES[1].into(), format!("{}\n", self.items)],
                    random,
                )
                .clone();
                if random.u8(..4) == 0 {
                    format!("{rows:#?}").replace(",\n    ]", "]").replace(",\n]", "]")
                } else {
                    above + &grid
                }
            }
        }
    }
}

#[test]
fn a_cover_is_the_same_in_every_form() {
    for (seed, &form) in (0..300).cartesian_product(CoverFormat::ALL) {
        let random = &mut Rng::with_seed(seed);
        let spelling = Spelling::random(form, random);
        let wanted = format::read_cover(spelling.text(CoverFormat::Knuth, random)).unwrap().value;
        let text = spelling.text(form, random);
        println!("seed {seed}:\n{text}");
        let shape = |cover: &Cover| format::fingerprint(Instance::Cover(cover));
        assert_eq!(
            shape(&format::read_cover_as(resave(&text, random), form).unwrap().value),
            shape(&wanted)
        );
        // Unless it is also a problem in Knuth's form, the form is recognised.
        let is_packed = form == CoverFormat::Matrix && !text.contains([' ', '\t']);
        match format::read_cover(resave(&text, random)) {
            Ok(read) => assert_eq!(shape(&read.value), shape(&wanted)),
            Err(error) => {
                assert!(is_packed && error.to_string().contains("choose with"), "{error}")
            }
        }
    }
}

#[test]
fn a_covers_solution_reads_back_as_numbers_and_as_words() {
    covers::for_samples(400, |cover, _, random| {
        let instance = Instance::Cover(cover);
        for solution in some_solutions(&instance).into_iter().filter(|it| !it.choices().is_empty())
        {
            let words = |solution: &Solution| {
                let options = crate::Selection::of(solution);
                options.options().iter().map(|&it| cover.words_of(it).join(" ")).sorted().join("\n")
            };
            let mut read =
                |text: &str| format::read_selection(&resave(text, random), cover).unwrap().value;
            assert_eq!(read(&instance.family().line_of(&solution)), solution);
            assert_eq!(words(&read(&words(&solution))), words(&solution));
        }
    });
}
