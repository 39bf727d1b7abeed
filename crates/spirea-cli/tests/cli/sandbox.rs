//! A temporary folder to run `spirea` in, and modules to give it.

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use spirea::AssembleOptions;
use tempfile::TempDir;

/// Valid everywhere.
pub(crate) const SHADER: &str = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 8 4 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%start = OpLabel
OpReturn
OpFunctionEnd
"#;

pub(crate) const COLOR: &str =
    "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(0.5); }\n";

/// A vertex shader `first` that writes 0.25, and a fragment shader `second` that writes 0.75.
pub(crate) const TWO_STAGES: &str = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %first "first" %position
OpEntryPoint Fragment %second "second" %color
OpExecutionMode %second OriginUpperLeft
OpDecorate %position BuiltIn Position
OpDecorate %color Location 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%pointer = OpTypePointer Output %vec4
%position = OpVariable %pointer Output
%color = OpVariable %pointer Output
%low = OpConstant %float 0.25
%high = OpConstant %float 0.75
%lows = OpConstantComposite %vec4 %low %low %low %low
%highs = OpConstantComposite %vec4 %high %high %high %high
%first = OpFunction %void None %signature
%1 = OpLabel
OpStore %position %lows
OpReturn
OpFunctionEnd
%second = OpFunction %void None %signature
%2 = OpLabel
OpStore %color %highs
OpReturn
OpFunctionEnd
"#;

/// Vulkan has no `Linkage`. Other environments accept this.
pub(crate) const LIBRARY: &str = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";

pub(crate) fn binary(text: &str) -> Vec<u8> {
    spirea::assemble(text, &AssembleOptions::default()).unwrap().into_iter().flat_map(u32::to_le_bytes).collect()
}

pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A sandbox with [`SHADER`] under each of these names.
    pub(crate) fn with_modules(names: &[&str]) -> Self {
        names.iter().fold(Self::new(), |sandbox, name| sandbox.file(name, binary(SHADER)))
    }

    pub(crate) fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Every file, hidden ones too.
    pub(crate) fn files(&self) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.0.path()).sort_by_file_name().into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files
            .map(|file| file.path().strip_prefix(self.0.path()).unwrap().to_string_lossy().replace('\\', "/"))
            .collect()
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spirea"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs a script, in which `$SPIREA` is the binary.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Run {
        let mut shell = Command::new("sh");
        Run::of(shell.args(["-c", script]).env("SPIREA", env!("CARGO_BIN_EXE_spirea")).current_dir(self.0.path()))
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    pub(crate) fn run_with_stdin(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        Run::of(self.command(arguments).stdin(stdin))
    }
}

pub(crate) struct Run {
    status: Option<i32>,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self { status: output.status.code(), stdout: output.stdout, stderr: String::from_utf8(output.stderr).unwrap() }
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", String::from_utf8_lossy(&self.stdout), self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn complains(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "`{words}` is not in:\n{}", self.stderr);
        self
    }

    pub(crate) fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }

    pub(crate) fn lines(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// One string field of each JSON line.
    pub(crate) fn column(&self, field: &str) -> Vec<String> {
        self.lines().iter().map(|line| line[field].as_str().unwrap_or_default().replace('\\', "/")).collect()
    }
}
