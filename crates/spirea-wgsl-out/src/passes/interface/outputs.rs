//! Outputs.

use spirea_back::approximation::Approximation;
use spirea_back::lower::interface::contents::holds_only;
use spirea_back::lower::interface::locations::pack;
use spirea_back::lower::interface::outputs::{Located, fit_next_stage, in_clip_space, return_outputs};
use spirea_back::lower::interface::variables::writes_resources;
use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_back::signature::Varying;
use spirea_ir::analysis::Usage;
use spirea_ir::{
    BuiltIn, EntryPoint, ExecutionMode, Global, GlobalId, Io, Mode, Module, Name, Op, Result, Space, Stage, Type,
    Value, Values, few,
};
use spirea_wgsl_spec::Enable;

use super::built_ins;
use crate::context::Context;
use crate::passes::support::TYPES;

/// What an entry point returns, and the variables that it comes from.
struct Outputs {
    located: Located,
    /// The built-ins come first here, each with its variable if it has one.
    varyings: Vec<Varying>,
    built_ins: Values,
}

pub(super) fn lower_outputs(m: &mut Module, cx: &mut Context, usage: &Usage) -> Result {
    for index in 0..m.entry_points.len() {
        let entry = m.entry_points[index].clone();
        let outputs = Outputs::of(m, cx, usage, &entry)?;
        check_early_tests(m, cx, usage, &entry, &outputs)?;
        return_outputs(m, usage, &entry, &outputs.varyings, |m| outputs.read(m, cx.options.flip_y))?;
        cx.signatures[index].outputs = outputs.varyings;
    }
    Ok(())
}

impl Outputs {
    fn of(m: &mut Module, cx: &mut Context, usage: &Usage, entry: &EntryPoint) -> Result<Self> {
        let varyings = Vec::with_capacity(entry.outputs.len());
        let mut outputs = Self { located: Located::new(entry), varyings, built_ins: Values::new() };
        let used = (m.entry_points.len() > 1).then(|| usage.globals_of(m, entry.function));
        for &id in &entry.outputs {
            let Global { place, io, initializer, .. } = m.globals[id];
            let is_used = used.as_ref().is_none_or(|used| used.binary_search(&id).is_ok());
            let is_written = is_used && usage.is_written(id) || initializer != Value::NONE;
            m.origin = usage.globals[id].first_write.unwrap_or(m[place].origin);
            match io.built_in {
                Some(built_in) if is_written => outputs.add_built_in(m, cx, usage, entry, built_in, id)?,
                // The next stage may read what this one never writes.
                None if entry.stage != Stage::Compute => match m.types.find(m.ty(place), |it| !TYPES.has_type(m, it)) {
                    None => outputs.located.add(m, id)?,
                    Some(lacking) if is_written => return Err(TYPES.refuse(m, lacking)),
                    Some(_) => {}
                },
                _ => {}
            }
        }
        if entry.stage == Stage::Vertex
            && !outputs.varyings.iter().any(|it| it.built_in == Some("position"))
            && let Some(position) = built_ins::native(BuiltIn::Position)
        {
            outputs.varyings.insert(0, position.varying(m, cx, Name::NONE, Io::default()));
            outputs.built_ins.insert(0, Value::NONE);
        }
        if outputs.located.leaves.iter().any(|leaf| leaf.io.is_invariant) {
            // WGSL keeps only the position invariant. Arithmetic that is never rearranged is so too.
            let origin = m.origin;
            usage.functions_of(m, entry.function).into_iter().for_each(|function| m.make_precise(function));
            m.origin = origin;
        }
        let mut slots = pack(m, &outputs.located.leaves, entry.stage == Stage::Vertex)?;
        if slots.iter().any(|slot| slot.io.blend_source != 0) {
            pair_blend_sources(m, cx, &mut slots)?;
        }
        if entry.stage == Stage::Vertex {
            fit_next_stage(m, &cx.agreement.varyings, &mut slots);
        } else {
            // Vulkan lets a target have more channels than its output, and WebGPU does not.
            slots.iter_mut().for_each(|slot| slot.ty = slot.ty.scalar().map_or(slot.ty, |it| it.times(4)));
        }
        outputs.varyings.append(&mut slots);
        Ok(outputs)
    }

