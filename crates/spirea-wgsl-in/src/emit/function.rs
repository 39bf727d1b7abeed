//! Functions and calls.
//!
//! SPIR-V passes only pointers to whole variables of a function. So a callee has an instance for each kind of place
//! that it is given, which knows the path and takes only what varies: the indices, and a function's variable.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirea_spirv::grammar::{GlslOp, Op, StorageClass};
use spirea_spirv::{Id, words};

use super::Emitter;
use super::code::NO_CONTROL;
use super::expr::Operand;
use super::place::Place;
use super::view::View;
use crate::source::Report;
use crate::syntax::{FunctionId, NodeId, VariableId};
use crate::types::{Length, Numeric, Scalar, Type};
use crate::{codes, limits};

// What an instance takes from the budget.
const STEPS_PER_INSTANCE: usize = 64;
const STEPS_PER_NODE: usize = 4;

type Ids = SmallVec<[Id; 8]>;

/// What an instance knows of a place that it is given.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape {
    /// Unless it is a function's variable, which is passed.
    global: Option<Id>,
    class: StorageClass,
    root: Type,
    ty: Type,
    /// First step first.
    path: Vec<PathStep>,
    is_view: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PathStep {
    Member(Id),
    /// An index of this type is passed.
    Index(Scalar),
}

/// A function, with a shape for each parameter that is a pointer, a texture or a sampler.
type Instance = (FunctionId, Vec<Shape>);

#[derive(Default)]
pub(super) struct Instances {
    ids: FxHashMap<Instance, Id>,
    unwritten: Vec<(Instance, Id)>,
}

impl Emitter<'_, '_> {
    pub(super) fn call(&mut self, id: NodeId, function: FunctionId, arguments: &[NodeId]) -> Operand {
        let (mut operands, mut shapes) = (Ids::from_slice(&[Id::NONE]), Vec::new());
        for (&argument, parameter) in arguments.iter().zip(self.module.syntax.functions[function].parameters.iter()) {
            match self.evaluated(argument) {
                Operand::Value(value) => operands.push(value.id),
                _ => shapes.push(self.pass(self.place(argument), parameter, &mut operands)),
            }
        }
        if operands.len() > limits::PARAMETERS + 1 {
            let message = "with the indices in its pointers, this call has more than 255 arguments";
            self.reports.add(Report::unsupported(codes::LIMIT, self.span(id), message));
        }
        operands[0] = *self.instances.ids.entry((function, shapes)).or_insert_with_key(|instance| {
            let id = self.code.builder.id();
            self.instances.unwritten.push((instance.clone(), id));
            id
        });
        let ty = self.code.ty(self.module.functions[function].result);
        self.code.op(Op::FunctionCall, ty, &operands).into()
    }

    /// Adds to `operands` what varies of a place, and gives the rest.
    fn pass(&mut self, place: Place, parameter: VariableId, operands: &mut Ids) -> Shape {
        let global = (place.class != StorageClass::Function).then_some(place.variable);
        operands.extend(global.is_none().then_some(place.variable));
        let steps: SmallVec<[_; 8]> = self.steps_of(&place).collect();
        operands.extend(steps.iter().rev().filter(|it| it.scalar.is_some()).map(|it| it.index));
        let path = steps.iter().rev().map(|it| it.scalar.map_or(PathStep::Member(it.index), PathStep::Index)).collect();
        if let Some(View { start, mut end }) = place.view {
            if let Type::Pointer(pointer) = self.module.variables[parameter].value.ty
                && let Type::Buffer(Length::Fixed(size)) = self.module.types[pointer].target
            {
                let size = self.code.u32(size);
                end = self.code.glsl(GlslOp::UMin, Numeric::U32, &[end, size]);
            }
            operands.extend([start, end]);
        }
        Shape { global, class: place.class, root: place.root, ty: place.ty, path, is_view: place.view.is_some() }
    }

    pub(super) fn called_functions(&mut self) {
        while let Some(((function, shapes), id)) = self.instances.unwritten.pop().filter(|_| !self.code.is_full()) {
            let declaration = &self.module.syntax.functions[function];
            if !shapes.is_empty() {
                self.budget.spend(STEPS_PER_INSTANCE + STEPS_PER_NODE * declaration.body_nodes.len());
            }
            if self.budget.is_spent() {
                let message = "this function is given too many different pointers and textures to write it for each";
                self.reports.add(Report::unsupported(codes::LIMIT, declaration.name.span, message));
                return;
            }
            self.instance(function, &shapes, id);
        }
    }

