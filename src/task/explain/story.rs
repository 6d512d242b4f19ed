//! A recorded search in sentences, each with what it points at on the board and in the matrix.

use itertools::Itertools;

use super::{
    dead_end::{DeadEnd, Reason},
    listed,
    recording::{
        self, Marks, MoveId, NodeId, Position, PositionId, Recording, Step, Table, TreeNode,
    },
    squares_of,
    stage::Stage,
    trace::{Trace, Visit},
};
use crate::{
    base::{
        budget::{Budget, Flow},
        named::counted,
    },
    engine::{
        Branching, Engine, Settings,
        search::tree::{Glimpse, Node},
    },
    model::{Case, Choice},
    problem::{
        board::Square,
        cover::{Bounds, ItemId},
        instance::Instance,
    },
};

/// How the search goes on from a node.
struct Outlook {
    sentence: String,
    marks: Marks,
}

/// The way from a node to its child and back: the move, if there is one, and a sentence for each direction.
struct Edge {
    made: Option<MoveId>,
    down: String,
    up: String,
}

/// Records the search of an `engine`, which is `dlx` or `backtrack`.
pub(crate) fn record(
    instance: Instance,
    case: Case,
    engine: Engine,
    settings: &Settings,
    budget: &Budget,
) -> Flow<Recording> {
    let trace = Trace::record(Stage::of(instance, case, budget)?, case, engine, settings, budget)?;
    let positions = trace.visits.iter().map(|visit| position(&trace, visit)).collect();
    let mut teller = Teller { trace: &trace, told: 0, solutions: 0, positions, steps: Vec::new() };
    teller.tell_subtree(start(&trace.stage), None);
    let Teller { positions, steps, .. } = teller;

    let Trace { stage: Stage { matrix, moves, size, .. }, visits, is_cut, .. } = trace;
    Ok(Recording {
        table: Table::Matrix(Box::new(matrix)),
        moves,
        nodes: visits.iter().map(|&Visit { parent, node, .. }| TreeNode { parent, node }).collect(),
        positions,
        steps,
        wanted: recording::wanted(instance, size),
        is_cut,
    })
}

/// What a visit changes in the position of its parent. A visit's position has the visit's number.
fn position(trace: &Trace, visit: &Visit) -> Position {
    let every_move;
    let (were_chosen, were_available) = match visit.parent.map(|parent| &trace.visits[parent]) {
        Some(parent) => (&parent.chosen[..], &parent.available[..]),
        None => {
            every_move = (0..trace.stage.moves.len()).map(MoveId::new).collect_vec();
            (&[][..], &every_move[..])
        }
    };
    let without = |all: &[MoveId], some: &[MoveId]| {
        all.iter().copied().filter(|id| some.binary_search(id).is_err()).collect_vec()
    };
    Position {
        earlier: visit.parent.map(|parent| PositionId::new(parent.index())),
        chosen: without(&visit.chosen, were_chosen),
        available: without(&visit.available, were_available),
        ruled_out: without(&without(were_available, &visit.available), &visit.chosen),
    }
}

/// Walks down to each visit of a trace, and back up before the next branch.
struct Teller<'a> {
    trace: &'a Trace<'a>,
    /// How many visits have been told of.
    told: usize,
    solutions: u64,
    /// Those of the visits, and then those of the steps back.
    positions: Vec<Position>,
    steps: Vec<Step>,
}

impl Teller<'_> {
    /// Tells of the next visit and all below it. The sentence `down` and the move `latest` lead there.
    fn tell_subtree(&mut self, down: String, latest: Option<MoveId>) {
        let trace = self.trace;
        let node = NodeId::new(self.told);
        let mut position = PositionId::new(self.told);
        let visit = &trace.visits[node];
        self.told += 1;

        let is_solution = visit.node == Node::Solution;
        self.solutions += u64::from(is_solution);
        let Outlook { sentence, mut marks } = if is_solution {
            let sentence = format!("This is solution {}.", self.solutions);
            Outlook { sentence, marks: Marks::default() }
        } else {
            outlook(trace, visit)
        };
        let sentence = format!("{down} {sentence}");
        self.steps.push(Step {
            node,
            position,
            sentence,
            latest,
            is_solution,
            marks: marks.clone(),
        });

        let Node::Branch(children) = visit.node else { return };
        for tried in 1..=children {
            let Some(child) = trace.visits.get(self.told) else { return };
            let Edge { made, down, up } = edge(trace, visit, &marks, child, tried == 1);
            self.tell_subtree(down, made);
            if trace.is_cut && self.told == trace.visits.len() {
                return;
            }

            // What has been tried here is not tried again.
            let ruled_out = made.into_iter().collect();
            self.positions.push(Position {
                earlier: Some(position),
                ruled_out,
                ..Position::default()
            });
            position = PositionId::new(self.positions.len() - 1);
            marks.ways.retain(|&way| Some(way) != made);
            let (left, shown) = match children - tried {
                0 => ("no way".into(), Marks::default()),
                left => (counted(left.into(), "way"), marks.clone()),
            };
            let sentence = format!("{up} That leaves {left} forward for {}.", marks.subject);
            self.steps.push(Step {
                node,
                position,
                sentence,
                latest: made,
                is_solution,
                marks: shown,
            });
        }
    }
}

