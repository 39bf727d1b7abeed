//! Declarations of variables and constants.

use spirea_arena::List;

use super::Checker;
use super::qualifiers::Declared;
use super::repeats::Written;
use super::scope::Meaning;
use crate::availability::{NEVER, since};
use crate::codes;
use crate::extensions::Extension;
use crate::ids::{ExprId, VariableId};
use crate::qualifiers::{Flags, Slot, Storage};
use crate::source::{Report, Span};
use crate::syntax::{Base, Declarator, Name, Qualifier, Variables};
use crate::tree::{Constness, Expr, ExprKind, Stmt, Variable};
use crate::types::{Contents, Size, Type};

impl<'a> Checker<'a> {
    #[inline]
    pub(super) fn add_variable(&mut self, variable: Variable<'a>) -> VariableId {
        self.shader.variables.push(variable);
        VariableId::new(self.shader.variables.len() - 1)
    }

    pub(super) fn variables(&mut self, syntax: &Variables) {
        let mut declared = Declared::new();
        self.read_qualifiers(&mut declared, syntax.qualifiers);
        if matches!(syntax.ty.base, Base::AtomicCounter)
            && self.context.options.relaxed
            && declared.storage == Some(Storage::Uniform)
            && self.scopes.is_global()
        {
            return self.declare_counters(&declared, syntax);
        }
        let base = self.type_of(&syntax.ty);
        if syntax.declarators.is_empty() {
            if declared.storage == Some(Storage::Input) && self.version.is_at_least(420, 300) {
                self.forbid_flags(&declared, Flags::INVARIANT, "an input");
            }
            return;
        }
        declared.qualifiers.precision = self.precision(&declared, base, syntax.ty.span);
        let storage = match declared.storage {
            None if self.scopes.is_global() => Storage::Private,
            Some(storage) if self.scopes.is_global() && !matches!(storage, Storage::Parameter(_)) => storage,
            None => Storage::Local,
            Some(storage) => {
                let message = format!("a variable here cannot be `{}`", storage.keyword());
                self.error(codes::QUALIFIER, declared.span, message);
                Storage::Local
            }
        };
        if !syntax.qualifiers.is_empty() {
            self.check_storage(&declared, storage);
        }
        for declarator in &self.syntax.declarators[syntax.declarators] {
            let ty = self.with_dimensions(base, declarator.dimensions);
            let ty = self.size_views(ty, declared.qualifiers.flags, 1, declarator.name.span);
            let is_built_in = self.scopes.is_global() && self.source.symbols.is_built_in(declarator.name.symbol);
            if !(is_built_in && self.redeclare_built_in(&declared, declarator, ty)) {
                self.variable(&declared, storage, declarator, ty);
            }
        }
    }

    fn variable(&mut self, declared: &Declared, storage: Storage, declarator: &Declarator, mut ty: Type) {
        if storage == Storage::Uniform && self.context.options.relaxed && self.is_loose_uniform(ty) {
            return self.loose_uniform(declared, declarator, ty);
        }
        let name = declarator.name;
        let span = declarator.name.span;
        self.check_variable(declared, storage, ty, span);
        let value = declarator.initializer.map(|initializer| {
            let value = self.initializer(initializer, ty);
            ty = if self.ty(value).is_error() && self.holds(ty, Contents::UNSIZED) {
                Type::Error
            } else {
                self.complete(ty, self.ty(value))
            };
            self.coerce(value, ty, "the variable")
        });
        if value.is_none() && ty.is_array() && self.redeclare_array(name, storage, ty) {
            return;
        }
        if storage != Storage::Local
            && !self.context.options.more_sources.is_empty()
            && self.join_earlier(name, Written { storage, qualifiers: declared.qualifiers, ty, value })
        {
            return;
        }
        let text = self.text(name.symbol);
        // A decoration that the source spells out may show shared memory to the host.
        let is_hidden_memory = storage == Storage::Shared && declared.qualifiers.spirv.is_empty();
        let is_optional = storage == Storage::Private || is_hidden_memory;
        // It is large, so it is made where it is needed and not moved there.
        let variable = || Variable { is_optional, ..Variable::new(text, ty, storage, declared.qualifiers, span) };
        let flags = declared.qualifiers.flags;
        if ty.is_array() || flags.contains(Flags::DESCRIPTOR_HEAP) {
            self.check_sized(&variable());
        }
        if flags.contains(Flags::CONST)
            && let Some(meaning) = self.named_constant(&variable(), value)
        {
            self.note_name(text, span, meaning);
            return self.declare(name, meaning);
        }
        let id = self.add_variable(variable());
        if !flags.contains(Flags::CONST) && self.shader[id].qualifiers.take(Slot::ConstantId).is_some() {
            self.error(codes::LAYOUT, span, "only a `const` can have a `constant_id`");
        }
        self.note_name(text, span, Meaning::Variable(id));
        self.declare(name, Meaning::Variable(id));
        if !matches!(storage, Storage::Local | Storage::Private) {
            self.join_interface(id);
        }
        if storage == Storage::Local && value.is_none() && !self.holds(ty, Contents::OPAQUE | Contents::SPIRV) {
            self.unset.declare(id);
        }
        if let Some(value) = value.filter(|&value| !self.ty(value).is_error()) {
            self.initialize(id, value);
        }
    }

