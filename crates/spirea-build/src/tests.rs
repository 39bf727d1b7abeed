//! Builds of small folders. `examples/wgpu/check` has Cargo itself run one.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::cargo::{self, Script};
use crate::{Build, Error, Manifest, glsl, hlsl, msl, opt, wgsl};

const VERTEX: &str = "#version 450\nlayout(location = 0) out vec4 tint;\nvoid main() { gl_Position = tint = vec4(1); }";
const FRAGMENT: &str = "#version 450
layout(location = 0) in vec3 tint;
layout(location = 0) out vec4 color;
layout(binding = 3) uniform sampler2D albedo;
void main() { color = texture(albedo, tint.xy); }";
const COMPUTE: &str = "#version 450\nvoid main() {}";

struct Project(TempDir);

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (name, text) in files {
            fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
            fs::write(project.path(name), text).unwrap();
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn build(&self) -> Build {
        Build::new(self.path("shaders"))
    }

    /// The directives, with the project's own path left out.
    fn run(&self, build: &impl Script) -> Result<Vec<String>, Error> {
        let (directives, result) = cargo::run(build, &self.path("out"));
        let root = self.path("").display().to_string();
        result.map(|()| directives.iter().map(|it| it.replace(&root, "")).collect())
    }

    fn error(&self, build: &impl Script) -> String {
        self.run(build).unwrap_err().to_string()
    }

    fn outputs(&self) -> Vec<String> {
        let out = self.path("out");
        let all = WalkDir::new(&out).sort_by_file_name().into_iter().flatten().filter(|it| it.file_type().is_file());
        all.map(|it| it.path().strip_prefix(&out).unwrap().display().to_string()).collect()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }
}

#[test]
fn the_outputs_mirror_the_folder() {
    let project = Project::with(&[("shaders/post/a.frag", FRAGMENT), ("shaders/notes.txt", "")]);
    project.run(project.build().wgsl(wgsl::Options::default())).unwrap();
    let expected = ["spv", "spv.json", "wgsl", "wgsl.json"].map(|it| format!("shaders/post/a.frag.{it}"));
    assert_eq!(project.outputs(), expected);

    let module = fs::read(project.path("out/shaders/post/a.frag.spv")).unwrap();
    spirea::validate(&module, &spirea::ValidateOptions::new(spirea::TargetEnv::Vulkan1_0)).unwrap();
    assert_eq!(project.json("out/shaders/post/a.frag.spv.json")["descriptors"][0]["binding"], 3);
    assert_eq!(project.json("out/shaders/post/a.frag.wgsl.json")["bindGroups"][0]["entries"][1]["binding"], 103);
}

#[test]
fn a_source_map_is_written_on_request() {
    let project = Project::with(&[("shaders/a.frag", FRAGMENT)]);
    let mut options = wgsl::Options::default();
    options.source_map = true;
    project.run(project.build().wgsl(options)).unwrap();
    assert_eq!(project.json("out/shaders/a.frag.wgsl.map")["sourcesContent"][0], FRAGMENT);
}

#[test]
fn a_deleted_shader_leaves_no_output_and_a_variant_keeps_its_own() {
    let project = Project::with(&[("shaders/a.comp", COMPUTE), ("shaders/b.comp", COMPUTE)]);
    project.run(&project.build()).unwrap();
    fs::remove_file(project.path("shaders/b.comp")).unwrap();
    project.run(&project.build()).unwrap();
    project.run(project.build().out_name("wide")).unwrap();
    let modules: Vec<_> = project.outputs().into_iter().filter(|name| name.ends_with(".spv")).collect();
    assert_eq!(modules, ["shaders/a.comp.spv", "wide/a.comp.spv"]);
}

#[test]
fn cargo_watches_the_folders_and_every_include() {
    let project = Project::with(&[
        ("shaders/a.comp", "#version 450\n#include <b.glsl>\n#include \"../far/c.glsl\"\nvoid main() { c(N); }"),
        ("lib/b.glsl", "#include \"../far/c.glsl\""),
        ("far/c.glsl", "\u{feff}#pragma once\nvoid c(int n) {}"),
    ]);
    let mut build = project.build();
    build.include_dir(project.path("missing")).include_dir(project.path("lib")).define("N", "1");
    let watched = ["shaders", "lib", "lib/../far/c.glsl", "lib/b.glsl", "shaders/a.comp"];
    assert_eq!(project.run(&build).unwrap(), watched.map(|path| format!("rerun-if-changed={path}")));
}

