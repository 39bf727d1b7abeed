//! What an instruction does. Operands are listed in brackets.
//!
//! The operations of one class are neighbours, so that one comparison tests for it.

use crate::{Block, Cases, FunctionId, GlobalId, IntrinsicId, Kind, Name, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Op {
    /// What [`Value::NONE`] is.
    Absent,
    /// A parameter that is a value. It floats.
    Param,

    // Literals, which float.
    /// The bits of a scalar, zero-extended.
    Constant(u64),
    /// A composite that is all zeros.
    Zero,
    /// `[literal...]`
    Composite,

    // Places, which float. A place has the type of what is in it. Textures and samplers are places.
    Global(GlobalId),
    /// A variable of the one function that uses it.
    Local,
    /// A parameter that is a place in the caller.
    Reference,
    /// `[variable, index...]`: a part of a variable. The first operand is never another `Access`.
    Access,
    /// `[texture, sampler]`
    Combine,
    /// `[address]`: the memory there. It is the variable of any `Access` into it.
    Deref,
    /// `[texture, coordinate, sample]`: one texel, for atomics.
    Texel,
    /// `[selector, place...]`: the place with that index. Only the import leaves these, for [`lower_choices`](crate::passes::lower_choices).
    Choice,
    /// A value that was replaced. Reading an operand follows these, so no pass sees one.
    Alias(Value),

    /// `[default]`: a constant that the host may set, by this number, when it makes the pipeline.
    Override(u32),
    /// `[value]`: the same value under a name of its own, and no longer known at compile time.
    Let,
    /// `[part...]`. A vector's parts may be vectors, or one scalar for every component.
    Construct,
    /// `[composite, index]`
    Extract,
    /// `[vector]`. The type says how many of the components count.
    Swizzle([u8; 4]),
    /// `[value]`
    Negate,
    /// `[value]`: of each bit, or of a Boolean.
    Not,
    /// `[left, right]`, of one type; but see [`Binary`].
    Binary(Binary),
    /// `[condition, if true, if false]`
    Select,
    /// `[value]`: the nearest value of another type.
    Convert,
    /// `[value]`: the same bits as another type.
    Bitcast,
    Math(Math),

    /// `[place]`
    Load,
    /// `[place, value]`
    Store,
    /// `[place]`
    ArrayLength,
    /// `[place]`, which is in a `Deref`.
    AddressOf,
    /// `[place, sample or offset?]`: an input, somewhere else in the pixel.
    Interpolate(Interpolant),
    /// `[place, value?, comparator?]`. It gives the value from before.
    Atomic(Atomic, Ordering),
    /// The operands are an [`ImageArgs`].
    Image(Image),
    /// `[code]`: whether the code that an image access left in its `residency` says that its texels were there.
    IsResident,
    /// `[query, operand...]`. Each integer, given or taken, is unsigned.
    RayQuery(RayQuery),
    /// `[value?, lane?]`
    Subgroup(Subgroup),
    Barrier(Barrier),
    /// `[argument...]`
    Call(FunctionId),
    /// `[argument...]`: a function of the target language. Only a target's own passes make these.
    Intrinsic(IntrinsicId),
    /// Turns the invocation into a helper, which goes on but changes no memory.
    Demote,
    IsHelper,
    /// `[argument...]`: a debug printf with this format.
    Print(Name),
    /// `[condition]`: the pipeline cannot be made unless this expression of overrides holds.
    Require,

    /// `[condition]`
    If(Block, Block),
    /// `[selector]`
    Switch(Cases),
    /// Runs its body and then its continuing block, until something leaves it.
    Loop(Block, Block),

    // Jumps. Each is the last instruction of its block.
    /// Leaves this enclosing `If`, `Switch` or `Loop`.
    Break(Value),
    /// Goes to the continuing block of the innermost loop.
    Continue,
    /// `[condition]`: ends a continuing block, and leaves its loop if the condition holds.
    BreakIf,
    /// Goes on into the next case of the innermost switch.
    Fallthrough,
    /// `[value?]`
    Return,
    /// Ends the invocation and drops its fragment.
    Kill,
    /// Ends the invocation and reports a fault to the host.
    Abort,
    Unreachable,
}

bitflags::bitflags! {
    /// The things that some pass exists only for.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Has: u32 {
        const IF = 1 << 0;
        const SWITCH = 1 << 1;
        const LOOP = 1 << 2;
        const FALLTHROUGH = 1 << 3;
        const KILL = 1 << 4;
        const ABORT = 1 << 5;
        const UNREACHABLE = 1 << 6;
        const REFERENCE = 1 << 7;
        const ATOMIC = 1 << 8;
        const ARRAY_LENGTH = 1 << 9;
        const BARRIER = 1 << 10;
        const SUBGROUP = 1 << 11;
        /// A phi of Booleans, as `&&` and `||` leave.
        const BOOLEAN_PHI = 1 << 12;
        /// A literal that is infinite or NaN.
        const INFINITY = 1 << 13;
        /// A type of number that is not 32 bits wide, or an address.
        const OTHER_WIDTH = 1 << 14;
        /// An operation that languages disagree on: a selection of a composite, `!=`, a modulo, or an uncommon function.
        const UNUSUAL_ARITHMETIC = 1 << 15;
        /// An operation that is marked [`Marks::PRECISE`].
        const PRECISE = 1 << 16;
        /// Constructs that nest too deeply for some languages.
        const DEEP_NESTING = 1 << 17;
        /// An image atomic, a query of a level or of helpers or residency, an interpolation, blocks that overlap, a choice or a print.
        const RARE = 1 << 18;
        const TRANSPOSE = 1 << 19;
        /// Tidying takes this and [`Self::CONTINUE`] back where it removes the last.
        const BREAK = 1 << 20;
        /// A value that is used after the end of its block. Each removal of dead code finds this anew.
        const ESCAPE = 1 << 21;
        /// An integer of 8 or 16 bits.
        const NARROW_INTEGER = 1 << 22;
        /// An integer of 64 bits.
        const LONG_INTEGER = 1 << 23;
        /// A store that is marked [`Marks::SWIZZLED`].
        const SWIZZLED_STORE = 1 << 24;
        /// An image access with a `residency`.
        const SPARSE = 1 << 25;
        const RAY_QUERY = 1 << 26;
        /// Arithmetic that gives a signed integer, or a bitcast.
        const SIGNED = 1 << 27;
        /// An index that is not a literal within a length that cannot change.
        const OPEN_INDEX = 1 << 28;
        /// A division or a function that gives an integer, or an intrinsic whose first argument is one.
        const INTEGER_FUNCTION = 1 << 29;
        /// A derivative that the source takes, and not as part of a sample.
        const DERIVATIVE = 1 << 30;
        const CONTINUE = 1 << 31;

        const BLOCKS = Self::IF.bits() | Self::SWITCH.bits() | Self::LOOP.bits();
    }
}

