//! Keeps texels in storage buffers, for a target that has no texel buffers, or no atomics on images.
//!
//! A texel buffer keeps its bytes. An image starts with its size, and then has its rows. Out of bounds a read gives
//! zeros, and a write does nothing.

mod layouts;

use rustc_hash::FxHashMap;
use spirea_ir::{
    Atomic, Binary, Dim, Edit, GlobalId, Image, ImageArgs, Kind, Length, Math, Module, Op, Ordering, Result, Scalar,
    Space, Texture, Type, Value,
};

pub use self::layouts::TexelLayout;
use crate::refusal::UNSUPPORTED_TEXTURE;
use crate::resource::block_type;

/// The members of an image's buffer. That of a texel buffer has only the texels.
const SIZE: u32 = 0;
const ROW_LENGTH: u32 = 1;
const TEXELS: u32 = 2;

/// Makes each of these textures a storage buffer with texels of that layout.
pub fn keep_texels_in_buffers(m: &mut Module, layouts: &[(GlobalId, TexelLayout)]) -> Result {
    let mut buffers = FxHashMap::default();
    let mut types = FxHashMap::default();
    for &(global, layout) in layouts {
        let variable = m.globals[global].place;
        let (Type::Texture(texture) | Type::Combined(texture)) = m.ty(variable) else { continue };
        let (element, is_image) = (layout.element(), texture.dim != Dim::Buffer);
        m[variable].ty = *types.entry((element, is_image)).or_insert_with(|| buffer_type(m, element, is_image));
        m.globals[global].space = Space::Storage;
        buffers.insert(variable, Texels { variable, texture, layout });
    }
    m.try_rewrite_all(|m, value| {
        let op = m.op(value);
        if let Op::Barrier(barrier) = &mut m[value].op {
            barrier.orders_buffers |= barrier.orders_images;
        }
        let (variable, _) = m.texture_and_sampler(m.arg(value, 0));
        match buffers.get(&variable).filter(|_| matches!(op, Op::Image(_) | Op::Atomic(..))) {
            Some(texels) => texels.lower(m, value).map(Edit::Replace),
            None => Ok(Edit::Keep),
        }
    })
}

fn buffer_type(m: &mut Module, element: Type, is_image: bool) -> Type {
    let texels = m.types.array(element, Length::Runtime);
    if is_image {
        let fields = [("size", Scalar::U32.times(3), 0), ("row_length", Type::U32, 12), ("texels", texels, 16)];
        block_type(m, "ImageBuffer", &fields)
    } else {
        block_type(m, "TexelBuffer", &[("texels", texels, 0)])
    }
}

struct Texels {
    variable: Value,
    /// The type that it had.
    texture: Texture,
    layout: TexelLayout,
}

impl Texels {
    fn lower(&self, m: &mut Module, value: Value) -> Result<Value> {
        let refuse = |m: &Module, what: &str, help| Err(m.refuse(UNSUPPORTED_TEXTURE, what).help(help));
        if self.layout.scalar().is_integer() != self.texture.texel.is_integer() {
            return refuse(m, "the format has integers where the shader has floats, or the reverse", "choose another");
        }
        let args = ImageArgs::from_operands(m.args(value));
        let ty = m.ty(value);
        let result = match m.op(value) {
            Op::Atomic(..) if self.layout.is_plain() && self.layout.bits() == 32 => return Ok(self.atomic(m, value)),
            Op::Atomic(..) => {
                return refuse(m, "an atomic needs texels of one 32-bit channel", "use r32uint or r32sint");
            }
            _ if args.level != Value::NONE && m.constant_index(args.level) != Some(0) => {
                return refuse(m, "an image in a buffer has only level 0", "bind that level as an image of its own");
            }
            Op::Image(Image::Store) => {
                self.store(m, &args);
                return Ok(Value::NONE);
            }
            Op::Image(Image::Load) => self.load(m, &args),
            Op::Image(Image::Size) if self.texture.dim == Dim::Buffer && self.per_element() > 1 => {
                let what = "a buffer's size in whole words does not tell how many smaller texels it has";
                return refuse(m, what, "pass the number of texels in a uniform");
            }
            Op::Image(Image::Size) => self.queried_size(m),
            _ => return refuse(m, "texels in a buffer can only be read, written and counted", "use a texture"),
        };
        let result = m.resize(result, ty.components());
        let result = m.with_kind(result, ty.kind().unwrap_or(Kind::Float));
        Ok(m.convert(result, ty))
    }

    /// How many texels share an element.
    fn per_element(&self) -> u32 {
        (32 / self.layout.bits()).max(1)
    }

    fn elements(&self, m: &mut Module) -> Value {
        m.member(self.variable, if self.texture.dim == Dim::Buffer { 0 } else { TEXELS })
    }

    fn header(&self, m: &mut Module, member: u32) -> Value {
        let place = m.member(self.variable, member);
        m.load(place)
    }

