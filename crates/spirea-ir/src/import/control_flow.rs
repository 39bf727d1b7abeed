//! From blocks and branches to a tree of `if`, `switch` and `loop`, walking in structured order.
//!
//! A phi becomes a variable that each incoming edge stores and its block loads. The loads give values, so the stores of
//! one edge cannot disturb each other. Blocks that nothing reaches are never visited.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_spirv::grammar::{Op as Spv, SelectionControl};
use spirea_spirv::{Id, IdMap, Inst as SpvInst, Program};

use super::joins::Joins;
use super::{Importer, joins};
use crate::refusal::UNSUPPORTED_INSTRUCTION;
use crate::{Block, Case, Has, Mark, Marks, Name, Op, Result, Scalar, Type, Value, Values, passes};

/// How deeply `if`s may nest, which is SPIR-V's own limit. The import needs no stack for them.
const MAX_OPEN_BRANCHES: usize = 1023;

/// What a branch to a label means inside the constructs that are open.
#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    /// The walk just goes on there.
    #[default]
    Plain,
    Merge(Value),
    Continue,
    /// The header of a loop, seen from its continuing block.
    BackEdge,
    /// A case of the innermost switch.
    Case,
}

#[derive(Clone, Copy, Default)]
struct Label {
    role: Role,
    is_reached: bool,
    /// The number of the last function body that the block was imported into.
    imported_by: u32,
}

/// One side of an `if`, while it is being imported.
struct OpenBranch {
    block: Block,
    mark: Mark,
    /// The other side, if that is still to come, with the edge that leads there.
    otherwise: Option<(Block, [Id; 2])>,
    open_merge: (Id, Label),
}

pub(super) struct Flow {
    /// Empty until the first branch, which most shaders do not have.
    labels: IdMap<Label>,
    has_branched: bool,
    phis: FxHashMap<Id, Value>,
    /// For each phi with many parents, the value from each.
    wide_phis: FxHashMap<Id, FxHashMap<Id, Id>>,
    body_number: u32,
    /// The case that the current one falls into.
    falls_into: Option<Id>,
    /// Worked out only once the walk has come to a block twice.
    joins: Joins,
    has_met_join: bool,
    /// The innermost is last.
    branches: Vec<OpenBranch>,
    /// How many other constructs are open.
    depth: u32,
}

impl Flow {
    pub(super) fn new() -> Self {
        Self {
            labels: IdMap::new(0),
            has_branched: false,
            phis: FxHashMap::default(),
            wide_phis: FxHashMap::default(),
            body_number: 0,
            falls_into: None,
            joins: Joins::default(),
            has_met_join: false,
            branches: Vec::new(),
            depth: 0,
        }
    }

    /// Forgets the walk of the function that starts at `entry`, and finds its joins for the next one.
    #[cold]
    fn start_again(&mut self, spirv: &Program<'_>, entry: Id) {
        let Some(function) = spirv.def_index(entry).and_then(|index| spirv.functions.containing(index)) else { return };
        let labels = spirv.range(function.range.clone()).filter(|inst| inst.op() == Spv::Label);
        labels.for_each(|label| self.labels[label.result()] = Label::default());
        self.phis.clear();
        self.branches.clear();
        self.depth = 0;
        self.joins = joins::find(spirv, function);
        self.falls_into = None;
        self.has_met_join = false;
    }

    /// The value that `phi` has after the edge from the block `parent`.
    fn incoming(&mut self, phi: SpvInst<'_>, parent: Id) -> Option<Id> {
        const MAX_SEARCHED: usize = 16;
        let pairs = phi.args().as_chunks().0;
        if pairs.len() <= MAX_SEARCHED {
            return pairs.iter().find(|[_, from]| Id(*from) == parent).map(|pair| Id(pair[0]));
        }
        let by_parent = || pairs.iter().map(|&[value, from]| (Id(from), Id(value))).collect();
        self.wide_phis.entry(phi.result()).or_insert_with(by_parent).get(&parent).copied()
    }

    /// Gives `label` a role, and returns what to close it with.
    fn open(&mut self, label: Id, role: Role) -> (Id, Label) {
        let outer = self.labels[label];
        self.labels[label] = Label { role, is_reached: false, ..outer };
        (label, outer)
    }