impl Op {
    #[inline]
    pub(crate) fn mark(self, ty: Type) -> Has {
        let mut marks = self.own_mark(ty);
        if matches!(self, Self::Binary(_) | Self::Negate | Self::Math(_)) && ty.is_integer() {
            let may_overflow = matches!(self, Self::Binary(_) | Self::Negate | Self::Math(Math::Abs));
            marks.set(Has::SIGNED, may_overflow && ty.kind() == Some(Kind::Signed));
            marks.set(
                Has::INTEGER_FUNCTION,
                matches!(self, Self::Math(_) | Self::Binary(Binary::Divide | Binary::Remainder)),
            );
        }
        if matches!(self, Self::Bitcast) { marks | Has::SIGNED } else { marks }
    }

    #[inline]
    fn own_mark(self, ty: Type) -> Has {
        match self {
            Self::If(..) => Has::IF,
            Self::Switch(_) => Has::SWITCH,
            Self::Loop(..) => Has::LOOP,
            Self::Fallthrough => Has::FALLTHROUGH,
            Self::Kill => Has::KILL,
            Self::Abort => Has::ABORT,
            Self::Unreachable => Has::UNREACHABLE,
            Self::Reference => Has::REFERENCE,
            Self::Atomic(..) => Has::ATOMIC,
            Self::ArrayLength => Has::ARRAY_LENGTH,
            Self::Barrier(_) => Has::BARRIER,
            Self::Subgroup(_) => Has::SUBGROUP,
            Self::Texel | Self::Image(Image::QueryLevel) | Self::IsHelper | Self::Interpolate(_) => Has::RARE,
            Self::Choice | Self::Print(_) | Self::IsResident => Has::RARE,
            Self::RayQuery(_) => Has::RAY_QUERY,
            Self::Break(_) => Has::BREAK,
            Self::Continue => Has::CONTINUE,
            // The import marks the source's types. A lowering comes by others only in this way.
            Self::Bitcast if ty.scalar().is_some_and(|it| it.is_integer() && it.bits < 32) => Has::NARROW_INTEGER,
            Self::Math(Math::Transpose) => Has::TRANSPOSE.union(Has::UNUSUAL_ARITHMETIC),
            Self::Math(math) if !math.is_common(ty) => Has::UNUSUAL_ARITHMETIC,
            Self::Select if !ty.is_scalar_or_vector() => Has::UNUSUAL_ARITHMETIC,
            Self::Binary(Binary::NotEqual | Binary::Modulo) => Has::UNUSUAL_ARITHMETIC,
            _ => Has::empty(),
        }
    }

