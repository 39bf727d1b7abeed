//! Constants, specialization constants and undefined values.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::{Contains, Form, Type};
use spirea_spirv::grammar::{Capability, Class, Decoration, Extension, Op, OperandKind};
use spirea_spirv::{Definition, Version};

use super::composite::{fills, size};
use super::small_types::check_creation;
use crate::rules::prelude::*;

codes! {
    /// A literal has bits set beyond the width of its type.
    ///
    /// The unused high bits of its last word are copies of the sign for a signed integer, and 0 for any other number.
    LITERAL_RANGE = "literal-range";
    /// Constant data has too few or too many words for its array type.
    CONSTANT_DATA_SIZE = "constant-data-size";
    /// `OpConstantNull` has a type with no null value.
    ///
    /// Images, samplers, runtime arrays and pointers into `PhysicalStorageBuffer` have none, nor has what holds one.
    NULL_TYPE = "null-type";
}

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => {
            |inst| inst.result_type().is(BOOL).done()
        }
        Constant | SpecConstant => {
            |inst| check_literals(inst, inst.result_type().ty).and_then(|()| check_creation(inst))
        }
        ConstantComposite | SpecConstantComposite => |inst| composite(inst).and_then(|()| check_creation(inst)),
        ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT => {
            |inst| replicate(inst).and_then(|()| check_creation(inst))
        }
        ConstantNull => |inst| null(inst).and_then(|()| check_creation(inst)),
        ConstantSampler => |inst| inst.result_type().declared_by(&[TypeSampler]).done(),
        ConstantDataKHR | SpecConstantDataKHR => data,
        SpecConstantOp => |inst| operation(inst).and_then(|()| check_creation(inst)),
        Undef | PoisonKHR => |inst| {
            let result = inst.result_type();
            result.must(result.form() != Form::Void, "be a type of values")?;
            check_creation(inst)
        },
        _ => return None,
    })
}

/// Checks each literal of `inst` whose width `ty` sets.
#[inline]
pub(super) fn check_literals(inst: &Inst<'_>, ty: Type<'_>) -> Result {
    let unused = ty.bits().wrapping_neg() % 32;
    if unused == 0 { Ok(()) } else { check_unused_bits(inst, ty, unused) }
}

#[cold]
fn check_unused_bits(inst: &Inst<'_>, ty: Type<'_>, unused: u32) -> Result {
    for literal in inst.operands().filter(|operand| operand.kind == OperandKind::LiteralContextDependentNumber) {
        let high = literal.words.last().copied().unwrap_or(0);
        let used = high << unused;
        let extended = if ty.is_signed() { (used.cast_signed() >> unused).cast_unsigned() } else { used >> unused };
        ensure!(
            high == extended,
            inst.place_of(literal.position),
            LITERAL_RANGE,
            "the word {high:#x} does not fit in the {} bits of {ty}",
            ty.bits()
        );
    }
    Ok(())
}

/// The operand at `position`, which must be known when `inst` is.
#[inline]
fn constituent<'v>(inst: &'v Inst<'v>, position: usize) -> Result<Subject<'v>> {
    let operand = inst.operand(position);
    let source = inst.cx.op_of(inst.id(position));
    operand.require_id(source.is_constant() || matches!(source, Op::Undef | Op::PoisonKHR), "a constant")?;
    operand
        .require_id(inst.op().is_spec_constant() || !source.is_spec_constant(), "a constant that cannot be specialized")
        .help("make the whole a specialization constant too")
}

fn composite_result<'v>(inst: &'v Inst<'v>) -> Result<Subject<'v>> {
    use Form::*;
    let result = inst.result_type();
    let is_composite = matches!(result.form(), Vector | Matrix | Array | Struct | CooperativeMatrix | Tensor);
    result.must(is_composite, "be a composite of a fixed size")
}

fn composite<'v>(inst: &'v Inst<'v>) -> Result {
    let result = composite_result(inst)?;
    let found = inst.args().len() as u64;
    let wanted = match result.form() {
        Form::CooperativeMatrix => Some(1),
        Form::Tensor => tensor_extent(result.ty, 0),
        _ => size(result.ty),
    };
    fills(result, wanted, found)?;
    // Tables can be most of a module.
    let element = result.element().id();
    let is_plain = |part: Definition| matches!(part.op, Op::Constant | Op::ConstantComposite) && part.ty == element;
    if matches!(result.form(), Form::Vector | Form::Array)
        && inst.ids_from(0).all(|it| is_plain(inst.cx.definition(it)))
    {
        return Ok(());
    }
    (0..inst.args().len()).try_for_each(|position| check_part(constituent(inst, position)?, result, position as u32))
}

