//! Carries out a request: refuses what its options rule out, tells of those that have no effect, and calls the solver.

use std::{collections::BTreeMap, num::NonZeroU64, ops::ControlFlow, sync::OnceLock};

use web_time::{Duration, Instant};

use super::{Body, Listener, Options, Reply, Request, check, compare, explain, option_use, verify};
use crate::{
    base::{count::Count, error::Result},
    engine::{Cpu, Engine},
    format::{
        note::Note,
        spec::{NumberedProblem, Progression},
    },
    model::Goal,
    problem::instance::{AnyProblem, Instance},
    solve::{Outcome, Solver},
    task::{
        compare::Candidate,
        sequence::{Term, Terms},
    },
};

/// Puts one request to one problem after another, such as the boards of a range. They share the time limit and the seed.
pub struct Runner {
    options: Options,
    started: Instant,
    /// It is made once, since asking the system for its cores takes longer than a small search.
    solver: OnceLock<Solver>,
    /// What is said of the options is the same for every problem, so it is said only for the first.
    has_run: bool,
    /// The engines of a comparison. One that has reached a limit takes no part for later problems.
    candidates: Option<Vec<Candidate>>,
    /// What the counts of a range have in common. An array has this for each of its rows, by that side.
    sequences: BTreeMap<Option<u32>, Terms>,
}

impl Runner {
    /// Starts the clock for the time limit.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            started: Instant::now(),
            solver: OnceLock::new(),
            has_run: false,
            candidates: None,
            sequences: BTreeMap::new(),
        }
    }

    /// Answers a request. A limit that is reached, or a check that fails, is no error: the reply tells of it.
    pub fn run<'a>(
        &mut self,
        problem: &'a AnyProblem,
        request: &Request,
        listener: &mut dyn Listener,
    ) -> Result<Reply<'a>> {
        self.answer(problem, None, request, listener)
    }

    /// The same for one of the problems of a spec. A runner must get those of only one spec, since a count may follow
    /// from the earlier ones.
    pub fn run_numbered<'a>(
        &mut self,
        numbered: &'a NumberedProblem,
        request: &Request,
        listener: &mut dyn Listener,
    ) -> Result<Reply<'a>> {
        // Whoever names an engine, or asks for its figures, wants a search for each board.
        let is_free = self.options.chosen_engine() == Engine::Auto && !self.options.stats;
        let place = numbered.place.filter(|_| is_free);
        let reply = self.answer(&numbered.problem, place, request, listener)?;
        Ok(Reply { label: numbered.label, ..reply })
    }

    fn answer<'a>(
        &mut self,
        problem: &'a AnyProblem,
        place: Option<Progression>,
        request: &Request,
        listener: &mut dyn Listener,
    ) -> Result<Reply<'a>> {
        let instance = problem.as_instance();
        let question = request.question();
        // The environment may name a level of processor that there is not.
        Cpu::requested()?;
        option_use::require_fitting_options(&self.options, request, instance)?;
        if !std::mem::replace(&mut self.has_run, true) {
            let notes = option_use::notes(&self.options, request, instance);
            notes
                .into_iter()
                .chain(self.draw_seed(request))
                .for_each(|note| listener.hear_note(note));
        }
        Note::on_the_rule(instance).into_iter().for_each(|note| listener.hear_note(note));

        let reply = |body, has_stats| Reply {
            problem,
            question,
            body,
            has_stats,
            label: None,
            is_continued: false,
        };
        if let (Request::Count, Some(place), Some(board)) = (request, place, instance.board()) {
            let solver = self.solver(listener);
            let terms = self.sequences.entry(place.varies.width(board));
            let terms = terms.or_insert_with(|| Terms::new(problem, place.varies));
            let Term { outcome, is_continued } = terms.count(problem, place, &solver)?;
            if place.later == 0 {
                self.sequences.remove(&place.varies.width(board));
            }
            return Ok(Reply { is_continued, ..reply(Body::Answer(outcome), false) });
        }

        let body = match request {
            Request::Count | Request::CountBySize => {
                Body::Answer(self.solver(listener).ask(instance.family(), question)?)
            }
            Request::Frequencies => {
                Body::Answer(self.solver(listener).count_with_frequencies(instance.family())?)
            }
            Request::CountBySymmetry => count_by_symmetry(&self.solver(listener), instance)?,
            &Request::Solve { limit, random } => {
                Body::Answer(solve(&self.solver(listener), instance, limit, random, listener)?)
            }
            Request::Max | Request::Min => {
                let goal = question.goal().expect("it asks for an optimum");
                Body::Answer(optimise(&self.solver(listener), instance, goal, listener)?)
            }
            Request::Check(proposal) => {
                let solver = |listener: &mut dyn Listener| self.solver(listener);
                Body::Judged(check::judge(instance, proposal, solver, listener)?)
            }
            Request::Verify(request) => {
                Body::Verified(verify::run(request, instance, &self.options, listener)?)
            }
            Request::Compare(request) => {
                let candidates =
                    self.candidates.get_or_insert_with(|| request.candidates(&self.options));
                listener.search_starts();
                Body::Compared(compare::run(request, instance, candidates, listener)?)
            }
            &Request::Export(to, extras) => {
                let solver = self.solver(listener);
                Body::Exported(to, solver.export_with(instance, to, extras, listener.output())?)
            }
            Request::Encode => Body::Encoded(self.solver(listener).encode_for_export(instance)?),
            &Request::Explain(form) => {
                let solver = self.solver(listener);
                Body::Explained(explain::write(form, instance, &solver, listener.output())?)
            }
        };
        Ok(reply(body, self.options.stats))
    }

    /// A solver for a single search that is about to start.
    fn solver(&self, listener: &mut dyn Listener) -> Solver {
        listener.search_starts();
        let solver = self.solver.get_or_init(|| self.options.solver(Duration::ZERO)).clone();
        let time_limit =
            solver.time_limit.map(|limit| limit.saturating_sub(self.started.elapsed()));
        Solver { time_limit, ..solver }
    }

    /// Random solutions differ from run to run, unless a seed was given.
    fn draw_seed(&mut self, request: &Request) -> Option<Note> {
        if !matches!(request, Request::Solve { random: true, .. }) || self.options.seed.is_some() {
            return None;
        }
        let seed = fresh_seed();
        self.options.seed = Some(seed);
        Some(Note::DrewSeed(seed))
    }
}

