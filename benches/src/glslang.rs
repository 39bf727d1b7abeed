//! glslang through its C interface, so that its times include no process start and no I/O.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null;

use anyhow::{Result, ensure};
use libloading::Library;
use spirea::glsl::Stage;

use crate::peers;

/// A pointer to something that the library owns.
type Handle = *mut c_void;

/// `glslang_input_t`
#[repr(C)]
struct Input {
    language: c_int,
    stage: c_int,
    client: c_int,
    client_version: c_int,
    target_language: c_int,
    target_language_version: c_int,
    code: *const c_char,
    default_version: c_int,
    default_profile: c_int,
    force_default_version_and_profile: c_int,
    forward_compatible: c_int,
    messages: c_int,
    resource: Handle,
    include_callbacks: [*const c_void; 3],
    callbacks_context: *const c_void,
}

/// `glslang_spv_options_t`
#[repr(C)]
struct SpirvOptions {
    switches: [bool; 11],
    metadata: [*const c_char; 2],
}

const GLSL: c_int = 1;
const VULKAN: c_int = 1;
const VULKAN_1_2: c_int = 1 << 22 | 2 << 12;
const SPIRV: c_int = 1;
const SPIRV_1_5: c_int = 1 << 16 | 5 << 8;
const NO_PROFILE: c_int = 1;
const SPIRV_AND_VULKAN_RULES: c_int = 1 << 3 | 1 << 4;
/// The one switch that is on. So, unlike spirea, glslang does not validate what it writes.
const DISABLE_OPTIMIZER: usize = 2;

/// In the order of `glslang_stage_t`.
const STAGES: [&str; 14] = [
    "vert", "tesc", "tese", "geom", "frag", "comp", "rgen", "rint", "rahit", "rchit", "rmiss", "rcall", "task", "mesh",
];

/// The library, which keeps its tables of built-ins from one shader to the next.
pub struct Glslang {
    limits: Handle,
    create_shader: unsafe extern "C" fn(*const Input) -> Handle,
    set_code: unsafe extern "C" fn(Handle, *const c_char),
    parse: unsafe extern "C" fn(Handle, *const Input) -> c_int,
    delete_shader: unsafe extern "C" fn(Handle),
    create_program: unsafe extern "C" fn() -> Handle,
    add_shader: unsafe extern "C" fn(Handle, Handle),
    link: unsafe extern "C" fn(Handle, c_int) -> c_int,
    generate: unsafe extern "C" fn(Handle, c_int, *mut SpirvOptions),
    word_count: unsafe extern "C" fn(Handle) -> usize,
    words: unsafe extern "C" fn(Handle, *mut u32),
    delete_program: unsafe extern "C" fn(Handle),
    _libraries: [Library; 2],
}

impl Glslang {
    pub fn load() -> Result<Self> {
        // SAFETY: each function is given the signature that the C headers declare, and is kept with its library.
        unsafe {
            let (library, limits) = (peers::library("glslang")?, peers::library("glslang-default-resource-limits")?);
            let initialize = library.get::<unsafe extern "C" fn() -> c_int>("glslang_initialize_process")?;
            ensure!(initialize() != 0, "glslang cannot start");
            Ok(Self {
                limits: limits.get::<unsafe extern "C" fn() -> Handle>("glslang_default_resource")?(),
                create_shader: *library.get("glslang_shader_create")?,
                set_code: *library.get("glslang_shader_set_preprocessed_code")?,
                parse: *library.get("glslang_shader_parse")?,
                delete_shader: *library.get("glslang_shader_delete")?,
                create_program: *library.get("glslang_program_create")?,
                add_shader: *library.get("glslang_program_add_shader")?,
                link: *library.get("glslang_program_link")?,
                generate: *library.get("glslang_program_SPIRV_generate_with_options")?,
                word_count: *library.get("glslang_program_SPIRV_get_size")?,
                words: *library.get("glslang_program_SPIRV_get")?,
                delete_program: *library.get("glslang_program_delete")?,
                _libraries: [library, limits],
            })
        }
    }

    /// Compiles for Vulkan 1.2. Parsing preprocesses too, so the interface's separate pass for that is left out.
    pub fn compile(&self, source: &CStr, stage: Stage) -> Option<Vec<u32>> {
        let stage = STAGES.iter().position(|&name| Stage::from_name(name) == Some(stage))?;
        let input = Input {
            language: GLSL,
            stage: stage as c_int,
            client: VULKAN,
            client_version: VULKAN_1_2,
            target_language: SPIRV,
            target_language_version: SPIRV_1_5,
            code: source.as_ptr(),
            default_version: 100,
            default_profile: NO_PROFILE,
            force_default_version_and_profile: 0,
            forward_compatible: 0,
            messages: SPIRV_AND_VULKAN_RULES,
            resource: self.limits,
            include_callbacks: [null(); 3],
            callbacks_context: null(),
        };
        let switches = std::array::from_fn(|index| index == DISABLE_OPTIMIZER);
        let mut options = SpirvOptions { switches, metadata: [null(); 2] };
        // SAFETY: `input` and `source` outlive the shader, which outlives the program, and each is deleted once.
        unsafe {
            let (shader, program) = ((self.create_shader)(&input), (self.create_program)());
            (self.set_code)(shader, input.code);
            let is_linked = (self.parse)(shader, &input) != 0 && {
                (self.add_shader)(program, shader);
                (self.link)(program, input.messages) != 0
            };
            if is_linked {
                (self.generate)(program, input.stage, &mut options);
            }
            let mut words = vec![0; (self.word_count)(program)];
            if !words.is_empty() {
                (self.words)(program, words.as_mut_ptr());
            }
            (self.delete_program)(program);
            (self.delete_shader)(shader);
            Some(words).filter(|words| !words.is_empty())
        }
    }
}
