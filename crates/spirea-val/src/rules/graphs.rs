//! The graphs of SPV_ARM_graph. How a graph is put together is checked with the module's layout.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::{Capability, ExtSet, GraphDebugOp, Op, StorageClass};
use spirea_spirv::{Id, Inst as Raw};

use super::Uses;
use super::entry_points::{first_repeat, unique_names};
use super::extended::DEBUG_INFO;
use crate::rules::prelude::*;

codes! {
    /// A graph type has no output, or an input or output that is neither a tensor nor an array of tensors.
    GRAPH_TYPE = "graph-type";
    /// A module with graphs has no graph entry point, or one whose variables do not match its graph.
    ///
    /// `OpGraphEntryPointARM` lists a `UniformConstant` variable for each input of the graph and then for each output,
    /// of the type that the graph type gives it.
    GRAPH_ENTRY_POINT = "graph-entry-point";
    /// A graph reads an input or sets an output that its type does not have, or does so twice.
    ///
    /// An array of tensors is read or set either whole or by element, each element once.
    GRAPH_INDEX = "graph-index";
    /// Two `OpGraphConstantARM` instructions have the same constant id.
    GRAPH_CONSTANT_ID = "graph-constant-id";
}

pub(super) const fn rule(op: Op) -> Option<Rule> {
    Some(match op {
        Op::TypeGraphARM => graph_type,
        Op::GraphConstantARM => |inst| inst.result_type().declared_by(&[Op::TypeTensorARM]).done(),
        Op::GraphARM => |inst| inst.result_type().declared_by(&[Op::TypeGraphARM]).done(),
        Op::GraphEntryPointARM => entry_point,
        Op::GraphInputARM => |inst| indices(inst, 0, "StandaloneSpirv-OpGraphInputARM-09931"),
        Op::GraphSetOutputARM => |inst| indices(inst, 1, "StandaloneSpirv-OpGraphSetOutputARM-09932"),
        _ => return None,
    })
}

fn graph_type<'v>(inst: &'v Inst<'v>) -> Result {
    let inputs = inst.word(0) as usize;
    let all = inst.words_from(1).len();
    ensure!(
        inputs < all,
        inst.place_of(0),
        GRAPH_TYPE,
        "a graph type needs its {inputs} inputs and at least one output, but this one lists {all} types"
    );
    (1..=all).try_for_each(|position| {
        let ty = inst.type_operand(position)?;
        let tensor = without_outer_array(ty.ty);
        ty.must(tensor.form() == Form::Tensor, "be a tensor or an array of tensors").code(GRAPH_TYPE).done()
    })
}

/// The types of the inputs and of the outputs of the graph `id`.
fn ports<'v>(cx: &'v Context<'v>, id: Id) -> Option<(&'v [u32], &'v [u32])> {
    let ty = cx.type_of(id).def().filter(|ty| ty.op() == Op::TypeGraphARM)?;
    ty.words_from(1).split_at_checked(ty.word(0) as usize)
}

fn entry_point<'v>(inst: &'v Inst<'v>) -> Result {
    let graph = inst.operand(0).result_of(&[Op::GraphARM])?.value();
    let Some((inputs, outputs)) = ports(inst.cx, graph) else { return Ok(()) };
    let variables = inst.operands_from(inst.after_string(1));
    let wanted = inputs.len() + outputs.len();
    let found = variables.len();
    ensure!(
        wanted == found,
        inst,
        GRAPH_ENTRY_POINT,
        "the inputs and outputs of {graph} need {wanted} variables, but its entry point lists {found}"
    );
    variables
        .zip(inputs.iter().chain(outputs))
        .try_for_each(|(variable, &ty)| {
            let tensor = variable.result_of(&[Op::Variable])?.pointer_in(&[StorageClass::UniformConstant])?.pointee();
            tensor.must(tensor.id() == Id(ty), format_args!("be {}, as in the graph's type", Id(ty))).done()
        })
        .code(GRAPH_ENTRY_POINT)
}

fn indices<'v>(inst: &'v Inst<'v>, first: usize, vuid: &str) -> Result {
    inst.operands_from(first).try_for_each(|index| {
        index.is(I32)?;
        if inst.cx.is_vulkan() { index.constant().vuid(vuid).done() } else { Ok(()) }
    })
}

