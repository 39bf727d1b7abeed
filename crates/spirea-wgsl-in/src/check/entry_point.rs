//! The inputs, outputs and sizes of entry points.

use spirea_arena::List;
use spirea_wgsl_spec::{BuiltInValue, Direction, Enable, UniformAcross};

use super::{Checker, ensure};
use crate::codes;
use crate::source::{Failed, Outcome, Report, Span};
use crate::syntax::{Arguments, Attribute, AttributeKind, Expr, FunctionId};
use crate::typed::{EntryPoint, Interpolation, Io, Phase, Stage, Varying};
use crate::types::{Scalar, Scalars, Type};

/// The inputs or the outputs of one entry point.
struct Side<'a> {
    stage: Stage,
    direction: Direction,
    varyings: Vec<Varying<'a>>,
}

impl<'a> Checker<'_, 'a> {
    /// Checks the attributes of a function's signature, and adds it to the entry points if it is one.
    pub(super) fn interface(&mut self, id: FunctionId) -> Outcome {
        let (syntax, stage) = (self.syntax, self.functions[id].stage);
        let function = &syntax.functions[id];
        let sizes = [AttributeKind::WorkgroupSize, AttributeKind::SubgroupSize]
            .map(|it| self.attribute(function.attributes, it));
        for &Attribute { kind, span, .. } in sizes.into_iter().flatten() {
            ensure!(
                self,
                stage == Some(Stage::Compute),
                ATTRIBUTE,
                span,
                "`@{kind}` is only for `@compute` entry points"
            );
        }
        let Some(stage) = stage else {
            let lists = function
                .parameters
                .iter()
                .map(|it| syntax.variables[it].attributes)
                .chain([function.result_attributes]);
            return lists.into_iter().try_for_each(|it| {
                self.admit_in_signature(it)?;
                self.admit(it, &[], "a function that is not an entry point")
            });
        };

        let mut inputs = Side { stage, direction: Direction::Input, varyings: Vec::new() };
        for id in function.parameters.iter() {
            let (parameter, first) = (&syntax.variables[id], inputs.varyings.len());
            let ty = self.variables[id].value.ty;
            self.add_varyings(&mut inputs, syntax.text(parameter.name), ty, parameter.attributes, parameter.name.span)?;
            let uniformity = |it: &Varying| {
                it.io
                    .built_in
                    .filter(|_| stage == Stage::Compute)
                    .map_or(UniformAcross::Nothing, |it| it.uniform_across)
            };
            self.variables[id].uniform_across = inputs.varyings[first..].iter().map(uniformity).min();
        }
        self.check_distinct(inputs.varyings.iter().map(|it| &it.io))?;
        let mut outputs = Side { stage, direction: Direction::Output, varyings: Vec::new() };
        if let Some(result) = function.result {
            self.add_varyings(
                &mut outputs,
                "",
                self.functions[id].result,
                function.result_attributes,
                syntax.span(result),
            )?;
        }
        let span = function.name.span;
        let has_position = outputs.varyings.iter().any(|it| it.io.built_in.is_some_and(|it| it.name == "position"));
        ensure!(
            self,
            stage != Stage::Vertex || has_position,
            INTERFACE,
            span,
            "a vertex shader must return `@builtin(position)`"
        );
        ensure!(
            self,
            stage != Stage::Compute || sizes[0].is_some(),
            ATTRIBUTE,
            span,
            "a compute shader needs `@workgroup_size`"
        );

        let workgroup_size = sizes[0].map_or(Ok(List::EMPTY), |it| self.workgroup_size(it))?;
        let subgroup_size = sizes[1].map(|it| self.subgroup_size(it)).transpose()?;
        let (inputs, outputs, globals) = (inputs.varyings, outputs.varyings, Vec::new());
        self.entry_points.push(EntryPoint {
            function: id,
            stage,
            workgroup_size,
            subgroup_size,
            inputs,
            outputs,
            globals,
        });
        Ok(())
    }

    fn admit_in_signature(&mut self, attributes: List<Attribute>) -> Outcome {
        use AttributeKind::*;
        self.admit(attributes, &[BuiltIn, Location, Interpolate, Invariant], "a parameter or a result")
    }

    /// Adds a parameter or the result, or each of its members.
    fn add_varyings(
        &mut self,
        side: &mut Side<'a>,
        name: &'a str,
        ty: Type,
        attributes: List<Attribute>,
        span: Span,
    ) -> Outcome {
        self.admit_in_signature(attributes)?;
        let io = self.io(attributes, ty, span)?;
        let Type::Struct(id) = ty else { return self.add_varying(side, Varying { name, ty, io }) };
        let ios = *self.member_ios.get(&id).ok_or(Failed)?;
        self.spend(ios.len(), span)?;
        for index in 0..ios.len() {
            let member = self.types[id].members[index];
            self.add_varying(side, Varying { name: member.name, ty: member.ty, io: self.ios[ios][index] })?;
        }
        Ok(())
    }

    fn add_varying(&mut self, side: &mut Side<'a>, mut varying: Varying<'a>) -> Outcome {
        let Side { stage, direction, .. } = *side;
        let Io { span, built_in, location, blend_source, interpolation, .. } = varying.io;
        let noun = if direction == Direction::Input { "input" } else { "output" };
        ensure!(
            self,
            built_in.is_some() != location.is_some(),
            INTERFACE,
            span,
            "each {noun} needs either `@location` or `@builtin`"
        );
        if let Some(&BuiltInValue { name, .. }) = built_in {
            varying.io.built_in = BuiltInValue::named(name).find(|it| it.is_in(stage.flag(), direction));
            ensure!(
                self,
                varying.io.built_in.is_some(),
                INTERFACE,
                span,
                "`{name}` is not an {noun} of a {stage} shader"
            );
            if let Some(first) = side.varyings.iter().find(|it| it.io.built_in.is_some_and(|it| it.name == name)) {
                let report = Report::invalid(codes::INTERFACE, span, format!("`{name}` is an {noun} twice"));
                return Err(self.reports.add(report.related(first.io.span, "first here")));
            }
        } else {
            ensure!(self, stage != Stage::Compute, INTERFACE, span, "a compute shader has no locations");
            let is_color = (stage, direction) == (Stage::Fragment, Direction::Output);
            ensure!(
                self,
                blend_source.is_none() || is_color,
                INTERFACE,
                span,
                "`@blend_src` is only for the outputs of a fragment shader"
            );
            let is_between_stages = (stage == Stage::Vertex) == (direction == Direction::Output);
            let needs_flat = is_between_stages && self.types.leaf(varying.ty).is_some_and(Scalar::is_integer);
            ensure!(
                self,
                !needs_flat || interpolation == Some(Interpolation::Flat),
                INTERFACE,
                span,
                "an integer that passes between stages needs `@interpolate(flat)`"
            );
        }
        side.varyings.push(varying);
        Ok(())
    }

    fn workgroup_size(&mut self, attribute: &Attribute) -> Outcome<List<Expr>> {
        let (Arguments::Exprs(list), span) = (attribute.arguments, attribute.span) else { return Err(Failed) };
        let mut candidates = Scalars::WORD;
        for &expr in self.arguments(attribute) {
            let scalar = self.value_expr(expr)?.scalar().unwrap_or(Scalar::Bool);
            candidates = candidates.and(scalar.conversions());
        }
        let scalar = candidates
            .best()
            .ok_or_else(|| self.error(codes::MISMATCH, span, "the sizes must be all `i32` or all `u32`"))?;
        let mut total = 1_u64;
        for id in self.arguments(attribute).iter().map(|it| it.root()) {
            self.known_by(Phase::Override, id, "a workgroup's size")?;
            self.convert(id, scalar.into())?;
            let size = self.constant_integer(id).unwrap_or(1);
            ensure!(self, size > 0, ATTRIBUTE, self.span(id), "a workgroup's size must be at least 1");
            total = total.saturating_mul(size as u64);
        }
        ensure!(self, total <= u32::MAX.into(), ATTRIBUTE, span, "a workgroup cannot have 2^32 invocations or more");
        Ok(list)
    }

    fn subgroup_size(&mut self, attribute: &Attribute) -> Outcome<Expr> {
        self.require(Enable::SubgroupSizeControl, attribute.span, "`@subgroup_size`")?;
        let expr = self.arguments(attribute)[0];
        self.evaluate(expr);
        self.integer(expr.root(), "a subgroup's size")?;
        self.known_by(Phase::Override, expr.root(), "a subgroup's size")?;
        let is_valid = self.constant_integer(expr.root()).is_none_or(|it| it > 0 && it.count_ones() == 1);
        ensure!(self, is_valid, ATTRIBUTE, attribute.span, "a subgroup's size must be a power of two");
        Ok(expr)
    }
}
