//! Prints a module that the passes have left with nothing but WGSL in it.

mod attributes;
mod declarations;
mod expressions;
mod literals;
mod reserved;
mod statements;
mod types;

use spirea_back::print::names::NameRules;
use spirea_back::print::operators::Looseness;
use spirea_back::print::text::Boundary;
use spirea_back::print::writer::{self, Identifiers, Language};
use spirea_ir::{Has, Module, Op, Result, StructId, Value};
use spirea_wgsl_spec::Enable;

use crate::context::Context;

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
    pub identifiers: Identifiers,
}

pub(crate) fn write(m: &Module, cx: &Context) -> Result<Written> {
    let mut w = Writer::new(m, &cx.resources, Wgsl { cx, uses_f16: false }, cx.options.source_map);
    declarations::module(&mut w);
    let uses_f16 = w.language.uses_f16;
    let writer::Written { text, trail, identifiers } = w.finish(&directives(m, cx, uses_f16))?;
    Ok(Written { text, trail, uses_f16, identifiers })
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

struct Wgsl<'a> {
    cx: &'a Context,
    uses_f16: bool,
}

type Writer<'a, 'c> = writer::Writer<'a, Wgsl<'c>>;

impl<'c> Language for Wgsl<'c> {
    const NAMES: NameRules = reserved::NAME_RULES;
    /// Dawn stops at 127, counting both a statement and its block.
    const MAX_NESTING: usize = 60;

    fn statement(w: &mut Writer<'_, 'c>, value: Value, counter: Option<Value>) {
        statements::statement(w, value, counter);
    }

    fn early_declaration(w: &mut Writer<'_, 'c>, local: Value) {
        statements::early_declaration(w, local);
    }

    fn operation(w: &mut Writer<'_, 'c>, value: Value) {
        expressions::operation(w, value);
    }

    fn literal(w: &mut Writer<'_, 'c>, value: Value) {
        literals::literal(w, value);
    }

    fn looseness(w: &Writer<'_, 'c>, value: Value) -> Looseness {
        let is_through_pointer =
            matches!(w.m.op(value), Op::Load) && matches!(w.m.op(w.m.arg(value, 0)), Op::Reference);
        if is_through_pointer { Looseness::Unary } else { w.schedule.looseness(value) }
    }

    fn member(w: &mut Writer<'_, 'c>, id: StructId, index: u32) {
        types::declare_struct(w, id, &[]);
        w.member_name(id, index);
    }
}

/// Refuses the module at `value` if there are more of `what` than `limit`.
#[inline]
fn check_count(w: &mut Writer<'_, '_>, value: Value, count: usize, limit: usize, what: &str) {
    if count > limit {
        w.exceed(value, format_args!("WGSL allows only {limit} {what}"), "use an array, or split them up");
    }
}
