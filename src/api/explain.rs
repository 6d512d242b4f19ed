//! Explaining a problem: its matrix and its formula, or its search step by step.

use std::io::Write;

use crate::{
    base::{
        budget::{Flow, Halt, Stop},
        error::{Error, Result},
    },
    engine::{Branching, Engine, Task},
    model::{Case, Question},
    problem::instance::Instance,
    report::{explanation, json, viewer},
    solve::{Solver, Strategy},
    task::explain::{Matrix, dpll, formula::NamedFormula, story},
};

/// The form of an explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explain {
    /// The matrix and the formula, for people.
    Text,
    /// The same, as a record.
    Json,
    /// A page that steps through the search of `dlx`, or of `backtrack` or `sat` if that is the engine.
    Viewer,
}

/// Writes an explanation, or returns why it stopped.
pub(super) fn write(
    form: Explain,
    instance: Instance,
    solver: &Solver,
    out: &mut dyn Write,
) -> Result<Option<Stop>> {
    let written = match form {
        Explain::Text | Explain::Json => write_formulations(form, instance, solver, out),
        Explain::Viewer => write_viewer(instance, solver, out),
    };
    match written {
        Ok(()) | Err(Halt::Enough) => Ok(None),
        Err(Halt::Stopped(reason)) => Ok(Some(reason)),
        Err(Halt::Failed(error)) => Err(*error),
    }
}

fn write_formulations(
    form: Explain,
    instance: Instance,
    solver: &Solver,
    out: &mut dyn Write,
) -> Flow {
    let automatic = solver.clone().engine(Engine::Auto);
    let mut strategy = Strategy::new(&automatic);
    let case = strategy.resolve(instance.family())?;
    let matrix = Matrix::of(instance, case, &strategy.budget)?;
    let for_the_formula = Case { leaders_only: solver.settings.breaks_symmetry, ..case };
    let clauses = NamedFormula::summary(
        instance,
        for_the_formula,
        solver.settings.recipe(),
        &strategy.budget,
    )?;
    if form == Explain::Json {
        return Ok(writeln!(out, "{}", json::line(&explanation::record(&matrix, &clauses)))?);
    }

    writeln!(out, "Problem: {}\n", Question::Count.subject(instance.family()))?;
    if let Some(board) = explanation::board_section(instance) {
        writeln!(out, "{board}")?;
    }
    writeln!(out, "{}", explanation::matrix(&matrix, instance))?;
    Ok(writeln!(out, "{}", explanation::clauses(&clauses).trim_end())?)
}

fn write_viewer(instance: Instance, solver: &Solver, out: &mut dyn Write) -> Flow {
    let engine = match solver.engine {
        Engine::Auto | Engine::Dlx => Engine::Dlx,
        engine @ (Engine::Backtrack | Engine::Sat) => engine,
        other => {
            let why = format!("the viewer steps through dlx, backtrack or sat, not {other}");
            return Err(Error::Invalid(why).into());
        }
    };
    Strategy::new(solver).require(instance.case(), Task::List)?;
    viewer::require_fit(instance)?;
    if instance.family().properties().has_blocking {
        let why = "the viewer shows each piece with the same attacks at every step, so it takes no pieces that block";
        return Err(Error::Invalid(why.into()).into());
    }

    if engine == Engine::Backtrack
        && matches!(instance, Instance::Tiling(tiling) if tiling.has_optional_squares())
    {
        let why = "the viewer shows backtrack filling each square, so it takes none that may stay uncovered; choose dlx";
        return Err(Error::Invalid(why.into()).into());
    }

    let automatic = solver.clone().engine(Engine::Auto);
    let mut strategy = Strategy::new(&automatic);
    let case = strategy.resolve(instance.family())?;
    let settings = &solver.settings;
    let budget = &strategy.budget;
    let (method, recording) = if engine == Engine::Sat {
        let case = Case { leaders_only: settings.breaks_symmetry, ..case };
        let method = if case.leaders_only { "sat, with its symmetry broken" } else { "sat" };
        (method, dpll::record(instance, case, settings.recipe(), budget)?)
    } else {
        let takes_the_first = engine == Engine::Dlx && settings.branching == Branching::First;
        let method =
            if takes_the_first { "dlx, branching on the first item" } else { engine.name() };
        (method, story::record(instance, case, engine, settings, budget)?)
    };
    let title = format!("{}, by {method}", Question::Count.subject(instance.family()));
    Ok(out.write_all(viewer::page(&title, instance, engine, &recording).as_bytes())?)
}
