//! Buffer device addresses, which Vulkan's GLSL has as references to blocks.
//!
//! An address is a `uvec2`, and is cast to a reference where it is used. What no block can lay out is reached a scalar
//! at a time.

use spirea_ir::{Binary, Edit, Kind, Layout, Marks, Member, Module, Op, Result, Scalar, Space, Type, Value, Values};

use super::buffers::{SHARING, fit, shared_marks};
use crate::bindings::{Block, Reference};
use crate::context::Context;
use crate::features::Feature;
use crate::layout::{Measured, Packing};

const BITS: Type = Type::Scalar(Scalar { kind: Kind::Unsigned, bits: 64 });

pub(super) fn lower_addresses(m: &mut Module, cx: &mut Context) -> Result {
    if !cx.is_vulkan() {
        return Ok(());
    }
    let mut measured = Measured::default();
    m.try_rewrite_all(|m, value| {
        let (op, place) = (m.op(value), m.arg(value, 0));
        if m.op(m.root(place)) != Op::Deref {
            return Ok(Edit::Keep);
        }
        let mut memory = Memory { cx, measured: &mut measured, marks: m[value].marks & SHARING };
        Ok(match op {
            Op::AddressOf => Edit::Replace(address_of(m, place)),
            Op::Load => Edit::Replace(memory.load(m, place)),
            Op::Store => {
                memory.store(m, place, m.arg(value, 1));
                Edit::Remove
            }
            _ => {
                let reached = memory.reach(m, place).unwrap_or(place);
                m.set_arg(value, 0, reached);
                Edit::Keep
            }
        })
    })
}

/// One access to memory at an address.
struct Memory<'a> {
    cx: &'a mut Context,
    measured: &'a mut Measured,
    marks: Marks,
}

impl Memory<'_> {
    fn load(&mut self, m: &mut Module, place: Value) -> Value {
        match self.reach(m, place) {
            Some(place) => m.load(place),
            None => m.construct_with(m.ty(place), |m, index| {
                let part = m.access(place, &[index]);
                self.load(m, part)
            }),
        }
    }

    fn store(&mut self, m: &mut Module, place: Value, value: Value) {
        match self.reach(m, place) {
            Some(place) => m.store(place, value),
            None => m.for_each_part(m.ty(place), |m, index| {
                let (place, part) = (m.access(place, &[index]), m.extract(value, index));
                self.store(m, place, part);
            }),
        }
    }

    /// The same memory through a reference, unless it must be taken apart.
    fn reach(&mut self, m: &mut Module, place: Value) -> Option<Value> {
        let (root, ty) = (m.root(place), m.ty(place));
        if self.declare(m, m.ty(root)) {
            return Some(place);
        }
        if !matches!(ty, Type::Scalar(_) | Type::Address) && place != root || matches!(ty, Type::Struct(_)) {
            return None;
        }
        let block = self.wrapper(m, ty);
        let address = address_of(m, place);
        let whole = m.make(Op::Deref, block, &[address]);
        self.declare(m, block).then(|| m.member(whole, 0))
    }

    /// A struct whose one member is a `ty`.
    fn wrapper(&self, m: &mut Module, ty: Type) -> Type {
        let holds_only = |block| matches!(m.types.members(block), [only] if only.ty == ty && offset(only) == 0);
        let known = self.cx.references.iter().map(|it| Type::Struct(it.pointee)).find(|&block| holds_only(block));
        known.unwrap_or_else(|| {
            let member = Member { layout: Some(Layout::default()), ..Member::new(m.add_name("value"), ty) };
            let name = m.add_name("Pointer");
            m.types.add_struct(name, vec![member])
        })
    }

    /// Returns whether there can be a reference to `ty`.
    fn declare(&mut self, m: &mut Module, ty: Type) -> bool {
        let Type::Struct(pointee) = ty else { return false };
        if let Some(known) = self.cx.references.iter_mut().find(|it| it.pointee == pointee) {
            known.marks |= self.marks;
            return true;
        }
        let Some(layout) = fit(m, self.cx, ty, Space::Storage, self.measured) else { return false };
        let is_scalar = layout.packing == Packing::Scalar;
        let features = [Feature::References, Feature::ReferencePairs].into_iter();
        features.chain(is_scalar.then_some(Feature::ScalarLayout)).for_each(|it| self.cx.features.need(m, it));
        // Vulkan promises no more than that each scalar is aligned.
        let mut alignment = 1;
        m.types.find(ty, |part| {
            alignment = alignment.max(if part == Type::Address { 8 } else { part.scalar().map_or(1, Scalar::bytes) });
            false
        });
        let block = Block { label: m.local(m.types.structs[pointee].name, Type::Void), layout };
        self.cx.references.push(Reference { pointee, block, alignment, marks: self.marks | shared_marks(m, ty) });
        true
    }
}

fn offset(member: &Member) -> u32 {
    member.layout.as_ref().map_or(0, |layout| layout.offset)
}

fn address_of(m: &mut Module, place: Value) -> Value {
    let start = m.arg(m.root(place), 0);
    let (mut ty, mut fixed) = (m.ty(m.root(place)), 0_u64);
    let mut terms = Values::new();
    // From here to the scalars, the innermost first.
    let mut strides = Vec::new();
    for index in m.path(place).collect::<Values>() {
        let number = m.constant_index(index);
        if let Some(member) = number.and_then(|it| m.types.members(ty).get(it as usize)) {
            fixed += u64::from(offset(member));
            let layout = member.layout.clone().unwrap_or_default();
            strides = m.types.without_arrays(member.ty).scalar().map(Scalar::bytes).into_iter().collect();
            strides.extend(layout.strides.iter().rev());
            if layout.is_row_major {
                strides.swap(0, 1);
            }
        } else {
            let stride = strides.pop().or(ty.scalar().map(Scalar::bytes)).unwrap_or(0);
            let signed = m.with_kind(index, Kind::Signed);
            let count = m.convert(signed, BITS);
            terms.push(m.binary_with(Binary::Multiply, count, stride));
        }
        ty = m.part_type(ty, index);
    }
    if fixed > 0 {
        terms.push(m.number(BITS, fixed as f64));
    }
    let Some(offset) = terms.into_iter().reduce(|sum, term| m.binary(Binary::Add, sum, term)) else { return start };
    let bits = m.bitcast(start, BITS);
    let moved = m.binary(Binary::Add, bits, offset);
    m.bitcast(moved, Type::Address)
}
