//! `spirea wgsl` as a host sees it: its options, slots, linking and reflection.

mod interface;
mod lengths;
mod linking;
mod options;
mod readability;
mod reflection;
mod samplers;
mod shader;
mod sharing;
mod slots;
mod source_maps;
mod substitutes;

use serde_json::Value;
use shader::Shader;

use crate::sandbox::{Run, Sandbox};

/// The JSON line of one input.
struct Line(Value);

fn run(shaders: &[&Shader], options: &str) -> Run {
    let names: Vec<_> = (0..shaders.len()).map(|index| format!("{index}.spvasm")).collect();
    let sandbox = names.iter().zip(shaders).fold(Sandbox::new(), |it, (name, shader)| it.file(name, shader.text()));
    sandbox.run(&format!("wgsl --reflect --format json {options} {}", names.join(" ")))
}

#[track_caller]
fn translate(shader: &Shader, options: &str) -> Line {
    Line(run(&[shader], options).exits(0).lines().remove(0))
}

#[track_caller]
fn refuse(shader: &Shader, options: &str) -> Line {
    Line(run(&[shader], options).exits(3).lines().remove(0))
}

/// Translates a compute shader, expecting this exit status.
#[track_caller]
fn run_glsl(source: &str, options: &str, status: i32) -> Line {
    let sandbox = Sandbox::new().file("a.comp", format!("#version 450\n{source}"));
    Line(sandbox.run(&format!("wgsl a.comp --reflect --format json {options}")).exits(status).lines().remove(0))
}

/// Links two shaders, expecting this exit status.
#[track_caller]
fn link(shaders: [&Shader; 2], options: &str, status: i32) -> [Line; 2] {
    let mut lines = run(&shaders, &format!("--link {options}")).exits(status).lines();
    [Line(lines.remove(0)), Line(lines.remove(0))]
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

impl Line {
    #[track_caller]
    fn has(&self, wgsl: &str) -> &Self {
        let text = self.0["text"].as_str().unwrap();
        assert!(text.contains(wgsl), "`{wgsl}` is not in:\n{text}");
        self
    }

    fn reflected(&self, field: &str) -> &Value {
        &self.0["reflection"][field]
    }

    fn entry_point(&self) -> &Value {
        &self.reflected("entryPoints")[0]
    }

    fn bindings(&self, group: usize) -> Vec<u64> {
        items(&self.reflected("bindGroups")[group]["entries"])
            .iter()
            .map(|it| it["binding"].as_u64().unwrap())
            .collect()
    }

    /// An entry of group 0.
    #[track_caller]
    fn entry(&self, binding: u32) -> &Value {
        let entries = items(&self.reflected("bindGroups")[0]["entries"]);
        entries.iter().find(|it| it["binding"] == binding).unwrap_or_else(|| panic!("no {binding} in {entries:#?}"))
    }

    fn codes(&self) -> Vec<&str> {
        items(&self.0["diagnostics"]).iter().map(|it| it["code"].as_str().unwrap()).collect()
    }

    fn message(&self) -> &str {
        self.0["diagnostics"][0]["message"].as_str().unwrap()
    }
}
