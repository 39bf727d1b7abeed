//! NonSemantic.Shader.DebugInfo, OpenCL.DebugInfo.100 that it grew from, and NonSemantic.Graph.DebugInfo.

use std::ops::RangeInclusive;

use spirea_spirv::Inst as Raw;
use spirea_spirv::analysis::{Form, Type};
use spirea_spirv::grammar::{ExtSet, GraphDebugOp, Op, OperandKind, ShaderDebugOp};

use super::reference::{self, ANY, NUMBER, Reference, STRING};
use super::signature::FIRST;
use super::{DEBUG_INFO, since};
use crate::rules::prelude::*;

use ShaderDebugOp::*;

pub(super) const VERSIONS: RangeInclusive<u64> = 100..=u64::MAX;

/// The encodings of `DebugTypeBasic`.
const SIGNED: u64 = 4;
const UNSIGNED: u64 = 6;
/// The tag of `DebugTypeComposite` that cannot take part in inheritance.
const UNION: u64 = 2;

/// What `inst` is as debug information. The older set's opcodes are among the newer one's.
pub(super) fn debug_op(inst: Raw<'_>) -> Option<ShaderDebugOp> {
    let (ExtSet::ShaderDebug | ExtSet::OpenClDebug, opcode) = inst.extended()? else { return None };
    ShaderDebugOp::from_word(opcode)
}

/// A reference to one of these debug instructions, or to whatever the closure after them accepts.
macro_rules! debug {
    ($wanted:literal, $ops:pat) => {
        debug!($wanted, $ops, |_, _| false)
    };
    ($wanted:literal, $ops:pat, $other:expr) => {
        Reference {
            wanted: $wanted,
            holds: |user, it| {
                let other: fn(&Inst<'_>, Raw<'_>) -> bool = $other;
                matches!(debug_op(it), Some($ops)) || other(user, it)
            },
        }
    };
}

const SOURCE: Reference = debug!("a `DebugSource`", DebugSource);
const UNIT: Reference = debug!("a `DebugCompilationUnit`", DebugCompilationUnit);
const SCOPE: Reference =
    debug!("a lexical scope", DebugCompilationUnit | DebugFunction | DebugLexicalBlock | DebugTypeComposite);
const INLINED_AT: Reference = debug!("a `DebugInlinedAt`", DebugInlinedAt);
const FUNCTION: Reference = debug!("a `DebugFunction`", DebugFunction);
const DECLARATION: Reference = debug!("a `DebugFunctionDeclaration`", DebugFunctionDeclaration);
const LOCAL: Reference = debug!("a `DebugLocalVariable`", DebugLocalVariable);
const EXPRESSION: Reference = debug!("a `DebugExpression`", DebugExpression);
const OPERATION: Reference = debug!("a `DebugOperation`", DebugOperation);

const TYPE: Reference = debug!("a debug type", DebugInfoNone, |_, it| is_type(it));
const TYPE_OR_PARAMETER: Reference =
    debug!("a debug type", DebugInfoNone, |user, it| is_type(it) || (TEMPLATE_PARAMETER.holds)(user, it));
const RETURN_TYPE: Reference = Reference {
    wanted: "a debug type or `OpTypeVoid`",
    holds: |user, it| it.op() == Op::TypeVoid || (TYPE_OR_PARAMETER.holds)(user, it),
};
const BASIC: Reference = debug!("a `DebugTypeBasic`", DebugTypeBasic);
const VECTOR: Reference = debug!("a `DebugTypeVector`", DebugTypeVector);
const COMPOSITE: Reference = debug!("a `DebugTypeComposite`", DebugTypeComposite);
const CLASS: Reference = Reference {
    wanted: "the `DebugTypeComposite` of a class or a struct",
    holds: |user, it| debug_op(it) == Some(DebugTypeComposite) && number(user.cx, it, FIRST + 1) < Some(UNION),
};
const FUNCTION_TYPE: Reference = debug!("a `DebugTypeFunction`", DebugTypeFunction);
const FIELD: Reference = debug!("a `DebugTypeMember`", DebugTypeMember);
const MEMBER: Reference = debug!(
    "a `DebugTypeMember`, a `DebugFunction` or a `DebugTypeInheritance`",
    DebugTypeMember | DebugFunction | DebugTypeInheritance
);
const TEMPLATE_TARGET: Reference =
    debug!("a `DebugTypeComposite` or a `DebugFunction`", DebugTypeComposite | DebugFunction);
