//! Tells what became of each input, to a person or as lines of JSON.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::value::RawValue;
use spirea::Diagnostic;
use spirea::tool::{Sink, diagnostic_fields};
use spirea_files::parallel::BACKLOG_BYTES;

use super::args::{Format, InputArgs};
use super::brief::Brief;
use super::contents::Contents;
use super::job::{Job, Origin};
use super::outcome::{Outcome, Product, catching_panics};
use crate::status::{self, Fatal, Status};

/// A batch that is over sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// The report on one input, ready to print. The workers make these, so that printing is all that waits its turn.
pub(super) struct Entry {
    status: Status,
    stdout: Option<Contents>,
    stderr: String,
}

impl Entry {
    /// The memory that it holds.
    pub(super) fn size(&self) -> usize {
        let stdout = match &self.stdout {
            None => 0,
            Some(Contents::Whole(bytes)) => bytes.capacity(),
            // It holds a module of any size, so no other should queue behind it.
            Some(Contents::Pieces(_)) => BACKLOG_BYTES,
        };
        size_of::<Self>() + stdout + self.stderr.capacity()
    }
}

/// How entries look.
#[derive(Clone, Copy)]
pub(super) struct Style {
    format: Format,
    color: bool,
    brief: Option<Brief>,
}

impl Style {
    /// `of_run` are warnings about the whole run, which follow the input's own diagnostics.
    pub(super) fn entry(self, job: &Job, outcome: Outcome, of_run: &[Diagnostic]) -> Entry {
        let lay_out = |outcome| self.lay_out(job, outcome, of_run);
        catching_panics(|| lay_out(outcome)).unwrap_or_else(|panic| lay_out(Err(panic)))
    }

    fn lay_out(self, job: &Job, outcome: Outcome, of_run: &[Diagnostic]) -> Entry {
        let (status, diagnostics, product) = match outcome {
            Ok(mut product) => (Status::Ok, std::mem::take(&mut product.warnings), product),
            Err(failure) => (failure.status, failure.diagnostics, Product::default()),
        };
        let printed = product.output.filter(|_| job.output.is_none());
        if self.format == Format::Human {
            let name = if matches!(job.origin, Origin::Stdin) { "<stdin>" } else { &job.name };
            let named = diagnostics.iter().map(|it| (it, name)).chain(of_run.iter().map(|it| (it, "<command line>")));
            let render = |(diagnostic, name): (&Diagnostic, &str)| match self.brief {
                Some(brief) => brief.render(diagnostic, name),
                None => diagnostic.render(name, self.color) + "\n\n",
            };
            let stderr = named.map(render).collect();
            return Entry { status, stdout: printed, stderr };
        }
        let printed = printed.map(Contents::whole_if_short);
        let line = Line {
            input: &job.name,
            variant: job.variant.as_deref(),
            status,
            outputs: product.files,
            output: job.output.as_ref().filter(|_| status == Status::Ok).map(|path| path.to_string_lossy()),
            text: if let Some(Contents::Whole(text)) = &printed { Some(decoded(text)) } else { None },
            reflection: product.reflection.as_deref(),
            source_map: product.source_map.map(|map| RawValue::from_string(map.to_string()).expect("it is JSON")),
            diagnostics: diagnostics.iter().chain(of_run).map(|it| diagnostic_fields(it, Some(&job.name))).collect(),
        };
        let mut line = serde_json::to_vec(&line).expect("every field has a JSON form");
        line.push(b'\n');
        let stdout = if let Some(Contents::Pieces(text)) = printed { with_text(line, text) } else { line.into() };
        Entry { status, stdout: Some(stdout), stderr: String::new() }
    }
}

/// Like [`String::from_utf8_lossy`], which is slow on text that needs no repair.
fn decoded(text: &[u8]) -> Cow<'_, str> {
    str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Cow::Borrowed)
}

/// A JSON line, with a last field that is made as it is written.
fn with_text(line: Vec<u8>, text: impl Fn(Sink) -> io::Result<()> + Send + 'static) -> Contents {
    Contents::pieces(move |sink| {
        let (fields, end) = line.split_at(line.len() - "}\n".len());
        sink(&[fields, br#","text":""#].concat())?;
        text(&mut |piece| {
            let quoted = serde_json::to_vec(&decoded(piece))?;
            sink(&quoted[1..quoted.len() - 1])
        })?;
        sink(&[b"\"", end].concat())
    })
}

/// The JSON line of one input.
#[derive(Serialize)]
struct Line<'a, D> {
    input: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<&'a str>,
    status: Status,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outputs: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reflection: Option<&'a RawValue>,
    #[serde(rename = "sourceMap", skip_serializing_if = "Option::is_none")]
    source_map: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diagnostics: Vec<D>,
}

/// Prints the entries, and keeps the score.
pub(super) struct Reporter {
    style: Style,
    total: usize,
    done: usize,
    failed: usize,
    status: Status,
    start: Instant,
    /// It draws only on a terminal, and clears itself when dropped.
    bar: Option<ProgressBar>,
}

impl Reporter {
    pub(super) fn new(args: &InputArgs, total: usize) -> Self {
        let color = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
        let style = Style { format: args.format, color, brief: args.brief };
        Self { style, total, done: 0, failed: 0, status: Status::Ok, start: Instant::now(), bar: None }
    }

    pub(super) fn style(&self) -> Style {
        self.style
    }

    pub(super) fn print(&mut self, job: &Job, entry: &Entry) -> Result<(), Fatal> {
        // Text that is made only now can still meet a fault of ours. The report of that starts on a line of its own.
        let status = match catching_panics(|| self.show(entry)) {
            Ok(shown) => shown.map(|()| entry.status)?,
            Err(panic) => {
                status::print(b"\n")?;
                self.show(&self.style.entry(job, Err(panic), &[])).map(|()| Status::Internal)?
            }
        };
        self.done += 1;
        self.failed += usize::from(status != Status::Ok);
        self.status = self.status.and(status);
        self.show_progress();
        Ok(())
    }

    fn show(&self, entry: &Entry) -> Result<(), Fatal> {
        let print = || {
            if !entry.stderr.is_empty() {
                // If standard error cannot be written, there is nowhere to say so.
                let _ = anstream::stderr().write_all(entry.stderr.as_bytes());
            }
            entry.stdout.as_ref().map_or(Ok(()), |contents| status::print_with(|stdout| contents.write_to(stdout)))
        };
        let shares_terminal = || !entry.stderr.is_empty() || (entry.stdout.is_some() && io::stdout().is_terminal());
        self.bar.as_ref().filter(|_| shares_terminal()).map_or_else(print, |bar| bar.suspend(print))
    }

    fn show_progress(&mut self) {
        if self.bar.is_none() && self.done < self.total && self.start.elapsed() > PATIENCE {
            let style = ProgressStyle::with_template("[{bar:40}] {pos}/{len}, {eta} left").expect("a valid template");
            self.bar = Some(ProgressBar::new(self.total as u64).with_style(style.progress_chars("=> ")));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(self.done as u64);
        }
    }

    pub(super) fn finish(mut self) -> Status {
        self.bar = None;
        if self.style.format == Format::Human && self.style.brief.is_none() && self.total > 1 && self.failed > 0 {
            let _ = writeln!(io::stderr(), "{} of {} inputs failed", self.failed, self.total);
        }
        self.status
    }
}
