//! Where the peers are installed.

use std::env::{self, consts};
use std::path::PathBuf;

use anyhow::{Context, Result};
use libloading::Library;

fn root() -> Result<PathBuf> {
    let default = || Some(env::home_dir()?.join(".cache/spirea-peers"));
    Ok(env::var_os("SPIREA_PEERS").map(PathBuf::from).or_else(default).context("set SPIREA_PEERS")?.join("env"))
}

pub fn program(name: &str) -> Result<PathBuf> {
    Ok(root()?.join("bin").join(name).with_extension(consts::EXE_EXTENSION))
}

/// # Safety
/// Loading a library runs its initializers.
pub unsafe fn library(name: &str) -> Result<Library> {
    let path = root()?.join("lib").join(libloading::library_filename(name));
    // SAFETY: the caller vouches for the library.
    unsafe { Library::new(&path) }.with_context(|| format!("cannot load {}", path.display()))
}