    /// The end of each component of a coordinate. The faces of a cube are layers.
    fn bounds(&self, m: &mut Module) -> Value {
        let count = match self.texture.dim {
            Dim::Buffer => {
                let elements = self.elements(m);
                let length = m.emit(Op::ArrayLength, Type::U32, &[elements]);
                return if self.per_element() == 1 {
                    length
                } else {
                    m.binary_with(Binary::Multiply, length, self.per_element())
                };
            }
            Dim::Dim1D => 1 + u32::from(self.texture.is_arrayed),
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2 + u32::from(self.texture.is_arrayed),
        };
        let size = self.header(m, SIZE);
        m.slice(size, 0, count)
    }

    fn queried_size(&self, m: &mut Module) -> Value {
        let bounds = self.bounds(m);
        if self.texture.dim != Dim::Cube {
            return bounds;
        }
        let (face, faces) = (m.slice(bounds, 0, 2), m.part(bounds, 2));
        let cubes = m.binary_with(Binary::Divide, faces, 6);
        m.construct(m.ty(bounds), &[face, cubes])
    }

    /// Runs `access` with the index of the texel, if that is within bounds.
    fn at(&self, m: &mut Module, coordinate: Value, offset: Value, access: impl FnOnce(&mut Module, Value)) {
        let bounds = self.bounds(m);
        let ty = m.ty(bounds);
        let unsigned = |m: &mut Module, value| {
            let value = m.resize(value, ty.components());
            m.convert(value, ty)
        };
        let mut coordinate = unsigned(m, coordinate);
        if let Some(offset) = offset.get() {
            let offset = unsigned(m, offset);
            coordinate = m.binary(Binary::Add, coordinate, offset);
        }
        let mut is_inside = m.binary(Binary::Less, coordinate, bounds);
        if ty.components() > 1 {
            is_inside = m.emit(Op::Math(Math::All), Type::BOOL, &[is_inside]);
        }
        m.if_then(is_inside, |m| {
            let mut axes = m.components(coordinate);
            let mut index = axes.pop().unwrap_or_default();
            while let Some(inner) = axes.pop() {
                let count = if axes.is_empty() { self.header(m, ROW_LENGTH) } else { m.part(bounds, 1) };
                let start = m.binary(Binary::Multiply, index, count);
                index = m.binary(Binary::Add, start, inner);
            }
            access(m, index);
        });
    }

    /// The place of the element that has a texel; and its first bit there, if it shares the element.
    fn locate(&self, m: &mut Module, index: Value) -> (Value, Option<Value>) {
        let elements = self.elements(m);
        if self.per_element() == 1 {
            return (m.access(elements, &[index]), None);
        }
        let element = m.binary_with(Binary::Divide, index, self.per_element());
        let within = m.binary_with(Binary::Remainder, index, self.per_element());
        (m.access(elements, &[element]), Some(m.binary_with(Binary::Multiply, within, self.layout.bits())))
    }

    /// What `access` gives within bounds, and otherwise zero.
    fn result_at(
        &self,
        m: &mut Module,
        (coordinate, offset): (Value, Value),
        ty: Type,
        access: impl FnOnce(&mut Module, Value) -> Value,
    ) -> Value {
        let result = m.named_local("texel", ty);
        let zero = m.zero(ty);
        m.store(result, zero);
        self.at(m, coordinate, offset, |m, index| {
            let value = access(m, index);
            m.store(result, value);
        });
        m.load(result)
    }

    fn load(&self, m: &mut Module, args: &ImageArgs) -> Value {
        let element = self.result_at(m, (args.coordinate, args.offset), self.layout.element(), |m, index| {
            let (place, first_bit) = self.locate(m, index);
            let element = m.load(place);
            first_bit.map_or(element, |first_bit| m.binary(Binary::ShiftRight, element, first_bit))
        });
        self.layout.decode(m, element)
    }

    fn store(&self, m: &mut Module, args: &ImageArgs) {
        self.at(m, args.coordinate, args.offset, |m, index| {
            let texel = m.resize(args.texel, 4);
            let texel = m.convert(texel, self.layout.scalar().times(4));
            let element = self.layout.encode(m, texel);
            let (place, first_bit) = self.locate(m, index);
            let Some(first_bit) = first_bit else { return m.store(place, element) };
            // Another invocation may be writing the other texels of the word.
            let ones = m.u32((1 << self.layout.bits()) - 1);
            let [own_bits, moved] = [ones, element].map(|bits| m.binary(Binary::ShiftLeft, bits, first_bit));
            let other_bits = m.not(own_bits);
            for (op, operand) in [(Atomic::And, other_bits), (Atomic::Or, moved)] {
                m.emit(Op::Atomic(op, Ordering::Relaxed), Type::U32, &[place, operand]);
            }
        });
    }

    fn atomic(&self, m: &mut Module, original: Value) -> Value {
        let coordinate = m.arg(m.arg(original, 0), 1);
        let access = |m: &mut Module, index| {
            let copy = m.copy(original);
            let (place, _) = self.locate(m, index);
            m.set_arg(copy, 0, place);
            m.place(copy);
            copy
        };
        match m.ty(original) {
            Type::Void => {
                self.at(m, coordinate, Value::NONE, |m, index| _ = access(m, index));
                Value::NONE
            }
            ty => self.result_at(m, (coordinate, Value::NONE), ty, access),
        }
    }
}
