//! The typed tree: what the checker proves and the emitter reads. Names are resolved, every conversion is explicit,
//! and constant expressions are folded.

mod number;

use std::ops::Index;

use smallvec::SmallVec;
use spirea_arena::{Arena, Key, List, Pool};
use spirea_spirv::grammar::{BuiltIn, ExecutionMode, FunctionControl, ImageFormat, LoopControl, SelectionControl};

use crate::builtins::Overload;
use crate::ids::{ExprId, FunctionId, VariableId};
use crate::loose::LooseUniforms;
use crate::operator::{BinaryOp, Jump, UnaryOp};
use crate::options::Stage;
use crate::qualifiers::{Flags, Precision, Qualifiers, Slot, SpirvDecoration, SpirvNeeds, Storage};
use crate::source::Span;
use crate::types::{Contents, Scalar, Type, Types};

pub(crate) use number::Number;

#[derive(Debug, Default)]
pub(crate) struct Shader<'a> {
    pub types: Types<'a>,
    pub exprs: Arena<ExprId, Expr>,
    pub arguments: Pool<ExprId>,
    pub numbers: Pool<Number>,
    pub strings: Pool<String>,
    pub stmts: Pool<Stmt>,
    pub arms: Pool<Arm>,
    pub cases: Pool<Case>,
    pub spirv_decorations: Pool<SpirvDecoration>,
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
    /// Only debug symbols need these, as each use has the value.
    pub constants: Vec<NamedConstant<'a>>,
    pub entry_point: Option<FunctionId>,
    /// The assignments that give globals their values before `main` starts.
    pub prologue: Vec<Stmt>,
    pub modes: Vec<(ExecutionMode, SmallVec<[u32; 3]>)>,
    /// Modes whose operands are constant expressions.
    pub id_modes: Vec<(ExecutionMode, Vec<ExprId>)>,
    /// The workgroup size, where a specialization constant gives some of it.
    pub specialized_workgroup_size: Option<ExprId>,
    pub loose_uniforms: LooseUniforms,
    pub needs: SpirvNeeds<'a>,
    /// Whether the module uses Vulkan's memory model and not GLSL's.
    pub has_vulkan_memory_model: bool,
    /// Whether buffers get the `StorageBuffer` class even before SPIR-V 1.3.
    pub prefers_storage_buffer_class: bool,
    /// Whether an index of type `uint` is widened, so that it cannot be taken for a negative one.
    pub promotes_unsigned_indices: bool,
    pub block_layouts: BlockLayouts,
    pub has_intrinsics: bool,
}

/// The layouts that a source asked for, of those that not every device allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BlockLayouts {
    /// An offset that is given, which may put a vector off its own alignment.
    pub relaxed: bool,
    /// `std430` on a uniform block.
    pub standard_uniform: bool,
    pub scalar: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable<'a> {
    /// Empty for a block that has no instance name.
    pub name: &'a str,
    pub ty: Type,
    pub storage: Storage,
    pub qualifiers: Qualifiers,
    /// A constant expression. Other initializers are statements.
    pub initializer: Option<ExprId>,
    /// Whether it is written or indexed at run time, so that a parameter needs a copy.
    pub is_written: bool,
    /// Once the shader has been checked, the uses in functions that are never called do not count.
    pub first_use: Option<ExprId>,
    /// Whether the module has it only if it is used, since no host can ask for it.
    pub is_optional: bool,
    /// Whether it is a texture whose first use is to be compared with.
    pub is_depth: bool,
    pub span: Span,
}

impl<'a> Variable<'a> {
    pub(crate) fn new(name: &'a str, ty: Type, storage: Storage, qualifiers: Qualifiers, span: Span) -> Self {
        Self {
            name,
            ty,
            storage,
            qualifiers,
            initializer: None,
            is_written: false,
            first_use: None,
            is_optional: false,
            is_depth: false,
            span,
        }
    }

    pub(crate) fn is_in_heap(&self) -> bool {
        self.qualifiers.flags.contains(Flags::DESCRIPTOR_HEAP)
    }
}

#[derive(Debug)]
pub(crate) struct Function<'a> {
    pub name: &'a str,
    pub result: Type,
    pub precision: Precision,
    pub has_non_uniform_result: bool,
    pub parameters: SmallVec<[VariableId; 4]>,
    pub body: Option<List<Stmt>>,
    /// What a call means, if `spirv_instruction` declared the function.
    pub instruction: Option<SpirvInstruction<'a>>,
    pub control: FunctionControl,
    pub span: Span,
    /// The name in its definition, and the brace that ends that.
    pub bounds: [Span; 2],
}

