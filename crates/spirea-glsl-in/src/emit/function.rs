//! Functions and calls. Only what `main` or an export reaches is emitted.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirea_spirv::builder::Instructions;
use spirea_spirv::grammar::{Decoration, Op, StorageClass};
use spirea_spirv::{Id, words};

use super::place::Place;
use super::stmt::Target;
use super::{Binding, Emitter, Form, Memory};
use crate::ids::{ExprId, FunctionId, VariableId};
use crate::qualifiers::{Direction, Flags, Qualifiers, Storage};
use crate::tree::{SpirvInstruction, Variable};
use crate::types::{Contents, ImageClass, Type};

/// What SPIR-V wants in the types of a function's pointer parameters, and GLSL leaves to each call.
pub(super) type Pointers = SmallVec<[(StorageClass, Form); 8]>;

/// A function is emitted once for each combination of [`Pointers`] that it is called with.
#[derive(Default)]
pub(super) struct Instances {
    ids: FxHashMap<(FunctionId, Pointers), Id>,
    pending: Vec<(FunctionId, Pointers, Id)>,
}

/// A call whose arguments are being evaluated.
struct Call {
    /// The first is for the callee.
    operands: SmallVec<[Id; 8]>,
    pointers: Pointers,
    /// Each temporary that stands in for an argument, with the argument's place and type.
    copies: Vec<(Place, Place, Type)>,
}

/// The function being emitted.
#[derive(Default)]
pub(super) struct State {
    /// The open block.
    pub block: Option<Id>,
    pub is_main: bool,
    pub break_to: Target,
    pub continue_to: Target,
    /// The latest result, until the expression that made it ends. What only passes a value on must not decorate it.
    pub undecorated: Id,
    variables: Instructions,
    bound: SmallVec<[VariableId; 16]>,
}

impl State {
    pub(super) fn new() -> Self {
        Self { variables: Instructions::with_capacity(128), ..Self::default() }
    }
}

