//! Calls of built-in functions.

use std::ops::RangeInclusive;

use smallvec::SmallVec;
use spirea_arena::List;
use spirea_number::Number;
use spirea_spirv::grammar::Op as Spirv;

use super::{Checker, ensure};
use crate::builtins::{Builtin, BuiltinId, Form, Operation, Role, Shape, Signature, Subgroup, TextureFunction};
use crate::constant::{Const, Numbers};
use crate::source::{Failed, Outcome, Report};
use crate::syntax::{NodeId, NodeKind};
use crate::typed::{Accesses, Op, Phase, Severity, Typed};
use crate::types::{Has, Length, Numeric, Pointer, Record, Scalar, Scalars, Space, Type};
use crate::{codes, constant};

/// One call of a built-in function.
#[derive(Clone, Copy)]
pub(super) struct Call<'s> {
    pub id: NodeId,
    pub builtin: &'static Builtin,
    pub arguments: &'s [NodeId],
}

impl<'s> Checker<'s, '_> {
    pub(super) fn builtin(
        &mut self,
        id: NodeId,
        callee: NodeId,
        builtin: BuiltinId,
        list: List<NodeId>,
        phase: Phase,
    ) -> Outcome<Typed> {
        let call = Call { id, builtin: builtin.get(), arguments: &self.syntax.operands[list] };
        let Builtin { name, operation, .. } = *call.builtin;
        if let Some(enable) = operation.enable() {
            self.require(enable, self.span(id), format_args!("`{name}`"))?;
        }
        let phase = if operation.is_const() { phase } else { Phase::Runtime };
        let template = self.template_argument(call, callee)?;
        let ty = match operation {
            Operation::Bitcast => self.bitcast(call, template)?,
            Operation::Texture(function) => self.texture(call, function)?,
            Operation::ArrayLength | Operation::UniformLoad => self.of_pointer(call)?,
            Operation::Atomic(op, _) | Operation::WideAtomic(op) => self.atomic_call(call, op)?,
            Operation::BufferView | Operation::BufferArrayView | Operation::BufferLength => {
                self.of_buffer(call, template)?
            }
            _ => self.overload(call, phase)?,
        };
        let is_evaluable = self.check_constant_arguments(call)?;
        if phase == Phase::Const {
            return if is_evaluable { self.fold(call, ty) } else { Ok(Typed::constant(Const::Zero, ty)) };
        }
        let severity = self.note_collective(call);
        let root = call.arguments.first().map(|&first| self.nodes[first].root).unwrap_or_default();
        Ok(Typed { root, ..Typed::new(Op::Builtin(builtin, severity, list), ty, phase) })
    }

    /// It is [`Type::Void`] for a function that takes none.
    fn template_argument(&mut self, call: Call, callee: NodeId) -> Outcome<Type> {
        let NodeKind::Name(_, template) = self.syntax.nodes[callee].kind else { return Err(Failed) };
        let Builtin { name, operation, .. } = *call.builtin;
        let takes_type = matches!(operation, Operation::Bitcast | Operation::BufferView | Operation::BufferArrayView);
        match (&self.syntax.operands[template], takes_type) {
            ([], false) => Ok(Type::Void),
            (&[ty], true) => self.named_type(ty),
            (_, false) => Err(self.error_at(codes::CALL, callee, format!("`{name}` takes no template list"))),
            (_, true) => {
                Err(self.error_at(codes::CALL, callee, format!("`{name}` needs one type, as in `{name}<u32>`")))
            }
        }
    }

    fn note_collective(&mut self, call: Call) -> Severity {
        let (Some(collective), Some(body)) = (call.builtin.operation.collective(), self.body) else {
            return Severity::Off;
        };
        if let Operation::Barrier(semantics) = call.builtin.operation {
            self.barriers |= semantics;
        }
        self.restrict(collective.stages(), self.span(call.id), "", call.builtin.name);
        let severity = self.severities.of(collective);
        self.functions[body.function].collectives[collective as usize] |= severity != Severity::Off;
        severity
    }

    #[cold]
    pub(super) fn no_overload(&mut self, call: Call, forms: impl IntoIterator<Item = String>) -> Failed {
        let message = format!("`{}` does not take {}", call.builtin.name, self.show_arguments(call.arguments));
        let report = Report::invalid(codes::CALL, self.span(call.id), message);
        self.reports.add(forms.into_iter().fold(report, |report, form| report.note(format!("it takes {form}"))))
    }

    fn overload(&mut self, call: Call, phase: Phase) -> Outcome<Type> {
        let Builtin { scalars, forms, .. } = *call.builtin;
        let scalars = if phase == Phase::Const { scalars } else { scalars.and(Scalars::CONCRETE) };
        let found = forms.iter().find_map(|form| Some((form, self.deduce(form, scalars, call.arguments)?)));
        let (Form(parameters, result), t) =
            found.ok_or_else(|| self.no_overload(call, forms.iter().map(|it| describe(call.builtin, it))))?;
        for (&shape, &argument) in parameters.iter().zip(call.arguments) {
            let ty = if shape == Shape::Integer {
                self.types.concrete(self.nodes[argument].ty)
            } else {
                self.instantiate(shape, t)
            };
            self.convert(argument, ty)?;
        }
        Ok(self.instantiate(*result, t))
    }

    /// The type that `T` has if the arguments fit the form.
    #[inline]
    fn deduce(&self, Form(parameters, _): &Form, mut scalars: Scalars, arguments: &[NodeId]) -> Option<Numeric> {
        let mut size = None;
        if parameters.len() != arguments.len() {
            return None;
        }
        for (&shape, &argument) in parameters.iter().zip(arguments) {
            let found = self.nodes[argument].ty.numeric()?;
            let mut has_size = || *size.get_or_insert((found.rows, found.columns)) == (found.rows, found.columns);
            let mut allowed = found.scalar.conversions();
            let fits = match shape {
                Shape::T => !found.is_matrix() && has_size(),
                Shape::S => found.is_scalar(),
                Shape::Vector => found.is_vector() && has_size(),
                Shape::Vec3 => found.is_vector() && found.rows == 3 && has_size(),
                Shape::Matrix => found.is_matrix() && has_size(),
                Shape::Square => found.is_matrix() && found.rows == found.columns && has_size(),
                _ => {
                    let converts_to = allowed;
                    allowed = if shape == Shape::Exponent && found.scalar == Scalar::I32 {
                        Scalars::CONCRETE
                    } else {
                        Scalars::ANY
                    };
                    match shape {
                        Shape::Bools => found.scalar == Scalar::Bool && has_size(),
                        Shape::Exponent => converts_to.has(Scalar::I32) && has_size(),
                        Shape::Integer => found.is_scalar() && found.scalar.is_integer(),
                        Shape::Exactly(ty) => converts_to.has(ty.scalar) && found.of(ty.scalar) == ty,
                        _ => false,
                    }
                }
            };
            scalars = fits.then_some(scalars.and(allowed))?;
        }
        let (rows, columns) = size.unwrap_or((1, 1));
        Some(Numeric { scalar: scalars.best()?, rows, columns })
    }

    fn instantiate(&mut self, shape: Shape, t: Numeric) -> Type {
        Type::Numeric(match shape {
            Shape::T | Shape::Vector | Shape::Vec3 | Shape::Matrix | Shape::Square => t,
            Shape::S => t.component(),
            Shape::Transposed => Numeric { rows: t.columns, columns: t.rows, ..t },
            Shape::Bools => t.of(Scalar::Bool),
            Shape::Exponent | Shape::Integer => {
                t.of(if t.scalar.is_abstract() { Scalar::AbstractInt } else { Scalar::I32 })
            }
            Shape::Exactly(ty) => ty,
            Shape::Record(record) => return self.types.record(record, t),
            Shape::Void => return Type::Void,
        })
    }

    /// Whether the call can be evaluated, if it is one that never is.
    fn check_constant_arguments(&mut self, call: Call) -> Outcome<bool> {
        match (call.builtin.operation, call.arguments) {
            (Operation::Subgroup(Subgroup::Broadcast(_, count)), &[_, id]) => {
                self.known_by(Phase::Const, id, "the id of the invocation")?;
                self.check_range(id, 0..=i128::from(count) - 1, "the id of the invocation")?;
            }
            (Operation::Subgroup(Subgroup::Shuffle | Subgroup::Relative(_)), &[_, id]) => {
                self.check_range(id, 0..=127, "this argument")?;
            }
            (operation @ (Operation::Numeric(_) | Operation::Bits(_)), &[first, _, ..]) => {
                let known: SmallVec<[_; 4]> = call.arguments.iter().map(|&it| self.numbers(it)).collect();
                let scalar = self.types.leaf(self.nodes[first].ty).ok_or(Failed)?;
                let checked = constant::check_arguments(operation, scalar, &known);
                drop(known);
                return Ok(self.evaluated(call.id, checked)?.is_some());
            }
            _ => {}
        }
        Ok(true)
    }

    /// Checks the components of a node, if it is a constant.
    fn check_range(&mut self, id: NodeId, range: RangeInclusive<i128>, what: &str) -> Outcome {
        let is_outside =
            self.numbers(id).is_some_and(|value| value.numbers.iter().any(|it| !range.contains(&it.to_i128())));
        ensure!(self, !is_outside, CONSTANT, self.span(id), "{what} must be from {} to {}", range.start(), range.end());
        Ok(())
    }

    fn fold(&mut self, call: Call, ty: Type) -> Outcome<Typed> {
        let first = ty.numeric().or_else(|| self.types.part(ty, 0).numeric()).ok_or(Failed)?;
        let result = {
            let arguments: SmallVec<[_; 4]> = call.arguments.iter().filter_map(|&it| self.numbers(it)).collect();
            match call.builtin.operation {
                Operation::Bitcast => constant::bitcast(arguments[0], first),
                _ => constant::call(call.builtin, &arguments, first),
            }
        };
        if let Type::Numeric(ty) = ty {
            return self.folded(call.id, result, ty);
        }
        let Some(numbers) = self.evaluated(call.id, result)? else { return Ok(Typed::constant(Const::Zero, ty)) };
        let (one, other) = numbers.split_at(first.count());
        let parts = [one, other].map(|it| self.constants.add_numbers(it));
        Ok(Typed::constant(self.constants.add_parts(&parts), ty))
    }

    fn bitcast(&mut self, call: Call, ty: Type) -> Outcome<Type> {
        let is_castable = |it: &Numeric| !it.is_matrix() && it.scalar != Scalar::Bool;
        let source = |to: Numeric, from: Numeric| {
            let first = if to == from.of(Scalar::U32) { Scalar::U32 } else { Scalar::I32 };
            let scalars = [first, Scalar::I32, Scalar::U32, Scalar::F32, Scalar::F16];
            let candidates = scalars.into_iter().filter(|&it| from.scalar.conversions().has(it));
            candidates.map(|it| from.of(it)).find(|it| it.extent().size == to.extent().size)
        };
        let from = if let &[only] = call.arguments { self.nodes[only].ty.numeric() } else { None };
        let Some(from) =
            ty.numeric().filter(is_castable).zip(from.filter(is_castable)).and_then(|(to, from)| source(to, from))
        else {
            let message = format!("{} cannot be cast to {}", self.show_arguments(call.arguments), self.show(ty));
            let report = Report::invalid(codes::CALL, self.span(call.id), message);
            return Err(self.reports.add(report.note("`bitcast` is between numbers, or vectors of them, of one size")));
        };
        if let Some(value) =
            self.numbers(call.arguments[0]).filter(|it| it.ty.scalar.is_abstract() && from.scalar == Scalar::U32)
        {
            // As in Chrome, a negative number has the bits of an `i32`.
            let word = |&it: &Number| constant::convert(it, if it.to_i128() < 0 { Scalar::I32 } else { Scalar::U32 });
            let words: Result<Numbers, _> =
                value.numbers.iter().map(|it| constant::convert(word(it)?, Scalar::U32)).collect();
            self.nodes[call.arguments[0]] = self.folded(call.arguments[0], words, from)?;
        }
        self.convert(call.arguments[0], from.into()).map(|()| ty)
    }

    fn texture(&mut self, call: Call, function: TextureFunction) -> Outcome<Type> {
        let texture = |&id: &NodeId| if let Type::Texture(texture) = self.nodes[id].ty { Some(texture) } else { None };
        let signature = call.arguments.iter().take(2).find_map(texture).and_then(|it| function.signature(it));
        let Some(signature) = signature else { return Err(self.no_overload(call, [])) };
        let most = signature.parameters.len();
        if call.arguments.len() != most && !(signature.is_last_optional && call.arguments.len() == most - 1) {
            return Err(self.no_texture_overload(call, &signature));
        }
        for (parameter, &argument) in signature.parameters.iter().zip(call.arguments) {
            let found = self.nodes[argument].ty;
            let is_unsigned = parameter.takes_unsigned && self.types.leaf(found) == Some(Scalar::U32);
            let wanted = if is_unsigned { self.types.with_leaf(parameter.ty, Scalar::U32) } else { parameter.ty };
            if !self.types.converts(found, wanted) {
                return Err(self.no_texture_overload(call, &signature));
            }
            self.convert(argument, wanted)?;
            let (what, range) = match parameter.role {
                Role::Offset => ("the offset", -8..=7),
                Role::Component => ("the component", 0..=3),
                _ => continue,
            };
            self.known_by(Phase::Const, argument, what)?;
            self.check_range(argument, range, what)?;
        }
        Ok(signature.result)
    }

    #[cold]
    fn no_texture_overload(&mut self, call: Call, signature: &Signature) -> Failed {
        let types: Vec<_> = signature.parameters.iter().map(|it| self.types.show(it.ty).to_string()).collect();
        let optional = if signature.is_last_optional { ", of which the last may be left out" } else { "" };
        self.no_overload(call, [format!("`({})`{optional}", types.join(", "))])
    }

    pub(super) fn first_pointer(&self, call: Call) -> Option<Pointer> {
        if let Type::Pointer(id) = self.nodes[*call.arguments.first()?].ty { Some(self.types[id]) } else { None }
    }

    /// `arrayLength` and `workgroupUniformLoad`.
    fn of_pointer(&mut self, call: Call) -> Outcome<Type> {
        let pointer = self.first_pointer(call).filter(|_| call.arguments.len() == 1);
        if let Operation::ArrayLength = call.builtin.operation {
            return match pointer.map(|it| self.types.length(it.target)) {
                Some(Length::Runtime) => Ok(Type::U32),
                _ => Err(self.no_overload(call, ["a pointer to an array without a length, as in `&data`".to_owned()])),
            };
        }
        let ty = match pointer.filter(|it| it.memory.space == Space::Workgroup).map(|it| it.target) {
            Some(Type::Atomic(value)) => value.into(),
            Some(ty) if self.types.is_constructible(ty) => ty,
            _ => {
                return Err(
                    self.no_overload(call, ["a pointer into `workgroup`, to an atomic or to a value".to_owned()])
                );
            }
        };
        self.note_access(self.nodes[call.arguments[0]].root, Accesses::READ);
        Ok(ty)
    }

    fn atomic_call(&mut self, call: Call, op: Spirv) -> Outcome<Type> {
        let is_wide = matches!(call.builtin.operation, Operation::WideAtomic(_));
        let (values, accesses) = match op {
            Spirv::AtomicLoad => (0, Accesses::READ),
            Spirv::AtomicStore => (1, Accesses::WRITE),
            Spirv::AtomicCompareExchange => (2, Accesses::all()),
            _ => (1, Accesses::all()),
        };
        let target = self
            .first_pointer(call)
            .map(|it| it.target)
            .filter(|&it| self.types.has(it).contains(Has::WIDE_ATOMIC) == is_wide);
        let (Some(Type::Atomic(ty)), true) = (target, call.arguments.len() == 1 + values) else {
            let atomic = if is_wide { "an `atomic<vec2u>`" } else { "an `atomic<i32>` or an `atomic<u32>`" };
            let rest = ["", ", and a value", ", and two values"][values];
            return Err(self.no_overload(call, [format!("a pointer to {atomic}{rest}")]));
        };
        for &value in &call.arguments[1..] {
            self.expect(value, ty.into(), format_args!("this argument of `{}`", call.builtin.name))?;
        }
        self.note_access(self.nodes[call.arguments[0]].root, accesses);
        Ok(match op {
            _ if is_wide || op == Spirv::AtomicStore => Type::Void,
            Spirv::AtomicCompareExchange => self.types.record(Record::Exchange, ty),
            _ => ty.into(),
        })
    }
}

