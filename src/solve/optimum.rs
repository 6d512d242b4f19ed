//! The most or the fewest pieces, from an engine that can only find a placement or refute it.
//!
//! A maximum is proved by refuting *at least* one piece more, and a minimum by refuting *at most*
//! one fewer. "Exactly" would not do: independent dominating ferses on 3x3 come only in threes
//! and sixes.

use itertools::Itertools;

use super::{
    Outcome, Strategy,
    contest::{Contest, Finding},
    greedy,
    parts::{self, Part},
};
use crate::{
    budget::Flow,
    case::{BoardCase, Case, Size},
    count::Count,
    engine::{Aid, Engine, Reliance, Task},
    error::{Error, Result},
    limits,
    problem::{Cell, Pieces, Placement, Problem},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Max,
    Min,
}

impl Goal {
    pub fn of(pieces: Pieces) -> Option<Self> {
        match pieces {
            Pieces::Max => Some(Self::Max),
            Pieces::Min => Some(Self::Min),
            Pieces::Exactly(_) | Pieces::Any => None,
        }
    }

    pub fn pieces(self) -> Pieces {
        match self {
            Self::Max => Pieces::Max,
            Self::Min => Pieces::Min,
        }
    }

    pub fn task(self) -> Task {
        match self {
            Self::Max => Task::Max,
            Self::Min => Task::Min,
        }
    }
}

/// What is known of one part's optimum: it lies between `best` and `bound`.
pub(super) struct Bracket {
    pub part: Part,
    pub best: Placement,
    bound: u64,
}

impl Bracket {
    /// Takes an engine's word for the optimum of a part that is known to have a placement.
    fn settle(&mut self, best: Option<Placement>) -> Flow {
        let missed = || Error::Rejected("an engine finds no placement, but there is one".into());
        self.best = best.ok_or_else(missed)?;
        self.bound = self.best.pieces();
        Ok(())
    }
}

fn joined(brackets: &[Bracket]) -> Placement {
    brackets.iter().flat_map(|bracket| bracket.part.lift(&bracket.best)).collect()
}

