//! The values of expressions.

use smallvec::SmallVec;
use spirea_spirv::grammar::{Decoration, Op};
use spirea_spirv::{Id, Version, words};

use super::limits::levels;
use super::{Binding, Emitter, builtins};
use crate::ids::ExprId;
use crate::operator::BinaryOp;
use crate::qualifiers::{Precision, Storage};
use crate::tree::{Constness, Expr, ExprKind};
use crate::types::{Scalar, Type};

/// How deep an operand may be and still be evaluated when the source would skip it.
const SPECULATION_DEPTH: u32 = 3;

impl<'a> Emitter<'a> {
    /// Evaluates an expression. One of type `void` gives no useful id.
    pub(crate) fn value(&mut self, id: ExprId) -> Id {
        let expr = &self.shader[id];
        if let ExprKind::Constant = expr.kind {
            return self.constant_of(expr);
        }
        let was_specializing = self.is_specializing;
        let was_precise = self.is_precise;
        self.enter(expr);
        let result = match expr.kind {
            ExprKind::Variable(variable) if let Some(value) = self.load_plainly(variable) => value,
            _ => {
                let levels = levels(self.shader, expr);
                self.counts.depth += levels;
                let result = self.evaluate(id, expr);
                self.counts.depth -= levels;
                result
            }
        };
        let result = self.leave(expr, result);
        self.is_specializing = was_specializing;
        self.is_precise = was_precise;
        result
    }

    /// Evaluates each of `exprs` in turn.
    pub(crate) fn values(&mut self, exprs: &[ExprId]) -> SmallVec<[Id; 8]> {
        let mut values = SmallVec::new();
        for &expr in exprs {
            values.push(self.value(expr));
        }
        values
    }

    #[inline(always)]
    fn enter(&mut self, expr: &Expr) {
        self.take_modes(expr);
        if !self.is_specializing {
            self.line(expr.span);
        }
    }

    #[inline(always)]
    fn take_modes(&mut self, expr: &Expr) {
        self.is_specializing = expr.constness != Constness::Runtime;
        self.is_precise = expr.is_precise && !self.is_specializing;
        if self.is_specializing {
            self.compute_with(expr.ty);
        }
    }

    /// Decorates the result of an expression.
    #[inline]
    fn leave(&mut self, expr: &Expr, result: Id) -> Id {
        let is_plain = !expr.precision.is_relaxed() && !expr.is_non_uniform;
        let result = if is_plain || self.is_specializing { result } else { self.decorate_result(expr, result) };
        self.function.undecorated = Id::NONE;
        result
    }

    fn decorate_result(&mut self, expr: &Expr, mut result: Id) -> Id {
        let can_relax = match expr.kind {
            ExprKind::Update { .. } => false,
            ExprKind::Builtin(overload, _) => overload.can_relax(),
            _ => true,
        };
        if can_relax && expr.ty != Type::Void {
            self.relax(result, expr.precision);
        }
        if expr.is_non_uniform && !self.is_non_uniform(result) {
            if matches!(expr.kind, ExprKind::NonUniform(_)) && !expr.ty.is_opaque() {
                // The operand's id may have uniform uses too.
                result = self.op(Op::CopyObject, expr.ty, &[result]);
            }
            self.mark_non_uniform(result);
        }
        result
    }

    /// Gives a precision to a result, if the current expression made it.
    fn relax(&mut self, result: Id, precision: Precision) {
        if precision.is_relaxed() && result == self.function.undecorated {
            self.module.decorate(result, Decoration::RelaxedPrecision, &[]);
        }
    }

    /// The kinds that generators chain by the hundred go through here alone, to take little stack.
    fn evaluate(&mut self, id: ExprId, expr: &'a Expr) -> Id {
        match expr.kind {
            _ if self.must_stop_at(expr) => Id::NONE,
            ExprKind::Binary(_, left, _) => self.binary_chain(expr, left),
            ExprKind::Select(condition, accept, reject) => self.select(condition, [accept, reject], expr.ty),
            ExprKind::Call(function, arguments) => self.call(function, self.arguments(arguments)),
            ExprKind::Builtin(overload, arguments) => {
                builtins::built_in_call(self, overload, self.arguments(arguments), expr.ty)
            }
            ExprKind::Convert(operand) => self.converted(operand, expr.ty),
            _ => self.evaluate_other(id, expr),
        }
    }

