//! Outputs.

use smallvec::SmallVec;
use spirea_back::approximation::Approximation;
use spirea_back::helper::named;
use spirea_back::lower::interface::contents::holds_only;
use spirea_back::lower::interface::locations::{pack, share_slot};
use spirea_back::lower::interface::outputs::{Located, in_clip_space, return_outputs};
use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_back::signature::Varying;
use spirea_ir::analysis::Usage;
use spirea_ir::{
    BuiltIn, EntryPoint, ExecutionMode, Global, GlobalId, Io, Module, Name, Op, Result, Space, Stage, Type, Value,
    Values, few,
};

use super::between::{self, Passed};
use super::system_values::{POSITION, refuse, system_value};
use crate::context::Context;
use crate::options::Options;

const MAX_TARGETS: u32 = 8;

/// What an entry point returns, and the variables that it comes from.
struct Outputs {
    located: Located,
    /// The variable of each built-in that is written.
    built_ins: SmallVec<[(BuiltIn, Value); 4]>,
    passed: Passed,
    position: Option<Varying>,
    /// The system values that no later stage reads.
    last: Vec<Varying>,
}

pub(super) fn lower_outputs(m: &mut Module, cx: &mut Context, usage: &Usage) -> Result {
    for index in 0..m.entry_points.len() {
        let entry = m.entry_points[index].clone();
        let mut outputs = Outputs::of(m, cx, usage, &entry)?;
        between::check_widths(m, &outputs.located.leaves)?;
        let used = pack(m, &outputs.located.leaves, entry.stage == Stage::Vertex)?;
        let mut declared = match entry.stage {
            Stage::Vertex => outputs.for_rasterizer(m, cx, &used)?,
            _ => targets(m, &used)?,
        };
        declared.append(&mut outputs.last);
        between::check_registers(m, &declared)?;
        return_outputs(m, usage, &entry, &declared, |m| outputs.read(m, &declared, &cx.options))?;
        if declared.len() > 1 {
            name_results(m, usage, &entry);
        }
        cx.used[index].outputs = used;
        cx.declared[index].outputs = declared;
    }
    Ok(())
}

/// A struct can be built from its members only where a variable is declared.
fn name_results(m: &mut Module, usage: &Usage, entry: &EntryPoint) {
    let body = m.functions[entry.function].body;
    let mut results = Values::new();
    let mut note = |value| {
        if matches!(m.op(value), Op::Return) {
            results.push(m.arg(value, 0));
        }
    };
    if usage.returns[entry.function] {
        m.visit(body, &mut note);
    } else {
        m.blocks[body].last().copied().into_iter().for_each(note);
    }
    results.into_iter().for_each(|result| _ = named(m, "output", result));
}

/// The second source of dual-source blending is the second target.
fn targets(m: &mut Module, used: &[Varying]) -> Result<Vec<Varying>> {
    let has_two_sources = used.iter().any(|it| it.io.blend_source > 0);
    let limit = if has_two_sources { 1 } else { MAX_TARGETS };
    if let Some(beyond) = used.iter().find(|it| it.io.location >= Some(limit) || it.io.blend_source > 1) {
        m.origin = beyond.origin;
        let message = format_args!("Direct3D has {MAX_TARGETS} render targets, or one with two sources");
        return Err(m.refuse(UNSUPPORTED_INTERFACE, message).help("write the other outputs in a second pass"));
    }
    Ok(used.to_vec())
}

impl Outputs {
    fn of(m: &mut Module, cx: &mut Context, usage: &Usage, entry: &EntryPoint) -> Result<Self> {
        let located = Located::new(entry);
        let mut outputs =
            Self { located, built_ins: SmallVec::new(), passed: Passed::default(), position: None, last: Vec::new() };
        let reached = (m.entry_points.len() > 1).then(|| usage.globals_of(m, entry.function));
        for &id in &entry.outputs {
            let Global { place, io, initializer, .. } = m.globals[id];
            let is_stored = usage.is_written(id) && reached.as_ref().is_none_or(|all| all.contains(&id));
            m.origin = usage.globals[id].first_write.unwrap_or(m[place].origin);
            match io.built_in {
                None if entry.stage != Stage::Compute => outputs.located.add(m, id)?,
                Some(built_in) if is_stored || initializer != Value::NONE => {
                    outputs.add_built_in(m, cx, usage, entry, (built_in, id))?;
                }
                _ => {}
            }
        }
        Ok(outputs)
    }

