//! What a front end can ask about a problem.

use std::num::NonZeroU64;

use super::{Compare, Explain, Proposal, Verify};
use crate::{
    base::error::Result,
    format::spec::Spec,
    model::{Pieces, Question},
    problem::board::SymmetryMode,
    task::export::{Export, Extras},
};

/// One thing to do with a problem.
#[derive(Clone, Debug)]
pub enum Request {
    /// Count its solutions.
    Count,
    /// Count those of each size.
    CountBySize,
    /// Count its classes under symmetry, by the symmetries that leave a member unchanged.
    CountBySymmetry,
    /// Count those that have each piece, tile, value or option.
    Frequencies,
    /// Show solutions to the listener. A single one may come from an engine that cannot list, so it need not be the
    /// first of several.
    Solve {
        /// How many at most. `None` is all of them.
        limit: Option<NonZeroU64>,
        /// Whether each is drawn uniformly and independently.
        random: bool,
    },
    /// Find a solution with the most pieces, and show it to the listener.
    Max,
    /// The same with the fewest.
    Min,
    /// Judge what is offered as a solution.
    Check(Proposal),
    /// Confirm an answer by independent engines or by a proof.
    Verify(Box<Verify>),
    /// Time engines side by side.
    Compare(Box<Compare>),
    /// Write its formulation to the listener's output.
    Export(Export, Extras),
    /// Build its formula in memory.
    Encode,
    /// Write an explanation to the listener's output.
    Explain(Explain),
}

impl Request {
    /// What the answer is to. A request that has no number for an answer is about the solutions that a count has.
    pub fn question(&self) -> Question {
        match self {
            Self::CountBySize => Question::BySize,
            Self::Solve { .. } => Question::Solve,
            Self::Max => Question::Max,
            Self::Min => Question::Min,
            Self::Verify(verify) => verify.question,
            Self::Compare(compare) => compare.question,
            Self::Count
            | Self::CountBySymmetry
            | Self::Frequencies
            | Self::Check(_)
            | Self::Export(..)
            | Self::Encode
            | Self::Explain(_) => Question::Count,
        }
    }

    /// Whether [`apply_to`](Self::apply_to) can change a spec.
    pub(super) fn implies_options(&self) -> bool {
        self.question().own_pieces().is_some()
            || matches!(self, Self::CountBySymmetry | Self::Export(..))
    }

    /// Gives a spec the defaults that this request implies, and refuses options that it cannot honour.
    pub fn apply_to(&self, spec: Spec) -> Result<Spec> {
        let mut spec = spec.for_question(self.question())?;
        match self {
            Self::CountBySymmetry
                if spec.piece.is_some() && spec.symmetry == SymmetryMode::None =>
            {
                spec.symmetry = SymmetryMode::Classes { shifts: false };
            }
            Self::Export(to, extras) => {
                extras.check(*to)?;
                if *to == Export::Wcnf || extras.objective {
                    spec.implied.pieces = Some(spec.rule().optimum());
                } else if *to == Export::Graph {
                    // The file has no number of pieces, so there is no default to tell of.
                    spec.implied.pieces = Some(Pieces::Any);
                }
            }
            _ => {}
        }
        Ok(spec)
    }
}
