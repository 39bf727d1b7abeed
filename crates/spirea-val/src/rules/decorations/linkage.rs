//! What a module imports and exports.

use spirea_diagnostic::codes;
use spirea_spirv::Id;
use spirea_spirv::analysis::{EntryPoint, Function, Variable};
use spirea_spirv::grammar::{Decoration, LinkageType, Op};

use crate::rules::Uses;
use crate::rules::prelude::*;

codes! {
    /// A function or a variable disagrees with its `LinkageAttributes`.
    ///
    /// What a module imports, another module defines: an imported function has no body, and an imported variable no
    /// initializer. Every function without a body must be imported. An entry point has no linkage.
    LINKAGE = "linkage";
}

pub(crate) fn check_linkage<'v>(cx: &'v Context<'v>, _: &Uses, errors: &mut Errors<'v>) {
    for function in cx.functions.all() {
        errors.check(check_function(cx, function));
    }
    if cx.decorations.uses(Decoration::LinkageAttributes) {
        for variable in cx.global_variables() {
            errors.check(check_variable(cx, variable));
        }
        for entry in &cx.entry_points {
            errors.check(check_entry_point(cx, entry));
        }
    }
}

/// The instruction that imports `id`.
fn import_of<'v>(cx: &'v Context<'v>, id: Id) -> Option<spirea_spirv::Inst<'v>> {
    let inst = cx.inst(cx.applied(id, Decoration::LinkageAttributes)?.instruction);
    (inst.args().last() == Some(&LinkageType::Import.word())).then_some(inst)
}

fn check_function<'v>(cx: &'v Context<'v>, function: &Function) -> Result {
    let id = function.id;
    let has_body = cx.range(function.range.clone()).any(|inst| inst.op() == Op::Label);
    match import_of(cx, id) {
        Some(import) => ensure!(!has_body, cx.place_of(id, None), LINKAGE,
            "the function {id} is imported, so it cannot have a body"; .related(import, "imported here")),
        None => ensure!(has_body, cx.place_of(id, None), LINKAGE, "the function {id} has no body and is not imported";
            .help("decorate it with `LinkageAttributes \"NAME\" Import`")),
    }
    Ok(())
}

fn check_variable<'v>(cx: &'v Context<'v>, Variable { id, inst, .. }: Variable<'_>) -> Result {
    let initializer = if inst.op() == Op::Variable { 1 } else { 2 };
    if let Some(import) = import_of(cx, id) {
        ensure!(!inst.has(initializer), inst.place_of(initializer), LINKAGE,
            "the variable {id} is imported, so it cannot have an initializer"; .related(import, "imported here"));
    }
    Ok(())
}

#[cold]
fn check_entry_point(cx: &Context<'_>, entry: &EntryPoint) -> Result {
    let Some(linkage) = cx.applied(entry.function, Decoration::LinkageAttributes) else { return Ok(()) };
    let message = format_args!("{} is an entry point, so it cannot be imported or exported", entry.function);
    Err(error(cx.target_place(linkage), LINKAGE, message).related(cx.inst(linkage.instruction), "decorated here"))
}
