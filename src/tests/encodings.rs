//! Each encoding on every assignment of up to 8 inputs: a legal one must extend to exactly one
//! model.

use crate::{
    Amo, Solver,
    cnf::{Cnf, Constraints, Kind},
};

/// How many ways there are to give the remaining variables values.
fn models(cnf: &Cnf, values: &mut Vec<bool>) -> u32 {
    let is_false = |clause: &[_]| {
        clause
            .iter()
            .all(|lit: &crate::cnf::Lit| lit.var().index() < values.len() && !lit.holds_in(values))
    };
    if cnf.clauses.iter().any(is_false) {
        return 0;
    }
    if values.len() == cnf.variables {
        return 1;
    }
    let mut with = |value| {
        values.push(value);
        let count = models(cnf, values);
        values.pop();
        count
    };
    with(false) + with(true)
}

fn assert_allows(constraints: &Constraints, amo: Amo, least: u64, most: u64) {
    let cnf = Cnf::of(constraints, amo, &Solver::new().budget()).unwrap();
    for set in 0..1u32 << constraints.inputs {
        let mut values = (0..constraints.inputs).map(|input| set >> input & 1 == 1).collect();
        let is_legal = (least..=most).contains(&set.count_ones().into());
        assert_eq!(
            models(&cnf, &mut values),
            u32::from(is_legal),
            "{amo}, {least} to {most}, {values:?}"
        );
    }
}

#[test]
fn each_at_most_one_encoding_has_one_model_for_each_legal_input() {
    for (&amo, inputs) in itertools::iproduct!(Amo::ALL, 0..=8) {
        let mut constraints = Constraints::new(inputs);
        constraints.add("", Kind::AtMostOne, [constraints.input_lits()].into_iter().collect());
        assert_allows(&constraints, amo, 0, 1);
    }
}

#[test]
fn each_total_has_one_model_for_each_legal_input() {
    for inputs in 0..=8 {
        for (least, most) in
            (0..=inputs + 1).flat_map(|least| (least..=inputs + 1).map(move |most| (least, most)))
        {
            let mut constraints = Constraints::new(inputs as usize);
            constraints.add(
                "",
                Kind::Total { least, most },
                constraints.input_lits().map(|lit| [lit]).collect(),
            );
            assert_allows(&constraints, Amo::Auto, least, most);
        }
    }
}

#[test]
fn each_count_with_an_escape_has_one_model_for_each_legal_input() {
    for (inputs, least, most) in itertools::iproduct!(1..=8, 0..=8, 0..=8) {
        let mut constraints = Constraints::new(inputs);
        constraints.add(
            "",
            Kind::Unless { least, most },
            [constraints.input_lits()].into_iter().collect(),
        );
        let cnf = Cnf::of(&constraints, Amo::Auto, &Solver::new().budget()).unwrap();
        for set in 0..1u32 << inputs {
            let mut values = (0..inputs).map(|input| set >> input & 1 == 1).collect();
            let is_legal = set & 1 == 1 || (least..=most).contains(&set.count_ones().into());
            assert_eq!(
                models(&cnf, &mut values),
                u32::from(is_legal),
                "{least} to {most}, {values:?}"
            );
        }
    }
}
