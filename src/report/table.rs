//! Tables of text, for a terminal, a spreadsheet or a paper.

use comfy_table::{CellAlignment, TableComponent, presets};
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
}

pub(crate) struct Table {
    pub columns: Vec<(&'static str, Align)>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn without_blank_columns(mut self) -> Self {
        for at in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row[at].is_empty()) {
                self.columns.remove(at);
                self.rows.iter_mut().for_each(|row| drop(row.remove(at)));
            }
        }
        self
    }

    /// The header, and then each row, with `escape` applied to every cell.
    fn lines(&self, escape: fn(&str) -> String) -> impl Iterator<Item = Vec<String>> {
        let header = self.columns.iter().map(|(title, _)| escape(title)).collect();
        [header]
            .into_iter()
            .chain(self.rows.iter().map(move |row| row.iter().map(|cell| escape(cell)).collect()))
    }

    pub fn terminal(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_preset(presets::NOTHING).set_style(TableComponent::HeaderLines, '-');
        table.set_header(self.columns.iter().map(|&(title, _)| title)).add_rows(&self.rows);
        for (column, &(_, align)) in table.column_iter_mut().zip(&self.columns) {
            column.set_padding((0, 2));
            column.set_cell_alignment(if align == Align::Left {
                CellAlignment::Left
            } else {
                CellAlignment::Right
            });
        }
        table.trim_fmt()
    }

    pub fn csv(&self) -> String {
        self.lines(escape_csv).map(|cells| cells.join(",")).join("\n")
    }

    pub fn markdown(&self) -> String {
        let rule = self
            .columns
            .iter()
            .map(|&(_, align)| if align == Align::Left { ":--" } else { "--:" }.to_owned());
        let mut lines = self.lines(escape_markdown).collect_vec();
        lines.insert(1, rule.collect());
        lines.iter().map(|cells| format!("| {} |", cells.join(" | "))).join("\n")
    }

    pub fn latex(&self) -> String {
        let aligns: String = self
            .columns
            .iter()
            .map(|&(_, align)| if align == Align::Left { 'l' } else { 'r' })
            .collect();
        let mut lines =
            self.lines(escape_latex).map(|cells| format!("{} \\\\\n", cells.join(" & ")));
        let (header, body): (String, String) = (lines.next().unwrap_or_default(), lines.collect());
        format!(
            "\\begin{{tabular}}{{{aligns}}}\n\\hline\n{header}\\hline\n{body}\\hline\n\\end{{tabular}}"
        )
    }
}

fn escape_csv(text: &str) -> String {
    // A spreadsheet would run a cell that starts like a formula.
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    if text.contains([',', '"', '\n', '\r']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

fn escape_markdown(text: &str) -> String {
    let escape = |symbol: char| match symbol {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '|' | '&' | '~' | '$' => format!("\\{symbol}"),
        '\n' | '\r' => " ".into(),
        _ => symbol.into(),
    };
    text.chars().map(escape).collect()
}

fn escape_latex(text: &str) -> String {
    let escape = |symbol: char| match symbol {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{symbol}"),
        '<' | '>' | '|' => format!("${symbol}$"),
        '[' | ']' | '*' => format!("{{{symbol}}}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        'µ' => "$\\mu$".into(),
        '±' => "$\\pm$".into(),
        '\n' | '\r' => " ".into(),
        _ => symbol.into(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_text_stays_text_in_every_format() {
        let table = Table {
            columns: vec![("name", Align::Left)],
            rows: vec![vec![r#"=a|b,"\c_%"#.into()]],
        };
        assert_eq!(table.csv(), "name\n\"'=a|b,\"\"\\c_%\"");
        assert_eq!(table.markdown(), "| name |\n| :-- |\n| =a\\|b,\"\\\\c\\_% |");
        assert!(table.latex().contains(r#"=a$|$b,"\textbackslash{}c\_\% \\"#));
    }
}
