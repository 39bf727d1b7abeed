//! Overrides, as specialization constants.
//!
//! The default of a specialization constant is a literal. So an override whose default depends on others has a value
//! there that means "not set", and what the shader reads is chosen by that.

use spirea_number::Number;
use spirea_spirv::Id;
use spirea_spirv::grammar::{Decoration, Op as Spirv, StorageClass};

use super::Emitter;
use super::globals::Global;
use crate::builtins::{Math, Operation};
use crate::codes;
use crate::operator::Binary;
use crate::source::Report;
use crate::syntax::{Expr, NodeId, VariableId};
use crate::typed::Op;
use crate::types::{Length, Numeric, Scalar, Type};

/// The type in which a pipeline gives such an override, and the value that means "not set".
fn unset(scalar: Scalar) -> (Numeric, Number) {
    let (scalar, bits) = match scalar {
        // The number next to the least.
        Scalar::F32 => (scalar, 0xff7f_fffe),
        Scalar::F16 => (scalar, 0xfbfe),
        Scalar::I32 => (scalar, 0x8bad_f00d),
        _ => (Scalar::U32, 0x8bad_f00d),
    };
    (scalar.times(1), Number::from_bits(scalar.number_type(), bits))
}

impl Emitter<'_, '_> {
    pub(super) fn declare_override(&mut self, id: VariableId, spec_id: u32) -> Global {
        let (declaration, ty) = (&self.module.syntax.variables[id], self.module.variables[id].value.ty);
        let scalar = ty.scalar().unwrap_or(Scalar::U32);
        // A pipeline must set one that has no default. Until then, 1 is what any size can be.
        let none = Some(u64::from(scalar.is_integer()));
        if declaration.initializer.is_none() {
            let message = "SPIR-V cannot say that a pipeline must set this override";
            let default = if scalar == Scalar::Bool { "false" } else { ["0", "1"][usize::from(scalar.is_integer())] };
            let help = format!("give it a default, or it is {default} unless specialization constant {spec_id} is set");
            self.reports.add(Report::warning(codes::NEEDS_HOST, declaration.name.span, message).help(help));
        }
        let literal =
            declaration.initializer.map_or(none, |it| Some(self.module.numbers(it.root())?.numbers[0].bits()));
        let (given_type, bits) =
            literal.map_or_else(|| (unset(scalar).0, unset(scalar).1.bits()), |bits| (scalar.times(1), bits));
        let (op, operands) = match (given_type.scalar, bits) {
            (Scalar::Bool, 0) => (Spirv::SpecConstantFalse, None),
            (Scalar::Bool, _) => (Spirv::SpecConstantTrue, None),
            _ => (Spirv::SpecConstant, Some(bits as u32)),
        };
        let given_type = self.code.numeric(given_type);
        let given = self.code.global_at(declaration.name.span, op, given_type, operands.as_slice());
        self.code.builder.decorate(given, Decoration::SpecId, &[spec_id]);
        self.code.builder.name(given, self.module.syntax.text(declaration.name));
        match declaration.initializer.filter(|_| literal.is_none()) {
            None => Global::Constant(given),
            Some(default) if !scalar.is_float() && self.unspecializable(default).is_none() => {
                Global::Constant(self.specializing(|emitter| emitter.given_or_default(id, given, default)))
            }
            Some(_) => {
                let ty = self.code.ty(ty);
                Global::Computed {
                    variable: self.variable_at(declaration.name.span, StorageClass::Private, ty, None),
                    given,
                }
            }
        }
    }

    pub(super) fn given_or_default(&mut self, id: VariableId, given: Id, default: Expr) -> Id {
        let ty = self.module.variables[id].value.ty.numeric().unwrap_or(Numeric::U32);
        let (given_type, unset) = unset(ty.scalar);
        let (default, unset) = (self.value_of(default).id, self.code.repeated(given_type, unset));
        let is_unset = self.code.operate(Binary::Equal, given_type, given, unset);
        let given = if ty == given_type { given } else { self.code.convert(given.into(), given_type, ty).id };
        self.code.select(ty, is_unset, default, given)
    }

    fn specializing(&mut self, write: impl FnOnce(&mut Self) -> Id) -> Id {
        self.code.is_specializing = true;
        let id = write(self);
        self.code.is_specializing = false;
        id
    }

    /// The first node that a specialization constant cannot compute. They have only integers and Booleans.
    fn unspecializable(&self, expr: Expr) -> Option<NodeId> {
        let module = self.module;
        expr.iter().find(|&id| {
            let is_possible = match module.nodes[id].op {
                Op::Const(_) | Op::Type | Op::Nothing | Op::Skip(_) | Op::Branch(..) => return false,
                Op::Variable(variable) => matches!(self.globals[variable], Global::Constant(_)),
                Op::Construct(parts) => module.syntax.operands[parts].iter().all(|&it| self.numeric_of(it).is_scalar()),
                Op::Builtin(builtin, ..) => {
                    matches!(
                        builtin.get().operation,
                        Operation::Numeric(Math::Abs | Math::Clamp | Math::Max | Math::Min | Math::Select)
                    )
                }
                Op::Index(..) | Op::Call(..) | Op::Error => false,
                _ => true,
            };
            !is_possible || module.nodes[id].ty.numeric().is_none_or(|it| it.scalar.is_float())
        })
    }

    /// A size, as a constant or a specialization constant of type `u32`. No pipeline can take it below `least`.
    pub(super) fn size(&mut self, expr: Expr, least: Option<u32>) -> Id {
        if let Some(value) = self.module.numbers(expr.root()) {
            return self.code.u32(value.numbers[0].bits() as u32);
        } else if let Some(node) = self.unspecializable(expr) {
            let help = "work sizes out with integer operators, `min`, `max`, `clamp`, `abs` and `select`, or make the size an override of its own";
            self.refuse(
                self.span(node),
                "a size depends on this, which SPIR-V cannot compute when a pipeline is made",
                help,
            );
            return self.code.u32(1);
        }
        self.specializing(|emitter| {
            let (mut value, ty) = (emitter.value_of(expr).id, emitter.numeric_of(expr.root()));
            if let Some(least) = least {
                let least = emitter.code.filled(ty, least);
                value = emitter.code.extreme(Binary::Greater, ty, value, least);
            }
            emitter.code.cast(value, ty, Numeric::U32)
        })
    }

    /// Declares the length of a type, if overrides decide it.
    pub(super) fn declare_length(&mut self, ty: Type) {
        // Each bounds check takes it that there is an element.
        let (length, least) = match ty {
            Type::Buffer(size) => (size, self.code.buffer_unit().scalar.bytes()),
            _ => (self.module.types.length(ty), 1),
        };
        if let Length::Override(id) = length
            && !self.code.known.lengths.contains_key(&id)
        {
            let size = self.size(self.module.lengths[id], Some(least));
            self.code.known.lengths.insert(id, size);
        }
    }
}
