//! Checks what every pass must keep true. Debug builds run it after each.

use crate::{Arena, Binary, Block, Function, Inst, Kind, Module, Op, Scalar, Type, Value};

type Verdict = Result<(), String>;

/// Says what is wrong with the first malformed instruction.
pub fn verify(m: &Module) -> Verdict {
    let mut verifier = Verifier { m, is_defined: m.value_table(), enclosing: Vec::new(), result: Type::Void };
    verifier.block(m.overrides)?;
    for function in m.call_order.iter().map(|&function| &m.functions[function]) {
        verifier.result = function.result;
        verifier.set_defined(&function.params, true);
        verifier.block(function.body)?;
        verifier.set_defined(&function.params, false);
        m.visit(function.body, &mut |value| verifier.is_defined[value] = false);
    }
    require(m.pending.is_empty(), "instructions were built outside any block")
}

fn require(holds: bool, fault: &str) -> Verdict {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

struct Verifier<'m> {
    m: &'m Module,
    is_defined: Arena<Value, bool>,
    enclosing: Vec<Value>,
    result: Type,
}

impl Verifier<'_> {
    fn set_defined(&mut self, values: &[Value], is_defined: bool) {
        values.iter().for_each(|&value| self.is_defined[value] = is_defined);
    }

    fn block(&mut self, block: Block) -> Verdict {
        let m = self.m;
        for &value in &m.blocks[block] {
            self.instruction(value, block)?;
            self.enclosing.push(value);
            for child in m.children(value) {
                self.block(child)?;
            }
            self.enclosing.pop();
        }
        Ok(())
    }

    fn instruction(&mut self, value: Value, block: Block) -> Verdict {
        let Inst { op, origin, .. } = self.m[value];
        let verdict = self.structure(value, block).and_then(|()| require(self.is_well_typed(value), "types disagree"));
        self.is_defined[value] = true;
        verdict.map_err(|fault| format!("{op:?}, from instruction {origin}: {fault}"))
    }

    fn structure(&self, value: Value, block: Block) -> Verdict {
        let m = self.m;
        let op = self.m.op(value);
        require(!op.floats() && !matches!(op, Op::Alias(_)), "it cannot be in a block")?;
        require(!self.is_defined[value], "it is placed twice")?;
        let mut has_inputs = true;
        m.inputs(value, &mut |it| {
            has_inputs &= self.is_defined[it] || m.op(it).floats() && !matches!(m.op(it), Op::Param | Op::Reference);
        });
        require(has_inputs, "an operand is not defined before it in its function")?;
        require(
            !(op.is_jump() || op == Op::BreakIf) || m.blocks[block].last() == Some(&value),
            "it does not end its block",
        )?;
        let mut enclosing = self.enclosing.iter().rev().map(|&construct| (construct, m.op(construct)));
        let has_target = match op {
            Op::Break(target) => enclosing.any(|it| it.0 == target),
            Op::Continue => enclosing.any(|it| matches!(it.1, Op::Loop(..))),
            Op::Fallthrough => enclosing.any(|it| matches!(it.1, Op::Switch(_))),
            Op::BreakIf => matches!(enclosing.next(), Some((_, Op::Loop(_, continuing))) if continuing == block),
            _ => true,
        };
        require(has_target, "it is outside the construct that it leaves")
    }

    fn is_well_typed(&self, value: Value) -> bool {
        let m = self.m;
        let (ty, args @ [first, second, _]) = (m.ty(value), m.first_args(value));
        let [a, b, c] = args.map(|arg| m.ty(arg));
        let is_place = |arg| m.op(arg).is_place();
        match m.op(value) {
            Op::Load => is_place(first) && a.held() == ty,
            Op::Store => is_place(first) && !is_place(second) && a.held() == b,
            Op::Atomic(..) | Op::ArrayLength | Op::Image(_) | Op::Interpolate(_) | Op::RayQuery(_) => is_place(first),
            Op::AddressOf => m.op(m.root(first)) == Op::Deref && ty == Type::Address,
            Op::Intrinsic(_) => true,
            Op::Call(callee) => {
                let Function { params, result, .. } = &m.functions[callee];
                *result == ty && m.args(value).map(is_place).eq(params.iter().map(|&param| is_place(param)))
            }
            _ if m.args(value).any(is_place) => false,
            Op::Let | Op::Negate | Op::Not | Op::Override(_) => a == ty,
            Op::Extract => m.part_type(a, second) == ty && b.is_integer(),
            Op::Construct if matches!(ty, Type::Vector(..)) => {
                let count: u32 = m.args(value).map(|part| m.ty(part).components()).sum();
                (count == 1 || count == ty.components()) && m.args(value).all(|part| m.ty(part).scalar() == ty.scalar())
            }
            Op::Construct => {
                let parts = (0..m.types.part_count(ty).unwrap_or(0)).map(|index| m.types.part(ty, index));
                m.args(value).map(|part| m.ty(part)).eq(parts)
            }
            Op::Binary(Binary::Multiply) => a.scalar() == ty.scalar() && b.scalar() == ty.scalar(),
            Op::Binary(Binary::ShiftLeft | Binary::ShiftRight) => a == ty && b.kind() == Some(Kind::Unsigned),
            Op::Binary(op) => a == b && ty == if op.is_comparison() { a.with_scalar(Scalar::BOOL) } else { a },
            Op::Select => a.kind() == Some(Kind::Bool) && b == ty && c == ty,
            Op::Convert => a.components() == ty.components(),
            Op::If(..) | Op::BreakIf | Op::Require => a == Type::BOOL,
            Op::Switch(cases) => {
                let cases = &m.cases[cases];
                cases.iter().filter(|case| case.is_default).count() == 1
                    && cases.iter().flat_map(|case| &case.selectors).all(|&selector| m.ty(selector) == a)
            }
            Op::Return => a == self.result,
            _ => true,
        }
    }
}
