//! Formulations for other programs, as files or in memory.

use std::io::{BufWriter, Write};

use itertools::Itertools;

use crate::{
    budget::Flow,
    case::{BoardCase, Case, Size},
    cnf::{Cnf, CnfSize},
    cover::OptionId,
    encode::{BoardCover, Encoding, Formula},
    error::{Error, Result},
    format,
    named::named,
    problem::{Pieces, Rule},
    solve::{Goal, Instance, Outcome, Solvable, Solver, Strategy},
    stats::Stats,
};

/// A file format for other solvers. `docs/formats.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Export {
    /// DIMACS CNF, for SAT solvers and model counters.
    Dimacs,
    /// Knuth's exact-cover text.
    Dlx,
    /// Linear constraints, for pseudo-Boolean solvers.
    Opb,
    /// Weighted CNF, for MaxSAT solvers. It asks for the optimum.
    Wcnf,
}
named!(Export, "export format": Dimacs = "dimacs", Dlx = "dlx", Opb = "opb", Wcnf = "wcnf");

impl Solver {
    /// Streams a problem's formulation to `out`, the same bytes every time, and flushes it.
    ///
    /// [`Pieces::Max`] and [`Pieces::Min`] are found first, except in [`Export::Wcnf`], which asks
    /// for them. It takes no other number of pieces, and by default asks for the most under the
    /// non-attacking rule and the fewest under the others. If the run stops, `out` holds no whole
    /// file.
    ///
    /// ```
    /// use boardcover::{Export, Problem, Solver};
    ///
    /// let mut file = Vec::new();
    /// let outcome = Solver::new().export(&Problem::queens(4)?, Export::Dimacs, &mut file)?;
    /// assert_eq!(outcome.stats.variables, Some(16));
    /// assert!(String::from_utf8_lossy(&file).contains("p cnf 16 84"));
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn export(
        &self,
        problem: &impl Solvable,
        to: Export,
        out: impl Write,
    ) -> Result<Outcome<()>> {
        let instance = without_symmetry(problem.instance())?;
        let (mut strategy, mut out) = (Strategy::new(self), BufWriter::new(out));
        let written = match to {
            Export::Wcnf => self.write_optimisation(instance, &strategy, &mut out),
            _ => strategy
                .resolve(instance)
                .and_then(|case| self.write_case(case, to, &strategy, &mut out)),
        };
        let written = written.and_then(|sizes| Ok(out.flush().map(|()| sizes)?));
        // The sizes are those of the file, not of any search for the optimum.
        let ending = written.map(|sizes| strategy.stats = sizes);
        strategy.finish(ending, None, None)
    }

    /// Builds the formula that [`Export::Dimacs`] writes, for a SAT solver in the same process.
    ///
    /// ```
    /// use boardcover::{Problem, Solver};
    ///
    /// let problem = Problem::queens(4)?;
    /// let encoding = Solver::new().encode(&problem)?.exact()?;
    /// assert_eq!(encoding.cnf().variable_count(), 16);
    /// assert!(encoding.cnf().clauses().any(|clause| clause.eq([1, 2, 3, 4])));
    ///
    /// // A model, as a solver would find it.
    /// let placement = encoding.decode([2, 8, 9, 15])?;
    /// assert!(problem.check(&placement).is_ok());
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn encode<P: Solvable>(&self, problem: &P) -> Result<Outcome<Encoding<P::Solution>>> {
        let mut strategy = Strategy::new(self);
        let ending = strategy.resolve(without_symmetry(problem.instance())?).and_then(|case| {
            let (amo, budget) = (self.settings.amo, &strategy.budget);
            let Formula { constraints, inputs } = Formula::of(case, budget)?;
            let size = CnfSize::of(&constraints, amo, budget)?;
            budget.require_memory("the formula", size.bytes())?;
            let (cnf, input_count) = (Cnf::of(&constraints, amo, budget)?, constraints.inputs);
            strategy.stats = size.stats();
            Ok(Encoding { cnf, inputs, input_count, unwrap: P::unwrap })
        });
        strategy.finish(ending, None, None)
    }

    fn write_case(
        &self,
        case: Case,
        to: Export,
        strategy: &Strategy,
        out: &mut dyn Write,
    ) -> Flow<Stats> {
        let comments = describe(case);
        match (to, case) {
            (Export::Dlx, Case::Cover(cover)) => {
                format::write_dlx(cover, &comments, |_| None, &strategy.budget, out)?;
                Ok(cover.stats())
            }
            (Export::Dlx, Case::Board(case)) => {
                let matrix = BoardCover::of(case, &strategy.budget)?;
                let board = case.problem.board();
                let label = |option: OptionId| {
                    Some(
                        matrix.squares[option]
                            .iter()
                            .map(|&it| format::square_name(board, it))
                            .join(" "),
                    )
                };
                format::write_dlx(&matrix.cover, &comments, label, &strategy.budget, out)?;
                Ok(matrix.cover.stats())
            }
            (Export::Opb, _) => {
                let (variables, clauses) =
                    format::write_opb(case, &comments, &strategy.budget, out)?;
                Ok(CnfSize { variables, clauses: clauses as u64, literals: 0 }.stats())
            }
            _ => format::write_dimacs(case, &comments, self.settings.amo, &strategy.budget, out)
                .map(CnfSize::stats),
        }
    }

    fn write_optimisation(
        &self,
        instance: Instance,
        strategy: &Strategy,
        out: &mut dyn Write,
    ) -> Flow<Stats> {
        let Instance::Board(problem) = instance else {
            return Err(Error::Invalid(
                "wcnf asks for the most or fewest pieces, so it needs a board".into(),
            )
            .into());
        };
        if let Some(Pieces::Exactly(_) | Pieces::Any) = problem.given_pieces() {
            let message = "wcnf asks for the optimum; give --pieces max or min, or leave it out";
            return Err(Error::Invalid(message.into()).into());
        }
        let by_rule = if problem.rule() == Rule::Nonattacking { Goal::Max } else { Goal::Min };
        let maximise = Goal::of(problem.pieces()).unwrap_or(by_rule) == Goal::Max;
        let comments = [format!(
            "Problem: {}",
            problem.describe(if maximise { Pieces::Max } else { Pieces::Min })
        )];
        let case = Case::Board(BoardCase::new(problem, Size::ANY));
        format::write_wcnf(case, maximise, &comments, self.settings.amo, &strategy.budget, out)
            .map(CnfSize::stats)
    }
}

fn without_symmetry(instance: Instance) -> Result<Instance> {
    let refusal = || Error::Invalid("a problem that uses symmetry cannot be exported".into());
    (!instance.uses_symmetry()).then_some(instance).ok_or_else(refusal)
}

fn describe(case: Case) -> Vec<String> {
    match case {
        Case::Cover(cover) => vec![format!("Problem: {cover}")],
        Case::Board(BoardCase { problem, size, .. }) => {
            let found = Goal::of(problem.pieces()).map(|_| match size {
                Size::ANY => {
                    "The placed pieces break the rule, so there is no placement.".to_owned()
                }
                _ => {
                    format!("The {} is {}, which this file asks for.", problem.pieces(), size.least)
                }
            });
            [format!("Problem: {problem}")].into_iter().chain(found).collect()
        }
    }
}
