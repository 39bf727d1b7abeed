//! `spirea msl`.

use spirea::msl::Options;
use spirea::tool::Audit;

use super::translate::{self, Target};
use crate::status::{Fatal, Status};

pub(crate) type Args = translate::Args<MslArgs>;

#[derive(clap::Args)]
pub(crate) struct MslArgs {}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let options = args.applied_to(Options::default());
    let audit = Audit::common(&options);
    let target = Target {
        extension: "metal",
        translate: |module, options| spirea::to_msl(module, options),
        link: spirea::msl::link,
    };
    args.run(&target, &options, &audit)
}
