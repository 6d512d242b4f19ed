//! `boardcover verify`

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::sequences;
use crate::{
    api::{self, Ending, OwnProgram, Request, Runner, Source, Spec},
    base::{
        count::Count,
        error::{Error, Result},
        process::SatCommand,
    },
    cli::{
        console::Console,
        options::SearchOptions,
        problem::{ProblemOptions, SymmetryOptions, one_of},
    },
    engine::Engine,
    format::{
        self, BFile, Term,
        spec::{Label, NumberedProblem},
    },
    model::Question,
    proof::check::Proof,
};

/// Cross-check an answer with independent engines, or prove it
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover verify queens 8
  boardcover verify queens 10 --expect 724
  boardcover verify queens 4..10 --program ./queens
  boardcover verify bishops --board board.txt --ask max --engines matching,sat
  boardcover verify kings 20 --pieces any --certificate proof
  boardcover verify kings 1..16 --pieces any --b-file b063443.txt
  boardcover verify --sequence A000170 --time-limit 5s")]
pub(in crate::cli) struct Verify {
    /// The question
    #[arg(long, value_name = "QUESTION", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(Question::ALL, Question::name))]
    ask: Question,
    /// Check the count of each number of pieces; the same as --ask by-size
    #[arg(long, conflicts_with = "ask")]
    by_size: bool,
    /// Check in how many solutions each piece, tile, value or option occurs
    #[arg(long, conflicts_with_all = ["ask", "by_size", "model_counter", "program", "certificate", "proof", "sequence"])]
    frequencies: bool,
    /// The engines to compare [default: by the problem's size]
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "engine")]
    #[arg(ignore_case = true, value_parser = one_of(Engine::ALL, Engine::name))]
    engines: Vec<Engine>,
    /// Also run this model counter on the formula, such as ganak
    #[arg(long, value_name = "COMMAND")]
    model_counter: Option<SatCommand>,
    /// Also run your own program, and fail unless it has the answer. It confirms nothing
    #[arg(long, value_name = "COMMAND")]
    program: Option<SatCommand>,
    /// Fail unless this is the answer
    #[arg(long, value_name = "N")]
    expect: Option<Count>,
    /// Fail unless each size has the answer in this table, which has lines `SIZE VALUE`
    #[arg(long, value_name = "FILE")]
    b_file: Option<PathBuf>,
    /// Also write a folder that proves the answer, for `check --certificate`
    #[arg(long, value_name = "DIR")]
    certificate: Option<PathBuf>,
    /// The form of the proof. A sumcheck is short for any count, and probabilistic: forging one
    /// takes about 2^100 hashes [default: veripb for most optima, and otherwise lrat; another where that is refused]
    #[arg(long, requires_ifs = [("lrat", "certificate"), ("drat", "certificate")], value_name = "FORM")]
    #[arg(ignore_case = true, value_parser = one_of(Proof::ALL, Proof::name))]
    proof: Option<Proof>,
    /// Recompute the terms of a published sequence, such as A000170, or of all. The time limit is
    /// for each sequence, and 10s unless set
    #[arg(long, value_name = "ID", conflicts_with_all = ["ProblemOptions", "SymmetryOptions"])]
    #[arg(conflicts_with_all = ["ask", "engines", "expect", "certificate"])]
    #[arg(conflicts_with_all = ["by_size", "model_counter", "program", "b_file", "proof"])]
    sequence: Option<String>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Verify {
    pub fn run(self, console: &mut Console) -> Result<Ending> {
        console.accept_formats(&[])?;
        let options = self.search.options(console);
        if let Some(id) = &self.sequence {
            options.require_no_symmetry_breaking()?;
            console.start_watching();
            return sequences::run(id, &options.solver_for_each_call(), console);
        }

        let question = if self.by_size { Question::BySize } else { self.ask };
        let spec = self.problem.spec_with(self.symmetry)?.for_question(question)?;
        let table =
            self.b_file.map(|path| Table::read(&path.into(), &spec, console)).transpose()?;
        let reads_the_size = spec.has_open_boards();
        let common = api::Verify {
            question,
            engines: self.engines,
            expect: self.expect,
            frequencies: self.frequencies,
            certificate: self.certificate,
            proof: self.proof,
            term: None,
            model_counter: self.model_counter,
            program: self.program.map(|command| OwnProgram { command, reads_the_size }),
        };

        let mut runner = Runner::new(options);
        let mut verify = |numbered: &NumberedProblem, console: &mut Console| {
            let term = table.as_ref().and_then(|table| table.term_for(numbered, console));
            let request = Request::Verify(Box::new(api::Verify { term, ..common.clone() }));
            let reply = runner.run_numbered(numbered, &request, console)?;
            console.answer(&reply)
        };
        if common.certificate.is_some() {
            // A folder holds the proof of one problem.
            verify(&NumberedProblem::unnumbered(console.build(&spec)?), console)
        } else {
            console.for_each_problem(&spec, verify)
        }
    }
}

/// The user's own table of answers.
struct Table {
    name: String,
    terms: BFile,
    /// The n of the first board, which is all that one board has.
    first: u64,
}

impl Table {
    /// Refuses a table that has none of the sizes, since it would check nothing.
    fn read(source: &Source, spec: &Spec, console: &Console) -> Result<Self> {
        let indices = spec.indices()?;
        let Some((&first, last)) = indices.iter().minmax().into_option() else {
            let why = "--b-file has a value for each size N; give the board as N, as a range, or as an array with \
                       --antidiagonals";
            return Err(Error::Invalid(why.into()));
        };
        let input = source.open()?;
        let mut notes = Vec::new();
        let terms = input.read_noting(&mut notes, format::read_b_file)?;
        console.show_notes(notes);

        let name = input.name;
        if !indices.iter().any(|&index| terms.contains_key(&(index as i64))) {
            return Err(Error::Invalid(format!(
                "{name} has no value for a size from {first} to {last}"
            )));
        }
        Ok(Self { name, terms, first })
    }

    /// The term for a board, and what to call it.
    fn term_for(&self, numbered: &NumberedProblem, console: &Console) -> Option<(Term, String)> {
        let name = &self.name;
        let side = numbered.label.and_then(Label::index).unwrap_or(self.first);
        let Some((term, line)) = self.terms.get(&(side as i64)) else {
            console
                .note(format_args!("{name} has no value for size {side}, so that is not compared"));
            return None;
        };
        Some((term.clone(), format!("the value in {name}, line {line},")))
    }
}
