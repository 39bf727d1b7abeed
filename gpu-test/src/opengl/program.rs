//! Compiles and links the translation with the test's own shaders.

use std::ffi::{CStr, CString};
use std::path::Path;
use std::{fs, ptr};

use anyhow::{Result, ensure};
use gl::types::GLenum;

use super::reflection::{Reflection, Variable};
use super::resources::Resources;
use crate::job::{Draw, Helper};

/// The versions whose varyings match by name.
const WITHOUT_LOCATIONS: [&str; 3] = ["330", "400", "300es"];

pub struct Subject {
    text: String,
    pub reflection: Reflection,
}

impl Subject {
    pub fn read(path: &Path) -> Result<Self> {
        let reflection = serde_json::from_slice(&fs::read(path.with_added_extension("json"))?)?;
        Ok(Self { text: fs::read_to_string(path)?, reflection })
    }

    /// `helper` in the same version, and with the same names for these varyings.
    fn partner(&self, helper: &Helper, varyings: &[Variable]) -> String {
        let Reflection { version, extensions, .. } = &self.reflection;
        let mut text = format!("#version {}\n", version.replace("es", " es"));
        // Some give qualifiers of varyings.
        text.extend(extensions.iter().map(|name| format!("#extension {name} : enable\n")));
        let location = if WITHOUT_LOCATIONS.contains(&version.as_str()) { "" } else { "layout(location = n)" };
        text += &format!("precision highp float;\nprecision highp int;\n#define AT(n) {location}\n");
        if location.is_empty() {
            text.extend(varyings.iter().map(|it| format!("#define v{} {}\n", it.location, it.name)));
        }
        text + &helper.glsl
    }
}

pub struct Program<'a> {
    name: u32,
    /// That of the translation, if this has it.
    pub reflection: Option<&'a Reflection>,
}

impl<'a> Program<'a> {
    pub fn compute(subject: &'a Subject) -> Result<Self> {
        Self::link(&[(gl::COMPUTE_SHADER, subject.text.clone())], Some(&subject.reflection))
    }

    pub fn for_draw(draw: &Draw, subject: &'a Subject) -> Result<Self> {
        let reflection = &subject.reflection;
        let (vertex, fragment) = match (&draw.vertex_helper, &draw.fragment_helper) {
            (Some(vertex), Some(fragment)) => {
                let stages = [(gl::VERTEX_SHADER, vertex.whole()), (gl::FRAGMENT_SHADER, fragment.whole())];
                return Self::link(&stages, None);
            }
            (vertex, fragment) => (
                vertex.as_ref().map(|it| subject.partner(it, &reflection.inputs)),
                fragment.as_ref().map(|it| subject.partner(it, &reflection.outputs)),
            ),
        };
        let stages = [(gl::VERTEX_SHADER, vertex), (gl::FRAGMENT_SHADER, fragment)];
        Self::link(&stages.map(|(stage, text)| (stage, text.unwrap_or_else(|| subject.text.clone()))), Some(reflection))
    }

    fn link(stages: &[(GLenum, String)], reflection: Option<&'a Reflection>) -> Result<Self> {
        let name = unsafe { gl::CreateProgram() };
        let mut status = 0;
        for (stage, text) in stages {
            let text = CString::new(text.as_str())?;
            unsafe {
                let shader = gl::CreateShader(*stage);
                gl::ShaderSource(shader, 1, &text.as_ptr(), ptr::null());
                gl::CompileShader(shader);
                gl::GetShaderiv(shader, gl::COMPILE_STATUS, &raw mut status);
                ensure!(status != 0, "{}", log(shader, gl::GetShaderInfoLog));
                gl::AttachShader(name, shader);
            }
        }
        unsafe {
            gl::LinkProgram(name);
            gl::GetProgramiv(name, gl::LINK_STATUS, &raw mut status);
        }
        ensure!(status != 0, "{}", log(name, gl::GetProgramInfoLog));
        Ok(Self { name, reflection })
    }

    /// Makes this the current program, with its resources.
    pub fn enter(&self, resources: &Resources) -> Result<()> {
        unsafe { gl::UseProgram(self.name) };
        let Some(reflection) = self.reflection else { return Ok(()) };
        type SetBinding = unsafe fn(u32, u32, u32);
        let kinds: [(_, _, SetBinding); 2] = [
            (&reflection.uniform_blocks, gl::UNIFORM_BLOCK, gl::UniformBlockBinding),
            (&reflection.storage_blocks, gl::SHADER_STORAGE_BLOCK, gl::ShaderStorageBlockBinding),
        ];
        for (blocks, interface, set_binding) in kinds {
            for block in blocks.iter().filter(|it| !it.is_stated) {
                let name = CString::new(block.name.as_str())?;
                let index = unsafe { gl::GetProgramResourceIndex(self.name, interface, name.as_ptr()) };
                if index != gl::INVALID_INDEX {
                    unsafe { set_binding(self.name, index, block.binding) };
                }
            }
        }
        let samplers = reflection.samplers.iter().filter(|it| !it.is_stated).map(|it| (&it.name, it.unit));
        let images = reflection.images.iter().filter(|it| !it.is_stated).map(|it| (&it.name, it.unit));
        samplers.chain(images).try_for_each(|(name, unit)| self.set_uniform(name, unit))?;
        resources.bind(reflection)
    }

    pub fn set_uniform(&self, name: &str, value: u32) -> Result<()> {
        let name = CString::new(name)?;
        unsafe { gl::Uniform1i(gl::GetUniformLocation(self.name, name.as_ptr()), value as i32) };
        Ok(())
    }
}

fn log(object: u32, get: unsafe fn(u32, i32, *mut i32, *mut gl::types::GLchar)) -> String {
    let mut text = [0u8; 2048];
    unsafe { get(object, text.len() as i32, ptr::null_mut(), text.as_mut_ptr().cast()) };
    CStr::from_bytes_until_nul(&text).unwrap_or_default().to_string_lossy().trim().to_owned()
}
