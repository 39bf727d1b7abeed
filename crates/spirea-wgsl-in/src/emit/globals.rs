//! The variables outside functions.

use spirea_spirv::grammar::{Capability, Decoration, MemorySemantics, Op, StorageClass};
use spirea_spirv::{Id, Version, words};

use super::Emitter;
use super::expr::Operand;
use super::place::Place;
use crate::codes;
use crate::constant::Const;
use crate::source::{Report, Span};
use crate::syntax::{VariableId, VariableKind};
use crate::typed::Op as Typed;
use crate::types::{Access, Has, Space, Texture, TextureKind, Type};

/// SPIR-V's universal limit, less the built-ins that an entry point may add.
const MOST_VARIABLES: usize = 65_500;

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Global {
    /// No entry point uses it.
    #[default]
    Absent,
    Variable(Id, StorageClass),
    /// An override that is a specialization constant.
    Constant(Id),
    /// An override whose default needs instructions that specialization does not have. Each entry point stores it in
    /// `variable`, from `given` if the pipeline has set that.
    Computed {
        variable: Id,
        given: Id,
    },
}

impl Global {
    pub(super) fn variable(self) -> Option<Id> {
        if let Self::Variable(variable, _) | Self::Computed { variable, .. } = self { Some(variable) } else { None }
    }
}

impl Emitter<'_, '_> {
    pub(super) fn declare_globals(&mut self) {
        let module = self.module;
        let spec_ids = module.spec_ids();
        let mut count = 0;
        for entry in &module.entry_points {
            count += entry.inputs.len() + entry.outputs.len();
            for &id in &entry.globals {
                if let Global::Absent = self.globals[id] {
                    count += 1;
                    let is_override = module.syntax.variables[id].kind == VariableKind::Override;
                    self.globals[id] =
                        if is_override { self.declare_override(id, spec_ids[id]) } else { self.declare_variable(id) };
                }
            }
            if count > MOST_VARIABLES {
                let message =
                    format!("the module would have more than {MOST_VARIABLES} global variables, inputs and outputs");
                self.reports.add(Report::unsupported(
                    codes::LIMIT,
                    module.syntax.functions[entry.function].name.span,
                    message,
                ));
            }
        }
    }

    /// What a mention of a global variable or an override is.
    pub(super) fn global(&mut self, id: VariableId) -> Operand {
        let ty = self.module.variables[id].value.ty;
        match self.globals[id] {
            Global::Variable(variable, class) => {
                let mut place = Place::new(variable, class, ty);
                if let Type::Buffer(size) = ty {
                    place.view = Some(self.whole_view(&place, size));
                }
                self.add_place(place)
            }
            Global::Constant(constant) => constant.into(),
            Global::Computed { variable, .. } => self.load(Place::new(variable, StorageClass::Private, ty)).into(),
            Global::Absent => unreachable!("an entry point lists all that it reaches"),
        }
    }

