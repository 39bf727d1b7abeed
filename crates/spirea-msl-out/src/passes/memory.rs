//! Metal's rules for the layout and the use of memory.

use spirea_back::lower::buffers::{LayoutRules, lower_addressed_memory, lower_buffers};
use spirea_back::lower::device_barriers::{declared_coherence, is_coherent};
use spirea_back::resource::Access;
use spirea_ir::analysis::Usage;
use spirea_ir::{Edit, Has, Marks, Module, Op, Result, Space, Type, Value};

use super::barriers::has_coherent_addresses;
use super::support::TYPES;
use crate::context::Context;
use crate::sizes::{Sizes, vector_size};

const LAYOUT: LayoutRules = LayoutRules {
    types: TYPES,
    vector: |scalar, count| (vector_size(scalar, count), vector_size(scalar, count)),
    uniform_alignment: 1,
    // The writer stores a component through a pointer.
    stores_whole_vectors: false,
    packs_vectors: true,
    declares_atomics: false,
    keeps_push_constants: |_, _| false,
    max_bytes: i32::MAX as u32,
    max_members: usize::MAX,
};

pub(super) fn lower_memory(m: &mut Module, cx: &mut Context) -> Result {
    let mut usage = cx.usage.take().unwrap_or_else(|| Usage::of(m));
    usage.cover(m);
    cx.has_volatile_addresses = has_coherent_addresses(m);
    let has_volatile_buffers = mark_volatile_buffers(m, cx);
    lower_buffers(m, &mut cx.resources, &usage, LAYOUT)?;
    if m.has(Has::OTHER_WIDTH) {
        lower_addressed_memory(m, LAYOUT)?;
    } else if !has_volatile_buffers && cx.resources.iter().all(|it| it.access == Access::Read) {
        return Ok(());
    }
    let mut splitter = Splitter { cx, sizes: Sizes::new(m) };
    m.try_rewrite_all(|m, value| Ok(splitter.edit(m, value)))
}

/// Metal has no `coherent` before 3.2, so each access to such a descriptor is volatile. Tells whether there is one.
fn mark_volatile_buffers(m: &mut Module, cx: &Context) -> bool {
    let buffers = || cx.resources.iter().filter(|it| m.globals[it.global].space == Space::Storage);
    if buffers().next().is_none() {
        return false;
    }
    let mut has_coherent_access = m.globals.small_table::<bool>();
    m.visit_all(|_, value| {
        if is_coherent(m[value].marks) {
            m.global_of(m.arg(value, 0)).into_iter().for_each(|it| has_coherent_access[it] = true);
        }
    });
    let mut sources: Vec<_> = {
        let mut is_declared = declared_coherence(m);
        let coherent = buffers().filter(|it| has_coherent_access[it.global] || is_declared(m.globals[it.global].place));
        coherent.map(|it| it.source).collect()
    };
    sources.sort_unstable();
    for resource in cx.resources.iter().filter(|it| sources.binary_search(&it.source).is_ok()) {
        let variable = m.globals[resource.global].place;
        m[variable].marks |= Marks::VOLATILE;
    }
    !sources.is_empty()
}

pub(crate) fn is_on_device(m: &Module, place: Value) -> bool {
    match m.op(m.root(place)) {
        Op::Global(global) => m.globals[global].space == Space::Storage,
        op => op == Op::Deref,
    }
}

/// Whether `value` reads at an address, or at a computed index into a buffer or an array of descriptors.
pub(super) fn may_fault(m: &Module, value: Value) -> bool {
    let is_computed = |place: Value| match m.op(m.root(place)) {
        Op::Global(global) if m.globals[global].binding.is_some() => m.path(place).any(|it| !m.op(it).is_literal()),
        op => op == Op::Deref,
    };
    let (place, sampler) = m.texture_and_sampler(m.arg(value, 0));
    matches!(m.op(value), Op::Load | Op::Image(_)) && (is_computed(place) || is_computed(sampler))
}

pub(crate) fn is_volatile(m: &Module, cx: &Context, place: Value) -> bool {
    let root = m.root(place);
    if m.op(root) == Op::Deref {
        return cx.has_volatile_addresses;
    }
    m[root].marks.contains(Marks::VOLATILE) && is_on_device(m, place)
}

/// Goes part by part where a copy of the whole would write padding, or would have to be volatile.
struct Splitter<'a> {
    cx: &'a Context,
    sizes: Sizes,
}

impl Splitter<'_> {
    fn edit(&mut self, m: &mut Module, access: Value) -> Edit {
        let [place, value] = m.first_args(access);
        match m.op(access) {
            Op::Load if self.loads_parts(m, place) => Edit::Replace(self.load(m, place)),
            Op::Store if self.stores_parts(m, place) => {
                self.store(m, place, value);
                Edit::Remove
            }
            _ => Edit::Keep,
        }
    }

    fn loads_parts(&self, m: &Module, place: Value) -> bool {
        matches!(m.ty(place), Type::Matrix { .. } | Type::Array(_) | Type::Struct(_)) && is_volatile(m, self.cx, place)
    }

    fn stores_parts(&mut self, m: &Module, place: Value) -> bool {
        // The writer stores a vector of three as a packed one, where there is such a type.
        let can_pack = matches!(m.ty(place), Type::Vector(scalar, _) if scalar.bits <= 32);
        is_on_device(m, place) && !can_pack && (self.loads_parts(m, place) || self.sizes.of(m, m.ty(place)).has_gaps)
    }

    fn load(&self, m: &mut Module, place: Value) -> Value {
        if !self.loads_parts(m, place) {
            return m.load(place);
        }
        m.construct_with(m.ty(place), |m, index| {
            let part = m.access(place, &[index]);
            self.load(m, part)
        })
    }

    fn store(&mut self, m: &mut Module, place: Value, value: Value) {
        if !self.stores_parts(m, place) {
            return m.store(place, value);
        }
        m.for_each_part(m.ty(place), |m, index| {
            let (part, value) = (m.access(place, &[index]), m.extract(value, index));
            self.store(m, part, value);
        });
    }
}
