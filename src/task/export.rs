//! Formulations for other programs, as files or in memory.

use std::io::{BufWriter, Write};

use crate::{
    base::{
        budget::{Budget, Flow, Halt},
        error::{Error, Result},
        limits,
        message::{Setting, message},
        named::named,
        stats::Stats,
    },
    encode::{
        Decoder, Encoding, Formula, Matrix,
        cnf::{Cnf, CnfSize},
    },
    format::{self, AnnotatedFormula},
    model::{Case, Goal, Pieces, Size, Solution, SymmetryUse},
    problem::{
        board::{Cell, Problem, Variants},
        cover::OptionId,
        graph::Graph,
        instance::{Instance, Solvable},
        rules::Rules,
    },
    solve::{Outcome, Solver, Strategy},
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
    /// CPLEX's LP format, for integer programming. It asks for the optimum if the problem does.
    Lp,
    /// DIMACS CNF with 64 cubes that divide its models, for cube and conquer.
    Icnf,
}
named!(Export, "export format":
    Dimacs = "dimacs",
    Dlx = "dlx",
    Opb = "opb",
    Wcnf = "wcnf",
    Graph = "graph",
    Lp = "lp",
    Icnf = "icnf",
);

/// What the command can ask of an export besides its format.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    pub(crate) cubes: Option<usize>,
    pub(crate) shuffle: bool,
    pub(crate) objective: bool,
}

impl Extras {
    /// The number of cubes, unless the user gives one.
    const CUBES: usize = 64;

    /// Refuses the extras that a format has no use for.
    pub(crate) fn check(self, to: Export) -> Result<()> {
        limits::CUBES.check("the export", self.cubes.unwrap_or(0) as u64)?;
        let why = if self.cubes.is_some() && to != Export::Icnf {
            message![Setting::Cubes, " goes with ", Setting::To.set_to("icnf")]
        } else if self.shuffle && !matches!(to, Export::Dimacs | Export::Icnf) {
            message![Setting::Shuffle, " goes with ", Setting::To.set_to("dimacs"), " or icnf"]
        } else if self.objective && !matches!(to, Export::Opb | Export::Lp | Export::Wcnf) {
            message![Setting::Objective, " goes with ", Setting::To.set_to("opb"), ", lp or wcnf"]
        } else {
            return Ok(());
        };
        Err(Error::Usage(why))
    }
}

/// A formula in memory that can still be written as a file.
pub struct Encoded {
    /// Its clauses, and the way back from a model.
    pub encoding: Encoding<Solution>,
    formula: Formula,
    comments: Vec<String>,
}

impl Encoded {
    /// What [`Export::Dimacs`] writes.
    pub fn dimacs(&self) -> Result<Vec<u8>> {
        let annotated = AnnotatedFormula {
            instance: self.encoding.problem.as_instance(),
            formula: self.formula.clone(),
            comments: self.comments.clone(),
            objective: None,
        };
        let mut file = Vec::new();
        match format::write_dimacs(&annotated, &Budget::endless(), &mut file) {
            Err(Halt::Failed(error)) => Err(*error),
            _ => Ok(file),
        }
    }
}

