//! Declares each buffer as a block with its own members, or where GLSL cannot state its layout, as an array of words.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirea_back::descriptor::Source;
use spirea_back::lower::buffers::{self, LayoutRules};
use spirea_back::resource::{Access, Resource};
use spirea_ir::analysis::{TypeSearch, Usage};
use spirea_ir::{
    Global, GlobalId, Has, Kind, Length, Marks, Member, Module, Name, Op, Result, SmallMap, Space, Type, Types,
};

use super::support::{feature_of, type_rules};
use crate::bindings::{Binding, Block, Form};
use crate::context::Context;
use crate::features::Feature;
use crate::layout::{BlockLayout, Measured, Packing};

pub(super) fn lower_buffers(m: &mut Module, cx: &mut Context) -> Result {
    let Some(mut usage) = cx.usage.take() else { return Ok(()) };
    usage.cover(m);
    note_writes(cx, &usage);
    let has_float_atomics = float_atomics(m, cx);
    let mut misfits = Vec::new();
    let mut measured = Measured::default();
    let version = cx.version();
    let is_lacking = |_: &Types, ty| feature_of(ty).is_some_and(|feature| !feature.is_core(version));
    let mut lacking = TypeSearch::new(&is_lacking);
    for (id, source) in sources(m, cx, |space| space != Space::Handle) {
        let Global { place, space, .. } = m.globals[id];
        m.origin = usage.globals[id].first_use.unwrap_or(m[place].origin);
        let is_plain = !has_float_atomics.contains(&id) && (space == Space::Storage || !usage.is_written(id));
        let layout = fit(m, cx, m.types.without_arrays(m.ty(place)), space, &mut measured).filter(|_| is_plain);
        // One that is not used is not worth an extension.
        let mut needs_extension = || {
            space == Space::Storage && !Feature::StorageBuffers.is_core(version) || lacking.finds(&m.types, m.ty(place))
        };
        if !usage.is_used(id) && (cx.options.drop_unused || layout.is_none() || needs_extension()) {
            continue;
        }
        match layout {
            Some(layout) => declare(m, cx, &usage, id, source, layout),
            None => misfits.push((
                Resource::new(id, source.unwrap_or(Source::PushConstants)),
                source,
                m.globals[id],
                m.ty(place),
            )),
        }
    }
    if !misfits.is_empty() || m.has(Has::RARE) {
        hold_as_words(m, cx, &usage, &misfits)?;
    }
    cx.usage = Some(usage);
    Ok(())
}

/// The resources in some spaces, and then the views of heaps there.
pub(super) fn sources(m: &Module, cx: &Context, has: fn(Space) -> bool) -> SmallVec<[(GlobalId, Option<Source>); 16]> {
    let is_view =
        |it: &Global| it.io.built_in.is_some() && matches!(it.space, Space::Handle | Space::Uniform | Space::Storage);
    let views = m.globals.iter().filter(|it| cx.is_vulkan() && is_view(it.1)).map(|it| (it.0, None));
    let all = cx.resources.iter().map(|it| (it.global, Some(it.source))).chain(views);
    all.filter(|it| has(m.globals[it.0].space)).collect()
}

/// Takes the extensions for a view of a heap, and for an array of descriptors with no length.
pub(super) fn require_array(m: &mut Module, cx: &mut Context, id: GlobalId, source: Option<Source>) {
    if source.is_none() {
        cx.features.need(m, Feature::Heaps);
    }
    if cx.is_vulkan() && m.types.as_array(m.ty(m.globals[id].place)).is_some_and(|it| it.length == Length::Runtime) {
        cx.features.need(m, Feature::NonUniform);
    }
}

/// Tells the scheduler which loads it must keep in order. Any two buffers may be the same memory, but that is rare
/// enough to go by their descriptors.
fn note_writes(cx: &mut Context, usage: &Usage) {
    let mut written = SmallMap::<_, _>::default();
    cx.resources.iter().filter(|it| usage.is_written(it.global)).for_each(|it| _ = written.insert(it.source, ()));
    for resource in cx.resources.iter_mut().filter(|it| written.contains(it.source)) {
        resource.access = Access::ReadWrite;
    }
}

/// The buffers that must hold integers, for OpenGL to use their floats atomically.
fn float_atomics(m: &Module, cx: &Context) -> FxHashSet<GlobalId> {
    let mut found = FxHashSet::default();
    if m.has(Has::ATOMIC) && !cx.is_vulkan() {
        m.visit_all(|_, value| {
            let place = m.arg(value, 0);
            if matches!(m.op(value), Op::Atomic(..)) && m.ty(place).kind() == Some(Kind::Float) {
                found.extend(m.global_of(place));
            }
        });
    }
    found
}

