//! Puts the bodies of functions in the place of their calls.

use rustc_hash::FxHashMap;
use spirea_spirv::Id;
use spirea_spirv::grammar::{FunctionControl, Op, ShaderDebugOp, StorageClass};

use super::returns::{self, is_return};
use crate::analysis::{Calls, Cfg};
use crate::edit::{Copier, reorder};
use crate::form::{Block, Function, Inst, List, Marks, Module, Operand, Place};
use crate::limits::{Budget, Limits};

/// Inlining nests no construct deeper than this. Validators and other languages have limits of their own.
const DEEPEST_NESTING: u32 = 48;

/// A function whose calls are to be inlined.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Callee {
    /// Its size, which for one that is copied is the number of its positions.
    size: usize,
    /// It has one caller, which can take its body.
    is_moved: bool,
    depth: u32,
    /// Some path through it ends otherwise than by returning, which a continue construct does not allow.
    may_stop: bool,
}

/// Decides whether to inline a function that is already optimised, and readies it.
pub(crate) fn choose(
    module: &mut Module,
    function: &mut Function,
    cfg: &mut Cfg,
    copies: usize,
    limits: &Limits,
    budget: &mut Budget,
) -> Option<Callee> {
    let control: FunctionControl = module[function.id].get(0)?;
    let is_special = |&id: &Id| module[id].marks.intersects(Marks::SPECIAL | Marks::VOLATILE | Marks::COHERENT);
    let is_barred = control.intersects(FunctionControl::DontInline | FunctionControl::OptNoneEXT)
        || function.parameters.iter().chain([&function.id]).any(is_special)
        || module.has_older_debug_info();
    let allowed = if control.contains(FunctionControl::Inline) { Limits::GROWTH_ON_REQUEST } else { limits.inlining };
    if is_barred
        || (copies > 1 && growth(module, function) * (copies - 1) > allowed)
        || !returns::unify(module, function, cfg, budget)
    {
        return None;
    }
    let stops =
        |block: &Block| !is_return(&module[block.terminator]) && module[block.terminator].targets().next().is_none();
    let never_returns = !function.blocks.iter().any(|block| is_return(&module[block.terminator]));
    Some(Callee {
        depth: (0..cfg.block_count()).map(|block| cfg.depth(block)).max()?,
        may_stop: never_returns || function.blocks.iter().any(stops),
        size: if copies == 1 { function.size() } else { function.number(module) },
        is_moved: copies == 1,
    })
}

/// How many instructions one copy adds, less those of the call.
fn growth(module: &Module, function: &Function) -> usize {
    let notes = function.code().filter(|&id| module.is_debug_note(&module[id])).count();
    // An argument that goes through memory takes about two instructions.
    let pointers = function.parameters.iter().filter(|&&id| module.storage_class(id).is_some()).count();
    (function.size() - notes - function.parameters.len() - 3).saturating_sub(1 + 2 * pointers)
}

/// `callees` has an item for each function of the module.
pub(crate) fn run(
    module: &mut Module,
    function: &mut Function,
    cfg: &mut Cfg,
    calls: &Calls,
    callees: &[Option<Callee>],
    budget: &mut Budget,
) -> bool {
    let callee_of = |module: &Module, call: Id| {
        let index = (module[call].op == Op::FunctionCall).then(|| calls.index(module[call].id(0)))??;
        Some((index, callees[index]?))
    };
    if function.code().all(|id| callee_of(module, id).is_none()) {
        return false;
    }
    let mut is_in_order = cfg.is_structured();
    let originals = std::mem::take(&mut function.blocks);
    let phis: Vec<Id> = originals.iter().flat_map(|block| &block.phis).copied().collect();
    function.blocks.reserve(2 * originals.len());
    let mut last_labels = Vec::with_capacity(originals.len());
    for (index, mut block) in originals.into_iter().enumerate() {
        let first_call = block.body.iter().position(|&id| module[id].op == Op::FunctionCall);
        let rest: List = block.body.drain(first_call.unwrap_or(block.body.len())..).collect();
        for id in rest {
            let is_inlined = |&(callee, facts): &(usize, Callee)| {
                let callee = &module.functions[callee];
                let types_agree =
                    module[id].ids_from(1).zip(&callee.parameters).all(|(a, &b)| module[a].ty == module[b].ty);
                let is_straight = callee.blocks.len() == 1 && !facts.may_stop;
                types_agree && (is_straight || has_room(cfg, index, facts)) && budget.spend(facts.size)
            };
            match callee_of(module, id).filter(is_inlined) {
                Some((callee, facts)) => module.edit(callee, |module, callee| {
                    is_in_order &= !facts.may_stop;
                    Inliner { module, function, block: &mut block }.inline(id, callee, facts);
                }),
                None => block.body.push(id),
            }
        }
        last_labels.push(block.label);
        function.blocks.push(block);
    }
    for phi in phis {
        for operand in (1..module[phi].operands.len()).step_by(2) {
            module[phi].operands[operand] = last_labels[module.position(module[phi].id(operand))].into();
        }
    }
    function.tidy(module);
    // The last block of a callee is the one that returns, so the order holds unless some path ends elsewhere.
    *cfg = if is_in_order { Cfg::new(module, function) } else { reorder(module, function) };
    true
}

