//! `spirea hlsl`.

use spirea::hlsl::{Descriptor, Options, Register, ShaderModel, Source};
use spirea::tool::Audit;

use super::translate::{self, Parsed, Target, assignment, number, parsed};
use crate::status::{Fatal, Status};

pub(crate) type Args = translate::Args<HlslArgs>;

#[derive(clap::Args)]
#[command(next_help_heading = "HLSL")]
pub(crate) struct HlslArgs {
    /// The oldest shader model that must compile the code: 5.0 or 5.1 for FXC, 6.0 to 6.9 for DXC
    #[arg(long, value_name = "MODEL", default_value_t)]
    shader_model: ShaderModel,
    /// Draw each point as an instanced quad, which gives PointSize and PointCoord. Give it to both stages
    #[arg(long)]
    point_quads: bool,
    /// Promise that every draw has 0 as its base vertex and its first instance
    #[arg(long)]
    zero_bases: bool,
    /// Map the position's Z from OpenGL's range, -W to W, to Direct3D's
    #[arg(long)]
    depth_from_opengl: bool,
    /// Put a binding in this register. WHAT is SET:BINDING[:ELEMENT][:sampler|:comparison|:state], push-constants or draw-parameters
    #[arg(long, value_name = "WHAT=SPACE:NUMBER", value_parser = |text: &str| assignment(text, source, parsed::<Register>))]
    slot: Vec<(Source, Register)>,
    /// The length of an array of descriptors that has none
    #[arg(long, value_name = "SET:BINDING=N", value_parser = |text: &str| assignment(text, parsed::<Descriptor>, number))]
    array_length: Vec<(Descriptor, u32)>,
}

impl HlslArgs {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.shader_model = self.shader_model;
        options.point_quads = self.point_quads;
        options.zero_bases = self.zero_bases;
        options.depth_from_opengl = self.depth_from_opengl;
        options.slots.extend(self.slot.iter().copied());
        options.array_lengths.extend(self.array_length.iter().copied());
        options
    }
}

fn source(text: &str) -> Parsed<Source> {
    match parsed(text)? {
        source @ (Source::Descriptor { .. } | Source::PushConstants | Source::DrawParameters) => Ok(source),
        _ => Err(format!("`{text}` is not a descriptor, push-constants or draw-parameters")),
    }
}

fn audit(options: &Options) -> Audit {
    let mut audit = Audit::common(options);
    for (&source, register) in &options.slots {
        match source {
            // Indices and counts of workgroups have a use for it too, which the audit does not look for.
            Source::DrawParameters => {}
            Source::Descriptor { descriptor, .. } => {
                audit.slot(source, register, options.array_lengths.get(&descriptor).copied());
            }
            _ => audit.slot(source, register, None),
        }
    }
    options.array_lengths.iter().for_each(|(&descriptor, &length)| audit.array_length(descriptor, length));
    audit
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let options = args.applied_to(args.target.options());
    let translate = |module: &_, options: &_| spirea::to_hlsl(module, options);
    args.run(&Target { extension: "hlsl", translate, link: spirea::hlsl::link }, &options, &audit(&options))
}
