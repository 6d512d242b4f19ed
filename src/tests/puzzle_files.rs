//! Sudokus, tilings and the covers of other programs read back from any writer.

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

const TITLES: [&str; 2] = ["", "My best puzzle of them all so far in this whole long year\n"];

#[test]
fn a_sudoku_reads_back_as_people_type_it() {
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let boxes = [(2, 2), (2, 3), (2, 4), (3, 3), (2, 5), (3, 4), (4, 4), (5, 5)];
        let (height, width) = *pick(&boxes, random);
        let side = height * width;
        let mut value = |_| if random.bool() { random.u8(1..=side as u8) } else { 0 };
        let rows = (0..side).map(|_| (0..side).map(&mut value).collect_vec()).collect_vec();

        let gap = *pick(&["", " ", ",", ";", "\t"], random);
        let blank = *pick(&[".", "0", ".", "0", "_", "X", "*", "?"], random);
        let (bar, rule) = *pick(&[(gap, ""), (" | ", "--+--\n"), ("│", "──┼──\n")], random);
        let cell = |&value: &u8| {
            if value == 0 { blank.into() } else { Symbols::FromOne.symbol(value).to_string() }
        };
        let row = |row: &Vec<u8>| {
            row.chunks(width).map(|in_box| in_box.iter().map(cell).join(gap)).join(bar) + "\n"
        };
        let grid = rows.chunks(height).map(|band| band.iter().map(row).join("")).join(rule);
        let line = rows.concat().iter().map(cell).join(gap) + "\n";

        let sudoku = Sudoku::new(&rows).unwrap();
        let title = pick(&TITLES, random);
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
fn a_collection_gives_the_field_that_has_blanks() {
    let puzzle = include_str!("../../encodings/sudoku.txt");
    let sudoku = format::read_sudoku(puzzle).unwrap().value;
    let solution = some_solutions(&sudoku)[0].to_string().replace('\n', "");
    let puzzle = sudoku.to_string().replace('\n', "");
    let zeros = puzzle.replace('.', "0");

    for (seed, (above, record)) in (0..40).cartesian_product([
        ("quizzes,solutions\n", format!("{zeros},{solution}")),
        ("id,puzzle,solution,clues,difficulty\n", format!("17,{puzzle},{solution},27,2.2")),
        ("", format!("{solution};{puzzle}")),
        ("", format!("0000183b305c {zeros}  1.2")),
        ("# Hard ones\n", format!("{puzzle} # a remark")),
        ("", puzzle.replace('.', "-")),
    ]) {
        let text = format!("{above}{record}\n{record}\n");
        let read = format::read_sudokus(resave(&text, &mut Rng::with_seed(seed)));
        assert_eq!(read.unwrap().value, [sudoku.clone(), sudoku.clone()], "seed {seed}: {text}");
    }
    for doubtful in [
        format!("{puzzle},{zeros}"),
        format!("3.0206E+78,{solution}"),
        format!(",{solution}"),
        format!("{puzzle}\n// {puzzle}"),
    ] {
        assert!(format::read_sudokus(&doubtful).is_err(), "{doubtful}");
    }
    let grids = format!("[Puzzle]\n{sudoku}\n========\n{sudoku}\n========\n");
    assert_eq!(format::read_sudokus(grids).unwrap().value, [sudoku.clone(), sudoku]);
}

#[test]
fn regions_read_alike_as_a_grid_as_lists_and_on_a_line() {
    let read = |text| format::read_regions(text).unwrap().value;
    for text in [
        "AABBAABBCCDDCDDD",
        r#"["AABB", "AABB", "CCDD", "CDDD"]"#,
        "[[7, 7, 1, 1], [7, 7, 1, 1], [2, 2, 10, 10], [2, 10, 10, 10]]",
    ] {
        assert_eq!(read(text), read("AABB\nAABB\nCCDD\nCDDD"), "{text}");
    }
}

#[test]
fn the_rules_of_a_grid_show_its_boxes() {
    // The two 1s share a box only if it has three rows.
    let plain = "1.....\n......\n.1....\n......\n......\n......";
    let wide = "1..|...\n...|...\n---+---\n.1.|...\n...|...\n---+---\n...|...\n...|...";
    let tall = "1.|..|..\n..|..|..\n.1|..|..\n--+--+--\n..|..|..\n..|..|..\n..|..|..";
    let has_clash = |text| format::read_sudoku(text).unwrap().value.clash().is_some();
    assert_eq!([plain, wide, tall].map(has_clash), [false, false, true]);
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

fn some_nonempty_solutions(instance: Instance) -> Vec<Solution> {
    let mut solutions = some_solutions(&instance);
    solutions.retain(|solution| !solution.choices().is_empty());
    solutions
}

#[test]
fn a_puzzles_solution_reads_back_as_a_grid_and_as_a_line() {
    puzzles::for_puzzles(700, |_, instance, _, random| {
        for solution in some_nonempty_solutions(instance) {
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
                        let read = format::mosaic::read_solution(&resave(text, random), tiling);
                        read.unwrap().value.unwrap()
                    };
                    assert_eq!(read(&line), solution);
                    // On narrow joined edges, letters do not say which tile covers some squares.
                    let drawn = read(&Mosaic::of(tiling, &solution).to_string());
                    let outlines = |solution: &Solution| {
                        let places = solution.choices().iter();
                        places.map(|&place| tiling.squares_of(place)).sorted().collect_vec()
                    };
                    assert_eq!(outlines(&drawn), outlines(&solution));
                    assert_eq!(instance.family().judge(&drawn), Ok(()));
                }
                _ => unreachable!("a puzzle is a tiling or a Sudoku"),
            }
        }
    });
}