impl Solver {
    /// Streams a problem's formulation to `out`, the same bytes every time, and flushes it.
    ///
    /// [`Pieces::Max`] and [`Pieces::Min`] are found first, except in [`Export::Lp`] and [`Export::Wcnf`],
    /// which ask for them. The latter takes no other number of pieces, and by default asks for the most under the
    /// non-attacking rule and the fewest under the others. The formula of a problem up to symmetry has one model for
    /// each class. If the run stops, `out` holds no whole file.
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
        mut out: impl Write,
    ) -> Result<Outcome<()>> {
        self.export_with(self.admit(problem)?, to, Extras::default(), &mut out)
    }

    pub(crate) fn export_with(
        &self,
        instance: Instance,
        to: Export,
        extras: Extras,
        out: &mut dyn Write,
    ) -> Result<Outcome<()>> {
        let mut strategy = Strategy::new(self);
        let mut out = BufWriter::new(out);
        let written = match to {
            Export::Graph => write_graph(instance, &strategy.budget, &mut out),
            Export::Dlx => self.write_matrix(instance, &mut strategy, &mut out),
            _ => self
                .write_formula(instance, to, extras, &mut strategy, &mut out)
                .map(CnfSize::stats),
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
        Ok(self.encode_for_export(self.admit(problem)?)?.map(|encoded| {
            let Encoding { decoder, problem, typed_solution: _ } = encoded.encoding;
            Encoding { decoder, problem, typed_solution: P::typed_solution }
        }))
    }

    /// Builds the same formula as [`encode`](Self::encode), and keeps what it takes to write the file too.
    pub(crate) fn encode_for_export(&self, instance: Instance) -> Result<Outcome<Encoded>> {
        let mut strategy = Strategy::new(self);
        let ending = self.formulate(instance, None, &mut strategy).and_then(|annotated| {
            let AnnotatedFormula { formula, comments, .. } = annotated;
            let budget = &strategy.budget;
            let size = CnfSize::of(&formula.constraints, budget)?;
            budget.require_memory("the formula", size.bytes())?;
            let cnf = Cnf::of(&formula.constraints, budget)?;
            strategy.accounts.stats = size.stats();

            let decoder = Decoder { cnf, choices: formula.choices.clone() };
            let typed_solution = |_: Instance, solution| solution;
            let encoding = Encoding { decoder, problem: instance.owned(), typed_solution };
            Ok(Encoded { encoding, formula, comments })
        });
        strategy.finish(ending, None, None)
    }

    /// Whether the export is to have only one solution of each class under symmetry.
    fn wants_leaders(&self, instance: Instance) -> bool {
        self.settings.breaks_symmetry || instance.family().symmetry_use() == SymmetryUse::Classes
    }

    fn write_matrix(
        &self,
        instance: Instance,
        strategy: &mut Strategy,
        out: &mut dyn Write,
    ) -> Flow<Stats> {
        if self.wants_leaders(instance) {
            let why =
                "an exact cover cannot pick one solution of each class; export DIMACS instead";
            return Err(Error::Invalid(why.into()).into());
        }
        with_case(instance, strategy, |case, budget| {
            let matrix = Matrix::of(case, budget)?;
            // The options of a user's own cover need no labels.
            let is_given = Matrix::given(case).is_some();
            let label =
                |option: OptionId| (!is_given).then(|| matrix.label_of(option, case.problem));
            format::write_dlx(&matrix.cover, &describe(case), label, budget, out)?;
            Ok(matrix.cover.stats())
        })
    }

    fn write_formula(
        &self,
        instance: Instance,
        to: Export,
        extras: Extras,
        strategy: &mut Strategy,
        out: &mut dyn Write,
    ) -> Flow<CnfSize> {
        let objective = match to {
            _ if to == Export::Wcnf || extras.objective => Some(objective_of(instance)?),
            Export::Lp => Goal::of(instance.family().wanted()),
            _ => None,
        };
        let annotated = self.formulate(instance, objective, strategy)?;

        let budget = &strategy.budget;
        let seed = extras.shuffle.then_some(self.settings.seed);
        let cubes = (to == Export::Icnf).then(|| extras.cubes.unwrap_or(Extras::CUBES));
        match to {
            Export::Opb => format::write_opb(&annotated, budget, out),
            Export::Lp => format::write_lp(&annotated, budget, out),
            Export::Wcnf => format::write_wcnf(&annotated, budget, out),
            _ if seed.is_none() && cubes.is_none() => format::write_dimacs(&annotated, budget, out),
            _ => format::write_rearranged(&annotated, seed, cubes, budget, out),
        }
    }

    /// A problem's formula. With an `objective` it takes every size, and nothing is solved first.
    fn formulate<'a>(
        &self,
        instance: Instance<'a>,
        objective: Option<Goal>,
        strategy: &mut Strategy,
    ) -> Flow<AnnotatedFormula<'a>> {
        let leaders_only = self.wants_leaders(instance);
        let annotate = |case: Case, mut comments: Vec<String>, budget: &Budget| {
            let formula =
                Formula::of(Case { leaders_only, ..case }, self.settings.recipe(), budget)?;
            let unit = if leaders_only { "class of solutions under symmetry" } else { "solution" };
            comments
                .push(format!("There is one model for each {unit}, with or without projection."));
            Ok(AnnotatedFormula { instance, formula, comments, objective })
        };

        let Some(goal) = objective else {
            return with_case(instance, strategy, |case, budget| {
                annotate(case, describe(case), budget)
            });
        };
        let case = Case { size: Size::ANY, optimal: None, ..instance.case() };
        let mut comments = vec![format!("Problem: {}", case.problem.describe(goal.pieces()))];
        if !case.is_unrestricted() {
            comments.push("The optimum is that among the invariant solutions.".into());
        }
        annotate(case, comments, &strategy.budget)
    }
}

