//! DIMACS CNF that explains itself, the weighted form for MaxSAT, and the way back from a model.
//!
//! The comments that `decode` needs are a stored format. `docs/formats.md` defines it.

use std::io::{self, Write};

use itertools::Itertools;

use super::{
    SolverOutput,
    solver_output::read_lit,
    text::{self, Line},
};
use crate::{
    budget::{Budget, Flow},
    case::{Case, Solution},
    cnf::{Amo, Cnf, CnfSize, Constraints, Lit, Var},
    encode::{Formula, Inputs},
    error::{Error, Result, quoted},
    limits,
    problem::{Board, Cell, Piece, Problem, Square},
};

const FORMAT_VERSION: &str = "1";

fn write_clause(clause: &[Lit], out: &mut dyn Write) -> io::Result<()> {
    clause.iter().try_for_each(|lit| write!(out, "{} ", lit.number()))?;
    out.write_all(b"0\n")
}

/// Writes a formula with no comments.
pub(crate) fn write_plain_dimacs(cnf: &Cnf, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "p cnf {} {}", cnf.variables, cnf.clauses.len())?;
    cnf.clauses.iter().try_for_each(|clause| write_clause(clause, out))
}

/// Writes comments, each after `mark`, that say what the input variables stand for.
pub(super) fn write_key(
    case: Case,
    formula: &Formula,
    mark: char,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (Case::Board(case), Inputs::Squares(squares)) = (case, &formula.inputs) else {
        writeln!(out, "{mark} Variable i is true if option i is chosen.")?;
        return writeln!(out, "{mark} options {}", formula.constraints.inputs);
    };
    let board = case.problem.board();
    writeln!(
        out,
        "{mark} The line `square V R C` says: variable V is true if row R, column C holds a piece."
    )?;
    writeln!(
        out,
        "{mark} board {} {} {}",
        board.rows(),
        board.columns(),
        case.problem.piece().symbol()
    )?;
    for (wall, _) in board.exceptions().filter(|&(_, cell)| cell == Cell::Wall) {
        writeln!(out, "{mark} wall {} {}", wall.row + 1, wall.column + 1)?;
    }
    (1..).zip(squares).try_for_each(|(var, it)| {
        writeln!(out, "{mark} square {var} {} {}", it.row + 1, it.column + 1)
    })
}

/// Streams the clauses, each after `prefix`, with a comment before each block.
fn write_blocks(
    constraints: &Constraints,
    amo: Amo,
    prefix: &str,
    budget: &Budget,
    out: &mut dyn Write,
) -> Flow {
    let mut variables = constraints.variables;
    for block in &constraints.blocks {
        writeln!(out, "c Clauses: {}", block.meaning.escape_debug())?;
        variables = block.encode(amo, variables, &mut |clause| {
            budget.check()?;
            out.write_all(prefix.as_bytes())?;
            Ok(write_clause(clause, out)?)
        })?;
    }
    Ok(())
}

/// Streams a case as DIMACS. It is encoded twice, first only to count the clauses for the header.
pub(crate) fn write_dimacs(
    case: Case,
    comments: &[String],
    amo: Amo,
    budget: &Budget,
    out: &mut dyn Write,
) -> Flow<CnfSize> {
    let formula = Formula::of(case)?;
    let size = CnfSize::of(&formula.constraints, amo, budget)?;
    writeln!(out, "c boardcover cnf {FORMAT_VERSION}\nc t pmc")?;
    comments.iter().try_for_each(|comment| writeln!(out, "c {comment}"))?;
    writeln!(out, "c There is one model for each solution, with or without projection.")?;
    write_key(case, &formula, 'c', out)?;
    writeln!(out, "p cnf {} {}", size.variables, size.clauses)?;
    let inputs = formula.constraints.input_lits().collect_vec();
    for projection in ["c p show ", "c ind "] {
        out.write_all(projection.as_bytes())?;
        write_clause(&inputs, out)?;
    }
    write_blocks(&formula.constraints, amo, "", budget, out)?;
    Ok(size)
}

/// Streams a case as hard clauses, and a soft one for each input: for it if `maximise`, else against.
pub(crate) fn write_wcnf(
    case: Case,
    maximise: bool,
    comments: &[String],
    amo: Amo,
    budget: &Budget,
    out: &mut dyn Write,
) -> Flow<CnfSize> {
    let formula = Formula::of(case)?;
    let size = CnfSize::of(&formula.constraints, amo, budget)?;
    let inputs = formula.constraints.inputs;
    comments.iter().try_for_each(|comment| writeln!(out, "c {comment}"))?;
    writeln!(
        out,
        "c The optimum is {}the least cost.",
        if maximise { format!("{inputs} minus ") } else { String::new() }
    )?;
    write_key(case, &formula, 'c', out)?;
    write_blocks(&formula.constraints, amo, "h ", budget, out)?;
    for lit in formula.constraints.input_lits() {
        writeln!(out, "1 {} 0", if maximise { lit } else { !lit }.number())?;
    }
    Ok(CnfSize { clauses: size.clauses + inputs as u64, ..size })
}

/// A solver's answer to an exported formula.
pub(crate) struct Decoded {
    /// The board, and a piece that has the right symbol but no moves. `None` for a cover.
    pub picture: Option<Problem>,
    /// `None` if the solver gave up, and `Some(None)` if it says that there is no solution.
    pub solution: Option<Option<Solution>>,
}