/// A `const` whose value is known, and is not specialized.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NamedConstant<'a> {
    pub name: &'a str,
    pub value: ExprId,
    pub is_global: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct SpirvInstruction<'a> {
    pub set: Option<&'a str>,
    pub opcode: u32,
    pub needs: SpirvNeeds<'a>,
}

/// When an expression's value is known, from the latest to the earliest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Constness {
    Runtime,
    /// When the pipeline is made.
    Specialized,
    Constant,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    pub constness: Constness,
    /// The scalars of a constant, or of a specialized expression when nothing is specialized. Otherwise empty.
    pub value: List<Number>,
    pub precision: Precision,
    pub is_non_uniform: bool,
    /// Whether it feeds a `precise` variable.
    pub is_precise: bool,
    /// Whether evaluating it can change a local variable.
    pub assigns: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExprKind {
    /// What has already been reported.
    Error,
    /// Its scalars are in [`Expr::value`].
    Constant,
    /// The value of `= {}`.
    Null,
    String(Key<String>),
    Variable(VariableId),
    /// A function that a built-in function calls.
    Function(FunctionId),
    Member(ExprId, u32),
    Index(ExprId, ExprId),
    Swizzle(ExprId, Swizzle),
    /// The block that a buffer reference or a descriptor points to.
    Dereference(ExprId),
    Unary(UnaryOp, ExprId),
    /// Both operands have the same component type, except in a shift; one may be a scalar.
    Binary(BinaryOp, ExprId, ExprId),
    Assign(ExprId, ExprId),
    /// `target op= value`, or `++` or `--`.
    Update {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
        gives_old_value: bool,
    },
    Select(ExprId, ExprId, ExprId),
    /// To the same shape with other components, or to or from a handle or a reference.
    Convert(ExprId),
    /// The arguments already have the result's component, element or member types.
    Construct(List<ExprId>),
    /// `nonuniformEXT(x)`.
    NonUniform(ExprId),
    /// The length of a runtime array, a cooperative matrix or a specialized array or vector.
    Length(ExprId),
    /// Arguments that are only read have their parameter's type; the others keep their own.
    Call(FunctionId, List<ExprId>),
    Builtin(&'static Overload, List<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Swizzle {
    pub components: [u8; 4],
    pub len: u8,
}

impl Swizzle {
    pub(crate) fn as_slice(&self) -> &[u8] {
        &self.components[..self.len.into()]
    }

    pub(crate) fn repeats_a_component(&self) -> bool {
        let components = self.as_slice();
        (1..components.len()).any(|at| components[..at].contains(&components[at]))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Stmt {
    Expr(ExprId),
    If { arms: List<Arm>, otherwise: List<Stmt> },
    Loop(Loop),
    Switch { selector: ExprId, cases: List<Case>, control: SelectionControl },
    Return(Option<ExprId>, Span),
    Jump(Jump, Span),
    Note(Note),
}

/// What a debugger must know, and makes no code. Only a tree for debug symbols has notes, and no list has only notes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Note {
    /// A scope starts, and lasts until a `Close` in the same list.
    Open(Span),
    Close,
    /// A local variable is declared.
    Variable(VariableId),
    /// The local constant that has this index in [`Shader::constants`] is declared.
    Constant(u32),
}

/// One `if` of an `if ... else if ...` chain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arm {
    pub condition: ExprId,
    pub body: List<Stmt>,
    pub control: SelectionControl,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: List<Stmt>,
    pub tests_first: bool,
    pub control: LoopControl,
    /// The operands that go with `control`, in order.
    pub control_operands: List<Number>,
}

/// One label of a `switch`, and the statements up to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    /// `None` is `default`.
    pub label: Option<Number>,
    pub body: List<Stmt>,
}

