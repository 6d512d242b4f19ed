//! Explaining a problem: its matrix and its formula, or its search step by step.

use std::io::Write;

use crate::{
    base::{
        budget::{Flow, Halt, Stop},
        error::{Error, Result},
    },
    engine::{Engine, Task},
    model::{Case, Question},
    problem::instance::Instance,
    report::{explanation, json, viewer},
    solve::{Solver, Strategy},
    task::explain::{Clauses, Matrix, stage::Stage, trace::Trace},
};

/// The form of an explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explain {
    /// The matrix and the formula, for people.
    Text,
    /// The same, as a record.
    Json,
    /// A page that steps through the search of `dlx`, or of `backtrack` if that is the engine.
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
    let clauses = Clauses::of(for_the_formula, solver.settings.recipe(), &strategy.budget)?;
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
        Engine::Backtrack => Engine::Backtrack,
        other => {
            let why = format!("the viewer steps through dlx or backtrack, not {other}");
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
    let stage = Stage::of(instance, case, &strategy.budget)?;
    let trace = Trace::record(stage, case, engine, &solver.settings, &strategy.budget)?;
    let title = format!("{}, by {engine}", Question::Count.subject(instance.family()));
    Ok(out.write_all(viewer::page(&title, &trace).as_bytes())?)
}
