//! What a host needs to run a translation, in OpenGL's own terms.

mod data;

use spirea_back::print::writer::Identifiers;
use spirea_ir::analysis::OverrideValues;
use spirea_ir::{BuiltIn, Dim, Global, Interpolation, Module, Name, SmallMap, Space, Stage, Type};

pub use self::data::{Block, Constant, Image, Reflection, Sampler, State, Uniform, Variable};
use crate::bindings::{Binding, Form};
use crate::context::Context;
use crate::features::{Feature, webgl_extension};
use crate::options::ShaderStage;
use crate::type_names::{enumerant, format_name, target, texture_enumerant};
use crate::version::Version;

pub(crate) fn reflect(m: &Module, cx: &Context, names: &Identifiers) -> Reflection {
    let entry = &m.entry_points[0];
    let defaults = OverrideValues::defaults(m);
    let size = || entry.workgroup_size.map(|it| defaults.get(m, m.resolve(it)).unwrap_or(1) as u32);
    let constant = |&(id, name, value): &(u32, Name, f64)| Constant { id, name: m.text(name).into_owned(), value };
    let for_webgl = cx.features.extensions.iter().filter(|_| cx.version() == Version::Es300);
    let mut reflection = Reflection {
        version: cx.version().name(),
        entry_point: m.text(entry.name).into_owned(),
        stage: ShaderStage::of(entry.stage).unwrap_or(ShaderStage::Compute),
        extensions: cx.features.extensions.clone(),
        webgl_extensions: for_webgl.map(|it| webgl_extension(it).name).collect(),
        uniform_blocks: Vec::new(),
        storage_blocks: Vec::new(),
        samplers: Vec::new(),
        images: Vec::new(),
        uniforms: Vec::new(),
        inputs: Vec::new(),
        outputs: Vec::new(),
        workgroup_size: (entry.stage == Stage::Compute).then(size),
        constants: cx.constants.iter().map(constant).collect(),
        state: State { enable: Vec::new(), reverses_front_face: false, provoking_vertex: None, clip_depth: None },
    };
    if cx.is_vulkan() {
        return reflection;
    }
    let mut uses = SmallMap::<_, _>::default();
    for binding in &cx.bindings {
        let (is_read, is_written) = uses.get_or_insert(binding.source, (false, false));
        *is_read |= binding.is_read;
        *is_written |= binding.is_written;
    }
    for binding in &cx.bindings {
        let (is_read, is_written) = uses[binding.source];
        reflection.add(m, cx, names, binding, access(is_read, is_written));
    }
    for &(parameter, global) in &cx.draw_parameters {
        let name = names.value(m.globals[global].place).to_owned();
        reflection.uniforms.push(Uniform { name, ty: enumerant(Type::I32), value: parameter.name() });
    }
    for &id in &cx.interface {
        let Global { place, space, io, .. } = m.globals[id];
        let Some(location) = io.location.filter(|_| io.built_in.is_none()) else { continue };
        let name = names.value(place).to_owned();
        let variable = Variable { name, location, index: io.blend_source.into(), ty: enumerant(m.ty(place)) };
        if space == Space::Input { &mut reflection.inputs } else { &mut reflection.outputs }.push(variable);
    }
    reflection.state = state(m, cx);
    reflection
}

impl Reflection {
    /// `unit_access` is that of all the uniforms that share the binding's descriptor.
    fn add(&mut self, m: &Module, cx: &Context, names: &Identifiers, binding: &Binding, unit_access: &'static str) {
        let Some(source) = binding.source else { return };
        let Global { place, space, attachment, .. } = m.globals[binding.global];
        let is_stated = cx.features.has(Feature::Bindings);
        let name = names.value(place).to_owned();
        match binding.form {
            Form::Block(ref block) => {
                let (list, target) = match space {
                    Space::Storage => (&mut self.storage_blocks, "SHADER_STORAGE_BUFFER"),
                    _ => (&mut self.uniform_blocks, "UNIFORM_BUFFER"),
                };
                list.push(Block {
                    name: names.value(block.label).to_owned(),
                    binding: binding.number,
                    is_stated,
                    target,
                    source,
                    size: block.layout.size,
                    access: access(true, binding.is_written),
                });
            }
            Form::Sampler { texture, sampler } => self.samplers.push(Sampler {
                name,
                unit: binding.number,
                is_stated,
                target: target(texture),
                ty: texture_enumerant(texture, "SAMPLER"),
                texture: source,
                sampler,
                compares: texture.is_depth,
                input_attachment: attachment,
            }),
            Form::Image(texture) => {
                self.images.push(Image {
                    name,
                    unit: binding.number,
                    is_stated,
                    target: target(texture),
                    ty: texture_enumerant(texture, "IMAGE"),
                    format: texture.storage.and_then(format_name).map(|it| it.to_ascii_uppercase()),
                    access: unit_access,
                    source,
                });
            }
            Form::Plain => {}
        }
    }
}

fn access(is_read: bool, is_written: bool) -> &'static str {
    match (is_read, is_written) {
        (_, false) => "READ_ONLY",
        (false, true) => "WRITE_ONLY",
        (true, true) => "READ_WRITE",
    }
}

fn state(m: &Module, cx: &Context) -> State {
    let stage = m.entry_points[0].stage;
    let interface = || cx.interface.iter().map(|&id| &m.globals[id]);
    let output = |built_in| interface().find(|it| it.space == Space::Output && it.io.built_in == Some(built_in));
    let is_cube = |it: &Binding| matches!(it.form, Form::Sampler { texture, .. } if texture.dim == Dim::Cube);
    let is_desktop = !cx.version().is_es();
    let switches = [
        (is_desktop && output(BuiltIn::PointSize).is_some(), "PROGRAM_POINT_SIZE"),
        (is_desktop && cx.bindings.iter().any(is_cube), "TEXTURE_CUBE_MAP_SEAMLESS"),
        (cx.is_per_sample, "SAMPLE_SHADING"),
    ];
    let mut enable: Vec<_> = switches.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect();
    let planes = output(BuiltIn::ClipDistance).and_then(|it| m.types.part_count(m.ty(it.place)));
    enable.extend((0..planes.unwrap_or(0)).map(|plane| format!("CLIP_DISTANCE{plane}")));
    let is_flat = interface().any(|it| it.io.built_in.is_none() && it.io.interpolation == Interpolation::Flat);
    let clip_depth = if cx.options.remap_depth { "NEGATIVE_ONE_TO_ONE" } else { "ZERO_TO_ONE" };
    State {
        enable,
        reverses_front_face: stage != Stage::Compute,
        provoking_vertex: is_flat.then_some("FIRST_VERTEX_CONVENTION"),
        clip_depth: (stage == Stage::Vertex).then_some(clip_depth),
    }
}
