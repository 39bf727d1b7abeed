//! Expressions, with the parentheses that WGSL needs and few others.

use spirea_back::print::operators::{Looseness, operator};
use spirea_ir::{Binary, Kind, Math, Op, Type, Value};

use super::Writer;

/// The function, and the member of its result that is wanted.
fn spelling(math: Math) -> (&'static str, &'static str) {
    use Math::*;
    #[rustfmt::skip]
    let name = match math {
        ModfFraction => return ("modf", ".fract"),
        FrexpFraction => return ("frexp", ".fract"),
        FrexpExponent => return ("frexp", ".exp"),
        Abs => "abs", Sign => "sign", Floor => "floor", Ceil => "ceil", Trunc => "trunc", RoundEven => "round",
        Fract => "fract", Min => "min", Max => "max", Clamp => "clamp",
        Mix => "mix", Step => "step",
        SmoothStep => "smoothstep", Fma => "fma", Radians => "radians", Degrees => "degrees",
        Sin => "sin", Cos => "cos", Tan => "tan", Asin => "asin", Acos => "acos", Atan => "atan", Atan2 => "atan2",
        Sinh => "sinh", Cosh => "cosh", Tanh => "tanh", Asinh => "asinh", Acosh => "acosh", Atanh => "atanh",
        Pow => "pow", Exp => "exp", Exp2 => "exp2", Log => "log", Log2 => "log2", Sqrt => "sqrt",
        InverseSqrt => "inverseSqrt", Ldexp => "ldexp", QuantizeToF16 => "quantizeToF16",
        Length => "length", Distance => "distance", Dot => "dot", Cross => "cross", Normalize => "normalize",
        FaceForward => "faceForward", Reflect => "reflect", Refract => "refract",
        Transpose => "transpose", Determinant => "determinant", Any => "any", All => "all",
        BitCount => "countOneBits", BitReverse => "reverseBits", FindLsb => "firstTrailingBit",
        FindMsb => "firstLeadingBit", ExtractBits => "extractBits", InsertBits => "insertBits",
        PackSnorm4x8 => "pack4x8snorm", PackUnorm4x8 => "pack4x8unorm", PackSnorm2x16 => "pack2x16snorm",
        PackUnorm2x16 => "pack2x16unorm", PackHalf2x16 => "pack2x16float",
        UnpackSnorm4x8 => "unpack4x8snorm", UnpackUnorm4x8 => "unpack4x8unorm", UnpackSnorm2x16 => "unpack2x16snorm",
        UnpackUnorm2x16 => "unpack2x16unorm", UnpackHalf2x16 => "unpack2x16float",
        Dpdx => "dpdx", DpdxCoarse => "dpdxCoarse", DpdxFine => "dpdxFine",
        Dpdy => "dpdy", DpdyCoarse => "dpdyCoarse", DpdyFine => "dpdyFine",
        Fwidth => "fwidth", FwidthCoarse => "fwidthCoarse", FwidthFine => "fwidthFine",
        IsNan | IsInf | Inverse | OuterProduct | MultiplyHigh | NMin | NMax | NClamp => {
            unreachable!("the arithmetic pass lowers {math:?}")
        }
    };
    (name, "")
}

const COMPONENTS: [u8; 4] = *b"xyzw";