    fn add_built_in(
        &mut self,
        m: &mut Module,
        cx: &mut Context,
        usage: &Usage,
        entry: &EntryPoint,
        built_in: BuiltIn,
        id: GlobalId,
    ) -> Result {
        let Global { place, io, initializer, .. } = m.globals[id];
        let always_holds = |number| holds_only(m, &usage.functions_of(m, entry.function), id, number);
        let mut native = match (built_in, built_ins::native(built_in)) {
            (BuiltIn::PointSize, _) if always_holds(1.0) => return Ok(()),
            (BuiltIn::PointSize, _) => {
                let help = "`--point-quads` draws each point as a quad; `--allow point-size` goes on without the size";
                return cx.report.approximate(m, Approximation::PointSize).map_err(|refusal| refusal.help(help));
            }
            // A distance of 0 neither clips nor culls.
            (BuiltIn::ClipDistance | BuiltIn::CullDistance, _)
                if m.op(initializer) == Op::Zero && always_holds(0.0) =>
            {
                return Ok(());
            }
            // Once the depth test has run, the shader's depth counts for nothing.
            (BuiltIn::FragDepth, _) if entry.mode(ExecutionMode::EarlyFragmentTests).is_some() => return Ok(()),
            (BuiltIn::ClipDistance, _) if m.types.part_count(m.ty(place)) > Some(8) => {
                return Err(m
                    .refuse(UNSUPPORTED_INTERFACE, "WGSL has at most 8 clip distances")
                    .help("pass the others as ordinary varyings, and discard by them"));
            }
            (_, Some(native)) if built_ins::fits(m, built_in, entry.stage, Space::Output, m.ty(place)) => native,
            _ => return Err(built_ins::refuse(m, built_in)),
        };
        if native.ty == Type::Void {
            native.ty = m.ty(place);
        }
        self.varyings.push(native.varying(m, cx, m[place].name, io));
        self.built_ins.push(place);
        Ok(())
    }

    /// The value of each varying, as the variables now hold it.
    fn read(&self, m: &mut Module, flip_y: bool) -> Values {
        let leaves = self.located.load(m);
        let value = |(index, varying): (usize, &Varying)| match self.built_ins.get(index) {
            Some(&Value::NONE) => m.zero(varying.ty),
            Some(&variable) => read_built_in(m, variable, varying, flip_y),
            None => self.located.read_slot(m, varying, &leaves),
        };
        few(self.varyings.iter().enumerate().map(value))
    }
}

fn read_built_in(m: &mut Module, variable: Value, varying: &Varying, flip_y: bool) -> Value {
    let value = m.load(variable);
    match varying.built_in {
        Some("sample_mask") => {
            let word = m.part(value, 0);
            m.convert(word, varying.ty)
        }
        Some("position") => in_clip_space(m, value, flip_y, false),
        _ => value,
    }
}

/// WGSL wants both sources of dual-source blending, of one type, and no other colour.
#[cold]
fn pair_blend_sources(m: &mut Module, cx: &mut Context, slots: &mut Vec<Varying>) -> Result {
    let second = slots[slots.len() - 1];
    if slots
        .iter()
        .any(|it| it.io.location != Some(0) || it.io.blend_source > 1 || it.ty.scalar() != second.ty.scalar())
    {
        return Err(m
            .refuse(UNSUPPORTED_INTERFACE, "dual-source blending takes two outputs of one type, both at location 0")
            .help("write the other outputs in a second pass"));
    }
    if slots.len() == 1 {
        slots.insert(0, Varying { name: m.add_name("color"), io: Io { blend_source: 0, ..second.io }, ..second });
    }
    slots.iter_mut().for_each(|slot| slot.is_blend_source = true);
    cx.enable(Enable::DualSourceBlending);
    Ok(())
}

/// When the tests run makes no difference to a shader that only computes colours.
fn check_early_tests(m: &mut Module, cx: &mut Context, usage: &Usage, entry: &EntryPoint, outputs: &Outputs) -> Result {
    let Some(&Mode { origin, .. }) = entry.mode(ExecutionMode::EarlyFragmentTests) else { return Ok(()) };
    let mut discards = false;
    for function in usage.functions_of(m, entry.function) {
        m.visit(m.functions[function].body, &mut |value| discards |= m.op(value) == Op::Demote);
    }
    m.origin = origin;
    let has_effects = writes_resources(m, usage, entry.function) || discards || !outputs.built_ins.is_empty();
    if has_effects { cx.report.approximate(m, Approximation::EarlyFragmentTests) } else { Ok(()) }
}
