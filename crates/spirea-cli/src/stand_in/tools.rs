//! The tools that the binary can act as.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use super::spirv_tools::SpirvTool;
use super::{glslang, glslc, spirv_cross, spirv_link, spirv_opt};
use crate::status::Fatal;

pub(crate) struct Tool {
    pub(super) name: &'static str,
    /// Takes the arguments after the program's name, and gives the exit status.
    run: fn(Vec<OsString>) -> Result<u8, Fatal>,
}

pub(super) const TOOLS: &[Tool] = &[
    Tool { name: "glslang", run: glslang::run },
    Tool { name: "glslangValidator", run: glslang::run },
    Tool { name: "glslc", run: glslc::run },
    Tool { name: "spirv-as", run: |arguments| SpirvTool::As.run(arguments) },
    Tool { name: "spirv-cross", run: spirv_cross::run },
    Tool { name: "spirv-dis", run: |arguments| SpirvTool::Dis.run(arguments) },
    Tool { name: "spirv-link", run: spirv_link::run },
    Tool { name: "spirv-opt", run: spirv_opt::run },
    Tool { name: "spirv-val", run: |arguments| SpirvTool::Val.run(arguments) },
];

/// The tool that the binary was called as, if it was.
pub(crate) fn called_as(program: &OsStr) -> Option<&'static Tool> {
    let name = Path::new(program).file_stem()?;
    TOOLS.iter().find(|tool| name.eq_ignore_ascii_case(tool.name))
}

impl Tool {
    /// Each of the tools exits with 1 on bad usage.
    pub(crate) fn run(&self, arguments: Vec<OsString>) -> ExitCode {
        ExitCode::from((self.run)(arguments).unwrap_or_else(|Fatal(message)| {
            // If standard error fails too, only the exit status is left.
            let _ = writeln!(io::stderr(), "{}: error: {}", self.name, spirea::tool::printable(&message));
            1
        }))
    }
}
