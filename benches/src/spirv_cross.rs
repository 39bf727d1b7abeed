//! SPIRV-Cross, through the library that `conformance/peers/install-targets` builds.

use std::ffi::{CStr, c_char};

use anyhow::Result;
use libloading::Library;

use crate::peers;

pub struct SpirvCross {
    translate: unsafe extern "C" fn(*const c_char, *const u32, usize) -> bool,
    _library: Library,
}

impl SpirvCross {
    pub fn load() -> Result<Self> {
        // SAFETY: the function is given the signature that cross-peer declares, and is kept with its library.
        unsafe {
            let library = peers::library("cross_peer")?;
            Ok(Self { translate: *library.get("cross_translate")?, _library: library })
        }
    }

    /// Parses and writes. It does not validate.
    pub fn translate(&self, language: &CStr, words: &[u32]) -> bool {
        // SAFETY: both pointers are live for the call.
        unsafe { (self.translate)(language.as_ptr(), words.as_ptr(), words.len()) }
    }
}
