//! The questions, with answers of one type so that they can be compared.

use super::{Goal, Instance, Outcome, Solver, Strategy, solvable::case_of};
use crate::{
    case::{BoardCase, Case, Size},
    count::Count,
    engine::{Engine, Misfit, Task},
    error::{Error, Result},
    named::named,
    problem::Pieces,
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
    /// What is the largest number of pieces?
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

    /// The number of pieces that the question is about.
    pub(crate) fn pieces(self, instance: Instance) -> Pieces {
        match (self, instance) {
            (Self::Max, _) => Pieces::Max,
            (Self::Min, _) => Pieces::Min,
            (Self::BySize, _) | (_, Instance::Cover(_)) => Pieces::Any,
            (_, Instance::Board(problem)) => problem.pieces(),
        }
    }

    /// Refuses a question that no proof answers.
    pub(crate) fn require_provable(self, instance: Instance) -> Result<()> {
        let refusal = match (self, instance) {
            (Self::Solve, _) => "a certificate proves a count, a maximum or a minimum",
            (Self::Count, _) | (_, Instance::Board(_)) => return Ok(()),
            (_, Instance::Cover(_)) => "a certificate for a cover proves a count",
        };
        Err(Error::Invalid(refusal.into()))
    }

    /// Everything that an engine must do to answer.
    fn tasks(self, instance: Instance<'_>) -> Vec<(Case<'_>, Task)> {
        let task = if self == Self::Solve { Task::FindOne } else { Task::Count };
        let own = (instance.rough_case(), task);
        let Instance::Board(problem) = instance else { return vec![own] };
        let optimum = |goal: Goal| (Case::Board(BoardCase::new(problem, Size::ANY)), goal.task());
        match self.goal() {
            Some(goal) => vec![optimum(goal)],
            None if self == Self::BySize => vec![(Case::Board(case_of(problem, Size::ANY)), task)],
            None => Goal::of(problem.pieces()).map(optimum).into_iter().chain([own]).collect(),
        }
    }

    /// Whether an engine can answer, and if not, why.
    pub(crate) fn suits(self, engine: Engine, instance: Instance) -> Result<(), Misfit> {
        self.tasks(instance).into_iter().try_for_each(|(case, task)| engine.fits(case, task))
    }

    /// Like [`suits`](Self::suits), with an error that names the engines that can.
    pub(crate) fn require(self, engine: Engine, instance: Instance) -> Result<()> {
        engine.require(|engine| self.suits(engine, instance))
    }

    /// The real engines that can answer.
    pub(crate) fn engines(self, instance: Instance) -> impl Iterator<Item = Engine> {
        let suited =
            move |&engine: &Engine| engine != Engine::Auto && self.suits(engine, instance).is_ok();
        Engine::ALL.iter().copied().filter(suited)
    }

    /// What is being asked about, in words.
    pub(crate) fn subject(self, instance: Instance) -> String {
        match instance {
            Instance::Cover(cover) => cover.to_string(),
            Instance::Board(problem) => problem.describe(self.pieces(instance)),
        }
    }
}

impl Solver {
    /// Answers by the same paths as `count`, `solve`, `max` and `min`. `None` is "no solution".
    pub(crate) fn ask(
        &self,
        instance: Instance,
        question: Question,
    ) -> Result<Outcome<Option<Count>>> {
        let strategy = Strategy::new(self);
        Ok(match (question.goal(), instance) {
            (Some(goal), Instance::Board(problem)) => {
                strategy.optimise(problem, goal)?.map(|best| best.map(|best| best.pieces().into()))
            }
            _ if question == Question::Count => strategy.count(instance)?.map(Some),
            _ if question == Question::Solve => {
                strategy.find_one(instance)?.map(|found| found.map(|_| 1.into()))
            }
            (None, Instance::Board(problem)) => {
                let outcome = strategy.count_by_size(problem)?;
                let by_size = outcome.exact_answer().cloned();
                Outcome { by_size, ..outcome.map(|counts| Some(Count::total(&counts))) }
            }
            (_, Instance::Cover(_)) => {
                return Err(Error::Invalid(format!(
                    "{question} is about pieces, so it needs a board"
                )));
            }
        })
    }
}
