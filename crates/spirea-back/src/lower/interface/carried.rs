//! Varyings that carry a built-in from a vertex shader to a fragment shader.

use spirea_ir::analysis::Usage;
use spirea_ir::{BuiltIn, Edit, EntryPoint, Global, GlobalId, Module, Op, Result, Space, Stage, Type, Value};

use super::locations::{Leaves, flatten};
use crate::refusal::UNSUPPORTED_INTERFACE;

/// The varyings that have been added, and where they go. Stages that are translated apart agree on that.
pub struct Carriers {
    pub first_location: u32,
    /// The index of the entry point, the location, and what that carries.
    pub added: Vec<(usize, u32, BuiltIn)>,
}

/// How many locations the clip distances take, before that of `PointCoord`.
pub(super) const CLIP_LOCATIONS: u32 = 2;

impl Carriers {
    /// Gives an entry point an output or an input for a part of `built_in`, as its stage has it. Returns the variable.
    pub(super) fn add(
        &mut self,
        m: &mut Module,
        entry: usize,
        built_in: BuiltIn,
        part: u32,
        ty: Type,
    ) -> Result<Value> {
        let (name, first) = match built_in {
            BuiltIn::PointCoord => ("point_coord", CLIP_LOCATIONS),
            _ => ("clip_distances", 0),
        };
        let location = self.first_location.saturating_add(first + part);
        let EntryPoint { stage, inputs, outputs, .. } = m.entry_points[entry].clone();
        let space = if stage == Stage::Vertex { Space::Output } else { Space::Input };
        check_is_free(m, if stage == Stage::Vertex { &outputs } else { &inputs }, location, built_in)?;
        let name = m.add_name(name);
        let id = m.add_global(name, ty, space);
        m.globals[id].io.location = Some(location);
        m.entry_points[entry].outputs.extend((stage == Stage::Vertex).then_some(id));
        self.added.push((entry, location, built_in));
        Ok(m.globals[id].place)
    }
}

fn check_is_free(m: &mut Module, variables: &[GlobalId], location: u32, built_in: BuiltIn) -> Result {
    let origin = m.origin;
    let mut leaves = Leaves::new();
    for &id in variables {
        let Global { place, io, .. } = m.globals[id];
        let holds_built_ins = m.types.members(m.ty(place)).iter().any(|it| it.io.built_in.is_some());
        if io.built_in.is_none() && !holds_built_ins {
            // What else is wrong with a variable is for the lowering of locations to say.
            _ = flatten(m, id, &mut leaves);
        }
    }
    let rival = leaves.iter().find(|leaf| leaf.io.location == Some(location));
    m.origin = rival.map_or(origin, |rival| rival.origin);
    if rival.is_some() {
        let error =
            m.refuse(UNSUPPORTED_INTERFACE, format_args!("{built_in} needs location {location}, which is taken"));
        return Err(error.help("give both stages `--built-in-location N`, where N and the next two are free"));
    }
    Ok(())
}

/// The output of an entry point that is this built-in, if it writes that.
pub(super) fn written_output(m: &Module, usage: &Usage, entry: usize, built_in: BuiltIn) -> Option<GlobalId> {
    let entry = &m.entry_points[entry];
    let id = *entry.outputs.iter().find(|&&id| m.globals[id].io.built_in == Some(built_in))?;
    let is_stored = usage.is_written(id) && usage.globals_of(m, entry.function).contains(&id);
    (entry.stage == Stage::Vertex && (is_stored || m.globals[id].initializer != Value::NONE)).then_some(id)
}

/// Makes each input that is this built-in, and whose type `fits`, a private variable. Each entry point that reads one
/// starts by setting it to what `read` gives, for that entry point's index and the type.
pub(super) fn replace_input(
    m: &mut Module,
    usage: &Usage,
    (stage, built_in): (Stage, BuiltIn),
    fits: fn(&Module, Type) -> bool,
    mut read: impl FnMut(&mut Module, usize, Type) -> Result<Value>,
) -> Result {
    for id in usage.globals.handles() {
        let Global { place, space, io, .. } = m.globals[id];
        if space != Space::Input || io.built_in != Some(built_in) || !fits(m, m.ty(place)) {
            continue;
        }
        let reads = |&entry: &usize| usage.globals_of(m, m.entry_points[entry].function).contains(&id);
        let readers: Vec<_> = (0..m.entry_points.len()).filter(reads).collect();
        if readers.iter().any(|&entry| m.entry_points[entry].stage != stage) {
            continue;
        }
        m.globals[id].space = Space::Private;
        m.origin = usage.globals[id].first_use.unwrap_or_default();
        for entry in readers {
            let body = m.functions[m.entry_points[entry].function].body;
            m.prepend(body, |m| read(m, entry, m.ty(place)).map(|value| m.store(place, value)))?;
        }
    }
    Ok(())
}

/// Has an entry point run what `build` makes wherever it ends.
pub(super) fn at_each_end(m: &mut Module, entry: usize, mut build: impl FnMut(&mut Module)) {
    let body = m.functions[m.entry_points[entry].function].body;
    if m.blocks[body].last().is_none_or(|&last| m.op(last) != Op::Return) {
        m.append(body, |m| m.statement(Op::Return, &[]));
    }
    m.rewrite(body, |m, value| {
        if m.op(value) == Op::Return && !m.is_overgrown() {
            build(m);
        }
        Edit::Keep
    });
}