const TEMPLATE_PARAMETER: Reference =
    debug!("a template parameter", DebugTypeTemplateParameter | DebugTypeTemplateTemplateParameter);

const CONSTANT: Reference = Reference { wanted: "an `OpConstant`", holds: |_, it| it.op() == Op::Constant };
const MAYBE_CONSTANT: Reference = debug!("an `OpConstant` or `DebugInfoNone`", DebugInfoNone, CONSTANT.holds);
const POSITIVE: Reference =
    Reference { wanted: "a positive `OpConstant`", holds: |user, it| user.cx.constant_u64(it.result()) > Some(0) };
const SPECIALIZABLE: Reference = Reference {
    wanted: "a 32-bit unsigned constant",
    holds: |user, it| (it.op() == Op::Constant || it.op().is_spec_constant()) && U32.matches(user.cx.ty(it.type_id())),
};
const INTEGER: Reference = Reference { wanted: "an integer", holds: |user, it| INT.matches(user.cx.ty(it.type_id())) };
const INDEX: Reference = Reference {
    wanted: "an integer `OpConstant` or a debug variable of an integer type",
    holds: |user, it| {
        it.op() == Op::Constant && (INTEGER.holds)(user, it)
            || matches!(variable_type(user.cx, it), Some((SIGNED | UNSIGNED, _)))
    },
};
const ARRAY_LENGTH: Reference = Reference {
    wanted: "a 32 or 64-bit integer constant, or a debug variable of such an unsigned type",
    holds: is_array_length,
};

const CODE: Reference = Reference { wanted: "an `OpFunction`", holds: |_, it| it.op() == Op::Function };
const MAYBE_CODE: Reference = debug!("an `OpFunction` or `DebugInfoNone`", DebugInfoNone, CODE.holds);
const GLOBAL_VALUE: Reference = debug!("a variable, a constant or `DebugInfoNone`", DebugInfoNone, |_, it| {
    it.op().is_variable() || it.op().is_constant()
});
const LOCAL_VALUE: Reference = Reference {
    wanted: "a variable or a parameter",
    holds: |_, it| it.op().is_variable() || it.op() == Op::FunctionParameter,
};

