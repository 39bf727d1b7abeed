//! Built-in variables. Each joins the shader when it is first named.

use spirea_spirv::Version;
use spirea_spirv::grammar::{BuiltIn, ExecutionMode};

use super::Checker;
use super::qualifiers::Declared;
use super::scope::{Meaning, Use};
use crate::availability::{ALWAYS, Availability, NEVER, Stages, since, with};
use crate::extensions::Extension;
use crate::ids::{ExprId, VariableId};
use crate::options::Stage;
use crate::qualifiers::{Flags, Precision, Qualifiers, Slot, Storage};
use crate::source::Span;
use crate::syntax::{Declarator, Name};
use crate::tree::{ExprKind, Number, Variable};
use crate::types::{Block, Contents, Member, Packing, Scalar, Size, Struct, Type};
use crate::{builtins, codes, syntax};

const MICROMAPS: &str = "gl_EnableOpacityMicromapEXT";
const HAS_MICROMAPS: Availability = with(&[Extension::EXT_opacity_micromap_ray_query_mode]);

impl<'a> Checker<'a> {
    /// What a name means as a value.
    #[inline]
    pub(super) fn meaning(&mut self, name: Name) -> Meaning {
        match self.scopes.get(name.symbol) {
            Meaning::Nothing => self.built_in(name),
            meaning => meaning,
        }
    }

    #[inline(never)]
    fn built_in(&mut self, name: Name) -> Meaning {
        let text = self.text(name.symbol);
        let span = name.span;
        let what = format_args!("`{text}`");
        let holds = |block: &&builtins::Block| match block.instance {
            "" => block.members.iter().any(|member| member.name == text),
            instance => instance == text,
        };
        let meaning = if !text.starts_with("gl_") {
            return Meaning::Nothing;
        } else if let Some(block) = builtins::blocks(self.stage, *self.source.extensions.at(span)).find(holds) {
            if self.redeclared_block(block).is_some() {
                let message = format!("{what} is not in this shader's declaration of `{}`", block.name);
                self.error(codes::UNDECLARED, span, message);
                return Meaning::Error;
            }
            let named = block.members.iter().find(|member| member.name == text);
            if named.is_some_and(|member| !self.require(&member.availability, span, what)) {
                return Meaning::Error;
            }
            let mut members = Vec::with_capacity(block.members.len());
            for member in block.members {
                if self.context.is_available(&member.availability, span) {
                    members.push(self.built_in_member(member, block, span));
                }
            }
            let id = self.add_built_in_block(block, members, Size::UNSIZED, Qualifiers::NONE, span);
            self.shader[id].is_optional = true;
            return self.scopes.get(name.symbol);
        } else if let Some(variable) = builtins::variable(self.vulkan_name(text), self.stage) {
            if !self.require(&variable.availability, span, what) {
                Meaning::Error
            } else {
                self.check_built_in(variable, span);
                self.view_of_built_in(variable, span)
            }
        } else if let Some(constant) = builtins::constant(text) {
            self.require(&constant.availability, span, what);
            let scalar = constant.ty.scalar().unwrap_or(Scalar::I32);
            let value = self.constant(constant.ty, constant.value.iter().map(|&it| Number::from_int(it, scalar)), span);
            self.full_precision_constant(value)
        } else if text == "gl_WorkGroupSize" {
            let needs = since(430, 310).or(&[Extension::ARB_compute_shader]).only_in(Stages::WORKGROUP);
            if self.require(&needs, span, what) && !self.settings.has_workgroup_size() {
                self.error(
                    codes::LAYOUT,
                    span,
                    "`gl_WorkGroupSize` cannot be read before the workgroup's size is declared",
                );
            }
            let size = self.workgroup_size(span);
            return self.full_precision_constant(size);
        } else if matches!(text, "gl_FragColor" | "gl_FragData")
            && self.stage == Stage::Fragment
            && !self.version.is_at_least(420, 300)
        {
            Meaning::Variable(self.add_old_color(text, span))
        } else if text == MICROMAPS {
            self.require(&HAS_MICROMAPS, span, what);
            return Meaning::Constant(self.micromaps(span));
        } else {
            return Meaning::Nothing;
        };
        self.scopes.set_global(name, meaning);
        meaning
    }

