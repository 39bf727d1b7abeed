//! OpenGL's atomic counters, which the relaxed rules make members of a buffer, one for each binding.

use super::Checker;
use super::qualifiers::Declared;
use super::scope::Meaning;
use crate::ids::{ExprId, VariableId};
use crate::operator::{BinaryOp, UnaryOp};
use crate::qualifiers::{Flags, Qualifiers, Slot, Storage};
use crate::source::Span;
use crate::syntax::{Name, Variables};
use crate::tree::{ExprKind, Variable};
use crate::types::{Block, Contents, Layout, Member, Packing, Scalar, Struct, StructId, Type};
use crate::{builtins, codes};

const LAYOUT: Layout = Layout::new(Packing::Std430);

macro_rules! block_names {
    ($($binding:literal)+) => { &[$(concat!("gl_AtomicCounterBlock_", $binding)),+] };
}

/// By binding. Hosts find the buffers by these names, which are glslang's.
const BLOCK_NAMES: &[&str] = block_names!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

/// What a function on a counter passes to the function on memory, after the counter.
#[derive(Clone, Copy, PartialEq)]
enum Operands {
    Given(usize),
    Negated,
    One,
    /// The result is then the new value, and not the old.
    MinusOne,
}

const FUNCTIONS: &[(&str, &str, Operands)] = &[
    ("atomicCounter", "atomicLoad", Operands::Given(0)),
    ("atomicCounterIncrement", "atomicAdd", Operands::One),
    ("atomicCounterDecrement", "atomicAdd", Operands::MinusOne),
    ("atomicCounterAdd", "atomicAdd", Operands::Given(1)),
    ("atomicCounterSubtract", "atomicAdd", Operands::Negated),
    ("atomicCounterMin", "atomicMin", Operands::Given(1)),
    ("atomicCounterMax", "atomicMax", Operands::Given(1)),
    ("atomicCounterAnd", "atomicAnd", Operands::Given(1)),
    ("atomicCounterOr", "atomicOr", Operands::Given(1)),
    ("atomicCounterXor", "atomicXor", Operands::Given(1)),
    ("atomicCounterExchange", "atomicExchange", Operands::Given(1)),
    ("atomicCounterCompSwap", "atomicCompSwap", Operands::Given(2)),
];

/// The counters of one binding.
#[derive(Clone, Copy, Default)]
struct Buffer {
    /// Its variable and its type, once it has a counter.
    block: Option<(VariableId, StructId)>,
    /// Where a counter with no `offset` goes.
    next_offset: u32,
}

/// The buffers, by binding.
#[derive(Default)]
pub(super) struct Counters(Vec<Buffer>);

