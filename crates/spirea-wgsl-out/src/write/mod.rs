//! Prints a module that the passes have left with nothing but WGSL in it.

mod declarations;
mod expressions;
mod literals;
mod reserved;
mod statements;
mod types;

use spirea_back::print::names::{Identifier, Names, Namespace};
use spirea_back::print::schedule::Schedule;
use spirea_back::print::text::{Boundary, Text};
use spirea_diagnostic::Diagnostic;
use spirea_ir::{Arena, FunctionId, Has, Module, Result, StructId, Table, Value, too_complex};

use self::reserved::NAME_RULES;
use crate::context::{Context, Enable};

/// The largest `@id`.
pub(crate) const MAX_OVERRIDE_ID: u32 = 65_535;
/// The most members of a struct, and the most cases of a switch.
pub(crate) const MAX_ITEMS: usize = 16_383;

/// The WGSL, with the names that things have in it.
pub(crate) struct Written {
    pub text: String,
    /// It is empty unless a source map is asked for.
    pub trail: Vec<Boundary>,
    pub uses_f16: bool,
    names: Names,
    values: Arena<Value, Identifier>,
    functions: Table<FunctionId, Identifier>,
}

impl Written {
    /// The name of a global variable, an override or a parameter.
    pub(crate) fn name_of(&self, value: Value) -> &str {
        self.names.get(self.values[value])
    }

    pub(crate) fn name_of_function(&self, function: FunctionId) -> &str {
        self.names.get(self.functions[function])
    }
}

pub(crate) fn write(m: &Module, cx: &Context) -> Result<Written> {
    let mut writer = Writer {
        m,
        cx,
        schedule: Schedule::of(m, &cx.resources),
        out: Text::with_capacity(8 * m.size() + 512),
        prelude: Text::with_capacity(8 * m.size() + 1024),
        names: Names::new(NAME_RULES),
        values: m.value_table(),
        functions: m.functions.small_table(),
        structs: m.types.structs.small_table(),
        members: Vec::with_capacity(m.types.structs.values().iter().map(|it| it.members.len()).sum()),
        indent: 0,
        else_ifs: 0,
        declared_locals: 0,
        uses_f16: false,
        is_traced: cx.options.source_map,
        fault: None,
    };
    writer.module();
    if let Some(fault) = writer.fault {
        return Err(fault);
    }
    let Writer { prelude: mut text, out, uses_f16, names, values, functions, .. } = writer;
    text.prepend(&directives(m, cx, uses_f16));
    text.append(&out);
    let (text, trail) = text.finish();
    Ok(Written { text, trail, uses_f16, names, values, functions })
}

fn directives(m: &Module, cx: &Context, uses_f16: bool) -> String {
    let mut text = String::new();
    let mut enables: Vec<_> = cx.enables.iter().copied().chain(uses_f16.then_some(Enable::F16)).collect();
    enables.sort_unstable();
    enables.into_iter().for_each(|enable| text.extend(["enable ", enable.name(), ";\n"]));
    // Without a branch, or a `&&`, control flow is uniform.
    if !cx.silenced.is_empty() && m.has(Has::BLOCKS) {
        cx.silenced.iter().for_each(|rule| text.extend(["diagnostic(off, ", rule, ");\n"]));
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text
}

struct Writer<'a> {
    m: &'a Module,
    cx: &'a Context,
    schedule: Schedule<'a>,
    out: Text,
    /// The structs and the constants, each added when it is first used.
    prelude: Text,
    names: Names,
    values: Arena<Value, Identifier>,
    functions: Table<FunctionId, Identifier>,
    /// Each declared struct's name, and where its members' names start in `members`.
    structs: Table<StructId, (Identifier, usize)>,
    members: Vec<Identifier>,
    indent: usize,
    /// How many links of `else if` the current statement is behind, in all the chains around it.
    else_ifs: usize,
    /// How many of the schedule's locals the statements so far have mentioned.
    declared_locals: usize,
    uses_f16: bool,
    /// Whether to note where the code comes from.
    is_traced: bool,
    /// The first limit of WGSL that the output passes.
    fault: Option<Diagnostic>,
}

impl Writer<'_> {
    #[inline]
    fn put(&mut self, text: &str) {
        self.out.push(text);
    }

    #[inline]
    fn put_short(&mut self, text: &str) {
        self.out.push_short(text);
    }

    fn number(&mut self, number: impl Into<i64>) {
        self.out.push_integer(number.into());
    }

    #[inline]
    fn identifier(&mut self, identifier: Identifier) {
        self.out.push_identifier(&self.names, identifier);
    }

    /// Names `value`, and writes the name.
    fn declare(&mut self, namespace: Namespace, value: Value, fallback: &str) {
        self.values[value] = self.names.add(namespace, self.m.bytes(self.m[value].name), fallback);
        self.identifier(self.values[value]);
    }

    fn start_line(&mut self) {
        self.out.indent(self.indent);
    }

    /// Has the source map lead from what `write` writes to the instruction `origin`.
    #[inline]
    fn traced(&mut self, origin: u32, write: impl FnOnce(&mut Self)) {
        if self.is_traced {
            self.out.open(origin);
        }
        write(self);
        if self.is_traced {
            self.out.close();
        }
    }

    #[inline]
    fn end_line(&mut self, text: &str) {
        self.put(text);
        self.out.end_line();
    }

    fn separated<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(", ");
            }
            write(self, item);
        }
    }

    /// Writes a declaration in the prelude, after any that it needs itself.
    fn in_prelude(&mut self, write: impl FnOnce(&mut Self)) {
        let aside = self.out.start_aside();
        write(self);
        self.out.end_aside(aside, &mut self.prelude);
    }

    /// Refuses the module at `value` if there are more of `what` than `limit`.
    #[inline]
    fn check_count(&mut self, value: Value, count: usize, limit: usize, what: &str) {
        if count > limit {
            self.exceed(value, format_args!("WGSL allows only {limit} {what}"), "use an array, or split them up");
        }
    }

    #[cold]
    fn exceed(&mut self, value: Value, limit: std::fmt::Arguments<'_>, help: &str) {
        if self.fault.is_none() {
            self.fault = Some(too_complex(self.m, limit).at(self.m[value].origin).help(help));
        }
    }
}
