//! How the channels of a texel lie in memory.

use spirea_ir::{Binary, ImageFormat, Kind, Math, Module, Op, Scalar, Type, Value, Values};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

#[derive(Clone, Copy)]
pub struct TexelLayout {
    /// Of each channel, from the lowest bit up.
    widths: &'static [u32],
    encoding: Encoding,
    starts_with_blue: bool,
}

/// The bits of a 16-bit float but for its sign. The floats of 10 and 11 bits are the highest of those.
const HALF_MAGNITUDE_BITS: u32 = 15;
const LARGEST_HALF: f64 = 65_504.0;

impl TexelLayout {
    pub const BGRA8: Self = Self { widths: &[8; 4], encoding: Encoding::Unorm, starts_with_blue: true };

    pub fn of(format: ImageFormat) -> Option<Self> {
        use ImageFormat::*;
        let widths: &[u32] = match format {
            R8 | R8Snorm | R8ui | R8i => &[8],
            Rg8 | Rg8Snorm | Rg8ui | Rg8i => &[8; 2],
            Rgba8 | Rgba8Snorm | Rgba8ui | Rgba8i => &[8; 4],
            R16 | R16Snorm | R16ui | R16i | R16f => &[16],
            Rg16 | Rg16Snorm | Rg16ui | Rg16i | Rg16f => &[16; 2],
            Rgba16 | Rgba16Snorm | Rgba16ui | Rgba16i | Rgba16f => &[16; 4],
            R32ui | R32i | R32f => &[32],
            Rg32ui | Rg32i | Rg32f => &[32; 2],
            Rgba32ui | Rgba32i | Rgba32f => &[32; 4],
            Rgb10A2 | Rgb10a2ui => &[10, 10, 10, 2],
            R11fG11fB10f => &[11, 11, 10],
            _ => return None,
        };
        let encoding = match format {
            R8 | Rg8 | Rgba8 | R16 | Rg16 | Rgba16 | Rgb10A2 => Encoding::Unorm,
            R8Snorm | Rg8Snorm | Rgba8Snorm | R16Snorm | Rg16Snorm | Rgba16Snorm => Encoding::Snorm,
            R8i | Rg8i | Rgba8i | R16i | Rg16i | Rgba16i | R32i | Rg32i | Rgba32i => Encoding::Sint,
            R16f | Rg16f | Rgba16f | R32f | Rg32f | Rgba32f | R11fG11fB10f => Encoding::Float,
            _ => Encoding::Uint,
        };
        Some(Self { widths, encoding, starts_with_blue: false })
    }

    pub(super) fn bits(self) -> u32 {
        self.widths.iter().sum()
    }

    /// What a shader sees of each channel.
    pub(super) fn scalar(self) -> Scalar {
        match self.encoding {
            Encoding::Uint => Scalar::U32,
            Encoding::Sint => Scalar::I32,
            _ => Scalar::F32,
        }
    }

    /// Whether memory holds the channels as a shader sees them.
    pub(super) fn is_plain(self) -> bool {
        self.widths[0] == 32
    }

    /// The type that holds one texel, or several that are smaller than a word.
    pub(super) fn element(self) -> Type {
        (if self.is_plain() { self.scalar() } else { Scalar::U32 }).times(self.bits().div_ceil(32))
    }

    /// The functions that pack and unpack a whole word, if there are any, and how many channels they take.
    fn word_functions(self) -> Option<(Math, Math, u32)> {
        Some(match (self.encoding, self.widths[0]) {
            (Encoding::Unorm, 8) => (Math::PackUnorm4x8, Math::UnpackUnorm4x8, 4),
            (Encoding::Snorm, 8) => (Math::PackSnorm4x8, Math::UnpackSnorm4x8, 4),
            (Encoding::Unorm, 16) => (Math::PackUnorm2x16, Math::UnpackUnorm2x16, 2),
            (Encoding::Snorm, 16) => (Math::PackSnorm2x16, Math::UnpackSnorm2x16, 2),
            (Encoding::Float, 16) => (Math::PackHalf2x16, Math::UnpackHalf2x16, 2),
            _ => return None,
        })
    }

    /// The first bit and the width of each channel.
    fn channels(self) -> impl Iterator<Item = (u32, u32)> {
        self.widths.iter().scan(0, |next, &width| Some((std::mem::replace(next, *next + width), width)))
    }

