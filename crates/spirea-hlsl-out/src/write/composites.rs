//! Structs and arrays. A list in braces can only follow a declaration, so anywhere else a function builds them.

use spirea_back::print::literals::is_table;
use spirea_back::print::names::{Identifier, Namespace};
use spirea_ir::{Op, Type, Value};

use super::Writer;
use super::types::padding;

pub(super) fn zero(w: &mut Writer<'_, '_>, ty: Type) {
    if let Type::Scalar(scalar) = ty {
        return super::types::scalar(w, scalar, 0);
    }
    w.put("(");
    w.ty(ty);
    w.put(")0");
}

/// Writes a `Construct` or a `Composite`.
pub(super) fn aggregate(w: &mut Writer<'_, '_>, value: Value) {
    if w.is_named(value) {
        return list(w, value);
    }
    let name = constructor(w, w.m.ty(value));
    w.identifier(name);
    w.arguments(w.m.args(value));
}

/// Whether `value` is a struct or an array that is written as its parts, where it is used.
pub(super) fn is_list(w: &Writer<'_, '_>, value: Value) -> bool {
    let is_named_literal = matches!(w.m.op(value), Op::Composite) && is_table(w.m, w.m.ty(value));
    matches!(w.schedule.inline_op(value), Some(Op::Construct | Op::Composite))
        && w.m.ty(value).scalar().is_none()
        && !is_named_literal
}

pub(super) fn list(w: &mut Writer<'_, '_>, value: Value) {
    braced(w, w.m.ty(value), |w, index| {
        let part = w.m.arg(value, index as usize);
        if is_list(w, part) { list(w, part) } else { w.expression(part) }
    });
}

/// Writes each part by its index, and zeros for any padding.
fn braced(w: &mut Writer<'_, '_>, ty: Type, mut part: impl FnMut(&mut Writer<'_, '_>, u32)) {
    let count = w.m.types.part_count(ty).unwrap_or(0);
    let padding = if let Type::Struct(id) = ty { padding(w, id) } else { Vec::new() };
    let mut padding = padding.into_iter().peekable();
    w.put(if count == 0 { "{0" } else { "{" });
    w.separated(0..count, |w, index| {
        while let Some((_, before)) = padding.next_if(|it| it.0 == index) {
            (0..before.scalars()).for_each(|_| w.put("0, "));
        }
        part(w, index);
    });
    w.put("}");
}

fn constructor(w: &mut Writer<'_, '_>, ty: Type) -> Identifier {
    if let Some(&known) = w.language.constructors.get(&ty) {
        return known;
    }
    let m = w.m;
    let made = if let Type::Struct(id) = ty { m.bytes(m.types.structs[id].name) } else { b"array" };
    let name = w.identifiers.names.add(Namespace::Module, &[b"make_", made].concat(), "");
    let parameter = |w: &mut Writer<'_, '_>, index: u32| {
        w.put("_part");
        w.number(index);
    };
    w.in_prelude(|w| {
        w.ty(ty);
        w.put(" ");
        w.identifier(name);
        w.put("(");
        w.separated(0..m.types.part_count(ty).unwrap_or(0), |w, index| {
            w.declarator(m.types.part(ty, index), |w| parameter(w, index));
        });
        w.end_line(") {");
        w.put("    ");
        w.ty(ty);
        w.put(" _whole = ");
        braced(w, ty, parameter);
        w.end_line(";");
        w.end_line("    return _whole;");
        w.end_line("}");
        w.out.end_line();
    });
    *w.language.constructors.entry(ty).or_insert(name)
}
