//! The types of what is in a heap block. Only the device knows the size of a descriptor, so what comes after one lies
//! at an offset that is computed as a specialization constant.

use spirea_spirv::grammar::{Decoration, Op};
use spirea_spirv::{Id, words};

use crate::emit::{Emitter, Form};
use crate::qualifiers::{Flags, Qualifiers, Slot};
use crate::types::{Contents, Layout, Size, StructId, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bytes {
    Known(u32),
    Computed(Id),
}

/// A type, and the room that it takes.
#[derive(Clone, Copy)]
pub(super) struct Laid {
    pub id: Id,
    size: Bytes,
    alignment: Bytes,
}

impl Emitter<'_> {
    pub(super) fn lay_out(&mut self, ty: Type, layout: Layout, qualifiers: &Qualifiers) -> Laid {
        let types = &self.shader.types;
        match ty {
            _ if !self.shader.holds(ty, Contents::OPAQUE) => {
                let extent = types.extent(ty, layout);
                let id = self.type_in(ty, Form::laid_out(layout));
                Laid { id, size: Bytes::Known(extent.size), alignment: Bytes::Known(extent.alignment) }
            }
            Type::Struct(id) => self.heaps.structs.get(&(id, layout)).copied().unwrap_or_else(|| {
                let laid = self.lay_out_struct(id, layout);
                self.heaps.structs.insert((id, layout), laid);
                laid
            }),
            Type::Array(array) => {
                let element = self.lay_out(types[array].element, layout, qualifiers);
                self.lay_out_array(element, types[array].size)
            }
            _ => {
                let id = self.type_in(ty, Form { format: qualifiers.format, ..Form::PLAIN });
                let size = qualifiers.get(Slot::DescriptorSize).map(Bytes::Known).unwrap_or_else(|| {
                    let uint = self.type_id(Type::UINT);
                    Bytes::Computed(self.module.constant(Op::ConstantSizeOfEXT, uint, &[id]))
                });
                Laid { id, size, alignment: size }
            }
        }
    }

    fn lay_out_array(&mut self, element: Laid, length: Size) -> Laid {
        let stride = self.bytes(element.size);
        let (id, size) = if length == Size::UNSIZED {
            (self.module.global(Op::TypeRuntimeArray, None, &[element.id]), Bytes::Known(0))
        } else {
            let count = self.size(length);
            let size =
                self.combine(Op::IMul, element.size, length.fixed().map_or(Bytes::Computed(count), Bytes::Known));
            (self.module.global(Op::TypeArray, None, &[element.id, count]), size)
        };
        self.module.decorations.push(Op::DecorateId, words![id, Decoration::ArrayStrideIdEXT, stride]);
        Laid { id, size, alignment: element.alignment }
    }

    fn lay_out_struct(&mut self, id: StructId, layout: Layout) -> Laid {
        let definition = &self.shader.types[id];
        let (mut end, mut alignment) = (Bytes::Known(0), Bytes::Known(1));
        let (mut members, mut offsets) = (Vec::new(), Vec::new());
        for member in &definition.members {
            let qualifiers = &member.qualifiers;
            let laid = self.lay_out(member.ty, layout.of_member(member), qualifiers);
            let start = qualifiers.get(Slot::Offset).map_or_else(|| self.round_up(end, laid.alignment), Bytes::Known);
            let offset = qualifiers.get(Slot::Align).map_or(start, |align| self.round_up(start, Bytes::Known(align)));
            members.push(laid.id);
            offsets.push(self.bytes(offset));
            end = self.combine(Op::IAdd, offset, laid.size);
            alignment = self.greater(alignment, laid.alignment);
        }
        let result = self.module.global(Op::TypeStruct, None, &members);
        self.module.name(result, definition.name);
        for ((index, member), offset) in (0..).zip(&definition.members).zip(offsets) {
            self.module.member_name(result, index, member.name);
            self.module
                .decorations
                .push(Op::MemberDecorateIdEXT, words![result, index, Decoration::OffsetIdEXT, offset]);
            self.decorate_matrix(result, index, member.ty, layout.of_member(member));
            if let Type::Image(_) = self.shader.types.innermost(member.ty) {
                let mut access = Qualifiers::NONE;
                access.flags = member.qualifiers.flags & Flags::MEMORY;
                self.decorate_declaration(result, Some(index), member.ty, &access);
            }
        }
        if definition.block.is_some() {
            self.module.decorate(result, Decoration::Block, &[]);
            return Laid { id: result, size: end, alignment };
        }
        Laid { id: result, size: self.round_up(end, alignment), alignment }
    }

    fn bytes(&mut self, bytes: Bytes) -> Id {
        match bytes {
            Bytes::Known(count) => self.uint(count),
            Bytes::Computed(id) => id,
        }
    }

    fn combine(&mut self, op: Op, left: Bytes, right: Bytes) -> Bytes {
        let (Bytes::Known(a), Bytes::Known(b)) = (left, right) else {
            let operands = [self.bytes(left), self.bytes(right)];
            let uint = self.type_id(Type::UINT);
            return Bytes::Computed(self.specialized_op(op, uint, &operands));
        };
        Bytes::Known(match op {
            Op::IAdd => a.saturating_add(b),
            Op::ISub => a.saturating_sub(b),
            Op::IMul => a.saturating_mul(b),
            _ => a.checked_div(b).unwrap_or(0),
        })
    }

    fn round_up(&mut self, value: Bytes, multiple: Bytes) -> Bytes {
        if value == Bytes::Known(0) || value == multiple {
            return value;
        }
        let slack = self.combine(Op::ISub, multiple, Bytes::Known(1));
        let beyond = self.combine(Op::IAdd, value, slack);
        let count = self.combine(Op::UDiv, beyond, multiple);
        self.combine(Op::IMul, count, multiple)
    }

    fn greater(&mut self, left: Bytes, right: Bytes) -> Bytes {
        match (left, right) {
            (Bytes::Known(a), Bytes::Known(b)) => Bytes::Known(a.max(b)),
            _ if left == right || left == Bytes::Known(1) => right,
            _ => {
                let [left, right] = [self.bytes(left), self.bytes(right)];
                let [bool, uint] = [Type::BOOL, Type::UINT].map(|ty| self.type_id(ty));
                let is_left = self.specialized_op(Op::UGreaterThan, bool, &[left, right]);
                Bytes::Computed(self.specialized_op(Op::Select, uint, &[is_left, left, right]))
            }
        }
    }
}
