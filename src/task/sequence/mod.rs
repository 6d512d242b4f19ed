//! The answers on a range of boards as a sequence, and its formula. `docs/sequences.md` has the arguments.
//!
//! | Part | Its job |
//! |---|---|
//! | `terms` | Gets each term: alone, by one sweep along a strip, or by a proved recurrence |
//! | `theorem` | Bounds on a sequence's recurrence |
//! | `finder`, `massey` | Finds the shortest `recurrence` of some terms |
//! | `search` | Feeds terms to a finder until its recurrence is proved, or has predicted enough |
//! | `closed_form`, `growth` | What follows from a recurrence, by the arithmetic in `polynomial` |

mod closed_form;
mod finder;
mod growth;
mod massey;
mod polynomial;
mod recurrence;
mod search;
mod terms;
mod theorem;

pub(crate) use self::{
    closed_form::{ClosedForm, Fraction},
    finder::Finder,
    growth::Growth,
    recurrence::Recurrence,
    search::{Finding, Search, Standing, search},
    terms::{Term, Terms},
    theorem::Theorem,
};
