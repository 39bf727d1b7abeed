//! Atomic operations on memory and on texels.

use smallvec::SmallVec;
use spirea_spirv::Id;
use spirea_spirv::grammar::{Capability, Extension as SpirvExtension, ImageFormat, MemorySemantics, Op};

use super::image::{IMAGES, image_of, texel_parameters};
use super::semantics::{check_memory_order, check_semantics, check_unequal, scope, semantics, widest_scope};
use crate::availability::since;
use crate::builtins::call::Call;
use crate::builtins::lowering::{ByFamily, Lowering, finish};
use crate::builtins::overload::{Overload, Row, custom, in_place, input};
use crate::builtins::shorthand::*;
use crate::check::{Checker, Signature};
use crate::emit::Emitter;
use crate::extensions::Extension::{self, *};
use crate::tree::{ExprId, Flags, Storage};
use crate::types::{Scalar, Type};

/// The instruction for each family of operand, with `Nop` for none.
#[derive(Clone, Copy, Debug)]
pub(in crate::builtins) struct Atomic(ByFamily<Op>);

const ADD: Atomic = Atomic(ByFamily(Op::AtomicIAdd, Op::AtomicIAdd, Op::AtomicFAddEXT));
const MIN: Atomic = Atomic(ByFamily(Op::AtomicSMin, Op::AtomicUMin, Op::AtomicFMinEXT));
const MAX: Atomic = Atomic(ByFamily(Op::AtomicSMax, Op::AtomicUMax, Op::AtomicFMaxEXT));
const AND: Atomic = Atomic::on_integers(Op::AtomicAnd);
const OR: Atomic = Atomic::on_integers(Op::AtomicOr);
const XOR: Atomic = Atomic::on_integers(Op::AtomicXor);
const COMPARE: Atomic = Atomic::on_integers(Op::AtomicCompareExchange);
const EXCHANGE: Atomic = Atomic(ByFamily::all(Op::AtomicExchange));
const LOAD: Atomic = Atomic(ByFamily::all(Op::AtomicLoad));
const STORE: Atomic = Atomic(ByFamily::all(Op::AtomicStore));

pub(super) const FUNCTIONS: &[Row] = &[
    ("atomicAdd", &[ADD.on_memory()]),
    ("atomicMin", &[MIN.on_memory()]),
    ("atomicMax", &[MAX.on_memory()]),
    ("atomicAnd", &[AND.on_memory()]),
    ("atomicOr", &[OR.on_memory()]),
    ("atomicXor", &[XOR.on_memory()]),
    ("atomicCompSwap", &[COMPARE.on_memory()]),
    ("atomicExchange", &[EXCHANGE.on_memory()]),
    ("atomicLoad", &[LOAD.on_memory()]),
    ("atomicStore", &[STORE.on_memory()]),
    ("imageAtomicAdd", &[ADD.on_texels()]),
    ("imageAtomicMin", &[MIN.on_texels()]),
    ("imageAtomicMax", &[MAX.on_texels()]),
    ("imageAtomicAnd", &[AND.on_texels()]),
    ("imageAtomicOr", &[OR.on_texels()]),
    ("imageAtomicXor", &[XOR.on_texels()]),
    ("imageAtomicCompSwap", &[COMPARE.on_texels()]),
    ("imageAtomicExchange", &[EXCHANGE.on_texels()]),
    ("imageAtomicLoad", &[LOAD.on_texels()]),
    ("imageAtomicStore", &[STORE.on_texels()]),
];

/// How a call's arguments divide: those that name the target, then the values, then the scope and the semantics.
struct Parts {
    op: Op,
    scalar: Scalar,
    first_value: usize,
    scope: usize,
}

impl Atomic {
    const fn on_integers(op: Op) -> Self {
        Self(ByFamily(op, op, Op::Nop))
    }

    const fn on_memory(self) -> Overload {
        let availability = since(430, 310).or(&[ARB_shader_storage_buffer_object, ARB_compute_shader]);
        custom(memory_signature, Lowering::Atomic(self)).available(availability).checked(check).in_full_precision()
    }

