//! Every word that has a meaning before a source gives it one, in a hash table that is built at compile time.

use spirea_wgsl_spec::{Keyword, RESERVED, TexelFormat};

use self::Generator::{Array, Atomic, Buffer, Matrix, Pointer, Sampled, Storage, Vector};
use crate::builtins::{BUILTINS, BuiltinId};
use crate::types::Dimension::{self, Cube, CubeArray, D1, D2, D2Array, D3, Multisampled};
use crate::types::Scalar::{self, Bool, F16, F32, I32, U32};
use crate::types::{Access, Numeric, Space, Texture, TextureKind, Type};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Word {
    Keyword(Keyword),
    Reserved,
    Type(Type),
    Generator(Generator),
    Space(Space),
    Access(Access),
    Format(TexelFormat),
    Function(BuiltinId),
}

/// What gives a type once it has a template list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Generator {
    Vector(u8),
    /// Of these columns and rows.
    Matrix(u8, u8),
    Array,
    Atomic,
    Buffer,
    Pointer,
    Sampled(Dimension),
    Storage(Dimension),
}

#[rustfmt::skip]
const TYPES: &[(&str, Word)] = &[
    ("bool", vector(Bool, 1)), ("i32", vector(I32, 1)), ("u32", vector(U32, 1)),
    ("f32", vector(F32, 1)), ("f16", vector(F16, 1)),
    ("vec2", generator(Vector(2))), ("vec2i", vector(I32, 2)), ("vec2u", vector(U32, 2)),
    ("vec2f", vector(F32, 2)), ("vec2h", vector(F16, 2)),
    ("vec3", generator(Vector(3))), ("vec3i", vector(I32, 3)), ("vec3u", vector(U32, 3)),
    ("vec3f", vector(F32, 3)), ("vec3h", vector(F16, 3)),
    ("vec4", generator(Vector(4))), ("vec4i", vector(I32, 4)), ("vec4u", vector(U32, 4)),
    ("vec4f", vector(F32, 4)), ("vec4h", vector(F16, 4)),
    ("mat2x2", generator(Matrix(2, 2))), ("mat2x2f", matrix(F32, 2, 2)), ("mat2x2h", matrix(F16, 2, 2)),
    ("mat2x3", generator(Matrix(2, 3))), ("mat2x3f", matrix(F32, 2, 3)), ("mat2x3h", matrix(F16, 2, 3)),
    ("mat2x4", generator(Matrix(2, 4))), ("mat2x4f", matrix(F32, 2, 4)), ("mat2x4h", matrix(F16, 2, 4)),
    ("mat3x2", generator(Matrix(3, 2))), ("mat3x2f", matrix(F32, 3, 2)), ("mat3x2h", matrix(F16, 3, 2)),
    ("mat3x3", generator(Matrix(3, 3))), ("mat3x3f", matrix(F32, 3, 3)), ("mat3x3h", matrix(F16, 3, 3)),
    ("mat3x4", generator(Matrix(3, 4))), ("mat3x4f", matrix(F32, 3, 4)), ("mat3x4h", matrix(F16, 3, 4)),
    ("mat4x2", generator(Matrix(4, 2))), ("mat4x2f", matrix(F32, 4, 2)), ("mat4x2h", matrix(F16, 4, 2)),
    ("mat4x3", generator(Matrix(4, 3))), ("mat4x3f", matrix(F32, 4, 3)), ("mat4x3h", matrix(F16, 4, 3)),
    ("mat4x4", generator(Matrix(4, 4))), ("mat4x4f", matrix(F32, 4, 4)), ("mat4x4h", matrix(F16, 4, 4)),
    ("array", generator(Array)), ("atomic", generator(Atomic)), ("buffer", generator(Buffer)),
    ("ptr", generator(Pointer)),
    ("sampler", Word::Type(Type::Sampler { compares: false })),
    ("sampler_comparison", Word::Type(Type::Sampler { compares: true })),
    ("texture_1d", generator(Sampled(D1))),
    ("texture_2d", generator(Sampled(D2))),
    ("texture_2d_array", generator(Sampled(D2Array))),
    ("texture_3d", generator(Sampled(D3))),
    ("texture_cube", generator(Sampled(Cube))),
    ("texture_cube_array", generator(Sampled(CubeArray))),
    ("texture_multisampled_2d", generator(Sampled(Multisampled))),
    ("texture_storage_1d", generator(Storage(D1))),
    ("texture_storage_2d", generator(Storage(D2))),
    ("texture_storage_2d_array", generator(Storage(D2Array))),
    ("texture_storage_3d", generator(Storage(D3))),
    ("texture_depth_2d", texture(D2, TextureKind::Depth)),
    ("texture_depth_2d_array", texture(D2Array, TextureKind::Depth)),
    ("texture_depth_cube", texture(Cube, TextureKind::Depth)),
    ("texture_depth_cube_array", texture(CubeArray, TextureKind::Depth)),
    ("texture_depth_multisampled_2d", texture(Multisampled, TextureKind::Depth)),
    ("texture_external", texture(D2, TextureKind::External)),
];

