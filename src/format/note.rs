//! What a user is told beside an answer. A front end decides by a note's type what to do with it, never by its words.

use crate::{
    base::message::{Message, Setting, message},
    problem::instance::Instance,
};

/// Something that a user should know, but that is no answer and no error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A part of an input was not used, such as a title.
    Skipped {
        /// The input's name.
        source: String,
        /// What was skipped.
        what: Message,
    },
    /// How an input was understood.
    Read {
        /// The input's name.
        source: String,
        /// What it was taken for.
        how: Message,
    },
    /// No number of pieces was given, and this default was taken.
    DefaultPieces(String),
    /// Why the problem plainly has no solution.
    Unsolvable(String),
    /// The board has targets or exempt squares, which its rule ignores.
    IgnoredMarks,
    /// Options were given that change nothing.
    NoEffect {
        /// Those options.
        settings: Vec<Setting>,
        /// Why not.
        why: Message,
    },
    /// No seed was given for random draws, and this one was drawn.
    DrewSeed(u64),
    /// What one step of a longer run has done, such as one engine of a cross-check.
    Step(Message),
}

impl Note {
    /// What a problem's rule makes of its board. A question may change the rule, so these are not said when it is read.
    pub(crate) fn on_the_rule(instance: Instance) -> Vec<Self> {
        let mut notes = Vec::new();
        let Some(problem) = instance.as_board_problem() else { return notes };
        if problem.board().has_marks() && !problem.rules.watches_empty_squares() {
            notes.push(Self::IgnoredMarks);
        }
        notes.extend(
            instance
                .plain_obstacle()
                .map(|why| Self::Unsolvable(why + ", so there is no placement")),
        );
        notes
    }

    /// A note on those of the `options` that were given, if any was.
    pub(crate) fn no_effect(
        options: impl IntoIterator<Item = (Setting, bool)>,
        why: impl Into<Message>,
    ) -> Option<Self> {
        let given = options.into_iter().filter(|&(_, is_given)| is_given);
        let settings: Vec<Setting> = given.map(|(setting, _)| setting).collect();
        (!settings.is_empty()).then(|| Self::NoEffect { settings, why: why.into() })
    }

    /// Whether something that the user gave was not used. Python makes a warning of such a note.
    pub fn is_omission(&self) -> bool {
        match self {
            Self::Skipped { .. } | Self::IgnoredMarks | Self::NoEffect { .. } => true,
            Self::Read { .. }
            | Self::DefaultPieces(_)
            | Self::Unsolvable(_)
            | Self::DrewSeed(_)
            | Self::Step(_) => false,
        }
    }

    /// The note in words.
    pub fn message(&self) -> Message {
        match self.clone() {
            Self::Skipped { source, what: words } | Self::Read { source, how: words } => {
                message![source, ": ", words]
            }
            Self::DefaultPieces(default) => message![
                format!("by default {default}; see "),
                Setting::Pieces.set_to("K"),
                ", ",
                Setting::Pieces.set_to("max"),
                " and ",
                Setting::Pieces.set_to("any")
            ],
            Self::Unsolvable(why) => why.into(),
            Self::IgnoredMarks => {
                "targets and exempt squares have no effect, since the rule ignores empty squares"
                    .into()
            }
            Self::NoEffect { settings, why } => {
                let verb = if settings.len() == 1 { "has" } else { "have" };
                message![Message::list(&settings, "and"), format!(" {verb} no effect, since "), why]
            }
            Self::DrewSeed(seed) => message![
                format!("drew the seed {seed}; "),
                Setting::Seed.set_to(seed),
                " repeats this run"
            ],
            Self::Step(words) => words,
        }
    }
}