    const fn on_texels(self) -> Overload {
        custom(texel_signature, Lowering::Atomic(self)).available(IMAGES).checked(check).in_full_precision()
    }

    fn parts(self, target: Type) -> Parts {
        let (scalar, first_value) = match target {
            Type::Image(image) => (image.texel, 2 + usize::from(image.is_multisampled)),
            _ => (target.scalar().unwrap_or(Scalar::U32), 1),
        };
        let op = self.0.choose(scalar);
        let values = match op {
            Op::AtomicLoad => 0,
            Op::AtomicCompareExchange => 2,
            _ => 1,
        };
        Parts { op, scalar, first_value, scope: first_value + values }
    }

    pub(in crate::builtins) fn emit(self, emitter: &mut Emitter, arguments: &[ExprId], result: Type) -> Id {
        let shader = emitter.shader;
        let parts = self.parts(shader[arguments[0]].ty);
        let place = emitter.place(arguments[0]);
        let mut pointer = emitter.pointer(&place);
        if parts.first_value > 1 {
            pointer = texel_pointer(emitter, pointer, parts.scalar, &arguments[1..parts.first_value]);
        }
        let values = emitter.values(&arguments[parts.first_value..parts.scope]);
        let scope = match arguments.get(parts.scope) {
            Some(&argument) => scope(emitter, argument),
            None => emitter.scope(widest_scope(shader)),
        };
        let mut operands = SmallVec::<[Id; 6]>::from_slice(&[pointer, scope]);
        for outcome in 0..parts.outcomes() {
            let given = arguments.get(parts.scope + 1 + 2 * outcome..).and_then(|rest| rest.get(..2));
            let mut semantics = semantics(shader, given.unwrap_or_default());
            if shader.has_vulkan_memory_model && place.flags.contains(Flags::VOLATILE) {
                semantics |= MemorySemantics::Volatile;
            }
            operands.push(emitter.uint(semantics.bits()));
        }
        // SPIR-V has the value to compare with last.
        operands.extend(values.into_iter().rev());
        parts.declare_needs(emitter);
        finish(emitter, parts.op, result, &operands)
    }
}

impl Parts {
    /// How many sets of semantics the instruction has.
    fn outcomes(&self) -> usize {
        if self.op == Op::AtomicCompareExchange { 2 } else { 1 }
    }

    fn declare_needs(&self, emitter: &mut Emitter) {
        use Capability::*;
        emitter.compute_with(Type::Scalar(self.scalar));
        let by_width = |choices: [Capability; 3]| choices[self.scalar.bits().ilog2() as usize - 4];
        match (self.op, self.scalar) {
            (Op::AtomicFAddEXT, _) => {
                emitter.module.capability(by_width([AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT]));
                emitter.module.extension(SpirvExtension::SPV_EXT_shader_atomic_float_add);
            }
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => {
                let choices = [AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT];
                emitter.module.capability(by_width(choices));
            }
            (_, Scalar::I64 | Scalar::U64) => emitter.module.capability(Int64Atomics),
            _ => {}
        }
    }

    /// The extensions, if any, of which the operation needs one for its type.
    fn extensions(&self, is_texel: bool) -> Option<&'static [Extension]> {
        Some(match (self.scalar, self.op) {
            (Scalar::I32 | Scalar::U32, _) => return None,
            (Scalar::F32, Op::AtomicExchange) if is_texel => return None,
            (Scalar::I64 | Scalar::U64, _) if is_texel => &[EXT_shader_image_int64],
            (Scalar::I64 | Scalar::U64, _) => &[EXT_shader_atomic_int64, NV_shader_atomic_int64],
            (Scalar::F16, _) | (_, Op::AtomicFMinEXT | Op::AtomicFMaxEXT) => &[EXT_shader_atomic_float2],
            _ => &[EXT_shader_atomic_float],
        })
    }
}

