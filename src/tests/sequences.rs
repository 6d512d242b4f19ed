//! Formulas and continued ranges against counts that are made one board at a time.

use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigInt;
use serde_json::Value;

use super::pick;
use crate::{
    Engine, Question, Solver,
    api::{FormulaReply, Options, Request, Runner, Setting, Spec, Transcript},
    base::budget::Budget,
    engine::Transfer,
    problem::{board::Varies, instance::AnyProblem},
    task::sequence::{ClosedForm, Finder, Growth, Recurrence},
};

/// A problem on every board of a range. In its `size`, `N` stands for the side that varies.
#[derive(Debug)]
struct Range {
    size: String,
    settings: Vec<(Setting, String)>,
}

impl Range {
    fn new(piece: &str, size: &str) -> Self {
        Self { size: size.into(), settings: vec![(Setting::Piece, piece.into())] }
    }

    fn with(mut self, setting: Setting, value: impl ToString) -> Self {
        self.settings.push((setting, value.to_string()));
        self
    }

    fn spec(&self, sides: impl ToString) -> Spec {
        let mut spec = Spec::default();
        spec.set(Setting::Size, &self.size.replace('N', &sides.to_string())).unwrap();
        self.settings.iter().for_each(|(setting, value)| spec.set(*setting, value).unwrap());
        spec
    }

    fn problem(&self, side: usize) -> AnyProblem {
        let mut spec = self.spec(side);
        spec.offset = None;
        spec.build().unwrap().0
    }

    fn count_alone(&self, side: usize, engine: Engine) -> BigInt {
        let problem = self.problem(side);
        let outcome = Solver::new().threads(1).engine(engine).count(&problem.as_instance());
        outcome.unwrap().exact().unwrap().0.into()
    }

    /// The JSON record of the formula.
    fn formula(&self, sides: &str, question: Question) -> Value {
        let options = Options { time_limit: Some(Duration::from_secs(600)), ..Options::default() };
        let listener = &mut Transcript::<Vec<u8>>::default();
        let reply = FormulaReply::find(self.spec(sides), question, &options, listener).unwrap();
        serde_json::from_str(&reply.record()).unwrap()
    }
}

/// The coefficient of each power of x in a record's generating function, by long division.
fn expansion(record: &Value, powers: usize) -> Vec<BigInt> {
    let polynomial = |name: &str| -> Vec<BigInt> {
        let coefficients = record[name].as_array().unwrap().iter();
        coefficients.map(|number| number.as_str().unwrap().parse().unwrap()).collect()
    };
    let denominator = polynomial("denominator");
    let mut series = polynomial("numerator");
    series.resize(powers + denominator.len() + series.len(), BigInt::ZERO);
    for (power, shift) in (0..powers).cartesian_product(1..denominator.len()) {
        let product = &series[power] * &denominator[shift];
        series[power + shift] -= product;
    }
    series.truncate(powers);
    series
}

