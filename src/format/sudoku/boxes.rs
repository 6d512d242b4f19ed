//! The shape of the boxes, where a grid's rules or spaces show it. On the side 6, they could have 2 rows or 3.

use itertools::Itertools;

use super::line::Syntax;
use crate::base::{
    error::Result,
    text::{self, Line},
};

/// The length of a box along a row or a column, if some of the gaps between its cells differ from the first.
fn box_length<T: PartialEq>(gaps: &[T], line: Line) -> Result<Option<usize>> {
    let is_border = |gap: &T| *gap != gaps[0];
    let Some(length) = gaps.iter().position(is_border).map(|gap| gap + 1) else { return Ok(None) };
    let is_even = (1..).zip(gaps).all(|(cells, gap)| is_border(gap) == (cells % length == 0));
    if is_even && (gaps.len() + 1).is_multiple_of(length) {
        return Ok(Some(length));
    }
    Err(line.error_at_start("the rules or spaces here do not divide the grid into equal boxes; make them even, or remove them"))
}

impl Syntax<'_> {
    /// The rows of each box, if the `rows` of a grid show them. Those are slices of the text, and have all their cells.
    pub fn rows_of_a_box(self, text: &str, rows: &[Line]) -> Result<Option<usize>> {
        let side = rows.len();
        let between = |before: &str, after: &str| {
            &text[text::offset_of(text, before) + before.len()..text::offset_of(text, after)]
        };
        let rules_in =
            |gap: &str| gap.chars().filter(|&symbol| self.is_rule(symbol)).collect::<String>();

        let gaps =
            rows.iter().tuple_windows().map(|(above, below)| between(above.text, below.text));
        let gaps = gaps.map(|gap| (gap.matches('\n').count(), gap.trim())).collect_vec();
        let mut shown = box_length(&gaps, rows[0])?;
        for &row in rows {
            let cells = self.cells(row.text);
            // Spaces show nothing where they line up numbers of two digits.
            let has_even_cells = !cells.iter().any(|cell| cell.len() != 1) && side < 10
                || !cells
                    .iter()
                    .tuple_windows()
                    .all(|(left, right)| !between(left, right).is_empty());
            let gaps = cells.iter().tuple_windows().map(|(left, right)| between(left, right));
            let has_rules = gaps.clone().any(|gap| !rules_in(gap).is_empty());
            let gaps = gaps
                .map(|gap| {
                    (
                        rules_in(gap),
                        if has_even_cells && !has_rules { gap.chars().count() } else { 0 },
                    )
                })
                .collect_vec();
            if let Some(columns) = box_length(&gaps, row)?
                && *shown.get_or_insert(side / columns) != side / columns
            {
                return Err(row.error_at_start(format!("these rules make boxes that do not have {side} cells each; move them, or remove them")));
            }
        }
        Ok(shown)
    }
}
