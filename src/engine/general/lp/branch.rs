//! The nodes of a branch and bound on the linear relaxation.
//!
//! A node fixes some variables. Its bound may prune it, or fix the variables whose reduced costs are too
//! high. Otherwise it branches by its `pseudo_costs`. Where one optimum is enough, the child
//! that leaves a variable leaves its whole orbit (Ostrowski, Linderoth, Rossi and Smriglio, "Orbital branching", 2011).

use std::{borrow::Cow, mem};

use itertools::Itertools;

use super::{
    bound::{Bound, whole_cost},
    cuts::{Cutter, Tightened},
    pseudo_costs::{Branch, PseudoCosts},
    rounds::{Branching, Crew, Hand, Open, Purpose, Tree},
    symmetry::Permutation,
};
use crate::{
    base::budget::Flow,
    engine::{
        general::{
            linear_program::{Fixed, LinearProgram, RowId, Subprogram, Var},
            relaxation::{Point, UNIT},
        },
        search::tickets::Worker,
        tuning::{self, NODE_EFFORT, ROOT_EFFORT},
    },
    model::Goal,
};

/// However well cuts do, the tree goes on once they have had this multiple of its work.
const CUTTING_PATIENCE: f64 = 6.0;
/// They are sought again each time that the tree's work has grown by this factor. While less than `FRACTION_TO_RESTART` of
/// the tree is finished, they get half as much work in any case, and the tree starts again with them.
const GROWTH_TO_CUT_AGAIN: f64 = 3.0;
const FRACTION_TO_RESTART: f64 = 0.05;
/// A node drops a cut whose price is lower.
const LEAST_PRICE_OF_A_CUT: f32 = 0.02;

#[derive(Clone)]
pub(super) struct Node<'a> {
    fixed: Fixed,
    /// The rows that have not been propagated.
    pending: Vec<RowId>,
    point: Point,
    /// The symmetries that keep `fixed`, without the identity.
    group: Vec<&'a Permutation>,
    /// How the parent made this node, and the parent's bound in [`UNIT`]s.
    pub origin: Option<(Branch, i64)>,
}

pub(super) struct Linear<'a> {
    /// The rows of the problem, and the same with any cuts.
    plain: &'a LinearProgram,
    program: Cow<'a, LinearProgram>,
    goal: Goal,
    purpose: Purpose,
    group: &'a [Permutation],
    pseudo_costs: PseudoCosts,
    /// What makes the cuts, and the work on the tree when that last had a turn.
    cutter: Option<Cutter>,
    seconds_at_last_cut: f64,
}

impl<'a> Linear<'a> {
    /// Of the solutions that a `group` of symmetries takes to each other, the tree may have only one.
    pub fn tree(
        program: &'a LinearProgram,
        goal: Goal,
        purpose: Purpose,
        group: &'a [Permutation],
    ) -> Tree<Self> {
        let variables = program.variable_count();
        let linear = Self {
            plain: program,
            program: Cow::Borrowed(program),
            goal,
            purpose,
            group,
            pseudo_costs: PseudoCosts::new(variables),
            cutter: None,
            seconds_at_last_cut: 0.0,
        };
        let root = linear.root(Point::origin(program));
        Tree::new(linear, root, variables, goal, purpose)
    }

    fn root(&self, point: Point) -> Node<'a> {
        Node {
            fixed: vec![None; self.plain.variable_count()],
            pending: self.plain.row_ids().collect(),
            point,
            group: self.group.iter().collect(),
            origin: None,
        }
    }

    /// Bounds the `rest` of a node, with a warm start from the node's point, which it updates.
    fn relax(
        &self,
        open: &mut Open<Node>,
        rest: &Subprogram,
        cutoff: i64,
        worker: &mut Worker,
    ) -> Flow<Bound> {
        let mut point = open.node.point.within(rest);
        let effort = if open.depth == 0 { ROOT_EFFORT } else { NODE_EFFORT };
        let bound = Bound::seek(&rest.program, self.goal, cutoff, &mut point, effort, worker)?;
        open.node.point.update(rest, &point);
        Ok(bound)
    }

    fn fix_orbit(&self, node: &mut Node, variable: Var, value: bool) {
        for image in node.group.iter().map(|permutation| permutation[variable]).chain([variable]) {
            self.program.fix(&mut node.fixed, image, value, &mut node.pending);
        }
    }

    /// Gives the hand a node's two children, of which the one that takes the variable is visited first.
    fn branch(&self, open: Open<Node<'a>>, bound: i64, candidates: &[Var], hand: &mut Hand<Self>) {
        let Open { node, least, depth, fraction } = open;
        let depth = depth + 1;
        let undecided =
            candidates.iter().copied().filter(|&variable| node.fixed[variable].is_none());
        let Some(variable) = self.pseudo_costs.choose(undecided, &node.point.values) else {
            // Reduced costs have fixed every variable, so the node only needs another visit.
            return hand.stack.push(Open { node, least, depth, fraction });
        };

        let value = node.point.values[variable];
        let origin = |is_taken| Some((Branch { variable, value, is_taken }, bound));
        let mut taking = Node { origin: origin(true), ..node.clone() };
        taking.group.retain(|permutation| permutation[variable] == variable);
        self.fix_orbit(&mut taking, variable, true);
        let mut leaving = Node { origin: origin(false), ..node };
        self.fix_orbit(&mut leaving, variable, false);

        let of_taking = fraction * f64::from(value).clamp(0.05, 0.95);
        hand.stack.push(Open { node: leaving, least, depth, fraction: fraction - of_taking });
        hand.stack.push(Open { node: taking, least, depth, fraction: of_taking });
    }
}