/// Pieces under any rule, or tiles, on a narrow strip.
fn random_strip(random: &mut Rng) -> Range {
    let is_cylinder = random.u8(..4) == 0;
    let width = *pick(&[1, 2, 2, 3, 3, 3], random);
    let size =
        if is_cylinder || random.bool() { format!("Nx{width}") } else { format!("{width}xN") };
    let topology = if is_cylinder { "cylinder" } else { "plane" };
    let number = *pick(&["any", "any", "any", "0", "2", "3"], random);

    if random.u8(..4) == 0 {
        let tiles =
            Range::new(pick::<&str>(&["dominoes", "trominoes", "tetrominoes"], random), &size);
        let tiles = tiles.with(Setting::Topology, topology);
        return match random.u8(..4) {
            0 => tiles.with(Setting::Copies, random.u8(1..=2)),
            _ => tiles.with(Setting::Pieces, number),
        };
    }

    let leapers = ["kings", "wazirs", "leaper:1,1", "leaper:0,2", "knights"];
    let has_ranges = random.u8(..3) == 0;
    let piece = match random.u8(..4) {
        0 if !is_cylinder => *pick(&["bishops", "nightriders", "queens", "rooks"], random),
        _ => *pick(&leapers[..if has_ranges && width > 2 { 3 } else { 5 }], random),
    };
    let mut range = Range::new(piece, &size).with(Setting::Topology, topology);
    range = range.with(Setting::Blocking, "no");
    let has_only_conflicts = random.bool() || !leapers[..3].contains(&piece) && width > 2;
    if has_only_conflicts || ["queens", "rooks"].contains(&piece) {
        // By default the number of pieces changes until the strip is as long as it is wide.
        return if random.u8(..4) == 0 { range } else { range.with(Setting::Pieces, number) };
    }

    let rule =
        pick(&["nonattacking", "dominating", "independent-dominating", "total-dominating"], random);
    range = range.with(Setting::Rule, rule).with(Setting::Pieces, number);
    if has_ranges {
        let setting = *pick(&[Setting::PieceAttackers, Setting::EmptyAttackers], random);
        range = range.with(setting, pick(&["0", "1", "0..1", "1..2", "2..", "0.."], random));
    }
    if width < 3 && random.u8(..4) == 0 {
        range = range.with(Setting::With, pick(&["king=1", "wazir=2"], random));
    }
    range
}

#[test]
fn one_sweep_gives_what_a_search_finds_for_each_length_of_a_strip() {
    let budget = &Budget::endless();
    for seed in 0..300 {
        let range = random_strip(&mut Rng::with_seed(seed));
        println!("seed {seed}: {range:?}");
        let varies = if range.size.starts_with('N') { Varies::Rows } else { Varies::Columns };
        let strip = match range.problem(5) {
            AnyProblem::Board(problem) => problem.strip(varies),
            AnyProblem::Tiling(tiling) => tiling.strip(varies),
            _ => None,
        };
        let strip = strip.unwrap();
        let mut transfer = Transfer::new(&strip, usize::MAX, budget).unwrap().unwrap();
        for length in 0..=12 / strip.width() {
            if length >= strip.least_length as usize {
                let wanted = range.count_alone(length, Engine::Backtrack);
                assert_eq!(BigInt::from(transfer.count()), wanted, "length {length}");
            }
            transfer.advance(budget).unwrap();
        }
        assert!(
            Transfer::new(&strip, transfer.states() - 1, budget).unwrap().is_none()
                || transfer.states() == 1
        );
    }
}

#[test]
fn the_generating_function_of_a_strip_holds_far_past_the_terms_that_proved_it() {
    let mut orders = Vec::new();
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let first = random.usize(..4);
        let step = *pick(&[1, 1, 1, 2, 3], random);
        let offset = random.usize(..3);
        let range = random_strip(random).with(Setting::Offset, offset);
        println!("seed {seed}: {range:?} from {first} by {step}");

        let record = range.formula(&format!("{first}..:{step}"), Question::Count);
        assert_eq!(record["proved"], true);
        let used = record["terms"].as_u64().unwrap() as usize;
        let far = used + used.min(40) + 20;
        let series = expansion(&record, offset + far + 1);
        assert!(series[..offset].iter().all(|term| *term == BigInt::ZERO));
        // A single sweep is quick only while the strip is short.
        for at in [0, 1, 2, used, far].into_iter().filter(|at| at * step < 400) {
            assert_eq!(
                series[offset + at],
                range.count_alone(first + at * step, Engine::Auto),
                "{at}"
            );
        }
        orders.extend((far * step < 400).then(|| record["signature"].as_array().unwrap().len()));
    }
    assert!(orders.iter().filter(|&&order| order > 4).count() > 20, "{orders:?}");
}

