//! The clauses that formats 1, 4 and 7 are built from. **They are frozen**: a stored proof refers to these very
//! clauses in this very order, and the fixtures pin them.
//!
//! A refutation proves something only if every unlisted solution would give a model. So each clause
//! here is a plain consequence of the problem, and each new variable has one defined meaning.
//!
//! Counts use a sequential counter (Sinz, "Towards an Optimal CNF Encoding of Boolean Cardinality Constraints",
//! 2005), with each of its variables defined in both directions.

use itertools::Itertools;

use super::Grouping;
use crate::{
    base::{
        budget::{Budget, Flow},
        error::{Error, Result},
        index::Lists,
        limits,
    },
    proof::check::definition::Range,
};

/// As in DIMACS: a variable's number from 1, with a minus sign if it is negated.
pub(super) type Literal = i32;

/// A formula in conjunctive normal form. No clause is empty.
pub(crate) struct Formula {
    pub variables: usize,
    pub clauses: Lists<Literal>,
}

impl Formula {
    pub(super) fn bytes(&self) -> u64 {
        4 * (self.clauses.entries().len() + self.clauses.len()) as u64
    }
}

/// The *inputs* are the first variables, each of which says that a solution has one piece or option.
pub(super) fn input(index: usize) -> Literal {
    Literal::try_from(index + 1).expect("the limits leave fewer variables")
}

pub(super) struct Encoder<'a> {
    pub formula: Formula,
    input_count: usize,
    /// For each input so far, the later ones that cannot be true with it, in ascending order.
    conflicts: Vec<Vec<Literal>>,
    groupings: &'a [Grouping],
    budget: &'a Budget,
}

impl<'a> Encoder<'a> {
    pub fn new(input_count: usize, groupings: &'a [Grouping], budget: &'a Budget) -> Self {
        let formula = Formula { variables: input_count, clauses: Lists::default() };
        Self { formula, input_count, conflicts: Vec::new(), groupings, budget }
    }

    pub fn inputs(&self) -> Vec<Literal> {
        (0..self.input_count).map(input).collect()
    }

    fn new_variable(&mut self) -> Literal {
        self.formula.variables += 1;
        input(self.formula.variables - 1)
    }

    /// Some programs cannot read the empty clause, so it is written as a new variable that is both true and false.
    pub fn add(&mut self, clause: impl AsRef<[Literal]>) -> Flow {
        if clause.as_ref().is_empty() {
            let variable = self.new_variable();
            self.add([variable])?;
            return self.add([-variable]);
        }
        self.formula.clauses.push(clause.as_ref().iter().copied());

        let literal_count = self.formula.clauses.entries().len();
        limits::ENTRIES.check("the formula of a certificate", literal_count as u64)?;
        self.budget.hold(self.formula.bytes())?;
        Ok(self.budget.check()?)
    }

    /// Forbids the next input to be true with any of its `rivals`. It must be called for each input in turn, and
    /// only adds the pairs with later inputs.
    pub fn add_conflicts(&mut self, rivals: impl IntoIterator<Item = Literal>) -> Flow {
        self.budget.check()?;
        let own = input(self.conflicts.len());
        let later = rivals.into_iter().filter(|&rival| rival > own).sorted().dedup().collect_vec();
        for &rival in &later {
            self.add([-own, -rival])?;
        }
        self.conflicts.push(later);
        Ok(())
    }

    /// A new variable that is true exactly when one of the `literals` is.
    pub fn any_of(&mut self, literals: &[Literal]) -> Flow<Literal> {
        let any = self.new_variable();
        for &literal in literals {
            self.add([-literal, any])?;
        }
        self.add([literals, &[-any]].concat())?;
        Ok(any)
    }

    /// Rules out the solution that has just the `chosen` inputs, which ascend. It `is_maximal` if no other solution
    /// can contain it.
    pub fn exclude(&mut self, chosen: &[Literal], is_maximal: bool) -> Flow {
        let mut clause = chosen.iter().map(|&literal| -literal).collect_vec();
        // Naming only the chosen inputs would also exclude every larger solution that contains them.
        if !is_maximal {
            let inputs = (0..self.input_count).map(input);
            clause.extend(inputs.filter(|literal| chosen.binary_search(literal).is_err()));
        }
        self.add(clause)
    }