    #[inline]
    pub fn is_literal(self) -> bool {
        matches!(self, Self::Constant(_) | Self::Zero | Self::Composite)
    }

    #[inline]
    pub fn is_place(self) -> bool {
        matches!(self, Self::Global(_) | Self::Local | Self::Reference) || self.is_derived_place()
    }

    /// Whether it is a place that is made of operands.
    #[inline]
    pub fn is_derived_place(self) -> bool {
        matches!(self, Self::Access | Self::Combine | Self::Deref | Self::Texel | Self::Choice)
    }

    /// Whether an operand like this stands for other values: its replacement, or the operands of a place.
    #[inline]
    pub(crate) fn is_indirect(self) -> bool {
        matches!(self, Self::Alias(_)) || self.is_derived_place()
    }

    /// Whether it is in no block.
    #[inline]
    pub fn floats(self) -> bool {
        self.is_literal() || self.is_place() || matches!(self, Self::Param | Self::Absent)
    }

    /// Whether the next instruction never follows it.
    #[inline]
    pub fn is_jump(self) -> bool {
        use Op::*;
        matches!(self, Break(_) | Continue | Fallthrough | Return | Kill | Abort | Unreachable)
    }

    /// Whether control may do anything but go on to the next instruction.
    #[inline]
    pub fn affects_control(self) -> bool {
        self.has_blocks() || self.is_jump() || matches!(self, Self::BreakIf)
    }

    #[inline]
    pub fn has_blocks(self) -> bool {
        matches!(self, Self::If(..) | Self::Switch(_) | Self::Loop(..))
    }
}