/// Reads an exported formula and a solver's output, each with its name for errors, and checks the
/// model against the clauses.
pub(crate) fn decode(
    (cnf, cnf_name): (&[u8], &str),
    (output, output_name): (&[u8], &str),
) -> Result<Decoded> {
    let read = |text: &str| Ok((Key::read(text)?, read_clauses(text)?));
    let (key, cnf) =
        text::decode(cnf).and_then(|text| read(&text)).map_err(|error| error.in_file(cnf_name))?;
    if key.input_count > cnf.variables {
        return Err(Error::input(
            "the comments name more variables than the `p` line; export it again",
        )
        .in_file(cnf_name));
    }
    let solution = match SolverOutput::read(output, cnf.variables)
        .map_err(|error| error.in_file(output_name))?
    {
        SolverOutput::Unknown => None,
        SolverOutput::Unsatisfiable => Some(None),
        SolverOutput::Satisfiable(values) => {
            let model = cnf.complete(values, key.input_count).map_err(|clause| {
                Error::Rejected(format!(
                    "the model in {output_name} falsifies clause {clause} of {cnf_name}"
                ))
            })?;
            let chosen = model[..key.input_count].iter().positions(|&value| value).map(Var::new);
            Some(Some(key.inputs.solution(&chosen.collect_vec())))
        }
    };
    Ok(Decoded { picture: key.picture, solution })
}

/// What the comments of an export say about its variables.
struct Key {
    picture: Option<Problem>,
    inputs: Inputs,
    input_count: usize,
}

impl Key {
    fn read(text: &str) -> Result<Self> {
        let comments = text::lines(text).take_while(|line| line.words().next() != Some("p"));
        let (mut version, mut options, mut drawing, mut squares) = (None, None, None, Vec::new());
        for line in comments {
            let damaged =
                || line.error_at_start("this comment is damaged; export the formula again");
            let number = |word: &str| word.parse::<u32>().map_err(|_| damaged());
            let mut mark = |row: &str, column: &str, cell: Cell| {
                let (board, _): &mut (Board, char) = drawing.as_mut().ok_or_else(damaged)?;
                let square =
                    Square::new(number(row)?.wrapping_sub(1), number(column)?.wrapping_sub(1));
                board.set(square, cell).map(|()| square).map_err(|_| damaged())
            };
            match line.words().take(6).collect_vec()[..] {
                ["c", "boardcover", "cnf", found] => version = Some((line, found)),
                ["c", "options", count] => options = Some(number(count)? as usize),
                ["c", "wall", row, column] => drop(mark(row, column, Cell::Wall)?),
                ["c", "square", var, row, column] if number(var)? as usize == squares.len() + 1 => {
                    squares.push(mark(row, column, Cell::Open)?);
                }
                ["c", "board", rows, columns, symbol] if symbol.len() == 1 => {
                    let size = Board::new(number(rows)?, number(columns)?)?;
                    limits::FORMULATED_AREA.check("the board of a formula", size.area())?;
                    let holes = Board::from_cells(
                        size.rows(),
                        size.columns(),
                        vec![Cell::Hole; size.area() as usize],
                    )?;
                    drawing = Some((holes, char::from(symbol.as_bytes()[0])));
                }
                ["c", "options" | "wall" | "square" | "board", ..] => return Err(damaged()),
                _ => {}
            }
        }
        match (version, drawing, options) {
            (Some((line, found)), ..) if found != FORMAT_VERSION => Err(line.error(
                found,
                format!("format {} is from a later release; upgrade boardcover", quoted(found)),
            )),
            (Some(_), Some((board, symbol)), None) => {
                let piece = Piece::new("piece", [], [])?.called("pieces".into(), Some(symbol));
                let picture = Some(Problem::new(piece, board));
                Ok(Self { picture, input_count: squares.len(), inputs: Inputs::Squares(squares) })
            }
            (Some(_), None, Some(input_count)) => {
                Ok(Self { picture: None, inputs: Inputs::Options, input_count })
            }
            _ => Err(Error::input(
                "the comments that name the variables are missing; give the file as `boardcover export --to dimacs` wrote it",
            )),
        }
    }
}

/// Reads the header and the clauses of any DIMACS file.
pub(crate) fn read_clauses(text: &str) -> Result<Cnf> {
    let mut lines = text::lines(text).filter(|line| line.words().next() != Some("c"));
    let header: Line = lines
        .next()
        .ok_or_else(|| Error::input("the line `p cnf VARIABLES CLAUSES` is missing"))?;
    let sizes = match header.words().take(5).collect_vec()[..] {
        ["p", "cnf", variables, clauses] => {
            variables.parse::<usize>().ok().zip(clauses.parse::<usize>().ok())
        }
        _ => None,
    };
    let (variables, promised) =
        sizes.ok_or_else(|| header.error_at_start("expected `p cnf VARIABLES CLAUSES`"))?;
    limits::LITERALS.check("the formula", variables as u64)?;
    let (mut cnf, mut clause) = (Cnf { variables, ..Cnf::default() }, Vec::new());
    for line in lines {
        for word in line.words() {
            match word {
                "0" => cnf.clauses.push(clause.drain(..)),
                _ => clause.push(read_lit(line, word, variables)?),
            }
        }
    }
    if cnf.clauses.len() != promised || !clause.is_empty() {
        let found = cnf.clauses.len();
        return Err(header.error_at_start(format!("this promises {promised} clauses, but {found} whole ones follow; is the file cut short?")));
    }
    Ok(cnf)
}