    /// Checks what a variable's availability leaves unsaid.
    fn check_built_in(&mut self, variable: &builtins::Variable, span: Span) {
        if matches!(
            variable.availability.extensions,
            [Extension::KHR_shader_subgroup_basic | Extension::KHR_shader_subgroup_ballot]
        ) {
            self.context.require_spirv(Version::V1_3, span, format_args!("`{}`", variable.name));
        }
        let primitives = [
            (BuiltIn::PrimitivePointIndicesEXT, ExecutionMode::OutputPoints, "points"),
            (BuiltIn::PrimitiveLineIndicesEXT, ExecutionMode::OutputLinesEXT, "lines"),
            (BuiltIn::PrimitiveTriangleIndicesEXT, ExecutionMode::OutputTrianglesEXT, "triangles"),
        ];
        if primitives.iter().any(|row| row.0 == variable.built_in)
            && let Some((.., shape)) =
                primitives.iter().find(|row| row.0 != variable.built_in && self.shader.has_mode(row.1))
        {
            self.error(codes::LAYOUT, span, format!("`{}` is not for a mesh of {shape}", variable.name));
        }
    }

    /// Whether an input can change while an invocation runs.
    fn is_volatile(&self, built_in: BuiltIn) -> bool {
        match built_in {
            BuiltIn::HelperInvocation => self.context.options.target_env.spirv_version() >= Version::V1_6,
            BuiltIn::RayTmaxKHR => self.stage == Stage::Intersection,
            // A shader that has run another may go on in a different subgroup.
            _ => {
                (builtins::is_about_subgroup(built_in) || matches!(built_in, BuiltIn::SMIDNV | BuiltIn::WarpIDNV))
                    && (Stages::RAY_TRACING - Stages::ANY_HIT).has(self.stage)
            }
        }
    }

    fn full_precision_constant(&mut self, value: ExprId) -> Meaning {
        self.shader.exprs[value].precision = Precision::High;
        Meaning::Constant(value)
    }

    /// Old versions have outputs of their own for colors, which to Vulkan are ordinary ones from location 0.
    fn add_old_color(&mut self, name: &'a str, span: Span) -> VariableId {
        let color = Type::vector(Scalar::F32, 4);
        let ty = if name == "gl_FragData" { self.shader.types.array_of(color, Size::UNSIZED) } else { color };
        let mut qualifiers = Qualifiers::NONE;
        qualifiers.set(Slot::Location, 0);
        let id = self.add_variable(Variable::new(name, ty, Storage::Output, qualifiers, span));
        self.shader[id].is_optional = true;
        self.join_interface(id);
        id
    }

    fn built_in_declaration(&mut self, variable: &builtins::Variable) -> (Type, Qualifiers) {
        let mut qualifiers = Qualifiers::NONE;
        qualifiers.built_in = Some(variable.built_in);
        qualifiers.flags = variable.flags;
        if self.precision_key(variable.ty).is_some() {
            qualifiers.precision = if self.version.is_es() { variable.precision } else { Precision::High };
        }
        let views = variable.flags.contains(Flags::PER_VIEW).then_some(Size::new(builtins::MAX_VIEWS));
        let types = &mut self.shader.types;
        (variable.array.into_iter().chain(views).fold(variable.ty, |ty, size| types.array_of(ty, size)), qualifiers)
    }

    /// What a variable's name means, which may be another variable or something computed from one.
    fn view_of_built_in(&mut self, variable: &'static builtins::Variable, span: Span) -> Meaning {
        let viewed = variable.view.and_then(|view| builtins::variable(view.of, self.stage)).unwrap_or(variable);
        let known = self.shader.variables.iter().position(|it| it.name == viewed.name);
        let id = known.map_or_else(|| self.add_built_in(viewed, span), VariableId::new);
        let Some(function) = variable.view.and_then(|view| view.through) else { return Meaning::Variable(id) };
        let argument = self.variable_node(id, span);
        let arguments = self.shader.arguments.extend([argument]);
        Meaning::Constant(self.node(ExprKind::Builtin(function, arguments), variable.ty, span))
    }

