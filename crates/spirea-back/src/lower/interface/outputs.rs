//! Outputs.

use std::collections::BTreeMap;

use spirea_ir::analysis::Usage;
use spirea_ir::{Binary, Edit, EntryPoint, GlobalId, Io, Kind, Member, Module, Op, Result, Stage, Type, Value, Values};

use super::locations::{self, Leaves};
use crate::link::Passing;
use crate::signature::Varying;

/// The output variables of an entry point that are at locations.
pub struct Located {
    stage: Stage,
    variables: Values,
    /// Those of the variables, in the same order.
    pub leaves: Leaves,
}

impl Located {
    pub fn new(entry: &EntryPoint) -> Self {
        Self { stage: entry.stage, variables: Values::new(), leaves: Leaves::new() }
    }

    pub fn add(&mut self, m: &mut Module, output: GlobalId) -> Result {
        self.variables.push(m.globals[output].place);
        locations::flatten(m, output, &mut self.leaves)
    }

    /// The value of each leaf, as the variables now hold it.
    pub fn load(&self, m: &mut Module) -> Values {
        let mut leaves = Values::new();
        for &variable in &self.variables {
            let value = m.load(variable);
            locations::take_apart(m, value, &mut leaves);
        }
        leaves
    }

    /// The value of one location, from the `values` of the leaves.
    pub fn read_slot(&self, m: &mut Module, slot: &Varying, values: &[Value]) -> Value {
        let mut by_first_component = [Value::NONE; 4];
        for (leaf, &value) in self.leaves.iter().zip(values).filter(|(leaf, _)| locations::share_slot(leaf, slot)) {
            if leaf.ty == slot.ty && leaf.io.component == 0 {
                return value;
            }
            by_first_component[usize::from(leaf.io.component)] =
                m.with_kind(value, slot.ty.kind().unwrap_or(Kind::Float));
        }
        let scalar = slot.ty.scalar().map_or(slot.ty, Type::Scalar);
        let zero = m.zero(scalar);
        let (mut parts, mut filled) = (Values::new(), 0);
        while let room @ 1.. = slot.ty.components() - filled {
            let part = match by_first_component[filled as usize].get() {
                Some(leaf) if m.ty(leaf).components() > room => m.slice(leaf, 0, room),
                Some(leaf) => leaf,
                // Vulkan leaves the missing channels of a colour undefined. An opaque one is the least surprise.
                None if self.stage == Stage::Fragment && filled == 3 => m.number(scalar, 1.0),
                None => zero,
            };
            parts.push(part);
            filled += m.ty(part).components();
        }
        m.construct(slot.ty, &parts)
    }
}

/// The position that Metal, Direct3D or WebGPU draws where the source means `position`.
pub fn in_clip_space(m: &mut Module, position: Value, flip_y: bool, depth_from_opengl: bool) -> Value {
    if !flip_y && !depth_from_opengl {
        return position;
    }
    let [x, mut y] = [0, 1].map(|index| m.part(position, index));
    if flip_y {
        y = m.negate(y);
    }
    if !depth_from_opengl {
        let zw = m.slice(position, 2, 2);
        return m.construct(m.ty(position), &[x, y, zw]);
    }
    let [z, w] = [2, 3].map(|index| m.part(position, index));
    let sum = m.binary(Binary::Add, z, w);
    let depth = m.binary_with(Binary::Multiply, sum, 0.5);
    m.construct(m.ty(position), &[x, y, depth, w])
}

/// Makes the outputs what a linked fragment shader reads. Components that no variable fills are 0.
pub fn fit_next_stage(m: &mut Module, agreed: &BTreeMap<u32, Passing>, slots: &mut Vec<Varying>) {
    for (&location, passing) in agreed {
        let (interpolation, sampling) = (passing.interpolation, passing.sampling);
        let ty = passing.ty;
        let io = Io { location: Some(location), interpolation, sampling, ..Io::default() };
        match slots.binary_search_by_key(&io.location, |slot| slot.io.location) {
            Ok(index) => slots[index] = Varying { ty, io, ..slots[index] },
            Err(index) => {
                let name = m.add_name("unwritten");
                slots.insert(index, Varying { name, ty, built_in: None, io, is_blend_source: false, origin: m.origin });
            }
        }
    }
}

/// Makes an entry point return `varyings`, as a struct if there are several. `read` gives their values at each return.
pub fn return_outputs(
    m: &mut Module,
    usage: &Usage,
    entry: &EntryPoint,
    varyings: &[Varying],
    read: impl Fn(&mut Module) -> Values,
) -> Result {
    m.origin = entry.origin;
    let result = match varyings {
        [] => return Ok(()),
        [only] => only.ty,
        all => {
            let name = m.add_name(if entry.stage == Stage::Vertex { "VertexOutput" } else { "FragmentOutput" });
            m.types.add_struct(name, all.iter().map(|it| Member::new(it.name, it.ty)).collect())
        }
    };
    let body = m.functions[entry.function].body;
    m.functions[entry.function].result = result;
    if m.blocks[body].last().is_none_or(|&last| !matches!(m.op(last), Op::Return)) {
        m.append(body, |m| m.statement(Op::Return, &[]));
    }
    let give_result = |m: &mut Module, value| {
        let parts = read(m);
        let whole = m.construct(result, &parts);
        m.set_args(value, &[whole]);
    };
    if usage.returns[entry.function] {
        m.rewrite(body, |m, value| {
            if matches!(m.op(value), Op::Return) && !m.is_overgrown() {
                give_result(m, value);
            }
            Edit::Keep
        });
    } else {
        m.rewrite_last(body, give_result);
    }
    m.check_growth()
}