/// Each of these looks simpler than it is, for as long as its leap does not fit on the board.
#[test]
fn a_far_leaper_is_never_taken_for_a_piece_that_attacks_nothing() {
    for (piece, size, pieces, topology) in [
        ("leaper:0,9", "N", "2", "plane"),
        ("leaper:0,30", "N", "2", "plane"),
        ("leaper:5,20", "N", "2", "torus"),
        ("leaper:0,25", "1xN", "3", "plane"),
        ("leaper:1,17", "2xN", "3", "cylinder"),
        ("leaper:0,9", "1xN", "any", "plane"),
    ] {
        let range = Range::new(piece, size).with(Setting::Pieces, pieces);
        let range = range.with(Setting::Topology, topology);
        let record = range.formula("0..", Question::Count);
        assert_eq!(record["proved"], true, "{range:?}");
        for (side, term) in expansion(&record, 91).into_iter().enumerate().step_by(9) {
            assert_eq!(term, range.count_alone(side, Engine::Auto), "{range:?} at {side}");
        }
    }

    // No theorem covers a rider, or a range that ends too soon for a proof.
    let riders = Range::new("rider:0,14", "1xN").with(Setting::Pieces, 2);
    let record = riders.formula("0..", Question::Count);
    assert_eq!(record["proved"], false);
    assert_eq!(expansion(&record, 151)[150], riders.count_alone(150, Engine::Auto));
    let leapers = Range::new("leaper:0,30", "N").with(Setting::Pieces, 2);
    assert_eq!(leapers.formula("0..29", Question::Count)["complete"], false);
}

#[test]
fn a_conjecture_waits_until_a_strip_is_longer_than_it_is_wide() {
    let record = Range::new("rooks", "30xN").formula("0..", Question::Max);
    assert_eq!(record["closed_forms"], serde_json::json!(["30"]));
    assert_eq!(record["closed_forms_from"], 30);
}

#[test]
fn the_polynomial_of_a_few_leapers_holds_on_larger_boards() {
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let piece = format!("leaper:{},{}", random.u8(..3), random.u8(1..4));
        let range = Range::new(&piece, pick::<&str>(&["N", "N", "4xN", "Nx2"], random));
        let range = range.with(Setting::Topology, pick(&["plane", "cylinder", "torus"], random));
        let range = match random.u8(..5) {
            0 => range.with(Setting::Pieces, 1).with(Setting::Rule, "peaceable"),
            1 => range.with(Setting::Pieces, 1).with(Setting::With, "king=1"),
            2 => range.with(Setting::Pieces, 2).with(Setting::PieceAttackers, 1),
            _ => range.with(Setting::Pieces, random.u8(..4)),
        };
        println!("seed {seed}: {range:?}");
        let record = range.formula("0..", Question::Count);
        assert_eq!(record["proved"], true);
        let series = expansion(&record, 22);
        for side in [0, 1, 2, 3, 4, 5, 6, 21] {
            assert_eq!(series[side], range.count_alone(side, Engine::Auto), "at {side}");
        }
    }
}

#[test]
fn only_plain_counts_are_proved() {
    let kings = || Range::new("kings", "2xN");
    for (range, question) in [
        (kings(), Question::Max),
        (kings().with(Setting::Pieces, "max"), Question::Count),
        (kings().with(Setting::Pieces, "any").with(Setting::Unique, "yes"), Question::Count),
        (kings().with(Setting::Pieces, "any").with(Setting::Topology, "torus"), Question::Count),
        (
            Range::new("kings", "N").with(Setting::Pieces, 2).with(Setting::Shape, "dark"),
            Question::Count,
        ),
        (Range::new("bishops", "N").with(Setting::Pieces, 2), Question::Count),
    ] {
        let record = range.formula("1..", question);
        assert_eq!(record["proved"], false, "{range:?}");
        assert!(record["predicted"].as_u64().unwrap() >= 10);
    }
}

