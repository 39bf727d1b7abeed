//! `spirea glsl`.

use spirea::glsl::OutputOptions;
use spirea::tool::Audit;

use super::translate::{self, Target};
use crate::status::{Fatal, Status};

pub(crate) type Args = translate::Args<GlslOutputArgs>;

#[derive(clap::Args)]
pub(crate) struct GlslOutputArgs {}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let options = args.applied_to(OutputOptions::default());
    let audit = Audit::common(&options);
    let target = Target {
        extension: "glsl",
        translate: |module, options| spirea::to_glsl(module, options),
        link: spirea::glsl::link,
    };
    args.run(&target, &options, &audit)
}
