//! The one diagnostic type of spirea. This crate is internal: use the `spirea` crate.
//!
//! A stage that works on a binary module only says *where* (a [`Label`] on an instruction) and writes ids as `%31`.
//! `spirea-text` later adds the [`Excerpt`]s, the source [`Location`] and the ids' names, so no stage pays for them
//! until something has failed.

mod code;
pub mod parse;
mod place;

use std::fmt;
use std::ops::{Deref, DerefMut};

pub use code::{Code, Explained};
pub use place::{Excerpt, Highlight, Label, Location, Place};

/// What a diagnostic means for the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The input breaks a rule.
    Invalid,
    /// The input is valid, but the target cannot express it.
    Unsupported,
    /// A fault in spirea.
    Internal,
    /// The work was done, with something to know about it.
    Warning,
}

/// An error or a warning. It is one word wide, so a `Result` that holds one costs the valid path nothing.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

/// The contents of a [`Diagnostic`].
#[derive(Clone, Debug)]
pub struct Details {
    pub kind: Kind,
    pub code: &'static Code,
    pub message: String,
    pub help: Option<String>,
    pub notes: Vec<String>,
    /// The whole identifier, such as `VUID-StandaloneSpirv-None-04633`.
    pub vuid: Option<String>,
    /// The instruction at fault.
    pub primary: Option<Label>,
    /// Other instructions that explain the fault.
    pub related: Vec<Label>,
    /// The place in the source text, where one is known.
    pub location: Option<Location>,
    /// The name of the input, where the call was given one.
    pub input_name: Option<String>,
    /// Text to show, most relevant first.
    pub excerpts: Vec<Excerpt>,
}

impl Diagnostic {
    #[cold]
    pub fn new(kind: Kind, code: &'static Code, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            code,
            message: message.to_string(),
            help: None,
            notes: Vec::new(),
            vuid: None,
            primary: None,
            related: Vec::new(),
            location: None,
            input_name: None,
            excerpts: Vec::new(),
        }))
    }

    pub fn invalid(code: &'static Code, message: impl fmt::Display) -> Self {
        Self::new(Kind::Invalid, code, message)
    }

    pub fn unsupported(code: &'static Code, message: impl fmt::Display) -> Self {
        Self::new(Kind::Unsupported, code, message)
    }

    pub fn warning(code: &'static Code, message: impl fmt::Display) -> Self {
        Self::new(Kind::Warning, code, message)
    }

    /// Sets the place at fault.
    #[must_use]
    pub fn at(mut self, place: impl Into<Place>) -> Self {
        self.primary = Some(Label { place: place.into(), text: String::new() });
        self
    }

    /// Sets the few words shown under the place at fault.
    #[must_use]
    pub fn label(mut self, text: impl fmt::Display) -> Self {
        if let Some(primary) = &mut self.primary {
            primary.text = text.to_string();
        }
        self
    }

    /// Adds another place that explains the fault.
    #[must_use]
    pub fn related(mut self, place: impl Into<Place>, text: impl fmt::Display) -> Self {
        self.related.push(Label { place: place.into(), text: text.to_string() });
        self
    }

    /// Says what would mend the fault.
    #[must_use]
    pub fn help(mut self, help: impl fmt::Display) -> Self {
        self.help = Some(help.to_string());
        self
    }

    #[must_use]
    pub fn note(mut self, note: impl fmt::Display) -> Self {
        self.notes.push(note.to_string());
        self
    }

    /// Names Vulkan's rule, given without its `VUID-` prefix.
    #[must_use]
    pub fn vuid(mut self, vuid: impl fmt::Display) -> Self {
        self.vuid = Some(format!("VUID-{vuid}"));
        self
    }

    /// The index of the instruction at fault, counted from 0.
    pub fn instruction(&self) -> Option<u32> {
        self.primary.as_ref().map(|label| label.place.instruction)
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}
