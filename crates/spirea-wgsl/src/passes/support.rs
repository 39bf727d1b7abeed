//! Refuses the types that WGSL lacks, and owns up to what the import dropped.

use spirea_diagnostic::{Code, Diagnostic};
use spirea_ir::refusal::{UNSUPPORTED_INSTRUCTION, UNSUPPORTED_POINTER};

use super::prelude::*;

/// The most elements that Dawn allows in an array outside a buffer.
pub(super) const MAX_ELEMENTS: u32 = 65_535;
/// The most parts, at any depth, that a type outside a buffer may have. It keeps sizes well within 32 bits.
const MAX_PARTS: u64 = 1 << 24;

pub(super) fn has_scalar(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::BOOL | Scalar::I32 | Scalar::U32 | Scalar::F32 | Scalar::F16)
}

pub(super) fn check_support(m: &mut Module, cx: &mut Context<'_>) -> Result {
    for (dropped, origin) in m.dropped.clone() {
        m.origin = origin;
        let is_printf = dropped == Dropped::DebugPrintf;
        cx.approximate(m, if is_printf { Approximation::DebugPrintf } else { Approximation::NoContraction })?;
    }
    for fixed in m.fixed_constants.iter().filter(|fixed| !cx.options.spec_constants.contains_key(&fixed.id)) {
        m.origin = m[fixed.value].origin;
        let value = number(m, fixed.value);
        let message = format!("specialization constant {} is fixed at {value}, since WGSL lacks its type", fixed.id);
        let help = format!("`--spec-const {}=VALUE` chooses the value", fixed.id);
        cx.warnings.push(Diagnostic::warning(FIXED_CONSTANT, message).at(m.here()).help(help));
    }
    for &LostDefault { id, lost, kept } in &m.lost_defaults {
        m.origin = m[lost].origin;
        let (lost, kept) = (number(m, lost), number(m, kept));
        let message =
            format!("specialization constant {id} has the defaults {lost} and {kept}, and its override has {kept}");
        let help = format!("set it in every pipeline, or choose its default with `--spec-const {id}=VALUE`");
        cx.warnings.push(Diagnostic::warning(SHARED_CONSTANT_ID, message).at(m.here()).help(help));
    }
    check_operations(m)?;

    // Most modules declare nothing that could be a fault.
    let mut composites = m.types.arrays.handles().map(Type::Array).chain(m.types.structs.handles().map(Type::Struct));
    let mut struct_parts = m.types.structs.small_table();
    if !m.has(Has::OTHER_WIDTH)
        && composites.all(|ty| has_type(m, ty) && count_parts(m, ty, &mut struct_parts) <= MAX_PARTS)
    {
        return Ok(());
    }
    let mut checked = rustc_hash::FxHashSet::default();
    // The first use of each type of number that WGSL lacks, and of a type that is too large.
    let mut faults: Vec<(Type, u32)> = Vec::new();
    let mut check = |m: &Module, value: Value, origin: u32| {
        let ty = m.ty(value);
        let fault = match ty.scalar() {
            Some(scalar) => (!has_scalar(scalar)).then_some(ty),
            None if ty == Type::Address => Some(ty),
            None if matches!(ty, Type::Array(_) | Type::Struct(_)) && checked.insert(ty) => m
                .types
                .find(ty, |part| !has_type(m, part))
                .or((count_parts(m, ty, &mut struct_parts) > MAX_PARTS).then_some(ty)),
            None => None,
        };
        let is_new = |fault: &Type| faults.iter().all(|it| kind_of_fault(it.0) != kind_of_fault(*fault));
        faults.extend(fault.filter(is_new).map(|fault| (fault, origin)));
    };
    remove_unused_overrides_without_a_type(m);
    for root in m.roots() {
        m.visit(root, &mut |value| {
            check(m, value, m[value].origin);
            // A buffer may hold anything, as long as the shader leaves it alone.
            m.inputs(value, &mut |input| match m.op(input) {
                Op::Global(global)
                    if m.globals[global].binding.is_some() || m.globals[global].space == Space::PushConstant => {}
                op if op.floats() => check(m, input, m[value].origin),
                _ => {}
            });
        });
    }
    for function in m.call_order.iter().map(|&function| &m.functions[function]) {
        function.params.iter().for_each(|&param| check(m, param, m[param].origin));
    }
    for (ty, origin) in faults {
        m.origin = origin;
        let refusal = refuse_type(m, ty);
        // The passes can work with addresses and with numbers of any width, but a type's size bounds their work.
        if kind_of_fault(ty) == Type::Void {
            return Err(refusal);
        }
        m.refusals.push(refusal);
    }
    Ok(())
}