#[test]
fn cargo_watches_nothing_that_the_build_script_writes() {
    let project = Project::with(&[
        ("shaders/a.comp", "#version 450\n#include <made.glsl>\n#include <root.glsl>\nvoid main() {}"),
        ("out/made.glsl", ""),
        ("root.glsl", ""),
    ]);
    let directives = project.run(project.build().include_dir(project.path("out")).include_dir(project.path("")));
    let watched = ["shaders", "root.glsl", "shaders/a.comp"];
    assert_eq!(directives.unwrap(), watched.map(|path| format!("rerun-if-changed={path}")));
}

#[test]
fn utf16_is_read_in_either_byte_order() {
    let project = Project::with(&[("shaders/a.comp", COMPUTE)]);
    for (name, bytes) in [("b", u16::to_le_bytes as fn(_) -> _), ("c", u16::to_be_bytes)] {
        let text: Vec<_> = format!("\u{feff}{COMPUTE}").encode_utf16().flat_map(bytes).collect();
        fs::write(project.path(&format!("shaders/{name}.comp")), text).unwrap();
    }
    project.run(&project.build()).unwrap();
    let [a, b, c] =
        ["a", "b", "c"].map(|name| fs::read(project.path(&format!("out/shaders/{name}.comp.spv"))).unwrap());
    assert!(a == b && a == c);
}

#[cfg(unix)]
#[test]
fn links_keep_their_own_stages_and_litter_is_passed_over() {
    let project =
        Project::with(&[("shaders/any.glsl", COMPUTE), ("shaders/._a.vert", "\0"), ("shaders/.old/a.comp", "")]);
    let link = |target, name| std::os::unix::fs::symlink(target, project.path("shaders").join(name)).unwrap();
    for (target, name) in [("any.glsl", "a.frag"), ("any.glsl", "a.vert"), ("gone", ".#a.vert"), ("gone", "notes")] {
        link(target, name);
    }
    project.run(&project.build()).unwrap();
    assert_eq!(project.json("out/shaders/a.frag.spv.json")["entry_points"][0]["stage"], "fragment");
    assert_eq!(project.json("out/shaders/a.vert.spv.json")["entry_points"][0]["stage"], "vertex");

    link("gone", "b.vert");
    assert!(project.error(&project.build()).contains("b.vert"));
}

#[test]
fn linked_stages_agree() {
    let project = Project::with(&[("shaders/a.vert", VERTEX), ("shaders/a.frag", FRAGMENT)]);
    project.run(project.build().link(["a.vert", "a.frag"])).unwrap();
    let vertex = project.json("out/shaders/a.vert.wgsl.json");
    assert_eq!(vertex["entryPoints"][0]["varyings"][0]["components"], 3);
    assert_eq!(vertex["bindGroups"][0]["entries"][0]["binding"], 3);

    assert!(project.error(project.build().link(["a.vert", "b.frag"])).contains("b.frag` is to be linked, but"));
    assert!(project.error(project.build().link(["a.vert"]).link(["a.vert"])).contains("a.vert` is linked twice"));
}

