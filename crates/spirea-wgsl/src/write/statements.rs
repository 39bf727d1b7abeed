//! Statements.

use super::*;

/// Dawn stops at 127, counting both a statement and its block.
const MAX_NESTING: usize = 60;
const UNNEST: &str = "move the inner part to a function of its own";

/// A loop that can be written with its test, and its step, in a header.
struct Header {
    /// The condition that ends it.
    exit: Value,
    step: Option<Value>,
    /// Where the rest of its body starts.
    rest: usize,
}

impl Writer<'_> {
    pub(super) fn braced(&mut self, contents: &[Value]) {
        self.put("{\n");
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
            if self.schedule.is_inline(value) || self.changes_nothing(value) {
                continue;
            }
            let counted = contents.get(index).copied().filter(|&next| self.counts(value, next));
            index += usize::from(counted.is_some());
            if self.indent == 1 && self.declared_locals < self.schedule.locals.len() {
                self.early_declarations(counted.unwrap_or(value));
            }
            self.start_line();
            match counted {
                Some(repeat) => self.repeat(repeat, Some(value)),
                None => self.statement(value),
            }
            self.put("\n");
        }
        self.indent -= 1;
    }

    /// The position of the last instruction inside `value`, or its own.
    fn end_of(&self, value: Value) -> u32 {
        let last = self.m.children(value).iter().rev().find_map(|&child| self.m.blocks[child].last().copied());
        last.map_or(self.schedule.scopes.position(value), |last| self.end_of(last))
    }

    /// Declares the variables that are first mentioned by the end of `statement`, and that no store declares.
    fn early_declarations(&mut self, statement: Value) {
        let end = self.end_of(statement);
        while let Some(&local) =
            self.schedule.locals.get(self.declared_locals).filter(|&&it| self.schedule.mentions(it)[0] <= end)
        {
            self.declared_locals += 1;
            if self.schedule.declaration(local).is_none() {
                self.put("    var ");
                self.declare(Namespace::Function, local, "temp");
                self.typed(self.m.ty(local));
                self.put(";\n");
            }
        }
    }

    fn statement(&mut self, value: Value) {
        let (m, first) = (self.m, self.m.arg(value, 0));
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
                self.put("_ = 1u / u32(");
                self.expression(first);
                return self.put("); // Fails the pipeline if an array has no room for its length.");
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

    /// Whether `value` is written as a read of `place`.
    fn reads(&self, value: Value, place: Value) -> bool {
        let (m, source) = (self.m, self.m.arg(value, 0));
        let is_same =
            |a: Value, b: Value| a == b || m.constant_index(a).is_some_and(|it| Some(it) == m.constant_index(b));
        matches!(self.inline_op(value), Some(Op::Load))
            && m.root(source) == m.root(place)
            && m.arg_count(source) == m.arg_count(place)
            && m.path(source).zip(m.path(place)).all(|(a, b)| is_same(a, b))
    }

    /// A phi that keeps its value stores it back.
    #[inline(always)]
    fn changes_nothing(&self, value: Value) -> bool {
        let m = self.m;
        matches!(m.op(value), Op::Store)
            && matches!(m.op(m.arg(value, 0)), Op::Local)
            && self.reads(m.arg(value, 1), m.arg(value, 0))
    }

    fn declares(&self, store: Value) -> bool {
        let place = self.m.arg(store, 0);
        matches!(self.m.op(store), Op::Store)
            && matches!(self.m.op(place), Op::Local)
            && self.schedule.declaration(place) == Some(store)
    }

    fn store(&mut self, store: Value) {
        let (m, [place, value]) = (self.m, self.m.first_args(store));
        if self.declares(store) {
            self.put("var ");
            self.declare(Namespace::Function, place, "temp");
        } else {
            self.place(place);
        }
        let (ty, [left, right]) = (m.ty(value), m.first_args(value));
        match self.inline_op(value) {
            Some(Op::Binary(op)) if ty.kind() != Some(Kind::Bool) && self.reads(left, place) => match op {
                Binary::Add | Binary::Subtract if ty.is_integer() && m.op(right) == Op::Constant(1) => {
                    self.put(if op == Binary::Add { "++" } else { "--" });
                }
                _ => {
                    self.out.extend([" ", expressions::operator(op, ty), "= "]);
                    self.expression(right);
                }
            },
            _ => {
                self.put(" = ");
                self.expression(value);
            }
        }
    }

    /// The instructions of `block` that are statements of their own, with their indices.
    fn written(&self, block: Block) -> impl Iterator<Item = (usize, Value)> {
        let all = self.m.blocks[block].iter().copied().enumerate();
        all.filter(|&(_, value)| !self.schedule.is_inline(value) && !self.changes_nothing(value))
    }

    fn only_statement(&self, block: Block) -> Option<Value> {
        let mut written = self.written(block);
        written.next().filter(|_| written.next().is_none()).map(|it| it.1)
    }

    fn branch(&mut self, mut branch: Value) {
        let m = self.m;
        while let Op::If(then, otherwise) = m.op(branch) {
            if self.else_ifs > 0 && self.else_ifs + 2 * self.indent > 2 * MAX_NESTING {
                let limit = format_args!("{} links, less 2 for each level of nesting", 2 * MAX_NESTING);
                return self.exceed(branch, format_args!("a chain of `else if` has more than {limit}"), UNNEST);
            }
            self.put("if ");
            self.expression(m.arg(branch, 0));
            self.put(" ");
            self.braced(&m.blocks[then]);
            if self.written(otherwise).next().is_none() {
                return;
            }
            self.put(" else ");
            match self.only_statement(otherwise).filter(|&only| matches!(m.op(only), Op::If(..))) {
                Some(next) => (branch, self.else_ifs) = (next, self.else_ifs + 1),
                None => return self.braced(&m.blocks[otherwise]),
            }
        }
    }

    fn switch(&mut self, selector: Value, cases: &[Case]) {
        self.put("switch ");
        self.expression(selector);
        self.put(" {\n");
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
            self.put("\n");
        }
        self.indent -= 1;
        self.start_line();
        self.put("}");
    }

    fn header(&self, repeat: Value) -> Option<Header> {
        let m = self.m;
        let Op::Loop(body, continuing) = m.op(repeat) else { return None };
        let (index, test) = self.written(body).next()?;
        let Op::If(then, otherwise) = m.op(test) else { return None };
        let only_leaves = self.only_statement(then).is_some_and(|it| m.op(it) == Op::Break(repeat));
        let step = self.only_statement(continuing);
        let has_plain_step = step.map_or(self.written(continuing).next().is_none(), |step| {
            matches!(m.op(step), Op::Store) && !self.declares(step) && self.needs_nothing_after(step, repeat)
        });
        let header = Header { exit: m.arg(test, 0), step, rest: index + 1 };
        (only_leaves && self.written(otherwise).next().is_none() && has_plain_step).then_some(header)
    }

    /// Whether `value` names only what is declared before `limit`.
    fn needs_nothing_after(&self, value: Value, limit: Value) -> bool {
        let (position, mut holds) = (|it| self.schedule.scopes.position(it), true);
        self.m.inputs(value, &mut |input| {
            let declared =
                if matches!(self.m.op(input), Op::Local) { self.schedule.declaration(input) } else { Some(input) };
            holds &= match self.schedule.is_inline(input) {
                true => self.needs_nothing_after(input, limit),
                false => declared.is_none_or(|it| position(it) < position(limit)),
            };
        });
        holds
    }

    /// Whether `store` declares a variable that only the `for` loop after it uses.
    fn counts(&self, store: Value, repeat: Value) -> bool {
        matches!(self.m.op(repeat), Op::Loop(..))
            && self.declares(store)
            && self.schedule.mentions(self.m.arg(store, 0))[1] <= self.end_of(repeat)
            && self.header(repeat).is_some_and(|header| header.step.is_some())
    }

    fn repeat(&mut self, repeat: Value, counter: Option<Value>) {
        let m = self.m;
        let Op::Loop(body, continuing) = m.op(repeat) else { return };
        if let Some(Header { exit, step, rest }) = self.header(repeat) {
            if let Some(step) = step {
                self.put("for (");
                counter.into_iter().for_each(|counter| self.store(counter));
                self.put("; ");
                self.opposite(exit);
                self.put("; ");
                self.store(step);
                self.put(")");
            } else {
                self.put("while ");
                self.opposite(exit);
            }
            self.put(" ");
            return self.braced(&m.blocks[body][rest..]);
        }
        self.put("loop {\n");
        self.statements(&m.blocks[body]);
        if self.written(continuing).next().is_some() {
            self.indent += 1;
            self.start_line();
            self.put("continuing ");
            self.braced(&m.blocks[continuing]);
            self.put("\n");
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
