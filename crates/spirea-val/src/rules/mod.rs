//! The rules, a module for each family, and the one table that leads from an opcode to its rule.

mod arithmetic;
mod environment;
mod ids;
mod layout;
mod requirements;

pub(crate) use ids::Uses;
pub(crate) use layout::check_layout;

use crate::vocabulary::prelude::*;

/// The codes of this crate's diagnostics.
#[rustfmt::skip]
pub const CODES: &[&[&Code]] = &[
    crate::vocabulary::CODES,
    scope::CODES,
    semantics::CODES,
    ids::CODES,
    layout::CODES,
    requirements::CODES,
    environment::CODES,
];

/// Builds, at compile time, the table of each opcode's rule from the families' `rule` functions.
macro_rules! opcode_rules {
    ($($($family:ident)::+,)+) => {
        static OPCODE_RULES: [Option<Rule>; Op::ALL.len()] = {
            let mut table: [Option<Rule>; Op::ALL.len()] = [None; Op::ALL.len()];
            let mut index = 0;
            while index < table.len() {
                $(if let Some(rule) = $($family)::+::rule(Op::ALL[index]) {
                    assert!(table[index].is_none(), concat!(stringify!($($family)::+), " has another family's opcode"));
                    table[index] = Some(rule);
                })+
                index += 1;
            }
            table
        };
    };
}

opcode_rules! {
    arithmetic,
    environment,
}

/// A rule about the module as a whole. These run last, and in this order.
pub(crate) type ModuleRule = for<'v> fn(&'v Context<'v>, &Uses, &mut Errors<'v>);

#[rustfmt::skip]
pub(crate) const MODULE_RULES: &[ModuleRule] = &[
];

/// Runs on each instruction whose ids are in order.
#[inline]
pub(crate) fn check_instruction<'v>(inst: &'v Inst<'v>) -> Result {
    requirements::check(inst)?;
    OPCODE_RULES[inst.op() as usize].map_or(Ok(()), |rule| rule(inst))
}

/// Runs at the end of each function.
pub(crate) fn check_function<'v>(
    _cx: &'v Context<'v>,
    _function: &'v Function,
    _uses: &Uses,
    _errors: &mut Errors<'v>,
) {
}
