//! Runs shaders that state their own results. spirea compiles each for Vulkan and translates it for WebGPU, and both
//! must give those values.

pub mod statement;
mod values;
mod words;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use self::statement::{Outcome, Statement};
use crate::host::Host;
use crate::job::{Helper, Job, Reply, Request};
use crate::memory::VARIED;
use crate::reflection::Reflection;
use crate::runner::Runner;
use crate::tools::Tools;
use crate::{HERE, cases, plan};

/// The partner of a fragment shader that names none.
const COVER: &str = "stated/cover.vert";

pub struct Checker {
    pub tools: Tools,
    pub vulkan: Runner,
    pub dawn: Runner,
}

impl Checker {
    /// Whether every run of every shader under `inputs` comes out as stated.
    pub fn check_all(&mut self, inputs: &[PathBuf], is_verbose: bool) -> Result<bool> {
        let mut right = 0;
        let mut total = 0;
        for source in inputs.iter().map(|input| cases::sources(input)).collect::<Result<Vec<_>>>()?.concat() {
            let runs = statement::parse(&fs::read_to_string(&source)?).with_context(|| source.display().to_string())?;
            for run in runs {
                let name = format!("{} {}", source.display(), run.name).trim_end().to_owned();
                let folder = self.tools.folder_for(&name)?;
                total += 1;
                if let Err(error) = self.check(&source, &run, &folder) {
                    println!("wrong   {name}: {error:#}");
                    continue;
                }
                if is_verbose {
                    println!("right   {name}");
                }
                right += 1;
                self.tools.finish_with(&folder)?;
            }
        }
        ensure!(total > 0, "no shader states a result");
        println!("{right} of {total} runs come out as stated");
        Ok(right == total)
    }

    fn check(&mut self, source: &Path, statement: &Statement, folder: &Path) -> Result<()> {
        let module = folder.join("module.spv");
        let wgsl = module.with_extension("wgsl");
        self.tools.compile(source, &statement.compile_options, &module)?;
        if !statement.optimizer_options.is_empty() {
            self.tools.optimize(&module, &statement.optimizer_options, &module)?;
        }
        let record = self.tools.reflect(&module)?;
        ensure!(record.status == "ok", "the module is not valid: {}", record.error_code());
        let reflection: Reflection = serde_json::from_value(record.reflection)?;
        let translation = self.tools.translate(&module, &wgsl, &statement.wgsl_options)?;
        let refusal = (translation.status != "ok").then(|| translation.error_code().to_owned());
        let is_fragment = reflection.entry_points.first().is_some_and(|it| it.stage == "fragment");
        let partner = is_fragment.then(|| self.partner(source, statement, folder)).transpose()?;
        let mut host = Host::new(translation.reflection, &statement.wgsl_options);
        host.filters_beside_twins = true;
        let (job, memory) = plan::stated(&self.tools, &reflection, &host, statement, partner)?;

        let mut block = memory.seeded(1, VARIED);
        values::give(statement, &job, &mut block)?;
        fs::write(folder.join("input"), block)?;
        let run = Run { statement, job, folder };
        if !statement.skips_vulkan {
            run.gives_values(&mut self.vulkan, &module).context("on Vulkan")?;
        }
        match (&statement.on_webgpu, refusal) {
            (Outcome::Refused(expected), Some(code)) if *expected == code => Ok(()),
            (_, Some(code)) => Err(anyhow!("the translation is refused: {code}")),
            (Outcome::Refused(_), None) => Err(anyhow!("the translation is not refused")),
            (Outcome::NoPipeline, None) => run.has_no_pipeline(&mut self.dawn, &wgsl).context("on WebGPU"),
            (Outcome::Values, None) => run.gives_values(&mut self.dawn, &wgsl).context("on WebGPU"),
        }
    }

    /// The vertex shader of a draw. It is translated by itself, so the stages must fit without linking.
    fn partner(&self, source: &Path, statement: &Statement, folder: &Path) -> Result<Helper> {
        let source = statement.vertex.as_ref().map_or(Path::new(HERE).join(COVER), |name| source.with_file_name(name));
        let spirv = folder.join("vertex.spv");
        let wgsl = spirv.with_extension("wgsl");
        self.tools.compile(&source, &statement.compile_options, &spirv)?;
        let record = self.tools.translate(&spirv, &wgsl, &statement.wgsl_options)?;
        ensure!(record.status == "ok", "the vertex shader is refused: {}", record.error_code());
        Ok(Helper { spirv, glsl: String::new(), wgsl: fs::read_to_string(wgsl)? })
    }
}

/// A job whose input is in `folder`.
struct Run<'a> {
    statement: &'a Statement,
    job: Job,
    folder: &'a Path,
}

impl Run<'_> {
    fn request(&self, module: &Path) -> Request {
        let [input, output] = ["input", "output"].map(|name| self.folder.join(name));
        Request { job: self.job.clone(), module: module.into(), input, output }
    }

    fn gives_values(&self, runner: &mut Runner, module: &Path) -> Result<()> {
        // Where only a refusal is stated, the run may be one that Vulkan leaves undefined.
        if self.statement.expected.is_empty() {
            return Ok(());
        }
        let request = self.request(module);
        let is_wgsl = module.extension().is_some_and(|it| it == "wgsl");
        match runner.run(&request)? {
            Reply::Done => values::check(self.statement, &self.job, &fs::read(request.output)?, is_wgsl),
            Reply::Lacks(what) => bail!("the device lacks {what}"),
            Reply::NoPipeline(why) | Reply::Failed(why) => bail!(why),
        }
    }

    fn has_no_pipeline(&self, runner: &mut Runner, module: &Path) -> Result<()> {
        match runner.run(&self.request(module))? {
            Reply::NoPipeline(_) => Ok(()),
            Reply::Done => bail!("the pipeline is created"),
            Reply::Lacks(why) | Reply::Failed(why) => bail!("it fails before the pipeline is created: {why}"),
        }
    }
}
