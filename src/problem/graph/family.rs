//! A graph as the strategy and the general engines see it. It has no geometry: to each lowering of the
//! rules, an edge is a leap.

use std::rc::Rc;

use itertools::Itertools;

use super::Graph;
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
    },
    model::{
        Capabilities, Choice, ChoiceId, Divisible, Extent, Family, Goal, Lowering, Model, Pieces,
        Presolve, Properties, Size, Solution, Words,
    },
    problem::rules::{Arena, BasicRule, Moves, for_formula, for_matrix},
};

/// How the vertices of two armies are told apart in text.
pub(crate) const ARMIES: [&str; 2] = ["w:", "b:"];

impl Family for Graph {
    fn number_limit(&self) -> u64 {
        self.vertex_count().into()
    }

    fn kinds(&self) -> usize {
        1 + usize::from(self.rules.is_peaceable())
    }

    fn is_choice(&self, _: Choice) -> bool {
        true
    }

    fn extent(&self) -> Extent {
        let sites = self.vertex_count().into();
        let pairs = self.neighbours.entries().len() as f64;
        // Each edge is taken for a clique of two.
        (0..self.kinds()).map(|_| self.rules.extent(sites, pairs, pairs / 2.0, pairs)).sum()
    }

    fn judge(&self, solution: &Solution) -> Result<(), String> {
        let mut kind_on = vec![None; self.neighbours.len()];
        for &choice in solution.choices() {
            let name = || self.vertex_name(choice.index());
            if choice.index() >= kind_on.len() {
                return Err(format!("there is no vertex {}", name()));
            }
            if choice.kind() >= self.kinds() {
                return Err(format!(
                    "vertex {} holds a piece of kind {}, which there is not",
                    name(),
                    choice.kind()
                ));
            }
            if kind_on[choice.index()].replace(choice.kind()).is_some() {
                return Err(format!("vertex {} holds two pieces", name()));
            }
        }
        if self.rules.is_peaceable() && 2 * solution.size() != solution.choices().len() as u64 {
            return Err("the two armies differ in size".into());
        }

        for (vertex, neighbours) in self.neighbours.iter().enumerate() {
            let name = || self.vertex_name(vertex);
            let attackers = neighbours.iter().filter_map(|&neighbour| kind_on[neighbour]);
            let allowed = match kind_on[vertex] {
                Some(own_kind) if attackers.clone().any(|kind| kind != own_kind) => {
                    return Err(format!("vertex {} is attacked by the other army", name()));
                }
                Some(_) => self.rules.piece(),
                None => self.rules.empty(),
            };
            let found = attackers.count() as u64;
            if !allowed.contains(found) {
                return Err(format!(
                    "the number of attackers of vertex {} is {found}, not {allowed}",
                    name()
                ));
            }
        }
        Ok(())
    }

    fn build_model(&self, lowering: Lowering, budget: &Budget) -> Flow<Model<'_>> {
        let Extent { choices, pairs, .. } = self.extent();
        let bytes = (100.0 * choices + 60.0 * pairs) as u64;
        budget.require_memory("the constraints of the graph", bytes)?;

        let arena = self.arena();
        let edges = || self.neighbours.clone();
        let moves_of_kinds = || {
            vec![
                Moves {
                    directions: Vec::new(),
                    rays: Vec::new(),
                    leaps: edges(),
                    attackers: edges()
                };
                self.kinds()
            ]
        };
        match lowering {
            Lowering::Matrix => for_matrix::lower(&arena, moves_of_kinds(), budget),
            Lowering::Formula => for_formula::lower(&arena, moves_of_kinds(), budget),
            Lowering::Conflicts => Ok(arena.conflicts(edges())),
        }
    }

    fn wanted(&self) -> Pieces {
        self.pieces()
    }

    fn size_bounds(&self, _: &Budget) -> Flow<Size> {
        Ok(Size::at_most(self.number_limit() / self.kinds() as u64))
    }

    fn properties(&self) -> Properties {
        Properties {
            has_only_conflicts: self.rules.has_only_conflicts(),
            has_blocking: false,
            is_nonlinear: self.kinds() > 1 || !for_formula::is_linear(self.rules, false),
            suits_sat: self.rules.has_only_conflicts(),
            is_quick_to_search: false,
        }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { divisible: Some(self), presolve: Some(self), ..Capabilities::default() }
    }
}

