//! `GL_INTEL_shader_integer_functions2`.

use spirea_spirv::grammar::Op::{self, *};

use crate::availability::{Availability, with};
use crate::builtins::lowering::ByFamily;
use crate::builtins::lowering::Lowering::{Core, CoreFor};
use crate::builtins::overload::Pattern::{self, Generic, Unsigned};
use crate::builtins::overload::{Overload, Row, generic, uniform};
use crate::extensions::Extension::INTEL_shader_integer_functions2;
use crate::types::Scalar::{self, *};

const INTEGER_FUNCTIONS: Availability = with(&[INTEL_shader_integer_functions2]);
const FROM_16: &[Scalar] = &[I16, U16, I32, U32, I64, U64];

pub(super) const FUNCTIONS: &[Row] = &[
    ("countLeadingZeros", &[counting(UCountLeadingZerosINTEL)]),
    ("countTrailingZeros", &[counting(UCountTrailingZerosINTEL)]),
    ("absoluteDifference", &[of_two(FROM_16, Unsigned, AbsISubINTEL, AbsUSubINTEL)]),
    ("addSaturate", &[of_two(FROM_16, Generic, IAddSatINTEL, UAddSatINTEL)]),
    ("subtractSaturate", &[of_two(FROM_16, Generic, ISubSatINTEL, USubSatINTEL)]),
    ("average", &[of_two(FROM_16, Generic, IAverageINTEL, UAverageINTEL)]),
    ("averageRounded", &[of_two(FROM_16, Generic, IAverageRoundedINTEL, UAverageRoundedINTEL)]),
    ("multiply32x16", &[of_two(&[I32, U32], Generic, IMul32x16INTEL, UMul32x16INTEL)]),
];

const fn counting(op: Op) -> Overload {
    uniform(&[U32], 1, Core(op)).available(INTEGER_FUNCTIONS).in_full_precision()
}

const fn of_two(scalars: &'static [Scalar], result: Pattern, signed: Op, unsigned: Op) -> Overload {
    generic(scalars, result, &[Generic, Generic], CoreFor(ByFamily(signed, unsigned, Nop)))
        .available(INTEGER_FUNCTIONS)
        .in_full_precision()
}
