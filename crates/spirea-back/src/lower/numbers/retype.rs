//! Gives another type to every number of one kind, and has a lowering mend the instructions that notice.

use smallvec::SmallVec;
use spirea_ir::{Arena, Edit, Inst, Module, Name, Op, Result, Scalar, Type, Types, Value, Values};

/// How the numbers of one kind are held.
pub(super) struct Holding<'a> {
    /// Whether this is a scalar, a vector or a matrix of such numbers.
    pub covers: &'a dyn Fn(Type) -> bool,
    pub holder: fn(&mut Types, Type) -> Type,
    /// The literal that holds the number with these bits.
    pub constant: fn(&mut Module, Scalar, u64) -> Value,
}

/// An instruction that gives or takes such numbers, with the types that it had.
pub(super) struct Original {
    pub value: Value,
    pub op: Op,
    pub ty: Type,
    pub operands: SmallVec<[Operand; 4]>,
}

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub original: Value,
    pub ty: Type,
    /// What holds it now.
    pub held: Value,
}

/// `lower` gives what takes an instruction's place, or nothing for one that is right with its new types.
pub(super) fn retype(
    m: &mut Module,
    holding: &Holding<'_>,
    mut lower: impl FnMut(&mut Module, &Original) -> Result<Option<Value>>,
) -> Result {
    let types = change_types(m, holding);
    // A replacement has forgotten its width, so users keep the original as their operand until their own turn.
    let mut replacements = m.value_table::<Value>();
    m.try_rewrite_all(|m, value| {
        let operand = |original: Value| {
            let held = replacements[original].get().unwrap_or(original);
            Operand { original, ty: types[original], held }
        };
        let operands: SmallVec<_> = m.args(value).map(operand).collect();
        let original = Original { value, op: m.op(value), ty: types[value], operands };
        for (index, operand) in original.operands.iter().enumerate() {
            m.set_arg(value, index, operand.held);
        }
        let notices = (holding.covers)(original.ty) || original.operands.iter().any(|it| (holding.covers)(it.ty));
        let Some(new) = (if notices { lower(m, &original)? } else { None }) else { return Ok(Edit::Keep) };
        if m[new].name == Name::NONE && !m.op(new).floats() {
            m[new].name = m[value].name;
        }
        replacements[value] = new;
        Ok(Edit::Remove)
    })?;
    for (old, &new) in replacements.iter().filter(|it| *it.1 != Value::NONE) {
        m.replace(old, new);
    }
    Ok(())
}

/// Returns the type that each value had.
fn change_types(m: &mut Module, holding: &Holding<'_>) -> Arena<Value, Type> {
    let mut former = m.value_table::<Type>();
    // The host is told of these in the source's terms, so they get copies that stay as they are.
    for index in 0..m.fixed_constants.len() {
        m.fixed_constants[index].value = m.copy(m.fixed_constants[index].value);
    }
    let held = |types: &mut Types, ty| if (holding.covers)(ty) { (holding.holder)(types, ty) } else { ty };
    m.types.map_parts(&held);
    for function in m.functions.handles() {
        m.functions[function].result = held(&mut m.types, m.functions[function].result);
    }
    for value in former.handles() {
        let Inst { op, ty, name, .. } = m[value];
        former[value] = ty;
        match (op, ty) {
            (Op::Constant(bits), Type::Scalar(scalar)) if (holding.covers)(ty) => {
                let literal = (holding.constant)(m, scalar, bits);
                m[value] = m[literal];
                m[value].name = name;
            }
            _ => m[value].ty = held(&mut m.types, ty),
        }
    }
    former
}

impl Original {
    pub(super) fn held_operands(&self) -> Values {
        self.operands.iter().map(|operand| operand.held).collect()
    }
}