pub(super) fn check_module<'v>(cx: &'v Context<'v>, _: &Uses, errors: &mut Errors<'v>) {
    if !cx.has(Capability::GraphARM) {
        return;
    }
    let all = |op| cx.instructions().filter(move |inst| inst.op() == op);
    if all(Op::GraphEntryPointARM).next().is_none() {
        let message = "the module has the capability GraphARM, but no `OpGraphEntryPointARM`";
        errors.push(Diagnostic::invalid(GRAPH_ENTRY_POINT, message));
    }
    errors.check(unique_names(cx, all(Op::GraphEntryPointARM).map(|inst| (0, inst.index())), 1));
    if let Some(pair) = first_repeat(all(Op::GraphConstantARM).map(|inst| (inst.word(0), inst.index()))) {
        let [first, second] = pair.map(|index| cx.inst(index));
        let message = format_args!("two graph constants have the id {}", first.word(0));
        errors.push(error(second.place_of(0), GRAPH_CONSTANT_ID, message).related(first.place_of(0), "the other"));
    }

    let mut owners = FxHashMap::default();
    for (start, end) in all(Op::GraphARM).zip(all(Op::GraphEndARM)) {
        let Some((inputs, outputs)) = ports(cx, start.result()).filter(|_| !errors.is_broken(start.result())) else {
            continue;
        };
        let mut inputs = Ports::new("input", inputs);
        let mut outputs = Ports::new("output", outputs);
        for inst in cx.range(start.index()..end.index()).map(|raw| Inst::new(cx, raw, None)) {
            owners.insert(inst.result(), start.result());
            errors.check(match inst.op() {
                Op::GraphInputARM => inputs.connect(inst.result_type(), 0),
                Op::GraphSetOutputARM => outputs.connect(inst.operand(0), 1),
                _ => Ok(()),
            });
        }
    }
    let operation = Some((ExtSet::GraphDebug, GraphDebugOp::DebugOperation.word()));
    for inst in cx.instructions().filter(|inst| inst.extended() == operation) {
        errors.check(debug_operation(inst, &owners));
    }
}

/// The inputs or the outputs of one graph.
struct Ports<'v> {
    noun: &'static str,
    types: &'v [u32],
    /// Each port and element that is in use. No element stands for the whole port.
    used: FxHashSet<(u64, Option<u64>)>,
    used_in_part: FxHashSet<u64>,
}

impl<'v> Ports<'v> {
    fn new(noun: &'static str, types: &'v [u32]) -> Self {
        Self { noun, types, used: FxHashSet::default(), used_in_part: FxHashSet::default() }
    }

    /// Ties `value` to the port whose index is at `position` of its instruction, or to the element named after that.
    fn connect(&mut self, value: Subject<'_>, position: usize) -> Result {
        let inst = value.inst;
        let cx = value.inst.cx;
        let noun = self.noun;
        let (place, element_place) = (inst.place_of(position), inst.place_of(position + 1));
        let Some(index) = cx.constant_u64(inst.id(position)) else { return Ok(()) };
        let Some(mut ty) = self.types.get(index as usize).map(|&id| cx.ty(Id(id))) else {
            let message = format_args!("the graph has no {noun} {index}: its type lists {}", self.types.len());
            return Err(error(place, GRAPH_INDEX, message));
        };
        let has_element = inst.has(position + 1);
        let element = cx.constant_u64(inst.id(position + 1));
        if has_element {
            ensure!(ty.is_array(), element_place, GRAPH_INDEX, "{noun} {index} is not an array, so it has no elements");
            if let (Some(element), Some(length)) = (element, ty.length()) {
                let last = length.saturating_sub(1);
                ensure!(
                    element < length,
                    element_place,
                    GRAPH_INDEX,
                    "{noun} {index} has elements 0 to {last}, not {element}"
                );
            }
            ty = ty.element();
        }
        value.must(value.ty == ty, format_args!("be {ty}, as the graph's type gives for {noun} {index}"))?;

        let is_new = match (has_element, element) {
            (false, _) => !self.used_in_part.contains(&index) && self.used.insert((index, None)),
            (true, None) => true,
            (true, Some(_)) => {
                self.used_in_part.insert(index);
                !self.used.contains(&(index, None)) && self.used.insert((index, element))
            }
        };
        ensure!(is_new, place, GRAPH_INDEX, "an earlier `{}` already covers this part of {noun} {index}", inst.op());
        Ok(())
    }
}

/// What a `DebugOperation` lists is in the graph that it describes. `owners` has the graph of each result.
fn debug_operation(inst: Raw<'_>, owners: &FxHashMap<Id, Id>) -> Result {
    let Some(graph) = inst.module().def(inst.id(2)).map(|debug_graph| debug_graph.id(2)) else { return Ok(()) };
    ensure!(inst.has(4), inst, DEBUG_INFO, "`DebugOperation` must list at least one instruction");
    for (position, id) in inst.id_operands().skip(3) {
        ensure!(
            owners.get(&id) == Some(&graph),
            inst.place_of(position),
            DEBUG_INFO,
            "{id} is not in {graph}, the graph that this operation belongs to"
        );
    }
    Ok(())
}
