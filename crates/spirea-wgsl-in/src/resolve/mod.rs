//! Finds what each name refers to, and an order in which each declaration follows those that it uses.

mod order;

use spirea_arena::{Arena, List, Pool};
use spirea_front::suggest;

use crate::lex::Symbol;
use crate::predeclared::{WORDS, Word};
use crate::source::{Report, Reports, Span};
use crate::syntax::{
    Block, DeclarationId, DeclarationKind, Loop, Name, NodeId, NodeKind, Run, Statement, StatementKind, Syntax,
    VariableId,
};
use crate::{codes, foreign};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Binding {
    /// The source does not declare it, though WGSL may.
    #[default]
    Undeclared,
    Local(VariableId),
    Global(DeclarationId),
}

/// The first mention of one declaration in another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub of: DeclarationId,
    pub span: Span,
}

pub(crate) struct Resolution {
    /// For each node that is a name.
    pub bindings: Arena<NodeId, Binding>,
    pub order: Vec<DeclarationId>,
    uses: Pool<Use>,
    uses_by: Arena<DeclarationId, Option<List<Use>>>,
}

impl Resolution {
    pub(crate) fn uses(&self, declaration: DeclarationId) -> &[Use] {
        self.uses_by[declaration].map_or(&[], |list| &self.uses[list])
    }
}

/// What a name means at the point that the walk has reached.
#[derive(Clone, Copy, Default)]
struct Meaning {
    binding: Binding,
    /// How many scopes were open when it was declared.
    depth: u32,
}

/// A loop whose body is being walked.
struct OpenLoop {
    /// The depth of the declarations of its body.
    depth: u32,
    first_continue: Option<Span>,
}

struct Resolver<'s, 'a> {
    syntax: &'s Syntax<'a>,
    reports: &'s mut Reports,
    bindings: Arena<NodeId, Binding>,
    meanings: Arena<Symbol, Meaning>,
    /// What the open scopes have shadowed.
    shadowed: Vec<(Symbol, Meaning)>,
    depth: u32,
    current: DeclarationId,
    current_uses: Vec<Use>,
    last_user: Arena<DeclarationId, Option<DeclarationId>>,
    loops: Vec<OpenLoop>,
    /// The loops with a `continue` whose `continuing` block is being walked.
    continued: Vec<(u32, Span)>,
}

/// `None` if the declarations have no order.
pub(crate) fn resolve(syntax: &Syntax, reports: &mut Reports) -> Option<Resolution> {
    let mut resolver = Resolver {
        syntax,
        reports,
        bindings: syntax.nodes.side_table(),
        meanings: syntax.symbols.side_table(),
        shadowed: Vec::with_capacity(32),
        depth: 0,
        current: DeclarationId::default(),
        current_uses: Vec::with_capacity(16),
        last_user: syntax.declarations.side_table(),
        loops: Vec::new(),
        continued: Vec::new(),
    };
    for id in syntax.declarations.handles() {
        if let Some(name) = syntax.name_of(id) {
            resolver.declare(name, Binding::Global(id));
        }
    }
    let (mut uses, mut uses_by) = (Pool::with_capacity(syntax.declarations.len()), syntax.declarations.side_table());
    for id in syntax.declarations.handles() {
        resolver.declaration(id);
        uses_by[id] = Some(uses.extend(resolver.current_uses.drain(..)));
    }
    let mut resolution = Resolution { bindings: resolver.bindings, order: Vec::new(), uses, uses_by };
    resolution.order = order::by_use(syntax, &resolution, reports)?;
    Some(resolution)
}

impl Resolver<'_, '_> {
    fn declaration(&mut self, id: DeclarationId) {
        let syntax = self.syntax;
        self.current = id;
        self.nodes(syntax.declarations[id].nodes);
        if let DeclarationKind::Function(function) = syntax.declarations[id].kind {
            let function = &syntax.functions[function];
            let mark = self.open_scope();
            function.parameters.iter().for_each(|it| self.declare(syntax.variables[it].name, Binding::Local(it)));
            self.contents(function.body);
            self.close_scope(mark);
        }
    }

    fn declare(&mut self, name: Name, binding: Binding) {
        let old = self.meanings[name.symbol];
        if old.binding != Binding::Undeclared && old.depth == self.depth {
            return self.redeclared(name, old.binding);
        }
        self.shadowed.push((name.symbol, old));
        self.meanings[name.symbol] = Meaning { binding, depth: self.depth };
    }

    #[cold]
    fn redeclared(&mut self, name: Name, old: Binding) {
        let first = match old {
            Binding::Local(id) => Some(self.syntax.variables[id].name),
            Binding::Global(id) => self.syntax.name_of(id),
            Binding::Undeclared => None,
        };
        let message = format!("`{}` is already declared in this scope", self.syntax.text(name));
        let report = Report::invalid(codes::REDECLARED, name.span, message);
        self.reports.add(report.related(first.unwrap_or(name).span, "first declared here"));
    }

