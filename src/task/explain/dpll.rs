//! Records a plain DPLL search for every model of a formula (Davis, Logemann and Loveland, 1962).
//!
//! While some clause has one literal left, that literal is made true. When none has, the first variable with no value is
//! tried as true, and then as false. A clause with no literal left is a conflict.
//!
//! This is for the eye alone, and answers no question: each step simply reads the whole formula again.

use itertools::Itertools;

use super::{
    formula::NamedFormula,
    recording::{
        self, ClauseId, Marks, Move, MoveId, NodeId, Position, PositionId, Recording, Step, Table,
        TreeNode,
    },
};
use crate::{
    base::{
        budget::{Budget, Flow},
        named::counted,
    },
    encode::{
        Recipe,
        cnf::{Lit, Var},
    },
    engine::search::tree::Node,
    model::Case,
    problem::instance::Instance,
};

/// A longer search is cut after this many steps.
const MOST_STEPS: usize = 5000;
/// A sentence quotes this many literals of a clause.
const MOST_QUOTED: usize = 8;

/// What the formula says under the values so far.
enum Finding {
    Conflict(ClauseId),
    Unit(ClauseId, Lit),
    /// Nothing is forced, and this variable has no value.
    Free(Var),
    Model,
}

struct Dpll<'a> {
    formula: &'a NamedFormula,
    moves: &'a [Move],
    budget: &'a Budget,
    values: Vec<Option<bool>>,
    /// The variables that have values, in the order in which they got them.
    trail: Vec<Var>,
    /// The position that those values make.
    position: PositionId,
    solutions: u64,
    nodes: Vec<TreeNode>,
    positions: Vec<Position>,
    steps: Vec<Step>,
    is_cut: bool,
}

pub(crate) fn record(
    instance: Instance,
    case: Case,
    recipe: Recipe,
    budget: &Budget,
) -> Flow<Recording> {
    let formula = NamedFormula::whole(instance, case, recipe, budget)?;
    let givens = recording::givens(instance);
    let move_of = |&choice| Move::of(instance, choice, &givens);
    let moves = formula.choices.iter().map(move_of).collect_vec();
    let mut search = Dpll {
        formula: &formula,
        moves: &moves,
        budget,
        values: vec![None; formula.variables],
        trail: Vec::new(),
        position: PositionId::new(0),
        solutions: 0,
        nodes: Vec::new(),
        positions: vec![Position::default()],
        steps: Vec::new(),
        is_cut: false,
    };

    let wanted = recording::wanted(instance, case.size);
    let start = format!(
        "Start.{} The formula has {} over {}, and none has a value yet.",
        wanted.as_ref().map_or(String::new(), |wanted| format!(" Wanted: {wanted}.")),
        counted(formula.clause_count(), "clause"),
        counted(formula.variables as u64, "variable"),
    );
    let root = search.add_node(None);
    search.tell(root, start);
    search.search(root)?;

    let Dpll { nodes, positions, steps, is_cut, .. } = search;
    Ok(Recording { table: Table::Formula(formula), moves, nodes, positions, steps, wanted, is_cut })
}

