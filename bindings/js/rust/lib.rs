//! The WebAssembly side of the npm package, whose TypeScript is the public API.
//!
//! Every call takes its inputs, and its options as JSON. It returns a [`Reply`](reply::Reply) as JSON.

mod options;
mod reply;
mod source;
#[cfg(feature = "toolchain")]
pub mod toolchain;

use serde::Serialize;
use spirea::wgsl;
use wasm_bindgen::prelude::wasm_bindgen;

use reply::{Failure, Reported, reply};
use source::{Owned, Source};

#[derive(Serialize)]
struct Translation {
    code: String,
    reflection: Option<wgsl::reflection::Reflection>,
    #[serde(rename = "sourceMap", skip_serializing_if = "Option::is_none")]
    source_map: Option<String>,
    warnings: Vec<Reported>,
}

impl Translation {
    fn new(translation: wgsl::Translation, source: &Source) -> Self {
        let warnings = Reported::all(translation.warnings, source, None);
        let source_map = translation.source_map.map(|map| map.to_string());
        Self { code: translation.text, reflection: translation.reflection, source_map, warnings }
    }
}

fn translation_options(json: &str) -> Result<wgsl::Options, Failure> {
    let mut options: wgsl::Options = options::read(json)?;
    options.reflect = true;
    Ok(options)
}

#[wasm_bindgen(js_name = toWgsl)]
pub fn to_wgsl(source: &Source, json: &str) -> String {
    reply(|| {
        let options = translation_options(json)?;
        let translation = spirea::to_wgsl(source.read()?.input(), &options).map_err(Failure::of(source))?;
        Ok(Translation::new(translation, source))
    })
}

#[wasm_bindgen(js_name = linkWgsl)]
pub fn link_wgsl(sources: Vec<Source>, json: &str) -> String {
    reply(|| {
        let options = translation_options(json)?;
        let owned = sources.iter().map(Source::read).collect::<Result<Vec<_>, _>>()?;
        let inputs: Vec<_> = owned.iter().map(Owned::input).collect();
        let linked = wgsl::link(&inputs, &options).map_err(|error| Failure::of_link(&error, &sources))?;
        Ok(linked.into_iter().zip(&sources).map(|(it, source)| Translation::new(it, source)).collect::<Vec<_>>())
    })
}

#[wasm_bindgen(js_name = decodePrintf)]
pub fn decode_printf(formats: &str, buffer: &[u8]) -> String {
    reply(|| Ok(wgsl::decode_printf(&options::read::<Vec<_>>(formats)?, buffer)))
}
