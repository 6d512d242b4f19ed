//! A formula in memory, with the way back from its models.

use itertools::Itertools;

use super::Inputs;
use crate::{
    case::Solution,
    cnf::{Cnf, Lit, Var},
    error::{Error, Result},
};

/// A problem's formula, and the way back from its models to solutions of type `S`.
///
/// [`Solver::encode`](crate::Solver::encode) makes one, for a SAT solver of your own.
#[derive(Clone, Debug)]
pub struct Encoding<S> {
    pub(crate) cnf: Cnf,
    pub(crate) inputs: Inputs,
    pub(crate) input_count: usize,
    pub(crate) unwrap: fn(Solution) -> S,
}

impl<S> Encoding<S> {
    /// The formula. It has one model for each solution.
    pub fn cnf(&self) -> &Cnf {
        &self.cnf
    }

    /// Variables 1 to this number spell out a solution, and determine all the others. They are the
    /// squares that can hold a piece, in reading order, or the options of a cover.
    pub fn input_count(&self) -> usize {
        self.input_count
    }

    /// The solution for a model, which is given as its true literals. An input that is left out
    /// is false. A model that falsifies a clause gives [`Error::Rejected`].
    pub fn decode(&self, model: impl IntoIterator<Item = i32>) -> Result<S> {
        let mut values = vec![None; self.cnf.variables];
        for number in model {
            let invalid = |why| Error::Invalid(format!("the literal {number} {why}"));
            let lit = Lit::from_number(number.into(), values.len())
                .ok_or_else(|| invalid("is not of this formula"))?;
            if !lit.assign(&mut values) {
                return Err(invalid("comes with its negation"));
            }
        }
        self.solution(values)
    }

    pub(crate) fn solution(&self, values: Vec<Option<bool>>) -> Result<S> {
        let rejected = |clause| Error::Rejected(format!("the model falsifies clause {clause}"));
        let model = self.cnf.complete(values, self.input_count).map_err(rejected)?;
        let chosen = model[..self.input_count].iter().positions(|&value| value).map(Var::new);
        Ok((self.unwrap)(self.inputs.solution(&chosen.collect_vec())))
    }
}
