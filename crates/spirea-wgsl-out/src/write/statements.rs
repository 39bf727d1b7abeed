//! Statements.

use spirea_back::print::names::Namespace;
use spirea_back::print::shapes::Header;
use spirea_ir::{Case, Module, Op, Type, Value};

use super::expressions::write_place;
use super::literals::literal;
use super::types::typed;
use super::{MAX_ITEMS, Writer, check_count};

pub(super) fn early_declaration(w: &mut Writer<'_, '_>, local: Value) {
    w.put("var ");
    w.declare(Namespace::Function, local, "temp");
    typed(w, w.m.ty(local));
    w.put(";");
}

pub(super) fn statement(w: &mut Writer<'_, '_>, value: Value, counter: Option<Value>) {
    let m = w.m;
    let first = w.m.arg(value, 0);
    match m.op(value) {
        Op::If(..) => {
            return w.branches(value, |w, branch| {
                w.put("if ");
                w.expression(m.arg(branch, 0));
                w.put(" ");
            });
        }
        Op::Switch(cases) => {
            let count = m.cases[cases].iter().map(|case| case.selectors.len()).sum();
            check_count(w, value, count, MAX_ITEMS, "cases in a switch");
            return switch(w, first, &m.cases[cases]);
        }
        Op::Loop(..) => return write_loop(w, value, counter),
        Op::Break(_) => w.put("break"),
        Op::Continue => w.put("continue"),
        Op::Demote => w.put("discard"),
        Op::Return if first == Value::NONE => w.put("return"),
        op @ (Op::Return | Op::BreakIf) => {
            w.put(if matches!(op, Op::Return) { "return " } else { "break if " });
            w.expression(first);
        }
        Op::Store => assignment(w, value),
        Op::Require => {
            // Chrome shows the line in its error.
            w.end_line("_ = 1u / u32( // Fails the pipeline if an array has no room for its length.");
            w.out.indent(w.indent + 1);
            w.expression(first);
            w.out.end_line();
            w.start_line();
            w.put(")");
        }
        _ if w.schedule.is_used(value) => {
            w.put("let ");
            w.declare(Namespace::Function, value, name_hint(m, value));
            w.put(" = ");
            w.definition(value);
        }
        op => {
            let is_call = m.ty(value) == Type::Void || matches!(op, Op::Call(_));
            w.put_short(if is_call { "" } else { "_ = " });
            w.definition(value);
        }
    }
    w.put(";");
}

fn assignment(w: &mut Writer<'_, '_>, store: Value) {
    let place = w.m.arg(store, 0);
    if w.schedule.declares(store) {
        w.put("var ");
        w.declare(Namespace::Function, place, "temp");
    } else {
        write_place(w, place);
    }
    w.assigned(store, |_, _| true);
}

fn switch(w: &mut Writer<'_, '_>, selector: Value, cases: &[Case]) {
    w.put("switch ");
    w.expression(selector);
    w.end_line(" {");
    w.indent += 1;
    for case in cases {
        w.start_line();
        w.put(if case.selectors.is_empty() { "" } else { "case " });
        let labels = case.selectors.iter().map(Some).chain(case.is_default.then_some(None));
        w.separated(labels, |w, label| match label {
            Some(&selector) => literal(w, selector),
            None => w.put("default"),
        });
        w.put(": ");
        w.braced(&w.m.blocks[case.body]);
        w.out.end_line();
    }
    w.indent -= 1;
    w.start_line();
    w.put("}");
}

fn write_loop(w: &mut Writer<'_, '_>, repeat: Value, counter: Option<Value>) {
    let m = w.m;
    let Op::Loop(body, continuing) = m.op(repeat) else { return };
    if let Some(Header { exit, step, rest }) = w.schedule.header(repeat) {
        if let Some(step) = step {
            w.put("for (");
            counter.into_iter().for_each(|counter| w.traced(m[counter].origin, |w| assignment(w, counter)));
            w.put("; ");
            w.traced(m[exit].origin, |w| w.opposite(exit));
            w.put("; ");
            w.traced(m[step].origin, |w| assignment(w, step));
            w.put(")");
        } else {
            w.put("while ");
            w.traced(m[exit].origin, |w| w.opposite(exit));
        }
        w.put(" ");
        return w.braced(&m.blocks[body][rest..]);
    }
    w.end_line("loop {");
    w.statements(&m.blocks[body]);
    if w.schedule.written(continuing).next().is_some() {
        w.indent += 1;
        w.start_line();
        w.put("continuing ");
        w.braced(&m.blocks[continuing]);
        w.out.end_line();
        w.indent -= 1;
    }
    w.start_line();
    w.put("}");
}

/// What to call a value that the source does not name.
fn name_hint(m: &Module, value: Value) -> &'static str {
    match (m.op(value), m.ty(value)) {
        (Op::Intrinsic(id), Type::Vector(_, 4)) if m.intrinsics[id].name.starts_with("texture") => "texel",
        (Op::Intrinsic(id), _) if m.intrinsics[id].name == "textureDimensions" => "size",
        (Op::Call(_) | Op::Intrinsic(_), _) => "result",
        (_, Type::BOOL) => "condition",
        _ => "value",
    }
}
