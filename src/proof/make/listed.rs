//! Writes a certificate of format 1, 3, 4 or 7.
//!
//! The engines find the solutions, and the checker's own code makes the formulas from the text that is written. So a
//! SAT solver refutes just what the checker will rebuild.

use std::{ops::ControlFlow, path::Path};

use itertools::Itertools;

use crate::{
    base::{
        budget::{Budget, Flow},
        count::{Count, show_answer},
        error::{Error, Result},
        file::NewFile,
        limits, text,
    },
    encode::{
        CardinalityOrder, Formula, Recipe,
        cnf::{Cnf, Lit, Requirement, dimacs::write_plain_dimacs},
    },
    engine::{self, LineCover, Pairing},
    format::{self, stated::StatedCover, tables},
    model::{Case, Goal, Question, Size, Solution, Words},
    problem::{
        board::{NOTHING, Problem, Step},
        graph::Graph,
        instance::{AnyProblem, Instance},
    },
    proof::check::{
        MANIFEST, Proof,
        definition::Range,
        listed::{
            self, COVER, EXTENDED_FORMAT, FORMAT_VERSION, FORMAT_WITH_PAIRS, GENERAL_FORMAT,
            Grouping, LINES, Manifest, Obligation, PAIRS, PLACEMENTS, notation,
        },
    },
    solve::Strategy,
};

pub(super) fn write(
    instance: Instance,
    question: Question,
    proof: Proof,
    folder: &Path,
    strategy: &mut Strategy,
) -> Flow {
    let mut writer = Writer { strategy, folder, question, proof, cover: None };
    let (problem, cover) = as_stated(instance, question, &writer.strategy.budget)?;
    if let Some((bytes, stated)) = cover {
        writer.create(COVER)?.save(bytes)?;
        writer.cover = Some(stated);
    }
    writer.write(problem.as_instance())
}

/// The text of `cover.dlx`, and what the checker reads in it.
type CoverFile = (Vec<u8>, StatedCover);

/// The problem as a list of its solutions refers to it: with the size that is asked for, and for a cover as its file has it.
pub(super) fn as_stated(
    instance: Instance,
    question: Question,
    budget: &Budget,
) -> Flow<(AnyProblem, Option<CoverFile>)> {
    let pieces = question.pieces(instance.family());
    let problem = match instance {
        Instance::Board(problem) => AnyProblem::Board(problem.clone().with_pieces(pieces)),
        Instance::Graph(graph) => AnyProblem::Graph(
            Graph { names: Default::default(), ..graph.clone() }.with_pieces(pieces),
        ),
        Instance::Tiling(tiling) => AnyProblem::Tiling(tiling.clone().with_pieces(pieces)),
        Instance::Sudoku(sudoku) => AnyProblem::Sudoku(sudoku.counted_from_one()),
        Instance::Cover(cover) => {
            let bytes = format::cover_text(cover)?;
            let stated = notation::read_cover(&text::decode(&bytes)?, budget)?;
            return Ok((AnyProblem::Cover(format::read_own_cover(&bytes)?), Some((bytes, stated))));
        }
    };
    Ok((problem, None))
}

struct Writer<'a, 's> {
    strategy: &'a mut Strategy<'s>,
    folder: &'a Path,
    question: Question,
    proof: Proof,
    /// The problem as the checker reads it, if it is a cover.
    cover: Option<StatedCover>,
}

impl Writer<'_, '_> {
    fn create(&self, name: &str) -> Result<NewFile> {
        NewFile::create(&self.folder.join(name))
    }

