//! A valid module is translated or refused, whatever the target and its options.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs};

use fastrand::Rng;
use spirea::glsl::{self, Stage};
use spirea::tool::{self, Common, TargetOptions};
use spirea::wgsl::{self, Approximation};
use spirea::{Error, TargetEnv, Translation, ValidateOptions, hlsl, msl};

use crate::checks::{options_of, show, shown};
use crate::judge;

/// What the GLSL compiler says of numbers that a module may have, and that no device takes.
const PAST_A_LIMIT: [&str; 6] = [
    "more locations than there are",
    "can be at most",
    "`gl_Max",
    "takes offsets from",
    "qualifier cannot be",
    "size cannot be",
];

pub fn wgsl(bytes: &[u8]) -> bool {
    let vary = |options: &mut wgsl::Options, rng: &mut Rng| {
        let wgsl::Options { immediates, f16_as_f32, point_quads, clip_varyings, debug_printf, .. } = options;
        [immediates, f16_as_f32, point_quads, clip_varyings, debug_printf].into_iter().for_each(|it| *it = rng.bool());
        options.storage_format = "rgba8unorm".parse().ok().filter(|_| rng.u8(..4) != 0);
    };
    check(bytes, "wgsl", vary, |options| spirea::to_wgsl(bytes, options), |_, text| judge::assert_valid(text))
}

pub fn msl(bytes: &[u8]) -> bool {
    let vary = |options: &mut msl::Options, rng: &mut Rng| {
        options.version = rng.choice(["2.3", "2.4", "3.0", "3.1"]).unwrap().parse().unwrap();
        options.platform = if rng.bool() { msl::Platform::Ios } else { msl::Platform::MacOs };
        options.framebuffer_fetch = rng.bool();
        options.argument_buffers.extend(rng.bool().then_some(0));
    };
    check(bytes, "metal", vary, |options| spirea::to_msl(bytes, options), |_, _| ())
}

pub fn hlsl(bytes: &[u8]) -> bool {
    let vary = |options: &mut hlsl::Options, rng: &mut Rng| {
        options.shader_model = rng.choice(["5.0", "5.1", "6.0", "6.2", "6.6"]).unwrap().parse().unwrap();
        options.point_quads = rng.bool();
    };
    check(bytes, "hlsl", vary, |options| spirea::to_hlsl(bytes, options), |_, _| ())
}

/// spirea's own compiler judges the GLSL for Vulkan.
pub fn glsl(bytes: &[u8]) -> bool {
    let vary = |options: &mut glsl::OutputOptions, rng: &mut Rng| {
        let versions = ["300es", "310es", "320es", "330", "450", "vulkan", "vulkan", "vulkan"];
        options.version = rng.choice(versions).unwrap().parse().unwrap();
        options.subgroups = rng.bool();
    };
    let judge = |options: &glsl::OutputOptions, text: &str| {
        if options.version == glsl::Version::Vulkan {
            let mut compiler = glsl::Options::default();
            compiler.stage = Stage::from_name(tool::entry_points(bytes.into())[0].1);
            compiler.target_env = TargetEnv::Vulkan1_3;
            let Err(error) = spirea::compile(text, &compiler) else { return };
            let first = &error.diagnostics()[0];
            assert!(PAST_A_LIMIT.iter().any(|words| first.message().contains(words)), "{first}\n{text}");
        }
    };
    check(bytes, "glsl", vary, |options| spirea::to_glsl(bytes, options), judge)
}

/// `$KEEP` names a folder to save the module and its translation in, for another judge.
fn check<O: TargetOptions + Default, R>(
    bytes: &[u8],
    extension: &str,
    vary: impl Fn(&mut O, &mut Rng),
    translate: impl Fn(&O) -> Result<Translation<R>, Error>,
    judge: impl Fn(&O, &str),
) -> bool {
    if spirea::validate(bytes, &ValidateOptions::permissive_vulkan()).is_err() {
        return false;
    }
    let (mut options, defaults, mut rng) = (O::default(), O::default(), options_of(bytes));
    options.set_common(Common {
        reflect: true,
        flip_y: rng.bool(),
        drop_unused: rng.bool(),
        allow: if rng.u8(..4) == 0 { &[] } else { Approximation::ALL },
        ..defaults.common()
    });
    vary(&mut options, &mut rng);
    if let Some(translation) = shown(translate(&options)) {
        show(&translation.warnings);
        if let Some(folder) = env::var_os("KEEP") {
            let mut hasher = DefaultHasher::new();
            bytes.hash(&mut hasher);
            let path = Path::new(&folder).join(format!("{:016x}", hasher.finish()));
            fs::write(path.with_extension("spv"), bytes).unwrap();
            fs::write(path.with_extension(extension), &translation.text).unwrap();
        }
        judge(&options, &translation.text);
    }
    true
}
