//! The loop over an expression's nodes.

use smallvec::SmallVec;
use spirea_arena::{Handle, Key, List};
use spirea_spirv::grammar::Op as Spirv;
use spirea_spirv::{Id, words};

use super::Emitter;
use super::place::Place;
use crate::constant::Const;
use crate::operator::Logical;
use crate::syntax::{Expr, NodeId, VariableId};
use crate::typed::{Op, Swizzle, Typed};
use crate::types::{Numeric, Scalar, Type};

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Operand {
    /// A node that needs no code. If it is a constant, that is declared when it is used.
    #[default]
    Nothing,
    Value(Value),
    /// A reference, a pointer, a texture or a sampler.
    Place(Key<Place>),
    /// What a `&&` or a `||` has between its operands.
    Branch {
        from: Id,
        merge: Id,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub id: Id,
    /// For integers, a bound on each component taken as unsigned. It shows which checks are needless.
    pub most: u32,
}

impl Value {
    pub(super) fn is_below(self, end: u32) -> bool {
        self.most < end
    }

    /// Whether it is known to be no less than 0, as a value of this type.
    pub(super) fn is_natural(self, scalar: Scalar) -> bool {
        scalar == Scalar::U32 || self.most <= i32::MAX.cast_unsigned()
    }
}

impl From<Id> for Value {
    fn from(id: Id) -> Self {
        Self { id, most: u32::MAX }
    }
}

impl From<Id> for Operand {
    fn from(id: Id) -> Self {
        Self::Value(id.into())
    }
}

impl Emitter<'_, '_> {
    pub(super) fn evaluate(&mut self, expr: Expr) {
        let module = self.module;
        let mut next = expr.start.index();
        while next < expr.end.index() {
            let id = NodeId::from_index(next);
            next += 1;
            let node = &module.nodes[id];
            match node.op {
                Op::Const(_) | Op::Type | Op::Nothing | Op::Error => continue,
                Op::Skip(end) => next = end.index(),
                _ => {
                    if self.code.has_lines() && !self.code.is_specializing {
                        self.code.line(self.span(id));
                    }
                    self.operands[id] = match self.operand(id, node) {
                        Operand::Place(place) if node.is_loaded => Operand::Value(self.loaded(node, place)),
                        operand => operand,
                    };
                }
            }
        }
    }

    pub(super) fn value_of(&mut self, expr: Expr) -> Value {
        self.evaluate(expr);
        self.value(expr.root())
    }

    /// What a node that has been evaluated is.
    #[inline]
    pub(super) fn evaluated(&mut self, id: NodeId) -> Operand {
        match self.module.nodes[id] {
            Typed { op: Op::Const(value), ty, .. } => Operand::Value(self.constant(value, ty)),
            _ => self.operands[id],
        }
    }

    #[inline]
    pub(super) fn value(&mut self, id: NodeId) -> Value {
        match self.evaluated(id) {
            Operand::Value(value) => value,
            other => unreachable!("the checker made a value of {other:?}"),
        }
    }

    #[inline]
    pub(super) fn id(&mut self, node: NodeId) -> Id {
        self.value(node).id
    }

    pub(super) fn ids(&mut self, nodes: &[NodeId]) -> SmallVec<[Id; 4]> {
        nodes.iter().map(|&it| self.id(it)).collect()
    }

    /// The type of a node that is a scalar, a vector or a matrix.
    #[inline]
    pub(super) fn numeric_of(&self, id: NodeId) -> Numeric {
        self.module.nodes[id].ty.numeric().unwrap_or(Numeric::U32)
    }

    fn constant(&mut self, value: Const, ty: Type) -> Value {
        let Type::Numeric(ty) = ty else { return self.code.constant(value, ty).into() };
        let value = self.module.constants.value(value, ty);
        Value { id: self.code.numbers(value), most: value.numbers.iter().map(|it| it.bits() as u32).max().unwrap_or(0) }
    }

    fn loaded(&mut self, node: &Typed, place: Key<Place>) -> Value {
        let counter = self.counters.iter().rfind(|it| it.0 == node.root);
        Value { most: counter.map_or(u32::MAX, |it| it.1), id: self.load(self.places[place]) }
    }

    #[inline]
    fn operand(&mut self, id: NodeId, node: &Typed) -> Operand {
        let operands = &self.module.syntax.operands;
        let numeric = node.ty.numeric().unwrap_or(Numeric::U32);
        Operand::Value(match node.op {
            Op::Const(_) | Op::Type | Op::Nothing | Op::Error | Op::Skip(_) => return Operand::Nothing,
            Op::Variable(variable) => return self.named(variable),
            Op::Same(operand) => return self.evaluated(operand),
            Op::Part(base, index) => return self.part(base, index, node.ty),
            Op::Index(base, index) => return self.index(base, index, node.ty),
            Op::Swizzle(base, swizzle) => return self.swizzle(base, swizzle, numeric),
            Op::Branch(op, left) => return self.branch(op, left),
            Op::Call(function, arguments) => return self.call(id, function, &operands[arguments]),
            Op::Builtin(builtin, _, arguments) => return self.builtin(id, builtin, &operands[arguments]),
            Op::Unary(op, operand) => self.unary(op, operand, numeric).into(),
            Op::Binary(op, left, right) => self.binary(op, left, right, numeric),
            Op::Logical { branch, right } => self.logical(branch, right).into(),
            Op::Convert(operand) => {
                let value = self.value(operand);
                self.code.convert(value, self.numeric_of(operand), numeric)
            }
            Op::Splat(operand) => {
                let value = self.value(operand);
                Value { id: self.code.splat(numeric, value.id), ..value }
            }
            Op::Construct(arguments) => self.construct(node.ty, arguments).into(),
        })
    }

    #[inline]
    fn named(&mut self, variable: VariableId) -> Operand {
        if self.module.variables[variable].is_global { self.global(variable) } else { self.locals[variable] }
    }

    fn part(&mut self, base: NodeId, index: u32, ty: Type) -> Operand {
        match self.evaluated(base) {
            Operand::Value(base) => {
                let ty = self.code.ty(ty);
                Operand::Value(Value { id: self.code.op(Spirv::CompositeExtract, ty, words![base.id, index]), ..base })
            }
            _ => {
                let part = self.part_of(self.place(base), index);
                self.add_place(part)
            }
        }
    }

    fn index(&mut self, base: NodeId, index: NodeId, ty: Type) -> Operand {
        let (position, scalar) = (self.value(index), self.numeric_of(index).scalar);
        let Operand::Value(whole) = self.evaluated(base) else {
            let element = self.element_of(self.place(base), position, scalar);
            return self.add_place(element);
        };
        let Typed { ty: base_type, op, .. } = self.module.nodes[base];
        if let Some(vector) = base_type.numeric().filter(|it| it.is_vector()) {
            let (position, _) = self.within_count(position, scalar, vector.rows.into());
            return self.code.compute(Spirv::VectorExtractDynamic, vector.component(), &[whole.id, position]).into();
        }
        let copy = match self.copies.get(&whole.id) {
            Some(&copy) => copy,
            None if matches!(op, Op::Const(_)) => self.table(whole.id, base_type),
            None => self.copy(whole.id, base_type),
        };
        let element = self.element_of(Place::local(copy, base_type), position, scalar);
        debug_assert_eq!(element.ty, ty);
        self.load(element).into()
    }

    /// The variable that holds a constant from the function's start.
    pub(super) fn table(&mut self, constant: Id, ty: Type) -> Id {
        let ty = self.code.ty(ty);
        *self.copies.entry(constant).or_insert_with(|| self.code.local(ty, Some(constant)))
    }

    /// A new variable that holds `value`.
    pub(super) fn copy(&mut self, value: Id, ty: Type) -> Id {
        let ty = self.code.ty(ty);
        let copy = self.code.local(ty, None);
        self.code.effect(Spirv::Store, &[copy, value]);
        copy
    }

    fn swizzle(&mut self, base: NodeId, swizzle: Swizzle, ty: Numeric) -> Operand {
        match self.evaluated(base) {
            Operand::Value(vector) => {
                Operand::Value(Value { id: self.shuffle(vector.id, swizzle, ty.scalar), ..vector })
            }
            _ => self.add_place(Place { swizzle: Some(swizzle), ..self.place(base) }),
        }
    }

    pub(super) fn shuffle(&mut self, vector: Id, swizzle: Swizzle, scalar: Scalar) -> Id {
        let components = swizzle.components();
        let mut operands = [vector.0; 6];
        operands[2..].iter_mut().zip(components).for_each(|(word, &component)| *word = component.into());
        let ty = self.code.numeric(scalar.times(components.len() as u8));
        self.code.op(Spirv::VectorShuffle, ty, &operands[..2 + components.len()])
    }

    fn construct(&mut self, ty: Type, arguments: List<NodeId>) -> Id {
        let mut parts = self.ids(&self.module.syntax.operands[arguments]);
        if let Some(matrix) = ty.numeric().filter(|it| it.is_matrix() && it.count() == parts.len()) {
            let columns = parts.chunks(matrix.rows.into());
            parts = columns.map(|it| self.code.compute(Spirv::CompositeConstruct, matrix.column(), it)).collect();
        }
        let ty = self.code.ty(ty);
        self.code.op(Spirv::CompositeConstruct, ty, &parts)
    }

    fn branch(&mut self, op: Logical, left: NodeId) -> Operand {
        if self.code.is_specializing {
            return Operand::Nothing;
        }
        let (condition, from) = (self.id(left), self.code.block.unwrap_or_default());
        let [right, merge] = self.code.labels();
        let (accept, reject) = if op == Logical::And { (right, merge) } else { (merge, right) };
        self.code.choose(condition, accept, reject, merge);
        self.code.label(right);
        Operand::Branch { from, merge }
    }

    fn logical(&mut self, branch: NodeId, right: NodeId) -> Id {
        let Op::Branch(op, left) = self.module.nodes[branch].op else { unreachable!("the checker pairs them") };
        let (left, right) = (self.id(left), self.id(right));
        let Operand::Branch { from, merge } = self.operands[branch] else {
            let op = if op == Logical::And { Spirv::LogicalAnd } else { Spirv::LogicalOr };
            return self.code.compute(op, Numeric::BOOL, &[left, right]);
        };
        let last = self.code.block.unwrap_or_default();
        self.code.end_if(merge);
        self.code.compute(Spirv::Phi, Numeric::BOOL, &[left, from, right, last])
    }
}
