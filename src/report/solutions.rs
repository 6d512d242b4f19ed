//! Writes solutions, in each format that `solve`, `max`, `min` and `decode` have.

use std::{fmt::Display, io::Write};

use itertools::Itertools;

use super::{
    diagram::{self, Panel},
    json::{self, SolutionRecord},
    picture, puzzles,
};
use crate::{
    base::{
        budget::Halt,
        error::{Error, Result},
        limits,
        message::{Setting, message},
        named::named,
    },
    engine::{Engine, LineCover},
    format,
    model::{Pieces, Solution},
    problem::{
        board::{NOTHING, Placement, Problem},
        cover::Selection,
        instance::Instance,
        tiling::Mosaic,
    },
    solve::Solver,
};

/// A form of output. `docs/formats.md` shows each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// For people: a number, a grid or a table.
    #[default]
    Text,
    /// A record on each line.
    Json,
    /// A solution on one line, with its squares by name.
    Squares,
    /// The column of each row's piece.
    Columns,
    /// The first field of a record in Forsyth-Edwards notation.
    Fen,
    /// A picture.
    Svg,
    /// A table for a spreadsheet.
    Csv,
    /// A table for a README.
    Markdown,
    /// A board or a table for a paper.
    Latex,
    /// The items of each chosen option of a cover.
    Options,
}
named!(Format, "format":
    Text = "text",
    Json = "json",
    Squares = "squares",
    Columns = "columns",
    Fen = "fen",
    Svg = "svg",
    Csv = "csv",
    Markdown = "markdown",
    Latex = "latex",
    Options = "options",
);

impl Format {
    /// The formats that some solution has, besides text and JSON.
    pub(crate) const FOR_SOLUTIONS: &[Self] =
        &[Self::Squares, Self::Columns, Self::Fen, Self::Latex, Self::Svg, Self::Options];

    /// Those of them that suit one problem.
    pub(crate) fn for_solutions_of(instance: Instance) -> &'static [Self] {
        match instance {
            Instance::Board(_) => {
                &[Self::Squares, Self::Columns, Self::Fen, Self::Latex, Self::Svg]
            }
            Instance::Tiling(_) | Instance::Sudoku(_) => &[Self::Squares, Self::Svg],
            // The cover of a decoded formula has no items to name.
            Instance::Cover(cover) if cover.item_count() > 0 => &[Self::Options],
            Instance::Graph(_) | Instance::Cover(_) => &[],
        }
    }

    /// Refuses any format but text, JSON and `others`.
    pub(crate) fn require_among(self, others: &[Self]) -> Result<()> {
        let accepted = [Self::Text, Self::Json].iter().chain(others);
        if accepted.clone().contains(&self) {
            return Ok(());
        }
        Err(Error::Invalid(format!("this command's formats are {}", accepted.format(", "))))
    }
}

/// A wider board would wrap on a terminal, so it gets no colours.
const LONGEST_COLOURED_SIDE: u32 = 60;

/// Writes one solution after another, with blank lines between those that have several lines.
pub(crate) struct Printer {
    format: Format,
    has_colours: bool,
    has_printed: bool,
    /// An SVG file has one root, so its boards wait for `finish`.
    gallery: Vec<Panel>,
    /// That of the gallery's first problem.
    title: Option<String>,
    /// The squares of all the gallery's boards.
    squares_drawn: u64,
}

impl Printer {
    pub fn new(format: Format, has_colours: bool) -> Self {
        Self {
            format,
            has_colours,
            has_printed: false,
            gallery: Vec::new(),
            title: None,
            squares_drawn: 0,
        }
    }

    /// A printer that goes on where another has printed something.
    pub fn continuing(self) -> Self {
        Self { has_printed: true, ..self }
    }

