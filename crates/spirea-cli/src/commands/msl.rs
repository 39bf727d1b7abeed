//! `spirea msl`.

use spirea::msl::{Descriptor, Options, Part, Platform, Source, Version};
use spirea::tool::Audit;

use super::translate::{self, Parsed, Target, assignment, number};
use crate::status::{Fatal, Status};

pub(crate) type Args = translate::Args<MslArgs>;

#[derive(clap::Args)]
#[command(next_help_heading = "MSL")]
pub(crate) struct MslArgs {
    /// The version of MSL: 2.3, 2.4, 3.0 or 3.1 [default: 3.0]
    #[arg(long, value_name = "VERSION")]
    msl_version: Option<Version>,
    /// macos or ios [default: macos]
    #[arg(long)]
    platform: Option<Platform>,
    /// Take the depth of a position as OpenGL's, from -w to w, and move it to Metal's range
    #[arg(long)]
    depth_from_opengl: bool,
    /// Read each subpass input from the colour attachment of its index, on an Apple GPU, and not from a texture
    #[arg(long)]
    framebuffer_fetch: bool,
    /// Bind these descriptor sets as one argument buffer each
    #[arg(long, value_name = "SET", value_delimiter = ',')]
    argument_buffer: Vec<u32>,
    /// Give a binding this index. WHAT is SET:BINDING[:sampler], set:SET, push-constants, buffer-sizes or draw-parameters
    #[arg(long, value_name = "WHAT=INDEX", value_parser = |text: &str| assignment(text, source, number))]
    slot: Vec<(Source, u32)>,
    /// Keep this storage image in a buffer, as a shader that uses it atomically does before MSL 3.1
    #[arg(long, value_name = "SET:BINDING")]
    image_buffer: Vec<Descriptor>,
}

impl MslArgs {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.version = self.msl_version.unwrap_or(options.version);
        options.platform = self.platform.unwrap_or(options.platform);
        options.depth_from_opengl = self.depth_from_opengl;
        options.framebuffer_fetch = self.framebuffer_fetch;
        options.argument_buffers.clone_from(&self.argument_buffer);
        options.slots.extend(self.slot.iter().copied());
        options.image_buffers.clone_from(&self.image_buffer);
        options
    }
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let options = args.applied_to(args.target.options());
    let mut audit = Audit::common(&options);
    options.slots.iter().for_each(|(&source, index)| audit.slot(source, index, None));
    options.argument_buffers.iter().for_each(|&set| audit.argument_buffer(set));
    options.image_buffers.iter().for_each(|&at| audit.image_buffer(at));
    let target = Target {
        extension: "metal",
        translate: |module, options| spirea::to_msl(module, options),
        link: spirea::msl::link,
    };
    args.run(&target, &options, &audit)
}

fn source(text: &str) -> Parsed<Source> {
    match text.parse() {
        Ok(Source::Descriptor { element: 1.., .. }) => Err("an array moves as a whole, so name no element".to_owned()),
        Ok(source @ Source::Descriptor { part: Part::Main | Part::Sampler, .. }) => Ok(source),
        Ok(Source::Descriptor { .. } | Source::DebugPrintf) | Err(_) => Err(format!(
            "`{text}` is not SET:BINDING[:sampler], set:SET, push-constants, buffer-sizes or draw-parameters"
        )),
        Ok(source) => Ok(source),
    }
}