/// The sentences for the root.
fn start(stage: &Stage) -> String {
    let mut text = String::from("Start.");
    if let Some(wanted) = recording::wanted(stage.instance, stage.size) {
        text += &format!(" Wanted: {wanted}.");
    }
    if matches!(stage.instance, Instance::Board(_)) && stage.givens().next().is_some() {
        text += &format!(" Given: {}.", listed(stage.givens().map(|id| stage.name(id)), "and"));
    }
    text
}

/// How often some moves cover an item, colours aside.
fn times_covered(stage: &Stage, moves: &[MoveId], item: ItemId) -> u32 {
    moves.iter().filter(|&&id| stage.entries(id).contains(&item.into())).count() as u32
}

/// Tells of the way from a `parent`, which has the marks `from`, to a `child`.
fn edge(trace: &Trace, parent: &Visit, from: &Marks, child: &Visit, is_first_child: bool) -> Edge {
    let stage = &trace.stage;
    let subject = &from.subject;
    let Some(&id) = child.chosen.iter().find(|id| parent.chosen.binary_search(id).is_err()) else {
        let down = match parent.glimpse {
            Glimpse::Sites { .. } => format!("Leave {subject} empty."),
            _ => format!("Take no more for {subject}."),
        };
        return Edge { made: None, down, up: "Go back.".into() };
    };
    let name = stage.name(id);
    if trace.engine != Engine::Dlx {
        return Edge {
            made: Some(id),
            down: format!("Choose {name}."),
            up: format!("Take {name} back."),
        };
    }

    // An item is worth a word once it has all that it needs, or all that it may have.
    let cover = &stage.matrix.cover;
    let is_settled = |&item: &ItemId| {
        let Bounds { least, most } = cover.bounds_of(item);
        let has = times_covered(stage, &child.chosen, item);
        has == least || has == most
    };
    let uncoloured = stage.entries(id).iter().filter(|entry| entry.colour.is_none());
    let settled = uncoloured.map(|entry| entry.item).filter(is_settled);
    let items = listed(settled.map(|item| &stage.matrix.items[item].name), "and");
    let effect =
        |verb| if items.is_empty() { String::new() } else { format!(", which {verb} {items}") };

    let mut down = format!("Choose {name}{}.", effect("covers"));
    let colours = stage.entries(id).iter().filter_map(|entry| {
        Some(format!("{}:{}", stage.matrix.items[entry.item].name, cover.colours[entry.colour?]))
    });
    let colours = listed(colours, "and");
    if !colours.is_empty() {
        down += &format!(" Its colours: {colours}.");
    }
    let has_room = |item| times_covered(stage, &child.chosen, item) < cover.bounds_of(item).most;
    if !is_first_child && from.item.is_some_and(has_room) {
        down += &format!(" What was tried for {subject} before stays out.");
    }
    Edge { made: Some(id), down, up: format!("Take {name} back{}.", effect("uncovers")) }
}

impl Outlook {
    fn dead(why: &str, squares: Vec<Square>) -> Self {
        let marks = Marks { is_stuck: true, squares, ..Marks::default() };
        Self { sentence: format!("Dead end: {why}."), marks }
    }

    /// The same outlook, about an item of the matrix.
    fn at(mut self, stage: &Stage, item: Option<ItemId>) -> Self {
        if let Some(item) = item {
            self.marks.item = Some(item);
            self.marks.subject.clone_from(&stage.matrix.items[item].name);
        }
        self
    }

    /// For a node with this many `children`: the first of the `moves`, and `skip` if there is one child more than
    /// those. The sentence has the `opening` before its list of them.
    fn branching(
        stage: &Stage,
        opening: &str,
        mut marks: Marks,
        children: u32,
        skip: &str,
    ) -> Self {
        let may_skip = marks.ways.len() < children as usize;
        marks.ways.truncate(children as usize);
        let names = listed(marks.ways.iter().map(|&id| stage.name(id)), "or");
        let all = match may_skip {
            false => names,
            true if names.is_empty() => skip.into(),
            true => format!("{names}, or {skip}"),
        };
        let ways = counted(children.into(), "way");
        Self { sentence: format!("{opening} has {ways} forward: {all}."), marks }
    }
}

