//! Takes one case from its file to its verdict.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::cases::Case;
use crate::compare::{self, Evidence};
use crate::host::Host;
use crate::job::DescriptorKind::{StorageImage, StorageTexelBuffer, UniformTexelBuffer};
use crate::job::{Job, Reply, Request};
use crate::memory::{CAUTIOUS, Memory, VARIED};
use crate::reflection::Reflection;
use crate::runner::Runner;
use crate::tools::{Record, Tools};
use crate::{plan, undefined};

/// How many times a module runs on nudged inputs, to show how much rounding can change.
const NUDGES: u64 = 24;
const DOES_NOT_RUN: &str = "the module does not run on Vulkan";

/// A module's verdict is the greatest of its runs'.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Skipped(String),
    Same(Evidence),
    /// The results differ, but by little more than they do on Vulkan when the last bits of the inputs change.
    SameButForRounding,
    /// The results differ, but not when every undefined value is given one.
    SameIfDefined,
    Differs(String),
    /// The module runs on Vulkan, and what it is compared with does not.
    Failed(String),
}

/// What each module is compared with.
pub enum Rival {
    /// Its translation to the language that has this extension, with one text replaced by another.
    Translation { runner: Box<Runner>, extension: &'static str, edit: Option<[String; 2]> },
    /// The module of the same name in this folder.
    Folder(PathBuf),
}

pub struct Tester {
    pub tools: Tools,
    pub vulkan: Runner,
    pub rival: Rival,
    pub seeds: usize,
}

/// The two modules to compare, and the folder for their files.
struct Pair<'a> {
    module: PathBuf,
    rival: PathBuf,
    folder: &'a Path,
}

impl Pair<'_> {
    fn defined(&self) -> Result<Self> {
        let defined = |path: &Path, name| {
            if path.extension().is_some_and(|it| it == "wgsl") {
                return anyhow::Ok(path.to_owned());
            } else if path.extension().is_some_and(|it| it == "glsl") {
                return Ok(self.folder.join("defined.glsl"));
            }
            undefined::define(path, &self.folder.join(name)).map(|()| self.folder.join(name))
        };
        Ok(Self {
            module: defined(&self.module, "defined.spv")?,
            rival: defined(&self.rival, "defined-other.spv")?,
            ..*self
        })
    }
}

impl Tester {
    pub fn test(&mut self, case: &Case, folder: &Path) -> Result<Verdict> {
        if case.is_wgsl() {
            return self.test_wgsl(case, folder);
        }
        let module = match self.module(case, folder) {
            Ok(module) => module,
            Err(error) => return Ok(Verdict::Skipped(format!("the reference tools cannot build it\n{error}"))),
        };
        let record = self.tools.reflect(&module)?;
        if record.status != "ok" {
            return Ok(Verdict::Skipped(format!("not valid for Vulkan\n{}", record.error_code())));
        }
        let reflection: Reflection = serde_json::from_value(record.reflection)?;
        let extension = if let Rival::Translation { extension, .. } = self.rival { extension } else { "wgsl" };
        let text = folder.join("module").with_extension(extension);
        let translation = self.translate(&module, &reflection, &text, &case.options)?;
        let (rival, rival_bindings) = match (&self.rival, translation.status.as_str()) {
            (Rival::Translation { .. }, "ok") => {
                self.edit(&text)?;
                (text, Vec::new())
            }
            (Rival::Translation { .. }, "unsupported") => {
                return Ok(Verdict::Skipped(format!("not translated: {}", translation.error_code())));
            }
            (Rival::Translation { .. }, _) => {
                return Ok(Verdict::Failed(format!("spirea: {}", translation.error_code())));
            }
            (Rival::Folder(other), _) => {
                let rival = other.join(&case.relative);
                if !rival.exists() {
                    return Ok(Verdict::Skipped("the other folder has no such module".into()));
                }
                let record = self.tools.reflect(&rival)?;
                if record.status != "ok" {
                    return Ok(Verdict::Failed(format!("the other module is not valid: {}", record.error_code())));
                }
                let descriptors = serde_json::from_value::<Reflection>(record.reflection)?.descriptors;
                (
                    rival,
                    descriptors
                        .iter()
                        .filter(|it| !it.entry_points.is_empty())
                        .map(|it| (it.set, it.binding))
                        .collect(),
                )
            }
        };
        let mut host = Host::new(translation.reflection, &case.options);
        host.launch.clone_from(&case.launch);
        let pair = Pair { module, rival, folder };
        let all = 0..reflection.entry_points.len();
        let verdict = self.test_entry_points(&pair, &reflection, &host, all.clone(), &rival_bindings)?;
        if !matches!(verdict, Verdict::Differs(_)) {
            return Ok(verdict);
        }
        let defined = pair.defined()?;
        // WGSL makes the same choices by itself.
        if extension == "glsl" {
            if self.translate(&defined.module, &reflection, &defined.rival, &case.options)?.status != "ok" {
                return Ok(verdict);
            }
            self.edit(&defined.rival)?;
        }
        Ok(match self.test_entry_points(&defined, &reflection, &host, all, &rival_bindings)? {
            Verdict::Same(_) | Verdict::SameButForRounding => Verdict::SameIfDefined,
            remaining @ Verdict::Differs(_) => remaining,
            _ => verdict,
        })
    }

