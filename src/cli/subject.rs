//! One problem of those that a command's arguments describe.

use crate::{
    board::Problem,
    error::{Error, Result},
    instance::{Instance, OwnedInstance},
};

pub(super) struct Subject {
    pub owned: OwnedInstance,
    /// The board's side, if it is one of a range.
    pub index: Option<u32>,
}

impl Subject {
    pub fn instance(&self) -> Instance<'_> {
        self.owned.borrowed()
    }

    /// The problem, for `what` needs a board.
    pub fn problem(&self, what: &str) -> Result<&Problem> {
        let refusal = || Error::Invalid(format!("{what} needs a piece and a board, not --cover"));
        self.instance().problem().ok_or_else(refusal)
    }

    /// What each line of an answer starts with: in a range, the board's side.
    pub fn prefix(&self) -> String {
        self.index.map_or(String::new(), |index| format!("{index} "))
    }
}
