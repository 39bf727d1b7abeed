//! The rules, a module for each family, and the one table that leads from an opcode to its rule.

mod arithmetic;
mod atomic;
mod barrier;
mod bitwise;
mod builtins;
mod composite;
mod constants;
mod control_flow;
mod conversion;
mod cooperative;
mod debug;
mod decorations;
mod derivative;
mod dot_product;
mod entry_points;
mod environment;
mod explicit_layout;
mod extended;
mod functions;
mod graphs;
mod group;
mod ids;
mod image;
mod interface;
mod layout;
mod left_out;
mod limits;
mod memory;
mod miscellaneous;
mod pipe;
mod prelude;
mod primitive;
mod ray;
mod relational;
mod requirements;
mod small_types;
mod tensor;
mod types;

pub(crate) use control_flow::ControlFlow;
pub(crate) use ids::Uses;
pub(crate) use layout::check_layout;
use left_out::IS_FOR_WGSL_ONLY;
use spirea_spirv::by_opcode;
use spirea_spirv::grammar::Op;

use self::prelude::*;
use crate::vocabulary::{scope, semantics, undeclared};

pub(crate) use limits::check_repeats;
pub(crate) use types::check_unique_types;

/// The codes of this crate's diagnostics.
#[rustfmt::skip]
pub const CODES: &[&[spirea_diagnostic::Explained]] = &[
    crate::vocabulary::CODES,
    scope::CODES,
    semantics::CODES,
    atomic::CODES,
    derivative::CODES,
    group::CODES,
    image::CODES,
    primitive::CODES,
    ray::CODES,
    tensor::CODES,
    bitwise::CODES,
    composite::CODES,
    conversion::CODES,
    cooperative::CODES,
    cooperative::matrix::CODES,
    cooperative::memory::CODES,
    cooperative::tensor::CODES,
    memory::access::CODES,
    memory::chain::CODES,
    memory::logical::CODES,
    memory::narrow::CODES,
    memory::operands::CODES,
    memory::pointer::CODES,
    memory::variable::CODES,
    memory::variable_pointer::CODES,
    ids::CODES,
    layout::CODES,
    limits::CODES,
    debug::CODES,
    miscellaneous::CODES,
    types::CODES,
    small_types::CODES,
    constants::CODES,
    functions::CODES,
    control_flow::CODES,
    control_flow::instructions::CODES,
    decorations::CODES,
    decorations::targets::CODES,
    decorations::usage::CODES,
    decorations::blocks::CODES,
    decorations::linkage::CODES,
    interface::CODES,
    interface::variables::CODES,
    interface::locations::CODES,
    explicit_layout::CODES,
    explicit_layout::packing::CODES,
    builtins::CODES,
    undeclared::CODES,
    requirements::CODES,
    environment::CODES,
    entry_points::CODES,
    extended::CODES,
    graphs::CODES,
    left_out::CODES,
];

/// Declares a function of an opcode that joins the function of one name from each family.
macro_rules! joined {
    ($name:ident: $rule:ty = $function:ident of $($($family:ident)::+,)+) => {
        const fn $name(op: Op) -> Option<$rule> {
            let mut found = None;
            $(if let Some(rule) = $($family)::+::$function(op) {
                assert!(found.is_none(), concat!(stringify!($($family)::+), " has another family's opcode"));
                found = Some(rule);
            })+
            found
        }
    };
}

/// Who may use a result, by the opcode that defines it.
static USE_RULES: [Option<UseRule>; Op::ALL.len()] = by_opcode!(use_rule);

joined! {
    use_rule: UseRule = use_rule of
    decorations,
    ids,
    image,
}

/// The rule of each opcode.
static OPCODE_RULES: [Option<Rule>; Op::ALL.len()] = by_opcode!(|op| left_out::instead_of(rule(op), op));

joined! {
    rule: Rule = rule of
    atomic,
    barrier,
    derivative,
    group,
    image,
    pipe,
    primitive,
    ray,
    tensor,
    debug,
    types,
    constants,
    functions,
    control_flow::instructions,
    miscellaneous,
    arithmetic,
    bitwise,
    composite,
    conversion,
    dot_product,
    relational,
    cooperative::arrays,
    cooperative::matrix,
    cooperative::memory,
    cooperative::tensor,
    cooperative::vector,
    memory::access,
    memory::chain,
    memory::pointer,
    memory::variable,
    decorations,
    environment,
    entry_points,
    extended,
    graphs,
}

/// A rule about the module as a whole. These run last, and in this order.
pub(crate) type ModuleRule = for<'v> fn(&'v Context<'v>, &Uses, &mut Errors<'v>);

const fn unless_left_out(rule: ModuleRule) -> ModuleRule {
    if IS_FOR_WGSL_ONLY { |_, _, _| {} } else { rule }
}

#[rustfmt::skip]
pub(crate) const MODULE_RULES: &[ModuleRule] = &[
    decorations::check_decorations,
    decorations::check_linkage,
    decorations::check_blocks,
    interface::check_interfaces,
    explicit_layout::check_explicit_layout,
    builtins::check_built_ins,
    image::sampled_images_stay_in_their_blocks,
    entry_points::check_module,
    unless_left_out(extended::check_module),
    unless_left_out(graphs::check_module),
    limits::check_variable_counts,
    functions::check_entry_points_are_not_called,
    functions::check_recursion,
    memory::stages::check,
    memory::logical::check,
];

/// Runs on each instruction whose ids are in order.
#[inline]
pub(crate) fn check_instruction<'v>(inst: &'v Inst<'v>) -> Result {
    requirements::check(inst)?;
    check_opcode(inst)
}

#[inline]
fn check_opcode<'v>(inst: &'v Inst<'v>) -> Result {
    OPCODE_RULES[inst.op() as usize].map_or(Ok(()), |rule| rule(inst))
}