impl Checker<'_> {
    /// Declares counters, or with no name only sets the next offset of a binding.
    #[cold]
    pub(super) fn declare_counters(&mut self, declared: &Declared, syntax: &Variables) {
        self.allow_slots(declared, &[Slot::Binding, Slot::Offset], "an atomic counter");
        let binding = declared.qualifiers.get(Slot::Binding).unwrap_or(0) as usize;
        if binding >= BLOCK_NAMES.len() {
            let message = format!("the binding of an atomic counter must be below {}", BLOCK_NAMES.len());
            self.error(codes::LIMIT, declared.span, message);
        }
        let binding = binding.min(BLOCK_NAMES.len() - 1);
        self.counters.0.resize(BLOCK_NAMES.len(), Buffer::default());
        let mut offset = declared.qualifiers.get(Slot::Offset).unwrap_or(self.counters.0[binding].next_offset);
        let base = self.with_dimensions(Type::UINT, syntax.ty.dimensions);
        for declarator in &self.syntax.declarators[syntax.declarators] {
            let name = declarator.name;
            let ty = self.with_dimensions(base, declarator.dimensions);
            if declarator.initializer.is_some() {
                self.error(codes::DECLARATION, name.span, "an atomic counter cannot have an initializer");
            } else if self.holds(ty, Contents::UNSIZED) {
                self.error(codes::ARRAY_SIZE, name.span, "this array needs a size");
            }
            let (variable, block) = self.counter_block(binding, name.span);
            let mut qualifiers = Qualifiers::NONE;
            qualifiers.flags = Flags::COHERENT | Flags::VOLATILE;
            qualifiers.set(Slot::Offset, offset);
            let index = self.shader.types[block].members.len() as u32;
            let member = Member { name: self.text(name.symbol), ty, qualifiers, span: name.span };
            self.shader.types.add_member(block, member);
            self.within_limits(Type::Struct(block), name.span);
            self.declare(name, Meaning::Member(variable, index));
            offset = offset.saturating_add(self.shader.types.extent(ty, LAYOUT).size);
        }
        self.counters.0[binding].next_offset = offset;
    }

    fn counter_block(&mut self, binding: usize, span: Span) -> (VariableId, StructId) {
        if let Some(known) = self.counters.0[binding].block {
            return known;
        }
        let block = Some(Block { storage: Storage::Buffer, packing: LAYOUT.packing, alignment: 4 });
        let block = self.shader.types.add_struct(Struct { name: BLOCK_NAMES[binding], members: Vec::new(), block });
        let mut qualifiers = Qualifiers::NONE;
        // OpenGL numbers counters apart from buffers, so glslang looks for a free binding if it may.
        if !self.context.options.auto_map_bindings {
            qualifiers.set(Slot::Binding, binding as u32);
        }
        let variable = self.add_variable(Variable::new("", Type::Struct(block), Storage::Buffer, qualifiers, span));
        self.slots.bindings.bind(&mut self.shader, &mut self.context, variable);
        *self.counters.0[binding].block.insert((variable, block))
    }

    pub(super) fn finish_counters(&mut self) {
        for (_, block) in std::mem::take(&mut self.counters.0).into_iter().filter_map(|it| it.block) {
            self.check_offsets(block, LAYOUT);
        }
    }

    /// The call, if `name` is that of a function on counters.
    #[cold]
    pub(super) fn counter_call(&mut self, name: Name, arguments: &[ExprId], span: Span) -> Option<ExprId> {
        let text = self.text(name.symbol);
        if text == "memoryBarrierAtomicCounter" && arguments.is_empty() {
            return self.unchecked_call("memoryBarrierBuffer", &[], Type::Void, span);
        }
        let &(_, on_memory, operands) = FUNCTIONS.iter().find(|it| it.0 == text.strip_suffix("ARB").unwrap_or(text))?;
        let count = match operands {
            Operands::Given(count) => count,
            Operands::Negated => 1,
            Operands::One | Operands::MinusOne => 0,
        };
        if arguments.iter().any(|&it| self.ty(it).is_error()) {
            return Some(self.poison(span));
        } else if arguments.len() != 1 + count || !self.is_counter(arguments[0]) {
            let message = format!("`{text}` takes `(atomic_uint{})`", ", uint".repeat(count));
            return Some(self.fail(codes::OVERLOAD, span, message));
        }
        let mut passed = vec![arguments[0]];
        passed.extend(arguments[1..].iter().map(|&it| self.coerce(it, Type::UINT, "the argument")));
        match operands {
            _ if passed.iter().any(|&it| self.ty(it).is_error()) => return Some(self.poison(span)),
            Operands::Given(_) => {}
            Operands::Negated => passed[1] = self.node(ExprKind::Unary(UnaryOp::Negate, passed[1]), Type::UINT, span),
            Operands::One => passed.push(self.int_constant(1, Scalar::U32, span)),
            Operands::MinusOne => passed.push(self.int_constant(u32::MAX.into(), Scalar::U32, span)),
        }
        let old = self.unchecked_call(on_memory, &passed, Type::UINT, span)?;
        Some(match operands {
            Operands::MinusOne => self.node(ExprKind::Binary(BinaryOp::Add, old, passed[1]), Type::UINT, span),
            _ => old,
        })
    }

    fn is_counter(&self, expr: ExprId) -> bool {
        let root = self.shader.root(expr);
        let is_in_block = self.counters.0.iter().filter_map(|it| it.block).any(|(variable, _)| Some(variable) == root);
        is_in_block && self.ty(expr) == Type::UINT
    }

    /// Counters are older than buffers, so the version need not have the function.
    fn unchecked_call(&mut self, name: &str, arguments: &[ExprId], result: Type, span: Span) -> Option<ExprId> {
        let overload = builtins::function(name)?.0.first()?;
        let arguments = self.shader.arguments.extend_from_slice(arguments);
        let call = self.node(ExprKind::Builtin(overload, arguments), result, span);
        self.shader.exprs[call].assigns = true;
        Some(call)
    }
}
