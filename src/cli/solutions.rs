//! Printing solutions, for `solve`, `max`, `min` and `decode`.

use itertools::Itertools;

use super::{console::Console, output::Format};
use crate::{
    base::{budget::Halt, error::Result},
    engine::{Engine, LineCover},
    format,
    model::{Pieces, Solution},
    problem::{
        board::{NOTHING, Placement, Problem},
        cover::Selection,
        instance::Instance,
        tiling::Mosaic,
    },
    report::{
        diagram::{self, Panel},
        json::SolutionRecord,
        picture, puzzles,
    },
    solve::Solver,
};

/// The formats of any solution, besides text and JSON.
pub(super) const FORMATS: &[Format] =
    &[Format::Squares, Format::Columns, Format::Fen, Format::Latex, Format::Svg, Format::Options];
/// A wider board would wrap on a terminal, so it gets no colours.
const MOST_COLOURED: u32 = 60;

/// Those that suit one problem.
pub(super) fn formats_of(instance: Instance) -> &'static [Format] {
    match instance {
        Instance::Board(_) => &FORMATS[..5],
        Instance::Tiling(_) | Instance::Sudoku(_) => &[Format::Squares, Format::Svg],
        // The cover of a decoded formula has no items to name.
        Instance::Cover(cover) if cover.item_count() > 0 => &[Format::Options],
        Instance::Graph(_) | Instance::Cover(_) => &[],
    }
}

#[derive(Default)]
pub(super) struct Printer {
    has_printed: bool,
    /// An SVG file has one root, so its boards wait for `finish`. It is named after the first problem.
    gallery: Vec<Panel>,
    title: Option<String>,
    /// The squares of those boards.
    drawn: u64,
}

impl Printer {
    pub fn print(
        &mut self,
        instance: Instance,
        solution: &Solution,
        console: &mut Console,
    ) -> Result<()> {
        let format = console.options.format;
        match (instance, format) {
            (_, Format::Json) => console.print_json(&SolutionRecord::of(instance, solution)),
            (_, Format::Svg) => self.draw(instance, solution),
            (Instance::Board(problem), _) => {
                self.print_placement(problem, &Placement::of(solution, problem.board()), console)
            }
            (Instance::Tiling(tiling), Format::Text) => {
                self.paragraph(Mosaic::of(tiling, solution), console)
            }
            (Instance::Sudoku(sudoku), Format::Text) => {
                self.paragraph(sudoku.filled(solution), console)
            }
            (Instance::Cover(cover), Format::Options) => {
                let selection = Selection::of(solution);
                let lines =
                    selection.options().iter().map(|&it| cover.words_of(it).join(" ")).join("\n");
                self.paragraph(if lines.is_empty() { NOTHING } else { &lines }, console)
            }
            _ => console.print(instance.family().line_of(solution)),
        }
    }

    fn print_placement(
        &mut self,
        problem: &Problem,
        placement: &Placement,
        console: &mut Console,
    ) -> Result<()> {
        let board = problem.board();
        let is_coloured = console.host.has_colours()
            && board.area() > 0
            && board.rows().max(board.columns()) <= MOST_COLOURED;
        if matches!(console.options.format, Format::Text | Format::Columns) {
            self.separate(console)?;
        }
        match console.options.format {
            Format::Squares => format::write_squares(problem, placement, console.out()),
            Format::Columns => format::write_columns(problem, placement, console.out()),
            Format::Fen => console.print(picture::fen(problem, placement)?),
            Format::Latex => console.print(picture::latex(problem, placement)?),
            _ if is_coloured => console.print(picture::coloured(problem, placement)),
            _ => format::write_grid(problem, placement, console.out()),
        }
    }

    fn draw(&mut self, instance: Instance, solution: &Solution) -> Result<()> {
        let area = instance.board().map_or(solution.size(), |board| board.area());
        self.drawn += area;
        diagram::require_drawable(area, self.drawn)?;
        self.title.get_or_insert_with(|| instance.family().describe(instance.family().wanted()));
        self.gallery.push(match instance {
            Instance::Board(problem) => {
                Panel::of(problem, &Placement::of(solution, problem.board()))
            }
            Instance::Tiling(tiling) => puzzles::tiling(tiling, solution),
            Instance::Sudoku(sudoku) => puzzles::sudoku(sudoku, solution),
            Instance::Graph(_) | Instance::Cover(_) => unreachable!("the format was refused"),
        });
        Ok(())
    }

    /// If `engine` found the last board's maximum by matching, adds the lines that prove it.
    pub fn add_proof(&mut self, instance: Instance, engine: Engine) -> Result<()> {
        if let (Engine::Matching, Some(problem), Some(panel)) =
            (engine, instance.problem(), self.gallery.last_mut())
            && problem.pieces() == Pieces::Max
            && LineCover::suits(problem)
        {
            match LineCover::find(problem, &Solver::new().budget()) {
                Err(Halt::Failed(error)) => return Err(*error),
                found => found.into_iter().flatten().for_each(|it| panel.add_proof(problem, &it)),
            }
        }
        Ok(())
    }

    /// Prints words that stand in for a solution. They would spoil a picture that has other boards.
    pub fn say(&mut self, words: &str, is_one_of_many: bool, console: &mut Console) -> Result<()> {
        if is_one_of_many && console.options.format == Format::Svg {
            console.note(words);
            return Ok(());
        }
        self.paragraph(words, console)
    }

    /// Prints the picture, if there is one, perhaps under another `title`.
    pub fn finish(self, title: Option<&str>, console: &mut Console) -> Result<()> {
        let Some(own) = &self.title else { return Ok(()) };
        console.print(diagram::gallery(title.unwrap_or(own), &self.gallery))
    }

    fn paragraph(&mut self, text: impl std::fmt::Display, console: &mut Console) -> Result<()> {
        self.separate(console)?;
        console.print(text)
    }

    fn separate(&mut self, console: &mut Console) -> Result<()> {
        if std::mem::replace(&mut self.has_printed, true) { console.print("") } else { Ok(()) }
    }
}
