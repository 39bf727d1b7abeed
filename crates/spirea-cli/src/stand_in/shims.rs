//! `spirea shims`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::tools::TOOLS;
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder for the links, which is made if need be. Put it first on the PATH
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let binary = env::current_exe().map_err(|error| Fatal(format!("cannot find this program's own file: {error}")))?;
    let name = |tool: &str| args.folder.join(format!("{tool}{}", env::consts::EXE_SUFFIX));
    let links: Vec<_> = TOOLS.iter().map(|tool| name(tool.name)).filter(|link| *link != binary).collect();
    if let Some(taken) = links.iter().find(|link| link.symlink_metadata().is_ok() && !is_shim(link, &binary)) {
        let taken = taken.display();
        return Err(Fatal(format!("`{taken}` exists, and is not a link to spirea; name another folder, or remove it")));
    }
    let failed = |path: &Path, error| Fatal(format!("cannot make `{}`: {error}", path.display()));
    fs::create_dir_all(&args.folder).map_err(|error| failed(&args.folder, error))?;
    for link in &links {
        match fs::remove_file(link) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => make_link(&binary, link),
        }
        .map_err(|error| failed(link, error))?;
    }
    Ok(Status::Ok)
}

/// Whether nothing is lost with this file: it is a link to some spirea, or has the very bytes of this one.
fn is_shim(path: &Path, binary: &Path) -> bool {
    match fs::read_link(path) {
        Ok(target) => target == binary || target.file_stem().is_some_and(|name| name == "spirea"),
        Err(_) => path.is_file() && fs::read(path).is_ok_and(|bytes| fs::read(binary).is_ok_and(|own| own == bytes)),
    }
}

#[cfg(unix)]
fn make_link(binary: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(binary, link)
}

/// On Windows a symbolic link needs a privilege, and a hard one the same drive.
#[cfg(not(unix))]
fn make_link(binary: &Path, link: &Path) -> io::Result<()> {
    fs::hard_link(binary, link).or_else(|_| fs::copy(binary, link).map(drop))
}