impl Divisible for Graph {
    fn connect(&self, join: &mut dyn FnMut(Choice, Choice), budget: &Budget) -> Flow {
        budget.watch(self.edges()).for_each(|(a, b)| join(Choice(a.into()), Choice(b.into())));
        Ok(budget.check()?)
    }

    /// Each part is the subgraph that its vertices induce.
    fn split(&self, parts: &Lists<Choice>, budget: &Budget) -> Flow<Option<Vec<Box<dyn Family>>>> {
        let mut graphs: Vec<Box<dyn Family>> = Vec::new();
        for vertices in parts.iter() {
            budget.check()?;
            let renumbered = |old: &ChoiceId| {
                ChoiceId::new(vertices.partition_point(|vertex| vertex.index() < old.index()))
            };
            let neighbours_of =
                |vertex: &Choice| self.neighbours.get(vertex.index()).iter().map(renumbered);
            let neighbours = vertices.iter().map(neighbours_of).collect();
            graphs.push(Box::new(Self {
                names: Default::default(),
                neighbours,
                rules: self.rules,
                pieces: None,
            }));
        }
        Ok(Some(graphs))
    }
}

impl Presolve for Graph {
    fn quick_solution(&self, goal: Goal, _: &Budget) -> Flow<Option<Solution>> {
        let Some(rule) = self.rules.basic() else { return Ok(None) };
        Ok(Some(match (rule, goal) {
            (BasicRule::Dominating, Goal::Max) => {
                (0..self.neighbours.len()).map(Choice::new).collect()
            }
            (BasicRule::Nonattacking, Goal::Min) => Solution::default(),
            _ => self.maximal_independent_set(goal),
        }))
    }

    fn sizes_to_try(&self, sizes: Size) -> Size {
        self.rules.sizes_to_try(sizes, || 0)
    }
}

impl Words for Graph {
    fn describe(&self, wanted: Pieces) -> String {
        self.in_words(wanted)
    }

    fn name_of(&self, choice: Choice) -> String {
        let army = if self.rules.is_peaceable() { ARMIES[choice.kind()] } else { "" };
        format!("{army}{}", self.vertex_name(choice.index()))
    }

    fn line_of(&self, solution: &Solution) -> String {
        let ascending = solution.choices().iter().sorted_by_key(|choice| choice.index());
        ascending.map(|&choice| self.name_of(choice)).join(" ")
    }
}

impl Graph {
    /// A graph has only ordinary sites, and no further kinds or quota.
    pub(crate) fn arena(&self) -> Arena<'static> {
        Arena {
            rules: self.rules,
            has_blocking: false,
            sites: (0..self.neighbours.len()).map(Choice::new).collect(),
            placed: Vec::new(),
            exempt: Vec::new(),
            targets: Vec::new(),
            others: Vec::new(),
            quota: None,
            label: Rc::new(|vertex: Choice| (vertex.index() + 1).to_string()),
        }
    }

    /// Takes each vertex that is not yet attacked, in the order of degree that suits the `goal`. That leaves pieces
    /// that dominate and do not attack.
    fn maximal_independent_set(&self, goal: Goal) -> Solution {
        let by_degree = |&vertex: &usize| -goal.sign() * self.neighbours.get(vertex).len() as i64;
        let mut is_attacked = vec![false; self.neighbours.len()];
        let mut taken = Vec::new();
        for vertex in (0..self.neighbours.len()).sorted_by_key(by_degree) {
            if !is_attacked[vertex] {
                taken.push(Choice::new(vertex));
                for &neighbour in self.neighbours.get(vertex) {
                    is_attacked[neighbour] = true;
                }
            }
        }
        taken.into_iter().collect()
    }
}
