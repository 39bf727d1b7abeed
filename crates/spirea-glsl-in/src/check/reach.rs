//! Which global variables `main` can come to use. This decides who gets an automatic binding, so it follows glslang:
//! it passes over the branch of an `if` or a `?:` that a constant rules out, and nothing else.

use rustc_hash::FxHashMap;
use spirea_arena::List;

use crate::ids::{ExprId, FunctionId, VariableId};
use crate::tree::{ExprKind, Shader, Stmt};

struct Walk<'s, 'a> {
    shader: &'s Shader<'a>,
    is_reached: Vec<bool>,
    is_called: Vec<bool>,
    /// The assignment that gives a global its first value, which counts only once the global is used.
    initializers: FxHashMap<VariableId, ExprId>,
    blocks: Vec<List<Stmt>>,
    exprs: Vec<ExprId>,
}

/// For each variable, whether code that `main` reaches names it.
#[cold]
pub(super) fn reached_variables(shader: &Shader, main: FunctionId) -> Vec<bool> {
    let initializer = |statement: &Stmt| match *statement {
        Stmt::Expr(expr) if let ExprKind::Assign(target, _) = shader[expr].kind => Some((shader.root(target)?, expr)),
        _ => None,
    };
    let mut walk = Walk {
        shader,
        is_reached: vec![false; shader.variables.len()],
        is_called: vec![false; shader.functions.len()],
        initializers: shader.prologue.iter().filter_map(initializer).collect(),
        blocks: Vec::new(),
        exprs: Vec::new(),
    };
    walk.call(main);
    while let Some(block) = walk.blocks.pop() {
        shader.stmts[block].iter().for_each(|statement| walk.statement(statement));
        while let Some(expr) = walk.exprs.pop() {
            walk.expr(expr);
        }
    }
    walk.is_reached
}

impl Walk<'_, '_> {
    fn call(&mut self, function: FunctionId) {
        if !std::mem::replace(&mut self.is_called[function.index()], true) {
            self.blocks.extend(self.shader[function].body);
        }
    }

    fn truth(&self, condition: ExprId) -> Option<bool> {
        Some(self.shader.constant(condition)?.first()?.bool())
    }

    fn statement(&mut self, statement: &Stmt) {
        let shader = self.shader;
        match *statement {
            Stmt::Expr(expr) => self.exprs.push(expr),
            Stmt::If { arms, otherwise } => {
                for arm in &shader.arms[arms] {
                    self.exprs.push(arm.condition);
                    match self.truth(arm.condition) {
                        Some(true) => return self.blocks.push(arm.body),
                        Some(false) => {}
                        None => self.blocks.push(arm.body),
                    }
                }
                self.blocks.push(otherwise);
            }
            Stmt::Loop(it) => {
                self.exprs.extend(it.condition.into_iter().chain(it.step));
                self.blocks.push(it.body);
            }
            Stmt::Switch { selector, cases, .. } => {
                self.exprs.push(selector);
                self.blocks.extend(shader.cases[cases].iter().map(|case| case.body));
            }
            Stmt::Return(value, _) => self.exprs.extend(value),
            _ => {}
        }
    }

    fn expr(&mut self, expr: ExprId) {
        let kind = self.shader[expr].kind;
        match kind {
            ExprKind::Variable(variable) => {
                self.is_reached[variable.index()] = true;
                self.exprs.extend(self.initializers.remove(&variable));
            }
            ExprKind::Call(function, _) | ExprKind::Function(function) => self.call(function),
            ExprKind::Select(condition, accept, reject) if let Some(truth) = self.truth(condition) => {
                return self.exprs.push(if truth { accept } else { reject });
            }
            _ => {}
        }
        self.shader.for_each_operand(kind, |operand| self.exprs.push(operand));
    }
}
