//! How a function uses its variables.

use smallvec::SmallVec;
use spirea_spirv::Id;
use spirea_spirv::grammar::{Op, StorageClass};

use crate::form::{Function, Inst, Marks, Module};

/// What the stores to the whole of a variable write, its initializer among them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stored {
    #[default]
    Nothing,
    Always(Id),
    Various,
}

/// A variable, or a parameter that points to one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Local {
    pub id: Id,
    /// Something other than a plain load, a plain store or an access chain takes a pointer into it.
    pub escapes: bool,
    pub has_chains: bool,
    /// The first index of some chain is not a constant within bounds.
    pub is_indexed: bool,
    /// That goes for any index but one that picks a component of a vector.
    pub is_indexed_within: bool,
    pub is_written_in_part: bool,
    pub stored: Stored,
    /// How many loads and stores are of the whole.
    pub whole_accesses: usize,
    /// Its `DebugDeclare` instructions.
    pub declarations: SmallVec<[Id; 2]>,
}

/// A plain load or store.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access {
    pub local: u32,
    pub block: u32,
    pub is_store: bool,
    pub is_whole: bool,
}

#[derive(Debug)]
pub(crate) struct Locals {
    pub all: Vec<Local>,
    /// In the function's order.
    pub accesses: Vec<Access>,
    /// By position, each pointer into a local, with the index of that.
    pointers: Vec<(Id, u32)>,
}

impl Locals {
    /// Changes the positions of the function's pointers.
    pub(crate) fn new(module: &mut Module, function: &Function) -> Self {
        let count = function.variables.len();
        let mut locals = Self {
            all: Vec::with_capacity(count),
            accesses: Vec::with_capacity(8 * count),
            pointers: Vec::with_capacity(4 * count),
        };
        for &id in function.variables.iter().chain(&function.parameters) {
            if module.storage_class(id) != Some(StorageClass::Function) {
                continue;
            }
            locals.add_pointer(module, id, locals.all.len());
            let inst = &module[id];
            locals.all.push(Local {
                id,
                escapes: inst.marks.intersects(Marks::VOLATILE | Marks::SPECIAL) || module.pointee(id) == Id::NONE,
                stored: inst.ids().next().map_or(Stored::Nothing, Stored::Always),
                ..Local::default()
            });
        }
        for (block, index) in function.blocks.iter().zip(0..) {
            block.body.iter().for_each(|&id| locals.record(module, id, index));
        }
        // A phi may name a chain that comes after it.
        for (block, index) in function.blocks.iter().zip(0..) {
            block.phis.iter().for_each(|&id| locals.record_use(module, id, index));
            if module[block.terminator].op == Op::ReturnValue {
                locals.record_use(module, block.terminator, index);
            }
        }
        function.variables.iter().for_each(|&id| locals.record_use(module, id, 0));
        locals
    }

    /// The index of the local that `pointer` points into.
    pub(crate) fn owner(&self, module: &Module, pointer: Id) -> Option<usize> {
        let &(found, owner) = self.pointers.get(module.position(pointer))?;
        (found == pointer).then_some(owner as usize)
    }

    fn add_pointer(&mut self, module: &mut Module, pointer: Id, owner: usize) {
        module.set_position(pointer, self.pointers.len());
        self.pointers.push((pointer, owner as u32));
    }

    #[inline]
    fn record(&mut self, module: &mut Module, id: Id, block: u32) {
        let inst = &module[id];
        match inst.op {
            // Most loads are of the whole of a local, and say nothing more about it.
            Op::Load if inst.operands.len() == 1 => match self.owner(module, inst.id(0)) {
                Some(owner) if self.all[owner].id == inst.id(0) && module.is_plain_access(inst) => {
                    self.all[owner].whole_accesses += 1;
                    self.accesses.push(Access { local: owner as u32, block, is_store: false, is_whole: true });
                }
                Some(_) => self.record_use(module, id, block),
                None => {}
            },
            _ if inst.is_arithmetic() => {}
            _ => self.record_use(module, id, block),
        }
    }

    fn record_use(&mut self, module: &mut Module, id: Id, block: u32) {
        let inst = &module[id];
        let mut chained = None;
        for (operand, pointer) in inst.ids().enumerate() {
            let Some(owner) = self.owner(module, pointer) else { continue };
            let local = &mut self.all[owner];
            let is_whole = pointer == local.id;
            match inst.op {
                Op::Load | Op::Store if operand == 0 && module.is_plain_access(inst) => {
                    self.accesses.push(Access { local: owner as u32, block, is_store: inst.op == Op::Store, is_whole });
                    local.whole_accesses += usize::from(is_whole);
                    match (inst.op, local.stored) {
                        (Op::Load, _) => {}
                        _ if !is_whole => local.is_written_in_part = true,
                        (_, Stored::Nothing) => local.stored = Stored::Always(inst.id(1)),
                        (_, Stored::Always(value)) if value == inst.id(1) => {}
                        _ => local.stored = Stored::Various,
                    }
                }
                _ if inst.is_chain() && module.root(id) == local.id => {
                    chained = Some(owner);
                    let (known, rest) = known_indices(module, inst);
                    local.has_chains = true;
                    local.is_indexed |= is_whole && known == 0;
                    let picks_component = known + 2 == inst.operands.len()
                        && module.lanes(rest).is_some()
                        && module.number(inst.id(known + 1)).is_none();
                    local.is_indexed_within |= known + 1 < inst.operands.len() && !picks_component;
                }
                _ if module.declared_variable(inst).is_some() => local.declarations.extend(is_whole.then_some(id)),
                _ if module.is_debug_note(inst) => {}
                _ => local.escapes = true,
            }
        }
        chained.into_iter().for_each(|owner| self.add_pointer(module, id, owner));
    }
}

/// How many of a chain's first indices are constants within bounds, and the type that they lead to.
fn known_indices(module: &Module, chain: &Inst) -> (usize, Id) {
    let mut ty = module.pointee(chain.id(0));
    for (count, index) in chain.ids_from(1).enumerate() {
        match module.index(index).filter(|&index| module.part_count(ty).is_some_and(|parts| index < parts)) {
            Some(index) => ty = module.part_type(ty, index),
            None => return (count, ty),
        }
    }
    (chain.operands.len() - 1, ty)
}
