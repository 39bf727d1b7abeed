//! Trigonometric, exponential, common, geometric, matrix and relational functions.

use spirea_spirv::grammar::GlslOp::{self, *};
use spirea_spirv::grammar::Op;

use crate::availability::{Availability, since, with};
use crate::builtins::lowering::Lowering::{self, Around, AroundGlsl, Core, Each, Glsl, GlslFor};
use crate::builtins::lowering::{ByFamily, GlslRecipe, Recipe};
use crate::builtins::overload::Pattern::{self, Component, Exactly, Generic, Out, Shaped, Transposed};
use crate::builtins::overload::{Form, Overload, Row, Shapes, custom, generic, uniform};
use crate::builtins::shorthand::{BOOL, BOOL_AND_INTEGERS, BOOL_AND_NUMBERS, FLOATS, FLOATS_TO_32, NUMBERS, VEC3};
use crate::extensions::Extension::*;
use crate::operator::BinaryOp;
use crate::types::Scalar::{self, *};

const SIGNED: &[Scalar] = &[I8, I16, I32, I64, F16, F32, F64];
const MIN: Lowering = GlslFor(ByFamily(SMin, UMin, FMin));
const MAX: Lowering = GlslFor(ByFamily(SMax, UMax, FMax));
const CLAMP: Lowering = GlslFor(ByFamily(SClamp, UClamp, FClamp));
const BOOLS: Pattern = Shaped(Bool);

const SHADER_5: Availability = since(400, 310).or(&[ARB_gpu_shader5, ARB_gpu_shader_fp64]);
const FUSED: Availability =
    since(400, 320).or(&[ARB_gpu_shader5, ARB_gpu_shader_fp64, EXT_gpu_shader5, OES_gpu_shader5]);

