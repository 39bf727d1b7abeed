//! The same layout in a tenth of the code, for the npm package. It has no colour, gives each label a line of its own,
//! and takes every character to be one column wide.

use std::fmt::Write;

use spirea_diagnostic::{Details, Excerpt, Kind};

use super::{footers, origin, printable, shown_excerpts};

pub(crate) fn render(diagnostic: &Details, input_name: &str) -> String {
    let last_line = |it: &Excerpt| Some(it.first_line?.saturating_add(it.text.matches('\n').count() as u32));
    let width = shown_excerpts(diagnostic).filter_map(last_line).max().map_or(0, |line| line.to_string().len());
    let level = if diagnostic.kind == Kind::Warning { "warning" } else { "error" };
    let mut page = Page { out: String::new(), width };
    page.paragraph(&format!("{level}[{}]: ", diagnostic.code.name), &diagnostic.message);
    _ = write!(page.out, "\n{:width$}--> {}", "", origin(diagnostic, input_name));
    shown_excerpts(diagnostic).for_each(|excerpt| page.excerpt(excerpt));
    for (index, (footer, text)) in footers(diagnostic).enumerate() {
        if index == 0 {
            page.row("", "");
        }
        page.out.push('\n');
        page.paragraph(&format!("{:width$} = {}: ", "", footer.name()), &text);
    }
    page.out
}

struct Page {
    out: String,
    /// That of the line numbers.
    width: usize,
}

impl Page {
    fn paragraph(&mut self, lead: &str, text: &str) {
        self.out.push_str(lead);
        self.out.push_str(&printable(text).replace('\n', &format!("\n{:1$}", "", lead.len())));
    }

    fn row(&mut self, number: &str, text: &str) {
        _ = write!(self.out, "\n{number:>0$} | {1}", self.width, shown(text));
        self.out.truncate(self.out.trim_end_matches(' ').len());
    }

    fn excerpt(&mut self, excerpt: &Excerpt) {
        self.row("", "");
        let mut start = 0;
        for (index, line) in (0..).zip(excerpt.text.split('\n')) {
            self.row(&excerpt.first_line.map_or_else(String::new, |it| it.saturating_add(index).to_string()), line);
            let column = |byte: usize| shown(&line[..line.floor_char_boundary(byte - start)]).chars().count();
            for mark in excerpt.highlights.iter().filter(|it| (start..=start + line.len()).contains(&it.range.start)) {
                let (from, to) = (column(mark.range.start), column(mark.range.end));
                let underline = if mark.is_primary { "^" } else { "-" }.repeat((to - from).max(1));
                self.row("", &format!("{:from$}{underline} {}", "", mark.text));
            }
            start += line.len() + 1;
        }
    }
}

fn shown(text: &str) -> String {
    printable(&text.replace('\t', "    "))
}

#[cfg(test)]
mod tests {
    use spirea_diagnostic::{Code, Diagnostic, Highlight};

    use super::*;

    fn diagnostic(first_line: Option<u32>, text: &str, marks: &[(&str, &str)]) -> Diagnostic {
        let mark = |&(part, label): &(&str, &str)| {
            let start = text.find(part).unwrap();
            Highlight { range: start..start + part.len(), text: label.to_owned(), is_primary: part == marks[0].0 }
        };
        let mut diagnostic = Diagnostic::invalid(&Code { name: "code" }, "two\nlines \u{1b}");
        let highlights = marks.iter().map(mark).collect();
        diagnostic.excerpts.push(Excerpt { first_line, text: text.to_owned(), highlights });
        diagnostic
    }

    #[test]
    fn one_label_to_a_line_looks_as_the_command_prints_it() {
        for first_line in [None, Some(1), Some(99)] {
            let bare = diagnostic(first_line, "int é;\n\té = b;", &[("b", ""), ("int", "declared here")]);
            for it in [bare.clone().note("one\nnote").vuid("1").help("some help"), bare] {
                assert_eq!(render(&it, "a.frag"), crate::render::render(&it, "a.frag", false));
            }
        }
    }

    #[test]
    fn labels_do_not_share_a_line() {
        let text = render(&diagnostic(Some(7), "\u{1b} a + b", &[("a", "this"), ("b", "that")]), "a.frag");
        assert!(text.ends_with("7 | \\u{1b} a + b\n  |        ^ this\n  |            - that"), "{text}");
    }
}