    fn evaluate_other(&mut self, id: ExprId, expr: &Expr) -> Id {
        let shader = self.shader;
        let ty = expr.ty;
        match expr.kind {
            // Only its parts have values.
            ExprKind::Variable(variable) if shader[variable].is_in_heap() => Id::NONE,
            ExprKind::Variable(variable) => match self.binding(variable) {
                Binding::Memory(memory) => self.load(&self.variable_place(variable, memory)),
                Binding::Value(value) => value,
                Binding::Pending => Id::NONE,
            },
            ExprKind::Function(function) => self.callback(function),
            ExprKind::Null => {
                let ty = self.type_id(ty);
                self.module.constant(Op::ConstantNull, ty, words![])
            }
            ExprKind::String(text) => {
                self.counts.words += shader.strings[text].len() / 4;
                self.module.string(&shader.strings[text])
            }
            ExprKind::Member(base, index) if !self.is_in_memory(base) => self.extract(base, index, ty),
            ExprKind::Swizzle(base, swizzle) if !self.is_in_memory(base) => {
                let vector = self.value(base);
                self.swizzle(vector, shader[base].ty, swizzle)
            }
            ExprKind::Index(base, index)
                if !self.is_in_memory(base)
                    && let Some(index) = shader.constant_int(index) =>
            {
                self.extract(base, index as u32, ty)
            }
            ExprKind::Index(base, index) if shader[base].ty.is_vector() && !self.is_in_memory(base) => {
                let operands = [self.value(base), self.value(index)];
                self.op(Op::VectorExtractDynamic, ty, &operands)
            }
            ExprKind::NonUniform(inner) if !self.is_in_memory(inner) => self.value(inner),
            ExprKind::Member(..)
            | ExprKind::Index(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Dereference(_)
            | ExprKind::NonUniform(_) => {
                let place = self.place(id);
                self.load(&place)
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.unary(op, operand, ty)
            }
            ExprKind::Assign(target, value) if let Some(pointer) = self.plain_target(target) => {
                let value = self.value(value);
                self.line(expr.span);
                self.instruction(Op::Store, &[pointer, value]);
                value
            }
            ExprKind::Assign(target, value) => {
                let place = self.place(target);
                let value = self.value(value);
                self.line(expr.span);
                self.store(&place, value);
                value
            }
            ExprKind::Update { op, target, value, gives_old_value } => {
                let mut place = self.place(target);
                let operand = (self.value(value), shader[value].ty);
                self.line(expr.span);
                self.pin(&mut place);
                let old = self.load(&place);
                self.relax(old, expr.precision);
                let new = self.binary(op, ty, (old, ty), operand);
                self.relax(
                    new,
                    if op.is_shift() { expr.precision } else { expr.precision.max(shader[value].precision) },
                );
                self.store(&place, new);
                if gives_old_value { old } else { new }
            }
            ExprKind::Construct(_) if ty.is_opaque() => {
                let handle = self.handle(id);
                self.use_handle(handle)
            }
            ExprKind::Construct(arguments) => self.construct(ty, self.arguments(arguments)),
            ExprKind::Length(operand) => self.length(operand, ty),
            _ => Id::NONE,
        }
    }

    fn converted(&mut self, operand: ExprId, ty: Type) -> Id {
        let value = self.value(operand);
        self.convert(value, self.shader[operand].ty, ty)
    }

    fn extract(&mut self, composite: ExprId, index: u32, ty: Type) -> Id {
        let composite = self.value(composite);
        self.op(Op::CompositeExtract, ty, words![composite, index])
    }

    /// Evaluates `a + b - c ...` in a loop, since nothing bounds how long such a chain is.
    fn binary_chain(&mut self, last: &'a Expr, left: ExprId) -> Id {
        let outer = self.chain.len();
        self.chain.push(last);
        let first = self.extend_chain(left);
        let mut result = self.value(first);
        while self.chain.len() > outer
            && let Some(link) = self.chain.pop()
        {
            result = self.apply_link(link, result);
            if self.chain.len() > outer {
                result = self.leave(link, result);
            }
        }
        result
    }

    /// Adds the operators on the way from `first` to its leftmost operand, and gives that.
    fn extend_chain(&mut self, mut first: ExprId) -> ExprId {
        let shader = self.shader;
        loop {
            let link = &shader[first];
            first = match link.kind {
                ExprKind::Binary(_, left, _) => left,
                // What the chain has so far may be widened again and again.
                ExprKind::Convert(sum)
                    if matches!(shader[sum].kind, ExprKind::Binary(..)) && shader[sum].span == link.span =>
                {
                    sum
                }
                _ => return first,
            };
            self.chain.push(link);
        }
    }

    fn apply_link(&mut self, link: &Expr, so_far: Id) -> Id {
        let shader = self.shader;
        match link.kind {
            ExprKind::Binary(op, left, right) => {
                self.enter(link);
                if matches!(op, BinaryOp::And | BinaryOp::Or) && !self.can_speculate(right, SPECULATION_DEPTH) {
                    return self.short_circuit(op, so_far, right);
                }
                let operand = (self.value(right), shader[right].ty);
                self.binary(op, link.ty, (so_far, shader[left].ty), operand)
            }
            ExprKind::Convert(sum) => {
                self.take_modes(link);
                self.convert(so_far, shader[sum].ty, link.ty)
            }
            _ => so_far,
        }
    }

    /// Whether evaluating `expr` is cheap and does no harm where the source would not evaluate it.
    fn can_speculate(&self, id: ExprId, depth: u32) -> bool {
        let shader = self.shader;
        let operand = |id| depth > 0 && self.can_speculate(id, depth - 1);
        match shader[id].kind {
            _ if shader[id].constness != Constness::Runtime => true,
            ExprKind::Variable(variable) => matches!(
                shader[variable].storage,
                Storage::Local
                    | Storage::Parameter(_)
                    | Storage::Private
                    | Storage::Input
                    | Storage::Uniform
                    | Storage::PushConstant
            ),
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => self.can_speculate(base, depth),
            ExprKind::Unary(_, a) | ExprKind::Convert(a) => operand(a),
            ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, ..) => false,
            ExprKind::Binary(_, a, b) => shader[a].ty.scalar().is_some() && operand(a) && operand(b),
            _ => false,
        }
    }

