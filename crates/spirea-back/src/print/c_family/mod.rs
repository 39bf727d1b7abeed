//! What MSL, HLSL and GLSL write alike: C's declarations, statements and expressions.
//!
//! A [`Dialect`] spells types, numbers and operations. Each of its other functions has C's form, which is also a
//! method of the writer, so that a dialect can take over one case and leave the rest.

mod declarations;
mod expressions;
mod statements;

use spirea_ir::{Module, Op, Scalar, StructId, Type, Value};

use super::literals::is_table;
use super::names::{Identifier, NameRules};
use super::operators::Looseness;
use super::writer::{Language, Writer};

pub trait Dialect: Sized {
    const NAMES: NameRules;
    /// What declares a constant outside functions, with its space.
    const CONSTANT: &'static str;

    /// Writes a type that is no struct. [`Writer::declarator`] asks for no array, either.
    fn ty(w: &mut Writer<'_, Self>, ty: Type);
    fn scalar(w: &mut Writer<'_, Self>, scalar: Scalar, bits: u64);
    /// Writes how `value` is computed, or the statement that it is, and leaves the rest to [`Writer::c_operation`].
    /// It is also given each `Composite` and `Zero`.
    fn operation(w: &mut Writer<'_, Self>, value: Value);

    /// It must be `Primary` for an operator that the dialect writes as a call.
    fn looseness(w: &Writer<'_, Self>, value: Value) -> Looseness {
        w.c_looseness(value)
    }

    /// Whether a literal of this type is declared once as a constant, and not written at each use.
    fn names_literal(m: &Module, ty: Type) -> bool {
        is_table(m, ty)
    }

    /// Declares a variable, a value or a parameter by this name.
    fn declarator(w: &mut Writer<'_, Self>, value: Value, name: Identifier) {
        w.declarator(w.m.ty(value), |w| w.identifier(name));
    }

    /// Writes what follows the name of a variable that no store declares. SPIR-V gives it no value.
    fn first_value(_: &mut Writer<'_, Self>, _local: Value) {}

    /// Writes the lines between the braces of a struct.
    fn members(w: &mut Writer<'_, Self>, id: StructId) {
        w.c_members(id);
    }

    fn place(w: &mut Writer<'_, Self>, place: Value) {
        w.c_place(place);
    }

    /// Writes a store without its semicolon.
    fn store(w: &mut Writer<'_, Self>, store: Value) {
        w.c_store(store);
    }

    /// Writes the attributes before an `if`, a `switch` or a loop.
    fn hints(_: &mut Writer<'_, Self>, _construct: Value) {}
}

impl<D: Dialect> Language for D {
    const NAMES: NameRules = <D as Dialect>::NAMES;
    /// Half of the 256 brackets that clang takes.
    const MAX_NESTING: usize = 127;
    const SELECTS_LAZILY: bool = true;

    fn statement(w: &mut Writer<'_, Self>, value: Value, counter: Option<Value>) {
        w.c_statement(value, counter);
    }

    fn early_declaration(w: &mut Writer<'_, Self>, local: Value) {
        w.declare_local(local, "temp");
        D::first_value(w, local);
        w.put(";");
    }

    fn operation(w: &mut Writer<'_, Self>, value: Value) {
        <D as Dialect>::operation(w, value);
    }

    fn literal(w: &mut Writer<'_, Self>, value: Value) {
        match (w.m.op(value), w.m.ty(value)) {
            (Op::Constant(bits), Type::Scalar(scalar)) => D::scalar(w, scalar, bits),
            (_, ty) if D::names_literal(w.m, ty) => w.named_literal(value),
            _ => <D as Dialect>::operation(w, value),
        }
    }

    #[inline(always)]
    fn looseness(w: &Writer<'_, Self>, value: Value) -> Looseness {
        <D as Dialect>::looseness(w, value)
    }

    fn member(w: &mut Writer<'_, Self>, id: StructId, index: u32) {
        if !w.has_named_members(id) {
            w.name_c_members(id);
        }
        w.member_name(id, index);
    }
}
