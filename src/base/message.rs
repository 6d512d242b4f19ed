//! Sentences that name options by type, so that each front end can spell them in its own way: `--legend` on the
//! command line, `legend=` in Python, or the label of a field on the page.

use std::fmt;

use crate::base::named::named;

/// An option that a user can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "docs/commands.md describes each under its name")]
pub enum Setting {
    // Of a problem.
    Piece,
    Size,
    Shape,
    Offset,
    Antidiagonals,
    Board,
    Cases,
    Graph,
    GraphFormat,
    Sudoku,
    Diagonals,
    Cover,
    CoverFormat,
    Copies,
    Packing,
    Given,
    Pieces,
    Rule,
    PieceAttackers,
    EmptyAttackers,
    Blocking,
    With,
    Quota,
    Regions,
    Topology,
    Legend,
    PieceFile,
    Unique,
    Shifts,
    Invariant,

    // Of a search.
    Engine,
    Threads,
    TimeLimit,
    MemoryLimit,
    Seed,
    Branching,
    Amo,
    Cardinality,
    CardinalityOrder,
    BreakSymmetry,
    SatSolver,
    Stats,

    // Of a request.
    Ask,
    BySize,
    Frequencies,
    Limit,
    Proof,
    ModelCounter,
    To,
    Cubes,
    Shuffle,
    Objective,
    Format,
}
named!(Setting, "option":
    Piece = "piece",
    Size = "size",
    Shape = "shape",
    Offset = "offset",
    Antidiagonals = "antidiagonals",
    Board = "board",
    Cases = "cases",
    Graph = "graph",
    GraphFormat = "graph-format",
    Sudoku = "sudoku",
    Diagonals = "diagonals",
    Cover = "cover",
    CoverFormat = "cover-format",
    Copies = "copies",
    Packing = "packing",
    Given = "given",
    Pieces = "pieces",
    Rule = "rule",
    PieceAttackers = "piece-attackers",
    EmptyAttackers = "empty-attackers",
    Blocking = "blocking",
    With = "with",
    Quota = "quota",
    Regions = "regions",
    Topology = "topology",
    Legend = "legend",
    PieceFile = "piece-file",
    Unique = "unique",
    Shifts = "shifts",
    Invariant = "invariant",
    Engine = "engine",
    Threads = "threads",
    TimeLimit = "time-limit",
    MemoryLimit = "memory-limit",
    Seed = "seed",
    Branching = "branching",
    Amo = "amo",
    Cardinality = "cardinality",
    CardinalityOrder = "cardinality-order",
    BreakSymmetry = "break-symmetry",
    SatSolver = "sat-solver",
    Stats = "stats",
    Ask = "ask",
    BySize = "by-size",
    Frequencies = "frequencies",
    Limit = "limit",
    Proof = "proof",
    ModelCounter = "model-counter",
    To = "to",
    Cubes = "cubes",
    Shuffle = "shuffle",
    Objective = "objective",
    Format = "format",
);

impl Setting {
    /// Mentions the option with a value, as in `--rule dominating`.
    pub(crate) fn set_to(self, value: impl ToString) -> Message {
        Message(vec![Part::Setting(self, Some(value.to_string()))])
    }

    /// How the command line spells an option, perhaps with a value.
    pub fn as_flag(self, value: Option<&str>) -> String {
        let is_one_word = |text: &str| {
            text.chars().all(|symbol| symbol.is_alphanumeric() || "-.=".contains(symbol))
        };
        match (self, value) {
            (Self::Piece | Self::Size, _) => self.name().to_uppercase(),
            (_, None) => format!("--{self}"),
            (_, Some(value)) if self != Self::Legend && is_one_word(value) => {
                format!("--{self} {value}")
            }
            (_, Some(value)) => format!("--{self} '{value}'"),
        }
    }
}

/// A front end's way to spell an option, perhaps with a value.
pub type Spelling = fn(Setting, Option<&str>) -> String;

/// Some text, with options in it. `Display` spells them as the command line does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Setting(Setting, Option<String>),
}

/// Joins texts, [`Setting`]s and other messages into one [`Message`].
macro_rules! message {
    ($($part:expr),+ $(,)?) => {
        $crate::base::message::Message::default()$(.then($part))+
    };
}
pub(crate) use message;

impl Message {
    /// This message, and then some more.
    pub(crate) fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// Options with commas between them, and a `conjunction` before the last: "a, b or c".
    pub(crate) fn list(settings: &[Setting], conjunction: &str) -> Self {
        let mut list = Self::default();
        for (position, &setting) in settings.iter().enumerate() {
            if position > 0 {
                let is_last = position + 1 == settings.len();
                list = list.then(if is_last { format!(" {conjunction} ") } else { ", ".into() });
            }
            list = list.then(setting);
        }
        list
    }

    /// The text, with each option in a front end's own spelling.
    pub fn spelled(&self, spelling: Spelling) -> String {
        let spell = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Setting(setting, value) => spelling(*setting, value.as_deref()),
        };
        self.0.iter().map(spell).collect()
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Part::Setting(setting, None)])
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(Setting::as_flag))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_options_are_spelled_anew_and_never_a_users_text() {
        let options = Message::list(&[Setting::With, Setting::Quota, Setting::Regions], "or");
        let sentence = message!["--legend.txt: ", Setting::Legend.set_to("0=open"), "; ", options];
        assert_eq!(
            sentence.to_string(),
            "--legend.txt: --legend '0=open'; --with, --quota or --regions"
        );
        assert_eq!(
            sentence.spelled(|setting, value| format!("{setting}={}", value.unwrap_or(""))),
            "--legend.txt: legend=0=open; with=, quota= or regions="
        );
    }
}
