//! Refuses the numbers that a target lacks and that [no others can hold](super::numbers), and the types that are too large for it.

use rustc_hash::FxHashSet;
use spirea_diagnostic::Diagnostic;
use spirea_ir::analysis::TypeSearch;
use spirea_ir::refusal::UNSUPPORTED_POINTER;
use spirea_ir::{
    Edit, Handle, Has, Kind, Length, Module, Op, Result, Scalar, Space, StructId, Table, Type, Types, Value,
    unsupported_type,
};

use crate::report::Target;

/// The most parts, at any depth, that a type outside a buffer may have. It keeps sizes well within 32 bits.
const MAX_PARTS: u64 = 1 << 24;

/// The types that a target has outside buffers.
#[derive(Clone, Copy)]
pub struct TypeRules {
    pub target: Target,
    pub has_scalar: fn(Scalar) -> bool,
    pub has_addresses: bool,
    /// Of one array.
    pub max_elements: u32,
}

impl TypeRules {
    pub fn check(&self, m: &mut Module) -> Result {
        // Most modules declare nothing that could be a fault.
        let mut composites =
            m.types.arrays.handles().map(Type::Array).chain(m.types.structs.handles().map(Type::Struct));
        let mut struct_parts = m.types.structs.small_table();
        if !m.has(Has::OTHER_WIDTH)
            && composites.all(|ty| count_parts(m, ty, &mut struct_parts) <= MAX_PARTS)
            && self.lacks_only_buffers(m)
        {
            return Ok(());
        }
        let mut checked = FxHashSet::default();
        // The first use of each type of number that the target lacks, and of a type that is too large.
        let mut faults: Vec<(Type, u32)> = Vec::new();
        // What the host or a texture sees cannot be held in another type.
        let mut examine = |m: &Module, ty: Type, origin: u32, is_seen: bool| {
            let lacks = |ty: Type| !self.has_type(m, ty) && (is_seen || !ty.is_integer());
            let fault = match ty {
                _ if !matches!(ty, Type::Array(_) | Type::Struct(_)) => lacks(ty).then_some(ty),
                _ if checked.insert((ty, is_seen)) => {
                    m.types.find(ty, lacks).or((count_parts(m, ty, &mut struct_parts) > MAX_PARTS).then_some(ty))
                }
                _ => None,
            };
            let is_new = |fault: &Type| faults.iter().all(|it| kind_of_fault(it.0) != kind_of_fault(*fault));
            faults.extend(fault.filter(is_new).map(|fault| (fault, origin)));
        };
        let mut check = |m: &Module, value: Value, origin: u32, is_seen: bool| {
            if !is_in_every_target(m.ty(value)) {
                examine(m, m.ty(value), origin, is_seen);
            }
        };
        self.remove_unused_overrides_without_a_type(m);
        for root in m.roots() {
            m.visit(root, &mut |value| {
                let (origin, is_image) = (m[value].origin, matches!(m.op(value), Op::Image(_)));
                check(m, value, origin, is_image);
                if is_image {
                    m.args(value).for_each(|operand| check(m, operand, origin, true));
                }
                m.inputs(value, &mut |input| match m.op(input) {
                    Op::Global(global) => match m.globals[global].space {
                        space if is_from_host(space) => {}
                        space => check(m, input, origin, matches!(space, Space::Input | Space::Output)),
                    },
                    op if op.floats() => check(m, input, origin, false),
                    _ => {}
                });
            });
        }
        for function in m.call_order.iter().map(|&function| &m.functions[function]) {
            function.params.iter().for_each(|&param| check(m, param, m[param].origin, false));
        }
        for (ty, origin) in faults {
            m.origin = origin;
            let refusal = self.refuse(m, ty);
            // The passes can work with addresses and with numbers of any width, but a type's size bounds their work.
            if kind_of_fault(ty) == Type::Void {
                return Err(refusal);
            }
            m.refusals.push(refusal);
        }
        Ok(())
    }

