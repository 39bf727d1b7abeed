//! The capabilities, extensions and versions that the grammar demands for each opcode and enumerant.

use std::fmt::{self, Display};

use spirea_diagnostic::{Diagnostic, Place, codes};
use spirea_spirv::grammar::{
    BuiltIn, Capability, Category, Extension, GroupOperation, Op, OperandKind, Requirements, bits,
};

use crate::rules::prelude::*;
use crate::vocabulary::undeclared::{MISSING_EXTENSION, missing_capability};

codes! {
    /// The module's version of SPIR-V is too old or too new for an instruction, an operand or an extension.
    ///
    /// The version that counts is the one in the module's header, not the newest that the environment reads.
    WRONG_VERSION = "wrong-version";
    /// The module uses an opcode that is reserved, and that no version or extension of SPIR-V defines.
    RESERVED_OPCODE = "reserved-opcode";
}

/// Runs on every instruction, and costs most of them one comparison.
#[inline]
pub(super) fn check(inst: &Inst<'_>) -> Result {
    if inst.is_basic() && inst.cx.has(Capability::Shader) { Ok(()) } else { check_all(inst) }
}

#[cold]
#[inline(never)]
fn check_all(inst: &Inst<'_>) -> Result {
    check_opcode(inst)?;
    check_operands(inst)
}

fn check_opcode(inst: &Inst<'_>) -> Result {
    let cx = inst.cx;
    let op = inst.op();
    let requires = op.info().requires();
    let is_reserved =
        matches!(
            op,
            Op::ImageSparseSampleProjImplicitLod
                | Op::ImageSparseSampleProjExplicitLod
                | Op::ImageSparseSampleProjDrefImplicitLod
                | Op::ImageSparseSampleProjDrefExplicitLod
        ) || matches!(requires, Requirements { capabilities: [], extensions: [], first_version: None, .. });
    if is_reserved {
        return Err(reserved(inst));
    }

    let subject = fmt::from_fn(|f| write!(f, "`{op}`"));
    // This extension is older than the rule that its instructions need `Groups`.
    let is_waived =
        requires.extensions == [Extension::SPV_AMD_shader_ballot] && cx.has_extension(Extension::SPV_AMD_shader_ballot);
    if !is_waived && !has_capability(cx, requires) {
        return Err(missing_capability(inst.into(), &subject, requires.capabilities));
    }
    // A capability answers for the version and the extension, since declaring it needs them too. `Shader` does not.
    let is_covered = !requires.capabilities.is_empty() && op != Op::TerminateInvocation;
    if is_removed(cx, requires) || !is_covered && !is_available(cx, requires) {
        return Err(unavailable(cx, inst.into(), &subject, requires));
    }
    Ok(())
}

fn check_operands(inst: &Inst<'_>) -> Result {
    for (position, &kind) in inst.kinds().iter().enumerate() {
        let Some(kind) = kind else { continue };
        let word = inst.word(position);
        match kind.category() {
            Category::ValueEnum => check_enumerant(inst, position, kind, word)?,
            Category::BitEnum => bits(word).try_for_each(|bit| check_enumerant(inst, position, kind, bit))?,
            _ => {}
        }
    }
    Ok(())
}

fn check_enumerant(inst: &Inst<'_>, position: usize, kind: OperandKind, value: u32) -> Result {
    let Some(enumerant) = kind.enumerant(value) else { return Ok(()) };
    let cx = inst.cx;
    let requires = enumerant.requires();
    let subject = fmt::from_fn(|f| write!(f, "the {} `{}`", kind.info().name, enumerant.name()));
    // What the grammar lists for a capability is what it implies.
    if !has_capability(cx, requires) && kind != OperandKind::Capability && !is_waived(cx, kind, value) {
        return Err(missing_capability(inst.place_of(position), &subject, requires.capabilities));
    }
    if is_removed(cx, requires) || !is_available(cx, requires) {
        return Err(unavailable(cx, inst.place_of(position), &subject, requires));
    }
    Ok(())
}

/// Whether an enumerant may be named without the capability that the grammar lists for it.
fn is_waived(cx: &Context<'_>, kind: OperandKind, value: u32) -> bool {
    match kind {
        // Compilers declare all of `gl_PerVertex`, used or not.
        OperandKind::BuiltIn => {
            matches!(
                BuiltIn::from_word(value),
                Some(BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
            )
        }
        OperandKind::GroupOperation => {
            value <= GroupOperation::ExclusiveScan.word() && cx.has_extension(Extension::SPV_AMD_shader_ballot)
        }
        _ => false,
    }
}

#[inline]
fn has_capability(cx: &Context<'_>, requires: &Requirements) -> bool {
    requires.capabilities.is_empty() || cx.features.has_any(requires.capabilities)
}

#[inline]
fn is_removed(cx: &Context<'_>, requires: &Requirements) -> bool {
    requires.last_version.is_some_and(|last| last < cx.version())
}

/// Whether the module's version or one of its extensions has it. What has neither is left to its capability.
#[inline]
fn is_available(cx: &Context<'_>, requires: &Requirements) -> bool {
    requires.first_version.map_or(requires.extensions.is_empty(), |first| first <= cx.version())
        || requires.extensions.iter().any(|&extension| cx.has_extension(extension))
}

#[cold]
pub(super) fn reserved(inst: &Inst<'_>) -> Diagnostic {
    error(inst, RESERVED_OPCODE, format_args!("`{}` is reserved, so no module may use it", inst.name()))
}

#[cold]
fn unavailable(cx: &Context<'_>, place: Place, subject: &dyn Display, requires: &Requirements) -> Diagnostic {
    let version = cx.version();
    let extensions = any_of(requires.extensions);
    let (code, problem) = match (requires.last_version, requires.first_version, requires.extensions) {
        (Some(last), ..) if last < version => {
            (WRONG_VERSION, format!("was removed after SPIR-V {last}, and the module is {version}"))
        }
        (_, Some(first), []) => (WRONG_VERSION, format!("needs SPIR-V {first}, but the module is {version}")),
        (_, Some(first), _) => (MISSING_EXTENSION, format!("needs the extension {extensions} before SPIR-V {first}")),
        (_, None, _) => (MISSING_EXTENSION, format!("needs the extension {extensions}")),
    };
    let error = error(place, code, format_args!("{subject} {problem}"));
    match requires.extensions {
        [first, ..] if code == MISSING_EXTENSION => error.help(format_args!("add `OpExtension \"{first}\"`")),
        _ => error,
    }
}
