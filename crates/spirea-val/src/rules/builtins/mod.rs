//! Vulkan's built-ins, checked against `table` where they are declared and wherever an entry point uses them.

mod rule;
mod table;

use std::fmt::{self, Display};

use rustc_hash::FxHashSet;
use spirea_diagnostic::{Code, Diagnostic, Place, codes};
use spirea_spirv::Id;
use spirea_spirv::analysis::{Applied, EntryPoint, Form, Stages, Type, Variable};
use spirea_spirv::grammar::{Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use self::rule::{BuiltInRule, PerPrimitive, Vuid};
use crate::rules::Uses;
use crate::rules::prelude::*;

codes! {
    /// A built-in has the wrong type.
    ///
    /// Vulkan fixes the type of each built-in. In the stages that see several vertices or primitives at once, the
    /// variable is an array of that type, or of a block with a member of that type. In a mesh shader, an array of
    /// primitives is as long as `OutputPrimitivesEXT` says.
    BUILT_IN_TYPE = "built-in-type";
    /// A built-in is in the wrong storage class.
    ///
    /// Most built-ins are always inputs or always outputs. Some, such as `ClipDistance`, are outputs of one stage and
    /// inputs of a later one.
    BUILT_IN_STORAGE_CLASS = "built-in-storage-class";
    /// An entry point uses a built-in that its stage does not have.
    ///
    /// Uses in the functions that it calls count too, and a use of a block counts as a use of all its built-ins.
    BUILT_IN_STAGE = "built-in-stage";
    /// A built-in is used without the execution mode, the capability or the decoration that it needs.
    ///
    /// For example, `FragDepth` needs the `DepthReplacing` mode, and the tessellation levels need the `Patch`
    /// decoration.
    BUILT_IN_REQUIREMENT = "built-in-requirement";
    /// A built-in is declared in a way that Vulkan does not have.
    ///
    /// The subgroup built-ins and the descriptor heaps are variables, never struct members, and `WorkgroupSize` is a
    /// constant. `VertexId` is OpenGL's; Vulkan has `VertexIndex`.
    BUILT_IN_DECLARATION = "built-in-declaration";
}

/// A variable, a constant or a struct member that is a built-in.
#[derive(Clone, Copy)]
struct Declared<'v> {
    cx: &'v Context<'v>,
    applied: &'v Applied,
    rule: &'static BuiltInRule,
}

#[inline]
fn built_ins<'v>(cx: &'v Context<'v>, decorations: &'v [Applied]) -> impl Iterator<Item = Declared<'v>> {
    let built_ins = decorations.iter().filter(|it| it.kind == Decoration::BuiltIn);
    built_ins.filter_map(move |applied| Some(Declared { cx, applied, rule: table::rule_of(applied.value)? }))
}

/// The built-ins among the members of `ty`, or of its elements.
#[inline]
fn members<'v>(cx: &'v Context<'v>, ty: Type<'_>) -> impl Iterator<Item = Declared<'v>> {
    built_ins(cx, cx.decorations.with_members(ty.without_arrays().id()))
}

pub(super) fn check_built_ins<'v>(cx: &'v Context<'v>, uses: &Uses, errors: &mut Errors<'v>) {
    if !cx.is_vulkan() || !cx.decorations.uses(Decoration::BuiltIn) {
        return;
    }
    let (mut has_blocks, mut is_on_types) = (false, false);
    for built_in in built_ins(cx, cx.decorations.all()) {
        let target = built_in.applied.target;
        let op = cx.op_of(target);
        is_on_types |= op.is_type();
        if errors.is_broken(target) || errors.is_full() {
            continue;
        }
        has_blocks |= op == Op::TypeStruct;
        if op != Op::DecorationGroup && errors.check(built_in.check_declaration()) && op.is_constant() {
            errors.check(built_in.check_uses_of_constant());
        }
    }
    if has_blocks {
        for pointer in cx.types() {
            let Some(class) = pointer.storage_class() else { continue };
            errors.check(members(cx, pointer.pointee()).try_for_each(|member| member.check_class(pointer.id(), class)));
        }
    }
    let references = uses.all_references().iter();
    let references = references.filter(|it| is_on_types || cx.decorations.has(it.variable, Decoration::BuiltIn));
    errors.check_each(references.map(|it| check_reference(cx, it.variable, it.instruction)));
}

