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
        let mut components = [Value::NONE; 4];
        for (leaf, &value) in self.leaves.iter().zip(values).filter(|(leaf, _)| locations::share_slot(leaf, slot)) {
            if leaf.ty == slot.ty && leaf.io.component == 0 {
                return value;
            }
            let value = m.with_kind(value, slot.ty.kind().unwrap_or(Kind::Float));
            components[leaf.io.component.into()..][..leaf.ty.components() as usize]
                .copy_from_slice(&m.components(value));
        }
        let scalar = slot.ty.scalar().map_or(slot.ty, Type::Scalar);
        // Vulkan leaves the missing channels of a colour undefined. An opaque one is the least surprise.
        if self.stage == Stage::Fragment && components[3] == Value::NONE {
            components[3] = m.number(scalar, 1.0);
        }
        let zero = m.zero(scalar);
        m.construct(slot.ty, &components.map(|it| it.get().unwrap_or(zero))[..slot.ty.components() as usize])
    }
}

/// The position that Metal or Direct3D draws where the source means `position`.
pub fn in_clip_space(m: &mut Module, position: Value, flip_y: bool, depth_from_opengl: bool) -> Value {
    if !flip_y && !depth_from_opengl {
        return position;
    }
    let mut components = m.components(position);
    if flip_y {
        components[1] = m.negate(components[1]);
    }
    if depth_from_opengl {
        let sum = m.binary(Binary::Add, components[2], components[3]);
        components[2] = m.binary_with(Binary::Multiply, sum, 0.5);
    }
    m.construct(m.ty(position), &components)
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
