//! Statements.

use spirea_back::print::names::Namespace;
use spirea_back::print::operators::operator;
use spirea_back::print::shapes::Header;
use spirea_ir::{Binary, Case, Kind, Module, Op, Type, Value};

use super::{MAX_ITEMS, Writer};

/// Dawn stops at 127, counting both a statement and its block.
const MAX_NESTING: usize = 60;
const UNNEST: &str = "move the inner part to a function of its own";

impl Writer<'_> {
    pub(super) fn braced(&mut self, contents: &[Value]) {
        self.end_line("{");
        self.statements(contents);
        self.start_line();
        self.put("}");
    }

    fn statements(&mut self, contents: &[Value]) {
        if self.indent + self.else_ifs / 2 > MAX_NESTING {
            let limit = format_args!("more than {MAX_NESTING} deep, where an `else if` counts half");
            return contents
                .iter()
                .take(1)
                .for_each(|&it| self.exceed(it, format_args!("statements nest {limit}"), UNNEST));
        }
        self.indent += 1;
        let mut index = 0;
        while let Some(&value) = contents.get(index) {
            index += 1;
            if self.schedule.is_inline(value) || self.schedule.changes_nothing(value) {
                continue;
            }
            let counted = contents.get(index).copied().filter(|&next| self.schedule.counts(value, next));
            index += usize::from(counted.is_some());
            if self.indent == 1 && self.declared_locals < self.schedule.locals.len() {
                self.early_declarations(counted.unwrap_or(value));
            }
            self.start_line();
            match counted {
                Some(repeat) => self.traced(self.m[repeat].origin, |w| w.repeat(repeat, Some(value))),
                None => self.traced(self.m[value].origin, |w| w.statement(value)),
            }
            self.out.end_line();
        }
        self.indent -= 1;
    }

    /// Declares the variables that are first mentioned by the end of `statement`, and that no store declares.
    fn early_declarations(&mut self, statement: Value) {
        let end = self.schedule.end_of(statement);
        while let Some(&local) =
            self.schedule.locals.get(self.declared_locals).filter(|&&it| self.schedule.mentions(it)[0] <= end)
        {
            self.declared_locals += 1;
            if self.schedule.declaration(local).is_none() {
                self.traced(self.m[local].origin, |w| {
                    w.put("    var ");
                    w.declare(Namespace::Function, local, "temp");
                    w.typed(w.m.ty(local));
                });
                self.end_line(";");
            }
        }
    }

    fn statement(&mut self, value: Value) {
        let m = self.m;
        let first = self.m.arg(value, 0);
        match m.op(value) {
            Op::If(..) => {
                let outer = self.else_ifs;
                self.branch(value);
                self.else_ifs = outer;
                return;
            }
            Op::Switch(cases) => {
                let count = m.cases[cases].iter().map(|case| case.selectors.len()).sum();
                self.check_count(value, count, MAX_ITEMS, "cases in a switch");
                return self.switch(first, &m.cases[cases]);
            }
            Op::Loop(..) => return self.repeat(value, None),
            Op::Break(_) => self.put("break"),
            Op::Continue => self.put("continue"),
            Op::Demote => self.put("discard"),
            Op::Return if first == Value::NONE => self.put("return"),
            op @ (Op::Return | Op::BreakIf) => {
                self.put(if matches!(op, Op::Return) { "return " } else { "break if " });
                self.expression(first);
            }
            Op::Store => self.store(value),
            Op::Require => {
                // Chrome shows the line in its error.
                self.end_line("_ = 1u / u32( // Fails the pipeline if an array has no room for its length.");
                self.out.indent(self.indent + 1);
                self.expression(first);
                self.out.end_line();
                self.start_line();
                self.put(")");
            }
            _ if self.schedule.is_used(value) => {
                self.put("let ");
                self.declare(Namespace::Function, value, name_hint(m, value));
                self.put(" = ");
                self.definition(value);
            }
            op => {
                let is_call = m.ty(value) == Type::Void || matches!(op, Op::Call(_));
                self.put(if is_call { "" } else { "_ = " });
                self.definition(value);
            }
        }
        self.put(";");
    }

    fn store(&mut self, store: Value) {
        let m = self.m;
        let [place, value] = self.m.first_args(store);
        if self.schedule.declares(store) {
            self.put("var ");
            self.declare(Namespace::Function, place, "temp");
        } else {
            self.place(place);
        }
        let ty = m.ty(value);
        let [left, right] = m.first_args(value);
        match self.schedule.inline_op(value) {
            Some(Op::Binary(op)) if ty.kind() != Some(Kind::Bool) && self.schedule.reads(left, place) => match op {
                Binary::Add | Binary::Subtract if ty.is_integer() && m.op(right) == Op::Constant(1) => {
                    self.put(if op == Binary::Add { "++" } else { "--" });
                }
                _ => {
                    self.out.extend([" ", operator(op, ty), "= "]);
                    self.expression(right);
                }
            },
            _ => {
                self.put(" = ");
                self.expression(value);
            }
        }
    }

    fn branch(&mut self, mut branch: Value) {
        let m = self.m;
        while let Op::If(then, otherwise) = m.op(branch) {
            if self.else_ifs > 0 && self.else_ifs + 2 * self.indent > 2 * MAX_NESTING {
                let limit = format_args!("{} links, less 2 for each level of nesting", 2 * MAX_NESTING);
                return self.exceed(branch, format_args!("a chain of `else if` has more than {limit}"), UNNEST);
            }
            self.traced(m[branch].origin, |w| {
                w.put("if ");
                w.expression(m.arg(branch, 0));
                w.put(" ");
            });
            self.braced(&m.blocks[then]);
            if self.schedule.written(otherwise).next().is_none() {
                return;
            }
            self.put(" else ");
            match self.schedule.only_statement(otherwise).filter(|&only| matches!(m.op(only), Op::If(..))) {
                Some(next) => (branch, self.else_ifs) = (next, self.else_ifs + 1),
                None => return self.braced(&m.blocks[otherwise]),
            }
        }
    }

    fn switch(&mut self, selector: Value, cases: &[Case]) {
        self.put("switch ");
        self.expression(selector);
        self.end_line(" {");
        self.indent += 1;
        for case in cases {
            self.start_line();
            self.put(if case.selectors.is_empty() { "" } else { "case " });
            let labels = case.selectors.iter().map(Some).chain(case.is_default.then_some(None));
            self.separated(labels, |w, label| match label {
                Some(&selector) => w.literal(selector),
                None => w.put("default"),
            });
            self.put(": ");
            self.braced(&self.m.blocks[case.body]);
            self.out.end_line();
        }
        self.indent -= 1;
        self.start_line();
        self.put("}");
    }

    fn repeat(&mut self, repeat: Value, counter: Option<Value>) {
        let m = self.m;
        let Op::Loop(body, continuing) = m.op(repeat) else { return };
        if let Some(Header { exit, step, rest }) = self.schedule.header(repeat) {
            if let Some(step) = step {
                self.put("for (");
                counter.into_iter().for_each(|counter| self.traced(m[counter].origin, |w| w.store(counter)));
                self.put("; ");
                self.traced(m[exit].origin, |w| w.opposite(exit));
                self.put("; ");
                self.traced(m[step].origin, |w| w.store(step));
                self.put(")");
            } else {
                self.put("while ");
                self.traced(m[exit].origin, |w| w.opposite(exit));
            }
            self.put(" ");
            return self.braced(&m.blocks[body][rest..]);
        }
        self.end_line("loop {");
        self.statements(&m.blocks[body]);
        if self.schedule.written(continuing).next().is_some() {
            self.indent += 1;
            self.start_line();
            self.put("continuing ");
            self.braced(&m.blocks[continuing]);
            self.out.end_line();
            self.indent -= 1;
        }
        self.start_line();
        self.put("}");
    }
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
