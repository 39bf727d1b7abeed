//! Calls of WGSL's own functions, and of helpers written in it.

use spirea_ir::*;

use crate::write::numeric_type;

/// Calls a built-in function. A place among the arguments is passed by pointer, unless it is a texture or a sampler.
pub(crate) fn call(m: &mut Module, name: &'static str, effects: Effects, ty: Type, arguments: &[Value]) -> Value {
    let known = m.intrinsics.iter().find(|(_, it)| it.name == name && it.effects == effects).map(|it| it.0);
    let id = known.unwrap_or_else(|| m.intrinsics.push(Intrinsic { name: name.into(), effects, definition: None }));
    m.emit(Op::Intrinsic(id), ty, arguments)
}

/// A pure function in WGSL. `$T` in its text stands for the type of its first argument, and `$U` and `$B` for the
/// unsigned and the Boolean type of that size. Its name ends in `_$T`.
#[derive(Clone, Copy)]
pub(crate) struct Helper {
    pub name: &'static str,
    /// What follows the name.
    pub text: &'static str,
}

impl Helper {
    pub(crate) fn call(self, m: &mut Module, ty: Type, arguments: &[Value]) -> Value {
        let operand = m.ty(arguments[0]);
        let name = format!("{}_{}", self.name, numeric_type(operand));
        let known = m.intrinsics.iter().find(|(_, it)| it.name == name).map(|it| it.0);
        let id = known.unwrap_or_else(|| {
            let types =
                [("$T", operand), ("$U", operand.with_scalar(Scalar::U32)), ("$B", operand.with_scalar(Scalar::BOOL))];
            let text =
                types.iter().fold(self.text.to_owned(), |text, &(mark, ty)| text.replace(mark, numeric_type(ty)));
            let definition = Some(format!("fn {name}{text}\n"));
            m.intrinsics.push(Intrinsic { name: name.into(), effects: Effects::empty(), definition })
        });
        m.emit(Op::Intrinsic(id), ty, arguments)
    }
}
