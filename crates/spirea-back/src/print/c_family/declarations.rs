//! Types, variables, constants and functions.

use smallvec::SmallVec;
use spirea_ir::{FunctionId, Length, Op, StructId, Type, Value};

use super::Dialect;
use crate::print::names::Namespace;
use crate::print::writer::Writer;

impl<D: Dialect> Writer<'_, D> {
    /// A struct is declared when it is first written.
    pub fn ty(&mut self, ty: Type) {
        let Type::Struct(id) = ty else { return D::ty(self, ty) };
        self.declare_struct(id);
        self.struct_name(id);
    }

    /// Writes `T name[2][3]`.
    pub fn declarator(&mut self, ty: Type, name: impl FnOnce(&mut Self)) {
        self.ty(self.m.types.without_arrays(ty));
        self.put(" ");
        name(self);
        self.lengths(ty);
    }

    /// Writes the brackets of each level of an array.
    #[inline]
    pub fn lengths(&mut self, ty: Type) {
        if let Type::Array(_) = ty {
            self.array_lengths(ty);
        }
    }

    #[inline(never)]
    fn array_lengths(&mut self, mut ty: Type) {
        while let Some(array) = self.m.types.as_array(ty) {
            self.put("[");
            match array.length {
                Length::Fixed(count) | Length::Specialized { room: count, .. } => self.number(count),
                Length::Override(length) => self.expression(self.m.resolve(length)),
                Length::Runtime => {}
            }
            self.put("]");
            ty = array.element;
        }
    }

    /// Names and declares a variable, a value or a parameter of the current function.
    pub fn declare_local(&mut self, value: Value, fallback: &str) {
        self.declare_in(Namespace::Function, value, fallback);
    }

    /// The same outside functions.
    pub fn declare_global(&mut self, value: Value, fallback: &str) {
        self.declare_in(Namespace::Module, value, fallback);
    }

    fn declare_in(&mut self, namespace: Namespace, value: Value, fallback: &str) {
        // The type is named first, as `Light Light` is no declaration in every dialect.
        if let Type::Struct(id) = self.m.types.without_arrays(self.m.ty(value)) {
            self.declare_struct(id);
        }
        let name = self.name(namespace, value, fallback);
        D::declarator(self, value, name);
    }

    pub fn declare_struct(&mut self, id: StructId) {
        if !self.name_struct(id) {
            return;
        }
        self.name_c_members(id);
        if self.m.types.structs[id].is_predeclared {
            return;
        }
        self.in_prelude(|w| {
            w.put("struct ");
            w.struct_name(id);
            w.end_line(" {");
            D::members(w, id);
            w.end_line("};");
            w.out.end_line();
        });
    }

    /// Names the members of a struct or a block, and declares their types. A member would hide a type of its name.
    pub fn name_c_members(&mut self, id: StructId) {
        if self.has_named_members(id) {
            return;
        }
        let types = &self.m.types;
        let inner = types.structs[id].members.iter().filter_map(|member| match types.without_arrays(member.ty) {
            Type::Struct(inner) => Some(inner),
            _ => None,
        });
        let mut hidden: SmallVec<[StructId; 8]> = inner.collect();
        hidden.iter().for_each(|&inner| self.declare_struct(inner));
        hidden.push(id);
        self.name_members(id, hidden);
    }

    /// Only C++ has empty structs.
    pub fn c_members(&mut self, id: StructId) {
        let members = &self.m.types.structs[id].members;
        if members.is_empty() {
            self.end_line("    int empty;");
        }
        for (index, member) in (0..).zip(members) {
            self.put("    ");
            self.declarator(member.ty, |w| w.member_name(id, index));
            self.end_line(";");
        }
    }

    /// Each is declared once, so a literal that repeats its parts does not multiply.
    pub(super) fn named_literal(&mut self, value: Value) {
        if !self.is_named(value) {
            self.in_prelude(|w| {
                w.put(D::CONSTANT);
                w.declare_global(value, if w.m.op(value) == Op::Zero { "zeros" } else { "table" });
                w.put(" = ");
                <D as Dialect>::operation(w, value);
                w.end_line(";");
                w.out.end_line();
            });
        }
        self.value_name(value);
    }

    /// Declares an override, or an expression of them, as a constant.
    pub fn constant(&mut self, value: Value) {
        self.traced(self.m[value].origin, |w| {
            w.put(D::CONSTANT);
            w.declare_global(value, if matches!(w.m.op(value), Op::Override(_)) { "setting" } else { "derived" });
            w.put(" = ");
            w.definition(value);
            w.put(";");
        });
        self.out.end_line();
    }

    /// Writes a function that has nothing but its parameters and its result.
    pub fn c_function(&mut self, id: FunctionId) {
        let function = &self.m.functions[id];
        self.in_function(id, |w| {
            w.ty(function.result);
            w.put(" ");
            w.function_name(id);
            w.put("(");
            w.separated(&function.params, |w, &param| w.declare_local(param, "argument"));
            w.put(") ");
            w.braced(&w.m.blocks[function.body]);
        });
    }
}
