//! The words that rules are written in, so that a rule reads like its paragraph in the specification.
//!
//! An [`Inst`] hands out [`Subject`]s: its result type and its operands. A subject is checked against a [`Pattern`] or
//! another subject, and words the error itself. Nothing is formatted until a check fails.

pub(crate) mod decorated;
mod inst;
pub(crate) mod pattern;
pub(crate) mod scope;
pub(crate) mod semantics;
pub(crate) mod shape;
pub(crate) mod signature;
pub(crate) mod subject;
pub(crate) mod undeclared;

use std::fmt::{self, Display};

use bitflags::Flags;
pub(crate) use inst::Inst;
use spirea_diagnostic::{Code, Diagnostic, Place};
use spirea_spirv::grammar::{Category, Enumerant};
pub(crate) use subject::CODES;

pub(crate) type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// The rule of one opcode.
pub(crate) type Rule = for<'v> fn(&'v Inst<'v>) -> Result;

/// A rule about who may use the results of one opcode. It gets the user, the operand's position and the definition.
/// Names and decorations are users too, and come before the definition.
pub(crate) type UseRule = for<'v> fn(&'v Inst<'v>, usize, spirea_spirv::Inst<'v>) -> Result;

/// Fails at `$place` unless `$holds`. Calls after the message refine the error:
/// `ensure!(n < 4, inst.place_of(1), CODE, "…"; .vuid("…").help("…"))`.
macro_rules! ensure {
    ($holds:expr, $place:expr, $code:expr, $($message:expr),+ $(; $(.$method:ident($($argument:expr),*))+)?) => {
        if !$holds {
            return Err($crate::vocabulary::error($place, $code, format_args!($($message),+))$($(.$method($($argument),*))+)?);
        }
    };
}
pub(crate) use ensure;

#[cold]
pub(crate) fn error(place: impl Into<Place>, code: &'static Code, message: fmt::Arguments<'_>) -> Diagnostic {
    Diagnostic::invalid(code, message).at(place)
}

/// Adds the declaration of `ty` to `error`.
pub(crate) fn declared_here(error: Diagnostic, ty: spirea_spirv::analysis::Type<'_>) -> Diagnostic {
    match ty.def() {
        Some(def) => error.related(def.place_of_result(), "declared here"),
        None => error,
    }
}

/// Displays as `1 member` or `2 members`.
pub(crate) fn counted(count: u64, noun: &str) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{count} {noun}{}", if count == 1 { "" } else { "s" }))
}

/// Refines the error of a check that words its own.
pub(crate) trait Refine: Sized {
    fn refine(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self;

    /// Names Vulkan's rule, without the `VUID-` prefix. Other environments leave it out.
    #[inline]
    fn vuid(self, vuid: impl Display) -> Self {
        self.refine(|error| error.vuid(vuid))
    }

    #[inline]
    fn help(self, help: impl Display) -> Self {
        self.refine(|error| error.help(help))
    }

    #[inline]
    fn code(self, code: &'static Code) -> Self {
        self.refine(|mut error| {
            error.code = code;
            error
        })
    }
}

impl<T> Refine for Result<T> {
    #[inline]
    fn refine(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        self.map_err(change)
    }
}

/// Ends a rule on a check whose subject is no longer needed.
pub(crate) trait Done {
    fn done(self) -> Result;
}

impl<T> Done for Result<T> {
    #[inline]
    fn done(self) -> Result {
        self.map(drop)
    }
}

/// Whether an enumerant's parameters are ids, which only the `…Id` form of its instruction can hold.
pub(crate) fn has_id_parameters(enumerant: Enumerant) -> bool {
    enumerant.operands().iter().any(|it| it.kind.category() == Category::Id)
}

/// Displays as `A, B or C`.
pub(crate) fn any_of<T: Display>(choices: &[T]) -> impl Display {
    fmt::from_fn(move |f| {
        for (index, choice) in choices.iter().enumerate() {
            let separator = match choices.len() - index {
                1 => "",
                2 => " or ",
                _ => ", ",
            };
            write!(f, "{choice}{separator}")?;
        }
        Ok(())
    })
}

/// Displays a mask as `A|B`, the way that assembly spells it.
pub(crate) fn names(mask: impl Flags) -> impl Display {
    fmt::from_fn(move |f| f.write_str(&name_list(&mask).join("|")))
}

/// Displays a mask as `A, B or C`.
pub(crate) fn one_of(mask: impl Flags) -> impl Display {
    fmt::from_fn(move |f| any_of(&name_list(&mask)).fmt(f))
}

fn name_list(mask: &impl Flags) -> Vec<&'static str> {
    mask.iter_names().map(|(name, _)| name).collect()
}
