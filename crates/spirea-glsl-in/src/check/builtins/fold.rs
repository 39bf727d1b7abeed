//! The values of calls whose arguments are constants. Floats are computed in 64 bits and then rounded.

use smallvec::SmallVec;
use spirea_spirv::grammar::{GlslOp, Op};

use crate::builtins::Overload;
use crate::builtins::lowering::Lowering;
use crate::check::fold::Folded;
use crate::ids::ExprId;
use crate::operator::BinaryOp;
use crate::tree::{Number, Shader};
use crate::types::{Scalar, Type};

type Floats = SmallVec<[f64; 16]>;

/// The constant arguments of a call.
struct Operands<'s> {
    values: SmallVec<[&'s [Number]; 4]>,
    /// The component type of the first.
    scalar: Scalar,
    /// The type of the first.
    first: Type,
    result: Scalar,
    /// How many components the result has.
    count: usize,
}

/// The value of a call whose arguments are all constants, if it has one.
pub(crate) fn fold_call(shader: &Shader, overload: &Overload, arguments: &[ExprId], result: Type) -> Option<Folded> {
    let first = *arguments.first()?;
    shader[first].ty.components()?;
    let operands = Operands {
        values: arguments.iter().map(|&argument| shader.constant(argument)).collect::<Option<_>>()?,
        scalar: shader.scalar_of(first),
        first: shader[first].ty,
        result: result.scalar()?,
        count: result.components()? as usize,
    };
    match overload.lowering {
        Lowering::Core(op) | Lowering::Around(op, _) => operands.core(op),
        Lowering::Glsl(op) | Lowering::AroundGlsl(op, _) => operands.glsl(op),
        Lowering::GlslFor(ops) => operands.glsl(ops.choose(operands.scalar)),
        Lowering::Each(op) => operands.operator(op),
        _ => None,
    }
}

