//! The elements of textures.

use spirea_ir::{Dim, ImageFormat, Scalar, Texture, Type};

/// Every device can load the 32-bit formats of one channel, and use them atomically, but only as scalars.
pub(crate) fn element(texture: Texture) -> Type {
    let is_single = matches!(texture.storage, Some(ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui));
    Scalar { bits: 32, ..texture.texel }.times(if is_single { 1 } else { 4 })
}

/// What comes before the element's type, which must say how a view's format holds floats.
pub(crate) fn normalization(texture: Texture) -> &'static str {
    use ImageFormat::{
        R8, R8Snorm, R16, R16Snorm, Rg8, Rg8Snorm, Rg16, Rg16Snorm, Rgb10A2, Rgba8, Rgba8Snorm, Rgba16, Rgba16Snorm,
    };
    match texture.storage.filter(|_| !texture.texel.is_integer()) {
        Some(R8 | Rg8 | Rgba8 | R16 | Rg16 | Rgba16 | Rgb10A2) => "unorm ",
        Some(R8Snorm | Rg8Snorm | Rgba8Snorm | R16Snorm | Rg16Snorm | Rgba16Snorm) => "snorm ",
        _ => "",
    }
}

/// The name of its type in HLSL, without `RW`, and that of its view's dimension in Direct3D.
pub(crate) fn shape(texture: Texture) -> Option<(&'static str, &'static str)> {
    Some(match (texture.dim, texture.is_arrayed, texture.is_multisampled) {
        (Dim::Buffer, false, false) => ("Buffer", "BUFFER"),
        (Dim::Dim1D, false, false) => ("Texture1D", "TEXTURE1D"),
        (Dim::Dim1D, true, false) => ("Texture1DArray", "TEXTURE1DARRAY"),
        (Dim::Dim2D, false, false) | (Dim::SubpassData, false, false) => ("Texture2D", "TEXTURE2D"),
        (Dim::Dim2D, false, true) | (Dim::SubpassData, false, true) => ("Texture2DMS", "TEXTURE2DMS"),
        (Dim::Dim2D, true, false) => ("Texture2DArray", "TEXTURE2DARRAY"),
        (Dim::Dim2D, true, true) => ("Texture2DMSArray", "TEXTURE2DMSARRAY"),
        (Dim::Dim3D, false, false) => ("Texture3D", "TEXTURE3D"),
        (Dim::Cube, _, false) if is_writable(texture) => ("Texture2DArray", "TEXTURE2DARRAY"),
        (Dim::Cube, false, false) => ("TextureCube", "TEXTURECUBE"),
        (Dim::Cube, true, false) => ("TextureCubeArray", "TEXTURECUBEARRAY"),
        _ => return None,
    })
}

/// Whether it is an unordered access view.
pub(crate) fn is_writable(texture: Texture) -> bool {
    texture.storage.is_some() && texture.dim != Dim::SubpassData
}