impl Dpll<'_> {
    /// Propagates, and then tries both values of a variable. A node of the tree is a decision with all that it forces.
    fn search(&mut self, node: NodeId) -> Flow {
        while self.has_room() {
            self.budget.check()?;
            match self.look() {
                Finding::Unit(clause, lit) => self.propagate(node, clause, lit),
                Finding::Free(var) => return self.decide(node, var),
                Finding::Conflict(clause) => {
                    self.tell_conflict(node, clause);
                    break;
                }
                Finding::Model => {
                    self.tell_model(node);
                    break;
                }
            }
        }
        Ok(())
    }

    fn look(&self) -> Finding {
        let mut first_unit = None;
        for (id, clause) in (0..).map(ClauseId::new).zip(self.formula.clauses.iter()) {
            let is_not_false = |lit: &&Lit| self.values[lit.var()] != Some(!lit.is_positive());
            match clause.iter().filter(is_not_false).at_most_one() {
                Ok(None) => return Finding::Conflict(id),
                Ok(Some(&lit)) if self.values[lit.var()].is_none() => {
                    first_unit.get_or_insert(Finding::Unit(id, lit));
                }
                Ok(Some(_)) | Err(_) => {}
            }
        }
        let free = || self.values.iter().position(Option::is_none).map(Var::new);
        first_unit.or_else(|| free().map(Finding::Free)).unwrap_or(Finding::Model)
    }

    fn propagate(&mut self, node: NodeId, clause: ClauseId, lit: Lit) {
        let (written, rule) = self.quote(clause);
        let sentence = format!(
            "Unit clause: {written} has one literal left, so {}. Its rule: {rule}.",
            self.statement(lit)
        );
        let marks = self.marks_of(clause);
        self.assign(node, lit, sentence).marks = marks;
    }

    fn decide(&mut self, node: NodeId, var: Var) -> Flow {
        let depth = self.trail.len();
        let position = self.position;
        let name = self.formula.name_of(var);
        for lit in [var.lit(), !var.lit()] {
            if !self.has_room() {
                break;
            }
            let (reason, outlook) = match lit.is_positive() {
                true => ("No clause forces anything, so decide", "Its other value is next."),
                false => ("Now decide", "Both its values have been tried."),
            };
            let child = self.add_node(Some(node));
            self.assign(child, lit, format!("{reason} that {}.", self.statement(lit)));
            self.search(child)?;
            if self.is_cut {
                break;
            }

            let followers = match self.trail.len() - depth - 1 {
                0 => String::new(),
                count => format!(", and the {} that it forced", counted(count as u64, "value")),
            };
            for var in self.trail.drain(depth..) {
                self.values[var] = None;
            }
            self.position = position;
            self.tell(node, format!("Undo the decision on {name}{followers}. {outlook}"));
        }
        Ok(())
    }

    fn tell_conflict(&mut self, node: NodeId, clause: ClauseId) {
        let (written, rule) = self.quote(clause);
        let sentence = format!("Conflict: every literal of {written} is false. Its rule: {rule}.");
        let marks = Marks { is_stuck: true, ..self.marks_of(clause) };
        self.nodes[node].node = Node::Dead;
        self.tell(node, sentence).marks = marks;
    }

    fn tell_model(&mut self, node: NodeId) {
        self.solutions += 1;
        self.nodes[node].node = Node::Solution;
        let sentence = format!(
            "Every variable has a value, and every clause holds. This is solution {}.",
            self.solutions
        );
        self.tell(node, sentence).is_solution = true;
    }

    /// Whether another step may be recorded. It is asked only when there is one.
    fn has_room(&mut self) -> bool {
        self.is_cut |= self.steps.len() >= MOST_STEPS;
        !self.is_cut
    }

    fn add_node(&mut self, parent: Option<NodeId>) -> NodeId {
        self.nodes.push(TreeNode { parent, node: Node::Branch(2) });
        NodeId::new(self.nodes.len() - 1)
    }

    /// Makes a literal true, in a step of its own.
    fn assign(&mut self, node: NodeId, lit: Lit, sentence: String) -> &mut Step {
        self.values[lit.var()] = Some(lit.is_positive());
        self.trail.push(lit.var());

        let id = MoveId::new(lit.var().index());
        let mut position = Position { earlier: Some(self.position), ..Position::default() };
        let list = if lit.is_positive() { &mut position.chosen } else { &mut position.ruled_out };
        list.push(id);
        self.position = PositionId::new(self.positions.len());
        self.positions.push(position);

        let step = self.tell(node, sentence);
        step.latest = Some(id);
        step
    }

    fn tell(&mut self, node: NodeId, sentence: String) -> &mut Step {
        let position = self.position;
        let marks = Marks::default();
        self.steps.push(Step { node, position, sentence, latest: None, is_solution: false, marks });
        self.steps.last_mut().expect("it was just added")
    }

    /// What a literal says, as in "b4 is false".
    fn statement(&self, lit: Lit) -> String {
        format!("{} is {}", self.formula.name_of(lit.var()), lit.is_positive())
    }

    /// A clause as it is written, and the meaning of its rule.
    fn quote(&self, clause: ClauseId) -> (String, &str) {
        let NamedFormula { clauses, rules, .. } = self.formula;
        let rule = rules.iter().find(|rule| rule.kept.contains(&clause.index()));
        let meaning = &rule.expect("every clause has a rule").meaning;
        (self.formula.written(&clauses[clause], MOST_QUOTED), meaning)
    }

    fn marks_of(&self, clause: ClauseId) -> Marks {
        let lits = self.formula.clauses[clause].iter();
        let moves = lits.filter_map(|lit| self.moves.get(lit.var().index()));
        let squares = moves.flat_map(|step| &step.squares).copied().unique().collect();
        Marks { clause: Some(clause), squares, ..Marks::default() }
    }
}
