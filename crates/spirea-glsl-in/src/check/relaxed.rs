//! The relaxed rules of `GL_EXT_vulkan_glsl_relaxed`, which take a shader that was written for OpenGL.

use super::qualifiers::Declared;
use super::repeats::Written;
use super::scope::Meaning;
use super::{Checker, shapes};
use crate::codes;
use crate::ids::VariableId;
use crate::loose::LooseUniforms;
use crate::options::Stage;
use crate::qualifiers::{Flags, Qualifiers, Slot, Storage};
use crate::source::{Report, Span};
use crate::syntax::Declarator;
use crate::tree::Variable;
use crate::types::{Contents, Member, Struct, StructId, Type};

impl<'a> Checker<'a> {
    /// Vulkan's name for the built-in variable `name`.
    pub(super) fn vulkan_name(&self, name: &'a str) -> &'a str {
        match name {
            _ if !self.context.options.relaxed || self.stage != Stage::Vertex => name,
            "gl_VertexID" => "gl_VertexIndex",
            "gl_InstanceID" => "gl_InstanceIndex",
            _ => name,
        }
    }

    /// Whether a uniform of this type goes into the default block.
    #[cold]
    pub(super) fn is_loose_uniform(&self, ty: Type) -> bool {
        let innermost = self.shader.types.innermost(ty);
        !innermost.is_opaque() && !matches!(innermost, Type::Void | Type::Error) && !self.holds(ty, Contents::SPIRV)
    }

    /// Declares a uniform as the next member of the default block, unless another stage has given it a place there.
    #[cold]
    pub(super) fn loose_uniform(&mut self, declared: &Declared, declarator: &Declarator, mut ty: Type) {
        let name = declarator.name;
        if let Some(initializer) = declarator.initializer {
            let value = self.initializer(initializer, ty);
            ty = self.complete(ty, self.ty(value));
            self.coerce(value, ty, "the variable");
            let report = Report::warning(codes::NOT_VULKAN, name.span, "the initializer of a uniform is ignored");
            self.report(report.help("have the host write this value to the block"));
        }
        if declared.qualifiers.has_slots() {
            let message = "a uniform in the default block has no layout of its own, so this one is ignored";
            self.report(Report::warning(codes::NOT_VULKAN, declared.span, message));
        }
        self.forbid_memory_layout(declared);
        self.forbid_flags(declared, Flags::MEMORY | Flags::DESCRIPTOR_HEAP, "a uniform that is not a handle");
        if let Some(report) = self.unfit_for_block(ty, name.span) {
            self.report(report);
            return self.declare(name, Meaning::Error);
        }
        let written = Written { storage: Storage::Uniform, qualifiers: Qualifiers::NONE, ty, value: None };
        if self.join_earlier(name, written) {
            return;
        }
        let (variable, block) = self.default_block(name.span);
        let mut qualifiers = Qualifiers::NONE;
        qualifiers.precision = declared.qualifiers.precision;
        let member = Member { name: self.text(name.symbol), ty, qualifiers, span: name.span };
        let types = &mut self.shader.types;
        let inherited = self.context.options.default_block.members.0.iter().position(|it| it.name == member.name);
        let index = inherited.unwrap_or(types[block].members.len());
        match inherited {
            Some(_) => types.edit_struct(block, |it| it.members[index] = member),
            None => types.add_member(block, member),
        }
        self.within_limits(Type::Struct(block), name.span);
        self.declare(name, Meaning::Member(variable, index as u32));
    }

    fn unfit_for_block(&self, ty: Type, span: Span) -> Option<Report> {
        Some(match () {
            () if self.holds(ty, Contents::OPAQUE) => {
                Report::unsupported(codes::UNSUPPORTED, span, "a uniform struct that holds a handle is not supported")
                    .help("declare the handle as a uniform of its own")
            }
            () if self.holds(ty, Contents::UNSIZED) => {
                Report::invalid(codes::ARRAY_SIZE, span, "this array needs a size")
            }
            () if self.holds(ty, Contents::COOPERATIVE | Contents::SUB_BYTE) => {
                Report::invalid(codes::DECLARATION, span, format!("a block cannot hold {}", self.show(ty)))
            }
            () => return None,
        })
    }

    /// The default block, which is declared where its first member is.
    fn default_block(&mut self, span: Span) -> (VariableId, StructId) {
        if let Some(known) = self.slots.default_block {
            return known;
        }
        let wanted = &self.context.options.default_block;
        let mut declared = Declared::new();
        let block = Some(self.block_layout(&mut declared, Storage::Uniform, span));
        let name = wanted.name.as_deref().unwrap_or("gl_DefaultUniformBlock");
        let members = shapes::members(&mut self.shader.types, &wanted.members.0, span);
        let block = self.shader.types.add_struct(Struct { name, members, block });
        let mut qualifiers = declared.qualifiers;
        for (slot, value) in [(Slot::Set, wanted.set), (Slot::Binding, wanted.binding)] {
            value.into_iter().for_each(|value| qualifiers.set(slot, value));
        }
        let variable = self.add_variable(Variable::new("", Type::Struct(block), Storage::Uniform, qualifiers, span));
        self.slots.bindings.bind_unnamed(&mut self.shader, &mut self.context, variable);
        *self.slots.default_block.insert((variable, block))
    }

    /// Checks the layout of the default block, now that it has every member.
    #[cold]
    pub(super) fn finish_default_block(&mut self) {
        let inherited = &self.context.options.default_block.members;
        let Some((variable, block)) = self.slots.default_block else {
            return self.shader.loose_uniforms.clone_from(inherited);
        };
        let majorness = self.shader[variable].qualifiers.flags & Flags::MAJORNESS;
        let inherit = |member: &mut Member| member.qualifiers.flags |= majorness;
        self.shader.types.edit_struct(block, |it| it.members.iter_mut().for_each(inherit));
        let layout = self.settings.default_layout(Storage::Uniform);
        self.check_offsets(block, layout);

        let fields = shapes::fields(&self.shader.types, block, layout);
        if let Some(index) = inherited.0.iter().zip(&fields).position(|(theirs, own)| theirs != own) {
            let Member { name, span, .. } = self.shader.types[block].members[index];
            self.error(codes::REDECLARED, span, format!("`{name}` has another type or layout in another stage"));
        }
        self.shader.loose_uniforms = LooseUniforms(fields);
    }
}
