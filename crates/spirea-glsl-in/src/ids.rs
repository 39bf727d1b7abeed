//! The handles of the typed tree's nodes. Types and qualifiers hold them, and so they are declared below the tree.

use spirea_arena::Key;

pub(crate) type ExprId = Key<kind::Expr>;
pub(crate) type VariableId = Key<kind::Variable>;
pub(crate) type FunctionId = Key<kind::Function>;

pub(crate) mod kind {
    pub(crate) enum Expr {}
    pub(crate) enum Variable {}
    pub(crate) enum Function {}
}
