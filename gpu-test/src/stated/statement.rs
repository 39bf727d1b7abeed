//! What the comment at the top of a shader states. docs/execution-test.md lists the lines.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

use super::words::{self, Word};
use crate::format::Format;

/// One run of a shader, and what must come of it.
#[derive(Clone, Default)]
pub struct Statement {
    /// What tells it from the shader's other runs.
    pub name: String,
    pub compile_options: Vec<String>,
    pub optimizer_options: Vec<String>,
    pub wgsl_options: Vec<String>,
    pub constants: Vec<(u32, f64)>,
    /// The file of a fragment shader's partner, beside it.
    pub vertex: Option<String>,
    pub is_multisampled: bool,
    pub target: Option<Format>,
    pub given: Vec<(Place, Vec<Word>)>,
    pub expected: Vec<(Place, Vec<Word>)>,
    pub on_webgpu: Outcome,
    /// The module needs a feature that lavapipe lacks.
    pub skips_vulkan: bool,
}

#[derive(Clone, Copy)]
pub enum Place {
    /// Of set 0.
    Descriptor {
        binding: u32,
        element: usize,
    },
    PushConstants,
    Color,
    /// Only WebGPU has it.
    Prints,
}

#[derive(Clone, Default, PartialEq)]
pub enum Outcome {
    #[default]
    Values,
    /// `spirea wgsl` refuses it, with this code.
    Refused(String),
    /// The WGSL is valid, and its pipeline cannot be created.
    NoPipeline,
}

/// The runs of a source. A shader that expects nothing has none.
pub fn parse(source: &str) -> Result<Vec<Statement>> {
    let comments = source.lines().map_while(|line| line.strip_prefix("//").or(line.strip_prefix(';')));
    let is_key = |key: &str| key.starts_with(char::is_uppercase) && key.chars().all(char::is_alphabetic);
    let mut common = Statement::default();
    let mut runs = Vec::new();
    for (key, value) in comments.filter_map(|line| line.trim().split_once(':')).filter(|it| is_key(it.0)) {
        let value = value.trim();
        if key == "Run" {
            runs.push(Statement { name: value.into(), ..common.clone() });
        } else {
            runs.last_mut().unwrap_or(&mut common).add(key, value).with_context(|| format!("in `{key}: {value}`"))?;
        }
    }
    ensure!(runs.iter().all(Statement::expects_something), "a run expects nothing");
    if runs.is_empty() && common.expects_something() {
        runs.push(common);
    }
    Ok(runs)
}

impl Statement {
    fn expects_something(&self) -> bool {
        !self.expected.is_empty() || self.on_webgpu != Outcome::Values
    }

    fn add(&mut self, key: &str, value: &str) -> Result<()> {
        let arguments = value.split_whitespace().map(String::from);
        match key {
            "Right" => {}
            "Compile" => self.compile_options.extend(arguments),
            "Optimize" => self.optimizer_options.extend(arguments),
            "Options" => self.wgsl_options.extend(arguments),
            "Constant" => self.constants.push(assignment(value, |number| Ok(number.parse()?))?),
            "Vertex" => self.vertex = Some(value.into()),
            "Samples" if matches!(value, "1" | "4") => self.is_multisampled = value == "4",
            "Target" => self.target = Some(Format::named(value).map_err(Error::msg)?),
            "Given" => self.given.push(assignment(value, words::parse)?),
            "Expect" => self.expected.push(assignment(value, words::parse)?),
            "Refused" => self.on_webgpu = Outcome::Refused(value.into()),
            "Pipeline" if value == "fails" => self.on_webgpu = Outcome::NoPipeline,
            "Vulkan" if value == "skipped" => self.skips_vulkan = true,
            _ => bail!("there is no such statement"),
        }
        Ok(())
    }
}

fn assignment<K: FromStr<Err: Into<Error>>, V>(text: &str, value: fn(&str) -> Result<V>) -> Result<(K, V)> {
    let (left, right) = text.split_once('=').context("there is no `=`")?;
    Ok((left.trim().parse().map_err(Into::into)?, value(right.trim())?))
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text {
            "push-constants" => Self::PushConstants,
            "debug-printf" => Self::Prints,
            "color" => Self::Color,
            _ => {
                let (binding, element) = text.split_once(':').unwrap_or((text, "0"));
                Self::Descriptor { binding: binding.parse()?, element: element.parse()? }
            }
        })
    }
}
