//! The programs that the test runs.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

pub struct Tools {
    pub spirea: PathBuf,
    /// A conda environment with lavapipe, glslang and SPIRV-Tools.
    pub environment: PathBuf,
    pub work: PathBuf,
    /// Where the translations that pass are kept, if anywhere.
    pub keep: Option<PathBuf>,
}

/// What `spirea --format json` says of one input.
#[derive(Deserialize)]
pub struct Record {
    pub status: String,
    #[serde(default)]
    diagnostics: Vec<Value>,
    #[serde(default)]
    pub reflection: Value,
}

impl Record {
    pub fn error_code(&self) -> &str {
        let error = self.diagnostics.iter().find(|it| it["severity"] == "error");
        error.and_then(|it| it["code"].as_str()).unwrap_or(&self.status)
    }
}

impl Tools {
    pub fn reflect(&self, module: &Path) -> Result<Record> {
        record(Command::new(&self.spirea).arg("reflect").arg(module))
    }

    /// Writes `output`, in the language of its extension, and its reflection beside it.
    pub fn translate(&self, module: &Path, output: &Path, options: &[String]) -> Result<Record> {
        let mut command = Command::new(&self.spirea);
        command.args(output.extension()).arg("--reflect").args(options);
        record(command.arg(module).arg("-o").arg(output))
    }

    /// Builds a source with spirea, for Vulkan 1.2 unless `options` say otherwise.
    pub fn compile(&self, source: &Path, options: &[String], module: &Path) -> Result<()> {
        let mut command = Command::new(&self.spirea);
        command.arg(if is_assembly(source) { "as" } else { "compile" }).args(options);
        if !options.iter().any(|it| it.starts_with("--target-env")) {
            command.arg("--target-env=vulkan1.2");
        }
        succeed(command.arg(source).arg("-o").arg(module))
    }

    /// Builds GLSL or assembly with the reference tools.
    pub fn build(&self, source: &Path, target_env: &str, module: &Path) -> Result<()> {
        let mut command = self.peer(if is_assembly(source) { "spirv-as" } else { "glslang" });
        succeed(command.args(["--target-env", target_env, "-o"]).arg(module).arg(source))
    }

    pub fn optimize(&self, module: &Path, passes: &[impl AsRef<OsStr>], optimized: &Path) -> Result<()> {
        succeed(self.peer("spirv-opt").args(passes).args(["--scalar-block-layout", "-o"]).arg(optimized).arg(module))
    }

    /// Many modules need the same helper, so each is compiled once.
    pub fn compile_helper(&self, glsl: &str, stage: &str) -> Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        glsl.hash(&mut hasher);
        let folder = self.work.join("helpers");
        let source = folder.join(format!("{:016x}.{stage}", hasher.finish()));
        let module = source.with_extension("spv");
        if !module.exists() {
            fs::create_dir_all(folder)?;
            fs::write(&source, glsl)?;
            self.build(&source, "vulkan1.2", &module)?;
        }
        Ok(module)
    }

    /// The same for the Mesa that has OpenGL.
    pub fn on_llvmpipe(&self, command: Command, log: &str) -> Result<Command> {
        let mesa = self.environment.with_file_name("targets-env");
        let mut command = self.on_lavapipe(command, log)?;
        command
            .env("__EGL_VENDOR_LIBRARY_DIRS", mesa.join("share/glvnd/egl_vendor.d"))
            .env("LD_LIBRARY_PATH", mesa.join("lib"))
            .env("LIBGL_ALWAYS_SOFTWARE", "true");
        Ok(command)
    }

    /// Points a runner at lavapipe, and its standard error at the file `log`.
    pub fn on_lavapipe(&self, mut command: Command, log: &str) -> Result<Command> {
        let drivers = self.environment.join("share/vulkan/icd.d");
        let entries = fs::read_dir(&drivers).with_context(|| format!("cannot read {}", drivers.display()))?;
        let lavapipe = entries.flatten().find(|it| it.file_name().to_string_lossy().starts_with("lvp_icd"));
        command
            .env("VK_DRIVER_FILES", lavapipe.context("the environment has no lavapipe")?.path())
            .env("LD_LIBRARY_PATH", self.environment.join("lib"))
            .env("MESA_SHADER_CACHE_DIR", self.work.join("driver-cache"))
            // Compiling takes far longer than running.
            .env("GALLIVM_PERF", "nopt")
            // Without threads, invocations that race do so in the same order on both sides.
            .env("LP_NUM_THREADS", "0")
            .stderr(File::create(self.work.join(log))?);
        Ok(command)
    }

    /// Makes the folder for the files of one case.
    pub fn folder_for(&self, name: &str) -> Result<PathBuf> {
        let folder = self.work.join("cases").join(name.replace(['/', ' '], "_"));
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// Removes the folder of a case that has passed.
    pub fn finish_with(&self, folder: &Path) -> Result<()> {
        if let Some((keep, name)) = self.keep.as_ref().zip(folder.file_name())
            && folder.join("module.wgsl").exists()
        {
            fs::create_dir_all(keep)?;
            for extension in ["wgsl", "json"] {
                fs::copy(
                    folder.join("module").with_extension(extension),
                    keep.join(name).with_added_extension(extension),
                )?;
            }
        }
        Ok(fs::remove_dir_all(folder)?)
    }

    fn peer(&self, name: &str) -> Command {
        Command::new(self.environment.join("bin").join(name))
    }
}

fn is_assembly(source: &Path) -> bool {
    source.extension().is_some_and(|it| it == "spvasm")
}

fn record(spirea: &mut Command) -> Result<Record> {
    let output = spirea.args(["--format", "json", "-j", "1"]).output().context("cannot start spirea")?;
    serde_json::from_slice(&output.stdout)
        .with_context(|| format!("spirea gave no answer: {}", String::from_utf8_lossy(&output.stderr).trim()))
}

fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim());
    Ok(())
}
