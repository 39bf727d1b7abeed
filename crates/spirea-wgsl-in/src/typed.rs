//! What the checker finds, in tables beside the syntax.

use rustc_hash::FxHashSet;
use spirea_arena::{Arena, List};
use spirea_wgsl_spec::{BuiltInValue, Stages, UniformAcross};

use crate::builtins::{BuiltinId, Collective};
use crate::constant::{Const, Constants, Value};
use crate::operator::{Binary, Logical, Unary};
use crate::source::Span;
use crate::syntax::{Expr, FunctionId, NodeId, Syntax, VariableId, VariableKind};
use crate::types::{LengthId, Memory, Type, Types};

pub(crate) struct Module<'a> {
    pub syntax: Syntax<'a>,
    pub types: Types<'a>,
    pub constants: Constants,
    pub nodes: Arena<NodeId, Typed>,
    pub variables: Arena<VariableId, Variable>,
    pub functions: Arena<FunctionId, Function>,
    /// Each after those that it calls.
    pub function_order: Vec<FunctionId>,
    pub entry_points: Vec<EntryPoint<'a>>,
    pub lengths: Arena<LengthId, Expr>,
    /// Whether buffers are read in halves of words, as some are viewed as `f16` or are not whole words.
    pub has_half_words: bool,
    /// The barriers that the source has, which order the accesses to what they cover.
    pub barriers: spirea_spirv::grammar::MemorySemantics,
}

impl Module<'_> {
    /// The `SpecId` of each override. Those that have no `@id` take the lowest ids that are free, in the order of the source.
    pub(crate) fn spec_ids(&self) -> Arena<VariableId, u32> {
        let overrides: Vec<_> =
            self.syntax.variables.iter().filter(|it| it.1.kind == VariableKind::Override).map(|it| it.0).collect();
        if overrides.is_empty() {
            return Arena::default();
        }
        let taken: FxHashSet<_> = overrides.iter().filter_map(|&it| self.variables[it].id).map(u32::from).collect();
        let mut free = (0..).filter(|it| !taken.contains(it));
        let mut ids = self.variables.side_table();
        for id in overrides {
            ids[id] = self.variables[id].id.map(u32::from).or_else(|| free.next()).unwrap_or_default();
        }
        ids
    }

    /// The value of a node that is a constant scalar, vector or matrix.
    #[inline]
    pub(crate) fn numbers(&self, id: NodeId) -> Option<Value<'_>> {
        self.nodes[id].numbers(&self.constants)
    }
}

/// When a value is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    #[default]
    Const,
    Override,
    Runtime,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Typed {
    pub op: Op,
    /// For a reference, the type that it refers to.
    pub ty: Type,
    pub phase: Phase,
    /// What a reference refers to.
    pub memory: Option<Memory>,
    /// Whether a reference is loaded as soon as it is formed, as its user needs the value.
    pub is_loaded: bool,
    pub selection: Selection,
    /// The variable or the parameter that a reference or a pointer goes back to.
    pub root: VariableId,
}

impl Typed {
    pub(crate) fn new(op: Op, ty: impl Into<Type>, phase: Phase) -> Self {
        Self { op, ty: ty.into(), phase, ..Self::default() }
    }

    pub(crate) fn constant(value: Const, ty: impl Into<Type>) -> Self {
        Self::new(Op::Const(value), ty, Phase::Const)
    }

    #[inline]
    pub(crate) fn numbers<'c>(&self, constants: &'c Constants) -> Option<Value<'c>> {
        match (self.op, self.ty) {
            (Op::Const(value), Type::Numeric(ty)) => Some(constants.value(value, ty)),
            _ => None,
        }
    }
}

