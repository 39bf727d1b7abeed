//! Entry points and their execution modes.

use std::cell::LazyCell;

use smallvec::SmallVec;
use spirea_spirv::grammar::{Decoration, ExecutionMode, ExecutionModel, StorageClass};
use spirea_spirv::{Id, Inst as SpvInst};

use super::Importer;
use crate::refusal::UNSUPPORTED_ENTRY_POINT;
use crate::{BuiltIn, EntryPoint, GlobalId, Kind, Mode, Name, Result, Stage, Type, Value};

impl Importer<'_> {
    pub(super) fn entry_points(&mut self) -> Result {
        let spirv = self.spirv;
        let names = self.options.entry_points;
        let is_chosen = |name: &str| names.iter().any(|it| it == name);
        if let Some(first) = spirv.entry_points.first().filter(|_| !names.is_empty())
            && !spirv.entry_points.iter().any(|entry| is_chosen(&entry.name(spirv)))
        {
            self.m.origin = first.instruction;
            let message = format_args!("the module has no entry point named `{}`", names.join("` or `"));
            return Err(self
                .m
                .refuse(UNSUPPORTED_ENTRY_POINT, message)
                .help("`spirea reflect` lists those that it has"));
        }
        if spirv.entry_points.is_empty() {
            let error = self.m.refuse(UNSUPPORTED_ENTRY_POINT, "the module has no entry point");
            return Err(error.help("link it into a shader that has one"));
        }
        let built_in = (Decoration::BuiltIn, BuiltIn::WorkgroupSize.word());
        let sizer = LazyCell::new(|| spirv.decorations.all().iter().rfind(|it| (it.kind, it.value) == built_in));
        let mark = self.m.begin();
        self.m.splice(self.m.overrides);
        for entry in spirv.entry_points.iter().filter(|entry| names.is_empty() || is_chosen(&entry.name(spirv))) {
            if self.is_omitted(entry.instruction) {
                continue;
            }
            self.m.origin = entry.instruction;
            let stage = match entry.model {
                ExecutionModel::Vertex => Stage::Vertex,
                ExecutionModel::Fragment => Stage::Fragment,
                ExecutionModel::GLCompute => Stage::Compute,
                model => Stage::Other(model),
            };
            let mut imported = EntryPoint {
                name: self.m.add_name(spirv.inst(entry.instruction).bytes(2)),
                stage,
                function: self.declare_function(entry.function),
                inputs: SmallVec::new(),
                outputs: self.variables(entry.interface(spirv), StorageClass::Output)?,
                workgroup_size: [Value::NONE; 3],
                modes: SmallVec::new(),
                origin: entry.instruction,
            };
            for &(mode, instruction) in &entry.modes {
                self.m.origin = instruction;
                if !self.is_omitted(instruction) {
                    self.execution_mode(mode, self.spirv.inst(instruction), &mut imported)?;
                }
            }
            (self.options.admission.check_entry_point)(&mut self.m, &imported)?;
            if stage == Stage::Fragment {
                imported.inputs = self.variables(entry.interface(spirv), StorageClass::Input)?;
            }
            if stage == Stage::Compute {
                self.workgroup_size(sizer.map(|it| it.target), &mut imported.workgroup_size)?;
            }
            self.m.functions[imported.function].entry_point = Some(self.m.entry_points.len());
            self.m.entry_points.push(imported);
        }
        self.m.finish(mark, self.m.overrides);
        Ok(())
    }

    /// The variables of an interface that are in `class`. One that cannot be imported is reported where it is used,
    /// which an initializer does at once.
    fn variables(
        &mut self,
        interface: impl Iterator<Item = Id>,
        class: StorageClass,
    ) -> Result<SmallVec<[GlobalId; 8]>> {
        let mut variables = SmallVec::new();
        for id in interface.filter(|&id| self.spirv.type_of(id).storage_class() == Some(class)) {
            let global = match self.value(id) {
                Ok(place) => self.m.global_of(place),
                Err(refusal) if self.def(id)?.has(1) => return Err(refusal),
                Err(_) => None,
            };
            if let Some(global) = global.filter(|global| !variables.contains(global)) {
                variables.push(global);
            }
        }
        Ok(variables)
    }

    fn execution_mode(&mut self, mode: ExecutionMode, inst: SpvInst<'_>, entry: &mut EntryPoint) -> Result {
        use ExecutionMode::{LocalSize, LocalSizeId};
        match mode {
            LocalSize => entry.workgroup_size = [2, 3, 4].map(|position| self.m.u32(inst.word(position))),
            LocalSizeId => entry.workgroup_size.copy_from_slice(&self.operands_from(inst, 2)?),
            kind => entry.modes.push(Mode { kind, parameter: inst.word(2), origin: inst.index() }),
        }
        Ok(())
    }

    /// A constant that is the `WorkgroupSize` built-in wins over the execution mode.
    fn workgroup_size(&mut self, built_in: Option<Id>, size: &mut [Value; 3]) -> Result {
        if let Some(constant) = built_in.filter(|&id| self.spirv.op_of(id).is_constant()) {
            let vector = self.value(constant)?;
            // With a name it would stay whole, and only scalars can be a workgroup's size.
            self.m[vector].name = Name::NONE;
            *size = [0, 1, 2].map(|index| self.m.part(vector, index));
        }
        let known =
            size.iter().try_fold(1u32, |product, &it| product.checked_mul(self.m.constant_index(it).unwrap_or(1)));
        let is_count = |&it: &Value| matches!(self.m.ty(it), Type::I32 | Type::U32) && !self.m.op(it).is_place();
        if !size.iter().all(is_count) || known.unwrap_or(0) == 0 {
            return Err(self
                .m
                .refuse(
                    UNSUPPORTED_ENTRY_POINT,
                    "the workgroup's size is not three 32-bit integers with a product from 1 to 4294967295",
                )
                .help("give each dimension a positive integer"));
        }
        *size = size.map(|it| self.m.with_kind(it, Kind::Unsigned));
        Ok(())
    }
}
