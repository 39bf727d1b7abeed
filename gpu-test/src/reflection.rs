//! The fields of `spirea reflect`'s JSON that a plan needs.

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::format::{Format, Number};
use crate::job::{DescriptorKind, Dimension};

#[derive(Deserialize)]
pub struct Reflection {
    pub entry_points: Vec<EntryPoint>,
    pub descriptors: Vec<Descriptor>,
    pub push_constants: Vec<Block>,
    pub specialization_constants: Vec<Constant>,
    pub types: Vec<Type>,
}

#[derive(Deserialize)]
pub struct EntryPoint {
    pub name: String,
    pub stage: String,
    pub inputs: Vec<Member>,
    pub outputs: Vec<Member>,
}

#[derive(Deserialize)]
pub struct Descriptor {
    pub set: u32,
    pub binding: u32,
    pub descriptor_type: DescriptorKind,
    pub count: Option<Count>,
    pub type_index: usize,
    pub size: Option<usize>,
    pub image: Option<Image>,
    pub input_attachment_index: Option<u32>,
    access: String,
    pub entry_points: Vec<usize>,
}

impl Descriptor {
    /// A format for a storage image that has none. Core WebGPU both reads and writes only those of one channel.
    pub fn storage_format(&self, image: &Image) -> Format {
        Format::of(image.number(), if self.access == "read_write" { 1 } else { 4 })
    }
}

#[derive(Deserialize)]
pub struct Image {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
    pub depth: Option<bool>,
    sampled_type: String,
    pub format: Option<String>,
}

impl Image {
    pub fn number(&self) -> Number {
        match self.sampled_type.chars().next() {
            Some('u') => Number::U32,
            Some('i') => Number::I32,
            _ => Number::F32,
        }
    }
}

#[derive(Deserialize)]
pub struct Block {
    pub type_index: usize,
    pub entry_points: Vec<usize>,
}

#[derive(Deserialize)]
pub struct Constant {
    pub id: u32,
    pub type_index: usize,
    pub default: Option<serde_json::Value>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Count {
    pub value: Option<usize>,
}

#[derive(Deserialize)]
pub struct Type {
    pub kind: Kind,
    name: String,
    bits: Option<u32>,
    #[serde(default)]
    pub element_type_index: usize,
    pub count: Option<Count>,
    #[serde(default)]
    pub stride: usize,
    #[serde(default)]
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Bool,
    Int,
    Uint,
    Float,
    Vector,
    Matrix,
    Array,
    RuntimeArray,
    Struct,
    #[serde(other)]
    Other,
}

impl Type {
    pub fn number(&self) -> Result<Number> {
        Ok(match (self.kind, self.bits) {
            (Kind::Float, Some(32)) => Number::F32,
            (Kind::Float, Some(16)) => Number::F16,
            (Kind::Bool, _) | (Kind::Uint, Some(32)) => Number::U32,
            (Kind::Uint, Some(16)) => Number::U16,
            (Kind::Uint, Some(8)) => Number::U8,
            (Kind::Int, Some(32)) => Number::I32,
            (Kind::Int, Some(16)) => Number::I16,
            (Kind::Int, Some(8)) => Number::I8,
            _ => bail!("the test has no values of type {}", self.name),
        })
    }

    pub fn is_long_integer(&self) -> bool {
        matches!(self.kind, Kind::Int | Kind::Uint) && self.bits == Some(64)
    }

    pub fn length(&self) -> Result<usize> {
        self.count.and_then(|count| count.value).context("an array's length is not known")
    }
}

/// A member of a struct, or an input or output variable.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Member {
    pub type_index: usize,
    pub offset: usize,
    pub matrix_stride: usize,
    pub row_major: bool,
    pub slot: Slot,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Slot {
    pub location: Option<u32>,
    pub component: Option<u32>,
    pub index: Option<u32>,
    pub built_in: Option<String>,
    pub qualifiers: Vec<String>,
}
