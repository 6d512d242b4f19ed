//! Closes a bracket: reduces the linear program, and then searches each component. The components are independent, so
//! their costs and their bounds add up.

use itertools::Itertools;

use super::{
    cliques,
    components::components,
    covering,
    lowered::Lowered,
    packing,
    part::Part,
    reduced::{Reduced, Reduction},
    rounds::{Crew, Errand},
    symmetry,
};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Bracket, Meter,
        general::linear_program::{LinearProgram, Row, Subprogram, Var},
        search::tickets::Worker,
        tuning,
    },
    model::{Goal, Size},
};

/// The components are started in this many errands.
const BATCHES: usize = 64;

pub(super) struct Context<'a> {
    pub bracket: Bracket<'a>,
    pub crew: Crew<'a>,
    /// There is one just if `lp` is an entrant of `auto`.
    pub meter: Option<&'a Meter<'a>>,
}

/// `has_swept` is set once the bracket rests on a sweep too.
pub(super) fn close(context: &Context, has_swept: &mut bool, worker: &mut Worker) -> Flow {
    let Context { bracket: bracket @ Bracket { case, goal, .. }, ref crew, meter } = *context;
    let Crew { budget, settings, .. } = *crew;
    let Some(lowered) = Lowered::new(case, budget)? else { return bracket.refute(Size::ANY) };
    let reduced = reduce(&lowered.program, goal, budget, worker)?;
    let components = components(&reduced.program);

    let group = |Subprogram { program, variables, .. }: &Subprogram| {
        // A variable that a struction has made stands for no choice, and so has no known image.
        let choice_of = |variable: &Var| lowered.choices.get(variable.index()).copied();
        match variables.iter().map(choice_of).collect::<Option<Vec<_>>>() {
            Some(choices) if choices.len() >= settings.thresholds.variables_for_symmetry => {
                symmetry::group(case.problem, program, &choices, budget)
            }
            _ => Vec::new(),
        }
    };
    let groups = budget.watch(components.iter()).map(group).collect_vec();
    budget.check()?;

    let (mut programs, variables): (Vec<_>, Vec<_>) =
        components.into_iter().map(|component| (component.program, component.variables)).unzip();

    // Each part gets a solution and a bound before any is searched for long.
    let per_batch = programs.len().div_ceil(BATCHES).max(1);
    let mut batches = groups.chunks(per_batch).map(|_| Vec::new()).collect_vec();
    let inputs = programs.chunks_mut(per_batch).zip(groups.chunks(per_batch));
    let errands = batches.iter_mut().zip(inputs).map(|(parts, (programs, groups))| -> Errand {
        Box::new(move |worker| {
            for (program, group) in programs.iter_mut().zip(groups) {
                parts.push(Part::new(program, goal, group, crew, worker)?);
            }
            Ok(())
        })
    });
    crew.run(errands.collect(), worker)?;
    let mut parts = batches.into_iter().flatten().collect_vec();

    if meter.is_some() {
        parts.iter_mut().for_each(|part| part.allow_sweeps(&lowered.program, crew));
    }
    let mut search =
        Search { context, lowered: &lowered, reduced: &reduced, variables: &variables, parts };
    let ending = search.run(worker);
    *has_swept = search.parts.iter().any(Part::is_swept);
    ending
}

fn reduce(
    program: &LinearProgram,
    goal: Goal,
    budget: &Budget,
    worker: &mut Worker,
) -> Flow<Reduced> {
    match goal {
        Goal::Min if program.has_only(Row::AtLeast(1)) => {
            covering::reduce(program, &Reduction::ALL, worker)
        }
        Goal::Max if program.has_only(Row::AtMost(1)) && program.is_sparse() => {
            packing::reduce(program, &Reduction::ALL, budget, worker)
        }
        Goal::Min | Goal::Max => {
            let is_free =
                |&variable: &Var| goal == Goal::Max && program.rows_of[variable].is_empty();
            let mut reduced =
                Reduced::new(program.clone(), program.variables().filter(is_free).collect());
            cliques::strengthen(&mut reduced.program, worker)?;
            Ok(reduced)
        }
    }
}

