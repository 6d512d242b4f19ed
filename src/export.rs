//! Formulations for other programs, as files or in memory.

use std::io::{BufWriter, Write};

use crate::{
    board::{Cell, Problem, Variants},
    budget::{Budget, Flow},
    cnf::{Cnf, CnfSize},
    cover::OptionId,
    encode::{Decoder, Encoding, Formula, Matrix},
    error::{Error, Result},
    format,
    graph::Graph,
    instance::{Instance, Solvable},
    limits,
    model::{Case, Goal, Pieces, Size},
    named::named,
    rules::Rules,
    solve::{Outcome, Solver, Strategy},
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
    /// Who attacks whom, as a DIMACS graph with a vertex for each square that can hold a piece. It states no
    /// rule and no number of pieces.
    Graph,
}
named!(Export, "export format":
    Dimacs = "dimacs",
    Dlx = "dlx",
    Opb = "opb",
    Wcnf = "wcnf",
    Graph = "graph",
);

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
            Export::Graph => write_graph(instance, &strategy.budget, &mut out),
            _ => with_case(instance, &mut strategy, |case, strategy| {
                self.write_case((instance, case), to, strategy, &mut out)
            }),
        };
        let written = written.and_then(|sizes| Ok(out.flush().map(|()| sizes)?));
        // The sizes are those of the file, not of any search for the optimum.
        let ending = written.map(|sizes| strategy.accounts.stats = sizes);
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
        let (instance, mut strategy) = (without_symmetry(problem.instance())?, Strategy::new(self));
        let ending = with_case(instance, &mut strategy, |case, strategy| {
            let (amo, budget) = (self.settings.amo, &strategy.budget);
            let Formula { constraints, choices } = Formula::of(case, budget)?;
            let size = CnfSize::of(&constraints, amo, budget)?;
            budget.require_memory("the formula", size.bytes())?;
            let decoder = Decoder { cnf: Cnf::of(&constraints, amo, budget)?, choices };
            strategy.accounts.stats = size.stats();
            Ok(Encoding { decoder, problem: instance.owned(), unwrap: P::unwrap })
        });
        strategy.finish(ending, None, None)
    }

    fn write_case(
        &self,
        subject: (Instance, Case),
        to: Export,
        strategy: &Strategy,
        out: &mut dyn Write,
    ) -> Flow<Stats> {
        let (case, budget) = (subject.1, &strategy.budget);
        let comments = describe(case);
        match to {
            Export::Dlx => {
                let (matrix, is_given) = (Matrix::of(case, budget)?, Matrix::given(case).is_some());
                let label = |option: OptionId| matrix.label_of(option, case.problem);
                format::write_dlx(
                    &matrix.cover,
                    &comments,
                    |it| (!is_given).then(|| label(it)),
                    budget,
                    out,
                )?;
                Ok(matrix.cover.stats())
            }
            Export::Opb => {
                let (variables, clauses) = format::write_opb(subject, &comments, budget, out)?;
                Ok(CnfSize { variables, clauses: clauses as u64, literals: 0 }.stats())
            }
            Export::Dimacs | Export::Wcnf | Export::Graph => {
                format::write_dimacs(subject, &comments, self.settings.amo, budget, out)
                    .map(CnfSize::stats)
            }
        }
    }

    fn write_optimisation(
        &self,
        instance: Instance,
        strategy: &Strategy,
        out: &mut dyn Write,
    ) -> Flow<Stats> {
        let given = match instance {
            Instance::Board(problem) => problem.pieces,
            Instance::Graph(graph) => graph.pieces,
            Instance::Tiling(tiling) => Some(tiling.pieces).filter(|&it| it != Pieces::Any),
            Instance::Sudoku(_) | Instance::Cover(_) => {
                let message =
                    "wcnf asks for the most or fewest pieces, so it needs a board or a graph";
                return Err(Error::Invalid(message.into()).into());
            }
        };
        if let Some(Pieces::Exactly(_) | Pieces::Any) = given {
            let message = "wcnf asks for the optimum; give --pieces max or min, or leave it out";
            return Err(Error::Invalid(message.into()).into());
        }
        // The dominating rules ask for the fewest by default.
        let case = Case::new(instance.family(), Size::ANY);
        let goal = Goal::of(case.problem.wanted()).unwrap_or(Goal::Max);
        let comments = [format!("Problem: {}", case.problem.describe(goal.pieces()))];
        let (amo, budget) = (self.settings.amo, &strategy.budget);
        format::write_wcnf((instance, case), goal == Goal::Max, &comments, amo, budget, out)
            .map(CnfSize::stats)
    }
}

