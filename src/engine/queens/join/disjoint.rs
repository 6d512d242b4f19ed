//! Counts the pairs of a top and a bottom half that share no diagonal.
//!
//! The halves of one side are the *probes*, and those of the other the *targets*. Comparing every pair would be
//! quadratic. So the targets are split on the diagonal that causes most clashes: those that have it need meet only the
//! probes that lack it. The parts are whole multiples of a *leaf*, which is what `sliced` compares at once.

use std::mem;

use super::{
    layout::Layout,
    masks::{Masks, Memory, for_each_vector},
    sliced::{Sliced, WIDTH},
};
use crate::{
    base::budget::Flow,
    engine::search::{
        bits::{Ones, low_bits},
        cpu::{Isa, Level},
        tickets::Signal,
    },
};

/// How many masks are looked at to choose a diagonal.
const SAMPLE: usize = 64;

/// Two lists of masks whose pairs are counted apart.
type Probes<'a> = [&'a [u64]; 2];

pub(super) struct Matcher<'a, S: Level> {
    isa: Isa<S>,
    layout: &'a Layout,
    memory: &'a Memory,
    sliced: Sliced<S>,
    /// How many masks make a full leaf.
    leaf: usize,
    /// Lists that are kept for their memory.
    spare: Vec<Masks<'a>>,
    /// For each list of probes, the disjoint pairs so far.
    pairs: [u128; 2],
}

impl<'a, S: Level> Matcher<'a, S> {
    pub fn new(isa: Isa<S>, layout: &'a Layout, memory: &'a Memory) -> Self {
        let leaf = WIDTH.min(layout.thresholds.halves_per_leaf);
        Self {
            isa,
            layout,
            memory,
            sliced: Sliced::new(isa),
            leaf,
            spare: Vec::new(),
            pairs: [0; 2],
        }
    }

    /// For each list of probes, its pairs with the `targets`, which are used up.
    pub fn count(
        &mut self,
        probes: Probes,
        targets: &mut Masks<'a>,
        signal: Signal,
    ) -> Flow<[u128; 2]> {
        self.split(probes, targets, low_bits(2 * self.layout.crossing), signal)?;
        Ok(mem::take(&mut self.pairs))
    }

