//! Interface blocks.

use spirea_spirv::grammar::ImageFormat;

use super::Checker;
use super::arrays::can_end_in_runtime_array;
use super::qualifiers::Declared;
use super::rules::rule;
use super::scope::Meaning;
use crate::availability::{ALWAYS, Availability, NEVER, Stages, since, with};
use crate::extensions::Extension::*;
use crate::qualifiers::{Flags, Slot, Storage};
use crate::source::Span;
use crate::syntax::Name;
use crate::tree::Variable;
use crate::types::{Block, Contents, Layout, Member, Packing, Struct, StructId, Type};
use crate::{codes, syntax};

const DEFAULT_REFERENCE_ALIGNMENT: u32 = 16;

/// Where there are blocks of this storage.
fn availability(storage: Storage) -> Option<Availability> {
    const VARYING: Availability =
        since(150, 320).or(&[EXT_shader_io_blocks, OES_shader_io_blocks, EXT_mesh_shader, NV_mesh_shader]);
    match storage {
        Storage::Input => Some(VARYING.only_in(!Stages::VERTEX)),
        Storage::Output => Some(VARYING.only_in(!Stages::FRAGMENT)),
        Storage::Shared => Some(with(&[EXT_shared_memory_block])),
        Storage::Parameter(_) | Storage::TileImage => None,
        _ => Some(ALWAYS),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, syntax: &syntax::Block) {
        let name = self.text(syntax.name.symbol);
        let span = syntax.name.span;
        let mut declared = self.qualifiers(syntax.qualifiers);
        let found = declared.storage.and_then(|storage| Some((storage, availability(storage)?)));
        let Some((storage, needs)) = found.filter(|_| self.scopes.is_global()) else {
            self.is_damaged = true;
            return self.error(
                codes::DECLARATION,
                span,
                "a block must be global, and `in`, `out`, `uniform` or `buffer`",
            );
        };
        self.check_storage(&declared, storage);
        self.forbid_image_layout(&declared);
        if storage == Storage::Uniform && declared.qualifiers.has(Slot::Location) {
            self.error(codes::LAYOUT, declared.span, "a uniform block cannot have a `location`");
        }
        self.check_block_version(&declared, storage, name.starts_with("gl_"));
        self.require(&needs, span, format_args!("a block that is `{}`", storage.keyword()));
        if name.starts_with("gl_") {
            return self.redeclare_block(&declared, storage, syntax);
        }
        if storage.is_heap() || declared.qualifiers.flags.contains(Flags::BUFFER_TYPE) {
            return self.heap_declaration(&mut declared, storage, syntax);
        }
        self.forbid_flags(
            &declared,
            (Flags::INTERPOLATION - Flags::PER_VERTEX) | Flags::CENTROID | Flags::SAMPLE | Flags::INVARIANT,
            "a whole block",
        );
        let block = self.block_layout(&mut declared, storage, span);
        let reference = (storage == Storage::Physical).then(|| self.declare_reference(syntax.name));
        let mut members =
            self.members(syntax.members, |cx, own, member| cx.block_member(&declared, storage, own, member));
        // Ray payloads and their like are plain structs to SPIR-V.
        let is_plain = block.packing == Packing::None && !matches!(storage, Storage::Input | Storage::Output);
        self.check_unsized_members(&members, storage, is_plain);
        if matches!(storage, Storage::Input | Storage::Output) {
            self.locate_members(&mut declared, &mut members, syntax);
        }
        let definition = Struct { name, members, block: (!is_plain).then_some(block) };
        let id = match reference {
            Some(id) => {
                if !self.shader.types[id].members.is_empty() {
                    self.redeclared(syntax.name);
                }
                self.shader.types.edit_struct(id, |forward| *forward = definition);
                id
            }
            None => {
                self.declare(syntax.name, Meaning::Block(storage));
                self.shader.types.add_struct(definition)
            }
        };
        let ty = self.within_limits(Type::Struct(id), span);
        if !ty.is_error() && block.packing != Packing::None {
            self.check_offsets(id, Layout::new(block.packing));
            if reference.is_some() {
                self.check_reference_alignment(id, block.alignment, declared.span);
            }
        }
        match (reference, syntax.instance) {
            (None, _) => self.block_variable(&declared, storage, ty, syntax),
            (Some(_), None) => {}
            (Some(_), Some(_)) => {
                // The instance is an ordinary buffer with the same members.
                let members = self.shader.types[id].members.clone();
                let copy = Struct { name, members, block: Some(Block { storage: Storage::Buffer, ..block }) };
                let copy = Type::Struct(self.shader.types.add_struct(copy));
                self.block_variable(&declared, Storage::Buffer, copy, syntax);
            }
        }
    }

    fn forbid_image_layout(&mut self, declared: &Declared) {
        if declared.qualifiers.format != ImageFormat::Unknown {
            self.error(codes::LAYOUT, declared.span, "only an image can have a format");
        } else if declared.qualifiers.has(Slot::InputAttachment) {
            self.error(codes::LAYOUT, declared.span, "only a subpass input can have an `input_attachment_index`");
        }
    }

    /// Fills in the layout that the block leaves to the defaults.
    pub(super) fn block_layout(&mut self, declared: &mut Declared, storage: Storage, span: Span) -> Block {
        let default = self.settings.default_layout(storage);
        if !declared.qualifiers.flags.intersects(Flags::MAJORNESS) && default.is_row_major {
            declared.qualifiers.flags |= Flags::ROW_MAJOR;
        }
        match declared.packing {
            Some(_) if default.packing == Packing::None => {
                self.error(codes::LAYOUT, span, format!("{} has no layout in memory", rule(storage).noun));
            }
            Some(Packing::Std430) if storage == Storage::Uniform => {
                self.require(&with(&[EXT_scalar_block_layout]), span, "`std430` on a uniform block");
            }
            _ => {}
        }
        let alignment = declared.qualifiers.take(Slot::ReferenceAlign).unwrap_or(DEFAULT_REFERENCE_ALIGNMENT);
        let packing = declared.packing.unwrap_or(default.packing);
        let asked = &mut self.shader.block_layouts;
        asked.scalar |= packing == Packing::Scalar;
        asked.standard_uniform |= packing == Packing::Std430 && storage == Storage::Uniform;
        Block { storage, packing, alignment }
    }

    /// The block that a reference of this name points to. It has no members until it is defined.
    pub(super) fn declare_reference(&mut self, name: Name) -> StructId {
        if let Meaning::Type(Type::Reference(id)) = self.scopes.own(name.symbol) {
            return id;
        }
        let block =
            Block { storage: Storage::Physical, packing: Packing::Std430, alignment: DEFAULT_REFERENCE_ALIGNMENT };
        let id = self.shader.types.add_struct(Struct {
            name: self.text(name.symbol),
            members: Vec::new(),
            block: Some(block),
        });
        self.declare(name, Meaning::Type(Type::Reference(id)));
        id
    }

    pub(super) fn block_member(&mut self, block: &Declared, storage: Storage, own: &Declared, member: &mut Member) {
        let is_varying = matches!(storage, Storage::Input | Storage::Output);
        let written = match storage {
            Storage::PushConstant => Storage::Uniform,
            Storage::Physical | Storage::ShaderRecord => Storage::Buffer,
            _ => storage,
        };
        if own.storage.is_some_and(|own| own != written) {
            self.error(codes::QUALIFIER, own.span, "a member cannot have another storage than its block");
        }
        if own.packing.is_some() {
            self.error(codes::LAYOUT, own.span, "only the whole block can say how it is packed");
        }
        let slots: &[Slot] = match storage {
            Storage::Input => &[Slot::Location, Slot::Component],
            Storage::Output => {
                &[Slot::Location, Slot::Component, Slot::Stream, Slot::XfbBuffer, Slot::XfbOffset, Slot::XfbStride]
            }
            _ => &[Slot::Offset, Slot::Align],
        };
        if member.name.starts_with("gl_") && !self.has(EXT_spirv_intrinsics, member.span) {
            let message = format!("`{}` starts with `gl_`, which only built-ins may", member.name);
            self.error(codes::RESERVED, member.span, message);
        }
        self.forbid_image_layout(own);
        self.note_reference_qualifiers(own, member.ty);
        self.allow_slots(own, slots, "a member of this block");
        self.forbid_flags(own, !rule(storage).flags, "a member of this block");
        if self.holds(member.ty, Contents::OPAQUE | Contents::COOPERATIVE | Contents::SUB_BYTE) {
            self.error(codes::DECLARATION, member.span, format!("a block cannot hold {}", self.show(member.ty)));
        }
        let mut inherited = block.qualifiers.flags - Flags::OF_WHOLE_BLOCK;
        if own.qualifiers.flags.intersects(Flags::MAJORNESS) {
            inherited -= Flags::MAJORNESS;
        }
        member.qualifiers.flags |= inherited;
        if let Some(align) = block.qualifiers.get(Slot::Align).filter(|_| !own.qualifiers.has(Slot::Align)) {
            member.qualifiers.set(Slot::Align, align);
        }
        if is_varying {
            self.check_member_version(own);
            self.flatten_integers(storage, member);
            self.check_varying(member.qualifiers.flags, storage, member.ty, true, member.span);
            member.qualifiers.flags -= Flags::PER_VERTEX;
        }
    }

    pub(super) fn check_unsized_members(&mut self, members: &[Member], storage: Storage, is_plain: bool) {
        // `finish_arrays` sizes only the members of a variable's own block.
        let is_sized_by_use = !self.version.is_es() && storage != Storage::Physical && !is_plain;
        for (index, member) in members.iter().enumerate() {
            let Some(array) = self.shader.types.array(member.ty) else { continue };
            let is_runtime = can_end_in_runtime_array(storage) && index + 1 == members.len();
            if self.holds(if is_runtime || is_sized_by_use { array.element } else { member.ty }, Contents::UNSIZED) {
                self.error(codes::ARRAY_SIZE, member.span, "this array needs a size");
            }
        }
    }

    /// If any member of an input or output block has a location, all get one, and the block gives up its own.
    fn locate_members(&mut self, declared: &mut Declared, members: &mut [Member], syntax: &syntax::Block) {
        if declared.qualifiers.has(Slot::Component) || declared.qualifiers.has(Slot::Index) {
            self.error(codes::LAYOUT, declared.span, "a whole block cannot have a `component` or an `index`");
        }
        if !members.iter().any(|member| member.qualifiers.has(Slot::Location)) {
            if let Some(member) = members.iter().find(|member| member.qualifiers.has(Slot::Component)) {
                self.error(codes::SLOT, member.span, "a `component` needs a `location`");
            }
            return;
        }
        let mut next = declared.qualifiers.take(Slot::Location);
        if next.is_none() && !members.iter().all(|member| member.qualifiers.has(Slot::Location)) {
            self.error(
                codes::SLOT,
                syntax.name.span,
                "the block needs a location, unless all its members or none have one",
            );
        }
        for member in members {
            let location = member.qualifiers.get(Slot::Location).or(next).unwrap_or(0);
            member.qualifiers.set(Slot::Location, location);
            let types = &self.shader.types;
            next =
                Some(location.saturating_add(types.locations(types.in_one_view(member.ty, member.qualifiers.flags))));
        }
    }

    pub(super) fn check_offsets(&mut self, id: StructId, layout: Layout) {
        let types = &self.shader.types;
        let members = &types[id].members;
        let mut problems = Vec::new();
        let mut taken = Vec::new();
        let has_offsets = members.iter().any(|member| member.qualifiers.has(Slot::Offset));
        self.shader.block_layouts.relaxed |= has_offsets;
        for (member, &(offset, extent)) in members.iter().zip(types.place_members(id, layout)) {
            // A vector need only be aligned as its components are, if it does not straddle 16 bytes.
            let straddles = if extent.size <= 16 { offset % 16 + extent.size > 16 } else { offset % 16 != 0 };
            let alignment = if member.ty.is_vector() && !straddles { extent.stride } else { extent.alignment };
            if offset.checked_add(extent.size).is_none_or(|end| end == u32::MAX) {
                problems.push((codes::LIMIT, member.span, format!("`{}` ends beyond 4 GiB", member.name)));
                break;
            } else if offset % alignment != 0 {
                problems.push((
                    codes::LAYOUT,
                    member.span,
                    format!("the offset of `{}` must be a multiple of {alignment}", member.name),
                ));
            } else if has_offsets {
                let is_padded = layout.packing != Packing::Scalar;
                let end = if types.is_unsized(member.ty) && is_padded { u32::MAX } else { offset + extent.size };
                taken.push((offset, end, member));
            }
        }
        taken.sort_by_key(|&(offset, ..)| offset);
        for [(_, end, first), (start, _, second)] in taken.array_windows() {
            if start < end {
                problems.push((
                    codes::LAYOUT,
                    second.span,
                    format!("`{}` starts at byte {start}, inside `{}`", second.name, first.name),
                ));
            }
        }
        problems.into_iter().for_each(|(code, span, message)| self.error(code, span, message));
    }

    pub(super) fn block_variable(
        &mut self,
        declared: &Declared,
        storage: Storage,
        block: Type,
        syntax: &syntax::Block,
    ) {
        let (name, span) =
            syntax.instance.map_or(("", syntax.name.span), |it| (self.text(it.name.symbol), it.name.span));
        let ty = syntax.instance.map_or(block, |instance| self.with_dimensions(block, instance.dimensions));
        if syntax.instance.is_some_and(|instance| instance.initializer.is_some()) {
            self.error(codes::DECLARATION, span, "a block cannot have an initializer");
        }
        if ty.is_array() && matches!(storage, Storage::PushConstant | Storage::ShaderRecord | Storage::Shared) {
            self.error(codes::DECLARATION, span, format!("a `{}` block cannot be an array", storage.keyword()));
        }
        let mut variable = Variable::new(name, ty, storage, declared.qualifiers, syntax.name.span);
        // The members say these, and in SPIR-V the variable may not.
        variable.qualifiers.flags -= match storage {
            Storage::Shared => Flags::RESTRICT,
            Storage::PushConstant => Flags::MEMORY,
            Storage::ShaderRecord => Flags::READ_ONLY | Flags::WRITE_ONLY,
            _ => Flags::PATCH | Flags::PER_TASK | Flags::PER_VIEW,
        };
        let located = if self.shader.is_arrayed(self.stage, &variable) { self.shader.types.part(ty, 0) } else { ty };
        if located.is_array() && self.shader.types.part(located, 0).is_array() {
            self.require(&since(0, NEVER), span, "an array of arrays of blocks");
        }
        if ty.is_array() || variable.is_in_heap() {
            self.check_sized(&Variable { span, ..variable.clone() });
        }
        let id = self.add_variable(variable);
        match syntax.instance {
            Some(instance) => {
                self.declare(Name { span: syntax.name.span.to(span), ..instance.name }, Meaning::Variable(id));
            }
            None => {
                let lists = self.syntax.members[syntax.members].iter();
                for (index, declarator) in (0..).zip(lists.flat_map(|it| &self.syntax.declarators[it.declarators])) {
                    self.declare(
                        declarator.name,
                        if ty.is_error() { Meaning::Error } else { Meaning::Member(id, index) },
                    );
                }
            }
        }
        self.join_interface(id);
    }
}