/// Checks a function's first use of a global variable.
#[inline]
fn check_reference<'v>(cx: &'v Context<'v>, id: Id, instruction: u32) -> Result {
    let is_varying = matches!(cx.type_of(id).storage_class(), Some(StorageClass::Input | StorageClass::Output));
    let Some(variable) = is_varying.then(|| cx.variable(id)).flatten() else { return Ok(()) };
    for target in [id, variable.ty.without_arrays().id()] {
        for built_in in built_ins(cx, cx.decorations.with_members(target)) {
            let user = cx.at(instruction);
            user.for_each_entry_point(|entry| built_in.check_use(variable, &user, entry))?;
        }
    }
    Ok(())
}

impl<'v> Declared<'v> {
    #[cold]
    fn error(self, place: Place, code: &'static Code, problem: fmt::Arguments<'_>) -> Diagnostic {
        let error = error(place, code, format_args!("the built-in `{}` {problem}", self.rule.name));
        error.related(self.cx.inst(self.applied.instruction), "decorated here")
    }

    #[cold]
    fn fail(self, place: Place, code: &'static Code, vuid: Vuid, problem: fmt::Arguments<'_>) -> Result {
        Err(self.error(place, code, problem).vuid(vuid.of(self.rule.name)))
    }

    fn place(self) -> Place {
        self.cx.target_place(self.applied)
    }

    fn check_declaration(self) -> Result {
        let Self { cx, applied, rule } = self;
        if let Some(other) = rule.replacement {
            let error = self.error(self.place(), BUILT_IN_DECLARATION, format_args!("is not part of Vulkan"));
            return Err(error.help(format_args!("use `{other}`")));
        }
        if applied.member.is_some() && !rule.may_be_member {
            return Err(self.error(self.place(), BUILT_IN_DECLARATION, format_args!("cannot be a struct member")));
        }
        if let Some(vuid) = rule.constant.filter(|_| !cx.op_of(applied.target).is_constant()) {
            return self.fail(self.place(), BUILT_IN_DECLARATION, vuid, format_args!("must be a constant"));
        }
        if let Some((pattern, vuid)) = rule.ty.filter(|_| !rule.type_depends_on_stage()) {
            self.check_type(pattern.matches(cx.data_type(applied)), &pattern, vuid)?;
        }
        if let Some(class) = cx.type_of(applied.target).storage_class() {
            self.check_class(applied.target, class)?;
        }
        if rule.is_per_patch && !self.is_decorated(Decoration::Patch) {
            return Err(self.error(
                self.place(),
                BUILT_IN_REQUIREMENT,
                format_args!("must also be decorated with `Patch`"),
            ))
            .vuid("StandaloneSpirv-TessLevelInner-10880");
        }
        Ok(())
    }

    /// Whether the variable, or anything in the block, has this decoration.
    fn is_decorated(self, kind: Decoration) -> bool {
        self.cx.decorations.has_anywhere(self.applied.target, kind)
    }

    #[inline]
    fn check_type(self, holds: bool, wanted: &dyn Display, vuid: Vuid) -> Result {
        if holds {
            return Ok(());
        }
        let target = self.cx.target_label(self.applied);
        let found = self.cx.data_type(self.applied);
        self.fail(self.place(), BUILT_IN_TYPE, vuid, format_args!("must be {wanted}, but {target} is {found}"))
    }

    /// `holder` is the variable, or a pointer type that leads to the block.
    #[inline]
    fn check_class(self, holder: Id, class: StorageClass) -> Result {
        let Some((allowed, vuid)) = self.rule.classes.filter(|it| !it.0.contains(&class)) else { return Ok(()) };
        let problem = format_args!("must be in the {} storage class, but {holder} puts it in {class}", any_of(allowed));
        self.fail(self.cx.place_of(holder, None), BUILT_IN_STORAGE_CLASS, vuid, problem)
    }

    #[inline]
    fn check_stage(self, user: &Inst<'_>, model: ExecutionModel) -> Result {
        let Some((allowed, vuid)) = self.rule.stages.filter(|it| !it.0.contains(model)) else { return Ok(()) };
        self.fail(user.into(), BUILT_IN_STAGE, vuid, format_args!("is not available in {model} shaders"))
            .refine(|error| error.note(format_args!("it is for {allowed} shaders")))
    }