#[test]
fn a_range_or_an_array_has_the_counts_of_its_boards_in_any_order() {
    let any = |range: Range| range.with(Setting::Pieces, "any");
    for (range, sides, is_continued) in [
        (any(Range::new("kings", "3xN")), "0..150,7,0..9,140", true),
        (Range::new("queens", "Nx3"), "0..40,20,4", false),
        (Range::new("dominoes", "N..4x1..90"), "3", true),
        (Range::new("knights", "N").with(Setting::Pieces, 2), "40,1..12,30", true),
    ] {
        let spec = range.spec(sides);
        let mut runner = Runner::new(Options::default());
        let mut has_continued = false;
        for numbered in spec.build_all().unwrap().0.map(Result::unwrap) {
            let listener = &mut Transcript::<Vec<u8>>::default();
            let reply = runner.run_numbered(&numbered, &Request::Count, listener).unwrap();
            let alone = Solver::new().count(&numbered.problem.as_instance()).unwrap();
            assert_eq!(reply.number(), alone.exact_answer(), "{}", reply.subject());
            has_continued |= reply.records()[0].contains("\"continued\":true");
        }
        assert!(has_continued || !is_continued, "{range:?}");
    }
}

fn recurrence(signature: &[i64], first_terms: &[i64]) -> Recurrence {
    let whole = |numbers: &[i64]| numbers.iter().map(|&number| number.into()).collect();
    Recurrence { signature: whole(signature), first_terms: whole(first_terms) }
}

fn found(terms: impl IntoIterator<Item = BigInt>) -> Option<(Recurrence, usize)> {
    let mut finder = Finder::default();
    terms.into_iter().for_each(|term| finder.push(term, &Budget::endless()).unwrap());
    finder.found().map(|(recurrence, predicted)| (recurrence.clone(), predicted))
}

#[test]
fn the_finder_gives_back_a_random_recurrence_and_drops_it_at_a_wrong_term() {
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let order = random.usize(..12);
        let length = order + random.usize(..3);
        let mut numbers = |count| (0..count).map(|_| random.i64(..) | 1).collect_vec();
        let mut wanted = recurrence(&numbers(order), &numbers(length));
        // Such coefficients take several primes.
        wanted.signature.iter_mut().for_each(|coefficient| *coefficient = coefficient.pow(3));

        let mut terms = wanted.terms().take(2 * length + 5).collect_vec();
        assert_eq!(found(terms.clone()), Some((wanted, 5)), "seed {seed}");
        terms[2 * length + 4] += 1;
        assert_eq!(found(terms), None, "seed {seed}");
    }
}

#[test]
fn terms_that_only_agree_modulo_the_first_prime_or_by_fractions_have_no_recurrence() {
    let prime = BigInt::from((1u64 << 56) - 5);
    assert_eq!(found((0..30).map(|n| 1 + &prime * (n / 25))), None);
    assert_eq!(found((0..30).map(|n| BigInt::from(1) << (30 - n))), None);
}

#[test]
fn the_growth_is_the_largest_root_cut_to_nine_decimals() {
    let growth = |signature: &[i64]| {
        Growth::of(&recurrence(signature, signature)).map(|growth| growth.to_string())
    };
    assert_eq!(growth(&[1, 1]).unwrap(), "1.618033988");
    assert_eq!(growth(&[0, 2]).unwrap(), "1.414213562");
    assert_eq!(growth(&[9, -27, 27]).unwrap(), "3.000000000");
    assert_eq!(growth(&[0, 0, 1_000_000_000_000_000_000]).unwrap(), "1000000.000000000");
    assert_eq!([growth(&[]), growth(&[3, -3, 1]), growth(&[0, 0, 1])], [None, None, None]);
}

#[test]
fn a_closed_form_gives_each_term_from_where_it_starts() {
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let first = random.u64(..5);
        let exceptions = random.u64(..3);
        let [a, b] = [(); 2].map(|()| random.u64(1..=6));
        let term = |n: u64| match n < first + exceptions {
            true => BigInt::from(999),
            false => BigInt::from(n.pow(2) / a * (n / b) + n % 2),
        };
        let (recurrence, _) = found((first..400).map(term)).unwrap();
        let ClosedForm { from, polynomials } = ClosedForm::of(&recurrence, first).unwrap();
        assert_eq!(from, first + exceptions, "seed {seed}");
        for n in from..500 {
            let fraction = &polynomials[n as usize % polynomials.len()];
            let value = fraction.numerator.iter().rfold(BigInt::ZERO, |sum, next| sum * n + next);
            assert_eq!(value, term(n) * &fraction.denominator, "seed {seed} at {n}");
        }
    }
}
