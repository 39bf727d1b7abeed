//! What the runner reads of `spirea glsl --reflect`.

use anyhow::{Context, Result};
use gl::types::GLenum;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reflection {
    pub version: String,
    pub extensions: Vec<String>,
    pub uniform_blocks: Vec<Block>,
    pub storage_blocks: Vec<Block>,
    pub samplers: Vec<Sampler>,
    pub images: Vec<Image>,
    pub uniforms: Vec<Uniform>,
    pub inputs: Vec<Variable>,
    pub outputs: Vec<Variable>,
    pub state: State,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Source {
    Descriptor { set: u32, binding: u32, element: usize },
    PushConstants,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    pub name: String,
    pub binding: u32,
    pub is_stated: bool,
    pub target: String,
    pub source: Source,
    pub size: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sampler {
    pub name: String,
    pub unit: u32,
    pub is_stated: bool,
    pub target: String,
    pub texture: Source,
    pub sampler: Option<Source>,
    pub compares: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub name: String,
    pub unit: u32,
    pub is_stated: bool,
    pub target: String,
    pub access: String,
    pub source: Source,
}

#[derive(Deserialize)]
pub struct Uniform {
    pub name: String,
    pub value: String,
}

#[derive(Deserialize)]
pub struct Variable {
    pub name: String,
    pub location: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub enable: Vec<String>,
    pub reverses_front_face: bool,
    pub clip_depth: Option<String>,
}

/// The value of an enumerant that the reflection names.
pub fn enumerant(name: &str) -> Result<GLenum> {
    macro_rules! named {
        ($($name:ident)+) => { [$((stringify!($name), gl::$name)),+] };
    }
    let known = named!(
        UNIFORM_BUFFER SHADER_STORAGE_BUFFER READ_ONLY WRITE_ONLY READ_WRITE
        TEXTURE_1D TEXTURE_1D_ARRAY TEXTURE_2D TEXTURE_2D_ARRAY TEXTURE_2D_MULTISAMPLE TEXTURE_2D_MULTISAMPLE_ARRAY
        TEXTURE_3D TEXTURE_CUBE_MAP TEXTURE_CUBE_MAP_ARRAY TEXTURE_BUFFER
        PROGRAM_POINT_SIZE SAMPLE_SHADING TEXTURE_CUBE_MAP_SEAMLESS
        CLIP_DISTANCE0 CLIP_DISTANCE1 CLIP_DISTANCE2 CLIP_DISTANCE3
        CLIP_DISTANCE4 CLIP_DISTANCE5 CLIP_DISTANCE6 CLIP_DISTANCE7
        NEGATIVE_ONE_TO_ONE ZERO_TO_ONE
    );
    known.iter().find(|it| it.0 == name).map(|it| it.1).with_context(|| format!("the test does not know {name}"))
}
