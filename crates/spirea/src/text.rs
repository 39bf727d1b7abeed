//! Assembly and disassembly.

use std::fmt;

pub use spirea_text::{DisassembleOptions, Style};

use crate::assembly::Assembly;
use crate::input::Form;
use crate::{Error, Input, TargetEnv};

/// How to [`assemble`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(default, deny_unknown_fields, rename_all = "camelCase")
)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS), ts(rename = "AssemblerOptions"))]
#[non_exhaustive]
pub struct AssembleOptions {
    /// The module gets the newest SPIR-V version that this reads. The default is SPIR-V 1.6.
    #[cfg_attr(feature = "_typescript", ts(type = "TargetEnv"))]
    pub target_env: TargetEnv,
    /// Gives `%7` the id 7. Other names take the numbers that are left.
    pub preserve_numeric_ids: bool,
}

impl Default for AssembleOptions {
    fn default() -> Self {
        Self { target_env: TargetEnv::Universal1_6, preserve_numeric_ids: false }
    }
}

/// Turns assembly into the words of a module, as spirv-as does. It does not validate them.
///
/// # Errors
///
/// [`Invalid`](crate::ErrorKind::Invalid) if the text is not assembly.
///
/// # Examples
///
/// ```
/// let words = spirea::assemble("%float = OpTypeFloat 32", &spirea::AssembleOptions::default())?;
/// assert_eq!(words[0], 0x0723_0203);
/// assert_eq!(words[5..], [3 << 16 | 22, 1, 32]);
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn assemble(text: &str, options: &AssembleOptions) -> Result<Vec<u32>, Error> {
    let (version, preserve_numeric_ids) = (options.target_env.spirv_version(), options.preserve_numeric_ids);
    let assembled = spirea_text::assemble(text, &spirea_text::AssembleOptions { version, preserve_numeric_ids });
    Ok(assembled.map_err(Error::one)?.words)
}

/// The text of a module. It displays with U+FFFD wherever a string of the module is not UTF-8.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disassembly(Vec<u8>);

impl Disassembly {
    /// The text, with the module's strings byte for byte.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Takes the same bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

impl fmt::Display for Disassembly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.0))
    }
}

/// Turns a module into text, as spirv-dis does. The module need not be valid.
///
/// # Errors
///
/// [`Invalid`](crate::ErrorKind::Invalid) if the input cannot be decoded, and
/// [`Unsupported`](crate::ErrorKind::Unsupported) if indentation or repeated names would make the text far larger than
/// the module.
///
/// # Examples
///
/// ```
/// let mut options = spirea::DisassembleOptions::default();
/// options.header = false;
/// options.indent = false;
///
/// let words: [u32; 8] = [0x0723_0203, 0x1_0000, 0, 2, 0, 3 << 16 | 22, 1, 32];
/// assert_eq!(spirea::disassemble(&words, &options)?.to_string(), "%float = OpTypeFloat 32\n");
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn disassemble<'a>(module: impl Into<Input<'a>>, options: &DisassembleOptions) -> Result<Disassembly, Error> {
    shown(module.into(), |bytes| spirea_text::disassemble(bytes, options)).map(Disassembly)
}

/// What `text` makes of the bytes of `module`, which need not be valid.
pub(crate) fn shown<T>(
    module: Input<'_>,
    text: impl Fn(&[u8]) -> Result<T, spirea_diagnostic::Diagnostic>,
) -> Result<T, Error> {
    match module.0 {
        Form::Bytes(bytes) => text(bytes).map_err(Error::one),
        Form::Words(words) => text(bytemuck::cast_slice(words)).map_err(Error::one),
        #[cfg(feature = "glsl")]
        Form::Glsl(source, glsl) => {
            text(bytemuck::cast_slice(&crate::compile(source, glsl)?.words)).map_err(Error::one)
        }
        #[cfg(feature = "wgsl-in")]
        Form::Wgsl(source, wgsl) => {
            text(bytemuck::cast_slice(&crate::compile_wgsl(source, wgsl)?.words)).map_err(Error::one)
        }
        #[cfg(any(feature = "validate", feature = "_wgsl"))]
        Form::Loaded(loaded) => text(bytemuck::cast_slice(loaded.valid.words())).map_err(Error::one),
        Form::Assembly(source, env) => {
            let assembly = Assembly::new(source, env)?;
            #[cfg(feature = "validate")]
            let assembly = assembly.with_valid_version(&crate::ValidateOptions::default());
            text(bytemuck::cast_slice(assembly.words())).map_err(|error| assembly.unreadable(error))
        }
    }
}