const fn vector(scalar: Scalar, size: u8) -> Word {
    matrix(scalar, 1, size)
}

const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Word {
    Word::Type(Type::Numeric(Numeric { scalar, rows, columns }))
}

const fn texture(dimension: Dimension, kind: TextureKind) -> Word {
    Word::Type(Type::Texture(Texture { dimension, kind }))
}

const fn generator(generator: Generator) -> Word {
    Word::Generator(generator)
}

/// Joins the rows that `$row` makes of each item of each list.
macro_rules! joined {
    ($($list:expr => |$item:ident $(, $index:ident)?| $row:expr,)+) => {
        pub(crate) static WORDS: [(&str, Word); 0 $(+ $list.len())+] = {
            let mut rows = [("", Word::Reserved); 0 $(+ $list.len())+];
            let mut count = 0;
            $(
                let mut index = 0;
                while index < $list.len() {
                    let $item = &$list[index];
                    $(let $index = index;)?
                    rows[count] = $row;
                    count += 1;
                    index += 1;
                }
            )+
            rows
        };
    };
}

joined! {
    Keyword::ALL => |it| (it.name(), Word::Keyword(*it)),
    TYPES => |it| *it,
    BUILTINS => |it, index| (it.name, Word::Function(BuiltinId::new(index))),
    Space::ALL => |it| (it.name(), Word::Space(*it)),
    Access::ALL => |it| (it.name(), Word::Access(*it)),
    TexelFormat::ALL => |it| (it.name(), Word::Format(*it)),
    RESERVED => |it| (*it, Word::Reserved),
}

const SLOT_COUNT: usize = 2048;
const EMPTY: u16 = u16::MAX;

/// Indices into [`WORDS`], with linear probing.
static SLOTS: [u16; SLOT_COUNT] = {
    let mut slots = [EMPTY; SLOT_COUNT];
    let mut index = 0;
    while index < WORDS.len() {
        let mut at = hash(WORDS[index].0.as_bytes()) as usize;
        while slots[at % SLOT_COUNT] != EMPTY {
            at = at % SLOT_COUNT + 1;
        }
        slots[at % SLOT_COUNT] = index as u16;
        index += 1;
    }
    slots
};

/// A hash of a name, which takes it eight bytes at a time.
#[inline]
pub(crate) const fn hash(name: &[u8]) -> u32 {
    const fn mix(hash: u64, word: u64) -> u64 {
        const ODD: u128 = 0x9e37_79b9_7f4a_7c15;
        let product = (hash ^ word) as u128 * ODD;
        product as u64 ^ (product >> 64) as u64
    }
    let mut hash = (name.len() as u64) << 59;
    let mut rest = name;
    while let Some((chunk, later @ [_, ..])) = rest.split_first_chunk() {
        hash = mix(hash, u64::from_le_bytes(*chunk));
        rest = later;
    }
    let last = match (rest.first_chunk(), rest.last_chunk(), rest) {
        (Some(low), Some(high), _) => u32::from_le_bytes(*low) as u64 | (u32::from_le_bytes(*high) as u64) << 32,
        (.., []) => 0,
        _ => u32::from_le_bytes([rest[0], rest[rest.len() / 2], rest[rest.len() - 1], 0]) as u64,
    };
    mix(hash, last) as u32
}

pub(crate) fn find(name: &str, hash: u32) -> Option<&'static Word> {
    let mut at = hash as usize % SLOT_COUNT;
    loop {
        let (text, word) = WORDS.get(usize::from(SLOTS[at]))?;
        if *text == name {
            return Some(word);
        }
        at = (at + 1) % SLOT_COUNT;
    }
}

#[cfg(test)]
mod tests {
    use super::{WORDS, find, hash};

    #[test]
    fn each_word_is_found_in_its_own_row() {
        for (name, word) in &WORDS {
            assert!(find(name, hash(name.as_bytes())).is_some_and(|found| std::ptr::eq(found, word)), "{name}");
        }
        assert!(find("color", hash(b"color")).is_none());
    }
}