    #[inline(never)]
    fn short_circuit(&mut self, op: BinaryOp, left: Id, right: ExprId) -> Id {
        let [rest, merge] = [(); 2].map(|()| self.module.id());
        let skipped_from = self.current_block();
        self.instruction(Op::SelectionMerge, words![merge, 0]);
        let targets = if op == BinaryOp::And { [rest, merge] } else { [merge, rest] };
        self.instruction(Op::BranchConditional, &[left, targets[0], targets[1]]);
        self.begin_block(rest);
        let right = self.value(right);
        let evaluated_in = self.current_block();
        self.branch_and_begin(merge);
        self.op(Op::Phi, Type::BOOL, &[left, skipped_from, right, evaluated_in])
    }

    #[inline(never)]
    fn select(&mut self, condition: ExprId, choices: [ExprId; 2], ty: Type) -> Id {
        let mut condition = self.value(condition);
        let is_simple = matches!(ty, Type::Scalar(_) | Type::Vector(..));
        if self.is_specializing || is_simple && choices.iter().all(|&it| self.can_speculate(it, SPECULATION_DEPTH)) {
            if ty.is_vector() && self.module.version < Version::V1_4 {
                condition = self.splat(condition, ty.with_scalar(Scalar::Bool));
            }
            let operands = [condition, self.value(choices[0]), self.value(choices[1])];
            return self.op(Op::Select, ty, &operands);
        }
        self.branch_to_choice(condition, choices, ty)
    }

    fn branch_to_choice(&mut self, condition: Id, choices: [ExprId; 2], ty: Type) -> Id {
        let [first, second, merge] = [(); 3].map(|()| self.module.id());
        self.instruction(Op::SelectionMerge, words![merge, 0]);
        self.instruction(Op::BranchConditional, &[condition, first, second]);
        let accept = self.choice(first, choices[0], merge);
        let reject = self.choice(second, choices[1], merge);
        self.begin_block(merge);
        if ty == Type::Void { Id::NONE } else { self.op(Op::Phi, ty, [accept, reject].as_flattened()) }
    }

    /// Evaluates one side of `?:` from `label` on, and gives the value and its block.
    fn choice(&mut self, label: Id, choice: ExprId, merge: Id) -> [Id; 2] {
        self.begin_block(label);
        let incoming = [self.value(choice), self.current_block()];
        self.instruction(Op::Branch, &[merge]);
        incoming
    }

    #[cold]
    fn length(&mut self, operand: ExprId, result: Type) -> Id {
        let shader = self.shader;
        let ty = self.shader[operand].ty;
        let (length, length_type) = match (shader.types.length(ty), shader[operand].kind) {
            (Some(size), _) if let Some(expr) = shader.types.size_expr(size) => (self.value(expr), shader[expr].ty),
            (Some(_), ExprKind::Member(block, member)) => {
                let unsigned = if result == Type::INT { Type::UINT } else { Type::Scalar(Scalar::U64) };
                (self.runtime_length(block, member, unsigned), unsigned)
            }
            _ => {
                let matrix = self.type_id(ty);
                let is_nv =
                    matches!(ty, Type::CooperativeMatrix(_, shape) if shader.types.cooperative[shape].usage.is_none());
                let op = if is_nv { Op::CooperativeMatrixLengthNV } else { Op::CooperativeMatrixLengthKHR };
                (self.op(op, Type::UINT, &[matrix]), Type::UINT)
            }
        };
        self.convert(length, length_type, result)
    }
}
