//! Printing solutions, for `solve` and `decode`.

use super::{console::Console, options::Format};
use crate::{case::Solution, error::Result, format, problem::Problem, report::json};

/// The formats of a placement, besides text and JSON.
pub(super) const FORMATS: &[Format] = &[Format::Squares, Format::Columns];

#[derive(Default)]
pub(super) struct Printer {
    has_printed: bool,
}

impl Printer {
    /// Prints a placement of `problem`, or a cover's solution if there is no problem.
    pub fn print(
        &mut self,
        problem: Option<&Problem>,
        solution: &Solution,
        console: &mut Console,
    ) -> Result<()> {
        let (Some(problem), Solution::Placement(placement), false) =
            (problem, solution, console.is_json())
        else {
            return match console.is_json() {
                true => console.print(json::solution(solution)),
                false => console.print(format::line_of(None, solution)),
            };
        };
        if console.options.format == Format::Squares {
            return format::write_squares(problem, placement, console.out());
        }
        self.separate(console)?;
        match console.options.format {
            Format::Columns => format::write_columns(problem, placement, console.out()),
            _ => format::write_grid(problem, placement, console.out()),
        }
    }

    /// Prints words that stand in for a solution.
    pub fn say(&mut self, words: &str, console: &mut Console) -> Result<()> {
        self.separate(console)?;
        console.print(words)
    }

    fn separate(&mut self, console: &mut Console) -> Result<()> {
        if std::mem::replace(&mut self.has_printed, true) { console.print("") } else { Ok(()) }
    }
}