impl Writer<'_> {
    pub(super) fn expression(&mut self, value: Value) {
        match self.schedule.inline_op(value) {
            Some(op) if op.is_literal() => self.literal(value),
            Some(_) => self.definition(value),
            None => self.identifier(self.values[value]),
        }
    }

    /// Writes `value`, in parentheses if it is looser than `most`.
    fn operand(&mut self, value: Value, most: Looseness) {
        let Some(op) = self.schedule.inline_op(value) else { return self.identifier(self.values[value]) };
        let is_through_pointer = matches!(op, Op::Load) && matches!(self.m.op(self.m.arg(value, 0)), Op::Reference);
        let own = if is_through_pointer { Looseness::Unary } else { self.schedule.looseness(value) };
        if own <= most {
            return if op.is_literal() { self.literal(value) } else { self.definition(value) };
        }
        self.put("(");
        self.expression(value);
        self.put(")");
    }

    pub(super) fn primary(&mut self, value: Value) {
        self.operand(value, Looseness::Primary);
    }

    /// Writes the opposite of a Boolean.
    pub(super) fn opposite(&mut self, value: Value) {
        let [left, right] = self.m.first_args(value);
        match self.schedule.inline_op(value) {
            Some(Op::Not) => self.expression(left),
            // Between floats `!=` will not do, since Chrome's is false for a NaN.
            Some(Op::Binary(op))
                if let Some(op) = op.opposite(self.m.ty(left))
                    && self.m.ty(left).kind() != Some(Kind::Float) =>
            {
                self.binary(op, left, right);
            }
            _ => {
                self.put("!");
                self.primary(value);
            }
        }
    }

    /// Writes how `value` is computed.
    #[inline]
    pub(super) fn definition(&mut self, value: Value) {
        if self.is_traced { self.traced_operation(value) } else { self.operation(value) }
    }

    #[cold]
    fn traced_operation(&mut self, value: Value) {
        self.traced(self.m[value].origin, |w| w.operation(value));
    }

    fn operation(&mut self, value: Value) {
        let m = self.m;
        let ty = m.ty(value);
        let first = m.arg(value, 0);
        match m.op(value) {
            Op::Let | Op::Override(_) => self.expression(first),
            Op::Load => self.place(first),
            Op::Extract => {
                self.primary(first);
                self.part(m.ty(first), m.arg(value, 1));
            }
            Op::Swizzle(picks) => {
                self.primary(first);
                self.put(".");
                picks[..ty.components() as usize].iter().for_each(|&pick| self.component(pick.into()));
            }
            op @ (Op::Negate | Op::Not) => {
                let not = if ty.kind() == Some(Kind::Bool) { "!" } else { "~" };
                self.put_short(if op == Op::Not { not } else { "-" });
                self.primary(first);
            }
            Op::Binary(op) => self.binary(op, first, m.arg(value, 1)),
            Op::Select => {
                self.put("select");
                self.arguments(m.args(value).rev());
            }
            // Between integers, a conversion keeps the bits.
            Op::Bitcast if !(ty.is_integer() && m.ty(first).is_integer()) => {
                self.put("bitcast<");
                self.ty(ty);
                self.put(">");
                self.arguments(m.args(value));
            }
            Op::Construct | Op::Convert | Op::Bitcast => {
                self.ty(ty);
                self.arguments(m.args(value));
            }
            Op::Math(math) => {
                let (name, member) = spelling(math);
                self.put(name);
                self.arguments(m.args(value));
                self.put_short(member);
            }
            Op::Call(function) => {
                self.identifier(self.functions[function]);
                self.arguments(m.args(value));
            }
            Op::Intrinsic(intrinsic) => {
                self.put(m.intrinsics[intrinsic].name);
                self.arguments(m.args(value));
            }
            op => unreachable!("the passes leave no {op:?} with a result"),
        }
    }

    fn binary(&mut self, op: Binary, left: Value, right: Value) {
        let ty = self.m.ty(left);
        let [most_left, most_right] = self.schedule.operand_looseness(op, left);
        self.operand(left, most_left);
        self.put(" ");
        self.put_short(operator(op, ty));
        self.put(" ");
        self.operand(right, most_right);
    }

    fn arguments(&mut self, arguments: impl ExactSizeIterator<Item = Value>) {
        let m = self.m;
        let count = arguments.len();
        self.put("(");
        self.separated(arguments.enumerate(), |w, (index, argument)| match m.op(argument) {
            Op::Reference => w.identifier(w.values[argument]),
            op if op.is_place() => {
                w.put_short(if m.ty(argument).is_handle() { "" } else { "&" });
                w.place(argument);
            }
            _ if index + 1 < count => w.listed(argument),
            _ => w.expression(argument),
        });
        self.put(")");
    }

    /// Writes what a comma follows. Without parentheses, `a < b, c > d` would read as a template.
    fn listed(&mut self, value: Value) {
        self.operand(
            value,
            if self.m.ty(value).kind() == Some(Kind::Bool) { Looseness::Sum } else { Looseness::Other },
        );
    }

    pub(super) fn place(&mut self, place: Value) {
        let m = self.m;
        let root = self.m.root(place);
        let name = self.values[root];
        match m.op(root) {
            Op::Reference if root == place => self.out.extend(["*", self.names.get(name)]),
            Op::Reference => self.out.extend(["(*", self.names.get(name), ")"]),
            _ => self.identifier(name),
        }
        let mut ty = m.ty(root);
        for index in (1..m.arg_count(place)).map(|step| m.arg(place, step)) {
            self.part(ty, index);
            ty = m.part_type(ty, index);
        }
    }

    fn component(&mut self, index: usize) {
        self.out.push_ascii(COMPONENTS[index]);
    }

    /// Writes what picks a part out of a `ty`.
    fn part(&mut self, ty: Type, index: Value) {
        match (ty, self.m.constant_index(index)) {
            (Type::Struct(id), Some(index)) => {
                self.put(".");
                self.member_name(id, index);
            }
            (Type::Vector(..), Some(index @ ..4)) => {
                self.put(".");
                self.component(index as usize);
            }
            _ => {
                self.put("[");
                self.index(index);
                self.put("]");
            }
        }
    }

    /// Writes an integer whose type does not matter.
    pub(super) fn index(&mut self, index: Value) {
        match self.m.constant_index(index).and_then(|it| i32::try_from(it).ok()) {
            Some(number) => self.number(number),
            None => self.expression(index),
        }
    }
}
