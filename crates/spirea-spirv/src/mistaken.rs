//! Tells what a file really is, or what damaged it, once it has failed to be read as what was wanted.

use spirea_diagnostic::Diagnostic;

use crate::module::HEADER;
use crate::{Header, MAGIC};

/// Text shows its language well within this many bytes.
const SAMPLE: usize = 64 << 10;

/// A kind of file that gets mistaken for another.
#[derive(Debug, PartialEq, Eq)]
pub struct FileKind {
    /// It completes "this is".
    pub name: &'static str,
    pub help: &'static str,
}

const fn kind(name: &'static str, help: &'static str) -> FileKind {
    FileKind { name, help }
}

const FROM_HLSL: &str = "compile the HLSL with `dxc -spirv` or `slangc -target spirv`";

static SIGNATURES: [(&[u8], FileKind); 9] = [
    (b"version https://git-lfs", kind("a Git LFS pointer", "fetch the file that it stands for with `git lfs pull`")),
    (b"DXBC", kind("DXIL or DXBC for Direct3D", FROM_HLSL)),
    (b"BC\xc0\xde", kind("LLVM bitcode or bare DXIL", "have its compiler write SPIR-V, as `dxc -spirv` does")),
    (b"MTLB", kind("a Metal library", "give the SPIR-V or the GLSL that it was made from")),
    (b"LOMS", kind("SMOL-V", "decode it first")),
    (b"\x1f\x8b", kind("a gzip archive", "unpack it first")),
    (b"\x28\xb5\x2f\xfd", kind("a Zstandard archive", "unpack it first")),
    (b"PK\x03\x04", kind("a zip archive", "unpack it first")),
    (
        b"\xff\xfe\x03\0\x02\0\x23\0\x07\0",
        kind(
            "a module that was saved as UTF-16 text",
            "PowerShell's `>` does that; let the tool write the file itself",
        ),
    ),
];

/// The first that has one of its words in the text decides, so those that may quote the others come first.
static LANGUAGES: [(&[&str], FileKind); 6] = [
    (&["OpCapability ", "OpMemoryModel ", "; SPIR-V"], FileKind::ASSEMBLY),
    (&["#version"], FileKind::GLSL),
    (&["<!DOCTYPE html", "<!doctype html"], kind("a web page", "download the raw file, not the page that shows it")),
    (&["<metal_stdlib>"], kind("Metal source", "give the SPIR-V or the GLSL that it was made from")),
    (
        &["@vertex", "@fragment", "@compute", "@group(", "@location(", "var<"],
        kind("WGSL", "name the file `.wgsl`, or give `--from wgsl`"),
    ),
    (
        &[": SV_", ":SV_", "register(", "cbuffer ", "[numthreads", "[shader(", "[[vk::"],
        kind("HLSL or Slang", FROM_HLSL),
    ),
];

impl FileKind {
    pub const ASSEMBLY: Self = kind("assembly", "`spirea as` makes a module of assembly");
    pub const GLSL: Self = kind("GLSL", "`spirea compile` makes a module of GLSL");

    /// A guess, fit only to explain a failure.
    pub fn of(bytes: &[u8]) -> Option<&'static Self> {
        let signed = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature));
        signed.map(|(_, kind)| kind).or_else(|| {
            let text = String::from_utf8_lossy(&bytes[..bytes.len().min(SAMPLE)]);
            let language = LANGUAGES.iter().find(|(words, _)| words.iter().any(|word| text.contains(word)));
            language.filter(|_| !text.contains('\0')).map(|(_, kind)| kind)
        })
    }
}

/// The error for `bytes`, which do not start with the magic number.
#[cold]
pub(crate) fn not_a_module(bytes: &[u8]) -> Diagnostic {
    let error = |cause: &str| Diagnostic::invalid(HEADER, format_args!("this is not SPIR-V: {cause}"));
    match (FileKind::of(bytes), bytes.first_chunk().map(|&first| u32::from_le_bytes(first))) {
        (Some(kind), _) => error(&format!("it is {}", kind.name)).help(kind.help),
        _ if bytes.is_empty() => error("it is empty").help("the tool that was to write it may have failed"),
        (_, None) => error("it is cut off before the end of its first word"),
        (_, Some(word)) => error(&format!("it starts with {word:#010x}, not the magic number {MAGIC:#010x}")),
    }
}

