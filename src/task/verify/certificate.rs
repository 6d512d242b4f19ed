//! The certificate of a cross-check, and the choice of its proof.
//!
//! Unless the user names a form, a few are tried in turn, each only if the one before is past a limit. An optimum starts
//! with a proof for VeriPB, unless lines or pairs prove it. Anything else starts with LRAT, which is standard and
//! certain, and goes on to a sum-check. A count at an optimum has the proof for VeriPB as its last resort.

use std::path::Path;

use super::{Agenda, ProofAttempt, Verification};
use crate::{
    base::{
        budget::{Budget, Stop},
        error::{Error, Result},
        file::NewFolder,
        limits,
        message::{Message, Setting, message},
    },
    engine::{Engine, LineCover},
    model::{Goal, Question},
    problem::instance::Instance,
    proof::{
        check::{MANIFEST, Proof},
        make,
    },
    solve::{Answer, Solver},
};

/// A certificate that is to be written once the engines have an answer.
pub(crate) struct Certificate<'a> {
    instance: Instance<'a>,
    question: Question,
    pub folder: &'a Path,
    /// The forms to try, in order. There is at least one.
    forms: Vec<Proof>,
    /// Where the cross-check itself writes a proof for VeriPB, if that is the first form.
    unfinished: Option<NewFolder>,
}

impl<'a> Certificate<'a> {
    /// Chooses the forms, and refuses what could not be written.
    pub fn plan(
        instance: Instance<'a>,
        question: Question,
        named_form: Option<Proof>,
        folder: &'a Path,
        budget: &Budget,
    ) -> Result<Self> {
        question.require_provable()?;
        let forms = match named_form {
            Some(form @ (Proof::Lrat | Proof::Drat))
                if !form.suits(instance, question) && Proof::Sumcheck.suits(instance, question) =>
            {
                return Err(Error::Usage(message![
                    format!(
                        "a certificate in {form} lists every placement, so it cannot be made with "
                    ),
                    Message::list(&[Setting::Unique, Setting::Invariant, Setting::BySize], "or"),
                    ", or for an optimum of a cover or a Sudoku; use ",
                    Setting::Proof.set_to(Proof::Sumcheck)
                ]));
            }
            Some(form) => vec![form],
            None => default_forms(instance, question, budget),
        };
        // If no form suits, the usual one says why.
        forms.first().unwrap_or(&Proof::Lrat).require_suited(instance, question)?;
        let unfinished = Some(NewFolder::create(folder)?).filter(|_| forms[0] == Proof::Veripb);
        Ok(Self { instance, question, folder, forms, unfinished })
    }

    /// Has a cross-check make the first proof, if that is one which can take the place of other engines.
    pub fn add_to<'b>(&'b self, agenda: Agenda<'b>) -> Agenda<'b> {
        Agenda {
            proof: Some(self.forms[0]),
            is_proof_optional: self.forms.len() > 1,
            folder: self.unfinished.as_ref().map(NewFolder::path),
            ..agenda
        }
    }

    /// Writes the folder, and adds its proof to the verification. Returns the form of the proof, or why it stopped.
    pub fn write(
        mut self,
        solver: &Solver,
        verification: &mut Verification,
    ) -> Result<Result<Proof, Stop>> {
        let solver = solver.clone().engine(Engine::Auto);
        let mut forms = self.forms.clone().into_iter().peekable();
        loop {
            let form = forms.next().expect("the last form ends the loop");
            let may_fall_back = forms.peek().is_some();
            if may_fall_back && self.is_past_a_limit(form, verification) {
                self.unfinished = None;
                continue;
            }
            let proof = match self.prove(form, &solver, verification) {
                Err(Error::Limit(_)) if may_fall_back => continue,
                proof => proof?,
            };
            match &proof.outcome.answer {
                Answer::Stopped(stopped)
                    if may_fall_back && stopped.reason == Stop::MemoryLimit =>
                {
                    continue;
                }
                Answer::Stopped(stopped) => return Ok(Err(stopped.reason)),
                Answer::Exact(_) => {}
            }
            // A proof in DRAT is left to an outside checker, so it confirms nothing yet.
            verification.add_proof(proof, form != Proof::Drat);
            return Ok(Ok(form));
        }
    }

    /// Whether the cross-check has shown already that a proof of this form would be refused.
    fn is_past_a_limit(&self, form: Proof, verification: &Verification) -> bool {
        let count = verification.answer().and_then(|outcome| outcome.exact_answer()?.as_ref());
        let has_too_many = self.question.counts() && count > Some(&limits::CERTIFIED.most.into());
        (has_too_many && form != Proof::Sumcheck)
            || verification.unproved.iter().any(|&(refused, _)| refused == form)
    }

    /// Writes the folder with a proof of one form, unless that stops.
    fn prove(
        &mut self,
        form: Proof,
        solver: &Solver,
        verification: &Verification,
    ) -> Result<ProofAttempt> {
        let Self { instance, question, .. } = *self;
        let is_first = form == self.forms[0];
        let earlier = verification.proof.clone().filter(|proof| proof.form == form.name());
        match form {
            Proof::Lrat | Proof::Drat => {
                let outcome = solver.certify(&instance, question, form, self.folder)?;
                Ok(ProofAttempt { form: form.name(), outcome, sumcheck: None })
            }
            Proof::Sumcheck => {
                // As the first form, it has had its time already.
                let proof = match earlier.filter(|proof| proof.is_checked() || is_first) {
                    Some(proof) => proof,
                    None => ProofAttempt::by_sumcheck(
                        solver,
                        instance,
                        question,
                        verification.answer(),
                    )?,
                };
                if let Some(sumcheck) = &proof.sumcheck {
                    make::write_sumcheck(sumcheck, NewFolder::create(self.folder)?)?;
                }
                Ok(proof)
            }
            Proof::Veripb => {
                let (proof, folder) = match (earlier, self.unfinished.take()) {
                    (Some(proof), Some(folder)) => (proof, folder),
                    (_, unfinished) => {
                        let folder =
                            unfinished.map_or_else(|| NewFolder::create(self.folder), Ok)?;
                        let found = verification.answer();
                        (
                            ProofAttempt::by_bounds(
                                solver,
                                instance,
                                question,
                                found,
                                Some(folder.path()),
                            )?,
                            folder,
                        )
                    }
                };
                if proof.is_checked() {
                    folder.keep(MANIFEST)?;
                }
                Ok(proof)
            }
        }
    }
}

fn default_forms(instance: Instance, question: Question, budget: &Budget) -> Vec<Proof> {
    let has_lines_or_pairs = || {
        let basic = instance
            .as_board_problem()
            .filter(|_| instance.is_basic() && question == Question::Max);
        basic.is_some_and(|problem| {
            LineCover::suits(problem) || problem.is_bipartite(budget).unwrap_or(false)
        })
    };
    let mut forms = vec![Proof::Lrat, Proof::Sumcheck];
    if question.goal().is_some() && !has_lines_or_pairs() {
        forms.insert(0, Proof::Veripb);
    } else if Goal::of(question.pieces(instance.family())).is_some() {
        forms.push(Proof::Veripb);
    }
    forms.retain(|form| form.suits(instance, question));
    forms
}
