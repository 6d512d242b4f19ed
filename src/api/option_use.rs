//! Which options a request can use. One that would change its answer is refused, and one that changes nothing gets a note.

use super::{Explain, Options, Request};
use crate::{
    base::{
        error::{Error, Result},
        message::{Setting, message},
    },
    encode::{
        CardinalityOrder,
        cnf::{Amo, Cardinality},
    },
    engine::Engine,
    format::note::Note,
    model::{Goal, Question},
    problem::instance::Instance,
    task::{export::Export, program},
};

pub(super) const NO_SAT: &str = "the sat engine does not run";
pub(super) const NO_DLX: &str = "the dlx engine does not run";

/// What a request makes use of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Uses {
    /// It searches, so the engine matters.
    pub search: bool,
    /// It builds a formula, so the encodings matter.
    pub formula: bool,
    pub symmetry_breaking: bool,
    pub sat_solver: bool,
    pub branching: bool,
    /// It draws or shuffles something, or may run a local search.
    pub seed: bool,
}

impl Uses {
    /// What searches by these engines use.
    pub fn of(engines: &[Engine]) -> Self {
        let may_run = |engine| engines.contains(&engine) || engines.contains(&Engine::Auto);
        let formula = may_run(Engine::Sat);
        let seed = [Engine::Lp, Engine::Repair, Engine::Armies].into_iter().any(may_run);
        let branching = may_run(Engine::Dlx);
        Self {
            search: true,
            formula,
            symmetry_breaking: formula,
            sat_solver: formula,
            branching,
            seed,
        }
    }
}

impl Options {
    /// What a single search uses.
    pub(crate) fn uses(&self) -> Uses {
        Uses::of(&[self.chosen_engine()])
    }

    /// A note on each option that was given, but is for something that is not used.
    pub(crate) fn unused(&self, uses: Uses) -> Vec<Note> {
        let no_formula = || {
            let see = uses.search.then(|| message!["; see ", Setting::Engine.set_to(Engine::Sat)]);
            message!["no formula is built with it", see.unwrap_or_default()]
        };
        let shuffles = uses.formula && self.cardinality_order == CardinalityOrder::Random;
        let encodings = [
            (Setting::Amo, self.amo != Amo::Auto),
            (Setting::Cardinality, self.cardinality != Cardinality::Auto),
            (Setting::CardinalityOrder, self.cardinality_order != CardinalityOrder::Auto),
        ];

        let mut notes = Vec::new();
        if !uses.search {
            let engine = [(Setting::Engine, self.engine != Engine::Auto)];
            notes.extend(Note::no_effect(engine, "nothing is searched for"));
        }
        if !uses.formula {
            notes.extend(Note::no_effect(encodings, no_formula()));
        }
        if !uses.symmetry_breaking {
            notes.extend(Note::no_effect(
                [(Setting::BreakSymmetry, self.break_symmetry)],
                no_formula(),
            ));
        }
        if !uses.sat_solver {
            notes
                .extend(Note::no_effect([(Setting::SatSolver, self.sat_solver.is_some())], NO_SAT));
        }
        if !uses.branching {
            notes.extend(Note::no_effect([(Setting::Branching, self.branching.is_some())], NO_DLX));
        }
        if !uses.seed && !shuffles {
            notes.extend(self.unused_seed());
        }
        notes
    }

    /// For a request that draws nothing.
    pub(super) fn unused_seed(&self) -> Option<Note> {
        Note::no_effect([(Setting::Seed, self.seed.is_some())], "nothing is drawn at random")
    }

    /// For work that needs every solution.
    pub(crate) fn require_no_symmetry_breaking(&self) -> Result<()> {
        if self.break_symmetry { Err(cannot_break_symmetry()) } else { Ok(()) }
    }
}

fn cannot_break_symmetry() -> Error {
    Error::Usage(message![
        Setting::BreakSymmetry,
        " keeps one solution of each class, so it is for one solution, an optimum, or a count or a list with ",
        Setting::Unique,
        " that is not cut into a job"
    ])
}

