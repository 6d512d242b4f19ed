//! Cross-checks: the same question put to independent engines.

mod listing;
mod panel;
mod roster;
#[cfg(feature = "cli")]
pub(crate) mod sequence;
mod verdict;

use itertools::Itertools;

use self::panel::Panel;
pub(crate) use self::verdict::show;
pub use self::verdict::{Trial, Verdict, Verification};
use crate::{
    catalogue::{self, Published},
    engine::Engine,
    error::Result,
    solve::{Instance, Question, Solvable, Solver},
};

impl Solver {
    /// Puts a question to several engines and compares what they say.
    ///
    /// With no `engines` given, they are picked by the problem's size. The time limit applies to
    /// each engine. Where there are at most 10,000 solutions, engines also list them, each one is
    /// judged, and the lists are compared.
    ///
    /// ```
    /// use boardcover::{Problem, Question, Solver, Verdict};
    ///
    /// let verification = Solver::new().verify(&Problem::queens(8)?, Question::Count, &[])?;
    /// assert_eq!(verification.verdict, Verdict::Agreed(Some(92.into())));
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn verify(
        &self,
        problem: &impl Solvable,
        question: Question,
        engines: &[Engine],
    ) -> Result<Verification> {
        let instance = problem.instance();
        engines.iter().try_for_each(|&engine| question.require(engine, instance))?;
        let mut panel = Panel::new(self, instance, question);
        if engines.is_empty() {
            panel.hear(self.engine, false, self.time_limit)?;
            panel.hear_others()?;
        }
        for &engine in engines.iter().unique() {
            panel.hear(engine, false, self.time_limit)?;
        }
        panel.hear_one_plainly()?;
        let mut verification = panel.conclude();
        if let Instance::Board(problem) = instance {
            verification.published = catalogue::published(problem, question);
        }
        if let Some(Published { sequence, value }) = verification.published.clone() {
            verification.compare_with(&value, &format!("the value in OEIS {sequence}"));
        }
        Ok(verification)
    }
}
