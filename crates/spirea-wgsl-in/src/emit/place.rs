//! Paths into variables, their bounds checks, and loads and stores.

use smallvec::SmallVec;
use spirea_arena::Key;
use spirea_spirv::grammar::{GlslOp, Op, StorageClass};
use spirea_spirv::{Id, words};

use super::Emitter;
use super::expr::{Operand, Value};
use super::types::Layout;
use super::view::View;
use crate::operator::Binary;
use crate::syntax::NodeId;
use crate::typed::Swizzle;
use crate::types::{Length, Numeric, Scalar, Type};

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub variable: Id,
    pub class: StorageClass,
    /// The type of the whole variable.
    pub root: Type,
    pub last_step: Option<Key<Step>>,
    /// With a swizzle, the type of the vector that it is of.
    pub ty: Type,
    pub swizzle: Option<Swizzle>,
    /// In a `buffer`, this says where it is, and there are no steps.
    pub view: Option<View>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub previous: Option<Key<Step>>,
    pub index: Id,
    /// The type of the index. That of a member has none, as it must stay a constant.
    pub scalar: Option<Scalar>,
}

impl Place {
    pub(super) fn new(variable: Id, class: StorageClass, ty: Type) -> Self {
        Self { variable, class, root: ty, last_step: None, ty, swizzle: None, view: None }
    }

    pub(super) fn local(variable: Id, ty: Type) -> Self {
        Self::new(variable, StorageClass::Function, ty)
    }

    pub(super) fn is_in_block(&self) -> bool {
        matches!(self.class, StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant)
    }

    /// Whether the variable is a struct that was added to hold its one member.
    fn is_wrapped(&self) -> bool {
        self.is_in_block() && !matches!(self.root, Type::Struct(_))
    }

    fn layout(&self) -> Layout {
        match self.last_step {
            _ if !self.is_in_block() => Layout::Plain,
            None if !self.is_wrapped() => Layout::Block,
            _ => Layout::Explicit,
        }
    }
}

impl Emitter<'_, '_> {
    pub(super) fn place(&self, id: NodeId) -> Place {
        match self.operands[id] {
            Operand::Place(place) => self.places[place],
            other => unreachable!("the checker made a reference of {other:?}"),
        }
    }

    pub(super) fn add_place(&mut self, place: Place) -> Operand {
        Operand::Place(self.places.push(place))
    }

    pub(super) fn stepped(&mut self, place: Place, index: Id, scalar: Option<Scalar>, ty: Type) -> Place {
        Place {
            last_step: Some(self.steps.push(Step { previous: place.last_step, index, scalar })),
            ty,
            swizzle: None,
            ..place
        }
    }

    /// The steps of a place, last first.
    pub(super) fn steps_of(&self, place: &Place) -> impl Iterator<Item = Step> {
        std::iter::successors(place.last_step.map(|it| self.steps[it]), |step| step.previous.map(|it| self.steps[it]))
    }

    pub(super) fn part_of(&mut self, place: Place, index: u32) -> Place {
        if let Some(view) = place.view {
            return self.part_of_view(place, view, index);
        }
        let scalar = (!matches!(place.ty, Type::Struct(_))).then_some(Scalar::U32);
        let id = self.code.u32(index);
        self.stepped(place, id, scalar, self.module.types.part(place.ty, index))
    }

    pub(super) fn element_of(&mut self, place: Place, index: Value, scalar: Scalar) -> Place {
        let (index, scalar) = match (place.swizzle, self.module.types.length(place.ty)) {
            (Some(swizzle), _) => {
                let components: SmallVec<[u32; 4]> = swizzle.components().iter().map(|&it| it.into()).collect();
                let ((index, _), table) =
                    (self.within_count(index, scalar, components.len() as u32), self.code.u32s(&components));
                (self.code.compute(Op::VectorExtractDynamic, Numeric::U32, &[table, index]), Scalar::U32)
            }
            (_, Length::Fixed(count)) => self.within_count(index, scalar, count),
            // Every array has an element, and each access to a view has a check of its own.
            _ if !self.options.bounds_checks || index.is_below(1) || place.view.is_some() => (index.id, scalar),
            (_, length) => {
                let length = self.code.length(length).unwrap_or_else(|| self.runtime_length(&place));
                (self.below(index.id, scalar.times(1), length), Scalar::U32)
            }
        };
        match place.view {
            Some(view) => self.element_of_view(place, view, index, scalar),
            None => self.stepped(place, index, Some(scalar), self.module.types.part(place.ty, 0)),
        }
    }

