//! Shaders that run once for each sample.
//!
//! WebGPU promises that only for an interpolated `sample` input, or a `sample_index` that has an effect.

use spirea_back::approximation::Approximation;
use spirea_back::helper::named;
use spirea_back::lower::interface::variables::is_per_sample;
use spirea_ir::analysis::Usage;
use spirea_ir::{Binary, BuiltIn, FunctionId, GlobalId, Length, Math, Module, Op, Result, Scalar, Type, Value};

use crate::context::Context;

/// A mask has a bit for each sample, so no index is this high.
const MAX_SAMPLES: u32 = 32;

/// Gives `index` an effect that never happens, so that no compiler may find the samples of a pixel alike.
#[cold]
pub(super) fn depend_on_index(m: &mut Module, index: Value) {
    let is_impossible = m.binary_with(Binary::GreaterEqual, index, MAX_SAMPLES);
    m.if_then(is_impossible, |m| m.statement(Op::Demote, &[]));
}

/// WebGPU has one sample at the centre, or four at the standard locations.
pub(super) fn position(m: &mut Module, index: Value, count: Value) -> Value {
    const PAIR: Type = Scalar::F32.times(2);
    let locations = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]].map(|location| {
        let location = location.map(|it| m.number(Type::F32, it));
        m.construct(PAIR, &location)
    });
    let ty = m.types.array(PAIR, Length::Fixed(4));
    let table = m.construct(ty, &locations);
    named(m, "sample_locations", table);
    let one_of_four = m.extract(table, index);
    let center = m.number(PAIR, 0.5);
    let is_multisampled = m.binary_with(Binary::Greater, count, 1);
    m.select(is_multisampled, one_of_four, center)
}

/// Finds shaders that can tell a sample's position from its pixel's centre. Vulkan's `FragCoord` is the first when a
/// shader runs for each sample, and WGSL's `position` is always the second.
pub(super) fn check_sample_position(m: &mut Module, cx: &mut Context, usage: &Usage) -> Result {
    if !m.globals.values().iter().any(|global| global.io.built_in == Some(BuiltIn::FragCoord)) {
        return Ok(());
    }
    let mut functions = Vec::new();
    for entry in m.entry_points.iter().filter(|entry| is_per_sample(m, entry)) {
        functions.extend(usage.functions_of(m, entry.function));
    }
    functions.sort_unstable();
    functions.dedup();
    let Some(origin) = first_use_of_fraction(m, &functions) else { return Ok(()) };
    m.origin = origin;
    cx.report.approximate(m, Approximation::SamplePosition)
}

/// The origin of the first instruction that takes `FragCoord.xy` before it is rounded to a pixel.
fn first_use_of_fraction(m: &Module, functions: &[FunctionId]) -> Option<u32> {
    if functions.is_empty() {
        return None;
    }
    let is_position = |id: GlobalId| m.globals[id].io.built_in == Some(BuiltIn::FragCoord);
    let may_be_xy = |index| m.constant_index(index).is_none_or(|index| index < 2);
    let mut has_fraction = m.value_table::<bool>();
    let mut first_use = None;
    let mut follow = |value| {
        let first = m.arg(value, 0);
        let takes_fraction = m.args(value).any(|arg| has_fraction[arg]);
        has_fraction[value] = match m.op(value) {
            Op::Load => m.global_of(first).is_some_and(is_position) && m.path(first).all(may_be_xy),
            Op::Extract => takes_fraction && may_be_xy(m.arg(value, 1)),
            Op::Swizzle(picks) => takes_fraction && picks[..m.ty(value).components() as usize].iter().any(|&it| it < 2),
            Op::Math(Math::Floor | Math::Trunc | Math::Ceil) => false,
            Op::Convert if m.ty(value).is_integer() => false,
            _ => {
                first_use = first_use.or(takes_fraction.then_some(m[value].origin));
                false
            }
        };
    };
    for &function in functions {
        m.visit(m.functions[function].body, &mut follow);
    }
    first_use
}
