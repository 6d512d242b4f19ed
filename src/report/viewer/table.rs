//! The matrix or the formula as the viewer shows it, and the key that says how to read it.

use itertools::Itertools;
use serde::Serialize;

use super::labels::shortened;
use crate::{
    encode::cnf::Var,
    engine::Engine,
    problem::cover::{Entry, ItemId},
    task::explain::{
        Matrix,
        formula::NamedFormula,
        recording::{Recording, Table},
    },
};

/// A larger matrix or formula is left off the page.
const MOST_CELLS: usize = 200 * 200;
const MOST_LITERALS: usize = 8000;

const COVER: &str = "A solution is a set of options that gives each item as many as it needs.";
const COVERS: &str = "A sentence says that an option covers an item only if that then has all it needs, or all it may have.";
const FOR_COMPARISON: &str =
    "Backtracking takes its turns in a fixed order. The matrix is shown to compare it with dlx.";
const THICK_LINE: &str = "The items left of the thick line are primary. One to the right of it is secondary: it takes \
                          at most one option.";
const COLOURS: &str = "An item that needs = may instead take any number of options that give it the same colour. The \
                       matrix writes a colour in its box.";
const VARIABLES: &str = "A variable is true if its piece, tile, value or option is chosen. A clause holds if one of its \
                         literals does, and ¬ means not.";
const HELPERS: &str = "A helper, such as t1', follows from the other variables.";
const DPLL: &str = "DPLL makes the last literal of a unit clause true, and decides a variable only when there is no such \
                    clause. After a conflict or a solution it undoes its latest decision.";
const LEARNING: &str = "This is plain DPLL. The engine sat runs varisat, which also learns a clause from each conflict, \
                        and so searches less.";

/// `script/recording.js` has the same fields, and explains each.
#[derive(Default, Serialize)]
pub(super) struct ShownTable<'a> {
    matrix: Option<ShownMatrix<'a>>,
    formula: Option<ShownFormula<'a>>,
    notices: Vec<String>,
    key: Vec<&'static str>,
}

#[derive(Serialize)]
struct ShownMatrix<'a> {
    items: Vec<ShownItem<'a>>,
    options: Vec<ShownOption<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownItem<'a> {
    name: &'a str,
    label: String,
    least: u32,
    most: u32,
    is_primary: bool,
}

#[derive(Serialize)]
struct ShownOption<'a> {
    label: String,
    entries: Vec<(usize, Option<&'a str>)>,
}

#[derive(Serialize)]
struct ShownFormula<'a> {
    variables: Vec<String>,
    rules: Vec<ShownRule<'a>>,
}

#[derive(Serialize)]
struct ShownRule<'a> {
    meaning: &'a str,
    clauses: Vec<Vec<i32>>,
}

impl<'a> ShownTable<'a> {
    pub fn of(engine: Engine, recording: &'a Recording) -> Self {
        match &recording.table {
            Table::Matrix(matrix) => Self::of_matrix(matrix, engine, recording),
            Table::Formula(formula) => Self::of_formula(formula),
        }
    }

    fn of_matrix(matrix: &'a Matrix, engine: Engine, recording: &Recording) -> Self {
        let cover = &matrix.cover;
        let mut table = Self { key: vec![COVER], ..Self::default() };
        table.key.extend(cover.bounds.iter().any(|bounds| bounds.most > 1).then_some(COVERS));
        // A backtracker chooses no helpers, so a matrix that has any would tell another story than its search.
        if matrix.choices.contains(&None) && engine != Engine::Dlx {
            let why = "The matrix is left out: it has helpers, and backtrack does without those.";
            table.notices.push(why.into());
        } else if cover.item_count().saturating_mul(cover.option_count()) > MOST_CELLS {
            table.notices.push(format!(
                "The matrix is left out: with {} options and {} items it is too large to draw.",
                cover.option_count(),
                cover.item_count()
            ));
        } else {
            table.matrix = Some(ShownMatrix::of(matrix, recording));
            table.key.extend((engine == Engine::Backtrack).then_some(FOR_COMPARISON));
            if !cover.items().all(|item| cover.is_primary(item)) {
                table.key.push(THICK_LINE);
                table.key.extend((!cover.colours.is_empty()).then_some(COLOURS));
                table.key.extend(side_of_branching(matrix, recording));
            }
        }
        table.key.extend(matrix.key());
        table
    }

    fn of_formula(formula: &'a NamedFormula) -> Self {
        let has_helpers = formula.variables > formula.choices.len();
        let key = [Some(VARIABLES), has_helpers.then_some(HELPERS), Some(DPLL)];
        let mut table = Self { key: key.into_iter().flatten().collect(), ..Self::default() };
        table.notices.push(LEARNING.into());
        if formula.clauses.entries().len() > MOST_LITERALS {
            table.notices.push(format!(
                "The formula is left out: with {} clauses it is too large to draw.",
                formula.clause_count()
            ));
            return table;
        }

        let numbers = |clause| formula.clauses.get(clause).iter().map(|lit| lit.number()).collect();
        let rules = formula.rules.iter().map(|rule| ShownRule {
            meaning: &rule.meaning,
            clauses: rule.kept.clone().map(numbers).collect(),
        });
        let variables = (0..formula.variables).map(|var| formula.name_of(Var::new(var))).collect();
        table.formula = Some(ShownFormula { variables, rules: rules.collect() });
        table
    }
}

impl<'a> ShownMatrix<'a> {
    fn of(Matrix { cover, items, .. }: &'a Matrix, recording: &Recording) -> Self {
        let item = |(item, label): (ItemId, String)| ShownItem {
            name: &items[item].name,
            label,
            least: cover.bounds_of(item).least,
            most: cover.bounds_of(item).most,
            is_primary: cover.is_primary(item),
        };
        let entry = |Entry { item, colour }: &Entry| {
            (item.index(), colour.map(|colour| cover.colours[colour].as_str()))
        };
        let option = |(entries, label): (&[Entry], String)| ShownOption {
            label,
            entries: entries.iter().map(entry).collect(),
        };

        let item_labels = shortened(items.iter().map(|item| item.name.as_str()));
        let moves = recording.moves.iter().take(cover.option_count());
        let option_labels = shortened(moves.map(|option| option.label.as_str()));
        Self {
            items: cover.items().zip(item_labels).map(item).collect(),
            options: cover.options.iter().zip(option_labels).map(option).collect(),
        }
    }
}

/// Says on which side of the thick line the items are that this search branches on, if it branches on any.
fn side_of_branching(matrix: &Matrix, recording: &Recording) -> Option<&'static str> {
    let marks = recording.steps.iter().map(|step| &step.marks);
    let items = marks.filter(|marks| !marks.is_stuck).filter_map(|marks| marks.item);
    match items.map(|item| matrix.cover.is_primary(item)).all_equal_value() {
        Err(None) => None,
        Ok(true) => Some("This search branches only left of the thick line."),
        Ok(false) => Some(
            "This search branches only right of the thick line. A secondary item splits it too, by which of its options \
             is chosen, if any.",
        ),
        Err(Some(_)) => Some(
            "This search branches on both sides of the thick line. A secondary item splits it too, by which of its \
             options is chosen, if any.",
        ),
    }
}