impl Strategy<'_> {
    pub fn optimise(mut self, problem: &Problem, goal: Goal) -> Result<Outcome<Option<Placement>>> {
        let mut brackets = Vec::new();
        let ending = self.close_brackets(problem, goal, &mut brackets);
        let sum = |value: fn(&Bracket) -> u64| {
            (!brackets.is_empty()).then(|| Count::from(brackets.iter().map(value).sum::<u64>()))
        };
        let (reached, bound) = (sum(|it| it.best.pieces()), sum(|it| it.bound));
        let (lower, upper) = if goal == Goal::Max { (reached, bound) } else { (bound, reached) };
        self.finish(ending.map(|exists| exists.then(|| joined(&brackets))), lower, upper)
    }

    /// Each part with an optimal placement, or `None` if there is no placement at all.
    pub(super) fn optimal_parts(
        &mut self,
        problem: &Problem,
        goal: Goal,
    ) -> Flow<Option<Vec<Bracket>>> {
        let mut brackets = Vec::new();
        Ok(self.close_brackets(problem, goal, &mut brackets)?.then_some(brackets))
    }

    pub fn optimum(&mut self, problem: &Problem, goal: Goal) -> Flow<Option<Placement>> {
        Ok(self.optimal_parts(problem, goal)?.map(|brackets| joined(&brackets)))
    }

    /// The sizes that the problem asks for. A problem with no placement has no optimum, and any
    /// size will then do.
    pub fn resolve_size(&mut self, problem: &Problem) -> Flow<Size> {
        if let Some(goal) = Goal::of(problem.pieces()) {
            self.optimum(problem, goal)?;
        } else if let Pieces::Exactly(pieces) = problem.pieces() {
            self.pieces = Some(pieces);
        }
        Ok(self.pieces.map_or(Size::ANY, Size::exactly))
    }

    /// The problem's independent parts, if it has several and they may be used.
    pub(super) fn parts(&mut self, problem: &Problem) -> Flow<Option<Vec<Part>>> {
        let parts = if self.solver.plain { None } else { parts::split(problem, &self.budget)? };
        self.relied.extend(parts.as_ref().map(|_| Reliance::Parts));
        Ok(parts)
    }

    /// Says whether there is any placement. If it stops, `brackets` is empty or has every part.
    fn close_brackets(
        &mut self,
        problem: &Problem,
        goal: Goal,
        brackets: &mut Vec<Bracket>,
    ) -> Flow<bool> {
        let case = Case::Board(BoardCase::new(problem, Size::ANY));
        self.require(case, goal.task())?;
        let whole = self.whole_board_engine(case, goal.task());
        if let Some(found) = whole.and_then(|engine| self.find_directly(engine, problem, goal)) {
            let Some(best) = found? else { return Ok(false) };
            brackets.push(Bracket { part: Part::whole(problem), bound: best.pieces(), best });
        } else if problem.clash().is_some() {
            // This names the engine that would have been used.
            self.call(self.pick(case, goal.task())?, case, |_, _| ());
            self.relied.extend([Reliance::Optimum]);
            return Ok(false);
        } else {
            limits::FORMULATED_AREA.check("the board of a search", problem.board().area())?;
            let parts = self.parts(problem)?.unwrap_or_else(|| vec![Part::whole(problem)]);
            let open = |part: Part| -> Flow<Bracket> {
                let best = greedy::placement(&part.problem, goal, &self.budget)?;
                let bound = if goal == Goal::Max {
                    parts::capacity(&part.problem, &self.budget)?
                } else {
                    part.problem.board().count(Cell::Placed)
                };
                Ok(Bracket { part, best, bound })
            };
            *brackets = parts.into_iter().map(open).try_collect()?;
            brackets.iter_mut().try_for_each(|bracket| self.close(bracket, goal))?;
        }
        let best = joined(brackets);
        judge(problem, &best, Size::ANY)?;
        self.pieces = Some(best.pieces());
        Ok(true)
    }

    fn find_directly(
        &mut self,
        engine: Engine,
        problem: &Problem,
        goal: Goal,
    ) -> Option<Flow<Option<Placement>>> {
        let case = Case::Board(BoardCase::new(problem, Size::ANY));
        self.call(engine, case, |method, run| method.optimum(problem, goal.task(), run))
    }

    fn close(&mut self, bracket: &mut Bracket, goal: Goal) -> Flow {
        let problem = &bracket.part.problem;
        let case = Case::Board(BoardCase::new(problem, Size::ANY));
        self.require(case, goal.task())?;
        let engine = self.settled_engine(case, goal.task());
        if let Some(found) = engine.and_then(|engine| self.find_directly(engine, problem, goal)) {
            return bracket.settle(found?);
        }
        self.relied.extend([Reliance::Optimum]);
        match goal {
            Goal::Max => self.climb(engine, bracket),
            Goal::Min => self.descend(engine, bracket),
        }
    }

    /// Asks for more pieces in growing strides. The engine has the last word even where counting
    /// lines has given the bound, so that engines can be checked against each other.
    fn climb(&mut self, engine: Option<Engine>, bracket: &mut Bracket) -> Flow {
        let (mut stride, mut refuted) = (1, u64::MAX);
        while bracket.best.pieces() + 1 < refuted {
            let best = bracket.best.pieces();
            let wanted = (best + stride).min(bracket.bound).max(best + 1);
            match self.find(engine, &bracket.part.problem, Size::at_least(wanted), Goal::Max)? {
                Finding::Found(better) => (bracket.best, stride) = (better, 2 * stride),
                Finding::Refuted => (bracket.bound, refuted, stride) = (wanted - 1, wanted, 1),
                Finding::Optimum(best) => return bracket.settle(best),
            }
        }
        Ok(())
    }

    /// Refutes ever larger sizes, since the smaller ones are the cheapest.
    fn descend(&mut self, engine: Option<Engine>, bracket: &mut Bracket) -> Flow {
        while bracket.bound < bracket.best.pieces() {
            match self.find(
                engine,
                &bracket.part.problem,
                Size::at_most(bracket.bound),
                Goal::Min,
            )? {
                Finding::Found(best) => bracket.best = best,
                Finding::Refuted => bracket.bound += 1,
                Finding::Optimum(best) => return bracket.settle(best),
            }
        }
        Ok(())
    }

    /// Looks for a placement of some size. With no `engine`, a contest picks one.
    fn find(
        &mut self,
        engine: Option<Engine>,
        problem: &Problem,
        size: Size,
        goal: Goal,
    ) -> Flow<Finding> {
        let case = Case::Board(BoardCase::new(problem, size));
        let attempt = match engine {
            Some(engine) => {
                Finding::of(self.attempt_search(engine, case, Task::FindOne, Aid::None))
            }
            None => Contest::open(self, case, goal.task()).improve(problem),
        };
        let finding = self.accept(case, attempt).0?;
        if let Finding::Found(placement) = &finding {
            judge(problem, placement, size)?;
        }
        Ok(finding)
    }
}

/// No bound rests on a placement that the judge has not seen.
fn judge(problem: &Problem, placement: &Placement, size: Size) -> Result<()> {
    let fault = match problem.check_rule(placement) {
        Ok(()) if size.contains(placement.pieces()) => return Ok(()),
        Ok(()) => "it has the wrong number of pieces".to_owned(),
        Err(violation) => violation.to_string(),
    };
    Err(Error::Rejected(format!("an engine gave an illegal placement: {fault}")))
}