/// What a file with an objective asks for. The dominating rules ask for the fewest by default.
fn objective_of(instance: Instance) -> Result<Goal> {
    let given = match instance {
        Instance::Board(problem) => problem.pieces,
        Instance::Graph(graph) => graph.pieces,
        Instance::Tiling(tiling) => Some(tiling.pieces).filter(|&pieces| pieces != Pieces::Any),
        Instance::Sudoku(_) | Instance::Cover(_) => {
            let why = "an objective is the most or fewest pieces, so it needs a board or a graph";
            return Err(Error::Invalid(why.into()));
        }
    };
    if let Some(Pieces::Exactly(_) | Pieces::Any) = given {
        let why = "this file asks for the optimum; ask for the most or the fewest pieces, or leave their number out";
        return Err(Error::Invalid(why.into()));
    }
    Ok(Goal::of(instance.family().wanted()).unwrap_or(Goal::Max))
}

fn write_graph(instance: Instance, budget: &Budget, out: &mut dyn Write) -> Flow<Stats> {
    if instance.family().uses_symmetry() {
        let why = "a graph has only vertices and edges, so it states no symmetry";
        return Err(Error::Invalid(why.into()).into());
    }

    let (graph, comments) = match instance {
        Instance::Board(problem) => attack_graph(problem, budget)?,
        Instance::Graph(graph) => (graph.clone(), Vec::new()),
        Instance::Tiling(_) | Instance::Sudoku(_) | Instance::Cover(_) => {
            let why = "this problem has no squares that attack each other, so it is no graph";
            return Err(Error::Invalid(why.into()).into());
        }
    };

    format::graph::write_graph(&graph, &comments, out)?;
    Ok(Stats::default())
}

/// A board's graph, and the comments that go with it.
fn attack_graph(problem: &Problem, budget: &Budget) -> Flow<(Graph, Vec<String>)> {
    let Problem { piece, board, rules: _, blocking: _, variants, pieces: _, symmetry: _ } = problem;
    let is_stated =
        |(square, _)| matches!(problem.role_of(square), Cell::Open | Cell::Hole | Cell::Wall);
    if *variants != Variants::default() || !board.exceptions().all(is_stated) {
        let why = "a graph has only vertices and edges, so it cannot state placed pieces, targets, exempt \
                   squares, further kinds or a quota";
        return Err(Error::Invalid(why.into()).into());
    }

    if problem.has_blocking() {
        let why = "a graph's edges are attacks whatever stands between, so it cannot state that pieces block";
        return Err(Error::Invalid(why.into()).into());
    }

    let mut neighbours = problem.walk_attacks(piece, budget)?;
    neighbours.truncate(board.site_count() as usize);
    let graph =
        Graph { neighbours, names: Default::default(), rules: Rules::default(), pieces: None };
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

/// Hands `export` the problem's case, with any optimum found. The case keeps all the problem's choices, unless there
/// would be too many: then those that are forced are propagated first.
fn with_case<T>(
    instance: Instance,
    strategy: &mut Strategy,
    export: impl FnOnce(Case, &Budget) -> Flow<T>,
) -> Flow<T> {
    let whole = instance.family();
    let is_too_large = whole.number_limit() > limits::FORMULATED_AREA.most;
    let rest =
        if is_too_large { whole.presolve().propagate_forced(&strategy.budget)? } else { None };
    export(strategy.resolve(rest.as_deref().unwrap_or(whole))?, &strategy.budget)
}

/// The comments that say what a case asks for.
fn describe(Case { problem, size, .. }: Case) -> Vec<String> {
    let wanted = problem.wanted();
    let found = Goal::of(wanted).map(|_| match size {
        Size::ANY if !problem.presolve().is_unsolvable() => {
            "There is no placement of any size.".to_owned()
        }
        Size::ANY => "The placed pieces break the rule, so there is no placement.".to_owned(),
        _ => format!("The {wanted} is {}, which this file asks for.", size.least),
    });
    [format!("Problem: {}", problem.describe(wanted))].into_iter().chain(found).collect()
}