impl<'a> Branching for Linear<'a> {
    type Node = Node<'a>;
    /// A branch, and how far it has raised the bound.
    type Lesson = (Branch, i64);

    fn visit(&self, mut open: Open<Node<'a>>, hand: &mut Hand<Self>, worker: &mut Worker) -> Flow {
        let program = &*self.program;
        worker.report_work(tuning::SECONDS_PER_RESTRICTED_ENTRY * program.entries() as f64)?;
        let pending = mem::take(&mut open.node.pending);
        if !program.propagate(&mut open.node.fixed, pending) {
            return Ok(());
        }
        let is_taken = |&variable: &Var| open.node.fixed[variable] == Some(true);
        let mut taken = program.variables().filter(is_taken).collect_vec();
        let fixed_cost = self.goal.sign() * taken.len() as i64;
        // A cut that has lost its price is of no more use below this node.
        let is_priced = |row: RowId| open.node.point.prices[row].abs() > LEAST_PRICE_OF_A_CUT;
        let is_wanted = |row: RowId| row.index() < self.plain.rows.len() || is_priced(row);
        let rest = program.rest_among(&open.node.fixed, is_wanted);

        let bound = self.relax(&mut open, &rest, hand.cutoff - fixed_cost, worker)?;
        let node = &mut open.node;
        let mut least = fixed_cost * UNIT + bound.least;
        let slack = hand.cutoff * UNIT - least;
        if let Some((branch, of_parent)) = node.origin.take() {
            hand.lessons.push((branch, least - of_parent));
            least = least.max(of_parent);
        }
        if slack < 0 {
            return Ok(());
        }
        if rest.variables.is_empty() {
            hand.find(taken);
            return Ok(());
        }

        // Reduced-cost fixing: the other value would take the bound past the cutoff.
        for (&variable, &cost) in rest.variables.iter().zip(&bound.reduced_costs) {
            if cost.abs() > slack {
                self.fix_orbit(node, variable, cost < 0);
            }
        }

        // The values, rounded, may well be a solution.
        let rounds_up = |variable: Var| node.point.values[rest.variables[variable]] > 0.5;
        if self.purpose == Purpose::Best && rest.program.is_kept_by(rounds_up) {
            let rounded_up = rest.program.variables().filter(|&variable| rounds_up(variable));
            taken.extend(rounded_up.map(|variable| rest.variables[variable]));
            hand.find(taken);
        }

        open.least = open.least.max(whole_cost(least));
        self.branch(open, least, &rest.variables, hand);
        Ok(())
    }

    fn learn(&mut self, (branch, gain): Self::Lesson) {
        self.pseudo_costs.learn(branch, gain);
    }

    fn bytes_per_node(&self) -> u64 {
        (200 + 5 * self.program.variable_count() + 4 * self.program.rows.len()) as u64
    }
}

impl Tree<Linear<'_>> {
    /// Whether to seek cutting planes: once the search has taken long enough to be worth them, and again each time that
    /// it has grown much longer, unless it is nearly done.
    pub fn is_due_for_cuts(&self, crew: &Crew) -> bool {
        let Linear { plain, seconds_at_last_cut, .. } = self.branching;
        let first = crew.settings.thresholds.seconds_per_entry_to_cut * plain.entries() as f64;
        self.seconds > first.max(GROWTH_TO_CUT_AGAIN * seconds_at_last_cut)
            && self.seconds_left() > 2.0 * first
    }

    pub fn cut_if_due(&mut self, cutoff: i64, crew: &Crew, worker: &mut Worker) -> Flow {
        if self.open.is_empty() || !self.is_due_for_cuts(crew) {
            return Ok(());
        }
        let left = self.seconds_left();
        let Linear { plain, goal, cutter, seconds_at_last_cut, .. } = &mut self.branching;
        *seconds_at_last_cut = self.seconds;
        let cutter = match cutter {
            Some(cutter) => cutter,
            None => cutter.insert(Cutter::new(plain, *goal, cutoff, Point::origin(plain), worker)?),
        };

        let before = cutter.best.least;
        let is_early = self.finished < FRACTION_TO_RESTART;
        // A little more would finish the tree at once.
        let is_near = cutoff * UNIT - before < UNIT / 3;
        let least = match cutter.are_worthwhile(cutoff) {
            true if is_near => (2.0 * self.seconds).min(left / 2.0),
            true if is_early => self.seconds / 2.0,
            _ => 0.0,
        };
        cutter.run(cutoff, least..CUTTING_PATIENCE * self.seconds, crew.budget, worker)?;
        if cutter.best.least > before && cutter.are_worthwhile(cutoff) {
            let best = cutter.best.clone();
            self.go_on_with(best, is_early);
        }
        Ok(())
    }

    /// Cuts hold for every solution, so the search can go on from where it is. But if it `is_early` it chooses its first
    /// branches afresh, unless that would list solutions twice.
    fn go_on_with(&mut self, Tightened { program, point, least, .. }: Tightened, is_early: bool) {
        if is_early && self.branching.purpose == Purpose::Best {
            let least = self.least_cost().expect("the tree is not finished");
            let node = self.branching.root(point.clone());
            self.open = vec![Open { node, least, depth: 1, fraction: 1.0 }];
            self.finished = 0.0;
        }
        for open in &mut self.open {
            open.least = open.least.max(whole_cost(least));
            open.node.pending.retain(|row| row.index() < self.branching.plain.rows.len());
            open.node.point.prices.clone_from(&point.prices);
        }
        self.branching.program = Cow::Owned(program);
    }
}