/// Refuses options under which the answer would be to another question.
pub(super) fn require_fitting_options(
    options: &Options,
    request: &Request,
    instance: Instance,
) -> Result<()> {
    let question = request.question();
    let mut breaks_symmetry = options.break_symmetry;
    match request {
        Request::Verify(verify) => {
            require_answerable(question, verify.model_counter.is_some(), verify.program.is_some())?;
        }
        Request::Compare(compare) => {
            let lineup = &compare.lineup;
            require_answerable(
                question,
                !lineup.model_counters.is_empty(),
                !lineup.programs.is_empty(),
            )?;
            breaks_symmetry |= lineup.break_symmetry.contains(&true);
        }
        _ => {}
    }

    let is_up_to_symmetry = instance.symmetry().is_up_to_symmetry();
    let needs_every_solution = match request {
        Request::Count | Request::CountBySize | Request::Verify(_) | Request::Compare(_) => {
            question.counts() && !is_up_to_symmetry
        }
        Request::CountBySymmetry | Request::Frequencies => true,
        &Request::Solve { limit, random } => {
            (random || limit.is_none_or(|limit| limit.get() > 1)) && !is_up_to_symmetry
        }
        Request::Max
        | Request::Min
        | Request::Check(_)
        | Request::Export(..)
        | Request::Encode
        | Request::Explain(_) => false,
    };
    if breaks_symmetry && needs_every_solution { Err(cannot_break_symmetry()) } else { Ok(()) }
}

/// Refuses a question that a model counter or a user's own program cannot answer, if one takes part.
fn require_answerable(
    question: Question,
    has_model_counter: bool,
    has_program: bool,
) -> Result<()> {
    if has_model_counter && !question.counts() {
        return Err(Error::Usage(message![
            Setting::ModelCounter,
            " counts, so it cannot go with ",
            Setting::Ask.set_to(question)
        ]));
    }
    if has_program { program::require_a_number(question) } else { Ok(()) }
}

/// The notes on options that have no effect on a request.
pub(super) fn notes(options: &Options, request: &Request, instance: Instance) -> Vec<Note> {
    let search = options.uses();
    // Where the problem's size is an optimum, even a request that only writes or judges must find that first.
    let has_optimum = Goal::of(instance.family().wanted()).is_some();
    let for_the_size = if has_optimum { search } else { Uses::default() };
    let uses = match request {
        Request::Count
        | Request::CountBySize
        | Request::CountBySymmetry
        | Request::Frequencies
        | Request::Max
        | Request::Min => search,
        &Request::Solve { random, .. } => Uses { seed: search.seed || random, ..search },
        Request::Check(_) => for_the_size,
        Request::Verify(verify) => Uses::of(&verify.engines_that_may_run()),
        Request::Compare(compare) => return compare.unused(options),
        &Request::Export(to, extras) => {
            let leaves_the_size_open =
                extras.objective || matches!(to, Export::Wcnf | Export::Lp | Export::Graph);
            let mut uses = if leaves_the_size_open { Uses::default() } else { for_the_size };
            uses.formula |= matches!(to, Export::Dimacs | Export::Icnf | Export::Wcnf);
            uses.symmetry_breaking |= !matches!(to, Export::Dlx | Export::Graph);
            uses.seed |= extras.shuffle;
            uses
        }
        Request::Encode => Uses { formula: true, symmetry_breaking: true, ..for_the_size },
        &Request::Explain(form) => {
            // The engine is that of the viewer. An optimum is found by `auto`.
            let is_viewer = form == Explain::Viewer;
            let watched = is_viewer.then(|| options.chosen_engine());
            let formula = matches!(watched, None | Some(Engine::Sat)) || has_optimum;
            Uses {
                search: is_viewer,
                formula,
                symmetry_breaking: formula,
                sat_solver: has_optimum,
                branching: watched == Some(Engine::Dlx),
                seed: has_optimum,
            }
        }
    };
    options.unused(uses)
}
