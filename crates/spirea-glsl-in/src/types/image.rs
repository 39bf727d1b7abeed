//! The types of textures, images and attachments.

use std::fmt;
use std::hash::{Hash, Hasher};

use spirea_spirv::grammar::Dim;

use super::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ImageClass {
    /// `sampler2D`: a texture with its sampler.
    Combined,
    /// `texture2D`.
    Texture,
    /// `image2D`.
    Storage,
    /// `subpassInput` and `attachmentEXT`, which `dim` tells apart.
    Attachment,
}

/// An image's format is no part of its type: it is a qualifier of its variable.
#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct Image {
    pub class: ImageClass,
    pub texel: Scalar,
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub is_shadow: bool,
}

const DIMS: [(&str, Dim); 6] = [
    ("1D", Dim::Dim1D),
    ("2DRect", Dim::Rect),
    ("2D", Dim::Dim2D),
    ("3D", Dim::Dim3D),
    ("Cube", Dim::Cube),
    ("Buffer", Dim::Buffer),
];

impl Image {
    fn key(self) -> u64 {
        let Self { class, texel, dim, is_arrayed, is_multisampled, is_shadow } = self;
        let [arrayed, multisampled, shadow] = [is_arrayed, is_multisampled, is_shadow].map(u8::from);
        u64::from_le_bytes([class as u8, texel as u8, dim as u8, arrayed, multisampled, shadow, 0, 0])
    }

    /// The components of a texel in the module. Vulkan has no images of halves, so those are converted at each access.
    pub(crate) fn stored_texel(self) -> Scalar {
        if self.texel == Scalar::F16 { Scalar::F32 } else { self.texel }
    }

    /// The type with this name.
    #[inline]
    pub(crate) fn parse(name: &str) -> Option<Self> {
        // Most names are turned away by their length or their first letter.
        if !matches!(name.as_bytes(), [b'a' | b'i' | b's' | b't' | b'u', _, _, _, _, _, _, ..] | [b'f', b'1', ..]) {
            return None;
        }
        let (texel, rest) = match name.as_bytes() {
            [b'f', b'1', b'6', rest @ ..] => (Scalar::F16, rest),
            [b'i', b'6', b'4', rest @ ..] => (Scalar::I64, rest),
            [b'u', b'6', b'4', rest @ ..] => (Scalar::U64, rest),
            [b'i', rest @ ..] if !rest.starts_with(b"mage") => (Scalar::I32, rest),
            [b'u', rest @ ..] => (Scalar::U32, rest),
            rest => (Scalar::F32, rest),
        };
        let (class, dim, rest) = match () {
            () if let Some(rest) = rest.strip_prefix(b"sampler") => (ImageClass::Combined, None, rest),
            () if let Some(rest) = rest.strip_prefix(b"texture") => (ImageClass::Texture, None, rest),
            () if let Some(rest) = rest.strip_prefix(b"image") => (ImageClass::Storage, None, rest),
            () if let Some(rest) = rest.strip_prefix(b"subpassInput") => {
                (ImageClass::Attachment, Some(Dim::SubpassData), rest)
            }
            () if let Some(rest) = rest.strip_prefix(b"attachmentEXT") => {
                (ImageClass::Attachment, Some(Dim::TileImageDataEXT), rest)
            }
            () => return None,
        };
        Self::parse_shape(class, texel, dim, rest)
    }

    /// Reads what comes after the class, such as `2DArray`.
    fn parse_shape(class: ImageClass, texel: Scalar, dim: Option<Dim>, mut rest: &[u8]) -> Option<Self> {
        let mut eat = |part: &str| rest.strip_prefix(part.as_bytes()).map(|after| rest = after).is_some();
        let dim = dim.or_else(|| DIMS.into_iter().find(|(part, _)| eat(part)).map(|(_, dim)| dim))?;
        let is_multisampled = eat("MS");
        let is_arrayed = eat("Array");
        let is_shadow = eat("Shadow");
        let compares = class == ImageClass::Combined && texel.is_float() && !is_multisampled;
        let exists = rest.is_empty()
            && (texel.bits() != 64 || class == ImageClass::Storage)
            && (texel != Scalar::F16 || dim != Dim::TileImageDataEXT)
            && (!is_multisampled || matches!(dim, Dim::Dim2D | Dim::SubpassData))
            && (!is_arrayed || matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::Cube))
            && (!is_shadow || compares && !matches!(dim, Dim::Dim3D | Dim::Buffer));
        exists.then_some(Self { class, texel, dim, is_arrayed, is_multisampled, is_shadow })
    }
}

// Derived, these would be inlined in every comparison of types, and slow it several times.

impl PartialEq for Image {
    #[inline(never)]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Hash for Image {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.key());
    }
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = match self.class {
            ImageClass::Combined => "sampler",
            ImageClass::Texture => "texture",
            ImageClass::Storage => "image",
            ImageClass::Attachment if self.dim == Dim::SubpassData => "subpassInput",
            ImageClass::Attachment => "attachmentEXT",
        };
        let dim = DIMS.iter().find(|(_, dim)| *dim == self.dim).map_or("", |(name, _)| name);
        write!(f, "{}{class}{dim}", self.texel.prefix())?;
        let parts = [(self.is_multisampled, "MS"), (self.is_arrayed, "Array"), (self.is_shadow, "Shadow")];
        parts.into_iter().filter(|&(is_present, _)| is_present).try_for_each(|(_, part)| f.write_str(part))
    }
}
