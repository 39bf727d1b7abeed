//! What holds for any module, tried on seeded mutants of the project's shaders. `fuzz/` also has their WGSL judged.

mod dialects;
mod mutate;
mod samples;

use std::path::Path;
use std::sync::LazyLock;

use fastrand::Rng;
use mutate::Draft;
use spirea::opt::{self, Level};
use spirea::wgsl::{self, Approximation};
use spirea::{AssembleOptions, DisassembleOptions, ErrorKind, ValidateOptions};

const TRIES_FOR_EACH_SAMPLE: usize = 12;
const HEADER_BYTES: usize = 20;

/// Each sample is changed again and again, from the last mutant that was valid.
static VALID_MUTANTS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let samples = samples::modules(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")));
    let drafts: Vec<_> = samples.iter().map(|module| Draft::read(module).unwrap()).collect();
    let (mut rng, mut valid) = (Rng::with_seed(1), Vec::new());
    for mut draft in drafts.clone() {
        for _ in 0..TRIES_FOR_EACH_SAMPLE {
            let mutant = mutate::mutant(&draft, rng.choice(&drafts).unwrap(), &mut rng);
            match spirea::validate(&mutant.bytes(), &ValidateOptions::permissive_vulkan()) {
                Ok(()) => {
                    valid.push(mutant.bytes());
                    draft = mutant;
                }
                Err(error) => assert!(error.to_string().starts_with("error[") && error.kind() == ErrorKind::Invalid),
            }
        }
    }
    assert!(valid.len() > 3 * samples.len(), "only {} mutants are valid", valid.len());
    valid
});

fn round_trip(module: &[u8], raw_id: bool) -> (String, Vec<u8>) {
    let (mut style, mut options) = (DisassembleOptions::default(), AssembleOptions::default());
    (style.header, style.raw_id, options.preserve_numeric_ids) = (false, raw_id, raw_id);
    let text = spirea::disassemble(module, &style).unwrap().to_string();
    let words = spirea::assemble(&text, &options).unwrap_or_else(|error| panic!("{error}\n{text}"));
    (text, words.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// A mutant may have a string that is not UTF-8, or that has bytes after its end. Text cannot hold those.
fn has_plain_strings(module: &[u8]) -> bool {
    let module = spirea_spirv::Module::from_bytes(module).unwrap();
    let operands = module.instructions().flat_map(|inst| inst.operands());
    operands.filter(|it| it.kind == spirea_spirv::grammar::OperandKind::LiteralString).all(|string| {
        let (text, bytes) =
            (spirea_spirv::literal_string(string.words), string.words.iter().flat_map(|it| it.to_le_bytes()));
        str::from_utf8(&text).is_ok() && bytes.skip(text.len()).all(|byte| byte == 0)
    })
}

#[test]
fn disassembly_assembles_to_the_same_words() {
    for module in VALID_MUTANTS.iter().filter(|module| has_plain_strings(module)) {
        let (text, assembled) = round_trip(module, true);
        assert!(assembled[HEADER_BYTES..] == module[HEADER_BYTES..], "{text}");
    }
}

#[test]
fn names_for_ids_only_renumber_them() {
    for module in VALID_MUTANTS.iter().step_by(3).filter(|module| has_plain_strings(module)) {
        let (text, renumbered) = round_trip(module, false);
        assert_eq!(renumbered.len(), module.len(), "{text}");
        assert!(round_trip(&renumbered, false).1 == renumbered, "{text}");
    }
}

/// In a debug build, the IR is also verified after every pass.
#[test]
fn a_valid_module_is_translated_or_refused_with_a_workaround() {
    let mut options = wgsl::Options::default();
    (options.allow, options.reflect) = (Approximation::ALL.to_vec(), true);
    let mut translated = 0;
    for module in VALID_MUTANTS.iter() {
        match spirea::to_wgsl(module, &options) {
            Ok(translation) => translated += usize::from(translation.text.contains("fn ")),
            Err(error) => {
                let has_help = error.diagnostics().iter().all(|refusal| refusal.help().is_some());
                assert!(error.kind() == ErrorKind::Unsupported && has_help, "{error}");
            }
        }
    }
    assert!(translated > VALID_MUTANTS.len() / 2, "only {translated} mutants are translated");
}

#[test]
fn a_valid_module_is_translated_or_refused_by_every_other_target() {
    let mut translated = 0;
    for (module, dialect) in VALID_MUTANTS.iter().zip(dialects::DIALECTS.into_iter().cycle()) {
        match dialects::translate(dialect, module.into()) {
            Ok(_) => translated += 1,
            Err(error) => {
                let has_help = error.diagnostics().iter().all(|refusal| refusal.help().is_some());
                assert!(error.kind() == ErrorKind::Unsupported && has_help, "{dialect:?}: {error}");
            }
        }
    }
    assert!(translated > VALID_MUTANTS.len() / 2, "only {translated} mutants are translated");
}

/// The result is validated, and in a debug build so is the module after every pass.
#[test]
fn a_valid_module_is_optimised() {
    let (mut before, mut after) = (0, 0);
    for (module, level) in VALID_MUTANTS.iter().step_by(2).zip([Level::Speed, Level::Size].into_iter().cycle()) {
        let mut options = opt::Options::new(level);
        options.validation = ValidateOptions::permissive_vulkan();
        before += module.len();
        after += size_of_val(spirea::optimize(module, &options).unwrap_or_else(|error| panic!("{error}")).words());
    }
    assert!(after < before);
}
