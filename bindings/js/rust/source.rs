//! An input, as `src/source.ts` describes it.

use spirea::Input;
#[cfg(feature = "toolchain")]
use spirea::{TargetEnv, glsl};
#[cfg(feature = "toolchain")]
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

#[cfg(feature = "toolchain")]
use crate::options;
use crate::reply::Reply;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Source;

    /// What diagnostics call it.
    #[wasm_bindgen(method, getter)]
    pub(crate) fn name(this: &Source) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Source) -> Vec<u8>;
}

#[cfg(feature = "toolchain")]
#[wasm_bindgen]
extern "C" {
    /// `spirv`, `assembly` or `glsl`.
    #[wasm_bindgen(method, getter)]
    fn form(this: &Source) -> String;
    #[wasm_bindgen(method, getter)]
    pub(crate) fn text(this: &Source) -> String;
    /// As JSON: of GLSL, the options; of assembly, the environment or `null`.
    #[wasm_bindgen(method, getter)]
    fn options(this: &Source) -> String;
    /// The name and the text of a file. It throws the reason that there is none.
    #[wasm_bindgen(method, catch)]
    fn include(this: &Source, path: &str, from: &str, is_quoted: bool) -> Result<Found, JsValue>;

    type Found;

    #[wasm_bindgen(method, getter)]
    fn name(this: &Found) -> String;
    #[wasm_bindgen(method, getter)]
    fn text(this: &Found) -> String;
}

/// A [`Source`] copied into the module's memory.
pub(crate) enum Owned {
    Binary(Vec<u8>),
    #[cfg(feature = "toolchain")]
    Assembly(String, Option<TargetEnv>),
    #[cfg(feature = "toolchain")]
    Glsl(String, Box<glsl::Options>),
}

impl Owned {
    pub(crate) fn input(&self) -> Input<'_> {
        match self {
            Self::Binary(bytes) => bytes.into(),
            #[cfg(feature = "toolchain")]
            Self::Assembly(text, env) => env.map_or(Input::assembly(text), |env| Input::assembly_for(text, env)),
            #[cfg(feature = "toolchain")]
            Self::Glsl(text, options) => Input::glsl(text, options),
        }
    }
}

impl Source {
    pub(crate) fn read(&self) -> Reply<Owned> {
        #[cfg(feature = "toolchain")]
        match self.form().as_str() {
            "assembly" => return Ok(Owned::Assembly(self.text(), options::read(&self.options())?)),
            "glsl" => return Ok(Owned::Glsl(self.text(), Box::new(self.glsl_options()?))),
            _ => {}
        }
        Ok(Owned::Binary(self.bytes()))
    }

    #[cfg(feature = "toolchain")]
    pub(crate) fn glsl_options(&self) -> Reply<glsl::Options> {
        let mut options: glsl::Options = options::read(&self.options())?;
        let source = self.clone();
        options.includer = Some(glsl::Includer::new(move |request| {
            let found = source.include(request.path, request.from, request.is_quoted);
            let found = found.map_err(|reason| reason.as_string().unwrap_or_default())?;
            Ok(glsl::Include::new(found.name(), found.text()))
        }));
        Ok(options)
    }
}
