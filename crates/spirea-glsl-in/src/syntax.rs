//! The syntax tree: what the parser saw, with no name resolved.

use spirea_arena::{Key, List, Pool};

use crate::operator::{BinaryOp, Jump, UnaryOp};
use crate::preprocess::{NumberId, StringId, Symbol};
use crate::qualifiers::{Flags, Precision, Storage};
use crate::source::{Report, Span};
use crate::types::{Scalar, Tensor, Type};

pub(crate) type ExprId = Key<Expr>;

#[derive(Debug, Default)]
pub(crate) struct Syntax {
    /// Declarations and syntax errors, in order.
    pub items: Vec<Stmt>,
    pub exprs: Pool<Expr>,
    pub arguments: Pool<ExprId>,
    pub stmts: Pool<Stmt>,
    pub arms: Pool<Arm>,
    pub declarations: Pool<Declaration>,
    pub declarators: Pool<Declarator>,
    pub members: Pool<Variables>,
    pub parameters: Pool<Parameter>,
    pub qualifiers: Pool<Qualifier>,
    pub dimensions: Pool<Dimension>,
    pub types: Pool<TypeName>,
    pub attributes: Pool<Attribute>,
    pub spirv_arguments: Pool<SpirvArgument>,
    pub errors: Pool<Report>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExprKind {
    Name(Symbol),
    Number(NumberId),
    Bool(bool),
    String(StringId),
    Unary(UnaryOp, ExprId),
    /// `++` or `--`.
    Step {
        op: BinaryOp,
        operand: ExprId,
        is_postfix: bool,
    },
    Binary(BinaryOp, ExprId, ExprId),
    Assign(Option<BinaryOp>, ExprId, ExprId),
    Select(ExprId, ExprId, ExprId),
    Index(ExprId, ExprId),
    Field(ExprId, Name),
    /// `.length()` or `.length64()`, with the type that it gives.
    Length(ExprId, Scalar),
    /// A function, or a struct's constructor.
    Call(Name, List<ExprId>),
    Construct(Key<TypeName>, List<ExprId>),
    NonUniform(ExprId),
    /// `{ a, b }`, as an initializer.
    List(List<ExprId>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TypeName {
    pub base: Base,
    pub dimensions: List<Dimension>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Base {
    Keyword(Type),
    Named(Symbol),
    Struct(Option<Name>, List<Variables>),
    /// A buffer with no name, which a member of a heap defines for itself.
    Block(List<Variables>),
    /// The first parameter is a type, if there is one.
    Generic(Generic, Option<Key<TypeName>>, List<ExprId>),
    Tensor(Tensor, List<ExprId>),
    Spirv(List<SpirvArgument>),
    AtomicCounter,
}

/// A type that takes parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Generic {
    Vector,
    CooperativeMatrix,
    /// `fcoopmatNV` and its like, with the type of 32 bits in the family of their components.
    MatrixOf(Scalar),
    CooperativeVector,
    StorageTensor,
}

/// `[size]` or `[]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dimension {
    pub size: Option<ExprId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Qualifier {
    pub kind: QualifierKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum QualifierKind {
    /// `in` and `out` are `Input` and `Output`, even on a parameter.
    Storage(Storage),
    Attribute,
    Varying,
    Subroutine,
    Flag(Flags),
    Precision(Precision),
    /// One item of a `layout(...)`.
    Layout(Symbol, Option<ExprId>),
    Spirv(SpirvQualifier, List<SpirvArgument>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpirvQualifier {
    Decorate,
    DecorateId,
    StorageClass,
    Instruction,
    Mode,
    ModeId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum SpirvArgument {
    /// `name = value` or `name = [values]`.
    Named(Name, List<ExprId>),
    Value(ExprId),
    Type(Key<TypeName>),
}

/// One item of a `[[...]]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute {
    pub name: Name,
    pub argument: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Declarator {
    pub name: Name,
    pub dimensions: List<Dimension>,
    pub initializer: Option<ExprId>,
}

/// Variables or members of one type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variables {
    pub qualifiers: List<Qualifier>,
    pub ty: TypeName,
    pub declarators: List<Declarator>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub qualifiers: List<Qualifier>,
    pub ty: TypeName,
    pub name: Option<Name>,
    pub dimensions: List<Dimension>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Function {
    pub attributes: [List<Attribute>; 2],
    pub qualifiers: List<Qualifier>,
    pub result: TypeName,
    pub name: Name,
    pub parameters: List<Parameter>,
    pub body: Option<List<Stmt>>,
    /// Its last token.
    pub end: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub qualifiers: List<Qualifier>,
    pub name: Name,
    pub members: List<Variables>,
    pub instance: Option<Declarator>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Declaration {
    Variables(Variables),
    Function(Function),
    Block(Block),
    /// Qualifiers for names that exist, or with no names for the whole shader.
    Qualifiers(List<Qualifier>, List<Declarator>),
    Precision(Precision, TypeName),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Stmt {
    Error(Key<Report>),
    Empty,
    Declaration(Key<Declaration>),
    Expr(ExprId),
    /// With its opening brace.
    Block(List<Stmt>, Span),
    If {
        arms: List<Arm>,
        otherwise: Option<Key<Stmt>>,
        attributes: List<Attribute>,
    },
    Loop(Loop),
    Switch {
        selector: ExprId,
        body: List<Stmt>,
        attributes: List<Attribute>,
    },
    /// `None` is `default`.
    Case(Option<ExprId>, Span),
    Return(Option<ExprId>, Span),
    Jump(Jump, Span),
}

/// One `if` of an `if ... else if ...` chain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arm {
    pub condition: ExprId,
    pub body: Stmt,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    pub start: Option<Key<Stmt>>,
    /// An expression, or the declaration of one variable.
    pub condition: Option<Key<Stmt>>,
    pub step: Option<ExprId>,
    pub body: Key<Stmt>,
    pub tests_first: bool,
    /// Of its first keyword.
    pub span: Span,
    pub attributes: List<Attribute>,
}

impl Syntax {
    /// An empty tree that seldom has to grow to hold what this many tokens say.
    pub(crate) fn with_room_for(tokens: usize) -> Self {
        Self {
            exprs: Pool::with_capacity(tokens / 2),
            arguments: Pool::with_capacity(8 + tokens / 6),
            stmts: Pool::with_capacity(4 + tokens / 12),
            declarations: Pool::with_capacity(8 + tokens / 16),
            declarators: Pool::with_capacity(12 + tokens / 12),
            members: Pool::with_capacity(16),
            qualifiers: Pool::with_capacity(32),
            types: Pool::with_capacity(4 + tokens / 40),
            ..Self::default()
        }
    }
}
