//! What the command asks of a module's declarations, beyond its reflection.

use std::collections::BTreeMap;

use spirea_spirv::builder::string_words;
use spirea_spirv::grammar::{Decoration, ExecutionModel, Op, SourceLanguage, StorageClass};
use spirea_spirv::{Inst, Module as Words};

use crate::text::shown;
use crate::{Error, Input, Module, ValidateOptions};

/// The name of each entry point of a module that may be invalid, with the extension that GLSL gives its stage.
pub fn entry_points(module: Input<'_>) -> Vec<(String, &'static str)> {
    let described = |entry: Inst<'_>| {
        let stage = match entry.get(0) {
            Some(ExecutionModel::Vertex) => "vert",
            Some(ExecutionModel::Fragment) => "frag",
            Some(ExecutionModel::GLCompute) => "comp",
            _ => "other",
        };
        (entry.string(2).into_owned(), stage)
    };
    shown(module, |bytes| Ok(declared(&Words::from_bytes(bytes)?).map(described).collect())).unwrap_or_default()
}

/// `module` with only the entry point that has this index, perhaps under another name.
pub fn with_entry_point(
    module: &Module,
    index: usize,
    name: Option<&str>,
    options: &ValidateOptions,
) -> Result<Module, Error> {
    const HEADER_WORDS: usize = 5;
    let whole = Words::from_bytes(bytemuck::cast_slice(module.words())).map_err(Error::one)?;
    let Some(kept) = declared(&whole).nth(index) else { return Ok(module.clone()) };
    let stays = |inst: &Inst<'_>| match inst.op() {
        Op::EntryPoint => inst.index() == kept.index(),
        Op::ExecutionMode | Op::ExecutionModeId => inst.id(0) == kept.id(1),
        _ => true,
    };
    let mut words = module.words()[..HEADER_WORDS].to_vec();
    for inst in whole.instructions().filter(stays) {
        let start = words.len();
        let end = inst.next().map_or(module.words().len(), Inst::word_offset);
        words.extend_from_slice(&module.words()[inst.word_offset()..end]);
        if let Some(name) = name.filter(|_| inst.op() == Op::EntryPoint) {
            let operands = start + 1;
            words.splice(operands + 2..operands + inst.after_string(2), string_words(name));
            words[start] = ((words.len() - start) as u32) << 16 | words[start] & 0xffff;
        }
    }
    Module::new(&words, options)
}

/// What SPIRV-Cross takes its defaults from.
#[derive(Debug, Default)]
pub struct Declarations {
    /// That of the source, if it was GLSL, and whether it was for OpenGL ES.
    pub glsl_version: Option<(u32, bool)>,
    /// The set and the binding of each resource, or nothing for push constants, in the order of their ids.
    pub resources: Vec<Option<(u32, u32)>>,
}

/// Reads those of a module.
pub fn declarations(module: &Module) -> Result<Declarations, Error> {
    let whole = Words::from_bytes(bytemuck::cast_slice(module.words())).map_err(Error::one)?;
    let mut glsl_version = None;
    let mut resources = BTreeMap::<u32, Option<(u32, u32)>>::new();
    for inst in whole.instructions().take_while(|inst| inst.op() != Op::Function) {
        match inst.op() {
            Op::Source if let Some(language @ (SourceLanguage::GLSL | SourceLanguage::ESSL)) = inst.get(0) => {
                glsl_version = Some((inst.word(1), language == SourceLanguage::ESSL));
            }
            Op::Decorate if let Some(kind @ (Decoration::DescriptorSet | Decoration::Binding)) = inst.get(1) => {
                let (set, binding) = resources.entry(inst.word(0)).or_default().get_or_insert_default();
                *(if kind == Decoration::Binding { binding } else { set }) = inst.word(2);
            }
            Op::Variable if inst.get(0) == Some(StorageClass::PushConstant) => {
                resources.insert(inst.result().0, None);
            }
            _ => {}
        }
    }
    Ok(Declarations { glsl_version, resources: resources.into_values().collect() })
}

fn declared<'m>(module: &'m Words<'_>) -> impl Iterator<Item = Inst<'m>> {
    module.instructions().take_while(|inst| inst.op() != Op::Function).filter(|inst| inst.op() == Op::EntryPoint)
}
