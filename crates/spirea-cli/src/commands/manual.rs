//! `spirea completions` and `spirea man`.

use std::fs;
use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;

use crate::status::{self, Fatal, Status};

#[derive(clap::Args)]
pub(crate) struct CompletionsArgs {
    /// The shell that is to read the script
    shell: Shell,
}

pub(crate) fn completions(args: &CompletionsArgs, mut spirea: Command) -> Result<Status, Fatal> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut spirea, "spirea", &mut script);
    status::print(&script).map(|()| Status::Ok)
}

#[derive(clap::Args)]
pub(crate) struct ManArgs {
    /// Write spirea.1 and a page for each command under DIR, and print nothing
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
}

pub(crate) fn man(args: &ManArgs, spirea: Command) -> Result<Status, Fatal> {
    if let Some(folder) = &args.out_dir {
        let written = fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(spirea, folder));
        written.map_err(|error| Fatal(format!("cannot write in `{}`: {error}", folder.display())))?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(spirea.disable_help_subcommand(true))
            .render(&mut page)
            .expect("a vector takes any write");
        status::print(&page)?;
    }
    Ok(Status::Ok)
}
