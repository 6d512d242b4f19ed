//! A board as constraints: one variable for each site, true where a piece stands.
//!
//! `encodings/README.md` explains the formulation beside worked examples.

use itertools::Itertools;

use super::{Formula, Inputs};
use crate::{
    bipartite::{Left, Matching, Right},
    budget::{Budget, Flow},
    case::{BoardCase, Size},
    cnf::{Constraints, Kind, Lit, Var},
    index::Lists,
    limits,
    problem::{Board, Problem, Square, Step},
};

pub(super) fn formula(case: BoardCase, budget: &Budget) -> Flow<Formula> {
    let BoardCase { problem, size, symmetry, refused } = case;
    let (board, rule) = (problem.board(), problem.rule());
    let attacks = Attacks::new(problem, budget)?;
    let mut constraints = Constraints::new(attacks.sites.len());
    let all = constraints.input_lits();

    let placed = board.placed().filter_map(|square| attacks.lit(square));
    constraints.add("a placed piece stays", Kind::AtLeastOne, placed.map(|lit| [lit]).collect());
    let empty = refused.iter().filter_map(|&square| attacks.lit(square)).map(|lit| [!lit]);
    constraints.add("a refused square stays empty", Kind::AtLeastOne, empty.collect());
    if rule.forbids_attacks() {
        for (&ride, lines) in problem.piece().rides().iter().zip(&attacks.lines) {
            let meaning = format!("at most one piece on each {}", line_name(ride));
            constraints.add(meaning, Kind::AtMostOne, lines.members.clone());
        }
        let pairs = all.clone().flat_map(|from| {
            attacks.leaps[from.var()]
                .iter()
                .filter(move |&&to| from < to)
                .map(move |&to| [!from, !to])
        });
        constraints.add("no two pieces a leap apart", Kind::AtLeastOne, pairs.collect());
    }
    if rule.needs_domination() {
        let lines = attacks.lines.iter().flat_map(|lines| lines.members.iter());
        let pairs = lines.map(|line| (line.len() as u64).pow(2)).sum();
        limits::ENTRIES.check("the formula", pairs)?;
        budget.require_memory("the formula", 8 * pairs)?;
        let dominators = all.clone().map(|site| budget.check().map(|()| attacks.dominators(site)));
        let meaning = "each square is occupied or attacked";
        constraints.add(meaning, Kind::AtLeastOne, dominators.try_collect()?);
    }
    // Implications round an orbit make all its variables equal.
    let images = attacks.sites.iter().filter_map(|&site| attacks.lit(symmetry.map(board, site)));
    let moved = all.clone().zip(images).filter(|(site, image)| site != image);
    let implications = moved.map(|(site, image)| [!site, image]).collect();
    constraints.add("the symmetry maps pieces to pieces", Kind::AtLeastOne, implications);

    let groups =
        if rule.forbids_attacks() { attacks.groups(budget)? } else { all.map(|it| [it]).collect() };
    let total = Kind::Total { least: size.least, most: size.most };
    let all_used =
        |lines: &&Direction| rule.forbids_attacks() && lines.members.len() as u64 == size.least;
    let full = problem.piece().rides().iter().zip(&attacks.lines).filter(|(_, it)| all_used(it));
    let full = full.collect_vec();
    for &(&ride, lines) in &full {
        constraints.add(
            format!("a piece on each {}", line_name(ride)),
            total,
            lines.members.clone(),
        );
    }
    if size != Size::ANY && (full.is_empty() || (groups.len() as u64) < size.least) {
        constraints.add("the number of pieces", total, groups.clone());
    }
    constraints.groups = groups;
    constraints.is_antichain = size.least == size.most;
    Ok(Formula { constraints, inputs: Inputs::Squares(attacks.sites) })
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

/// Who attacks whom, with sites named by their literals.
struct Attacks {
    sites: Vec<Square>,
    /// For each row, its squares' literals.
    lits: Lists<Option<Lit>>,
    lines: Vec<Direction>,
    /// For each site, those a leap away, sorted.
    leaps: Lists<Lit>,
}

/// The lines that one ride makes.
struct Direction {
    members: Lists<Lit>,
    /// For each site, its line.
    line_of: Vec<usize>,
}

impl Attacks {
    fn new(problem: &Problem, budget: &Budget) -> Flow<Self> {
        let (board, piece) = (problem.board(), problem.piece());
        limits::FORMULATED_AREA.check("the board of a formula", board.area())?;
        let steps = piece.rides().len() + 2 * piece.leaps().len();
        limits::ENTRIES.check("the formula", board.area() * steps as u64)?;
        budget.require_memory(
            "the formula",
            8 * board.area() + board.site_count() * (50 + 16 * steps as u64),
        )?;
        let mut unused = (0..).map(|number| Var::new(number).lit());
        let mut lits = Lists::default();
        for row in 0..board.rows() {
            let cells = (0..board.columns()).map(|column| board.cell(Square::new(row, column)));
            lits.push(cells.map(|cell| if cell.is_site() { unused.next() } else { None }));
        }
        let sites = board.sites().collect();
        let mut attacks = Self { sites, lits, lines: Vec::new(), leaps: Lists::default() };
        for &ride in piece.rides() {
            budget.check()?;
            attacks.lines.push(attacks.direction(board, ride));
        }
        let a_leap_away = |&from: &Square| {
            let landings = |&leap: &Step| [board.step(from, leap), board.step(from, -leap)];
            let others = piece.leaps().iter().flat_map(landings).flatten().filter(|&to| to != from);
            budget.check().map(|()| others.filter_map(|to| attacks.lit(to)).sorted().dedup())
        };
        attacks.leaps = attacks.sites.iter().map(a_leap_away).try_collect()?;
        Ok(attacks)
    }

    fn lit(&self, square: Square) -> Option<Lit> {
        self.lits.get(square.row as usize)[square.column as usize]
    }

    /// Links each site to the next one that `ride` reaches, and reads the lines off those chains.
    fn direction(&self, board: &Board, ride: Step) -> Direction {
        let successor = |&from: &Square| board.ride(from, ride).find_map(|to| self.lit(to));
        let next = self.sites.iter().map(successor).collect_vec();
        let mut is_head = vec![true; next.len()];
        next.iter().flatten().for_each(|follower| is_head[follower.var()] = false);

        let mut members = Lists::default();
        let mut line_of = vec![None; next.len()];
        // A site that no chain from a head reaches is on a loop, which may start anywhere.
        for start in is_head.iter().positions(|&is_head| is_head).chain(0..next.len()) {
            let (mut line, mut site) = (Vec::new(), Some(Var::new(start).lit()));
            while let Some(lit) = site.filter(|lit| line_of[lit.var()].is_none()) {
                line_of[lit.var()] = Some(members.len());
                line.push(lit);
                site = next[lit.var()];
            }
            if !line.is_empty() {
                members.push(line);
            }
        }
        Direction { members, line_of: line_of.into_iter().flatten().collect() }
    }

    /// The site itself and those that attack it.
    fn dominators(&self, site: Lit) -> impl Iterator<Item = Lit> {
        let riders =
            self.lines.iter().flat_map(|lines| lines.members.get(lines.line_of[site.var()]));
        riders.chain(&self.leaps[site.var()]).copied().chain([site]).sorted().dedup()
    }

    /// A partition of the sites into as few groups of mutual attackers as is easy to find.
    fn groups(&self, budget: &Budget) -> Flow<Lists<Lit>> {
        let mut partitions = self.lines.iter().map(|lines| lines.members.clone()).collect_vec();
        if let [first, second] = &self.lines[..] {
            partitions.push(konig_groups(first, second, budget)?);
        }
        partitions.push(self.leap_groups());
        Ok(partitions.into_iter().min_by_key(Lists::len).expect("one was just pushed"))
    }

    fn leap_groups(&self) -> Lists<Lit> {
        let mut is_grouped = vec![false; self.sites.len()];
        let mut groups = Lists::default();
        for first in (0..self.sites.len()).map(Var::new) {
            if is_grouped[first] {
                continue;
            }
            let mut group = vec![first.lit()];
            for &other in &self.leaps[first] {
                let attacks_all =
                    group.iter().all(|member| self.leaps[member.var()].contains(&other));
                if attacks_all && !is_grouped[other.var()] {
                    group.push(other);
                }
            }
            group.iter().for_each(|member| is_grouped[member.var()] = true);
            groups.push(group);
        }
        groups
    }
}

/// Groups the sites by the fewest lines of two directions that cover them all. Whatever the
/// matching does, each site joins a line that it is on, so it cannot change an answer.
fn konig_groups(first: &Direction, second: &Direction, budget: &Budget) -> Flow<Lists<Lit>> {
    let crossing = |site: &Lit| Right::new(second.line_of[site.var()]);
    let graph: Lists<Right> = first.members.iter().map(|line| line.iter().map(crossing)).collect();
    let matching = Matching::maximum(&graph, second.members.len(), budget)?;
    let group = |site: Lit| match first.line_of[site.var()] {
        line if matching.covers_left(Left::new(line)) => line,
        _ => first.members.len() + second.line_of[site.var()],
    };
    let groups = Lists::grouped(first.members.len() + second.members.len(), || {
        first.members.entries().iter().map(|&site| (group(site), site))
    });
    Ok(groups.iter().filter(|group| !group.is_empty()).map(|group| group.iter().copied()).collect())
}
