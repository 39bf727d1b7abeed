//! One module for each entry point, for a language whose files have only one.

use spirea_spirv::grammar::{ExecutionModel, Op};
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

/// `module` with only the entry point that has this index.
pub fn with_entry_point(module: &Module, index: usize, options: &ValidateOptions) -> Result<Module, Error> {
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
        let end = inst.next().map_or(module.words().len(), Inst::word_offset);
        words.extend_from_slice(&module.words()[inst.word_offset()..end]);
    }
    Module::new(&words, options)
}

fn declared<'m>(module: &'m Words<'_>) -> impl Iterator<Item = Inst<'m>> {
    module.instructions().take_while(|inst| inst.op() != Op::Function).filter(|inst| inst.op() == Op::EntryPoint)
}