    fn instance(&mut self, function: FunctionId, shapes: &[Shape], id: Id) {
        let module = self.module;
        let parameters = module.syntax.functions[function].parameters;
        self.forget_function();
        let (mut declared, mut shapes) = (SmallVec::<[(Id, Id); 8]>::new(), shapes.iter());
        for parameter in parameters.iter() {
            let ty = module.variables[parameter].value.ty;
            let shape = (ty.is_handle() || matches!(ty, Type::Pointer(_))).then(|| shapes.next()).flatten();
            let first = declared.len();
            self.locals[parameter] = match shape {
                Some(shape) => self.receive(shape, &mut declared),
                None => self.parameter(ty, &mut declared).into(),
            };
            if let Some(&(_, id)) = declared.get(first) {
                self.code.builder.name(id, module.syntax.text(module.syntax.variables[parameter].name));
            }
        }
        self.begin_function(function, id, module.functions[function].result, &declared);
        self.body(function);
    }

    /// Adds a parameter, as its type and its id, to those that are to be `declared`.
    fn parameter(&mut self, ty: Type, declared: &mut SmallVec<[(Id, Id); 8]>) -> Id {
        let id = self.code.builder.id();
        declared.push((self.code.ty(ty), id));
        id
    }

    /// The reverse of [`Self::pass`].
    fn receive(&mut self, shape: &Shape, declared: &mut SmallVec<[(Id, Id); 8]>) -> Operand {
        let variable = shape.global.unwrap_or_else(|| {
            let (pointee, id) = (self.code.ty(shape.root), self.code.builder.id());
            declared.push((self.code.builder.pointer_type(StorageClass::Function, pointee), id));
            id
        });
        let mut place = Place { ty: shape.ty, ..Place::new(variable, shape.class, shape.root) };
        for &step in &shape.path {
            let (index, scalar) = match step {
                PathStep::Member(index) => (index, None),
                PathStep::Index(scalar) => (self.parameter(scalar.into(), declared), Some(scalar)),
            };
            place = self.stepped(place, index, scalar, shape.ty);
        }
        place.view = shape
            .is_view
            .then(|| View { start: self.parameter(Type::U32, declared), end: self.parameter(Type::U32, declared) });
        self.add_place(place)
    }

    pub(super) fn forget_function(&mut self) {
        self.places.clear();
        self.steps.clear();
        self.copies.clear();
        self.outputs = None;
    }

    pub(super) fn begin_function(&mut self, function: FunctionId, id: Id, result: Type, parameters: &[(Id, Id)]) {
        let name = self.module.syntax.functions[function].name;
        let result = self.code.ty(result);
        let types: SmallVec<[u32; 8]> = std::iter::once(result.0).chain(parameters.iter().map(|it| it.0.0)).collect();
        let ty = self.code.builder.ty(Op::TypeFunction, &types);
        self.code.builder.name(id, self.module.syntax.text(name));
        self.code.move_to(name.span);
        self.code.effect(Op::Function, words![result, id, NO_CONTROL, ty]);
        parameters.iter().for_each(|&(ty, id)| self.code.effect(Op::FunctionParameter, &[ty, id]));
        self.code.begin_body();
    }

    /// Writes a function's statements, and ends it.
    pub(super) fn body(&mut self, function: FunctionId) {
        let declaration = &self.module.syntax.functions[function];
        self.result = self.module.functions[function].result;
        for parameter in declaration.parameters.iter() {
            if let Operand::Value(value) = self.locals[parameter] {
                self.prepare_for_indexing(parameter, value.id, true);
            }
        }
        self.block(declaration.body);
        self.leave(None);
        self.code.end_body();
    }

    /// Returns, if this point is reached.
    pub(super) fn leave(&mut self, value: Option<Id>) {
        match value {
            Some(value) if self.outputs.is_none() => self.code.end_block(Op::ReturnValue, &[value]),
            _ => {
                value.into_iter().for_each(|value| self.write_outputs(value));
                self.code.end_block(Op::Return, words![])
            }
        };
    }
}