/// Short enough to type. The process's number goes into it, since the children of a fork share a generator's state.
fn fresh_seed() -> u64 {
    let process = if cfg!(target_family = "wasm") { 0 } else { std::process::id() };
    (fastrand::u32(..) ^ process).into()
}

fn count_by_symmetry(solver: &Solver, instance: Instance) -> Result<Body> {
    let outcome = solver.count_by_symmetry(&instance)?;
    let classes = outcome.exact_answer().cloned();
    let total =
        outcome.map(|classes| Some(Count(classes.into_iter().map(|(_, count)| count.0).sum())));
    Ok(match classes {
        Some(classes) => Body::Classes(total, classes),
        None => Body::Answer(total),
    })
}

/// Shows solutions to the listener, and answers with how many, unless there is none.
fn solve(
    solver: &Solver,
    instance: Instance,
    limit: Option<NonZeroU64>,
    random: bool,
    listener: &mut dyn Listener,
) -> Result<Outcome<Option<Count>>> {
    let limit = limit.map_or(u64::MAX, NonZeroU64::get);
    let mut shown = 0;
    let mut failure = None;
    let mut show = |solution| {
        shown += 1;
        match listener.hear_solution(solution) {
            Ok(wish) if shown < limit => wish,
            Ok(_) => ControlFlow::Break(()),
            Err(error) => {
                failure = Some(error);
                ControlFlow::Break(())
            }
        }
    };
    let outcome = if random {
        let drawn = solver.sample(&instance, limit.try_into().unwrap_or(usize::MAX))?;
        drawn.map(|solutions| {
            let _ = solutions.into_iter().try_for_each(show);
        })
    } else if limit == 1 {
        // Engines that cannot list may still find one solution.
        solver.solve(&instance)?.map(|found| {
            let _ = found.map(show);
        })
    } else {
        solver.for_each(&instance, &mut show)?.map(drop)
    };
    match failure {
        Some(error) => Err(error),
        None => Ok(outcome.map(|()| (shown > 0).then(|| shown.into()))),
    }
}

/// Shows the best solution to the listener, and answers with its size.
fn optimise(
    solver: &Solver,
    instance: Instance,
    goal: Goal,
    listener: &mut dyn Listener,
) -> Result<Outcome<Option<Count>>> {
    let outcome = solver.optimise(&instance, goal)?;
    if let Some(Some(best)) = outcome.exact_answer() {
        let _ = listener.hear_solution(best.clone())?;
    }
    Ok(outcome.map(|best| best.map(|best| best.size().into())))
}
