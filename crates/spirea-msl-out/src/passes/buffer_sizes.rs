//! Works out the length of a runtime array from the size of its buffer, which the host gives in a buffer of sizes.

use spirea_back::descriptor::Source;
use spirea_back::refusal::UNSUPPORTED_RESOURCE;
use spirea_back::resource::Resource;
use spirea_ir::{
    Binary, Edit, GlobalId, Layout, Length, Member, Module, Op, Result, Scalar, SmallMap, Space, Type, Value, Values,
    few,
};

use crate::context::{Context, SizeEntry, descriptors_of};

pub(super) fn lower_array_lengths(m: &mut Module, cx: &mut Context) -> Result {
    let mut is_measured = m.globals.small_table::<bool>();
    m.visit_all(|_, value| {
        if let Some(buffer) = m.global_of(m.arg(value, 0)).filter(|_| m.op(value) == Op::ArrayLength) {
            is_measured[buffer] = true;
        }
    });
    let measured: Vec<_> = cx.resources.iter().filter(|it| is_measured[it.global]).copied().collect();
    let entries = add_entries(m, cx, &measured);
    let mut sizes = None;
    m.try_rewrite_all(|m, value| {
        if m.op(value) != Op::ArrayLength {
            return Ok(Edit::Keep);
        }
        let array = m.arg(value, 0);
        let Some((&entry, (offset, stride))) =
            m.global_of(array).and_then(|it| entries.get(it)).zip(layout_of(m, array))
        else {
            let error = m.refuse(UNSUPPORTED_RESOURCE, "the array is in no buffer whose size the host can give");
            return Err(error.help("pass the length as a number"));
        };
        let sizes = *sizes.get_or_insert_with(|| add_buffer(m, cx));
        let size = read_size(m, sizes, entry, array);
        let room = if offset > 0 { m.binary_with(Binary::Subtract, size, offset) } else { size };
        let length = m.binary_with(Binary::Divide, room, stride.max(1));
        Ok(Edit::Replace(m.convert(length, m.ty(value))))
    })
}

/// The sizes of the arrays of buffers that have no length take turns.
fn add_entries(m: &mut Module, cx: &mut Context, measured: &[Resource]) -> SmallMap<GlobalId, SizeEntry> {
    let endless = measured.iter().filter(|it| descriptors_of(m, it.global).1 == Some(Length::Runtime)).count();
    let mut entries = SmallMap::default();
    for &buffer in measured {
        let stride = match descriptors_of(m, buffer.global).1 {
            None => 0,
            Some(Length::Runtime) => endless as u32,
            Some(_) => 1,
        };
        let entry = SizeEntry { buffer, index: m.constant(Scalar::U32, 0), stride };
        cx.buffer_sizes.push(entry);
        entries.insert(buffer.global, entry);
    }
    entries
}

/// The offset and the stride of the member of a block that `array` is.
fn layout_of(m: &Module, array: Value) -> Option<(u32, u32)> {
    let (block, member) = m.steps(array).last()?;
    let layout = m.types.members(block).get(m.constant_index(member)? as usize)?.layout.as_ref()?;
    Some((layout.offset, *layout.strides.first()?))
}

fn add_buffer(m: &mut Module, cx: &mut Context) -> Value {
    let words = m.types.array(Type::U32, Length::Runtime);
    let layout = Layout { offset: 0, strides: few([4]), is_row_major: false };
    let member = Member { layout: Some(layout), ..Member::new(m.add_name("bytes"), words) };
    let [type_name, name] = ["BufferSizes", "buffer_sizes"].map(|it| m.add_name(it));
    let ty = m.types.add_struct(type_name, vec![member]);
    let global = m.add_global(name, ty, Space::Storage);
    cx.resources.push(Resource::new(global, Source::BufferSizes));
    m.globals[global].place
}

fn read_size(m: &mut Module, sizes: Value, entry: SizeEntry, array: Value) -> Value {
    let mut index = entry.index;
    if entry.stride > 0 {
        let path: Values = few(m.path(array));
        let element = m.convert(path[0], Type::U32);
        let distance = if entry.stride > 1 { m.binary_with(Binary::Multiply, element, entry.stride) } else { element };
        // It must not be folded.
        index = m.emit(Op::Binary(Binary::Add), Type::U32, &[index, distance]);
    }
    let bytes = m.member(sizes, 0);
    let place = m.access(bytes, &[index]);
    m.load(place)
}
