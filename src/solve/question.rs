//! The questions, with answers of one type so that they can be compared.

use super::{Outcome, Solver, Strategy};
use crate::{
    base::{
        count::Count,
        error::{Error, Result},
        named::named,
    },
    engine::{Engine, Misfit, Task},
    format,
    model::{Case, Goal, Pieces, Size},
    problem::instance::Instance,
};

/// What engines are asked when they are checked against each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Question {
    /// How many solutions are there?
    #[default]
    Count,
    /// Is there one? The answer is 1, or none.
    Solve,
    /// What is the largest number of pieces, or of a cover's options?
    Max,
    /// What is the smallest? The problem keeps its rule, as in [`Solver::min`].
    Min,
    /// How many placements are there of each number of pieces? All those counts are compared or
    /// proved, and the answer is their sum. The problem's own number of pieces is ignored.
    BySize,
}
named!(Question, "question":
    Count = "count",
    Solve = "solve",
    Max = "max",
    Min = "min",
    BySize = "by-size",
);

impl Question {
    pub(crate) fn goal(self) -> Option<Goal> {
        match self {
            Self::Max => Some(Goal::Max),
            Self::Min => Some(Goal::Min),
            Self::Count | Self::Solve | Self::BySize => None,
        }
    }

    /// Whether the answer is a number of solutions.
    pub(crate) fn counts(self) -> bool {
        matches!(self, Self::Count | Self::BySize)
    }

    /// The size of the solutions that the question is about.
    pub(crate) fn pieces(self, instance: Instance) -> Pieces {
        match self {
            Self::Max => Pieces::Max,
            Self::Min => Pieces::Min,
            Self::BySize => Pieces::Any,
            Self::Count | Self::Solve => instance.family().wanted(),
        }
    }

    /// Refuses a question that no proof answers.
    pub(crate) fn require_provable(self) -> Result<()> {
        let refusal =
            || Error::Invalid("a certificate proves a count, a maximum or a minimum".into());
        (self != Self::Solve).then_some(()).ok_or_else(refusal)
    }

    pub(crate) fn task(self) -> Task {
        match self {
            Self::Count => Task::Count,
            Self::Solve => Task::FindOne,
            Self::Max => Task::Optimum(Goal::Max),
            Self::Min => Task::Optimum(Goal::Min),
            Self::BySize => Task::BySize,
        }
    }

    /// Whether an engine can answer, and if not, why.
    pub(crate) fn suits(self, engine: Engine, instance: Instance) -> Result<(), Misfit> {
        if let Some(goal) = Goal::of(self.pieces(instance)) {
            engine.fits(Case::new(instance.family(), Size::ANY), Task::Optimum(goal))?;
        }
        if self.goal().is_some() { Ok(()) } else { engine.fits(instance.case(), self.task()) }
    }

    /// Like [`suits`](Self::suits), with an error that names the engines that can.
    pub(crate) fn require(self, engine: Engine, instance: Instance) -> Result<()> {
        engine.require(|engine| self.suits(engine, instance))
    }

    /// The real engines that can answer.
    pub(crate) fn engines(self, instance: Instance) -> impl Iterator<Item = Engine> {
        Engine::real().filter(move |&engine| self.suits(engine, instance).is_ok())
    }

    /// What is being asked about, in words.
    pub(crate) fn subject(self, instance: Instance) -> String {
        instance.family().describe(self.pieces(instance))
    }

    /// The same, with all that the names and the size do not say. Two problems that differ have
    /// different texts.
    pub(crate) fn full_subject(self, instance: Instance) -> String {
        self.subject(instance) + &format::details(instance)
    }
}

impl Solver {
    /// Answers by the same paths as `count`, `solve`, `max` and `min`. `None` is "no solution".
    pub(crate) fn ask(
        &self,
        instance: Instance,
        question: Question,
    ) -> Result<Outcome<Option<Count>>> {
        Strategy::new(self).on(instance.family(), |strategy, problem| {
            Ok(match question.task() {
                Task::Count | Task::List => strategy.count(problem)?.map(Some),
                Task::FindOne => strategy.find_one(problem)?.map(|found| found.map(|_| 1.into())),
                Task::Optimum(goal) => strategy
                    .optimise(problem, goal)?
                    .map(|best| best.map(|best| best.size().into())),
                Task::BySize => {
                    let outcome = strategy.count_by_size(problem)?;
                    let by_size = outcome.exact_answer().cloned();
                    Outcome { by_size, ..outcome.map(|counts| Some(Count::total(&counts))) }
                }
            })
        })
    }
}