/// The operands of `op`: those that come once, and those that repeat.
#[rustfmt::skip]
fn operands(op: ShaderDebugOp, set: ExtSet) -> (&'static [Reference], &'static [Reference]) {
    const N: Reference = NUMBER;
    let is_opencl = set == ExtSet::OpenClDebug;
    match op {
        DebugCompilationUnit => (&[N, N, SOURCE, N], &[]),
        DebugSource => (&[STRING, STRING], &[]),
        DebugSourceContinued | DebugStoragePath => (&[STRING], &[]),
        DebugBuildIdentifier => (&[STRING, N], &[]),
        DebugEntryPoint => (&[FUNCTION, UNIT, STRING, STRING], &[]),

        DebugTypeBasic => (&[STRING, CONSTANT, N, N, N], &[]),
        DebugTypePointer => (&[TYPE, N, N], &[]),
        DebugTypeQualifier => (&[TYPE, N], &[]),
        DebugTypeArray => (&[TYPE], &[ARRAY_LENGTH]),
        DebugTypeVector => (&[BASIC, N], &[]),
        DebugTypeMatrix => (&[VECTOR, N], &[]),
        DebugTypeVectorIdEXT => (&[BASIC, SPECIALIZABLE], &[]),
        DebugTypeCooperativeMatrixKHR => (&[BASIC, SPECIALIZABLE, SPECIALIZABLE, SPECIALIZABLE, SPECIALIZABLE], &[]),
        DebugTypedef => (&[STRING, BASIC, SOURCE, N, N, SCOPE], &[]),
        DebugTypeFunction => (&[N, RETURN_TYPE], &[TYPE_OR_PARAMETER]),
        DebugTypeEnum => (&[STRING, TYPE, SOURCE, N, N, SCOPE, POSITIVE, N], &[CONSTANT, STRING]),
        DebugTypeComposite => (&[STRING, ANY, SOURCE, N, N, SCOPE, STRING, MAYBE_CONSTANT, N], &[MEMBER]),
        DebugTypeMember if is_opencl => {
            (&[STRING, TYPE_OR_PARAMETER, SOURCE, N, N, COMPOSITE, CONSTANT, CONSTANT, N, CONSTANT], &[])
        }
        DebugTypeMember => (&[STRING, TYPE_OR_PARAMETER, SOURCE, N, N, CONSTANT, CONSTANT, N, CONSTANT], &[]),
        DebugTypeInheritance if is_opencl => (&[CLASS, CLASS, CONSTANT, CONSTANT, N], &[]),
        DebugTypeInheritance => (&[CLASS, CONSTANT, CONSTANT, N], &[]),
        DebugTypeTemplate => (&[TEMPLATE_TARGET], &[TEMPLATE_PARAMETER]),
        DebugTypeTemplateParameter => (&[STRING, TYPE, MAYBE_CONSTANT, SOURCE, N, N], &[]),

        DebugFunctionDeclaration => (&[STRING, FUNCTION_TYPE, SOURCE, N, N, SCOPE, STRING, N], &[]),
        DebugFunction if is_opencl => {
            (&[STRING, FUNCTION_TYPE, SOURCE, N, N, SCOPE, STRING, N, N, MAYBE_CODE, DECLARATION], &[])
        }
        DebugFunction => (&[STRING, FUNCTION_TYPE, SOURCE, N, N, SCOPE, STRING, N, N, DECLARATION], &[]),
        DebugFunctionDefinition => (&[FUNCTION, CODE], &[]),
        DebugLexicalBlock => (&[SOURCE, N, N, SCOPE, STRING], &[]),
        DebugScope => (&[SCOPE, INLINED_AT], &[]),
        DebugInlinedAt => (&[N, SCOPE, INLINED_AT], &[]),
        DebugLine => (&[SOURCE, N, N, N, N], &[]),

        DebugGlobalVariable => (&[STRING, TYPE, SOURCE, N, N, SCOPE, STRING, GLOBAL_VALUE, ANY, FIELD], &[]),
        DebugLocalVariable => (&[STRING, TYPE_OR_PARAMETER, SOURCE, N, N, SCOPE, N, N], &[]),
        DebugDeclare => (&[LOCAL, LOCAL_VALUE, EXPRESSION], &[INTEGER]),
        DebugValue => (&[LOCAL, ANY, EXPRESSION], &[INDEX]),
        DebugExpression => (&[], &[OPERATION]),
        DebugOperation => (&[], &[N]),

        DebugInfoNone | DebugNoScope | DebugNoLine | DebugTypePtrToMember | DebugTypeTemplateTemplateParameter
        | DebugTypeTemplateParameterPack | DebugLexicalBlockDiscriminator | DebugInlinedVariable | DebugMacroDef
        | DebugMacroUndef | DebugImportedEntity => (&[], &[]),
    }
}

pub(super) fn check<'v>(inst: &'v Inst<'v>, set: ExtSet, opcode: u32) -> Result {
    let Some(op) = ShaderDebugOp::from_word(opcode) else { return reference::gives_nothing(inst).code(DEBUG_INFO) };
    let (first, repeated) = operands(op, set);
    reference::check(inst, first, repeated).code(DEBUG_INFO)?;
    match op {
        DebugTypeVectorIdEXT | DebugTypeCooperativeMatrixKHR => since(inst, "", 101, VERSIONS),
        DebugTypeVector | DebugTypeMatrix => {
            let name = inst.name();
            let count = number(inst.cx, **inst, FIRST + 1).unwrap_or(1);
            let place = inst.place_of(FIRST + 1);
            ensure!(matches!(count, 1..=4), place, DEBUG_INFO, "the count of `{name}` must be 1 to 4, not {count}");
            Ok(())
        }
        _ => Ok(()),
    }
}

