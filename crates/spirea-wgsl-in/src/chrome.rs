//! Warns of nesting that the specification lets a compiler take, and that Chrome refuses.

use spirea_arena::{Arena, List};

use crate::codes;
use crate::source::{Report, Reports, Span};
use crate::syntax::{Block, NodeId, NodeKind, Statement, StatementKind, Syntax};

/// Chrome counts statements, blocks and cases alike.
const STATEMENT_DEPTH: usize = 127;
const OPERATOR_DEPTH: usize = 512;

pub(crate) fn warn(syntax: &Syntax, reports: &mut Reports) {
    let mut warn = |span, message: String| reports.add(Report::warning(codes::CHROME, span, message));
    if let Some(span) = syntax.functions.values().iter().find_map(|it| deep_statement(syntax, it.body.statements, 2)) {
        warn(
            span,
            format!("Chrome refuses statements, blocks and `else if`s that are more than {STATEMENT_DEPTH} deep"),
        );
    }
    if let Some(span) = deep_operator(syntax) {
        warn(span, format!("Chrome refuses operators that are more than {OPERATOR_DEPTH} deep"));
    }
}

/// `depth` is that of each of the statements.
fn deep_statement(syntax: &Syntax, statements: List<Statement>, depth: usize) -> Option<Span> {
    for statement in &syntax.statements[statements] {
        let within = |block: Block, levels| {
            let is_deep = depth + levels > STATEMENT_DEPTH;
            if is_deep { Some(statement.span) } else { deep_statement(syntax, block.statements, depth + levels + 1) }
        };
        let found = match statement.kind {
            StatementKind::Block(block) => within(block, 0),
            StatementKind::If { accept, reject, .. } => {
                let is_chain =
                    matches!(syntax.statements[reject.statements], [Statement { kind: StatementKind::If { .. }, .. }]);
                within(accept, 1).or_else(|| within(reject, usize::from(!is_chain)))
            }
            StatementKind::Switch { cases, .. } => syntax.cases[cases].iter().find_map(|it| within(it.body, 2)),
            StatementKind::Loop(id) => within(syntax.loops[id].body, 1),
            _ => (depth > STATEMENT_DEPTH).then_some(statement.span),
        };
        if found.is_some() {
            return found;
        }
    }
    None
}

fn deep_operator(syntax: &Syntax) -> Option<Span> {
    if syntax.nodes.len() <= 2 * OPERATOR_DEPTH {
        return None;
    }
    let mut depths: Arena<NodeId, u16> = syntax.nodes.side_table();
    syntax.nodes.handles().find_map(|id| {
        depths[id] = match syntax.nodes[id].kind {
            NodeKind::Binary(_, left, right) | NodeKind::Logical { branch: left, right, .. } => {
                depths[left].max(depths[right]) + 1
            }
            NodeKind::Branch { left, .. } => depths[left],
            _ => return None,
        };
        (usize::from(depths[id]) > OPERATOR_DEPTH).then_some(syntax.nodes[id].span)
    })
}