/// How much of a vector a reference has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Selection {
    /// All of it, or it is no vector.
    #[default]
    Whole,
    Component,
    /// Several components, or one of those.
    Swizzle,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Op {
    /// It has been reported.
    #[default]
    Error,
    /// The node names its type.
    Type,
    /// A name that is neither a value nor a type, or a node that another has taken over.
    Nothing,
    Const(Const),
    Variable(VariableId),
    /// The same value or the same memory, perhaps as another kind of expression.
    Same(NodeId),
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    /// What follows, up to the matching [`Self::Logical`], is evaluated only if this operand does not decide that.
    Branch(Logical, NodeId),
    /// The nodes from here up to this one are never evaluated.
    Skip(NodeId),
    Logical {
        branch: NodeId,
        right: NodeId,
    },
    /// A member, an element, a column or a component, by a constant index that is known to be in bounds.
    Part(NodeId, u32),
    Index(NodeId, NodeId),
    Swizzle(NodeId, Swizzle),
    Convert(NodeId),
    /// Of a vector, from a scalar.
    Splat(NodeId),
    Construct(List<NodeId>),
    Call(FunctionId, List<NodeId>),
    /// With the severity of a call in control flow that is not uniform.
    Builtin(BuiltinId, Severity, List<NodeId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Swizzle {
    components: [u8; 4],
    len: u8,
}

impl Swizzle {
    /// From at most four.
    pub(crate) fn new(components: impl Iterator<Item = u8>) -> Self {
        let mut swizzle = Self { components: [0; 4], len: 0 };
        for component in components {
            swizzle.components[usize::from(swizzle.len)] = component;
            swizzle.len += 1;
        }
        swizzle
    }

    pub(crate) fn components(&self) -> &[u8] {
        &self.components[..self.len.into()]
    }

    pub(crate) fn has_repeats(self) -> bool {
        self.components().iter().fold(0_u8, |set, component| set | 1 << component).count_ones() < self.len.into()
    }
}

spirea_wgsl_spec::named! {
    Severity:
    Error = "error", Warning = "warning", Info = "info", Off = "off",
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Accesses: u8 {
        const READ = 1;
        const WRITE = 2;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Variable {
    /// What a mention of it is.
    pub value: Typed,
    pub is_global: bool,
    /// Its group and its binding.
    pub slot: Option<(u32, u32)>,
    /// An override's `@id`.
    pub id: Option<u16>,
    /// What its function does through a parameter that is a pointer.
    pub accesses: Accesses,
    /// How many places may change it after its declaration, up to 255.
    pub changes: u8,
    /// Whether a value is indexed by something that is not constant, which SPIR-V can do only in memory.
    pub is_indexed: bool,
    /// How large a buffer must be for the views that are made through this.
    pub viewed_bytes: u32,
    /// For a parameter of an entry point.
    pub uniform_across: Option<UniformAcross>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub result: Type,
    pub stage: Option<Stage>,
    pub must_use: bool,
    /// By [`Collective`], whether it calls such a function, itself or through others.
    pub collectives: [bool; Collective::ALL.len()],
    pub callees: Vec<FunctionId>,
}

spirea_wgsl_spec::named! {
    Stage:
    Vertex = "vertex", Fragment = "fragment", Compute = "compute",
}

impl Stage {
    pub(crate) fn flag(self) -> Stages {
        [Stages::VERTEX, Stages::FRAGMENT, Stages::COMPUTE][self as usize]
    }
}

pub(crate) struct EntryPoint<'a> {
    pub function: FunctionId,
    pub stage: Stage,
    pub workgroup_size: List<Expr>,
    pub subgroup_size: Option<Expr>,
    /// In the order of the parameters, and of the members of those that are structs.
    pub inputs: Vec<Varying<'a>>,
    pub outputs: Vec<Varying<'a>>,
    /// The variables and overrides that it statically accesses, each after those that it uses.
    pub globals: Vec<VariableId>,
}

pub(crate) struct Varying<'a> {
    pub name: &'a str,
    pub ty: Type,
    pub io: Io,
}

/// The attributes of something that is, or may become, an input or an output.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Io {
    /// The attribute that places it, or else its name.
    pub span: Span,
    /// In a [`Varying`], the row for its stage and direction.
    pub built_in: Option<&'static BuiltInValue>,
    pub depth_mode: Option<DepthMode>,
    pub location: Option<u32>,
    pub blend_source: Option<u32>,
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
    pub is_invariant: bool,
}

spirea_wgsl_spec::named! {
    DepthMode:
    Less = "less", Greater = "greater",
}

spirea_wgsl_spec::named! {
    Interpolation:
    Perspective = "perspective", Linear = "linear", Flat = "flat",
}

spirea_wgsl_spec::named! {
    Sampling:
    Center = "center", Centroid = "centroid", Sample = "sample", First = "first", Either = "either",
}

bitflags::bitflags! {
    /// The ways in which control can leave a statement.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Behavior: u8 {
        const NEXT = 1;
        const RETURN = 2;
        const BREAK = 4;
        const CONTINUE = 8;
    }
}

impl Behavior {
    /// Of this statement, followed by another.
    pub(crate) fn then(self, next: Self) -> Self {
        if self.contains(Self::NEXT) { (self - Self::NEXT) | next } else { self }
    }

    /// Of a construct that a `break` leaves, from that of its contents.
    pub(crate) fn past_breaks(self) -> Self {
        if self.contains(Self::BREAK) { (self - Self::BREAK) | Self::NEXT } else { self }
    }

    /// Whether a loop with this body reaches its `continuing` block.
    pub(crate) fn repeats(self) -> bool {
        self.intersects(Self::NEXT | Self::CONTINUE)
    }

    pub(crate) fn of_loop(body: Self, continuing: Self) -> Self {
        let all = if body.repeats() { body | continuing } else { body };
        (all - Self::NEXT - Self::CONTINUE).past_breaks()
    }
}