    fn open_scope(&mut self) -> usize {
        self.depth += 1;
        self.shadowed.len()
    }

    fn close_scope(&mut self, mark: usize) {
        self.depth -= 1;
        self.shadowed.drain(mark..).for_each(|(symbol, old)| self.meanings[symbol] = old);
    }

    fn nodes(&mut self, nodes: Run<NodeId>) {
        for id in nodes.iter() {
            let node = &self.syntax.nodes[id];
            let NodeKind::Name(symbol, _) = node.kind else { continue };
            let Meaning { binding, depth } = self.meanings[symbol];
            self.bindings[id] = binding;
            match binding {
                Binding::Local(variable) if !self.continued.is_empty() => self.check_bypass(variable, depth, node.span),
                Binding::Global(of) if self.last_user[of].replace(self.current) != Some(self.current) => {
                    self.current_uses.push(Use { of, span: node.span });
                }
                Binding::Undeclared if self.syntax.symbols.word(symbol).is_none() => self.undeclared(symbol, node.span),
                _ => {}
            }
        }
    }

    #[cold]
    fn undeclared(&mut self, symbol: Symbol, span: Span) {
        if self.reports.is_full() {
            return;
        }
        let symbols = &self.syntax.symbols;
        let name = symbols.text(symbol);
        let own =
            symbols.all().filter(|&it| self.meanings[it].binding != Binding::Undeclared).map(|it| symbols.text(it));
        let predeclared = WORDS.iter().filter(|row| !matches!(row.1, Word::Reserved)).map(|row| row.0);
        let report = Report::invalid(codes::UNDECLARED, span, format!("nothing here is named `{name}`"));
        self.reports.add(match foreign::advice(name) {
            Some(advice) => report.help(advice),
            None => suggest(report, name, own.chain(predeclared)),
        });
    }

    /// A `continuing` block cannot use what its loop declares after a `continue`.
    fn check_bypass(&mut self, variable: VariableId, depth: u32, used_at: Span) {
        let name = self.syntax.variables[variable].name;
        let Ok(index) = self.continued.binary_search_by_key(&depth, |it| it.0) else { return };
        let jump = self.continued[index].1;
        if jump.start < name.span.start {
            let message = format!("this `continue` skips the declaration of `{}`", self.syntax.text(name));
            let report = Report::invalid(codes::CONTROL_FLOW, jump, message).related(name.span, "declared here");
            self.reports.add(report.related(used_at, "and used in the `continuing` block"));
            self.continued.remove(index);
        }
    }

    fn block(&mut self, block: Block) {
        let mark = self.open_scope();
        self.contents(block);
        self.close_scope(mark);
    }

    fn contents(&mut self, block: Block) {
        self.syntax.statements[block.statements].iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        let syntax = self.syntax;
        match statement.kind {
            StatementKind::Block(block) => self.block(block),
            StatementKind::Declare(id) => {
                let variable = &syntax.variables[id];
                let parts = syntax.exprs[variable.template].iter().chain(&variable.ty).chain(&variable.initializer);
                parts.for_each(|&part| self.nodes(part));
                self.declare(variable.name, Binding::Local(id));
            }
            StatementKind::Assign { target, value, .. } => self.nodes(Run { start: target.start, end: value.end }),
            StatementKind::Evaluate(expr)
            | StatementKind::Call(expr)
            | StatementKind::BreakIf(expr)
            | StatementKind::Return(Some(expr))
            | StatementKind::Assertion(expr) => self.nodes(expr),
            StatementKind::If { condition, accept, reject } => {
                self.nodes(condition);
                self.block(accept);
                self.block(reject);
            }
            StatementKind::Switch { selector, cases, .. } => {
                self.nodes(selector);
                for case in &syntax.cases[cases] {
                    syntax.exprs[case.selectors].iter().for_each(|&it| self.nodes(it));
                    self.block(case.body);
                }
            }
            StatementKind::Loop(id) => self.repetition(&syntax.loops[id]),
            StatementKind::Continue => {
                if let Some(innermost) = self.loops.last_mut() {
                    innermost.first_continue.get_or_insert(statement.span);
                }
            }
            StatementKind::Break | StatementKind::Return(None) | StatementKind::Discard => {}
        }
    }

    fn repetition(&mut self, it: &Loop) {
        let header = self.open_scope();
        self.contents(Block::of(it.initializer));
        it.condition.into_iter().for_each(|condition| self.nodes(condition));
        if it.is_for {
            self.contents(it.continuing);
        }
        let body = self.open_scope();
        self.loops.push(OpenLoop { depth: self.depth, first_continue: None });
        self.contents(it.body);
        if let Some(OpenLoop { depth, first_continue }) = self.loops.pop().filter(|_| !it.is_for) {
            self.continued.extend(first_continue.map(|span| (depth, span)));
            self.block(it.continuing);
            self.continued.pop_if(|last| last.0 == depth);
        }
        self.close_scope(body);
        self.close_scope(header);
    }
}
