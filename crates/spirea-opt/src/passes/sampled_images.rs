//! An `OpSampledImage` must be in the block of each use. Other passes split blocks and forward values freely, so this
//! one puts a copy where it is missing.

use rustc_hash::FxHashMap;
use spirea_spirv::grammar::Op;

use crate::form::{Function, Module};

pub(crate) fn run(module: &mut Module, function: &mut Function) -> bool {
    if function.blocks.len() == 1 || !module.traits.has_sampled_images {
        return false;
    }
    let mut is_changed = false;
    for block in &mut function.blocks {
        let mut local = FxHashMap::default();
        for id in std::mem::take(&mut block.body) {
            for operand in 0..module[id].operands.len() {
                let image = module[id].id(operand);
                if module[image].op == Op::SampledImage {
                    let copy = *local.entry(image).or_insert_with(|| {
                        let copy = module.add(module[image].clone());
                        block.body.push(copy);
                        is_changed = true;
                        copy
                    });
                    module[id].operands[operand] = copy.into();
                }
            }
            if module[id].op == Op::SampledImage {
                local.insert(id, id);
            }
            block.body.push(id);
        }
    }
    is_changed
}
