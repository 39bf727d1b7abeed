//! The inputs and the outputs of an entry point, as variables.

use smallvec::SmallVec;
use spirea_spirv::grammar::{BuiltIn, Capability, Decoration, Op, StorageClass};
use spirea_spirv::{Id, words};
use spirea_wgsl_spec::Enable;

use super::Emitter;
use super::entry_point::Size;
use super::expr::{Operand, Value};
use crate::operator::Binary;
use crate::source::Span;
use crate::typed::{EntryPoint, Interpolation, Sampling, Stage, Varying};
use crate::types::{Has, Numeric, Scalar, Type};

const IDS: Numeric = Scalar::U32.times(3);

/// What one entry point has declared.
pub(super) struct Interface {
    stage: Stage,
    span: Span,
    pub sizes: [Size; 3],
    pub variables: Vec<Id>,
    /// The value of each built-in that has been read.
    built_ins: SmallVec<[(BuiltIn, Id); 4]>,
}

impl Interface {
    pub(super) fn new(stage: Stage, span: Span, sizes: [Size; 3]) -> Self {
        Self { stage, span, sizes, variables: Vec::with_capacity(16), built_ins: SmallVec::new() }
    }

    /// The sizes of the workgroup, unless overrides decide them.
    pub(super) fn fixed_sizes(&self) -> Option<[u32; 3]> {
        if let [Size::Fixed(x), Size::Fixed(y), Size::Fixed(z)] = self.sizes { Some([x, y, z]) } else { None }
    }
}

pub(super) struct Output {
    variable: Id,
    ty: Type,
    /// Its index, if the result is a struct.
    member: Option<u32>,
    built_in: Option<BuiltIn>,
}

impl Emitter<'_, '_> {
    pub(super) fn read_inputs(&mut self, entry: &EntryPoint, interface: &mut Interface) {
        let module = self.module;
        let mut inputs = entry.inputs.iter();
        for parameter in module.syntax.functions[entry.function].parameters.iter() {
            let ty = module.variables[parameter].value.ty;
            let count = if let Type::Struct(_) = ty { module.types.count(ty) } else { 1 };
            let values: SmallVec<[Value; 8]> =
                inputs.by_ref().take(count as usize).map(|it| self.input(it, interface)).collect();
            self.locals[parameter] = if let Type::Struct(_) = ty {
                let (ty, parts): (_, SmallVec<[Id; 8]>) = (self.code.ty(ty), values.iter().map(|it| it.id).collect());
                let whole = self.code.op(Op::CompositeConstruct, ty, &parts);
                self.code.builder.name(whole, module.syntax.text(module.syntax.variables[parameter].name));
                whole.into()
            } else {
                Operand::Value(values[0])
            };
        }
    }

    fn input(&mut self, input: &Varying, interface: &mut Interface) -> Value {
        let ty = input.ty.numeric().unwrap_or(Numeric::U32);
        let Some(built_in) = input.io.built_in else {
            let variable = self.located(input, StorageClass::Input, interface);
            return self.code.compute(Op::Load, ty, &[variable]).into();
        };
        if built_in.enable == Some(Enable::Subgroups) {
            self.require_subgroups(input.io.span);
        }
        if built_in.is_derived {
            return self.linear_index(built_in.spirv, interface).into();
        }
        let count = match (built_in.spirv, interface.fixed_sizes()) {
            (BuiltIn::LocalInvocationIndex, Some(sizes)) => sizes.into_iter().product(),
            (BuiltIn::LocalInvocationId, Some(sizes)) => sizes.into_iter().fold(1, u32::max),
            _ => 0,
        };
        Value { id: self.built_in_input(built_in.spirv, ty, input.name, interface), most: count.wrapping_sub(1) }
    }

    pub(super) fn built_in_input(
        &mut self,
        built_in: BuiltIn,
        ty: Numeric,
        name: &str,
        interface: &mut Interface,
    ) -> Id {
        if let Some(&(_, value)) = interface.built_ins.iter().find(|it| it.0 == built_in) {
            return value;
        }
        let variable = self.built_in(built_in, ty.into(), name, StorageClass::Input, interface);
        if interface.stage == Stage::Fragment && ty.scalar.is_integer() {
            self.code.builder.decorate(variable, Decoration::Flat, &[]);
        }
        let pointer = self.pointer_to_built_in(built_in, variable, StorageClass::Input);
        let value = self.code.compute(Op::Load, ty, &[pointer]);
        interface.built_ins.push((built_in, value));
        value
    }

    /// SPIR-V's sample mask is an array, of which WGSL has the first word.
    fn pointer_to_built_in(&mut self, built_in: BuiltIn, variable: Id, class: StorageClass) -> Id {
        if built_in != BuiltIn::SampleMask {
            return variable;
        }
        let (word, first) = (self.code.numeric(Numeric::U32), self.code.u32(0));
        let pointer = self.code.builder.pointer_type(class, word);
        self.code.op(Op::AccessChain, pointer, &[variable, first])
    }

