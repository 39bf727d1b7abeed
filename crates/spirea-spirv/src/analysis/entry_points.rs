//! Entry points, their execution modes, and sets of stages.

use std::fmt;

use smallvec::SmallVec;

use super::{Budget, Repeat};
use crate::grammar::{ExecutionMode, ExecutionModel, Op};
use crate::{Id, Inst, Module};

/// A set of execution models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stages(u32);

impl Stages {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self::of(ExecutionModel::ALL);
    pub const VERTEX: Self = Self::of(&[ExecutionModel::Vertex]);
    pub const TESS_CONTROL: Self = Self::of(&[ExecutionModel::TessellationControl]);
    pub const TESS_EVALUATION: Self = Self::of(&[ExecutionModel::TessellationEvaluation]);
    pub const TESSELLATION: Self = Self::TESS_CONTROL.or(Self::TESS_EVALUATION);
    pub const GEOMETRY: Self = Self::of(&[ExecutionModel::Geometry]);
    pub const FRAGMENT: Self = Self::of(&[ExecutionModel::Fragment]);
    pub const COMPUTE: Self = Self::of(&[ExecutionModel::GLCompute]);
    pub const KERNEL: Self = Self::of(&[ExecutionModel::Kernel]);
    pub const TASK_EXT: Self = Self::of(&[ExecutionModel::TaskEXT]);
    pub const MESH_EXT: Self = Self::of(&[ExecutionModel::MeshEXT]);
    pub const TASK: Self = Self::of(&[ExecutionModel::TaskNV, ExecutionModel::TaskEXT]);
    pub const MESH: Self = Self::of(&[ExecutionModel::MeshNV, ExecutionModel::MeshEXT]);
    pub const RAY_GENERATION: Self = Self::of(&[ExecutionModel::RayGenerationKHR]);
    pub const INTERSECTION: Self = Self::of(&[ExecutionModel::IntersectionKHR]);
    pub const ANY_HIT: Self = Self::of(&[ExecutionModel::AnyHitKHR]);
    pub const CLOSEST_HIT: Self = Self::of(&[ExecutionModel::ClosestHitKHR]);
    pub const MISS: Self = Self::of(&[ExecutionModel::MissKHR]);
    pub const CALLABLE: Self = Self::of(&[ExecutionModel::CallableKHR]);
    /// The shader stages that run in workgroups.
    pub const WORKGROUP: Self = Self::COMPUTE.or(Self::TASK).or(Self::MESH);
    pub const RAY_TRACING: Self = (Self::RAY_GENERATION.or(Self::INTERSECTION).or(Self::ANY_HIT))
        .or(Self::CLOSEST_HIT.or(Self::MISS).or(Self::CALLABLE));

    pub const fn of(mut models: &[ExecutionModel]) -> Self {
        let mut bits = 0;
        while let [model, rest @ ..] = models {
            bits |= 1 << *model as u32;
            models = rest;
        }
        Self(bits)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn contains(self, model: ExecutionModel) -> bool {
        self.intersects(Self::of(&[model]))
    }

    pub fn models(self) -> impl Iterator<Item = ExecutionModel> + Clone {
        ExecutionModel::ALL.iter().copied().filter(move |&model| self.contains(model))
    }
}

/// Reads as `Vertex, Geometry or Fragment`.
impl fmt::Display for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let last = self.0.count_ones() as usize;
        for (count, model) in (1..).zip(self.models()) {
            let separator = [", ", " or ", ""][2usize.saturating_sub(last - count)];
            write!(f, "{model}{separator}")?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// The index of its `OpEntryPoint`. The name is at position 2.
    pub instruction: u32,
    pub model: ExecutionModel,
    pub function: Id,
    /// Each execution mode, with the index of the instruction that sets it. Its parameters start at position 2.
    pub modes: SmallVec<[(ExecutionMode, u32); 4]>,
    /// The position of the first id of its interface.
    pub interface_start: usize,
}

impl EntryPoint {
    pub fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.modes.iter().any(|it| it.0 == mode)
    }

    /// The instruction that sets `mode`.
    pub fn mode<'m>(&self, module: &'m Module<'m>, mode: ExecutionMode) -> Option<Inst<'m>> {
        self.modes.iter().find(|it| it.0 == mode).map(|it| module.inst(it.1))
    }

    pub fn name<'m>(&self, module: &'m Module<'m>) -> std::borrow::Cow<'m, str> {
        module.inst(self.instruction).string(2)
    }

    pub fn interface<'m>(&self, module: &'m Module<'m>) -> impl ExactSizeIterator<Item = Id> + Clone + use<'m> {
        module.inst(self.instruction).ids_from(self.interface_start)
    }
}

#[derive(Default)]
pub(super) struct Builder {
    entry_points: Vec<EntryPoint>,
    modes: SmallVec<[(Id, u32); 4]>,
}

impl Builder {
    pub(super) fn record(&mut self, inst: Inst<'_>) {
        if inst.op() != Op::EntryPoint {
            self.modes.push((inst.id(0), inst.index()));
        } else if let Some(model) = inst.get(0) {
            if self.entry_points.is_empty() {
                let together = inst.module().ops().skip(inst.index() as usize).take_while(|&op| op == Op::EntryPoint);
                self.entry_points.reserve_exact(together.count());
            }
            let instruction = inst.index();
            let function = inst.id(1);
            let interface_start = inst.after_string(2);
            self.entry_points.push(EntryPoint {
                instruction,
                model,
                function,
                modes: SmallVec::new(),
                interface_start,
            });
        }
    }

    /// A mode names a function, so it holds for every entry point of that function.
    pub(super) fn finish(mut self, module: &Module<'_>, budget: &mut Budget) -> Vec<EntryPoint> {
        self.modes.sort_unstable();
        for entry in &mut self.entry_points {
            let from = &self.modes[self.modes.partition_point(|it| it.0 < entry.function)..];
            let own = from.iter().take_while(|it| it.0 == entry.function);
            for mode in own.filter_map(|&(_, index)| Some((module.inst(index).get(1)?, index))) {
                entry.modes.push(mode);
            }
            if !budget.spend(Repeat::SharedCode, entry.modes.len(), entry.instruction) {
                break;
            }
        }
        self.entry_points
    }
}
