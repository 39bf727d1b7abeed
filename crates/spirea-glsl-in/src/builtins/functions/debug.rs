//! Functions that report, measure or advise, and compute nothing: printing, aborting, clocks and hints.

use spirea_spirv::grammar::{Op, Scope};

use crate::availability::{Availability, with};
use crate::builtins::lowering::Lowering::{self, Around, Core};
use crate::builtins::lowering::Recipe;
use crate::builtins::overload::{Form, Overload, Row, Rule, custom, fixed, uniform};
use crate::builtins::shorthand::{BOOL, BOOL_AND_INTEGERS, UINT64, UVEC2, VOID};
use crate::extensions::Extension::*;

const HINTS: Availability = with(&[EXT_expect_assume]);
const SUBGROUP_CLOCK: Lowering = Around(Op::ReadClockKHR, Recipe::ReadClock(Scope::Subgroup));
const DEVICE_CLOCK: Lowering = Around(Op::ReadClockKHR, Recipe::ReadClock(Scope::Device));

pub(super) const FUNCTIONS: &[Row] = &[
    ("debugPrintfEXT", &[formatting(Around(Op::ExtInst, Recipe::Print)).available(with(&[EXT_debug_printf]))]),
    (
        "abortEXT",
        &[
            formatting(Around(Op::AbortKHR, Recipe::Abort)).available(with(&[EXT_abort])),
            fixed(VOID, &[], Around(Op::AbortKHR, Recipe::Abort)).available(with(&[EXT_abort])),
        ],
    ),
    ("clockARB", &[fixed(UINT64, &[], SUBGROUP_CLOCK).available(with(&[ARB_shader_clock]))]),
    ("clock2x32ARB", &[fixed(UVEC2, &[], SUBGROUP_CLOCK).available(with(&[ARB_shader_clock]))]),
    ("clockRealtimeEXT", &[fixed(UINT64, &[], DEVICE_CLOCK).available(with(&[EXT_shader_realtime_clock]))]),
    ("clockRealtime2x32EXT", &[fixed(UVEC2, &[], DEVICE_CLOCK).available(with(&[EXT_shader_realtime_clock]))]),
    ("assumeEXT", &[fixed(VOID, &[BOOL], Core(Op::AssumeTrueKHR)).available(HINTS)]),
    ("expectEXT", &[uniform(BOOL_AND_INTEGERS, 2, Core(Op::ExpectKHR)).available(HINTS)]),
];

/// A function of a format and any number of values.
const fn formatting(lowering: Lowering) -> Overload {
    custom(Form::Format, lowering).checked(Rule::Printable)
}
