//! What a cross-check reports.

use std::path::Path;

use crate::{
    base::{
        count::{Count, show_answer},
        error::Result,
    },
    engine::{Engine, Reliances},
    format::Term,
    model::{FrequencyTable, Question},
    problem::instance::Instance,
    proof::check::{Proof, sumcheck::Sumcheck},
    solve::{Answer, Outcome, Solver},
    task::catalogue::Published,
};

/// What an engine or a proof says, under its name.
type Run<'a> = (&'a str, &'a Outcome<Option<Count>>);

/// What a cross-check found.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Verification {
    /// The conclusion.
    pub verdict: Verdict,
    /// Each engine's run.
    pub trials: Vec<Trial>,
    /// The engines that could have answered but were not run or refused, each with the reason.
    pub left_out: Vec<(Engine, String)>,
    /// The published value, if there is one. An answer that differs from it is a disagreement.
    pub published: Option<Published>,
    pub(crate) proof: Option<ProofAttempt>,
    /// Each form of proof that was refused, with the reason.
    pub(crate) unproved: Vec<(Proof, String)>,
    /// What the runs that confirm each other still have in common.
    pub(crate) shared: Reliances,
}

impl Verification {
    /// Whether a proof of the answer has been checked. That confirms it without a second engine.
    pub fn is_proved(&self) -> bool {
        self.form_of_proof().is_some()
    }

    /// The form of the checked proof, if there is one and nothing contradicts it.
    pub(crate) fn form_of_proof(&self) -> Option<&'static str> {
        if !matches!(self.verdict, Verdict::Agreed(_)) {
            return None;
        }
        let has_obstacle = self.trials.iter().any(|trial| trial.outcome.obstacle.is_some());
        match &self.proof {
            Some(proof) if proof.is_checked() => Some(proof.form),
            _ => has_obstacle.then_some(ProofAttempt::COLOURING),
        }
    }

    /// Turns the verdict into a disagreement if any engine contradicts `value`, which has a `name`
    /// such as "the expected value".
    pub fn compare_with(&mut self, value: &Count, name: &str) {
        let contradiction = self.runs().find_map(|run| contradicts(run, &Some(value.clone())));
        if let Some(contradiction) = contradiction {
            self.disagree(format!("{name} is {value}, but {contradiction}"));
        }
    }

    /// Compares with a term of a b-file, which may also say that there is no solution.
    pub(crate) fn compare_with_term(&mut self, term: &Term, name: &str) {
        let answer = self.answer().and_then(|outcome| outcome.exact_answer()).cloned();
        match (term, answer) {
            (_, Some(None)) if term.can_mean_no_solution() => {}
            (Term::Count(value), _) => self.compare_with(value, name),
            (_, Some(answer)) => {
                let answer = show_answer(&answer);
                self.disagree(format!("{name} is {term}, but the answer is {answer}"));
            }
            (_, None) => {}
        }
    }

    /// Turns the verdict into a disagreement, unless it is one already.
    pub(crate) fn disagree(&mut self, why: String) {
        if !matches!(self.verdict, Verdict::Disagreed(_)) {
            self.verdict = Verdict::Disagreed(why);
        }
    }

    /// Whether some run has finished, and nothing contradicts it.
    pub(crate) fn has_undisputed_answer(&self) -> bool {
        self.answer().is_some() && !matches!(self.verdict, Verdict::Disagreed(_))
    }

    /// The count of each size, if those were asked for and are confirmed.
    pub(crate) fn agreed_by_size(&self) -> Option<&[Count]> {
        self.answer()?.by_size.as_deref().filter(|_| matches!(self.verdict, Verdict::Agreed(_)))
    }

    /// The same for the frequencies.
    pub(crate) fn agreed_frequencies(&self) -> Option<&FrequencyTable> {
        self.answer()?.frequencies.as_deref().filter(|_| matches!(self.verdict, Verdict::Agreed(_)))
    }

    /// Compares with a certificate that was made afterwards. If it was checked, it also confirms.
    pub(crate) fn add_proof(&mut self, proof: ProofAttempt, is_checked: bool) {
        if let Some(why) = contradiction(self.runs().chain([(proof.form, &proof.outcome)])) {
            self.verdict = Verdict::Disagreed(why);
        } else if let Some(answer) = proof.outcome.exact_answer().filter(|_| is_checked) {
            self.verdict = Verdict::Agreed(answer.clone());
            self.shared = Reliances::default();
            self.proof = Some(proof);
        }
    }

    /// The first run that finished.
    pub(crate) fn answer(&self) -> Option<&Outcome<Option<Count>>> {
        self.runs().map(|(_, outcome)| outcome).find(|outcome| outcome.exact_answer().is_some())
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = Run<'_>> + Clone {
        runs(&self.trials, self.proof.as_slice())
    }
}

/// An attempt to prove the answer. If it finished, the proof has been checked.
#[derive(Clone, Debug)]
pub(crate) struct ProofAttempt {
    /// The name of the proof's form.
    pub form: &'static str,
    pub outcome: Outcome<Option<Count>>,
    pub sumcheck: Option<Sumcheck>,
}

impl ProofAttempt {
    /// An obstacle is a proof too, though it comes as `auto`'s own answer.
    pub const COLOURING: &str = "colouring";

