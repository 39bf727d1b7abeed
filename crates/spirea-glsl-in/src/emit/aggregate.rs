//! What SPIR-V does only part by part: comparing arrays and structs, and copying them between layouts.

use smallvec::SmallVec;
use spirea_spirv::grammar::Op;
use spirea_spirv::{Id, Version, words};

use super::{Emitter, Form};
use crate::operator::BinaryOp;
use crate::types::{Contents, Layout, Packing, Scalar, Size, Type};

/// An array of more scalars than this is walked by a loop.
const MOST_UNROLLED: u32 = 256;

impl Emitter<'_> {
    /// Copies a value from one layout to another, of which one is that of values.
    #[inline]
    pub(crate) fn change_layout(&mut self, value: Id, ty: Type, from: Layout, to: Layout) -> Id {
        let is_same = from == to
            || !self.shader.types.contents(ty).intersects(Contents::BOOL | Contents::ARRAY | Contents::STRUCT);
        if is_same { value } else { self.copy_parts(value, ty, from, to) }
    }

    fn copy_parts(&mut self, value: Id, ty: Type, from: Layout, to: Layout) -> Id {
        let types = &self.shader.types;
        if self.is_full() {
            return value;
        } else if ty.scalar() == Some(Scalar::Bool) {
            let stored = ty.with_scalar(Scalar::U32);
            return if to.packing == Packing::None {
                self.convert(value, stored, ty)
            } else {
                self.convert(value, ty, stored)
            };
        }
        let result_type = self.type_in(ty, Form::laid_out(to));
        if self.module.version >= Version::V1_4 && !types.contents(ty).contains(Contents::BOOL) {
            return self.op_typed(Op::CopyLogical, result_type, &[value]);
        }
        let Some(count) = self.unrolled_length(ty) else { return self.copy_in_loop(value, ty, from, to) };
        let mut parts = SmallVec::<[Id; 8]>::new();
        for index in 0..count {
            let part = types.part(ty, index);
            let [from, to] = [from, to].map(|layout| match ty {
                Type::Struct(id) => layout.of_member(&types[id].members[index as usize]),
                _ => layout,
            });
            let part_type = self.type_in(part, Form::laid_out(from));
            let extracted = self.op_typed(Op::CompositeExtract, part_type, words![value, index]);
            parts.push(self.change_layout(extracted, part, from, to));
        }
        self.op_typed(Op::CompositeConstruct, result_type, &parts)
    }

    /// The number of parts, if there are few enough to name each.
    fn unrolled_length(&self, ty: Type) -> Option<u32> {
        let types = &self.shader.types;
        types.length(ty)?.fixed().filter(|_| !ty.is_array() || types.summary(ty).scalars <= MOST_UNROLLED)
    }

    fn copy_in_loop(&mut self, value: Id, ty: Type, from: Layout, to: Layout) -> Id {
        // From SPIR-V 1.4 on, a function's variables cannot have a layout.
        if self.module.version >= Version::V1_4 && [from, to].into_iter().any(|it| Form::laid_out(it).is_laid_out()) {
            let bare = Layout::new(Packing::Bare);
            let copy = |it: &mut Self, value, layout| {
                let ty = it.type_in(ty, Form::laid_out(layout));
                it.op_typed(Op::CopyLogical, ty, &[value])
            };
            let source =
                if from == Layout::NONE { self.copy_in_loop(value, ty, from, bare) } else { copy(self, value, bare) };
            return if to == Layout::NONE { self.copy_in_loop(source, ty, bare, to) } else { copy(self, source, to) };
        }
        let element = self.shader.types.part(ty, 0);
        let [whole_from, whole_to, part_from, part_to] =
            [(ty, from), (ty, to), (element, from), (element, to)].map(|(ty, it)| self.type_in(ty, Form::laid_out(it)));
        let [source, target] = [whole_from, whole_to].map(|ty| self.local_variable(ty));
        self.instruction(Op::Store, &[source, value]);
        self.for_each_index(self.shader.types.length(ty).unwrap_or(Size::UNSIZED), |it, index| {
            let pointer = it.local_element(part_from, source, index);
            let part = it.op_typed(Op::Load, part_from, &[pointer]);
            let part = it.change_layout(part, element, from, to);
            let pointer = it.local_element(part_to, target, index);
            it.instruction(Op::Store, &[pointer, part]);
        });
        self.op_typed(Op::Load, whole_to, &[target])
    }

    fn local_element(&mut self, element: Id, array: Id, index: Id) -> Id {
        let ty = self.module.pointer_type(spirea_spirv::grammar::StorageClass::Function, element);
        self.op_typed(Op::AccessChain, ty, &[array, index])
    }

    /// `left == right`, or `left != right`, for operands of any one type.
    pub(super) fn compare(&mut self, op: BinaryOp, left: Id, right: Id, ty: Type) -> Id {
        let (reduce, combine) =
            if op == BinaryOp::Equal { (Op::All, Op::LogicalAnd) } else { (Op::Any, Op::LogicalOr) };
        match ty {
            Type::Scalar(scalar) => return self.componentwise(op, scalar, Type::BOOL, left, right),
            Type::Vector(scalar, _) => {
                let each = self.componentwise(op, scalar, ty.with_scalar(Scalar::Bool), left, right);
                return self.op(reduce, Type::BOOL, &[each]);
            }
            _ if self.is_full() => return Id::NONE,
            _ => {}
        }
        let Some(count) = self.unrolled_length(ty) else { return self.compare_in_loop(op, combine, [left, right], ty) };
        let mut result = Id::NONE;
        for index in 0..count {
            let part = self.shader.types.part(ty, index);
            let [left, right] = [left, right].map(|it| self.op(Op::CompositeExtract, part, words![it, index]));
            let one = self.compare(op, left, right, part);
            result = if index == 0 { one } else { self.op(combine, Type::BOOL, &[result, one]) };
        }
        result
    }

    fn compare_in_loop(&mut self, op: BinaryOp, combine: Op, operands: [Id; 2], ty: Type) -> Id {
        let arrays = operands.map(|value| self.spill(value, ty));
        let start = self.filled(Type::BOOL, (op == BinaryOp::Equal).into());
        let result = self.spill(start, Type::BOOL);
        self.for_each_index(self.shader.types.length(ty).unwrap_or(Size::UNSIZED), |it, index| {
            let [left, right] = arrays.map(|mut place| {
                it.enter_element(&mut place, index);
                it.load(&place)
            });
            let one = it.compare(op, left, right, it.shader.types.part(ty, 0));
            let so_far = it.load(&result);
            let all = it.op(combine, Type::BOOL, &[so_far, one]);
            it.store(&result, all);
        });
        self.load(&result)
    }

    /// Emits a loop whose index runs from 0 to below `length`, which is at least 1.
    fn for_each_index(&mut self, length: Size, body: impl FnOnce(&mut Self, Id)) {
        let [header, start, next, merge] = [(); 4].map(|()| self.module.id());
        let zero = self.uint(0);
        let one = self.uint(1);
        let length = self.size(length);
        let counter = self.spill(zero, Type::UINT);
        self.branch_and_begin(header);
        self.instruction(Op::LoopMerge, words![merge, next, 0]);
        self.branch_and_begin(start);
        let index = self.load(&counter);
        body(self, index);
        self.branch_and_begin(next);
        let following = self.op(Op::IAdd, Type::UINT, &[index, one]);
        self.store(&counter, following);
        let has_more = self.op(Op::ULessThan, Type::BOOL, &[following, length]);
        self.instruction(Op::BranchConditional, &[has_more, header, merge]);
        self.begin_block(merge);
    }
}
