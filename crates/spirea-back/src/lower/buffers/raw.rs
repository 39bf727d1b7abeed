//! Buffers for a target that has no typed storage buffers, and one fixed layout for uniform ones.
//!
//! A storage buffer becomes [bytes](super::views), and its `ArrayLength` their number. A uniform buffer keeps its type if
//! the target can state that, and is otherwise a struct with one array of rows of four words. Arrays of buffers stay.

use rustc_hash::FxHashMap;
use spirea_ir::analysis::Usage;
use spirea_ir::{
    Edit, GlobalId, Kind, Length, Marks, Member, Module, Name, Op, Result, Scalar, SmallMap, Space, Type, Types, Value,
    Values, few,
};

use super::overlaps::overlay_blocks;
use super::views::{Form, bytes_type};
use super::words::{Alignment, Words};
use super::{check_is_writable, remove_oversized_buffers};
use crate::lower::widths::TypeRules;
use crate::refusal::UNSUPPORTED_RESOURCE;
use crate::resource::{Access, Resource};

/// What has become of one variable.
#[derive(Clone)]
struct Raw {
    /// The type that the source sees in each buffer.
    block: Type,
    is_array: bool,
    start: Start,
}

#[derive(Clone)]
enum Start {
    /// In this variable, which may be that of an alias.
    Buffer(Value, Form),
    Workgroup(Words),
}

/// Sets the size of each buffer among `resources`, too, and the access of those that are not declared read-only.
///
/// The longest array of `rules` is the most rows of a uniform buffer, and `fits` tells whether one can keep its type.
pub fn lower_raw_buffers(
    m: &mut Module,
    resources: &mut Vec<Resource>,
    usage: &Usage,
    rules: TypeRules,
    fits: &mut dyn FnMut(&Types, Type) -> bool,
) -> Result {
    remove_oversized_buffers(m, resources, usage, rules, u32::MAX)?;
    let mut alignment = Alignment::new();
    let mut changed = FxHashMap::default();
    let mut bytes = None;
    for resource in resources.iter_mut() {
        let (id, variable, space) =
            (resource.global, m.globals[resource.global].place, m.globals[resource.global].space);
        if space == Space::Handle {
            continue;
        }
        let block = m.types.without_arrays(m.ty(variable));
        check_is_writable(m, usage, id, rules)?;
        if space != Space::Storage && fits(&m.types, block) {
            continue;
        }
        alignment.check(m, block, usage.globals[id].first_use)?;
        let (holder, form) = if space == Space::Storage {
            if usage.is_written(id) || !is_declared_read_only(m, variable, block) {
                resource.access = Access::ReadWrite;
            }
            let has_shorts = (rules.has_scalar)(Scalar { kind: Kind::Unsigned, bits: 16 });
            (*bytes.get_or_insert_with(|| bytes_type(m)), Form::Bytes { has_shorts })
        } else {
            (rows_type(m, block, resource.min_size), Form::Rows)
        };
        let is_array = retype(m, variable, block, holder);
        changed.insert(id, Raw { block, is_array, start: Start::Buffer(variable, form) });
    }
    if bytes.is_some() {
        merge_aliases(m, resources, &mut changed);
    }
    for (id, block, words) in overlay_blocks(m, usage, TypeRules { max_elements: 1 << 16, ..rules })? {
        changed.insert(id, Raw { block, is_array: false, start: Start::Workgroup(words) });
    }
    if changed.is_empty() {
        return Ok(());
    }
    m.try_rewrite_all(|m, value| match m.op(value) {
        Op::Load | Op::Store | Op::Atomic(..) | Op::ArrayLength
            if let Some(raw) = m.global_of(m.arg(value, 0)).and_then(|global| changed.get(&global)) =>
        {
            convert(m, value, raw)
        }
        _ => Ok(Edit::Keep),
    })
}

fn is_declared_read_only(m: &Module, variable: Value, block: Type) -> bool {
    m[variable].marks.contains(Marks::NON_WRITABLE)
        || m.types.members(block).iter().all(|member| member.marks.contains(Marks::NON_WRITABLE))
}