    fn add_built_in(&mut self, variable: &'static builtins::Variable, span: Span) -> VariableId {
        let (ty, mut qualifiers) = self.built_in_declaration(variable);
        qualifiers.flags.set(Flags::VOLATILE, self.is_volatile(variable.built_in));
        if self.stage == Stage::Fragment && variable.storage == Storage::Input && self.holds(ty, Contents::INTEGER) {
            qualifiers.flags |= Flags::FLAT;
        }
        let id = self.add_variable(Variable::new(variable.name, ty, variable.storage, qualifiers, span));
        self.shader[id].is_optional = true;
        self.fit_arrayed(id, span);
        id
    }

    fn built_in_member(
        &mut self,
        member: &'static builtins::Variable,
        block: &builtins::Block,
        span: Span,
    ) -> Member<'a> {
        let (ty, mut qualifiers) = self.built_in_declaration(member);
        qualifiers.flags |= block.flags;
        Member { name: member.name, ty, qualifiers, span }
    }

    fn add_built_in_block(
        &mut self,
        block: &'static builtins::Block,
        members: Vec<Member<'a>>,
        size: Size,
        mut qualifiers: Qualifiers,
        span: Span,
    ) -> VariableId {
        let id = VariableId::new(self.shader.variables.len());
        let mut declare = |name, meaning| {
            if let Some(symbol) = self.source.symbols.find(name) {
                self.scopes.set_global(Name { symbol, span }, meaning);
            }
        };
        match block.instance {
            "" => (0..).zip(&members).for_each(|(index, member)| declare(member.name, Meaning::Member(id, index))),
            instance => declare(instance, Meaning::Variable(id)),
        }
        let layout = Block { storage: block.storage, packing: Packing::None, alignment: 0 };
        let types = &mut self.shader.types;
        let ty = Type::Struct(types.add_struct(Struct { name: block.name, members, block: Some(layout) }));
        let ty = if block.instance.is_empty() { ty } else { types.array_of(ty, size) };
        qualifiers.flags |= block.flags;
        self.add_variable(Variable::new(block.instance, ty, block.storage, qualifiers, span));
        self.fit_arrayed(id, span);
        id
    }

    /// The variable of a built-in block, once it has been used or redeclared.
    fn redeclared_block(&self, block: &builtins::Block) -> Option<&Variable<'a>> {
        let types = &self.shader.types;
        let is_block = |it: &&Variable| {
            it.storage == block.storage && types.block(it.ty).is_some_and(|(id, _)| types[id].name == block.name)
        };
        self.shader.variables.iter().find(is_block)
    }

    /// `out gl_PerVertex { vec4 gl_Position; };`
    pub(super) fn redeclare_block(&mut self, declared: &Declared, storage: Storage, syntax: &syntax::Block) {
        let name = self.text(syntax.name.symbol);
        let span = syntax.name.span;
        let Some(block) = builtins::blocks(self.stage, *self.source.extensions.at(span))
            .find(|it| it.name == name && it.storage == storage)
        else {
            let message = format!("this stage has no `{} {name}` to declare again", storage.keyword());
            return self.error(codes::RESERVED, span, message);
        };
        let instance = syntax.instance.map_or("", |instance| self.text(instance.name.symbol));
        let is_passed_through =
            instance.is_empty() && storage == Storage::Input && declared.qualifiers.flags.contains(Flags::PASSTHROUGH);
        let block = if is_passed_through { &builtins::PASSED_THROUGH } else { block };
        if instance != block.instance {
            let wanted = if block.instance.is_empty() {
                "no instance name".to_owned()
            } else {
                format!("the instance name `{}`", block.instance)
            };
            return self.error(codes::REDECLARED, span, format!("`{name}` must have {wanted}"));
        }
        if self.redeclared_block(block).is_some() {
            let message = format!("`{name}` can be declared again only once, and before it is used");
            return self.error(codes::REDECLARED, span, message);
        }
        let slots = [Slot::XfbBuffer, Slot::XfbOffset, Slot::XfbStride, Slot::Stream];
        self.allow_slots(declared, &slots, "a block of built-ins");
        self.forbid_flags(declared, Flags::PATCH, "a block of built-ins");
        let mut members = self.members(syntax.members, |cx, own, member| {
            cx.allow_slots(own, &slots, "a built-in");
            match block.members.iter().find(|known| known.name == member.name) {
                Some(known) => {
                    if known.availability.desktop == NEVER && known.built_in != BuiltIn::PrimitiveShadingRateKHR {
                        cx.require(&known.availability, member.span, format_args!("`{}`", known.name));
                    }
                    let known = cx.built_in_member(known, block, member.span);
                    cx.check_same_type(member.name, known.ty, member.ty, member.span);
                    member.qualifiers.built_in = known.qualifiers.built_in;
                    member.qualifiers.flags |= known.qualifiers.flags;
                }
                None => {
                    cx.error(codes::REDECLARED, member.span, format!("`{name}` has no member named `{}`", member.name));
                }
            }
        });
        if !self.has(Extension::EXT_fragment_shading_rate, span) {
            // This member would need its capability even if it were never used.
            members.retain(|member| member.qualifiers.built_in != Some(BuiltIn::PrimitiveShadingRateKHR));
        }
        let shape = syntax.instance.map_or(Type::INT, |instance| self.with_dimensions(Type::INT, instance.dimensions));
        let size = self.shader.types.length(shape);
        if size.is_none() && !instance.is_empty() {
            self.error(codes::REDECLARED, span, format!("`{instance}` must be an array"));
        }
        let id = self.add_built_in_block(block, members, size.unwrap_or(Size::UNSIZED), declared.qualifiers, span);
        // A block that is not declared again is older than any default, and so stays in stream 0.
        if storage == Storage::Output {
            self.feedback.capture(&mut self.shader, &mut self.context, id);
        }
    }

    fn check_same_type(&mut self, name: &str, known: Type, written: Type, span: Span) -> bool {
        let is_same = self.complete(known, written) == self.complete(written, known);
        if !is_same && !written.is_error() {
            self.error(codes::REDECLARED, span, format!("the type of `{name}` is {}", self.show(known)));
        }
        is_same
    }

    /// Declares a built-in again to give it a size or qualifiers. Says whether the name is one.
    #[cold]
    pub(super) fn redeclare_built_in(&mut self, declared: &Declared, declarator: &Declarator, ty: Type) -> bool {
        let text = self.text(declarator.name.symbol);
        let span = declarator.name.span;
        if text == MICROMAPS {
            self.redeclare_micromaps(declared, declarator, ty);
            return true;
        }
        // With intrinsics, a shader may declare for itself a built-in whose extension it does not enable.
        let is_unavailable = |it: &builtins::Variable| !self.context.is_available(&it.availability, span);
        if self.has(Extension::EXT_spirv_intrinsics, span)
            && builtins::variable(text, self.stage).is_some_and(is_unavailable)
        {
            return false;
        }
        let (id, member) = match self.meaning(declarator.name) {
            Meaning::Variable(id) => (id, None),
            Meaning::Member(id, index) => (id, Some(index)),
            meaning => return matches!(meaning, Meaning::Error),
        };
        self.shader[id].is_optional = false;
        self.check_redeclaration(declared, declarator.name);
        let known = member.map_or(self.shader[id].ty, |index| self.shader.types.part(self.shader[id].ty, index));
        if declared.storage != Some(self.shader[id].storage) || declarator.initializer.is_some() {
            let message = format!("`{text}` is `{}`, with no initializer", self.shader[id].storage.keyword());
            self.error(codes::REDECLARED, span, message);
        } else if self.check_same_type(text, known, ty, span) {
            let ty = self.complete(ty, known);
            let flags = declared.qualifiers.flags
                & (Flags::INVARIANT
                    | Flags::PRECISE
                    | Flags::PER_PRIMITIVE
                    | Flags::VIEWPORT_RELATIVE
                    | Flags::OVERRIDE_COVERAGE);
            match (member, self.shader[id].ty) {
                (Some(index), Type::Struct(block)) => self.shader.types.edit_struct(block, |it| {
                    let member = &mut it.members[index as usize];
                    member.ty = ty;
                    member.qualifiers.flags |= flags;
                }),
                _ => {
                    let variable = &mut self.shader[id];
                    variable.ty = ty;
                    variable.qualifiers.flags |= flags;
                    if let Some(offset) = declared.qualifiers.get(Slot::SecondaryViewOffset) {
                        variable.qualifiers.set(Slot::SecondaryViewOffset, offset);
                    }
                }
            }
        }
        self.allow_slots(declared, &[Slot::SecondaryViewOffset], "a built-in");
        match declared.redeclares {
            Some((variable, _)) if variable != text => {
                self.error(codes::LAYOUT, declared.span, format!("this layout applies only to `{variable}`"));
            }
            layout if text == "gl_FragDepth" => {
                let mode = layout.and_then(|(_, mode)| mode);
                self.settings.set_depth_layout(&mut self.shader, &mut self.context, mode, span);
            }
            _ => {}
        }
        true
    }

    /// Only a few built-ins may be declared again, to give them a size or a layout.
    fn check_redeclaration(&mut self, declared: &Declared, name: Name) {
        let text = self.text(name.symbol);
        let needs = match text {
            _ if self.has(Extension::EXT_spirv_intrinsics, name.span) => return,
            "gl_FragCoord" => since(0, NEVER),
            "gl_FragDepth" => since(0, NEVER).or(&[Extension::EXT_conservative_depth]),
            "gl_ClipDistance" | "gl_CullDistance" | "gl_SampleMask" | "gl_SampleMaskIn" | "gl_FragStencilRefARB" => {
                ALWAYS
            }
            _ if self.stage == Stage::Mesh && (text.ends_with("IndicesEXT") || text == "gl_PrimitiveIndicesNV") => {
                ALWAYS
            }
            "gl_Layer" if self.stage != Stage::Fragment => {
                with(&[Extension::NV_viewport_array2, Extension::NV_stereo_view_rendering])
            }
            // There are no blocks to declare these in yet.
            "gl_Position" | "gl_PointSize" if self.version.number == 140 => ALWAYS,
            _ => return self.error(codes::RESERVED, name.span, format!("`{text}` cannot be declared again")),
        };
        self.require(&needs, name.span, format_args!("declaring `{text}` again"));
        if !text.starts_with("gl_SampleMask") {
            self.forbid_flags(declared, (Flags::INTERPOLATION - Flags::SMOOTH) | Flags::AUXILIARY, "this built-in");
        }
        if matches!(text, "gl_FragCoord" | "gl_FragDepth") && self.scopes.redeclare(name.symbol) == Use::Used {
            self.error(codes::REDECLARED, name.span, format!("`{text}` can be declared again only before it is used"));
        }
    }

    fn redeclare_micromaps(&mut self, declared: &Declared, declarator: &Declarator, ty: Type) {
        self.require(&HAS_MICROMAPS, declarator.name.span, format_args!("`{MICROMAPS}`"));
        let value = declarator.initializer.map(|initializer| self.initializer(initializer, ty));
        let is_plain = ty == Type::BOOL && declared.qualifiers.flags == Flags::CONST && !declared.has_layout();
        self.computed.micromaps =
            value.filter(|&value| is_plain && self.ty(value) == ty && self.shader.constant(value).is_some());
        if self.computed.micromaps.is_none() {
            let message = format!("write `const bool {MICROMAPS} = true;` or `layout(constant_id = N) {MICROMAPS};`");
            self.error(codes::REDECLARED, declarator.name.span, message);
        }
    }

    /// `layout(constant_id = 1) gl_MaxDrawBuffers;`. Says whether the declaration is of that kind.
    pub(super) fn specialize_built_in(&mut self, declared: &Declared, name: Name) -> bool {
        let text = self.text(name.symbol);
        if !declared.qualifiers.has(Slot::ConstantId) || !text.starts_with("gl_") {
            return false;
        }
        let Meaning::Constant(value) = self.meaning(name) else { return false };
        if !self.ty(value).is_scalar() {
            return false;
        }
        let id = self.add_specialized(
            Variable::new(text, self.ty(value), Storage::Specialized, declared.qualifiers, name.span),
            value,
        );
        self.scopes.set_global(name, Meaning::Variable(id));
        if text == MICROMAPS {
            self.computed.micromaps = Some(self.variable_node(id, name.span));
        }
        true
    }
}
