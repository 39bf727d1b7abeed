//! Lowers the instructions that end an invocation, for a target whose `discard` goes on as a helper that changes no memory.
//!
//! That is as good as stopping, and keeps the neighbours' derivatives, unless a loop follows: with what the shader never
//! meant to compute, it might not end. Then the invocation returns, and a flag makes its callers return too.

use spirea_ir::analysis::Scopes;
use spirea_ir::{Block, FunctionId, Has, Module, Op, Result, Space, Table, Type, Value};

use crate::approximation::Approximation;
use crate::refusal::UNSUPPORTED_OPERATION;
use crate::report::Report;

/// What this has to lower.
pub const STOPS: Has = Has::KILL.union(Has::ABORT).union(Has::UNREACHABLE);

/// Tells whether an instruction may fault if it gets what the shader never meant to compute.
pub type MayFault = fn(&Module, Value) -> bool;

pub fn lower_stops(m: &mut Module, report: &mut Report) -> Result {
    lower_stops_before_faults(m, report, None)
}

/// For a target that leaves some bounds unchecked. An invocation also returns where something that may fault can follow.
pub fn lower_stops_before_faults(m: &mut Module, report: &mut Report, may_fault: Option<MayFault>) -> Result {
    if !m.has(STOPS) {
        return Ok(());
    }
    let mut stops = Stops {
        report,
        flag: None,
        can_stop: m.functions.small_table(),
        function: FunctionId::default(),
        last_hazard: None,
    };
    let mut has_hazard = m.has(Has::LOOP | Has::SUBGROUP | Has::ATOMIC);
    if let Some(may_fault) = may_fault.filter(|_| !has_hazard) {
        m.visit_all(|_, value| has_hazard |= may_fault(m, value));
    }
    let scopes = Scopes::of(m);
    for function in m.live_functions() {
        let is_entry = m.functions[function].entry_point.is_some();
        let body = m.functions[function].body;
        stops.function = function;
        stops.last_hazard = match (has_hazard, is_entry) {
            (false, _) => None,
            (true, false) => Some(u32::MAX),
            (true, true) => last_hazard(m, body, &scopes, may_fault),
        };
        stops.lower(m, body, &scopes, false)?;
    }
    Ok(())
}

/// What a discarded invocation must not come to. An atomic may become a loop that waits for a write to succeed.
fn is_hazard(op: Op) -> bool {
    matches!(op, Op::Loop(..) | Op::Subgroup(_) | Op::Atomic(..))
}

/// The last position from which control may come to a hazard.
fn last_hazard(m: &Module, body: Block, scopes: &Scopes, may_fault: Option<MayFault>) -> Option<u32> {
    let mut last = None;
    m.visit(body, &mut |value| {
        let position = scopes.position(value);
        let is_unsafe = is_hazard(m.op(value)) || may_fault.is_some_and(|may_fault| may_fault(m, value));
        if last < Some(position) && (is_unsafe || matches!(m.op(value), Op::Call(_))) {
            last = Some(position);
            m.children(value).into_iter().for_each(|child| m.visit(child, &mut |it| last = Some(scopes.position(it))));
        }
    });
    last
}

struct Stops<'a> {
    report: &'a mut Report,
    flag: Option<Value>,
    /// The functions that may return with the flag set.
    can_stop: Table<FunctionId, bool>,
    function: FunctionId,
    last_hazard: Option<u32>,
}

impl Stops<'_> {
    /// A continuing block cannot return. Returns whether it has left a check of the flag to its loop.
    fn lower(&mut self, m: &mut Module, block: Block, scopes: &Scopes, is_continuing: bool) -> Result<bool> {
        let mark = m.begin();
        let mut owes_check = false;
        for value in m.blocks[block].clone() {
            let mut needs_check = matches!(m.op(value), Op::Call(callee) if self.can_stop[callee]);
            for child in m.children(value) {
                let continues = matches!(m.op(value), Op::Loop(_, continuing) if continuing == child);
                needs_check |= self.lower(m, child, scopes, is_continuing || continues)?;
            }
            m.origin = m[value].origin;
            match m.op(value) {
                Op::Unreachable => {}
                Op::Kill => {
                    m.statement(Op::Demote, &[]);
                    if self.last_hazard >= Some(scopes.position(value)) {
                        self.stop(m);
                    }
                }
                Op::Abort => {
                    self.report.approximate(m, Approximation::Abort)?;
                    self.stop(m);
                }
                Op::Loop(body, _) if needs_check => {
                    m.prepend(body, |m| self.if_stopped(m, |_, m| m.statement(Op::Break(value), &[])));
                    m.place(value);
                }
                _ => m.place(value),
            }
            if needs_check && !is_continuing {
                self.if_stopped(m, Self::leave);
            } else if needs_check && m.has(Has::ABORT) {
                return Err(m
                    .refuse(
                        UNSUPPORTED_OPERATION,
                        format_args!("{} cannot leave a function from the step of a loop", self.report.target.language),
                    )
                    .help("move the call into the loop's body"));
            }
            owes_check |= needs_check && is_continuing;
        }
        m.finish(mark, block);
        Ok(owes_check)
    }

    fn stop(&mut self, m: &mut Module) {
        if m.functions[self.function].entry_point.is_none() {
            let flag = self.flag(m);
            let set = m.bool(true);
            m.store(flag, set);
        }
        self.leave(m);
    }

    fn leave(&mut self, m: &mut Module) {
        self.can_stop[self.function] = true;
        m.return_anything(self.function);
    }

    fn if_stopped(&mut self, m: &mut Module, build: impl FnOnce(&mut Self, &mut Module)) {
        let flag = self.flag(m);
        let has_stopped = m.load(flag);
        m.if_then(has_stopped, |m| build(self, m));
    }

    fn flag(&mut self, m: &mut Module) -> Value {
        *self.flag.get_or_insert_with(|| {
            let name = m.add_name("has_stopped");
            let global = m.add_global(name, Type::BOOL, Space::Private);
            m.globals[global].place
        })
    }
}
