//! What naga does in each contest.

use std::fs;
use std::path::Path;

use anyhow::Result;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Reads, validates and writes, with the settings under which naga translates the most. It flips Y, as spirea does.
pub fn to_wgsl(bytes: &[u8]) -> Result<String> {
    let options = naga::front::spv::Options { strict_capabilities: false, ..Default::default() };
    let module = naga::front::spv::parse_u8_slice(bytes, &options)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    Ok(naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())?)
}

/// Reads, validates and writes SPIR-V, which it does not validate. It adds no bounds checks, where spirea does.
pub fn from_wgsl(text: &str) -> Result<Vec<u32>> {
    let module = naga::front::wgsl::parse_str(text)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    // This borrows a module that has no overrides.
    let (module, info) = naga::back::pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;
    let options = naga::back::spv::Options { lang_version: (1, 3), ..Default::default() };
    Ok(naga::back::spv::write_vec(&module, &info, &options, None)?)
}

/// The least that a command could do: it writes each file in place, and checks nothing before it does.
pub fn folder_to_wgsl(inputs: &Path, outputs: &Path) -> Result<()> {
    fs::create_dir_all(outputs)?;
    for entry in fs::read_dir(inputs)? {
        let entry = entry?;
        fs::write(outputs.join(entry.file_name()).with_extension("wgsl"), to_wgsl(&fs::read(entry.path())?)?)?;
    }
    Ok(())
}
