//! Finds shaders that can tell a sample's position from its pixel's centre. Vulkan's `FragCoord` is the first when a
//! shader runs for each sample, and WGSL's `position` is always the second.

use crate::passes::prelude::*;

pub(super) fn check_sample_position(m: &mut Module, cx: &mut Context<'_>, usage: &Usage) -> Result {
    let is_position = |id: GlobalId| m.globals[id].io.built_in == Some(BuiltIn::FragCoord);
    let is_of_sample = |id: GlobalId| {
        let Global { place, space, io, .. } = m.globals[id];
        let members = m.types.members(m.types.without_arrays(m.ty(place)));
        let mut all = members.iter().map(|member| member.io).chain([io]);
        space == Space::Input && all.any(|io| io.sampling == Sampling::Sample || io.built_in == Some(BuiltIn::SampleId))
    };
    let used = || usage.globals.handles().filter(|&id| usage.is_used(id));
    if !used().any(is_position) || !used().any(is_of_sample) {
        return Ok(());
    }
    // The values that hold X or Y with its fraction.
    let (mut has_fraction, mut first_use) = (m.value_table::<bool>(), None);
    m.visit_all(|_, value| {
        let (first, may_be_xy) = (m.arg(value, 0), |index| m.constant_index(index).is_none_or(|index| index < 2));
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
    });
    let Some(origin) = first_use else { return Ok(()) };
    m.origin = origin;
    cx.approximate(m, Approximation::SamplePosition)
}