    /// Whether each array that the target lacks, such as one with no length, is in a buffer.
    fn lacks_only_buffers(&self, m: &Module) -> bool {
        let lacks = |_: &Types, ty: Type| !self.has_type(m, ty);
        if !m.types.arrays.handles().any(|id| lacks(&m.types, Type::Array(id))) {
            return true;
        }
        let mut search = TypeSearch::new(&lacks);
        (0..m.size()).map(Value::from_index).all(|value| {
            !matches!(m.ty(value), Type::Array(_) | Type::Struct(_))
                || m.global_of(value).is_some_and(|global| is_from_host(m.globals[global].space))
                || !search.finds(&m.types, m.ty(value))
        })
    }

    fn remove_unused_overrides_without_a_type(&self, m: &mut Module) {
        let lacks_type = |m: &Module, value: Value| {
            matches!(m.op(value), Op::Override(_)) && !m.ty(value).is_integer() && !self.has_type(m, m.ty(value))
        };
        if m.blocks[m.overrides].iter().any(|&value| lacks_type(m, value)) {
            let mut is_used = m.value_table::<bool>();
            m.roots()
                .into_iter()
                .for_each(|root| m.visit(root, &mut |user| m.inputs(user, &mut |it| is_used[it] = true)));
            m.visit_declared_values(&mut |value| is_used[value] = true);
            m.rewrite(
                m.overrides,
                |m, value| if lacks_type(m, value) && !is_used[value] { Edit::Remove } else { Edit::Keep },
            );
        }
    }

    /// Whether the target has `ty` outside buffers, leaving aside what is inside it.
    pub fn has_type(&self, m: &Module, ty: Type) -> bool {
        match m.types.as_array(ty).map(|array| array.length) {
            Some(Length::Fixed(count)) => count <= self.max_elements,
            Some(length) => length != Length::Runtime,
            None if matches!(ty, Type::Address) => self.has_addresses,
            None => ty.scalar().is_none_or(self.has_scalar),
        }
    }

    pub fn refuse(&self, m: &Module, ty: Type) -> Diagnostic {
        let Self { target: Target { language, .. }, max_elements, .. } = self;
        match ty.scalar() {
            _ if ty == Type::Address => m
                .refuse(UNSUPPORTED_POINTER, "buffer device addresses have no translation")
                .help("bind the buffer as a storage buffer, and use an index in place of the address"),
            Some(Scalar { kind: Kind::Float, bits }) => {
                unsupported_type(m, format_args!("{language} has no {bits}-bit floats")).help("use 32-bit floats")
            }
            Some(Scalar { bits, .. }) => {
                unsupported_type(m, format_args!("{language} has no {bits}-bit integers in textures or between stages"))
                    .help("use 32-bit integers there")
            }
            None => {
                let limits = format_args!("{max_elements} in an array, and {MAX_PARTS} in all");
                unsupported_type(
                    m,
                    format_args!("the type has more elements than {language} allows outside a buffer: {limits}"),
                )
                .help("keep the array in a storage buffer, and read one element at a time")
            }
        }
    }
}

/// A buffer may hold anything, as long as the shader leaves it alone.
fn is_from_host(space: Space) -> bool {
    matches!(space, Space::Uniform | Space::Storage | Space::PushConstant | Space::Handle)
}

#[inline]
fn is_in_every_target(ty: Type) -> bool {
    matches!(ty, Type::Void) || ty.scalar().is_some_and(|scalar| matches!(scalar.bits, 1 | 32))
}

/// The scalar or the address that is lacking for a type, or nothing for one that is too large.
fn kind_of_fault(ty: Type) -> Type {
    if ty == Type::Address { ty } else { ty.scalar().map_or(Type::Void, Type::Scalar) }
}

fn count_parts(m: &Module, ty: Type, of_structs: &mut Table<StructId, u64>) -> u64 {
    match ty {
        Type::Array(_) => {
            count_parts(m, m.types.part(ty, 0), of_structs).saturating_mul(m.types.part_count(ty).unwrap_or(1).into())
        }
        Type::Struct(id) if of_structs[id] == 0 => {
            let members = m.types.members(ty).iter().map(|member| count_parts(m, member.ty, of_structs));
            of_structs[id] = members.fold(1, u64::saturating_add);
            of_structs[id]
        }
        Type::Struct(id) => of_structs[id],
        _ => 1,
    }
}
