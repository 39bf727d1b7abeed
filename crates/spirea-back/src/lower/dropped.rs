//! Owns up to what the import could not keep.

use std::collections::BTreeMap;

use spirea_diagnostic::Diagnostic;
use spirea_ir::{Dropped, LostDefault, Module, Result, Value};

use crate::approximation::Approximation;
use crate::refusal::{FIXED_CONSTANT, SHARED_CONSTANT_ID};
use crate::report::Report;

/// `chosen` has the constants that the user has given a value, and so needs no warning of.
pub fn report_dropped(m: &mut Module, report: &mut Report, chosen: &BTreeMap<u32, f64>) -> Result {
    let language = report.target.language;
    for index in 0..m.dropped.len() {
        let (dropped, origin) = m.dropped[index];
        m.origin = origin;
        let is_printf = dropped == Dropped::DebugPrintf;
        report.approximate(m, if is_printf { Approximation::DebugPrintf } else { Approximation::NoContraction })?;
    }
    for fixed in m.fixed_constants.iter().filter(|fixed| !chosen.contains_key(&fixed.id)) {
        m.origin = m[fixed.value].origin;
        let value = number(m, fixed.value);
        let message =
            format!("specialization constant {} is fixed at {value}, since {language} lacks its type", fixed.id);
        let help = format!("`--spec-const {}=VALUE` chooses the value", fixed.id);
        report.warnings.push(Diagnostic::warning(FIXED_CONSTANT, message).at(m.here()).help(help));
    }
    for &LostDefault { id, lost, kept } in &m.lost_defaults {
        m.origin = m[lost].origin;
        let (lost, kept) = (number(m, lost), number(m, kept));
        let message =
            format!("specialization constant {id} has the defaults {lost} and {kept}, and its override has {kept}");
        let help = format!("set it in every pipeline, or choose its default with `--spec-const {id}=VALUE`");
        report.warnings.push(Diagnostic::warning(SHARED_CONSTANT_ID, message).at(m.here()).help(help));
    }
    Ok(())
}

fn number(m: &Module, literal: Value) -> f64 {
    m.literal_numbers(literal).map_or(0.0, |numbers| numbers[0])
}
