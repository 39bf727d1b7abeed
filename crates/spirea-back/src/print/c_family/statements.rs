//! Statements. [`lower_flow`](crate::lower::flow::lower_flow) has left only the jumps that C has.

use spirea_ir::{Block, Case, Module, Op, Type, Value};

use super::Dialect;
use crate::print::operators::Looseness;
use crate::print::shapes::{Header, continues};
use crate::print::writer::Writer;

impl<D: Dialect> Writer<'_, D> {
    pub(super) fn c_statement(&mut self, value: Value, counter: Option<Value>) {
        let m = self.m;
        let first = m.arg(value, 0);
        if m.op(value).has_blocks() {
            D::hints(self, value);
        }
        match m.op(value) {
            Op::If(..) => return self.branches(value, |w, branch| w.test("if (", m.arg(branch, 0), ") ")),
            Op::Switch(cases) => return self.switch(first, &m.cases[cases]),
            Op::Loop(body, continuing) => return self.repeat(value, [body, continuing], counter),
            Op::Break(_) => self.put("break"),
            Op::Continue => self.put("continue"),
            Op::BreakIf => self.test("if (", first, ") break"),
            Op::Return if first == Value::NONE => self.put("return"),
            Op::Return => self.test("return ", first, ""),
            Op::Store => D::store(self, value),
            _ if self.schedule.is_used(value) => {
                self.declare_local(value, name_hint(m, value));
                self.put(" = ");
                self.definition(value);
            }
            _ => self.definition(value),
        }
        self.put(";");
    }

    fn test(&mut self, before: &str, value: Value, after: &str) {
        self.put(before);
        self.expression(value);
        self.put(after);
    }

    pub fn c_store(&mut self, store: Value) {
        let place = self.m.arg(store, 0);
        if self.schedule.declares(store) {
            self.declare_local(place, "temp");
        } else {
            D::place(self, place);
        }
        self.assigned(store, |w, value| {
            let has_matrix = w.m.args(value).any(|it| matches!(w.m.ty(it), Type::Matrix { .. }));
            !has_matrix && <D as Dialect>::looseness(w, value) != Looseness::Primary
        });
    }

    fn switch(&mut self, selector: Value, cases: &[Case]) {
        let m = self.m;
        // It is only there to be broken out of.
        if let [only] = cases
            && only.is_default
            && !self.schedule.is_inline(selector)
            && !continues(m, only.body)
        {
            self.put("do ");
            self.braced(&m.blocks[only.body]);
            return self.put(" while (false);");
        }
        self.test("switch (", selector, ") {");
        self.out.end_line();
        self.indent += 1;
        cases.iter().for_each(|case| self.case(case));
        self.indent -= 1;
        self.start_line();
        self.put("}");
    }

    fn case(&mut self, case: &Case) {
        let m = self.m;
        let labels = case.selectors.iter().map(Some).chain(case.is_default.then_some(None));
        for (index, label) in labels.enumerate() {
            if index > 0 {
                self.out.end_line();
            }
            self.start_line();
            match label {
                Some(&selector) => self.test("case ", selector, ":"),
                None => self.put("default:"),
            }
        }
        self.end_line(" {");
        self.statements(&m.blocks[case.body]);
        if !m.blocks[case.body]
            .last()
            .is_some_and(|&last| matches!(m.op(last), Op::Break(_) | Op::Continue | Op::Return))
        {
            self.out.indent(self.indent + 1);
            self.end_line("break;");
        }
        self.start_line();
        self.end_line("}");
    }

    fn repeat(&mut self, repeat: Value, [body, continuing]: [Block; 2], counter: Option<Value>) {
        let m = self.m;
        if let Some(Header { exit, step: Some(step), rest }) = self.schedule.header(repeat) {
            self.put("for (");
            counter.into_iter().for_each(|counter| self.traced(m[counter].origin, |w| D::store(w, counter)));
            self.put("; ");
            self.traced(m[exit].origin, |w| w.opposite(exit));
            self.put("; ");
            self.traced(m[step].origin, |w| D::store(w, step));
            self.put(") ");
            return self.braced(&m.blocks[body][rest..]);
        }
        if let Some(exit) = self.schedule.closing_test(repeat) {
            self.put("do ");
            self.braced(&m.blocks[body]);
            self.put(" while (");
            self.traced(m[exit].origin, |w| w.opposite(exit));
            return self.put(");");
        }
        let opening = self.schedule.opening_test(repeat);
        self.put("while (");
        match opening {
            Some((exit, _)) => self.traced(m[exit].origin, |w| w.opposite(exit)),
            None => self.put("true"),
        }
        self.end_line(") {");
        self.statements(&m.blocks[body][opening.map_or(0, |(_, rest)| rest)..]);
        self.statements(&m.blocks[continuing]);
        self.start_line();
        self.put("}");
    }
}

/// What to call a value that the source does not name.
fn name_hint(m: &Module, value: Value) -> &'static str {
    match (m.op(value), m.ty(value)) {
        (Op::Image(_), Type::Vector(_, 4)) => "texel",
        (Op::Call(_) | Op::Intrinsic(_), _) => "result",
        (_, Type::BOOL) => "condition",
        _ => "value",
    }
}
