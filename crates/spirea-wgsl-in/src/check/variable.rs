//! Declarations of values and variables.

use super::{Checker, Overrides, ensure};
use crate::codes;
use crate::source::{Failed, Outcome, Report};
use crate::syntax::{self, AttributeKind, Expr, VariableId, VariableKind};
use crate::typed::{Op, Phase, Typed};
use crate::types::{Access, Has, Memory, Space, Type};

impl Checker<'_, '_> {
    /// A declaration that fails leaves a value that is an error.
    pub(super) fn variable(&mut self, id: VariableId) {
        self.variables[id].is_global = self.body.is_none();
        self.variables[id].value = self.declared_value(id).unwrap_or_default();
    }

    fn declared_value(&mut self, id: VariableId) -> Outcome<Typed> {
        let variable = &self.syntax.variables[id];
        let (kind, span) = (variable.kind, variable.name.span);
        let ty = self.effective_type(variable)?;
        let initializer = variable.initializer.map(Expr::root);
        let named = |phase| Typed { root: id, ..Typed::new(Op::Variable(id), ty, phase) };
        match (kind, initializer) {
            (VariableKind::Const, Some(initializer)) => {
                self.admit(variable.attributes, &[], "a `const`")?;
                self.known_by(Phase::Const, initializer, "the initializer of a `const`")?;
                Ok(self.same_value(initializer))
            }
            // A `let` can have any type that a value can.
            (VariableKind::Let, Some(initializer)) => {
                self.check_value_size(ty, span)?;
                Ok(Typed { root: self.nodes[initializer].root, ..named(Phase::Runtime) })
            }
            (VariableKind::Override, _) => {
                ensure!(
                    self,
                    ty.scalar().is_some(),
                    TYPE,
                    span,
                    "an `override` must be a scalar, but this is {}",
                    self.show(ty)
                );
                initializer
                    .map(|it| self.known_by(Phase::Override, it, "the initializer of an `override`"))
                    .transpose()?;
                self.override_id(id)?;
                let default =
                    initializer.filter(|&it| self.overrides == Overrides::AtDefaults && self.numbers(it).is_some());
                Ok(default.map_or(named(Phase::Override), |it| self.same_value(it)))
            }
            _ => Ok(Typed { memory: self.memory_of(id, ty)?, ..named(Phase::Runtime) }),
        }
    }

    /// Also checks the initializer.
    fn effective_type(&mut self, variable: &syntax::Variable) -> Outcome<Type> {
        let declared = variable.ty.map(|ty| self.type_expr(ty)).transpose();
        let Some(initializer) = variable.initializer else {
            let missing = format_args!("this `{}` needs a type or an initializer", variable.kind);
            return declared?.ok_or_else(|| self.error(codes::DECLARATION, variable.name.span, missing));
        };
        let found = self.value_expr(initializer);
        match declared? {
            Some(declared) => {
                let checked = found.and_then(|_| self.expect(initializer.root(), declared, "the initializer"));
                // A variable has its type even so, which lets its uses be checked.
                if variable.kind == VariableKind::Var { Ok(declared) } else { checked.map(|()| declared) }
            }
            None if variable.kind == VariableKind::Const => found,
            None => found.and_then(|_| self.concretize(initializer.root())),
        }
    }

    fn override_id(&mut self, id: VariableId) -> Outcome {
        let attributes = self.syntax.variables[id].attributes;
        self.admit(attributes, &[AttributeKind::Id], "an `override`")?;
        let Some(attribute) = self.attribute(attributes, AttributeKind::Id) else { return Ok(()) };
        let (number, span) = (self.number_in(attribute)?, attribute.span);
        let number =
            u16::try_from(number).map_err(|_| self.error(codes::ATTRIBUTE, span, "an id can be at most 65535"))?;
        if let Some(first) = self.override_ids.insert(number, span) {
            let report = Report::invalid(codes::ATTRIBUTE, span, format!("two overrides have the id {number}"));
            return Err(self.reports.add(report.related(first, "the other is here")));
        }
        self.variables[id].id = Some(number);
        Ok(())
    }

    /// Where a `var` is. A texture or a sampler has no memory that a shader can refer to.
    fn memory_of(&mut self, id: VariableId, ty: Type) -> Outcome<Option<Memory>> {
        let variable = &self.syntax.variables[id];
        let (span, is_global) = (variable.name.span, self.body.is_none());
        let template = &self.syntax.exprs[variable.template];
        template.iter().for_each(|&it| self.evaluate(it));
        ensure!(
            self,
            template.len() <= 2,
            DECLARATION,
            span,
            "a `var` takes at most an address space and an access mode"
        );
        let memory = match template.first() {
            Some(space) => Some(self.memory(space.root(), template.get(1).map(|it| it.root()))?),
            None if is_global && ty.is_handle() => None,
            None if is_global => return Err(self.needs_space(variable)),
            None => Some(Memory { space: Space::Function, access: Access::ReadWrite }),
        };
        let space = memory.map(|it| it.space);
        if let Some(memory @ Memory { space, .. }) = memory {
            let place = if is_global { "outside" } else { "inside" };
            ensure!(
                self,
                is_global != (space == Space::Function),
                DECLARATION,
                span,
                "a `var<{space}>` cannot be {place} a function"
            );
            self.check_space(memory, ty, span)?;
            let has_length = !self.types.has(ty).contains(Has::RUNTIME_LENGTH);
            ensure!(
                self,
                has_length || space == Space::Storage,
                ADDRESS_SPACE,
                span,
                "{} has no fixed size, so it can be only in `storage`",
                self.show(ty)
            );
        }
        if let Some(initializer) = variable.initializer.filter(|_| is_global) {
            let is_private = space == Some(Space::Private);
            ensure!(
                self,
                is_private,
                DECLARATION,
                span,
                "only `function` and `private` variables can have an initializer"
            );
            self.known_by(Phase::Override, initializer.root(), "the initializer of a `var<private>`")?;
        }
        self.admit(variable.attributes, &[AttributeKind::Group, AttributeKind::Binding], "a variable")?;
        match space {
            None | Some(Space::Uniform | Space::Storage) => self.slot(id)?,
            _ => self.admit(variable.attributes, &[], "a variable that is not a resource")?,
        }
        Ok(memory)
    }

    #[cold]
    fn needs_space(&mut self, variable: &syntax::Variable) -> Failed {
        let report = Report::invalid(
            codes::DECLARATION,
            variable.name.span,
            "a `var` outside a function needs an address space",
        );
        self.reports.add(report.help("write `var<private>`, `var<workgroup>`, `var<uniform>` or `var<storage>`"))
    }

    fn slot(&mut self, id: VariableId) -> Outcome {
        let syntax::Variable { name, attributes, .. } = self.syntax.variables[id];
        let group = self.number_of(attributes, AttributeKind::Group)?;
        let slot = group.zip(self.number_of(attributes, AttributeKind::Binding)?);
        ensure!(self, slot.is_some(), ATTRIBUTE, name.span, "a resource needs both `@group` and `@binding`");
        self.variables[id].slot = slot;
        Ok(())
    }

    pub(super) fn assertion(&mut self, condition: Expr) -> Outcome {
        self.condition(condition)?;
        self.known_by(Phase::Const, condition.root(), "an assertion")?;
        let holds = self.constant_integer(condition.root()) != Some(0);
        ensure!(self, holds, ASSERTION, self.syntax.span(condition), "this assertion is false");
        Ok(())
    }
}