bitflags::bitflags! {
    /// What keeps an instruction from being moved or dropped.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u8 {
        const READS = 1;
        /// It changes memory or control flow, and so is needed even if its result is not.
        const WRITES = 2;
        /// Its result depends on which other invocations run it.
        const CONVERGES = 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    /// Also by a scalar, and the products of linear algebra.
    Multiply,
    Divide,
    /// Has the sign of the left operand.
    Remainder,
    /// Has the sign of the right operand.
    Modulo,
    /// Of each bit, or of Booleans, as the next two are.
    And,
    Or,
    Xor,
    /// The right operand of a shift is unsigned.
    ShiftLeft,
    ShiftRight,
    Equal,
    /// The only comparison that holds when an operand is not a number.
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl Binary {
    /// The comparison that holds just when this one does not. Between floats only equality has one, because of NaN.
    pub fn opposite(self, operands: Type) -> Option<Binary> {
        use Binary::*;
        Some(match self {
            Equal => NotEqual,
            NotEqual => Equal,
            _ if !operands.is_integer() => return None,
            Less => GreaterEqual,
            LessEqual => Greater,
            Greater => LessEqual,
            GreaterEqual => Less,
            _ => return None,
        })
    }

    pub fn is_comparison(self) -> bool {
        use Binary::*;
        matches!(self, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
    }
}

/// Pure functions. Those that GLSL has take its arguments.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    Abs, Sign, Floor, Ceil, Trunc, RoundEven, Fract, Min, Max, Clamp, Mix, Step, SmoothStep, Fma,
    /// These pass over an operand that is not a number.
    NMin, NMax, NClamp,
    Radians, Degrees, Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh,
    Pow, Exp, Exp2, Log, Log2, Sqrt, InverseSqrt,
    ModfFraction, FrexpFraction, FrexpExponent, Ldexp, QuantizeToF16, IsNan, IsInf,
    Length, Distance, Dot, Cross, Normalize, FaceForward, Reflect, Refract,
    Transpose, Determinant, Inverse, OuterProduct,
    Any, All,
    BitCount, BitReverse, FindLsb, FindMsb, ExtractBits, InsertBits,
    /// The high half of a full product.
    MultiplyHigh,
    PackSnorm4x8, PackUnorm4x8, PackSnorm2x16, PackUnorm2x16, PackHalf2x16,
    UnpackSnorm4x8, UnpackUnorm4x8, UnpackSnorm2x16, UnpackUnorm2x16, UnpackHalf2x16,
    Dpdx, DpdxCoarse, DpdxFine, Dpdy, DpdyCoarse, DpdyFine, Fwidth, FwidthCoarse, FwidthFine,
}

impl Math {
    /// Whether it is one of the everyday functions, which a target need only spell.
    #[inline]
    fn is_common(self, ty: Type) -> bool {
        use Math::*;
        match self {
            Abs | Floor | Ceil | Fract | Min | Max | Clamp | Mix | Step | SmoothStep => true,
            Sin | Cos | Tan | Pow | Exp | Exp2 | Log | Log2 | Sqrt | InverseSqrt => true,
            Dot | Cross | Length | Distance => true,
            Normalize | Reflect => matches!(ty, Type::Vector(..)),
            _ => false,
        }
    }

    pub fn is_derivative(self) -> bool {
        self as u8 >= Self::Dpdx as u8
    }
}

/// Minimum and maximum take their signedness from the value, which need not have the place's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    Load,
    Store,
    Exchange,
    /// Never fails when the values are equal.
    CompareExchange,
    Add,
    Subtract,
    Min,
    Max,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ordering {
    Relaxed,
    /// It also orders accesses to other memory.
    AcquireRelease,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Image {
    Sample,
    /// Divides the coordinate and the reference by the coordinate's next component first.
    SampleProjected,
    Gather,
    /// Reads one texel, with no sampler.
    Load,
    Store,
    Size,
    /// The level that a sample would read.
    QueryLevel,
    Levels,
    Samples,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpolant {
    Centroid,
    Sample,
    Offset,
}

macro_rules! image_args {
    ($($(#[$doc:meta])* $field:ident,)+) => {
        /// The operands of [`Op::Image`]. Most are [`Value::NONE`].
        #[derive(Clone, Copy, Debug, Default)]
        pub struct ImageArgs {
            $($(#[$doc])* pub $field: Value,)+
        }

        impl ImageArgs {
            pub const NAMES: &[&str] = &[$(stringify!($field)),+];

            #[inline]
            pub fn from_operands(mut operands: impl Iterator<Item = Value>) -> Self {
                Self { $($field: operands.next().unwrap_or_default(),)+ }
            }

            pub fn operands(&self) -> [Value; Self::NAMES.len()] {
                [$(self.$field),+]
            }
        }
    };
}

image_args! {
    /// A texture, or a texture with its sampler.
    image,
    /// With the array layer as its last component, and perhaps unused ones after that.
    coordinate,
    /// The depth to compare with.
    reference,
    bias,
    level,
    min_level,
    gradient_x,
    gradient_y,
    offset,
    /// An array with an offset for each gathered texel.
    offsets,
    sample,
    /// Which component to gather.
    component,
    /// What to store.
    texel,
    /// A `u32` variable of its own, in which a sparse access leaves its code.
    residency,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayQuery {
    /// `[query, acceleration structure, flags, mask, origin, least distance, direction, greatest distance]`
    Initialize,
    Proceed,
    Terminate,
    Confirm,
    /// `[query, distance]`
    Generate,
    MinDistance,
    Flags,
    Origin,
    Direction,
    /// Whether the candidate is an opaque box.
    IsOpaqueBox,
    Candidate(Hit),
    Committed(Hit),
}

impl RayQuery {
    pub fn changes_query(self) -> bool {
        matches!(self, Self::Initialize | Self::Proceed | Self::Terminate | Self::Confirm | Self::Generate)
    }
}

/// What can be asked of an intersection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hit {
    /// Of a candidate, 0 for a triangle and 1 for a box. Of what is committed, 0 for none, 1 for a triangle and 2 for a box.
    Kind,
    Distance,
    InstanceCustomIndex,
    InstanceIndex,
    /// The instance's offset in the shader binding table.
    RecordOffset,
    GeometryIndex,
    PrimitiveIndex,
    Barycentrics,
    IsFrontFace,
    ObjectOrigin,
    ObjectDirection,
    /// Four columns of three, as the next is.
    ObjectToWorld,
    WorldToObject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subgroup {
    Elect,
    All,
    Any,
    Ballot,
    Broadcast,
    BroadcastFirst,
    Shuffle,
    ShuffleXor,
    ShuffleUp,
    ShuffleDown,
    QuadBroadcast,
    QuadSwapX,
    QuadSwapY,
    QuadSwapDiagonal,
    Reduce(Reduction),
    InclusiveScan(Reduction),
    ExclusiveScan(Reduction),
    /// Within each run of so many lanes as the second operand says.
    ClusteredReduce(Reduction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Add,
    Multiply,
    Min,
    Max,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Barrier {
    /// The invocations that wait for each other. A barrier that only orders memory has none.
    pub waits: Option<Scope>,
    /// The invocations that see the ordered accesses.
    pub scope: Scope,
    pub orders_workgroup: bool,
    pub orders_buffers: bool,
    pub orders_images: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Invocation,
    Subgroup,
    Workgroup,
    Device,
}
