//! Inputs.

use spirea_ir::analysis::Usage;
use spirea_ir::{
    Edit, FunctionId, Global, GlobalId, Inst, Module, Name, Op, Result, SmallMap, Space, Stage, Value, Values, few,
};

use super::locations::{self, Leaves};
use super::variables::is_entry;
use crate::refusal::UNSUPPORTED_INTERFACE;
use crate::signature::Varying;

/// The value that each function has of each input that is passed to it.
type Passed = SmallMap<(FunctionId, GlobalId), Value>;

/// `read` gives the values of the inputs that the entry point with an index uses, from parameters that it adds.
pub fn pass_inputs(
    m: &mut Module,
    usage: &Usage,
    is_handed_down: impl Fn(&Global) -> bool,
    mut read: impl FnMut(&mut Module, usize, &[GlobalId]) -> Result<Values>,
) -> Result {
    let is_only_in_entries = |m: &Module, id: GlobalId| usage.globals[id].functions.iter().all(|&it| is_entry(m, it));
    let is_passed = |m: &Module, id: GlobalId| is_handed_down(&m.globals[id]) || is_only_in_entries(m, id);
    let mut passed = Passed::default();
    for index in 0..m.entry_points.len() {
        let function = m.entry_points[index].function;
        let mut inputs = usage.globals_of(m, function);
        inputs.retain(|id| m.globals[*id].space == Space::Input);
        m.prepend(m.functions[function].body, |m| {
            let values = read(m, index, &inputs)?;
            for (&id, value) in inputs.iter().zip(values) {
                let place = m.globals[id].place;
                if usage.globals[id].functions[..] == [function] && m.ty(place).scalar().is_some() {
                    // Promotion puts the value in place of each load, which spares most modules the rewrite below.
                    (m[place].op, m[place].name) = (Op::Local, Name::NONE);
                    m.globals[id].space = Space::Private;
                    m.store(place, value);
                } else if is_passed(m, id) {
                    passed.insert((function, id), value);
                } else {
                    m.store(place, value);
                }
            }
            m.check_growth()
        })?;
    }
    let mut handed_down = Vec::new();
    for id in usage.globals.handles() {
        if m.globals[id].space == Space::Input && !is_passed(m, id) {
            m.globals[id].space = Space::Private;
        } else if m.globals[id].space == Space::Input && !is_only_in_entries(m, id) {
            add_parameters(m, usage, id, &mut passed);
            handed_down.push(id);
            m.check_growth()?;
        }
    }
    if passed.is_empty() {
        return Ok(());
    }
    for function in m.live_functions() {
        // Any other input that it reads has become private.
        if handed_down.is_empty() && !is_entry(m, function) {
            continue;
        }
        m.rewrite(m.functions[function].body, |m, value| {
            match m.op(value) {
                Op::Load
                    if let Some(id) =
                        m.global_of(m.arg(value, 0)).filter(|&id| m.globals[id].space == Space::Input) =>
                {
                    return Edit::Replace(m.load_from(passed[(function, id)], m.arg(value, 0)));
                }
                Op::Call(callee) if !handed_down.is_empty() => {
                    let needed = handed_down.iter().filter(|&&id| passed.contains((callee, id)));
                    let arguments: Values = m.args(value).chain(needed.map(|&id| passed[(function, id)])).collect();
                    m.set_args(value, &arguments);
                }
                _ => {}
            }
            Edit::Keep
        });
    }
    Ok(())
}

/// Gives a parameter for `input` to each function that reads it or calls one that does.
#[cold]
fn add_parameters(m: &mut Module, usage: &Usage, input: GlobalId, passed: &mut Passed) {
    let Inst { ty, name, .. } = m[m.globals[input].place];
    let mut readers = usage.globals[input].functions.iter().peekable();
    for function in m.live_functions() {
        // A helper that `read` has added is not in `usage`.
        if m.functions[function].is_helper() {
            continue;
        }
        let passes_on = usage.callees[function].iter().any(|&callee| passed.contains((callee, input)));
        if (readers.next_if_eq(&&function).is_some() || passes_on) && !is_entry(m, function) {
            let param = m.make(Op::Param, ty, &[]);
            m[param].name = name;
            m.functions[function].params.push(param);
            passed.insert((function, input), param);
        }
    }
}

/// Gives the entry point with this index a parameter.
pub fn add_parameter(m: &mut Module, index: usize, varying: &Varying) -> Value {
    let param = m.make(Op::Param, varying.ty, &[]);
    m[param].name = varying.name;
    m.functions[m.entry_points[index].function].params.push(param);
    param
}

/// Gives an entry point a parameter for each location of `inputs`. Returns those, and the value of each leaf in order.
pub fn read_locations(m: &mut Module, index: usize, inputs: &[GlobalId]) -> Result<(Vec<Varying>, Values)> {
    let stage = m.entry_points[index].stage;
    let mut leaves = Leaves::new();
    for &id in inputs {
        if m.globals[id].io.built_in.is_none() {
            locations::flatten(m, id, &mut leaves)?;
        }
    }
    if stage == Stage::Compute && !leaves.is_empty() {
        let error = m.refuse(UNSUPPORTED_INTERFACE, "a compute shader has no inputs at locations");
        return Err(error.help("read the data from a buffer"));
    }
    let mut slots = locations::pack(m, &leaves, stage == Stage::Fragment)?;
    widen_as_declared(m, index, &mut slots, inputs);
    let params: Values = few(slots.iter().map(|slot| add_parameter(m, index, slot)));
    let values = few(leaves.iter().map(|leaf| {
        let param = params[slots.iter().position(|slot| locations::share_slot(slot, leaf)).unwrap_or(0)];
        if m.ty(param) == leaf.ty && leaf.io.component == 0 {
            return param;
        }
        let components = m.slice(param, leaf.io.component.into(), leaf.ty.components());
        m.bitcast(components, leaf.ty)
    }));
    Ok((slots, values))
}

/// The stage before gives a location every component that it declares, so the slot must also have those of the
/// variables that are not `used`.
fn widen_as_declared(m: &mut Module, index: usize, slots: &mut [Varying], used: &[GlobalId]) {
    let mut leaves = Leaves::new();
    for position in 0..m.entry_points[index].inputs.len() {
        let id = m.entry_points[index].inputs[position];
        if used.binary_search(&id).is_err() && m.globals[id].io.built_in.is_none() {
            // What is never read is no reason to refuse a shader.
            _ = locations::flatten(m, id, &mut leaves);
        }
    }
    for leaf in leaves.iter().filter(|leaf| leaf.io.built_in.is_none()) {
        if let Some(slot) = slots.iter_mut().find(|slot| locations::share_slot(slot, leaf)) {
            slot.ty = locations::with_room_for(slot.ty, leaf).unwrap_or(slot.ty);
        }
    }
}
