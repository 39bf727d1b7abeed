//! What the validator, reflection and the translator all need to know about a module.

mod budget;
mod cfg;
mod constants;
mod decorations;
mod dominators;
mod entry_points;
mod features;
mod functions;
mod source_lines;
mod types;
mod variables;

use std::ops::Deref;
use std::sync::OnceLock;

use smallvec::SmallVec;

use budget::Budget;
pub use budget::Repeat;
pub use cfg::{Blocks, Cfg, Predecessors};
pub use decorations::{Applied, Decorations};
pub use dominators::Dominators;
pub use entry_points::{EntryPoint, Stages};
pub use features::Features;
pub use functions::{Call, Function, Functions};
pub use source_lines::{SourceLines, SourcePlace};
pub use types::{Contains, Form, ImageType, Scalar, Type};
pub use variables::Variable;

use crate::grammar::{Op, StorageClass};
use crate::{Id, IdMap, Inst, Module};

/// A module with its analyses.
#[derive(Debug)]
pub struct Program<'w> {
    module: Module<'w>,
    shapes: types::Shapes,
    /// The index of each id's `OpName`. Validation needs none, so they are found on first use.
    names: OnceLock<IdMap<Option<u32>>>,
    global_variables: SmallVec<[(Id, Option<StorageClass>); 16]>,
    has_spec_constants: bool,
    pub features: Features,
    pub decorations: Decorations,
    pub entry_points: Vec<EntryPoint>,
    pub functions: Functions,
    /// What the module repeats too often, with the instruction that passes the limit. The analyses stop short there.
    pub excess: Option<(Repeat, u32)>,
}

impl<'w> Program<'w> {
    pub fn new(module: Module<'w>) -> Self {
        let mut functions = Functions::find(&module);
        let mut features = Features::default();
        let mut decorations = decorations::Builder::new(&module);
        let mut entry_points = entry_points::Builder::default();
        let mut shapes = types::Shapes::new(&module);
        let mut global_variables = SmallVec::new();
        let mut has_spec_constants = false;
        for gap in functions.gaps(module.instruction_count()) {
            for (index, entry) in gap.clone().zip(&module.entries[gap.start as usize..gap.end as usize]) {
                let inst = || Inst::new(&module, index, entry);
                let op = entry.op;
                match op {
                    Op::Name | Op::MemberName | Op::Constant => {}

                    Op::Capability | Op::Extension | Op::MemoryModel => features.record(inst()),
                    Op::ConditionalCapabilityINTEL | Op::ConditionalExtensionINTEL => features.record(inst()),
                    Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId => entry_points.record(inst()),
                    Op::Variable | Op::UntypedVariableKHR => global_variables.push((inst().result(), inst().get(0))),
                    _ if op.is_type() => shapes.record(inst()),
                    _ if op.is_spec_constant() => has_spec_constants = true,
                    _ => decorations.record(inst()),
                }
            }
        }
        let mut budget = Budget::default();
        let decorations = decorations.finish(&mut budget);
        let entry_points = entry_points.finish(&module, &mut budget);
        functions.trace_entry_points(&entry_points, &mut budget);
        Self {
            module,
            shapes,
            names: OnceLock::new(),
            global_variables,
            has_spec_constants,
            features,
            decorations,
            entry_points,
            functions,
            excess: budget.excess,
        }
    }

    pub fn module(&self) -> &Module<'w> {
        &self.module
    }

    pub fn into_module(self) -> Module<'w> {
        self.module
    }

    pub fn has_spec_constants(&self) -> bool {
        self.has_spec_constants
    }

    /// The instructions before the first function: the preamble, the types, the constants and the global variables.
    pub fn globals(&self) -> impl DoubleEndedIterator<Item = Inst<'_>> + Clone {
        self.range(0..self.functions.all().first().map_or(self.instruction_count(), |first| first.range.start))
    }

    /// The `OpName` of `id`. The name is at position 1.
    pub fn name_of(&self, id: Id) -> Option<Inst<'_>> {
        let names = self.names.get_or_init(|| {
            let mut names = self.id_map();
            self.globals().filter(|inst| inst.op() == Op::Name).for_each(|inst| names[inst.id(0)] = Some(inst.index()));
            names
        });
        names[id].map(|index| self.inst(index))
    }

    /// The `OpMemberName` of one member of a struct, found by a search. The name is at position 2.
    pub fn member_name_of(&self, id: Id, member: u32) -> Option<Inst<'_>> {
        self.globals().find(|inst| inst.op() == Op::MemberName && inst.id(0) == id && inst.word(1) == member)
    }
}

impl<'w> Deref for Program<'w> {
    type Target = Module<'w>;

    #[inline]
    fn deref(&self) -> &Module<'w> {
        &self.module
    }
}