#[test]
fn every_shaders_error_is_reported_at_its_line() {
    let project = Project::with(&[
        ("shaders/a.comp", "#version 450\nvoid main() { x; }"),
        ("shaders/b.comp", "#version 450\n\n#include \"none.glsl\"\nvoid main() {}"),
        ("shaders/c.comp", "#version 450\nshared double x;\n\nvoid main() { x += x; }"),
    ]);
    let error = project.error(project.build().wgsl(wgsl::Options::default()));
    for expected in ["a.comp:2:15", "b.comp:3:", "there is no file", "c.comp:4"] {
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_warning_reaches_cargo_once() {
    let project = Project::with(&[("shaders/a.vert", "#version 450\nvoid main() { gl_PointSize = 2.0; }")]);
    let mut options = wgsl::Options::default();
    options.allow.push(wgsl::Approximation::PointSize);
    let directives = project.run(project.build().wgsl(options)).unwrap();
    assert_eq!(directives.iter().filter(|it| it.starts_with("warning=warning[point-size]")).count(), 1);
    assert!(directives.iter().all(|it| !it.contains('\n')));
}

#[test]
fn a_folder_without_shaders_is_an_error() {
    let project = Project::with(&[("shaders/common.glsl", "")]);
    assert!(project.error(&project.build()).contains("holds no shader"));
    assert!(project.error(&Build::new(project.path("missing"))).contains("cannot search"));
}

#[test]
fn nothing_but_old_outputs_is_emptied() {
    let project = Project::with(&[("shaders/a.comp", COMPUTE), ("out/generated/b.comp", COMPUTE)]);
    for name in ["", ".", "../shaders"].map(PathBuf::from).into_iter().chain([project.path("shaders")]) {
        assert!(project.error(project.build().out_name(name)).contains("inside `OUT_DIR`"));
    }
    assert!(project.error(&Build::new(project.path("out/generated"))).contains("would replace the shaders"));
    let with_includes = project.error(project.build().out_name("generated").include_dir(project.path("out/generated")));
    assert!(with_includes.contains("or their includes"));
    assert!(project.path("shaders/a.comp").exists() && project.path("out/generated/b.comp").exists());
}

#[test]
fn an_option_that_no_shader_has_a_use_for_gets_one_warning() {
    let project = Project::with(&[("shaders/a.comp", COMPUTE), ("shaders/b.frag", FRAGMENT)]);
    let mut options = wgsl::Options::default();
    options.groups.extend([(0, 1), (7, 2)]);
    let directives = project.run(project.build().wgsl(options)).unwrap();
    let warnings: Vec<_> = directives.iter().filter(|it| it.contains("unused-option")).collect();
    assert_eq!(warnings.len(), 1, "{directives:?}");
    assert!(warnings[0].contains("no input has a descriptor in set 7"), "{directives:?}");
}

#[test]
fn an_include_is_found_beside_an_outer_file() {
    let shader = format!("{COMPUTE}\n#include \"lib/a.glsl\"\n#include \"/lib/c.glsl\"");
    let headers =
        [("shaders/lib/a.glsl", "#include \"lib/b.glsl\""), ("shaders/lib/b.glsl", ""), ("shaders/lib/c.glsl", "")];
    let project = Project::with(&[&headers[..], &[("shaders/a.comp", &shader)]].concat());
    let directives = project.run(&project.build()).unwrap();
    assert!(headers.iter().all(|(name, _)| directives.contains(&format!("rerun-if-changed={name}"))), "{directives:?}");
}

#[test]
fn every_language_is_written_from_one_optimised_module() {
    let project = Project::with(&[("shaders/a.vert", VERTEX), ("shaders/a.frag", FRAGMENT)]);
    let mut build = project.build();
    build.msl(msl::Options::default()).hlsl(hlsl::Options::default()).glsl_output(glsl::OutputOptions::default());
    project.run(build.optimize(opt::Options::default()).link(["a.vert", "a.frag"])).unwrap();
    let code = project.outputs().into_iter().filter(|name| name.contains(".frag") && !name.ends_with(".json"));
    assert!(code.eq(["glsl", "hlsl", "metal", "spv"].map(|it| format!("shaders/a.frag.{it}"))));
    assert_eq!(project.json("out/shaders/a.frag.metal.json")["entryPoints"][0]["name"], "main0");
}

#[test]
fn a_manifest_is_built_into_out_dir_and_watched() {
    let manifest = "outDir = 'elsewhere'
        sourceDir = 'shaders'
        targets.web.wgsl = {}
        [[shaders]]
        sources = ['post']
        permute.N = [1, 2]";
    let project = Project::with(&[("spirea.toml", manifest), ("shaders/post/a.comp", COMPUTE)]);
    let directives = project.run(&Manifest::new(project.path("spirea.toml"))).unwrap();
    let watched = ["spirea.toml", "shaders/post", "shaders/post/a.comp"];
    assert_eq!(directives, watched.map(|path| format!("rerun-if-changed={path}")));
    let second = &project.json("out/shaders/index.json")["shaders"][1];
    assert_eq!(second["outputs"]["web"][0], "web/N-2/post/a.comp.wgsl");
    assert!(project.path("out/shaders/web/N-2/post/a.comp.wgsl").exists() && !project.path("elsewhere").exists());
}

#[test]
fn a_faulty_manifest_is_watched_too() {
    let project = Project::with(&[("spirea.toml", "\ntargest = {}")]);
    let (directives, result) = cargo::run(&Manifest::new(project.path("spirea.toml")), &project.path("out"));
    assert!(directives.len() == 1 && directives[0].ends_with("spirea.toml"));
    assert!(result.unwrap_err().to_string().contains("spirea.toml:2:1"));
}
