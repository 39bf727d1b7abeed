//! `GL_EXT_structured_descriptor_heap`: blocks that view a heap, and the types of the buffers in them.

use rustc_hash::FxHashSet;
use spirea_arena::List;
use spirea_spirv::Version;

use super::Checker;
use super::qualifiers::Declared;
use super::scope::Meaning;

use crate::ids::ExprId;
use crate::qualifiers::{Flags, Qualifiers, Slot, Storage};
use crate::source::Span;
use crate::syntax::Variables;
use crate::tree::{Constness, ExprKind};
use crate::types::{Contents, ImageClass, Layout, Member, Packing, Struct, StructId, Type, Types};
use crate::{codes, syntax};

impl<'a> Checker<'a> {
    /// A `resourceheap`, a `samplerheap` or a `buffer_type`.
    #[cold]
    pub(super) fn heap_declaration(&mut self, declared: &mut Declared<'a>, storage: Storage, syntax: &syntax::Block) {
        let name = self.text(syntax.name.symbol);
        let span = syntax.name.span;
        if !storage.is_heap() {
            if let Some(instance) = syntax.instance {
                self.error(codes::DECLARATION, instance.name.span, "a `buffer_type` has no instance");
            }
            let ty = self.buffer_type(declared, storage, name, syntax.members, span);
            return self.declare(syntax.name, Meaning::Type(ty));
        }
        self.context.require_spirv(Version::V1_2, span, "a descriptor heap");
        self.shader.prefers_storage_buffer_class = true;
        if declared.packing.is_some_and(|packing| packing != Packing::Scalar) {
            self.error(codes::LAYOUT, declared.span, "a heap always has the `scalar` layout");
        }
        if syntax.instance.is_some_and(|instance| !instance.dimensions.is_empty()) {
            self.error(codes::DECLARATION, span, format!("a `{}` block cannot be an array", storage.keyword()));
        }
        let block = self.block_layout(declared, storage, span);
        self.is_in_heap = true;
        let members = self.members(syntax.members, |cx, own, member| cx.heap_member(declared, storage, own, member));
        self.is_in_heap = false;
        self.check_unsized_members(&members, storage, true);
        let id = self.shader.types.add_struct(Struct { name, members, block: Some(block) });
        let ty = self.within_limits(Type::Struct(id), span);
        if name != storage.keyword() {
            self.declare(syntax.name, Meaning::Block(storage));
        }
        if !ty.is_error() && self.holds(ty, Contents::OPAQUE) {
            self.check_resources(id, storage, &mut FxHashSet::default());
            self.check_known_offsets(id);
        } else if !ty.is_error() {
            self.check_offsets(id, Layout::new(Packing::Scalar));
        }
        declared.qualifiers.flags = Flags::DESCRIPTOR_HEAP;
        self.block_variable(declared, storage, ty, syntax);
    }

    /// The type of a member that defines its own buffer, whose qualifiers this takes over.
    #[cold]
    pub(super) fn inline_block(&mut self, own: &mut Declared<'a>, members: List<Variables>, span: Span) -> Type {
        let (Some(storage @ (Storage::Uniform | Storage::Buffer | Storage::Physical)), true) =
            (own.storage, self.is_in_heap)
        else {
            self.error(codes::DECLARATION, span, "only a heap can hold a block, which is then `uniform` or `buffer`");
            return Type::Error;
        };
        let mut qualifiers = Qualifiers::NONE;
        for slot in [Slot::Offset, Slot::DescriptorSize] {
            own.qualifiers.take(slot).into_iter().for_each(|value| qualifiers.set(slot, value));
        }
        self.check_storage(own, storage);
        self.is_in_heap = false;
        let ty = self.buffer_type(own, storage, storage.keyword(), members, span);
        self.is_in_heap = true;
        *own = Declared { qualifiers, span: own.span, ..Declared::new() };
        ty
    }

    fn buffer_type(
        &mut self,
        declared: &mut Declared<'a>,
        storage: Storage,
        name: &'a str,
        members: List<Variables>,
        span: Span,
    ) -> Type {
        self.allow_slots(declared, &[Slot::Align, Slot::ReferenceAlign], "the type of a buffer");
        let block = self.block_layout(declared, storage, span);
        let members = self.members(members, |cx, own, member| cx.block_member(declared, storage, own, member));
        self.check_unsized_members(&members, storage, true);
        let id = self.shader.types.add_struct(Struct { name, members, block: Some(block) });
        if self.within_limits(Type::Struct(id), span) == Type::Error {
            return Type::Error;
        }
        self.check_offsets(id, Layout::new(block.packing));
        if storage != Storage::Physical {
            return Type::Descriptor(id);
        }
        self.check_reference_alignment(id, block.alignment, declared.span);
        Type::Reference(id)
    }

    fn heap_member(&mut self, heap: &Declared, storage: Storage, own: &Declared, member: &mut Member) {
        const PLACE: &str = "a member of a heap";
        let innermost = self.shader.types.innermost(member.ty);
        let buffer = if let Type::Descriptor(id) = innermost { self.shader.types[id].block } else { None };
        if own.storage.is_some_and(|it| it != storage && Some(it) != buffer.map(|block| block.storage)) {
            self.error(codes::QUALIFIER, own.span, "a member cannot have another storage than its block");
        }
        if own.packing.is_some_and(|it| Some(it) != buffer.map(|block| block.packing)) {
            self.error(codes::LAYOUT, own.span, "only the type of a buffer can say how it is packed");
        }
        let slots = [Slot::Offset, Slot::Align, Slot::DescriptorSize];
        self.allow_slots(own, &slots[..2 + usize::from(innermost.is_opaque())], PLACE);
        self.forbid_flags(own, !(Flags::MEMORY | Flags::MAJORNESS), PLACE);
        self.note_reference_qualifiers(own, member.ty);
        if innermost.is_opaque() {
            self.check_handle(own, Storage::Uniform, member.ty, member.span);
        } else if self.holds(member.ty, Contents::COOPERATIVE | Contents::SUB_BYTE) {
            self.error(codes::DECLARATION, member.span, format!("a heap cannot hold {}", self.show(member.ty)));
        }
        if !own.qualifiers.flags.intersects(Flags::MAJORNESS) {
            member.qualifiers.flags |= heap.qualifiers.flags & Flags::MAJORNESS;
        }
    }