pub(super) const FUNCTIONS: &[Row] = &[
    ("radians", &[transcendental(Radians)]),
    ("degrees", &[transcendental(Degrees)]),
    ("sin", &[transcendental(Sin)]),
    ("cos", &[transcendental(Cos)]),
    ("tan", &[transcendental(Tan)]),
    ("asin", &[transcendental(Asin)]),
    ("acos", &[transcendental(Acos)]),
    ("atan", &[transcendental(Atan).on_cooperative_vectors(), uniform(FLOATS_TO_32, 2, Glsl(Atan2))]),
    ("sinh", &[transcendental(Sinh)]),
    ("cosh", &[transcendental(Cosh)]),
    ("tanh", &[transcendental(Tanh).on_cooperative_vectors()]),
    ("asinh", &[transcendental(Asinh)]),
    ("acosh", &[transcendental(Acosh)]),
    ("atanh", &[transcendental(Atanh)]),
    ("pow", &[uniform(FLOATS_TO_32, 2, Glsl(Pow))]),
    ("exp", &[transcendental(Exp).on_cooperative_vectors()]),
    ("log", &[transcendental(Log).on_cooperative_vectors()]),
    ("exp2", &[transcendental(Exp2)]),
    ("log2", &[transcendental(Log2)]),
    ("sqrt", &[float(1, Sqrt)]),
    ("inversesqrt", &[float(1, InverseSqrt)]),
    // Common functions.
    ("abs", &[uniform(SIGNED, 1, GlslFor(ByFamily(SAbs, SAbs, FAbs)))]),
    ("sign", &[uniform(SIGNED, 1, GlslFor(ByFamily(SSign, SSign, FSign)))]),
    ("floor", &[float(1, Floor)]),
    ("trunc", &[float(1, Trunc)]),
    ("round", &[float(1, Round)]),
    ("roundEven", &[float(1, RoundEven)]),
    ("ceil", &[float(1, Ceil)]),
    ("fract", &[float(1, Fract)]),
    ("mod", &with_scalar_last(FLOATS, Each(BinaryOp::Remainder))),
    ("modf", &[generic(FLOATS, Generic, &[Generic, Out(&Generic)], AroundGlsl(ModfStruct, GlslRecipe::InTwoParts))]),
    ("min", &extremum(MIN)),
    ("max", &extremum(MAX)),
    (
        "clamp",
        &[
            uniform(NUMBERS, 3, CLAMP).on_cooperative_vectors(),
            generic(NUMBERS, Generic, &[Generic, Component, Component], CLAMP),
        ],
    ),
    (
        "mix",
        &[
            float(3, FMix),
            generic(FLOATS, Generic, &[Generic, Generic, Component], Glsl(FMix)),
            choice(FLOATS),
            choice(BOOL_AND_INTEGERS).available(since(450, 310).or(&[EXT_shader_integer_mix])),
        ],
    ),
    ("step", &[float(2, Step).on_cooperative_vectors(), generic(FLOATS, Generic, &[Component, Generic], Glsl(Step))]),
    (
        "smoothstep",
        &[float(3, SmoothStep), generic(FLOATS, Generic, &[Component, Component, Generic], Glsl(SmoothStep))],
    ),
    ("isnan", &[generic(FLOATS, BOOLS, &[Generic], Core(Op::IsNan))]),
    ("isinf", &[generic(FLOATS, BOOLS, &[Generic], Core(Op::IsInf))]),
    ("fma", &[float(3, Fma).on_cooperative_vectors().available(FUSED)]),
    ("frexp", &[splitting(FLOATS, &[Generic, Out(&Shaped(I32))]), splitting(&[F16], &[Generic, Out(&Shaped(I16))])]),
    (
        "ldexp",
        &[generic(FLOATS, Generic, &[Generic, Shaped(I32)], AroundGlsl(Ldexp, GlslRecipe::AsGiven))
            .available(SHADER_5)
            .in_full_precision()],
    ),
    // Geometry.
    ("length", &[generic(FLOATS, Component, &[Generic], Glsl(Length))]),
    ("distance", &[generic(FLOATS, Component, &[Generic, Generic], Glsl(Distance))]),
    ("dot", &[dot_product(FLOATS), dot_product(&[BF16]).available(with(&[EXT_bfloat16]))]),
    ("cross", &[float(2, Cross).over(Shapes::Like(VEC3))]),
    ("normalize", &[float(1, Normalize)]),
    ("faceforward", &[float(3, FaceForward)]),
    ("reflect", &[float(2, Reflect)]),
    ("refract", &[generic(FLOATS, Generic, &[Generic, Generic, Component], AroundGlsl(Refract, GlslRecipe::AsGiven))]),
    // Matrices.
    ("matrixCompMult", &[uniform(FLOATS, 2, Each(BinaryOp::Multiply)).over(Shapes::Matrices)]),
    ("outerProduct", &[custom(Form::OuterProduct, Core(Op::OuterProduct))]),
    ("transpose", &[generic(FLOATS, Transposed, &[Generic], Core(Op::Transpose)).over(Shapes::Matrices)]),
    (
        "determinant",
        &[generic(FLOATS, Component, &[Generic], Glsl(Determinant))
            .over(Shapes::SquareMatrices)
            .available(since(150, 0))],
    ),
    ("inverse", &[float(1, MatrixInverse).over(Shapes::SquareMatrices)]),
    // Relations between vectors.
    ("lessThan", &[relation(NUMBERS, BinaryOp::Less)]),
    ("lessThanEqual", &[relation(NUMBERS, BinaryOp::LessOrEqual)]),
    ("greaterThan", &[relation(NUMBERS, BinaryOp::Greater)]),
    ("greaterThanEqual", &[relation(NUMBERS, BinaryOp::GreaterOrEqual)]),
    ("equal", &[relation(BOOL_AND_NUMBERS, BinaryOp::Equal)]),
    ("notEqual", &[relation(BOOL_AND_NUMBERS, BinaryOp::NotEqual)]),
    ("any", &[generic(&[Bool], Exactly(BOOL), &[Generic], Core(Op::Any)).over(Shapes::Vectors)]),
    ("all", &[generic(&[Bool], Exactly(BOOL), &[Generic], Core(Op::All)).over(Shapes::Vectors)]),
    ("not", &[uniform(&[Bool], 1, Core(Op::LogicalNot)).over(Shapes::Vectors)]),
];

const fn transcendental(op: GlslOp) -> Overload {
    uniform(FLOATS_TO_32, 1, Glsl(op))
}

const fn float(count: usize, op: GlslOp) -> Overload {
    uniform(FLOATS, count, Glsl(op))
}

const fn with_scalar_last(scalars: &'static [Scalar], lowering: Lowering) -> [Overload; 2] {
    [uniform(scalars, 2, lowering), generic(scalars, Generic, &[Generic, Component], lowering)]
}

const fn extremum(lowering: Lowering) -> [Overload; 2] {
    let [alike, with_scalar] = with_scalar_last(NUMBERS, lowering);
    [alike.on_cooperative_vectors(), with_scalar]
}

const fn splitting(scalars: &'static [Scalar], parameters: &'static [Pattern]) -> Overload {
    generic(scalars, Generic, parameters, AroundGlsl(FrexpStruct, GlslRecipe::InTwoParts))
        .available(SHADER_5)
        .in_full_precision()
}

const fn choice(scalars: &'static [Scalar]) -> Overload {
    generic(scalars, Generic, &[Generic, Generic, BOOLS], Around(Op::Select, Recipe::Select))
}

const fn dot_product(scalars: &'static [Scalar]) -> Overload {
    generic(scalars, Component, &[Generic, Generic], Around(Op::Dot, Recipe::Dot))
}

const fn relation(scalars: &'static [Scalar], op: BinaryOp) -> Overload {
    generic(scalars, BOOLS, &[Generic, Generic], Each(op)).over(Shapes::Vectors)
}