    /// Here the source is the rival of spirea's module of it. Each entry point may have a layout of its own.
    fn test_wgsl(&mut self, case: &Case, folder: &Path) -> Result<Verdict> {
        let record = self.tools.reflect(&case.path)?;
        match record.status.as_str() {
            "ok" => {}
            "unsupported" => return Ok(Verdict::Skipped(format!("not compiled: {}", record.error_code()))),
            _ => return Ok(Verdict::Failed(format!("spirea: {}", record.error_code()))),
        }
        let reflection: Reflection = serde_json::from_value(record.reflection)?;
        let pair = |module| Pair { module: folder.join(module), rival: folder.join("module.wgsl"), folder };
        let (checked, unchecked) = (pair("module.spv"), pair("unchecked.spv"));
        self.tools.compile(&case.path, &case.options, &checked.module)?;
        let mut worst = Verdict::Skipped("no entry point".into());
        for (index, entry) in reflection.entry_points.iter().enumerate() {
            let only = ["--only".to_owned(), entry.name.clone()];
            let layout = self.tools.translate(&case.path, &checked.rival, &only)?;
            if layout.status != "ok" {
                return Ok(Verdict::Failed(format!("spirea: {}", layout.error_code())));
            }
            fs::write(&checked.rival, fs::read(&case.path)?)?;
            let host = Host::new(layout.reflection, &case.options);
            // `_ = &buffer` asks for a binding, and leaves no trace in the module.
            let named = host.visible_bindings();
            let mut verdict = self.test_entry_points(&checked, &reflection, &host, [index], &named)?;
            // WGSL lets an access out of bounds give one of several values, and Dawn leaves some of those to the driver.
            if matches!(verdict, Verdict::Differs(_)) {
                self.tools.compile(&case.path, &["--unchecked".to_owned()], &unchecked.module)?;
                if let Verdict::Same(_) =
                    self.test_entry_points(&unchecked.defined()?, &reflection, &host, [index], &named)?
                {
                    verdict = Verdict::SameIfDefined;
                }
            }
            if let Verdict::Differs(_) | Verdict::Failed(_) = verdict {
                return Ok(verdict);
            }
            worst = if index == 0 { verdict } else { worst.max(verdict) };
        }
        Ok(worst)
    }

    fn module(&self, case: &Case, folder: &Path) -> Result<PathBuf> {
        let (mut module, built) = (case.path.clone(), folder.join("module.spv"));
        if case.is_source() {
            self.tools.build(&module, case.target_env(), &built)?;
            module = built.clone();
        }
        if case.is_optimized {
            self.tools.optimize(&module, &["-O"], &built)?;
            module = built;
        }
        Ok(module)
    }

    /// Where the module is refused, tries again with the lengths and formats that only a host can give.
    fn translate(&self, module: &Path, reflection: &Reflection, text: &Path, options: &[String]) -> Result<Record> {
        let record = self.tools.translate(module, text, options)?;
        let mut choices = Vec::new();
        for descriptor in &reflection.descriptors {
            let slot = format!("{}:{}", descriptor.set, descriptor.binding);
            if descriptor.count.is_none() {
                choices.push(format!("--array-length={slot}={}", plan::UNSIZED_ARRAY_LENGTH));
            }
            if let (StorageImage | UniformTexelBuffer | StorageTexelBuffer, Some(image)) =
                (descriptor.descriptor_type, &descriptor.image)
                && image.format.is_none()
                && text.extension().is_some_and(|it| it == "wgsl")
            {
                choices.push(format!("--storage-format={slot}={}", descriptor.storage_format(image).name));
            }
        }
        if record.status != "unsupported" || choices.is_empty() {
            return Ok(record);
        }
        self.tools.translate(module, text, &[&choices, options].concat())
    }

    fn edit(&self, translation: &Path) -> Result<()> {
        let Rival::Translation { edit: Some([from, to]), .. } = &self.rival else { return Ok(()) };
        Ok(fs::write(translation, fs::read_to_string(translation)?.replace(from, to))?)
    }

