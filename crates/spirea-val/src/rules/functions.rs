//! Functions, their parameters, and calls.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::Id;
use spirea_spirv::analysis::{Form, Type};
use spirea_spirv::grammar::{Capability, Op, StorageClass};

use super::Uses;
use super::composite::match_logically;
use crate::rules::prelude::*;

codes! {
    /// A function's result type or parameters are not those of its function type.
    FUNCTION_SIGNATURE = "function-signature";
    /// A call's result type or arguments are not those of the function that it calls.
    CALL_SIGNATURE = "call-signature";
    /// A call passes a pointer that logical addressing does not let it pass.
    ///
    /// The pointer must be a whole variable or a parameter, not an access chain, and point into `Function`, `Private`,
    /// `Workgroup`, `UniformConstant` or `AtomicCounter`. The variable pointers capabilities add `StorageBuffer`, and
    /// allow any pointer into that or into `Workgroup`.
    POINTER_ARGUMENT = "pointer-argument";
    /// A function is both an entry point and the target of a call.
    ENTRY_POINT_CALLED = "entry-point-called";
    /// In Vulkan, an entry point reaches a function that calls itself, directly or through others.
    RECURSION = "recursion";
}

pub(super) const fn rule(op: Op) -> Option<Rule> {
    Some(match op {
        Op::Function => function,
        Op::FunctionCall => call,
        _ => return None,
    })
}

fn function<'v>(inst: &'v Inst<'v>) -> Result {
    let signature = inst.type_operand(1)?.declared_by(&[Op::TypeFunction])?.ty;
    let declared =
        |error: Diagnostic| signature.def().into_iter().fold(error, |error, def| error.related(def, "the type"));
    let result = inst.result_type();
    if result.ty != signature.element() {
        let message = format_args!("the function's type returns {}, not {}", signature.element(), result.ty);
        return Err(declared(error(result, FUNCTION_SIGNATURE, message)));
    }
    let head = inst.cx.range(inst.index()..inst.cx.instruction_count());
    let head = head.take_while(|it| !matches!(it.op(), Op::Label | Op::FunctionEnd));
    let mut wanted = signature.members();
    let count = signature.members().len() as u64;
    for parameter in head.filter(|it| it.op() == Op::FunctionParameter) {
        let id = parameter.result();
        let found = parameter.type_id();
        let message = match wanted.next() {
            Some(wanted) if wanted.id() == found || !inst.cx.ty(found).exists() => continue,
            Some(wanted) => format!("the function's type gives this parameter {wanted}, not {found}"),
            None => format!("the function's type has {}, so {id} is one too many", counted(count, "parameter")),
        };
        return Err(declared(Diagnostic::invalid(FUNCTION_SIGNATURE, message).at(parameter.place_of_type())));
    }
    Ok(())
}

fn call<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let result = inst.result_type();
    let Some(callee) = inst.operand(0).result_of(&[Op::Function])?.source() else { return Ok(()) };
    let name = callee.result();
    let signature = cx.ty(callee.id(1));
    if signature.form() != Form::Function {
        // The callee has an error of its own.
        return Ok(());
    }
    ensure!(result.id() == callee.type_id(), result, CALL_SIGNATURE,
        "{name} returns {}, not {}", callee.type_id(), result.ty;
        .related(callee.place_of_type(), "declared here"));
    let arguments = inst.operands_from(1);
    let parameters = signature.members();
    ensure!(arguments.len() == parameters.len(), inst, CALL_SIGNATURE,
        "{name} takes {}, but this passes {}", counted(parameters.len() as u64, "argument"), arguments.len();
        .related(callee.place_of(1), "its type"));
    for (argument, parameter) in arguments.zip(parameters) {
        let matches =
            argument.ty == parameter || cx.options.before_hlsl_legalization && points_alike(argument.ty, parameter);
        ensure!(matches, argument, CALL_SIGNATURE,
            "{name} takes {parameter} here, but {} is {}", argument.value(), argument.ty;
            .related(callee.place_of(1), "its type"));
        if let Some(class) = parameter.storage_class() {
            check_pointer_argument(argument, class)?;
        }
    }
    Ok(())
}

