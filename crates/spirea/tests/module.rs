//! A `Module` gives what its input gives, and saves no check that could fail.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use spirea::glsl::{Include, Includer};
use spirea::{AssembleOptions, ErrorKind, Input, Module, ReflectOptions, TargetEnv, ValidateOptions, glsl, wgsl};

const COUNTER: &str = "layout(binding = 0) buffer B { uint a, b; };\nvoid main() { a = b; }";
const DOUBLES: &str = "shared double x;\nvoid main() {\n    x += x;\n}";

fn compute(body: &str) -> (String, glsl::Options) {
    let mut options = glsl::Options::default();
    options.file_name = Some("a.comp".into());
    (format!("#version 450\n{body}"), options)
}

fn module_of(input: Input) -> Module {
    Module::new(input, &ValidateOptions::permissive_vulkan()).unwrap()
}

fn refusal(input: Input) -> spirea::Error {
    spirea::to_wgsl(input, &wgsl::Options::default()).unwrap_err()
}

#[test]
fn every_call_gives_the_same_for_a_module_as_for_its_words() {
    let (source, options) = compute(COUNTER);
    let words = spirea::compile(&source, &options).unwrap().words;
    let outputs = |input: Input| {
        (
            spirea::to_wgsl(input, &wgsl::Options::default()).unwrap().text,
            wgsl::link(&[input], &wgsl::Options::default()).unwrap().remove(0).text,
            spirea::reflect(input, &ReflectOptions::default()).unwrap(),
            spirea::disassemble(input, &Default::default()).unwrap(),
        )
    };
    let from_glsl = module_of(Input::glsl(&source, &options));
    for module in [module_of((&words).into()), module_of((&from_glsl).into()), from_glsl] {
        assert_eq!(module.words(), words);
        assert_eq!(outputs((&module).into()), outputs((&words).into()));
    }
}

#[test]
fn diagnostics_point_into_the_glsl() {
    let (source, mut options) = compute(DOUBLES);
    let module = module_of(Input::glsl(&source, &options));
    let without_lines = refusal(Input::glsl(&source, &options));
    options.debug_info = true;
    let expected = refusal(Input::glsl(&source, &options)).to_string();
    assert!(expected.contains("--> a.comp:") && expected.contains("| "), "{expected}");
    assert_eq!(without_lines.to_string(), expected);
    assert_eq!(refusal((&module).into()).to_string(), expected);
    let linked = wgsl::link(&[(&module).into()], &wgsl::Options::default()).unwrap_err();
    assert_eq!(linked.errors()[0].1.to_string(), expected);
}

#[test]
fn diagnostics_point_into_the_assembly() {
    let text = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450".to_owned();
    let module = Module::new(Input::assembly(&text), &ValidateOptions::default()).unwrap();
    drop(text);
    let error = spirea::validate(&module, &ValidateOptions::permissive_vulkan()).unwrap_err();
    assert_eq!(error.diagnostics()[0].line(), Some(2));
}

#[test]
fn a_module_outlives_its_included_files() {
    let file = Arc::new(Mutex::new(Some(DOUBLES)));
    let (source, mut options) = compute("#include \"doubles.h\"");
    let shared = Arc::clone(&file);
    options.includer =
        Some(Includer::new(move |request| Ok(Include::new(request.path, shared.lock().unwrap().ok_or("gone")?))));
    let module = module_of(Input::glsl(&source, &options));
    file.lock().unwrap().take();
    assert_eq!(module.included(), ["doubles.h"]);
    assert_eq!(refusal((&module).into()).diagnostics()[0].file(), Some("doubles.h"));
}

