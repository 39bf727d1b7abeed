//! Turns atomics into `Interlocked` calls, which give the old value through a variable. What they lack is retried.

use spirea_back::lower::buffers::views::Address;
use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_ir::{
    Atomic, Barrier, Binary, Edit, Effects, Kind, Math, Module, Op, Ordering, Result, Scope, Space, Stage, Type, Value,
    Values,
};

use crate::context::Context;
use crate::model::ShaderModel;

const FENCE: Barrier =
    Barrier { waits: None, scope: Scope::Device, orders_workgroup: true, orders_buffers: true, orders_images: true };

/// It does the lengths of buffers too, which also come through a variable.
pub(super) fn lower_atomics(m: &mut Module, cx: &mut Context) -> Result {
    m.try_rewrite_all(|m, value| {
        let place = m.arg(value, 0);
        Ok(Edit::Replace(match m.op(value) {
            Op::ArrayLength => {
                let size = m.named_local("bytes", Type::U32);
                m.call_intrinsic(".GetDimensions", Effects::WRITES, Type::Void, &[place, size]);
                m.load(size)
            }
            // The address has been refused already.
            Op::Atomic(..) if m.op(m.root(place)) == Op::Deref => return Ok(Edit::Keep),
            Op::Atomic(op, ordering) => {
                let cell = Cell::new(m, cx, value)?;
                let fence = |m: &mut Module| {
                    (ordering != Ordering::Relaxed).then(|| m.statement(Op::Barrier(FENCE), &[]));
                };
                fence(m);
                let old = cell.lower(m, cx, op, value)?;
                fence(m);
                old
            }
            _ => return Ok(Edit::Keep),
        }))
    })
}

/// What an atomic works on.
struct Cell {
    /// The operands that name it: a buffer and an offset, or a place.
    operands: Values,
    /// A buffer takes either kind of integer.
    held: Type,
}

impl Cell {
    fn new(m: &mut Module, cx: &mut Context, atomic: Value) -> Result<Self> {
        let [place, operand] = m.first_args(atomic);
        let ty = m.ty(operand.get().unwrap_or(atomic));
        let space = m.global_of(place).map(|global| m.globals[global].space);
        let is_shared = matches!(space, Some(Space::Storage | Space::Workgroup)) || m.op(place) == Op::Texel;
        match ty {
            Type::I32 | Type::U32 | Type::F32 if is_shared => {}
            Type::Scalar(scalar)
                if is_shared
                    && scalar.is_integer()
                    && m.ty(place).with_kind(scalar.kind) == ty
                    && scalar.bits == 64 =>
            {
                cx.require(m, ShaderModel::six(6), "64-bit atomics")?;
                cx.features.extend((space == Some(Space::Workgroup)).then_some("ATOMIC_INT64_ON_GROUP_SHARED"));
            }
            _ => {
                let message = "HLSL has atomics only on 32-bit scalars and whole 64-bit integers, in shared memory";
                let help = "use a 32-bit scalar in a storage buffer, an image or a workgroup variable";
                return Err(m.refuse(UNSUPPORTED_OPERATION, message).help(help));
            }
        }
        if space != Some(Space::Storage) {
            return Ok(Self { operands: smallvec::smallvec![place], held: m.ty(place) });
        }
        let Address { variable, element, offset } = Address::of(m, place);
        let buffer = m.access(variable, element.get().as_slice());
        Ok(Self { operands: smallvec::smallvec![buffer, offset], held: if ty == Type::F32 { Type::U32 } else { ty } })
    }

