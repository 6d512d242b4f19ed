//! Printing solutions, for `solve`, `max`, `min` and `decode`.

use super::{console::Console, output::Format};
use crate::{
    board::{Placement, Problem},
    budget::Halt,
    engine::{Engine, LineCover},
    error::Result,
    format,
    instance::Instance,
    model::{Pieces, Solution},
    report::{diagram, json::SolutionRecord, picture},
    solve::Solver,
};

/// The formats of a placement, besides text and JSON.
pub(super) const FORMATS: &[Format] =
    &[Format::Squares, Format::Columns, Format::Fen, Format::Latex, Format::Svg];
/// A wider board would wrap on a terminal, so it gets no colours.
const MOST_COLOURED: u32 = 60;

#[derive(Default)]
pub(super) struct Printer {
    has_printed: bool,
    /// An SVG file has one root, so its boards wait for `finish`.
    gallery: Vec<(Problem, Placement, Option<LineCover>)>,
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
        if console.is_json() {
            return console.print_json(&SolutionRecord::of(instance, solution));
        }
        let Some(problem) = instance.problem() else {
            return console.print(instance.family().line_of(solution));
        };
        let board = problem.board();
        let placement = &Placement::of(solution, board);
        let is_coloured = console.has_colours()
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
            Format::Svg => {
                self.drawn += board.area();
                diagram::require_drawable(board, self.drawn)?;
                self.gallery.push((problem.clone(), placement.clone(), None));
                Ok(())
            }
            _ if is_coloured => console.print(picture::coloured(problem, placement)),
            _ => format::write_grid(problem, placement, console.out()),
        }
    }

    /// If `engine` found the last board's maximum by matching, adds the lines that prove it.
    pub fn add_proof(&mut self, engine: Engine) -> Result<()> {
        if let (Engine::Matching, Some((problem, _, proof))) = (engine, self.gallery.last_mut())
            && problem.pieces() == Pieces::Max
            && LineCover::suits(problem)
        {
            match LineCover::find(problem, &Solver::new().budget()) {
                Err(Halt::Failed(error)) => return Err(*error),
                found => *proof = found.ok().flatten(),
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
        self.separate(console)?;
        console.print(words)
    }

    pub fn finish(
        self,
        title: impl FnOnce(&Problem) -> String,
        console: &mut Console,
    ) -> Result<()> {
        match self.gallery.first() {
            Some((problem, ..)) => console.print(diagram::gallery(&title(problem), &self.gallery)),
            None => Ok(()),
        }
    }

    fn separate(&mut self, console: &mut Console) -> Result<()> {
        if std::mem::replace(&mut self.has_printed, true) { console.print("") } else { Ok(()) }
    }
}
