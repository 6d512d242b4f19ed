//! What the page is told. All that it says of an answer comes from one of these, so the parts cannot disagree.

use boardcover::{
    Error,
    api::{AnyProblem, Layout, Names, Note, Setting, View},
};
use serde::Serialize;

use crate::stated::Stated;

/// `runner.js` has the same type, and explains each field.
#[derive(Default, Serialize)]
pub(crate) struct Reply {
    pub errors: Vec<String>,
    pub family: &'static str,
    pub subject: String,
    pub command: String,
    pub problem: Stated,
    pub answer: String,
    pub number: Option<String>,
    pub solution: Option<String>,
    pub caption: String,
    pub remarks: Vec<String>,
    pub view: Option<View>,
    pub layout: Option<Layout>,
    pub names: Option<Names>,
    #[serde(skip)]
    pub output: Vec<u8>,
}

/// An option by the label of its field, if the page has one.
fn as_label(setting: Setting, value: Option<&str>) -> String {
    let label = match setting {
        Setting::Piece => "Place",
        Setting::Size => "Rows and Columns",
        Setting::Rule => "Rule",
        Setting::Pieces => "Pieces",
        Setting::Topology => "Edges",
        Setting::Unique => "Up to symmetry",
        Setting::Regions => "Regions",
        Setting::Quota => "Per row",
        Setting::Copies => "Copies",
        Setting::Packing => "Allow gaps",
        Setting::Engine => "by",
        Setting::Legend => "Other symbols of a board",
        Setting::Board => return "marks on the board".into(),
        _ => return format!("the command's {}", setting.as_flag(value)),
    };
    value.map_or_else(|| format!("“{label}”"), |value| format!("“{label}: {value}”"))
}

impl Reply {
    pub fn refusal(error: Error) -> Self {
        Self { errors: vec![error.spelled(as_label)], ..Self::default() }
    }

    pub fn family_of(problem: &AnyProblem) -> &'static str {
        match problem {
            AnyProblem::Tiling(_) => "tiles",
            AnyProblem::Sudoku(_) => "sudoku",
            AnyProblem::Board(_) | AnyProblem::Graph(_) | AnyProblem::Cover(_) => "pieces",
        }
    }

    pub fn noting<'a>(mut self, notes: impl Iterator<Item = &'a Note>) -> Self {
        self.remarks.extend(notes.map(|note| note.message().spelled(as_label)));
        self
    }
}
