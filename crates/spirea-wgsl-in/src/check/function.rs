//! Declarations of functions.

use super::statement::Jumps;
use super::{Checker, ensure};
use crate::source::{Outcome, Report};
use crate::syntax::{AttributeKind, FunctionId, VariableId};
use crate::typed::{Behavior, Op, Phase, Stage, Typed};
use crate::types::Type;
use crate::{codes, limits};

/// The function whose body is being checked.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub function: FunctionId,
    pub jumps: Jumps,
}

impl Checker<'_, '_> {
    pub(super) fn function(&mut self, id: FunctionId) {
        let function = &self.syntax.functions[id];
        self.global_accesses.begin(id, self.function_order.len());
        self.function_order.push(id);
        let mut signature = self.function_attributes(id);
        for parameter in function.parameters.iter() {
            let value = self.parameter(parameter);
            self.variables[parameter].value = value.unwrap_or_default();
            signature = value.and(signature);
        }
        let result = self.result(id);
        self.functions[id].result = result.unwrap_or_default();
        if result.and(signature).is_ok() {
            _ = self.interface(id);
        }

        let outer = self.severities;
        self.apply_filters_among(function.attributes);
        self.body = Some(Body { function: id, jumps: Jumps::default() });
        let behavior = self.block(function.body);
        self.body = None;
        self.severities = outer;
        if behavior.contains(Behavior::NEXT) && result.is_ok_and(|it| it != Type::Void) {
            let message = format!("`{}` can end without returning a value", self.syntax.text(function.name));
            let report = Report::invalid(codes::CONTROL_FLOW, function.end, message);
            self.reports.add(report.related(function.name.span, "declared here"));
        }
    }

    fn function_attributes(&mut self, id: FunctionId) -> Outcome {
        use AttributeKind::*;
        let function = &self.syntax.functions[id];
        let allowed = [Vertex, Fragment, Compute, WorkgroupSize, SubgroupSize, MustUse, Diagnostic];
        self.admit(function.attributes, &allowed, "a function")?;
        for attribute in &self.syntax.attributes[function.attributes] {
            if let Some(stage) = Stage::from_name(attribute.kind.name()) {
                let is_first = self.functions[id].stage.replace(stage).is_none();
                ensure!(
                    self,
                    is_first,
                    ATTRIBUTE,
                    attribute.span,
                    "a function can be the entry point of only one stage"
                );
            } else if attribute.kind == MustUse {
                ensure!(self, function.result.is_some(), ATTRIBUTE, attribute.span, "`@must_use` needs a result");
                self.functions[id].must_use = true;
            }
        }
        let most = limits::PARAMETERS;
        ensure!(
            self,
            function.parameters.len() <= most,
            LIMIT,
            function.name.span,
            "this function has more than {most} parameters"
        );
        Ok(())
    }

    fn parameter(&mut self, id: VariableId) -> Outcome<Typed> {
        let parameter = &self.syntax.variables[id];
        let ty = parameter.ty.map_or(Ok(Type::Void), |ty| self.type_expr(ty))?;
        let is_passable = self.types.is_constructible(ty) || ty.is_handle() || matches!(ty, Type::Pointer(_));
        ensure!(self, is_passable, TYPE, parameter.name.span, "a parameter cannot be {}", self.show(ty));
        self.check_value_size(ty, parameter.name.span)?;
        Ok(Typed { root: id, ..Typed::new(Op::Variable(id), ty, Phase::Runtime) })
    }

    fn result(&mut self, id: FunctionId) -> Outcome<Type> {
        let Some(result) = self.syntax.functions[id].result else { return Ok(Type::Void) };
        let ty = self.type_expr(result)?;
        ensure!(
            self,
            self.types.is_constructible(ty),
            TYPE,
            self.syntax.span(result),
            "a function cannot return {}",
            self.show(ty)
        );
        self.check_value_size(ty, self.syntax.span(result))?;
        Ok(ty)
    }
}