    fn buffer(&mut self) -> Masks<'a> {
        let mut masks = self.spare.pop().unwrap_or_else(|| Masks::new(self.memory));
        masks.truncate(0);
        masks
    }

    /// Counts the pairs, and uses up the `targets`. Only the `relevant` bits of the probes can still clash.
    fn split(
        &mut self,
        probes: Probes,
        targets: &mut Masks<'a>,
        relevant: u64,
        signal: Signal,
    ) -> Flow {
        self.isa.run(
            #[inline(always)]
            || {
                let mut untried = relevant;
                let mut of_probes = None;
                while targets.len() > 0 && probes.iter().any(|list| !list.is_empty()) {
                    signal.check()?;
                    let best_bit = (targets.len() > self.leaf).then(|| {
                        let of_probes =
                            of_probes.get_or_insert_with(|| frequencies(self.isa, probes[0]));
                        self.best_bit(of_probes, targets.as_slice(), untried)
                    });
                    match best_bit.flatten() {
                        Some(bit) => {
                            untried &= !(1 << bit);
                            self.split_on(bit, probes, targets, relevant, signal)?;
                        }
                        None => self.count_last_leaf(probes, targets, relevant),
                    }
                }
                Ok(())
            },
        )
    }

    /// Takes a leaf, or what is left of one, off the end of the `targets`, and counts its pairs.
    #[inline(always)]
    fn count_last_leaf(&mut self, probes: Probes, targets: &mut Masks, relevant: u64) {
        let start = targets.len().saturating_sub(self.leaf);
        let pairs = self.sliced.count(self.layout, probes, &targets.as_slice()[start..], relevant);
        self.pairs[0] += u128::from(pairs[0]);
        self.pairs[1] += u128::from(pairs[1]);
        targets.truncate(start);
    }

    /// The probes' bit that clashes most, of those whose diagonal enough targets have to fill a leaf.
    #[inline(always)]
    fn best_bit(&self, of_probes: &[u8; 64], targets: &[u64], untried: u64) -> Option<usize> {
        let of_targets = frequencies(self.isa, targets);
        // The clashes go above the bit's six, so that one maximum finds both.
        let mut best = 0;
        for bit in Ones(untried) {
            let probes_with = usize::from(of_probes[bit]);
            let targets_with = usize::from(of_targets[self.layout.opposite(bit)]);
            let fills_leaf = targets_with * targets.len() >= self.leaf * SAMPLE.min(targets.len());
            best = best.max(if fills_leaf { (probes_with * targets_with) << 6 | bit } else { 0 });
        }
        (best >> 6 > 0).then_some(best & 63)
    }

    /// Takes whole leaves that have the diagonal of a probes' `bit` out of the `targets`, and counts their pairs.
    #[inline(always)]
    fn split_on(
        &mut self,
        bit: usize,
        probes: Probes,
        targets: &mut Masks<'a>,
        relevant: u64,
        signal: Signal,
    ) -> Flow {
        let isa = self.isa;
        let opposite = self.layout.opposite(bit) as u32;
        let mut having = self.buffer();
        let mut lacking = self.buffer();
        {
            let mut having = having.appender(targets.len())?;
            let mut lacking = lacking.appender(targets.len())?;
            for_each_vector(
                isa,
                targets.as_slice(),
                #[inline(always)]
                |masks, real| {
                    let have = masks.shift_words_left(63 - opposite).negative_words();
                    having.push(masks, have & real);
                    lacking.push(masks, !have & real);
                },
            );
        }
        let in_whole_leaves = having.len() - having.len() % self.leaf;
        lacking.extend(&having.as_slice()[in_whole_leaves..])?;
        having.truncate(in_whole_leaves);
        mem::swap(targets, &mut lacking);

        // The old list of targets is free now, and takes the probes that lack the diagonal, one list after the other.
        let mut fitting = lacking;
        fitting.truncate(0);
        let mut start_of_second = 0;
        for list in probes.into_iter().take(if in_whole_leaves > 0 { 2 } else { 0 }) {
            start_of_second = fitting.len();
            let mut fitting = fitting.appender(list.len())?;
            for_each_vector(
                isa,
                list,
                #[inline(always)]
                |masks, real| {
                    let have = masks.shift_words_left(63 - bit as u32).negative_words();
                    fitting.push(masks, !have & real);
                },
            );
        }

        let (first, second) = fitting.as_slice().split_at(start_of_second);
        self.split([first, second], &mut having, relevant & !(1 << bit), signal)?;
        self.spare.extend([fitting, having]);
        Ok(())
    }
}

/// For each bit, how many masks of a sample have it.
#[inline(always)]
fn frequencies<S: Level>(isa: Isa<S>, masks: &[u64]) -> [u8; 64] {
    // Sum k counts bit k of every byte, in that byte.
    let mut sums = [isa.in_each_word(0); 8];
    let low_bits = isa.in_each_word(0x0101_0101_0101_0101);
    // Neighbours are alike, so the sample is spread out.
    let stride = (masks.len() / SAMPLE).max(1);
    for group in 0..SAMPLE.min(masks.len()) / S::WORDS {
        let some = isa.words_by(|at| masks[(S::WORDS * group + at) * stride]);
        for (shift, sum) in sums.iter_mut().enumerate() {
            *sum = sum.add_words(some.shift_words_right(shift as u32) & low_bits);
        }
    }

    let mut frequencies = [0; 64];
    for (shift, sum) in sums.into_iter().enumerate() {
        let counts = sum.sum_of_words().to_le_bytes();
        for (byte, count) in counts.into_iter().enumerate() {
            frequencies[8 * byte + shift] = count;
        }
    }
    frequencies
}
