//! The sets and bindings of resources: those that the source gives, their shifts, and glslang's automatic numbers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::reach::reached_variables;
use crate::codes;
use crate::extensions::Extension;
use crate::ids::VariableId;
use crate::options::ResourceKind;
use crate::qualifiers::{Slot, Storage};
use crate::source::Report;
use crate::tree::{Shader, Variable};
use crate::types::{Contents, ImageClass, Type};

/// As in glslang, a resource that names no set is numbered among those of set 0, whichever set it then goes to.
#[derive(Default)]
pub(super) struct Bindings {
    /// The resources that wait for a free binding, each with the set that it names.
    unbound: Vec<(VariableId, Option<u32>)>,
    /// The bindings of those that name no set, and go to another than 0.
    moved: Vec<u32>,
}

impl Bindings {
    /// Settles the set of a new resource, and its binding unless that must wait for the rest.
    pub(super) fn bind(&mut self, shader: &mut Shader, cx: &mut Context, id: VariableId) {
        let Variable { ty, span, .. } = shader[id];
        let needs_binding = shader.holds(ty, Contents::OPAQUE | Contents::SPIRV) || shader.types.block(ty).is_some();
        if needs_binding && ty.is_array() && shader.types.part(ty, 0).is_array() {
            let report = Report::invalid(codes::NOT_VULKAN, span, "Vulkan has no arrays of arrays of resources");
            cx.report(report.help("use one dimension, and compute the index"));
        }
        let qualifiers = &mut shader[id].qualifiers;
        qualifiers.take(Slot::Location);
        let written_set = qualifiers.get(Slot::Set);
        qualifiers.set(Slot::Set, written_set.unwrap_or(cx.options.default_set));
        if let Some(binding) = qualifiers.get(Slot::Binding) {
            if !cx.options.binding_shifts.is_empty() {
                let shifted = binding.checked_add(shift(shader, cx, id, written_set));
                set_binding(shader, cx, id, shifted);
            }
            if written_set.is_none() && cx.options.default_set != 0 {
                self.moved.extend(shader[id].qualifiers.get(Slot::Binding));
            }
        } else if !needs_binding {
        } else if cx.options.auto_map_bindings {
            self.unbound.push((id, written_set));
        } else if cx.has(Extension::EXT_descriptor_heap, span) {
            // The host may map one binding to the whole heap.
            qualifiers.set(Slot::Binding, 0);
        } else {
            let report = Report::invalid(codes::SLOT, span, "this resource has no binding");
            cx.report(report.help("add `layout(binding = N)`, or pass `--auto-map-bindings`"));
        }
    }

    /// Like [`Self::bind`], for the block of loose uniforms, which the source has no way to give a binding.
    pub(super) fn bind_unnamed(&mut self, shader: &mut Shader, cx: &mut Context, id: VariableId) {
        let qualifiers = &mut shader[id].qualifiers;
        if qualifiers.has(Slot::Binding) {
            return self.bind(shader, cx, id);
        }
        let written_set = qualifiers.get(Slot::Set);
        qualifiers.set(Slot::Set, written_set.unwrap_or(cx.options.default_set));
        self.unbound.push((id, written_set));
    }

    /// Gives each waiting resource the lowest free binding from its shift on. Those that name their set choose first,
    /// and one that is never used takes none, but has binding 0.
    pub(super) fn finish(&mut self, shader: &mut Shader, cx: &mut Context) {
        if self.unbound.is_empty() {
            return;
        }
        let slot_of = |it: &Variable| it.qualifiers.get(Slot::Set).zip(it.qualifiers.get(Slot::Binding));
        let mut taken: FxHashSet<_> = shader.variables.iter().filter_map(slot_of).collect();
        taken.extend(self.moved.iter().map(|&binding| (0, binding)));
        let reached = shader.entry_point.filter(|_| !cx.options.library).map(|main| reached_variables(shader, main));
        let mut untried = FxHashMap::default();
        self.unbound.sort_by_key(|(_, written_set)| written_set.is_none());
        for &(id, written_set) in &self.unbound {
            let binding = if reached.as_ref().is_none_or(|reached| reached[id.index()]) {
                let sets = [written_set.unwrap_or(0), written_set.unwrap_or(cx.options.default_set)];
                let first = shift(shader, cx, id, written_set);
                let candidates = untried.entry((sets, first)).or_insert(first..=u32::MAX);
                let free = candidates.find(|&binding| sets.iter().all(|&set| !taken.contains(&(set, binding))));
                free.inspect(|&binding| taken.extend(sets.map(|set| (set, binding))))
            } else {
                Some(0)
            };
            set_binding(shader, cx, id, binding);
        }
    }
}

fn set_binding(shader: &mut Shader, cx: &mut Context, id: VariableId, binding: Option<u32>) {
    match binding {
        Some(binding) => shader[id].qualifiers.set(Slot::Binding, binding),
        None => cx.error(codes::SLOT, shader[id].span, "with its shift, this binding does not fit in 32 bits"),
    }
}

/// What the options add to a resource's binding. The last shift for its own set counts, or else the last for any set.
fn shift(shader: &Shader, cx: &Context, id: VariableId, written_set: Option<u32>) -> u32 {
    let kind = kind_of(shader, &shader[id]);
    let last_for = |set| {
        let mut shifts = cx.options.binding_shifts.iter();
        shifts.rfind(|it| Some(it.kind) == kind && it.set == set && it.stage.is_none_or(|stage| stage == cx.stage))
    };
    last_for(written_set.or(Some(0))).or_else(|| last_for(None)).map_or(0, |it| it.by)
}

fn kind_of(shader: &Shader, variable: &Variable) -> Option<ResourceKind> {
    Some(match shader.types.innermost(variable.ty) {
        Type::Struct(_) if variable.storage == Storage::Buffer => ResourceKind::StorageBuffer,
        Type::Struct(_) => ResourceKind::UniformBuffer,
        Type::Image(image) => match image.class {
            ImageClass::Combined => ResourceKind::CombinedSampler,
            ImageClass::Texture | ImageClass::Attachment => ResourceKind::Texture,
            ImageClass::Storage => ResourceKind::Image,
        },
        Type::Sampler { .. } => ResourceKind::Sampler,
        Type::AccelerationStructure => ResourceKind::AccelerationStructure,
        _ => return None,
    })
}