struct Search<'a> {
    context: &'a Context<'a>,
    lowered: &'a Lowered,
    reduced: &'a Reduced,
    /// For each part, the numbers that its variables have in the reduced linear program.
    variables: &'a [Vec<Var>],
    parts: Vec<Part<'a>>,
}

impl Search<'_> {
    fn run(&mut self, worker: &mut Worker) -> Flow {
        let Context { bracket, crew, meter } = self.context;
        self.offer()?;
        self.visit_roots(worker)?;

        let settled_cost =
            bracket.goal.sign() * (self.lowered.forced.len() + self.reduced.offset()) as i64;
        let mut least = settled_cost + self.parts.iter().map(Part::least_cost).sum::<i64>();
        // Updating the bracket takes a pass over the whole problem, so it waits for as much other work.
        let between_updates =
            tuning::SECONDS_PER_TURN_AND_ENTRY * self.lowered.program.entries() as f64;
        let mut next_update = 0.0;
        for at in 0..self.parts.len() {
            let least_of_others = least - self.parts[at].least_cost();
            meter.inspect(|meter| meter.restart());
            while !self.parts[at].is_settled() {
                if worker.spent() >= next_update {
                    next_update = worker.spent() + between_updates;
                    self.offer()?;
                    bracket.refute(
                        bracket.goal.cheaper_than(least_of_others + self.parts[at].least_cost()),
                    )?;
                }
                if bracket.is_closed() {
                    return Ok(());
                }

                // The last part must let the whole beat the best that any engine has found.
                let is_last = at + 1 == self.parts.len();
                let part = &mut self.parts[at];
                if is_last && let Some(incumbent) = bracket.best() {
                    let whole_cutoff = bracket.goal.sign() * incumbent as i64 - 1;
                    part.cutoff = part.cutoff.min(whole_cutoff - least_of_others);
                }
                if let Some(meter) = meter.filter(|_| part.is_due_for_cuts(crew)) {
                    meter.restart();
                }
                part.take_turn(crew, worker)?;
            }
            if self.parts[at].best.is_none() && bracket.best().is_none() {
                return bracket.refute(Size::ANY);
            }
            least = least_of_others + self.parts[at].least_cost();
        }
        self.offer()?;
        bracket.refute(bracket.goal.cheaper_than(least))
    }

    /// Gives each part its first turn, which is at the root of its tree.
    fn visit_roots(&mut self, worker: &mut Worker) -> Flow {
        let Crew { budget, settings, .. } = self.context.crew;
        // The threads are all busy with parts.
        let alone = &Crew::alone(budget, settings);
        let per_batch = self.parts.len().div_ceil(BATCHES).max(1);
        let errands = self.parts.chunks_mut(per_batch).map(|parts| -> Errand {
            Box::new(move |worker| {
                parts.iter_mut().try_for_each(|part| part.take_turn(alone, worker))
            })
        });
        self.context.crew.run(errands.collect(), worker)
    }

    /// Hands over the parts' best solutions as one, if each has one.
    fn offer(&self) -> Flow {
        let sizes = self.parts.iter().map(|part| part.best.as_ref().map(Vec::len));
        let Some(size_of_parts) = sizes.sum::<Option<usize>>() else { return Ok(()) };
        let size = size_of_parts + self.lowered.forced.len() + self.reduced.offset();
        if self.context.bracket.best() == Some(size as u64) {
            return Ok(());
        }
        let taken = self.parts.iter().zip(self.variables).flat_map(|(part, numbers)| {
            part.best.iter().flatten().map(|&variable| numbers[variable])
        });
        self.context.bracket.offer(self.lowered.solution(self.reduced.lift(taken)))
    }
}