    fn check_use(self, variable: Variable<'_>, user: &Inst<'_>, entry: &EntryPoint) -> Result {
        let (Self { cx, rule, .. }, model, class) = (self, entry.model, variable.class);
        if rule.classes.is_some_and(|it| !it.0.contains(&class)) {
            // That was reported at the declaration.
            return Ok(());
        }
        let wrong_way = if class == StorageClass::Input { rule.only_output } else { rule.only_input };
        if let Some((_, vuid)) = wrong_way.filter(|it| it.0.contains(model)) {
            let problem = format_args!("cannot be an {class} of a {model} shader, but {} is one", variable.id);
            return self.fail(user.into(), BUILT_IN_STORAGE_CLASS, vuid, problem);
        }
        self.check_stage(user, model)?;
        match rule.per_primitive {
            Some(rules) if model == ExecutionModel::MeshEXT => self.check_per_primitive(variable, entry, rules)?,
            _ if rule.type_depends_on_stage() => self.check_type_in(model)?,
            _ => {}
        }
        if let Some(((stages, one_of), vuid)) = rule.capabilities
            && stages.contains(model)
            && !cx.features.has_any(one_of)
        {
            let problem = format_args!("needs the {} capability in a {model} shader", any_of(one_of));
            return self.fail(user.into(), BUILT_IN_REQUIREMENT, vuid, problem);
        }
        if let Some((mode, vuid)) = rule.mode.filter(|it| !entry.has_mode(it.0)) {
            return self.fail(
                user.into(),
                BUILT_IN_REQUIREMENT,
                vuid,
                format_args!("needs the `{mode}` execution mode"),
            );
        }
        rule.length.map_or(Ok(()), |vuid| self.check_length(variable, entry, vuid))
    }

    fn check_type_in(self, model: ExecutionModel) -> Result {
        const ARRAYED: Stages = Stages::TESSELLATION.or(Stages::GEOMETRY).or(Stages::MESH);
        let (Some((pattern, vuid)), ty) = (self.rule.ty, self.cx.data_type(self.applied)) else { return Ok(()) };
        let stage_has_arrays = ARRAYED.contains(model) || self.rule.per_primitive.is_some();
        let may_be_array = self.rule.may_be_arrayed && self.applied.member.is_none() && stage_has_arrays;
        let holds = pattern.matches(ty) || may_be_array && ty.form() == Form::Array && pattern.matches(ty.element());
        self.check_type(holds, &pattern, vuid)
    }

    fn check_per_primitive(self, variable: Variable<'_>, entry: &EntryPoint, rules: PerPrimitive) -> Result {
        let (Some((pattern, _)), ty) = (self.rule.ty, self.cx.data_type(self.applied)) else { return Ok(()) };
        let is_member = self.applied.member.is_some();
        let wanted = if is_member { pattern } else { pattern.array() };
        self.check_type(wanted.matches(ty), &wanted, rules.ty)?;
        let kind = Decoration::PerPrimitiveEXT;
        if !self.is_decorated(kind) {
            let problem = format_args!("must also be decorated with `{kind}` in a mesh shader");
            return self.fail(self.place(), BUILT_IN_REQUIREMENT, rules.decoration, problem);
        }
        self.check_length(variable, entry, if is_member { rules.block_length } else { rules.length })
    }

    fn check_length(self, Variable { id, ty, .. }: Variable<'_>, entry: &EntryPoint, vuid: Vuid) -> Result {
        let Some(mode) = entry.mode(self.cx, ExecutionMode::OutputPrimitivesEXT) else { return Ok(()) };
        let wanted = mode.word(2);
        let found = if ty.is_array() { ty.length() } else { Some(0) };
        let Some(found) = found.filter(|&found| found != wanted.into()) else { return Ok(()) };
        let problem = format_args!("needs an element for each of the mesh's {wanted} primitives, but {id} has {found}");
        self.fail(self.place(), BUILT_IN_TYPE, vuid, problem)
            .refine(|error| error.related(mode.place_of(2), "the number of primitives"))
    }

    /// A constant is used wherever a constant that is built from it is.
    #[cold]
    fn check_uses_of_constant(self) -> Result {
        let cx = self.cx;
        let allowed = self.rule.stages.map_or(Stages::ALL, |it| it.0);
        if cx.entry_points.iter().all(|entry| allowed.contains(entry.model)) {
            return Ok(());
        }
        let mut derived = FxHashSet::from_iter([self.applied.target]);
        for inst in cx.instructions() {
            if inst.id_operands().any(|(_, id)| derived.contains(&id)) {
                let user = cx.at(inst.index());
                derived.extend(inst.op().is_constant().then(|| inst.result()));
                user.for_each_entry_point(|entry| self.check_stage(&user, entry.model))?;
            }
        }
        Ok(())
    }
}