    fn test_entry_points(
        &mut self,
        pair: &Pair,
        reflection: &Reflection,
        host: &Host,
        indices: impl IntoIterator<Item = usize>,
        rival_bindings: &[(u32, u32)],
    ) -> Result<Verdict> {
        let mut verdict = None;
        for index in indices {
            let (mut job, memory) = match plan::plan(&self.tools, reflection, host, index, rival_bindings) {
                Ok(plan) => plan,
                Err(reason) => {
                    verdict = verdict.max(Some(Verdict::Skipped(reason.to_string())));
                    continue;
                }
            };
            for constants in plan::specializations(reflection, host) {
                job.constants = constants;
                match self.compare(pair, &job, &memory)? {
                    // The files in the folder stay those of this run.
                    fault @ (Verdict::Differs(_) | Verdict::Failed(_)) => return Ok(fault),
                    other => verdict = verdict.max(Some(other)),
                }
            }
        }
        Ok(verdict.unwrap_or_else(|| Verdict::Skipped("no entry point".into())))
    }

    fn compare(&mut self, pair: &Pair, job: &Job, memory: &Memory) -> Result<Verdict> {
        match self.compare_on(pair, job, memory, &memory.seeded(self.seeds, VARIED))? {
            Verdict::Skipped(why) if why.starts_with(DOES_NOT_RUN) => {
                self.compare_on(pair, job, memory, &memory.seeded(self.seeds, CAUTIOUS))
            }
            verdict => Ok(verdict),
        }
    }

    fn compare_on(&mut self, pair: &Pair, job: &Job, memory: &Memory, input: &[u8]) -> Result<Verdict> {
        let [input_path, expected, actual] = ["input", "expected", "actual"].map(|name| pair.folder.join(name));
        fs::write(&input_path, input)?;
        fs::write(pair.folder.join("job.json"), serde_json::to_vec(job)?)?;
        let request = |module: &Path, output: &Path| Request {
            job: job.clone(),
            module: module.into(),
            input: input_path.clone(),
            output: output.into(),
        };
        match self.vulkan.run(&request(&pair.module, &expected))? {
            Reply::Done => {}
            Reply::Lacks(what) => return Ok(Verdict::Skipped(format!("the Vulkan device lacks {what}"))),
            Reply::NoPipeline(why) | Reply::Failed(why) => {
                return Ok(Verdict::Skipped(format!("{DOES_NOT_RUN}\n{why}")));
            }
        }
        let runner = if let Rival::Translation { runner, .. } = &mut self.rival { runner } else { &mut self.vulkan };
        match runner.run(&request(&pair.rival, &actual))? {
            Reply::Done => {}
            Reply::Lacks(what) => return Ok(Verdict::Skipped(format!("the WebGPU device lacks {what}"))),
            Reply::NoPipeline(why) | Reply::Failed(why) => return Ok(Verdict::Failed(why)),
        }
        let (expected, mut actual) = (fs::read(expected)?, fs::read(actual)?);
        ensure!(expected.len() == input.len() && actual.len() == input.len(), "a runner's output has the wrong size");
        // OpenGL has a front end of its own, which takes sums and products in another order.
        let rounds_apart = matches!(self.rival, Rival::Translation { extension: "glsl", .. });
        if rounds_apart && compare::difference(memory, &expected, &actual).is_some() {
            let nudged = self.run_nudged(pair, job, memory, input)?;
            compare::forgive_rounding(memory, &expected, &nudged, &mut actual);
            if compare::difference(memory, &expected, &actual).is_none() {
                return Ok(Verdict::SameButForRounding);
            }
        }
        Ok(match compare::difference(memory, &expected, &actual) {
            Some(how) if job.constants.is_empty() => Verdict::Differs(how),
            Some(how) => Verdict::Differs(format!("with constants set, {how}")),
            None => Verdict::Same(compare::evidence(memory, input, &expected)),
        })
    }

    fn run_nudged(&mut self, pair: &Pair, job: &Job, memory: &Memory, blocks: &[u8]) -> Result<Vec<Vec<u8>>> {
        let [input, output] = ["nudged-input", "nudged"].map(|name| pair.folder.join(name));
        fs::write(&input, (0..NUDGES).flat_map(|seed| memory.nudged(blocks, seed)).collect::<Vec<_>>())?;
        let request = Request { job: job.clone(), module: pair.module.clone(), input, output };
        let Reply::Done = self.vulkan.run(&request)? else { return Ok(Vec::new()) };
        Ok(fs::read(request.output)?.chunks(blocks.len()).map(<[u8]>::to_vec).collect())
    }
}
