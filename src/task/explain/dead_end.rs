//! Why the backtracker gives up on a partial placement.
//!
//! The engine keeps no reasons, so each is worked out from the rules, the chosen pieces and the moves that it says are
//! available. That makes the reason one that a reader can see on the board.

use itertools::Itertools;

use super::{items::zone_name, listed, recording::MoveId, stage::Stage, trace::Visit};
use crate::{
    base::named::counted,
    model::{Choice, Size},
    problem::rules::Arena,
};

pub(super) struct Reason {
    pub why: String,
    /// The sites or targets that the reason is about.
    pub sites: Vec<Choice>,
}

/// A node of the search at which the backtracker gave up.
pub(super) struct DeadEnd<'a> {
    pub stage: &'a Stage<'a>,
    pub arena: &'a Arena<'a>,
    pub visit: &'a Visit,
}

/// A square whose number of attackers cannot become one that the rule allows.
struct WrongSquare {
    square: Choice,
    attackers: u64,
    allowed: Size,
}

impl DeadEnd<'_> {
    /// The first reason that applies. `next` is the line whose turn it is, and `name` is its name.
    pub fn reason(&self, next: &[Choice], name: &str) -> Reason {
        let too_few_lines = || {
            let why =
                "a line holds only one piece, and fewer lines are left than pieces are wanted";
            Reason { why: why.into(), sites: Vec::new() }
        };
        self.wrong_attackers()
            .or_else(|| self.wrong_quota())
            .or_else(|| self.blocked_line(next, name))
            .or_else(|| self.wrong_number())
            .unwrap_or_else(too_few_lines)
    }

    fn pieces<'m>(&'m self, moves: &'m [MoveId]) -> impl Iterator<Item = Choice> + 'm {
        moves.iter().filter_map(|&id| self.stage.moves[id].choice)
    }

    /// The sites of the `moves`, in ascending order and without repeats.
    fn sites_of(&self, moves: &[MoveId]) -> Vec<Choice> {
        self.pieces(moves).map(|piece| piece.of_kind(0)).sorted().dedup().collect()
    }

    /// How many of these `sites` have one of the `moves`.
    fn count_on(&self, moves: &[MoveId], sites: &[Choice]) -> u64 {
        self.sites_of(moves).iter().filter(|site| sites.contains(site)).count() as u64
    }

    /// For each square, by its number, from how many sites the `moves` attack it.
    fn attackers(&self, moves: &[MoveId]) -> Vec<u64> {
        let mut attackers = vec![0; self.stage.instance.family().number_limit() as usize];
        let moves = moves.iter().map(|&id| &self.stage.moves[id]);
        for on_one_site in moves.into_group_map_by(|step| step.choice.map(Choice::index)).values() {
            for square in on_one_site.iter().map(|step| &step.attacks).kmerge().dedup() {
                attackers[square.index()] += 1;
            }
        }
        attackers
    }

    /// The squares whose number of attackers no available moves can make right.
    fn wrong_squares(&self) -> Vec<WrongSquare> {
        let Arena { rules, sites, exempt, targets, .. } = self.arena;
        let by_chosen = self.attackers(&self.visit.chosen);
        let by_available = self.attackers(&self.visit.available);
        let taken = self.sites_of(&self.visit.chosen);
        let open = self.sites_of(&self.visit.available);
        let exempt = exempt.iter().map(|&site| sites[site]).collect_vec();

        let if_wrong = |&square: &Choice| {
            let attackers = by_chosen[square.index()];
            let reach = Size { least: attackers, most: attackers + by_available[square.index()] };
            let allowed = if taken.binary_search(&square).is_ok() {
                rules.piece()
            } else if exempt.binary_search(&square).is_ok() {
                Size::ANY
            } else {
                rules.empty()
            };
            let is_hopeless = |allowed: Size| reach.within(allowed).is_empty();
            let may_be_filled = open.binary_search(&square).is_ok() && !is_hopeless(rules.piece());
            let is_wrong = is_hopeless(allowed) && !may_be_filled;
            is_wrong.then_some(WrongSquare { square, attackers, allowed })
        };
        sites.iter().chain(targets).filter_map(if_wrong).collect()
    }

    fn wrong_attackers(&self) -> Option<Reason> {
        let wrong = self.wrong_squares();
        let &WrongSquare { square, attackers, allowed } = wrong.first()?;
        let name = self.stage.site_name(square);
        let has = counted(attackers, "attacker");
        let no_help = if self.visit.available.is_empty() {
            "no more pieces can go down"
        } else {
            "no piece that can still go down would be enough"
        };

        Some(if attackers > allowed.most {
            let why = format!("{name} has {has}, and may have only {}", allowed.most);
            Reason { why, sites: vec![square] }
        } else if allowed.least > 1 {
            let why = format!("{name} has {has} and needs {}, but {no_help}", allowed.least);
            Reason { why, sites: vec![square] }
        } else {
            let undominated = wrong.iter().filter(|wrong| wrong.attackers == 0);
            let sites = undominated.map(|wrong| wrong.square).collect_vec();
            let names = listed(sites.iter().map(|&site| self.stage.site_name(site)), "or");
            Reason { why: format!("nothing dominates {names}, and {no_help}"), sites }
        })
    }

    /// A row, a column or a region that has more than its quota, or cannot reach it.
    fn wrong_quota(&self) -> Option<Reason> {
        let quota = self.arena.quota.as_ref()?;
        let problem = self.stage.instance.as_board_problem()?;
        let mut zones = quota.zones.iter().flat_map(|(_, letter, zones)| {
            (0..).zip(zones.iter()).map(|(number, sites)| (*letter, number, sites))
        });
        zones.find_map(|(letter, number, sites)| {
            let sites = sites.iter().map(|&site| self.arena.sites[site]).collect_vec();
            let has = self.count_on(&self.visit.chosen, &sites);
            let open = self.count_on(&self.visit.available, &sites);
            if (has..=has + open).contains(&quota.pieces) {
                return None;
            }

            let name = zone_name(problem, letter, number);
            let mut why =
                format!("{name} has {} and needs {}", counted(has, "piece"), quota.pieces);
            if has <= quota.pieces {
                why += &format!(", with {} available", counted(open, "square"));
            }
            Some(Reason { why, sites })
        })
    }

    /// The line whose turn it is, if no piece can go on it.
    fn blocked_line(&self, line: &[Choice], name: &str) -> Option<Reason> {
        if line.is_empty() || self.count_on(&self.visit.available, line) > 0 {
            return None;
        }
        let extent = if line.len() > 1 { " on every square" } else { "" };
        let why =
            format!("{name} must have a piece if enough are to fit, but it is attacked{extent}");
        Some(Reason { why, sites: line.to_vec() })
    }

    /// A kind that has too many pieces, or too few places left.
    fn wrong_number(&self) -> Option<Reason> {
        let is_peaceable = self.arena.rules.is_peaceable();
        let of_kind = |moves, kind| self.pieces(moves).filter(move |piece| piece.kind() == kind);
        let number = |kind| of_kind(&self.visit.chosen, kind).count() as u64;

        let mut sizes = vec![self.stage.size; if is_peaceable { 2 } else { 1 }];
        sizes.extend(self.arena.others.iter().map(|&count| Size::exactly(count)));
        for (kind, size) in sizes.into_iter().enumerate() {
            let noun = self.noun_for(kind);
            if number(kind) > size.most {
                let has = counted(number(kind), &noun);
                let why = format!("the placement has {has}, and may have only {}", size.most);
                return Some(Reason { why, sites: Vec::new() });
            }

            // Peaceable armies are of one size, so each must catch up with the larger.
            let least =
                if is_peaceable { size.least.max(number(0)).max(number(1)) } else { size.least };
            let needed = least.saturating_sub(number(kind));
            let available = of_kind(&self.visit.available, kind);
            let sites = available.map(|piece| piece.of_kind(0)).collect_vec();
            if needed > sites.len() as u64 {
                let more = counted(needed, &format!("more {noun}"));
                let places = counted(sites.len() as u64, "place");
                let why = format!("the placement needs {more}, and has {places} available");
                return Some(Reason { why, sites });
            }
        }
        None
    }

    /// What a sentence calls a piece of one kind.
    fn noun_for(&self, kind: usize) -> String {
        if self.arena.rules.is_peaceable() {
            return ["white piece", "black piece"][kind].into();
        }
        match self.stage.instance.as_board_problem().map(|problem| problem.symbols()) {
            Some(symbols) if symbols.len() > 1 => format!("{} piece", symbols[kind]),
            _ => "piece".into(),
        }
    }
}