/// Whether `block` can be split around the blocks of a callee.
fn has_room(cfg: &Cfg, block: usize, callee: Callee) -> bool {
    // The branch of a loop's header moves to a block without a merge instruction, where it may only leave.
    let branch_can_move = cfg.construct(block).filter(|it| it.is_loop()).is_none_or(|it| {
        let is_exit = |target: usize| target == it.merge || Some(target) == it.continue_target;
        cfg.successors(block).filter(|&target| !is_exit(target)).count() <= 1
    });
    branch_can_move
        && cfg.depth(block) + callee.depth < DEEPEST_NESTING
        && !(callee.may_stop && cfg.is_in_continue(block))
}

fn copy_body(module: &mut Module, call: Id, callee: &Function, positions: usize) -> Function {
    let mut copier = Copier::new(positions);
    for (operand, &parameter) in (1..).zip(&callee.parameters) {
        let argument = module.resolve(module[call].id(operand));
        copier.set(module, parameter, argument);
        if module[parameter].marks.contains(Marks::NON_UNIFORM) {
            module.mark_non_uniform(argument);
        }
    }
    let variables = callee.variables.iter().map(|&variable| copier.inst(module, variable)).collect();
    Function { variables, blocks: copier.blocks(module, &callee.blocks), ..Function::default() }
}

/// Leaves the callee valid and empty, to be removed with the other functions that nothing calls.
fn take_body(module: &mut Module, call: Id, callee: &mut Function) -> Function {
    for (operand, parameter) in (1..).zip(&mut callee.parameters) {
        let unused = module.add(module[*parameter].clone());
        module.replace(std::mem::replace(parameter, unused), module[call].id(operand));
    }
    let label = module.add_label();
    let empty = vec![Block::ending(module, label, Inst::bare(Op::Unreachable, Id::NONE))];
    let (variables, blocks) = (std::mem::take(&mut callee.variables), std::mem::replace(&mut callee.blocks, empty));
    Function { variables, blocks, ..Function::default() }
}

struct Inliner<'a> {
    module: &'a mut Module,
    /// Its blocks are those that are finished.
    function: &'a mut Function,
    /// The block that is being filled. It has the merge instruction and the terminator that follow the call.
    block: &'a mut Block,
}