    fn add_built_in(
        &mut self,
        m: &mut Module,
        cx: &mut Context,
        usage: &Usage,
        entry: &EntryPoint,
        (built_in, id): (BuiltIn, GlobalId),
    ) -> Result {
        let Global { place, io, .. } = m.globals[id];
        match built_in {
            BuiltIn::PointSize if holds_only(m, &usage.functions_of(m, entry.function), id, 1.0) => {}
            BuiltIn::PointSize => {
                let help = "`--point-quads` draws each point as a quad; `--allow point-size` goes on without the size";
                cx.report.approximate(m, Approximation::PointSize).map_err(|refusal| refusal.help(help))?;
            }
            // Once the depth test has run, the shader's depth counts for nothing.
            BuiltIn::FragDepth if entry.mode(ExecutionMode::EarlyFragmentTests).is_some() => {}
            _ if between::is_passed(built_in) && entry.stage == Stage::Vertex => {
                self.passed.add(m, built_in, m.ty(place))?;
                if m.ty(place).is_integer() {
                    cx.features.insert("VIEWPORT_AND_RT_ARRAY_INDEX_FROM_ANY_SHADER_FEEDING_RASTERIZER");
                }
            }
            _ => {
                let ty = m.types.without_arrays(m.ty(place));
                let value = system_value(built_in, entry.stage, Space::Output)
                    .filter(|it| ty.is_scalar_or_vector() && ty.components() == it.ty.components());
                let io = Io { built_in: Some(built_in), is_invariant: io.is_invariant, ..Io::default() };
                let varying = value.ok_or_else(|| refuse(m, built_in))?.varying(m, cx, m[place].name, io)?;
                if built_in == BuiltIn::Position { self.position = Some(varying) } else { self.last.push(varying) }
            }
        }
        self.built_ins.push((built_in, place));
        Ok(())
    }

    fn for_rasterizer(&self, m: &mut Module, cx: &mut Context, used: &[Varying]) -> Result<Vec<Varying>> {
        let position = self.position.map_or_else(|| POSITION.varying(m, cx, Name::NONE, Io::default()), Ok)?;
        let mut declared = between::locations(m, cx, used, &[]);
        for slot in &mut declared {
            slot.io.is_invariant = self.located.leaves.iter().any(|it| it.io.is_invariant && share_slot(it, slot));
        }
        declared.insert(0, position);
        self.passed.declare(m, cx, &mut declared)?;
        cx.written_values.iter_mut().zip(self.passed.widths).for_each(|(most, width)| *most = width.max(*most));
        Ok(declared)
    }

    /// The value of each of `declared`, as the variables now hold it.
    fn read(&self, m: &mut Module, declared: &[Varying], options: &Options) -> Values {
        let leaves = self.located.load(m);
        few(declared.iter().map(|varying| {
            if varying.built_in.is_none() {
                return self.located.read_slot(m, varying, &leaves);
            }
            let Some(&(built_in, variable)) = self.built_ins.iter().find(|it| Some(it.0) == varying.io.built_in) else {
                return m.zero(varying.ty);
            };
            let mut value = m.load(variable);
            if between::is_passed(built_in) {
                return between::part_of(m, value, varying);
            } else if built_in == BuiltIn::Position {
                value = in_clip_space(m, value, options.flip_y, options.depth_from_opengl);
            } else if let Type::Array(_) = m.ty(value) {
                value = m.part(value, 0);
            }
            m.convert(value, varying.ty)
        }))
    }
}
