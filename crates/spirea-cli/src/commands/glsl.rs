//! `spirea glsl`.

use spirea::glsl::{Descriptor, OutputOptions, Source, Version};
use spirea::tool::Audit;

use super::translate::{self, Target, assignment, number, parsed};
use crate::status::{Fatal, Status};

pub(crate) type Args = translate::Args<GlslOutputArgs>;

#[derive(clap::Args)]
#[command(next_help_heading = "GLSL output")]
pub(crate) struct GlslOutputArgs {
    /// The version to write: 330, 400 to 460, 300es (WebGL 2), 310es, 320es or vulkan
    #[arg(long, value_name = "VERSION", default_value_t)]
    glsl_version: Version,
    /// Leave the depth of positions in Vulkan's range, for a host that calls glClipControl with GL_ZERO_TO_ONE
    #[arg(long)]
    no_remap_depth: bool,
    /// Leave gl_PointCoord as it is, for a host that sets GL_POINT_SPRITE_COORD_ORIGIN to GL_LOWER_LEFT
    #[arg(long)]
    no_flip_point_coord: bool,
    /// Do not end the names of a vertex shader's blocks, samplers and images in _vs
    #[arg(long)]
    no_vertex_suffix: bool,
    /// Write subgroup operations for OpenGL, whose driver must then have GL_KHR_shader_subgroup
    #[arg(long)]
    subgroups: bool,
    /// Put a resource at this binding point or unit. WHAT is SET:BINDING[:ELEMENT] or push-constants
    #[arg(long, value_name = "WHAT=N", value_parser = |text: &str| assignment(text, parsed::<Source>, number))]
    slot: Vec<(Source, u32)>,
    /// The length, in OpenGL, of an array of descriptors that has none
    #[arg(long, value_name = "SET:BINDING=N", value_parser = |text: &str| assignment(text, parsed::<Descriptor>, number))]
    array_length: Vec<(Descriptor, u32)>,
}

impl GlslOutputArgs {
    fn options(&self) -> OutputOptions {
        let mut options = OutputOptions::default();
        options.version = self.glsl_version;
        options.remap_depth = !self.no_remap_depth;
        options.flip_point_coord = !self.no_flip_point_coord;
        options.suffix_vertex_uniforms = !self.no_vertex_suffix;
        options.subgroups = self.subgroups;
        options.slots.extend(self.slot.iter().copied());
        options.array_lengths.extend(self.array_length.iter().copied());
        options
    }
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let options = args.applied_to(args.target.options());
    let mut audit = Audit::common(&options);
    for (&source, slot) in &options.slots {
        let descriptor = if let Source::Descriptor { descriptor, .. } = source { Some(descriptor) } else { None };
        audit.slot(source, slot, descriptor.and_then(|it| options.array_lengths.get(&it).copied()));
    }
    options.array_lengths.iter().for_each(|(&descriptor, &length)| audit.array_length(descriptor, length));
    let target = Target {
        extension: "glsl",
        translate: |module, options| spirea::to_glsl(module, options),
        link: spirea::glsl::link,
    };
    args.run(&target, &options, &audit)
}