    /// The format must be one [for this problem](Format::for_solutions_of).
    pub fn print(
        &mut self,
        instance: Instance,
        solution: &Solution,
        out: &mut dyn Write,
    ) -> Result<()> {
        match (instance, self.format) {
            (_, Format::Json) => line(json::line(&SolutionRecord::of(instance, solution)), out),
            (_, Format::Svg) => self.draw(instance, solution),
            (Instance::Board(problem), _) => {
                self.print_placement(problem, &Placement::of(solution, problem.board()), out)
            }
            (Instance::Tiling(tiling), Format::Text) => {
                self.paragraph(Mosaic::of(tiling, solution), out)
            }
            (Instance::Sudoku(sudoku), Format::Text) => {
                self.paragraph(sudoku.filled(solution), out)
            }
            (Instance::Cover(cover), Format::Options) => {
                let selection = Selection::of(solution);
                let options = selection.options().iter();
                let lines = options.map(|&option| cover.words_of(option).join(" ")).join("\n");
                self.paragraph(if lines.is_empty() { NOTHING } else { &lines }, out)
            }
            _ => line(instance.family().line_of(solution), out),
        }
    }

    fn print_placement(
        &mut self,
        problem: &Problem,
        placement: &Placement,
        out: &mut dyn Write,
    ) -> Result<()> {
        let board = problem.board();
        let is_coloured = self.has_colours
            && board.area() > 0
            && board.rows().max(board.columns()) <= LONGEST_COLOURED_SIDE;
        if matches!(self.format, Format::Text | Format::Columns) {
            self.separate(out)?;
        }
        match self.format {
            Format::Squares => format::write_squares(problem, placement, out),
            Format::Columns => format::write_columns(problem, placement, out),
            Format::Fen => line(picture::fen(problem, placement)?, out),
            Format::Latex => line(picture::latex(problem, placement)?, out),
            _ if is_coloured => line(picture::coloured(problem, placement), out),
            _ if board.area() > limits::AREA.most => Err(Error::Usage(message![
                limits::AREA.passed_by("the grid").to_string(),
                "; try ",
                Setting::Format.set_to(Format::Columns),
                " or squares"
            ])),
            _ => format::write_grid(problem, placement, out),
        }
    }

    fn draw(&mut self, instance: Instance, solution: &Solution) -> Result<()> {
        let area = instance.board().map_or(solution.size(), |board| board.area());
        self.squares_drawn += area;
        diagram::require_drawable(area, self.squares_drawn)?;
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

    /// If `engine` found the last board's maximum by matching, adds the lines that prove it to its picture.
    pub fn add_proof(&mut self, instance: Instance, engine: Engine) -> Result<()> {
        if let Some(problem) = instance.as_board_problem()
            && let Some(panel) = self.gallery.last_mut()
            && engine == Engine::Matching
            && problem.pieces() == Pieces::Max
            && LineCover::suits(problem)
        {
            match LineCover::find(problem, &Solver::new().budget()) {
                Ok(Some(cover)) => panel.add_proof(problem, &cover),
                Err(Halt::Failed(error)) => return Err(*error),
                Ok(None) | Err(_) => {}
            }
        }
        Ok(())
    }

    /// Writes the picture, if there is one, perhaps under another `title`.
    pub fn finish(self, title: Option<&str>, out: &mut dyn Write) -> Result<()> {
        let Some(own_title) = &self.title else { return Ok(()) };
        line(diagram::gallery(title.unwrap_or(own_title), &self.gallery), out)
    }

    /// Writes a solution of several lines, or words that stand in for one. As `squares`, each answer has one line.
    pub fn paragraph(&mut self, text: impl Display, out: &mut dyn Write) -> Result<()> {
        if self.format != Format::Squares {
            self.separate(out)?;
        }
        line(text, out)
    }

    fn separate(&mut self, out: &mut dyn Write) -> Result<()> {
        if std::mem::replace(&mut self.has_printed, true) { line("", out) } else { Ok(()) }
    }
}

fn line(text: impl Display, out: &mut dyn Write) -> Result<()> {
    Ok(writeln!(out, "{text}")?)
}
