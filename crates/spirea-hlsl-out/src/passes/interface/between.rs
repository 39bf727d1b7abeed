//! What passes from a vertex shader to a fragment shader.
//!
//! Direct3D matches those by register, which follows from all that a signature declares before. So both stages start
//! with the position, and go on with the locations and then the other system values. Linked stages declare just the
//! locations that are read. A stage by itself gives each location up to its last a whole register, of floats or of
//! unsigned integers. One that it does not declare is taken for floats. Integers cannot pass as the bits of floats, since
//! FXC flushes those that it can work out.

use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_back::signature::Varying;
use spirea_ir::{BuiltIn, Interpolation, Io, Module, Result, Scalar, Type, Value, Values};

use super::system_values::{FOUR_FLOATS, refuse};
use crate::context::{Context, POINT_COORD, PassedWidths};

/// With the position.
const MAX_REGISTERS: usize = 32;
const MAX_DISTANCES: u32 = 8;

/// The semantic, the built-in, and which four numbers of that it holds.
const PASSED: [(&str, BuiltIn, u32); 6] = [
    ("SV_ClipDistance0", BuiltIn::ClipDistance, 0),
    ("SV_ClipDistance1", BuiltIn::ClipDistance, 1),
    ("SV_CullDistance0", BuiltIn::CullDistance, 0),
    ("SV_CullDistance1", BuiltIn::CullDistance, 1),
    ("SV_RenderTargetArrayIndex", BuiltIn::Layer, 0),
    ("SV_ViewportArrayIndex", BuiltIn::ViewportIndex, 0),
];

/// What a stage declares, where it uses these locations and has these others.
pub(super) fn locations(m: &mut Module, cx: &Context, used: &[Varying], unread: &[Varying]) -> Vec<Varying> {
    let mut unused = None;
    let mut slot = |m: &mut Module, location| {
        let own = used.binary_search_by_key(&Some(location), |it| it.io.location);
        own.map(|index| used[index]).unwrap_or_else(|_| {
            let name = *unused.get_or_insert_with(|| m.add_name("unused"));
            let leaf = unread.iter().find(|it| it.io.location == Some(location) && it.io.component == 0);
            let ty = leaf.map_or(FOUR_FLOATS, |it| it.ty);
            let interpolation = if ty.is_integer() { Interpolation::Flat } else { Interpolation::Perspective };
            let io = Io { location: Some(location), interpolation, ..Io::default() };
            Varying { name, ty, built_in: None, io, is_blend_source: false, origin: m.origin }
        })
    };
    match &cx.agreement.varyings {
        Some(agreed) => {
            let fitted = agreed.iter().map(|(&location, passing)| {
                let own = slot(m, location);
                let io = Io { interpolation: passing.interpolation, sampling: passing.sampling, ..own.io };
                Varying { ty: passing.ty, io, ..own }
            });
            fitted.collect()
        }
        None => {
            let carrier = cx.options.point_quads.then_some(POINT_COORD);
            let last = used.iter().filter_map(|it| it.io.location).filter(|&it| Some(it) != carrier).max();
            let end = last.map_or(0, |it| it.saturating_add(1));
            // With room for the position.
            let mut declared = Vec::with_capacity(MAX_REGISTERS.min(end as usize) + 2);
            for location in carrier.into_iter().chain(0..end).take(MAX_REGISTERS) {
                let own = slot(m, location);
                declared.push(Varying { ty: whole_register(own.ty), ..own });
            }
            declared
        }
    }
}

/// Refuses a signature that needs more registers than there are. Distances share theirs, and so do integers.
pub(super) fn check_registers(m: &Module, declared: &[Varying]) -> Result {
    use BuiltIn::*;
    if declared.len() < MAX_REGISTERS {
        return Ok(());
    }
    let components = |built_ins: &[BuiltIn]| -> u32 {
        let all = declared.iter().filter(|it| it.io.built_in.is_some_and(|it| built_ins.contains(&it)));
        all.map(|it| it.ty.components()).sum()
    };
    let distances = components(&[ClipDistance, CullDistance]);
    let integers = components(&[
        Layer,
        ViewportIndex,
        PrimitiveId,
        FrontFacing,
        SampleId,
        ShadingRateKHR,
        PrimitiveShadingRateKHR,
    ]);
    let locations = declared.iter().filter(|it| it.built_in.is_none()).count();
    if 1 + locations + (distances.div_ceil(4) + integers.div_ceil(4)) as usize <= MAX_REGISTERS {
        return Ok(());
    }
    let message = format_args!("Direct3D passes {MAX_REGISTERS} registers between stages, with the built-ins");
    Err(m
        .refuse(UNSUPPORTED_INTERFACE, message)
        .help("use fewer locations; with `--link` the gaps between them take none"))
}