/// The number at `position`, which is a literal in one set and a constant in the other.
pub(super) fn number(cx: &Context<'_>, inst: Raw<'_>, position: usize) -> Option<u64> {
    match (*inst.kinds().get(position)?)? {
        OperandKind::IdRef => cx.constant_u64(inst.id(position)),
        _ => Some(inst.word(position).into()),
    }
}

fn is_type(inst: Raw<'_>) -> bool {
    debug_op(inst).is_some_and(|op| {
        (DebugTypeBasic..=DebugTypeTemplate).contains(&op)
            || matches!(op, DebugTypeMatrix | DebugTypeVectorIdEXT | DebugTypeCooperativeMatrixKHR)
    })
}

/// The encoding and the width of a debug variable of a basic type.
fn variable_type(cx: &Context<'_>, variable: Raw<'_>) -> Option<(u64, Option<u64>)> {
    let (DebugGlobalVariable | DebugLocalVariable) = debug_op(variable)? else { return None };
    let ty = cx.def(variable.id(FIRST + 1)).filter(|&ty| debug_op(ty) == Some(DebugTypeBasic))?;
    Some((number(cx, ty, FIRST + 2)?, number(cx, ty, FIRST + 1)))
}

fn is_array_length(user: &Inst<'_>, length: Raw<'_>) -> bool {
    let cx = user.cx;
    if !I32.bits(64).matches(cx.ty(length.type_id())) {
        return matches!(variable_type(cx, length), Some((UNSIGNED, Some(32 | 64))));
    }
    // Only shaders have runtime arrays, whose length is given as 0, and arrays of a specialized length.
    match cx.ext_set(user.id(0)) {
        Some(ExtSet::ShaderDebug) => length.op() == Op::Constant || length.op().is_spec_constant(),
        _ => (POSITIVE.holds)(user, length),
    }
}

/// That an operation's instructions are in its graph is left to the rules of graphs.
pub(super) fn check_graph<'v>(inst: &'v Inst<'v>, opcode: u32) -> Result {
    const GRAPH: Reference = Reference { wanted: "an `OpGraphARM`", holds: |_, it| it.op() == Op::GraphARM };
    const DEBUG_GRAPH: Reference = Reference {
        wanted: "a `DebugGraph`",
        holds: |_, it| it.extended() == Some((ExtSet::GraphDebug, GraphDebugOp::DebugGraph.word())),
    };
    match GraphDebugOp::from_word(opcode) {
        Some(GraphDebugOp::DebugGraph) => reference::check(inst, &[GRAPH, STRING], &[]),
        Some(GraphDebugOp::DebugOperation) => reference::check(inst, &[DEBUG_GRAPH, STRING], &[]),
        Some(GraphDebugOp::DebugTensor) => {
            reference::check(inst, &[ANY, STRING, NUMBER], &[]).and_then(|()| described_tensor(inst))
        }
        None => reference::gives_nothing(inst),
    }
    .code(DEBUG_INFO)
}

fn described_tensor<'v>(inst: &'v Inst<'v>) -> Result {
    let value = inst.operand(FIRST);
    let is_tensor = |ty: Type<'_>| ty.form() == Form::Tensor;
    if !inst.has(FIRST + 2) {
        return value.must(is_tensor(value.ty), "be a tensor, since no index follows").done();
    }
    let holds_tensors = match value.form() {
        Form::Struct => value.members().all(is_tensor),
        _ => value.is_array() && is_tensor(value.ty.element()),
    };
    value.must(holds_tensors, "be a composite of tensors, since an index follows").done()
}
