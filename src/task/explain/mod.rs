//! How a problem looks to the engines: its matrix, its formula, and a recorded search.
//!
//! A search ends up as a `recording`. For `dlx` and `backtrack`, `stage` gathers the moves that can be made, `trace` notes
//! the nodes that the real engine visits, and `story` puts each in words. For `sat`, `dpll` searches the `formula` itself.

mod dead_end;
pub(crate) mod dpll;
pub(crate) mod formula;
mod items;
pub(crate) mod recording;
mod stage;
pub(crate) mod story;
mod trace;

use itertools::Itertools;

pub(crate) use self::items::Item;
use crate::{
    base::budget::{Budget, Flow},
    encode,
    model::{Case, Choice},
    problem::{
        board::Square,
        cover::{Cover, OptionId},
        instance::Instance,
    },
};

/// A list in a sentence is cut after about this many letters.
const MOST_LETTERS: usize = 50;

/// `a`, `a and b`, `a, b and c`, or the first few and how many more. The `conjunction` takes the place of "and".
fn listed(words: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let mut words = words.into_iter().map(|word| word.to_string()).collect_vec();
    let mut letters = 0;
    let is_past = |word: &String| {
        letters += word.chars().count() + 2;
        letters > MOST_LETTERS
    };
    // "1 more" would be no shorter than the word that it hides.
    if let Some(cut) = words.iter().position(is_past).filter(|cut| cut + 2 < words.len()) {
        words.splice(cut + 1.., [format!("{} more", words.len() - cut - 1)]);
    }

    match &words[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        _ => words.concat(),
    }
}

/// Where a choice lies in the picture of its problem. Graphs and covers have no picture.
fn squares_of(instance: Instance, choice: Choice) -> Vec<Square> {
    match instance {
        Instance::Board(problem) => vec![problem.board().square_of(choice)],
        Instance::Tiling(tiling) => tiling.squares_of(choice),
        Instance::Sudoku(sudoku) => {
            let (cell, _) = sudoku.cell_and_value(choice);
            vec![sudoku.square(cell)]
        }
        Instance::Graph(_) | Instance::Cover(_) => Vec::new(),
    }
}

/// A case's exact-cover matrix.
pub(crate) struct Matrix {
    pub cover: Cover,
    /// For each option its choice, unless it is a helper.
    pub choices: Vec<Option<Choice>>,
    /// For each option its name.
    pub labels: Vec<String>,
    pub items: Vec<Item>,
}

impl Matrix {
    /// The case has no symmetry, so there is one matrix, with at most one choice for each option.
    pub fn of(instance: Instance, case: Case, budget: &Budget) -> Flow<Self> {
        let matrix = encode::Matrix::of(case, budget)?;
        let options = (0..matrix.cover.option_count()).map(OptionId::new);
        let choices = options.clone().map(|option| matrix.choices_of(option).next()).collect_vec();
        let labels = options.map(|option| matrix.label_of(option, case.problem)).collect();
        let mut cover = matrix.cover.into_owned();
        items::name_colours(instance, &mut cover);
        let items = items::of(instance, &cover, &choices, budget)?;
        Ok(Self { cover, choices, labels, items })
    }

    /// What each sort of item means.
    pub fn key(&self) -> Vec<&'static str> {
        self.items.iter().filter_map(|item| item.meaning).unique().collect()
    }
}
