//! The blocks that hold built-in variables.

use spirea_ir::{Edit, Global, GlobalId, Member, Module, Op, SmallMap, Space, Value, Values, few};

use super::locations::inherit;

/// Gives each member of a block of built-ins a variable of its own, so that only the used ones count.
pub fn split_blocks(m: &mut Module) {
    let mut blocks = SmallMap::<_, _, 2>::default();
    for id in m.globals.handles() {
        let block = m.globals[id];
        let ty = m.ty(block.place);
        if matches!(block.space, Space::Input | Space::Output)
            && m.types.members(ty).iter().any(|it| it.io.built_in.is_some())
        {
            m.origin = m[block.place].origin;
            let members = few::<[GlobalId; 4]>((0..m.types.members(ty).len()).map(|index| split_off(m, block, index)));
            m.globals[id].initializer = Value::NONE;
            blocks.get_or_insert(id, members);
        }
    }
    if blocks.is_empty() {
        return;
    }
    for entry in &mut m.entry_points {
        let mut split = few::<[_; 2]>(entry.outputs.iter().copied().filter(|&output| blocks.contains(output)));
        entry.outputs.retain(|&mut output| !blocks.contains(output));
        split.sort_unstable();
        split.iter().for_each(|&block| entry.outputs.extend_from_slice(&blocks[block]));
    }
    m.rewrite_all(|m, value| {
        if !matches!(m.op(value), Op::Load | Op::Store) {
            return Edit::Keep;
        }
        let place = m.arg(value, 0);
        let Some(members) = m.global_of(place).and_then(|global| blocks.get(global)) else { return Edit::Keep };
        let path: Values = few(m.path(place));
        if let Some(member) = path.first().and_then(|&index| m.constant_index(index)) {
            let place = m.access(m.globals[members[member as usize]].place, &path[1..]);
            m.set_arg(value, 0, place);
            return Edit::Keep;
        }
        if m.op(value) == Op::Load {
            let parts: Values = members.iter().map(|&member| m.load(m.globals[member].place)).collect();
            return Edit::Replace(m.construct(m.ty(value), &parts));
        }
        for (index, &member) in (0..).zip(members) {
            let part = m.part(m.arg(value, 1), index);
            m.store(m.globals[member].place, part);
        }
        Edit::Remove
    });
}

fn split_off(m: &mut Module, block: Global, index: usize) -> GlobalId {
    let Member { name, ty, io, .. } = m.types.members(m.ty(block.place))[index];
    let id = m.add_global(name, ty, block.space);
    m.globals[id].io = inherit(io, block.io);
    if let Some(initializer) = block.initializer.get() {
        let index = m.u32(index as u32);
        m.globals[id].initializer = m.known_part(initializer, index).unwrap_or_default();
    }
    id
}
