//! The questions that the page asks: each as a request, as a command, and in the words of its answer.

use std::{num::NonZeroU64, time::Duration};

use boardcover::{
    Count, Export, Rule,
    api::{AnyProblem, Compare, Explain, Extras, Request, Setting},
};
use serde::Deserialize;

use crate::stated::{Pair, Stated};

/// A browser's clock may tick only once in a millisecond.
const LEAST_TIME_TO_MEASURE: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "name", rename_all = "lowercase")]
pub(crate) enum Question {
    Count,
    Frequencies,
    Solve,
    /// The solution with this number in the listing, from 1.
    Listed {
        number: NonZeroU64,
    },
    Random,
    Max,
    Min,
    Compare,
    Explain,
    Dimacs,
    Dlx,
}

/// A single solution need not be the first of the listing, so at least two are listed.
fn limit_for(number: NonZeroU64) -> NonZeroU64 {
    number.max(NonZeroU64::MIN.saturating_add(1))
}

impl Question {
    pub fn request(self) -> Request {
        let solve = |limit, random| Request::Solve { limit: Some(limit), random };
        match self {
            Self::Count => Request::Count,
            Self::Frequencies => Request::Frequencies,
            Self::Solve => solve(NonZeroU64::MIN, false),
            Self::Listed { number } => solve(limit_for(number), false),
            Self::Random => solve(NonZeroU64::MIN, true),
            Self::Max => Request::Max,
            Self::Min => Request::Min,
            Self::Compare => {
                let mut compare = Compare::default();
                compare.least_time = LEAST_TIME_TO_MEASURE;
                Request::Compare(Box::new(compare))
            }
            Self::Explain => Request::Explain(Explain::Viewer),
            Self::Dimacs => Request::Export(Export::Dimacs, Extras::default()),
            Self::Dlx => Request::Export(Export::Dlx, Extras::default()),
        }
    }

    /// The problem without the fields that this question has no use for. The heading tells what is left.
    pub fn pose(self, stated: Stated) -> Stated {
        let idle: &[Setting] = match self {
            Self::Max | Self::Min => &[Setting::Pieces, Setting::Unique],
            Self::Frequencies | Self::Explain => &[Setting::Unique],
            _ => &[],
        };
        stated.without(idle).with_the_rule_in_view()
    }

    /// The problem that has the answer's solutions, for downloads and further solutions. An optimum may have changed
    /// the rule, and has found its `size`.
    pub fn settle(self, mut stated: Stated, problem: &AnyProblem, size: Option<&Count>) -> Stated {
        let goal = match self {
            Self::Max => "max",
            Self::Min => "min",
            _ => return stated,
        };
        if let AnyProblem::Board(problem) = problem
            && problem.rule() != Rule::Nonattacking
        {
            stated = stated.with(Setting::Rule, problem.rule());
        }
        stated.with(Setting::Pieces, size.map_or(goal.into(), Count::to_string))
    }

    pub fn command_line(self, stated: &Stated, options: &[Pair]) -> String {
        let pair = |name: &str, value: &str| Some((name.to_owned(), value.to_owned()));
        let (command, own_option) = match self {
            Self::Count => ("count", None),
            Self::Frequencies => ("count", pair("frequencies", "yes")),
            Self::Solve => ("solve", None),
            Self::Listed { number } => ("solve", pair("limit", &limit_for(number).to_string())),
            Self::Random => ("solve", pair("random", "yes")),
            Self::Max => ("max", None),
            Self::Min => ("min", None),
            Self::Compare => ("compare", None),
            Self::Explain => ("explain", pair("html", "search.html")),
            Self::Dimacs => ("export", pair("to", "dimacs")),
            Self::Dlx => ("export", pair("to", "dlx")),
        };
        let options: Vec<_> = own_option.into_iter().chain(options.iter().cloned()).collect();
        stated.command_line(command, &options)
    }

    /// Which of the solutions that come is the one to show, from 1.
    pub fn wanted_solution(self) -> u64 {
        match self {
            Self::Listed { number } => number.get(),
            _ => 1,
        }
    }

    /// The answer in a few words. The `number` is a count, an optimal size, or how many solutions came.
    pub fn answer(self, problem: &AnyProblem, number: Option<&Count>) -> String {
        let (noun, that_dominate) = match problem {
            AnyProblem::Board(problem) => ("placement", problem.rule() == Rule::Dominating),
            _ => ("solution", false),
        };
        match (self, number) {
            (Self::Compare | Self::Explain | Self::Dimacs | Self::Dlx, _) => String::new(),
            (_, None) => "No solution".into(),
            (Self::Count | Self::Frequencies, Some(count)) => {
                format!("{count} {noun}{}", if *count == 1 { "" } else { "s" })
            }
            (Self::Listed { number }, Some(found)) if *found < number.get().into() => {
                format!("There is no further solution: the problem has {found}.")
            }
            (Self::Solve | Self::Listed { .. } | Self::Random, Some(_)) => self.solution(),
            (Self::Max, Some(size)) => format!("The most: {size}"),
            (Self::Min, Some(size)) if that_dominate => format!("The fewest that dominate: {size}"),
            (Self::Min, Some(size)) => format!("The fewest: {size}"),
        }
    }

    /// What else must be said of an answer, in which the solutions may have an `optimal_size`.
    pub fn remark(self, optimal_size: Option<u64>) -> Option<String> {
        match self {
            Self::Count | Self::Frequencies => {
                Some(format!("The best number of pieces is {}.", optimal_size?))
            }
            Self::Listed { number } => {
                let place = if number == limit_for(number) { "last" } else { "first" };
                Some(format!("The command prints this one {place}."))
            }
            _ => None,
        }
    }

    /// What stands below the picture of a solution. The `number` is as for the answer.
    pub fn caption(self, subject: &str, number: Option<&Count>) -> String {
        match (self, number) {
            (Self::Max | Self::Min, Some(size)) => {
                format!("A solution of size {size}, for {subject}.")
            }
            _ => format!("{}, for {subject}.", self.solution()),
        }
    }

    /// What the solution that is shown is called.
    fn solution(self) -> String {
        match self {
            Self::Listed { number } => format!("Solution {number}"),
            Self::Random => "A random solution".into(),
            _ => "A solution".into(),
        }
    }
}
