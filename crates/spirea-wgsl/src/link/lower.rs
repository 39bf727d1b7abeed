//! Takes one module through the import and the passes. If it is refused, finds everything else that WGSL lacks for it.

use spirea_diagnostic::Diagnostic;
use spirea_ir::refusal::TOO_COMPLEX;
use spirea_ir::{ImportOptions, Module, Omissions};
use spirea_val::ValidModule;

use super::Agreement;
use crate::context::Context;
use crate::{Options, passes};

/// Each further refusal takes another attempt. There are at most so many, over so many instructions in all.
const MAX_ATTEMPTS: u32 = 64;
const MAX_INSTRUCTIONS: u32 = 1 << 20;

/// A module in which only the slots are left to settle.
pub(super) struct Lowered<'o> {
    pub m: Module,
    pub cx: Context<'o>,
}

/// What one attempt has refused.
struct Failure {
    passed_over: Vec<Diagnostic>,
    stopped_by: Option<Diagnostic>,
}

pub(super) fn lower<'o>(
    module: &ValidModule<'_>,
    options: &'o Options,
    agreement: &Agreement,
) -> Result<Lowered<'o>, Vec<Diagnostic>> {
    attempt(module, options, agreement, &Omissions::default()).map_err(|first| {
        let all = all_refusals(module, options.clone(), agreement, first);
        all.into_iter().map(|refusal| name_instruction(module, refusal)).collect()
    })
}

fn attempt<'o>(
    module: &ValidModule<'_>,
    options: &'o Options,
    agreement: &Agreement,
    omissions: &Omissions,
) -> Result<Lowered<'o>, Failure> {
    let Options { spec_constants, entry_points, .. } = options;
    let imported = spirea_ir::import(
        module,
        ImportOptions { spec_constants, entry_points, omissions, admission: crate::admission::ADMISSION },
    );
    let mut m = imported.map_err(|refusal| Failure { passed_over: Vec::new(), stopped_by: Some(refusal) })?;
    let mut cx = Context::new(&m, options);
    cx.agreement = agreement.clone();
    match passes::run(&mut m, &mut cx, passes::ALL) {
        Ok(()) if m.refusals.is_empty() => Ok(Lowered { m, cx }),
        outcome => Err(Failure { passed_over: m.refusals, stopped_by: outcome.err() }),
    }
}

/// Allows or leaves out what stopped each attempt, until one comes to the end.
#[cold]
fn all_refusals(
    module: &ValidModule<'_>,
    mut options: Options,
    agreement: &Agreement,
    first: Failure,
) -> Vec<Diagnostic> {
    let (mut all, mut omissions, mut failure) = (Vec::new(), Omissions::default(), first);
    let mut attempts_left = MAX_ATTEMPTS.min(MAX_INSTRUCTIONS / module.instruction_count().max(1));
    loop {
        failure.passed_over.into_iter().for_each(|refusal| add_if_new(&mut all, refusal));
        let Some(refusal) = failure.stopped_by else { return all };
        if refusal.instruction().is_some_and(|index| omissions.covers(module, index)) {
            return all;
        }
        match (refusal.code.name.parse(), refusal.instruction()) {
            (Ok(approximation), _) => options.allow.push(approximation),
            (_, Some(index)) if refusal.code != TOO_COMPLEX => omissions.add(module, index),
            _ => attempts_left = 0,
        }
        add_if_new(&mut all, refusal);
        if attempts_left == 0 {
            return all;
        }
        attempts_left -= 1;
        match attempt(module, &options, agreement, &omissions) {
            Ok(_) => return all,
            Err(next) => failure = next,
        }
    }
}

fn add_if_new(all: &mut Vec<Diagnostic>, refusal: Diagnostic) {
    if !all.iter().any(|known| known.message == refusal.message) {
        all.push(refusal);
    }
}

/// Passes know a refused instruction only by its index.
pub(super) fn name_instruction(module: &ValidModule<'_>, mut error: Diagnostic) -> Diagnostic {
    if let Some(name) = error.instruction().map(|index| format!("`{}`", module.inst(index).name()))
        && !error.message.contains(&name)
    {
        error.message = format!("{} (in {name})", error.message);
    }
    error
}