impl Inliner<'_> {
    fn inline(mut self, call: Id, callee: &mut Function, facts: Callee) {
        let body = if facts.is_moved {
            take_body(self.module, call, callee)
        } else {
            copy_body(self.module, call, callee, facts.size)
        };
        body.variables.iter().for_each(|&variable| self.add_variable(variable, call));
        if self.module.has_debug_symbols() {
            self.record_origin(&body, call);
        }
        match self.splice(body.blocks) {
            Some(Id::NONE) => self.module.remove(call),
            Some(value) => self.module.replace(call, value),
            // Nothing after the call can run, so nothing uses its result.
            None => {}
        }
    }

    /// A variable starts with its initializer at each call.
    fn add_variable(&mut self, variable: Id, call: Id) {
        self.function.variables.push(variable);
        if self.module[variable].op == Op::Variable && self.module[variable].operands.len() > 1 {
            let initializer = self.module[variable].operands.remove(1);
            let store = Inst::new(Op::Store, Id::NONE, [Operand::Id(variable), initializer]).beside(&self.module[call]);
            self.block.body.push(self.module.add(store));
        }
    }

    /// Returns what the callee returns, which is [`Id::NONE`] for a bare return.
    fn splice(&mut self, mut blocks: Vec<Block>) -> Option<Id> {
        let exit = blocks.iter().position(|block| is_return(&self.module[block.terminator]));
        let value = exit.map(|exit| self.module[blocks[exit].terminator].id(0));
        if exit == Some(0) {
            self.block.body.append(&mut blocks[0].body);
            return value;
        }
        if self.block.is_loop_header(self.module) {
            self.leave_header();
        }
        let mut rest = match exit {
            Some(exit) => blocks.remove(exit),
            None => Block { label: self.module.add_label(), ..Block::default() },
        };
        rest.merge = self.block.merge;
        rest.terminator = self.block.terminator;
        let mut head = std::mem::replace(self.block, rest);
        let entry = &mut blocks[0];
        self.module.replace(entry.label, head.label);
        head.body.append(&mut entry.body);
        *entry = Block { merge: entry.merge, terminator: entry.terminator, ..head };
        self.function.blocks.append(&mut blocks);
        value
    }

    /// Ends a loop's header, and goes on in a new block.
    fn leave_header(&mut self) {
        let label = self.module.add_label();
        let rest = Block { label, terminator: self.block.terminator, ..Block::default() };
        let mut header = std::mem::replace(self.block, rest);
        header.terminator =
            self.module.add(Inst::new(Op::Branch, Id::NONE, [label]).beside(&self.module[header.terminator]));
        // A loop of one block is its own continue target.
        header.merge.into_iter().for_each(|merge| self.module[merge].substitute(header.label, label));
        self.function.blocks.push(header);
    }

    /// Tells a debugger that the instructions of `body` are inlined at `call`.
    fn record_origin(&mut self, body: &Function, call: Id) {
        let module = &mut *self.module;
        let mut origins = Origins { site: module.place(call), copies: FxHashMap::default() };
        for id in body.insts() {
            let place = module.place(id);
            if module.is_debug_note(&module[id]) && !is_still_true(module, &module[id]) {
                module.remove(id);
            } else if place.scope != Id::NONE {
                let scope = origins.scope(module, id);
                module.set_place(id, Place { scope, ..place });
            }
        }
    }
}

/// Whether a debug note says something in its caller. One about a parameter may now name a resource, or part of a
/// variable.
fn is_still_true(module: &Module, note: &Inst) -> bool {
    let subject = module.resolve(note.id(Module::DEBUG_SUBJECT));
    match module.storage_class(subject) {
        None | Some(StorageClass::PhysicalStorageBuffer) => !module.is_function_definition(note),
        Some(class) => {
            class == StorageClass::Function && matches!(module[subject].op, Op::Variable | Op::FunctionParameter)
        }
    }
}

/// Makes the `DebugScope` and `DebugInlinedAt` instructions for one inlined call.
struct Origins {
    site: Place,
    /// The copy of each, and under [`Id::NONE`] the `DebugInlinedAt` of the call itself.
    copies: FxHashMap<Id, Id>,
}

impl Origins {
    /// The copy of the scope of `id`.
    fn scope(&mut self, module: &mut Module, id: Id) -> Id {
        let scope = module.place(id).scope;
        if self.site.scope == Id::NONE {
            return scope;
        }
        let uncopied: Vec<Id> =
            [scope].into_iter().chain(module.frames(id)).take_while(|it| !self.copies.contains_key(it)).collect();
        for &original in uncopied.iter().rev() {
            let copy = match original {
                Id::NONE => self.call_site(module),
                _ if original == scope => module.add(self.relinked(&module[original], Module::SCOPE_INLINED_AT)),
                _ => module.add_global(self.relinked(&module[original], Module::INLINED_AT_OUTER)),
            };
            self.copies.insert(original, copy);
        }
        self.copies[&scope]
    }

    fn relinked(&self, original: &Inst, link: usize) -> Inst {
        let operands = original.operands[..link].iter().copied().chain([self.copies[&original.id(link)].into()]);
        Inst::new(original.op, original.ty, operands)
    }

    fn call_site(&self, module: &mut Module) -> Id {
        const LINE_START: usize = 3;
        let line = match self.site.debug_line {
            Id::NONE => module.uint(module[self.site.line].word(1)),
            debug_line => module[debug_line].id(LINE_START),
        };
        let scope = &module[self.site.scope];
        let head = [scope.operands[0], ShaderDebugOp::DebugInlinedAt.word().into(), line.into()];
        module.add_global(Inst::new(Op::ExtInst, scope.ty, head.iter().chain(&scope.operands[2..]).copied()))
    }
}
