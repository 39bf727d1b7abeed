//! From a valid module to the form.

use std::hint::select_unpredictable;

use hashbrown::HashTable;
use spirea_arena::SmallMap;
use spirea_spirv::grammar::{AddressingModel, Capability, Class, ExecutionMode, ExtSet, Op, ShaderDebugOp};
use spirea_spirv::{Effect, Header, Id, Program, by_opcode};

use super::function::{Block, Function, List};
use super::inst::{Inst, Marks, NoteList, Operand, PlaceId};
use super::module::{Module, Section, Traits, UNNUMBERED};
use super::places::Place;

/// As many as every device with long vectors takes.
const MOST_COMPONENTS: u32 = 1024;

impl Module {
    pub(crate) fn read(program: &Program<'_>) -> Self {
        let mut module = Self::empty(program.header(), program.instruction_count() as usize);
        module.append(program);
        module
    }

    /// It has room for programs of `count` instructions in all.
    pub(crate) fn empty(header: Header, count: usize) -> Self {
        // Unrolling can make a small module several times as large.
        let room = 2 * count + (2 * count).min(1 << 12);
        let mut module = Self {
            header,
            traits: Traits::default(),
            functions: Vec::new(),
            sections: Default::default(),
            insts: Vec::with_capacity(room),
            positions: Vec::with_capacity(room),
            replacements: Vec::with_capacity(room),
            notes: Vec::with_capacity(count / 2),
            places: vec![Place::default()],
            sets: SmallMap::default(),
            interned: HashTable::new(),
        };
        module.add(Inst::bare(Op::Nop, Id::NONE));
        module.notes.push((Id::NONE, NoteList::default()));
        module[Section::Globals].reserve(count / 2);
        module
    }

    /// Adds the instructions of `program` to each section, under ids that follow those in use.
    pub(crate) fn append(&mut self, program: &Program<'_>) {
        let first = self.id_count() as u32;
        let id_of = |id: Id| Id(first + program.definition(id).index);
        let count = program.instruction_count() as usize;
        self.replacements.extend((first..first + count as u32).map(Id));
        self.positions.resize(self.id_count() + count, UNNUMBERED);
        for inst in program.instructions() {
            let ty = program.definition(program.type_id_of(inst.result()));
            let ty = Id(select_unpredictable(ty.exists(), first.wrapping_add(ty.index), 0));
            // Filling them in place saves a copy that must wait for each part.
            let operands = &mut self.insts.push_mut(Inst::of_words(inst, ty)).operands[..];
            inst.id_operands().for_each(|(position, id)| operands[position] = Operand::Id(id_of(id)));
            if inst.op() == Op::ExtInstImport
                && let Some(set) = program.ext_set(inst.result())
            {
                self.sets.insert(id_of(inst.result()), set);
            }
        }
        let ids = (first..self.id_count() as u32).map(Id);
        let mut reader = Reader {
            module: self,
            body: Vec::with_capacity(count),
            function: None,
            outside: None,
            place: Place::default(),
            place_id: PlaceId::default(),
        };
        ids.for_each(|id| reader.read(id));
        let trailer = reader.outside.unwrap_or_default();
        self[Section::Trailer].extend(trailer);
        self.learn_traits(program);
    }

    fn learn_traits(&mut self, program: &Program<'_>) {
        let changes_floats = |(_, mode): (Id, &Inst)| {
            use ExecutionMode::*;
            matches!(
                mode.get(1),
                Some(DenormFlushToZero | RoundingModeRTZ | RoundingModeRTPINTEL | RoundingModeRTNINTEL)
            )
        };
        let has_float_controls = self.section(Section::Modes).any(changes_floats);
        let (traits, features) = (&mut self.traits, &program.features);
        traits.is_shader |= features.has(Capability::Shader);
        traits.has_addresses |= features.has(Capability::Addresses);
        traits.is_logical = features.addressing_model == Some(AddressingModel::Logical);
        // A library takes those of the entry point that it is linked to.
        traits.has_float_controls = has_float_controls || program.entry_points.is_empty();
        traits.is_sealed |= features.has_any(&[Capability::LongCompositesINTEL, Capability::SpecConditionalINTEL]);
        traits.is_sealed |= features.has(Capability::LongVectorEXT)
            && program.types().any(|ty| ty.op() == Op::TypeVector && ty.count() > MOST_COMPONENTS);
        traits.has_bounded_operands |= {
            use Capability::*;
            features.has_any(&[MeshShadingEXT, RayTracingKHR, RayQueryKHR])
                || features.has_any(&[Addresses, PhysicalStorageBufferAddresses])
                || features.has_any(&[UntypedPointersKHR, VariablePointersStorageBuffer])
                || features.has_any(&[ImageGatherLinearQCOM, ImageGatherExtendedModesQCOM])
        };
        traits.has_int8 |= features.has(Capability::Int8);
        traits.has_int16 |= features.has(Capability::Int16);
        traits.has_float16 |= features.has(Capability::Float16);
    }
}

/// Most instructions say nothing about the structure.
#[derive(Clone, Copy)]
enum Role {
    Work,
    /// A name or a decoration.
    Note,
    Declaration,
    Other,
}

static ROLES: [Role; Op::ALL.len()] = by_opcode!(role);

const fn role(op: Op) -> Role {
    match (op, op.info().class()) {
        (Op::Phi | Op::DecorationGroup | Op::GroupDecorate | Op::GroupMemberDecorate, _) => Role::Other,
        (Op::Name | Op::MemberName, _) | (_, Class::Annotation) => Role::Note,
        _ if op.is_type() || op.is_constant() => Role::Declaration,
        _ if matches!(op.effect(), Effect::Opaque) => Role::Other,
        _ => Role::Work,
    }
}

