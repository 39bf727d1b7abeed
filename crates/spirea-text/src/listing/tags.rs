//! The tag that the listing puts after an id, as in `7(fvec4)`: its name, or else a word for its type.

use std::ops::Range;

use spirea_number::Float;
use spirea_spirv::grammar::Op;
use spirea_spirv::{Id, IdMap, Inst, Module};

use crate::number::{float, write_integer};

/// A tag is repeated at every use of its id, so without a limit the listing could grow as the square of the module.
const LONGEST_TAG: usize = 1024;

pub(super) struct Tags {
    text: Vec<u8>,
    spans: IdMap<Range<usize>>,
}

impl Tags {
    pub(super) fn new(module: &Module<'_>) -> Self {
        Self { text: Vec::new(), spans: module.id_map() }
    }

    pub(super) fn of(&self, id: Id) -> &[u8] {
        &self.text[self.spans[id].clone()]
    }

    /// Takes any tag that `inst` gives. It shows only from the next line on.
    pub(super) fn learn_from(&mut self, inst: Inst<'_>) {
        let start = self.text.len();
        let id = if inst.op() == Op::Name { inst.id(0) } else { inst.result() };
        match inst.op() {
            Op::Name => self.text.extend_from_slice(&inst.bytes(1)),
            Op::ExtInstImport => self.text.extend_from_slice(&inst.bytes(0)),
            _ if !self.of(id).is_empty() => return,
            Op::TypeVector => self.vector(inst),
            _ => match scalar(inst) {
                Some(tag) => self.text.extend_from_slice(tag.as_bytes()),
                None => return,
            },
        }
        self.text.truncate(start + LONGEST_TAG);
        self.spans[id] = start..self.text.len();
    }

    fn vector(&mut self, vector: Inst<'_>) {
        let component = vector.module().def(vector.id(0)).and_then(scalar).unwrap_or_default();
        let initial = if component.starts_with("bf") { "bf" } else { component.get(..1).unwrap_or_default() };
        let width = ["8", "16", "64"].into_iter().find(|width| component.contains(width)).unwrap_or_default();
        self.text.extend(initial.bytes().chain(width.bytes()));
        self.text.extend_from_slice(b"vec");
        if let count @ (2 | 3 | 4 | 8 | 16 | 32) = vector.word(1) {
            write_integer(count, &mut self.text);
        }
    }
}

fn scalar(inst: Inst<'_>) -> Option<&'static str> {
    Some(match (inst.op(), inst.word(0)) {
        (Op::TypeBool, _) => "bool",
        (Op::TypePointer | Op::TypeUntypedPointerKHR, _) => "ptr",
        (Op::TypeStruct, _) => "struct",
        (Op::TypeInt, 8) => "int8_t",
        (Op::TypeInt, 16) => "int16_t",
        (Op::TypeInt, 64) => "int64_t",
        (Op::TypeInt, _) => "int",
        (Op::TypeFloat, _) => match float::declared_with(inst.args()).unwrap_or(Float::Single) {
            Float::Half => "float16_t",
            Float::Single => "float",
            Float::Double => "float64_t",
            Float::BFloat16 => "bfloat16_t",
            Float::E4M3 => "floate4m3_t",
            Float::E5M2 => "floate5m2_t",
            Float::E2M3 => "floate2m3_t",
            Float::E3M2 => "floate3m2_t",
            Float::E2M1 => "floate2m1_t",
            Float::E8M0 => "floatue8m0_t",
            Float::MxInt8 => "floatmxint8_t",
        },
        _ => return None,
    })
}
