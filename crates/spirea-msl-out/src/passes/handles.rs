//! Gives each texture the type and the access that it has in MSL, and each combined one a sampler beside it.
//!
//! Metal's 1D textures have no levels, gradients or comparisons, so every one is a 2D texture that is one texel high.

use spirea_back::descriptor::{Part, Source};
use spirea_back::lower::handles::{Uses, find_uses};
use spirea_back::refusal::UNSUPPORTED_TEXTURE;
use spirea_back::resource::{Access, Resource};
use spirea_ir::{
    Binary, Dim, Edit, GlobalId, Has, Inst, Length, Marks, Module, Op, Result, Scalar, Space, Texture, Type, Value,
};

use super::images::{Handle, Handles, lower_image, lower_texel};
use crate::context::{Context, descriptors_of};

const SAMPLER: Type = Type::Sampler { compares: false };

pub(super) fn lower_handles(m: &mut Module, cx: &mut Context) -> Result {
    if !m.has(Has::RARE) && cx.resources.iter().all(|it| m.globals[it.global].space != Space::Handle) {
        return Ok(());
    }
    let (mut uses, _, mut users) = find_uses(m);
    if m.has(Has::RARE) {
        users = m.live_functions();
        m.visit_all(|_, value| {
            let texel = m.arg(value, 0);
            if let Some(image) = m.global_of(m.arg(texel, 0)).filter(|_| m.op(texel) == Op::Texel) {
                uses[image] = Uses { first: Some(m[value].origin), is_read: true, is_written: true, ..uses[image] };
            }
        });
    }
    let mut handles: Handles = m.globals.small_table();
    for index in 0..cx.resources.len() {
        let global = cx.resources[index].global;
        handles[global] = declare(m, cx, index, uses[global])?;
    }
    for function in users {
        m.try_rewrite(m.functions[function].body, &mut |m, value| {
            Ok(match m.op(value) {
                Op::Image(op) => Edit::Replace(lower_image(m, &handles, op, value)?),
                Op::Atomic(..) if m.op(m.arg(value, 0)) == Op::Texel => {
                    let texel = lower_texel(m, &handles, m.arg(value, 0));
                    m.set_arg(value, 0, texel);
                    Edit::Keep
                }
                Op::IsResident => Edit::Replace(m.binary_with(Binary::Equal, m.arg(value, 0), 0)),
                _ => Edit::Keep,
            })
        })?;
    }
    Ok(())
}

/// Changes the resource at `index`, if it is a texture.
fn declare(m: &mut Module, cx: &mut Context, index: usize, uses: Uses) -> Result<Option<Handle>> {
    let Resource { global, source, .. } = cx.resources[index];
    let (ty, length) = descriptors_of(m, global);
    let (Type::Texture(declared) | Type::Combined(declared)) = ty else { return Ok(None) };
    let place = m.globals[global].place;
    let Inst { name, marks, origin, .. } = m[place];
    if let Some(first_use) = uses.first {
        m.origin = first_use;
        check_texture(m, declared, uses)?;
    }
    m.origin = origin;
    let is_fetched = cx.options.framebuffer_fetch && is_attachment(m, global, declared) && length.is_none();
    let dim = if matches!(declared.dim, Dim::Dim3D | Dim::Cube | Dim::Buffer) { declared.dim } else { Dim::Dim2D };
    let texture = Texture { dim, is_depth: uses.is_compared, ..declared };
    m[place].ty = if is_fetched { declared.texel.times(4) } else { array_of(m, Type::Texture(texture), length) };
    cx.resources[index].access = match (uses.is_read, uses.is_written) {
        (true, true) => Access::ReadWrite,
        (false, is_written) if is_written || marks.contains(Marks::NON_READABLE) => Access::Write,
        _ => Access::Read,
    };
    let mut sampler = Value::NONE;
    if let (Type::Combined(_), Source::Descriptor { descriptor, element, .. }) = (ty, source) {
        let (name, ty) = (m.derive_name(name, "sampler"), array_of(m, SAMPLER, length));
        let twin = m.add_global(name, ty, Space::Handle);
        cx.resources.push(Resource::new(twin, Source::Descriptor { descriptor, element, part: Part::Sampler }));
        sampler = m.globals[twin].place;
    }
    Ok(Some(Handle { declared, texture, access: cx.resources[index].access, sampler, is_fetched }))
}

fn is_attachment(m: &Module, global: GlobalId, texture: Texture) -> bool {
    texture.dim == Dim::SubpassData && !texture.is_multisampled && m.globals[global].attachment.is_some()
}

fn array_of(m: &mut Module, ty: Type, length: Option<Length>) -> Type {
    length.map_or(ty, |length| m.types.array(ty, length))
}

fn check_texture(m: &Module, texture: Texture, uses: Uses) -> Result {
    let Texture { dim, is_arrayed, is_multisampled, texel, .. } = texture;
    let is_flat = matches!(dim, Dim::Dim2D | Dim::SubpassData);
    let (lack, help) = if !is_flat && !matches!(dim, Dim::Dim1D | Dim::Dim3D | Dim::Cube | Dim::Buffer) {
        ("rectangle textures or tile images", "use a 2D texture")
    } else if is_multisampled && !is_flat || is_arrayed && matches!(dim, Dim::Dim3D | Dim::Buffer) {
        ("texture of this shape", "use a 2D texture, or an array of them")
    } else if !matches!(texel.bits, 16 | 32) {
        ("texels of this width", "use 32 bits")
    } else if is_multisampled && uses.is_written {
        ("writes to multisampled textures", "draw to the texture")
    } else if uses.is_compared && (dim == Dim::Dim3D || texel != Scalar::F32) {
        ("comparisons with this type of texture", "use a 2D texture or a cube of 32-bit floats")
    } else {
        return Ok(());
    };
    Err(m.refuse(UNSUPPORTED_TEXTURE, format_args!("MSL has no {lack}")).help(help))
}
