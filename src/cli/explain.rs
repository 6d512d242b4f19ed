//! `boardcover explain`

use std::path::{Path, PathBuf};

use clap::Args;

use super::{
    Status, console::Console, options::SearchOptions, problem::ProblemOptions, unused::Uses,
};
use crate::{
    base::{
        budget::{Flow, Halt},
        error::{Error, Result},
    },
    engine::{Engine, Task},
    model::{Case, Goal, Question},
    problem::instance::Instance,
    report::{explanation, viewer},
    solve::{Solver, Strategy},
    task::explain::{Clauses, Matrix, stage::Stage, trace::Trace},
};

/// Show a problem's exact-cover matrix and formula, or step through its search
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover explain queens 4
  boardcover explain bishops --board board.txt --pieces max
  boardcover explain queens 6 --engine backtrack --html search.html")]
pub(super) struct Explain {
    /// Write a page that steps through the search of dlx, or of backtrack if that is the --engine
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Explain {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[])?;
        let subject = self.problem.single(console)?;
        let solver = self.search.solver(console);
        // An optimum is found first, by any engine.
        let has_optimum = Goal::of(subject.instance().family().wanted()).is_some();
        let uses = Uses {
            search: self.html.is_some(),
            formula: self.html.is_none() || has_optimum,
            symmetry_breaking: self.html.is_none() || has_optimum,
            sat_solver: has_optimum,
            seed: has_optimum,
        };
        self.search.note_unused(uses, console);
        let explained = match &self.html {
            Some(path) => write_page(path, subject.instance(), &solver, console),
            None => print(subject.instance(), &solver, console),
        };
        match explained {
            Ok(()) | Err(Halt::Enough) => Ok(Status::Answered),
            Err(Halt::Failed(error)) => Err(*error),
            Err(Halt::Stopped(reason)) => {
                console.error(format_args!("the explanation {reason}"));
                Ok(Status::Incomplete)
            }
        }
    }
}

fn print(instance: Instance, solver: &Solver, console: &mut Console) -> Flow {
    let automatic = solver.clone().engine(Engine::Auto);
    let mut strategy = Strategy::new(&automatic);
    let case = strategy.resolve(instance.family())?;
    let matrix = Matrix::of(instance, case, &strategy.budget)?;
    let stated = Case { leaders_only: solver.settings.breaks_symmetry, ..case };
    let clauses = Clauses::of(stated, solver.settings.recipe(), &strategy.budget)?;
    if console.is_json() {
        return Ok(console.print_json(&explanation::record(&matrix, &clauses))?);
    }
    console.print(format_args!("Problem: {}\n", Question::Count.subject(instance.family())))?;
    explanation::setting(instance).into_iter().try_for_each(|it| console.print(it))?;
    console.print(explanation::matrix(&matrix, instance))?;
    Ok(console.print(explanation::clauses(&clauses).trim_end())?)
}

fn write_page(path: &Path, instance: Instance, solver: &Solver, console: &mut Console) -> Flow {
    let file = console.host.create(path)?;
    let engine = match solver.engine {
        Engine::Auto | Engine::Dlx => Engine::Dlx,
        Engine::Backtrack => Engine::Backtrack,
        other => {
            return Err(Error::Invalid(format!(
                "--html steps through dlx or backtrack, not {other}"
            ))
            .into());
        }
    };
    Strategy::new(solver).require(instance.case(), Task::List)?;
    viewer::require_fit(instance)?;
    let automatic = solver.clone().engine(Engine::Auto);
    let mut strategy = Strategy::new(&automatic);
    let case = strategy.resolve(instance.family())?;
    let stage = Stage::of(instance, case, &strategy.budget)?;
    let trace = Trace::record(stage, case, engine, &solver.settings, &strategy.budget)?;
    let title = format!("{}, by {engine}", Question::Count.subject(instance.family()));
    let page = viewer::page(&title, &trace);
    let Some(file) = file else { return Ok(console.print(page)?) };
    file.save(page)?;
    console.note(format_args!("wrote {}", path.display()));
    Ok(())
}