    /// Checks that each descriptor in a struct is of the kind that its heap holds.
    fn check_resources(&mut self, id: StructId, storage: Storage, seen: &mut FxHashSet<StructId>) {
        for index in 0..self.shader.types[id].members.len() {
            let Member { ty, span, .. } = self.shader.types[id].members[index];
            let home = match self.shader.types.innermost(ty) {
                Type::Struct(inner) if seen.insert(inner) => {
                    self.check_resources(inner, storage, seen);
                    continue;
                }
                Type::Sampler { .. } => Some(Storage::SamplerHeap),
                Type::Image(image) if image.class == ImageClass::Combined => None,
                other if other.is_ray_state() => None,
                other if other.is_opaque() => Some(Storage::ResourceHeap),
                _ => continue,
            };
            if home != Some(storage) {
                self.error(
                    codes::DECLARATION,
                    span,
                    format!("a `{}` cannot hold {}", storage.keyword(), self.show(ty)),
                );
            }
        }
    }

    /// Checks the offsets of a block that holds descriptors, as far as they are known without the device.
    fn check_known_offsets(&mut self, id: StructId) {
        let types = &self.shader.types;
        let mut end = Some(0_u64);
        let mut taken = Vec::new();
        for member in &types[id].members {
            let room = known_room(types, member);
            let given = member.qualifiers.get(Slot::Offset).map(u64::from);
            if let Some((offset, (_, alignment))) = given.zip(room).filter(|(offset, room)| offset % room.1 != 0) {
                let message =
                    format!("the offset of `{}` must be a multiple of {alignment}, and not {offset}", member.name);
                self.context.error(codes::LAYOUT, member.span, message);
            }
            let start = given.or_else(|| Some(end?.next_multiple_of(room?.1)));
            let start = start.map(|it| it.next_multiple_of(member.qualifiers.get(Slot::Align).unwrap_or(1).into()));
            end = start.zip(room).map(|(start, (size, _))| start.saturating_add(size));
            if end.is_some_and(|end| end >= u32::MAX.into()) {
                return self.context.error(codes::LIMIT, member.span, format!("`{}` ends beyond 4 GiB", member.name));
            }
            taken.extend(start.map(|start| (start, end.unwrap_or(start + 1), member)));
        }
        taken.sort_by_key(|&(start, ..)| start);
        for [(_, end, first), (start, _, second)] in taken.array_windows() {
            if start < end {
                let message = format!("`{}` starts at byte {start}, inside `{}`", second.name, first.name);
                self.context.error(codes::LAYOUT, second.span, message);
            }
        }
    }

    /// The value of `heap_offset`: a constant, or a variable that the shader cannot change.
    #[cold]
    pub(super) fn heap_offset(&mut self, value: syntax::ExprId) -> ExprId {
        let offset = self.value(value);
        let span = self.span(offset);
        match self.ty(offset) {
            Type::Error => {}
            Type::INT | Type::UINT if self.shader.constant_int(offset).is_some_and(|it| it < 0) => {
                self.error(codes::LAYOUT, span, "`heap_offset` cannot be negative");
            }
            Type::INT | Type::UINT if self.is_unchanging(offset) => {}
            Type::INT | Type::UINT => self.error(
                codes::LAYOUT,
                span,
                "`heap_offset` must be a constant, or a global variable that cannot be written",
            ),
            ty => self.error(
                codes::TYPE_MISMATCH,
                span,
                format!("`heap_offset` must be an `int` or a `uint`, but this is {}", self.show(ty)),
            ),
        }
        offset
    }

    /// An offset is evaluated again at each access, so it may not read a heap, which would have an offset in turn.
    fn is_unchanging(&self, expr: ExprId) -> bool {
        let shader = &self.shader;
        let mut part = expr;
        loop {
            part = match shader[part].kind {
                _ if shader[part].constness != Constness::Runtime => return true,
                ExprKind::Variable(variable) if !shader[variable].is_in_heap() => {
                    return match shader[variable].storage {
                        Storage::Uniform | Storage::PushConstant | Storage::Input | Storage::ShaderRecord => true,
                        _ => shader.flags(expr).contains(Flags::READ_ONLY),
                    };
                }
                ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => base,
                ExprKind::Index(base, index) if shader[index].constness != Constness::Runtime => base,
                _ => return false,
            };
        }
    }
}

/// The size and the alignment of a member of a heap, unless the device decides them.
fn known_room(types: &Types, member: &Member) -> Option<(u64, u64)> {
    if types.contents(member.ty).contains(Contents::OPAQUE) {
        let size = u64::from(member.qualifiers.get(Slot::DescriptorSize)?);
        return Some((size * u64::from(types.summary(member.ty).scalars), size));
    }
    let extent = types.extent(member.ty, Layout::new(Packing::Scalar).of_member(member));
    Some((extent.size.into(), extent.alignment.into()))
}
