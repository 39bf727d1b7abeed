//! Conditional constant propagation, for what one pass in order cannot see: a loop's phi that never changes.
//!
//! It assumes that no branch is taken and no value varies until that is shown. The phis that stay constant are
//! replaced, and simplification does the rest.

use spirea_number::Number;
use spirea_spirv::grammar::Op;
use spirea_spirv::{Effect, Id};

use crate::analysis::{evaluate, taken_target};
use crate::form::{Block, Function, Inst, Module};

/// A nest of loops takes about one for each level. Past this many, nothing is concluded.
const MOST_SWEEPS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fact<T> {
    Unseen,
    Always(T),
    Varies,
}

impl<T: PartialEq> Fact<T> {
    fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unseen, fact) | (fact, Self::Unseen) => fact,
            (this, other) if this == other => this,
            _ => Self::Varies,
        }
    }
}

pub(crate) fn run(module: &mut Module, function: &mut Function) -> bool {
    let headers = || function.blocks.iter().filter(|block| block.is_loop_header(module));
    let candidates: Vec<Id> =
        headers().flat_map(|it| &it.phis).copied().filter(|&phi| may_be_constant(module, phi)).collect();
    if candidates.is_empty() {
        return false;
    }
    let values = vec![Fact::Unseen; function.number(module)];
    let count = function.blocks.len();
    let mut facts = Facts { module, values, targets: vec![Fact::Unseen; count], is_reached: vec![false; count] };
    facts.is_reached[0] = true;
    let is_hopeless = |facts: &Facts<'_>| candidates.iter().all(|&phi| facts.value(phi) == Fact::Varies);
    let mut sweeps = 0;
    while facts.sweep(function) {
        sweeps += 1;
        if sweeps == MOST_SWEEPS || is_hopeless(&facts) {
            return false;
        }
    }
    let values: Vec<Fact<Number>> = candidates.iter().map(|&phi| facts.value(phi)).collect();
    let mut is_changed = false;
    for (phi, fact) in candidates.into_iter().zip(values) {
        if let Fact::Always(value) = fact {
            let constant = module.constant(module[phi].ty, value);
            module.replace(phi, constant);
            is_changed = true;
        }
    }
    function.tidy(module);
    is_changed
}

/// It starts as a constant, and is not a float, which nearly always is a sum.
fn may_be_constant(module: &Module, phi: Id) -> bool {
    const DEPTH: usize = 3;
    let mut values = module[phi].incoming().map(|(value, _)| value);
    module.type_of(phi).op != Op::TypeFloat
        && values.clone().any(|value| module.number(value).is_some())
        && !values.any(|value| plainly_varies(module, value, DEPTH))
}

/// Whether a value is made from something unknown, or as a counter is, with no phi between.
fn plainly_varies(module: &Module, value: Id, depth: usize) -> bool {
    use Op::{ExtInst, IAdd, ISub, SDiv, ShiftLeftLogical, ShiftRightArithmetic, ShiftRightLogical, UDiv};
    let inst = &module[value];
    match inst.op {
        IAdd | ISub | ExtInst | UDiv | SDiv | ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic => true,
        _ if inst.op == Op::Phi || inst.is_constant() || depth == 0 => false,
        op => op.effect() > Effect::Partial || inst.ids().any(|operand| plainly_varies(module, operand, depth - 1)),
    }
}

struct Facts<'m> {
    module: &'m Module,
    /// By position.
    values: Vec<Fact<Number>>,
    /// For each block, the label that it branches to.
    targets: Vec<Fact<Id>>,
    is_reached: Vec<bool>,
}

impl Facts<'_> {
    fn value(&self, id: Id) -> Fact<Number> {
        match self.values.get(self.module.position(id)) {
            Some(&fact) if !matches!(self.module[id].op, Op::FunctionParameter | Op::Variable) => fact,
            _ => self.module.number(id).map_or(Fact::Varies, Fact::Always),
        }
    }

    /// Says whether anything was learnt.
    fn sweep(&mut self, function: &Function) -> bool {
        let module = self.module;
        let mut is_changed = false;
        for (index, block) in function.blocks.iter().enumerate() {
            if !self.is_reached[index] {
                continue;
            }
            for &id in block.phis.iter().chain(&block.body) {
                let position = module.position(id);
                let old = self.values[position];
                if old != Fact::Varies {
                    self.values[position] = old.meet(self.compute(&module[id], block));
                    is_changed |= self.values[position] != old;
                }
            }
            let terminator = &module[block.terminator];
            let target = match (terminator.op, self.value(terminator.id(0))) {
                (Op::BranchConditional | Op::Switch, Fact::Always(value)) => {
                    Fact::Always(taken_target(terminator, value))
                }
                _ => Fact::Varies,
            };
            is_changed |= std::mem::replace(&mut self.targets[index], target) != target;
            for label in terminator.targets().filter(|&label| [Fact::Varies, Fact::Always(label)].contains(&target)) {
                self.is_reached[module.position(label)] = true;
            }
        }
        is_changed
    }

    fn compute(&self, inst: &Inst, block: &Block) -> Fact<Number> {
        let module = self.module;
        if inst.op == Op::Phi {
            let is_taken =
                |source: Id| [Fact::Varies, Fact::Always(block.label)].contains(&self.targets[module.position(source)]);
            let values = inst.incoming().filter(|&(_, source)| is_taken(source)).map(|(value, _)| self.value(value));
            return values.fold(Fact::Unseen, Fact::meet);
        }
        let known = |id: Id| if let Fact::Always(value) = self.value(id) { Some(value) } else { None };
        let is_scalar = module.scalar(inst.ty).is_some() && module.effect(inst) <= Effect::Partial;
        is_scalar.then(|| evaluate(module, inst, known)).flatten().map_or(Fact::Varies, Fact::Always)
    }
}
