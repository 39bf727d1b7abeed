//! Views of a `buffer`, which is an array of words, or of their halves. Each access takes a value apart into those.

use spirea_spirv::grammar::{GlslOp, Op};
use spirea_spirv::{Id, words};

use super::Emitter;
use super::expr::Value;
use super::place::Place;
use crate::operator::Binary;
use crate::syntax::NodeId;
use crate::types::{Length, Numeric, Scalar, Type};

const U32: Numeric = Numeric::U32;

/// Offsets in bytes, from the start of the variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub start: Id,
    pub end: Id,
}

impl Emitter<'_, '_> {
    /// How many units the variable of a place has.
    fn units_in(&mut self, place: &Place) -> Id {
        let size = if let Type::Buffer(size) = place.root { size } else { Length::Runtime };
        self.code.buffer_units(size).unwrap_or_else(|| self.runtime_length(place))
    }

    /// The view of all of a variable that is a `buffer`.
    pub(super) fn whole_view(&mut self, place: &Place, size: Length) -> View {
        let end = self.code.length(size).unwrap_or_else(|| {
            let units = self.units_in(place);
            self.code.operate_by(Binary::Multiply, U32, units, self.code.buffer_unit().scalar.bytes())
        });
        View { start: self.code.u32(0), end }
    }

    /// `bufferView`, and with a size `bufferArrayView`.
    pub(super) fn view_as(&mut self, buffer: Place, ty: Type, offset: NodeId, size: Option<NodeId>) -> Place {
        let mut start = self.unsigned(offset);
        if self.module.numbers(offset).is_none() {
            start = self.code.operate_by(Binary::And, U32, start, !(self.module.types.extent(ty).alignment as u32 - 1));
        }
        let mut end = buffer.view.map_or(start, |it| it.end);
        if let Some(size) = size {
            let size = self.unsigned(size);
            let asked = self.code.operate(Binary::Add, U32, start, size);
            end = self.code.glsl(GlslOp::UMin, U32, &[end, asked]);
        }
        Place { ty, view: Some(View { start, end }), ..buffer }
    }

    /// The length of an array that goes on to the end of its view.
    pub(super) fn length_of_view(&mut self, ty: Type, View { start, end }: View) -> Id {
        let start = self.code.glsl(GlslOp::UMin, U32, &[start, end]);
        let bytes = self.code.operate(Binary::Subtract, U32, end, start);
        self.code.operate_by(Binary::Divide, U32, bytes, self.stride_in(ty))
    }

    fn stride_in(&self, ty: Type) -> u32 {
        self.module.types.extent(self.module.types.part(ty, 0)).stride() as u32
    }

    fn advanced(&mut self, place: Place, view: View, bytes: Option<Id>, ty: Type) -> Place {
        let start = bytes.map_or(view.start, |bytes| self.code.operate(Binary::Add, U32, view.start, bytes));
        Place { ty, swizzle: None, view: Some(View { start, ..view }), ..place }
    }

    pub(super) fn part_of_view(&mut self, place: Place, view: View, index: u32) -> Place {
        let types = &self.module.types;
        let offset = if let Type::Struct(id) = place.ty {
            types[id].members[index as usize].offset
        } else {
            index * self.stride_in(place.ty)
        };
        let bytes = (offset > 0).then(|| self.code.u32(offset));
        self.advanced(place, view, bytes, types.part(place.ty, index))
    }

    pub(super) fn element_of_view(&mut self, place: Place, view: View, index: Id, scalar: Scalar) -> Place {
        let index = self.code.cast(index, scalar.times(1), U32);
        let bytes = self.code.operate_by(Binary::Multiply, U32, index, self.stride_in(place.ty));
        self.advanced(place, view, Some(bytes), self.module.types.part(place.ty, 0))
    }

    /// The units that a scalar takes, as places outside any view.
    fn units_of(&mut self, place: Place, scalar: Scalar) -> Vec<Place> {
        let unit = self.code.buffer_unit();
        let first =
            self.code.operate_by(Binary::Divide, U32, place.view.map_or(Id::NONE, |it| it.start), unit.scalar.bytes());
        let locate = |later: u32| {
            let mut index = if later == 0 { first } else { self.code.operate_by(Binary::Add, U32, first, later) };
            if self.options.bounds_checks {
                let count = self.units_in(&place);
                index = self.below(index, U32, count);
            }
            self.stepped(Place { view: None, ..place }, index, Some(Scalar::U32), unit.into())
        };
        (0..scalar.bytes() / unit.scalar.bytes()).map(locate).collect()
    }

    /// Runs `copy` on each element of a long array in a view, and that of a variable.
    fn for_elements(&mut self, place: Place, variable: Id, copy: fn(&mut Self, Place, Place)) {
        let length = self.module.types.count(place.ty);
        let count = self.code.begin_indices(length);
        let index = Value { id: count.index, most: length - 1 };
        let [viewed, own] = [place, Place::local(variable, place.ty)].map(|it| self.element_of(it, index, Scalar::U32));
        copy(self, viewed, own);
        self.code.end_count(count);
    }

    pub(super) fn load_view(&mut self, place: Place) -> Id {
        let (place, ty) = (Place { swizzle: None, ..place }, self.code.ty(place.ty));
        if let Some(scalar) = place.ty.scalar() {
            let units: Vec<_> = self.units_of(place, scalar).into_iter().map(|it| self.load(it)).collect();
            let all = self.code.buffer_unit().scalar.times(units.len() as u8);
            let bits = if all.is_scalar() { units[0] } else { self.code.compute(Op::CompositeConstruct, all, &units) };
            return self.code.cast(bits, all, scalar.times(1));
        } else if self.code.is_long_array(place.ty) {
            let variable = self.code.local(ty, None);
            self.for_elements(place, variable, |emitter, viewed, own| {
                let element = emitter.load(viewed);
                emitter.store(own, element);
            });
            return self.code.op(Op::Load, ty, &[variable]);
        }
        let mut parts = Vec::new();
        for index in 0..self.parts_to_write(place.ty) {
            let part = self.part_of(place, index);
            parts.push(self.load(part));
        }
        self.code.op(Op::CompositeConstruct, ty, &parts)
    }

    pub(super) fn store_view(&mut self, place: Place, value: Id) {
        if let Some(scalar) = place.ty.scalar() {
            let units = self.units_of(place, scalar);
            let all = self.code.buffer_unit().scalar.times(units.len() as u8);
            let bits = self.code.cast(value, scalar.times(1), all);
            for (index, unit) in (0..).zip(units) {
                let part = if all.is_scalar() { bits } else { self.code.extract(all.component(), bits, index) };
                self.store(unit, part);
            }
        } else if self.code.is_long_array(place.ty) {
            let variable = self.copy(value, place.ty);
            self.for_elements(place, variable, |emitter, viewed, own| {
                let element = emitter.load(own);
                emitter.store(viewed, element);
            });
        } else {
            for index in 0..self.parts_to_write(place.ty) {
                let target = self.part_of(place, index);
                let ty = self.code.ty(target.ty);
                let part = self.code.op(Op::CompositeExtract, ty, words![value, index]);
                self.store(target, part);
            }
        }
    }

    /// None once the module is full, since structs of structs can have more parts than any module has room for.
    pub(super) fn parts_to_write(&self, ty: Type) -> u32 {
        if self.code.is_full() { 0 } else { self.module.types.count(ty) }
    }
}