#[cold]
fn describe(builtin: &Builtin, Form(parameters, _): &Form) -> String {
    let shape = |shape: &Shape| match shape {
        Shape::T => "T".to_owned(),
        Shape::S => "S".to_owned(),
        Shape::Vector => "vecN<S>".to_owned(),
        Shape::Vec3 => "vec3<S>".to_owned(),
        Shape::Square => "matNxN<S>".to_owned(),
        Shape::Bools => "vecN<bool>".to_owned(),
        Shape::Exponent => "i32 or vecN<i32>".to_owned(),
        Shape::Integer => "i32 or u32".to_owned(),
        Shape::Exactly(ty) => ty.to_string(),
        _ => "matCxR<S>".to_owned(),
    };
    let list = format!("`({})`", parameters.iter().map(shape).collect::<Vec<_>>().join(", "));
    let scalars = Scalar::ALL.iter().filter(|&&it| builtin.scalars.and(Scalars::CONCRETE).has(it)).map(|it| it.name());
    let scalars = scalars.collect::<Vec<_>>().join(" or ");
    match parameters.first() {
        None | Some(Shape::Exactly(_)) => list,
        Some(Shape::T) => format!("{list}, where T is S or a vector of S, and S is {scalars}"),
        Some(_) => format!("{list}, where S is {scalars}"),
    }
}
