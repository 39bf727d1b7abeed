//! The dialects of MSL, HLSL and GLSL that differ the most.

use spirea::wgsl::Approximation;
use spirea::{Error, Input, glsl, hlsl, msl};

/// Each has a command and a version.
pub(crate) const DIALECTS: [(&str, &str); 8] = [
    ("msl", "2.3"),
    ("msl", "3.1"),
    ("hlsl", "5.0"),
    ("hlsl", "6.6"),
    ("glsl", "300es"),
    ("glsl", "320es"),
    ("glsl", "450"),
    ("glsl", "vulkan"),
];

/// The code, with every approximation allowed. The reflection is made too.
pub(crate) fn translate((command, version): (&str, &str), module: Input<'_>) -> Result<String, Error> {
    macro_rules! with {
        ($call:path, $options:ty, $field:ident) => {{
            let mut options = <$options>::default();
            options.$field = version.parse().unwrap();
            options.allow = Approximation::ALL.to_vec();
            options.reflect = true;
            $call(module, &options).map(|translation| translation.text)
        }};
    }
    match command {
        "msl" => with!(spirea::to_msl, msl::Options, version),
        "hlsl" => with!(spirea::to_hlsl, hlsl::Options, shader_model),
        _ => with!(spirea::to_glsl, glsl::OutputOptions, version),
    }
}