    /// Returns whether anything branched to the label while it was open.
    fn close(&mut self, (label, outer): (Id, Label)) -> bool {
        let inner = self.labels[label];
        self.labels[label] = Label { imported_by: inner.imported_by, ..outer };
        inner.is_reached
    }
}

/// The block to import next, if control goes on.
type Next = Option<Id>;

impl Importer<'_> {
    pub(super) fn body(&mut self, entry: Id) -> Result<Block> {
        self.flow.body_number += 1;
        self.flow.phis.clear();
        let body = self.m.empty_block();
        let mut result = self.region(body, |_| Ok(Some(entry)));
        if self.flow.has_met_join {
            self.m.pending.clear();
            self.flow.start_again(self.spirv, entry);
            result = self.region(body, |_| Ok(Some(entry)));
        }
        result.map(|()| body)
    }

    /// Fills `block` with what `start` builds and with every block that follows from it.
    fn region(&mut self, block: Block, start: impl FnOnce(&mut Self) -> Result<Next>) -> Result {
        self.flow.depth += 1;
        self.check_depth()?;
        let mark = self.m.begin();
        let outer_branches = self.flow.branches.len();
        let mut next = start(self)?;
        while next.is_some() || self.flow.branches.len() > outer_branches {
            next = match next {
                Some(label) => self.block(label)?,
                None => self.end_branch()?,
            };
        }
        self.m.finish(mark, block);
        self.flow.depth -= 1;
        Ok(())
    }

    fn check_depth(&mut self) -> Result {
        let branches = self.flow.branches.len();
        let others = self.flow.depth;
        if branches as u32 + others > passes::SHALLOW {
            self.m.contents |= Has::DEEP_NESTING;
        }
        if branches > MAX_OPEN_BRANCHES {
            return Err(passes::too_deep(&self.m, "branches", MAX_OPEN_BRANCHES as u32));
        } else if others > passes::MAX_DEPTH {
            return Err(passes::too_deep(&self.m, "loops and switches", passes::MAX_DEPTH));
        }
        Ok(())
    }

    fn block(&mut self, label: Id) -> Result<Next> {
        let first = self.def(label)?.index() + 1;
        let spirv = self.spirv;
        let last =
            (first..spirv.instruction_count()).find(|&index| spirv.op_at(index).is_terminator()).unwrap_or(first);
        let (merge, terminator) = (spirv.inst(last - 1), spirv.inst(last));
        if !self.flow.has_branched && matches!(terminator.op(), Spv::Branch | Spv::BranchConditional | Spv::Switch) {
            self.flow.labels = spirv.id_map();
            self.flow.has_branched = true;
        }
        let number = self.flow.body_number;
        if self.flow.has_branched && std::mem::replace(&mut self.flow.labels[label].imported_by, number) == number {
            self.flow.has_met_join = true;
            return Err(self
                .m
                .refuse(UNSUPPORTED_INSTRUCTION, format_args!("two constructs share the block {label}"))
                .help("give the block a copy for each construct, or make it a merge block"));
        }
        let contents = |this: &mut Self| {
            this.straight_line(first..last)?;
            this.m.origin = last;
            let merge = (merge.op() == Spv::SelectionMerge).then(|| merge.id(0));
            let joins = if this.flow.joins.is_empty() { None } else { this.flow.joins.remove(&label) };
            match joins.filter(|_| terminator.op() != Spv::Switch) {
                Some(joins) => this.joining(label, terminator, &[merge.as_slice(), &joins].concat()),
                None => this.terminator(label, terminator, merge),
            }
        };
        if merge.op() == Spv::LoopMerge { self.loop_construct(label, merge, contents) } else { contents(self) }
    }

    /// Its large frame must stay out of the recursion over constructs.
    #[inline(never)]
    fn straight_line(&mut self, indices: std::ops::Range<u32>) -> Result {
        if !self.options.omissions.is_empty() {
            return self.spirv.range(indices).try_for_each(|inst| self.instruction_or_stand_in(inst));
        }
        for inst in self.spirv.range(indices) {
            self.instruction(inst)?;
        }
        Ok(())
    }

    /// Puts a terminator inside a construct for each of `joins`, which branches to that join then break out of.
    fn joining(&mut self, from: Id, terminator: SpvInst<'_>, joins: &[Id]) -> Result<Next> {
        let [outermost, inner @ ..] = joins else { return self.terminator(from, terminator, None) };
        let always = self.m.bool(true);
        let body = self.m.empty_block();
        let nothing = self.m.empty_block();
        let construct = self.m.emit(Op::If(body, nothing), Type::Void, &[always]);
        let open_join = self.flow.open(*outermost, Role::Merge(construct));
        self.region(body, |this| this.joining(from, terminator, inner))?;
        Ok(self.after(open_join))
    }

    fn loop_construct(
        &mut self,
        header: Id,
        merge: SpvInst<'_>,
        header_contents: impl FnOnce(&mut Self) -> Result<Next>,
    ) -> Result<Next> {
        let (exit, continue_target) = (merge.id(0), merge.id(1));
        let (body, continuing) = (self.m.empty_block(), self.m.empty_block());
        self.m.origin = merge.index();
        let construct = self.m.emit(Op::Loop(body, continuing), Type::Void, &[]);
        self.m[construct].marks = hints(merge.word(2));
        let open_exit = self.flow.open(exit, Role::Merge(construct));
        let open_continue = self.flow.open(continue_target, Role::Continue);
        self.region(body, header_contents)?;
        if self.flow.close(open_continue) && continue_target != header {
            let open_header = self.flow.open(header, Role::BackEdge);
            self.region(continuing, |_| Ok(Some(continue_target)))?;
            self.flow.close(open_header);
        }
        Ok(self.after(open_exit))
    }

    /// Goes on at the merge block of a construct that has ended.
    fn after(&mut self, open_merge: (Id, Label)) -> Next {
        if self.flow.close(open_merge) { self.jump(open_merge.0) } else { None }
    }

    fn terminator(&mut self, from: Id, inst: SpvInst<'_>, merge: Option<Id>) -> Result<Next> {
        let op = match (inst.op(), merge) {
            (Spv::Branch, _) => return self.edge(from, inst.id(0)),
            (Spv::BranchConditional, Some(merge)) => return self.selection(from, inst, merge),
            (Spv::BranchConditional, None) => return self.conditional_jump(from, inst),
            (Spv::Switch, Some(merge)) => return self.switch(from, inst, merge),
            (Spv::Return | Spv::ReturnValue, _) => Op::Return,
            (Spv::Kill | Spv::TerminateInvocation, _) => Op::Kill,
            (Spv::AbortKHR, _) => Op::Abort,
            (Spv::Unreachable, _) => Op::Unreachable,
            _ => return Err(self.unsupported(inst)),
        };
        let result = if inst.op() == Spv::ReturnValue { self.operands_from(inst, 0)? } else { Values::new() };
        self.m.statement(op, &result);
        Ok(None)
    }

    fn edge(&mut self, from: Id, to: Id) -> Result<Next> {
        self.store_phis(from, to)?;
        Ok(self.jump(to))
    }

    fn jump(&mut self, to: Id) -> Next {
        let label = &mut self.flow.labels[to];
        label.is_reached = true;
        match label.role {
            Role::Plain => return Some(to),
            Role::Merge(construct) => self.m.statement(Op::Break(construct), &[]),
            Role::Continue => self.m.statement(Op::Continue, &[]),
            Role::BackEdge => {}
            Role::Case => {
                self.flow.falls_into = Some(to);
                self.m.statement(Op::Fallthrough, &[]);
            }
        }
        None
    }

    fn selection(&mut self, from: Id, inst: SpvInst<'_>, merge: Id) -> Result<Next> {
        let condition = self.operand(inst, 0)?;
        let if_true = inst.id(1);
        let if_false = inst.id(2);
        let (then, otherwise) = (self.m.empty_block(), self.m.empty_block());
        let condition = if if_true == if_false { self.m.bool(true) } else { condition };
        let construct = self.m.emit(Op::If(then, otherwise), Type::Void, &[condition]);
        self.m[construct].marks = selection_hints(inst);
        let open_merge = self.flow.open(merge, Role::Merge(construct));
        let otherwise = (if_true != if_false).then_some((otherwise, [from, if_false]));
        self.flow.branches.push(OpenBranch { block: then, mark: self.m.begin(), otherwise, open_merge });
        self.check_depth()?;
        self.edge(from, if_true)
    }

    /// Goes on with the other side of the innermost `if`, or after it.
    fn end_branch(&mut self) -> Result<Next> {
        let Some(OpenBranch { block, mark, otherwise, open_merge }) = self.flow.branches.pop() else { return Ok(None) };
        self.m.finish(mark, block);
        let Some((block, [from, to])) = otherwise else { return Ok(self.after(open_merge)) };
        self.flow.branches.push(OpenBranch { block, mark: self.m.begin(), otherwise: None, open_merge });
        self.edge(from, to)
    }

    /// A conditional branch with no merge block of its own leaves a construct on at least one side.
    fn conditional_jump(&mut self, from: Id, inst: SpvInst<'_>) -> Result<Next> {
        let mut condition = self.operand(inst, 0)?;
        let mut leaves = inst.id(1);
        let mut stays = inst.id(2);
        if leaves == stays {
            return self.edge(from, stays);
        }
        let role = |label| self.flow.labels[label].role;
        if matches!(role(leaves), Role::Plain | Role::BackEdge)
            || role(leaves) == Role::Continue && role(stays) != Role::Plain
        {
            (condition, leaves, stays) = (self.m.not(condition), stays, leaves);
        }
        if self.flow.labels[stays].role == Role::BackEdge {
            // A phi's variable is read only just after an edge has set it, so the edge not taken does no harm.
            self.store_phis(from, leaves)?;
            self.store_phis(from, stays)?;
            self.flow.labels[leaves].is_reached = true;
            self.m.statement(Op::BreakIf, &[condition]);
            return Ok(None);
        }
        let (then, otherwise) = (self.m.empty_block(), self.m.empty_block());
        self.m.statement(Op::If(then, otherwise), &[condition]);
        self.region(then, |this| this.edge(from, leaves))?;
        self.edge(from, stays)
    }

    fn switch(&mut self, from: Id, inst: SpvInst<'_>, merge: Id) -> Result<Next> {
        let selector = self.operand(inst, 0)?;
        let (targets, mut cases) = self.cases(inst, selector);
        let handle = self.m.cases.push(Vec::new());
        let construct = self.m.make(Op::Switch(handle), Type::Void, &[selector]);
        self.m[construct].marks = selection_hints(inst);
        let open_merge = self.flow.open(merge, Role::Merge(construct));
        let mut open_cases = Vec::new();
        for &target in &targets {
            // A case that another falls into must not set its own phis.
            if self.flow.labels[target].role == Role::Plain {
                self.store_phis(from, target)?;
                open_cases.push(self.flow.open(target, Role::Case));
            }
        }
        self.m.place(construct);

        let outer = self.flow.falls_into.take();
        let mut successors = FxHashMap::default();
        for (&target, case) in targets.iter().zip(&mut cases) {
            case.body = self.m.empty_block();
            let has_body =
                open_cases.binary_search_by_key(&self.spirv.def_index(target), |it| self.spirv.def_index(it.0));
            self.region(case.body, |this| if has_body.is_ok() { Ok(Some(target)) } else { this.edge(from, target) })?;
            successors.extend(self.flow.falls_into.take().map(|successor| (target, successor)));
        }
        self.flow.falls_into = outer;
        open_cases.into_iter().for_each(|open| _ = self.flow.close(open));
        self.m.cases[handle] = in_fallthrough_order(&targets, cases, &successors);
        Ok(self.after(open_merge))
    }

    /// The distinct targets of a switch, in the order of their blocks, each with its case.
    fn cases(&mut self, inst: SpvInst<'_>, selector: Value) -> (Vec<Id>, Vec<Case>) {
        let scalar = self.m.ty(selector).scalar().unwrap_or(Scalar::U32);
        let mut seen = FxHashSet::default();
        let mut arms: Vec<(Id, Option<u64>)> = vec![(inst.id(1), None)];
        for arm in inst.words_from(2).chunks(if scalar.bits > 32 { 3 } else { 2 }) {
            let [literal @ .., target] = arm else { continue };
            let bits = literal.iter().rev().fold(0, |high, &word| high << 32 | u64::from(word));
            if seen.insert(bits) {
                arms.push((Id(*target), Some(bits)));
            }
        }
        arms.sort_by_key(|arm| self.spirv.def_index(arm.0));
        let case = |same: &[(Id, Option<u64>)]| {
            let selectors = same.iter().filter_map(|arm| Some(self.m.constant(scalar, arm.1?))).collect();
            (same[0].0, Case { selectors, is_default: same[0].1.is_none(), body: Block::default() })
        };
        arms.chunk_by(|a, b| a.0 == b.0).map(case).unzip()
    }

    fn store_phis(&mut self, from: Id, to: Id) -> Result {
        let spirv = self.spirv;
        let first = self.def(to)?.index() + 1;
        let is_before_phis =
            |&index: &u32| matches!(spirv.op_at(index), Spv::Phi | Spv::Line | Spv::NoLine | Spv::ExtInst);
        let head = (first..spirv.instruction_count()).take_while(is_before_phis);
        for phi in head.filter(|&index| spirv.op_at(index) == Spv::Phi).map(|index| spirv.inst(index)) {
            if let Some(incoming) = self.flow.incoming(phi, from) {
                if self.is_logical_pointer(phi.type_id()) {
                    match self.store_pointer_phi(phi, incoming) {
                        Err(error) if !self.is_expected(&error) => return Err(error),
                        _ => continue,
                    }
                }
                let (variable, value) = match self.phi_variable(phi).and_then(|it| Ok((it, self.value(incoming)?))) {
                    Err(error) if self.is_expected(&error) => continue,
                    outcome => outcome?,
                };
                // Slang names each new value of a variable after it, and the variable already has that name.
                if !self.m.op(value).floats() && self.m.bytes(self.m[value].name) == self.m.bytes(self.m[variable].name)
                {
                    self.m[value].name = Name::NONE;
                }
                self.m.store(variable, value);
            }
        }
        Ok(())
    }

    pub(super) fn phi_variable(&mut self, phi: SpvInst<'_>) -> Result<Value> {
        if let Some(&variable) = self.flow.phis.get(&phi.result()) {
            return Ok(variable);
        }
        let branch = std::mem::replace(&mut self.m.origin, phi.index());
        let ty = self.data_type(phi.type_id())?;
        let name = self.name(phi.result());
        let variable = self.m.local(name, ty);
        if ty == Type::BOOL {
            self.m.contents |= Has::BOOLEAN_PHI;
        }
        self.m.origin = branch;
        self.flow.phis.insert(phi.result(), variable);
        Ok(variable)
    }
}

/// The controls of loops and of selections start alike: with the wish to do away with the construct, and not to.
fn hints(control: u32) -> Marks {
    let mut marks = Marks::empty();
    marks.set(Marks::FLATTEN, control & SelectionControl::Flatten.bits() != 0);
    marks.set(Marks::DONT_FLATTEN, control & SelectionControl::DontFlatten.bits() != 0);
    marks
}

fn selection_hints(branch: SpvInst<'_>) -> Marks {
    hints(branch.previous().map_or(0, |merge| merge.word(1)))
}

/// Puts each case straight after the one that falls into it.
fn in_fallthrough_order(targets: &[Id], cases: Vec<Case>, successors: &FxHashMap<Id, Id>) -> Vec<Case> {
    if successors.is_empty() {
        return cases;
    }
    let entered: FxHashSet<Id> = successors.values().copied().collect();
    let mut by_target: FxHashMap<Id, Case> = targets.iter().copied().zip(cases).collect();
    let mut ordered = Vec::with_capacity(targets.len());
    for &head in targets.iter().filter(|target| !entered.contains(target)) {
        let chain = std::iter::successors(Some(head), |target| successors.get(target).copied());
        ordered.extend(chain.map_while(|target| by_target.remove(&target)));
    }
    ordered
}