    fn write(&mut self, instance: Instance) -> Flow {
        let solutions = self.solutions(instance)?;
        let placements = placements_text(instance, &solutions);
        self.create(PLACEMENTS)?.save(&placements)?;

        let goal = Goal::of(instance.family().wanted());
        let optimum = goal.and(solutions.first()).map(Solution::size);
        let is_count = self.question == Question::Count;
        let answer = if is_count { Some(solutions.len() as u64) } else { optimum };
        let mut manifest = manifest_of(instance, self.question, self.proof, answer);

        if let Some(problem) = instance.as_board_problem()
            && goal == Some(Goal::Max)
            && instance.is_basic()
        {
            manifest.lines = self.write_lines(problem)?;
            if !manifest.lines && self.write_pairs(problem)? {
                manifest.format = FORMAT_WITH_PAIRS;
            }
        }
        let needs_complete_list = is_count || solutions.is_empty();
        let optimum = optimum.map(|size| size as usize);
        self.write_refutations(instance, &mut manifest, &placements, needs_complete_list, optimum)?;

        let text =
            toml::to_string(&manifest).expect("a manifest has only strings, numbers and lists");
        Ok(self.create(MANIFEST)?.save(text)?)
    }

    /// All the solutions for a count, or one for an optimum. They are sorted, so that the folder
    /// does not depend on the engine.
    fn solutions(&mut self, instance: Instance) -> Flow<Vec<Solution>> {
        if let Some(goal) = self.question.goal() {
            return Ok(self.strategy.optimum(instance.family(), goal)?.into_iter().collect());
        }

        let mut solutions = Vec::new();
        let (ending, count) = self.strategy.visit_each(instance.family(), &mut |solution| {
            solutions.push(solution);
            if solutions.len() as u64 > limits::CERTIFIED.most {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        ending?;
        limits::CERTIFIED.check("a certificate for this count", count)?;
        solutions.sort_unstable();
        Ok(solutions)
    }

    /// Says whether lines prove the maximum.
    fn write_lines(&self, problem: &Problem) -> Flow<bool> {
        if !LineCover::suits(problem) {
            return Ok(false);
        }
        let Some(cover) = LineCover::find(problem, &self.strategy.budget)? else {
            return Ok(false);
        };
        self.create(LINES)?.save(lines_text(problem, &cover))?;
        Ok(true)
    }

    /// Says whether pairs prove the maximum.
    fn write_pairs(&self, problem: &Problem) -> Flow<bool> {
        if !problem.is_bipartite(&self.strategy.budget)? {
            return Ok(false);
        }
        let Some(pairing) = Pairing::find(problem, &self.strategy.budget)? else {
            return Ok(false);
        };
        self.create(PAIRS)?.save(pairs_text(problem, &pairing))?;
        Ok(true)
    }

    /// Writes each formula that the checker will ask for, with its proof, and gives the manifest their groupings.
    fn write_refutations(
        &self,
        instance: Instance,
        manifest: &mut Manifest,
        placements: &str,
        needs_complete_list: bool,
        optimum: Option<usize>,
    ) -> Flow {
        let budget = &self.strategy.budget;
        let problem = listed::Problem::new(manifest.tables(), self.cover.as_ref(), budget)?;

        let mut obligations = Vec::new();
        if needs_complete_list {
            obligations.push(Obligation::list_is_complete(problem.pieces.sizes(optimum)));
        }
        if !manifest.lines && manifest.format != FORMAT_WITH_PAIRS {
            let better_sizes = optimum.and_then(|optimum| problem.pieces.better_than(optimum));
            obligations.extend(better_sizes.map(Obligation::nothing_is_better));
        }
        let Some(first) = obligations.first() else { return Ok(()) };
        manifest.groupings = groupings(instance, first.sizes, budget)?;

        let mut solutions = Vec::new();
        for line in text::lines(placements) {
            budget.check()?;
            solutions.push(notation::read_solution(line, &problem)?);
        }
        for obligation in obligations {
            let formula =
                listed::formula(&problem, obligation, &manifest.groupings, &solutions, budget)?;
            self.write_refutation(obligation, &cnf_of(formula))?;
        }
        Ok(())
    }

    fn write_refutation(&self, obligation: Obligation, cnf: &Cnf) -> Flow {
        self.create(&obligation.cnf_file())?
            .fill(|out| write_plain_dimacs(cnf, out).map_err(Error::from))?;

        let with_hints = self.proof == Proof::Lrat;
        let settings = &self.strategy.solver.settings;
        let proof_file = self.create(&obligation.proof_file(self.proof))?;
        let is_refuted = proof_file
            .fill(|out| engine::refute(cnf, with_hints, settings, out, &self.strategy.budget))?;
        if !is_refuted {
            let why = format!(
                "the SAT solver finds a solution that the search for the {} missed",
                obligation.name
            );
            return Err(Error::Rejected(why).into());
        }
        Ok(())
    }
}

/// A manifest that has no lines, no pairs and no groupings yet.
fn manifest_of(
    instance: Instance,
    question: Question,
    proof: Proof,
    answer: Option<u64>,
) -> Manifest {
    let (problem, graph, puzzle) = tables::of(instance);
    Manifest {
        format: match instance {
            _ if instance.is_basic() => FORMAT_VERSION,
            _ if instance.is_extended() => EXTENDED_FORMAT,
            _ => GENERAL_FORMAT,
        },
        question: question.to_string(),
        answer: show_answer(&answer.map(Count::from)),
        proof: proof.to_string(),
        lines: false,
        groupings: Vec::new(),
        problem,
        graph,
        puzzle,
    }
}

/// The checker's formula in the form that our solvers take.
fn cnf_of(listed::Formula { variables, clauses }: listed::Formula) -> Cnf {
    let literal =
        |&number: &i32| Lit::from_number(number.into(), variables).expect("it is of this formula");
    Cnf { variables, clauses: clauses.iter().map(|clause| clause.iter().map(literal)).collect() }
}

/// The groups that the `sat` engine counts by. They only shorten the proof: the checker validates them.
fn groupings(instance: Instance, sizes: Range, budget: &Budget) -> Flow<Vec<Grouping>> {
    let most = if sizes.is_endless() { u64::MAX } else { sizes.most as u64 };
    let case = Case::new(instance.family(), Size { least: sizes.least as u64, most });
    let recipe = Recipe { order: CardinalityOrder::Rows, ..Recipe::default() };
    let constraints = Formula::of(case, recipe, budget)?.constraints;

    let mut groupings = Vec::new();
    for block in constraints
        .blocks
        .iter()
        .filter(|block| matches!(block.requirement, Requirement::Total { .. }))
    {
        let has_every_input = block.lists.entries().len() == constraints.inputs;
        let joins_some = block.lists.len() < constraints.inputs;
        if has_every_input && joins_some {
            let numbers =
                |group: &[Lit]| group.iter().map(|literal| literal.number() as u32).collect();
            groupings.push(block.lists.iter().map(numbers).collect());
        }
    }
    Ok(groupings)
}

pub(super) fn placements_text(instance: Instance, solutions: &[Solution]) -> String {
    let mut text = String::new();
    for solution in solutions {
        let line = instance.family().line_of(solution);
        text += if line.is_empty() { NOTHING } else { &line };
        text.push('\n');
    }
    text
}

fn lines_text(problem: &Problem, cover: &LineCover) -> String {
    let line = |&(square, ride): &(_, usize)| {
        let Step { down, right } = problem.piece().rides()[ride];
        format!("{} {down},{right}\n", problem.board().name_of(square))
    };
    cover.lines.iter().map(line).collect()
}

fn pairs_text(problem: &Problem, pairing: &Pairing) -> String {
    let line = |pair: &[_; 2]| pair.iter().map(|&choice| problem.name_of(choice)).join(" ") + "\n";
    pairing.pairs.iter().map(line).collect()
}

/// The formula of a count, before any solution is ruled out. The problem is no cover, and asks for no optimum.
#[cfg(test)]
pub(crate) fn formula_with_nothing_listed(instance: Instance) -> Cnf {
    let budget = Budget::endless();
    let manifest = manifest_of(instance, Question::Count, Proof::Lrat, None);
    let problem = listed::Problem::new(manifest.tables(), None, &budget).unwrap();
    let obligation = Obligation::list_is_complete(problem.pieces.sizes(None));
    cnf_of(listed::formula(&problem, obligation, &[], &[], &budget).unwrap())
}
