//! What a variable pointer may point to, found by following pointers through selections, calls and memory.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirea_diagnostic::codes;
use spirea_spirv::Id;
use spirea_spirv::analysis::{Contains, Form, Type};
use spirea_spirv::grammar::{Capability, Op};

use super::logical::is_logical;
use super::{data_type, is_block_array};
use crate::origin::{base_position, has_element};
use crate::rules::prelude::*;

codes! {
    /// A variable pointer points to something that needs more than an address to reach.
    ///
    /// A pointer that is selected, stored or returned loses the layout of a matrix and the descriptor of a buffer. So
    /// it may not point to or into a matrix or to an array of blocks, and cannot give the length of a runtime array.
    VARIABLE_POINTER_TARGET = "variable-pointer-target";
    /// A choice between pointers could give one into either of two variables.
    ///
    /// `VariablePointersStorageBuffer` allows a choice only within one buffer. `VariablePointers` allows any.
    VARIABLE_POINTER_BUFFERS = "variable-pointer-buffers";
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// A pointer, or what a function returns.
    Value(Id),
    /// Every pointer that is stored anywhere in a variable.
    Contents(Id),
}

/// How a pointer gets from one node to the next.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Same,
    /// Through the indices of an access chain.
    Inside,
}

/// The variables that a pointer may lead into.
#[derive(Clone, Copy, Default, PartialEq)]
enum Roots {
    #[default]
    None,
    One(Id),
    Several,
}

/// What may be true of a pointer. Each field grows twice at most, so the flow settles in linear time.
#[derive(Clone, Copy, Default, PartialEq)]
struct Facts {
    is_variable: bool,
    is_block_array: bool,
    /// The index of an access chain that led it to or into a matrix.
    matrix_chain: Option<u32>,
    roots: Roots,
}

impl Facts {
    fn joined(self, other: Self, way: Way) -> Self {
        let roots = match (self.roots, other.roots) {
            (only, Roots::None) | (Roots::None, only) => only,
            (own, other) if own == other => own,

            _ => Roots::Several,
        };
        Self {
            is_variable: self.is_variable || other.is_variable,
            is_block_array: self.is_block_array || other.is_block_array && way != Way::Inside,
            matrix_chain: self.matrix_chain.or(other.matrix_chain),
            roots,
        }
    }
}

struct Flow<'v> {
    cx: &'v Context<'v>,
    facts: FxHashMap<Node, Facts>,
    edges: FxHashMap<Node, SmallVec<[(Node, Way); 2]>>,
    pending: Vec<Node>,
}

pub(super) fn check<'v>(cx: &'v Context<'v>, errors: &mut Errors<'v>) {
    if !cx.instructions().any(|inst| makes_variable_pointer(cx, inst)) {
        return;
    }
    let mut flow = Flow { cx, facts: FxHashMap::default(), edges: FxHashMap::default(), pending: Vec::new() };
    cx.instructions().for_each(|inst| flow.record(inst));
    flow.settle();
    // A fault flows on with its pointer, so only the first is worth reporting.
    errors.check(cx.instructions().try_for_each(|inst| flow.check(inst)));
}

fn makes_variable_pointer(cx: &Context<'_>, inst: spirea_spirv::Inst<'_>) -> bool {
    use Op::*;
    (matches!(inst.op(), Select | Phi | FunctionCall | Load | ConstantNull) || has_element(inst.op()))
        && is_logical(cx, cx.ty(inst.type_id()))
}

