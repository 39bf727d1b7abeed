//! Lays a diagnostic out for a person, as rustc does.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use spirea_diagnostic::{Details, Excerpt, Highlight, Kind};

pub(crate) fn render(diagnostic: &Details, input_name: &str, color: bool) -> String {
    let level = if diagnostic.kind == Kind::Warning { Level::WARNING } else { Level::ERROR };
    let group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code.name))
        .element(Origin::path(origin(diagnostic, input_name)))
        .elements(diagnostic.excerpts.iter().map(snippet))
        .elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(printable(note))))
        .elements(diagnostic.vuid.iter().map(|vuid| Level::NOTE.message(format!("this breaks {vuid}"))))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(printable(help))));
    let renderer = if color { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group])
}

/// `a.spv, instruction 41 (a.frag:12:5)`. A line of the input itself comes first, where editors look for it.
fn origin(diagnostic: &Details, input_name: &str) -> String {
    let instruction = diagnostic.primary.as_ref().map(|label| format!(", instruction {}", label.place.instruction));
    let instruction = instruction.unwrap_or_default();
    let Some(location) = &diagnostic.location else { return format!("{input_name}{instruction}") };
    let (line, column) = (location.line, location.column.map(|column| format!(":{column}")).unwrap_or_default());
    match &location.file {
        Some(file) => format!("{input_name}{instruction} ({}:{line}{column})", printable(file)),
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
    kind.span(highlight.range.clone()).label(Some(highlight.text.as_str()).filter(|text| !text.is_empty()))
}

/// Strings that come from a module must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}
