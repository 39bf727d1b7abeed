//! spirv-opt through its C API, so that its times include no process start and no I/O.

use std::ffi::c_int;
use std::ptr::null_mut;
use std::slice;

use anyhow::Result;
use libloading::Library;

use crate::peers;
use crate::spirv_tools::{Binary, Handle, target_env, validator_options};

pub struct SpirvOpt {
    env: c_int,
    options: Handle,
    create: unsafe extern "C" fn(c_int) -> Handle,
    register: unsafe extern "C" fn(Handle),
    run: unsafe extern "C" fn(Handle, *const u32, usize, *mut *mut Binary, Handle) -> c_int,
    destroy: unsafe extern "C" fn(Handle),
    destroy_binary: unsafe extern "C" fn(*mut Binary),
    _library: Library,
}

impl SpirvOpt {
    pub fn load() -> Result<Self> {
        // SAFETY: each function is given the signature that libspirv.h declares, and is kept with its library.
        unsafe {
            let library = peers::library("SPIRV-Tools-opt")?;
            let options = library.get::<unsafe extern "C" fn() -> Handle>("spvOptimizerOptionsCreate")?();
            let set_rules =
                library.get::<unsafe extern "C" fn(Handle, Handle)>("spvOptimizerOptionsSetValidatorOptions")?;
            set_rules(options, validator_options(&library, true)?);
            Ok(Self {
                env: target_env(&library, c"vulkan1.4")?,
                options,
                create: *library.get("spvOptimizerCreate")?,
                register: *library.get("spvOptimizerRegisterPerformancePasses")?,
                run: *library.get("spvOptimizerRun")?,
                destroy: *library.get("spvOptimizerDestroy")?,
                destroy_binary: *library.get("spvBinaryDestroy")?,
                _library: library,
            })
        }
    }

    /// Validates, and then does what `-O` does. An optimiser's passes run only once, so each module gets a new one.
    pub fn optimize(&self, words: &[u32]) -> Option<Vec<u32>> {
        let mut binary = null_mut();
        // SAFETY: the handles are live. `binary` is the library's or null, and it destroys either.
        unsafe {
            let optimizer = (self.create)(self.env);
            (self.register)(optimizer);
            let status = (self.run)(optimizer, words.as_ptr(), words.len(), &mut binary, self.options);
            let optimized = (status == 0).then(|| slice::from_raw_parts((*binary).code, (*binary).word_count).to_vec());
            (self.destroy_binary)(binary);
            (self.destroy)(optimizer);
            optimized
        }
    }
}
