//! Negates the Y of the position that a stage gives out.

use spirea_spirv::grammar::{BuiltIn, Op, StorageClass};
use spirea_spirv::{Id, words};

use super::{Binding, Emitter};
use crate::options::Stage;
use crate::qualifiers::Storage;
use crate::types::{Scalar, Type};

/// The variable that holds `gl_Position`, and the index of the member if that is a block.
#[derive(Clone, Copy)]
pub(super) struct Position {
    variable: Id,
    member: Option<u32>,
}

impl Emitter<'_> {
    /// The output to negate, among the globals that have been declared. An array of vertices is left as it is.
    #[cold]
    pub(super) fn find_position(&self) -> Option<Position> {
        let shader = self.shader;
        let mut outputs = shader.variables.iter().zip(&self.bindings).filter(|(it, _)| it.storage == Storage::Output);
        outputs.find_map(|(variable, binding)| {
            let Binding::Memory(memory) = binding else { return None };
            let member = match variable.ty {
                Type::Struct(block) => {
                    let mut members = shader.types[block].members.iter();
                    Some(members.position(|it| it.qualifiers.built_in == Some(BuiltIn::Position))? as u32)
                }
                Type::Vector(..) if variable.qualifiers.built_in == Some(BuiltIn::Position) => None,
                _ => return None,
            };
            Some(Position { variable: memory.pointer, member })
        })
    }

    /// Negates the position if `op` is about to give it out.
    #[cold]
    pub(super) fn invert_y_before(&mut self, op: Op, position: Position) {
        let gives_it_out = match self.stage {
            Stage::Geometry => matches!(op, Op::EmitVertex | Op::EmitStreamVertex),
            _ => op == Op::Return && self.function.is_main,
        };
        if !gives_it_out {
            return;
        }
        let index_type = self.type_id(Type::Scalar(Scalar::I32));
        let indices = position.member.into_iter().chain([1]).map(|index| self.module.number(index_type, index));
        let operands: Vec<_> = [position.variable].into_iter().chain(indices).collect();
        let float = self.type_id(Type::FLOAT);
        let pointer_type = self.module.pointer_type(StorageClass::Output, float);
        let pointer = self.op_typed(Op::AccessChain, pointer_type, &operands);
        let y = self.op_typed(Op::Load, float, &[pointer]);
        let negated = self.op_typed(Op::FNegate, float, &[y]);
        self.code().push(Op::Store, words![pointer, negated]);
    }
}
