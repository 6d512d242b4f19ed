//! Picks the checker for a certificate's format, and returns its verdict.

use std::path::Path;

use super::{
    MANIFEST, UncheckedProof,
    listed::{self, Manifest},
    read_file, require_memory,
    sumcheck::{self, Statement, Sumcheck},
    veripb,
};
use crate::{
    base::{
        budget::{Budget, Flow, Halt},
        count::Count,
        error::Error,
        text,
    },
    format::{stated::StatedCover, version},
};

const NEWEST_FORMAT: u32 = sumcheck::EXTENDED_FORMAT;

/// What a certificate that has passed its check establishes.
pub(crate) struct Established {
    pub stated: AsStated,
    /// `None` is "no solution".
    pub answer: Option<Count>,
    /// The count of each size from 0, if that is the question.
    pub by_size: Option<Vec<Count>>,
    /// The answer holds only if these proofs do.
    pub unchecked: Vec<UncheckedProof>,
}

/// The question and the problem, just as the checker has read them.
pub(crate) enum AsStated {
    Listed(Box<Manifest>, Option<StatedCover>),
    Sumcheck(Box<Statement>),
    Veripb(Box<veripb::Manifest>, Option<StatedCover>),
}

/// A false or damaged certificate gives [`Error::Rejected`].
pub(crate) fn check(folder: &Path, budget: &Budget) -> Flow<Established> {
    // A folder with no manifest is no certificate at all, rather than a damaged one.
    let manifest = read_file(&folder.join(MANIFEST), budget)?;
    check_any_format(folder, &manifest, budget).map_err(as_rejection)
}

/// A file that is missing or cannot be parsed makes a damaged certificate.
pub(crate) fn as_rejection(halt: Halt) -> Halt {
    match halt {
        Halt::Failed(error) if matches!(*error, Error::Input(_) | Error::File { .. }) => {
            Error::Rejected(error.to_string()).into()
        }
        other => other,
    }
}

fn check_any_format(folder: &Path, manifest: &[u8], budget: &Budget) -> Flow<Established> {
    let in_manifest = |error: Error| error.in_file(MANIFEST);
    let text = text::decode(manifest).map_err(in_manifest)?;

    require_memory("reading this file", version::bytes_to_parse(&text), budget)?;
    let format = version::read(&text, NEWEST_FORMAT).map_err(in_manifest)?;
    budget.check()?;

    match format {
        // A sum-check has stricter rules for its text, so it starts again from the bytes.
        sumcheck::FORMAT_VERSION | sumcheck::GENERAL_FORMAT | sumcheck::EXTENDED_FORMAT => {
            check_sumcheck(folder, manifest, budget)
        }
        veripb::FORMAT_VERSION => check_veripb(folder, &text, budget),
        _ => check_listed(folder, &text, budget),
    }
}

fn check_listed(folder: &Path, manifest: &str, budget: &Budget) -> Flow<Established> {
    let manifest = Manifest::read(manifest)?;
    let cover = listed::read_cover(folder, manifest.tables(), budget)?;
    let (answer, unchecked) = listed::check(folder, &manifest, cover.as_ref(), budget)?;
    let stated = AsStated::Listed(Box::new(manifest), cover);
    Ok(Established { stated, answer, by_size: None, unchecked })
}

fn check_veripb(folder: &Path, manifest: &str, budget: &Budget) -> Flow<Established> {
    let manifest = veripb::Manifest::read(manifest)?;
    let cover = listed::read_cover(folder, manifest.tables(), budget)?;
    let answer = veripb::check(folder, &manifest, cover.as_ref(), budget)?;
    let stated = AsStated::Veripb(Box::new(manifest), cover);
    Ok(Established { stated, answer, by_size: None, unchecked: Vec::new() })
}

fn check_sumcheck(folder: &Path, statement: &[u8], budget: &Budget) -> Flow<Established> {
    let rounds = read_file(&folder.join(sumcheck::ROUNDS), budget)?;
    // Decoding makes two copies of each file.
    require_memory("reading this proof", 3 * (statement.len() + rounds.len()) as u64, budget)?;

    let (statement, conclusion) = Sumcheck::decode(statement, &rounds)?.check(budget)?;
    Ok(Established {
        stated: AsStated::Sumcheck(Box::new(statement)),
        answer: conclusion.answer(),
        by_size: conclusion.by_size(),
        unchecked: Vec::new(),
    })
}