    /// Declaring an unsized array again gives it its size.
    #[inline(never)]
    fn redeclare_array(&mut self, name: Name, storage: Storage, ty: Type) -> bool {
        let types = &self.shader.types;
        let (Meaning::Variable(id), Some(new)) = (self.scopes.own(name.symbol), types.array(ty)) else { return false };
        let earlier = &self.shader[id];
        let Some(old) = types.array(earlier.ty).filter(|old| old.element == new.element && earlier.storage == storage)
        else {
            return false;
        };
        if old.size == Size::UNSIZED {
            self.resize(id, new.size, name.span);
            self.fit_arrayed(id, name.span);
            return true;
        }
        self.shader.is_arrayed(self.stage, earlier) && [old.size, Size::UNSIZED].contains(&new.size)
    }

    pub(super) fn check_sized(&mut self, variable: &Variable) {
        let types = &self.shader.types;
        let Some(array) = types.array(variable.ty) else {
            if variable.qualifiers.flags.contains(Flags::DESCRIPTOR_HEAP) && !variable.storage.is_heap() {
                self.error(codes::DECLARATION, variable.span, "what is in a descriptor heap must be an array");
            }
            return;
        };
        let is_inner_unsized = std::iter::successors(types.array(array.element), |it| types.array(it.element))
            .any(|it| it.size == Size::UNSIZED);
        let is_resource = matches!(variable.storage, Storage::Uniform | Storage::Buffer)
            && self.has(Extension::EXT_nonuniform_qualifier, variable.span);
        if is_inner_unsized {
            self.error(codes::ARRAY_SIZE, variable.span, "only the outermost dimension of an array can be left out");
        } else if array.size == Size::UNSIZED
            && self.version.is_es()
            && !is_resource
            && !self.shader.is_arrayed(self.stage, variable)
        {
            self.error(codes::ARRAY_SIZE, variable.span, "in GLSL ES this array needs a size");
        }
    }

    /// What a `const` means, unless it is a local variable whose value is known only at run time.
    #[inline(never)]
    fn named_constant(&mut self, variable: &Variable<'a>, value: Option<ExprId>) -> Option<Meaning> {
        let Some(value) = value else {
            self.error(codes::DECLARATION, variable.span, "a `const` needs an initializer");
            return Some(Meaning::Error);
        };
        let expr = self.shader[value];
        let constant_id = variable.qualifiers.get(Slot::ConstantId);
        let problem = match expr.constness {
            _ if expr.ty.is_error() => return Some(Meaning::Error),
            Constness::Constant if constant_id.is_none() => {
                let named = Expr { precision: variable.qualifiers.precision, ..expr };
                return Some(Meaning::Constant(self.shader.exprs.push(named)));
            }
            _ if constant_id.is_some() && !expr.ty.is_scalar() => "only a scalar can have a `constant_id`",
            Constness::Specialized if constant_id.is_some() => {
                "the default of a specialization constant cannot depend on another"
            }
            Constness::Runtime if self.scopes.is_global() => "a global `const` needs a constant expression",
            Constness::Runtime => {
                self.require(
                    &since(420, NEVER).or(&[Extension::ARB_shading_language_420pack]),
                    expr.span,
                    "a `const` whose value is not constant",
                );
                return None;
            }
            _ => return Some(Meaning::Variable(self.add_specialized(variable.clone(), value))),
        };
        self.error(codes::NOT_CONSTANT, expr.span, problem);
        Some(Meaning::Error)
    }