impl Flow<'_> {
    fn record(&mut self, inst: spirea_spirv::Inst<'_>) {
        let cx = self.cx;
        let contents = |pointer| Node::Contents(cx.origin(pointer).root);
        match inst.op() {
            Op::Store => self.connect_value(inst.id(1), contents(inst.id(0)), Way::Same),
            Op::ReturnValue => {
                let function = cx.functions.containing(inst.index()).map_or(Id::NONE, |function| function.id);
                self.connect_value(inst.id(0), Node::Value(function), Way::Same);
            }
            Op::FunctionCall => {
                let parameters = std::iter::successors(cx.def(inst.id(0)), |it| it.next()).skip(1);
                let parameters = parameters.filter(|it| it.op() == Op::FunctionParameter);
                for (argument, parameter) in inst.ids_from(1).zip(parameters) {
                    self.connect_value(argument, Node::Value(parameter.result()), Way::Same);
                }
            }
            _ => {}
        }
        if is_logical(cx, cx.ty(inst.type_id())) {
            self.record_pointer(inst);
        }
    }

    fn record_pointer(&mut self, inst: spirea_spirv::Inst<'_>) {
        let cx = self.cx;
        let id = inst.result();
        let node = Node::Value(id);
        let mut facts = Facts {
            is_variable: makes_variable_pointer(cx, inst),
            is_block_array: is_block_array(cx, data_type(cx, id)),
            ..Facts::default()
        };
        match inst.op() {
            Op::Variable | Op::UntypedVariableKHR => facts.roots = Roots::One(id),
            Op::Select | Op::Phi => inst.ids_from(0).for_each(|choice| self.connect_value(choice, node, Way::Same)),
            Op::FunctionCall => self.connect_value(inst.id(0), node, Way::Same),
            Op::Load => self.connect(Node::Contents(cx.origin(inst.id(0)).root), node, Way::Same),
            op => {
                if let Some(base) = base_position(op) {
                    let indices = inst.words_from(base + 1 + usize::from(has_element(op)));
                    self.connect_value(inst.id(base), node, if indices.is_empty() { Way::Same } else { Way::Inside });
                    let start = if base == 0 { cx.type_of(inst.id(0)).pointee() } else { cx.ty(inst.id(0)) };
                    facts.matrix_chain = meets_matrix(cx, start, indices).then_some(inst.index());
                }
            }
        }
        self.facts.insert(node, facts);
        self.pending.push(node);
    }

    fn connect_value(&mut self, from: Id, to: Node, way: Way) {
        if self.cx.type_of(from).form() == Form::Pointer {
            self.connect(Node::Value(from), to, way);
        }
    }

    fn connect(&mut self, from: Node, to: Node, way: Way) {
        self.edges.entry(from).or_default().push((to, way));
    }

    fn settle(&mut self) {
        while let Some(from) = self.pending.pop() {
            let incoming = self.facts[&from];
            for &(to, way) in self.edges.get(&from).into_iter().flatten() {
                let facts = self.facts.entry(to).or_default();
                let joined = facts.joined(incoming, way);
                if std::mem::replace(facts, joined) != joined {
                    self.pending.push(to);
                }
            }
        }
    }

    fn variable_pointer(&self, id: Id) -> Option<Facts> {
        self.facts.get(&Node::Value(id)).copied().filter(|facts| facts.is_variable)
    }

    fn check(&self, inst: spirea_spirv::Inst<'_>) -> Result {
        let cx = self.cx;
        match inst.op() {
            Op::Function => return Ok(()),
            Op::ArrayLength | Op::UntypedArrayLengthKHR => {
                let position = usize::from(inst.op() != Op::ArrayLength);
                ensure!(
                    self.variable_pointer(inst.id(position)).is_none(),
                    inst.place_of(position),
                    VARIABLE_POINTER_TARGET,
                    "{} is a variable pointer, so the length of its array is not known",
                    inst.id(position)
                );
            }
            Op::Load | Op::Store
                if cx.type_of(inst.id(0)).is_untyped_pointer() && self.variable_pointer(inst.id(0)).is_some() =>
            {
                no_matrix(
                    inst,
                    inst.id(0),
                    cx.type_of(if inst.op() == Op::Load { inst.result() } else { inst.id(1) }),
                )?;
            }
            _ => {}
        }
        let id = inst.result();
        let Some(facts) = self.variable_pointer(id) else { return Ok(()) };
        ensure!(
            !facts.is_block_array,
            inst,
            VARIABLE_POINTER_TARGET,
            "{id} is a variable pointer, so it cannot point to an array of blocks"
        );
        no_matrix(inst, id, cx.type_of(id).pointee())?;
        if let Some(chain) = facts.matrix_chain {
            let chain = cx.inst(chain);
            let message =
                format_args!("{} points to or into a matrix, so it cannot become a variable pointer", chain.result());
            let error = error(chain, VARIABLE_POINTER_TARGET, message);
            return Err(if chain.result() == id { error } else { error.related(inst, "it becomes one here") });
        }
        let is_choice = matches!(inst.op(), Op::Select | Op::Phi);
        ensure!(!is_choice || facts.roots != Roots::Several || cx.has(Capability::VariablePointers), inst,
            VARIABLE_POINTER_BUFFERS, "`{}` chooses between pointers into different buffers", inst.name();
            .help("add `OpCapability VariablePointers`"));
        Ok(())
    }
}

fn no_matrix(inst: spirea_spirv::Inst<'_>, pointer: Id, target: Type<'_>) -> Result {
    ensure!(
        !target.contains(Contains::MATRIX),
        inst,
        VARIABLE_POINTER_TARGET,
        "{pointer} is a variable pointer, so it cannot point to {target}, which is or holds a matrix"
    );
    Ok(())
}

fn meets_matrix(cx: &Context<'_>, start: Type<'_>, indices: &[u32]) -> bool {
    let parts = indices.iter().scan(start, |ty, &index| {
        let member = cx.constant_u64(Id(index)).unwrap_or(0) as u32;
        *ty = if ty.form() == Form::Struct { ty.member(member) } else { ty.element() };
        Some(*ty)
    });
    parts.chain([start]).any(|ty| ty.form() == Form::Matrix)
}
