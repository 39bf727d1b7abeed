//! Rewrites a function so that parked invocations go along with the others.
//!
//! Each label that one may be parked until has a *gate*: a variable that is true until it is. What is not in lockstep runs
//! under a test of the gates. What is runs in every invocation, and so the same as in an active one, if there is one.

use spirea_ir::{Binary, Block, Edit, Effects, FunctionId, Module, Op, Type, Value};

use super::divergence::Divergence;
use super::outline::Label;

/// A call of a function that waits.
#[derive(Clone)]
pub(super) struct Call {
    pub value: Value,
    /// Whether the caller is active, where it may not be.
    pub activity: Option<Value>,
    pub has_uniform_argument: Vec<bool>,
}

/// `activity` is the parameter that says whether the caller is active. Returns the calls in lockstep, with their callees.
pub(super) fn mask_function(
    m: &mut Module,
    function: FunctionId,
    divergence: &Divergence,
    activity: Option<Value>,
    vote: &mut dyn FnMut(&mut Module, Value) -> Value,
) -> Vec<(FunctionId, Call)> {
    let mut masker = Masker {
        divergence,
        vote,
        gates: Vec::new(),
        has_company: activity.is_none(),
        result: None,
        calls: Vec::new(),
    };
    let body = m.functions[function].body;
    let statements = std::mem::take(&mut m.blocks[body]);
    m.append(body, |m| {
        if let Some(activity) = activity {
            masker.add_gate(m, Label::Return, activity);
        }
        masker.statements(m, &statements, Label::Return);
        if let Some(result) = masker.result {
            let result = m.load(result);
            m.statement(Op::Return, &[result]);
        }
    });
    masker.calls
}

struct Masker<'a> {
    divergence: &'a Divergence,
    vote: &'a mut dyn FnMut(&mut Module, Value) -> Value,
    /// Those that may be shut here, the outermost first.
    gates: Vec<(Label, Value)>,
    /// Whether some invocation is certainly active here.
    has_company: bool,
    /// The variable in which parked invocations keep the function's result.
    result: Option<Value>,
    calls: Vec<(FunctionId, Call)>,
}

