//! Lists of statements, chains of branches, and assignments.

use spirea_ir::{Binary, Kind, Op, Value};

use super::{Language, Writer};
use crate::print::operators::operator;

const UNNEST: &str = "move the inner part to a function of its own";

impl<L: Language> Writer<'_, L> {
    pub fn braced(&mut self, contents: &[Value]) {
        self.end_line("{");
        self.statements(contents);
        self.start_line();
        self.put("}");
    }

    /// Writes those of `contents` that are statements, one level further in.
    pub fn statements(&mut self, contents: &[Value]) {
        if self.indent + self.else_ifs / 2 > L::MAX_NESTING {
            let limit = format_args!("more than {} deep, where an `else if` counts half", L::MAX_NESTING);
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
            let statement = counted.unwrap_or(value);
            if self.indent == 1 && self.declared_locals < self.schedule.locals.len() {
                self.early_declarations(statement);
            }
            self.start_line();
            self.traced(self.m[statement].origin, |w| L::statement(w, statement, counted.map(|_| value)));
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
                self.start_line();
                self.traced(self.m[local].origin, |w| L::early_declaration(w, local));
                self.out.end_line();
            }
        }
    }

    /// Writes an `If` with its chain of `else if`. `head` writes what comes before the block of each.
    pub fn branches(&mut self, first: Value, head: impl Fn(&mut Self, Value)) {
        let (m, outer) = (self.m, self.else_ifs);
        let mut branch = first;
        while let Op::If(then, otherwise) = m.op(branch) {
            if self.else_ifs > 0 && self.else_ifs + 2 * self.indent > 2 * L::MAX_NESTING {
                let limit = format_args!("{} links, less 2 for each level of nesting", 2 * L::MAX_NESTING);
                self.exceed(branch, format_args!("a chain of `else if` has more than {limit}"), UNNEST);
                break;
            }
            self.traced(m[branch].origin, |w| head(w, branch));
            self.braced(&m.blocks[then]);
            if self.schedule.written(otherwise).next().is_none() {
                break;
            }
            self.put(" else ");
            let Some(next) = self.schedule.only_statement(otherwise).filter(|&only| matches!(m.op(only), Op::If(..)))
            else {
                self.braced(&m.blocks[otherwise]);
                break;
            };
            branch = next;
            self.else_ifs += 1;
        }
        self.else_ifs = outer;
    }

    /// Writes what follows the place in `store`. `may_compound` says whether its operator can go before the `=`.
    pub fn assigned(&mut self, store: Value, may_compound: impl Fn(&Self, Value) -> bool) {
        let m = self.m;
        let [place, value] = m.first_args(store);
        let ty = m.ty(value);
        let [left, right] = m.first_args(value);
        match self.schedule.inline_op(value) {
            Some(Op::Binary(op))
                if ty.kind() != Some(Kind::Bool) && self.schedule.reads(left, place) && may_compound(self, value) =>
            {
                if matches!(op, Binary::Add | Binary::Subtract) && ty.is_integer() && m.op(right) == Op::Constant(1) {
                    return self.put(if op == Binary::Add { "++" } else { "--" });
                }
                self.out.extend([" ", operator(op, ty), "= "]);
                self.expression(right);
            }
            _ => {
                self.put(" = ");
                self.expression(value);
            }
        }
    }
}
