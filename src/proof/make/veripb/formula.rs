//! The rows of a proof's formula, and their text in OPB.
//!
//! The rows of a linear program come first. A count's formula goes on with the size, if that is not among them, and
//! then with a row against each listed solution.

use std::fmt::Write;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Context;
use crate::{
    base::{budget::Flow, index::Lists},
    engine::{
        linear_program::{LinearProgram, Row, Var},
        lp,
    },
    proof::check::{
        definition::Range,
        veripb::{Claim, Obligation, Reader, Variable},
    },
};

/// Roughly what an entry takes in all the copies that the prover makes.
const BYTES_PER_ENTRY: u64 = 64;

pub(super) struct Formula {
    pub program: LinearProgram,
}

pub(super) fn var_of(variable: &Variable) -> Var {
    Var::new(variable.index())
}

/// The rows that keep a number of `members` within a `range`.
fn rows_for(range: Range, members: usize) -> impl Iterator<Item = Row> {
    let least = (range.least > 0).then(|| Row::AtLeast(range.least.min(members + 1) as u32));
    least.into_iter().chain((range.most < members).then_some(Row::AtMost(range.most as u32)))
}

/// That some `members` add up to at least `least`, where each has a `coefficient`.
pub(super) fn inequality(
    coefficient: i64,
    members: impl IntoIterator<Item = Var>,
    least: i64,
) -> String {
    weighted_inequality(members.into_iter().map(|member| (coefficient, member)), least)
}

/// The same where each member has a coefficient of its own.
pub(super) fn weighted_inequality(members: impl Iterator<Item = (i64, Var)>, least: i64) -> String {
    format!("{}>= {least}", terms(members))
}

fn terms(terms: impl Iterator<Item = (i64, Var)>) -> String {
    let mut text = String::new();
    for (coefficient, variable) in terms {
        let _ = write!(text, "{coefficient} x{} ", variable.index() + 1);
    }
    text
}

fn row_text(row: Row, members: impl IntoIterator<Item = Var>) -> String {
    inequality(row.sign(), members, row.sign() * i64::from(row.bound())) + " ;"
}

impl Formula {
    /// The problem's own rows, with cliques in place of its conflicts.
    pub fn new(context: Context) -> Flow<Self> {
        let Context { claim, budget, .. } = context;
        let variables = claim.rows.choices.len();
        let entries = claim.rows.sets.entries().len() + claim.rows.sets.len() + variables;
        budget.require_memory(
            "the linear program",
            claim.rows.bytes() + BYTES_PER_ENTRY * entries as u64,
        )?;

        let mut rows = Vec::new();
        for (set, &range) in budget.watch(claim.rows.sets.iter().zip(&claim.rows.ranges)) {
            rows.extend(
                rows_for(range, set.len()).map(|row| (row, set.iter().map(var_of).collect())),
            );
        }
        let mut program = program_of(variables, rows, context)?;
        context.with_worker(|worker| lp::strengthen(&mut program, worker))?;

        // A clique may have grown one way and not another, and a symmetry must take each row to a row.
        let mut rows = program
            .rows
            .iter()
            .copied()
            .zip(program.members.iter().map(<[_]>::to_vec))
            .collect_vec();
        let known: FxHashSet<&[Var]> = program.members.iter().collect();
        for images in &claim.permutations(false, budget)?[1..] {
            for clique in
                budget.watch(program.row_ids()).filter(|&row| program.rows[row] == Row::AtMost(1))
            {
                let image =
                    program.members[clique].iter().map(|member| var_of(&images[member.index()]));
                let image = image.sorted_unstable().collect_vec();
                rows.extend((!known.contains(&image[..])).then_some((Row::AtMost(1), image)));
            }
        }
        if claim.cost == 0 {
            rows.extend(
                rows_for(claim.sizes, variables).map(|row| (row, program.variables().collect())),
            );
        }
        Ok(Self { program: program_of(variables, rows, context)? })
    }

    /// The rows for the size of a count at an optimum. The first says that the cost is at most that.
    fn size_rows(&self, claim: &Claim) -> Vec<Row> {
        let size = claim.sizes.least as u32;
        match claim.cost {
            _ if claim.sizes == Range::ANY => Vec::new(),
            0 => Vec::new(),
            1 => vec![Row::AtMost(size), Row::AtLeast(size)],
            _ => vec![Row::AtLeast(size), Row::AtMost(size)],
        }
    }

    pub fn row_count(&self, obligation: Obligation, claim: &Claim) -> usize {
        match obligation {
            Obligation::Optimum => self.program.rows.len(),
            Obligation::Count => {
                self.program.rows.len() + self.size_rows(claim).len() + claim.listed.len()
            }
        }
    }

    pub fn write(&self, obligation: Obligation, claim: &Claim, out: &mut Reader) -> Flow {
        let program = &self.program;
        if obligation == Obligation::Optimum {
            out(&format!(
                "min: {};",
                terms(program.variables().map(|variable| (claim.cost, variable)))
            ))?;
        }
        for row in program.row_ids() {
            out(&row_text(program.rows[row], program.members[row].iter().copied()))?;
        }
        if obligation == Obligation::Optimum {
            return Ok(());
        }

        self.size_rows(claim)
            .into_iter()
            .try_for_each(|row| out(&row_text(row, program.variables())))?;
        for solution in &claim.listed {
            let taken = solution.iter().map(var_of).collect_vec();
            let is_taken = |variable: &Var| taken.binary_search(variable).is_ok();
            let text = match claim.sizes == Range::ANY {
                true => terms(
                    program
                        .variables()
                        .map(|variable| (if is_taken(&variable) { -1 } else { 1 }, variable)),
                ),
                false => terms(taken.iter().map(|&variable| (-1, variable))),
            };
            out(&format!("{text}>= {} ;", 1 - taken.len() as i64))?;
        }
        Ok(())
    }
}

/// Each row comes only once.
fn program_of(
    variables: usize,
    rows: Vec<(Row, Vec<Var>)>,
    context: Context,
) -> Flow<LinearProgram> {
    let mut seen = FxHashSet::default();
    let distinct = context.budget.watch(rows.iter()).filter(|&row| seen.insert(row)).collect_vec();
    context.budget.check()?;
    let members: Lists<Var> = distinct.iter().map(|(_, members)| members.iter().copied()).collect();
    Ok(LinearProgram::new(variables, distinct.iter().map(|&&(row, _)| row).collect(), members))
}