fn whole_register(ty: Type) -> Type {
    if ty.is_integer() { Scalar::U32.times(4) } else { FOUR_FLOATS }
}

pub(super) fn is_passed(built_in: BuiltIn) -> bool {
    PASSED.iter().any(|it| it.1 == built_in)
}

/// The system values after the locations, as one stage has them.
#[derive(Default)]
pub(super) struct Passed {
    pub(super) widths: PassedWidths,
}

impl Passed {
    /// Makes room for a built-in of this type.
    pub(super) fn add(&mut self, m: &Module, built_in: BuiltIn, ty: Type) -> Result {
        let count = match (built_in, m.types.part_count(ty)) {
            (BuiltIn::Layer | BuiltIn::ViewportIndex, None) => 1,
            (BuiltIn::ClipDistance | BuiltIn::CullDistance, Some(count)) if m.types.part(ty, 0) == Type::F32 => count,
            // Validators take an array with one for each vertex or primitive in any stage.
            _ => return Err(refuse(m, built_in)),
        };
        for (width, &(_, _, part)) in self.widths.iter_mut().zip(&PASSED).filter(|it| it.1.1 == built_in) {
            *width = count.saturating_sub(4 * part).min(if part == 0 { 4 } else { u32::MAX });
        }
        Ok(())
    }

    /// With those that the other stage has, if they are linked.
    pub(super) fn declare(&self, m: &mut Module, cx: &Context, declared: &mut Vec<Varying>) -> Result {
        let widths: PassedWidths = std::array::from_fn(|it| self.widths[it].max(cx.agreement.passed_values[it]));
        if widths == PassedWidths::default() {
            return Ok(());
        }
        if widths[..4].iter().map(|&it| u64::from(it)).sum::<u64>() > MAX_DISTANCES.into() {
            let message = format_args!("Direct3D has at most {MAX_DISTANCES} clip and cull distances together");
            let help = "pass the others as ordinary varyings, and discard by them";
            return Err(m.refuse(UNSUPPORTED_INTERFACE, message).help(help));
        }
        let varying = |(&(semantic, built_in, part), width): (&(&'static str, BuiltIn, u32), u32)| {
            let (name, scalar, interpolation) = match built_in {
                BuiltIn::ClipDistance => ("clip_distances", Scalar::F32, Interpolation::Perspective),
                BuiltIn::CullDistance => ("cull_distances", Scalar::F32, Interpolation::Perspective),
                BuiltIn::Layer => ("layer", Scalar::U32, Interpolation::Flat),
                _ => ("viewport", Scalar::U32, Interpolation::Flat),
            };
            let io = Io { built_in: Some(built_in), component: 4 * part as u8, interpolation, ..Io::default() };
            let (name, ty) = (m.add_name(name), scalar.times(width));
            Varying { name, ty, built_in: Some(semantic), io, is_blend_source: false, origin: m.origin }
        };
        declared.extend(PASSED.iter().zip(widths).filter(|it| it.1 > 0).map(varying));
        Ok(())
    }
}

/// The part of `whole`, the value of a built-in, that one of its system values holds.
pub(super) fn part_of(m: &mut Module, whole: Value, varying: &Varying) -> Value {
    let Some(count) = m.types.part_count(m.ty(whole)) else { return m.bitcast(whole, varying.ty) };
    let first = u32::from(varying.io.component);
    let distance = |index| if index < count { m.part(whole, index) } else { m.zero(Type::F32) };
    let distances: Values = (first..first + varying.ty.components()).map(distance).collect();
    m.construct(varying.ty, &distances)
}

/// The value of a built-in of type `ty`, from its system values.
pub(super) fn assemble(m: &mut Module, parts: &[Value], ty: Type) -> Value {
    let Some(count) = m.types.part_count(ty) else { return m.bitcast(parts[0], ty) };
    let distances: Values = parts.iter().flat_map(|&part| m.components(part)).take(count as usize).collect();
    m.construct(ty, &distances)
}

/// Refuses what one register cannot hold.
pub(super) fn check_widths(m: &mut Module, leaves: &[Varying]) -> Result {
    let Some(wide) = leaves.iter().find(|it| it.ty.scalar().is_some_and(|it| it.bits == 64)) else { return Ok(()) };
    m.origin = wide.origin;
    let error = m.refuse(UNSUPPORTED_INTERFACE, "HLSL has no 64-bit inputs or outputs");
    Err(error.help("pass the halves as 32-bit integers"))
}