/// The error for `bytes`, which start as a module but are not a whole number of words.
#[cold]
pub(crate) fn not_whole_words(bytes: &[u8]) -> Diagnostic {
    let error = |cause: &str| {
        let message = format_args!("the module {cause}: its {} bytes are not a whole number of words", bytes.len());
        Diagnostic::invalid(HEADER, message)
    };
    let has_added_line_end = [&b"\n"[..], b"\r\n"].iter().any(|end| bytes.strip_suffix(*end).is_some_and(is_intact));
    if has_added_line_end {
        error("has a newline added at its end").help(KEEP_BINARY)
    } else if has_converted_newlines(bytes) {
        error("was damaged by a newline conversion").help(KEEP_BINARY)
    } else {
        error("is cut off or damaged").help("it may have been written only in part, or had its newlines converted")
    }
}

/// `error`, which came of decoding `bytes`, or the damage behind it. One conversion in four keeps whole words.
#[cold]
pub(crate) fn with_cause(bytes: &[u8], error: Diagnostic) -> Diagnostic {
    if has_converted_newlines(bytes) {
        return Diagnostic::invalid(HEADER, "the module was damaged by a newline conversion").help(KEEP_BINARY);
    }
    error
}

const KEEP_BINARY: &str = "write and copy it as a binary file; for Git, put `*.spv binary` in `.gitattributes`";

/// Whether taking the carriage return from before each line feed mends `bytes`.
fn has_converted_newlines(bytes: &[u8]) -> bool {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let restored = lines.flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |rest| [rest, b"\n"]));
    !is_intact(bytes) && is_intact(&restored.flatten().copied().collect::<Vec<_>>())
}

/// Whether the instructions' lengths lead exactly to the end.
fn is_intact(bytes: &[u8]) -> bool {
    let (words, rest) = bytes.as_chunks();
    let read = if words.first() == Some(&MAGIC.to_be_bytes()) { u32::from_be_bytes } else { u32::from_le_bytes };
    let length = |at: usize| Some(read(*words.get(at)?) as usize >> 16).filter(|&length| length > 0);
    rest.is_empty()
        && std::iter::successors(Some(Header::WORDS), |&at| Some(at + length(at)?)).last() == Some(words.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Module;

    fn message(bytes: &[u8]) -> String {
        Module::from_bytes(bytes).unwrap_err().message.clone()
    }

    /// A module with a line feed in each of its `count` instructions, all `OpName %10 "ab"`.
    fn module(count: usize) -> Vec<u8> {
        let names = [3 << 16 | 5, 10, 0x6261].repeat(count);
        [MAGIC, 0x1_0000, 0, 11, 0].into_iter().chain(names).flat_map(u32::to_le_bytes).collect()
    }

    #[test]
    fn other_files_are_named() {
        for (bytes, name) in [
            (&b""[..], "empty"),
            (b"\x03\x02", "cut off"),
            (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", "Git LFS"),
            (b"DXBC\x12\x34\0\0", "DXIL"),
            (b"@fragment fn main() {}", "WGSL"),
            (b"float4 main() : SV_Target { return 0; }", "HLSL"),
            (b"OpCapability Shader\nOpName %a \"x : SV_Target\"", "assembly"),
            (b"\x01\0\0\0 : SV_", "0x00000001"),
        ] {
            assert!(message(bytes).contains(name), "{}", message(bytes));
        }
    }

    #[test]
    fn a_newline_conversion_is_named_whatever_length_it_leaves() {
        for count in 1..=4 {
            let converted = module(count).split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
            assert!(message(&converted).contains("newline conversion"), "{}", message(&converted));
        }
        assert!(message(&[&module(1)[..], b"\n"].concat()).contains("newline added"));
        assert!(message(&module(2)[..41]).contains("cut off"));
    }
}