struct Reader<'m> {
    module: &'m mut Module,
    function: Option<Function>,
    /// The body of the current block so far.
    body: Vec<Id>,
    /// What has been met outside functions, once the globals have ended.
    outside: Option<List>,
    place: Place,
    place_id: PlaceId,
}

impl Reader<'_> {
    fn read(&mut self, id: Id) {
        let op = self.module[id].op;
        self.module.traits.has_bounded_operands |= op == Op::Undef;
        let inst = &mut self.module[id];
        match ROLES[op as usize] {
            Role::Work if self.function.is_some() => {
                inst.place = self.place_id;
                self.module.traits.has_sampled_images |= op == Op::SampledImage;
                self.body.push(id);
            }
            Role::Note => {
                let target = inst.id(0);
                self.module.add_note(target, id);
            }
            Role::Declaration if self.function.is_none() => self.add_to(Section::Globals, id),
            _ => self.read_structure(id),
        }
    }

    #[inline(never)]
    fn read_structure(&mut self, id: Id) {
        if let Some(place) = self.place_after(id) {
            self.place = place;
            self.place_id = self.module.add_place(place);
            return;
        }
        self.module[id].place = self.place_id;
        match self.module[id].op {
            Op::Function => {
                let leading = self.outside.replace(List::new()).unwrap_or_default();
                self.function = Some(Function { leading, id, ..Function::default() });
            }
            Op::FunctionEnd => self.module.functions.extend(self.function.take()),
            _ if self.function.is_some() => self.read_local(id),
            _ => self.read_global(id),
        }
    }

    /// The place of what follows, if this instruction sets it.
    fn place_after(&self, id: Id) -> Option<Place> {
        let (inst, place) = (&self.module[id], self.place);
        Some(match inst.op {
            Op::Line => Place { line: id, ..place },
            Op::NoLine => Place { line: Id::NONE, ..place },
            Op::ExtInst if self.function.is_some() => {
                // OpenCL.DebugInfo.100 has the same numbers for its scopes, and none for lines.
                let is_debug = |&(set, _): &(ExtSet, u32)| matches!(set, ExtSet::ShaderDebug | ExtSet::OpenClDebug);
                match ShaderDebugOp::from_word(self.module.extended(inst).filter(is_debug)?.1)? {
                    ShaderDebugOp::DebugLine => Place { debug_line: id, ..place },
                    ShaderDebugOp::DebugNoLine => Place { debug_line: Id::NONE, ..place },
                    ShaderDebugOp::DebugScope => Place { scope: id, ..place },
                    ShaderDebugOp::DebugNoScope => Place { scope: Id::NONE, ..place },
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    fn read_local(&mut self, id: Id) {
        let Some(function) = &mut self.function else { return };
        let op = self.module[id].op;
        match (op, function.blocks.last_mut()) {
            (Op::FunctionParameter, _) => function.parameters.push(id),
            (Op::Label, _) => function.blocks.push(Block { label: id, ..Block::default() }),
            (Op::Variable | Op::UntypedVariableKHR, _) => {
                function.variables.push(id);
                self.inherit_marks(id);
            }
            (_, None) => function.prologue.push(id),
            (Op::Phi, Some(block)) => block.phis.push(id),
            (Op::SelectionMerge | Op::LoopMerge, Some(block)) => block.merge = Some(id),
            (_, Some(block)) if op.is_terminator() => {
                block.terminator = id;
                block.body = List::from_slice(&self.body);
                self.body.clear();
                self.place = Place::default();
                self.place_id = PlaceId::default();
            }
            (_, Some(_)) => self.body.push(id),
        }
    }

    fn read_global(&mut self, id: Id) {
        let op = self.module[id].op;
        let section = match op {
            Op::Capability | Op::ConditionalCapabilityINTEL => Section::Capabilities,
            Op::Extension | Op::ConditionalExtensionINTEL => Section::Extensions,
            Op::ExtInstImport => Section::Imports,
            Op::MemoryModel | Op::SamplerImageAddressingModeNV => Section::Models,
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => Section::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Section::Modes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Section::Sources,
            Op::ModuleProcessed => Section::Processes,
            Op::DecorationGroup => Section::Groups,
            Op::GroupDecorate | Op::GroupMemberDecorate => {
                self.module.apply_group(id);
                Section::Groups
            }
            Op::GraphEntryPointARM | Op::GraphARM => return self.outside.get_or_insert_default().push(id),
            _ => Section::Globals,
        };
        self.add_to(section, id);
    }

    #[inline(always)]
    fn add_to(&mut self, section: Section, id: Id) {
        self.module[id].place = self.place_id;
        match &mut self.outside {
            Some(outside) => outside.push(id),
            None => self.module[section].push(id),
        }
        if section == Section::Globals && self.module.traits.marks.intersects(Marks::INHERITED) {
            self.inherit_marks(id);
        }
    }

    #[inline]
    fn inherit_marks(&mut self, id: Id) {
        let module = &mut *self.module;
        let inst = &module[id];
        let marks = match inst.op {
            Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray => {
                let parts = inst.ids().filter(|&part| module[part].op.is_type());
                parts.fold(Marks::empty(), |marks, part| marks | module[part].marks)
            }
            Op::Variable => module[module.pointee(id)].marks,
            _ => return,
        };
        module[id].marks |= marks & Marks::INHERITED;
    }
}
