//! Compiles the shaders in `builtins/`, one for each family of built-ins.
//!
//! A line that ends in `//! text` must give an error with that text. Without those lines a shader must compile to a
//! valid module, whose assembly has the text of each `//> text`. In either, `*` stands for any part of one line.

use std::fs;
use std::path::Path;

use spirea_glsl_in::{Options, compile};
use spirea_spirv::{Module, TargetEnv};

const TARGET: TargetEnv = TargetEnv::Vulkan1_3;
const FAULT: &str = "//! ";
const ASSEMBLY: &str = "//> ";

fn shaders() -> impl Iterator<Item = (String, Options, String)> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/builtins")).unwrap();
    folder.map(Result::unwrap).map(|entry| {
        let name = entry.file_name().into_string().unwrap();
        let mut options = Options::default();
        options.file_name = Some(name.clone());
        options.target_env = TARGET;
        options.auto_map_bindings = true;
        options.auto_map_locations = true;
        (name, options, fs::read_to_string(entry.path()).unwrap())
    })
}

/// The number and the text of each line that has this mark.
fn marked<'s>(source: &'s str, mark: &'s str) -> impl Iterator<Item = (usize, &'s str)> {
    (1..).zip(source.lines()).filter_map(move |(number, line)| Some((number, line.split_once(mark)?.1)))
}

fn matches(line: &str, pattern: &str) -> bool {
    pattern.split('*').try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

#[test]
fn sound_calls_give_their_instructions() {
    for (name, options, source) in shaders() {
        let sound: Vec<_> = source.lines().map(|line| if line.contains(FAULT) { "" } else { line }).collect();
        let words = compile(&sound.join("\n"), &options).unwrap_or_else(|errors| panic!("{name}: {errors:#?}")).words;
        if let Err(rejected) =
            spirea_val::validate(Module::from_words(&words).unwrap(), &spirea_val::Options::new(TARGET))
        {
            panic!("{name}: {:#?}", rejected.errors);
        }
        let assembly = spirea_text::disassemble(bytemuck::cast_slice(&words), &Default::default()).unwrap();
        let assembly = String::from_utf8(assembly).unwrap();
        for (number, pattern) in marked(&source, ASSEMBLY) {
            assert!(
                assembly.lines().any(|line| matches(line, pattern)),
                "{name}:{number} lacks `{pattern}`:\n{assembly}"
            );
        }
    }
}

#[test]
fn faulty_calls_give_their_errors() {
    for (name, options, source) in shaders() {
        let errors = compile(&source, &options).expect_err(&name);
        for (number, pattern) in marked(&source, FAULT) {
            let mut here = errors.iter().filter(|it| it.location.as_ref().is_some_and(|it| it.line as usize == number));
            assert!(here.any(|it| matches(&it.message, pattern)), "{name}:{number} lacks `{pattern}`: {errors:#?}");
        }
    }
}
