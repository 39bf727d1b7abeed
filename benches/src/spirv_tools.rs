//! SPIRV-Tools through its C API, so that its times include no process start and no I/O.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use libloading::Library;

use crate::peers;

/// A pointer to something that the library owns.
pub type Handle = *mut c_void;

#[repr(C)]
pub struct Binary {
    pub code: *const u32,
    pub word_count: usize,
}

/// What spirv-dis asks for by default: indentation and friendly names.
const TEXT_OPTIONS: u32 = 1 << 3 | 1 << 6;

/// With Vulkan 1.4, these make the rules those of `ValidateOptions::permissive_vulkan`.
const RELAXATIONS: &[&str] =
    &["ScalarBlockLayout", "WorkgroupScalarBlockLayout", "AllowOffsetTextureOperand", "AllowVulkan32BitBitwise"];

/// The library, with contexts and options that are made once and last as long as the process.
pub struct SpirvTools {
    vulkan: Handle,
    universal: Handle,
    with_names: Handle,
    without_names: Handle,
    validate: unsafe extern "C" fn(Handle, Handle, *const Binary, *mut Handle) -> c_int,
    to_text: unsafe extern "C" fn(Handle, *const u32, usize, u32, *mut Handle, *mut Handle) -> c_int,
    to_binary: unsafe extern "C" fn(Handle, *const c_char, usize, *mut Handle, *mut Handle) -> c_int,
    destroy_text: unsafe extern "C" fn(Handle),
    destroy_binary: unsafe extern "C" fn(Handle),
    _library: Library,
}

impl SpirvTools {
    pub fn load() -> Result<Self> {
        // SAFETY: each function is given the signature that libspirv.h declares, and is kept with its library.
        unsafe {
            let library = peers::library("SPIRV-Tools-shared")?;
            Ok(Self {
                vulkan: context(&library, c"vulkan1.4")?,
                universal: context(&library, c"spv1.6")?,
                with_names: validator_options(&library, true)?,
                without_names: validator_options(&library, false)?,
                validate: *library.get("spvValidateWithOptions")?,
                to_text: *library.get("spvBinaryToText")?,
                to_binary: *library.get("spvTextToBinary")?,
                destroy_text: *library.get("spvTextDestroy")?,
                destroy_binary: *library.get("spvBinaryDestroy")?,
                _library: library,
            })
        }
    }

    /// spirv-val works out friendly names for its messages before it knows whether it will need them.
    pub fn validate(&self, words: &[u32], friendly_names: bool) -> bool {
        let options = if friendly_names { self.with_names } else { self.without_names };
        let binary = Binary { code: words.as_ptr(), word_count: words.len() };
        // SAFETY: the handles are live, `binary` describes `words`, and the diagnostic is optional.
        unsafe { (self.validate)(self.vulkan, options, &binary, null_mut()) == 0 }
    }

    pub fn disassemble(&self, words: &[u32]) -> bool {
        let mut text = null_mut();
        // SAFETY: as for `validate`. `text` is the library's or null, and it destroys either.
        unsafe {
            let status =
                (self.to_text)(self.universal, words.as_ptr(), words.len(), TEXT_OPTIONS, &mut text, null_mut());
            (self.destroy_text)(text);
            status == 0
        }
    }

    pub fn assemble(&self, text: &str) -> bool {
        let mut binary = null_mut();
        // SAFETY: as for `disassemble`.
        unsafe {
            let status = (self.to_binary)(self.universal, text.as_ptr().cast(), text.len(), &mut binary, null_mut());
            (self.destroy_binary)(binary);
            status == 0
        }
    }
}

/// # Safety
/// `library` must be SPIRV-Tools.
unsafe fn context(library: &Library, name: &CStr) -> Result<Handle> {
    // SAFETY: the signature is that of libspirv.h.
    unsafe { Ok(library.get::<unsafe extern "C" fn(c_int) -> Handle>("spvContextCreate")?(target_env(library, name)?)) }
}

/// # Safety
/// `library` must be SPIRV-Tools.
pub unsafe fn target_env(library: &Library, name: &CStr) -> Result<c_int> {
    let mut env = 0;
    // SAFETY: the signature is that of libspirv.h.
    unsafe {
        let parse = library.get::<unsafe extern "C" fn(*const c_char, *mut c_int) -> bool>("spvParseTargetEnv")?;
        ensure!(parse(name.as_ptr(), &mut env), "this SPIRV-Tools does not know {name:?}");
    }
    Ok(env)
}

/// # Safety
/// `library` must be SPIRV-Tools.
pub unsafe fn validator_options(library: &Library, friendly_names: bool) -> Result<Handle> {
    let settings = RELAXATIONS.iter().map(|&name| (name, true)).chain([("FriendlyNames", friendly_names)]);
    // SAFETY: the signatures are those of libspirv.h.
    unsafe {
        let options = library.get::<unsafe extern "C" fn() -> Handle>("spvValidatorOptionsCreate")?();
        for (name, value) in settings {
            library.get::<unsafe extern "C" fn(Handle, bool)>(format!("spvValidatorOptionsSet{name}"))?(options, value);
        }
        Ok(options)
    }
}
