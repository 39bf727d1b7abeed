//! Refuses the types and the operations that WGSL lacks.

use spirea_back::lower::dropped::report_dropped;
use spirea_back::lower::widths::TypeRules;
use spirea_diagnostic::Code;
use spirea_ir::refusal::{UNSUPPORTED_INSTRUCTION, UNSUPPORTED_POINTER};
use spirea_ir::{Has, Image, Marks, Module, Op, Result, Scalar, Value};

use crate::context::{Context, WGSL};

pub(super) const TYPES: TypeRules = TypeRules {
    target: WGSL,
    has_scalar: |scalar| matches!(scalar, Scalar::BOOL | Scalar::I32 | Scalar::U32 | Scalar::F32 | Scalar::F16),
    has_addresses: false,
    // The most that Dawn allows.
    max_elements: 65_535,
};

pub(super) fn check_support(m: &mut Module, cx: &mut Context) -> Result {
    report_dropped(m, &mut cx.report, &cx.options.spec_constants)?;
    check_operations(m)?;
    TYPES.check(m)
}

fn check_operations(m: &mut Module) -> Result {
    let mut first = None;
    if m.has(Has::RARE) {
        let mut block = None;
        m.visit_all(|_, value| first = first.or(lacking_operation(m, value, &mut block).map(|lack| (value, lack))));
    }
    let Some((value, (code, what, help))) = first else { return Ok(()) };
    m.origin = m[value].origin;
    Err(m.refuse(code, format_args!("WGSL has no {what}")).help(help))
}

/// The code of the refusal, what WGSL lacks, and a workaround. `block` is the first workgroup block that has been used.
fn lacking_operation(
    m: &Module,
    value: Value,
    block: &mut Option<Value>,
) -> Option<(&'static Code, &'static str, &'static str)> {
    const VARIANT: &str = "build a variant of the shader that does without it";
    let variable = m.root(m.arg(value, 0));
    Some(match m.op(value) {
        Op::Image(Image::QueryLevel) => (UNSUPPORTED_INSTRUCTION, "query of the level of detail", VARIANT),
        Op::IsHelper => (UNSUPPORTED_INSTRUCTION, "way to ask whether an invocation is a helper", VARIANT),
        Op::Interpolate(_) => {
            (UNSUPPORTED_INSTRUCTION, "interpolation functions", "qualify the input as `centroid` or `sample`")
        }
        _ if m.op(variable) == Op::Texel => {
            (UNSUPPORTED_INSTRUCTION, "atomics on images", "use a 32-bit scalar in a storage buffer")
        }
        _ if m[variable].marks.contains(Marks::OVERLAPS) && *block.get_or_insert(variable) != variable => (
            UNSUPPORTED_POINTER,
            "workgroup blocks that share memory",
            "declare one block, and convert between the types with bit casts",
        ),
        _ => return None,
    })
}