    /// The index of a workgroup or of an invocation in the whole dispatch.
    fn linear_index(&mut self, of: BuiltIn, interface: &mut Interface) -> Id {
        let [id, counts] = [of, BuiltIn::NumWorkgroups].map(|it| self.built_in_input(it, IDS, "", interface));
        let mut index = self.code.extract(Numeric::U32, id, 2);
        for axis in [1, 0] {
            let mut extent = self.code.extract(Numeric::U32, counts, axis);
            if of == BuiltIn::GlobalInvocationId {
                let size = self.size_id(interface.sizes[axis as usize]);
                extent = self.code.operate(Binary::Multiply, Numeric::U32, extent, size);
            }
            let (before, along) = (
                self.code.operate(Binary::Multiply, Numeric::U32, index, extent),
                self.code.extract(Numeric::U32, id, axis),
            );
            index = self.code.operate(Binary::Add, Numeric::U32, before, along);
        }
        index
    }

    fn varying(&mut self, ty: Id, name: &str, span: Span, class: StorageClass, interface: &mut Interface) -> Id {
        let variable = self.variable_at(span, class, ty, None);
        if !name.is_empty() {
            self.code.builder.name(variable, name);
        }
        interface.variables.push(variable);
        variable
    }

    fn built_in(
        &mut self,
        built_in: BuiltIn,
        ty: Type,
        name: &str,
        class: StorageClass,
        interface: &mut Interface,
    ) -> Id {
        let mut ty = self.code.ty(ty);
        if built_in == BuiltIn::SampleMask {
            let length = self.code.u32(1);
            ty = self.code.builder.ty(Op::TypeArray, words![ty, length]);
        }
        let variable = self.varying(ty, name, interface.span, class, interface);
        self.code.builder.satisfy(built_in.info().requires());
        self.code.builder.decorate(variable, Decoration::BuiltIn, words![built_in]);
        variable
    }

    fn located(&mut self, Varying { name, ty, io }: &Varying, class: StorageClass, interface: &mut Interface) -> Id {
        if self.module.types.has(*ty).contains(Has::F16) {
            self.code.builder.capability(Capability::StorageInputOutput16);
        }
        let ty = self.code.ty(*ty);
        let variable = self.varying(ty, name, io.span, class, interface);
        let builder = &mut self.code.builder;
        builder.decorate(variable, Decoration::Location, io.location.as_slice());
        io.blend_source.into_iter().for_each(|source| builder.decorate(variable, Decoration::Index, &[source]));
        if (interface.stage == Stage::Vertex) == (class == StorageClass::Output) {
            let decorations = [
                (io.interpolation == Some(Interpolation::Flat), Decoration::Flat),
                (io.interpolation == Some(Interpolation::Linear), Decoration::NoPerspective),
                (io.sampling == Some(Sampling::Centroid), Decoration::Centroid),
                (io.sampling == Some(Sampling::Sample), Decoration::Sample),
            ];
            decorations
                .into_iter()
                .filter(|it| it.0)
                .for_each(|(_, decoration)| builder.decorate(variable, decoration, &[]));
        }
        variable
    }

    pub(super) fn declare_outputs(&mut self, entry: &EntryPoint, interface: &mut Interface) {
        let is_struct = matches!(self.module.functions[entry.function].result, Type::Struct(_));
        let mut outputs = Vec::with_capacity(entry.outputs.len());
        for (index, output) in (0..).zip(&entry.outputs) {
            let built_in = output.io.built_in.map(|it| it.spirv);
            let variable = match built_in {
                Some(built_in) => self.built_in(built_in, output.ty, output.name, StorageClass::Output, interface),
                None => self.located(output, StorageClass::Output, interface),
            };
            if output.io.is_invariant {
                self.code.builder.decorate(variable, Decoration::Invariant, &[]);
            }
            outputs.push(Output { variable, ty: output.ty, member: is_struct.then_some(index), built_in });
        }
        self.outputs = Some(outputs);
        if entry.stage == Stage::Vertex && self.options.point_size {
            let operands = [
                self.built_in(BuiltIn::PointSize, Type::F32, "", StorageClass::Output, interface),
                self.code.filled(Numeric::F32, 1),
            ];
            self.code.effect(Op::Store, &operands);
        }
    }

    pub(super) fn write_outputs(&mut self, result: Id) {
        let outputs = self.outputs.take();
        for &Output { variable, ty, member, built_in } in outputs.iter().flatten() {
            let ty = self.code.ty(ty);
            let mut value =
                member.map_or(result, |index| self.code.op(Op::CompositeExtract, ty, words![result, index]));
            if built_in == Some(BuiltIn::Position) && self.options.flip_y {
                let y = self.code.extract(Numeric::F32, value, 1);
                let y = self.code.compute(Op::FNegate, Numeric::F32, &[y]);
                value = self.code.op(Op::CompositeInsert, ty, words![y, value, 1]);
            }
            let pointer = built_in.map_or(variable, |it| self.pointer_to_built_in(it, variable, StorageClass::Output));
            self.code.effect(Op::Store, &[pointer, value]);
        }
        self.outputs = outputs;
    }
}