pub(super) fn fit(m: &Module, cx: &Context, block: Type, space: Space, measured: &mut Measured) -> Option<BlockLayout> {
    use Packing::{Scalar, Std140, Std430};
    let packings: &[_] = match (space, cx.is_vulkan()) {
        (Space::Uniform, true) => &[Std140, Std430, Scalar],
        (_, true) => &[Std430, Std140, Scalar],
        (Space::Storage, false) => &[Std430, Std140],
        (_, false) => &[Std140],
    };
    let is_endless = |it: &Member| m.types.as_array(it.ty).is_some_and(|it| it.length == Length::Runtime);
    let is_declarable = space == Space::Storage || !m.types.members(block).iter().any(is_endless);
    packings.iter().filter(|_| is_declarable).find_map(|packing| packing.fit(m, block, cx.has_scalar(), measured))
}

fn declare(m: &mut Module, cx: &mut Context, usage: &Usage, id: GlobalId, source: Option<Source>, layout: BlockLayout) {
    let Global { place, space, .. } = m.globals[id];
    if space == Space::Storage {
        cx.features.need(m, Feature::StorageBuffers);
    }
    if layout.packing == Packing::Scalar || (layout.packing, space) == (Packing::Std430, Space::Uniform) {
        cx.features.need(m, Feature::ScalarLayout);
    }
    require_array(m, cx, id, source);
    let block = m.types.without_arrays(m.ty(place));
    let name = if let Type::Struct(id) = block { m.types.structs[id].name } else { Name::NONE };
    m[place].marks = m[place].marks | shared_marks(m, block);
    let form = Form::Block(Block { label: m.local(name, Type::Void), layout });
    cx.bindings.push(Binding { global: id, source, form, number: 0, is_read: true, is_written: usage.is_written(id) });
}

/// What the members of a block say of how they are shared. GLSL gives it to the whole block.
pub(super) fn shared_marks(m: &Module, block: Type) -> Marks {
    m.types.members(block).iter().fold(Marks::empty(), |all, member| all | member.marks) & SHARING
}

pub(super) const SHARING: Marks = Marks::COHERENT.union(Marks::WORKGROUP_COHERENT).union(Marks::VOLATILE);

/// A buffer that does not fit, with its variable and its type as they were.
type Misfit = (Resource, Option<Source>, Global, Type);

/// Blocks of workgroup memory that overlap become words too.
fn hold_as_words(m: &mut Module, cx: &mut Context, usage: &Usage, misfits: &[Misfit]) -> Result {
    let rules = LayoutRules {
        types: type_rules(cx),
        vector: |scalar, count| (scalar.bytes() * count, scalar.bytes().max(1)),
        uniform_alignment: 16,
        stores_whole_vectors: false,
        packs_vectors: false,
        declares_atomics: false,
        keeps_push_constants: |_, _| false,
        max_bytes: i32::MAX as u32,
        // No struct will do.
        max_members: 0,
    };
    let mut held: Vec<_> = misfits.iter().map(|it| it.0).collect();
    buffers::lower_buffers(m, &mut held, usage, rules)?;
    let by_global: FxHashMap<_, _> = misfits.iter().map(|it| (it.0.global, it)).collect();
    for resource in held {
        let &(_, source, Global { place, space, .. }, ty) = by_global[&resource.global];
        m.origin = usage.globals[resource.global].first_use.unwrap_or_default();
        m.globals[resource.global].space = space;
        m[place].marks = m[place].marks | shared_marks(m, ty);
        if space == Space::Storage {
            cx.features.need(m, Feature::StorageBuffers);
        }
        let name = if let Type::Struct(id) = ty { m.types.structs[id].name } else { Name::NONE };
        let packing = if space == Space::Storage { Packing::Std430 } else { Packing::Std140 };
        let layout = BlockLayout { packing, fields: SmallVec::new(), size: resource.min_size };
        let form = Form::Block(Block { label: m.local(name, Type::Void), layout });
        let is_written = resource.access != Access::Read;
        cx.bindings.push(Binding { global: resource.global, source, form, number: 0, is_read: true, is_written });
    }
    // Of the blocks that overlap, one now stands for all.
    let is_replaced = |id: &GlobalId| {
        let place = m.globals[*id].place;
        m[place].marks.contains(Marks::OVERLAPS) && matches!(m.ty(place), Type::Struct(_))
    };
    if cx.variables.iter().filter(|&id| m[m.globals[*id].place].marks.contains(Marks::OVERLAPS)).count() > 1 {
        cx.variables.retain(|id| !is_replaced(id));
    }
    Ok(())
}
