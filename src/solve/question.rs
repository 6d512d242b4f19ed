//! The four questions, with answers of one type so that they can be compared.

use super::{Goal, Instance, Outcome, Solver, Strategy};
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
}
named!(Question, "question": Count = "count", Solve = "solve", Max = "max", Min = "min");

impl Question {
    pub(crate) fn goal(self) -> Option<Goal> {
        match self {
            Self::Max => Some(Goal::Max),
            Self::Min => Some(Goal::Min),
            Self::Count | Self::Solve => None,
        }
    }

    /// Everything that an engine must do to answer.
    fn tasks(self, instance: Instance<'_>) -> Vec<(Case<'_>, Task)> {
        let own =
            (instance.rough_case(), if self == Self::Count { Task::Count } else { Task::FindOne });
        let Instance::Board(problem) = instance else { return vec![own] };
        let optimum = |goal: Goal| (Case::Board(BoardCase::new(problem, Size::ANY)), goal.task());
        match self.goal() {
            Some(goal) => vec![optimum(goal)],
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
        match (instance, self) {
            (Instance::Cover(cover), _) => cover.to_string(),
            (Instance::Board(problem), Self::Max) => problem.describe(Pieces::Max),
            (Instance::Board(problem), Self::Min) => problem.describe(Pieces::Min),
            (Instance::Board(problem), _) => problem.to_string(),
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
            (Some(_), Instance::Cover(_)) => {
                return Err(Error::Invalid(format!(
                    "{question} is about pieces, so it needs a board"
                )));
            }
            _ if question == Question::Count => strategy.count(instance)?.map(Some),
            _ => strategy.find_one(instance)?.map(|found| found.map(|_| 1.into())),
        })
    }
}