    fn in_order(self, m: &mut Module, texel: Value) -> Value {
        if self.starts_with_blue { m.swizzle(texel, &[2, 1, 0, 3]) } else { texel }
    }

    /// The four channels of the texel in the lowest bits of `element`. Those that it lacks are 0, and alpha is 1.
    pub(super) fn decode(self, m: &mut Module, element: Value) -> Value {
        let words = m.components(element);
        let mut channels = Values::new();
        if self.is_plain() {
            channels = words;
        } else if let Some((_, unpack, count)) = self.word_functions() {
            for word in words {
                let unpacked = m.emit(Op::Math(unpack), Scalar::F32.times(count), &[word]);
                channels.append(&mut m.components(unpacked));
            }
            channels.truncate(self.widths.len());
        } else {
            let decode = |(first, width)| self.decode_channel(m, words[first as usize / 32], first % 32, width);
            channels.extend(self.channels().map(decode));
        }
        while channels.len() < 4 {
            channels.push(m.number(Type::Scalar(self.scalar()), f64::from(channels.len() == 3)));
        }
        let texel = m.construct(self.scalar().times(4), &channels);
        self.in_order(m, texel)
    }

    fn decode_channel(self, m: &mut Module, word: Value, first: u32, width: u32) -> Value {
        let word = if self.encoding == Encoding::Sint { m.with_kind(word, Kind::Signed) } else { word };
        let [first, count] = [first, width].map(|it| m.u32(it));
        let bits = m.math(Math::ExtractBits, &[word, first, count]);
        match self.encoding {
            Encoding::Unorm => {
                let steps = m.convert(bits, Type::F32);
                m.binary_with(Binary::Divide, steps, (1 << width) - 1)
            }
            Encoding::Float => {
                let half = m.binary_with(Binary::ShiftLeft, bits, HALF_MAGNITUDE_BITS - width);
                let pair = m.emit(Op::Math(Math::UnpackHalf2x16), Scalar::F32.times(2), &[half]);
                m.part(pair, 0)
            }
            _ => bits,
        }
    }

    /// An element with the four channels of `texel` in its lowest bits, and zeros above.
    pub(super) fn encode(self, m: &mut Module, texel: Value) -> Value {
        let texel = self.in_order(m, texel);
        let mut channels = m.slice(texel, 0, self.widths.len() as u32);
        if self.is_plain() {
            return channels;
        } else if self.encoding == Encoding::Float {
            // To pack a float that is too large is undefined.
            let least = if self.widths[0] == 16 { -LARGEST_HALF } else { 0.0 };
            channels = clamp(m, channels, least, LARGEST_HALF);
        }
        let mut words: Values = smallvec::smallvec![m.u32(0); self.element().components() as usize];
        if let Some((pack, _, count)) = self.word_functions() {
            let padded = m.resize(channels, count * words.len() as u32);
            for (index, word) in (0..).zip(&mut words) {
                let part = m.slice(padded, index * count, count);
                *word = m.emit(Op::Math(pack), Type::U32, &[part]);
            }
        } else {
            for ((first, width), channel) in self.channels().zip(m.components(channels)) {
                let bits = self.encode_channel(m, channel, width);
                let [offset, count] = [first % 32, width].map(|it| m.u32(it));
                let word = &mut words[first as usize / 32];
                *word = m.math(Math::InsertBits, &[*word, bits, offset, count]);
            }
        }
        m.construct(self.element(), &words)
    }

    fn encode_channel(self, m: &mut Module, channel: Value, width: u32) -> Value {
        match self.encoding {
            Encoding::Unorm => {
                let fraction = clamp(m, channel, 0.0, 1.0);
                let steps = m.binary_with(Binary::Multiply, fraction, (1 << width) - 1);
                let nearest = m.math(Math::RoundEven, &[steps]);
                m.convert(nearest, Type::U32)
            }
            Encoding::Float => {
                let pair = m.resize(channel, 2);
                let half = m.emit(Op::Math(Math::PackHalf2x16), Type::U32, &[pair]);
                m.binary_with(Binary::ShiftRight, half, HALF_MAGNITUDE_BITS - width)
            }
            _ => m.bitcast(channel, Type::U32),
        }
    }
}

fn clamp(m: &mut Module, value: Value, least: f64, most: f64) -> Value {
    let [least, most] = [least, most].map(|it| m.number(m.ty(value), it));
    m.math(Math::Clamp, &[value, least, most])
}
