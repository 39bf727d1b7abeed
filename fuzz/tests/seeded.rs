//! Each fuzz target on a fixed number of seeded mutants of the project's shaders, with no fuzzer.

#[path = "../../crates/spirea/tests/samples/mod.rs"]
mod samples;

use std::path::Path;
use std::{fs, panic};

use fastrand::Rng;
use spirea_fuzz::TARGETS;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Changes each sample `steps` times in a row.
fn walk(name: &str, samples: &[Vec<u8>], steps: usize) {
    let (target, mut rng) = (TARGETS.iter().find(|target| target.name == name).unwrap(), Rng::with_seed(1));
    for mut input in samples.iter().cloned() {
        for _ in 0..steps {
            if panic::catch_unwind(|| (target.check)(&input)).is_err() {
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
                fs::write(&path, &input).unwrap();
                panic!("the input is in {}", path.display());
            }
            input = (target.mutate)(&input, rng.choice(samples).unwrap(), &mut rng).unwrap_or(input);
        }
    }
}

fn modules() -> Vec<Vec<u8>> {
    samples::modules(Path::new(REPOSITORY))
}

#[test]
fn read() {
    walk("read", &modules(), 3);
}

#[test]
fn assemble() {
    let text = |module| spirea::disassemble(module, &Default::default()).unwrap().into_bytes();
    walk("assemble", &modules().iter().map(text).collect::<Vec<_>>(), 3);
}

#[test]
fn compile() {
    let source = |name: &str| {
        let text = fs::read_to_string(Path::new(REPOSITORY).join("examples").join(name)).unwrap();
        format!("//{}\n{text}", &name[name.len() - 4..]).into_bytes()
    };
    let sources = ["lit.vert", "lit.frag", "particles.comp"].map(source);
    walk("compile", &sources.iter().cycle().take(150).cloned().collect::<Vec<_>>(), 4);
}

#[test]
fn compile_wgsl() {
    let text = |module| Some(spirea::to_wgsl(module, &Default::default()).ok()?.text.into_bytes());
    walk("compile-wgsl", &modules().iter().filter_map(text).collect::<Vec<_>>(), 3);
}

#[test]
fn optimize() {
    walk("optimize", &modules(), 5);
}

#[test]
fn link() {
    walk("link", &modules(), 2);
}

#[test]
fn to_native_targets() {
    let modules = modules();
    ["to-msl", "to-hlsl", "to-glsl"].into_iter().for_each(|name| walk(name, &modules, 3));
}

#[test]
fn to_wgsl() {
    walk("to-wgsl", &modules(), 10);
}
