//! What the parser makes of a source.

use spirea_arena::{Arena, Handle, List, Pool};
use spirea_number::Number;

use crate::lex::{Symbol, Symbols};
use crate::operator::{Binary, Logical, Unary};
use crate::source::Span;

spirea_arena::handles! {
    NodeId,
    VariableId,
    FunctionId,
    DeclarationId,
}

pub(crate) struct Syntax<'a> {
    pub symbols: Symbols<'a>,
    /// The values of the numeric literals.
    pub numbers: Vec<Number>,
    pub enables: Vec<Name>,
    pub requirements: Vec<Name>,
    pub filters: Vec<Filter>,
    pub declarations: Arena<DeclarationId, Declaration>,
    pub functions: Arena<FunctionId, Function>,
    pub variables: Arena<VariableId, Variable>,
    pub members: Pool<Member>,
    pub attributes: Pool<Attribute>,
    pub statements: Pool<Statement>,
    pub loops: Pool<Loop>,
    pub cases: Pool<Case>,
    pub exprs: Pool<Expr>,
    pub nodes: Arena<NodeId, Node>,
    /// Arguments and template arguments.
    pub operands: Pool<NodeId>,
}

impl<'a> Syntax<'a> {
    pub(crate) fn text(&self, name: Name) -> &'a str {
        self.symbols.text(name.symbol)
    }

    pub(crate) fn span(&self, expr: Expr) -> Span {
        self.nodes[expr.root()].span
    }

    pub(crate) fn name_of(&self, declaration: DeclarationId) -> Option<Name> {
        match self.declarations[declaration].kind {
            DeclarationKind::Variable(id) => Some(self.variables[id].name),
            DeclarationKind::Function(id) => Some(self.functions[id].name),
            DeclarationKind::Alias(name, _) | DeclarationKind::Struct(name, _) => Some(name),
            DeclarationKind::Assertion(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// Consecutive items of an arena.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run<H> {
    pub start: H,
    pub end: H,
}

impl<H: Handle> Run<H> {
    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = H> + DoubleEndedIterator {
        (self.start.index()..self.end.index()).map(H::from_index)
    }

    pub(crate) fn len(self) -> usize {
        self.end.index() - self.start.index()
    }
}

/// An expression or a type, as its nodes in the order of their evaluation.
pub(crate) type Expr = Run<NodeId>;

impl Expr {
    /// The node that gives its value, which is the last.
    pub(crate) fn root(self) -> NodeId {
        NodeId::from_index(self.end.index() - 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub kind: NodeKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum NodeKind {
    Bool(bool),
    /// An index into [`Syntax::numbers`].
    Number(u32),
    /// With its template arguments.
    Name(Symbol, List<NodeId>),
    /// The callee is a name.
    Call(NodeId, List<NodeId>),
    Unary(Unary, NodeId),
    AddressOf(NodeId),
    Indirection(NodeId),
    Binary(Binary, NodeId, NodeId),
    /// Stands between the operands of the [`Self::Logical`] at `end`.
    Branch {
        op: Logical,
        left: NodeId,
        end: NodeId,
    },
    Logical {
        op: Logical,
        branch: NodeId,
        right: NodeId,
    },
    Member(NodeId, Symbol),
    Index(NodeId, NodeId),
    /// The target of a compound assignment again, as the left operand of its operator.
    Target(NodeId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Declaration {
    pub kind: DeclarationKind,
    /// All its nodes, apart from a function's body.
    pub nodes: Run<NodeId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum DeclarationKind {
    Variable(VariableId),
    Function(FunctionId),
    Alias(Name, Expr),
    Struct(Name, List<Member>),
    Assertion(Expr),
}

spirea_wgsl_spec::named! {
    VariableKind:
    Const = "const", Override = "override", Let = "let", Var = "var", Parameter = "parameter",
}

/// Anything that names a value or memory, in a function or outside.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub kind: VariableKind,
    pub name: Name,
    pub attributes: List<Attribute>,
    /// The address space and the access mode.
    pub template: List<Expr>,
    pub ty: Option<Expr>,
    pub initializer: Option<Expr>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub name: Name,
    pub attributes: List<Attribute>,
    pub ty: Expr,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Function {
    pub name: Name,
    pub attributes: List<Attribute>,
    pub parameters: Run<VariableId>,
    pub result: Option<Expr>,
    pub result_attributes: List<Attribute>,
    pub body: Block,
    pub body_nodes: Run<NodeId>,
    /// The brace that ends it.
    pub end: Span,
}

spirea_wgsl_spec::named! {
    AttributeKind:
    Align = "align", Binding = "binding", BlendSource = "blend_src", BuiltIn = "builtin", Compute = "compute",
    Diagnostic = "diagnostic", Fragment = "fragment", Group = "group", Id = "id", Interpolate = "interpolate",
    Invariant = "invariant", Location = "location", MustUse = "must_use", Size = "size",
    SubgroupSize = "subgroup_size", Vertex = "vertex", WorkgroupSize = "workgroup_size",
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute {
    pub kind: AttributeKind,
    pub span: Span,
    pub arguments: Arguments,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Arguments {
    Exprs(List<Expr>),
    /// Words that refer to no declaration.
    Words(Name, Option<Name>),
    Filter(Filter),
}

/// Sets the severity of a rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    pub severity: Name,
    pub rule: Name,
    /// What follows a dot, in the rule of one implementation.
    pub detail: Option<Symbol>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub attributes: List<Attribute>,
    pub statements: List<Statement>,
}

impl Block {
    pub(crate) const EMPTY: Self = Self::of(List::EMPTY);

    pub(crate) const fn of(statements: List<Statement>) -> Self {
        Self { attributes: List::EMPTY, statements }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub attributes: List<Attribute>,
    /// Its first token.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum StatementKind {
    Block(Block),
    Declare(VariableId),
    /// The value of a compound assignment starts with a [`NodeKind::Target`].
    Assign {
        target: Expr,
        value: Expr,
        is_step: bool,
    },
    /// An assignment to `_`.
    Evaluate(Expr),
    Call(Expr),
    /// An `else if` is a block of one statement.
    If {
        condition: Expr,
        accept: Block,
        reject: Block,
    },
    Switch {
        selector: Expr,
        attributes: List<Attribute>,
        cases: List<Case>,
    },
    Loop(spirea_arena::Key<Loop>),
    Break,
    BreakIf(Expr),
    Continue,
    Return(Option<Expr>),
    Discard,
    Assertion(Expr),
}

/// A `loop`, a `while` or a `for`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    /// At most one statement.
    pub initializer: List<Statement>,
    pub condition: Option<Expr>,
    pub body: Block,
    pub continuing: Block,
    /// Whether `continuing` is the update of a `for`, which is outside the scope of the body.
    pub is_for: bool,
    /// All that is repeated.
    pub nodes: Run<NodeId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub selectors: List<Expr>,
    /// The word `default`, if it is among them.
    pub default: Option<Span>,
    pub body: Block,
}