    /// An index below `count`, and its type.
    pub(super) fn within_count(&mut self, index: Value, scalar: Scalar, count: u32) -> (Id, Scalar) {
        if index.is_below(count) || !self.options.bounds_checks {
            return (index.id, scalar);
        }
        let operands = [self.code.cast(index.id, scalar.times(1), Numeric::U32), self.code.u32(count - 1)];
        (self.code.glsl(GlslOp::UMin, Numeric::U32, &operands), Scalar::U32)
    }

    /// Integers of type `ty` as unsigned ones that are less than `end`.
    pub(super) fn below(&mut self, value: Id, ty: Numeric, end: Id) -> Id {
        let unsigned = ty.of(Scalar::U32);
        let operands = [self.code.cast(value, ty, unsigned), self.code.operate_by(Binary::Subtract, unsigned, end, 1)];
        self.code.glsl(GlslOp::UMin, unsigned, &operands)
    }

    /// The length of the array that ends the buffer which `place` is in.
    pub(super) fn runtime_length(&mut self, place: &Place) -> Id {
        let member = if place.is_wrapped() { 0 } else { self.module.types.count(place.root) - 1 };
        let ty = self.code.numeric(Numeric::U32);
        self.code.op(Op::ArrayLength, ty, words![place.variable, member])
    }

    /// A pointer to `place`, whose type is `pointee`.
    #[inline]
    pub(super) fn pointer(&mut self, place: &Place, pointee: Id) -> Id {
        if place.last_step.is_none() && !place.is_wrapped() {
            place.variable
        } else {
            self.access_chain(place, pointee)
        }
    }

    fn access_chain(&mut self, place: &Place, pointee: Id) -> Id {
        let mut operands = SmallVec::<[Id; 8]>::new();
        self.steps_of(place).for_each(|step| operands.push(step.index));
        if place.is_wrapped() {
            operands.push(self.code.u32(0));
        }
        operands.push(place.variable);
        operands.reverse();
        let ty = self.code.builder.pointer_type(place.class, pointee);
        self.code.op(Op::AccessChain, ty, &operands)
    }

    pub(super) fn load(&mut self, place: Place) -> Id {
        let value = if place.view.is_some() {
            self.load_view(place)
        } else {
            let layout = place.layout();
            let ty = self.code.laid_out(place.ty, layout);
            let pointer = self.pointer(&place, ty);
            let value = self.code.op(Op::Load, ty, &[pointer]);
            self.code.relaid(value, place.ty, layout, Layout::Plain)
        };
        match (place.swizzle, place.ty) {
            (Some(swizzle), Type::Numeric(vector)) => self.shuffle(value, swizzle, vector.scalar),
            _ => value,
        }
    }

    pub(super) fn store(&mut self, place: Place, value: Id) {
        if let (Some(swizzle), Type::Numeric(vector)) = (place.swizzle, place.ty) {
            for (index, &component) in (0..).zip(swizzle.components()) {
                let (target, part) =
                    (self.part_of(place, component.into()), self.code.extract(vector.component(), value, index));
                self.store(target, part);
            }
        } else if place.view.is_some() {
            self.store_view(place, value);
        } else {
            let layout = place.layout();
            let (ty, value) =
                (self.code.laid_out(place.ty, layout), self.code.relaid(value, place.ty, Layout::Plain, layout));
            let pointer = self.pointer(&place, ty);
            self.code.effect(Op::Store, &[pointer, value]);
        }
    }
}
