//! Lists of masks that vectors can be appended to, within one limit on memory for all threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{
    base::budget::Stop,
    engine::search::cpu::{Isa, Level, Vector},
};

/// The bytes that the join may still take.
pub(super) struct Memory {
    bytes_left: AtomicU64,
}

impl Memory {
    pub fn new(bytes: u64) -> Self {
        Self { bytes_left: AtomicU64::new(bytes) }
    }

    pub fn take(&self, words: usize) -> Result<(), Stop> {
        let bytes = 8 * words as u64;
        match self.bytes_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)) {
            Ok(_) => Ok(()),
            Err(_) => Err(Stop::MemoryLimit),
        }
    }
}

/// How many words an appender may touch at once: enough for [`Appender::push_each`] with 6 vectors,
/// even as the compiler bounds their popcounts.
const WINDOW: usize = 96;

pub(super) struct Masks<'a> {
    /// The masks, and then room that has been paid for.
    words: Vec<u64>,
    len: usize,
    memory: &'a Memory,
}

/// Appends to a list. The length stays in a register until the appender is dropped.
pub(super) struct Appender<'a> {
    words: &'a mut [u64],
    len: usize,
    /// The list's own length, which is set at the end.
    list_len: &'a mut usize,
}

impl Appender<'_> {
    /// Appends the selected words of a vector.
    #[inline(always)]
    pub fn push(&mut self, masks: Vector<impl Level>, selection: u32) {
        self.push_each::<1, _>(|_| (masks, selection));
    }

    /// Appends the selected words of `N` vectors, after one check of the bounds. All words of
    /// each are written, and the next overwrites those not selected.
    #[inline(always)]
    pub fn push_each<const N: usize, S: Level>(
        &mut self,
        vector: impl Fn(usize) -> (Vector<S>, u32),
    ) {
        let start = self.len;
        let window = &mut self.words[start..start + WINDOW];
        let mut len = 0;
        for at in 0..N {
            let (masks, selection) = vector(at);
            masks.keep_words(selection, &mut window[len..]);
            len += (selection % (1 << S::WORDS)).count_ones() as usize;
        }
        self.len = start + len;
    }
}

impl Drop for Appender<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.list_len = self.len;
    }
}

impl<'a> Masks<'a> {
    pub fn new(memory: &'a Memory) -> Self {
        Self { words: Vec::new(), len: 0, memory }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u64] {
        &self.words[..self.len]
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Makes room for up to `more` masks.
    #[inline(always)]
    pub fn appender(&mut self, more: usize) -> Result<Appender<'_>, Stop> {
        if self.words.len() < self.len + more + WINDOW {
            self.grow(self.len + more + WINDOW)?;
        }
        Ok(Appender { words: &mut self.words, len: self.len, list_len: &mut self.len })
    }

    #[cold]
    fn grow(&mut self, needed: usize) -> Result<(), Stop> {
        let extra = needed + needed / 4 - self.words.len();
        self.memory.take(extra)?;
        self.words.try_reserve_exact(extra).map_err(|_| Stop::MemoryLimit)?;
        self.words.resize(self.words.len() + extra, 0);
        Ok(())
    }

    #[inline(always)]
    pub fn extend(&mut self, masks: &[u64]) -> Result<(), Stop> {
        let mut out = self.appender(masks.len())?;
        out.words[out.len..][..masks.len()].copy_from_slice(masks);
        out.len += masks.len();
        Ok(())
    }
}

/// Shows `visit` the masks a vector at a time, each time with the selection of those that are real, and not padding.
#[inline(always)]
pub(super) fn for_each_vector<S: Level>(
    isa: Isa<S>,
    masks: &[u64],
    mut visit: impl FnMut(Vector<S>, u32),
) {
    let whole = masks.chunks_exact(S::WORDS);
    let rest = whole.remainder();
    for words in whole {
        visit(isa.words(words), (1 << S::WORDS) - 1);
    }
    visit(isa.words_by(|at| rest.get(at).copied().unwrap_or(0)), (1 << rest.len()) - 1);
}