/// The scalar or the address that WGSL lacks for a type, or nothing for one that is too large.
fn kind_of_fault(ty: Type) -> Type {
    if ty == Type::Address { ty } else { ty.scalar().map_or(Type::Void, Type::Scalar) }
}

fn check_operations(m: &mut Module) -> Result {
    let mut first = None;
    if m.has(Has::RARE) {
        m.visit_all(|_, value| first = first.or(lacking_operation(m, value).map(|lack| (value, lack))));
    }
    let Some((value, (code, what, help))) = first else { return Ok(()) };
    m.origin = m[value].origin;
    Err(m.refuse(code, format_args!("WGSL has no {what}")).help(help))
}

/// The code of the refusal, what WGSL lacks, and a workaround.
fn lacking_operation(m: &Module, value: Value) -> Option<(&'static Code, &'static str, &'static str)> {
    const VARIANT: &str = "build a variant of the shader that does without it";
    let variable = m.root(m.arg(value, 0));
    Some(match m.op(value) {
        Op::Image(Image::QueryLevel) => (UNSUPPORTED_INSTRUCTION, "query of the level of detail", VARIANT),
        Op::IsHelper => (UNSUPPORTED_INSTRUCTION, "way to ask whether an invocation is a helper", VARIANT),
        Op::Interpolate(_) => {
            (UNSUPPORTED_INSTRUCTION, "interpolation functions", "qualify the input as `centroid` or `sample`")
        }
        _ if m.op(variable) == Op::Texel => {
            (UNSUPPORTED_INSTRUCTION, "atomics on images", "use a 32-bit scalar in a storage buffer")
        }
        _ if m[variable].marks.contains(Marks::OVERLAPS) => (
            UNSUPPORTED_POINTER,
            "workgroup blocks that share memory",
            "declare one block, and convert between the types with bit casts",
        ),
        _ => return None,
    })
}

fn number(m: &Module, literal: Value) -> f64 {
    m.literal_numbers(literal).map_or(0.0, |numbers| numbers[0])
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

fn remove_unused_overrides_without_a_type(m: &mut Module) {
    let lacks_type = |m: &Module, value: Value| matches!(m.op(value), Op::Override(_)) && !has_type(m, m.ty(value));
    if m.blocks[m.overrides].iter().any(|&value| lacks_type(m, value)) {
        let mut is_used = m.value_table::<bool>();
        m.roots().into_iter().for_each(|root| m.visit(root, &mut |user| m.inputs(user, &mut |it| is_used[it] = true)));
        m.declared_values().for_each(|value| is_used[value] = true);
        m.rewrite(
            m.overrides,
            |m, value| if lacks_type(m, value) && !is_used[value] { Edit::Remove } else { Edit::Keep },
        );
    }
}

/// Whether WGSL has `ty` outside buffers, leaving aside what is inside it.
pub(super) fn has_type(m: &Module, ty: Type) -> bool {
    match m.types.as_array(ty).map(|array| array.length) {
        Some(Length::Fixed(count)) => count <= MAX_ELEMENTS,
        Some(length) => length != Length::Runtime,
        None => ty != Type::Address && ty.scalar().is_none_or(has_scalar),
    }
}

pub(super) fn refuse_type(m: &Module, ty: Type) -> Diagnostic {
    match ty.scalar() {
        _ if ty == Type::Address => m
            .refuse(UNSUPPORTED_POINTER, "buffer device addresses have no translation")
            .help("bind the buffer as a storage buffer, and use an index in place of the address"),
        Some(Scalar { kind, bits }) => {
            let kind = if kind == Kind::Float { "floats" } else { "integers" };
            unsupported_type(m, format_args!("WGSL has no {bits}-bit {kind}")).help(format_args!("use 32-bit {kind}"))
        }
        None => {
            let limits = format_args!("{MAX_ELEMENTS} in an array, and {MAX_PARTS} in all");
            unsupported_type(m, format_args!("the type has more elements than WGSL allows outside a buffer: {limits}"))
                .help("keep the array in a storage buffer, and read one element at a time")
        }
    }
}
