//! Bit instructions.

use spirea_diagnostic::codes;
use spirea_spirv::grammar::Op;

use crate::rules::prelude::*;

codes! {
    /// Vulkan counts, reverses, extracts and inserts bits only in 32-bit integers.
    ///
    /// The `maintenance9` feature lifts this, and `--allow-vulkan-32-bit-bitwise` says that the device has it.
    BIT_FIELD_WIDTH = "bit-field-width";
}

const INTS: Pattern = INT.or_vector();

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        BitwiseOr | BitwiseXor | BitwiseAnd | Not => |inst| {
            let result = inst.result_type().is(INTS)?;
            inst.operands_from(0)
                .try_for_each(|operand| operand.is(INTS)?.same_count_as(result)?.same_width_as(result).done())
        },
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => |inst| {
            let result = inst.result_type().is(INTS)?;
            inst.operand(0).is(INTS)?.same_count_as(result)?.same_width_as(result)?;
            inst.operand(1).is(INTS)?.same_count_as(result).done()
        },
        BitFieldInsert => |inst| field(inst, 2),
        BitFieldSExtract | BitFieldUExtract | BitReverse => |inst| field(inst, 1),
        BitCount => |inst| {
            let result = inst.result_type().is(INTS)?;
            base(inst)?.same_count_as(result).done()
        },
        _ => return None,
    })
}

/// The first `values` operands have the result's type, and any others give the field's offset and size.
fn field<'v>(inst: &'v Inst<'v>, values: usize) -> Result {
    let result = inst.result_type().is(INTS)?;
    base(inst)?;
    inst.operands_from(0).take(values).try_for_each(|value| value.same_type_as(result).done())?;
    inst.operands_from(values).try_for_each(|bound| bound.is(INT).done())
}

fn base<'v>(inst: &'v Inst<'v>) -> Result<Subject<'v>> {
    let base = inst.operand(0).is(INTS)?;
    let takes_any_width = !inst.cx.is_vulkan() || inst.cx.options.allow_vulkan_32_bit_bitwise;
    base.must(takes_any_width || base.bits() == 32, "be 32 bits wide in Vulkan")
        .code(BIT_FIELD_WIDTH)
        .vuid("RuntimeSpirv-None-10824")
        .help("with the maintenance9 feature, pass `--allow-vulkan-32-bit-bitwise`")
}
