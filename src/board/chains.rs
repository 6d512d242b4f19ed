//! The lowering for a formula. It finds its own lines, as chains of sites that one ride links, and
//! shares no code with `lines`. `encodings/README.md` explains the formulation.

use itertools::Itertools;

use super::{Board, Problem, Square, Step};
use crate::{
    budget::{Budget, Flow},
    index::Lists,
    limits,
    model::{Block, ChoiceId, Kind, Model, Size},
};

pub(super) fn lower<'a>(problem: &'a Problem, budget: &Budget) -> Flow<Model<'a>> {
    let Problem { piece, board, rule, pieces: _, unique: _, invariant: _ } = problem;
    let attacks = Attacks::new(problem, budget)?;
    let mut dominators = Lists::default();
    if rule.needs_domination() {
        let lines = attacks.lines.iter().flat_map(|lines| lines.members.iter());
        let pairs = lines.map(|line| (line.len() as u64).pow(2)).sum();
        limits::ENTRIES.check("the formula", pairs)?;
        budget.require_memory("the formula", 12 * pairs)?;
        for site in (0..attacks.sites.len()).map(ChoiceId::new) {
            budget.check()?;
            dominators.push(attacks.dominators(site));
        }
    }
    let some = || Kind::Between(Size::at_least(1));
    let placed = board.placed().map(|square| attacks.id(square)).collect();
    let mut blocks = vec![Block::new("a placed piece stays", some(), placed)];
    if rule.forbids_attacks() {
        for (&ride, lines) in piece.rides().iter().zip(attacks.lines) {
            let on_each = format!("piece on each {}", line_name(ride));
            let kind = Kind::Partition { when_full: format!("a {on_each}") };
            blocks.push(Block::new(format!("at most one {on_each}"), kind, lines.members));
        }
        blocks.push(Block::new("no two pieces a leap apart", Kind::Conflicts, attacks.leaps));
    }
    blocks.push(Block::new("each square is occupied or attacked", some(), dominators));
    Ok(Model::new(attacks.sites.iter().map(|&site| board.choice(site)).collect(), "pieces", blocks))
}

fn line_name(ride: Step) -> String {
    match (ride.down, ride.right) {
        (0, 1) => "row".into(),
        (1, 0) => "column".into(),
        (1, -1) => "rising diagonal".into(),
        (1, 1) => "falling diagonal".into(),
        (down, right) => format!("line of steps {down},{right}"),
    }
}

/// Who attacks whom.
struct Attacks {
    sites: Vec<Square>,
    /// For each row, its squares' choices.
    ids: Lists<Option<ChoiceId>>,
    lines: Vec<Direction>,
    /// For each site, those a leap away, sorted.
    leaps: Lists<ChoiceId>,
}

/// The lines that one ride makes.
struct Direction {
    members: Lists<ChoiceId>,
    /// For each site, its line.
    line_of: Vec<usize>,
}

impl Attacks {
    fn new(problem: &Problem, budget: &Budget) -> Flow<Self> {
        let (board, piece) = (problem.board(), problem.piece());
        board.require_searchable("the board of a formula")?;
        let steps = piece.rides().len() + 2 * piece.leaps().len();
        limits::ENTRIES.check("the formula", board.site_count() * steps as u64)?;
        budget.require_memory(
            "the formula",
            8 * board.area() + board.site_count() * (50 + 16 * steps as u64),
        )?;
        let mut unused = (0..).map(ChoiceId::new);
        let mut ids = Lists::default();
        for row in 0..board.rows() {
            let cells = (0..board.columns()).map(|column| board.cell(Square::new(row, column)));
            ids.push(cells.map(|cell| if cell.is_site() { unused.next() } else { None }));
        }
        let sites = board.sites().collect();
        let mut attacks = Self { sites, ids, lines: Vec::new(), leaps: Lists::default() };
        for &ride in piece.rides() {
            budget.check()?;
            attacks.lines.push(attacks.direction(board, ride));
        }
        let a_leap_away = |&from: &Square| {
            let landings = |&leap: &Step| [board.step(from, leap), board.step(from, -leap)];
            let others = piece.leaps().iter().flat_map(landings).flatten().filter(|&to| to != from);
            budget.check().map(|()| others.filter_map(|to| attacks.id(to)).sorted().dedup())
        };
        attacks.leaps = attacks.sites.iter().map(a_leap_away).try_collect()?;
        Ok(attacks)
    }

    fn id(&self, square: Square) -> Option<ChoiceId> {
        self.ids.get(square.row as usize)[square.column as usize]
    }

    /// Links each site to the next one that `ride` reaches, and reads the lines off those chains.
    fn direction(&self, board: &Board, ride: Step) -> Direction {
        let successor = |&from: &Square| board.ride(from, ride).find_map(|to| self.id(to));
        let next = self.sites.iter().map(successor).collect_vec();
        let mut is_head = vec![true; next.len()];
        next.iter().flatten().for_each(|follower| is_head[*follower] = false);

        let mut members = Lists::default();
        let mut line_of = vec![None; next.len()];
        // A site that no chain from a head reaches is on a loop, which may start anywhere.
        for start in is_head.iter().positions(|&is_head| is_head).chain(0..next.len()) {
            let (mut line, mut site) = (Vec::new(), Some(ChoiceId::new(start)));
            while let Some(id) = site.filter(|&id| line_of[id].is_none()) {
                line_of[id] = Some(members.len());
                line.push(id);
                site = next[id];
            }
            if !line.is_empty() {
                members.push(line);
            }
        }
        Direction { members, line_of: line_of.into_iter().flatten().collect() }
    }

    /// The site itself and those that attack it.
    fn dominators(&self, site: ChoiceId) -> impl Iterator<Item = ChoiceId> {
        let riders = self.lines.iter().flat_map(|lines| lines.members.get(lines.line_of[site]));
        riders.chain(&self.leaps[site]).copied().chain([site]).sorted().dedup()
    }
}
