//! Extended instruction sets: their imports, and the way from an instruction to its set's table.
//!
//! A set that computes is a table of [`signature`]s, which speak of types. A set that describes the module is a table
//! of [`reference`]s, which speak of the instructions that operands come from.

mod clspv;
mod debug_info;
mod debug_source;
mod glsl;
mod opencl;
mod reference;
mod signature;

use std::ops::RangeInclusive;

use spirea_diagnostic::codes;
use spirea_spirv::grammar::{DebugPrintfOp, ExtSet, Extension, GlslOp, Op, OpenClOp};
use spirea_spirv::{Inst as Raw, Version};

use super::left_out::{self, IS_FOR_WGSL_ONLY};
use crate::rules::prelude::*;
use crate::vocabulary::undeclared::MISSING_EXTENSION;

pub(super) use debug_source::check_module;

codes! {
    /// An extended instruction set is imported with no version, an unknown one, or one too old for an instruction.
    ///
    /// The version is the number after the last dot of the name, as in `NonSemantic.Shader.DebugInfo.100`.
    IMPORT_VERSION = "import-version";
    /// `OpExtInstWithForwardRefsKHR` is used for an instruction that has an effect, or that refers to nothing ahead.
    ///
    /// It exists so that non-semantic instructions, such as debug information, can refer to each other in cycles.
    FORWARD_EXT_INST = "forward-extended-instruction";
    /// An operand of a debug instruction is not what its place asks for.
    ///
    /// Names are `OpString`s, and types, scopes and sources are other debug instructions. In
    /// `NonSemantic.Shader.DebugInfo`, lines, columns and flags are 32-bit unsigned `OpConstant`s. These instructions
    /// have no effect on what a module does, so compiling without debug information avoids the error.
    DEBUG_INFO = "debug-info";
    /// Debug information names a line or a column that its source text does not have, or a range that runs backwards.
    ///
    /// The text is that of the `DebugSource` with any `DebugSourceContinued` after it. Lines count from 1.
    DEBUG_SOURCE_RANGE = "debug-source-range";
    /// A `DebugFunctionDefinition` is not in the first block of the function that it names.
    DEBUG_FUNCTION_DEFINITION = "debug-function-definition";
    /// An instruction of `NonSemantic.ClspvReflection` does not describe the module as that set requires.
    ///
    /// A `Kernel` names a compute entry point and repeats its name. Numbers are 32-bit unsigned `OpConstant`s, and an
    /// instruction refers only to others of the same import.
    CLSPV_REFLECTION = "clspv-reflection";
}

pub(super) const fn rule(op: Op) -> Option<Rule> {
    Some(match op {
        Op::ExtInstImport => import,
        Op::ExtInst => instruction,
        Op::ExtInstWithForwardRefsKHR => |inst| forward_references(inst).and_then(|()| instruction(inst)),
        _ => return None,
    })
}

fn import<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let Some(set) = cx.ext_set(inst.result()).filter(|&set| set != ExtSet::Glsl) else { return Ok(()) };
    let needs = |extension: Extension, when: &str| {
        ensure!(
            cx.has_extension(extension),
            inst.place_of(0),
            MISSING_EXTENSION,
            "the set \"{}\" needs the extension {extension}{when}",
            inst.string(0);
            .help(format_args!("add `OpExtension \"{extension}\"`"))
        );
        Ok(())
    };
    if set.is_non_semantic() && cx.version() < Version::V1_6 {
        needs(Extension::SPV_KHR_non_semantic_info, " before SPIR-V 1.6")?;
    }
    match set {
        // Later versions only add to this set, so any of them can be read.
        ExtSet::ShaderDebug => version(**inst, debug_info::VERSIONS).done(),
        ExtSet::GraphDebug => version(**inst, 1..=1).and_then(|_| needs(Extension::SPV_ARM_graph, "")),
        ExtSet::ArmMl => version(**inst, 1..=1).done(),
        _ => Ok(()),
    }
}

/// The version at the end of the name that `import` gives.
fn version(import: Raw<'_>, known: RangeInclusive<u64>) -> Result<u64> {
    let name = import.string(0);
    let place = import.place_of(0);
    let prefix = import.module().ext_set(import.result()).map_or("", |set| set.info().import_name);
    let Some(version) = name.strip_prefix(prefix).and_then(|digits| digits.parse().ok()) else {
        return Err(error(place, IMPORT_VERSION, format_args!("\"{name}\" must end in a version number")));
    };
    let (bound, which) = if version < *known.start() { (known.start(), "first") } else { (known.end(), "newest") };
    ensure!(known.contains(&version), place, IMPORT_VERSION, "\"{name}\" is unknown: the {which} version is {bound}");
    Ok(version)
}

/// Fails unless `inst` comes from an import of at least the version `first`. `subject` is what needs it.
fn since(inst: &Inst<'_>, subject: &str, first: u64, known: RangeInclusive<u64>) -> Result {
    let Some(import) = inst.cx.def(inst.id(0)) else { return Ok(()) };
    let found = version(import, known)?;
    ensure!(
        found >= first,
        inst,
        IMPORT_VERSION,
        "`{}`{subject} needs version {first} of its set, but version {found} is imported",
        inst.name();
        .related(import.place_of(0), "imported here")
    );
    Ok(())
}

fn instruction<'v>(inst: &'v Inst<'v>) -> Result {
    let Some((set, opcode)) = inst.extended() else { return Ok(()) };
    match set {
        ExtSet::Glsl => GlslOp::from_word(opcode).map_or(Ok(()), |op| glsl::signature(op).check(inst)),
        ExtSet::OpenCl if IS_FOR_WGSL_ONLY => left_out::refuse(inst),
        ExtSet::ShaderDebug | ExtSet::OpenClDebug | ExtSet::GraphDebug | ExtSet::ClspvReflection
            if IS_FOR_WGSL_ONLY =>
        {
            Ok(())
        }
        ExtSet::OpenCl => OpenClOp::from_word(opcode).map_or(Ok(()), |op| opencl::signature(op).check(inst)),
        ExtSet::ShaderDebug | ExtSet::OpenClDebug => debug_info::check(inst, set, opcode),
        ExtSet::GraphDebug => debug_info::check_graph(inst, opcode),
        ExtSet::ClspvReflection => clspv::check(inst, opcode),
        ExtSet::DebugPrintf => {
            let has_format = DebugPrintfOp::from_word(opcode).is_some();
            reference::check(inst, if has_format { &[reference::STRING] } else { &[] }, &[])
        }
        _ => Ok(()),
    }
}

fn forward_references(inst: &Inst<'_>) -> Result {
    let op = inst.op();
    let name = inst.name();
    ensure!(
        inst.extended().is_some_and(|(set, _)| set.is_non_semantic()),
        inst,
        FORWARD_EXT_INST,
        "`{op}` is only for non-semantic instructions, which `{name}` is not";
        .help("use `OpExtInst`")
    );
    ensure!(
        inst.id_operands().any(|(_, id)| inst.cx.def_index(id) >= Some(inst.index())),
        inst,
        FORWARD_EXT_INST,
        "`{op}` must refer to a later instruction, but all that this one uses is defined already";
        .help("use `OpExtInst`")
    );
    Ok(())
}