impl Operands<'_> {
    /// Applies `compute` to each component. A scalar stands for all, and a missing operand is 0.
    fn each(&self, compute: impl Fn([Number; 4]) -> Option<Number>) -> Option<Folded> {
        let at = |index: usize| {
            [0, 1, 2, 3].map(|operand| self.values.get(operand).map_or(Number::default(), |it| it[index % it.len()]))
        };
        (0..self.count).map(|index| compute(at(index))).collect()
    }

    fn each_float(&self, compute: impl Fn(f64, f64, f64) -> Option<f64>) -> Option<Folded> {
        self.each(|[x, y, z, _]| Some(Number::from_float(compute(x.float(), y.float(), z.float())?, self.result)))
    }

    fn each_integer(&self, compute: impl Fn([i128; 4]) -> Option<i128>) -> Option<Folded> {
        self.each(|numbers| Some(Number::from_int(compute(numbers.map(|it| self.whole(it)))? as i64, self.result)))
    }

    fn whole(&self, number: Number) -> i128 {
        if self.scalar == Scalar::U64 { number.uint().into() } else { number.int().into() }
    }

    fn floats(&self, operand: usize) -> Floats {
        self.values.get(operand).copied().unwrap_or_default().iter().map(|it| it.float()).collect()
    }

    fn rounded(&self, floats: impl IntoIterator<Item = f64>) -> Option<Folded> {
        Some(floats.into_iter().map(|it| Number::from_float(it, self.result)).collect())
    }

    fn rows(&self) -> usize {
        match self.first {
            Type::Matrix { rows, .. } => rows.into(),
            _ => self.values[0].len(),
        }
    }

    fn operator(&self, op: BinaryOp) -> Option<Folded> {
        let holds: fn(std::cmp::Ordering) -> bool = match op {
            BinaryOp::Multiply => return self.each_float(|x, y, _| Some(x * y)),
            BinaryOp::Remainder => return self.each_float(|x, y, _| Some(x - y * (x / y).floor())),
            BinaryOp::Less => |it| it.is_lt(),
            BinaryOp::LessOrEqual => |it| it.is_le(),
            BinaryOp::Greater => |it| it.is_gt(),
            BinaryOp::GreaterOrEqual => |it| it.is_ge(),
            BinaryOp::Equal => |it| it.is_eq(),
            BinaryOp::NotEqual => |it| it.is_ne(),
            _ => return None,
        };
        self.each(|[x, y, ..]| {
            let order = match self.scalar.is_float() {
                true => x.float().partial_cmp(&y.float()),
                false => Some(self.whole(x).cmp(&self.whole(y))),
            };
            Some(Number::from_bool(order.map_or(op == BinaryOp::NotEqual, holds)))
        })
    }

    fn core(&self, op: Op) -> Option<Folded> {
        let first = self.values[0];
        let unused = 64 - self.scalar.bits();
        let only = |value| Some(Folded::from_slice(&[Number::from_bool(value)]));
        match op {
            Op::Any => only(first.iter().any(|it| it.bool())),
            Op::All => only(first.iter().all(|it| it.bool())),
            Op::LogicalNot => self.each(|[x, ..]| Some(Number::from_bool(!x.bool()))),
            Op::IsNan => self.each(|[x, ..]| Some(Number::from_bool(x.float().is_nan()))),
            Op::IsInf => self.each(|[x, ..]| Some(Number::from_bool(x.float().is_infinite()))),
            Op::Select => self.each(|[x, y, is_y, _]| Some(if is_y.bool() { y } else { x })),
            Op::Dot => self.rounded([dot(&self.floats(0), &self.floats(1))]),
            Op::OuterProduct => {
                self.rounded(self.floats(1).iter().flat_map(|x| first.iter().map(move |y| x * y.float())))
            }
            Op::Transpose => {
                Some((0..self.rows()).flat_map(|row| first[row..].iter().step_by(self.rows())).copied().collect())
            }
            Op::Bitcast => self.bitcast(),
            Op::BitCount => self.each_integer(|[x, ..]| Some(((x as u64) << unused).count_ones().into())),
            Op::BitReverse => self.each_integer(|[x, ..]| Some(((x as u64) << unused).reverse_bits().into())),
            Op::BitFieldUExtract => {
                self.each_integer(|[x, offset, bits, _]| Some((x & field(offset, bits)?) >> offset))
            }
            Op::BitFieldSExtract => self.each_integer(|[x, offset, bits, _]| {
                let value = (x & field(offset, bits)?) >> offset;
                let sign = (1 << bits) >> 1;
                Some((value ^ sign) - sign)
            }),
            Op::BitFieldInsert => self.each_integer(|[base, inserted, offset, bits]| {
                let mask = field(offset, bits)?;
                Some(base & !mask | inserted << offset & mask)
            }),
            _ => None,
        }
    }

    fn bitcast(&self) -> Option<Folded> {
        if self.scalar.is_encoded() || self.result.is_encoded() {
            return None;
        }
        let [from, to] = [self.scalar, self.result].map(|it| it.bits() as usize / 8);
        let bytes = self.values[0].iter().flat_map(|it| it.encode(self.scalar).to_le_bytes().into_iter().take(from));
        let bytes: Vec<_> = bytes.collect();
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        bytes.chunks(to).map(|bytes| Number::decode(word(bytes), self.result)).collect()
    }

    fn glsl(&self, op: GlslOp) -> Option<Folded> {
        use GlslOp::*;
        match op {
            PackUnorm2x16 | PackUnorm4x8 => self.pack(|x, most| (x.clamp(0.0, 1.0) * most as f64).round() as i64),
            PackSnorm2x16 | PackSnorm4x8 => {
                self.pack(|x, most| (x.clamp(-1.0, 1.0) * (most / 2) as f64).round() as i64)
            }
            PackHalf2x16 => self.pack(|x, _| Number::from_float(x, Scalar::F16).encode(Scalar::F16) as i64),
            UnpackUnorm2x16 | UnpackUnorm4x8 => self.unpack(|bits, most| Some(bits as f64 / most as f64)),
            UnpackSnorm2x16 | UnpackSnorm4x8 => self.unpack(|bits, most| {
                let signed = if bits > most / 2 { bits - most - 1 } else { bits };
                Some((signed as f64 / (most / 2) as f64).max(-1.0))
            }),
            UnpackHalf2x16 => self.unpack(|bits, _| Number::decode(bits as u64, Scalar::F16).map(Number::float)),
            Ldexp => self.each(|[x, exponent, ..]| {
                let exponent = exponent.int().clamp(i32::MIN.into(), i32::MAX.into()) as i32;
                Some(Number::from_float(libm::ldexp(x.float(), exponent), self.result))
            }),
            Length | Distance | Cross | Normalize | FaceForward | Reflect | Refract | Determinant | MatrixInverse => {
                self.geometric(op)
            }
            _ if self.scalar.is_float() => self.each_float(|x, y, z| on_floats(op, x, y, z)),
            _ => self.each_integer(|[x, y, z, _]| on_integers(op, x, y, z)),
        }
    }

    /// Packs the components into 32 bits. `encode` is told the largest value that a field holds.
    fn pack(&self, encode: impl Fn(f64, i64) -> i64) -> Option<Folded> {
        let width = 32 / self.values[0].len();
        let most = (1 << width) - 1;
        let word = self.values[0].iter().rev().fold(0, |word, it| word << width | encode(it.float(), most) & most);
        Some(Folded::from_slice(&[Number::from_int(word, Scalar::U32)]))
    }

    fn unpack(&self, decode: impl Fn(i64, i64) -> Option<f64>) -> Option<Folded> {
        let word = self.values[0][0].int();
        let width = 32 / self.count;
        let most = (1 << width) - 1;
        self.rounded(
            (0..self.count).map(|index| decode(word >> (index * width) & most, most)).collect::<Option<Floats>>()?,
        )
    }

    fn geometric(&self, op: GlslOp) -> Option<Folded> {
        let [a, b, c] = [0, 1, 2].map(|operand| self.floats(operand));
        let blend = |of_a: f64, of_b: f64| a.iter().zip(&b).map(move |(a, b)| of_a * a + of_b * b);
        let scaled = |factor: f64| self.rounded(a.iter().map(|a| a * factor));
        let size = self.rows();
        match op {
            GlslOp::Length => self.rounded([dot(&a, &a).sqrt()]),
            GlslOp::Distance => self.rounded([blend(1.0, -1.0).map(|it| it * it).sum::<f64>().sqrt()]),
            GlslOp::Cross => self.rounded([(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - b[i] * a[j])),
            GlslOp::Normalize => scaled(dot(&a, &a).sqrt().recip()),
            GlslOp::FaceForward => scaled(if dot(&c, &b) < 0.0 { 1.0 } else { -1.0 }),
            GlslOp::Reflect => self.rounded(blend(1.0, -2.0 * dot(&a, &b))),
            GlslOp::Refract => {
                let eta = c[0];
                let cosine = dot(&a, &b);
                match 1.0 - eta * eta * (1.0 - cosine * cosine) {
                    ..0.0 => self.rounded(a.iter().map(|_| 0.0)),
                    k => self.rounded(blend(eta, -(eta * cosine + k.sqrt()))),
                }
            }
            GlslOp::Determinant => self.rounded([determinant(&a, size)]),
            GlslOp::MatrixInverse => {
                let determinant = determinant(&a, size);
                self.rounded((0..a.len()).map(|index| cofactor(&a, size, index % size, index / size) / determinant))
            }
            _ => None,
        }
    }
}

