//! Outputs.

use spirea_back::lower::interface::contents::holds_only;
use spirea_back::lower::interface::locations::pack;
use spirea_back::lower::interface::outputs::{Located, fit_next_stage, in_clip_space, return_outputs};
use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_back::signature::Varying;
use spirea_ir::analysis::Usage;
use spirea_ir::{
    BuiltIn, Edit, EntryPoint, ExecutionMode, Global, GlobalId, Member, Module, Name, Op, Result, Stage, Type, Value,
    Values, few,
};

use super::{built_ins, check_locations};
use crate::context::Context;
use crate::options::Options;

const MAX_COLORS: u32 = 8;
const MAX_CLIP_DISTANCES: u32 = 8;

/// What an entry point returns.
struct Outputs {
    /// The built-ins come first. Each clip distance is one of its own.
    varyings: Vec<Varying>,
    /// Where the value of each built-in is. A position that is never written has no place.
    places: Values,
    located: Located,
}

pub(super) fn lower_outputs(m: &mut Module, cx: &mut Context, usage: &Usage) -> Result {
    for index in 0..m.entry_points.len() {
        let entry = m.entry_points[index].clone();
        let mut outputs = Outputs { varyings: Vec::new(), places: Values::new(), located: Located::new(&entry) };
        outputs.add_variables(m, usage, &entry)?;
        outputs.add_locations(m, cx, entry.stage)?;
        return_outputs(m, usage, &entry, &outputs.varyings, |m| outputs.read(m, &cx.options))?;
        if let [only] = outputs.varyings[..]
            && !can_be_bare(&only)
        {
            wrap_result(m, &entry, &only);
        }
        cx.signatures[index].outputs = outputs.varyings;
    }
    Ok(())
}

impl Outputs {
    fn add_variables(&mut self, m: &mut Module, usage: &Usage, entry: &EntryPoint) -> Result {
        let used = usage.globals_of(m, entry.function);
        for &id in entry.outputs.iter().filter(|_| entry.stage != Stage::Compute) {
            let Global { place, io, initializer, .. } = m.globals[id];
            let is_written = usage.is_written(id) && used.binary_search(&id).is_ok() || initializer != Value::NONE;
            m.origin = usage.globals[id].first_write.unwrap_or(m[place].origin);
            let is_too_wide = |ty: Type| ty == Type::Address || ty.scalar().is_some_and(|it| it.bits == 64);
            match io.built_in {
                Some(built_in) if is_written => self.add_built_in(m, usage, entry, built_in, id)?,
                // The next stage may read what this one never writes.
                None if is_written || m.types.find(m.ty(place), is_too_wide).is_none() => self.located.add(m, id)?,
                _ => {}
            }
        }
        if entry.stage == Stage::Vertex && !self.varyings.iter().any(is_position) {
            self.varyings.insert(0, built_ins::varying(m, built_ins::POSITION, Name::NONE));
            self.places.insert(0, Value::NONE);
        }
        Ok(())
    }

    fn add_built_in(
        &mut self,
        m: &mut Module,
        usage: &Usage,
        entry: &EntryPoint,
        built_in: BuiltIn,
        id: GlobalId,
    ) -> Result {
        let Global { place, io, .. } = m.globals[id];
        let has = |mode| entry.mode(mode).is_some();
        let is_idle = match built_in {
            BuiltIn::CullDistance | BuiltIn::PrimitiveShadingRateKHR => {
                holds_only(m, &usage.functions_of(m, entry.function), id, 0.0)
            }
            // Once the tests have run, these count for nothing.
            BuiltIn::FragDepth | BuiltIn::FragStencilRefEXT => has(ExecutionMode::EarlyFragmentTests),
            _ => false,
        };
        if is_idle {
            return Ok(());
        }
        let native =
            built_ins::output(entry.stage, built_in).filter(|it| built_ins::fits(m, built_in, m.ty(place), it.1));
        let (attribute, ty) = native.ok_or_else(|| built_ins::refuse(m, built_in))?;
        let attribute = match built_in {
            BuiltIn::FragDepth if has(ExecutionMode::DepthGreater) => "depth(greater)",
            BuiltIn::FragDepth if has(ExecutionMode::DepthLess) => "depth(less)",
            _ => attribute,
        };
        let count = if built_in == BuiltIn::ClipDistance { m.types.part_count(m.ty(place)).unwrap_or(0) } else { 1 };
        if count > MAX_CLIP_DISTANCES {
            let error =
                m.refuse(UNSUPPORTED_INTERFACE, format_args!("Metal has at most {MAX_CLIP_DISTANCES} clip distances"));
            return Err(error.help("pass the others as ordinary varyings, and discard by them"));
        }
        let mut varying = built_ins::varying(m, (attribute, ty), m[place].name);
        varying.io.is_invariant = io.is_invariant && built_in == BuiltIn::Position;
        for element in 0..count {
            self.varyings.push(varying);
            self.places.push(if let Type::Array(_) = m.ty(place) { m.member(place, element) } else { place });
        }
        Ok(())
    }

    fn add_locations(&mut self, m: &mut Module, cx: &mut Context, stage: Stage) -> Result {
        // Only the position can be invariant. Arithmetic that is never rearranged is so too.
        cx.needs_precise_math |= self.located.leaves.iter().any(|leaf| leaf.io.is_invariant);
        let mut slots = pack(m, &self.located.leaves, stage == Stage::Vertex)?;
        check_locations(m, &slots, (stage == Stage::Fragment).then_some((MAX_COLORS, "colour attachments")))?;
        if stage == Stage::Vertex {
            fit_next_stage(m, &cx.agreement.varyings, &mut slots);
        } else {
            let has_two_sources = slots.iter().any(|slot| slot.io.blend_source != 0);
            for slot in &mut slots {
                // Vulkan lets an attachment have more channels than its output, and Metal does not.
                slot.ty = slot.ty.scalar().map_or(slot.ty, |it| it.times(4));
                slot.is_blend_source = has_two_sources;
            }
        }
        self.varyings.append(&mut slots);
        Ok(())
    }

    /// The value of each varying, as the variables now hold it.
    fn read(&self, m: &mut Module, options: &Options) -> Values {
        let leaves = self.located.load(m);
        few(self.varyings.iter().enumerate().map(|(index, varying)| {
            let Some(&place) = self.places.get(index) else { return self.located.read_slot(m, varying, &leaves) };
            let Some(place) = place.get() else { return m.zero(varying.ty) };
            let value = m.load(place);
            let value = m.convert(value, varying.ty);
            if is_position(varying) {
                in_clip_space(m, value, options.flip_y, options.depth_from_opengl)
            } else {
                value
            }
        }))
    }
}

fn is_position(varying: &Varying) -> bool {
    varying.built_in == Some(built_ins::POSITION.0)
}

/// A result that is no struct is the position, or the first colour.
fn can_be_bare(varying: &Varying) -> bool {
    is_position(varying) && !varying.io.is_invariant || varying.io.location == Some(0) && !varying.is_blend_source
}

fn wrap_result(m: &mut Module, entry: &EntryPoint, only: &Varying) {
    let name = m.add_name(if entry.stage == Stage::Vertex { "VertexOutput" } else { "FragmentOutput" });
    let ty = m.types.add_struct(name, vec![Member::new(only.name, only.ty)]);
    m.functions[entry.function].result = ty;
    m.rewrite(m.functions[entry.function].body, |m, value| {
        if m.op(value) == Op::Return {
            let whole = m.construct(ty, &[m.arg(value, 0)]);
            m.set_arg(value, 0, whole);
        }
        Edit::Keep
    });
}
