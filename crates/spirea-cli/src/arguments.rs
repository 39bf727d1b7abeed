//! Reads the command line, with what scripts for glslang and glslc put there.

use std::ffi::OsString;

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::status::Fatal;

/// The options of glslc and glslang that have one dash and several letters, with our names for them.
const SPELLINGS: &[(&str, &str)] = &[
    ("-fshader-stage", "--stage"),
    ("-fentry-point", "--entry-point"),
    ("-fauto-bind-uniforms", "--auto-map-bindings"),
    ("-fauto-map-locations", "--auto-map-locations"),
    ("-finvert-y", "--invert-y"),
    ("-fnan-clamp", "--nan-clamp"),
    ("-std", "--std"),
    ("-Werror", "--deny-warnings"),
    ("-mfmt", "--emit"),
    ("-Os", "--optimize=size"),
    ("-O0", "--optimize=none"),
    ("-MT", "--depfile-target"),
    ("-MP", "--depfile-phony"),
    ("-MD", "--depfiles"),
    ("-MF", "--depfile"),
    ("-gV", "--debug-symbols=without-source"),
    ("-gVS", "--debug-symbols=with-source"),
];

/// Parses the arguments, of which the first is the program. For help, the version or bad usage, it may exit.
pub(crate) fn parse<T: Parser>(arguments: impl Iterator<Item = OsString>) -> Result<T, Fatal> {
    let mut arguments: Vec<_> = arguments.collect();
    let options_end = arguments.iter().position(|argument| argument == "--").unwrap_or(arguments.len());
    arguments[..options_end].iter_mut().for_each(respell);
    let options = || arguments[..options_end].iter().skip(1).filter_map(|argument| argument.to_str());
    let mut error = match T::try_parse_from(&arguments) {
        Ok(parsed) => return Ok(parsed),
        Err(error) => error,
    };
    match error.kind() {
        ErrorKind::DisplayVersion if !asks_for_version(&options().collect::<Vec<_>>()) => {
            let help = "to compile GLSL as `glslang -V` does, run `spirea compile`";
            return Err(Fatal(format!("here `-V` prints the version, and goes with no other argument; {help}")));
        }
        ErrorKind::UnknownArgument => name_in_full(&mut error, options()),
        _ => {}
    }
    error.exit()
}

/// clap cannot parse those spellings.
fn respell(argument: &mut OsString) {
    let Some(text) = argument.to_str() else { return };
    let (name, value) = text.split_at(text.find('=').unwrap_or(text.len()));
    if let Some((_, ours)) = SPELLINGS.iter().find(|row| row.0 == name) {
        *argument = [ours, value].concat().into();
    }
}

/// Among other arguments, `-V` is glslang's option, and whoever gave it expects them to be acted on.
fn asks_for_version(options: &[&str]) -> bool {
    matches!(options, ["-V"] | [_, "-V"]) || options.contains(&"--version")
}

/// clap reads `-flimit=x` letter by letter, and would blame `-f`.
fn name_in_full<'a>(error: &mut clap::Error, mut options: impl Iterator<Item = &'a str>) {
    let Some(ContextValue::String(blamed)) = error.get(ContextKind::InvalidArg) else { return };
    let is_one_letter = blamed.starts_with('-') && blamed.len() == 2;
    // These letters take no value, so clap passes them on its way to the unknown one.
    let stops_there = |option: &&str| {
        option
            .strip_prefix('-')
            .is_some_and(|it| it.trim_start_matches(['c', 'g', 'w', 'E', 'M', 'R', 'V']).starts_with(&blamed[1..]))
    };
    if is_one_letter && let Some(option) = options.find(stops_there) {
        error.insert(ContextKind::InvalidArg, ContextValue::String(option.to_owned()));
        error.remove(ContextKind::Suggested);
    }
}