fn block_name(m: &Module, block: Type) -> Name {
    if let Type::Struct(id) = block { m.types.structs[id].name } else { Name::NONE }
}

fn rows_type(m: &mut Module, block: Type, size: u32) -> Type {
    let rows = m.types.array(Scalar::U32.times(4), Length::Fixed(size.div_ceil(16).max(1)));
    let members = vec![Member::new(m.add_name("rows"), rows)];
    let name = m.derive_name(block_name(m, block), "rows");
    m.types.add_struct(name, members)
}

/// Gives each buffer of `variable` the type `holder`. Returns whether it is an array of them.
fn retype(m: &mut Module, variable: Value, block: Type, holder: Type) -> bool {
    if m[variable].name == Name::NONE {
        m[variable].name = block_name(m, block);
    }
    let array = m.types.as_array(m.ty(variable));
    m[variable].ty = array.map_or(holder, |array| m.types.array(holder, array.length));
    array.is_some()
}

/// Leaves one variable for the storage buffers that are one descriptor.
fn merge_aliases(m: &mut Module, resources: &mut Vec<Resource>, changed: &mut FxHashMap<GlobalId, Raw>) {
    let mut firsts = SmallMap::<_, usize>::default();
    let mut kept: Vec<Resource> = Vec::with_capacity(resources.len());
    for resource in std::mem::take(resources) {
        let global = m.globals[resource.global];
        let first = *firsts.get_or_insert((resource.source, m.ty(global.place)), kept.len());
        let Some(first) = kept.get_mut(first).filter(|_| global.space == Space::Storage) else {
            kept.push(resource);
            continue;
        };
        first.min_size = first.min_size.max(resource.min_size);
        if resource.access != Access::Read {
            first.access = resource.access;
        }
        let (variable, marks) = (m.globals[first.global].place, m[global.place].marks);
        m[variable].marks |= marks & Marks::COHERENT;
        let merged = Raw { start: changed[&first.global].start.clone(), ..changed[&resource.global].clone() };
        changed.insert(resource.global, merged);
    }
    *resources = kept;
}

fn convert(m: &mut Module, access: Value, raw: &Raw) -> Result<Edit> {
    let [place, operand] = m.first_args(access);
    let path: Values = few(m.path(place));
    let (element, path) = path.split_at_checked(raw.is_array.into()).ok_or_else(|| {
        let error = m.refuse(UNSUPPORTED_RESOURCE, "a whole array of buffers is read or written at once");
        error.help("access one buffer at a time")
    })?;
    let mut words = match raw.start {
        Start::Workgroup(ref words) => words.clone(),
        Start::Buffer(variable, form) => {
            let buffer = m.access(variable, element);
            Words::start(if form == Form::Rows { m.member(buffer, 0) } else { buffer }, form)
        }
    };
    let mut ty = raw.block;
    for &index in path {
        words = words.step(m, ty, index);
        ty = m.part_type(ty, index);
    }
    Ok(Edit::Replace(match m.op(access) {
        Op::Load => load(m, &words, ty),
        Op::Store => {
            store(m, &words, operand);
            Value::NONE
        }
        Op::ArrayLength => words.array_length(m),
        _ => {
            let is_long = matches!(raw.start, Start::Buffer(..)) && ty.scalar().is_some_and(|it| it.bits == 64);
            let place = if is_long { words.in_view(m, ty.with_kind(Kind::Unsigned)) } else { words.word(m) };
            m.set_arg(access, 0, place);
            return Ok(Edit::Keep);
        }
    }))
}

fn load(m: &mut Module, words: &Words, ty: Type) -> Value {
    if words.is_one_piece(ty) {
        return words.load(m, ty);
    }
    m.construct_with(ty, |m, index| {
        let inner = words.step(m, ty, index);
        load(m, &inner, m.part_type(ty, index))
    })
}

fn store(m: &mut Module, words: &Words, value: Value) {
    let ty = m.ty(value);
    if words.is_one_piece(ty) {
        return words.store(m, value);
    }
    m.for_each_part(ty, |m, index| {
        let (inner, part) = (words.step(m, ty, index), m.extract(value, index));
        store(m, &inner, part);
    });
}
