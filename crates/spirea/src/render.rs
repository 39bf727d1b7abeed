//! Lays a diagnostic out for a person, as rustc does.

use annotate_snippets::renderer::{DEFAULT_LINE_NUM_STYLE, Style};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use spirea_diagnostic::{Details, Excerpt, Highlight, Kind};

pub(crate) fn render(diagnostic: &Details, input_name: &str, color: bool) -> String {
    let level = if diagnostic.kind == Kind::Warning { Level::WARNING } else { Level::ERROR };
    let group = Group::with_title(level.primary_title(printable(&diagnostic.message)).id(diagnostic.code.name))
        .element(Origin::path(origin(diagnostic, input_name)))
        .elements(shown_excerpts(diagnostic).map(snippet))
        .elements(footers(diagnostic).map(|(level, text)| level.message(printable(&text))));
    let renderer = if color { Renderer::styled() } else { Renderer::plain() };
    // The renderer heads each excerpt with `:::` and a path, but the origin above has already said where they are.
    let style = if color { DEFAULT_LINE_NUM_STYLE } else { Style::new() };
    let heading = format!("{style}::: {style:#}");
    // In a line of source, it mends only the controls of ASCII.
    let text = renderer.render(&[group]).replace(|it: char| it.is_control() && !it.is_ascii(), "\u{fffd}");
    text.lines().filter(|line| line.trim_start() != heading).collect::<Vec<_>>().join("\n")
}

fn footers(diagnostic: &Details) -> impl Iterator<Item = (Level<'static>, String)> {
    let notes = diagnostic.notes.iter().cloned().chain(diagnostic.vuid.iter().map(|it| format!("this breaks {it}")));
    notes.map(|note| (Level::NOTE, note)).chain(diagnostic.help.clone().map(|help| (Level::HELP, help)))
}

fn shown_excerpts(diagnostic: &Details) -> impl Iterator<Item = &Excerpt> {
    diagnostic.excerpts.iter().filter(|excerpt| !repeats_source(diagnostic, excerpt))
}

/// Whether this is disassembly of nothing but the line that is also shown as the input has it.
fn repeats_source(diagnostic: &Details, excerpt: &Excerpt) -> bool {
    let input_is_shown =
        diagnostic.excerpts.len() > 1 && diagnostic.location.as_ref().is_some_and(|it| it.file.is_none());
    input_is_shown && excerpt.first_line.is_none() && excerpt.highlights.iter().all(|highlight| highlight.is_primary)
}

/// `a.spv, instruction 41 (a.frag:12:5)`. A line of the input itself comes first, where editors look for it.
fn origin(diagnostic: &Details, input_name: &str) -> String {
    let input_name = spirea_text::printable(input_name);
    let instruction = diagnostic.primary.as_ref().map(|label| format!(", instruction {}", label.place.instruction));
    let instruction = instruction.unwrap_or_default();
    let Some(location) = &diagnostic.location else { return format!("{input_name}{instruction}") };
    let (line, column) = (location.line, location.column.map(|column| format!(":{column}")).unwrap_or_default());
    match location.file.as_deref().map(spirea_text::printable) {
        Some(file) if instruction.is_empty() => format!("{file}:{line}{column} (in {input_name})"),
        Some(file) => format!("{input_name}{instruction} ({file}:{line}{column})"),
        None => format!("{input_name}:{line}{column}{instruction}"),
    }
}

fn snippet(excerpt: &Excerpt) -> Snippet<'_, Annotation<'_>> {
    Snippet::source(&excerpt.text)
        .line_numbering(excerpt.first_line.is_some())
        .line_start(excerpt.first_line.unwrap_or(1) as usize)
        .fold(false)
        .annotations(excerpt.highlights.iter().map(annotation))
}

fn annotation(highlight: &Highlight) -> Annotation<'_> {
    let kind = if highlight.is_primary { AnnotationKind::Primary } else { AnnotationKind::Context };
    kind.span(highlight.range.clone()).label(Some(spirea_text::printable(&highlight.text)).filter(|it| !it.is_empty()))
}

/// Strings that come from a module must not steer the terminal.
fn printable(text: &str) -> String {
    text.split('\n').map(spirea_text::printable).collect::<Vec<_>>().join("\n")
}
