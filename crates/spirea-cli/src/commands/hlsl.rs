//! `spirea hlsl`.

use spirea::hlsl::Options;
use spirea::tool::Audit;

use super::translate::{self, Target};
use crate::status::{Fatal, Status};

pub(crate) type Args = translate::Args<HlslArgs>;

#[derive(clap::Args)]
pub(crate) struct HlslArgs {}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let options = args.applied_to(Options::default());
    let audit = Audit::common(&options);
    let target = Target {
        extension: "hlsl",
        translate: |module, options| spirea::to_hlsl(module, options),
        link: spirea::hlsl::link,
    };
    args.run(&target, &options, &audit)
}