    fn lower(&self, m: &mut Module, cx: &Context, op: Atomic, atomic: Value) -> Result<Value> {
        let [_, value, comparator] = m.first_args(atomic);
        let ty = m.ty(value.get().unwrap_or(atomic));
        if self.held == Type::F32 {
            cx.require(m, ShaderModel::six(6), "atomics on floats outside buffers")?;
        }
        let is_native = ty.is_integer() && (ty == self.held || !matches!(op, Atomic::Min | Atomic::Max));
        let old = match op {
            Atomic::Load => self.read(m),
            Atomic::Store | Atomic::Exchange => self.call(m, Atomic::Exchange, &[value]),
            Atomic::CompareExchange => self.call(m, op, &[comparator, value]),
            Atomic::Subtract => {
                let bits = m.with_kind(value, Kind::Unsigned);
                let zero = m.zero(m.ty(bits));
                let negated = m.binary(Binary::Subtract, zero, bits);
                self.call(m, Atomic::Add, &[negated])
            }
            _ if is_native => self.call(m, op, &[value]),
            _ => self.retry(m, cx, op, value)?,
        };
        Ok(if op == Atomic::Store { Value::NONE } else { m.bitcast(old, ty) })
    }

    /// Puts 0 in place of 0.
    fn read(&self, m: &mut Module) -> Value {
        let zero = m.zero(self.held);
        self.call(m, Atomic::CompareExchange, &[zero, zero])
    }

    fn call(&self, m: &mut Module, op: Atomic, arguments: &[Value]) -> Value {
        let [short, long] = match op {
            Atomic::CompareExchange if self.held == Type::F32 => [".InterlockedCompareExchangeFloatBitwise"; 2],
            Atomic::CompareExchange => [".InterlockedCompareExchange", ".InterlockedCompareExchange64"],
            Atomic::Add => [".InterlockedAdd", ".InterlockedAdd64"],
            Atomic::Min => [".InterlockedMin", ".InterlockedMin64"],
            Atomic::Max => [".InterlockedMax", ".InterlockedMax64"],
            Atomic::And => [".InterlockedAnd", ".InterlockedAnd64"],
            Atomic::Or => [".InterlockedOr", ".InterlockedOr64"],
            Atomic::Xor => [".InterlockedXor", ".InterlockedXor64"],
            _ => [".InterlockedExchange", ".InterlockedExchange64"],
        };
        let name = match (self.operands.len(), self.held) {
            (1, _) => &short[1..],
            (_, Type::I32 | Type::U32) => short,
            _ => long,
        };
        let old = m.named_local("previous", self.held);
        let mut operands = self.operands.clone();
        operands.extend(arguments.iter().map(|&it| m.bitcast(it, self.held)));
        operands.push(old);
        m.call_intrinsic(name, Effects::all(), Type::Void, &operands);
        m.load(old)
    }

    /// Adds floats, or takes a minimum or a maximum of another type than the cell's.
    #[cold]
    fn retry(&self, m: &mut Module, cx: &Context, op: Atomic, value: Value) -> Result<Value> {
        let has_helpers = m.entry_points.iter().any(|entry| entry.stage == Stage::Fragment);
        if has_helpers {
            cx.require(m, ShaderModel::six(0), "way to retry this atomic in a fragment shader")?;
        }
        let expected = m.named_local("expected", self.held);
        let zero = m.zero(self.held);
        m.store(expected, zero);
        m.repeat(|m, repeat| {
            let guess = m.load(expected);
            let old = m.bitcast(guess, m.ty(value));
            let new = match op {
                Atomic::Add => m.binary(Binary::Add, old, value),
                _ => m.math(if op == Atomic::Min { Math::Min } else { Math::Max }, &[old, value]),
            };
            let found = self.call(m, Atomic::CompareExchange, &[guess, new]);
            let bits = [found, guess].map(|it| m.with_kind(it, Kind::Unsigned));
            let mut is_done = m.binary(Binary::Equal, bits[0], bits[1]);
            // A helper's exchange does nothing, and gives any value.
            if has_helpers {
                let is_helper = m.emit(Op::IsHelper, Type::BOOL, &[]);
                is_done = m.binary(Binary::Or, is_helper, is_done);
            }
            m.if_then(is_done, |m| m.statement(Op::Break(repeat), &[]));
            m.store(expected, found);
        });
        Ok(m.load(expected))
    }
}
