//! Refuses the types and the operations that WGSL lacks.

use spirea_back::lower::dropped::report_dropped;
use spirea_back::lower::widths::TypeRules;
use spirea_ir::refusal::UNSUPPORTED_INSTRUCTION;
use spirea_ir::{Has, Image, Module, Op, Result, Scalar, Value};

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
    if m.has(Has::RARE | Has::SPARSE) {
        m.visit_all(|_, value| first = first.or(lacking_operation(m, value).map(|lack| (value, lack))));
    }
    let Some((value, (what, help))) = first else { return Ok(()) };
    m.origin = m[value].origin;
    Err(m.refuse(UNSUPPORTED_INSTRUCTION, format_args!("WGSL has no {what}")).help(help))
}

/// What WGSL lacks, and a workaround.
fn lacking_operation(m: &Module, value: Value) -> Option<(&'static str, &'static str)> {
    const VARIANT: &str = "build a variant of the shader that does without it";
    Some(match m.op(value) {
        Op::Image(Image::QueryLevel) => ("query of the level of detail", VARIANT),
        op if op == Op::IsResident || m.is_sparse(value) => ("sparse textures", VARIANT),
        Op::IsHelper => ("way to ask whether an invocation is a helper", VARIANT),
        Op::Interpolate(_) => ("interpolation functions", "qualify the input as `centroid` or `sample`"),
        _ => return None,
    })
}
