//! Structs, arrays and matrices: taking apart what was just put together, and the reverse.

use smallvec::SmallVec;
use spirea_arena::few;
use spirea_spirv::Id;
use spirea_spirv::grammar::Op;

use super::{Simpler, vectors};
use crate::form::{Marks, Module, Operand};

/// How many instructions a search looks through.
const REACH: usize = 64;
const MOST_INDICES: usize = 16;

type Path = SmallVec<[u32; 4]>;

/// A chain from a chain is one chain.
pub(super) fn chain(module: &mut Module, id: Id) -> Option<Simpler> {
    let (outer, base) = (&module[id], module[id].id(0));
    let inner = &module[base];
    if outer.operands.len() == 1 && outer.ty == inner.ty {
        return Some(Simpler::Value(base));
    }
    let is_short = inner.operands.len() + outer.operands.len() <= MOST_INDICES;
    if !inner.is_chain() || !is_short || !(inner.marks - Marks::NON_UNIFORM - Marks::RELAXED).is_empty() {
        return None;
    }
    let op = if inner.op == outer.op { outer.op } else { Op::AccessChain };
    let merged = Simpler::inst(op, inner.ids().chain(outer.ids_from(1)));
    if inner.marks.contains(Marks::NON_UNIFORM) {
        module.mark_non_uniform(id);
    }
    Some(merged)
}

pub(super) fn extract(module: &mut Module, id: Id) -> Option<Simpler> {
    let (start, ty) = (module[id].id(0), module[id].ty);
    if !shows_parts(module[start].op) {
        return None;
    }
    let mut path: Path = few(module[id].words_from(1));
    let composite = trace(module, start, &mut path, ty);
    if path.is_empty() {
        return Some(Simpler::Value(composite));
    }
    let operands = || [Operand::Id(composite)].into_iter().chain(path.iter().copied().map(Operand::Word));
    (composite != start).then(|| Simpler::inst(Op::CompositeExtract, operands()))
}

/// Whether [`trace`] can get anywhere from such a composite. Most are loads and results of arithmetic.
fn shows_parts(op: Op) -> bool {
    use Op::*;
    matches!(op, CompositeConstruct | VectorShuffle | CompositeInsert | CompositeExtract | CopyLogical | Undef)
        || op.is_constant()
}

/// Follows a part of `composite` back to where it was made, and shortens or lengthens `path` to match. `ty` is its type.
fn trace(module: &mut Module, mut composite: Id, path: &mut Path, ty: Id) -> Id {
    for _ in 0..REACH {
        let (Some(&index), inst) = (path.first(), &module[composite]) else { break };
        composite = match inst.op {
            Op::CompositeConstruct | Op::VectorShuffle if module.lanes(inst.ty).is_some() => {
                let Some((source, lane)) = vectors::step(module, composite, index) else { break };
                *path = few(lane);
                source
            }
            Op::CompositeConstruct if module.part_count(inst.ty) == Some(inst.operands.len() as u32) => {
                inst.id(path.remove(0) as usize)
            }
            Op::CompositeInsert => match inst.words_from(2).zip(path.iter()).all(|(a, &b)| a == b) {
                false => inst.id(1),
                true if inst.operands.len() - 2 > path.len() => break,
                true => {
                    path.drain(..inst.operands.len() - 2);
                    inst.id(0)
                }
            },
            Op::CompositeExtract if inst.operands.len() + path.len() <= MOST_INDICES => {
                path.insert_many(0, inst.words_from(1));
                inst.id(0)
            }
            // Only arrays and structs differ between the types of a logical copy.
            Op::CopyLogical if !matches!(module[ty].op, Op::TypeArray | Op::TypeStruct) => inst.id(0),
            _ => {
                let Some(part) = module.constant_part(composite, index) else { break };
                path.remove(0);
                part
            }
        };
    }
    composite
}

pub(super) fn construct(module: &mut Module, id: Id) -> Option<Simpler> {
    let inst = &module[id];
    module.part_count(inst.ty).filter(|&count| count as usize == inst.operands.len() && module.is_data(inst.ty))?;
    if inst.ids().all(|part| module[part].is_constant()) {
        let parts: SmallVec<[Id; 4]> = inst.ids().collect();
        return Some(Simpler::Value(module.composite(module[id].ty, parts)));
    }
    // Every part is the same part of one composite, which is at `prefix` in `whole`.
    let first = Some(&module[inst.id(0)]).filter(|first| first.op == Op::CompositeExtract)?;
    let (_, prefix) = first.operands.split_last()?;
    let is_own_part = |(part, index): (Id, u32)| {
        module[part].op == Op::CompositeExtract && module[part].operands.split_last() == Some((&index.into(), prefix))
    };
    let whole = first.id(0);
    let ty = first.words_from(1).take(prefix.len() - 1).fold(module[whole].ty, |ty, index| module.part_type(ty, index));
    (ty == inst.ty && inst.ids().zip(0..).all(is_own_part)).then(|| match prefix {
        [_] => Simpler::Value(whole),
        _ => Simpler::inst(Op::CompositeExtract, prefix.iter().copied()),
    })
}

/// A series of insertions that sets every column of a matrix constructs it.
pub(super) fn insert(module: &mut Module, id: Id) -> Option<Simpler> {
    let ty = module[id].ty;
    let count = module.part_count(ty).filter(|&count| count <= 4 && module.is_data(ty))?;
    let part = |index: u32| {
        let mut path: Path = [index].into_iter().collect();
        let part = trace(module, id, &mut path, module.part_type(ty, index));
        path.is_empty().then_some(part)
    };
    let parts: SmallVec<[Id; 4]> = (0..count).map(part).collect::<Option<_>>()?;
    Some(Simpler::inst(Op::CompositeConstruct, parts))
}