impl Shader<'_> {
    /// An empty shader that seldom has to grow to hold a source with this many expressions.
    pub(crate) fn with_room_for(expressions: usize) -> Self {
        Self {
            exprs: Arena::with_capacity(8 + expressions * 3 / 2),
            arguments: Pool::with_capacity(4 + expressions / 3),
            numbers: Pool::with_capacity(16 + expressions / 2),
            stmts: Pool::with_capacity(4 + expressions / 5),
            variables: Vec::with_capacity(16 + expressions / 16),
            functions: Vec::with_capacity(4),
            ..Self::default()
        }
    }

    pub(crate) fn parameter_types(&self, function: &Function) -> impl Iterator<Item = Type> {
        function.parameters.iter().map(|&parameter| self[parameter].ty)
    }

    /// Whether a layout qualifier has given this mode.
    pub(crate) fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.modes.iter().any(|(known, _)| *known == mode)
    }

    pub(crate) fn has_any_mode(&self, modes: &[ExecutionMode]) -> bool {
        modes.iter().any(|&mode| self.has_mode(mode))
    }

    pub(crate) fn add_mode(&mut self, mode: ExecutionMode, operands: &[u32]) {
        if !self.modes.iter().any(|(known, same)| *known == mode && same[..] == *operands) {
            self.modes.push((mode, operands.into()));
        }
    }

    /// The operand of a mode that has one.
    pub(crate) fn mode_operand(&self, mode: ExecutionMode) -> Option<u32> {
        self.modes.iter().find(|(known, _)| *known == mode).and_then(|(_, operands)| operands.first().copied())
    }

    /// Whether a variable has one element for each vertex or primitive.
    pub(crate) fn is_arrayed(&self, stage: Stage, variable: &Variable) -> bool {
        let is_plain_stage = matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute);
        let may_be = !is_plain_stage || variable.qualifiers.flags.contains(Flags::PER_VERTEX);
        may_be && self.has_element_for_each(stage, variable)
    }

    #[inline(never)]
    fn has_element_for_each(&self, stage: Stage, variable: &Variable) -> bool {
        let qualifiers = &variable.qualifiers;
        let is_patch = || {
            let block = self.types.block(variable.ty);
            qualifiers.flags.contains(Flags::PATCH)
                || block.is_some_and(|(id, _)| {
                    self.types[id].members.iter().all(|it| it.qualifiers.flags.contains(Flags::PATCH))
                })
        };
        match (stage, variable.storage) {
            (Stage::Mesh, Storage::Output) => qualifiers.built_in != Some(BuiltIn::PrimitiveCountNV),
            _ if qualifiers.built_in.is_some() => false,
            (Stage::Geometry, Storage::Input) => {
                variable.ty.is_array() || !qualifiers.flags.contains(Flags::PASSTHROUGH)
            }
            (Stage::TessellationControl, Storage::Input | Storage::Output)
            | (Stage::TessellationEvaluation, Storage::Input) => !is_patch(),
            (Stage::Fragment, Storage::Input) => qualifiers.flags.contains(Flags::PER_VERTEX),
            _ => false,
        }
    }

    pub(crate) fn holds(&self, ty: Type, contents: Contents) -> bool {
        self.types.contents(ty).intersects(contents)
    }

    pub(crate) fn has_derivatives(&self, stage: Stage) -> bool {
        stage == Stage::Fragment
            || self.has_any_mode(&[ExecutionMode::DerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupLinearKHR])
    }

    /// The payload, the callable data or the attributes that the argument `location` names.
    pub(crate) fn shared_variable(&self, storage: Storage, location: ExprId) -> Option<VariableId> {
        let location = u32::try_from(self.constant_int(location)?).ok()?;
        let kinds = match storage {
            Storage::RayPayload => [storage, Storage::IncomingRayPayload],
            Storage::CallableData => [storage, Storage::IncomingCallableData],
            _ => [storage; 2],
        };
        let is_there =
            |it: &Variable| kinds.contains(&it.storage) && it.qualifiers.get(Slot::Location) == Some(location);
        self.variables.iter().position(is_there).map(VariableId::new)
    }

    /// The component type of a numeric expression.
    pub(crate) fn scalar_of(&self, expr: ExprId) -> Scalar {
        self[expr].ty.scalar().unwrap_or(Scalar::F32)
    }

    /// The scalars of a constant expression; `None` if it is specialized or not constant.
    pub(crate) fn constant(&self, expr: ExprId) -> Option<&[Number]> {
        let expr = &self[expr];
        matches!(expr.kind, ExprKind::Constant).then(|| &self.numbers[expr.value])
    }

    /// The value of a constant integer scalar.
    pub(crate) fn constant_int(&self, expr: ExprId) -> Option<i64> {
        let is_integer = matches!(self[expr].ty, Type::Scalar(scalar) if scalar.is_integer());
        self.constant(expr).filter(|_| is_integer).map(|value| value[0].int())
    }

    /// The expression that `expr` is a part of by members, indices and swizzles.
    pub(crate) fn whole(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Member(base, _)
        | ExprKind::Index(base, _)
        | ExprKind::Swizzle(base, _)
        | ExprKind::NonUniform(base) = self[expr].kind
        {
            expr = base;
        }
        expr
    }

    /// The variable that `expr` is, or is a part of.
    pub(crate) fn root(&self, expr: ExprId) -> Option<VariableId> {
        match self[self.whole(expr)].kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// Where `expr` lives, if it is in memory.
    pub(crate) fn storage(&self, expr: ExprId) -> Option<Storage> {
        match self[self.whole(expr)].kind {
            ExprKind::Variable(variable) => Some(self[variable].storage),
            ExprKind::Dereference(handle) if let Type::Descriptor(id) = self[handle].ty => {
                Some(self.types[id].block?.storage)
            }
            ExprKind::Dereference(_) => Some(Storage::Physical),
            _ => None,
        }
    }

    /// The format that the declaration of an image gives it.
    pub(crate) fn format(&self, mut image: ExprId) -> ImageFormat {
        loop {
            image = match self[image].kind {
                ExprKind::Variable(variable) => return self[variable].qualifiers.format,
                ExprKind::Member(base, index) if let Type::Struct(id) = self[base].ty => {
                    return self.types[id].members[index as usize].qualifiers.format;
                }
                ExprKind::Index(base, _) | ExprKind::NonUniform(base) => base,
                _ => return ImageFormat::Unknown,
            };
        }
    }

    /// The flags of the variable and of each member on the way to `expr`.
    pub(crate) fn flags(&self, mut expr: ExprId) -> Flags {
        let mut flags = Flags::empty();
        loop {
            expr = match self[expr].kind {
                ExprKind::Variable(variable) => return flags | self[variable].qualifiers.flags,
                ExprKind::Member(base, index) => {
                    if let Type::Struct(id) = self[base].ty {
                        flags |= self.types[id].members[index as usize].qualifiers.flags;
                    }
                    base
                }
                ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) | ExprKind::NonUniform(base) => base,
                ExprKind::Dereference(handle) if let Type::Descriptor(_) = self[handle].ty => {
                    return flags | self.flags(handle) & Flags::MEMORY;
                }
                _ => return flags,
            };
        }
    }

    /// The memory qualifiers of the variables and members that a reference is computed from.
    #[cold]
    pub(crate) fn reference_flags(&self, reference: ExprId) -> Flags {
        let mut flags = Flags::empty();
        let mut pending = SmallVec::<[ExprId; 4]>::from_slice(&[reference]);
        while let Some(expr) = pending.pop() {
            flags |= self.flags(expr);
            match self[self.whole(expr)].kind {
                ExprKind::Assign(source, _)
                | ExprKind::Update { target: source, .. }
                | ExprKind::Binary(BinaryOp::Comma, _, source) => pending.push(source),
                ExprKind::Binary(_, left, right) => pending.push(if self[left].ty.is_scalar() { right } else { left }),
                ExprKind::Select(_, accept, reject) => pending.extend([accept, reject]),
                _ => {}
            }
        }
        flags & Flags::MEMORY
    }

    #[inline(always)]
    pub(crate) fn for_each_operand(&self, kind: ExprKind, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match kind {
            Error | Constant | Null | String(_) | Variable(_) | Function(_) => {}
            Member(a, _) | Swizzle(a, _) | Dereference(a) | Unary(_, a) | Convert(a) | NonUniform(a) | Length(a) => {
                visit(a);
            }
            Index(a, b) | Binary(_, a, b) | Assign(a, b) | Update { target: a, value: b, .. } => {
                visit(a);
                visit(b);
            }
            Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Construct(list) | Call(_, list) | Builtin(_, list) => self.arguments[list].iter().copied().for_each(visit),
        }
    }
}

impl Index<ExprId> for Shader<'_> {
    type Output = Expr;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id]
    }
}

impl<'a> Index<VariableId> for Shader<'a> {
    type Output = Variable<'a>;

    #[inline]
    fn index(&self, id: VariableId) -> &Variable<'a> {
        &self.variables[id.index()]
    }
}

impl<'a> std::ops::IndexMut<VariableId> for Shader<'a> {
    fn index_mut(&mut self, id: VariableId) -> &mut Variable<'a> {
        &mut self.variables[id.index()]
    }
}

impl<'a> Index<FunctionId> for Shader<'a> {
    type Output = Function<'a>;

    fn index(&self, id: FunctionId) -> &Function<'a> {
        &self.functions[id.index()]
    }
}
