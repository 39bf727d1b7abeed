//! What stands at module scope.

use spirea_back::descriptor::Source;
use spirea_back::print::names::Namespace;
use spirea_back::resource::{Access, Resource};
use spirea_back::signature::{Signature, Varying};
use spirea_ir::{EntryPoint, FunctionId, Global, Io, Name, Op, Space, Stage, Type, Value};

use super::{MAX_OVERRIDE_ID, Writer};

/// Vectors of overrides cannot be named, so they are written out at each use, and that can multiply.
const MAX_OVERRIDE_WEIGHT: u16 = 256;
/// Dawn reads expressions that are 128 deep.
const MAX_OVERRIDE_DEPTH: u8 = 100;
const MAX_PARAMETERS: usize = 255;

impl Writer<'_> {
    pub(super) fn module(&mut self) {
        let (m, cx) = (self.m, self.cx);
        // The host calls entry points by name, so theirs come before any of the source's others.
        for intrinsic in m.intrinsics.values() {
            self.names.add(Namespace::Module, intrinsic.name.as_bytes(), "");
        }
        let entries = m.entry_points.iter().map(|entry| (entry.function, entry.name));
        for (function, name) in entries.chain(m.call_order.iter().map(|&it| (it, m.functions[it].name))) {
            if self.functions[function].is_none() {
                self.functions[function] = self.names.add(Namespace::Module, m.bytes(name), "helper");
            }
        }
        self.paragraph(Self::overrides);
        if self.fault.is_some() {
            return;
        }
        let origin = |global: &Global| m[global.place].origin;
        self.paragraph(|w| {
            cx.resources.iter().for_each(|it| w.traced(origin(&m.globals[it.global]), |w| w.resource(it)));
        });
        self.paragraph(|w| {
            for global in m.globals.values().iter().filter(|it| matches!(it.space, Space::Private | Space::Workgroup)) {
                w.traced(origin(global), |w| w.variable(global));
            }
        });
        for &function in &m.call_order {
            let entry = m.functions[function].entry_point.map(|index| (&m.entry_points[index], &cx.signatures[index]));
            // A helper serves all its callers, so it comes from no line.
            let origin = m.functions[function].origin;
            self.is_traced = cx.options.source_map && origin.is_some();
            self.traced(origin.unwrap_or(0), |w| w.function(function, entry));
        }
    }

    /// Ends what `write` writes, if anything, with an empty line.
    fn paragraph(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.out.len();
        write(self);
        if self.out.len() > start {
            self.out.end_line();
        }
    }

    #[inline]
    pub(super) fn attribute(&mut self, name: &str, value: u32) {
        self.put("@");
        self.put(name);
        self.attribute_value(value);
    }

    fn attribute_value(&mut self, value: u32) {
        self.put("(");
        self.number(value);
        self.put_short(if i32::try_from(value).is_ok() { "" } else { "u" });
        self.put(") ");
    }

    fn overrides(&mut self) {
        let m = self.m;
        for &value in &m.blocks[m.overrides] {
            if self.schedule.weight(value) > MAX_OVERRIDE_WEIGHT || self.schedule.depth(value) > MAX_OVERRIDE_DEPTH {
                let limit = format_args!("{MAX_OVERRIDE_WEIGHT} operations, or {MAX_OVERRIDE_DEPTH} within each other");
                let message = format_args!("an expression of specialization constants has more than {limit}");
                return self.exceed(value, message, "work the value out in a function");
            }
            if self.schedule.is_inline(value) {
                continue;
            }
            self.traced(m[value].origin, |w| w.declare_override(value));
        }
    }

    /// One that the host sets shows its type.
    fn declare_override(&mut self, value: Value) {
        let id = if let Op::Override(id) = self.m.op(value) { Some(id) } else { None };
        id.into_iter().filter(|&id| id <= MAX_OVERRIDE_ID).for_each(|id| self.attribute("id", id));
        self.put("override ");
        self.declare(Namespace::Module, value, if id.is_some() { "setting" } else { "derived" });
        if id.is_some() {
            self.typed(self.m.ty(value));
        }
        self.put(" = ");
        self.definition(value);
        self.end_line(";");
    }

    pub(super) fn typed(&mut self, ty: Type) {
        self.put(": ");
        self.ty(ty);
    }

    fn resource(&mut self, resource: &Resource) {
        let m = self.m;
        let Global { place, space, .. } = m.globals[resource.global];
        if let Some(slot) = resource.slot {
            self.attribute("group", slot.group);
            self.attribute("binding", slot.binding);
        }
        self.put(match (space, resource.access) {
            (Space::Uniform, _) => "var<uniform> ",
            (Space::Storage, Access::Read) => "var<storage, read> ",
            (Space::Storage, _) => "var<storage, read_write> ",
            (Space::PushConstant, _) => "var<immediate> ",
            _ => "var ",
        });
        // GLSL's blocks often have no name but their type's.
        let from_type = match m.ty(place) {
            Type::Struct(id) if m[place].name == Name::NONE => uncapitalized(m.bytes(m.types.structs[id].name)),
            _ => None,
        };
        let fallback = if resource.source == Source::PushConstants { "push_constants" } else { "bound" };
        self.values[place] =
            self.names.add(Namespace::Module, from_type.as_deref().unwrap_or(m.bytes(m[place].name)), fallback);
        self.identifier(self.values[place]);
        self.put(": ");
        match m.ty(place) {
            Type::Texture(texture) => self.texture_type(texture, resource),
            ty => self.ty(ty),
        }
        self.end_line(";");
    }

    fn variable(&mut self, global: &Global) {
        let Global { place, space, initializer, .. } = *global;
        if !self.schedule.is_used(place) || !matches!(self.m.op(place), Op::Global(_)) {
            return;
        }
        self.put(if space == Space::Private { "var<private> " } else { "var<workgroup> " });
        self.declare(Namespace::Module, place, "global");
        self.typed(self.m.ty(place));
        // WGSL zeroes workgroup memory, which is the only initializer that it can have.
        if initializer != Value::NONE && space == Space::Private {
            self.put(" = ");
            self.expression(initializer);
        }
        self.end_line(";");
    }

    pub(super) fn varying_attributes(&mut self, varying: &Varying) {
        let Io { location, blend_source, interpolation, sampling, is_invariant, .. } = varying.io;
        if let Some(name) = varying.built_in {
            return self.out.extend(["@builtin(", name, if is_invariant { ") @invariant " } else { ") " }]);
        }
        self.attribute("location", location.unwrap_or(0));
        if varying.is_blend_source {
            self.attribute("blend_src", blend_source.into());
        }
        if (interpolation, sampling) != Default::default() {
            let kind = ["perspective", "linear", "flat"][interpolation as usize];
            self.out.extend(["@interpolate(", kind, ["", ", centroid", ", sample"][sampling as usize], ") "]);
        }
    }

    fn function(&mut self, id: FunctionId, entry: Option<(&EntryPoint, &Signature)>) {
        let function = &self.m.functions[id];
        let (inputs, outputs) =
            entry.map_or((&[][..], &[][..]), |(_, signature)| (&signature.inputs, &signature.outputs));
        let last_param = function.params.last().copied().unwrap_or_default();
        self.check_count(last_param, function.params.len(), MAX_PARAMETERS, "parameters of a function");
        self.names.start_function();
        if let Some(comment) = function.helper_comment.filter(|comment| !comment.is_empty()) {
            self.put("// ");
            self.end_line(comment);
        }
        entry.into_iter().for_each(|(entry, _)| self.stage_attributes(entry));
        self.put("fn ");
        self.identifier(self.functions[id]);
        self.put("(");
        if inputs.len() > 1 {
            self.out.end_line();
            for (&param, varying) in function.params.iter().zip(inputs) {
                self.put("    ");
                self.parameter(param, Some(varying));
                self.end_line(",");
            }
        } else {
            self.separated(&function.params, |w, &param| w.parameter(param, inputs.first()));
        }
        self.put(")");
        if function.result != Type::Void {
            self.put(" -> ");
            match (outputs, function.result) {
                ([only], _) => self.varying_attributes(only),
                ([_, ..], Type::Struct(result)) => self.declare_struct(result, outputs),
                _ => {}
            }
            self.ty(function.result);
        }
        self.put(" ");
        self.braced(&self.m.blocks[function.body]);
        self.out.end_line();
        self.out.end_line();
    }

    fn stage_attributes(&mut self, entry: &EntryPoint) {
        self.put(match entry.stage {
            Stage::Vertex => "@vertex",
            Stage::Fragment => "@fragment",
            _ => "@compute @workgroup_size(",
        });
        if entry.stage == Stage::Compute {
            let size = entry.workgroup_size.map(|it| self.m.resolve(it));
            let count = size.iter().rposition(|&it| self.m.constant_index(it) != Some(1)).unwrap_or(0) + 1;
            self.separated(&size[..count], |w, &it| w.index(it));
            self.put(")");
        }
        self.out.end_line();
    }

    fn parameter(&mut self, param: Value, varying: Option<&Varying>) {
        varying.into_iter().for_each(|varying| self.varying_attributes(varying));
        self.declare(Namespace::Function, param, "input");
        let is_pointer = self.m.op(param) == Op::Reference;
        self.put(": ");
        self.put_short(if is_pointer { "ptr<function, " } else { "" });
        self.ty(self.m.ty(param));
        self.put_short(if is_pointer { ">" } else { "" });
    }
}

/// `UBO` as `ubo` and `LightData` as `lightData`.
fn uncapitalized(name: &[u8]) -> Option<Vec<u8>> {
    let capitals = name.iter().take_while(|it| it.is_ascii_uppercase()).count();
    let mut name = (capitals > 0).then(|| name.to_vec())?;
    name[..capitals].make_ascii_lowercase();
    Some(name)
}
