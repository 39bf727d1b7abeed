//! Scalar types and the implicit conversions between them.

use spirea_spirv::grammar::FPEncoding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Bool,
    Signed,
    Unsigned,
    Float,
    /// A float that is only stored and converted.
    Encoded(FPEncoding),
}

macro_rules! scalars {
    ($($variant:ident $name:literal $prefix:literal $bits:literal $family:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Scalar {
            $($variant,)+
        }

        const ROWS: &[(&str, &str, u32, Family)] = {
            use {FPEncoding::*, Family::*};
            &[$(($name, $prefix, $bits, $family)),+]
        };

        impl Scalar {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];
        }
    };
}

scalars! {
    Bool "bool" "b" 32 Bool;
    I8 "int8_t" "i8" 8 Signed;
    U8 "uint8_t" "u8" 8 Unsigned;
    I16 "int16_t" "i16" 16 Signed;
    U16 "uint16_t" "u16" 16 Unsigned;
    I32 "int" "i" 32 Signed;
    U32 "uint" "u" 32 Unsigned;
    I64 "int64_t" "i64" 64 Signed;
    U64 "uint64_t" "u64" 64 Unsigned;
    F16 "float16_t" "f16" 16 Float;
    F32 "float" "" 32 Float;
    F64 "double" "d" 64 Float;
    BF16 "bfloat16_t" "bf16" 16 Encoded(BFloat16KHR);
    E5M2 "floate5m2_t" "fe5m2" 8 Encoded(Float8E5M2EXT);
    E4M3 "floate4m3_t" "fe4m3" 8 Encoded(Float8E4M3EXT);
    E3M2 "floate3m2_t" "fe3m2" 6 Encoded(Float6E3M2EXT);
    E2M3 "floate2m3_t" "fe2m3" 6 Encoded(Float6E2M3EXT);
    E2M1 "floate2m1_t" "fe2m1" 4 Encoded(Float4E2M1EXT);
    UE8M0 "floatue8m0_t" "fue8m0" 8 Encoded(Float8UnsignedE8M0EXT);
    MxInt8 "floatmxint8_t" "fmxint8" 8 Encoded(MXInt8EXT);
}

impl Scalar {
    pub(crate) const fn name(self) -> &'static str {
        ROWS[self as usize].0
    }

    /// What comes before `vec` and `mat`.
    pub(crate) const fn prefix(self) -> &'static str {
        ROWS[self as usize].1
    }

    /// The width; a `bool` has that which it takes in a block.
    pub(crate) const fn bits(self) -> u32 {
        ROWS[self as usize].2
    }

    pub(crate) const fn family(self) -> Family {
        ROWS[self as usize].3
    }

    pub(crate) const fn is_signed(self) -> bool {
        matches!(self.family(), Family::Signed)
    }

    pub(crate) const fn is_unsigned(self) -> bool {
        matches!(self.family(), Family::Unsigned)
    }

    pub(crate) const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// Any float, encoded or not.
    pub(crate) const fn is_float(self) -> bool {
        matches!(self.family(), Family::Float | Family::Encoded(_))
    }

    pub(crate) const fn is_encoded(self) -> bool {
        matches!(self.family(), Family::Encoded(_))
    }

    pub(crate) const fn is_microscaling(self) -> bool {
        matches!(self, Self::E3M2 | Self::E2M3 | Self::E2M1 | Self::UE8M0 | Self::MxInt8)
    }

    pub(crate) const fn integer(bits: u32, is_signed: bool) -> Self {
        Self::ALL[1 + 2 * (bits.ilog2().saturating_sub(3) as usize) + !is_signed as usize]
    }

    /// The type of 32 bits in the same family.
    pub(crate) const fn in_32_bits(self) -> Self {
        if self.is_integer() { Self::integer(32, self.is_signed()) } else { Self::F32 }
    }

    /// Whether some version or extension converts this to `to` implicitly.
    pub(crate) fn widens_to(self, to: Self) -> bool {
        use Family::*;
        match (self.family(), to.family()) {
            (Signed, Unsigned) | (Signed | Unsigned, Float) => to.bits() >= self.bits(),
            (Signed | Unsigned, Signed | Unsigned) | (Float | Encoded(_), Float) => to.bits() > self.bits(),
            _ => false,
        }
    }
}