fn write_graph(instance: Instance, budget: &Budget, out: &mut dyn Write) -> Flow<Stats> {
    let (graph, comments) = match instance {
        Instance::Board(problem) => attack_graph(problem, budget)?,
        Instance::Graph(graph) => (graph.clone(), Vec::new()),
        Instance::Tiling(_) | Instance::Sudoku(_) | Instance::Cover(_) => {
            return Err(Error::Invalid(
                "this problem has no squares that attack each other, so it is no graph".into(),
            )
            .into());
        }
    };
    format::graph::write_graph(&graph, &comments, out)?;
    Ok(Stats::default())
}

/// A board's graph, and the comments that go with it.
fn attack_graph(problem: &Problem, budget: &Budget) -> Flow<(Graph, Vec<String>)> {
    let Problem { piece, board, rules: _, variants, pieces: _, unique: _, shifts: _, invariant: _ } =
        problem;
    let is_stated =
        |(square, _)| matches!(problem.role_of(square), Cell::Open | Cell::Hole | Cell::Wall);
    if *variants != Variants::default() || !board.exceptions().all(is_stated) {
        let why = "a graph has only vertices and edges, so it cannot state placed pieces, targets, exempt \
                   squares, further kinds or a quota";
        return Err(Error::Invalid(why.into()).into());
    }
    let mut neighbours = problem.walk_attacks(piece, budget)?;
    neighbours.truncate(board.site_count() as usize);
    let graph = Graph { neighbours, rules: Rules::default(), pieces: None };
    limits::EDGES.check("the graph", graph.edge_count() as u64)?;
    let comments = vec![
        format!(
            "The attacks of {} on {}, with the topology {}.",
            piece.plural(),
            board.size(),
            board.topology()
        ),
        "The vertices are the squares that can hold a piece, in reading order.".to_owned(),
    ];
    Ok((graph, comments))
}

/// Resolves a problem for `export`. It keeps all its choices, unless there would be too many.
fn with_case<T>(
    instance: Instance,
    strategy: &mut Strategy,
    export: impl FnOnce(Case, &mut Strategy) -> Flow<T>,
) -> Flow<T> {
    let whole = instance.family();
    let is_too_large = whole.number_limit() > limits::FORMULATED_AREA.most;
    let rest = if is_too_large { whole.shed(&strategy.budget)? } else { None };
    export(strategy.resolve(rest.as_deref().unwrap_or(whole))?, strategy)
}

fn without_symmetry(instance: Instance) -> Result<Instance> {
    let refusal = || Error::Invalid("a problem that uses symmetry cannot be exported".into());
    (!instance.family().uses_symmetry()).then_some(instance).ok_or_else(refusal)
}

fn describe(Case { problem, size, .. }: Case) -> Vec<String> {
    let wanted = problem.wanted();
    let found = Goal::of(wanted).map(|_| match size {
        Size::ANY if !problem.is_unsolvable() => "There is no placement of any size.".to_owned(),
        Size::ANY => "The placed pieces break the rule, so there is no placement.".to_owned(),
        _ => format!("The {wanted} is {}, which this file asks for.", size.least),
    });
    [format!("Problem: {}", problem.describe(wanted))].into_iter().chain(found).collect()
}