#[test]
fn the_callers_rules_hold_and_are_not_the_compilers_fault() {
    let (source, options) = compute(COUNTER);
    let input = Input::glsl(&source, &options);
    let mut few_members = ValidateOptions::permissive_vulkan();
    few_members.limits.struct_members = 1;
    for rules in [few_members, ValidateOptions::new(TargetEnv::OpenCl2_2)] {
        for input in [input, (&module_of(input)).into()] {
            assert_eq!(spirea::validate(input, &rules).unwrap_err().kind(), ErrorKind::Invalid);
            assert_eq!(Module::new(input, &rules).unwrap_err().kind(), ErrorKind::Invalid);
        }
    }
}

#[test]
fn the_compilers_rules_hold_under_laxer_ones() {
    let intrinsic = "spirv_execution_mode(capabilities = [5], 17, 1, 1, 1);\nvoid main() {}";
    let (source, options) = compute(&format!("#extension GL_EXT_spirv_intrinsics : require\n{intrinsic}"));
    let expected = spirea::compile(&source, &options).unwrap_err().to_string();
    assert!(expected.contains("does not have the capability Linkage"), "{expected}");
    let error = spirea::validate(Input::glsl(&source, &options), &ValidateOptions::default()).unwrap_err();
    assert_eq!(error.to_string(), expected);
}

/// Each environment, plain and with each switch.
fn many_rules() -> Vec<ValidateOptions> {
    use TargetEnv::*;
    let switches: [fn(&mut ValidateOptions); 12] = [
        |_| (),
        |it| it.relax_logical_pointer = true,
        |it| it.relax_block_layout = true,
        |it| it.uniform_buffer_standard_layout = true,
        |it| it.scalar_block_layout = true,
        |it| it.workgroup_scalar_block_layout = true,
        |it| it.skip_block_layout = true,
        |it| it.relax_struct_store = true,
        |it| it.allow_local_size_id = true,
        |it| it.allow_offset_texture_operand = true,
        |it| it.allow_vulkan_32_bit_bitwise = true,
        |it| it.before_hlsl_legalization = true,
    ];
    let mut all = Vec::new();
    for env in [Universal1_3, Universal1_6, Vulkan1_0, Vulkan1_1, Vulkan1_2, Vulkan1_4] {
        for switch in switches {
            let mut rules = ValidateOptions::new(env);
            switch(&mut rules);
            all.push(rules);
        }
    }
    all
}

/// The modules of the validator's tests each sit at the edge of a rule.
#[test]
fn rules_that_imply_others_accept_no_module_that_those_reject() {
    let rules = many_rules();
    let families = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../spirea-cli/tests/rules")).unwrap();
    let mut depend_on_rules = 0;
    for path in families.flat_map(|family| fs::read_dir(family.unwrap().path()).unwrap()).map(|it| it.unwrap().path()) {
        for env in [TargetEnv::Universal1_0, TargetEnv::Universal1_5] {
            let mut options = AssembleOptions::default();
            options.target_env = env;
            let Ok(words) = spirea::assemble(&fs::read_to_string(&path).unwrap(), &options) else { continue };
            let (accept, reject): (Vec<_>, Vec<_>) = rules.iter().partition(|it| spirea::validate(&words, it).is_ok());
            depend_on_rules += usize::from(!accept.is_empty() && !reject.is_empty());
            for (passed, failed) in accept.iter().flat_map(|passed| reject.iter().map(move |failed| (passed, failed))) {
                assert!(!passed.implies(failed), "{}: {passed:?} and {failed:?}", path.display());
            }
        }
    }
    assert!(depend_on_rules > 100, "only {depend_on_rules} modules tell the rules apart");
}

#[test]
fn one_pass_serves_the_compiler_and_the_default_of_each_call() {
    for env in [TargetEnv::Vulkan1_0, TargetEnv::Vulkan1_2, TargetEnv::Vulkan1_4] {
        for wanted in [ValidateOptions::default(), ValidateOptions::permissive_vulkan()] {
            let own = ValidateOptions::new(env);
            assert!(own.and(&wanted).is_some_and(|both| both.implies(&own) && both.implies(&wanted)));
        }
    }
}
