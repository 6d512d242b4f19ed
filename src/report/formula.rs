//! The formula of a sequence, in expressions that PARI/GP and SymPy read.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use serde::Serialize;

use super::counted;
use crate::task::sequence::{ClosedForm, Finding, Fraction, Growth, Standing, Theorem};

/// All that follows from a recurrence. Numbers that can be long are strings, and polynomials go by ascending powers.
#[derive(Serialize)]
pub(crate) struct FormulaRecord {
    signature: Vec<String>,
    numerator: Vec<String>,
    denominator: Vec<String>,
    /// The right side of a(n) = …, and the least n for which that holds.
    recurrence: String,
    recurrence_from: u64,
    generating_function: String,
    /// One for each residue of n modulo their number.
    closed_forms: Vec<String>,
    closed_forms_from: Option<u64>,
    growth: Option<String>,
    proved: bool,
    predicted: Option<usize>,
}

impl FormulaRecord {
    /// The first term is for n = `first`.
    pub fn of(Finding { recurrence, standing }: &Finding, first: u64) -> Self {
        let in_words = |numbers: &[BigInt]| numbers.iter().map(BigInt::to_string).collect_vec();
        let mut numerator = recurrence.numerator();
        if !numerator.is_empty() {
            numerator.splice(..0, vec![BigInt::ZERO; first as usize]);
        }
        let denominator = recurrence.denominator();
        let earlier_terms = (1..).map(|back| format!("a(n-{back})"));
        let growth = Growth::of(recurrence);
        let closed_form = growth.is_none().then(|| ClosedForm::of(recurrence, first)).flatten();
        let polynomials = closed_form.iter().flat_map(|form| &form.polynomials);

        Self {
            signature: in_words(&recurrence.signature),
            numerator: in_words(&numerator),
            denominator: in_words(&denominator),
            recurrence: sum(recurrence.signature.iter().zip(earlier_terms)),
            recurrence_from: first + recurrence.length() as u64,
            generating_function: generating_function(&numerator, &denominator),
            closed_forms: polynomials.map(fraction).collect(),
            closed_forms_from: closed_form.as_ref().map(|form| form.from),
            growth: growth.as_ref().map(Growth::to_string),
            proved: matches!(standing, Standing::Proved(_)),
            predicted: match standing {
                Standing::Proved(_) => None,
                Standing::Conjectured(predicted) => Some(*predicted),
            },
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![
            format!("signature: ({})", self.signature.join(", ")),
            format!("recurrence: a(n) = {} for n >= {}", self.recurrence, self.recurrence_from),
            format!("generating function: {}", self.generating_function),
        ];
        let period = self.closed_forms.len();
        for (residue, form) in self.closed_forms.iter().enumerate() {
            let from = self.closed_forms_from.unwrap_or_default();
            let class =
                if period > 1 { format!(", n % {period} == {residue}") } else { String::new() };
            lines.push(format!("closed form: {form} for n >= {from}{class}"));
        }
        lines.extend(self.growth.iter().map(|growth| format!("growth: {growth}")));
        lines.push(match self.predicted {
            None => "status: proved".into(),
            Some(terms) => format!("status: conjectured; it predicted {terms} further terms"),
        });
        lines
    }
}

/// What a proof rests on, besides its terms.
pub(crate) fn theorem(theorem: Theorem) -> String {
    match theorem {
        Theorem::Strip { states, from } => {
            let start =
                if from > 0 { format!(" from the length {from} on") } else { String::new() };
            format!("the strip's sweep repeats with {}{start}", counted(states as u64, "state"))
        }
        Theorem::Leapers { degree, from } => format!(
            "these leapers give a polynomial of degree {degree} at most from the side {from} on"
        ),
    }
}

/// The sum of each coefficient times its factor, which may be empty.
fn sum<'a>(products: impl Iterator<Item = (&'a BigInt, String)>) -> String {
    let mut text = String::new();
    for (coefficient, factor) in products.filter(|(coefficient, _)| !coefficient.is_zero()) {
        text += match (text.is_empty(), coefficient.is_negative()) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &match coefficient.magnitude() {
            size if factor.is_empty() => size.to_string(),
            size if size.is_one() => factor,
            size => format!("{size}*{factor}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

fn power(variable: char, exponent: usize) -> String {
    match exponent {
        0 => String::new(),
        1 => variable.into(),
        _ => format!("{variable}^{exponent}"),
    }
}

/// In brackets, if it is a sum.
fn as_factor(expression: String) -> String {
    if expression.contains(' ') { format!("({expression})") } else { expression }
}

fn fraction(Fraction { numerator, denominator }: &Fraction) -> String {
    let by_descending_powers = numerator.iter().enumerate().rev();
    let polynomial = sum(by_descending_powers.map(|(at, number)| (number, power('n', at))));
    if denominator.is_one() {
        polynomial
    } else {
        format!("{}/{denominator}", as_factor(polynomial))
    }
}

fn generating_function(numerator: &[BigInt], denominator: &[BigInt]) -> String {
    let in_x = |polynomial: &[BigInt]| {
        sum(polynomial.iter().enumerate().map(|(at, number)| (number, power('x', at))))
    };
    let lowest = numerator.iter().take_while(|number| number.is_zero()).count();
    let above = match &numerator[lowest..] {
        [only] => sum([(only, power('x', lowest))].into_iter()),
        rest if lowest > 0 => format!("{}*({})", power('x', lowest), in_x(rest)),
        all => as_factor(in_x(all)),
    };
    if denominator.len() == 1 { above } else { format!("{above}/({})", in_x(denominator)) }
}