/// Whether a pointer of type `argument` may stand for one of type `parameter` until HLSL is legalized.
fn points_alike<'v>(argument: Type<'v>, parameter: Type<'v>) -> bool {
    let decorations = &parameter.program().decorations;
    let all_of = |ty: Type<'_>| decorations.with_members(ty.id()).iter().map(|it| (it.member, it.kind, it.value));
    let keeps_decorations = |given: Type<'_>, wanted: Type<'_>| {
        let given: FxHashSet<_> = all_of(given).collect();
        all_of(wanted).all(|decoration| given.contains(&decoration))
    };
    argument.pointee().exists()
        && keeps_decorations(argument, parameter)
        && match_logically(argument.pointee(), parameter.pointee(), keeps_decorations)
}

fn check_pointer_argument(argument: Subject<'_>, class: StorageClass) -> Result {
    use StorageClass::*;
    let cx = argument.inst.cx;
    let id = argument.value();
    if cx.relaxes_pointers() || !cx.has_logical_pointers() {
        return Ok(());
    }
    let may_vary = match class {
        UniformConstant | PhysicalStorageBuffer => true,
        Function | Private | AtomicCounter | TileImageEXT => false,
        Workgroup => cx.has(Capability::VariablePointers),
        StorageBuffer => {
            ensure!(
                cx.has(Capability::VariablePointersStorageBuffer),
                argument,
                POINTER_ARGUMENT,
                "passing a pointer into StorageBuffer needs the capability VariablePointersStorageBuffer"
            );
            true
        }
        _ => {
            let message = format_args!("{id} points into {class}, so it cannot be passed to a function");
            return Err(error(argument, POINTER_ARGUMENT, message).help("pass the value instead"));
        }
    };
    let source = cx.op_of(id);
    ensure!(may_vary || source.is_variable() || source == Op::FunctionParameter, argument, POINTER_ARGUMENT,
        "a pointer argument must be a variable or a parameter, but {id} is from `{source}`";
        .help("copy what it points to into a variable, and pass that"));
    Ok(())
}

pub(super) fn check_entry_points_are_not_called<'v>(cx: &'v Context<'v>, _: &Uses, errors: &mut Errors<'v>) {
    let functions = &cx.functions;
    if !functions.has_calls() {
        return;
    }
    let mut roots: SmallVec<[_; 4]> = cx.entry_points.iter().map(|entry| (entry.function, entry.instruction)).collect();
    roots.sort_unstable();
    for call in functions.all().iter().flat_map(|function| functions.calls(function)) {
        let callee = functions.all()[call.callee].id;
        if let Ok(found) = roots.binary_search_by_key(&callee, |root| root.0) {
            let message = format_args!("{callee} is an entry point, so nothing may call it");
            let error = error(cx.inst(call.instruction).place_of(0), ENTRY_POINT_CALLED, message)
                .related(cx.inst(roots[found].1), "the entry point");
            return errors.push(error.help("move its body into another function, and call that from both"));
        }
    }
}

pub(super) fn check_recursion<'v>(cx: &'v Context<'v>, _: &Uses, errors: &mut Errors<'v>) {
    if !cx.is_vulkan() {
        return;
    }
    let functions = &cx.functions;
    let Some(call) = functions.recursive_call() else { return };
    let site = cx.at(call.instruction);
    let callee = &functions.all()[call.callee];
    let Some((caller, entry)) = site.function.zip(site.entry_points().next()) else { return };
    let cycle: Vec<_> = functions.call_chain(callee.id, caller.id).iter().map(Id::to_string).collect();
    let message =
        format_args!("Vulkan has no recursion, but {0} calls itself: {1} -> {0}", callee.id, cycle.join(" -> "));
    let error = error(site.place_of(0), RECURSION, message).vuid("StandaloneSpirv-None-04634");
    errors.push(site.reached_from(entry, error));
}
