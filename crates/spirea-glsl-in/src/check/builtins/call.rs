//! What the checks of all families ask about a call.

use std::fmt::Display;

use crate::availability::with;
use crate::builtins::lowering::Lowering;
use crate::check::Checker;
use crate::codes;
use crate::extensions::Extension;
use crate::ids::ExprId;
use crate::qualifiers::{Flags, Storage};
use crate::source::Span;
use crate::tree::Constness;
use crate::types::{Scalar, Type};

/// A call whose overload has been chosen.
pub(super) struct Call<'c> {
    pub name: &'c str,
    pub lowering: Lowering,
    pub arguments: &'c [ExprId],
    pub span: Span,
}

impl Call<'_> {
    pub(super) fn ty(&self, cx: &Checker, index: usize) -> Type {
        cx.shader[self.arguments[index]].ty
    }

    /// Reports the call. `fault` goes on a sentence that begins with the function's name.
    #[cold]
    pub(super) fn reject(&self, cx: &mut Checker, fault: impl Display) {
        cx.error(codes::ARGUMENT, self.span, format!("`{}` {fault}", self.name));
    }

    /// Like [`Self::reject`], at one argument.
    #[cold]
    pub(super) fn reject_argument(&self, cx: &mut Checker, index: usize, fault: impl Display) {
        cx.error(codes::ARGUMENT, cx.shader[self.arguments[index]].span, format!("`{}` {fault}", self.name));
    }

    /// Reports an argument that is not known by the time `latest`.
    pub(super) fn require_known(&self, cx: &mut Checker, index: usize, latest: Constness, what: &str) {
        let argument = &cx.shader[self.arguments[index]];
        if argument.constness < latest {
            let detail = if argument.constness == Constness::Specialized { " that is not specialized" } else { "" };
            let message = format!("the {what} of `{}` must be a constant{detail}", self.name);
            cx.error(codes::NOT_CONSTANT, argument.span, message);
        }
    }

    /// The value of an integer argument that must be a constant.
    pub(super) fn constant(&self, cx: &mut Checker, index: usize, what: &str) -> Option<i64> {
        self.require_known(cx, index, Constness::Constant, what);
        cx.shader.constant_int(self.arguments[index])
    }

    /// Reports an argument whose qualifiers forbid what the call does: `forbidding` has those that would.
    pub(super) fn require_access(&self, cx: &mut Checker, index: usize, forbidding: Flags) {
        let argument = self.arguments[index];
        let mut found = cx.shader.flags(argument) & forbidding;
        let is_behind_reference = cx.shader.storage(argument) == Some(Storage::Physical);
        for qualifier in [Flags::WRITE_ONLY, Flags::READ_ONLY] {
            let can_waive = qualifier == Flags::WRITE_ONLY || is_behind_reference;
            if found.contains(qualifier)
                && can_waive
                && cx.waivers.waive(&cx.shader, &mut cx.context, argument, qualifier)
            {
                found -= qualifier;
            }
        }
        if !found.is_empty() {
            let fault = if found.contains(Flags::READ_ONLY) { "write to `readonly`" } else { "read `writeonly`" };
            cx.error(codes::ACCESS, cx.shader[argument].span, format!("`{}` cannot {fault} memory", self.name));
        }
    }

    /// Reports the call unless one of `extensions` is enabled, which this use of the function needs.
    pub(super) fn require_extension(&self, cx: &mut Checker, extensions: &'static [Extension], usage: impl Display) {
        cx.require(&with(extensions), self.span, format_args!("`{}` {usage}", self.name));
    }

    /// Like [`Self::require_extension`], for an operand with these components.
    pub(super) fn require_extension_for(&self, cx: &mut Checker, extensions: &'static [Extension], scalar: Scalar) {
        self.require_extension(cx, extensions, format_args!("on `{}`", scalar.name()));
    }
}