    fn declare_variable(&mut self, id: VariableId) -> Global {
        let (module, variable) = (self.module, &self.module.variables[id]);
        let (name, ty, space) =
            (module.syntax.variables[id].name, variable.value.ty, variable.value.memory.map(|it| it.space));
        let (class, half_floats) = match space {
            None => (StorageClass::UniformConstant, None),
            Some(Space::Function | Space::Private) => (StorageClass::Private, None),
            Some(Space::Workgroup) => (StorageClass::Workgroup, None),
            Some(Space::Uniform) => (StorageClass::Uniform, Some(Capability::UniformAndStorageBuffer16BitAccess)),
            Some(Space::Storage) => (StorageClass::StorageBuffer, Some(Capability::StorageBuffer16BitAccess)),
            Some(Space::Immediate) => (StorageClass::PushConstant, Some(Capability::StoragePushConstant16)),
        };
        let has = module.types.has(ty);
        if has.contains(Has::F16) || has.contains(Has::BUFFER) && module.has_half_words {
            half_floats.into_iter().for_each(|it| self.code.builder.capability(it));
        }
        // Vulkan 1.2 requires the feature.
        if space == Some(Space::Uniform)
            && self.code.builder.version < Version::V1_5
            && has.intersects(Has::CLOSE_PACKING | Has::CLOSE_COLUMNS | Has::BUFFER)
        {
            let message = "this buffer is packed more closely than std140, which needs `uniformBufferStandardLayout`";
            let help = "enable that feature, or compile for Vulkan 1.2, where every device has it";
            self.reports.add(Report::warning(codes::NEEDS_HOST, name.span, message).help(help));
        }
        self.declare_length(ty);
        let pointee = if space.is_some_and(Space::is_host_shared) {
            self.code.block(ty, module.syntax.text(name))
        } else {
            self.code.ty(ty)
        };
        let initial = match (class, module.syntax.variables[id].initializer.map(|it| module.nodes[it.root()].op)) {
            (StorageClass::Private, None) => Some(self.code.constant(Const::Zero, ty)),
            (StorageClass::Private, Some(Typed::Const(value))) => Some(self.code.constant(value, ty)),
            (StorageClass::Workgroup, _) if self.has_zeroed_workgroups() => {
                Some(self.code.builder.constant(Op::ConstantNull, pointee, words![]))
            }
            _ => None,
        };
        let result = self.variable_at(name.span, class, pointee, initial);
        self.code.builder.name(result, module.syntax.text(name));
        if let Some(slot) = variable.slot {
            self.decorate_resource(result, id, slot);
        }
        Global::Variable(result, class)
    }

    pub(super) fn variable_at(&mut self, span: Span, class: StorageClass, ty: Id, initial: Option<Id>) -> Id {
        self.code.builder.satisfy(class.info().requires());
        let pointer = self.code.builder.pointer_type(class, ty);
        let operands = words![class, initial.unwrap_or_default()];
        self.code.global_at(span, Op::Variable, pointer, &operands[..1 + usize::from(initial.is_some())])
    }

    fn decorate_resource(&mut self, target: Id, id: VariableId, (group, binding): (u32, u32)) {
        let (value, builder) = (self.module.variables[id].value, &mut self.code.builder);
        builder.decorate(target, Decoration::DescriptorSet, &[group]);
        builder.decorate(target, Decoration::Binding, &[binding]);
        let (access, barrier) = match (value.memory, value.ty) {
            (Some(memory), _) if memory.space == Space::Storage => (memory.access, MemorySemantics::UniformMemory),
            (_, Type::Texture(Texture { kind: TextureKind::Storage(_, access), .. })) => {
                (access, MemorySemantics::ImageMemory)
            }
            _ => return,
        };
        match access {
            Access::Read => builder.decorate(target, Decoration::NonWritable, &[]),
            Access::Write => builder.decorate(target, Decoration::NonReadable, &[]),
            // Without this, a barrier need not show one invocation's writes to another.
            Access::ReadWrite if self.module.barriers.contains(barrier) => {
                builder.decorate(target, Decoration::Coherent, &[]);
            }
            Access::ReadWrite => {}
        }
    }

    /// Gives their values to the globals that an entry point uses and that have none from the start.
    pub(super) fn initialize_globals(&mut self, globals: &[VariableId]) {
        for &id in globals {
            let Some(initializer) = self.module.syntax.variables[id].initializer else { continue };
            let (variable, value) = match self.globals[id] {
                Global::Computed { variable, given } => (variable, self.given_or_default(id, given, initializer)),
                Global::Variable(variable, _)
                    if !matches!(self.module.nodes[initializer.root()].op, Typed::Const(_)) =>
                {
                    (variable, self.value_of(initializer).id)
                }
                _ => continue,
            };
            self.code.effect(Op::Store, &[variable, value]);
        }
    }
}