impl Emitter<'_> {
    /// Emits every function, and gives the id of `main`.
    pub(super) fn functions(&mut self) -> Id {
        let main = self.module.id();
        if let Some(function) = self.shader.entry_point {
            self.define(function, &Pointers::new(), main);
        }
        while let Some((function, pointers, id)) = self.instances.pending.pop()
            && !self.is_full()
        {
            match self.shader[function].body {
                Some(_) => self.define(function, &pointers, id),
                None => self.import_function(function, &pointers, id),
            }
        }
        main
    }

    /// A function that an instruction calls. All of its parameters are values.
    pub(super) fn callback(&mut self, function: FunctionId) -> Id {
        self.instance(function, Pointers::new())
    }

    pub(super) fn instance(&mut self, function: FunctionId, pointers: Pointers) -> Id {
        *self.instances.ids.entry((function, pointers.clone())).or_insert_with(|| {
            let id = self.module.id();
            self.instances.pending.push((function, pointers, id));
            id
        })
    }

    pub(super) fn is_passed_by_value(&self, parameter: &Variable) -> bool {
        parameter.storage == Storage::Parameter(Direction::In)
            && !self.shader.types.contents(parameter.ty).contains(Contents::OPAQUE)
    }

    pub(super) fn define(&mut self, function_id: FunctionId, pointers: &Pointers, id: Id) {
        let shader = self.shader;
        let function = &self.shader[function_id];
        let mut pointers = pointers.iter();
        let mut signature = SmallVec::<[u32; 8]>::from_slice(words![self.type_id(function.result)]);
        let mut parameters = SmallVec::<[Id; 8]>::new();
        for &variable in &function.parameters {
            let parameter = &shader[variable];
            let value = self.module.id();
            self.compute_with(parameter.ty);
            let pointer = if self.is_passed_by_value(parameter) { None } else { pointers.next() };
            let (ty, binding) = match pointer {
                Some(&(class, form)) => {
                    let pointee = self.type_in(parameter.ty, form);
                    self.decorate_aliasing(value, parameter.ty, parameter.qualifiers.flags);
                    if matches!(shader.types.innermost(parameter.ty), Type::Image(it) if it.class == ImageClass::Storage)
                    {
                        let mut qualifiers = Qualifiers::NONE;
                        qualifiers.flags = parameter.qualifiers.flags & Flags::MEMORY;
                        self.decorate_declaration(value, None, parameter.ty, &qualifiers);
                    }
                    (self.module.pointer_type(class, pointee), Binding::Memory(Memory { pointer: value, class, form }))
                }
                None => {
                    if let Type::Reference(_) = shader.types.innermost(parameter.ty) {
                        let is_restrict = parameter.qualifiers.flags.contains(Flags::RESTRICT);
                        self.module.decorate(
                            value,
                            if is_restrict { Decoration::Restrict } else { Decoration::Aliased },
                            &[],
                        );
                    }
                    (self.type_id(parameter.ty), Binding::Value(value))
                }
            };
            self.name_local(value, parameter);
            self.bindings[variable.index()] = binding;
            signature.push(ty.0);
            parameters.push(value);
        }
        self.compute_with(function.result);
        let ty = self.module.ty(Op::TypeFunction, &signature);
        self.module.name(id, function.name);
        if function.precision.is_relaxed() {
            self.module.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        self.module.functions.push(Op::Function, words![signature[0], id, function.control.bits(), ty]);
        for (&ty, &parameter) in signature[1..].iter().zip(&parameters) {
            self.module.functions.push(Op::FunctionParameter, words![ty, parameter]);
        }
        if function.body.is_none() {
            return self.module.functions.push(Op::FunctionEnd, words![]);
        }
        let entry = self.module.id();
        self.module.functions.push(Op::Label, &[entry]);
        self.function.block = Some(entry);
        let start = self.module.functions.len();
        self.trace(|trail, at| trail.begin_function(at, function_id, id));
        self.body(function_id);

        if let Some(trail) = &mut self.trail {
            trail.end_function(self.function.variables.len(), &self.bindings);
        }
        self.module.functions.insert(start, &mut self.function.variables);
        self.module.functions.push(Op::FunctionEnd, words![]);
        self.counts.most_locals = self.counts.most_locals.max(std::mem::take(&mut self.counts.locals));
        for variable in self.function.bound.drain(..) {
            self.bindings[variable.index()] = Binding::Pending;
        }
    }

    fn body(&mut self, id: FunctionId) {
        let shader = self.shader;
        let function = &self.shader[id];
        if let Some(lines) = &mut self.lines {
            lines.forget();
        }
        for &parameter in function.parameters.iter().filter(|&&parameter| shader[parameter].is_written) {
            if let Binding::Value(value) = self.bindings[parameter.index()]
                && let copy @ Binding::Memory(memory) = self.declare_local(parameter)
            {
                self.bindings[parameter.index()] = copy;
                self.instruction(Op::Store, &[memory.pointer, value]);
            }
        }
        self.trace(|trail, at| function.parameters.iter().for_each(|&parameter| trail.declare(at, parameter)));
        self.function.is_main = shader.entry_point == Some(id);
        if self.function.is_main {
            self.statements(&shader.prologue);
        }
        self.statements(function.body.map_or(&[], |body| &shader.stmts[body]));
        self.trace(|trail, at| trail.line(at, function.bounds[1]));
        match function.result {
            _ if self.function.block.is_none() => {}
            Type::Void => self.instruction(Op::Return, words![]),
            result => {
                let undefined = self.op(Op::Undef, result, words![]);
                self.instruction(Op::ReturnValue, &[undefined]);
            }
        }
    }

    fn name_local(&mut self, id: Id, variable: &Variable) {
        if !variable.name.is_empty() {
            self.module.name(id, variable.name);
        }
        if variable.qualifiers.precision.is_relaxed() {
            self.module.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
    }

    pub(super) fn declare_local(&mut self, id: VariableId) -> Binding {
        let variable = &self.shader[id];
        let memory = self.local_memory(variable.ty, variable.qualifiers.flags);
        self.name_local(memory.pointer, variable);
        self.function.bound.push(id);
        self.trace(|trail, at| trail.declare(at, id));
        Binding::Memory(memory)
    }

    /// A new variable of the current function.
    pub(crate) fn temporary(&mut self, ty: Type) -> Place {
        Place::new(self.local_memory(ty, Flags::empty()), ty)
    }

    fn local_memory(&mut self, ty: Type, flags: Flags) -> Memory {
        self.compute_with(ty);
        let pointee = self.type_id(ty);
        let pointer = self.local_variable(pointee);
        self.decorate_aliasing(pointer, ty, flags);
        Memory { pointer, class: StorageClass::Function, form: Form::PLAIN }
    }

    pub(super) fn local_variable(&mut self, pointee: Id) -> Id {
        let ty = self.module.pointer_type(StorageClass::Function, pointee);
        let pointer = self.module.id();
        self.counts.locals += 1;
        self.function.variables.push(Op::Variable, words![ty, pointer, StorageClass::Function]);
        pointer
    }

    #[inline(never)]
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[ExprId]) -> Id {
        let shader = self.shader;
        let function = &self.shader[id];
        if let Some(instruction) = &function.instruction {
            return self.call_instruction(id, instruction, arguments);
        }
        let mut call =
            Call { operands: SmallVec::from_slice(&[Id::NONE]), pointers: Pointers::new(), copies: Vec::new() };
        for (index, &parameter) in function.parameters.iter().enumerate() {
            let operand = if self.is_passed_by_value(&shader[parameter]) {
                self.value(arguments[index])
            } else {
                self.pass_pointer(&mut call, &shader[parameter], arguments, index)
            };
            call.operands.push(operand);
        }
        self.finish_call(id, &mut call)
    }

    fn pass_pointer(&mut self, call: &mut Call, parameter: &Variable, arguments: &[ExprId], index: usize) -> Id {
        let shader = self.shader;
        let argument = arguments[index];
        let argument_type = shader[argument].ty;
        let mut place = self.place(argument);
        place.is_non_uniform |= parameter.qualifiers.flags.contains(Flags::NON_UNIFORM) && parameter.ty.is_opaque();
        // The callee may as well work on a local variable, if no other argument can reach it from now on.
        let is_own = place.class == StorageClass::Function
            && place.is_whole()
            && argument_type == parameter.ty
            && !arguments[index + 1..].iter().any(|&later| shader[later].assigns)
            && arguments.iter().filter(|&&other| shader.root(other) == shader.root(argument)).count() == 1;
        if !is_own && !shader.types.contents(parameter.ty).contains(Contents::OPAQUE) {
            let copy = self.temporary(parameter.ty);
            if parameter.storage != Storage::Parameter(Direction::Out) {
                let value = self.load(&place);
                let value = self.convert(value, argument_type, parameter.ty);
                self.store(&copy, value);
            }
            call.copies.push((copy.clone(), std::mem::replace(&mut place, copy), argument_type));
        }
        call.pointers.push((place.class, place.form));
        self.pointer(&place)
    }

    fn finish_call(&mut self, function: FunctionId, call: &mut Call) -> Id {
        call.operands[0] = self.instance(function, std::mem::take(&mut call.pointers));
        let result = self.op(Op::FunctionCall, self.shader[function].result, &call.operands);
        for (copy, target, ty) in &call.copies {
            let value = self.load(copy);
            let value = self.convert(value, copy.ty, *ty);
            self.store(target, value);
        }
        self.function.undecorated = result;
        result
    }

    /// A call of a function that `spirv_instruction` declared.
    #[cold]
    fn call_instruction(&mut self, id: FunctionId, instruction: &SpirvInstruction, arguments: &[ExprId]) -> Id {
        let shader = self.shader;
        let function = &self.shader[id];
        self.meet_needs(&instruction.needs);
        let mut operands = SmallVec::<[u32; 8]>::new();
        for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
            operands.push(match shader[parameter].storage {
                Storage::Parameter(Direction::In) => self.value(argument).0,
                Storage::Parameter(Direction::Literal) => self.literal(argument),
                _ => self.pointer_or_value(argument).0,
            });
        }
        match (instruction.set, Op::from_word(instruction.opcode)) {
            (Some(set), _) => {
                let set = self.module.import(set.to_owned());
                self.extended(set, instruction.opcode, function.result, &operands)
            }
            (None, Some(op)) if op.info().has_result() => self.op(op, function.result, &operands),
            (None, op) => {
                self.instruction(op.unwrap_or(Op::Nop), &operands);
                Id::NONE
            }
        }
    }
}
