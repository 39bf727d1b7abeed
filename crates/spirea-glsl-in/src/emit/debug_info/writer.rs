//! The instructions of the set, and the strings and constants that are their operands.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirea_spirv::grammar::{Capability, Op, ShaderDebugOp};
use spirea_spirv::{Id, words};

use crate::emit::Emitter;
use crate::ids::ExprId;
use crate::types::{Scalar, Type};

/// Later versions have cooperative types, but a debugger that looks for this name would pass over the whole set.
const SET: &str = "NonSemantic.Shader.DebugInfo.100";

/// The specification's Debug Info Flags.
pub(super) mod flags {
    pub(crate) const NONE: u32 = 0;
    pub(crate) const PUBLIC: u32 = 3;
    pub(crate) const LOCAL: u32 = 1 << 2;
    pub(crate) const DEFINITION: u32 = 1 << 3;
    pub(crate) const FORWARD_DECLARATION: u32 = 1 << 4;
    pub(crate) const UNKNOWN_LAYOUT: u32 = 1 << 17;
}

pub(super) struct Writer<'e, 'a> {
    pub emitter: &'e mut Emitter<'a>,
    pub void: Id,
    set: Id,
    strings: FxHashMap<String, Id>,
}

impl<'e, 'a> Writer<'e, 'a> {
    pub(super) fn new(emitter: &'e mut Emitter<'a>) -> Self {
        let set = emitter.module.import(SET);
        let void = emitter.type_id(Type::Void);
        Self { emitter, void, set, strings: FxHashMap::default() }
    }

    /// The one global instruction that has these operands.
    pub(super) fn shared(&mut self, op: ShaderDebugOp, operands: &[Id]) -> Id {
        let operands = self.extended(op, operands);
        self.emitter.module.constant(Op::ExtInst, self.void, &operands)
    }

    /// A global instruction that is distinct from any other.
    pub(super) fn distinct(&mut self, op: ShaderDebugOp, operands: &[Id]) -> Id {
        let operands = self.extended(op, operands);
        self.emitter.module.global(Op::ExtInst, Some(self.void), &operands)
    }

    /// Adds an instruction to the code.
    pub(super) fn in_code(&mut self, op: ShaderDebugOp, operands: &[Id]) {
        let module = &mut self.emitter.module;
        let id = module.id();
        module.functions.push_parts(Op::ExtInst, words![self.void, id, self.set, op.word()], operands);
    }

    fn extended(&self, op: ShaderDebugOp, operands: &[Id]) -> SmallVec<[u32; 16]> {
        [self.set.0, op.word()].into_iter().chain(operands.iter().map(|id| id.0)).collect()
    }

    pub(super) fn string(&mut self, text: &str) -> Id {
        if let Some(&id) = self.strings.get(text) {
            return id;
        }
        let id = self.emitter.module.string(text);
        self.strings.insert(text.to_owned(), id);
        id
    }

    pub(super) fn number(&mut self, value: u32) -> Id {
        self.emitter.uint(value)
    }

    /// The value of a named constant, unless it would take a capability or a table that the code does without.
    pub(super) fn constant(&mut self, value: ExprId) -> Option<Id> {
        let expr = &self.emitter.shader[value];
        let constant = self.emitter.shader.constant(value)?;
        let scalar = match expr.ty {
            Type::Scalar(scalar) | Type::Matrix { scalar, .. } => scalar,
            Type::Vector(scalar, size) if let Some(2..=4) = size.fixed() => scalar,
            ty if constant.is_empty() || ty.is_cooperative() => return None,
            ty => return self.emitter.aggregates.get(&(ty, expr.value.first())).copied(),
        };
        let capability = match scalar {
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => Capability::Shader,
            Scalar::I8 | Scalar::U8 => Capability::Int8,
            Scalar::I16 | Scalar::U16 => Capability::Int16,
            Scalar::I64 | Scalar::U64 => Capability::Int64,
            Scalar::F16 => Capability::Float16,
            Scalar::F64 => Capability::Float64,
            _ => return None,
        };
        self.emitter.module.has_capability(capability).then(|| self.emitter.constant_of(expr))
    }
}
