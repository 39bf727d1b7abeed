//! The code of one function.

use wasm_encoder::reencode::{Reencode, RoundtripReencoder};
use wasm_encoder::{Function, Instruction, ValType};
use wasmparser::{FuncType, FunctionBody};

use crate::Result;

pub(super) struct Body<'a> {
    /// The type of each local, starting with the parameters.
    pub locals: Vec<ValType>,
    pub parameters: usize,
    pub code: Vec<Instruction<'a>>,
}

impl<'a> Body<'a> {
    pub(super) fn read(body: &FunctionBody<'a>, ty: &FuncType) -> Result<Self> {
        let mut locals = ty.params().to_vec();
        for group in body.get_locals_reader()? {
            let (count, ty) = group?;
            locals.extend(std::iter::repeat_n(ty, count as usize));
        }
        let mut code = Vec::new();
        for operator in body.get_operators_reader()? {
            code.push(RoundtripReencoder.instruction(operator?)?);
        }
        Ok(Self { locals: RoundtripReencoder.val_types(locals)?, parameters: ty.params().len(), code })
    }

    /// `functions` has the new index of each function.
    pub(super) fn encode(&self, functions: &[u32]) -> Function {
        let mut function = Function::new_with_locals_types(self.locals[self.parameters..].iter().copied());
        for instruction in &self.code {
            match *instruction {
                Instruction::Call(old) => function.instruction(&Instruction::Call(functions[old as usize])),
                Instruction::RefFunc(old) => function.instruction(&Instruction::RefFunc(functions[old as usize])),
                _ => function.instruction(instruction),
            };
        }
        function
    }
}
