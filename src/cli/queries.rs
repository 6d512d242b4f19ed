//! What the Python package and the page ask besides the commands. None of it searches.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use itertools::Itertools;
use serde::Serialize;

use super::{
    console::Console,
    input::Input,
    problem::{ProblemOptions, SymmetryOptions},
    solutions::{self, Printer},
    subject::Subject,
};
use crate::{
    base::{
        error::{Error, Result},
        limits, text,
    },
    format::{self, Legend},
    model::{Pieces, Question},
    problem::{
        board::{Cell, Piece, PieceSet, Placement, Problem, Topology},
        rules::Rule,
    },
    report::{diagram, json::ProblemRecord},
};

#[derive(Subcommand)]
pub(super) enum Query {
    /// The names of the pieces, the rules and the topologies
    Names,
    /// Read a problem, and say what it is, and for a small board what some pieces on it attack
    Survey {
        /// The numbers of their squares, from 0 in reading order. Those that can hold none are skipped
        #[arg(long, value_delimiter = ',')]
        on: Vec<u64>,
        #[command(flatten)]
        posed: Posed,
    },
    /// Print a solution in another --format, without judging it
    Draw {
        #[arg(long)]
        placement: PathBuf,
        #[command(flatten)]
        posed: Posed,
    },
    /// The variables and the clauses of a DIMACS file, as JSON
    Clauses { cnf: PathBuf },
}

#[derive(Args)]
pub(super) struct Posed {
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
}

impl Posed {
    fn subject(self, console: &Console) -> Result<Subject> {
        self.problem.with_symmetry(self.symmetry).single(console)
    }
}

impl Query {
    pub fn run(self, console: &mut Console) -> Result<()> {
        match self {
            Self::Names => console.print_json(&serde_json::json!({
                "piece": PieceSet::built_in().iter().map(Piece::plural).collect_vec(),
                "rule": Rule::ALL.iter().map(|it| it.name()).collect_vec(),
                "topology": Topology::ALL.iter().map(|it| it.name()).collect_vec(),
            })),
            Self::Survey { on, posed } => {
                let subject = posed.subject(console)?;
                let instance = subject.instance();
                let small =
                    instance.problem().filter(|it| it.board().area() <= limits::DRAWN_SQUARES);
                console.print_json(&Survey {
                    subject: Question::Count.subject(instance.family()),
                    problem: ProblemRecord::of(instance, Question::Count),
                    position: small.map(|problem| Position::of(problem, &on)),
                })
            }
            Self::Draw { placement, posed } => draw(&posed.subject(console)?, &placement, console),
            Self::Clauses { cnf } => {
                let read = |bytes: &[u8]| format::read_clauses(&text::decode(bytes)?);
                let cnf = Input::open(&cnf, console)?.read(read)?;
                let clauses = cnf.clauses().map(Itertools::collect_vec).collect_vec();
                console.print_json(&(cnf.variable_count(), clauses))
            }
        }
    }
}

fn draw(subject: &Subject, placement: &Path, console: &mut Console) -> Result<()> {
    let (instance, mut printer) = (subject.instance(), Printer::default());
    console.accept_formats(solutions::formats_of(instance))?;
    let read = Input::open(placement, console)?.solution(instance, &Legend::default(), console)?;
    printer.print(instance, &read.map_err(Error::Rejected)?, console)?;
    printer.finish(None, console)
}

#[derive(Serialize)]
struct Survey {
    subject: String,
    problem: ProblemRecord,
    position: Option<Position>,
}

/// Some pieces on a board. Squares are numbered from 0 in reading order.
#[derive(Serialize)]
struct Position {
    /// The name of each square, in chess notation.
    names: Vec<String>,
    glyphs: Vec<char>,
    /// The square of each piece, placed ones too, and the squares that it attacks.
    attacks: Vec<(usize, Vec<usize>)>,
    /// Why the pieces are no placement, with the squares by name.
    fault: Option<String>,
    /// Whether it would take a search to tell that their number is right.
    needs_optimum: bool,
}

impl Position {
    fn of(problem: &Problem, on: &[u64]) -> Self {
        let board = problem.board();
        let holds_piece = |&square: &_| match board.cell(square) {
            Cell::Placed => true,
            cell => cell.is_site() && on.contains(&(board.index(square) as u64)),
        };
        let placement: Placement = board.squares().filter(holds_piece).collect();
        let attacks_from = |&from| {
            let attacked = problem.attacks(from).map(|to| board.index(to)).sorted().dedup();
            (board.index(from), attacked.collect())
        };
        // The longer numbers come first, so that "column 1" is not found in "column 10".
        let by_name = |fault: String| {
            let squares = board.squares().collect_vec().into_iter().rev();
            squares.fold(fault, |text, it| text.replace(&it.to_string(), &board.name_of(it)))
        };
        Self {
            names: board.squares().map(|square| board.name_of(square)).collect(),
            glyphs: diagram::glyphs(problem),
            attacks: placement.squares().iter().map(attacks_from).collect(),
            fault: problem.check(&placement).err().map(|it| by_name(it.to_string())),
            needs_optimum: matches!(problem.pieces(), Pieces::Max | Pieces::Min),
        }
    }
}
