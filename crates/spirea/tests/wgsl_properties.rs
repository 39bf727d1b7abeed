//! What holds for any WGSL, tried on seeded mutants of the compiler's own test sources.

mod dialects;

use std::fs;

use fastrand::Rng;
use spirea::wgsl::{self, Approximation, InputOptions};
use spirea::{ErrorKind, Input, TargetEnv};

const TRIES_FOR_EACH_SAMPLE: usize = 600;

fn samples() -> Vec<String> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../spirea-wgsl-in/tests/modules");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "wgsl"));
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// `source` with one word or mark replaced by another that it has, or cut short.
fn mutant(source: &str, rng: &mut Rng) -> String {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut tokens: Vec<_> = source.as_bytes().chunk_by(|a, b| is_in_word(a) && is_in_word(b)).collect();
    let places: Vec<_> = (0..tokens.len()).filter(|&index| !tokens[index][0].is_ascii_whitespace()).collect();
    let at = *rng.choice(&places).unwrap();
    let alike: Vec<_> = places.iter().filter(|&&it| is_in_word(&tokens[it][0]) == is_in_word(&tokens[at][0])).collect();
    match rng.u8(..20) {
        0 => tokens.truncate(at),
        1 => tokens[at] = b"",
        _ => tokens[at] = tokens[**rng.choice(&alike).unwrap()],
    }
    String::from_utf8(tokens.concat()).unwrap()
}

/// The compiler validates its module, and that is an internal error if it fails.
#[test]
fn a_source_is_refused_at_a_place_or_else_reaches_every_target() {
    let (mut rng, mut translated) = (Rng::with_seed(1), 0);
    let mut dialects = dialects::DIALECTS.into_iter().cycle();
    let (mut options, mut back) = (InputOptions::default(), wgsl::Options::default());
    back.allow = Approximation::ALL.to_vec();
    for mut source in samples() {
        for _ in 0..TRIES_FOR_EACH_SAMPLE {
            let mutant = mutant(&source, &mut rng);
            options.target_env = if rng.bool() { TargetEnv::Vulkan1_1 } else { TargetEnv::Vulkan1_3 };
            let words = match spirea::compile_wgsl(&mutant, &options) {
                Ok(compilation) => compilation.words,
                Err(error) => {
                    let is_placed = error.diagnostics().iter().all(|it| it.line().is_some());
                    assert!(is_placed && error.kind() != ErrorKind::Internal, "{mutant}\n{error}");
                    assert!(error.to_string().contains("error[wgsl-"));
                    continue;
                }
            };
            let other = dialects::translate(dialects.next().unwrap(), Input::wgsl(&mutant, &options));
            let again = spirea::to_wgsl(&words, &back).map(|it| it.text);
            for error in [&other, &again].into_iter().filter_map(|it| it.as_ref().err()) {
                assert_eq!(error.kind(), ErrorKind::Unsupported, "{mutant}\n{error}");
            }
            if let Ok(text) = again {
                wgsl::check(&text, &options).unwrap_or_else(|error| panic!("{mutant}\n{text}\n{error}"));
                translated += 1;
            }
            source = mutant;
        }
    }
    assert!(translated > 200, "only {translated} mutants are translated");
}