/// How the search goes on from a node that is no solution.
fn outlook(trace: &Trace, visit: &Visit) -> Outlook {
    let stage = &trace.stage;
    if visit.node == Node::Dead
        && let Some(problem) = stage.instance.as_board_problem()
        && let Some((a, b)) = problem.clash()
    {
        let name = |square| problem.board().name_of(square);
        let why = format!("the givens {} and {} attack each other", name(a), name(b));
        return Outlook::dead(&why, vec![a, b]);
    }
    if stage.size.is_empty() {
        return Outlook::dead("no number will do", Vec::new());
    }

    match &visit.glimpse {
        Glimpse::Links { best: Some(item), shortfall, .. } => {
            at_item(trace, visit, *item, shortfall.as_deref()).at(stage, Some(*item))
        }
        Glimpse::Sites { next, .. } => at_sites(stage, visit, next),
        _ => Outlook::dead("the board is full, but with too few tiles of some sort", Vec::new()),
    }
}

/// The outlook of a node that branches on an `item`, or is stuck at it. With a `shortfall`, every option that is left
/// for the item is in one of those other items.
fn at_item(trace: &Trace, visit: &Visit, item: ItemId, shortfall: Option<&[ItemId]>) -> Outlook {
    let stage = &trace.stage;
    let items = &stage.matrix.items;
    let subject = items[item].name.clone();
    let marked = items[item].squares.clone();
    let covers = |&id: &MoveId| stage.entries(id).iter().any(|entry| entry.item == item);
    let moves = visit.available.iter().copied().filter(covers).collect_vec();
    let bounds = stage.matrix.cover.bounds_of(item);
    let has = times_covered(stage, &visit.chosen, item);
    let needs = bounds.least.saturating_sub(has);

    let Node::Branch(children) = visit.node else {
        let short = format!("{subject} has {has} and needs {}", bounds.least);
        return match shortfall.filter(|_| moves.len() >= needs as usize) {
            Some(usable) => {
                let names = listed(usable.iter().map(|&other| &items[other].name), "or");
                let why = format!(
                    "{short}, but every option left is in {names}, and each of those takes only one"
                );
                let squares = usable.iter().flat_map(|&other| items[other].squares.clone());
                Outlook::dead(&why, squares.unique().collect())
            }
            None if bounds.least == 1 => {
                Outlook::dead(&format!("no option is left for {subject}"), marked)
            }
            None => {
                let options = counted(moves.len() as u64, "option");
                Outlook::dead(&format!("{short}, with {options} left"), marked)
            }
        };
    };

    let is_forced = needs == 0 && moves.len() == children as usize;
    let choice = match (trace.engine, trace.branching) {
        (Engine::Dlx, _) if is_forced => {
            format!("Branch on {subject}, which cannot be spared if enough are to fit")
        }
        (Engine::Dlx, Branching::Fewest) => {
            format!("Branch on {subject}, the item with the fewest ways")
        }
        (Engine::Dlx, Branching::First) => format!("Branch on {subject}, the first open item"),
        _ => format!("Next is {subject}"),
    };
    let need = match needs {
        0 if !is_forced && has == 0 => " may stay empty, and".into(),
        0 if !is_forced => " needs no more, and".into(),
        _ if bounds.least <= 1 => String::new(),
        1 => " needs 1 more, and".into(),
        _ => format!(" needs {needs} of its {} options, taken in their order, and so", moves.len()),
    };
    let marks = Marks { squares: marked, ways: moves, ..Marks::default() };
    Outlook::branching(stage, &format!("{choice}. It{need}"), marks, children, "take no more")
}

/// The outlook of a node of the backtracker, which decides the sites `next`.
fn at_sites(stage: &Stage, visit: &Visit, next: &[Choice]) -> Outlook {
    let Stage { matrix, arena, .. } = stage;
    let squares = |sites: &[Choice]| {
        sites.iter().flat_map(|&site| squares_of(stage.instance, site)).collect_vec()
    };
    let marked = squares(next);
    // A line is called by the name of the item that has its squares.
    let item =
        matrix.cover.items().find(|&item| next.len() > 1 && matrix.items[item].squares == marked);
    let subject = match item {
        Some(item) => matrix.items[item].name.clone(),
        None => listed(next.iter().map(|&site| stage.site_name(site)), "and"),
    };

    let Node::Branch(children) = visit.node else {
        let arena = arena.as_ref().expect("only pieces have sites");
        let Reason { why, sites } = DeadEnd { stage, arena, visit }.reason(next, &subject);
        return Outlook::dead(&why, squares(&sites)).at(stage, item.filter(|_| sites == next));
    };

    let is_next =
        |&id: &MoveId| stage.moves[id].choice.is_some_and(|piece| next.contains(&piece.of_kind(0)));
    let moves = visit.available.iter().copied().filter(is_next).collect_vec();
    let why = if moves.is_empty() { " is attacked, and so" } else { "" };
    let opening = format!("Next is {subject}. It{why}");
    let marks = Marks { subject, item, squares: marked, ways: moves, ..Marks::default() };
    Outlook::branching(stage, &opening, marks, children, "leave it empty")
}