    pub(super) fn add_specialized(&mut self, variable: Variable<'a>, value: ExprId) -> VariableId {
        let is_optional = !variable.qualifiers.has(Slot::ConstantId);
        let id = self.add_variable(Variable {
            storage: Storage::Specialized,
            initializer: Some(value),
            is_optional,
            ..variable
        });
        self.slots.claim_constant_id(&self.shader, &mut self.context, id);
        id
    }

    pub(super) fn initialize(&mut self, id: VariableId, value: ExprId) {
        let Variable { ty, storage, span, .. } = self.shader[id];
        let expr = self.shader[value];
        match storage {
            _ if !self.is_copyable(ty) => {
                self.error(codes::DECLARATION, span, format!("{} cannot have an initializer", self.show(ty)));
            }
            Storage::Shared if matches!(expr.kind, ExprKind::Null) => self.shader[id].initializer = Some(value),
            _ if !matches!(expr.kind, ExprKind::Null) && !self.check_fixed_lengths(ty, "initialized", span) => {}
            Storage::Private if expr.constness != Constness::Runtime => self.shader[id].initializer = Some(value),
            Storage::Local | Storage::Private => {
                if storage == Storage::Private {
                    let needs = since(0, NEVER).or(&[Extension::EXT_shader_non_constant_global_initializers]);
                    self.require(&needs, expr.span, "a global's initializer that is not constant");
                }
                let target = self.variable_node(id, span);
                let assignment = self.node(ExprKind::Assign(target, value), ty, span.to(expr.span));
                self.statements.push(Stmt::Expr(assignment));
            }
            // That it is not in a block has been reported.
            Storage::Uniform => {}
            _ => self.error(
                codes::DECLARATION,
                span,
                format!("what is `{}` cannot have an initializer", storage.keyword()),
            ),
        }
    }

    /// Qualifiers with no type: `invariant gl_Position;`, or with no name `layout(triangles) in;`.
    pub(super) fn requalify(&mut self, qualifiers: List<Qualifier>, names: &[Declarator]) {
        if names.is_empty() {
            let mut declared = Declared::new();
            self.add_qualifiers(&mut declared, qualifiers);
            return self.defaults(&declared);
        }
        let declared = self.qualifiers(qualifiers);
        for &Declarator { name, .. } in names {
            if declared.storage == Some(Storage::Physical) {
                self.declare_reference(name);
            } else if !self.specialize_built_in(&declared, name) {
                self.allow_only(&declared, Flags::INVARIANT | Flags::PRECISE, "a name that is declared again");
                self.add_flags(name, declared.qualifiers.flags, declared.storage.is_some());
            }
        }
    }

    fn add_flags(&mut self, name: Name, flags: Flags, has_storage: bool) {
        let target = self.name(name);
        let storage = self.shader.storage(target);
        let is_varying =
            storage == Some(Storage::Output) || storage == Some(Storage::Input) && !self.version.is_at_least(420, 300);
        match self.shader[target].kind {
            ExprKind::Error => {}
            _ if has_storage => self.lacks_type(name.span),
            _ if flags.contains(Flags::INVARIANT) && !self.scopes.is_global() => {
                self.error(codes::QUALIFIER, name.span, "only a global declaration can make an output `invariant`");
            }
            _ if flags.contains(Flags::INVARIANT) && !is_varying => {
                self.error(codes::QUALIFIER, name.span, "only an output can be `invariant`");
            }
            _ if matches!(storage, Some(Storage::Input | Storage::Output)) && self.scopes.is_used(name.symbol) => {
                self.error(codes::QUALIFIER, name.span, "an input or output cannot be qualified after it is used");
            }
            ExprKind::Variable(id) => self.shader[id].qualifiers.flags |= flags,
            ExprKind::Member(block, index) if let Type::Struct(id) = self.ty(block) => {
                *self.shader.types.member_flags(id, index) |= flags;
            }
            _ => {}
        }
    }

    #[cold]
    fn lacks_type(&mut self, span: Span) {
        self.report(Report::invalid(codes::DECLARATION, span, "this declaration has a storage qualifier, but no type"));
    }
}