impl Masker<'_> {
    fn add_gate(&mut self, m: &mut Module, label: Label, is_open: Value) {
        let name = match label {
            Label::Return => "is_running",
            Label::After(_) => "is_inside",
            Label::EndOfBlock(_) => "is_in_round",
        };
        let gate = m.named_local(name, Type::BOOL);
        m.store(gate, is_open);
        self.gates.push((label, gate));
    }

    fn gate(&self, label: Label) -> Option<Value> {
        self.gates.iter().find(|gate| gate.0 == label).map(|gate| gate.1)
    }

    /// Gives `label` its gate, if `statement` is the first that may shut it.
    fn prepare_gate(&mut self, m: &mut Module, statement: Value, label: Label) {
        if self.divergence.parks(statement, label) && self.gate(label).is_none() {
            let open = m.bool(true);
            self.add_gate(m, label, open);
        }
    }

    /// Whether `statement`, in a block that ends at `end`, may leave fewer invocations active than it found.
    fn parks(&self, statement: Value, end: Label) -> bool {
        self.gates.iter().map(|gate| gate.0).chain([end]).any(|label| self.divergence.parks(statement, label))
    }

    /// Whether this invocation is active, unless all are.
    fn activity(&self, m: &mut Module) -> Option<Value> {
        self.gates.iter().fold(None, |outer, &(_, gate)| {
            let is_open = m.load(gate);
            Some(outer.map_or(is_open, |outer| m.binary(Binary::And, outer, is_open)))
        })
    }

    fn is_any_active(&mut self, m: &mut Module) -> Value {
        match self.activity(m) {
            Some(activity) => (self.vote)(m, activity),
            None => m.bool(true),
        }
    }

    fn statements(&mut self, m: &mut Module, mut statements: &[Value], end: Label) {
        while !statements.is_empty() {
            let last = statements.iter().position(|&statement| self.parks(statement, end));
            let (stretch, rest) = statements.split_at(last.map_or(statements.len(), |last| last + 1));
            let first_risk = stretch.iter().position(|&it| !self.has_company && self.needs_company(m, it, end));
            let (harmless, risky) = stretch.split_at(first_risk.unwrap_or(stretch.len()));
            self.stretch(m, harmless, end);
            if !risky.is_empty() {
                let has_company = self.is_any_active(m);
                self.has_company = true;
                m.if_then(has_company, |m| self.stretch(m, risky, end));
            }
            self.has_company &= last.is_none() && risky.is_empty();
            statements = rest;
        }
    }

    /// Whether `statement` could hang, or go out of bounds, where the source would not have come to it at all.
    fn needs_company(&self, m: &Module, statement: Value, end: Label) -> bool {
        let is_computed = |index: Value| m.constant_index(index).is_none();
        let is_risky = match m.op(statement) {
            Op::Loop(..) => !self.parks(statement, end) && !self.divergence.parks(statement, Label::After(statement)),
            Op::Load | Op::Store => {
                m.steps(m.arg(statement, 0)).any(|(ty, index)| is_computed(index) || m.types.part_count(ty).is_none())
            }
            Op::Extract => is_computed(m.arg(statement, 1)),
            Op::Intrinsic(_) => true,
            _ => false,
        };
        is_risky && self.divergence.is_in_lockstep(statement)
    }

    /// Only the last of `statements` can park an invocation.
    fn stretch(&mut self, m: &mut Module, statements: &[Value], end: Label) {
        let mut masked = Vec::new();
        for &statement in statements {
            let op = m.op(statement);
            if !self.divergence.is_in_lockstep(statement) && !matches!(op, Op::Barrier(_)) {
                masked.push(statement);
                continue;
            }
            // What only computes needs nothing that is masked, so it can go ahead and leave one test for all that.
            if self.gates.is_empty() || m.effects(statement).contains(Effects::WRITES) {
                self.mask(m, &std::mem::take(&mut masked), end);
            }
            m.origin = m[statement].origin;
            match op {
                _ if op.has_blocks() => self.construct(m, statement, end),
                Op::Call(callee) if !m.functions[callee].is_helper() => self.call(m, statement, callee),
                _ => m.place(statement),
            }
        }
        self.mask(m, &masked, end);
    }

    fn call(&mut self, m: &mut Module, value: Value, callee: FunctionId) {
        let has_uniform_argument = m.args(value).map(|arg| self.divergence.is_uniform(m, arg)).collect();
        self.calls.push((callee, Call { value, activity: self.activity(m), has_uniform_argument }));
        m.place(value);
    }

    /// Places `statements` where only active invocations run them.
    fn mask(&mut self, m: &mut Module, statements: &[Value], end: Label) {
        let Some((&last, before)) = statements.split_last() else { return };
        let activity = self.activity(m);
        let (bare, tested) = match activity {
            Some(_) => (&[][..], statements),
            None if self.parks(last, end) => (before, &[last][..]),
            None => return statements.iter().for_each(|&statement| m.place(statement)),
        };
        bare.iter().for_each(|&statement| m.place(statement));
        m.origin = m[last].origin;
        self.prepare_gate(m, last, end);
        let condition = activity.unwrap_or_else(|| m.bool(true));
        let then = m.block(|m| tested.iter().for_each(|&statement| m.place(statement)));
        let otherwise = m.empty_block();
        let test = m.emit(Op::If(then, otherwise), Type::Void, &[condition]);
        if self.parks(last, end) {
            m.rewrite(then, |m, value| self.park(m, value, test));
        }
    }

    /// Makes a jump to a label that has a gate shut that, and leave only the `test` that it is under.
    fn park(&mut self, m: &mut Module, jump: Value, test: Value) -> Edit {
        let Some(gate) = self.divergence.parking_jumps.get(&jump).and_then(|&label| self.gate(label)) else {
            return Edit::Keep;
        };
        let operand = m.arg(jump, 0);
        if m.op(jump) == Op::BreakIf {
            let stays = m.not(operand);
            m.store(gate, stays);
            return Edit::Remove;
        }
        if operand != Value::NONE {
            let result = *self.result.get_or_insert_with(|| m.named_local("result", m.ty(operand)));
            m.store(result, operand);
        }
        let shut = m.bool(false);
        m.store(gate, shut);
        m.statement(Op::Break(test), &[]);
        Edit::Remove
    }

    fn construct(&mut self, m: &mut Module, construct: Value, end: Label) {
        let had_company = self.has_company;
        self.prepare_gate(m, construct, end);
        let outer_gates = self.gates.len();
        self.prepare_gate(m, construct, Label::After(construct));
        match m.op(construct) {
            Op::Loop(body, continuing) => {
                self.rounds(m, construct, body, continuing);
                m.place(construct);
            }
            _ if self.divergence.is_uniform(m, m.arg(construct, 0)) => {
                for child in m.children(construct) {
                    self.has_company = had_company;
                    let statements = std::mem::take(&mut m.blocks[child]);
                    m.append(child, |m| self.statements(m, &statements, Label::EndOfBlock(construct)));
                }
                m.place(construct);
            }
            _ => self.each_side_in_turn(m, construct),
        }
        self.gates.truncate(outer_gates);
        self.has_company = had_company;
    }

    /// The branch itself is left to open one gate.
    fn each_side_in_turn(&mut self, m: &mut Module, branch: Value) {
        let end = Label::EndOfBlock(branch);
        let [shut, open] = [false, true].map(|it| m.bool(it));
        let mut sides = Vec::new();
        for child in m.children(branch) {
            let gate = m.named_local("takes_branch", Type::BOOL);
            m.store(gate, shut);
            sides.push((gate, std::mem::take(&mut m.blocks[child])));
            m.append(child, |m| m.store(gate, open));
        }
        self.mask(m, &[branch], end);
        for (gate, statements) in sides {
            self.has_company = false;
            self.gates.push((end, gate));
            self.statements(m, &statements, end);
            self.gates.pop();
        }
    }

    /// A loop that invocations may leave one by one goes on while any is active.
    fn rounds(&mut self, m: &mut Module, repeat: Value, body: Block, continuing: Block) {
        let end = Label::EndOfBlock(repeat);
        let votes = self.parks(repeat, Label::After(repeat));
        let outer_gates = self.gates.len();
        let statements = std::mem::take(&mut m.blocks[body]);
        // The vote follows the loop's own test, but every round must come to it.
        let (head, rest) = statements.split_at(statements.iter().take_while(|&&it| is_before_vote(m, it)).count());
        self.has_company = !votes;
        m.append(body, |m| {
            self.statements(m, head, end);
            if votes {
                let goes_on = self.is_any_active(m);
                let is_over = m.not(goes_on);
                m.if_then(is_over, |m| m.statement(Op::Break(repeat), &[]));
                self.has_company = true;
            }
            self.statements(m, rest, end);
        });
        self.gates.truncate(outer_gates);
        self.has_company = !votes;
        let mut statements = std::mem::take(&mut m.blocks[continuing]);
        let exit = statements.pop_if(|last| m.op(*last) == Op::BreakIf && self.divergence.is_in_lockstep(*last));
        m.append(continuing, |m| {
            self.statements(m, &statements, end);
            exit.into_iter().for_each(|exit| m.place(exit));
        });
    }
}

fn is_before_vote(m: &Module, statement: Value) -> bool {
    let is_early = |value: Value| match m.op(value) {
        Op::Call(callee) => m.functions[callee].is_helper(),
        op => !matches!(op, Op::Continue | Op::Barrier(_)),
    };
    // Nothing can follow a jump.
    let mut holds = is_early(statement) && !m.op(statement).is_jump();
    m.children(statement).into_iter().for_each(|child| m.visit(child, &mut |value| holds &= is_early(value)));
    holds
}