fn texel_pointer(emitter: &mut Emitter, image: Id, texel: Scalar, arguments: &[ExprId]) -> Id {
    let values = emitter.values(arguments);
    let sample = values.get(1).copied().unwrap_or_else(|| emitter.uint(0));
    let texel = emitter.type_id(Type::Scalar(texel));
    let pointer = emitter.texel_pointer(texel, [image, values[0], sample]);
    if emitter.is_non_uniform(image) {
        emitter.mark_non_uniform(pointer);
    }
    pointer
}

fn memory_signature(_: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    use Scalar::*;
    let target = *arguments.first().filter(|it| matches!(it, Type::Scalar(I32 | U32 | I64 | U64 | F16 | F32 | F64)))?;
    complete(overload.signature(VOID, [in_place(target)]), overload, arguments)
}

fn texel_signature(_: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    complete(overload.signature(VOID, texel_parameters(arguments)?.1), overload, arguments)
}

/// Completes a signature that so far names the target.
fn complete(mut signature: Signature, overload: &Overload, arguments: &[Type]) -> Option<Signature> {
    let Lowering::Atomic(atomic) = overload.lowering else { return None };
    let parts = Some(atomic.parts(arguments[0])).filter(|parts| parts.op != Op::Nop)?;
    signature.parameters.resize(parts.scope, input(Type::Scalar(parts.scalar)));
    if arguments.len() > parts.scope || matches!(parts.op, Op::AtomicLoad | Op::AtomicStore) {
        signature.parameters.resize(parts.scope + 1 + 2 * parts.outcomes(), input(INT));
    }
    if parts.op != Op::AtomicStore {
        signature.result = Type::Scalar(parts.scalar);
    }
    Some(signature)
}

fn check(cx: &mut Checker, call: &Call) {
    let Lowering::Atomic(atomic) = call.lowering else { return };
    let parts = atomic.parts(call.ty(cx, 0));
    let is_texel = image_of(call.ty(cx, 0)).is_some();
    // `GL_KHR_memory_scope_semantics` has forms of its own for all integers in memory.
    let is_scoped_integer = call.arguments.len() > parts.scope && parts.scalar.is_integer() && !is_texel;
    if let Some(extensions) = parts.extensions(is_texel).filter(|_| !is_scoped_integer) {
        call.require_extension_for(cx, extensions, parts.scalar);
    }
    let forbidding = match parts.op {
        Op::AtomicLoad => Flags::WRITE_ONLY,
        Op::AtomicStore => Flags::READ_ONLY,
        _ => Flags::READ_ONLY | Flags::WRITE_ONLY,
    };
    call.require_access(cx, 0, forbidding);
    if is_texel {
        check_format(cx, call);
    } else if !matches!(
        cx.shader.storage(call.arguments[0]),
        Some(Storage::Buffer | Storage::Physical | Storage::Shared | Storage::TaskPayload | Storage::Spirv(_))
    ) {
        call.reject_argument(cx, 0, "works only on a member of a buffer or on a shared variable");
    } else if cx.shader.storage(call.arguments[0]) == Some(Storage::TaskPayload) && parts.op != Op::AtomicLoad {
        cx.check_writable(call.arguments[0]);
    }
    if call.arguments.len() > parts.scope {
        call.require_extension(cx, &[KHR_memory_scope_semantics], "with a scope");
        let equal = check_memory_order(cx, call, parts.op, parts.scope);
        if parts.outcomes() == 2
            && let (Some(equal), Some(unequal)) = (equal, check_semantics(cx, call, parts.op, parts.scope + 3))
        {
            check_unequal(cx, call, equal, unequal);
        }
    }
}

fn check_format(cx: &mut Checker, call: &Call) {
    use ImageFormat::*;
    cx.require(&since(0, 320).or(&[OES_shader_image_atomic]), call.span, format_args!("`{}`", call.name));
    let variable = cx.shader.root(call.arguments[0]).map(|it| &cx.shader[it]);
    if variable.is_some_and(|it| !matches!(it.qualifiers.format, R32i | R32ui | R32f | R64i | R64ui)) {
        call.reject_argument(cx, 0, "needs an image of format `r32i`, `r32ui`, `r32f`, `r64i` or `r64ui`");
    }
}
