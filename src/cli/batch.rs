//! Many small problems on all cores. Each thread takes every so-manyth chunk of them, and the output keeps their order.

use std::{
    num::NonZeroUsize,
    sync::mpsc::{Receiver, sync_channel},
    thread,
};

use bytesize::ByteSize;
use itertools::Itertools;

use super::console::Console;
use crate::{
    api::{Ending, Note, NumberedProblem, Options, Runner},
    base::error::Result,
};

/// How many finished chunks of one thread may wait for their turn.
const WAITING_CHUNKS: usize = 4;
/// A chunk of problems that are quick to search takes about a millisecond. Any other problem is a chunk of its own.
const QUICK_PER_CHUNK: usize = 256;

/// What has come of a chunk.
#[derive(Default)]
pub(super) struct Output {
    pub text: Vec<u8>,
    pub notes: Vec<Note>,
    /// The account of a problem that has not been answered, which is the chunk's last.
    pub failure: Option<(Ending, Vec<String>)>,
}

/// Answers one problem, which has this position among all.
pub(super) type Answerer<'a> =
    dyn Fn(&mut Runner, usize, &NumberedProblem, &mut Output) -> Result<()> + Sync + 'a;

impl Console {
    /// Prints what `answer` writes for each problem, until one is not answered.
    pub fn answer_in_batches(
        &mut self,
        problems: &[NumberedProblem],
        options: &Options,
        answer: &Answerer,
    ) -> Result<Ending> {
        let is_quick = |numbered: &NumberedProblem| {
            numbered.problem.as_instance().family().properties().is_quick_to_search
        };
        let length = if problems.iter().step_by(QUICK_PER_CHUNK).all(is_quick) {
            QUICK_PER_CHUNK
        } else {
            1
        };
        let chunks = problems.len().div_ceil(length);
        let solver = self.solver(options);
        let threads = solver.threads.min(chunks).max(1);
        let memory_limit = Some(ByteSize(solver.memory_limit / threads as u64));
        let of_a_thread = Options {
            threads: Some(NonZeroUsize::MIN),
            memory_limit,
            progress: Default::default(),
            ..options.clone()
        };

        let answer_chunk = |runner: &mut Runner, chunk: usize| {
            let mut output = Output::default();
            for (position, numbered) in
                problems.iter().enumerate().skip(chunk * length).take(length)
            {
                if output.failure.is_none() {
                    answer(runner, position, numbered, &mut output)?;
                }
            }
            Ok(output)
        };
        thread::scope(|scope| {
            let start = |first: usize| -> Result<Receiver<Result<Output>>> {
                let (sender, receiver) = sync_channel(WAITING_CHUNKS);
                let mut runner = Runner::new(of_a_thread.clone());
                let mut own_chunks = (first..chunks).step_by(threads);
                let work = move || {
                    own_chunks
                        .try_for_each(|chunk| sender.send(answer_chunk(&mut runner, chunk)).ok())
                };
                thread::Builder::new().spawn_scoped(scope, work)?;
                Ok(receiver)
            };
            let ending = (0..threads)
                .map(start)
                .try_collect()
                .and_then(|channels: Vec<_>| self.print_chunks(&channels, chunks));
            // A thread may be in a long search that nobody waits for any more.
            options.cancel.cancel();
            ending
        })
    }

    fn print_chunks(
        &mut self,
        channels: &[Receiver<Result<Output>>],
        chunks: usize,
    ) -> Result<Ending> {
        for (chunk, channel) in channels.iter().cycle().take(chunks).enumerate() {
            let Output { text, notes, failure } =
                channel.recv().expect("a thread sends each of its chunks")?;
            // The notes are on the options, so each thread has the same.
            self.show_notes(notes.into_iter().filter(|_| chunk == 0));
            self.out().write_all(&text)?;
            self.flush()?;
            if let Some((ending, account)) = failure {
                account.into_iter().for_each(|line| self.note(line));
                return Ok(ending);
            }
            if !self.is_wanted() {
                break;
            }
        }
        Ok(Ending::Answered)
    }
}
