//! Gives a sweep its turn on a component, which reductions may have made narrow.
//!
//! Only `auto` does this. An `lp` that is asked for by name stays independent of `sweep`, and can confirm it.

use std::{
    cell::{Cell, RefCell},
    sync::{Arc, Mutex},
};

use itertools::Itertools;

use super::rounds::Crew;
use crate::{
    base::budget::{Budget, Flow, Halt, Marks, Progress},
    engine::{
        Bracket, Engine, Known, Meter, Optimiser, Report, Run,
        general::{
            linear_program::{LinearProgram, Row, Var},
            sweep::Sweep,
        },
        search::tickets::Worker,
    },
    model::{Case, Choice, Family, Goal, Size},
    problem::{
        cover::{Bounds, Cover, Entry, ItemId},
        graph::Graph,
    },
};

pub(super) enum Swept {
    /// A best solution, if there is any.
    Finished(Option<Vec<Var>>),
    /// It has given up, and expects to take these seconds in all.
    Needs(f64),
}

/// The same problem in a family that a sweep takes. Its choices are the variables.
fn as_problem(program: &LinearProgram) -> Flow<Box<dyn Family>> {
    let variables = program.variable_count();
    if program.has_only(Row::AtMost(1)) && program.is_sparse() {
        let numbers =
            program.members.iter().map(|row| row.iter().map(|member| member.index() as u32));
        return Ok(Box::new(Graph::new(
            variables as u32,
            numbers.flat_map(Itertools::tuple_combinations),
        )?));
    }
    let bounds_of = |(&row, members): (&Row, &[Var])| match row {
        Row::AtLeast(least) => Bounds { least, most: least.max(members.len() as u32) },
        Row::AtMost(most) => Bounds { least: 0, most },
    };
    let items = program.rows_of.iter().map(|rows| rows.iter().map(|row| ItemId::new(row.index())));
    Ok(Box::new(Cover {
        names: vec![String::new(); program.rows.len()],
        bounds: program.rows.iter().zip(program.members.iter()).map(bounds_of).collect(),
        colours: Vec::new(),
        options: items.map(|items| items.map(Entry::from)).collect(),
    }))
}

/// Sweeps a component for as long as that looks like ending within the `allowance` of seconds. The `best` solution so
/// far may help it to prune.
pub(super) fn sweep(
    program: &LinearProgram,
    goal: Goal,
    best: Option<&[Var]>,
    allowance: f64,
    crew: &Crew,
    worker: &mut Worker,
) -> Flow<Swept> {
    let problem = as_problem(program)?;
    let best = best.map(|best| best.iter().map(|variable| Choice::new(variable.index())).collect());
    let known = Mutex::new(Known::new(goal, best, Size::at_most(problem.number_limit())));
    // Its memory counts beside that of the other engines, and only until it ends.
    let holding = Arc::new(crew.budget.holding.clone().unwrap_or_default().beside());
    let budget = Budget {
        holding: Some(holding.clone()),
        progress: Progress::default(),
        marks: Marks::default(),
        ..crew.budget.clone()
    };

    let start = worker.spent();
    let worker = RefCell::new(worker);
    let needed = Cell::new(0.0);
    let hear = |Report { seconds, left }| {
        let mut worker = worker.borrow_mut();
        worker.report_work(seconds)?;
        needed.set(worker.spent() - start + left.unwrap_or(0.0));
        if needed.get() > allowance { Err(Halt::Enough) } else { Ok(()) }
    };
    let meter = Meter::new(crew.settings.thresholds.seconds_per_report, &hear);
    let bracket = Bracket {
        case: Case::new(&*problem, Size::ANY),
        goal,
        known: &known,
        entrant: Engine::Sweep,
        progress: &budget.progress,
        other_parts: Size::exactly(0),
    };
    let mut run = Run { meter: Some(&meter), ..Run::counting(&budget, crew.settings) };
    let ending = Sweep.optimum(bracket, &mut run);
    holding.release();

    match ending {
        Ok(()) => {
            let Known { best, .. } = known.into_inner().expect("nothing panics with the lock");
            let taken = |choice: &Choice| Var::new(choice.index());
            Ok(Swept::Finished(best.map(|best| best.choices().iter().map(taken).collect())))
        }
        Err(Halt::Enough) if needed.get() > allowance => Ok(Swept::Needs(needed.get())),
        Err(halt) if halt.is_out_of_room() => Ok(Swept::Needs(f64::INFINITY)),
        Err(halt) => Err(halt),
    }
}