/// A random cover, which can be written as other programs would write it. The primary items come first, and have `bounds`.
pub(super) struct CoverWriter {
    bounds: Vec<(usize, usize)>,
    items: usize,
    /// Each item of each option, with a colour or 0.
    options: Vec<Vec<(usize, u8)>>,
}

impl CoverWriter {
    /// One that this `form` can state.
    pub fn random(form: CoverFormat, random: &mut Rng) -> Self {
        let has_bounds = ![CoverFormat::Numbers, CoverFormat::Matrix].contains(&form);
        let possible_bounds: &[_] =
            if has_bounds { &[(1, 1), (1, 1), (0, 2), (2, 2)] } else { &[(1, 1)] };
        let bounds = (0..random.usize(3..7)).map(|_| *pick(possible_bounds, random)).collect_vec();
        let primaries = bounds.len();
        let secondaries = if form == CoverFormat::Matrix { 0 } else { random.usize(..3) };
        let items = primaries + secondaries;

        let random_option = |_| {
            let sure_item = random.usize(..primaries);
            let members =
                (0..items).filter(|&item| item == sure_item || random.bool()).collect_vec();
            let with_colour = |item| (item, if item < primaries { 0 } else { random.u8(..3) });
            members.into_iter().map(with_colour).collect()
        };
        Self { options: (0..7).map(random_option).collect(), bounds, items }
    }

    pub fn text(&self, form: CoverFormat, random: &mut Rng) -> String {
        let secondary = (self.bounds.len()..self.items).map(|item| format!("i{item}")).join(" ");
        let by_name = |item, colour| match colour {
            0 => format!("i{item}"),
            _ => format!("i{item}:{colour}"),
        };
        let by_number = |item: usize, colour| match colour {
            0 => (item + 1).to_string(),
            _ => format!("{} -{colour}", item + 1),
        };

        match form {
            CoverFormat::Knuth => {
                let primary =
                    self.primary_items(|item, least, most| format!("{least}:{most}|i{item}"));
                let options = self.option_list(by_name, "\n");
                format!("{primary} | {secondary}\n{options}")
            }
            CoverFormat::Slashes => {
                let primary =
                    self.primary_items(|item, least, most| format!("i{item}[{least}:{most}]"));
                let options = self.option_list(by_name, pick::<&str>(&["\n", " // one\n"], random));
                format!("// A comment\n{primary} | {secondary}\n{options}")
            }
            CoverFormat::Angle => {
                let primary =
                    self.primary_items(|item, least, most| format!("i{item}:{least};{most}"));
                let options = self.option_list(by_name, pick::<&str>(&[";\n", " ; "], random));
                format!("< {primary} >\n[{secondary}]\n{options}")
            }
            CoverFormat::Numbers => {
                let primaries = self.bounds.len();
                let secondaries = self.items - primaries;
                let options = self.option_list(by_number, pick::<&str>(&[" 0\n", " 0 "], random));
                format!("c A comment\np xc {primaries} {secondaries}\n{options}")
            }
            CoverFormat::Matrix => self.matrix_text(random),
        }
    }

    /// `with_bounds` spells an item that need not be covered exactly once.
    fn primary_items(&self, with_bounds: fn(usize, usize, usize) -> String) -> String {
        let word = |(item, &bounds): (usize, &(usize, usize))| match bounds {
            (1, 1) => format!("i{item}"),
            (least, most) => with_bounds(item, least, most),
        };
        self.bounds.iter().enumerate().map(word).join(" ")
    }

    /// `word` spells an item with its colour, and `end` follows each option.
    fn option_list(&self, word: fn(usize, u8) -> String, end: &str) -> String {
        let text =
            |option: &Vec<_>| option.iter().map(|&(item, colour)| word(item, colour)).join(" ");
        self.options.iter().map(|option| text(option) + end).join("")
    }

    /// A grid of ones and zeros, or a nested list of them.
    fn matrix_text(&self, random: &mut Rng) -> String {
        let row = |option: &Vec<_>| {
            (0..self.items).map(|item| u8::from(option.contains(&(item, 0)))).collect_vec()
        };
        let rows = self.options.iter().map(row).collect_vec();
        let gap = pick(&["", " ", ",", ";", "\t"], random);
        let width_line = format!("{}\n", self.items);
        let above = *pick(&[TITLES[0], TITLES[1], &width_line], random);

        if random.u8(..4) == 0 {
            format!("{rows:#?}").replace(",\n    ]", "]").replace(",\n]", "]")
        } else {
            above.to_owned() + &rows.iter().map(|row| row.iter().join(gap)).join("\n")
        }
    }
}

#[test]
fn a_cover_is_the_same_in_every_form() {
    for (seed, &form) in (0..300).cartesian_product(CoverFormat::ALL) {
        let random = &mut Rng::with_seed(seed);
        let writer = CoverWriter::random(form, random);
        let wanted = format::read_cover(writer.text(CoverFormat::Knuth, random)).unwrap().value;
        let text = writer.text(form, random);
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
    covers::for_covers(400, |cover, _, random| {
        let instance = Instance::Cover(cover);
        for solution in some_nonempty_solutions(instance) {
            let words = |solution: &Solution| {
                let selection = crate::Selection::of(solution);
                let options = selection.options().iter();
                options.map(|&option| cover.words_of(option).join(" ")).sorted().join("\n")
            };
            let mut read =
                |text: &str| format::read_selection(&resave(text, random), cover).unwrap().value;
            assert_eq!(read(&instance.family().line_of(&solution)), solution);
            assert_eq!(words(&read(&words(&solution))), words(&solution));
        }
    });
}