fn on_floats(op: GlslOp, x: f64, y: f64, z: f64) -> Option<f64> {
    use GlslOp::*;
    Some(match op {
        Radians => x.to_radians(),
        Degrees => x.to_degrees(),
        Sin => libm::sin(x),
        Cos => libm::cos(x),
        Tan => libm::tan(x),
        Asin => libm::asin(x),
        Acos => libm::acos(x),
        Atan => libm::atan(x),
        Atan2 => libm::atan2(x, y),
        Sinh => libm::sinh(x),
        Cosh => libm::cosh(x),
        Tanh => libm::tanh(x),
        Asinh => libm::asinh(x),
        Acosh => libm::acosh(x),
        Atanh => libm::atanh(x),
        Pow => libm::pow(x, y),
        Exp => libm::exp(x),
        Log => libm::log(x),
        Exp2 => libm::exp2(x),
        Log2 => libm::log2(x),
        Sqrt => x.sqrt(),
        InverseSqrt => x.sqrt().recip(),
        FAbs => x.abs(),
        FSign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Floor => x.floor(),
        Trunc => x.trunc(),
        Round | RoundEven => x.round_ties_even(),
        Ceil => x.ceil(),
        Fract => x - x.floor(),
        FMin => x.min(y),
        FMax => x.max(y),
        FClamp => x.max(y).min(z),
        FMix => x * (1.0 - z) + y * z,
        Step => f64::from(y >= x),
        SmoothStep => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        Fma => x.mul_add(y, z),
        _ => return None,
    })
}

fn on_integers(op: GlslOp, x: i128, y: i128, z: i128) -> Option<i128> {
    use GlslOp::*;
    Some(match op {
        SAbs => x.abs(),
        SSign => x.signum(),
        SMin | UMin => x.min(y),
        SMax | UMax => x.max(y),
        SClamp | UClamp => x.max(y).min(z),
        FindILsb if x == 0 => -1,
        FindILsb => x.trailing_zeros().into(),
        FindSMsb | FindUMsb => x.max(!x).checked_ilog2().map_or(-1, i128::from),
        _ => return None,
    })
}

/// The mask of a bit field, if it lies within 32 bits.
fn field(offset: i128, bits: i128) -> Option<i128> {
    (offset >= 0 && bits >= 0 && offset + bits <= 32).then(|| ((1 << bits) - 1) << offset)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn determinant(matrix: &[f64], size: usize) -> f64 {
    if size == 1 { matrix[0] } else { (0..size).map(|row| matrix[row] * cofactor(matrix, size, 0, row)).sum() }
}

fn cofactor(matrix: &[f64], size: usize, column: usize, row: usize) -> f64 {
    let kept = (0..matrix.len()).filter(|index| index / size != column && index % size != row);
    let minor = determinant(&kept.map(|index| matrix[index]).collect::<Floats>(), size - 1);
    if (column + row).is_multiple_of(2) { minor } else { -minor }
}
