//! Entry points and their execution modes.

use spirea_spirv::grammar::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op};
use spirea_spirv::{Id, Version, words};

use super::Emitter;
use super::varyings::Interface;
use crate::codes;
use crate::source::Report;
use crate::typed::{DepthMode, EntryPoint, Stage};
use crate::types::{Scalar, Type};

/// The size of a workgroup along one axis.
#[derive(Clone, Copy)]
pub(super) enum Size {
    Fixed(u32),
    Specialized(Id),
}

impl Emitter<'_, '_> {
    pub(super) fn entry_point(&mut self, entry: &EntryPoint) {
        if self.code.is_full() {
            return;
        }
        let (id, name) = (self.code.builder.id(), self.module.syntax.functions[entry.function].name);
        let mut interface = Interface::new(entry.stage, name.span, self.workgroup_size(entry));
        self.modes(entry, id, interface.sizes);
        self.forget_function();
        self.begin_function(entry.function, id, Type::Void, &[]);
        self.code.line(name.span);
        self.read_inputs(entry, &mut interface);
        self.declare_outputs(entry, &mut interface);
        self.initialize_globals(&entry.globals);
        self.zero_workgroup(&entry.globals, &mut interface);
        self.body(entry.function);

        if self.code.builder.version >= Version::V1_4 {
            interface.variables.extend(entry.globals.iter().filter_map(|&it| self.globals[it].variable()));
        }
        let model = [ExecutionModel::Vertex, ExecutionModel::Fragment, ExecutionModel::GLCompute][entry.stage as usize];
        self.code.builder.entry_points.push_string(
            Op::EntryPoint,
            words![model, id],
            self.module.syntax.text(name),
            &interface.variables,
        );
    }

    fn workgroup_size(&mut self, entry: &EntryPoint) -> [Size; 3] {
        let mut sizes = [Size::Fixed(1); 3];
        for (size, &expr) in sizes.iter_mut().zip(&self.module.syntax.exprs[entry.workgroup_size]) {
            *size = match self.module.numbers(expr.root()) {
                Some(value) => Size::Fixed(value.numbers[0].bits() as u32),
                None => Size::Specialized(self.size(expr, None)),
            };
        }
        sizes
    }

    pub(super) fn size_id(&mut self, size: Size) -> Id {
        match size {
            Size::Fixed(size) => self.code.u32(size),
            Size::Specialized(id) => id,
        }
    }

    fn modes(&mut self, entry: &EntryPoint, id: Id, sizes: [Size; 3]) {
        let modes = &mut self.code.builder.modes;
        match (entry.stage, sizes) {
            (Stage::Vertex, _) => {}
            (Stage::Fragment, _) => {
                modes.push(Op::ExecutionMode, words![id, ExecutionMode::OriginUpperLeft]);
                if let Some(depth) =
                    entry.outputs.iter().find(|it| it.io.built_in.is_some_and(|it| it.spirv == BuiltIn::FragDepth))
                {
                    modes.push(Op::ExecutionMode, words![id, ExecutionMode::DepthReplacing]);
                    if let Some(mode) = depth.io.depth_mode {
                        let mode = if mode == DepthMode::Less {
                            ExecutionMode::DepthLess
                        } else {
                            ExecutionMode::DepthGreater
                        };
                        modes.push(Op::ExecutionMode, words![id, mode]);
                    }
                }
            }
            (Stage::Compute, [Size::Fixed(x), Size::Fixed(y), Size::Fixed(z)]) => {
                modes.push(Op::ExecutionMode, words![id, ExecutionMode::LocalSize, x, y, z]);
            }
            (Stage::Compute, _) => self.specialized_size(entry, id, sizes),
        }
        if let Some(size) = entry.subgroup_size {
            let report =
                Report::warning(codes::NEEDS_HOST, self.span(size.root()), "SPIR-V cannot ask for a size of subgroup");
            self.reports
                .add(report.help("give it to the pipeline, in `VkPipelineShaderStageRequiredSubgroupSizeCreateInfo`"));
        }
    }

    /// Whether the compute shaders write their sizes alike, so that one size for the module will do.
    fn has_one_size(&self) -> bool {
        let syntax = &self.module.syntax;
        let written =
            |entry: &EntryPoint| syntax.exprs[entry.workgroup_size].iter().map(|&it| self.code.text(syntax.span(it)));
        let mut kernels = self.module.entry_points.iter().filter(|it| it.stage == Stage::Compute);
        kernels.next().is_none_or(|first| kernels.all(|other| written(first).eq(written(other))))
    }

    /// `LocalSizeId` needs Vulkan 1.3 or an extension. The older way sets one size for the whole module.
    fn specialized_size(&mut self, entry: &EntryPoint, id: Id, sizes: [Size; 3]) {
        let [x, y, z] = sizes.map(|it| self.size_id(it));
        let (span, version) = (self.module.syntax.functions[entry.function].name.span, self.code.builder.version);
        let is_first = self.has_one_size.is_none();
        let has_one_size = self.has_one_size.unwrap_or_else(|| self.has_one_size());
        self.has_one_size = Some(has_one_size);
        if version < Version::V1_6 && has_one_size {
            if is_first {
                let ty = self.code.numeric(Scalar::U32.times(3));
                let size = self.code.builder.global(Op::SpecConstantComposite, Some(ty), &[x, y, z]);
                self.code.builder.decorate(size, Decoration::BuiltIn, words![BuiltIn::WorkgroupSize]);
            }
            self.code.builder.modes.push(Op::ExecutionMode, words![id, ExecutionMode::LocalSize, 1, 1, 1]);
        } else if version >= Version::V1_2 {
            self.code.builder.modes.push(Op::ExecutionModeId, words![id, ExecutionMode::LocalSizeId, x, y, z]);
            if version < Version::V1_6 && is_first {
                let message =
                    "overrides size this workgroup and another differs, which needs the feature `maintenance4`";
                let help = "enable it, or give each compute shader the same `@workgroup_size`";
                self.reports.add(Report::warning(codes::NEEDS_HOST, span, message).help(help));
            }
        } else {
            self.refuse(
                span,
                "in SPIR-V 1.0, overrides can size workgroups only if every compute shader has the same size",
                "compile for Vulkan 1.1 or later",
            );
        }
    }
}
