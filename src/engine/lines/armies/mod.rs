//! Peaceable armies of riders, as a search over lines rather than squares.
//!
//! The armies are at peace exactly when no line holds both. So the search takes a *contested* line, on which
//! both could still stand, and asks whether it holds a white piece. If so, Black loses its squares, and
//! otherwise White does. Once no line is contested, any pieces on the squares that are left will do, as long
//! as White has one on each line that it was given. So each placement is found once.
//!
//! One bound is that the lines of one direction partition the board, and each serves only one army. Once the rows and the
//! columns are settled, `cut` has a far better one. For the `optimum`, `symmetry` spares most of the tree, and `annealing`
//! finds large armies.

mod annealing;
mod cut;
mod field;
mod optimum;
mod search;
mod symmetry;

use self::{field::Field, search::Search};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Bracket, Capabilities, Cost, FirstLines, LineCounter, Method, Misfit, Optimiser,
        Properties, Reach, Run, Settings, Task,
        search::{fit, walk},
        tuning,
    },
    model::{Case, Goal, Lowering, Symmetry},
    problem::board::{Problem, Variants},
};

/// A job settles no more lines than this.
const MOST_FIRST_LINES: usize = 16;

pub(crate) struct Armies;

impl Method for Armies {
    fn fits(&self, case: Case, _: Task, _: &Budget) -> Result<(), Misfit> {
        let Case {
            problem: _,
            size: _,
            optimal: _,
            symmetry,
            taken: _,
            refused: _,
            leaders_only: _,
        } = case;
        let Problem { piece, board: _, rules, blocking: _, variants, pieces: _, symmetry: _ } =
            fit::on_a_board(case)?;
        if !rules.is_peaceable()
            || *variants != Variants::default()
            || piece.rides().is_empty()
            || !piece.leaps().is_empty()
        {
            Err("takes only peaceable armies of pieces that ride, and do not leap")
        } else if symmetry != Symmetry::IDENTITY {
            Err(fit::NO_INVARIANT)
        } else {
            Ok(())
        }
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let field = Field::new(fit::board_of(case), run.budget)?;
        let threads = field.threads_within(run.budget)?;
        let sizes = case.size.within(case.problem.size_bounds(run.budget)?);
        for size in sizes.least..=sizes.most {
            let new_search = || Search::new(&field, case, size as u32);
            walk::search(run, threads, field.sites.len(), new_search)?;
        }
        Ok(())
    }

    fn expected_lowering(&self, _: Case) -> Option<Lowering> {
        Some(Lowering::Matrix)
    }

    fn cost(&self, case: Case, task: Task, _: &Budget, _: &Settings) -> Option<Cost> {
        let setup = tuning::SECONDS_PER_MEMBER * case.problem.extent().members;
        let share = tuning::SPECIALIST_SHARE.for_tree(task == Task::Count);
        (task.is_search() || task == Task::Optimum(Goal::Max)).then_some(Cost::new(setup, share))
    }

    fn reach(&self, _: Task) -> Option<Reach> {
        Some(Reach { quick: 1_000_000, hopeless: 10u64.pow(12) })
    }

    fn properties(&self) -> Properties {
        Properties { can_be_cut: false, ..Properties::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { optimiser: Some(self), line_counter: Some(self), ..Capabilities::default() }
    }
}

impl Optimiser for Armies {
    /// The smallest armies are left to a search.
    fn optimum(&self, bracket: Bracket, run: &mut Run) -> Flow {
        if bracket.goal == Goal::Min {
            return Ok(());
        }
        run.has_used_symmetry = true;
        optimum::close(bracket, &Field::new(fit::board_of(bracket.case), run.budget)?, run)
    }
}

impl LineCounter for Armies {
    fn first_lines(&self, case: Case, budget: &Budget) -> Flow<Option<FirstLines>> {
        let field = Field::new(fit::board_of(case), budget)?;
        let lines = field.directions[0].clone().take(MOST_FIRST_LINES);
        let choices =
            |line| field.members.get(line).iter().map(|&site| field.sites[site]).collect();
        Ok(Some(FirstLines { lines: lines.map(choices).collect(), is_symmetric: false }))
    }

    fn count_keys(&self, case: Case, keys: &[u64], run: &mut Run) -> Flow {
        let field = Field::new(fit::board_of(case), run.budget)?;
        let threads = field.threads_within(run.budget)?;
        let lines = field.directions[0].len().min(MOST_FIRST_LINES);
        let sizes = case.size.within(case.problem.size_bounds(run.budget)?);
        for (size, key) in itertools::iproduct!(sizes.least..=sizes.most, keys) {
            let holds_white = || (0..lines).map(|line| key >> line & 1 == 0);
            let new_search =
                || Search::new(&field, case, size as u32).with_first_lines(holds_white());
            walk::search(run, threads, field.sites.len(), new_search)?;
        }
        Ok(())
    }
}
