//! Chooses a value wherever a module leaves one undefined. The copy does only what the module may do, so a translation
//! that agrees with it is right, and the shader caused the difference.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;

const HEADER_WORDS: usize = 5;
const BOUND: usize = 3;

const UNDEF: u32 = 1;
const EXT_INST_IMPORT: u32 = 11;
const EXT_INST: u32 = 12;
const TYPE_POINTER: u32 = 32;
const CONSTANT_NULL: u32 = 46;
const FUNCTION: u32 = 54;
const VARIABLE: u32 = 59;
const DECORATE: u32 = 71;
const BUILT_IN: u32 = 11;
/// Output, Private and Function.
const STARTS_UNDEFINED: [u32; 3] = [3, 6, 7];
/// `FMin`, `FMax` and `FClamp` of GLSL.std.450, each with its sibling that passes over a NaN.
const UNDEFINED_FOR_NAN: [(u32, u32); 3] = [(37, 79), (40, 80), (43, 81)];

/// Copies a valid module, with a zero for each variable that has no initializer and for each `OpUndef`, and with
/// minimums and maximums that are defined for NaN.
pub fn define(module: &Path, copy: &Path) -> Result<()> {
    let words = ash::util::read_spv(&mut File::open(module)?)?;
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let mut instructions = Vec::new();
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16) as usize);
        instructions.push((first & 0xffff, &instruction[1..]));
        rest = after;
    }

    // Writing a built-in such as the depth has an effect, whatever the value.
    let mut built_ins = HashSet::new();
    let mut glsl_sets = Vec::new();
    let (mut bound, mut nulls_by_pointer, mut initializers) = (header[BOUND], HashMap::new(), HashMap::new());
    for instruction in &instructions {
        match *instruction {
            (EXT_INST_IMPORT, [id, name @ ..]) if bytes(name).starts_with(b"GLSL.std.450") => glsl_sets.push(*id),
            (DECORATE, &[target, BUILT_IN, _]) => _ = built_ins.insert(target),
            (VARIABLE, &[pointer, id, class]) if STARTS_UNDEFINED.contains(&class) && !built_ins.contains(&id) => {
                initializers.insert(id, *nulls_by_pointer.entry(pointer).or_insert(bound));
                bound += 1;
            }
            _ => {}
        }
    }

    let mut output = header.to_vec();
    output[BOUND] = bound;
    let mut emit = |opcode: u32, operands: &[u32]| {
        output.push((operands.len() as u32 + 1) << 16 | opcode);
        output.extend(operands);
    };
    let (globals, functions) = instructions.split_at(instructions.iter().take_while(|it| it.0 != FUNCTION).count());
    let (local_undefs, code): (Vec<_>, Vec<_>) = functions.iter().partition(|it| it.0 == UNDEF);
    for &(opcode, operands) in globals.iter().chain(local_undefs).chain(code) {
        match (opcode, operands) {
            (UNDEF, _) => emit(CONSTANT_NULL, operands),
            (EXT_INST, &[ty, id, set, number, ref arguments @ ..]) if glsl_sets.contains(&set) => {
                let sibling = UNDEFINED_FOR_NAN.iter().find(|it| it.0 == number).map_or(number, |it| it.1);
                emit(opcode, &[&[ty, id, set, sibling], arguments].concat());
            }
            (VARIABLE, &[pointer, id, class]) if let Some(&null) = initializers.get(&id) => {
                emit(opcode, &[pointer, id, class, null]);
            }
            (TYPE_POINTER, &[pointer, _, pointee]) if let Some(&null) = nulls_by_pointer.get(&pointer) => {
                emit(opcode, operands);
                emit(CONSTANT_NULL, &[pointee, null]);
            }
            _ => emit(opcode, operands),
        }
    }
    Ok(fs::write(copy, bytes(&output))?)
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
