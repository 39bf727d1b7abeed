//! Removes the functions, variables, constants, types, strings and imports that nothing needs.

use rustc_hash::FxHashSet;
use spirea_spirv::Id;
use spirea_spirv::grammar::{Op, ShaderDebugOp, StorageClass};

use crate::analysis::Calls;
use crate::form::{Function, Inst, Marks, Module, Operand, Place, Section};
use crate::options::Options;

pub(crate) fn remove_functions(module: &mut Module, calls: &Calls) {
    let mut can_run = vec![false; module.functions.len()];
    calls.bottom_up.iter().for_each(|&index| can_run[index] = true);
    let mut can_run = can_run.into_iter();
    module.functions.retain(|_| can_run.next() == Some(true));
}

/// Removes the strings that no instruction names.
pub(crate) fn remove_strings(module: &mut Module) {
    let code = module.functions.iter().flat_map(|function| function.insts().chain(function.leading.iter().copied()));
    let users = Section::ALL.into_iter().flat_map(|section| module[section].iter().copied()).chain(code);
    let used: FxHashSet<Id> = users.flat_map(|id| module[id].ids()).filter(|&id| module[id].op == Op::String).collect();
    let is_kept = |id: &Id| module[*id].op != Op::String || used.contains(id);
    module[Section::Sources] = module[Section::Sources].iter().copied().filter(is_kept).collect();
}

/// Every function is taken to be needed.
pub(crate) fn run(module: &mut Module, options: &Options) {
    let has_symbols = module.has_debug_symbols();
    let unknown = has_symbols.then(|| {
        let zero = module.uint(0);
        module.undefined(module[zero].ty)
    });
    let mut marker = Marker {
        module,
        is_live: vec![false; module.id_count()],
        pending: Vec::with_capacity(module[Section::Globals].len()),
        values: Vec::new(),
    };
    for function in &module.functions {
        function.leading.iter().chain([&function.id]).for_each(|&id| marker.mark(id));
    }
    module.functions.iter().for_each(|function| marker.mark_code(function));
    for &id in Section::ALL.into_iter().flat_map(|section| &module[section]) {
        if marker.is_live[id.0 as usize] || is_root(module, id, options) {
            marker.is_live[id.0 as usize] = true;
            marker.pending.push(id);
        }
    }
    marker.finish();
    // What a debugger is told must not keep a type, and with it a capability.
    let mut untyped = Vec::new();
    for note in std::mem::take(&mut marker.values) {
        let value = module[note].id(Module::DEBUG_SUBJECT);
        let has_type = marker.is_live[module[value].ty.0 as usize];
        marker.mark(unknown.filter(|_| !has_type).unwrap_or(value));
        untyped.extend(unknown.filter(|_| !has_type).map(|unknown| (note, unknown)));
    }
    marker.finish();
    let is_live = marker.is_live;
    untyped.into_iter().for_each(|(note, unknown)| module[note].operands[Module::DEBUG_SUBJECT] = unknown.into());
    let is_live = |id: Id| is_live.get(id.0 as usize).is_none_or(|&it| it);
    if has_symbols {
        module.forget_debug_globals(|variable| !is_live(variable));
    }
    for entry_point in module[Section::EntryPoints].clone() {
        module[entry_point].operands.retain(|operand| !matches!(*operand, Operand::Id(id) if !is_live(id)));
    }
    for section in [Section::Imports, Section::Sources, Section::Globals] {
        let mut list = std::mem::take(&mut module[section]);
        list.retain(|&mut id| {
            let subject = if module[id].op == Op::TypeForwardPointer { module[id].id(0) } else { id };
            if !is_live(subject) {
                module.remove(id);
            }
            !module[id].is_removed()
        });
        module[section] = list;
    }
}

fn is_root(module: &Module, id: Id, options: &Options) -> bool {
    use StorageClass::*;
    let inst = &module[id];
    match inst.op {
        Op::Variable => match inst.get(0) {
            _ if inst.marks.contains(Marks::LINKED) => true,
            Some(Private | Workgroup) => false,
            Some(UniformConstant | Uniform | StorageBuffer | PushConstant | AtomicCounter) => {
                options.preserve_bindings || options.preserve_interface
            }
            Some(Input) => options.preserve_interface || inst.marks.contains(Marks::VOLATILE),
            // Another stage may read an output or a payload.
            _ => true,
        },
        Op::GroupDecorate | Op::GroupMemberDecorate => false,
        Op::String | Op::ExtInstImport | Op::Undef | Op::TypeForwardPointer => false,
        op if op.is_type() => false,
        // The host sees a constant that has a `SpecId`, and the workgroup's size.
        op if op.is_constant() => inst.marks.intersects(Marks::SPECIAL | Marks::LINKED),
        Op::ExtInst => module.debug_op(inst) != Some(ShaderDebugOp::DebugInlinedAt),
        _ => true,
    }
}

struct Marker<'m> {
    module: &'m Module,
    is_live: Vec<bool>,
    pending: Vec<Id>,
    /// The `DebugValue` instructions, whose values are not marked yet.
    values: Vec<Id>,
}

impl Marker<'_> {
    fn mark(&mut self, id: Id) {
        if !std::mem::replace(&mut self.is_live[id.0 as usize], true) {
            self.pending.push(id);
        }
    }

    /// The globals that this finds to be live are not yet pending.
    fn mark_code(&mut self, function: &Function) {
        let (module, is_live) = (self.module, &mut self.is_live[..]);
        let has_symbols = module.has_debug_symbols();
        let mut set_live = |id: Id| is_live[id.0 as usize] = true;
        function.for_each(|id| {
            let inst = &module[id];
            set_live(id);
            set_live(inst.ty);
            if has_symbols && module.debug_op(inst) == Some(ShaderDebugOp::DebugValue) {
                self.values.push(id);
                inst.ids().filter(|&it| it != inst.id(Module::DEBUG_SUBJECT)).for_each(&mut set_live);
            } else {
                inst.ids().for_each(&mut set_live);
            }
        });
        if notes_name_ids(module) {
            function.insts().chain(function.blocks.iter().map(|block| block.label)).for_each(|id| self.mark_notes(id));
        }
    }

    fn mark_notes(&mut self, id: Id) {
        let (module, place) = (self.module, self.module.place(id));
        if place != Place::default() {
            [place.line, place.debug_line, place.scope].into_iter().for_each(|it| self.mark(it));
        }
        if module[id].marks.contains(Marks::NAMES_IDS) {
            module.notes(id).flat_map(|note| module[note].ids_from(1)).for_each(|operand| self.mark(operand));
        }
    }

    fn finish(&mut self) {
        let module = self.module;
        while let Some(id) = self.pending.pop() {
            let inst = &module[id];
            if only_lists_variables(module, inst) {
                inst.ids().filter(|&operand| module[operand].op != Op::Variable).for_each(|operand| self.mark(operand));
            } else {
                inst.ids().for_each(|operand| self.mark(operand));
            }
            self.mark(inst.ty);
            if notes_name_ids(module) {
                self.mark_notes(id);
            }
        }
    }
}

fn notes_name_ids(module: &Module) -> bool {
    module.has_places() || module.traits.marks.contains(Marks::NAMES_IDS)
}

fn only_lists_variables(module: &Module, inst: &Inst) -> bool {
    inst.op == Op::EntryPoint || module.debug_op(inst) == Some(ShaderDebugOp::DebugGlobalVariable)
}