fn replicate<'v>(inst: &'v Inst<'v>) -> Result {
    let result = composite_result(inst)?;
    let value = constituent(inst, 0)?;
    let distinct_parts = if result.form() == Form::Struct { result.count() } else { 1 };
    match result.form() {
        Form::Tensor if value.ty == result.element().ty => Ok(()),
        _ => (0..distinct_parts).try_for_each(|index| check_part(value, result, index)),
    }
}

#[inline]
fn check_part<'v>(part: Subject<'v>, whole: Subject<'v>, index: u32) -> Result {
    match whole.form() {
        Form::Struct => part.same_type_as(whole.member(index)).done(),
        Form::Tensor => check_tensor_part(part, whole),
        _ => part.same_type_as(whole.element()).done(),
    }
}

/// A tensor is made of tensors that lack its outermost dimension, down to its elements.
fn check_tensor_part<'v>(part: Subject<'v>, whole: Subject<'v>) -> Result {
    let rank = |ty: Type<'v>| ty.program().constant_u64(ty.def()?.id(1));
    let Some(outer_rank) = rank(whole.ty) else { return Ok(()) };
    if outer_rank == 1 {
        return part.same_type_as(whole.element()).done();
    }
    part.declared_by(&[Op::TypeTensorARM])?.same_scalar_as(whole)?;
    part.like(whole, rank(part.ty).is_none_or(|inner| inner + 1 == outer_rank), "one dimension fewer than")?;
    let mut extents = (0..).map_while(|it| tensor_extent(part.ty, it).zip(tensor_extent(whole.ty, it + 1)));
    part.like(whole, extents.all(|(inner, outer)| inner == outer), "the inner dimensions of").done()
}

fn tensor_extent(tensor: Type<'_>, dimension: usize) -> Option<u64> {
    let program = tensor.program();
    let shape = program.def(tensor.def()?.id(2)).filter(|shape| shape.op() == Op::ConstantComposite)?;
    program.constant_u64(shape.id(dimension))
}

fn null<'v>(inst: &'v Inst<'v>) -> Result {
    let result = inst.result_type();
    ensure!(!result.contains(Contains::NO_NULL), result, NULL_TYPE, "{} has no null value", result.ty);
    Ok(())
}

fn data<'v>(inst: &'v Inst<'v>) -> Result {
    let result = inst.result_type().is(INT.array())?;
    let found = inst.args().len() as u128;
    let bits = result.element().bits();
    result.must(!inst.cx.decorations.has(result.id(), Decoration::ArrayStride), "have no `ArrayStride`")?;
    ensure!(found > 0, inst, CONSTANT_DATA_SIZE, "constant data has at least one word");
    let Some(length) = result.length() else { return Ok(()) };
    let wanted = (u128::from(length) * u128::from(bits)).div_ceil(32);
    ensure!(
        found == wanted,
        inst,
        CONSTANT_DATA_SIZE,
        "{length} elements of {bits} bits take {wanted} words, but this has {found}"
    );
    Ok(())
}

/// `OpSpecConstantOp` follows the rule of the instruction that it names.
fn operation<'v>(inst: &'v Inst<'v>) -> Result {
    use Op::*;
    let cx = inst.cx;
    let inner = Inst::new(inst.cx, inst.operation(), None);
    let capability = match inner.op() {
        QuantizeToF16 => Some(self::Capability::Shader),
        UConvert if cx.version() >= Version::V1_4 || cx.has_extension(self::Extension::SPV_AMD_gpu_shader_int16) => {
            None
        }
        SConvert | FConvert => None,
        FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod => Some(self::Capability::Kernel),
        op => matches!(op.info().class(), Class::Conversion | Class::Memory).then_some(self::Capability::Kernel),
    };
    if let Some(capability) = capability {
        needs(cx, inst.place_of(0), format_args!("`{}` in a specialization constant", inner.op()), &[capability])?;
    }
    // spirv-val takes any constant access chain, even one that goes on past a scalar.
    if inner.op().info().class() == Class::Memory { Ok(()) } else { super::check_opcode(&inner) }
}