    /// Bounds how many of some distinct inputs are true. If they are all the inputs, it counts the groups that are
    /// used, once for each grouping, which keeps proofs short.
    pub fn count_inputs(&mut self, inputs: &[Literal], allowed: Range) -> Flow {
        if self.groupings.is_empty() || inputs.len() != self.input_count {
            return self.count(inputs, allowed, None);
        }
        for grouping in self.groupings {
            let groups = self.validate(grouping)?;
            let indicators: Vec<Literal> =
                groups.iter().map(|group| self.any_of(group)).try_collect()?;
            self.count(&indicators, allowed, None)?;
        }
        Ok(())
    }

    /// A grouping is data from the folder. It must have each input once, in groups that are cliques of conflicts.
    fn validate(&self, grouping: &Grouping) -> Result<Vec<Vec<Literal>>> {
        let rejected = |why: &str| Error::Rejected(format!("a stored grouping {why}"));
        let members = grouping.iter().flatten().map(|&number| number as usize);
        if !members.sorted().eq(1..=self.input_count) {
            return Err(rejected("does not have each variable once"));
        }

        let mut groups = Vec::new();
        for numbers in grouping {
            let group = numbers.iter().map(|&number| number as Literal).sorted().collect_vec();
            let are_in_conflict = |(&earlier, later): (&Literal, &Literal)| {
                self.conflicts[earlier as usize - 1].binary_search(later).is_ok()
            };
            if !group.iter().tuple_combinations().all(are_in_conflict) {
                return Err(rejected("joins two variables that can both be true"));
            }
            groups.push(group);
        }
        Ok(groups)
    }

    /// Bounds how many of the `literals` are true, unless the `escape` is true.
    pub fn count(&mut self, literals: &[Literal], allowed: Range, escape: Option<Literal>) -> Flow {
        let or_escape = |clause: &[Literal]| [clause, escape.as_slice()].concat();
        let Range { least, most } = allowed;
        let can_pass_most = most < literals.len();
        if least > literals.len() {
            return self.add(or_escape(&[]));
        }
        if least == literals.len() {
            return literals.iter().try_for_each(|&literal| self.add(or_escape(&[literal])));
        }
        if least == 1 && !can_pass_most {
            return self.add(or_escape(literals));
        }

        let more_than =
            self.sequential_counter(literals, if can_pass_most { most + 1 } else { least })?;
        if least > 0 {
            self.add(or_escape(&[more_than[least - 1]]))?;
        }
        if can_pass_most {
            self.add(or_escape(&[-more_than[most]]))?;
        }
        Ok(())
    }

    /// Counts in unary. Returns `width` variables, of which the one at j says that more than j `literals` are true.
    fn sequential_counter(&mut self, literals: &[Literal], width: usize) -> Flow<Vec<Literal>> {
        let mut before: Vec<Literal> = Vec::new();
        for &literal in literals {
            let after = (0..width.min(before.len() + 1)).map(|_| self.new_variable()).collect_vec();
            // after[j] is true exactly when before[j] is, or both `literal` and before[j - 1] are.
            for (j, &defined) in after.iter().enumerate() {
                let same_count = before.get(j).copied();
                let one_fewer = j.checked_sub(1).map(|j| before[j]);
                if let Some(same_count) = same_count {
                    self.add([-same_count, defined])?;
                }
                self.add(
                    [-literal, defined]
                        .into_iter()
                        .chain(one_fewer.map(|fewer| -fewer))
                        .collect_vec(),
                )?;
                for needed in [literal].into_iter().chain(one_fewer) {
                    self.add([-defined, needed].into_iter().chain(same_count).collect_vec())?;
                }
            }
            before = after;
        }
        Ok(before)
    }
}
