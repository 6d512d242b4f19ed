//! Short forms of long names, which keep whatever tells the names apart.

use itertools::Itertools;

/// A name of up to this many letters stays whole.
const MOST_WHOLE: usize = 16;
/// A longer word is taken in parts.
const MOST_IN_A_WORD: usize = 8;

/// A label for each name. That of a long one has its first word, and each word at which it parts from another name.
pub(super) fn shortened<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names = names.map(words).collect_vec();
    let label = |name: &Vec<String>| {
        let whole = name.concat();
        if whole.chars().count() <= MOST_WHOLE {
            return whole;
        }
        let shared =
            |other: &Vec<String>| name.iter().zip(other).take_while(|(a, b)| a == b).count();
        let partings = names.iter().map(shared).unique().collect_vec();

        let mut label = String::new();
        let is_kept = |position: usize| position == 0 || partings.contains(&position);
        for (is_kept, run) in &name.iter().enumerate().chunk_by(|&(position, _)| is_kept(position))
        {
            let text: String = run.map(|(_, word)| word.as_str()).collect();
            label += if is_kept || text.chars().count() == 1 { &text } else { "…" };
        }
        label
    };
    names.iter().map(label).collect()
}

/// Runs of letters and digits, and single signs.
fn words(name: &str) -> Vec<String> {
    let letters = name.chars().collect_vec();
    let runs = letters.chunk_by(|letter, next| letter.is_alphanumeric() && next.is_alphanumeric());
    runs.flat_map(|run| run.chunks(MOST_IN_A_WORD)).map(String::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_keeps_what_tells_it_apart() {
        let names =
            ["quota of region pink", "quota of region tan", "quota of row 1", "diagonal a7↗"];
        let labels = ["quota…region pink", "quota…region tan", "quota of row 1", "diagonal a7↗"];
        assert_eq!(shortened(names.into_iter()), labels);

        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut letter = || ['b', '_'].get(random.usize(..20)).copied().unwrap_or('a');
            let names = (0..12)
                .map(|_| String::from_iter((0..40).map(|_| letter())))
                .unique()
                .collect_vec();
            assert!(shortened(names.iter().map(String::as_str)).iter().all_unique(), "{names:?}");
        }
    }
}
