//! Functions that a lowering needs and the target lacks. They are built as IR, so that every writer can print them.

use spirea_ir::{Function, FunctionId, Module, Op, Scalar, Type, Value};

/// A pure function, which is built once for each type of its first argument.
#[derive(Clone, Copy)]
pub struct Helper<const N: usize> {
    pub name: &'static str,
    pub comment: &'static str,
    pub params: [&'static str; N],
    /// It must use only what the target has, or what a later pass lowers.
    pub body: fn(&mut Module, [Value; N]) -> Value,
}

impl<const N: usize> Helper<N> {
    pub fn call(&self, m: &mut Module, arguments: [Value; N]) -> Value {
        self.call_for(m, m.ty(arguments[0]), arguments)
    }

    /// Calls the one that is built for `ty`, which the arguments stand for.
    pub fn call_for(&self, m: &mut Module, ty: Type, arguments: [Value; N]) -> Value {
        let name = format!("{}_{}", self.name, short_name(ty));
        let known = helpers(m).find(|&it| m.bytes(m.functions[it].name) == name.as_bytes());
        let function = known.unwrap_or_else(|| {
            let function = self.build(m, &name, arguments);
            m.call_order.insert(helpers(m).count(), function);
            function
        });
        m.emit(Op::Call(function), m.functions[function].result, &arguments)
    }

    /// Whether `value` is a call of this helper.
    pub fn gives(&self, m: &Module, value: Value) -> bool {
        let Op::Call(callee) = m.op(value) else { return false };
        m.functions[callee].is_helper() && m.bytes(m.functions[callee].name).starts_with(self.name.as_bytes())
    }

    fn build(&self, m: &mut Module, name: &str, arguments: [Value; N]) -> FunctionId {
        let params = std::array::from_fn(|index| {
            let param = m.make(Op::Param, m.ty(arguments[index]), &[]);
            named(m, self.params[index], param)
        });
        let mut result = Type::Void;
        let body = m.block(|m| {
            let value = (self.body)(m, params);
            result = m.ty(value);
            m.statement(Op::Return, &[value]);
        });
        let name = m.add_name(name);
        let helper_comment = Some(self.comment);
        m.functions.push(Function {
            name,
            params: params[..].into(),
            result,
            body,
            helper_comment,
            ..Function::default()
        })
    }
}

/// Helpers call only each other, and come first.
fn helpers(m: &Module) -> impl Iterator<Item = FunctionId> {
    m.call_order.iter().copied().take_while(|&it| m.functions[it].is_helper())
}

pub fn named(m: &mut Module, name: &str, value: Value) -> Value {
    m[value].name = m.add_name(name);
    value
}

/// A scalar, a vector or a matrix of numbers in one word, such as `u32`, `vec3f` or `mat4x4h`.
pub fn short_name(ty: Type) -> String {
    let Some(scalar) = ty.scalar() else { return String::new() };
    let suffix = match scalar {
        Scalar::F32 => "f".to_owned(),
        Scalar::F16 => "h".to_owned(),
        Scalar::I32 => "i".to_owned(),
        Scalar::U32 => "u".to_owned(),
        _ => scalar.to_string(),
    };
    match ty {
        Type::Vector(_, count) => format!("vec{count}{suffix}"),
        Type::Matrix { columns, rows, .. } => format!("mat{columns}x{rows}{suffix}"),
        _ => scalar.to_string(),
    }
}