    /// Proves what an engine has `found`, or finds the answer too.
    pub fn by_sumcheck(
        solver: &Solver,
        instance: Instance,
        question: Question,
        found: Option<&Outcome<Option<Count>>>,
    ) -> Result<Self> {
        let (outcome, sumcheck) = solver.prove(instance, question, found)?;
        Ok(Self { form: Proof::Sumcheck.name(), outcome, sumcheck })
    }

    /// The same by linear bounds. The proof's files go into a `folder`, if there is one.
    pub fn by_bounds(
        solver: &Solver,
        instance: Instance,
        question: Question,
        found: Option<&Outcome<Option<Count>>>,
        folder: Option<&Path>,
    ) -> Result<Self> {
        let outcome = solver
            .clone()
            .engine(Engine::Auto)
            .prove_by_bounds(instance, question, found, folder)?;
        Ok(Self { form: Proof::Veripb.name(), outcome, sumcheck: None })
    }

    pub fn is_checked(&self) -> bool {
        self.outcome.exact_answer().is_some()
    }
}

/// The conclusion of a cross-check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Two engines that share no encoder finished, or a proof was checked, or two sweeps with joins or frequencies took different
    /// encoders. Every engine is consistent with this answer. `None` is "no solution".
    Agreed(Option<Count>),
    /// Something is wrong, as the text explains.
    Disagreed(String),
    /// Nothing is known to be wrong, but neither two independent engines nor a proof finished.
    Unconfirmed,
}

impl Verdict {
    /// `agreed`, `disagreed` or `unconfirmed`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Agreed(_) => "agreed",
            Self::Disagreed(_) => "disagreed",
            Self::Unconfirmed => "unconfirmed",
        }
    }
}

/// One engine's part in a cross-check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The engine and its answer, in which `None` is "no solution".
    pub outcome: Outcome<Option<Count>>,
    /// Whether the engine searched the whole problem, without symmetry or independent parts.
    pub is_plain: bool,
    /// How many solutions it also listed, each of which was judged.
    pub judged: Option<u64>,
    pub(super) way: Way,
    /// The engine's name, or the command of a model counter.
    pub(crate) name: String,
    /// What its answer rests on.
    pub(crate) relied: Reliances,
}

impl Trial {
    pub(crate) fn exact(&self) -> Option<&Option<Count>> {
        self.outcome.exact_answer()
    }

    /// Whether this engine was asked for, or did all of `auto`'s work.
    pub(super) fn stands_for(&self, engine: Engine) -> bool {
        self.way == Way::Engine(engine)
            || (self.way == Way::Engine(Engine::Auto) && self.outcome.relied.engines().eq([engine]))
    }
}

pub(super) fn runs<'a>(
    trials: &'a [Trial],
    proofs: &'a [ProofAttempt],
) -> impl Iterator<Item = Run<'a>> + Clone {
    let proved = proofs.iter().map(|proof| (proof.form, &proof.outcome));
    trials.iter().map(|trial| (trial.name.as_str(), &trial.outcome)).chain(proved)
}

/// How some run contradicts the first that finished.
pub(super) fn contradiction<'a>(runs: impl Iterator<Item = Run<'a>> + Clone) -> Option<String> {
    let (name, first) = runs.clone().find(|(_, outcome)| outcome.exact_answer().is_some())?;
    let answer = first.exact_answer()?;
    if let Some(dissent) = runs.clone().find_map(|run| contradicts(run, answer)) {
        return Some(format!("{name} says {}, but {dissent}", show_answer(answer)));
    }

    // The totals agree, but tables by size may still differ.
    let table = first.by_size.as_ref()?;
    for (other, outcome) in runs {
        let pairs = table.iter().zip(outcome.by_size.iter().flatten());
        if let Some((size, (a, b))) = pairs.enumerate().find(|(_, (a, b))| a != b) {
            return Some(format!("for size {size}, {name} says {a}, but {other} says {b}"));
        }
    }
    None
}

/// What a run says, if that cannot be true along with `answer`.
fn contradicts((name, outcome): Run, answer: &Option<Count>) -> Option<String> {
    let said = match &outcome.answer {
        Answer::Exact(own) if own == answer => return None,
        Answer::Exact(own) => show_answer(own),
        Answer::Stopped(stopped) => match (&stopped.lower, &stopped.upper) {
            (lower @ Some(_), _) if lower > answer => format!("at least {}", show_answer(lower)),
            (_, upper @ Some(_)) if upper < answer => format!("at most {}", show_answer(upper)),
            _ => return None,
        },
    };
    Some(format!("{name} says {said}"))
}

/// One way to get the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Engine(Engine),
    /// The engine, without independent parts or Burnside's lemma.
    Plain(Engine),
    /// `sweep` on another lowering and another tree. It is for an answer that took joins, or has frequencies, which a sum-check lacks.
    SecondSweep,
    /// The solver's outside model counter.
    ModelCounter,
    /// A sum-check proof, made and checked.
    Sumcheck,
    /// The same for a proof by linear bounds.
    Veripb,
}

impl Way {
    /// The form of proof that it makes, if any.
    pub fn proof(self) -> Option<Proof> {
        match self {
            Self::Sumcheck => Some(Proof::Sumcheck),
            Self::Veripb => Some(Proof::Veripb),
            Self::Engine(_) | Self::Plain(_) | Self::SecondSweep | Self::ModelCounter => None,
        }
    }
}
